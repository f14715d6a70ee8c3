//! The rules of Akari, written to be read. The solver has its own model.

use super::board::{Board, Square};
use crate::base::{Direction, Size, counted, listed};
use crate::games::notation::Axes;
use crate::games::puzzle::{CellView, Ground, Layout, Piece, Position, Step, Violation};

/// How many cells a message names. The board marks them all.
const MAX_NAMED: usize = 40;

#[derive(Clone)]
pub(super) struct AkariPosition<'a> {
    board: &'a Board,
    axes: Axes,
    /// The first bulb that lit each cell. A bulb lights its own.
    lit_by: Vec<Option<usize>>,
    dark_cells: usize,
    /// The bulbs that the clues still want, counted once per clue.
    bulbs_wanted: usize,
}

impl<'a> AkariPosition<'a> {
    pub(super) fn new(board: &'a Board, axes: Axes) -> Self {
        let lit_by = vec![None; board.size().area()];
        let mut gallery = Self { board, axes, lit_by, dark_cells: 0, bulbs_wanted: 0 };
        gallery.dark_cells = gallery.cells().filter(|&cell| gallery.is_dark(cell)).count();
        gallery.bulbs_wanted = gallery.cells().filter_map(|cell| gallery.still_wants(cell)).sum();
        gallery
    }

    fn cells(&self) -> std::ops::Range<usize> {
        0..self.lit_by.len()
    }

    fn is_white(&self, cell: usize) -> bool {
        self.board.squares()[cell] == Square::White
    }

    fn is_dark(&self, cell: usize) -> bool {
        self.is_white(cell) && self.lit_by[cell].is_none()
    }

    fn has_bulb(&self, cell: usize) -> bool {
        self.lit_by[cell] == Some(cell)
    }

    /// How many more bulbs the clue on `cell` wants, if there is one.
    fn still_wants(&self, cell: usize) -> Option<usize> {
        let Square::Clue(wanted) = self.board.squares()[cell] else { return None };
        let beside = self.size().neighbours(cell).filter(|&next| self.has_bulb(next)).count();
        Some(usize::from(wanted).saturating_sub(beside))
    }

    fn full_clues_beside(&self, cell: usize) -> impl Iterator<Item = usize> {
        self.size().neighbours(cell).filter(|&next| self.still_wants(next) == Some(0))
    }

    fn takes_bulb(&self, cell: usize) -> bool {
        self.is_dark(cell) && self.full_clues_beside(cell).next().is_none()
    }

    /// The white cells that light from `cell` passes, the nearest first.
    fn ray(&self, cell: usize, direction: Direction) -> impl Iterator<Item = usize> {
        let onward = move |&from: &usize| self.size().neighbour(from, direction).filter(|&next| self.is_white(next));
        std::iter::successors(Some(cell), onward).skip(1)
    }

    /// A white cell, and all that a bulb on it would light.
    fn in_sight(&self, cell: usize) -> impl Iterator<Item = usize> {
        [cell].into_iter().chain(Direction::ALL.into_iter().flat_map(move |direction| self.ray(cell, direction)))
    }

    fn check(&self, step: Step) -> Result<usize, Violation> {
        let Some(cell) = step.marked_cell(self.size()) else {
            let message = format!("is off the {} board, whose cells are {}", self.size(), self.axes.describe());
            return Err(Violation::new(message, []));
        };
        if !self.is_white(cell) {
            Err(Violation::new("is on a wall", [cell]))
        } else if self.has_bulb(cell) {
            Err(Violation::new("is on a cell that already has a bulb", [cell]))
        } else if self.takes_bulb(cell) {
            Ok(cell)
        } else {
            Err(self.clashes(cell))
        }
    }

    /// Every bulb that a new one on `cell` would see, and every clue that it would overfill.
    fn clashes(&self, cell: usize) -> Violation {
        let nearest_bulb = |direction| self.ray(cell, direction).find(|&seen| self.has_bulb(seen));
        let bulbs: Vec<usize> = Direction::ALL.into_iter().filter_map(nearest_bulb).collect();
        let clues: Vec<usize> = self.full_clues_beside(cell).collect();
        let mut faults = Vec::new();
        if !bulbs.is_empty() {
            let noun = if bulbs.len() == 1 { "bulb" } else { "bulbs" };
            let places = listed(bulbs.iter().map(|&bulb| self.axes.name_cell(bulb)), MAX_NAMED);
            faults.push(format!("is lit by the {noun} at {places}"));
        }
        if !clues.is_empty() {
            let names = listed(clues.iter().map(|&clue| self.name_clue(clue)), MAX_NAMED);
            faults.push(format!("is one bulb too many for {names}"));
        }
        Violation::new(faults.join(", and "), [cell].into_iter().chain(bulbs).chain(clues))
    }

