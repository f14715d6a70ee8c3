//! The proved bound and the best plan so far, which IDA* and beam search share as they run.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::bounded_search::Solution;
use crate::base::{Budget, Direction, Stop};
use crate::games::puzzle::SearchResult;

pub(super) struct Incumbent<'a> {
    /// Every change is reported to it.
    budget: Budget<'a>,
    known: Mutex<Known>,
}

#[derive(Default)]
struct Known {
    lower_bound: u64,
    best: Option<Solution>,
}

impl<'a> Incumbent<'a> {
    pub(super) fn new(budget: &Budget<'a>) -> Self {
        Self { budget: *budget, known: Mutex::default() }
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change(&self, change: impl FnOnce(&mut Known)) {
        let mut known = self.known();
        change(&mut known);
        self.budget.report(known.lower_bound, known.best.as_ref().map(|best| best.cost));
    }

    pub(super) fn raise_bound(&self, proved: u64) {
        self.change(|known| known.lower_bound = known.lower_bound.max(proved));
    }

    pub(super) fn offer(&self, solution: Option<Solution>) {
        self.change(|known| known.best = known.best.take().into_iter().chain(solution).min());
    }

    pub(super) fn lower_bound(&self) -> u64 {
        self.known().lower_bound
    }

    pub(super) fn best_cost(&self) -> Option<u64> {
        self.known().best.as_ref().map(|best| best.cost)
    }

    /// Whether the best plan meets the bound.
    pub(super) fn is_optimal(&self) -> bool {
        self.best_cost() == Some(self.lower_bound())
    }

    /// The result of a search that `stop` ended.
    pub(super) fn into_result(self, stop: Stop) -> SearchResult<Direction> {
        match std::mem::take(&mut *self.known()) {
            Known { lower_bound, best: Some(Solution { cost, moves }) } if cost == lower_bound => {
                SearchResult::Optimal { cost, plan: moves }
            }
            Known { lower_bound, best } => SearchResult::Open { lower_bound, plan: best.map(|best| best.moves), stop },
        }
    }
}
