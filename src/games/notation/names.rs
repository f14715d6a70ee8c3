//! Plans that list named actions or states, such as `Ash, Birch, Fen`.

use std::borrow::Cow;
use std::collections::HashMap;
use std::hash::BuildHasher;
use std::rc::Rc;
use std::sync::{Arc, OnceLock};

use foldhash::quality::FixedState;
use unicode_normalization::UnicodeNormalization;

use super::scan::find_readings;
use super::spelling::Notation;
use super::tokens::{Kind, Token, Tokens};
use super::vocabulary::{Term, term_of};
use crate::base::{ParseError, Snippet, Span, quoted};
use crate::games::puzzle::{Confidence, Meaning, Plan, Readings, Step};

/// Words that programs print between the names, as in `Ash to Birch, 4 km`.
const FILLERS: [&str; 6] = ["from", "to", "via", "km", "miles", "node"];
/// Above the numbers that [`NameNotation::with_any_number`] reads.
const MAX_NUMBER: u32 = 1000;

/// The step that a name stands for has the name's place as its number.
#[derive(Clone)]
pub(in crate::games) struct NameNotation {
    names: Arc<[String]>,
    claims: Vec<String>,
    has_any_number: bool,
    /// Made when a plan is first read.
    index: Arc<OnceLock<Index>>,
}

struct Index {
    /// The hash of each name in lower case, with the name's place, in order. A graph may have millions.
    places: Vec<(u64, u32)>,
    /// What stands before and after the number in a name, in lower case, with the place of one such name.
    numbered: HashMap<(String, String), u32>,
    longest: usize,
    has_numbers: bool,
}

impl NameNotation {
    pub(in crate::games) fn new(names: Arc<[String]>, claims: &[String]) -> Self {
        Self { names, claims: claims.to_vec(), has_any_number: false, index: Arc::default() }
    }

    /// Where `B+1` is a name, `B+9` is then a step too, though one that is legal nowhere. Its number is past the names.
    pub(in crate::games) fn with_any_number(self) -> Self {
        Self { has_any_number: true, ..self }
    }

    pub(in crate::games) fn readings<'a>(&'a self, text: Snippet<'a>, drawn: &[Span]) -> Readings<'a> {
        find_readings(self, text, drawn)
    }

    pub(in crate::games) fn name(&self, step: Step) -> Cow<'_, str> {
        let (number, count) = (step.number() as usize, self.names.len().max(1));
        let name = self.names.get(number % count).map_or("?", String::as_str);
        match (number / count, around_number(name)) {
            (0, _) => name.into(),
            (times, Some((before, _, after))) if self.has_any_number => format!("{before}{}{after}", times - 1).into(),
            _ => "?".into(),
        }
    }

    pub(in crate::games) fn write(&self, steps: &[Step]) -> String {
        let names: Vec<_> = steps.iter().map(|&step| self.name(step)).collect();
        names.join(if names.iter().all(|name| name.chars().all(char::is_alphanumeric)) { " " } else { ", " })
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let names = || self.names.iter().map(|name| folded(name)).zip(0..);
            let mut places: Vec<(u64, u32)> = names().map(|(name, place)| (hash(&name), place)).collect();
            places.sort_unstable();
            let pattern = |(name, place): (Cow<'_, str>, u32)| {
                around_number(&name).map(|(before, _, after)| ((before.to_owned(), after.to_owned()), place))
            };
            let numbered = names().take_while(|_| self.has_any_number).filter_map(pattern).collect();
            // An accent that is typed as a character of its own takes more room, and so may another number.
            let width = |name: &String| if name.is_ascii() { name.len() } else { name.nfd().map(char::len_utf8).sum() };
            let longest = self.names.iter().map(width).max().unwrap_or(0) + 2 * usize::from(self.has_any_number);
            Index { places, numbered, longest, has_numbers: self.names.iter().any(|name| name.parse::<u64>().is_ok()) }
        })
    }

    /// The name as it is written, or else the only one that differs from it in letter case.
    fn step(&self, written: &str) -> Option<Step> {
        let (Index { places, numbered, .. }, lower) = (self.index(), folded(written));
        let key = hash(&lower);
        let hashed = places[places.partition_point(|&(own, _)| own < key)..].iter().take_while(|&&(own, _)| own == key);
        let name = |place: &u32| self.names[*place as usize].as_str();
        let alike: Vec<u32> = hashed.map(|&(_, place)| place).filter(|place| folded(name(place)) == lower).collect();
        let place = match alike[..] {
            [only] => only,
            [] if self.has_any_number => {
                let (before, number, after) = around_number(&lower)?;
                let place = numbered.get(&(before.to_owned(), after.to_owned()))?;
                (self.names.len() as u32).checked_mul(number + 1)?.checked_add(*place)?
            }
            _ => alike.into_iter().find(|place| name(place) == written)?,
        };
        Some(Step::numbered(place))
    }

    /// The steps of a token, which is one name or several of one character.
    fn steps<'a>(&'a self, token: Snippet<'a>) -> impl Iterator<Item = Option<(Step, Snippet<'a>)>> {
        let whole = self.step(token.text).map(|step| (step, token));
        let characters = token.text.char_indices().filter(move |_| whole.is_none());
        let characters = characters.map(move |(at, c)| token.slice(at, at + c.len_utf8()));
        whole.map(Some).into_iter().chain(characters.map(|name| Some((self.step(name.text)?, name))))
    }

    /// The width of the longest name that `text` starts with.
    fn name_width(&self, text: &str) -> Option<usize> {
        let is_cut = |end: usize| {
            !(text[..end].ends_with(char::is_alphanumeric) && text[end..].starts_with(char::is_alphanumeric))
        };
        let mut ends = (1..=text.len().min(self.index().longest)).rev().filter(|&end| text.is_char_boundary(end));
        ends.find(|&end| is_cut(end) && self.step(&text[..end]).is_some())
    }
}

