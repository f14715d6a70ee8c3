//! One search of a state space: it makes successors, counts them, and keeps to the limits.

use super::{BestFirst, NodeCounts, Priority, SearchResult, as_float};
use crate::base::{Budget, Lease, Meter, Stop};
use crate::games::puzzle::{Estimator, Space, Step};

/// The actions that solve the level, or `None` if the whole space holds no solution.
pub(crate) type Found = Result<Option<Vec<Step>>, Stop>;

type Observer<'a> = &'a mut dyn FnMut(&[u16]);

pub(crate) struct Search<'a> {
    pub(crate) space: &'a dyn Space,
    estimate: Estimator<'a>,
    pub(crate) work: Work,
    /// The priority of the latest node that a best-first search took.
    latest: f64,
    /// Is told of each expansion.
    pub(crate) on_expansion: Option<Observer<'a>>,
}

/// What a search has done, and what it may do.
pub(crate) struct Work {
    pub(crate) counts: NodeCounts,
    most_generated: u64,
    /// The length of a state.
    width: usize,
    meter: Meter,
    lease: Lease,
    leased_bytes: usize,
}

impl Work {
    /// Charges for a successor, which counts as generated unless the heuristic discarded it.
    fn generate(&mut self, is_kept: bool) -> Result<(), Stop> {
        self.meter.spend(1 + self.width as u64 / 8)?;
        if is_kept && self.counts.generated == self.most_generated {
            return Err(Stop::Nodes);
        }
        self.counts.generated += u64::from(is_kept);
        Ok(())
    }

    /// Notes that `waiting` nodes are on the frontier, and that `stored` states are in memory.
    pub(crate) fn record_size(&mut self, waiting: usize, stored: usize) -> Result<(), Stop> {
        /// A node's links, its place in the index and on the frontier.
        const OVERHEAD_BYTES: usize = 72;
        const CHUNK_BYTES: usize = 1 << 18;
        self.counts.peak_frontier = self.counts.peak_frontier.max(waiting as u64);
        let bytes = stored.saturating_mul(2 * self.width + OVERHEAD_BYTES);
        if bytes > self.leased_bytes {
            self.leased_bytes = bytes.max(self.leased_bytes + CHUNK_BYTES);
            self.lease.resize(self.leased_bytes)?;
        }
        Ok(())
    }
}

impl<'a> Search<'a> {
    /// It stops after generating `nodes`, or when `budget` runs out.
    pub(crate) fn new(space: &'a dyn Space, estimate: Estimator<'a>, nodes: u64, budget: &Budget<'_>) -> Self {
        let work = Work {
            counts: NodeCounts::default(),
            most_generated: nodes,
            width: space.start().len(),
            meter: budget.meter(),
            lease: budget.resources.memory.lease(),
            leased_bytes: 0,
        };
        Self { space, estimate, work, latest: 0.0, on_expansion: None }
    }

    /// Counts a new node and gives its estimate, unless the heuristic discards it.
    pub(crate) fn generate(&mut self, state: &[u16]) -> Result<Option<u64>, Stop> {
        let estimate = (self.estimate)(state);
        self.work.generate(estimate.is_some()).map(|()| estimate)
    }

    /// Makes `child` the successor of `parent`, and [generates](Self::generate) it. Gives the action's
    /// cost and the child's estimate.
    pub(crate) fn successor(
        &mut self,
        parent: &[u16],
        action: Step,
        child: &mut [u16],
    ) -> Result<Option<(u64, u64)>, Stop> {
        child.copy_from_slice(parent);
        let cost = self.space.apply(child, action);
        Ok(self.generate(child)?.map(|estimate| (cost, estimate)))
    }

    fn count_expansion(&mut self, state: &[u16]) {
        self.work.counts.expanded += 1;
        self.on_expansion.iter_mut().for_each(|observe| observe(state));
    }

    pub(crate) fn expand(&mut self, state: &[u16], actions: &mut Vec<Step>) {
        self.count_expansion(state);
        actions.clear();
        self.space.actions(state, actions);
    }

    /// The goal test comes at expansion.
    pub(crate) fn best_first(&mut self, start: &[u16], priority: Priority) -> Found {
        let Some(estimate) = self.generate(start)? else { return Ok(None) };
        let mut search = BestFirst::new(self.space, priority, start, estimate as f64);
        self.work.record_size(1, 1)?;
        while let Some((node, total)) = search.pop() {
            self.latest = total;
            if search.is_goal(node) {
                return Ok(Some(search.reached.actions_to(node)));
            }
            self.count_expansion(search.reached.state(node));
            search.expand_watched(node, &mut |child, _| as_float((self.estimate)(child)), |search, is_kept| {
                self.work.generate(is_kept)?;
                self.work.record_size(search.waiting(), search.stored())
            })?;
        }
        Ok(None)
    }

    /// A*. The heuristic must be admissible, so that g + h at the head of the frontier is a lower bound.
    pub(crate) fn cheapest_from(mut self, start: &[u16]) -> SearchResult<Step> {
        match self.best_first(start, Priority::CostPlusEstimate) {
            Ok(Some(plan)) => SearchResult::Optimal { cost: self.latest as u64, plan },
            Ok(None) => SearchResult::Unsolvable,
            Err(stop) => SearchResult::Open { lower_bound: self.latest as u64, plan: None, stop },
        }
    }
}
