//! Saved games of Simon Tatham's Fifteen. A move `M2,0` takes the blank in a straight line to x 2, y 0.

use super::ParsedTiles;
use crate::base::{Direction, ParseError, Snippet, quoted};
use crate::games::level_text::SavedGame;
use crate::games::puzzle::{Plan, Step};
use crate::games::tiles::board::{Board, blank_cell, check_size, check_tiles};
use crate::games::tiles::goals;
use crate::games::tiles::settings::Goal;

const GAME: &str = "Fifteen";

/// `None` if the file is in another format. The game always ends with the blank last.
pub(super) fn read_level(file: Snippet<'_>) -> Option<Result<ParsedTiles, ParseError>> {
    Some(SavedGame::read(file, GAME)?.and_then(|saved| {
        let level = ParsedTiles::new(saved.size, start(&saved)?, saved.description.span());
        Ok(ParsedTiles { goal: Some(goals::arrange(Goal::BlankLast, saved.size)), text: saved.unplayed(), ..level })
    }))
}

/// The blank's moves in a saved game of this board, or `None` if the text is in another format.
pub(in crate::games::tiles) fn saved_moves(text: Snippet<'_>, board: &Board) -> Option<Result<Plan, ParseError>> {
    Some(SavedGame::read(text, GAME)?.and_then(|saved| moves(&saved, board)))
}

fn start(saved: &SavedGame<'_>) -> Result<Vec<u16>, ParseError> {
    let error = |message: String| ParseError::new(saved.description.span(), message);
    check_size(saved.size).map_err(error)?;
    let tiles: Vec<u16> = saved.description.text.split(',').map(|tile| tile.parse().unwrap_or(u16::MAX)).collect();
    check_tiles(saved.size, &tiles).map_err(|fault| error(format!("the board {fault}")))?;
    Ok(tiles)
}

fn moves(saved: &SavedGame<'_>, board: &Board) -> Result<Plan, ParseError> {
    let size = board.size();
    if saved.size != size || start(saved)? != board.start() {
        return Err(ParseError::new(saved.description.span(), "this saved game is of another board"));
    }
    let (mut row, mut col) = size.row_col(blank_cell(board.start()));
    let mut moves = Plan::default();
    for step in &saved.moves {
        let place = step.text.strip_prefix('M').and_then(|place| saved.row_col(place));
        let Some((y, x)) = place.filter(|&(y, x)| (y == row) != (x == col)) else {
            return Err(ParseError::new(step.span(), format!("{} is no slide on this board", quoted(step.text))));
        };
        let direction = match (y < row, y > row, x < col) {
            (true, ..) => Direction::Up,
            (_, true, _) => Direction::Down,
            (.., true) => Direction::Left,
            _ => Direction::Right,
        };
        (0..y.abs_diff(row) + x.abs_diff(col)).try_for_each(|_| moves.push(Step::going(direction), step.span()))?;
        (row, col) = (y, x);
    }
    Ok(moves)
}
