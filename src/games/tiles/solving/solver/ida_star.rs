//! IDA*, which changes to stronger heuristics once the search has run long enough to repay their tables.
//!
//! A tile's moves number its Manhattan distance plus an even number, so all plans' costs have one
//! parity, with or without weights, and the bound rises in twos. Under weights few nodes share a
//! cost, so an iteration covers a range of costs by branch and bound (as in IDA*_CR).

use std::sync::Arc;

use super::automaton::Automaton;
use super::beam::BeamSearch;
use super::bounded_search::{BoundedSearch, CostRange, NodeLimits, Solution, StopCheck};
use super::incumbent::Incumbent;
use super::iteration::Iteration;
use super::linear_conflict;
use super::patterns::{self, Upgrades};
use crate::base::{Budget, Stop};
use crate::games::tiles::board::Board;
use crate::games::tiles::solving::measures::Bounds;

/// Iterations expected to take more nodes than this repay the thorough automaton.
const WORTH_PRUNING: u64 = 200_000;
/// Iterations expected to take more nodes than this repay being cut up for several cores.
const WORTH_SHARING: u64 = 1_000_000;
/// Iterations expected to take more nodes than this are preceded by a quick beam search.
const WORTH_A_BEAM: u64 = 10_000_000;
/// That search keeps one position for this many of the iteration's nodes.
const NODES_PER_BEAM_POSITION: u64 = 400;
/// How many times more nodes an iteration takes than the one before, until that has been seen.
const USUAL_GROWTH: u64 = 6;
/// Nodes granted, per second of the time limit, to a search that stays far from the goal.
const FAR_NODES_PER_SECOND: u64 = 250_000;
/// Each rise of the bound multiplies the work and brings the search only a few moves nearer, so a
/// search with this many moves still to go will not finish.
const FAR_MOVES: u64 = 64;

/// Chooses the costs of each iteration, so that each takes a few times the nodes of the last.
pub(super) struct Schedule {
    is_weighted: bool,
    /// How far an iteration looks above the proved bound. Even, and 0 without weights.
    span: u64,
    last_nodes: u64,
    expected_nodes: u64,
}

impl Schedule {
    pub(super) fn new(board: &Board) -> Self {
        Self { is_weighted: board.is_weighted(), span: 0, last_nodes: 0, expected_nodes: 0 }
    }

    pub(super) fn costs(&self, lower_bound: u64) -> CostRange {
        CostRange { least: lower_bound, most: lower_bound + self.span }
    }

    /// Notes an iteration that found no plan.
    pub(super) fn record(&mut self, nodes: u64) {
        let growth = nodes.max(1).checked_div(self.last_nodes).unwrap_or(USUAL_GROWTH);
        self.span = match growth {
            ..3 if self.is_weighted => 2 * self.span + 2,
            ..10 => self.span,
            _ => self.span / 4 * 2,
        };
        (self.last_nodes, self.expected_nodes) = (nodes.max(1), nodes * growth.clamp(2, 2 * USUAL_GROWTH));
    }
}

/// A search that a limit stopped can be run again, and loses little work.
pub(super) struct IdaStar<'a> {
    board: &'a Board,
    incumbent: &'a Incumbent<'a>,
    /// The start, under the strongest heuristic so far.
    pub(super) start: Arc<dyn BoundedSearch>,
    upgrades: Option<Box<dyn Upgrades + 'a>>,
    automaton: &'static Automaton,
    schedule: Schedule,
    /// With the nodes that it has taken.
    interrupted: Option<(Iteration, u64)>,
    /// The nodes that each heuristic gets to come near the goal.
    far_nodes: u64,
    check: StopCheck<'a>,
}

