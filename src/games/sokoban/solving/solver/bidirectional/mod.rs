//! The exact stage: bidirectional search for any metric and size of board, with the tables that it builds.

mod cell_set;
mod deadlocks;
mod greedy;
mod key;
mod matching_bound;
pub(super) mod oracle;
mod potential;
mod problem;
mod satisficing;
mod search;
mod state_table;
#[cfg(test)]
mod tests;
mod tree;
mod zones;

use self::deadlocks::DeadlockTables;
pub(super) use self::problem::Problem;
use self::satisficing::Satisficing;
use self::search::Bidirectional;
use self::tree::Objective;
use self::zones::ZoneBuilder;
use super::basics::Solution;
use super::stage::Stage;
use crate::base::{Lease, MemoryPool, Meter, Stop};
use crate::games::sokoban::settings::Metric;

/// The nodes that the bidirectional search gets between chances to build deadlock tables.
const EXACT_TURN: u64 = 1000;
/// The nodes of table building that each node of search allows. They take far less time each.
const TABLE_NODES: u64 = 2;
/// The satisficing search gets a turn whenever the bidirectional one has had this many nodes.
const NODES_PER_SATISFICING_TURN: u64 = 200_000;

/// The bidirectional search, with its tables, and the satisficing search that shares the deadlock tables.
pub(super) struct ExactStage<'a> {
    problem: &'a Problem,
    metric: Metric,
    /// `None` once it is over, or out of memory.
    search: Option<Bidirectional<'a>>,
    deadlocks: DeadlockTables,
    zones: ZoneBuilder,
    /// `None` once it is over, or another stage has a better plan.
    satisficing: Option<Satisficing<'a>>,
    searched: u64,
    next_satisficing: u64,
    lower_bound: u64,
    best: Option<Solution>,
    _lease: Lease,
}

impl<'a> ExactStage<'a> {
    pub(super) fn new(problem: &'a Problem, metric: Metric, pool: &'a MemoryPool) -> Self {
        let (search, mut lease) = (Bidirectional::new(problem, Objective::Cheapest(metric), pool), pool.lease());
        Self {
            problem,
            metric,
            lower_bound: search.lower_bound(),
            zones: ZoneBuilder::new(problem, metric, search.lower_bound(), pool),
            search: lease.grow(problem.bytes()).ok().map(|()| search),
            deadlocks: DeadlockTables::new(problem, pool),
            satisficing: Some(Satisficing::new(problem, metric, pool)),
            searched: 0,
            next_satisficing: NODES_PER_SATISFICING_TURN,
            best: None,
            _lease: lease,
        }
    }

    /// Tells whether the search is over.
    fn search_turn(&mut self, meter: &mut Meter) -> Result<bool, Stop> {
        let (Some(search), before) = (&mut self.search, meter.spent()) else { return Ok(true) };
        if search.run(EXACT_TURN, &self.deadlocks, meter)? {
            return Ok(true);
        }
        // A turn ends only between expansions, which on a crowded board are longer than many turns.
        self.searched += meter.spent() - before;
        // Zones know most of the deadlocks that larger tables would find.
        let allowance = if self.zones.has_helped { self.searched / 4 } else { self.searched * TABLE_NODES };
        if self.deadlocks.extend(self.problem, allowance, meter)? {
            search.prune(&self.deadlocks, meter)?;
            self.satisficing.iter_mut().try_for_each(|search| search.prune(&self.deadlocks, meter))?;
        }
        if let Some(zones) = self.zones.build(self.problem, self.searched, meter)? {
            search.adopt(zones, meter)?;
        }
        Ok(false)
    }

    fn satisficing_turn(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        self.next_satisficing = self.searched + NODES_PER_SATISFICING_TURN;
        let Some(search) = &mut self.satisficing else { return Ok(()) };
        search.take_turn(&self.deadlocks, meter)?;
        if search.is_unsolvable() {
            (self.lower_bound, self.search) = (u64::MAX, None);
        }
        let (plan, is_over) = (search.best.clone(), search.is_over());
        self.satisficing.take_if(|_| is_over);
        self.keep(plan);
        Ok(())
    }

    /// Takes the search's bound and plan, so that they outlast it.
    fn read_search(&mut self) {
        let Some(search) = &self.search else { return };
        self.lower_bound = self.lower_bound.max(search.lower_bound());
        self.keep(search.plan());
    }

    fn keep(&mut self, plan: Option<Solution>) {
        self.best = self.best.take().into_iter().chain(plan).min_by_key(|plan| plan.cost(self.metric));
    }
}

impl Stage for ExactStage<'_> {
    fn run(&mut self, nodes: u64, meter: &mut Meter) -> Result<(), Stop> {
        let end = meter.spent().saturating_add(nodes);
        let mut outcome = Ok(());
        while outcome.is_ok() && !self.is_finished() && meter.spent() < end {
            outcome = match self.search_turn(meter) {
                Ok(false) if self.searched < self.next_satisficing => Ok(()),
                Ok(false) => self.satisficing_turn(meter),
                ended @ (Ok(true) | Err(Stop::Memory)) => {
                    self.read_search();
                    let is_settled = self.search.take().is_some() && ended.is_ok();
                    self.satisficing.take_if(|_| is_settled);
                    self.satisficing_turn(meter)
                }
                Err(stop) => Err(stop),
            };
        }
        self.read_search();
        outcome
    }

    fn is_finished(&self) -> bool {
        self.search.is_none() && self.satisficing.is_none()
    }

    fn lower_bound(&self) -> u64 {
        self.lower_bound
    }

    fn best(&self) -> Option<&Solution> {
        self.best.as_ref()
    }

    fn offer(&mut self, plan: &Solution) {
        let cost = plan.cost(self.metric);
        // Its own first plan is no reason to stop: it may yet find a shorter one.
        self.satisficing.take_if(|_| self.best.as_ref().is_none_or(|own| cost < own.cost(self.metric)));
        self.search.iter_mut().for_each(|search| search.set_upper_bound(cost));
    }
}
