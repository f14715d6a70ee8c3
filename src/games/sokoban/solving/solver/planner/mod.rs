//! Finds plans for large levels by feature space search, and shortens them by vicinity search.
//!
//! It proves nothing: no plan here is known to be optimal, and finding none does not mean that there
//! is none. `docs/solvers/sokoban-plans.md` explains the method.

mod advisors;
mod attempts;
mod bipartite;
mod clearing;
mod corrals;
mod deadlocks;
mod feature_search;
mod packing;
mod patterns;
mod problem;
mod shortener;
mod subset_search;
#[cfg(test)]
mod tests;
mod vicinity;

pub(super) use self::attempts::Attempts;
use self::shortener::Shortener;
use self::vicinity::Tables;
use super::basics::{Floor, Push, ReducedBoard, Solution, Work};
use super::stage::Stage;
use crate::base::{Lease, MemoryPool, Meter, Stop};
use crate::games::sokoban::settings::Metric;

/// With more, listing the moves of one position takes too long for a turn.
const MAX_BOXES: usize = 300;

/// A search for cheap plans. The same turns give the same plans, unless memory runs short.
pub(super) struct Planner<'a, const N: usize> {
    board: &'a ReducedBoard,
    floor: Floor<N>,
    metric: Metric,
    attempts: Attempts<N>,
    tables: Tables<N>,
    shortener: Option<Shortener<N>>,
    /// Another first plan, which takes the best one's place if it shortens to less.
    rival: Option<Shortener<N>>,
    work: Work,
    /// The part of `work` that went into rivals.
    rival_nodes: u64,
    lease: Lease,
}

impl<'a, const N: usize> Planner<'a, N> {
    /// `None` if there are too many boxes. `seed` varies the attempts.
    pub(super) fn new(
        board: &'a ReducedBoard,
        floor: Floor<N>,
        metric: Metric,
        seed: u64,
        pool: &MemoryPool,
    ) -> Option<Self> {
        let attempts = (floor.boxes.len() <= MAX_BOXES).then(|| Attempts::new(&floor, seed))?;
        let (tables, work) = (Tables::new(attempts.live()), Work::default());
        let (shortener, rival, lease) = (None, None, pool.lease());
        Some(Self { board, floor, metric, attempts, tables, shortener, rival, work, rival_nodes: 0, lease })
    }

    fn shortener_of(&self, pushes: &[Push]) -> Option<Shortener<N>> {
        Some(Shortener::new(self.metric, self.floor.solution(self.board, pushes)?))
    }

    fn is_cheaper(&self, plan: &Solution) -> bool {
        self.best().is_none_or(|best| plan.cost(self.metric) < best.cost(self.metric))
    }

    /// Shortening cannot undo a bad choice that affects many boxes, so other first plans get half of its later work.
    fn step(&mut self) {
        let before = self.work.nodes();
        self.work.add(1, 10);
        let is_rivals_turn = 2 * self.rival_nodes < before;
        if let Some(best) = self.shortener.as_mut().filter(|best| !(best.is_wide() && is_rivals_turn)) {
            return best.step(self.board, &self.floor, &mut self.tables, &mut self.work);
        }
        match &mut self.rival {
            Some(rival) => rival.step(self.board, &self.floor, &mut self.tables, &mut self.work),
            None => {
                self.rival = self.attempts.step(&self.floor, None, &mut self.work).and_then(|it| self.shortener_of(&it))
            }
        }
        self.rival_nodes += self.work.nodes() - before;
        if self.rival.as_ref().is_some_and(|rival| self.is_cheaper(&rival.plan)) {
            self.shortener = self.rival.take();
        }
        self.rival.take_if(|rival| rival.is_wide());
    }

    /// If the pool refuses memory, later searches are smaller.
    fn settle_memory(&mut self) {
        let bytes =
            self.attempts.bytes() + self.shortener.iter().chain(&self.rival).map(Shortener::bytes).sum::<usize>();
        if self.lease.resize(bytes).is_err() {
            self.attempts.free_memory();
            self.rival = None;
            self.shortener.iter_mut().for_each(Shortener::free_memory);
        }
    }
}

impl<const N: usize> Stage for Planner<'_, N> {
    fn run(&mut self, nodes: u64, meter: &mut Meter) -> Result<(), Stop> {
        let pause = self.work.nodes().saturating_add(nodes);
        while self.work.nodes() < pause && !self.is_finished() {
            let before = self.work.nodes();
            while self.work.nodes() < before + 100 && !self.is_finished() {
                self.step();
            }
            self.settle_memory();
            meter.spend(self.work.nodes() - before)?;
        }
        Ok(())
    }

    /// It goes on again if it is offered a cheaper plan.
    fn is_finished(&self) -> bool {
        self.shortener.as_ref().is_some_and(Shortener::is_finished)
    }

    fn lower_bound(&self) -> u64 {
        0
    }

    fn best(&self) -> Option<&Solution> {
        self.shortener.as_ref().map(|shortener| &shortener.plan)
    }

    fn offer(&mut self, plan: &Solution) {
        if let Some(shortener) = self.shortener_of(&self.floor.pushes(plan)).filter(|it| self.is_cheaper(&it.plan)) {
            self.shortener = Some(shortener);
        }
    }
}
