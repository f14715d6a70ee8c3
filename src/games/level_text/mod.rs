//! The parts of level files that games have in common.
//!
//! A game's reader finds the rows of its boards, in plain lines or in a [`Matrix`]. Every other
//! line then goes to a [`Margin`], which passes titles and comments and refuses what could be a
//! row or a rule. So a board is read whole or not at all.

mod expansion_limit;
mod extract;
mod fields;
mod lines;
mod margin;
mod matrix;
mod resemblance;
mod rows;
mod tatham;
#[cfg(test)]
mod tests;
mod xml;

pub(super) use expansion_limit::gather;
pub(super) use extract::read_extracted;
pub(super) use lines::{LineKind, is_size, numbers, words};
pub(super) use margin::{Margin, Outline, RowStyle};
pub(super) use matrix::{Matrix, MatrixRow, Part, find_boards, matrices, split_at_matrices};
pub(super) use resemblance::{CERTAIN, has_grid, is_walled_in, resemblance};
pub(super) use rows::{
    Separator, characters, row_number, row_text, tokens, uneven_row, without_row_numbers, without_trailing_comment,
};
pub(super) use tatham::SavedGame;
pub(super) use xml::Xml;
