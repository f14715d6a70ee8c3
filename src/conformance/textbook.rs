//! The textbook searches, against the graph of positions.

use super::{Graph, levels};
use crate::base::{Budget, COST, Resources, Stop};
use crate::games::puzzle::{Algorithm, HeuristicKind, Replay};
use crate::solving::textbook::{MethodSelection, search};

const NODES: u64 = 20_000;

#[test]
fn every_plan_replays_and_the_exact_methods_find_the_optimum() {
    let resources = Resources::isolated();
    let (mut exact, mut longer, mut refuted) = (0, 0, 0);
    for level in levels() {
        let (space, Some(graph)) = (level.puzzle.textbook_space(), Graph::of(&*level.puzzle)) else { continue };
        let optimum = graph.cheapest_after(&[]);
        for method in MethodSelection::default().methods(&space.heuristics()) {
            let context = format!("{method:?}\n{}", level.text);
            let plan = match search(&*space, method, NODES, &Budget::counted(&resources, u64::MAX)).plan {
                // Without a memory of states, a search can be exponential even here.
                Err(Stop::Nodes) if matches!(method.algorithm, Algorithm::Iddfs | Algorithm::Idastar) => continue,
                plan => plan.expect(&context),
            };
            let cost = plan.map(|plan| Replay::strict(&*level.puzzle, &plan).solving_cost().expect(&context));
            let overestimates = method.heuristic.is_some_and(|it| it.kind == HeuristicKind::CanOverestimate);
            let ignores_costs =
                level.puzzle.plan_kind().unit == COST && matches!(method.algorithm, Algorithm::Bfs | Algorithm::Iddfs);
            if overestimates || ignores_costs || matches!(method.algorithm, Algorithm::Dfs | Algorithm::Greedy) {
                assert!(cost.is_some() == optimum.is_some() && cost >= optimum, "{context}");
                longer += usize::from(cost > optimum);
            } else {
                assert_eq!(cost, optimum, "{context}");
                exact += 1;
            }
            refuted += usize::from(cost.is_none());
        }
    }
    assert!(exact > 300 && longer > 20 && refuted > 20, "{exact} {longer} {refuted}");
}
