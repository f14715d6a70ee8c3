//! What a line of a level file is, if it is not a row of a board.

use crate::base::{Size, Snippet};

#[derive(Clone, Debug, PartialEq)]
pub(in crate::games) enum LineKind<'a> {
    /// Nothing, or the separators that a spreadsheet saves for an empty row.
    Blank,
    Comment,
    /// A rule, a frame, or the brackets around a matrix.
    Punctuation,
    Numbers(Vec<f64>),
    /// `Key: value` or `key = value`. The key is in lower case.
    Field {
        key: String,
        value: &'a str,
    },
    /// Any other text with a letter or a digit.
    Title,
    Unknown,
}

impl<'a> LineKind<'a> {
    pub(in crate::games) fn of(line: &'a str) -> Self {
        let text = line.trim();
        let is_punctuation = |c: char| "-=_*~+:#.|/\\<>^[](){},;'\"`".contains(c) || ('─'..='╿').contains(&c);
        if text.chars().all(|c| c.is_whitespace() || ",;".contains(c)) && text != ";" {
            Self::Blank
        } else if is_comment(text) {
            Self::Comment
        } else if text.chars().all(|c| c.is_whitespace() || is_punctuation(c) || "–—•·".contains(c)) {
            Self::Punctuation
        } else if let Some(numbers) = numbers(text) {
            Self::Numbers(numbers)
        } else if let Some(field) = field(text) {
            field
        } else if text.contains(char::is_alphanumeric) {
            Self::Title
        } else {
            Self::Unknown
        }
    }
}

/// A `#` is also a wall, so it opens a comment only before text that no wall follows.
fn is_comment(text: &str) -> bool {
    let is_text = |rest: &str| rest.trim_start().starts_with(char::is_alphanumeric) && !rest.contains('#');
    let has_text = |rest: &str| rest.starts_with(' ') || words(rest).any(|word| word.len() >= 3);
    [";", "//", "/*", "%"].iter().any(|mark| text.starts_with(mark))
        || text.strip_prefix('#').is_some_and(|rest| is_text(rest) && has_text(rest))
}

fn field(text: &str) -> Option<LineKind<'_>> {
    let (key, value) = text.split_once([':', '='])?;
    let key = key.trim_matches([' ', '\t', '"', '\'', '{', ',']);
    let is_key = key.starts_with(char::is_alphabetic) && key.len() <= 60;
    let value = value.trim_matches([' ', '\t', '"', '\'', '}', ',', ';']);
    is_key.then(|| LineKind::Field { key: key.to_lowercase(), value })
}

/// The numbers of a line that holds nothing else, such as `30 2`, `[4, 4]` or `7x5`.
pub(in crate::games) fn numbers(text: &str) -> Option<Vec<f64>> {
    let separates = |c: char| c.is_whitespace() || ",;[](){}\"".contains(c);
    let is_size = text.split(['x', 'X', '×']).all(|side| side.contains(|c: char| c.is_ascii_digit()));
    let tokens = text.split(|c| separates(c) || (is_size && "xX×".contains(c))).filter(|token| !token.is_empty());
    let number = |token: &str| token.parse().ok().filter(|_| token.ends_with(|c: char| c.is_ascii_digit()));
    let starts_well = |token: &str| token.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
    let numbers: Vec<f64> = tokens.map(|token| number(token).filter(|_| starts_well(token))).collect::<Option<_>>()?;
    (!numbers.is_empty()).then_some(numbers)
}

/// Whether the numbers are the two sides in either order, or the side of a square.
pub(in crate::games) fn is_size(numbers: &[f64], size: Size) -> bool {
    let (rows, cols) = (size.rows as f64, size.cols as f64);
    numbers == [rows, cols] || numbers == [cols, rows] || (numbers == [rows] && rows == cols)
}

/// The runs of letters.
pub(in crate::games) fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

/// The lines from the last to the first.
pub(super) fn upwards(text: Snippet<'_>) -> impl Iterator<Item = Snippet<'_>> + Clone {
    let mut rest = text;
    std::iter::from_fn(move || {
        let lines = rest.text.strip_suffix('\n').or((!rest.text.is_empty()).then_some(rest.text))?;
        let start = lines.rfind('\n').map_or(0, |at| at + 1);
        let line = rest.slice(start, lines.len());
        rest = rest.before(start);
        Some(line)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_line_is_told_from_the_others() {
        for (line, kind) in [
            (" ,,;", LineKind::Blank),
            ("; 12", LineKind::Comment),
            ("# End of puzzle", LineKind::Comment),
            ("# a #", LineKind::Title),
            ("]);", LineKind::Punctuation),
            ("7 x 5", LineKind::Numbers(vec![7.0, 5.0])),
            ("[1.5, -2]", LineKind::Numbers(vec![1.5, -2.0])),
            ("\"Red\": [5],", LineKind::Field { key: "red".to_owned(), value: "[5]" }),
            ("170/43", LineKind::Title),
            ("?!?", LineKind::Unknown),
        ] {
            assert_eq!(LineKind::of(line), kind, "{line}");
        }
    }
}
