//! A board at one moment, in a vocabulary that every output can draw without knowing the rules.

use std::borrow::Cow;

use crate::grid::Size;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Ground {
    /// Not part of the level.
    Outside,
    Wall,
    Floor,
    /// Floor where a piece belongs.
    Goal,
    /// The gap that pieces slide into.
    Hole,
    Dark,
    Lit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Piece {
    Player,
    Box,
    Bulb,
    Tile(u16),
    Clue(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Look {
    pub(crate) ground: Ground,
    pub(crate) piece: Option<Piece>,
}

impl Look {
    /// The cell in plain text, in the characters that level files use.
    pub(crate) fn glyph(self) -> Cow<'static, str> {
        Cow::Borrowed(match (self.piece, self.ground) {
            (Some(Piece::Tile(number)), _) => return number.to_string().into(),
            (Some(Piece::Clue(number)), _) => return number.to_string().into(),
            (Some(Piece::Player), Ground::Goal) => "+",
            (Some(Piece::Player), _) => "@",
            (Some(Piece::Box), Ground::Goal) => "*",
            (Some(Piece::Box), _) => "$",
            (Some(Piece::Bulb), _) => "O",
            (None, Ground::Outside | Ground::Floor) => " ",
            (None, Ground::Wall) => "#",
            (None, Ground::Goal | Ground::Dark) => ".",
            (None, Ground::Hole) => "_",
            (None, Ground::Lit) => "+",
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Scene {
    pub(crate) size: Size,
    pub(crate) cells: Vec<Look>,
    /// The cells to point at, the most telling first.
    pub(crate) marked: Vec<usize>,
}

impl Scene {
    pub(crate) fn marking(self, cells: impl IntoIterator<Item = usize>) -> Self {
        Self { marked: cells.into_iter().collect(), ..self }
    }

    /// The rows as a level file draws them, for boards with one character a cell.
    pub(crate) fn rows(&self) -> impl Iterator<Item = String> {
        self.cells.chunks(self.size.cols).map(|row| row.iter().map(|look| look.glyph()).collect())
    }
}
