//! Sokoban level files. `+` means different things in them, so the format is settled first.

mod brd;
mod sketch;
mod slc;
mod xsb;

use std::collections::BTreeMap;

use super::board::Board;
use crate::diagnostic::Flaw;
use crate::games::gathering::gather;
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
    let levels = gathered(file, brd::read(file, symbols));
    if levels.is_empty() { gathered(file, xsb::read(file, symbols)) } else { levels }
}

fn gathered(file: Snippet<'_>, levels: impl Iterator<Item = Result<Level, Flaw>>) -> Vec<Result<Level, Flaw>> {
    let cells = |level: &Result<Level, Flaw>| level.as_ref().map_or(0, |level| level.board.size().area());
    gather(file, levels, cells).unwrap_or_else(|flaw| vec![Err(flaw)])
}
