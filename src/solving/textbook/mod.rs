//! The searches of a first course, each written once and as the textbook has it.
//!
//! They show what a student's program will make of a level, so they share nothing with the tuned solvers.

mod deepening;
mod difficulty;
mod selection;
mod uninformed;

pub(crate) use difficulty::difficulty;
pub(crate) use selection::MethodSelection;

use std::collections::HashSet;

use crate::base::{Budget, Resources};
use crate::games::puzzle::{Algorithm, Method, Priority, Search, Space, Trial};
use deepening::{Length, deepen};
use uninformed::{Frontier, uninformed};

/// Stops after generating `nodes`, or when `budget` runs out.
pub(crate) fn search(space: &dyn Space, method: Method, nodes: u64, budget: &Budget<'_>) -> Trial {
    run(Search::new(space, space.estimator(method.heuristic), nodes, budget), method.algorithm)
}

/// The cells in the order of their first expansion, and how many states were expanded. `None` for a long search.
pub(crate) fn expanded_cells(space: &dyn Space, method: Method) -> Option<(Vec<u32>, u64)> {
    const MAX_NODES: u64 = 200_000;
    // A heuristic for a tour takes time in the square of the goals, and a state has a word for every 16 of them.
    let nodes = MAX_NODES / (space.start().len().pow(2) as u64 / 4).max(1);
    let (mut states, mut seen, mut cells) = (HashSet::new(), HashSet::new(), Vec::new());
    let mut observe = |state: &[u16]| {
        states.insert(state.to_vec());
        cells.extend(space.cell(state).map(|cell| cell as u32).filter(|&cell| seen.insert(cell)));
    };
    let resources = Resources::isolated();
    let mut search =
        Search::new(space, space.estimator(method.heuristic), nodes, &Budget::counted(&resources, u64::MAX));
    search.on_expansion = Some(&mut observe);
    run(search, method.algorithm).plan.ok()?;
    Some((cells, states.len() as u64))
}

fn run(mut search: Search<'_>, algorithm: Algorithm) -> Trial {
    let space = search.space;
    let actions = match algorithm {
        Algorithm::Bfs => uninformed(&mut search, Frontier::Queue),
        Algorithm::Dfs => uninformed(&mut search, Frontier::Stack),
        Algorithm::Greedy => search.best_first(&space.start(), Priority::Estimate),
        // Uniform-cost search is A* with every estimate 0, which is all that a pruning rule gives.
        Algorithm::Ucs | Algorithm::Astar => search.best_first(&space.start(), Priority::CostPlusEstimate),
        Algorithm::Iddfs => deepen(&mut search, Length::Actions),
        Algorithm::Idastar => deepen(&mut search, Length::Cost),
    };
    Trial { plan: actions.map(|found| found.map(|actions| space.plan(actions))), counts: search.work.counts }
}
