//! A greedy planner for roomy boards: one box at a time, each to the nearest free target.
//!
//! It proves nothing, ignores weights, and fails where boxes must make way for each other. But it
//! copes with thousands of boxes, where a search over layouts cannot even expand its first node.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use foldhash::fast::FixedState;

use super::super::basics::{Cell, Motion, Reachability, ReducedBoard, Shift, Solution};
use crate::base::{Meter, Stop};

/// The nodes allowed for each side.
const NODES: u64 = 2_000_000;

/// Tries pulling first, which empties a room of goals from its door and so finds a packing order.
pub(super) fn plan(board: &ReducedBoard, meter: &mut Meter) -> Result<Option<Solution>, Stop> {
    // With spare goals it is not known which goals to pull from.
    for motion in [Motion::Pull, Motion::Push].into_iter().skip(usize::from(board.spare_goals() > 0)) {
        if let Some(shifts) = GreedyPlanner::new(board, motion, meter).run(meter)? {
            let moves = shifts.iter().map(|shift| (shift.from, shift.to));
            let pushes: Vec<_> = match motion {
                Motion::Push => moves.collect(),
                Motion::Pull => moves.rev().map(|(to, from)| (from, to)).collect(),
            };
            return Ok(Solution::walked(board, board.start.clone(), pushes.into_iter()));
        }
    }
    Ok(None)
}

struct GreedyPlanner<'a> {
    board: &'a ReducedBoard,
    motion: Motion,
    floor: Reachability,
    is_target: Vec<bool>,
    free_targets: Vec<Cell>,
    /// The meter's reading at which to give up.
    deadline: u64,
}

impl<'a> GreedyPlanner<'a> {
    fn new(board: &'a ReducedBoard, motion: Motion, meter: &Meter) -> Self {
        let mut floor = Reachability::new(board);
        board.targets(motion.reversed()).iter().for_each(|&cell| floor.set_box(cell, true));
        let mut is_target = vec![false; board.next.len()];
        board.targets(motion).iter().for_each(|&cell| is_target[cell] = true);
        let free_targets = board.targets(motion).iter().copied().filter(|&cell| floor.is_free(cell)).collect();
        Self { board, motion, floor, is_target, free_targets, deadline: meter.spent().saturating_add(NODES) }
    }

    fn run(mut self, meter: &mut Meter) -> Result<Option<Vec<Shift>>, Stop> {
        let board = self.board;
        let mut waiting = board.targets(self.motion.reversed()).to_vec();
        waiting.retain(|&cell| !self.is_target[cell]);
        // A plan may end anywhere, and pulling back from the start's own cell is the simplest guess.
        let mut player = board.start.player;
        if !self.floor.is_free(player) {
            let free = (0..board.wall()).find(|&cell| self.floor.is_free(cell));
            player = free.unwrap_or(player);
        }
        let (mut shifts, mut stuck) = (Vec::new(), Vec::new());
        while !waiting.is_empty() {
            let before = shifts.len();
            while let Some(index) = nearest(board, &waiting, player) {
                meter.spend(1 + self.free_targets.len() as u64 / 64)?;
                let from = waiting.swap_remove(index);
                if meter.spent() > self.deadline {
                    return Ok(None);
                }
                self.floor.set_box(from, false);
                let route = self.route(from, player, meter)?;
                let (to, end) = route.last().map_or((from, player), |last| (last.to, last.end));
                self.floor.set_box(to, true);
                self.free_targets.retain(|&cell| cell != to);
                stuck.extend(route.is_empty().then_some(from));
                shifts.extend(route);
                player = end;
            }
            if shifts.len() == before {
                return Ok(None);
            }
            std::mem::swap(&mut waiting, &mut stuck);
        }
        if self.motion == Motion::Push {
            return Ok(Some(shifts));
        }
        self.floor.forget_walks();
        self.floor.want(player);
        self.floor.walk_from(board, board.start.player);
        Ok(self.floor.distance(player).map(|_| shifts))
    }

    /// Shifts that bring a box, which is off the floor meanwhile, to a free target.
    /// Empty if there is no way.
    fn route(&mut self, from: Cell, player: Cell, meter: &mut Meter) -> Result<Vec<Shift>, Stop> {
        let (board, floor) = (self.board, &mut self.floor);
        // Each shift with the place in this list of the one before. The first only places the box.
        let mut reached = vec![(Shift { from, to: from, stand: player, end: player }, 0)];
        let mut seen = HashSet::with_hasher(FixedState::default());
        let target = nearest(board, &self.free_targets, from).map_or(from, |index| self.free_targets[index]);
        // By the moves made plus thrice the way left: a step round a box should not look hopeless.
        let mut queue = BinaryHeap::from([Reverse((0, 0, 0))]);
        while let Some(Reverse((_, moves, done))) = queue.pop() {
            let Shift { to: cell, end: player, .. } = reached[done].0;
            if self.is_target[cell] {
                let back = std::iter::successors(Some(done), |&place| Some(reached[place].1));
                let mut route: Vec<_> = back.take_while(|&place| place > 0).map(|place| reached[place].0).collect();
                route.reverse();
                return Ok(route);
            }
            floor.set_box(cell, true);
            let is_new = |shift: &Shift| floor.allows(*shift) && !seen.contains(&(shift.to, shift.end));
            let shifts: Vec<_> = board.shifts(cell, self.motion).filter(is_new).collect();
            shifts.iter().for_each(|shift| floor.want(shift.stand));
            floor.walk_from(board, player);
            for shift in shifts {
                let Some(walk) = floor.distance(shift.stand) else { continue };
                let moves = moves + u64::from(walk) + 1;
                let left = u64::from(board.manhattan(shift.to, target));
                queue.push(Reverse((moves + 3 * left, moves, reached.len())));
                seen.insert((shift.to, shift.end));
                reached.push((shift, done));
            }
            meter.spend(1 + floor.cells_seen() as u64 / 128)?;
            floor.set_box(cell, false);
            if meter.spent() > self.deadline {
                break;
            }
        }
        Ok(Vec::new())
    }
}

/// The place in `cells` of the one nearest to `cell` by Manhattan distance.
fn nearest(board: &ReducedBoard, cells: &[Cell], cell: Cell) -> Option<usize> {
    (0..cells.len()).min_by_key(|&index| board.manhattan(cells[index], cell))
}
