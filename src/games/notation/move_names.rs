//! The names of moves: letters, English words, compass points, arrows, and a course's own.

use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;

use super::tokens::{Kind, Token, Tokens};
use super::vocabulary::{Term, term_of};
use crate::base::{Direction, Snippet};

const COMPASS: [(&str, Direction); 4] =
    [("north", Direction::Up), ("south", Direction::Down), ("west", Direction::Left), ("east", Direction::Right)];

/// Longer numbers after a letter are part of an id, such as `u7654321`.
const MAX_COUNT_DIGITS: usize = 3;

/// The built-in names for moves, under a course's own.
#[derive(Clone, Debug)]
pub(super) struct MoveNames {
    own: BTreeMap<String, Direction>,
}

impl MoveNames {
    pub(super) fn new(own: BTreeMap<String, Direction>) -> Self {
        // Accents are typed as one character or as two.
        let spellings = |(name, direction): (String, Direction)| {
            [(name.nfc().collect(), direction), (name.nfd().collect(), direction)]
        };
        Self { own: own.into_iter().flat_map(spellings).collect() }
    }

    /// With arrows as further names.
    pub(super) fn with_arrows(&self) -> Self {
        let arrows = ["^", "v", "<", ">", "↑", "↓", "←", "→"].into_iter().zip(Direction::ALL.into_iter().cycle());
        Self { own: arrows.map(|(arrow, direction)| (arrow.to_owned(), direction)).chain(self.own.clone()).collect() }
    }

    fn all(&self) -> impl Iterator<Item = (&str, Direction)> {
        let built_in = Direction::ALL.map(|direction| (direction.word(), direction));
        self.own.iter().map(|(word, &direction)| (word.as_str(), direction)).chain(built_in).chain(COMPASS)
    }

    /// The move that all of `word` names.
    #[inline(always)]
    pub(super) fn whole(&self, word: &str) -> Option<Direction> {
        if !self.own.is_empty()
            && let Some(direction) = self.own_whole(word)
        {
            return Some(direction);
        }
        let Some(direction) = Direction::from_letter(*word.as_bytes().first()?) else {
            return COMPASS.into_iter().find_map(|(name, way)| word.eq_ignore_ascii_case(name).then_some(way));
        };
        let (name, bytes) = (["up", "down", "left", "right"][direction as usize].as_bytes(), word.as_bytes());
        // The same steps for every name, because a branch on each line of a plan is mispredicted half the time.
        let letter = |text: &[u8], at: usize| text[at.min(text.len() - 1)] | 0x20;
        let is_name = (1..5).fold(bytes.len() == name.len(), |same, at| same & (letter(bytes, at) == letter(name, at)));
        ((bytes.len() == 1) | is_name).then_some(direction)
    }

    fn own_whole(&self, word: &str) -> Option<Direction> {
        self.own.get(&Some(word).filter(|word| word.len() < 256)?.to_lowercase()).copied()
    }

    /// A name that reads back as `direction`, the built-in letter if possible.
    pub(super) fn spell(&self, direction: Direction) -> String {
        let names = self.all().map(|(word, _)| word.to_owned());
        let letter = direction.letter().to_string();
        let mut names = [letter.clone()].into_iter().chain(names);
        names.find(|name| self.whole(name) == Some(direction)).unwrap_or(letter)
    }

    /// The course's shortest name for `direction`.
    pub(super) fn own_name(&self, direction: Direction) -> Option<&str> {
        let names = self.own.iter().filter(|&(_, &named)| named == direction);
        names.map(|(name, _)| name.as_str()).min_by_key(|name| name.chars().count())
    }

