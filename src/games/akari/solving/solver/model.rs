//! A board, or a part of one, as a graph.
//!
//! A segment is a maximal run of white cells in a row or column, and a cell is an edge that joins
//! its two segments. The bulbs of a solution share no segment, and every cell has a segment that
//! holds one. Cells and segments are both variables, true when they hold a bulb, and are numbered
//! together with the cells first.

use std::ops::Range;

use super::super::board::{Board, Square};
use super::lists::Lists;

/// A cell or a segment.
pub(super) type Var = u32;

/// That a cell or a segment holds a bulb, or that it holds none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Literal(u32);

impl Literal {
    pub(super) fn new(var: Var, bulb: bool) -> Self {
        Self(var * 2 + u32::from(bulb))
    }

    pub(super) fn var(self) -> Var {
        self.0 / 2
    }

    pub(super) fn bulb(self) -> bool {
        self.0 % 2 == 1
    }

    pub(super) fn negated(self) -> Self {
        Self(self.0 ^ 1)
    }

    /// A number below twice the number of variables.
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

/// What a [`Model`] is made from.
#[derive(Default)]
pub(super) struct ModelParts {
    /// Where each cell is on the board.
    pub(super) places: Vec<u32>,
    /// Each cell's row segment and column segment, counted from 0.
    pub(super) ends: Vec<[u32; 2]>,
    pub(super) segments: usize,
    pub(super) clues: Lists,
    pub(super) needs: Vec<u32>,
    pub(super) givens: Vec<Literal>,
}

impl ModelParts {
    fn new_segment(&mut self) -> u32 {
        self.segments += 1;
        self.segments as u32 - 1
    }
}

pub(super) struct Model {
    places: Vec<u32>,
    ends: Vec<[Var; 2]>,
    members: Lists,
    clues: Lists,
    needs: Vec<u32>,
    clues_beside: Lists,
    givens: Vec<Literal>,
}

impl Model {
    pub(super) fn of(board: &Board) -> Self {
        let (size, squares) = (board.size(), board.squares());
        let mut parts = ModelParts::default();
        let mut cell_at = vec![0; squares.len()];
        let mut above = vec![None; size.cols];
        for (row, line) in squares.chunks(size.cols).enumerate() {
            let mut left = None;
            for (col, (&square, above)) in line.iter().zip(&mut above).enumerate() {
                if square == Square::White {
                    let across = *left.get_or_insert_with(|| parts.new_segment());
                    let down = *above.get_or_insert_with(|| parts.new_segment());
                    cell_at[size.cell(row, col)] = parts.ends.len() as u32;
                    parts.ends.push([across, down]);
                    parts.places.push(size.cell(row, col) as u32);
                } else {
                    (left, *above) = (None, None);
                }
            }
        }
        for (place, &square) in squares.iter().enumerate() {
            if let Square::Clue(need) = square {
                let white = size.neighbours(place).filter(|&next| squares[next] == Square::White);
                parts.clues.push(white.map(|next| cell_at[next]));
                parts.needs.push(need.into());
            }
        }
        Self::new(parts)
    }

    pub(super) fn new(parts: ModelParts) -> Self {
        let ModelParts { places, mut ends, segments, clues, needs, givens } = parts;
        let pairs = ends.iter().zip(0..).flat_map(|(ends, cell)| ends.map(|end| (end, cell)));
        let members = Lists::grouped(segments, pairs);
        ends.as_flattened_mut().iter_mut().for_each(|end| *end += places.len() as u32);
        let clues_beside = clues.transposed(places.len());
        Self { places, ends, members, clues, needs, clues_beside, givens }
    }

    pub(super) fn cells(&self) -> Range<Var> {
        0..self.ends.len() as u32
    }

    pub(super) fn segments(&self) -> Range<Var> {
        self.ends.len() as u32..self.vars().end
    }

    pub(super) fn vars(&self) -> Range<Var> {
        0..(self.ends.len() + self.members.len()) as u32
    }

    pub(super) fn clues(&self) -> Range<u32> {
        0..self.needs.len() as u32
    }

    pub(super) fn is_cell(&self, var: Var) -> bool {
        var < self.cells().end
    }

    pub(super) fn place(&self, cell: Var) -> usize {
        self.places[cell as usize] as usize
    }

    /// The cell at a place on the board, if this model has one there.
    pub(super) fn cell_at(&self, place: usize) -> Option<Var> {
        self.places.binary_search(&u32::try_from(place).ok()?).ok().map(|cell| cell as u32)
    }

    /// A cell's row segment and column segment.
    pub(super) fn ends(&self, cell: Var) -> [Var; 2] {
        self.ends[cell as usize]
    }

    /// The segment that crosses `segment` at `cell`.
    pub(super) fn crossing(&self, cell: Var, segment: Var) -> Var {
        let [across, down] = self.ends(cell);
        across ^ down ^ segment
    }

    /// A segment's cells, in ascending order.
    #[inline]
    pub(super) fn members(&self, segment: Var) -> &[Var] {
        &self.members[segment - self.cells().end]
    }

    #[inline]
    pub(super) fn clue_cells(&self, clue: u32) -> &[Var] {
        &self.clues[clue]
    }

    pub(super) fn need(&self, clue: u32) -> u32 {
        self.needs[clue as usize]
    }

    #[inline]
    pub(super) fn clues_beside(&self, cell: Var) -> &[u32] {
        &self.clues_beside[cell]
    }

    /// What is known before any search.
    pub(super) fn givens(&self) -> &[Literal] {
        &self.givens
    }
}
