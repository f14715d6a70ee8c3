//! One line of a tile file as a row of numbers.

use super::numbers::{Blanks, is_arrangement};
use super::packed;
use crate::base::Snippet;
use crate::games::level_text::{Matrix, matrices, tokens, without_trailing_comment};
use crate::games::tiles::board::BLANK;

/// A number, or nothing between two separators.
pub(super) type Field = Option<u64>;

pub(super) struct Row<'a> {
    pub(super) fields: Vec<Field>,
    pub(super) line: Snippet<'a>,
}

impl Row<'_> {
    pub(super) fn numbers(&self) -> impl Iterator<Item = u64> + Clone {
        self.fields.iter().copied().flatten()
    }
}

/// The fields of a row that has no empty one.
pub(super) fn filled(tiles: Vec<u64>) -> Vec<Field> {
    tiles.into_iter().map(Some).collect()
}

pub(super) enum Line<'a> {
    Empty,
    /// A comment or a dashed rule, which does not even separate boards.
    Ornament,
    /// One row, or a whole board with its rows split by slashes, brackets or the spaces between groups of digits.
    Rows(Vec<Row<'a>>),
    Text(Snippet<'a>),
}

/// Room for the largest board on one line.
const MAX_LINE: usize = 256 << 10;

pub(super) fn without_comment<'a>(line: Snippet<'a>, blanks: &Blanks) -> Snippet<'a> {
    let hash = line.text.find('#').filter(|_| !blanks.contains("#"));
    without_trailing_comment(hash.map_or(line, |at| line.before(at)))
}

pub(super) fn classify<'a>(whole_line: Snippet<'a>, blanks: &Blanks) -> Line<'a> {
    if whole_line.is_blank() {
        return Line::Empty;
    }
    let line = without_comment(whole_line, blanks);
    let text = line.text.trim();
    if text.chars().all(|c| c.is_whitespace() || ",;|".contains(c)) && !text.is_empty() {
        // An empty row, as a spreadsheet saves it.
        return Line::Empty;
    }
    if text.chars().all(|c| c.is_whitespace() || "-=+|[](){},;".contains(c) || ('─'..='╿').contains(&c)) {
        return Line::Ornament;
    }
    if text.len() > MAX_LINE {
        return Line::Text(line.trim());
    }
    match rows(without_index(line), blanks) {
        Some(rows) => Line::Rows(rows.into_iter().map(|fields| Row { fields, line }).collect()),
        None => Line::Text(line.trim()),
    }
}

/// What follows `1.`, `1:` or `1)`.
fn without_index(line: Snippet<'_>) -> Snippet<'_> {
    let is_index = |(index, rest): &(&str, &str)| {
        index.trim_start().parse::<u32>().is_ok() && rest.starts_with([' ', '\t']) && rest.trim().len() >= 4
    };
    line.text.split_once(['.', ':', ')']).filter(is_index).map_or(line, |(index, _)| line.after(index.len() + 1))
}

/// The one or more rows of a line.
fn rows(line: Snippet<'_>, blanks: &Blanks) -> Option<Vec<Vec<Field>>> {
    let is_bare = |matrix: &Matrix<'_>| matrix.label.text.chars().all(|c| c.is_ascii_digit() || " \t[({".contains(c));
    let bracketed = matrices(line).next().filter(is_bare).and_then(|matrix| matrix_rows(&matrix, blanks));
    if let Some(rows) = bracketed.filter(|rows| rows.len() > 1) {
        return Some(rows);
    }
    let cells_end = line.text.trim_end_matches(|c: char| c.is_whitespace() || "]});,".contains(c)).len();
    let text = line.text[cells_end..].find([']', ')', '}']).map_or(line.text, |at| &line.text[..cells_end + at]);
    let has_cells = |part: &&str| part.contains(|c: char| !c.is_whitespace() && !",;".contains(c));
    let parts: Vec<&str> = text.split('/').filter(has_cells).collect();
    let words = text.split(|c: char| c.is_whitespace() || ",\"'".contains(c)).filter(|word| !word.is_empty());
    let words: Vec<&str> = words.take(14).collect();
    match parts[..] {
        [] => None,
        [_] if let Some(rows) = packed::groups(&words, blanks) => Some(rows.into_iter().map(filled).collect()),
        [only] => Some(vec![row(only, &words, blanks)?]),
        _ => slashed_rows(&parts, blanks),
    }
}

/// The rows of a matrix in which every cell is a tile, a blank or empty.
pub(super) fn matrix_rows(matrix: &Matrix<'_>, blanks: &Blanks) -> Option<Vec<Vec<Field>>> {
    let field = |cell: &Snippet<'_>| match cell.text.trim() {
        "" | "None" | "null" | "nil" | "NIL" => Some(None),
        text => blanks.tile(text).map(Some),
    };
    matrix.rows.iter().map(|row| row.cells.iter().map(field).collect()).collect()
}

