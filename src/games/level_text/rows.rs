//! Takes the decoration off a row of a board, and splits it into cells.

use super::lines::words;
use crate::base::{ParseError, Size, Snippet, Span};

/// The line up to a `//`, or up to a `;` between a space and a word.
pub(in crate::games) fn without_trailing_comment(line: Snippet<'_>) -> Snippet<'_> {
    let slashes =
        line.text.find("//").filter(|&at| !line.text[..at].ends_with(|c: char| c == ':' || c.is_ascii_digit()));
    let semicolon = line.text.find(';').filter(|&at| {
        let (row, rest) = (&line.text[..at], &line.text[at + 1..]);
        row.ends_with(char::is_whitespace) && !rest.contains(';') && words(rest).any(|word| word.len() >= 2)
    });
    slashes.into_iter().chain(semicolon).min().map_or(line, |at| line.before(line.text[..at].trim_end().len()))
}

/// A row without its comment, and without the quotes and separators that a spreadsheet adds to a lone column.
pub(in crate::games) fn row_text(line: Snippet<'_>) -> Snippet<'_> {
    let line = without_trailing_comment(line);
    let bare = line.before(line.text.trim_end().trim_end_matches([',', ';']).len());
    unquoted(bare.trim()).unwrap_or(if bare.text.len() < line.text.trim_end().len() { bare } else { line })
}

pub(super) fn unquoted(text: Snippet<'_>) -> Option<Snippet<'_>> {
    let inner = ['"', '\'']
        .into_iter()
        .find_map(|quote| text.text.strip_prefix(quote)?.strip_suffix(quote).filter(|inner| !inner.contains(quote)))?;
    Some(text.slice(1, 1 + inner.len()))
}

/// Every character.
pub(in crate::games) fn characters(text: Snippet<'_>) -> impl Iterator<Item = Snippet<'_>> + Clone {
    text.text.char_indices().map(move |(at, c)| text.slice(at, at + c.len_utf8()))
}

/// What stands between separators, perhaps nothing.
fn split(text: Snippet<'_>, separates: impl Fn(char) -> bool + Clone) -> impl Iterator<Item = Snippet<'_>> + Clone {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest.take()?;
        let end = text.text.char_indices().find(|&(_, c)| separates(c));
        rest = end.map(|(at, c)| text.after(at + c.len_utf8()));
        Some(text.before(end.map_or(text.text.len(), |(at, _)| at)))
    })
}

/// The runs of characters between separators.
pub(in crate::games) fn tokens(
    text: Snippet<'_>,
    separates: impl Fn(char) -> bool + Clone,
) -> impl Iterator<Item = Snippet<'_>> + Clone {
    split(text, separates).filter(|token| !token.text.is_empty())
}

/// What stands between the cells of a row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::games) enum Separator {
    /// A spreadsheet's. An empty field is a cell.
    Delimiter(char),
    Spaces,
}

impl Separator {
    /// Past the widest board, so that a huge line costs no memory but is still seen to be too wide.
    pub(in crate::games) const MAX_CELLS: usize = 4 * Size::MAX_SIDE;

    /// The delimiters that `line` has.
    pub(in crate::games) fn delimiters(line: Snippet<'_>) -> impl Iterator<Item = char> {
        [',', ';', '\t'].into_iter().filter(move |&c| line.text.contains(c))
    }

    /// The cells of `line` without its comment, and without spaces or quotes around them.
    pub(in crate::games) fn cells(self, line: Snippet<'_>) -> Vec<Snippet<'_>> {
        let line = without_trailing_comment(line);
        let bare = |field| unquoted(Snippet::trim(field)).unwrap_or(field).trim();
        match self {
            Self::Delimiter(delimiter) => split(line, |c| c == delimiter).map(bare).take(Self::MAX_CELLS).collect(),
            Self::Spaces => tokens(line, char::is_whitespace).take(Self::MAX_CELLS).collect(),
        }
    }
}

pub(in crate::games) fn uneven_row(row: Span, cells: usize, first: usize) -> ParseError {
    ParseError::new(row, format!("this row has {cells} cells, but the first has {first}"))
}

/// The number that starts a line, as in `3 `, `3:` or `3|`, and where it ends with its mark.
pub(in crate::games) fn row_number(line: Snippet<'_>) -> Option<(usize, usize)> {
    let text = line.text.trim_start();
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = text[..text.len() - rest.len()].parse().ok()?;
    let marked = rest.trim_start().strip_prefix([':', '|', ')']);
    let rest = marked.or(rest.starts_with([' ', '\t']).then_some(rest))?;
    Some((number, line.text.len() - rest.len()))
}

/// The rows without their numbers, if there are several and their numbers count up or down by one.
pub(in crate::games) fn without_row_numbers<'a>(rows: &[Snippet<'a>]) -> Option<Vec<Snippet<'a>>> {
    let numbers: Vec<(usize, usize)> = rows.iter().copied().map(row_number).collect::<Option<_>>()?;
    let counts = |step: isize| numbers.windows(2).all(|pair| pair[0].0.checked_add_signed(step) == Some(pair[1].0));
    if rows.len() < 2 || !(counts(1) || counts(-1)) {
        return None;
    }
    // `9` may be padded on its right to line up with `10`.
    let widest = numbers.iter().map(|&(_, end)| end).max()?;
    let is_padding = |(row, &(_, end)): (&Snippet<'_>, &(usize, usize))| {
        row.text.get(end..=widest).is_some_and(|gap| gap.trim().is_empty())
    };
    let is_padded = rows.iter().zip(&numbers).all(is_padding);
    Some(rows.iter().zip(&numbers).map(|(row, &(_, end))| row.after(if is_padded { widest } else { end })).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn row_numbers_of_any_width_leave_the_rows_in_line() {
        for rows in [[" 9 ###", "10  ##"], ["9  ###", "10  ##"], ["9 ###", "10  ##"], ["10: ###", "9:   ##"]] {
            let rows = without_row_numbers(&rows.map(|text| Snippet { text, start: 0 })).unwrap();
            assert_eq!([rows[0].text, rows[1].text], [" ###", "  ##"]);
        }
        assert!(without_row_numbers(&["1 #", "3 #"].map(|text| Snippet { text, start: 0 })).is_none());
    }
}
