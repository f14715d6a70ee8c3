//! One row of `grade algorithms`.

use serde::Serialize;

use crate::games::puzzle::{Algorithm, NodeCounts};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum TrialStatus {
    Solved,
    /// The search ran out of states.
    Unsolvable,
    NodeLimit,
    TimeLimit,
    MemoryLimit,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct TrialRow {
    pub(crate) file: String,
    pub(crate) number: usize,
    pub(crate) level: String,
    pub(crate) game: &'static str,
    pub(crate) algorithm: Algorithm,
    pub(crate) heuristic: Option<&'static str>,
    /// Whether the heuristic never overestimates.
    pub(crate) admissible: Option<bool>,
    pub(crate) status: TrialStatus,
    pub(crate) cost: Option<u64>,
    /// From grade's own solver, and only when proved.
    pub(crate) optimum: Option<u64>,
    /// `cost` less `optimum`.
    pub(crate) excess: Option<u64>,
    #[serde(flatten)]
    pub(crate) counts: NodeCounts,
    pub(crate) seconds: f64,
    pub(crate) plan: Option<String>,
}
