//! A picture of a position, in a vocabulary that every output can draw without knowing the rules.
//!
//! It is a list of cells and a layout: the squares of a grid, the characters of a text, or the states of a graph.

use std::borrow::Cow;
use std::sync::Arc;

use super::Diagram;
use crate::base::{Size, steers};

pub(crate) const SHADES: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Ground {
    /// Not part of the level.
    Outside,
    Wall,
    Floor,
    /// Floor where a piece belongs.
    Goal,
    /// Floor that bears the player and no box.
    Fragile,
    /// The gap that pieces slide into.
    Hole,
    Dark,
    Lit,
    /// A state that a search has generated and not expanded.
    Waiting,
    Expanded,
    /// Floor whose cost is the cell's weight.
    Rough,
    /// A cell that a search expanded: 0 for the first ones, and one less than [`SHADES`] for the last.
    Shaded(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Piece {
    Player,
    Box,
    Bulb,
    Tile(u16),
    Clue(u8),
    /// A character of a text.
    Letter(char),
    Car(Car),
}

/// One cell of a car.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Car {
    pub(crate) letter: char,
    /// Whether it is the car to get out.
    pub(crate) is_red: bool,
    /// Whether the car goes on upwards, downwards, to the left and to the right.
    pub(crate) goes_on: [bool; 4],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct CellView {
    pub(crate) ground: Ground,
    pub(crate) piece: Option<Piece>,
    /// The weight of the piece, or else the cost of the ground, on a board that has weights.
    pub(crate) weight: Option<u16>,
}

impl CellView {
    pub(crate) fn new(ground: Ground, piece: Option<Piece>) -> Self {
        Self { ground, piece, weight: None }
    }

    /// Whether this is what the moves steer.
    pub(crate) fn is_steered(self) -> bool {
        self.piece == Some(Piece::Player) || self.ground == Ground::Hole
    }

    /// The cell in plain text, in the characters that level files use.
    pub(crate) fn glyph(self) -> Cow<'static, str> {
        Cow::Borrowed(match (self.piece, self.ground) {
            (Some(Piece::Tile(number)), _) => return number.to_string().into(),
            (Some(Piece::Clue(number)), _) => return number.to_string().into(),
            (Some(Piece::Letter(letter) | Piece::Car(Car { letter, .. })), _) => return letter.to_string().into(),
            (Some(Piece::Player), Ground::Goal) => "+",
            (Some(Piece::Player), _) => "@",
            (Some(Piece::Box), Ground::Goal) => "*",
            (Some(Piece::Box), _) => "$",
            (Some(Piece::Bulb), _) => "O",
            (None, Ground::Outside | Ground::Floor) => " ",
            (None, Ground::Wall) => "#",
            (None, Ground::Goal | Ground::Dark) => ".",
            (None, Ground::Fragile) => "~",
            (None, Ground::Hole) => "_",
            (None, Ground::Lit) => "+",
            (None, Ground::Waiting) => "?",
            (None, Ground::Expanded) => ":",
            (None, Ground::Rough) => return self.weight.unwrap_or(1).to_string().into(),
            (None, Ground::Shaded(shade)) => return shade.to_string().into(),
        })
    }
}

/// How a course numbers rows and columns, in a game whose plans name cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub(crate) struct Numbering {
    /// The number of the first row and of the left column.
    pub(crate) first: usize,
    pub(crate) from_bottom: bool,
}

impl Numbering {
    /// The number of the row that is `row` below the top one.
    pub(crate) fn of_row(self, row: usize, size: Size) -> usize {
        self.first + if self.from_bottom { size.rows - 1 - row } else { row }
    }
}

