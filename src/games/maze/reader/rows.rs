//! Finds the rows of mazes among a file's lines, and cuts them into cells.

use super::MAX_SIDE;
use super::alphabet::Legend;
use crate::base::{ParseError, Size, Snippet};
use crate::games::level_text::{LineKind, Separator, characters, numbers, row_text, without_row_numbers, words};

/// The text of each cell, row by row. An empty cell has none.
pub(super) type Cells<'a> = Vec<Vec<Snippet<'a>>>;

/// Each run of lines that are rows.
pub(super) fn blocks<'a>(text: Snippet<'a>, legend: &Legend<'_>) -> Vec<Vec<Snippet<'a>>> {
    let mut lines: Vec<_> = text.lines().map(|line| (line, has_cells(line, legend))).collect();
    // Beside an open edge, a line of the same shape is a row too, whether it is empty or of unknown terrain.
    let count = lines.len();
    for (at, beside) in (1..count).map(|at| (at, at - 1)).chain((1..count).rev().map(|at| (at - 1, at))) {
        let ((line, is_row), (row, is_beside_row)) = (lines[at], lines[beside]);
        lines[at].1 = is_row || is_beside_row && could_adjoin(line, row, legend);
    }
    let runs = lines.chunk_by(|one, next| one.1 == next.1).filter(|run| run[0].1);
    let blocks =
        runs.map(|run| without_header(&run.iter().map(|&(line, _)| line).collect::<Vec<_>>(), legend).to_vec());
    blocks.filter(|rows| rows.len() > 1 || rows[0].text.len() > 1 && has_end(rows[0], legend)).collect()
}

/// Whether it has some cell, and no word.
fn has_cells(line: Snippet<'_>, legend: &Legend<'_>) -> bool {
    let text = row_text(line).text;
    let is_word = |word: &str| {
        // A capsule is the one small letter among the usual cells.
        let mut unknown = word.chars().filter(|&c| !legend.knows_char(c) && (c != 'o' || !text.contains('%')));
        unknown.next().is_some_and(|first| unknown.any(|c| c != first)) && !legend.knows(word)
    };
    let is_cell = |cell: &str| legend.knows(cell.trim_matches('"'));
    (text.contains(|c| legend.knows_char(c)) || words(text).any(is_cell)) && !words(text).any(is_word)
}

fn has_end(line: Snippet<'_>, legend: &Legend<'_>) -> bool {
    characters(line).map(|cell| cell.text).chain(words(line.text)).any(|cell| legend.is_end(cell))
}

fn width(line: Snippet<'_>) -> usize {
    let delimiter = Separator::delimiters(line).next();
    delimiter.map_or_else(|| line.text.chars().count(), |delimiter| line.text.split(delimiter).count())
}

fn could_adjoin(line: Snippet<'_>, row: Snippet<'_>, legend: &Legend<'_>) -> bool {
    let is_alike = LineKind::of(line.text) == LineKind::Blank
        || !line.text.contains(' ')
        || line.text.chars().next() == row.text.chars().next();
    let is_wall = || characters(row.trim()).all(|cell| legend.is_wall(cell.text) || cell.text == ",");
    width(line) == width(row) && is_alike && !is_wall()
}

/// Without the lines on top that give the size or a number, such as `5 7` or `#3`. The margin then checks those.
fn without_header<'r, 'a>(mut rows: &'r [Snippet<'a>], legend: &Legend<'_>) -> &'r [Snippet<'a>] {
    let has_digit = |line: &Snippet<'_>| line.text.contains(|c: char| c.is_ascii_digit());
    let cells = |line: Snippet<'_>| match line.text.split_whitespace().count() {
        spaced if spaced > 1 && has_digit(&line) => spaced,
        _ => width(line),
    };
    let last = rows[rows.len() - 1];
    while let [first, rest @ ..] = rows
        && !rest.is_empty()
        && has_digit(first)
        && !has_end(*first, legend)
        && (cells(*first) != cells(last) && (numbers(first.text).is_some_and(|all| all.len() > 1) || !has_digit(&last)))
    {
        rows = rest;
    }
    rows
}

