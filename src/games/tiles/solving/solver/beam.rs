//! Beam search: a good plan without a proof, for boards that exact search cannot finish.
//!
//! Students are scored against this plan when no better one is known, and a constructed plan is
//! often twice the optimum. The beam keeps only the most promising positions at each depth, and
//! drops those that cannot beat the best plan so far. Construction finishes from the best position
//! if the beam stalls short of the goal.

use std::time::Instant;

use super::bounded_search::{BoundedSearch, Child, Moves, Solution, play};
use super::construct::construct;
use super::incumbent::Incumbent;
use crate::base::{Budget, Direction, MemoryPool, Meter, Stop};
use crate::games::tiles::board::Board;
use crate::games::tiles::solving::measures::Bounds;

/// The most positions that a quick search keeps in all, on a small board: a few tenths of a second.
const QUICK_POSITIONS: u64 = 400_000;
/// A narrower beam does no better than construction.
const LEAST_WIDTH: usize = 32;
/// A child's index is sorted in the low bits of its rank, and a position has at most four children.
const INDEX_BITS: u32 = 24;
const MAX_WIDTH: usize = 1 << (INDEX_BITS - 2);
/// The most that one beam is wider than the one before.
const WIDENING: f64 = 8.0;

/// Offers its plans to `incumbent`.
pub(super) struct BeamSearch<'a> {
    pub(super) board: &'a Board,
    pub(super) start: &'a dyn BoundedSearch,
    pub(super) incumbent: &'a Incumbent<'a>,
    pub(super) memory: &'a MemoryPool,
}

impl BeamSearch<'_> {
    /// One narrow beam, of up to `positions` in all. It always leaves the incumbent with a plan.
    pub(super) fn run_quickly(&self, positions: u64) {
        let positions = positions.min(QUICK_POSITIONS) as usize / (1 + self.board.size().area() / 256);
        if self.incumbent.best_cost().is_none() {
            self.finish(Moves::new());
        }
        let width = positions / self.most_depth();
        if width >= LEAST_WIDTH {
            _ = self.run(width, &mut Meter::counted(u64::MAX));
        }
    }

    /// Ever wider beams, until the time or the memory runs out or a plan meets the bound.
    pub(super) fn widen(&self, budget: &Budget) {
        let mut width = LEAST_WIDTH;
        while let (began, Ok(())) = (Instant::now(), self.run(width, &mut budget.meter())) {
            // A beam that is cut short gives nothing, so the last one is sized to the time left.
            let fitting = 0.7 * budget.time_left().unwrap_or_default().div_duration_f64(began.elapsed());
            let wider = ((width as f64 * fitting.min(WIDENING)) as usize).min(MAX_WIDTH);
            if self.incumbent.is_optimal() || wider < width + width / 4 {
                break;
            }
            width = wider;
        }
    }

    /// A beam that is not at the goal by this depth has stalled.
    fn most_depth(&self) -> usize {
        2 * Bounds::in_moves(self.board).linear_conflict(self.board.start()) as usize + 16
    }

    fn run(&self, width: usize, meter: &mut Meter) -> Result<(), Stop> {
        let (mut frontier, mut lease) = (self.start.frontier(), self.memory.lease());
        let slots = (8 * width).next_power_of_two().max(1 << 16);
        lease.grow(width * (frontier.node_bytes() + 4 * (size_of::<Child>() + 8)) + 8 * slots)?;
        // Recent hashes. One that is overwritten only lets a position in again.
        let mut seen = vec![0; slots];
        let (mut children, mut ranked, mut kept) = (Vec::new(), Vec::new(), Vec::new());
        let (mut trail, mut best, mut has_plan) = (Trail::default(), (u64::MAX, 0), false);
        for depth in 1..=self.most_depth() {
            children.clear();
            frontier.expand(self.incumbent.best_cost().unwrap_or(u64::MAX).saturating_sub(1), &mut children);
            meter.spend((children.len() * (1 + self.board.size().area() / 32)) as u64)?;
            for goal in children.iter().filter(|child| child.is_goal) {
                let moves = trail.moves_to(depth - 1, goal.parent).into_iter().chain([goal.direction]);
                self.incumbent.offer(Solution::of(self.board, moves.collect()));
                has_plan = true;
            }
            ranked.clear();
            ranked.extend(children.iter().zip(0..).map(|(child, index)| child.rank << INDEX_BITS | index));
            ranked.sort_unstable();
            kept.clear();
            let is_new = |&index: &u32| {
                let hash = children[index as usize].hash;
                std::mem::replace(&mut seen[hash as usize & (slots - 1)], hash) != hash
            };
            kept.extend(ranked.iter().map(|key| (key % (1 << INDEX_BITS)) as u32).filter(is_new).take(width));
            let Some(&first) = kept.first().filter(|_| !self.incumbent.is_optimal()) else { break };
            best = best.min((children[first as usize].rank, depth));
            lease.grow(size_of_val(&*kept))?;
            trail.push(kept.iter().map(|&index| &children[index as usize]));
            frontier.keep(&children, &kept);
        }
        if !has_plan {
            self.finish(trail.moves_to(best.1, 0));
        }
        Ok(())
    }

    /// Completes `moves` by construction.
    fn finish(&self, mut moves: Moves) {
        let rest = play(self.board, moves.iter().copied())
            .and_then(|(tiles, _)| construct(self.board.size(), &tiles, self.board.goal()));
        moves.extend(rest.into_iter().flatten());
        self.incumbent.offer(Solution::of(self.board, moves));
    }
}

/// For each depth and position kept, four times its parent's index plus the move from there.
#[derive(Default)]
struct Trail(Vec<Vec<u32>>);

impl Trail {
    fn push<'a>(&mut self, layer: impl Iterator<Item = &'a Child>) {
        self.0.push(layer.map(|child| child.parent * 4 + child.direction as u32).collect());
    }

    fn moves_to(&self, depth: usize, mut index: u32) -> Moves {
        let mut moves = Moves::with_capacity(depth);
        for layer in self.0[..depth].iter().rev() {
            let link = layer[index as usize];
            moves.push(Direction::ALL[link as usize % 4]);
            index = link / 4;
        }
        moves.reverse();
        moves
    }
}
