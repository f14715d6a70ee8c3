//! Loading levels from their files.

use std::cell::LazyCell;
use std::ops::RangeInclusive;
use std::path::Path;

use regex::Regex;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::Malformed;
use crate::base::{Diagnostic, Errors, ParseError, Source, counted};
use crate::games::Collection;
use crate::games::puzzle::{Controls, Game, OnIllegal, ParsedLevel, Puzzle, Settings};

/// A valid level under one course's rules.
pub(crate) struct Level {
    /// The path as given.
    pub(crate) file: String,
    /// Its position in the file, from 1.
    pub(crate) number: usize,
    pub(crate) id: String,
    pub(crate) game: &'static dyn Game,
    pub(crate) puzzle: Box<dyn Puzzle>,
    /// The level as a file of its own, in the format that it was written in.
    pub(crate) text: String,
    /// Stands for the board and the rules that its optimum depends on.
    pub(crate) hash: String,
    pub(crate) max_length: Option<u64>,
    pub(crate) on_illegal: OnIllegal,
    pub(crate) malformed: Malformed,
    pub(crate) extract: Option<Regex>,
    settings: Settings,
    given: Option<GivenFile>,
    /// Of its whole file, of its own text, and of its given file.
    digests: Vec<TextDigest>,
}

/// Stands for a text without its spaces and line ends.
#[derive(Clone, Copy, PartialEq, Eq)]
struct TextDigest {
    length: usize,
    hash: blake3::Hash,
}

fn is_visible(byte: u8) -> bool {
    byte > b' '
}

impl TextDigest {
    fn of(text: &str) -> Self {
        // Every byte is written and a space is then written over, which spares a mispredicted branch for each word.
        let (mut bytes, mut length) = (vec![0; text.len()], 0);
        for byte in text.bytes() {
            bytes[length] = byte;
            length += usize::from(is_visible(byte));
        }
        Self { length, hash: blake3::hash(&bytes[..length]) }
    }
}

/// The course's own file for a level that was redrawn for `grade`, which never parses it.
pub(crate) struct GivenFile {
    pub(crate) path: String,
    pub(crate) bytes: Vec<u8>,
}

impl Level {
    /// The place of the first of `levels` that `text` is a copy of, or whose file it is a copy of.
    pub(crate) fn copied_by<'a>(text: &str, mut levels: impl Iterator<Item = &'a Self>) -> Option<usize> {
        // Nearly every answer differs in length, and then needs no hash.
        let length = text.bytes().filter(|&byte| is_visible(byte)).count();
        let digest = LazyCell::new(|| TextDigest::of(text));
        levels.position(|level| level.digests.iter().any(|own| own.length == length && *own == *digest))
    }

    /// Whether plain moves read the same on both levels.
    pub(crate) fn reads_moves_like(&self, other: &Self) -> bool {
        self.puzzle.action_set().controls() == Controls::Arrows
            && (self.game.name(), &self.settings) == (other.game.name(), &other.settings)
            && self.extract.as_ref().map(Regex::as_str) == other.extract.as_ref().map(Regex::as_str)
    }

    /// A name for [`Level::text`] that settles its game the way that its own file's did.
    pub(crate) fn file_name(&self, stem: &str) -> String {
        let extension = Path::new(&self.file).extension().and_then(|extension| extension.to_str());
        format!("{stem}.{}", extension.unwrap_or(self.game.extensions()[0]))
    }

    pub(crate) fn given(&self) -> Option<&GivenFile> {
        self.given.as_ref()
    }

    pub(crate) fn set_given(&mut self, file: GivenFile) {
        self.digests.push(TextDigest::of(Source::decode("", &file.bytes).text()));
        self.given = Some(file);
    }

    /// The name and the bytes of the file that students and their programs get.
    pub(crate) fn student_file(&self, stem: &str) -> (String, &[u8]) {
        let Some(given) = &self.given else { return (self.file_name(stem), self.text.as_bytes()) };
        let extension = Path::new(&given.path).extension().map(|extension| format!(".{}", extension.display()));
        (format!("{stem}{}", extension.unwrap_or_default()), &given.bytes)
    }
}