    /// The moves in a word, each with its text: one name, a string of letters, or names run together.
    pub(super) fn split<'a>(&'a self, word: Snippet<'a>) -> impl Iterator<Item = Option<(Direction, Snippet<'a>)>> {
        let (whole, is_letters, mut rest) =
            (self.whole(word.text), word.text.chars().all(|c| self.letter(c).is_some()), word);
        std::iter::from_fn(move || {
            let first = rest.text.chars().next()?;
            let found = match whole {
                Some(direction) => Some((direction, rest.text.len())),
                None if is_letters => self.letter(first).map(|direction| (direction, first.len_utf8())),
                None => self.longest_name(rest.text, |name| name.chars().nth(1).is_some()),
            };
            let text = rest.before(found.map_or(rest.text.len(), |(_, width)| width));
            rest = rest.after(text.text.len());
            Some(found.map(|(direction, _)| (direction, text)))
        })
    }

    /// Whether `line` is only the built-in letters, and too long to be a name.
    pub(super) fn is_long_string(&self, line: &str) -> bool {
        line.len() > 16 && self.own.is_empty() && line.bytes().all(|byte| Direction::from_letter(byte).is_some())
    }

    /// Whether an unknown word is a string of move letters with a few wrong ones.
    pub(super) fn is_spoiled_string(&self, word: &str) -> bool {
        let good = word.chars().filter(|&c| self.letter(c).is_some()).count();
        good >= 5 && good * 4 > word.chars().count() * 3
    }

    #[inline]
    pub(super) fn letter(&self, letter: char) -> Option<Direction> {
        if self.own.is_empty() {
            return Direction::from_letter(u8::try_from(letter).ok()?);
        }
        self.whole(letter.encode_utf8(&mut [0; 4]))
    }

    /// Whether `word` is one typing error away from a name. Too many words are that near to `east` and `west`.
    fn is_near_miss(&self, word: &str) -> bool {
        // One error changes the length by one character, of up to four bytes.
        let slack = if self.own.is_empty() && word.is_ascii() { 1 } else { 4 };
        (2..40).contains(&word.len())
            && self.all().any(|(name, direction)| {
                name.len() > 1
                    && !COMPASS.contains(&(name, direction))
                    && name.len().abs_diff(word.len()) <= slack
                    && strsim::damerau_levenshtein(&word.to_lowercase(), name) == 1
            })
    }

    fn longest_name(&self, text: &str, usable: impl Fn(&str) -> bool) -> Option<(Direction, usize)> {
        let starts_text = |name: &str| text.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name));
        let name = self.all().map(|(name, _)| name).filter(|name| usable(name) && starts_text(name));
        let name = name.max_by_key(|name| name.len())?;
        Some((self.whole(name)?, name.len()))
    }

    /// The width of a course's name that is not a plain word, such as `^` or `go up`.
    pub(super) fn sign_width(&self, text: &str) -> Option<usize> {
        if self.own.is_empty() {
            return None;
        }
        self.longest_name(text, |name| !name.chars().all(char::is_alphabetic)).map(|(_, width)| width)
    }

    /// The tokens of `line`, with its moves marked.
    pub(super) fn tokens<'a>(&'a self, line: Snippet<'a>) -> impl Iterator<Item = Token<'a>> {
        let mut tokens = Tokens::new(line);
        std::iter::from_fn(move || {
            let (kind, token) = tokens.next()?;
            Some(match self.sign_width(line.after(token.start - line.start).text) {
                Some(width) => (Kind::Steps(1), tokens.resize(token, width)),
                None if kind == Kind::Number && token.text.len() > 4 && is_check_letter(tokens.around(token).1) => {
                    tokens.whole_word(token)
                }
                None if kind == Kind::Word => self.word(token, &mut tokens),
                None => (kind, token),
            })
        })
    }

    fn word<'a>(&self, word: Snippet<'a>, tokens: &mut Tokens<'a>) -> Token<'a> {
        let (before, after) = tokens.around(word);
        let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
        let first_word = |text: &'a str| text.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
        let is_name = |text: &str| text.len() > 1 && self.whole(text).is_some();
        if let Some(count) = self.split(word).map(|found| found.map(|_| 1)).sum() {
            let is_id = digits(after) > MAX_COUNT_DIGITS
                && word.text.len() <= 3
                && !after[digits(after)..].starts_with(|c: char| c.is_alphabetic() || c == '(');
            // `Dr. Smith` and `D. R. Jones`.
            let surname = after.strip_prefix(". ").map(first_word).filter(|name| name.len() > 2 && !is_name(name));
            let is_initial = word.text.len() <= 2
                && [word.text, surname.unwrap_or_default()].iter().all(|text| text.starts_with(char::is_uppercase));
            // `D:\` and `I'd`.
            let is_part = after.starts_with(":\\") || before.ends_with('\\') || before.ends_with("I'");
            return if is_id || is_initial || is_part { tokens.whole_word(word) } else { (Kind::Steps(count), word) };
        }
        let is_filler = |text: &str| matches!(term_of(text), Some(Term::Step | Term::Filler));
        let is_times =
            word.text == "x" && (digits(after.trim_start()) > 0 || before.trim_end().ends_with(char::is_numeric));
        // `Compass.UP`, `Key::Left`.
        let is_type = after.strip_prefix('.').or(after.strip_prefix("::")).map(first_word).is_some_and(is_name);
        // `MoveUp`.
        let is_cut =
            |&at: &usize| word.text.split_at_checked(at).is_some_and(|(start, rest)| is_name(rest) && is_filler(start));
        if is_filler(word.text) || is_times || is_type {
            (Kind::Filler, word)
        } else if let Some(width) = (2..10).find(is_cut) {
            (Kind::Filler, tokens.resize(word, width))
        } else if digits(after) == 0 && (self.is_near_miss(word.text) || self.is_spoiled_string(word.text)) {
            (Kind::NearMiss, word)
        } else {
            tokens.whole_word(word)
        }
    }
}

/// Whether `text` starts like the end of the id `45678901D`.
fn is_check_letter(text: &str) -> bool {
    text.strip_prefix(char::is_uppercase).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
}