impl<'a> IdaStar<'a> {
    /// `board` must be solvable.
    pub(super) fn new(board: &'a Board, budget: &Budget<'a>, incumbent: &'a Incumbent<'a>) -> Self {
        let start: Arc<dyn BoundedSearch> = linear_conflict::search_from(board, board.start()).into();
        incumbent.raise_bound(start.estimate());
        let seconds = budget.time_left().map_or(0, |left| left.as_secs()).max(60);
        let far_nodes = seconds.saturating_mul(FAR_NODES_PER_SECOND);
        let moves = Bounds::in_moves(board).manhattan(board.start());
        let far = FAR_MOVES * Bounds::in_cost(board).manhattan(board.start()) / moves.max(1);
        let limits = NodeLimits { while_far: far_nodes, far, ..NodeLimits::NONE };
        Self {
            board,
            incumbent,
            start,
            upgrades: patterns::upgrades(board, budget.resources),
            automaton: Automaton::basic(),
            schedule: Schedule::new(board),
            interrupted: None,
            far_nodes,
            check: StopCheck { limits, ..StopCheck::new(budget.meter()) },
        }
    }

    pub(super) fn nodes(&self) -> u64 {
        self.check.meter.spent()
    }

    /// Raises the incumbent's bound until a plan meets it.
    pub(super) fn run(&mut self, budget: &Budget) -> Result<Solution, Stop> {
        // The nodes spent so far are carried over to the new budget.
        let old_meter = std::mem::replace(&mut self.check.meter, budget.meter());
        _ = self.check.meter.spend(old_meter.spent());
        loop {
            let (mut iteration, earlier) = self.interrupted.take().unwrap_or_else(|| (self.prepare(budget), 0));
            let before = self.nodes();
            let ended = if self.schedule.expected_nodes > WORTH_SHARING && budget.time_left().is_some() {
                iteration.run_shared(self.board, &*self.start, budget, &mut self.check)
            } else {
                iteration.run_alone(&*self.start, &mut self.check)
            };
            let nodes = self.nodes() - before;
            self.upgrades.iter_mut().for_each(|upgrades| upgrades.credit(self.start.node_cost() * nodes));
            self.incumbent.offer(iteration.found.clone());
            match (ended, &iteration.found) {
                (Ok(()), Some(solution)) => {
                    self.incumbent.raise_bound(solution.cost);
                    return Ok(solution.clone());
                }
                (Ok(()), None) => {
                    self.incumbent.raise_bound(iteration.costs.most + 2);
                    self.schedule.record(earlier + nodes);
                }
                (Err(Stop::Nodes), _) if self.check.wants_upgrade() => self.schedule.span = self.schedule.span / 4 * 2,
                (Err(stop), _) => {
                    self.interrupted = Some((iteration, earlier + nodes));
                    return Err(stop);
                }
            }
        }
    }

    /// Takes whichever tables and pruning the next iteration repays.
    fn prepare(&mut self, budget: &Budget) -> Iteration {
        let expected = self.schedule.expected_nodes;
        if let Some(upgrades) = &mut self.upgrades {
            let work = self.start.node_cost().saturating_mul(expected);
            if let Some(stronger) = upgrades.upgrade(work, budget, &mut self.check.meter) {
                self.incumbent.raise_bound(stronger.estimate());
                (self.start, self.automaton) = (stronger.into(), Automaton::suited_to(self.board));
                self.schedule.last_nodes = 0;
                self.check.limits.while_far = self.far_nodes.saturating_add(self.check.meter.spent());
            }
            let nodes = upgrades.work_before_upgrade().map(|work| work / self.start.node_cost());
            self.check.limits.before_upgrade = nodes.map_or(u64::MAX, |nodes| self.check.meter.spent() + nodes);
        }
        if expected > WORTH_PRUNING {
            self.automaton = Automaton::suited_to(self.board);
        }
        if expected > WORTH_A_BEAM && budget.time_left().is_some() {
            let (board, incumbent, memory) = (self.board, self.incumbent, &budget.resources.memory);
            BeamSearch { board, start: &*self.start, incumbent, memory }
                .run_quickly(expected / NODES_PER_BEAM_POSITION);
        }
        let costs = self.schedule.costs(self.incumbent.lower_bound());
        let most = self.incumbent.best_cost().map_or(costs.most, |best| best.min(costs.most));
        Iteration::new(CostRange { most, ..costs }, self.automaton)
    }
}
