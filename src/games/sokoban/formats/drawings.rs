//! The boards that an answer draws.

use super::alphabet::Alphabet;
use super::sketch::Sketch;
use super::{grid, matrices, xsb};
use crate::base::{Size, Snippet, Span};
use crate::games::level_text;
use crate::games::puzzle::Symbols;
use crate::games::sokoban::board::{Board, Terrain};

/// Where a drawn board has the player and the boxes, as cells of the level.
#[derive(PartialEq)]
pub(in crate::games::sokoban) struct Drawing {
    pub(in crate::games::sokoban) player: usize,
    /// In rising order.
    pub(in crate::games::sokoban) boxes: Vec<usize>,
}

/// Each board in `text` that has the level's walls and one player, in order.
pub(in crate::games::sokoban) fn read_drawings(
    text: Snippet<'_>,
    board: &Board,
    symbols: &Symbols,
) -> Vec<(Span, Drawing)> {
    let in_alphabet = |alphabet: Alphabet<'_>| {
        // Most answers are only moves, and this test is much quicker than looking for rows.
        let level = alphabet.draws_player(text.text).then(|| Floor::of(board.size(), board.terrain()))?;
        let drafts = level_text::matrices(text).flat_map(|matrix| matrices::read(matrix, alphabet));
        let mut drawings: Vec<_> = drafts.filter_map(|draft| level.drawing(&draft.sketch.ok()?, draft.span)).collect();
        if drawings.is_empty() {
            xsb::blocks(text, alphabet)
                .iter()
                .for_each(|block| level.add_drawings(&block.lines, alphabet, &mut drawings));
        }
        Some(drawings).filter(|drawings| !drawings.is_empty())
    };
    in_alphabet(Alphabet::xsb(symbols)).or_else(|| in_alphabet(Alphabet::brd(symbols))).unwrap_or_default()
}

/// The cells of a board that are no wall, in rising order.
struct Floor {
    size: Size,
    cells: Vec<usize>,
}

impl Floor {
    fn of(size: Size, terrain: &[Terrain]) -> Self {
        Self { size, cells: (0..terrain.len()).filter(|&cell| terrain[cell] != Terrain::Wall).collect() }
    }

    /// Each cell's row and column, counted from the first cell, so that indentation does not matter.
    fn shape(&self) -> impl Iterator<Item = (usize, usize)> {
        self.cells.iter().map(|&cell| {
            let ((top, left), (row, col)) = (self.size.row_col(self.cells[0]), self.size.row_col(cell));
            (row - top, col.wrapping_sub(left))
        })
    }

    fn drawing(&self, sketch: &Sketch, span: Span) -> Option<(Span, Drawing)> {
        let setup = sketch.setup(true);
        let drawn = Self::of(setup.size, &setup.terrain);
        let in_level = |cell: &usize| self.cells.get(drawn.cells.binary_search(cell).ok()?).copied();
        let [player] = &setup.players[..] else { return None };
        drawn.shape().eq(self.shape()).then_some(())?;
        let boxes = setup.boxes.iter().map(in_level).collect::<Option<_>>()?;
        Some((span, Drawing { player: in_level(player)?, boxes }))
    }

    /// Boards may follow each other with nothing between them, or with a rule of dashes or stars.
    fn add_drawings(&self, mut lines: &[Snippet<'_>], alphabet: Alphabet<'_>, drawings: &mut Vec<(Span, Drawing)>) {
        let starts_with_wall = self.cells.first().is_some_and(|&cell| cell >= self.size.cols);
        while let Some(first) = lines.first() {
            if starts_with_wall && first.text.trim().chars().all(|c| "-_*".contains(c)) {
                lines = &lines[1..];
                continue;
            }
            let (board, rest) = lines.split_at(self.size.rows.min(lines.len()));
            let span = Span { start: first.start, end: board[board.len() - 1].span().end };
            drawings.extend(grid::read(board, alphabet).ok().and_then(|(sketch, _)| self.drawing(&sketch, span)));
            lines = rest;
        }
    }
}