/// The rows of `1 2 3/4 5 6/0 7 8` or `123/456/078`, less any index before them.
fn slashed_rows(parts: &[&str], blanks: &Blanks) -> Option<Vec<Vec<Field>>> {
    if parts[1..].iter().all(|part| !part.trim().contains([' ', ',', '\t'])) {
        let unspaced = |part: &&str| packed::unspaced(part.split_whitespace().next_back()?, blanks);
        let rows: Vec<_> = parts.iter().map(unspaced).collect::<Option<_>>()?;
        let cells = rows.concat();
        // Anything else is a date, or words.
        let is_board = rows.iter().all(|row| row.len() == rows[0].len())
            && ((cells.len() == 9 && cells.iter().all(|&cell| cell < 10)) || is_arrangement(&cells));
        return is_board.then(|| rows.into_iter().map(filled).collect());
    }
    let spaced = |part: &&str| fields(part.trim_start_matches([',', ' ']), blanks);
    let mut rows: Vec<_> = parts.iter().map(spaced).collect::<Option<_>>()?;
    if rows[0].len() == rows[1].len() + 1 {
        rows[0].remove(0);
    }
    Some(rows)
}

/// A line's fields, where `283164705` is a whole board, perhaps after an index.
fn row(text: &str, words: &[&str], blanks: &Blanks) -> Option<Vec<Field>> {
    if let [only] | [_, only] = *words
        && (words.len() == 1 || (only.len() >= 9 && blanks.number(words[0]).is_some()))
        && let Some(cells) = packed::unspaced(only, blanks)
    {
        let is_board = match cells.len() {
            4 => cells.contains(&0) && is_arrangement(&cells),
            9 => cells.iter().all(|&cell| cell < 10),
            16 => cells.iter().all(|&cell| cell <= 16) && cells.iter().any(|&cell| cell > 9),
            25 | 36 => is_arrangement(&cells),
            _ => false,
        };
        if is_board {
            return Some(filled(cells));
        }
    }
    // A date or a range has dashes too, so they separate tiles only where that makes a whole board.
    let dashed = text.trim().split('-').map(|token| blanks.number(token.trim())).collect::<Option<Vec<u64>>>();
    dashed.filter(|cells| cells.len() >= 4 && is_arrangement(cells)).map(filled).or_else(|| fields(text, blanks))
}

fn fields(text: &str, blanks: &Blanks) -> Option<Vec<Field>> {
    let (mut fields, mut has_letters) = (Vec::new(), false);
    for field in text.split([',', ';', '|', '│', '║', '\t']) {
        let before = fields.len();
        for token in field.split(|c: char| c.is_whitespace() || "[({\"'".contains(c)).filter(|token| !token.is_empty())
        {
            has_letters |= blanks.number(token).is_none();
            fields.push(Some(blanks.tile(token)?));
        }
        if fields.len() == before {
            fields.push(None);
        }
    }
    // A short line with a letter is a title, such as `1 B`, or a row with an unknown blank.
    (!has_letters || fields.iter().flatten().count() >= 4).then_some(fields)
}

/// Takes the one empty field of a board's rows for its blank, unless the board writes its blank out.
pub(super) fn settle_empty_fields(rows: &mut [Row<'_>]) {
    if rows.iter().any(|row| row.numbers().any(|number| number == u64::from(BLANK))) || fill_spaced_blank(rows) {
        return;
    }
    let empties = |rows: &[Row<'_>]| rows.iter().flat_map(|row| &row.fields).filter(|field| field.is_none()).count();
    // A frame or a trailing comma leaves an empty field on every row.
    while empties(rows) > 1 && rows.iter().all(|row| row.fields.last() == Some(&None)) {
        rows.iter_mut().for_each(|row| _ = row.fields.pop());
    }
    if empties(rows) > 1 && rows.iter().all(|row| row.fields.first() == Some(&None)) {
        rows.iter_mut().for_each(|row| _ = row.fields.remove(0));
    }
    if empties(rows) == 1 {
        rows.iter_mut().flat_map(|row| &mut row.fields).for_each(|field| _ = field.get_or_insert(BLANK.into()));
    }
}

/// Where the blank is printed as spaces, the columns of a full row show its place. Returns whether they did.
///
/// A row that merely ends early may have lost its blank anywhere, so spaces must follow it.
pub(super) fn fill_spaced_blank(rows: &mut [Row<'_>]) -> bool {
    let width = rows.iter().map(|row| row.fields.len()).max().unwrap_or(0);
    let cells: Vec<u64> = rows.iter().flat_map(Row::numbers).chain([BLANK.into()]).collect();
    let (short, full) =
        (rows.iter().position(|row| row.fields.len() < width), rows.iter().position(|row| row.fields.len() == width));
    let Some((short, full)) = short.zip(full).filter(|_| cells.len() == width * rows.len() && is_arrangement(&cells))
    else {
        return false;
    };
    let columns = |row: &Row<'_>, edge: fn(Snippet<'_>) -> usize| {
        tokens(row.line, |c| c == ' ').map(|token| edge(token) - row.line.start).collect::<Vec<_>>()
    };
    let gap = |edge: fn(Snippet<'_>) -> usize| {
        let (own, mut all) = (columns(&rows[short], edge), columns(&rows[full], edge));
        let gap = own.iter().zip(&all).take_while(|(a, b)| a == b).count();
        (all.len() == width && gap < width).then(|| all.remove(gap))?;
        (own == all && (gap < own.len() || rows[short].line.text.ends_with("  "))).then_some(gap)
    };
    let gap = gap(|token| token.span().end).or_else(|| gap(|token| token.start));
    gap.inspect(|&gap| rows[short].fields.insert(gap, Some(BLANK.into()))).is_some()
}
