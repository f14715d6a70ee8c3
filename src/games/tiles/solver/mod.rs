//! The optimal sliding-tile solver: IDA*, under stronger bounds as the search earns them.
//!
//! A proof always comes with the first of the shortest plans in the order of [`Direction::ALL`], so
//! tables and threads change only the time taken. `docs/solvers/tiles.md` gives the whole method.

mod automaton;
mod conflict;
mod construct;
mod iteration;
mod probe;
#[cfg(test)]
mod tests;

use super::board::Board;
use super::measures;
use crate::grid::Direction;
use crate::search::{Budget, Outcome, Stop};
use automaton::Automaton;
use conflict::ConflictProber;
use iteration::Iteration;
use probe::{Plan, Prober, Watch};

/// Iterations expected to take more nodes than this repay the thorough automaton.
const WORTH_PRUNING: u64 = 200_000;
/// Iterations expected to take more nodes than this repay being cut up for several cores.
const WORTH_SHARING: u64 = 1_000_000;
/// Nodes granted, per second of the time limit, to a search that stays far from the goal.
const PATIENCE_PER_SECOND: u64 = 250_000;

/// The fewest moves of the blank that solve `board`.
pub(super) fn solve(board: &Board, budget: &Budget) -> Outcome<Direction> {
    let (size, start, goal) = (board.size(), board.start(), board.goal());
    if !measures::is_solvable(size, start, goal) {
        return Outcome::Unsolvable;
    }
    let mut bound = 0;
    let searched = deepen(board, budget, &mut bound);
    let cost = u64::from(bound);
    match searched {
        Ok(plan) => Outcome::Optimal { cost, plan },
        Err(stop) => match construct::construct(size, start, goal) {
            Some(plan) if plan.len() as u64 == cost => Outcome::Optimal { cost, plan },
            plan => Outcome::Open { lower_bound: cost, plan, stop },
        },
    }
}

/// Raises `bound`, which is always proved, until a plan meets it.
fn deepen(board: &Board, budget: &Budget, bound: &mut u32) -> Result<Plan, Stop> {
    let (size, blank) = (board.size(), measures::blank_cell(board.start()));
    let prober = ConflictProber::new(size, board.start(), board.goal());
    let mut watch = Watch::new(budget.meter());
    let seconds = budget.time_left().map_or(0, |left| left.as_secs()).max(60);
    watch.patience = seconds.saturating_mul(PATIENCE_PER_SECOND);
    let mut expected = 0;
    *bound = prober.estimate();
    loop {
        let automaton =
            if expected > WORTH_PRUNING { Automaton::thorough() } else { Automaton::basic() };
        let iteration = Iteration { prober: &prober, automaton, bound: *bound };
        let before = watch.meter.spent();
        let found = if expected > WORTH_SHARING && budget.time_left().is_some() {
            iteration.run_shared(size, blank, budget, &mut watch)?
        } else {
            iteration.run_alone(&mut watch)?
        };
        if let Some(plan) = found {
            return Ok(plan);
        }
        expected = (watch.meter.spent() - before) * 6;
        // Every move changes the blank's colour on a chessboard, so all plans have one parity.
        *bound += 2;
    }
}
