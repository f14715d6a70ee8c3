//! Columns of text that line up.

use unicode_width::UnicodeWidthStr;

use super::{Ink, Paint};
use crate::base::printable;

pub(crate) struct Cell {
    text: String,
    ink: Ink,
    is_number: bool,
}

impl Cell {
    pub(crate) fn text(text: impl AsRef<str>) -> Self {
        Self { text: printable(text.as_ref()).into_owned(), ink: Ink::Normal, is_number: false }
    }

    /// Set to the right.
    pub(crate) fn number(number: impl ToString) -> Self {
        Self { is_number: true, ..Self::text(number.to_string()) }
    }

    /// A dash where there is no number.
    pub(crate) fn figure(number: Option<impl ToString>) -> Self {
        number.map_or_else(|| Self::number('-'), Self::number)
    }

    pub(crate) fn in_ink(self, ink: impl Into<Ink>) -> Self {
        Self { ink: ink.into(), ..self }
    }
}

/// A header is set like the cell below it, and comes again often enough to stay on screen.
pub(crate) fn table(header: &[impl AsRef<str>], rows: &[Vec<Cell>], paint: Paint) -> String {
    const ROWS_PER_HEADER: usize = 40;
    const CROWDED: usize = 10;
    let heading = |(column, text): (usize, _)| {
        let is_number = rows.first().and_then(|row| row.get(column)).is_some_and(|cell| cell.is_number);
        Cell { is_number, ..Cell::text(text).in_ink(Ink::Strong) }
    };
    let header: Vec<Cell> = header.iter().enumerate().map(heading).collect();
    let mut widths = vec![0; header.len()];
    for row in rows.iter().chain([&header]) {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.text.width().max(*width);
        }
    }
    let gap = if header.len() > CROWDED { 1 } else { 2 };
    let mut text = String::new();
    for (place, block) in rows.chunks(ROWS_PER_HEADER).enumerate() {
        text.extend((place > 0).then_some('\n'));
        for row in [&header].into_iter().chain(block) {
            for (cell, width) in row.iter().zip(&widths) {
                let spare = width - cell.text.width();
                let before = if cell.is_number { spare } else { 0 };
                text.extend(std::iter::repeat_n(' ', before));
                text += &paint.ink(cell.ink, &cell.text);
                text.extend(std::iter::repeat_n(' ', spare - before + gap));
            }
            text.truncate(text.trim_end_matches(' ').len());
            text.push('\n');
        }
    }
    text
}
