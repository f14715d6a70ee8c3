//! Finds the steps in one line, with the label before them and any remark after them.

use super::Notation;
use super::tokens::Kind;
use super::vocabulary::{MAX_LABEL, term_of};
use crate::base::Snippet;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Clear,
    /// Words follow with nothing to set them off, as in `rRR was found by BFS`.
    Sentence,
    /// Words that name steps are strewn through prose.
    Prose,
    /// There are near misses, and no step.
    NearMiss,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Field<'a> {
    /// Empty if there is none.
    pub(super) label: Snippet<'a>,
    /// Whether the label ends in a colon.
    pub(super) has_colon: bool,
    pub(super) steps: Snippet<'a>,
    /// How many steps are written, before run lengths are expanded.
    pub(super) count: usize,
    pub(super) form: Form,
    /// The text after the steps, from its first word on.
    pub(super) remark: Option<Snippet<'a>>,
    /// A sign or a word that stands like one of the steps.
    pub(super) stray: Option<Snippet<'a>>,
    /// Whether it has more signs than would separate its steps.
    pub(super) has_spare_signs: bool,
}

/// Signs that are never steps.
const PUNCTUATION: &str = ",;.'\"`-_|/\\“”‘’–—\u{fe0f}";
/// Signs that are no steps where they touch a word, as in `**Up**`.
const EMPHASIS: [char; 5] = ['*', '#', '~', '!', '&'];
/// Signs that point back or aside, and so cannot be a separator or a prompt.
const NO_SEPARATORS: &str = "<^←↑↓";

/// A field being read. Positions are bytes of the line.
#[derive(Default)]
struct Draft<'a> {
    label_start: usize,
    label_end: usize,
    has_colon: bool,
    steps_end: usize,
    count: usize,
    step_tokens: usize,
    near_misses: usize,
    /// Unknown words between steps.
    words_among: usize,
    /// The first unknown word since the last step, how many there are, and where the last of them ends.
    trailer: Option<(Snippet<'a>, usize, usize)>,
    /// The end of the last colon in the trailer, which is then the next field's label.
    next_label_end: Option<usize>,
    /// The signs since the last step that could be steps too.
    signs: Vec<Snippet<'a>>,
    /// The first sign between the first two steps. If it stands between all of them, it is a separator.
    separator: Option<Snippet<'a>>,
    has_spare_signs: bool,
    stray: Option<Snippet<'a>>,
}

/// The fields of `line`. Most lines have one or none; `BFS: rR, DFS: durR` has two.
pub(super) fn fields<'a>(line: Snippet<'a>, notation: &'a dyn Notation) -> Vec<Field<'a>> {
    let (mut found, mut draft, is_plain) = (Vec::new(), Draft::default(), |c: &char| !EMPHASIS.contains(c));
    let is_punctuation = |sign: Snippet<'_>| {
        let (before, after) = line.text.split_at(sign.start - line.start);
        let sides = [before.chars().rev().take(4).find(is_plain), after.chars().take(4).find(is_plain)];
        let touches_word = sides.into_iter().flatten().any(|c| c.is_alphanumeric() || ":`".contains(c));
        PUNCTUATION.contains(sign.text) || sign.text.starts_with(EMPHASIS) && touches_word
    };
    let mut tokens =
        notation.tokens(line).filter(|&(kind, token)| kind != Kind::Sign || !is_punctuation(token)).peekable();
    while let Some((mut kind, token)) = tokens.next() {
        let (start, end) = (token.start - line.start, token.span().end - line.start);
        let next = tokens.peek().map(|&(kind, _)| kind);
        let is_alone = draft.step_tokens == 0 && line.after(end).text.starts_with(' ');
        let follows_step = draft.step_tokens > 0 && draft.trailer.is_none();
        // `LURD: rRR` has a label that spells steps.
        let is_label = next == Some(Kind::Colon)
            && match kind {
                Kind::Steps(count) => draft.step_tokens == 0 && notation.could_be_name(token, count),
                _ => matches!(kind, Kind::Filler | Kind::NearMiss),
            };
        if is_label || kind == Kind::NearMiss && !follows_step && next == Some(Kind::Word) {
            kind = Kind::Word;
        }
        match kind {
            Kind::Steps(_) | Kind::NearMiss => {
                if let Some(label_end) = draft.next_label_end {
                    found.push(draft.finish(line));
                    let words_end = draft.trailer.map_or(0, |(.., end)| end);
                    let (label_end, has_colon) = (label_end.max(words_end), label_end > words_end);
                    draft = Draft { label_start: draft.steps_end, label_end, has_colon, ..Draft::default() };
                }
                draft.take_steps(kind, token, end);
            }
            Kind::Word if draft.step_tokens == 0 => {
                draft = Draft { label_start: draft.label_start, label_end: end, ..Draft::default() }
            }
            // The 11 of `h=11 Up`.
            Kind::Number if draft.has_colon && draft.label_end == start && is_alone => draft.label_end = end,
            Kind::Word => {
                let (first, count, _) = draft.trailer.unwrap_or((token, 0, 0));
                draft.trailer = Some((first, count + 1, end));
            }
            Kind::Colon if draft.step_tokens == 0 && draft.label_end > 0 => {
                (draft.label_end, draft.has_colon) = (end, true)
            }
            Kind::Colon if draft.trailer.is_some() => draft.next_label_end = Some(end),
            Kind::Colon if line.slice(draft.steps_end, start).text.len() < 2 && follows_step => draft.signs.push(token),
            Kind::Sign if draft.trailer.is_none() => draft.signs.push(token),
            Kind::Number | Kind::Close
                if draft.trailer.is_none() && (start == draft.steps_end || kind == Kind::Close) =>
            {
                draft.steps_end = end;
            }
            _ => {}
        }
    }
    found.extend((draft.step_tokens > 0).then(|| draft.finish(line)));
    found
}

