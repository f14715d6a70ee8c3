//! Turns a level file into levels of this game.

use super::board::{Board, check_tiles};
use super::formats::{Blanks, ParsedTiles};
use super::settings::{Goal, GoalSetting, Weights};
use super::{Tiles, TilesPuzzle, formats, goals};
use crate::base::{ParseError, Size, Snippet};
use crate::games::puzzle::{Declaration, Game, ParsedLevel, Settings};

impl Game for Tiles {
    fn name(&self) -> &'static str {
        "tiles"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["tiles"]
    }

    fn settings(&self) -> &'static [Declaration] {
        super::settings::ALL
    }

    fn read_levels(&self, file: Snippet<'_>, settings: &Settings) -> Vec<Result<ParsedLevel, ParseError>> {
        let level = |level: Result<ParsedTiles, ParseError>| {
            let ParsedTiles { size, start, goal, max_length, span, text, warnings } = level?;
            let goal = goal.map_or_else(|| goal_of(settings, size), Ok);
            let board = goal.and_then(|goal| weighted(Board::new(size, start, goal)?, settings));
            let puzzle = TilesPuzzle::new(board.map_err(|message| ParseError::new(span, message))?, settings);
            Ok(ParsedLevel { max_length, warnings, ..ParsedLevel::new(puzzle, text) })
        };
        formats::read_levels(file, &Blanks::new(settings)).into_iter().map(level).collect()
    }

    fn resemblance(&self, file: Snippet<'_>, settings: &Settings) -> usize {
        formats::resemblance(file, &Blanks::new(settings))
    }
}

/// The goal of a board that draws none.
///
/// # Errors
/// Why the tiles of the `goal` setting do not fit a board of this size.
pub(super) fn goal_of(settings: &Settings, size: Size) -> Result<Vec<u16>, String> {
    match settings.get().unwrap_or(GoalSetting::Named(Goal::BlankLast)) {
        GoalSetting::Named(goal) => Ok(goals::arrange(goal, size)),
        GoalSetting::Tiles(tiles) => {
            check_tiles(size, &tiles).map(|()| tiles).map_err(|fault| format!("the spec's `goal` {fault}"))
        }
    }
}

/// The board with the costs that the `weights` setting gives its tiles.
///
/// # Errors
/// Why the setting does not fit the board.
pub(super) fn weighted(board: Board, settings: &Settings) -> Result<Board, String> {
    match settings.get() {
        None | Some(Weights::None) => Ok(board),
        Some(Weights::Face) => Ok(board.with_face_weights()),
        Some(Weights::Tiles(costs)) => board.with_weights(costs.iter().map(|(&tile, &cost)| (tile, cost))),
    }
}
