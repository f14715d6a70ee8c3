//! Plans that give a pair of numbers for each cell: the bulbs of Akari, or a path through a maze.

use std::rc::Rc;

use super::{Axes, Kind, Notation, Term, Token, Tokens, term_of};
use crate::base::{ParseError, Snippet, Span, quoted};
use crate::games::puzzle::{Confidence, Meaning, Plan, Settings};

/// They may have a colon without being a label: `{"row": 0, "col": 3}`.
const AXES: [&str; 9] = ["row", "col", "column", "r", "c", "x", "y", "i", "j"];

/// A line's tokens without its signs, and with every number on its own.
fn lex(line: Snippet<'_>) -> impl Iterator<Item = Token<'_>> + Clone {
    let mut tokens = Tokens::new(line);
    std::iter::from_fn(move || {
        loop {
            let (kind, token) = tokens.next()?;
            let (before, after) = tokens.around(token);
            let is_negative = before.strip_suffix('-').is_some_and(|rest| !rest.ends_with(char::is_alphanumeric));
            let is_number_next = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
            return Some(match kind {
                Kind::Sign => continue,
                Kind::Word if AXES.iter().any(|axis| token.text.eq_ignore_ascii_case(axis)) => {
                    let colon = after.len() - after.trim_start_matches(['"', '\'', ' ', ':', '=']).len();
                    tokens.resize(token, token.text.len() + colon);
                    continue;
                }
                // `Place a bulb at Pos(0, 3)`.
                Kind::Word
                    if token.text == "a"
                        || after.starts_with('(')
                        || matches!(term_of(token.text), Some(Term::Step | Term::Filler)) =>
                {
                    (Kind::Filler, tokens.whole_word(token).1)
                }
                Kind::Number
                    if after.starts_with(char::is_alphabetic)
                        && !after.strip_prefix(['c', 'C']).is_some_and(is_number_next) =>
                {
                    tokens.whole_word(token)
                }
                Kind::Word | Kind::Figure => tokens.whole_word(token),
                Kind::Number if is_negative => (kind, line.slice(before.len() - 1, before.len() + token.text.len())),
                Kind::Numbering if before.ends_with(['(', '[']) && !after.contains(char::is_alphanumeric) => {
                    (Kind::Number, token)
                }
                _ => (kind, token),
            });
        }
    })
}

/// Whether `tokens` start with `(a, b)`.
fn starts_with_pair<'a>(tokens: impl Iterator<Item = Token<'a>>) -> bool {
    tokens.map(|(kind, _)| kind).take(4).eq([Kind::Open, Kind::Number, Kind::Number, Kind::Close])
}

fn value(number: Snippet<'_>) -> i64 {
    number.text.parse().unwrap_or(i64::MAX)
}

/// It reads each pair as a mark on that cell.
#[derive(Clone)]
pub(in crate::games) struct CellNotation {
    pub(in crate::games) axes: Axes,
    /// What a pair stands for.
    noun: &'static str,
    claims: Vec<String>,
}

impl CellNotation {
    pub(in crate::games) fn new(axes: Axes, noun: &'static str, settings: &Settings) -> Self {
        Self { axes, noun, claims: settings.claims.clone() }
    }

    /// Whether `number` is too large to be a coordinate, even in another convention.
    fn is_far_off(&self, number: Snippet<'_>) -> bool {
        value(number) > self.axes.size.rows.max(self.axes.size.cols) as i64
    }

    /// The numbers of each line that are coordinates, or stand like them.
    fn numbers<'a>(&'a self, line: Snippet<'a>) -> Result<Vec<Snippet<'a>>, ParseError> {
        let mut numbers = Vec::new();
        for (kind, token) in self.tokens(line) {
            match kind {
                Kind::Steps(_) | Kind::Number => {
                    numbers.extend(lex(token).filter(|it| it.0 == Kind::Number).map(|it| it.1))
                }
                Kind::Word if !numbers.is_empty() => {
                    return Err(ParseError::new(token.span(), format!("{} is not a coordinate", quoted(token.text))));
                }
                _ => {}
            }
        }
        Ok(numbers)
    }