impl<'a> Draft<'a> {
    fn take_steps(&mut self, kind: Kind, token: Snippet<'a>, end: usize) {
        self.words_among += self.trailer.take().map_or(0, |(_, words, _)| words);
        self.count += if let Kind::Steps(count) = kind { count } else { 1 };
        self.near_misses += usize::from(kind == Kind::NearMiss);
        self.step_tokens += 1;
        self.steps_end = end;
        self.has_spare_signs |= self.signs.len() > 1;
        let sign = self.signs.drain(..).next();
        self.separator = if self.step_tokens == 2 { sign } else { self.separator };
        let is_regular = match sign {
            Some(sign) if NO_SEPARATORS.contains(sign.text) => false,
            // A prompt or a bullet stands apart.
            Some(sign) if self.step_tokens == 1 => sign.span().end < token.start,
            _ => {
                let separator = self.separator.map(|sign| sign.text);
                separator == sign.map(|sign| sign.text) && (separator.is_none() || self.count == self.step_tokens)
            }
        };
        self.stray = self.stray.or(sign.or(self.separator).filter(|_| !is_regular));
    }

    fn finish(&self, line: Snippet<'a>) -> Field<'a> {
        let unseparated = self.trailer.map(|(word, ..)| word).filter(|word| {
            let between = line.slice(self.steps_end, word.start - line.start).text;
            let is_next_label = self.next_label_end.is_some() && (self.count > 2 || between.contains([',', ';', '|']));
            !is_next_label && !between.contains(|c: char| c.is_ascii_digit() || "([<\t".contains(c))
        });
        let form = match unseparated {
            _ if self.near_misses == self.count => Form::NearMiss,
            _ if self.words_among >= self.step_tokens => Form::Prose,
            Some(word) if term_of(word.text) != Some(super::Term::Statistic) => Form::Sentence,
            _ => Form::Clear,
        };
        let ends_list = unseparated.filter(|word| self.step_tokens > 1 && term_of(word.text).is_none());
        let is_separator = |sign: &Snippet<'_>| self.separator.is_some_and(|separator| separator.text == sign.text);
        let last_arrow =
            self.signs.first().copied().filter(|sign| "<>^←→↑↓".contains(sign.text) && !is_separator(sign));
        // Of `Steps: 3, Path:` only the last part labels the steps.
        let label = line.slice(self.label_start, self.label_end);
        let label = label.after(label.text.ceil_char_boundary(label.text.len().saturating_sub(MAX_LABEL)));
        let words = label.text.trim_end_matches(|c: char| !c.is_alphabetic());
        let is_in_aside = words.rfind('(') > words.rfind(')');
        let last_part = words.rfind([',', ';', '|', '?', ':']).filter(|_| self.has_colon && !is_in_aside);
        Field {
            label: label.after(last_part.map_or(0, |at| at + 1)),
            has_colon: self.has_colon,
            steps: line.slice(self.label_end, if self.trailer.is_some() { self.steps_end } else { line.text.len() }),
            count: self.count,
            form,
            has_spare_signs: self.has_spare_signs || !self.signs.is_empty(),
            remark: self.trailer.map(|(word, ..)| line.after(word.start - line.start)),
            stray: self.stray.or(ends_list).or(last_arrow.filter(|_| self.trailer.is_none())),
        }
    }
}
