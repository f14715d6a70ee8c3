//! Everything that is worked out once for a board, and shared by all searches on it.

use super::super::board::Board;
use super::bound::Bound;
use super::layouts::Packing;
use super::maze::{Maze, Side};

pub(super) struct Level {
    pub(super) maze: Maze,
    pub(super) packing: Packing,
    bounds: [Bound; 2],
}

impl Level {
    /// `None` if the board is plainly unsolvable.
    pub(super) fn new(board: &Board) -> Option<Self> {
        let maze = Maze::new(board)?;
        let bounds = [Side::Forward, Side::Backward].map(|side| Bound::new(&maze, side));
        Some(Self { packing: Packing::new(&maze), maze, bounds })
    }

    /// The bound on the shifts that `side` has still to make.
    pub(super) fn bound(&self, side: Side) -> &Bound {
        &self.bounds[side as usize]
    }
}