/// How a scene's cells are arranged. It is the same for every position of a level.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    /// Squares, with their numbers if messages name cells.
    Grid(Option<Numbering>),
    /// Lines of [`Piece::Letter`]s.
    Text,
    /// One row, with a cell for each state of the diagram.
    Graph(Arc<Diagram>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Scene {
    pub(crate) layout: Layout,
    pub(crate) size: Size,
    pub(crate) cells: Vec<CellView>,
    /// The cells to point at, the most important first.
    pub(crate) marked: Vec<usize>,
}

impl Scene {
    pub(crate) fn new(size: Size, cells: Vec<CellView>) -> Self {
        Self { layout: Layout::Grid(None), size, cells, marked: Vec::new() }
    }

    /// A graph whose states are all plain floor.
    pub(crate) fn of_graph(diagram: Arc<Diagram>) -> Self {
        let size = Size { rows: 1, cols: diagram.states.len() };
        let cells = vec![CellView::new(Ground::Floor, None); size.cols];
        Self { layout: Layout::Graph(diagram), ..Self::new(size, cells) }
    }

    /// Room for a text, which [`Self::letters`] fills.
    pub(crate) fn blank_text(size: Size) -> Self {
        Self { layout: Layout::Text, ..Self::new(size, vec![CellView::new(Ground::Outside, None); size.area()]) }
    }

    /// The cells that write `text` on this scene. What does not fit is left out.
    pub(crate) fn letters(&self, text: &str) -> Vec<(usize, CellView)> {
        let mut letters = Vec::new();
        for (row, line) in text.lines().take(self.size.rows).enumerate() {
            for (col, letter) in line.chars().take(self.size.cols).enumerate() {
                let view = CellView::new(Ground::Outside, Some(Piece::Letter(letter)));
                letters.extend((letter != ' ' && !steers(letter)).then_some((self.size.cell(row, col), view)));
            }
        }
        letters
    }

    pub(crate) fn marking(self, cells: impl IntoIterator<Item = usize>) -> Self {
        Self { marked: cells.into_iter().collect(), ..self }
    }

    /// Shades the bare floor of `cells`, by their order.
    pub(crate) fn shading(mut self, cells: &[u32]) -> Self {
        for (place, &cell) in cells.iter().enumerate() {
            let is_bare =
                |view: &&mut CellView| view.piece.is_none() && matches!(view.ground, Ground::Floor | Ground::Rough);
            if let Some(view) = self.cells.get_mut(cell as usize).filter(is_bare) {
                view.ground = Ground::Shaded((place * SHADES / cells.len()) as u8);
            }
        }
        self
    }

    pub(crate) fn numbering(&self) -> Option<Numbering> {
        if let Layout::Grid(numbering) = self.layout { numbering } else { None }
    }

    /// The cell of whatever the moves steer, or else the first.
    pub(crate) fn steered_cell(&self) -> usize {
        self.cells.iter().position(|view| view.is_steered()).unwrap_or(0)
    }

    /// The scene in plain text. A grid's cells are set apart only where some take several characters.
    pub(crate) fn rows(&self) -> Vec<String> {
        self.rows_of_width(0)
    }

    /// Like [`Self::rows`], with a grid's cells in line.
    pub(crate) fn aligned_rows(&self) -> Vec<String> {
        self.rows_of_width(self.widest_glyph())
    }

    fn widest_glyph(&self) -> usize {
        self.cells.iter().map(|view| view.glyph().chars().count()).max().unwrap_or(1)
    }

    fn rows_of_width(&self, width: usize) -> Vec<String> {
        let gap = if self.widest_glyph() > 1 { " " } else { "" };
        let row =
            |row: &[CellView]| row.iter().map(|it| format!("{:>width$}", it.glyph())).collect::<Vec<_>>().join(gap);
        let rows = self.cells.chunks(self.size.cols.max(1)).map(row);
        match &self.layout {
            Layout::Grid(_) => rows.collect(),
            Layout::Text => {
                let text: String = rows.map(|row| row.trim_end().to_owned() + "\n").collect();
                text.trim_end().lines().map(str::to_owned).collect()
            }
            Layout::Graph(diagram) => diagram.lines(&self.cells, &self.marked),
        }
    }
}
