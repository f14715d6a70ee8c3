//! Optimal Sokoban plans, in moves, pushes or weighted cost. `docs/solvers/sokoban.md` explains the methods.

mod basics;
mod bidirectional;
mod planner;
mod portfolio;
mod push_search;
mod relaxation;
mod stage;
#[cfg(test)]
mod tests;

pub(super) use self::basics::assign;
use self::bidirectional::{Problem, oracle};
use crate::base::{Budget, Direction};
use crate::games::puzzle::{Effort, Oracle, SearchResult};
use crate::games::sokoban::board::Board;
use crate::games::sokoban::settings::Metric;

/// Every step of a cheapest plan, walks included, or bounds if the budget runs out.
pub(super) fn solve(level: &Board, metric: Metric, budget: &Budget) -> SearchResult<Direction> {
    solve_from(level, metric, &[], budget)
}

/// Like [`solve`], with plans to shorten and to prune by. Any that does not solve the level is ignored.
pub(super) fn solve_from(
    level: &Board,
    metric: Metric,
    known: &[Vec<Direction>],
    budget: &Budget,
) -> SearchResult<Direction> {
    let Some(problem) = Problem::new(level, metric) else { return SearchResult::Unsolvable };
    if problem.board.is_solved(&problem.board.start.boxes) {
        return SearchResult::Optimal { cost: 0, plan: Vec::new() };
    }
    portfolio::solve(&problem, metric, known, portfolio::ROUND, budget)
}

/// Answers about half-played plans. `optimum` is the proved optimum, if one is known.
pub(super) fn oracle(level: &Board, metric: Metric, optimum: Option<u64>, effort: Effort) -> Box<dyn Oracle> {
    oracle::new(level, metric, optimum, effort.into())
}
