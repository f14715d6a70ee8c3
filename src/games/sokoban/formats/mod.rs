//! Sokoban level files. `+` means different things in them, so the format is settled first.

mod brd;
mod sketch;
mod slc;
mod xsb;

use std::collections::BTreeMap;

use super::board::Board;
use crate::diagnostic::Flaw;
use crate::puzzle::Symbol;
use crate::source::Snippet;

pub(super) struct Level {
    pub(super) board: Board,
    pub(super) text: String,
    pub(super) warnings: Vec<Flaw>,
}

pub(super) fn read(file: Snippet<'_>, symbols: &BTreeMap<char, Symbol>) -> Vec<Result<Level, Flaw>> {
    if let Some(document) = slc::document(file) {
        return slc::read(document, symbols);
    }
    let levels = brd::read(file, symbols);
    if levels.is_empty() { xsb::read(file, symbols) } else { levels }
}
