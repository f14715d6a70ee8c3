//! How hard a level is for plain breadth-first search.

use super::search;
use crate::base::{Budget, Stop};
use crate::games::puzzle::{Algorithm, Method, Space};
use crate::report::Difficulty;

const MAX_NODES: usize = 5_000_000;
/// Large boards get fewer nodes, so that their states fit in this.
const MAX_STATE_BYTES: usize = 1 << 27;

/// The grade and the states expanded. `None` if time or memory, not nodes, ended the search.
pub(crate) fn difficulty(space: &dyn Space, budget: &Budget<'_>) -> Option<(Difficulty, u64)> {
    let nodes = space.affordable(MAX_NODES, MAX_STATE_BYTES) as u64;
    let trial = search(space, Method { algorithm: Algorithm::Bfs, heuristic: None }, nodes, budget);
    let grade = match (trial.plan, trial.counts.expanded) {
        (Err(Stop::Time | Stop::Memory), _) => return None,
        (Err(Stop::Nodes), _) => Difficulty::OutOfReach,
        (Ok(_), ..1_000) => Difficulty::Trivial,
        (Ok(_), 1_000..10_000) => Difficulty::Easy,
        (Ok(_), 10_000..100_000) => Difficulty::Medium,
        (Ok(_), _) => Difficulty::Hard,
    };
    Some((grade, trial.counts.expanded))
}
