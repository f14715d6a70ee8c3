//! Boards in brackets: a list of rows of symbols, or a list of strings.

use super::Draft;
use super::alphabet::{Alphabet, Row, is_player};
use super::sketch::Sketch;
use crate::base::ParseError;
use crate::games::level_text::{Matrix, uneven_row};

/// The boards that a matrix holds. The other brackets of a program or of prose give none.
pub(super) fn read(matrix: Matrix<'_>, alphabet: Alphabet<'_>) -> Vec<Draft> {
    let is_board = |board: &Matrix<'_>| {
        let symbols = || board.cells().filter_map(|cell| alphabet.cell(cell.text));
        let is_large = board.rows.len() >= 3 && board.rows.iter().all(|row| row.cells.len() >= 3);
        // `2(#@)` is a run length.
        symbols().count() * 2 > board.cells().count()
            && (is_large
                || (board.rows.len() > 1 && symbols().any(is_player) && board.label.is_blank())
                || (board.bracket != '(' && symbols().any(is_player) && symbols().count() >= 3))
    };
    let draft = |board: Matrix<'_>| Draft::bounded(board.span, sketch(&board, alphabet), board.written(str::to_owned));
    matrix.into_boards(|text| alphabet.cell(text).is_some()).into_iter().filter(is_board).map(draft).collect()
}

fn sketch(board: &Matrix<'_>, alphabet: Alphabet<'_>) -> Result<Sketch, ParseError> {
    board.check_closed()?;
    let rows: Vec<Row> =
        board.rows.iter().map(|row| alphabet.row(row.cells.iter().copied())).collect::<Result<_, _>>()?;
    // A string may lack its last spaces, but a list that is short has lost a cell somewhere.
    if let Some(odd) = board.rows.iter().find(|row| !board.is_strings && row.cells.len() != rows[0].len()) {
        return Err(uneven_row(odd.span, odd.cells.len(), rows[0].len()));
    }
    Sketch::new(&rows, board.span)
}
