//! Saved games of Simon Tatham's Light Up. A move `L3,0` toggles the bulb at x 3, y 0, and `I3,0` a mark.

use std::collections::HashMap;

use super::{ParsedGrid, SavedBoard, links};
use crate::base::{ParseError, Snippet, Sorting, quoted};
use crate::games::level_text::{SavedGame, tokens};

/// The level and the bulbs on it when it was saved, or `None` if the file is in another format.
pub(super) fn read(file: Snippet<'_>) -> Option<Result<SavedBoard, ParseError>> {
    Some(SavedGame::read(file, "Light Up")?.and_then(|saved| level(file, &saved)))
}

fn level(file: Snippet<'_>, saved: &SavedGame<'_>) -> Result<SavedBoard, ParseError> {
    let level = ParsedGrid { text: saved.unplayed(), ..links::read_description(saved.size, saved.description)? };
    let mut bulbs = HashMap::new();
    // `S` starts the moves of the game's own solver.
    for step in saved.moves.iter().flat_map(|&moves| tokens(moves, |c| c == ';')).filter(|step| step.text != "S") {
        let Some((row, col)) = step.text.strip_prefix(['L', 'I']).and_then(|place| saved.row_col(place)) else {
            return Err(ParseError::new(step.span(), format!("{} is no move on this board", quoted(step.text))));
        };
        let cell = saved.size.cell(row, col);
        if bulbs.remove(&cell).is_none() && step.text.starts_with('L') {
            bulbs.insert(cell, step.span());
        }
    }
    let mut bulbs = Vec::from_iter(bulbs);
    bulbs.order_by_key(|&(cell, _)| cell);
    Ok(SavedBoard { level, span: file.span(), bulbs })
}
