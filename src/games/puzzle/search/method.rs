//! The textbook algorithms by name, and what one run of them did.

use serde::{Deserialize, Serialize};

use crate::base::Stop;
use crate::games::puzzle::{Heuristic, Step};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Algorithm {
    Bfs,
    Dfs,
    Iddfs,
    Ucs,
    Greedy,
    Astar,
    Idastar,
}

impl Algorithm {
    pub(crate) const ALL: [Self; 7] =
        [Self::Bfs, Self::Dfs, Self::Iddfs, Self::Ucs, Self::Greedy, Self::Astar, Self::Idastar];

    /// Whether it uses estimates. The others use a heuristic only to discard states.
    pub(crate) fn is_informed(self) -> bool {
        matches!(self, Self::Greedy | Self::Astar | Self::Idastar)
    }
}

/// An algorithm, and one of the space's heuristics or none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Method {
    pub(crate) algorithm: Algorithm,
    pub(crate) heuristic: Option<Heuristic>,
}

/// The work that one search did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct NodeCounts {
    /// The nodes whose actions were listed.
    pub(crate) expanded: u64,
    /// The start and every successor that no heuristic discarded, repeats included.
    pub(crate) generated: u64,
    /// The most nodes that waited at one time.
    pub(crate) peak_frontier: u64,
}

pub(crate) struct Trial {
    /// `Ok(None)` if the whole space holds no solution.
    pub(crate) plan: Result<Option<Vec<Step>>, Stop>,
    pub(crate) counts: NodeCounts,
}
