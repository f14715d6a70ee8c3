//! Dijkstra's algorithm, backwards from some cells.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Board;
use super::reader::MAX_SIDE;
use crate::base::Direction;

/// A cell and a distance share one word on the frontier. Costs have 16 bits, so a distance has room.
const CELL_BITS: u32 = (MAX_SIDE * MAX_SIDE).ilog2();
const UNREACHED: u64 = u64::MAX;

/// A cheapest way from each cell to the nearest target.
pub(super) struct Routes {
    distances: Vec<u64>,
    /// The first move, for a cell that is no target.
    moves: Vec<Option<Direction>>,
}

impl Routes {
    /// Given `from`, it goes no further than that cell.
    pub(super) fn new(board: &Board, targets: &[usize], from: Option<usize>) -> Self {
        let (mut distances, mut moves) = (vec![UNREACHED; board.size.area()], vec![None; board.size.area()]);
        // Cells wait with their own cost added, so the first way that is found from a cell is its cheapest.
        let waiting = |cell: usize, distance: u64| Reverse((distance + board.cost(cell)) << CELL_BITS | cell as u64);
        let mut frontier: BinaryHeap<_> = targets.iter().map(|&target| waiting(target, 0)).collect();
        targets.iter().for_each(|&target| distances[target] = 0);
        while let Some(Reverse(next)) = frontier.pop().filter(|_| from.is_none_or(|from| distances[from] == UNREACHED))
        {
            let (distance, cell) = (next >> CELL_BITS, (next % (1 << CELL_BITS)) as usize);
            for way in Direction::ALL {
                if let Some(before) = board.exit(cell, way).filter(|&before| distances[before] == UNREACHED) {
                    (distances[before], moves[before]) = (distance, Some(way.opposite()));
                    frontier.push(waiting(before, distance));
                }
            }
        }
        Self { distances, moves }
    }

    pub(super) fn distance(&self, from: usize) -> Option<u64> {
        Some(self.distances[from]).filter(|&distance| distance != UNREACHED)
    }

    /// Each move of the way, and the cell that it enters.
    #[cfg_attr(target_family = "wasm", expect(dead_code, reason = "the students' checker solves nothing"))]
    pub(super) fn way(&self, board: &Board, from: usize) -> impl Iterator<Item = (Direction, usize)> {
        let next = move |cell: usize| Some((self.moves[cell]?, board.exit(cell, self.moves[cell]?)?));
        std::iter::successors(next(from), move |&(_, cell)| next(cell))
    }
}
