//! The rule settings that a course has chosen: those that all games share, and each game's own.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{CourseAccess, Setting};
use crate::base::{Direction, yaml};

/// What one of a course's own characters, words or numbers stands for on a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Symbol {
    Wall,
    Floor,
    Goal,
    Box,
    #[serde(alias = "box_on_goal", alias = "box on goal")]
    BoxOnGoal,
    Player,
    #[serde(alias = "player_on_goal", alias = "player on goal")]
    PlayerOnGoal,
    /// Floor that bears the player and no box.
    Fragile,
    #[serde(alias = "player_on_fragile", alias = "player on fragile")]
    PlayerOnFragile,
    /// Where a maze starts.
    Start,
    Blank,
    White,
    Bulb,
}

/// A course's own symbols, each a character, a word or a number.
pub(crate) type Symbols = BTreeMap<String, Symbol>;

/// A regular expression in which `^` and `$` match at each line.
#[derive(Clone, Debug)]
pub(crate) struct Pattern(pub(crate) regex::Regex);

impl Pattern {
    /// # Errors
    /// What is wrong with the expression.
    pub(crate) fn new(text: &str) -> Result<Self, String> {
        let built = regex::RegexBuilder::new(text).multi_line(true).size_limit(1 << 20).build();
        built.map(Self).map_err(|error| {
            let error = error.to_string();
            format!("not a regular expression: {}", error.rsplit("error: ").next().unwrap_or_default())
        })
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_str() == other.0.as_str()
    }
}

impl Eq for Pattern {}

yaml::single_value!(Pattern, Self::new, |pattern| pattern.0.to_string());

/// One layer of choices: a level's entry, the flags, or the top of a spec.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Settings {
    /// The game of a file whose extension names none.
    pub(crate) game: Option<&'static str>,
    /// The values of [`Setting`]s, as they were written. Some game can read each.
    pub(crate) declared: BTreeMap<String, Value>,
    /// More names for moves, in lower case.
    pub(crate) words: BTreeMap<String, Direction>,
    /// More phrases that claim that a level has no solution, in lower case.
    pub(crate) claims: Vec<String>,
    pub(crate) symbols: Symbols,
    /// Its groups pick the level out of a file.
    pub(crate) extract_level: Option<Pattern>,
    pub(crate) course: CourseAccess,
}

impl Settings {
    /// Just this choice.
    pub(crate) fn of(key: &str, value: impl Into<Value>) -> Self {
        Self { declared: [(key.to_owned(), value.into())].into(), ..Self::default() }
    }

    /// `None` if it was not chosen, or was in a form for another game.
    pub(crate) fn get<T: Setting>(&self) -> Option<T> {
        T::read(self.declared.get(T::KEY)?).ok()
    }

    /// These choices, with `weaker` filling the gaps.
    pub(crate) fn over(&self, weaker: &Self) -> Self {
        let mut all = weaker.clone();
        all.game = self.game.or(all.game);
        all.declared.extend(self.declared.clone());
        all.words.extend(self.words.clone());
        all.claims.extend_from_slice(&self.claims);
        all.symbols.extend(self.symbols.clone());
        Self { extract_level: self.extract_level.clone().or(all.extract_level), ..all }
    }
}
