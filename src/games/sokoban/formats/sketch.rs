//! Rows of symbols, before they are checked as a board.

use super::alphabet::{Row, is_player};
use crate::base::{ParseError, Size, Span};
use crate::games::puzzle::Symbol;
use crate::games::sokoban::board::{Setup, Terrain};

/// Ragged rows as a rectangle. Cells that no row draws are `None`.
pub(super) struct Sketch {
    pub(super) size: Size,
    cells: Vec<Option<Symbol>>,
}

impl Sketch {
    /// # Errors
    /// At `place`, if the board is too large.
    pub(super) fn new(rows: &[Row], place: Span) -> Result<Self, ParseError> {
        let size = Size { rows: rows.len(), cols: rows.iter().map(Vec::len).max().unwrap_or(0) };
        size.within(Size::MAX_SIDE).map_err(|message| ParseError::new(place, message))?;
        let cells = rows.iter().flat_map(|row| (0..size.cols).map(|col| row.get(col).copied())).collect();
        Ok(Self { size, cells })
    }

    fn cells_with(&self, wanted: impl Fn(Symbol) -> bool) -> Vec<usize> {
        (0..self.cells.len()).filter(|&cell| self.cells[cell].is_some_and(&wanted)).collect()
    }

    /// Where the player could walk if there were no boxes.
    fn inside(&self) -> Vec<bool> {
        let is_open = |_, cell: usize| self.cells[cell].is_some_and(|symbol| symbol != Symbol::Wall);
        self.size.flood(self.cells_with(is_player), is_open)
    }

    /// Whether the player can walk to the first row, and to the last.
    pub(super) fn open_ends(&self) -> [bool; 2] {
        let inside = self.inside();
        let rows = || inside.chunks(self.size.cols.max(1));
        [rows().next(), rows().next_back()].map(|row| row.is_some_and(|row| row.contains(&true)))
    }

    /// Floor that nobody can reach becomes wall, so that indentation and padding change nothing.
    pub(super) fn setup(&self, spare_goals: bool) -> Setup {
        let terrain = self.cells.iter().zip(self.inside()).map(|(&symbol, inside)| match symbol {
            Some(Symbol::Goal | Symbol::BoxOnGoal | Symbol::PlayerOnGoal) => Terrain::Goal,
            Some(Symbol::Box) => Terrain::Floor,
            _ if !inside => Terrain::Wall,
            Some(Symbol::Fragile | Symbol::PlayerOnFragile) => Terrain::Fragile,
            _ => Terrain::Floor,
        });
        Setup {
            size: self.size,
            terrain: terrain.collect(),
            boxes: self.cells_with(|symbol| matches!(symbol, Symbol::Box | Symbol::BoxOnGoal)),
            players: self.cells_with(is_player),
            weights: None,
            spare_goals,
        }
    }
}
