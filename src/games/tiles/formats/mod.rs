//! Tile boards as text: level files, and plans that draw every board.

mod grids;
mod levels;
mod numbers;
mod packed;
mod rows;
mod sections;
mod sequence;
mod tatham;

use crate::base::{ParseError, Size, Span};

pub(super) use levels::{read_levels, resemblance};
pub(super) use numbers::Blanks;
pub(super) use sequence::read_sequence;
pub(super) use tatham::saved_moves;

/// A level as its file gives it. Each arrangement holds every tile once.
pub(super) struct ParsedTiles {
    pub(super) size: Size,
    pub(super) start: Vec<u16>,
    pub(super) goal: Option<Vec<u16>>,
    pub(super) max_length: Option<u64>,
    pub(super) span: Span,
    pub(super) text: String,
    pub(super) warnings: Vec<ParseError>,
}

impl ParsedTiles {
    fn new(size: Size, start: Vec<u16>, span: Span) -> Self {
        Self { size, start, goal: None, max_length: None, span, text: String::new(), warnings: Vec::new() }
    }
}
