//! Turns a level file into levels of this game.

use super::formats::Alphabet;
use super::{Akari, AkariPuzzle, formats};
use crate::base::{ParseError, Snippet};
use crate::games::notation::Axes;
use crate::games::puzzle::{Coordinates, Declaration, Game, Origin, ParsedLevel, Settings, declare};

impl Game for Akari {
    fn name(&self) -> &'static str {
        "akari"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["akari", "lup", "pzprv3"]
    }

    fn settings(&self) -> &'static [Declaration] {
        const { &[declare::<Coordinates>(), declare::<Origin>()] }
    }

    fn read_levels(&self, file: Snippet<'_>, settings: &Settings) -> Vec<Result<ParsedLevel, ParseError>> {
        let levels = formats::read(file, &Alphabet::new(settings), settings.game.is_some()).into_iter();
        levels
            .map(|level| {
                let formats::ParsedGrid { board, text, warnings, counts_from_bottom } = level?;
                let mut puzzle = AkariPuzzle::new(board, settings);
                if counts_from_bottom {
                    puzzle.notation.axes = Axes::from_bottom_left(puzzle.board.size());
                }
                Ok(ParsedLevel { warnings, ..ParsedLevel::new(puzzle, text) })
            })
            .collect()
    }

    fn resemblance(&self, file: Snippet<'_>, settings: &Settings) -> usize {
        formats::resemblance(file, &Alphabet::new(settings))
    }
}