    fn place(&mut self, bulb: usize) {
        self.bulbs_wanted -= self.size().neighbours(bulb).filter(|&next| self.still_wants(next) > Some(0)).count();
        let mut newly_lit = Vec::with_capacity(self.size().rows + self.size().cols);
        self.in_sight(bulb).filter(|&cell| self.is_dark(cell)).for_each(|cell| newly_lit.push(cell));
        self.dark_cells -= newly_lit.len();
        for cell in newly_lit.into_iter().chain([bulb]) {
            self.lit_by[cell] = Some(bulb);
        }
    }

    fn name_clue(&self, cell: usize) -> String {
        format!("the {} at {}", self.view(cell).glyph(), self.axes.name_cell(cell))
    }
}

impl Position for AkariPosition<'_> {
    fn size(&self) -> Size {
        self.board.size()
    }

    fn apply(&mut self, step: Step) -> Result<u64, Violation> {
        let bulb = self.check(step)?;
        self.place(bulb);
        Ok(1)
    }

    fn force(&mut self, step: Step) {
        if let Some(cell) = step.marked_cell(self.size()).filter(|&cell| self.is_white(cell) && !self.has_bulb(cell)) {
            self.place(cell);
        }
    }

    fn is_solved(&self) -> bool {
        self.dark_cells == 0 && self.bulbs_wanted == 0
    }

    fn shortfall(&self) -> Violation {
        let dark: Vec<usize> = self.cells().filter(|&cell| self.is_dark(cell)).collect();
        let short: Vec<usize> = self.cells().filter(|&cell| self.still_wants(cell) > Some(0)).collect();
        let names = |cells: &[usize]| listed(cells.iter().map(|&cell| self.axes.name_cell(cell)), MAX_NAMED);
        let mut parts = Vec::new();
        if !dark.is_empty() {
            parts.push(format!("{} at {}", counted(dark.len(), "dark cell"), names(&dark)));
        }
        if !short.is_empty() {
            parts.push(format!("{} short of bulbs at {}", counted(short.len(), "clue"), names(&short)));
        }
        Violation::new(parts.join(", and "), dark.into_iter().chain(short))
    }

    /// Bulbs are never taken back, so a cell that cannot take one now never will.
    fn dead_end(&self) -> Option<Violation> {
        let takes_bulb: Vec<bool> = self.cells().map(|cell| self.takes_bulb(cell)).collect();
        let room = |clue| self.size().neighbours(clue).filter(|&next| takes_bulb[next]).count();
        if let Some(clue) = self.cells().find(|&cell| self.still_wants(cell) > Some(room(cell))) {
            return Some(Violation::new(format!("{} can no longer be met", self.name_clue(clue)), [clue]));
        }
        let cell =
            self.cells().find(|&cell| self.is_dark(cell) && !self.in_sight(cell).any(|seen| takes_bulb[seen]))?;
        Some(Violation::new(format!("no bulb can light the cell at {} any more", self.axes.name_cell(cell)), [cell]))
    }

    fn legal_steps(&self) -> Vec<Step> {
        self.cells().filter(|&cell| self.takes_bulb(cell)).map(|cell| Step::mark(self.size(), cell)).collect()
    }

    fn footprint(&self, step: Step) -> Vec<usize> {
        let white = step.marked_cell(self.size()).filter(|&cell| self.is_white(cell));
        white.map(|cell| self.in_sight(cell).collect()).unwrap_or_default()
    }

    fn layout(&self) -> Layout {
        Layout::Grid(Some(self.axes.numbering()))
    }

    fn view(&self, cell: usize) -> CellView {
        match self.board.squares()[cell] {
            Square::Wall => CellView::new(Ground::Wall, None),
            Square::Clue(wanted) => CellView::new(Ground::Wall, Some(Piece::Clue(wanted))),
            Square::White if self.is_dark(cell) => CellView::new(Ground::Dark, None),
            Square::White => CellView::new(Ground::Lit, self.has_bulb(cell).then_some(Piece::Bulb)),
        }
    }
}
