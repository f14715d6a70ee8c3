//! Lines of text as the rows of one board: a character a cell, run lengths, or cells between separators.

use super::alphabet::{Alphabet, Row, TOO_LARGE};
use super::sketch::Sketch;
use crate::base::{ParseError, Size, Snippet};
use crate::games::level_text::{
    Separator, row_number, row_text, uneven_row, without_row_numbers, without_trailing_comment,
};
use crate::games::puzzle::Symbol;

/// The separator that a line needs to be read as a row, where one character a cell will not do.
fn separator_of(line: Snippet<'_>, alphabet: Alphabet<'_>) -> Option<Separator> {
    let is_row = |separator: &Separator| {
        let cells = separator.cells(line);
        let drawn = || cells.iter().filter(|cell| !cell.text.is_empty());
        let known = drawn().filter(|cell| alphabet.cell(cell.text).is_some()).count();
        let has_word = || drawn().any(|cell| cell.text.chars().nth(1).is_some() && alphabet.own(cell.text).is_some());
        known >= 2 && known * 2 > drawn().count() && (*separator != Separator::Spaces || has_word())
    };
    let spaces = alphabet.has_own(|text| text.chars().nth(1).is_some()).then_some(Separator::Spaces);
    let delimiters = Separator::delimiters(line).filter(|&c| alphabet.symbol(c).is_none());
    delimiters.map(Separator::Delimiter).chain(spaces).find(is_row)
}

/// The symbols that a line holds as a row, in no certain places.
pub(super) fn symbols(line: Snippet<'_>, alphabet: Alphabet<'_>) -> Vec<Symbol> {
    match separator_of(line, alphabet) {
        Some(separator) => separator.cells(line).iter().filter_map(|cell| alphabet.cell(cell.text)).collect(),
        None => row_text(line).text.chars().filter_map(|c| alphabet.symbol(c)).collect(),
    }
}

pub(super) fn is_row(line: Snippet<'_>, alphabet: Alphabet<'_>) -> bool {
    let is_symbol = |c| alphabet.symbol(c).is_some();
    let has_wall = |text: &str| text.contains(|c| alphabet.symbol(c) == Some(Symbol::Wall));
    // Titles such as `1.` and `# 2` are made of the same characters as packed rows.
    let is_packed = |text: &str| {
        text.chars().all(|c| is_symbol(c) || matches!(c, '0'..='9' | '(' | ')' | '|'))
            && has_wall(text)
            && !is_numbered_title(text, alphabet)
            && !text.ends_with(|c: char| c.is_ascii_digit())
    };
    let row = row_text(line);
    let text = row.text.trim();
    let after_number = row_number(row).map(|(_, end)| row.text[end..].trim());
    !text.is_empty()
        && (text.chars().all(is_symbol)
            || is_packed(text)
            || after_number.is_some_and(|rest| has_wall(rest) && rest.chars().all(is_symbol))
            || separator_of(line, alphabet).is_some())
}

/// `# 12 #` or `### 3.`. A packed row such as `#3 #` has no space before its number.
pub(super) fn is_numbered_title(text: &str, alphabet: Alphabet<'_>) -> bool {
    let is_wall = |c| alphabet.symbol(c) == Some(Symbol::Wall);
    let inner = text.trim_matches(is_wall);
    inner.starts_with(' ') && inner.trim().trim_end_matches('.').parse::<u32>().is_ok()
}

/// The board that these lines draw, and its text without comments or row numbers. There is at least one line.
pub(super) fn read(lines: &[Snippet<'_>], alphabet: Alphabet<'_>) -> Result<(Sketch, String), ParseError> {
    if let Some(line) = lines.get(Size::MAX_SIDE) {
        return Err(ParseError::new(line.span(), TOO_LARGE));
    }
    let (rows, lines) = match lines.iter().find_map(|&line| separator_of(line, alphabet)) {
        Some(separator) => {
            (separated(lines, separator, alphabet)?, lines.iter().copied().map(without_trailing_comment).collect())
        }
        None => {
            let lines = unnumbered(lines.iter().copied().map(row_text).collect(), alphabet)?;
            (plain(&lines, alphabet)?, lines)
        }
    };
    Ok((Sketch::new(&rows, lines[0].span())?, lines.iter().flat_map(|line| [line.text, "\n"]).collect()))
}

/// Numbers before the rows would otherwise be read as run lengths, and shear the board.
fn unnumbered<'a>(lines: Vec<Snippet<'a>>, alphabet: Alphabet<'_>) -> Result<Vec<Snippet<'a>>, ParseError> {
    let has_number = |line: &Snippet<'_>| {
        row_number(*line).is_some_and(|(_, end)| !line.text[..end].trim().chars().all(|c| alphabet.symbol(c).is_some()))
    };
    if lines.len() < 2 || !lines.iter().all(has_number) {
        return Ok(lines);
    }
    let message = "each row starts with a number, but they do not count the rows: remove them";
    without_row_numbers(&lines).ok_or_else(|| ParseError::new(lines[0].trim().span(), message))
}

fn separated(lines: &[Snippet<'_>], separator: Separator, alphabet: Alphabet<'_>) -> Result<Vec<Row>, ParseError> {
    if separator == Separator::Delimiter('\t') && !lines.iter().all(|line| line.text.contains('\t')) {
        return plain(lines, alphabet);
    }
    let rows: Vec<Row> =
        lines.iter().map(|&line| alphabet.row(separator.cells(line).into_iter())).collect::<Result<_, _>>()?;
    match rows.iter().position(|row| row.len() != rows[0].len()).filter(|_| matches!(separator, Separator::Spaces)) {
        Some(odd) => Err(uneven_row(lines[odd].span(), rows[odd].len(), rows[0].len())),
        None => Ok(rows),
    }
}

fn plain(lines: &[Snippet<'_>], alphabet: Alphabet<'_>) -> Result<Vec<Row>, ParseError> {
    let leading_space = |line: &Snippet<'_>| line.text.bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    let indent = lines.iter().map(leading_space).min().unwrap_or(0);
    let unindented = || lines.iter().map(|line| line.after(indent));
    let is_spaced =
        lines.len() > 2 && unindented().all(|line| line.text.trim_end().chars().skip(1).step_by(2).all(|c| c == ' '));
    // Where floor has a symbol of the course's own, spaces between all cells only line them up.
    let words = || lines.iter().flat_map(|line| line.text.split_whitespace());
    let is_listed = words().all(|word| word.chars().nth(1).is_none())
        && words().any(|word| alphabet.own(word) == Some(Symbol::Floor));
    if is_listed && (!is_spaced || words().all(|word| word.parse::<u8>().is_ok())) {
        return separated(lines, Separator::Spaces, alphabet);
    }
    let mut rows: Vec<Row> = Vec::new();
    for line in unindented() {
        rows.extend(alphabet.packed_rows(line)?);
        if rows.len() > Size::MAX_SIDE {
            return Err(ParseError::new(line.span(), TOO_LARGE));
        }
    }
    Ok(if is_spaced { rows.into_iter().map(|row| row.into_iter().step_by(2).collect()).collect() } else { rows })
}
