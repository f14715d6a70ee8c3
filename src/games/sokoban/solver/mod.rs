//! Optimal Sokoban plans, in moves or in pushes. `docs/solvers/sokoban.md` explains the method.

mod bound;
mod floor;
mod guide;
mod layouts;
mod level;
mod maze;
mod plan;
mod search;
mod symmetry;
#[cfg(test)]
mod tests;
mod tree;

use self::level::Level;
use self::plan::Plan;
use self::search::Search;
use self::tree::Aim;
use super::board::Board;
use crate::grid::Direction;
use crate::puzzle::{Effort, Guide, Metric};
use crate::search::{Budget, Meter, Outcome, Stop};

/// The nodes that the exact search gets before each turn of the search for any plan.
const EXACT_TURN: u64 = 200_000;
const ROUGH_TURN: u64 = 50_000;
/// The nodes that the search for any plan gets in all.
const ROUGH_NODES: u64 = 8_000_000;

/// Every step of a cheapest plan, walks included, or bounds if the budget runs out.
pub(super) fn solve(board: &Board, metric: Metric, budget: &Budget) -> Outcome<Direction> {
    let Some(level) = Level::new(board) else { return Outcome::Unsolvable };
    if level.maze.start.boxes == level.maze.goals {
        return Outcome::Optimal { cost: 0, plan: Vec::new() };
    }
    let pool = &budget.machine.memory;
    let mut meter = budget.meter();
    let mut exact = Search::new(&level, Aim::Cheapest(metric), pool);
    let mut rough = Rough::Searching(Box::new(Search::new(&level, Aim::Any, pool)), ROUGH_NODES);
    // Turns are counted in nodes, so the plan that is proved does not depend on the clock.
    let stop = loop {
        match exact.run(EXACT_TURN, &mut meter) {
            Ok(false) => {}
            over => break over.err(),
        }
        if let Err(stop) = rough.take_turn(&mut meter) {
            break Some(stop);
        }
        match &rough {
            Rough::Found(plan) => exact.beat(plan.cost(metric)),
            Rough::Unsolvable => return Outcome::Unsolvable,
            Rough::Searching(..) | Rough::GaveUp => {}
        }
    };
    let (lower_bound, plan) = (exact.lower_bound(), exact.plan());
    drop(exact);
    if stop == Some(Stop::Memory) && plan.is_none() {
        while matches!(rough, Rough::Searching(..)) && rough.take_turn(&mut meter).is_ok() {}
    }
    let plan = match rough {
        Rough::Found(rough) => plan.or(Some(rough)),
        Rough::Unsolvable => return Outcome::Unsolvable,
        Rough::Searching(..) | Rough::GaveUp => plan,
    };
    match (plan, stop) {
        (Some(plan), Some(stop)) if plan.cost(metric) > lower_bound => {
            Outcome::Open { lower_bound, plan: Some(plan.steps), stop }
        }
        (Some(plan), _) => Outcome::Optimal { cost: lower_bound, plan: plan.steps },
        (None, Some(stop)) => Outcome::Open { lower_bound, plan: None, stop },
        (None, None) => Outcome::Unsolvable,
    }
}

/// Answers about half-played plans. `optimum` is the proved optimum, if one is known.
pub(super) fn guide(
    board: &Board,
    metric: Metric,
    optimum: Option<u64>,
    effort: Effort,
) -> Box<dyn Guide> {
    guide::new(board, metric, optimum, effort.into())
}

/// The search for any plan, which a level that is too hard to prove falls back on.
enum Rough<'a> {
    /// With the nodes that it has left.
    Searching(Box<Search<'a>>, u64),
    Found(Plan),
    Unsolvable,
    GaveUp,
}

impl Rough<'_> {
    fn take_turn(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        let Self::Searching(search, nodes) = self else { return Ok(()) };
        *nodes = nodes.saturating_sub(ROUGH_TURN);
        let over = search.run(ROUGH_TURN, meter);
        if over == Ok(true) {
            *self = search.plan().map_or(Self::Unsolvable, Self::Found);
        } else if over.is_err() || *nodes == 0 {
            *self = Self::GaveUp;
        }
        over.map(drop)
    }
}
