//! A level's states with their distances to a goal, worked out once and compared with each student's estimates.

use std::collections::HashMap;

use super::plot::Columns;
use super::sample::{KnownPlan, sample};
use crate::assignment::Count;
use crate::base::quoted;
use crate::games::puzzle::{BestFirst, Edge, HeuristicKind, Node, Puzzle, ROOT, Space, StateGraph, as_float};
use crate::report::digest_of;
use crate::report::search_checks::{Coverage, HeuristicObservation, ReferenceSeries, Witness, WitnessState};

/// Every reachable state is checked where there are at most this many.
const MAX_LISTED: usize = 200_000;
const SAMPLE: usize = 45_000;
const MAX_BYTES: usize = 1 << 24;
/// Rounding in a student's arithmetic is no fault.
const TOLERANCE: f64 = 1e-9;

pub(crate) struct DistanceTable<'a> {
    puzzle: &'a dyn Puzzle,
    space: Box<dyn Space>,
    pub(super) graph: StateGraph,
    coverage: Coverage,
    /// The cost of the cheapest way to a goal within the graph.
    pub(super) distances: Vec<Option<u64>>,
    /// Whether that is known to be the true distance.
    pub(super) is_exact: Vec<bool>,
    columns: Columns,
    references: Vec<ReferenceSeries>,
    lines: String,
}

impl<'a> DistanceTable<'a> {
    /// `solve` is called only if the space is too large to list.
    pub(crate) fn new(puzzle: &'a dyn Puzzle, solve: impl FnOnce() -> Option<KnownPlan>) -> Self {
        Self::of_size(puzzle, solve, MAX_LISTED, SAMPLE)
    }

    pub(super) fn of_size(
        puzzle: &'a dyn Puzzle,
        solve: impl FnOnce() -> Option<KnownPlan>,
        most_listed: usize,
        sample_size: usize,
    ) -> Self {
        let boxed = puzzle.state_space();
        let space = &*boxed;
        let (mut graph, mut optimal) = (StateGraph::new(space), Vec::new());
        let is_whole = graph.explore(space, &[ROOT], space.affordable(most_listed, MAX_BYTES));
        if !is_whole {
            (graph, optimal) = sample(space, solve(), space.affordable(sample_size, MAX_BYTES));
        }
        graph.finish();
        let mut at_goal = |node| space.is_goal(graph.states.state(node)).then_some(0);
        let distances = graph.distances(&mut at_goal, &|_| true);
        let mut is_exact = vec![true; graph.len()];
        if !is_whole {
            // Any way out of the sample passes an unexpanded state, and costs at least our estimate from there.
            let (mut estimate, is_inner) = (space.best_estimator(), |node: Node| graph.is_expanded[node as usize]);
            let mut seed = |node| if is_inner(node) { at_goal(node) } else { estimate(graph.states.state(node)) };
            let lower = graph.distances(&mut seed, &|edge| is_inner(edge.from));
            is_exact = lower.iter().zip(&distances).map(|(lower, upper)| lower == upper).collect();
            optimal.into_iter().for_each(|node| is_exact[node as usize] = true);
        }
        let columns =
            Columns::new(distances.iter().zip(&is_exact).map(|(distance, &is_exact)| distance.filter(|_| is_exact)));
        let ours = space.admissible_heuristics().into_iter().filter(|own| own.kind == HeuristicKind::Admissible);
        let references = ours.map(|heuristic| {
            let mut estimate = space.estimator(Some(heuristic));
            let mean = columns.means(|node| as_float(estimate(graph.states.state(node as Node))));
            ReferenceSeries { name: heuristic.name.to_owned(), mean }
        });
        let references = references.collect();
        let lines = graph.nodes().map(|node| space.line(graph.states.state(node)) + "\n").collect();
        let coverage = if is_whole { Coverage::All } else { Coverage::Sample };
        Self { puzzle, space: boxed, graph, coverage, distances, is_exact, columns, references, lines }
    }

    /// The states to estimate, one a line.
    pub(crate) fn lines(&self) -> &str {
        &self.lines
    }

