//! Deadlock tables, computed for the level at hand.
//!
//! A table is built only once the search has cost about as much as the table is likely to, so an easy
//! level pays next to nothing. The tables say which positions have no plan at all, so they ignore
//! weights and hold in both metrics.

mod goal_packing;
mod pattern_search;
mod patterns;

use self::goal_packing::GoalPacking;
use self::patterns::PatternTrie;
use super::super::basics::{Cell, Motion, ReducedBoard, Shift};
use super::cell_set::{self, CellSet};
use super::problem::Problem;
use crate::base::{Lease, MemoryPool, Meter, Stop};

/// In nodes. Groups that large seldom hold a pattern that smaller ones missed.
const MAX_SEARCH_NODES: u64 = 16_000_000;

pub(super) struct DeadlockTables {
    patterns: [PatternTrie; 2],
    packing: Option<GoalPacking>,
    /// The likely cost in nodes of the tables that are still to come.
    packing_cost: Option<u64>,
    search_cost: Option<u64>,
    /// The last pattern search's number of boxes, and its cost.
    last_search: (usize, u64),
    pool: MemoryPool,
    lease: Lease,
}

impl DeadlockTables {
    pub(super) fn new(problem: &Problem, pool: &MemoryPool) -> Self {
        let board = &problem.board;
        let is_useful = cell_set::fits(board) && board.box_count() > 2;
        Self {
            patterns: Default::default(),
            packing: None,
            packing_cost: GoalPacking::cost(board).filter(|_| is_useful),
            search_cost: is_useful.then_some(4 * board.live as u64),
            last_search: (0, 0),
            pool: pool.clone(),
            lease: pool.lease(),
        }
    }

    /// Whether anything is known for `motion`, which implies that a key fits a [`CellSet`].
    pub(super) fn covers(&self, motion: Motion) -> bool {
        !self.patterns[motion as usize].is_empty() || (motion == Motion::Push && self.packing.is_some())
    }

    /// Whether no plan has the position after `shift` from the cells in `key`.
    #[inline]
    pub(super) fn forbids(&self, board: &ReducedBoard, motion: Motion, key: &[u64], shift: Shift) -> bool {
        let Shift { from, to, end, .. } = shift;
        self.covers(motion) && self.is_deadlock(board, motion, CellSet::from_words(key).moved(from, to), to, end)
    }

    /// Whether no plan has this position. Only the patterns that touch the player are seen.
    pub(super) fn rules_out(&self, board: &ReducedBoard, motion: Motion, key: &[u64], player: Cell) -> bool {
        self.covers(motion)
            && board.next[player].into_iter().any(|cell| {
                let boxes = CellSet::from_words(key);
                board.is_live(cell) && boxes.has(cell) && self.is_deadlock(board, motion, boxes, cell, player)
            })
    }

    fn is_deadlock(&self, board: &ReducedBoard, motion: Motion, boxes: CellSet, moved: Cell, player: Cell) -> bool {
        let packing = self.packing.as_ref().filter(|_| motion == Motion::Push);
        packing.is_some_and(|packing| packing.is_dead(boxes, player))
            || self.patterns[motion as usize].contains(board, boxes, moved, player)
    }

    /// Builds every table that is likely to cost at most `allowance`, and tells whether there was one.
    /// A table that runs out of memory is the last of its kind.
    pub(super) fn extend(&mut self, problem: &Problem, allowance: u64, meter: &mut Meter) -> Result<bool, Stop> {
        let mut has_grown = false;
        loop {
            let built = if self.packing_cost.take_if(|cost| *cost <= allowance).is_some() {
                GoalPacking::new(&problem.board, &mut self.lease, meter).map(|table| self.packing = Some(table))
            } else if self.search_cost.take_if(|cost| *cost <= allowance).is_some() {
                self.search_patterns(problem, meter)
            } else {
                return Ok(has_grown);
            };
            match built {
                Ok(()) => has_grown = true,
                Err(Stop::Memory) => {}
                Err(stop) => return Err(stop),
            }
        }
    }

    fn search_patterns(&mut self, problem: &Problem, meter: &mut Meter) -> Result<(), Stop> {
        let (board, before) = (&problem.board, meter.spent());
        let (size, last_cost) = (self.last_search.0 + 1, self.last_search.1);
        let found = pattern_search::new_patterns(problem, &self.patterns, size, &self.pool, meter)?;
        for (patterns, more) in self.patterns.iter_mut().zip(found) {
            patterns.extend(board, more, &mut self.lease)?;
        }
        let cost = meter.spent() - before;
        self.last_search = (size, cost);
        // Costs grow no faster than the number of groups, and by less each time.
        let most = cost * (board.live - size) as u64 / (size as u64 + 1);
        let likely = cost.saturating_mul(cost).checked_div(last_cost).unwrap_or(most);
        // With nearly all the boxes, a pattern search would only do the main search's work twice.
        self.search_cost =
            Some(likely.min(most)).filter(|&cost| size + 2 < board.box_count() && cost <= MAX_SEARCH_NODES);
        Ok(())
    }
}
