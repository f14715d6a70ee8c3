//! Cuts a file at the labels and headings that name a level or a part, such as `Level 1 solution:`.

use crate::base::{Snippet, Span};
use crate::games::notation::{Phrases, Term, Word, algorithm_names, term_at_start, words as words_of};

/// A label is at the start of its line, within this many bytes.
const MAX_LABEL: usize = 200;
/// Past these a file is a log or one long plan, and has no labels.
const MAX_LABELS: usize = 10_000;
const MAX_LINES: usize = 200_000;

/// The ids of levels or of parts, to be found among other words.
pub(super) struct Ids {
    places: Phrases<usize>,
    /// For each id, whether it names an algorithm.
    is_algorithm: Vec<bool>,
}

impl Ids {
    /// With `has_algorithms`, an id that names an algorithm answers to its other names too.
    pub(super) fn new<'a>(ids: impl Iterator<Item = &'a str>, has_algorithms: bool) -> Self {
        let ids: Vec<(&str, usize)> = ids.zip(0..).collect();
        let names = |id| algorithm_names(id).filter(|_| has_algorithms);
        let others = ids.iter().flat_map(|&(id, place)| names(id).into_iter().flatten().map(move |name| (name, place)));
        let is_algorithm = ids.iter().map(|(id, _)| names(id).is_some()).collect();
        Self { places: ids.iter().copied().chain(others).collect(), is_algorithm }
    }

    /// The last id that stands anywhere in `text`.
    pub(super) fn last_in(&self, text: &str) -> Option<usize> {
        self.places.find(&words_of(text).collect::<Vec<_>>()).filter_map(|(place, _)| place).last()
    }

    /// The only id whose last number is `number`.
    pub(super) fn numbered(&self, number: &str) -> Option<usize> {
        let has_number = |id: &[String]| {
            id.iter().rfind(|word| word.as_bytes()[0].is_ascii_digit()).is_some_and(|last| last == number)
        };
        let mut places = self.places.iter().filter(|(id, _)| has_number(id)).map(|&(_, place)| place);
        places.next().filter(|_| places.next().is_none())
    }

    /// Whether some id is this word and then a number.
    fn has_series(&self, word: &str) -> bool {
        self.places
            .iter()
            .any(|(id, _)| matches!(&id[..], [first, next, ..] if first == word && next.as_bytes()[0].is_ascii_digit()))
    }
}

/// Whether `words` start with one that may stand around a name in a label.
fn is_link(words: &[Word]) -> bool {
    matches!(term_at_start(words), Some((Term::Answer | Term::Link | Term::Level | Term::Filler, 1)))
}

/// Where the text starts under a label that is only an algorithm's name.
fn after_algorithm(field: Snippet<'_>) -> Option<usize> {
    let end = field.text.find(':').map_or(field.text.len(), |colon| colon + 1);
    let words = words_of(&field.text[..end]).take(8).filter(|word| !is_link(std::slice::from_ref(word)));
    algorithm_names(&words.map(|word| word.text).collect::<Vec<_>>().join(" ")).map(|_| field.start + end)
}

/// What a label says of the level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LevelLabel {
    /// By its id.
    Named(usize),
    /// As `Puzzle 2`, where one id has that number.
    Numbered(usize),
    /// By a bare number or letter, which could as well count steps or be one.
    Bare(usize),
    /// It has the shape of a level's label, but fits no id.
    Unknown,
}

impl LevelLabel {
    pub(super) fn place(self) -> Option<usize> {
        match self {
            Self::Named(place) | Self::Numbered(place) | Self::Bare(place) => Some(place),
            Self::Unknown => None,
        }
    }
}

/// The text from one label to the next. A label that names only a part keeps the level before it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Section {
    pub(super) level: Option<LevelLabel>,
    pub(super) part: Option<usize>,
    pub(super) span: Span,
}

pub(super) struct Labels<'a> {
    /// `None` to cut at parts alone.
    pub(super) levels: Option<&'a Ids>,
    pub(super) parts: &'a Ids,
}

