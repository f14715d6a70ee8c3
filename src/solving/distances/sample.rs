//! A seeded sample of a state space that is too large to list: near the goal, along optimal plans, and beside them.
//!
//! Within the sample, the cheapest way to a goal is an upper bound on the true distance, so an estimate
//! above it is certainly too high. The bound is known to be exact on an optimal plan, and where it meets the
//! lower bound that our own heuristic gives at the sample's edge.

use crate::base::Random;
use crate::games::puzzle::{BestFirst, Estimator, Node, ROOT, Space, StateGraph, Step, as_float};

const LONGEST_WALK: usize = 24;

/// A plan from the start, and whether it is proved optimal.
pub(crate) type KnownPlan = (Vec<Step>, bool);

/// About `size` states, and those of them that lie on an optimal plan.
pub(crate) fn sample(space: &dyn Space, plan: Option<KnownPlan>, size: usize) -> (StateGraph, Vec<Node>) {
    let mut graph = StateGraph::new(space);
    let (steps, is_optimal) = plan.unwrap_or_default();
    let path = graph.follow(space, ROOT, &steps);
    let mut optimal = if is_optimal { path.clone() } else { Vec::new() };
    graph.explore(space, &path[path.len().saturating_sub(4)..], graph.len() + size / 3);

    let (mut random, mut estimate) = (Random::new(0), space.best_estimator());
    // Each walk may spend a fiftieth of the work, and is charged a little even if it needs none.
    let (mut work, each) = (10 * size, size / 5 + 1);
    while work > 0 && graph.len() < 2 * size / 3 {
        // Searches from later states are more likely to finish.
        let from = path[random.below(path.len()).max(random.below(path.len()))];
        let length = 1 + random.below(LONGEST_WALK);
        let walk = random_walk(space, graph.states.state(from), length, &mut random);
        let end = graph.follow(space, from, &walk).pop().unwrap_or(from);
        let (finish, stored) = cheapest_finish(space, graph.states.state(end), &mut estimate, each);
        work = work.saturating_sub(stored + LONGEST_WALK);
        optimal.extend(finish.into_iter().flat_map(|steps| graph.follow(space, end, &steps)));
    }

    let sources: Vec<Node> = path.iter().chain(&optimal).copied().collect();
    graph.explore(space, &sources, size);
    (graph, optimal)
}

/// It never goes straight back to the state before.
fn random_walk(space: &dyn Space, start: &[u16], length: usize, random: &mut Random) -> Vec<Step> {
    let (mut before, mut state, mut steps) = (Vec::new(), start.to_vec(), Vec::new());
    while steps.len() < length {
        let mut choices = Vec::new();
        space.successors(&state, &mut |step, child, _| {
            choices.extend((child != before).then(|| (step, child.to_vec())))
        });
        if choices.is_empty() {
            break;
        }
        let (step, child) = choices.swap_remove(random.below(choices.len()));
        steps.push(step);
        before = std::mem::replace(&mut state, child);
    }
    steps
}

/// An optimal plan from `start`, if A* finds one within `most` states, and how many it stored.
fn cheapest_finish(
    space: &dyn Space,
    start: &[u16],
    estimate: &mut Estimator<'_>,
    most: usize,
) -> (Option<Vec<Step>>, usize) {
    let mut search = BestFirst::a_star(space, start, as_float(estimate(start)));
    while let Some((node, _)) = search.pop().filter(|_| search.stored() <= most) {
        if search.is_goal(node) {
            return (Some(search.reached.actions_to(node)), search.stored());
        }
        search.expand(node, &mut |child, _| as_float(estimate(child)));
    }
    (None, search.stored())
}
