//! An algorithm portfolio: the stages search in rounds, and share the best plan after each.
//!
//! A round gives each stage a number of nodes, and no stage sees another's results before the round
//! ends. So the stages may run on any number of cores, and the plan that is proved is the same.

use std::sync::{Mutex, PoisonError};

use super::basics::{Floor, Outline, ReducedBoard, Solution};
use super::bidirectional::{ExactStage, Problem};
use super::planner::Planner;
use super::push_search::PushSearch;
use super::stage::Stage;
use crate::base::{Budget, Direction, MemoryPool, Meter, Stop};
use crate::games::puzzle::SearchResult;
use crate::games::sokoban::settings::Metric;

/// The nodes of a round, over all stages. The exact stage has the first to itself, and most levels need no more.
pub(super) const ROUND: u64 = 100_000;
/// With no plan after this many rounds, the planner alone would keep only one core busy, so a second joins it.
pub(super) const ROUNDS_BEFORE_SECOND_PLANNER: u64 = 60;
/// A level with up to 2 to this power layouts is small: the exact stage is likely to prove it.
const SMALL_LEVEL_BITS: u32 = 36;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Planner,
    /// Makes other attempts until some stage has a plan.
    SecondPlanner,
    Exact,
    Pushes,
}

/// A stage and its account of nodes.
struct Lane<'a> {
    role: Role,
    stage: Box<dyn Stage + 'a>,
    meter: Meter,
    /// The nodes that it was given. A stage that overshoots waits until they catch up.
    granted: u64,
}

struct Portfolio<'a> {
    board: &'a ReducedBoard,
    metric: Metric,
    budget: &'a Budget<'a>,
    lanes: Vec<Lane<'a>>,
    /// Counts the nodes of all stages together.
    meter: Meter,
    lower_bound: u64,
    best: Option<Solution>,
    /// The meter's reading when `best` last changed.
    improved_at: u64,
}

pub(super) fn solve(
    problem: &Problem,
    metric: Metric,
    known: &[Vec<Direction>],
    round: u64,
    budget: &Budget<'_>,
) -> SearchResult<Direction> {
    let (board, pool, meter) = (&problem.board, &budget.resources.memory, budget.meter());
    let mut portfolio =
        Portfolio { board, metric, budget, lanes: Vec::new(), meter, lower_bound: 0, best: None, improved_at: 0 };
    known.iter().for_each(|steps| portfolio.consider(Solution::replayed(board, steps)));
    portfolio.add(Role::Exact, Box::new(ExactStage::new(problem, metric, pool)));
    let (mut outcome, mut rounds) = (portfolio.round(round), 0);
    while outcome.is_ok() && !portfolio.is_settled() {
        rounds += 1;
        let joining = [
            (Role::Pushes, rounds == 1 && metric == Metric::Pushes),
            (Role::Planner, rounds == 1),
            (Role::SecondPlanner, rounds == ROUNDS_BEFORE_SECOND_PLANNER && portfolio.best.is_none()),
        ];
        for (role, _) in joining.into_iter().filter(|&(_, joins)| joins) {
            bitboard_stage(role, board, metric, pool).into_iter().for_each(|stage| portfolio.add(role, stage));
        }
        outcome = portfolio.round(round);
    }
    portfolio.result(outcome.err())
}

/// A planner or the push search, on the narrowest bitboards that hold the board. `None` if it does not take the level.
pub(super) fn bitboard_stage<'a>(
    role: Role,
    board: &'a ReducedBoard,
    metric: Metric,
    pool: &MemoryPool,
) -> Option<Box<dyn Stage + 'a>> {
    fn with_words<'a, const N: usize>(
        role: Role,
        board: &'a ReducedBoard,
        metric: Metric,
        pool: &MemoryPool,
    ) -> Option<Box<dyn Stage + 'a>> {
        let floor = Floor::<N>::new(board, Outline::of(board))?;
        match role {
            Role::Pushes if const { N <= 20 } => Some(Box::new(PushSearch::new(board, floor, pool)?)),
            Role::Pushes | Role::Exact => None,
            _ => Some(Box::new(Planner::new(board, floor, metric, (role == Role::SecondPlanner).into(), pool)?)),
        }
    }
    let build = match Outline::of(board).words() {
        0..=5 => with_words::<5>,
        6..=9 => with_words::<9>,
        10..=20 => with_words::<20>,
        21..=64 => with_words::<64>,
        _ => return None,
    };
    build(role, board, metric, pool)
}

impl<'a> Portfolio<'a> {
    fn add(&mut self, role: Role, mut stage: Box<dyn Stage + 'a>) {
        self.best.iter().for_each(|plan| stage.offer(plan));
        // Later stages have longer turns, and cores are best filled with the longest first.
        self.lanes.insert(0, Lane { role, stage, meter: self.budget.meter(), granted: 0 });
    }

