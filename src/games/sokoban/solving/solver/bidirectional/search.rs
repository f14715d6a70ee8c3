//! Bidirectional A* with error terms (BAE*): two trees grow towards each other.
//!
//! A node's priority is `2 * cost + ahead - behind`, from two consistent bounds on its position.
//! A plan not yet seen passes a waiting node of each tree, and the stretch between those costs at
//! least the drop in either bound. Adding up, the plan costs at least the mean of the two trees'
//! least priorities. This holds in both metrics and under weights. Under a potential, costs are
//! reduced costs, and the potentials at the two nodes cancel out of the sum.
//!
//! With weights or spare goals there are many solved layouts, and each is a root of the backward
//! tree. Where they are too many, the forward tree runs alone as plain A*.

use super::super::basics::Solution;
use super::deadlocks::DeadlockTables;
use super::problem::Problem;
use super::tree::{Meeting, Objective, Scratch, Tree, plan_through, reorder};
use super::zones::ZoneBound;
use crate::base::{MemoryPool, Meter, Stop};
use crate::games::sokoban::settings::Metric;

/// No plan that the trees have not yet seen costs less. `u64::MAX` if there is no such plan.
pub(super) fn unseen_bound(forward: &Tree, backward: Option<&Tree>) -> u64 {
    match (forward.radius(), backward.map_or(Some(0), Tree::radius)) {
        (Some(one), Some(other)) => ((one + other).max(0) as u64).div_ceil(2),
        _ => u64::MAX,
    }
}

/// A search of a whole level that can be paused.
pub(super) struct Bidirectional<'a> {
    problem: &'a Problem,
    objective: Objective,
    forward: Tree,
    backward: Option<Tree>,
    scratch: Scratch,
    best: Option<Meeting>,
    /// Only plans that cost less are of interest.
    limit: u64,
    /// What every cost is modulo 2, where that is known.
    parity: Option<u64>,
}

impl<'a> Bidirectional<'a> {
    pub(super) fn new(problem: &'a Problem, objective: Objective, pool: &MemoryPool) -> Self {
        Self {
            problem,
            objective,
            forward: Tree::forward(problem, &problem.board.start, objective, pool),
            backward: Tree::backward(problem, objective, pool),
            scratch: Scratch::new(problem),
            best: None,
            limit: u64::MAX,
            parity: problem.board.push_parity().filter(|_| objective == Objective::Cheapest(Metric::Pushes)),
        }
    }

    /// Takes note that a plan of this cost is known.
    pub(super) fn set_upper_bound(&mut self, cost: u64) {
        if cost < self.limit {
            (self.limit, self.best) = (cost, None);
        }
    }

    /// No plan costs less, if the objective is the cheapest.
    pub(super) fn lower_bound(&self) -> u64 {
        let mut bound = unseen_bound(&self.forward, self.backward.as_ref());
        if let Some(parity) = self.parity {
            bound = bound.saturating_add((bound ^ parity) & 1);
        }
        bound.min(self.limit)
    }

    fn is_over(&self) -> bool {
        match self.objective {
            Objective::Cheapest(_) => self.lower_bound() == self.limit,
            Objective::Any => self.best.is_some() || self.lower_bound() == u64::MAX,
        }
    }

    /// Searches for about `nodes` more, and tells whether the search is over.
    pub(super) fn run(&mut self, nodes: u64, deadlocks: &DeadlockTables, meter: &mut Meter) -> Result<bool, Stop> {
        let pause = meter.spent().saturating_add(nodes);
        while !self.is_over() {
            if meter.spent() >= pause {
                return Ok(false);
            }
            // Many levels are far narrower from one end, so the narrower tree grows.
            let (tree, other) = match &mut self.backward {
                Some(backward) if backward.frontier() < self.forward.frontier() => (backward, Some(&self.forward)),
                backward => (&mut self.forward, backward.as_ref()),
            };
            let found = tree.grow(self.problem, deadlocks, other, self.limit, &mut self.scratch, meter)?;
            if let Some(meeting) = found {
                (self.limit, self.best) = (meeting.cost, found);
            }
        }
        Ok(true)
    }

    /// Applies new deadlock tables to the nodes that are already there.
    pub(super) fn prune(&mut self, deadlocks: &DeadlockTables, meter: &mut Meter) -> Result<(), Stop> {
        self.forward.prune(self.problem, deadlocks, meter)?;
        self.backward.iter_mut().try_for_each(|tree| tree.prune(self.problem, deadlocks, meter))
    }

    /// Goes on under the bounds of `zones`, which are for the metric of the objective.
    pub(super) fn adopt(&mut self, zones: ZoneBound, meter: &mut Meter) -> Result<(), Stop> {
        let Some(backward) = &mut self.backward else { return Ok(()) };
        reorder([&mut self.forward, backward], self.problem, zones, meter)
    }

    /// The best plan that this search has seen, unless it was told of a better one.
    pub(super) fn plan(&self) -> Option<Solution> {
        plan_through(self.problem, &self.problem.board.start, &self.forward, self.backward.as_ref(), self.best?)
    }
}
