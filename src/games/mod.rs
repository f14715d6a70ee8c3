//! The registry of games. Nothing outside this folder knows a game by name.

mod akari;
#[cfg(test)]
mod faulty;
mod graph;
pub(crate) mod keys;
mod level_text;
mod maze;
pub(crate) mod notation;
pub(crate) mod puzzle;
mod rules;
mod sokoban;
mod tiles;

use std::path::Path;

use crate::base::{Diagnostic, ParseError, Source, closest, listed};
use crate::games::puzzle::{Game, ParsedLevel, Settings};

pub(crate) static GAMES: &[&dyn Game] = &[
    &sokoban::Sokoban,
    &tiles::Tiles,
    &akari::Akari,
    &graph::Graph,
    &maze::Maze,
    &rules::Rules,
    #[cfg(test)]
    &faulty::Faulty,
];

/// The games that `init` makes levels of when it is told of none. Their settings can stand together in one spec.
pub(crate) fn starters() -> &'static [&'static dyn Game] {
    &GAMES[..3]
}

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    GAMES.iter().map(|game| game.name())
}

/// # Errors
/// A message that lists the games.
pub(crate) fn named(name: &str) -> Result<&'static dyn Game, String> {
    GAMES.iter().copied().find(|game| game.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
        let guess = closest(name, names()).map(|game| format!("; did you mean `{game}`?"));
        format!("unknown game `{name}`: the games are {}{}", listed(names(), 20), guess.unwrap_or_default())
    })
}

/// The game that a file extension settles.
pub(crate) fn with_extension(extension: &str) -> Option<&'static dyn Game> {
    let claims = |game: &&dyn Game| game.extensions().iter().any(|own| own.eq_ignore_ascii_case(extension));
    GAMES.iter().copied().find(claims)
}

/// The levels of one file, valid or not, in order. There is at least one.
pub(crate) struct Collection {
    pub(crate) game: &'static dyn Game,
    pub(crate) levels: Vec<Result<ParsedLevel, ParseError>>,
}

impl Collection {
    /// Settles the game by a setting of its own, else by extension, else by `game`, else by which game reads the file whole.
    pub(crate) fn read(source: &Source, settings: &Settings) -> Result<Self, Diagnostic> {
        let extension = Path::new(source.name()).extension().and_then(|extension| extension.to_str());
        let chosen = GAMES.iter().copied().find(|game| game.is_chosen_by(settings));
        let settled = chosen.or(extension.and_then(with_extension)).or_else(|| named(settings.game?).ok());
        let settings = &Settings { game: settled.map(Game::name), ..settings.clone() };
        let read = |game: &'static dyn Game| {
            let levels = match &settings.extract_level {
                Some(pattern) => level_text::read_extracted(game, source.whole(), &pattern.0, settings),
                None => game.read_levels(source.whole(), settings),
            };
            Some(Self { game, levels }).filter(|reading| !reading.levels.is_empty())
        };
        let mut readings: Vec<Self> = match settled {
            Some(game) => read(game).into_iter().collect(),
            None => GAMES.iter().copied().filter_map(read).collect(),
        };
        if settled.is_none()
            && !readings.iter().any(|reading| reading.validity().1)
            && level_text::is_walled_in(source.whole())
        {
            // Only Sokoban and mazes have a wall all round, whatever a course draws it with.
            readings.retain(|reading| [sokoban::Sokoban.name(), maze::Maze.name()].contains(&reading.game.name()));
            if readings.is_empty() {
                return Err(no_level(source, Some(&sokoban::Sokoban), settings));
            }
        }
        if readings.len() > 1 {
            readings = likeliest(readings, source, settings);
        }
        match readings.pop() {
            Some(mut only) if readings.is_empty() => {
                only.check(source, settings)?;
                let is_guess = settled.is_none() && only.levels.iter().all(Result::is_err);
                for error in only.levels.iter_mut().filter_map(|level| level.as_mut().err()).filter(|_| is_guess) {
                    error.message += &format!(" (read as {}; set `game` if it is another)", only.game.name());
                }
                Ok(only)
            }
            Some(last) => {
                let games = listed(readings.iter().chain([&last]).map(|reading| reading.game.name()), 20);
                let finding = Diagnostic::about(source.name(), format!("this file can be read as {games}"));
                Err(finding.help("name the game with --game, or `game:` in the spec"))
            }
            None => Err(no_level(source, settled, settings)),
        }
    }

    /// A game would take a value that it cannot read for no choice at all.
    fn check(&self, source: &Source, settings: &Settings) -> Result<(), Diagnostic> {
        for form in self.game.settings().iter().filter(|form| !form.skips_other_forms) {
            if let Some(value) = settings.declared.get(form.key).filter(|value| (form.check)(value).is_err()) {
                let message = format!("`{}: {value}` does not suit this {} level", form.key, self.game.name());
                let help = format!("{}. A setting that is for other levels goes in their entries", form.help);
                return Err(Diagnostic::about(source.name(), message).help(help));
            }
        }
        Ok(())
    }

    /// Whether all of its levels are valid, and whether any is.
    fn validity(&self) -> (bool, bool) {
        (self.levels.iter().all(Result::is_ok), self.levels.iter().any(Result::is_ok))
    }
}

/// The best of several games' readings. More than one comes back only if they are valid and as good as each other.
fn likeliest(readings: Vec<Collection>, source: &Source, settings: &Settings) -> Vec<Collection> {
    let mut scored: Vec<_> =
        readings.into_iter().map(|reading| (reading.game.resemblance(source.whole(), settings), reading)).collect();
    // A game that makes a level of a title line does not outrank one that fails on the real board.
    let most = scored.iter().map(|(resemblance, _)| *resemblance).max().unwrap_or(0);
    scored.retain(|(resemblance, _)| resemblance * 2 >= most);
    let rank = |(resemblance, reading): &(usize, Collection)| (reading.validity(), *resemblance);
    let best = scored.iter().map(rank).max();
    scored.retain(|reading| Some(rank(reading)) == best);
    if best.is_some_and(|((is_whole, _), _)| !is_whole) {
        scored.truncate(1);
    }
    scored.into_iter().map(|(_, reading)| reading).collect()
}

fn no_level(source: &Source, settled: Option<&dyn Game>, settings: &Settings) -> Diagnostic {
    let Some(line) = source.whole().lines().find(|line| !line.is_blank()) else {
        return Diagnostic::at(source, Some(source.whole().before(0).span()), "the file is empty");
    };
    let game = settled.map(|game| format!("{} ", game.name())).unwrap_or_default();
    let finding = |place: &str| Diagnostic::at(source, Some(line.span()), format!("found no {game}level in {place}"));
    match &settings.extract_level {
        Some(pattern) if !pattern.0.is_match(source.text()) => {
            Diagnostic::about(source.name(), "`extract_level` matches nothing in this file")
        }
        Some(_) => finding("what `extract_level` picks from this file"),
        None if level_text::has_grid(source.whole()) => finding("this file")
            .help("if the boards use a course's own characters, list them under `symbols:` in a spec"),
        None => {
            finding("this file").help("for a format of the course's own, see `extract_level` and `given` in the spec")
        }
    }
}