/// Cells stand side by side, unless the rows have a spreadsheet's delimiter, or a space after every cell.
pub(super) fn cells<'a>(lines: &[Snippet<'a>], legend: &Legend<'_>) -> Result<Cells<'a>, ParseError> {
    let rows: Vec<_> = lines.iter().map(|&line| row_text(line)).collect();
    let has_no_digit =
        |rows: &Vec<Snippet<'_>>| !rows.iter().any(|row| row.text.contains(|c: char| c.is_ascii_digit()));
    let rows = without_row_numbers(&rows).filter(has_no_digit).unwrap_or(rows);
    let separates = |&c: &char| 2 * rows.iter().filter(|row| row.text.contains(c)).count() >= rows.len();
    let delimiter = [',', ';', '\t'].into_iter().filter(|&c| !legend.knows_char(c)).find(separates);
    let within = |cols: usize, longest: usize| {
        Size { rows: rows.len(), cols }.within(longest).map_err(|message| ParseError::new(lines[0].span(), message))
    };
    within(1, MAX_SIDE)?;
    let split = |separator: Separator, rows: &[Snippet<'a>]| {
        let cells: Cells<'a> = rows.iter().map(|&row| separator.cells(row)).collect();
        let cols = cells.iter().map(Vec::len).max().unwrap_or(0);
        within(cols, if cols < Separator::MAX_CELLS { MAX_SIDE } else { cols - 1 }).map(|()| cells)
    };
    if let Some(delimiter) = delimiter {
        return split(Separator::Delimiter(delimiter), lines);
    }
    if is_list_of_cells(&rows, legend) {
        return split(Separator::Spaces, &rows);
    }
    // Where floor is a space too, only a frame shows that every second character is no cell.
    let frame: Vec<&str> = rows[0].text.trim_end().splitn(2 * MAX_SIDE, ' ').collect();
    let is_spaced = frame.len() > 2
        && frame.iter().all(|cell| legend.is_wall(cell))
        && rows.iter().all(|row| row.text.chars().skip(1).step_by(2).all(|c| c == ' '));
    let step = 1 + usize::from(is_spaced);
    within(rows.iter().map(|row| row.text.trim_end().chars().count().div_ceil(step)).max().unwrap_or(0), MAX_SIDE)?;
    let cells = |row: Snippet<'a>| characters(row).step_by(step).take(MAX_SIDE).map(Snippet::trim).collect();
    Ok(rows.into_iter().map(cells).collect())
}

/// Whether every row has as many symbols between spaces, and some of those are floor, so that spaces are not.
fn is_list_of_cells(rows: &[Snippet<'_>], legend: &Legend<'_>) -> bool {
    let count = rows[0].text.split_whitespace().count();
    let is_cell = |cell: &str| cell.chars().count() == 1 || legend.knows(cell);
    let is_list =
        |row: &Snippet<'_>| row.text.split_whitespace().count() == count && row.text.split_whitespace().all(is_cell);
    let is_floor = |cell: &str| !legend.is_wall(cell) && !legend.is_end(cell);
    count > 1 && rows.iter().all(is_list) && rows.iter().any(|row| row.text.split_whitespace().any(is_floor))
}

/// Makes the rows equally long. Empty cells around them are floor only in a maze whose floor is empty.
pub(super) fn squared<'a>(mut rows: Cells<'a>, legend: &Legend<'_>) -> Result<Cells<'a>, ParseError> {
    let indent = |row: &[Snippet<'_>]| row.iter().take_while(|cell| cell.text.is_empty()).count();
    let end = |row: &[Snippet<'_>]| row.iter().rposition(|cell| !cell.text.is_empty()).map_or(0, |last| last + 1);
    let is_drawn_floor =
        |cell: &Snippet<'_>| !(cell.text.is_empty() || legend.is_wall(cell.text) || legend.is_end(cell.text));
    let has_empty_floor =
        rows.iter().any(|row| row[..end(row)].iter().skip(indent(row)).any(|cell| cell.text.is_empty()))
            || !rows.iter().flatten().any(is_drawn_floor);
    if !has_empty_floor {
        let is_inked = |row: &Vec<Snippet<'_>>| end(row) > 0;
        rows.truncate(rows.iter().rposition(is_inked).map_or(0, |last| last + 1));
        rows.drain(..rows.iter().position(is_inked).unwrap_or(0));
        let margin = rows.iter().map(|row| indent(row)).min().unwrap_or(0);
        rows.iter_mut().for_each(|row| *row = row[margin.min(end(row))..end(row)].to_vec());
    }
    // Spaces after the ends of only some rows are strays. An editor may also have dropped those that were floor.
    let is_even = rows.iter().all(|row| row.len() == rows[0].len());
    let cols = rows.iter().map(|row| if is_even { row.len() } else { end(row) }).max().unwrap_or(0);
    let mut place = Snippet { text: "", start: 0 };
    for row in &mut rows {
        place = row.first().copied().unwrap_or(place);
        if row.len() < cols && !has_empty_floor {
            let message = format!("this row has {} cells, and the widest has {cols}", row.len());
            return Err(ParseError::new(place.span(), message));
        }
        row.resize(cols, place.before(0));
    }
    Ok(rows)
}
