//! The optimal Akari solver: the fewest bulbs that solve a board.

mod guide;
mod lists;
mod model;
mod probe;
mod regions;
mod state;
#[cfg(test)]
mod tests;
mod walk;

use super::board::Board;
use crate::puzzle::{Effort, Guide};
use crate::search::{Budget, Meter, Outcome, Stop};
use model::Model;
use regions::Split;
use walk::walk;

/// The fewest bulbs that solve `board`, as cells in ascending order.
pub(super) fn solve(board: &Board, budget: &Budget) -> Outcome<usize> {
    cheapest(&Model::of(board), &[], &mut budget.meter())
}

/// Prepares to answer questions about plans for `board`, whose `optimum` may already be proved.
pub(super) fn guide(board: &Board, optimum: Option<u64>, effort: Effort) -> Box<dyn Guide> {
    Box::new(guide::AkariGuide { size: board.size(), model: Model::of(board), optimum, effort })
}

/// How many solutions of any size `board` has, or `cap` if it has at least that many.
pub(super) fn count_solutions(board: &Board, cap: u64, meter: &mut Meter) -> Option<u64> {
    count(&Model::of(board), &[], cap, meter).ok()
}

fn count(model: &Model, placed: &[usize], cap: u64, meter: &mut Meter) -> Result<u64, Stop> {
    let Some(split) = Split::probed(model, placed, meter)? else { return Ok(0) };
    let mut total = 1_u64;
    for region in &split.regions {
        let mut ways = 0;
        walk(region, meter, |_| {
            ways += 1;
            total.saturating_mul(ways) < cap
        })?;
        if ways == 0 {
            return Ok(0);
        }
        total = total.saturating_mul(ways);
    }
    Ok(total.min(cap))
}

fn cheapest(model: &Model, placed: &[usize], meter: &mut Meter) -> Outcome<usize> {
    let Split { forced: mut plan, regions } = match Split::probed(model, placed, meter) {
        Ok(Some(split)) => split,
        Ok(None) => return Outcome::Unsolvable,
        Err(stop) => return Outcome::Open { lower_bound: 0, plan: None, stop },
    };
    let (mut lower_bound, mut stopped) = (plan.len() as u64, None);
    for region in &regions {
        let mut best: Option<Vec<u32>> = None;
        let walked = walk(region, meter, |bulbs| {
            best = best.take().into_iter().chain([bulbs]).min_by_key(Vec::len);
            true
        });
        match (walked, &best) {
            (Ok(()), None) => return Outcome::Unsolvable,
            (Ok(()), Some(best)) => lower_bound += best.len() as u64,
            (Err(stop), None) => return Outcome::Open { lower_bound, plan: None, stop },
            (Err(stop), Some(_)) => stopped = Some(stop),
        }
        plan.extend(best.into_iter().flatten().map(|cell| region.place(cell)));
    }
    plan.sort_unstable();
    match stopped {
        None => Outcome::Optimal { cost: lower_bound, plan },
        Some(stop) => Outcome::Open { lower_bound, plan: Some(plan), stop },
    }
}
