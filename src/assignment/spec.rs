//! A spec file, key for key. Nothing here has been checked against the levels yet.

mod game_keys;

use std::collections::BTreeMap;
use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use unicode_normalization::UnicodeNormalization;

use self::game_keys::Splitter;
use super::{FileGlobs, LatePenalty, Part, Period, Program, Scoring, ZonedTime};
use crate::base::{Direction, Points, yaml};
use crate::games;
use crate::games::puzzle::{OnIllegal, Pattern, Settings, Symbols};

/// How much a student's report shows. Each level shows all that the one before it does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Feedback {
    /// Only what failed.
    Verdict,
    /// Boards and explanations, but no part of a solution.
    Hints,
    #[default]
    Full,
}

/// What the students' kit tells them about the levels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Reveal {
    /// Each level's optimum.
    #[default]
    Optimum,
    /// Only whether a plan is legal and solves the level.
    Nothing,
}

/// What an answer that cannot be read scores.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Malformed {
    /// Nothing until a person has looked, since it may be right in a notation that we lack.
    #[default]
    Open,
    Zero,
}

/// Declares a struct with its own optional keys, then the keys that a spec and its entries share.
/// `#[serde(flatten)]` would do this, but loses the position of errors.
macro_rules! with_rule_keys {
    ($(#[$meta:meta])* struct $name:ident { $($required:tt)* } optional { $($(#[$doc:meta])* $key:ident: $kind:ty,)* }) => {
        with_rule_keys!(@declare $(#[$meta])* $name { $($required)* } {
            $($(#[$doc])* $key: $kind,)*
            /// The points for each level. The default is 10.
            points: Points,
            /// The game of a file whose extension names none.
            game: GameName,
            /// Whether a blocked move fails the plan, or is skipped at a cost of 1.
            on_illegal: OnIllegal,
            /// Whether an answer that cannot be read is left open for review, or scores 0.
            malformed: Malformed,
            /// More names for moves. They win over the built-in ones.
            words: BTreeMap<String, Direction>,
            /// More phrases that claim that a level has no solution.
            claims: Vec<String>,
            /// The course's own characters, words or numbers for the cells of a board.
            symbols: Symbols,
            /// A regular expression whose groups pick the level out of its file.
            extract_level: Pattern,
            /// A regular expression that picks the plan out of other output.
            extract: Pattern,
        });

        impl $name {
            pub(crate) fn settings(&self) -> Settings {
                let words = self.words.iter().flatten().filter(|(word, _)| !word.is_empty());
                Settings {
                    game: self.game.map(|game| game.0),
                    declared: self.declared.clone(),
                    words: words.map(|(word, &direction)| (word.to_lowercase(), direction)).collect(),
                    claims: self.claims.iter().flatten().map(|claim| claim.to_lowercase()).collect(),
                    symbols: self.symbols.iter().flatten().map(|(text, &symbol)| (text.nfc().collect(), symbol)).collect(),
                    extract_level: self.extract_level.clone(),
                    course: Default::default(),
                }
            }
        }
    };
    (@declare $(#[$meta:meta])* $name:ident
        { $($(#[$attribute:meta])* $field:ident: $field_kind:ty,)* }
        { $($(#[$doc:meta])* $key:ident: $kind:ty,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, Default, Deserialize, Serialize, schemars::JsonSchema)]
        #[serde(deny_unknown_fields, remote = "Self")]
        #[schemars(!remote)]
        pub(crate) struct $name {
            $($(#[$attribute])* pub(crate) $field: $field_kind,)*
            $($(#[$doc])* #[serde(default, skip_serializing_if = "Option::is_none")] pub(crate) $key: Option<$kind>,)*
            /// The settings that games declare.
            #[serde(flatten, skip_deserializing)]
            #[schemars(skip)]
            pub(crate) declared: BTreeMap<String, serde_json::Value>,
        }

        // With `remote`, the derives make inherent functions, which these wrap.
        impl $name {
            fn from_map<'de, A: MapAccess<'de>>(entries: A) -> Result<Self, A::Error> {
                let (fields, mut declared) = (&[$(stringify!($field),)* $(stringify!($key),)*], BTreeMap::new());
                let own = Self::deserialize(MapAccessDeserializer::new(Splitter { entries, fields, found: &mut declared }))?;
                Ok(Self { declared, ..own })
            }
        }

        impl Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                Self::serialize(self, serializer)
            }
        }
    };
}

with_rule_keys! {
    /// An assignment for `grade`.
    struct Spec {
        /// The levels, by paths relative to this file.
        #[serde(default, deserialize_with = "yaml::one_or_many", skip_serializing_if = "Vec::is_empty")]
        #[schemars(schema_with = "super::schema::levels")]
        levels: Vec<LevelEntry>,
        /// Files and folders that the kit gives students to start from, by paths relative to this file.
        #[serde(default, deserialize_with = "yaml::one_or_many", skip_serializing_if = "Vec::is_empty")]
        skeleton: Vec<String>,
    } optional {
        /// The heading of the reports.
        title: String,
        /// What a plan earns that is longer than the best.
        scoring: Scoring,
        /// How much a student's report shows.
        feedback: Feedback,
        /// What the students' kit tells them: each level's optimum, or nothing.
        reveal: Reveal,
        /// Globs for handed-in files that hold no answer, such as a report.
        ignore: FileGlobs,
        /// The deadline, with its time zone.
        due: ZonedTime,
        /// How long after the deadline work still counts as on time.
        grace: Period,
        /// What lateness costs.
        late_penalty: LatePenalty,
        /// How `grade run` builds and starts each student's program.
        run: Program,
        /// Several things to grade on the same levels, such as one algorithm each.
        parts: Vec<Part>,
    }
}

with_rule_keys! {
    /// One or more levels, and what is special about them.
    struct LevelEntry {
        /// A file, a glob, `FILE:N` or `FILE:N-M`. `{student}` stands for each student's id.
        path: String,
        /// Versions that students had before a correction. A plan is graded on the one where it scores most.
        #[serde(default, deserialize_with = "yaml::one_or_many", skip_serializing_if = "Vec::is_empty")]
        earlier: Vec<String>,
    } optional {
        /// The level's name, in place of its file's.
        id: String,
        /// The file that students and their programs get, where `path` is the same board redrawn.
        given: String,
        /// The greatest cost that a plan may have.
        max_length: u64,
        /// The best known cost, for a level that cannot be proved.
        par: u64,
        /// Whether students see only their verdict and score on this level.
        hidden: bool,
    }
}

impl Spec {
    /// Writes these settings in, where there are any.
    pub(crate) fn adopt(&mut self, settings: &Settings) {
        self.game = settings.game.map(GameName).or(self.game);
        self.declared.extend(settings.declared.clone());
        self.extract_level = settings.extract_level.clone().or(self.extract_level.take());
        if !settings.symbols.is_empty() {
            self.symbols.get_or_insert_default().extend(settings.symbols.clone());
        }
        if !settings.words.is_empty() {
            self.words.get_or_insert_default().extend(settings.words.clone());
        }
    }
}

impl<'de> Deserialize<'de> for Spec {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(SpecVisitor)
    }
}

struct SpecVisitor;

impl<'de> Visitor<'de> for SpecVisitor {
    type Value = Spec;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("struct Spec")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Spec, A::Error> {
        Spec::from_map(map)
    }
}

impl<'de> Deserialize<'de> for LevelEntry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(EntryVisitor)
    }
}

struct EntryVisitor;

impl<'de> Visitor<'de> for EntryVisitor {
    type Value = LevelEntry;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a path, or a map with `path`")
    }

    fn visit_str<E: de::Error>(self, path: &str) -> Result<LevelEntry, E> {
        Ok(LevelEntry { path: path.to_owned(), ..LevelEntry::default() })
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<LevelEntry, A::Error> {
        LevelEntry::from_map(map)
    }
}

/// The name of a game in the registry.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct GameName(&'static str);

yaml::single_value!(GameName, |name| games::named(name).map(|game| Self(game.name())));
