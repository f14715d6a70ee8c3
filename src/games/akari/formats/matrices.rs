//! Boards in brackets, as programs hold them.

use super::rows::{Alphabet, Cell, Mark, Row, WHITE, size_of, without_solution};
use super::{Draft, ParsedGrid};
use crate::base::{ParseError, Snippet};
use crate::games::level_text::{Matrix, MatrixRow};

/// The parts of a matrix that are mostly Akari's symbols, each with its rows. Lists of pairs are left out.
pub(super) fn boards<'a>(
    matrix: Matrix<'a>,
    file: Snippet<'a>,
    alphabet: &Alphabet,
) -> Vec<(Matrix<'a>, Vec<Row<'a>>)> {
    let row = |row: &MatrixRow<'a>| Row {
        line: file.slice(row.span.start - file.start, row.span.end - file.start),
        cells: row.cells.iter().map(|&text| Cell { mark: alphabet.mark(text.text, true), text }).collect(),
    };
    let board = |board: Matrix<'a>| {
        let known = board.cells().filter(|cell| alphabet.mark(cell.text, true).is_some()).count();
        let is_numbers = board.cells().all(|cell| cell.text.parse::<u32>().is_ok());
        let is_pairs = is_numbers && board.rows.iter().all(|row| row.cells.len() <= 2) && board.bracket != '{';
        let rows: Vec<_> =
            (known * 2 > board.cells().count() && !is_pairs).then(|| board.rows.iter().map(row).collect())?;
        let is_remark = matches!(&rows[..], [only] if board.bracket == '(' || only.cells.len() < 2 || !only.is_clean() || !only.has(WHITE));
        (!is_remark).then_some((board, rows))
    };
    let is_symbol = |text: &str| alphabet.mark(text, true).is_some() && !text.starts_with(['#', 'B', 'b']);
    matrix.into_boards(is_symbol).into_iter().filter_map(board).collect()
}

pub(super) fn read<'a>(matrix: Matrix<'a>, file: Snippet<'a>, alphabet: &'a Alphabet) -> Vec<Draft> {
    let draft = |(board, rows): (Matrix<'a>, Vec<Row<'a>>)| Draft {
        span: board.span,
        level: level(&board, &rows, alphabet),
        is_open: [!board.is_nested; 2],
    };
    boards(matrix, file, alphabet).into_iter().map(draft).collect()
}

fn level<'a>(board: &Matrix<'a>, rows: &[Row<'a>], alphabet: &'a Alphabet) -> Result<ParsedGrid, ParseError> {
    board.check_closed()?;
    let size = size_of(rows, board.span)?;
    if !rows.iter().any(|row| row.has(WHITE) || row.has(Mark::Bulb)) {
        let message = "as Akari, this matrix has no white cell; a spec's `symbols:` can say what its numbers stand for";
        return Err(ParseError::new(board.span, message));
    }
    ParsedGrid::of_rows(size, rows, board.written(without_solution(rows, alphabet, true)), board.span)
}