/// Levels, and what was odd about them.
#[derive(Default)]
pub(crate) struct LoadedLevels {
    pub(crate) levels: Vec<Level>,
    pub(crate) warnings: Vec<Diagnostic>,
}

/// Loads levels, without parsing a collection again for each address that points into it.
#[derive(Default)]
pub(crate) struct LevelFiles {
    pub(super) latest: Option<OpenFile>,
}

pub(super) struct OpenFile {
    pub(super) source: Source,
    pub(super) settings: Settings,
    digest: TextDigest,
    game: &'static dyn Game,
    /// `None` once handed out.
    pub(super) levels: Vec<Option<Result<ParsedLevel, ParseError>>>,
}

impl LevelFiles {
    /// Past this many broken levels in one file, more messages help nobody.
    const MAX_ERRORS: usize = 20;

    /// Levels from text that is already at hand.
    pub(crate) fn read(
        &mut self,
        source: Source,
        numbers: Option<RangeInclusive<usize>>,
        settings: &Settings,
    ) -> Result<LoadedLevels, Errors> {
        // An accent may be typed as a character of its own, which would be a cell of its own.
        let source = if is_nfc(source.text()) {
            source
        } else {
            Source::new(source.name(), &source.text().nfc().collect::<String>())
        };
        let Collection { game, levels } = Collection::read(&source, settings)?;
        let (digest, levels) = (TextDigest::of(source.text()), levels.into_iter().map(Some).collect());
        self.latest.insert(OpenFile { source, settings: settings.clone(), digest, game, levels }).take(numbers)
    }
}

impl OpenFile {
    pub(super) fn take(&mut self, numbers: Option<RangeInclusive<usize>>) -> Result<LoadedLevels, Errors> {
        let (file, count) = (self.source.name(), self.levels.len());
        let numbers = numbers.unwrap_or(1..=count);
        if numbers.is_empty() || *numbers.start() == 0 || *numbers.end() > count {
            let (first, last) = numbers.into_inner();
            let asked = if first == last { format!("level {first}") } else { format!("levels {first}-{last}") };
            let message = format!("cannot take {asked}: the file has {}, numbered from 1", counted(count, "level"));
            return Err(Diagnostic::about(file, message).into());
        }
        let stem =
            Path::new(if file == "-" { "stdin" } else { file }).file_stem().unwrap_or_default().to_string_lossy();
        let (mut reading, mut errors) = (LoadedLevels::default(), Vec::new());
        for number in numbers {
            match self.levels[number - 1].take() {
                Some(Ok(ParsedLevel { puzzle, text, max_length, warnings })) => {
                    let room = LevelFiles::MAX_ERRORS.saturating_sub(reading.warnings.len());
                    reading.warnings.extend(warnings.into_iter().take(room).map(|error| error.in_source(&self.source)));
                    reading.levels.push(Level {
                        file: file.to_owned(),
                        number,
                        id: if count == 1 { stem.to_string() } else { format!("{stem}-{number}") },
                        game: self.game,
                        hash: blake3::hash(puzzle.identity().as_bytes()).to_hex()[..32].to_owned(),
                        given: None,
                        digests: [self.digest]
                            .into_iter()
                            .chain((text != self.source.text()).then(|| TextDigest::of(&text)))
                            .collect(),
                        puzzle,
                        text,
                        max_length,
                        on_illegal: OnIllegal::default(),
                        malformed: Malformed::default(),
                        extract: None,
                        settings: self.settings.clone(),
                    });
                }
                Some(Err(error)) if errors.len() < LevelFiles::MAX_ERRORS => errors.push(error.in_source(&self.source)),
                _ => {}
            }
        }
        Errors::unless_empty(errors).map(|()| reading)
    }
}