    fn read_pairs(&self, text: &[Snippet<'_>], plan: &mut Plan) -> Result<Confidence, ParseError> {
        let (mut numbers, mut depth, mut lone, mut on_first_line) = (Vec::new(), 0usize, None, 0);
        for line in text.iter().flat_map(|text| text.lines()) {
            numbers.append(&mut self.numbers(line)?);
            let count = |brackets: &[u8]| line.text.bytes().filter(|byte| brackets.contains(byte)).count();
            depth = (depth + count(b"([{")).saturating_sub(count(b")]}"));
            // Only brackets hold a pair together across lines.
            lone = lone.or(numbers.last().copied().filter(|_| numbers.len() % 2 == 1 && depth == 0));
            on_first_line = if on_first_line == 0 { numbers.len() } else { on_first_line };
        }
        let (is_odd, pairs) = (numbers.len() % 2 == 1, numbers.len() as i64 / 2);
        let counts_from =
            |first: i64| numbers.iter().step_by(3).zip(first..).all(|(&number, place)| value(number) == place);
        let is_numbered = on_first_line == 3 && numbers.len().is_multiple_of(3) && (counts_from(0) || counts_from(1));
        // A number without a partner numbers the pairs, or says how many there are.
        let lone = lone.or(numbers.last().copied().filter(|_| is_odd));
        match (lone, &numbers[..]) {
            (None, _) => {}
            (_, all) if is_numbered => numbers = all.chunks(3).flat_map(|line| [line[1], line[2]]).collect(),
            (_, &[first, ..]) if is_odd && on_first_line % 2 == 1 && value(first) == pairs => _ = numbers.remove(0),
            (_, &[.., last]) if is_odd && (pairs > 1 && value(last) == pairs || self.is_far_off(last)) => {}
            (Some(lone), _) => {
                let message = format!("this number has no partner: a {} takes two", self.noun);
                return Err(ParseError::new(lone.span(), message));
            }
        }
        for &[first, second] in numbers.as_chunks().0 {
            let span = Span { start: first.start, end: second.span().end };
            plan.push(self.axes.step((value(first), value(second))), span)?;
        }
        // Numbers that fill the board or leave it far behind may be a drawing, or name cells in another way.
        let could_be_other =
            numbers.len() >= self.axes.size.area().max(5) || numbers.iter().any(|&number| self.is_far_off(number));
        Ok(if could_be_other || lone.is_some() { Confidence::Fallback } else { Confidence::Sure })
    }
}

impl Notation for CellNotation {
    fn example(&self) -> String {
        format!("{}s like `0,3 1,1`", self.noun)
    }

    fn labels_vary(&self) -> bool {
        true
    }

    fn claims(&self) -> &[String] {
        &self.claims
    }

    /// Where a line has pairs in brackets, another number is half a pair only right after the last of them.
    fn tokens<'a>(&'a self, line: Snippet<'a>) -> Box<dyn Iterator<Item = Token<'a>> + 'a> {
        let (mut tokens, mut follows_pair) = (lex(line), false);
        let mut suffixes = std::iter::successors(Some(lex(line)), |rest| {
            Some(rest.clone()).and_then(|mut rest| rest.next().map(|_| rest))
        });
        let (has_pairs, last_bracket) = (suffixes.any(starts_with_pair), line.text.rfind(['(', '[']).unwrap_or(0));
        Box::new(std::iter::from_fn(move || {
            let is_pair = if has_pairs {
                starts_with_pair(tokens.clone())
            } else {
                tokens.clone().map(|it| it.0).take(2).eq([Kind::Number; 2])
            };
            let (kind, token) = tokens.next()?;
            let end = if is_pair { tokens.nth(if has_pairs { 2 } else { 0 })?.1 } else { token }.span().end;
            let is_half = follows_pair && !self.is_far_off(token) && token.start > line.start + last_bracket;
            follows_pair = is_pair || follows_pair && kind == Kind::Open;
            let kind = match kind {
                _ if is_pair => Kind::Steps(1),
                Kind::Number if has_pairs && !is_half => Kind::Figure,
                kind => kind,
            };
            Some((kind, line.slice(token.start - line.start, end - line.start)))
        }))
    }

    /// `1,234` and `0,25` are hardly cells of a small board, and `7 7` may be its size.
    fn could_be_name(&self, steps: Snippet<'_>, count: usize) -> bool {
        let size = self.axes.size;
        count <= 2 && lex(steps).any(|(kind, token)| kind == Kind::Number && self.is_far_off(token))
            || steps.text.split_whitespace().map(str::parse).eq([Ok(size.rows), Ok(size.cols)])
    }

    /// Brackets, and a number alone, which is half of a pair unless it is too large.
    fn continues_steps(&self, line: Snippet<'_>, in_brackets: bool) -> bool {
        let is_coordinate = |(kind, token): Token<'_>| kind == Kind::Number && !self.is_far_off(token);
        let is_part = |token: Token<'_>| matches!(token.0, Kind::Open | Kind::Close) || is_coordinate(token);
        lex(line).next().is_some()
            && lex(line).all(is_part)
            && (in_brackets || !line.text.contains(char::is_alphabetic))
    }

    fn meanings<'a>(&'a self, text: Rc<[Snippet<'a>]>) -> Vec<Meaning<'a>> {
        vec![Box::new(move |plan| self.read_pairs(&text, plan))]
    }
}