    fn upper_bound(&self) -> u64 {
        self.best.as_ref().map_or(u64::MAX, |plan| plan.cost(self.metric))
    }

    fn is_settled(&self) -> bool {
        self.lower_bound >= self.upper_bound()
    }

    fn consider(&mut self, plan: Option<Solution>) {
        let Some(plan) = plan.filter(|plan| plan.cost(self.metric) < self.upper_bound()) else { return };
        self.lanes.iter_mut().for_each(|lane| lane.stage.offer(&plan));
        (self.best, self.improved_at) = (Some(plan), self.meter.spent());
    }

    /// A stage's claim on a round's nodes, relative to the others'.
    fn share(&self, role: Role) -> u64 {
        let is_stalled = self.best.is_some() && self.meter.spent() > 3 * self.improved_at + 20 * ROUND;
        match (role, layout_bits(self.board) <= SMALL_LEVEL_BITS, self.metric) {
            (Role::SecondPlanner, ..) => self.share(Role::Planner),
            (Role::Exact, true, _) => 30,
            (Role::Planner, true, _) if self.best.is_none() && self.meter.spent() > 20 * ROUND => 30,
            // The proof may not come after all, and students are then scored against this plan.
            (Role::Planner, true, _) if self.meter.spent() > 20 * ROUND && !is_stalled => 3,
            (Role::Planner | Role::Pushes, true, _) => 1,
            (Role::Exact, false, Metric::Pushes) => 1,
            (Role::Exact, false, Metric::Moves) => 2,
            (Role::Planner, false, _) if is_stalled => 2,
            (Role::Planner, false, _) => 6,
            // A bound is of little use without a plan.
            (Role::Pushes, false, _) if self.best.is_none() && self.meter.spent() > 10 * ROUND => 1,
            (Role::Pushes, false, _) => 4,
        }
    }

    /// # Errors
    /// The budget is spent, or every stage has finished, which the exact one does only for lack of memory.
    fn round(&mut self, nodes: u64) -> Result<(), Stop> {
        let share = |lane: &Lane| if lane.stage.is_finished() { 0 } else { self.share(lane.role) };
        let shares: Vec<u64> = self.lanes.iter().map(share).collect();
        let total = Some(shares.iter().sum::<u64>()).filter(|&total| total > 0).ok_or(Stop::Memory)?;
        self.lanes.iter_mut().zip(shares).for_each(|(lane, share)| lane.granted += nodes * share / total);
        let due = self.lanes.iter_mut().filter(|lane| !lane.stage.is_finished() && lane.granted > lane.meter.spent());
        let outcomes = self.budget.resources.cores.map(&due.map(Mutex::new).collect::<Vec<_>>(), |lane| {
            let Lane { stage, meter, granted, .. } = &mut **lane.lock().unwrap_or_else(PoisonError::into_inner);
            let before = meter.spent();
            (stage.run(*granted - before, meter), meter.spent() - before)
        });
        let spent = self.meter.spend(outcomes.iter().map(|&(_, nodes)| nodes).sum());
        for index in (0..self.lanes.len()).rev() {
            let stage = &self.lanes[index].stage;
            self.lower_bound = self.lower_bound.max(stage.lower_bound());
            self.consider(stage.best().cloned());
        }
        self.lanes.retain(|lane| lane.role != Role::SecondPlanner || self.best.is_none());
        self.budget.report(self.lower_bound, self.best.as_ref().map(|plan| plan.cost(self.metric)));
        outcomes.into_iter().try_for_each(|(outcome, _)| outcome)?;
        if self.is_settled() { Ok(()) } else { spent }
    }

    fn result(self, stop: Option<Stop>) -> SearchResult<Direction> {
        let (cost, is_settled) = (self.upper_bound(), self.is_settled());
        match (self.best.map(|plan| plan.steps), stop) {
            (None, _) if is_settled => SearchResult::Unsolvable,
            // Had the clock not cut this round short, it might have ended with another plan.
            (plan, Some(stop @ Stop::Time)) if is_settled => SearchResult::Open { lower_bound: cost - 1, plan, stop },
            (Some(plan), _) if is_settled => SearchResult::Optimal { cost: self.lower_bound, plan },
            (plan, stop) => {
                SearchResult::Open { lower_bound: self.lower_bound, plan, stop: stop.unwrap_or(Stop::Memory) }
            }
        }
    }
}

/// The binary logarithm of the number of ways to put the boxes on live cells, or 64 if that is less.
fn layout_bits(board: &ReducedBoard) -> u32 {
    let (cells, boxes) = (board.live as u64, board.box_count() as u64);
    let choose = (0..boxes.min(cells - boxes))
        .try_fold(1_u64, |ways, taken| Some(ways.checked_mul(cells - taken)? / (taken + 1)));
    choose.map_or(64, |ways| (ways / board.symmetries.len() as u64).max(1).ilog2())
}
