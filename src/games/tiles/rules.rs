//! The rules of sliding tiles, written to be read. The solver has its own moves.

use super::board::{BLANK, Board, blank_cell};
use super::settings::Directions;
use crate::base::{Direction, Size, counted};
use crate::games::puzzle::{CellView, GridStep, Ground, Piece, Position, Step, Violation};

#[derive(Clone)]
pub(super) struct TilesPosition<'a> {
    board: &'a Board,
    /// Only the wording of violations depends on it.
    directions: Directions,
    tiles: Vec<u16>,
    blank: usize,
    misplaced: usize,
}

impl<'a> TilesPosition<'a> {
    pub(super) fn new(board: &'a Board, directions: Directions) -> Self {
        Self::arranged(board, directions, board.start())
    }

    pub(super) fn arranged(board: &'a Board, directions: Directions, tiles: &[u16]) -> Self {
        let tiles = tiles.to_vec();
        let blank = blank_cell(&tiles);
        let mut position = Self { board, directions, tiles, blank, misplaced: 0 };
        position.misplaced = position.misplaced_cells().count();
        position
    }

    fn is_misplaced(&self, cell: usize) -> bool {
        self.tiles[cell] != BLANK && self.tiles[cell] != self.board.goal()[cell]
    }

    fn misplaced_cells(&self) -> impl Iterator<Item = usize> {
        (0..self.tiles.len()).filter(|&cell| self.is_misplaced(cell))
    }

    /// The cell of the tile that `step` slides into the blank.
    #[inline]
    fn mover(&self, step: Step) -> Result<usize, Violation> {
        let beside_blank = step.direction().and_then(|direction| self.board.size().neighbour(self.blank, direction));
        match (step.on_grid(), beside_blank) {
            (GridStep::Move(_), Some(cell)) => Ok(cell),
            (GridStep::Slide { piece, .. }, Some(cell)) if self.tiles[cell] == piece => Ok(cell),
            _ => Err(self.violation(step)),
        }
    }

    /// Why `step` slides no tile.
    #[cold]
    fn violation(&self, step: Step) -> Violation {
        match step.on_grid() {
            GridStep::Move(direction) => {
                let message = match self.directions {
                    Directions::Blank => "moves the blank off the board".to_owned(),
                    Directions::Tile => {
                        format!("has no tile that could slide {} into the blank", direction.opposite().word())
                    }
                };
                Violation::new(message, [self.blank])
            }
            GridStep::Slide { piece, .. } => match self.tiles.iter().position(|&tile| tile == piece && tile != BLANK) {
                Some(cell) => Violation::new(format!("slides tile {piece} where the blank is not"), [cell, self.blank]),
                None => Violation::new("names a tile that is not on the board", []),
            },
            GridStep::Jump | GridStep::Mark { .. } => {
                Violation::new("is not one move away from the board before it", [self.blank])
            }
        }
    }
}

impl Position for TilesPosition<'_> {
    fn size(&self) -> Size {
        self.board.size()
    }

    fn apply(&mut self, step: Step) -> Result<u64, Violation> {
        let from = self.mover(step)?;
        self.misplaced -= usize::from(self.is_misplaced(from));
        self.tiles.swap(from, self.blank);
        self.misplaced += usize::from(self.is_misplaced(self.blank));
        let moved = self.tiles[std::mem::replace(&mut self.blank, from)];
        Ok(self.board.weight(moved).into())
    }

    fn is_solved(&self) -> bool {
        self.misplaced == 0
    }

    fn shortfall(&self) -> Violation {
        Violation::new(format!("{} out of place", counted(self.misplaced, "tile")), self.misplaced_cells())
    }

    fn legal_steps(&self) -> Vec<Step> {
        Direction::ALL.into_iter().map(Step::going).filter(|&step| self.mover(step).is_ok()).collect()
    }

    fn footprint(&self, step: Step) -> Vec<usize> {
        self.mover(step).into_iter().chain([self.blank]).collect()
    }

    fn view(&self, cell: usize) -> CellView {
        let tile = self.tiles[cell];
        if tile == BLANK {
            return CellView::new(Ground::Hole, None);
        }
        let ground = if self.is_misplaced(cell) { Ground::Floor } else { Ground::Goal };
        let weight = self.board.is_weighted().then(|| self.board.weight(tile));
        CellView { ground, piece: Some(Piece::Tile(tile)), weight }
    }
}
