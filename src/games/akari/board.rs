//! A valid Akari level, solvable or not.

use crate::base::Size;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Square {
    White,
    Wall,
    /// A wall that wants exactly this many bulbs beside it, from 0 to 4.
    Clue(u8),
}

/// A rectangle of squares from 1x1 to 256x256. A clue may want more bulbs than can stand beside it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Board {
    size: Size,
    squares: Vec<Square>,
}

impl Board {
    /// # Errors
    /// Why these parts make no level.
    pub(super) fn new(size: Size, squares: Vec<Square>) -> Result<Self, String> {
        check_size(size)?;
        if squares.len() != size.area() {
            return Err(format!("the board has {} cells, but {size} takes {}", squares.len(), size.area()));
        }
        Ok(Self { size, squares })
    }

    pub(super) fn size(&self) -> Size {
        self.size
    }

    pub(super) fn squares(&self) -> &[Square] {
        &self.squares
    }
}

pub(super) fn check_size(size: Size) -> Result<(), String> {
    if size.rows.min(size.cols) == 0 {
        Err(format!("a {size} board has no cells"))
    } else {
        size.within(Size::MAX_SIDE)
    }
}