fn folded(name: &str) -> Cow<'_, str> {
    match name.is_ascii() {
        true if name.contains(|c: char| c.is_ascii_uppercase()) => name.to_ascii_lowercase().into(),
        true => name.into(),
        false => name.to_lowercase().nfc().collect::<String>().into(),
    }
}

fn hash(name: &str) -> u64 {
    FixedState::default().hash_one(name)
}

/// The only number in a name that has a letter too, with the text on each side of it.
fn around_number(name: &str) -> Option<(&str, u32, &str)> {
    let (before, rest) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
    let after = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = &rest[..rest.len() - after.len()];
    // `B+01` may well mean `B+1`.
    let number = digits.parse().ok().filter(|&number: &u32| number < MAX_NUMBER && number.to_string() == digits)?;
    let is_only = name.contains(char::is_alphabetic) && !after.contains(|c: char| c.is_ascii_digit());
    is_only.then_some((before, number, after))
}

impl Notation for NameNotation {
    fn example(&self) -> String {
        "the names of its steps in order".to_owned()
    }

    fn claims(&self) -> &[String] {
        &self.claims
    }

    fn tokens<'a>(&'a self, line: Snippet<'a>) -> Box<dyn Iterator<Item = Token<'a>> + 'a> {
        let mut tokens = Tokens::new(line);
        Box::new(std::iter::from_fn(move || {
            let (kind, token) = tokens.next()?;
            let (before, after) = tokens.around(token);
            let is_numbering =
                kind == Kind::Numbering && (before.ends_with('#') || after.contains(char::is_alphanumeric));
            // `Path:` and `A*` are labels, whatever else has those names.
            let is_label =
                after.starts_with(':') && term_of(token.text).is_some() || token.text == "A" && after.starts_with('*');
            let width = self.name_width(&line.text[before.len()..]);
            if let Some(width) = width.filter(|&width| width > token.text.len() || !is_numbering && !is_label) {
                return Some((Kind::Steps(1), tokens.resize(token, width)));
            }
            if !matches!(kind, Kind::Word | Kind::Number) {
                return Some((kind, token));
            }
            let (_, word) = tokens.whole_word(token);
            Some(match (term_of(word.text), self.steps(word).map(|step| step.map(|_| 1)).sum()) {
                (Some(Term::Step | Term::Filler), _) => (Kind::Filler, word),
                (_, None) if !is_label && FILLERS.contains(&&*folded(word.text)) => (Kind::Filler, word),
                (None, Some(count)) if !is_label => (Kind::Steps(count), word),
                _ if kind == Kind::Number && word.text == token.text && !self.index().has_numbers => (kind, word),
                _ => (Kind::Word, word),
            })
        }))
    }

    /// A word such as `Ada`, where `a` and `d` are names.
    fn could_be_name(&self, steps: Snippet<'_>, count: usize) -> bool {
        let rest = steps.text.trim().strip_prefix(char::is_uppercase);
        count > 1 && rest.is_some_and(|rest| rest.chars().all(char::is_lowercase))
    }

    fn meanings<'a>(&'a self, text: Rc<[Snippet<'a>]>) -> Vec<Meaning<'a>> {
        let read = move |plan: &mut Plan| {
            for (kind, token) in text.iter().flat_map(|text| text.lines()).flat_map(|line| self.tokens(line)) {
                match kind {
                    Kind::Steps(_) => {
                        self.steps(token).flatten().try_for_each(|(step, name)| plan.push(step, name.span()))?
                    }
                    Kind::Word => {
                        return Err(ParseError::new(
                            token.span(),
                            format!("{} names nothing in this level", quoted(token.text)),
                        ));
                    }
                    _ => {}
                }
            }
            Ok(Confidence::Sure)
        };
        vec![Box::new(read)]
    }
}
