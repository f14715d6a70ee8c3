//! A state as the rules draw it: as text, or as cars on a grid.

use super::RulesPuzzle;
use super::table::Table;
use crate::base::{Direction, Size, listed, quoted};
use crate::games::puzzle::{
    Car, CellChange, CellView, Ground, Layout, Piece, Scene, SmallGame, Step, Violation, unpack_number,
};

const MAX_SIZE: Size = Size { rows: 100, cols: 200 };

/// Room for the largest drawing.
pub(super) fn board(table: &Table) -> Scene {
    let mut size = Size { rows: 1, cols: 1 };
    for drawing in (0..table.is_goal.len() as u32).map(|state| table.drawing(state)) {
        for (row, line) in drawing.lines().enumerate() {
            size.rows = size.rows.max(row + 1);
            size.cols = if line.len() > size.cols { size.cols.max(line.chars().count()) } else { size.cols };
        }
    }
    let blank = Scene::blank_text(Size { rows: size.rows.min(MAX_SIZE.rows), cols: size.cols.min(MAX_SIZE.cols) });
    Scene { layout: if table.cars.is_some() { Layout::Grid(None) } else { Layout::Text }, ..blank }
}

impl SmallGame for RulesPuzzle {
    fn board(&self) -> &Scene {
        &self.board
    }

    fn pieces(&self, state: &[u16]) -> Vec<CellChange> {
        let letters = self.board.letters(self.table.drawing(unpack_number(state)));
        let Some(red) = self.table.cars else { return letters };
        let as_car = |&(cell, view): &CellChange| {
            let goes_on =
                |way| self.board.size.neighbour(cell, way).is_some_and(|next| letters.contains(&(next, view)));
            let view = match view.piece {
                Some(Piece::Letter('#')) => CellView::new(Ground::Wall, None),
                Some(Piece::Letter('.')) => CellView::new(Ground::Floor, None),
                Some(Piece::Letter(letter)) if letter.is_alphanumeric() => {
                    let car = Car { letter, is_red: letter == red, goes_on: Direction::ALL.map(goes_on) };
                    CellView::new(Ground::Floor, Some(Piece::Car(car)))
                }
                _ => view,
            };
            (cell, view)
        };
        letters.iter().map(as_car).collect()
    }

    fn refusal(&self, state: &[u16], _step: Step) -> Violation {
        let legal =
            self.table.exits(unpack_number(state)).map(|(action, _)| quoted(&self.table.actions[action as usize]));
        let legal = Some(listed(legal, 12)).filter(|legal| !legal.is_empty());
        Violation::new(
            format!("is not legal here, where the rules allow {}", legal.as_deref().unwrap_or("nothing")),
            [],
        )
    }

    fn shortfall(&self, _state: &[u16]) -> Violation {
        Violation::new("the goal not reached", [])
    }
}