impl Labels<'_> {
    /// The first section is what stands before any label.
    pub(super) fn sections(&self, text: Snippet<'_>) -> Vec<Section> {
        let sections = self.cut(text, true);
        // Under headings such as `Level 1`, bare numbers count steps.
        let is_heading = |it: &Section| matches!(it.level, Some(LevelLabel::Named(_) | LevelLabel::Numbered(_)));
        if sections.iter().any(is_heading) { self.cut(text, false) } else { sections }
    }

    /// A shortcut for bare plans: `line` is one word, and no id starts with it.
    fn cannot_be_label(&self, line: &str) -> bool {
        let is_word = self.parts.is_algorithm.is_empty() && line.bytes().all(|byte| byte.is_ascii_alphabetic());
        is_word && self.levels.is_some_and(|ids| !ids.places.could_start(line))
    }

    fn cut(&self, text: Snippet<'_>, takes_bare: bool) -> Vec<Section> {
        let whole = Section { level: None, part: None, span: text.span() };
        let mut sections = vec![whole];
        // Whichever kind of label comes first heads groups of the other kind.
        let mut parts_are_outer = None;
        for (count, line) in text.lines().enumerate().filter(|(_, line)| !self.cannot_be_label(line.text)) {
            for field in fields(line) {
                let label =
                    self.read(field).filter(|(level, ..)| takes_bare || !matches!(level, Some(LevelLabel::Bare(_))));
                // An algorithm that is no part ends the section of one that is, or its plan would earn that part's marks.
                let is_in_algorithm =
                    sections.last().and_then(|last| last.part).is_some_and(|part| self.parts.is_algorithm[part]);
                let other = || Some((None, None, Some(field).filter(|_| is_in_algorithm).and_then(after_algorithm)?));
                let Some((level, part, rest)) = label.or_else(other) else { continue };
                let parts_are_outer = *parts_are_outer.get_or_insert(level.is_none());
                let Some(last) = sections.last_mut() else { continue };
                let before = text.slice(last.span.start - text.start, field.start.max(last.span.start) - text.start);
                last.span = before.before(before.text.trim_end_matches([' ', ',', ';', '|']).len()).span();
                let (level, part) =
                    (level.or(last.level), part.or(last.part.filter(|_| parts_are_outer && level.is_some())));
                sections.push(Section { level, part, span: Span { start: rest, end: whole.span.end } });
            }
            if count > MAX_LINES || sections.len() > MAX_LABELS {
                return if takes_bare && count <= MAX_LINES { self.cut(text, false) } else { vec![whole] };
            }
        }
        if let [_, .., last] = &mut sections[..]
            && text.text.trim_start().starts_with('{')
        {
            last.span.end = (text.start + text.text.trim_end().trim_end_matches('}').len()).max(last.span.start);
        }
        sections
    }

    /// The level and the part that `field` starts by naming, and where the text under that label starts.
    fn read(&self, field: Snippet<'_>) -> Option<(Option<LevelLabel>, Option<usize>, usize)> {
        let head = &field.text[..field.text.floor_char_boundary(MAX_LABEL)];
        let colon = head.find(':');
        let mut words: Vec<Word> = words_of(&head[..colon.unwrap_or(head.len())]).take(16).collect();
        if self.levels.is_none() && colon.is_some() {
            // In `Algorithm: BFS` the part follows the colon.
            words = if words.chunks(1).all(is_link) { words_of(head).take(16).collect() } else { words };
        }
        let (mut level, mut part, mut at, mut end) = (None, None, 0, 0);
        while at < words.len() {
            let level_here =
                self.levels.filter(|_| level.is_none()).and_then(|ids| read_level(ids, &words[at..], head));
            let part_here = self.parts.places.at_start(&words[at..]).filter(|_| part.is_none());
            at += match (level_here, part_here) {
                (Some((found, length)), _) => level.replace(found).map_or(length, |_| length),
                (None, Some((found, length))) => part.replace(found).map_or(length, |_| length),
                _ if is_link(&words[at..]) => 1,
                _ => break,
            };
            end = words[at - 1].end;
        }
        if level.is_none() && part.is_none() {
            return None;
        }
        let rest = &head[end..];
        let rest = match colon.filter(|&colon| colon >= end) {
            // Other words before a colon make a statistic, unless they are an aside in brackets.
            Some(colon) if at == words.len() || rest.trim_start().starts_with('(') => colon + 1,
            Some(_) => return None,
            None if !rest.contains(char::is_alphanumeric) && rest.is_ascii() => head.len(),
            None if rest.starts_with(|c: char| c.is_alphanumeric()) => return None,
            None => head.len() - rest.trim_start_matches([' ', '\t', ',', ';', '=', '>', '.', ')', '|', '-']).len(),
        };
        // A plan that is commented out stays so.
        let is_comment = head.trim_start().starts_with(['#', ';', '/']) && !field.after(rest).is_blank();
        (!is_comment).then_some((level, part, field.start + rest))
    }
}

/// The level that `words` start by naming, and how many of them that takes.
fn read_level(ids: &Ids, words: &[Word], head: &str) -> Option<(LevelLabel, usize)> {
    let first = words.first()?;
    let is_set_off = head[first.end..].starts_with([':', '.', ')', '"', '\'']);
    match (ids.places.at_start(words), words.get(1)) {
        (Some((place, 1)), _) if first.is_number() => is_set_off.then_some((LevelLabel::Bare(place), 1)),
        (Some((place, 1)), _) if first.text.len() == 1 && !is_set_off => Some((LevelLabel::Bare(place), 1)),
        (Some((place, length)), _) => Some((LevelLabel::Named(place), length)),
        (None, Some(next)) if next.is_number() && term_at_start(words) == Some((Term::Level, 1)) => {
            Some((ids.numbered(&next.text).map_or(LevelLabel::Unknown, LevelLabel::Numbered), 2))
        }
        (None, Some(next)) if next.is_number() && ids.has_series(&first.text) => Some((LevelLabel::Unknown, 2)),
        _ if first.is_number() && is_set_off => Some((LevelLabel::Bare(ids.numbered(&first.text)?), 1)),
        _ => None,
    }
}

/// A line from its start, and then from the start of each later `label:` on it, as in one-line JSON.
fn fields(line: Snippet<'_>) -> impl Iterator<Item = Snippet<'_>> {
    let colons = || line.text.match_indices(':').map(|(at, _)| at).take(MAX_LABELS);
    let later = colons().zip(colons().skip(1)).filter_map(move |(before, colon)| {
        Some(line.after(before + line.text[before..colon].rfind([',', ';', '|'])? + 1))
    });
    std::iter::once(line).chain(later)
}
