//! One picture of `grade replay` or `grade play`.

use super::board::{self, Focus, Viewport};
use super::{Ink, Paint};
use crate::base::{printable, shortened};
use crate::report::{Frame, Remark};

/// Lines kept free under the board, so that it does not jump when something is said.
const REMARK_LINES: usize = 3;

fn inked(remark: &Remark) -> (Ink, &str) {
    match remark {
        Remark::Good(text) => (Ink::Good, text),
        Remark::Bad(text) => (Ink::Bad, text),
        Remark::Plain(text) => (Ink::Guide, text),
    }
}

fn board(frame: &Frame, viewport: Viewport, paint: Paint) -> Vec<String> {
    let view = Focus { cell: frame.focus, has_cursor: frame.has_cursor };
    board::lines_around(&frame.scene, view, viewport, paint)
}

/// For a pipe or a file: the whole board, after an empty line.
pub(crate) fn text(frame: &Frame, paint: Paint) -> String {
    let remarks = frame.remarks.iter().map(inked).map(|(ink, text)| paint.ink(ink, &printable(text)));
    let whole = Viewport { width: usize::MAX, height: usize::MAX };
    let lines = [String::new(), frame.status.clone()].into_iter().chain(board(frame, whole, paint));
    lines.chain(remarks).map(|line| line + "\n").collect()
}

/// The lines of a screen of the size `viewport`. `keys` are listed at the bottom.
pub(crate) fn screen(title: &str, frame: &Frame, keys: &[&str], viewport: Viewport, paint: Paint) -> Vec<String> {
    let fitted = |ink, text: &str| paint.ink(ink, &shortened(&printable(text), viewport.width));
    let mut below = vec![String::new(), fitted(Ink::Strong, &frame.status)];
    let remarks = frame.remarks.iter().map(inked).flat_map(|(ink, text)| {
        let lines = wrapped(text.split(' '), " ", viewport.width);
        lines.into_iter().map(move |line| fitted(ink, &line))
    });
    below.extend(remarks.chain(std::iter::repeat(String::new())).take(REMARK_LINES));
    let keys = wrapped(keys.iter().copied(), "   ", viewport.width);
    below.extend(keys.iter().map(|line| fitted(Ink::Faint, line)));
    let mut lines = vec![fitted(Ink::Strong, title), String::new()];
    // One line says which part is shown, and one column closes a bracket.
    let height = viewport.height.saturating_sub(lines.len() + below.len() + 1).max(3);
    lines.extend(board(frame, Viewport { width: viewport.width.saturating_sub(1), height }, paint));
    lines.extend(below);
    lines.truncate(viewport.height);
    lines
}

fn wrapped<'a>(words: impl Iterator<Item = &'a str>, gap: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if line.len() + gap.len() + word.len() <= width => line.extend([gap, word]),
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}
