//! Turns a level file into levels of this game.

use super::{Sokoban, SokobanPuzzle, formats};
use crate::base::{ParseError, Snippet};
use crate::games::puzzle::{Declaration, Game, ParsedLevel, Settings};

impl Game for Sokoban {
    fn name(&self) -> &'static str {
        "sokoban"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["xsb", "brd", "sok", "slc"]
    }

    fn settings(&self) -> &'static [Declaration] {
        super::settings::ALL
    }

    fn read_levels(&self, file: Snippet<'_>, settings: &Settings) -> Vec<Result<ParsedLevel, ParseError>> {
        let levels = formats::read(file, settings).into_iter();
        levels
            .map(|level| {
                let formats::ParsedBoard { board, text, warnings } = level?;
                Ok(ParsedLevel { warnings, ..ParsedLevel::new(SokobanPuzzle::new(board, settings), text) })
            })
            .collect()
    }

    fn resemblance(&self, file: Snippet<'_>, settings: &Settings) -> usize {
        formats::resemblance(file, settings)
    }
}
