//! What a solver found out.

use crate::base::Stop;

/// The end of one search, with plans made of `S`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum SearchResult<S> {
    /// No plan costs less than this one.
    Optimal { cost: u64, plan: Vec<S> },
    /// No plan exists.
    Unsolvable,
    /// A limit came first. No plan costs less than `lower_bound`, and `plan` is the best one seen.
    Open { lower_bound: u64, plan: Option<Vec<S>>, stop: Stop },
}

impl<S> SearchResult<S> {
    pub(crate) fn map<T>(self, convert: impl Fn(S) -> T) -> SearchResult<T> {
        let convert_all = |plan: Vec<S>| plan.into_iter().map(&convert).collect();
        match self {
            Self::Optimal { cost, plan } => SearchResult::Optimal { cost, plan: convert_all(plan) },
            Self::Unsolvable => SearchResult::Unsolvable,
            Self::Open { lower_bound, plan, stop } => {
                SearchResult::Open { lower_bound, plan: plan.map(convert_all), stop }
            }
        }
    }
}
