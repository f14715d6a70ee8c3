//! How the games on a grid number their steps. Nothing outside `games` can see this.

use super::{ActionSet, Controls, Step};
use crate::base::{Direction, Size};

/// Readers undo a course's conventions, so a tile board's `Move` is always the blank's, and a
/// `Mark` always counts rows and columns from 0 at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::games) enum GridStep {
    /// The player, or the blank, moves one cell.
    Move(Direction),
    /// The numbered piece moves one cell.
    Slide {
        piece: u16,
        direction: Direction,
    },
    /// Something is placed on a cell, which may be off the board.
    Mark {
        row: i16,
        col: i16,
    },
    Jump,
}

/// The high half of a number is 0 for a move, and 1 to 4 for a slide. From here on it is a mark's row, and marks
/// go in reading order.
const FIRST_ROW: i16 = i16::MIN + 5;

impl Step {
    #[inline]
    pub(in crate::games) fn going(direction: Direction) -> Self {
        Self::numbered(direction as u32)
    }

    pub(in crate::games) fn sliding(piece: u16, direction: Direction) -> Self {
        Self::numbered((1 + direction as u32) << 16 | u32::from(piece))
    }

    pub(in crate::games) fn mark_at(row: i16, col: i16) -> Self {
        let half = |number: i16| u32::from(number.abs_diff(i16::MIN));
        Self::numbered((half(row.max(FIRST_ROW)) << 16 | half(col)).min(Self::JUMP.number() - 1))
    }

    /// The mark on a cell of a board.
    pub(in crate::games) fn mark(size: Size, cell: usize) -> Self {
        let (row, col) = size.row_col(cell);
        Self::mark_at(row as i16, col as i16)
    }

    #[inline]
    pub(in crate::games) fn on_grid(self) -> GridStep {
        let signed = |half: u16| i16::MIN.wrapping_add_unsigned(half);
        match ((self.number() >> 16) as u16, self.number() as u16) {
            (0, low) => GridStep::Move(Direction::ALL[usize::from(low) % 4]),
            (high @ 1..=4, piece) => GridStep::Slide { piece, direction: Direction::ALL[usize::from(high) - 1] },
            _ if self == Self::JUMP => GridStep::Jump,
            (high, low) => GridStep::Mark { row: signed(high), col: signed(low) },
        }
    }

    /// The cell that this step marks, if it is on the board.
    pub(in crate::games) fn marked_cell(self, size: Size) -> Option<usize> {
        let GridStep::Mark { row, col } = self.on_grid() else { return None };
        let (row, col) = (usize::try_from(row).ok()?, usize::try_from(col).ok()?);
        (row < size.rows && col < size.cols).then(|| size.cell(row, col))
    }

    /// The way that the player or the blank goes. A blank goes against the piece that slides.
    #[inline]
    pub(in crate::games) fn direction(self) -> Option<Direction> {
        match self.on_grid() {
            GridStep::Move(direction) => Some(direction),
            GridStep::Slide { direction, .. } => Some(direction.opposite()),
            GridStep::Mark { .. } | GridStep::Jump => None,
        }
    }
}

/// Up, down, left and right.
pub(in crate::games) struct Moves;

impl ActionSet for Moves {
    fn controls(&self) -> Controls {
        Controls::Arrows
    }

    /// A move may or may not name the piece that it moves.
    fn is_same(&self, one: Step, other: Step) -> bool {
        one.direction() == other.direction()
    }

    fn can_skip(&self, step: Step) -> bool {
        step.direction().is_some()
    }

    fn is_shared(&self) -> bool {
        true
    }

    fn write_code(&self, step: Step) -> String {
        step.direction().map(|direction| direction.letter().to_ascii_uppercase()).into_iter().collect()
    }

    fn read_code(&self, code: &str) -> Option<Step> {
        let &[letter] = code.as_bytes() else { return None };
        Direction::from_letter(letter).map(Step::going)
    }

    fn towards(&self, direction: Direction) -> Option<Step> {
        Some(Step::going(direction))
    }

    fn opposite(&self, step: Step) -> Option<Step> {
        self.towards(step.direction()?.opposite())
    }
}

/// A mark on any cell of a grid.
pub(in crate::games) struct Marks(pub(in crate::games) Size);

impl ActionSet for Marks {
    fn controls(&self) -> Controls {
        Controls::Cells
    }

    fn can_skip(&self, _step: Step) -> bool {
        false
    }

    fn is_shared(&self) -> bool {
        true
    }

    fn write_code(&self, step: Step) -> String {
        if let GridStep::Mark { row, col } = step.on_grid() { format!("{row},{col}") } else { String::new() }
    }

    fn read_code(&self, code: &str) -> Option<Step> {
        // A number too large for a step is still off the board.
        let number = |text: &str| text.parse::<f64>().ok().map(|number| number.clamp(-9999.0, 9999.0) as i16);
        let (row, col) = code.split_once(',')?;
        Some(Step::mark_at(number(row)?, number(col)?))
    }

    fn mark_on(&self, cell: usize) -> Option<Step> {
        Some(Step::mark(self.0, cell))
    }

    fn marked_cell(&self, step: Step) -> Option<usize> {
        step.marked_cell(self.0)
    }
}
