//! Rectangles of cells, and the four directions.
//!
//! A cell is its index in reading order: `row * cols + col`, from 0 at the top left.

use std::collections::VecDeque;
use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Direction {
    Up,
    Down,
    Left,
    Right,
}

impl Direction {
    pub(crate) const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    pub(crate) fn opposite(self) -> Self {
        match self {
            Self::Up => Self::Down,
            Self::Down => Self::Up,
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }

    pub(crate) fn is_vertical(self) -> bool {
        matches!(self, Self::Up | Self::Down)
    }

    /// The direction in a mirror laid along the main diagonal.
    pub(crate) fn transposed(self) -> Self {
        match self {
            Self::Up => Self::Left,
            Self::Left => Self::Up,
            Self::Down => Self::Right,
            Self::Right => Self::Down,
        }
    }

    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Up => "up",
            Self::Down => "down",
            Self::Left => "left",
            Self::Right => "right",
        }
    }

    pub(crate) fn letter(self) -> char {
        char::from(self.word().as_bytes()[0])
    }

    /// Reads `u`, `d`, `l` or `r` in either case.
    #[inline]
    pub(crate) fn from_letter(letter: u8) -> Option<Self> {
        // A table, because a branch on each of a plan's letters is mispredicted half the time.
        static BY_LETTER: [Option<Direction>; 256] = {
            let mut table = [None; 256];
            table[b'u' as usize] = Some(Direction::Up);
            table[b'd' as usize] = Some(Direction::Down);
            table[b'l' as usize] = Some(Direction::Left);
            table[b'r' as usize] = Some(Direction::Right);
            table
        };
        BY_LETTER[usize::from(letter.to_ascii_lowercase())]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Size {
    pub(crate) rows: usize,
    pub(crate) cols: usize,
}

impl Size {
    /// The longest side of any board.
    pub(crate) const MAX_SIDE: usize = 256;

    pub(crate) fn area(self) -> usize {
        self.rows * self.cols
    }

    pub(crate) fn cell(self, row: usize, col: usize) -> usize {
        row * self.cols + col
    }

    pub(crate) fn row_col(self, cell: usize) -> (usize, usize) {
        (cell / self.cols, cell % self.cols)
    }

    /// The next cell in `direction`, or `None` at the edge.
    pub(crate) fn neighbour(self, cell: usize, direction: Direction) -> Option<usize> {
        match direction {
            Direction::Up => cell.checked_sub(self.cols),
            Direction::Down => Some(cell + self.cols).filter(|&below| below < self.area()),
            Direction::Left => (!cell.is_multiple_of(self.cols)).then(|| cell - 1),
            Direction::Right => Some(cell + 1).filter(|next| !next.is_multiple_of(self.cols)),
        }
    }

    pub(crate) fn neighbours(self, cell: usize) -> impl Iterator<Item = usize> {
        Direction::ALL.into_iter().filter_map(move |direction| self.neighbour(cell, direction))
    }

    /// Which cells can be reached from `starts`, where `may_enter` allows a step in a direction.
    pub(crate) fn flood(
        self,
        starts: impl IntoIterator<Item = usize>,
        may_enter: impl Fn(Direction, usize) -> bool,
    ) -> Vec<bool> {
        self.distances(starts, may_enter).iter().map(Option::is_some).collect()
    }

    /// Like [`Self::flood`], with the fewest steps to each cell.
    pub(crate) fn distances(
        self,
        starts: impl IntoIterator<Item = usize>,
        may_enter: impl Fn(Direction, usize) -> bool,
    ) -> Vec<Option<u32>> {
        let mut distances = vec![None; self.area()];
        let mut queue: VecDeque<usize> = starts.into_iter().inspect(|&cell| distances[cell] = Some(0)).collect();
        while let Some(cell) = queue.pop_front() {
            for direction in Direction::ALL {
                if let Some(next) = self.neighbour(cell, direction)
                    && distances[next].is_none()
                    && may_enter(direction, next)
                {
                    distances[next] = distances[cell].map(|distance| distance + 1);
                    queue.push_back(next);
                }
            }
        }
        distances
    }

    /// # Errors
    /// A message, if a side is longer than `longest`.
    pub(crate) fn within(self, longest: usize) -> Result<(), String> {
        if self.rows.max(self.cols) <= longest {
            return Ok(());
        }
        Err(format!("a {self} board is past the limit of {longest}x{longest}"))
    }

    /// The Manhattan distance between two cells.
    pub(crate) fn distance(self, from: usize, to: usize) -> usize {
        let ((from_row, from_col), (to_row, to_col)) = (self.row_col(from), self.row_col(to));
        from_row.abs_diff(to_row) + from_col.abs_diff(to_col)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}x{}", self.rows, self.cols)
    }
}
