//! Propagation, then branch and cut: the fewest bulbs that solve an Akari board.
//!
//! Deduction settles most published puzzles. What it leaves is cut into independent regions, and each
//! is closed by branch and cut. `docs/solvers/akari.md` gives the whole method.

mod board_bounds;
mod branch_and_bound;
mod conflict_search;
mod lists;
mod local_search;
mod lp_solver;
mod model;
mod neighbourhood;
mod nogoods;
mod oracle;
mod probing;
mod region_bounds;
mod regions;
mod relaxation;
mod square_cuts;
mod state;
#[cfg(test)]
mod tests;
mod zero_half_cuts;

use super::board::Board;
use crate::base::{Budget, Meter};
use crate::games::puzzle::{Effort, Oracle, SearchResult};
use board_bounds::BoardBounds;
use conflict_search::ConflictSearch;
use model::Model;
use regions::Split;
use state::State;

/// The nodes spent on finding any solution after a limit is reached. They take under a second.
const FALLBACK_NODES: u64 = 300_000;

/// The fewest bulbs that solve `board`, as cells in ascending order.
pub(super) fn solve(board: &Board, budget: &Budget) -> SearchResult<usize> {
    let (model, meter) = (Model::of(board), &mut budget.meter());
    let mut lease = budget.resources.memory.lease();
    let (board_bounds, optimised) = match BoardBounds::new(&model, &[], meter) {
        Ok(None) => return SearchResult::Unsolvable,
        Ok(Some(mut board_bounds)) => {
            let optimised = lease.grow(board_bounds.working_bytes()).and_then(|()| board_bounds.optimise(0, meter));
            (board_bounds, optimised)
        }
        Err(stop) => match BoardBounds::new(&model, &[], &mut Meter::counted(FALLBACK_NODES)) {
            Ok(None) => return SearchResult::Unsolvable,
            Ok(Some(board_bounds)) => (board_bounds, Err(stop)),
            Err(_) => return SearchResult::Open { lower_bound: 0, plan: None, stop },
        },
    };
    let (lower_bound, plan) = (board_bounds.lower_bound(), board_bounds.plan());
    match optimised {
        Err(stop) if lower_bound < plan.len() as u64 => SearchResult::Open { lower_bound, plan: Some(plan), stop },
        _ => SearchResult::Optimal { cost: plan.len() as u64, plan },
    }
}

/// Prepares to answer questions about plans for `board`, whose `optimum` may already be proved.
pub(super) fn oracle(board: &Board, optimum: Option<u64>, effort: Effort) -> Box<dyn Oracle> {
    Box::new(oracle::AkariOracle::new(board, optimum, effort))
}

/// How many solutions of any size `board` has, or `cap` if it has at least that many.
pub(super) fn count_solutions(board: &Board, cap: u64, meter: &mut Meter) -> Option<u64> {
    let Some(split) = Split::probed(&Model::of(board), &[], meter).ok()? else { return Some(0) };
    let mut total = 1_u64;
    for region in &split.regions {
        let Some(mut search) = State::new(region).map(ConflictSearch::new) else { return Some(0) };
        let mut ways = 0;
        // Even past the cap, each region must be seen to have a solution.
        while (ways == 0 || total.saturating_mul(ways) < cap) && search.next(meter).ok()?.is_some() {
            ways += 1;
        }
        if ways == 0 {
            return Some(0);
        }
        total = total.saturating_mul(ways);
    }
    Some(total.min(cap))
}