    /// `estimates` has what the heuristic gave for each of [`Self::lines`]. The simplest fault of each kind is kept:
    /// the one nearest to a goal.
    pub(crate) fn check(&self, estimates: &[String]) -> HeuristicObservation {
        let values = numbers(estimates);
        let h = |node: Node| values[node as usize];
        let distance = |node: Node| self.distances[node as usize];
        let simplicity = |&node: &Node| (!self.is_exact[node as usize], distance(node).unwrap_or(u64::MAX), node);
        let simplest =
            |is_wrong: &dyn Fn(Node) -> bool| self.graph.nodes().filter(|&node| is_wrong(node)).min_by_key(simplicity);
        let is_number = |node| h(node) >= -TOLERANCE;
        let is_invalid =
            |node| !is_number(node) || (h(node) > TOLERANCE && self.space.is_goal(self.graph.states.state(node)));
        let invalid = simplest(&is_invalid).map(|node| {
            let message = match is_number(node) {
                true => format!("h is {} on this board, but it must be 0 at a goal", h(node)),
                false => format!(
                    "h is {} on this board, but it must be a number of at least 0",
                    quoted(&estimates[node as usize])
                ),
            };
            self.witness(message, node, h(node))
        });
        let is_too_high = |node| distance(node).is_some_and(|distance| exceeds(h(node), distance as f64));
        let overestimate = simplest(&is_too_high).map(|node| {
            let bound = if self.is_exact[node as usize] { "" } else { "at most " };
            let distance = distance(node).unwrap_or_default();
            self.witness(
                format!("h is {} on this board, but the true distance is {bound}{distance}", h(node)),
                node,
                h(node),
            )
        });
        let falls = self.graph.edges.iter().filter(|edge| exceeds(h(edge.from), edge.cost as f64 + h(edge.to)));
        let inconsistency =
            falls.min_by_key(|edge| simplicity(&edge.from)).map(|edge| self.fall(edge, h(edge.from), h(edge.to)));
        let is_whole = self.coverage == Coverage::All;
        HeuristicObservation {
            states: self.distances.iter().filter(|distance| is_whole || distance.is_some()).count() as u64,
            actions: self.graph.edges.len() as u64,
            coverage: self.coverage,
            invalid,
            overestimate,
            inconsistency,
            expanded: None,
            digest: Some(digest_of(&estimates.join("\n"))),
            plot: self.columns.plot(&values, &self.references, is_whole),
        }
    }

    fn state(&self, caption: String, node: Node, h: f64) -> WitnessState {
        WitnessState {
            caption,
            path: self.puzzle.action_set().write_codes(&self.graph.states.actions_to(node)),
            h: h.is_finite().then_some(h),
            distance: self.distances[node as usize].filter(|_| self.is_exact[node as usize]),
        }
    }

    fn witness(&self, message: String, node: Node, h: f64) -> Witness {
        Witness { states: vec![self.state(message.clone(), node, h)], message, ..Witness::default() }
    }

    fn fall(&self, &Edge { from, to, step, cost }: &Edge, before: f64, after: f64) -> Witness {
        let action = self.puzzle.name_step(step);
        let message = format!("h is {before} on this board and {after} after {action}, which costs only {cost}");
        let mut witness = self.witness(message, from, before);
        witness.states.push(self.state(format!("after {action}, h is {after}"), to, after));
        Witness { action: Some(action), cost: Some(cost), ..witness }
    }

    /// How many states our A* expands under the heuristic that gave `estimates`.
    ///
    /// A program is started for each batch of states, so the search goes on past a state whose estimate it
    /// lacks, by guessing from our own heuristic. `ask` then gets all such states, and the search starts again.
    /// Only a search that guessed nothing is counted.
    pub(crate) fn expansions<E>(
        &self,
        estimates: &[String],
        mut ask: impl FnMut(&str) -> Result<Vec<String>, E>,
    ) -> Result<Count, E> {
        const MAX_BATCHES: usize = 100;
        let space = &*self.space;
        let (batch, mut room) = (space.affordable(100_000, MAX_BYTES), space.affordable(1_000_000, 8 * MAX_BYTES));
        let (listed, mut asked) = (numbers(estimates), HashMap::<Vec<u16>, f64>::new());
        let (mut ours, mut certain) = (space.best_estimator(), 0);
        for _ in 0..MAX_BATCHES {
            let mut search = BestFirst::a_star(space, self.graph.states.state(ROOT), listed[ROOT as usize]);
            let (mut unknown, mut most) = (Vec::new(), batch);
            while let Some((node, _)) = search.pop().filter(|_| unknown.len() < most) {
                if search.is_goal(node) {
                    if unknown.is_empty() {
                        break;
                    }
                    // The guesses may have been too low, so the batch takes in some more states.
                    most = most.min(2 * unknown.len() + 1000);
                }
                if unknown.is_empty() {
                    certain = search.expanded + 1;
                }
                search.expand(node, &mut |child, (parent, before)| {
                    let known = self.graph.states.find(child).map(|node| listed[node as usize]);
                    known.or_else(|| asked.get(child).copied()).unwrap_or_else(|| {
                        unknown.push(child.to_vec());
                        before + ours(child).unwrap_or(0) as f64 - ours(parent).unwrap_or(0) as f64
                    })
                });
            }
            if unknown.is_empty() {
                return Ok(Count::Exactly(search.expanded));
            }
            let Some(left) = room.checked_sub(unknown.len()) else { break };
            room = left;
            let answers = ask(&unknown.iter().map(|state| space.line(state) + "\n").collect::<String>())?;
            asked.extend(unknown.into_iter().zip(numbers(&answers)));
        }
        Ok(Count::AtLeast(certain))
    }
}

/// NaN for what is no number.
fn numbers(estimates: &[String]) -> Vec<f64> {
    estimates.iter().map(|text| text.parse().unwrap_or(f64::NAN)).collect()
}

fn exceeds(estimate: f64, bound: f64) -> bool {
    estimate > bound + TOLERANCE * (1.0 + bound.abs())
}
