//! Optimal Sokoban plans, in moves or in pushes. `docs/solvers/sokoban.md` explains the method.

mod bound;
mod floor;
mod guide;
mod layouts;
mod level;
mod lore;
mod maze;
mod plan;
mod search;
mod slope;
mod symmetry;
#[cfg(test)]
mod tests;
mod tree;

use self::level::Level;
use self::lore::Lore;
use self::plan::Plan;
use self::search::Search;
use self::tree::Aim;
use super::board::Board;
use crate::grid::Direction;
use crate::puzzle::{Effort, Guide, Metric};
use crate::search::{Budget, Meter, Outcome, Stop};

/// The nodes that the exact search gets between chances to learn.
const EXACT_TURN: u64 = 1000;
/// The search for any plan gets its turn after this many of those.
const TURNS_PER_ROUGH: u64 = 200;
const ROUGH_TURN: u64 = 50_000;
/// The nodes that the search for any plan gets in all.
const ROUGH_NODES: u64 = 8_000_000;

/// Every step of a cheapest plan, walks included, or bounds if the budget runs out.
pub(super) fn solve(board: &Board, metric: Metric, budget: &Budget) -> Outcome<Direction> {
    let Some(level) = Level::new(board, metric) else { return Outcome::Unsolvable };
    if level.maze.start.boxes == level.maze.goals {
        return Outcome::Optimal { cost: 0, plan: Vec::new() };
    }
    let pool = &budget.machine.memory;
    let mut meter = budget.meter();
    let mut lore = Lore::new(&level, pool);
    let mut exact = Search::new(&level, Aim::Cheapest(metric), pool);
    let mut rough = Rough::Searching(Box::new(Search::new(&level, Aim::Any, pool)), ROUGH_NODES);
    let mut lease = pool.lease();
    let stop = lease
        .grow(level.bytes())
        .and_then(|()| take_turns(&level, metric, &mut lore, &mut exact, &mut rough, &mut meter))
        .err();
    let (lower_bound, plan) = (exact.lower_bound(), exact.plan());
    drop(exact);
    if stop == Some(Stop::Memory) && plan.is_none() {
        while matches!(rough, Rough::Searching(..)) && rough.take_turn(&lore, &mut meter).is_ok() {}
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

/// Goes on until the level is settled. Turns are counted in nodes, so the plan that is proved does
/// not depend on the clock.
fn take_turns(
    level: &Level,
    metric: Metric,
    lore: &mut Lore,
    exact: &mut Search,
    rough: &mut Rough,
    meter: &mut Meter,
) -> Result<(), Stop> {
    let mut turns = 0;
    while !exact.run(EXACT_TURN, lore, meter)? {
        turns += 1;
        if lore.learn(level, turns * EXACT_TURN, meter)? {
            exact.prune(lore, meter)?;
            if let Rough::Searching(search, _) = rough {
                search.prune(lore, meter)?;
            }
        }
        if turns.is_multiple_of(TURNS_PER_ROUGH) {
            rough.take_turn(lore, meter)?;
            match rough {
                Rough::Found(plan) => exact.beat(plan.cost(metric)),
                Rough::Unsolvable => break,
                Rough::Searching(..) | Rough::GaveUp => {}
            }
        }
    }
    Ok(())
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
    fn take_turn(&mut self, lore: &Lore, meter: &mut Meter) -> Result<(), Stop> {
        let Self::Searching(search, nodes) = self else { return Ok(()) };
        *nodes = nodes.saturating_sub(ROUGH_TURN);
        let over = search.run(ROUGH_TURN, lore, meter);
        if over == Ok(true) {
            *self = search.plan().map_or(Self::Unsolvable, Self::Found);
        } else if over.is_err() || *nodes == 0 {
            *self = Self::GaveUp;
        }
        // The memory that this search gives back lets the exact one go on.
        over.map(drop).or_else(|stop| if stop == Stop::Memory { Ok(()) } else { Err(stop) })
    }
}
