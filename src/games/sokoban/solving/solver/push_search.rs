//! Push optima on large levels: relaxations raise the bound, and feature space search within their limits meets it.
//!
//! It takes levels of up to 64 boxes, without spare goals. Fragile floor is a dead cell to it. Its
//! bound counts pushes, so it is not used for moves or weights.

use super::basics::{Floor, ReducedBoard, Solution, Work};
use super::planner::Attempts;
use super::relaxation::Bounds;
use super::stage::Stage;
use crate::base::{Lease, MemoryPool, Meter, Stop};
use crate::games::sokoban::settings::Metric;

/// The nodes between looks at the clock and the memory.
const SLICE: u64 = 10_000;
/// After this many nodes of attempts, the bound is probably too low to be met.
const MAX_PLANNING_NODES: u64 = 60_000_000;

pub(super) struct PushSearch<'a, const N: usize> {
    board: &'a ReducedBoard,
    floor: Floor<N>,
    bounds: Bounds<N>,
    attempts: Attempts<N>,
    /// The work of raising the bound, and that of attempts at a plan.
    raising: Work,
    planning: Work,
    best: Option<Solution>,
    is_finished: bool,
    lease: Lease,
}

impl<'a, const N: usize> PushSearch<'a, N> {
    /// `None` if the level is not of the kind that this search takes.
    pub(super) fn new(board: &'a ReducedBoard, floor: Floor<N>, pool: &MemoryPool) -> Option<Self> {
        let (bounds, (raising, planning)) = (Bounds::new(&floor)?, Default::default());
        let (attempts, lease) = (Attempts::new(&floor, 2), pool.lease());
        Some(Self { board, floor, bounds, attempts, raising, planning, best: None, is_finished: false, lease })
    }

    fn upper_bound(&self) -> u64 {
        self.best.as_ref().map_or(u64::MAX, |plan| plan.cost(Metric::Pushes))
    }

    fn plan(&mut self, nodes: u64) {
        let pause = self.planning.nodes() + nodes;
        while self.planning.nodes() < pause && !self.is_finished() {
            self.planning.add(1, 50);
            let found = self.attempts.step(&self.floor, Some(&mut self.bounds), &mut self.planning);
            if let Some(plan) = found.and_then(|pushes| self.floor.solution(self.board, &pushes)) {
                self.offer(&plan);
            }
        }
    }
}

impl<const N: usize> Stage for PushSearch<'_, N> {
    fn run(&mut self, nodes: u64, meter: &mut Meter) -> Result<(), Stop> {
        let (end, slice) = (meter.spent().saturating_add(nodes), SLICE.min(nodes));
        while !self.is_finished() && meter.spent() < end {
            let (raised, planned) = (self.raising.nodes(), self.planning.nodes());
            let may_plan = planned < MAX_PLANNING_NODES;
            // While the bound may still rise, it has two thirds of the work.
            if (may_plan && 2 * planned < raised) || !self.bounds.raise(slice, &mut self.raising) {
                self.is_finished = !may_plan;
                self.plan(slice);
            }
            self.is_finished |= self.lease.resize(self.bounds.bytes() + self.attempts.bytes()).is_err();
            meter.spend(1 + self.raising.nodes() + self.planning.nodes() - raised - planned)?;
        }
        Ok(())
    }

    fn is_finished(&self) -> bool {
        self.is_finished || self.upper_bound() <= self.lower_bound()
    }

    /// Rounded up to the parity that all plans have.
    fn lower_bound(&self) -> u64 {
        let bound = self.bounds.pushes();
        bound + self.board.push_parity().map_or(0, |parity| (bound ^ parity) & 1)
    }

    fn best(&self) -> Option<&Solution> {
        self.best.as_ref()
    }

    fn offer(&mut self, plan: &Solution) {
        if plan.cost(Metric::Pushes) < self.upper_bound() {
            self.best = Some(plan.clone());
            self.bounds.set_upper_bound(self.upper_bound());
        }
    }
}
