//! The rules of sliding tiles, written to be read. The solver has its own moves.

use super::board::{BLANK, Board};
use crate::grid::{Direction, Size};
use crate::puzzle::{Directions, Fault, Ground, Look, Piece, Position, Step};
use crate::text::counted;

#[derive(Clone)]
pub(super) struct Tray<'a> {
    board: &'a Board,
    /// Only the wording of faults depends on it.
    directions: Directions,
    tiles: Vec<u16>,
    blank: usize,
    tiles_astray: usize,
}

impl<'a> Tray<'a> {
    pub(super) fn new(board: &'a Board, directions: Directions) -> Self {
        let tiles = board.start().to_vec();
        let blank = tiles.iter().position(|&tile| tile == BLANK).unwrap_or_default();
        let mut tray = Self { board, directions, tiles, blank, tiles_astray: 0 };
        tray.tiles_astray = tray.cells_astray().count();
        tray
    }

    fn is_astray(&self, cell: usize) -> bool {
        self.tiles[cell] != BLANK && self.tiles[cell] != self.board.goal()[cell]
    }

    fn cells_astray(&self) -> impl Iterator<Item = usize> {
        (0..self.tiles.len()).filter(|&cell| self.is_astray(cell))
    }

    /// The cell of the tile that `step` slides into the blank.
    #[inline]
    fn mover(&self, step: Step) -> Result<usize, Fault> {
        let beside_blank = step.direction().and_then(|direction| self.board.size().neighbour(self.blank, direction));
        match (step, beside_blank) {
            (Step::Move(_), Some(cell)) => Ok(cell),
            (Step::Move(direction), None) => {
                let message = match self.directions {
                    Directions::Blank => "moves the blank off the board".to_owned(),
                    Directions::Tile => {
                        format!("has no tile that could slide {} into the blank", direction.opposite().word())
                    }
                };
                Err(Fault::new(message, [self.blank]))
            }
            (Step::Slide { piece, .. }, Some(cell)) if self.tiles[cell] == piece => Ok(cell),
            (Step::Slide { piece, .. }, _) => {
                Err(match self.tiles.iter().position(|&tile| tile == piece && tile != BLANK) {
                    Some(cell) => Fault::new(format!("slides tile {piece} where the blank is not"), [cell, self.blank]),
                    None => Fault::new("names a tile that is not on the board", []),
                })
            }
            (Step::Jump | Step::Mark { .. }, _) => {
                Err(Fault::new("is not one move away from the board before it", [self.blank]))
            }
        }
    }
}

impl Position for Tray<'_> {
    fn size(&self) -> Size {
        self.board.size()
    }

    fn apply(&mut self, step: Step) -> Result<u64, Fault> {
        let from = self.mover(step)?;
        self.tiles_astray -= usize::from(self.is_astray(from));
        self.tiles.swap(from, self.blank);
        self.tiles_astray += usize::from(self.is_astray(self.blank));
        self.blank = from;
        Ok(1)
    }

    fn is_solved(&self) -> bool {
        self.tiles_astray == 0
    }

    fn shortfall(&self) -> Fault {
        Fault::new(format!("{} out of place", counted(self.tiles_astray, "tile")), self.cells_astray())
    }

    /// Every move can be taken back, so no move loses the game.
    fn dead_end(&self) -> Option<Fault> {
        None
    }

    fn legal_steps(&self) -> Vec<Step> {
        Direction::ALL.into_iter().map(Step::Move).filter(|&step| self.mover(step).is_ok()).collect()
    }

    fn footprint(&self, step: Step) -> Vec<usize> {
        self.mover(step).into_iter().chain([self.blank]).collect()
    }

    fn look(&self, cell: usize) -> Look {
        match self.tiles[cell] {
            BLANK => Look { ground: Ground::Hole, piece: None },
            tile if self.is_astray(cell) => Look { ground: Ground::Floor, piece: Some(Piece::Tile(tile)) },
            tile => Look { ground: Ground::Goal, piece: Some(Piece::Tile(tile)) },
        }
    }
}
