//! What the sections of a handout are written with.

use crate::base::{Points, listed, printable};
use crate::report::handout::{Block, RuleSection};

pub(super) fn section(heading: &str, paragraphs: Vec<String>) -> RuleSection {
    RuleSection { heading: heading.to_owned(), blocks: paragraphs.into_iter().map(Block::Paragraph).collect() }
}

/// The instructor's text, which must not end its own code span.
pub(super) fn code(text: &str) -> String {
    format!("`{}`", printable(text).replace('`', "'"))
}

pub(super) fn all_as_code<T: AsRef<str>>(texts: impl IntoIterator<Item = T>) -> String {
    listed(texts.into_iter().map(|text| code(text.as_ref())), usize::MAX)
}

pub(super) fn in_points(points: Points) -> String {
    format!("{points} point{}", if points == Points::whole(1) { "" } else { "s" })
}
