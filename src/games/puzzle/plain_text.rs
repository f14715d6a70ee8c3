//! A program's output without its colour codes and NULs.
//!
//! The crates that strip escapes do not say what they removed, and messages must point into the file as it is.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::{Answer, Reading};
use crate::base::{Snippet, Span};

/// Control sequences, window titles, character sets, and NULs.
static NOT_TEXT: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r"(?:\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\x1b[ -/]*[0-~]|\x00)+").ok()
});

pub(crate) struct PlainText<'a> {
    text: Cow<'a, str>,
    start: usize,
    /// Each position of the plain text at which something was removed, and how many bytes are gone by then.
    cuts: Vec<(usize, usize)>,
}

impl<'a> PlainText<'a> {
    pub(crate) fn new(original: Snippet<'a>) -> Self {
        let mut plain = Self { text: Cow::Borrowed(original.text), start: original.start, cuts: Vec::new() };
        let bytes = original.text.as_bytes();
        if (bytes.contains(&0x1b) || bytes.contains(&0))
            && let Some(pattern) = &*NOT_TEXT
        {
            let mut gone = 0;
            for found in pattern.find_iter(original.text) {
                gone += found.len();
                plain.cuts.push((original.start + found.end() - gone, gone));
            }
            plain.text = pattern.replace_all(original.text, "");
        }
        plain
    }

    pub(crate) fn snippet(&self) -> Snippet<'_> {
        Snippet { text: &self.text, start: self.start }
    }

    /// Makes a reading of [`Self::snippet`] point into the original.
    pub(crate) fn relocate(&self, reading: &mut Reading) {
        if self.cuts.is_empty() {
            return;
        }
        let gone_before =
            |at: usize| self.cuts[..self.cuts.partition_point(|&(cut, _)| cut < at)].last().map_or(0, |cut| cut.1);
        let locate = |span: Span| {
            let start = span.start + gone_before(span.start + 1);
            Span { start, end: start.max(span.end + gone_before(span.end)) }
        };
        match &mut reading.answer {
            Answer::Plan(plan) => plan.relocate(locate),
            Answer::Claim(span) => *span = locate(*span),
            Answer::Unreadable(error) | Answer::Absent(error) => error.span = locate(error.span),
        }
        reading.notes.iter_mut().for_each(|note| note.span = locate(note.span));
        reading.warnings.iter_mut().chain(&mut reading.doubt).for_each(|error| error.span = locate(error.span));
    }
}
