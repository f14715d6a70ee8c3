//! Satisficing search: any plan, for a level that is too hard to prove.
//!
//! The greedy planner comes first because it is quick. Greedy best-first search from both ends
//! follows, which solves tighter levels and often finds a shorter plan.

use super::super::basics::Solution;
use super::deadlocks::DeadlockTables;
use super::greedy;
use super::problem::Problem;
use super::search::Bidirectional;
use super::tree::Objective;
use crate::base::{MemoryPool, Meter, Stop};
use crate::games::sokoban::settings::Metric;

/// The nodes that the best-first search gets in one turn, and in all.
const TURN: u64 = 50_000;
const NODES: u64 = 8_000_000;

pub(super) struct Satisficing<'a> {
    problem: &'a Problem,
    metric: Metric,
    stage: Stage<'a>,
    pub(super) best: Option<Solution>,
}

enum Stage<'a> {
    Planner(&'a MemoryPool),
    /// With the nodes that it has left.
    BestFirst(Box<Bidirectional<'a>>, u64),
    Over,
    Unsolvable,
}

impl<'a> Satisficing<'a> {
    pub(super) fn new(problem: &'a Problem, metric: Metric, pool: &'a MemoryPool) -> Self {
        Self { problem, metric, stage: Stage::Planner(pool), best: None }
    }

    pub(super) fn is_over(&self) -> bool {
        matches!(self.stage, Stage::Over | Stage::Unsolvable)
    }

    /// Whether it has tried everything, and so proved that there is no plan.
    pub(super) fn is_unsolvable(&self) -> bool {
        matches!(self.stage, Stage::Unsolvable)
    }

    pub(super) fn prune(&mut self, deadlocks: &DeadlockTables, meter: &mut Meter) -> Result<(), Stop> {
        let Stage::BestFirst(search, _) = &mut self.stage else { return Ok(()) };
        search.prune(deadlocks, meter)
    }

    /// Running out of memory is no error: what this search gives back lets the exact one go on.
    pub(super) fn take_turn(&mut self, deadlocks: &DeadlockTables, meter: &mut Meter) -> Result<(), Stop> {
        match &mut self.stage {
            &mut Stage::Planner(pool) => {
                self.best = greedy::plan(&self.problem.board, meter)?;
                self.stage = Stage::BestFirst(Box::new(Bidirectional::new(self.problem, Objective::Any, pool)), NODES);
            }
            Stage::BestFirst(search, nodes) => {
                *nodes = nodes.saturating_sub(TURN);
                match search.run(TURN, deadlocks, meter) {
                    Ok(true) => {
                        let plans = self.best.take().into_iter().chain(search.plan());
                        self.best = plans.min_by_key(|plan| plan.cost(self.metric));
                        self.stage = if self.best.is_some() { Stage::Over } else { Stage::Unsolvable };
                    }
                    Ok(false) if *nodes > 0 => {}
                    Ok(false) | Err(Stop::Memory) => self.stage = Stage::Over,
                    Err(stop) => return Err(stop),
                }
            }
            Stage::Over | Stage::Unsolvable => {}
        }
        Ok(())
    }
}
