//! Goal packing, by retrograde analysis: which goals may be filled while the others are still empty.
//!
//! Watch only the goals, and let boxes come from and vanish into the rest of the floor at will.
//! Every plan is still a plan under those rules, so a set of filled goals that cannot be completed
//! under them is dead, in both metrics and under weights. No order of packing is imposed: only
//! impossible ones are refused. With spare goals the set need not be completed, so no table is built.

use super::super::super::basics::{Cell, Motion, ReducedBoard};
use super::super::cell_set::{CellSet, Regions};
use crate::base::{Lease, Meter, Stop};

const MAX_GOALS: usize = 20;

pub(super) struct GoalPacking {
    /// Per byte of a set of cells and its value: the goals in it, as bits of an index.
    index_bits: Vec<[u32; 256]>,
    /// Per set of filled goals: where the player can complete it from.
    finishing: Vec<CellSet>,
}

impl GoalPacking {
    /// The nodes that [`Self::new`] takes at most, roughly. `None` with spare goals, or too many.
    pub(super) fn cost(board: &ReducedBoard) -> Option<u64> {
        (board.goals.len() <= MAX_GOALS && board.spare_goals() == 0).then(|| 2 << board.goals.len())
    }

    pub(super) fn new(board: &ReducedBoard, lease: &mut Lease, meter: &mut Meter) -> Result<Self, Stop> {
        lease.grow(size_of::<CellSet>() << board.goals.len())?;
        let mut index_bits = vec![[0; 256]; board.live.div_ceil(8)];
        for (number, &goal) in board.goals.iter().enumerate() {
            for (byte, bits) in index_bits[goal / 8].iter_mut().enumerate() {
                *bits |= (byte as u32 >> (goal % 8) & 1) << number;
            }
        }
        let (goals, regions) = (CellSet::from_iter(board.goals.iter().copied()), Regions::new(board));
        let mut table = Self { index_bits, finishing: vec![CellSet::EMPTY; 1 << board.goals.len()] };
        let pulls: Vec<_> = (0..board.live)
            .flat_map(|cell| board.shifts(cell, Motion::Pull))
            .filter(|pull| goals.has(pull.from) || goals.has(pull.to))
            .collect();
        let full = table.index(goals);
        table.finishing[full] = regions.floor - goals;
        let mut queue = std::collections::VecDeque::from([(goals, table.finishing[full])]);
        while let Some((filled, region)) = queue.pop_front() {
            meter.spend(2)?;
            for pull in &pulls {
                let may_have_box = !(goals - filled).has(pull.from);
                if may_have_box && region.has(pull.stand) && !filled.has(pull.end) {
                    let filled = filled.moved(pull.from, pull.to) & goals;
                    let index = table.index(filled);
                    if !table.finishing[index].has(pull.end) {
                        let region = regions.around(filled, pull.end);
                        table.finishing[index] |= region;
                        queue.push_back((filled, region));
                    }
                }
            }
        }
        Ok(table)
    }

    fn index(&self, boxes: CellSet) -> usize {
        let bytes = boxes.words().map(u64::to_le_bytes);
        self.index_bits.iter().zip(bytes.as_flattened()).fold(0, |index, (bits, &byte)| index | bits[usize::from(byte)])
            as usize
    }

    pub(super) fn is_dead(&self, boxes: CellSet, player: Cell) -> bool {
        !self.finishing[self.index(boxes)].has(player)
    }
}
