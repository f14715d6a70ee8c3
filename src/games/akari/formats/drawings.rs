//! The boards that an answer draws: lines of the level's shape. Its walls show what unknown symbols mean.

use std::collections::HashSet;

use super::rows::{Alphabet, Cell, Mark, WALL, WHITE};
use super::{SavedBoard, matrices, saved_game};
use crate::base::{ParseError, Snippet, Span};
use crate::games::akari::board::{Board, Square};
use crate::games::level_text::{Part, characters, split_at_matrices};

/// A board drawn in a plan: where it stands, and each bulb's cell and place, in reading order.
pub(in crate::games::akari) struct Drawing {
    pub(in crate::games::akari) span: Span,
    /// Whether it has the level's walls, and on its other cells only white and one symbol for bulbs.
    pub(in crate::games::akari) is_plain: bool,
    /// Whether the spec or our defaults name each of its symbols.
    pub(in crate::games::akari) is_known: bool,
    pub(in crate::games::akari) bulbs: Vec<(usize, Span)>,
}

/// The boards of the level's size that a plan file draws, in order.
///
/// # Errors
/// If a saved game is broken, or has another size.
pub(in crate::games::akari) fn read_drawings(
    text: Snippet<'_>,
    level: &Board,
    alphabet: &Alphabet,
) -> Result<Vec<Drawing>, ParseError> {
    let (size, mut drawings) = (level.size(), Vec::new());
    if let Some(SavedBoard { level: saved, span, bulbs }) = saved_game(text).transpose()? {
        if saved.board.size() != size {
            let message = format!("this board is {}, but the level is {size}", saved.board.size());
            return Err(ParseError::new(span, message));
        }
        return Ok(vec![Drawing { span, is_plain: true, is_known: true, bulbs }]);
    }
    let is_frame = |line: &str| line.contains("+-") && line.chars().all(|c| "+- ".contains(c)) || line.contains('─');
    for part in split_at_matrices(text, |matrix| matrices::boards(matrix, text, alphabet)) {
        let lines = match part {
            Part::Lines(lines) => lines.lines().filter(|line| !line.text.is_empty() && !is_frame(line.text)),
            Part::Board((matrix, rows)) => {
                let rows: Vec<_> = rows.into_iter().map(|row| (matrix.span, row.cells)).collect();
                drawings.extend(drawing(&rows, level, size.cols > 2));
                continue;
            }
        };
        let mut lines = lines.peekable();
        while lines.peek().is_some() {
            let run: Vec<_> = lines.by_ref().map_while(|line| row(line, size.cols, alphabet)).collect();
            // Rows that are left over are a title or a rule.
            let is_top = |&top: &usize| {
                run.get(top..top + size.rows).and_then(|rows| drawing(rows, level, false)).is_some_and(|it| it.is_plain)
            };
            let top = (0..run.len() % size.rows).find(is_top).unwrap_or(run.len() % size.rows);
            drawings.extend(run[top..].chunks(size.rows).filter_map(|rows| drawing(rows, level, false)));
        }
    }
    Ok(drawings)
}

/// A line's place and its cells, without spacing, a frame or a row number. White cells may be spaces.
fn row<'a>(line: Snippet<'a>, cols: usize, alphabet: &Alphabet) -> Option<(Span, Vec<Cell<'a>>)> {
    let mut packed = alphabet.row(line).map_or_else(Vec::new, |row| row.cells);
    packed.retain(|cell| !["│", "[", "]"].contains(&cell.text.text));
    if packed.len() == cols + 1 && packed[0].text.text.parse::<u8>().is_ok() {
        packed.remove(0);
    }
    let cell = |text: Snippet<'a>| Cell {
        mark: if text.text == " " { Some(WHITE) } else { alphabet.mark(text.text, false) },
        text,
    };
    let spaced = || characters(line).filter(|text| !"|│".contains(text.text)).take(cols + 1).map(cell).collect();
    Some((line.span(), if packed.len() == cols { packed } else { spaced() })).filter(|(_, cells)| cells.len() == cols)
}

/// A bulb that is drawn on a wall counts, so that the simulator can name the fault. Only with `has_codes` may a board
/// be all digits, since pairs of numbers look so.
fn drawing(rows: &[(Span, Vec<Cell<'_>>)], level: &Board, has_codes: bool) -> Option<Drawing> {
    let (size, is_number) = (level.size(), |cell: &Cell<'_>| cell.text.text.parse::<u8>().is_ok());
    (rows.len() == size.rows && rows.iter().all(|(_, cells)| cells.len() == size.cols)).then_some(())?;
    let cells = || rows.iter().flat_map(|(_, cells)| cells).zip(level.squares().iter().copied());
    let whites = || cells().filter(|&(_, square)| square == Square::White).map(|(cell, _)| cell);
    let symbols = |is_wanted: &dyn Fn(&Cell<'_>) -> bool| {
        HashSet::<&str>::from_iter(whites().filter(|cell| is_wanted(cell)).map(|cell| cell.text.text))
    };
    let (blanks, marks) = (symbols(&|cell| cell.mark == Some(WHITE)), symbols(&|cell| cell.mark != Some(WHITE)));
    let has_walls = cells().all(|(cell, square)| match (square, cell.mark) {
        (Square::White, mark) => !matches!(mark, Some(Mark::Square(Square::Clue(_)))),
        _ if marks.contains(cell.text.text) => false,
        (_, mark) => mark.map_or(square == Square::Wall, |mark| mark == WALL || mark == Mark::Square(square)),
    });
    let is_plain = has_walls && blanks.len() == 1 && marks.len() <= 1;
    // One symbol that stands only on white cells is the bulb, such as `B`, which is a wall in other courses.
    let is_bulb = |&(_, (cell, square)): &(usize, (&Cell<'_>, Square))| {
        cell.mark == Some(Mark::Bulb)
            || square == Square::White && (is_plain && cell.mark != Some(WHITE) || cell.text.text == "B")
    };
    let bulbs: Vec<_> = cells().enumerate().filter(is_bulb).map(|(at, (cell, _))| (at, cell.text.span())).collect();
    let is_known = cells().all(|(cell, _)| cell.mark.is_some());
    let is_board = is_known || has_walls && size.rows > 1 && !bulbs.is_empty();
    let span = Span { start: rows[0].0.start, end: rows[rows.len() - 1].0.end };
    (is_board && (has_codes || !whites().any(is_number))).then_some(Drawing { span, is_plain, is_known, bulbs })
}
