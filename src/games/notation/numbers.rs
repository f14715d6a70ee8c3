//! Reading moves under each meaning that the numbers among them can have.

use super::move_names::MoveNames;
use super::tokens::Kind;
use super::{MAX_BRACKET_DEPTH, TOO_DEEP};
use crate::base::{ParseError, Snippet, Span, quoted};
use crate::games::puzzle::{Confidence, Plan, Step};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Numbers {
    /// `3r` repeats a move. A number that stands apart is numbering or a total.
    RunLengths,
    /// `8R`, `8 R`: tile 8 slides right.
    Pieces,
    /// `L3`, `Left x3`.
    CountsAfter,
    /// `3 Left`.
    CountsBefore,
    /// `((2, 4), Left)`: the box on that cell is pushed. The cell is read as a mark before its move.
    Cells,
}

#[derive(Clone, Copy)]
struct Number {
    value: u64,
    span: Span,
    /// Whether it touches the move before it.
    touches_last: bool,
}

pub(super) struct Parser<'p> {
    names: &'p MoveNames,
    meaning: Numbers,
    plan: &'p mut Plan,
    confidence: Confidence,
    /// Per open bracket: where its moves start, and its run length.
    brackets: Vec<(usize, Option<Number>)>,
    /// A run length that waits for what it repeats. Wrapping can cut it from its move, or in two.
    count: Option<Number>,
    /// How many numbers have come since the last move of this line, and the last two of them.
    waiting: (usize, [Option<Number>; 2]),
    /// Whether the last token was one move, which a number after it could count.
    after_one_move: bool,
    last_numbering: Option<u64>,
    line_start: usize,
    /// A number before the line's moves, which must turn out to be their total.
    total: Option<Number>,
}

impl<'p> Parser<'p> {
    pub(super) fn new(names: &'p MoveNames, meaning: Numbers, plan: &'p mut Plan) -> Self {
        let confidence = if meaning == Numbers::CountsBefore { Confidence::Fallback } else { Confidence::Sure };
        Self {
            names,
            meaning,
            plan,
            confidence,
            brackets: Vec::new(),
            count: None,
            waiting: (0, [None; 2]),
            after_one_move: false,
            last_numbering: None,
            line_start: 0,
            total: None,
        }
    }

    pub(super) fn read(mut self, text: &[Snippet<'_>]) -> Result<Confidence, ParseError> {
        let is_plain = self.meaning == Numbers::RunLengths;
        // Room for a usual plan of one word a line, which would otherwise be copied five times as it grows.
        self.plan.reserve(text.first().map_or(0, |text| text.text.len().min(4096) / 4));
        for line in text.iter().flat_map(|text| text.lines()) {
            match self.names.whole(line.text).filter(|_| is_plain && self.count.is_none()) {
                Some(direction) => self.plan.push(Step::going(direction), line.span())?,
                None if is_plain && self.count.is_none() && self.names.is_long_string(line.text) => {
                    self.plan.push_letters(line)?;
                }
                None => self.read_line(line)?,
            }
        }
        if let Some(count) = self.brackets.iter().find_map(|&(_, count)| count) {
            return Err(ParseError::new(count.span, "the bracket after this run length is never closed"));
        }
        self.count.map_or(Ok(self.confidence), |count| Err(nothing_to_repeat(count)))
    }

    fn read_line(&mut self, line: Snippet<'_>) -> Result<(), ParseError> {
        (self.line_start, self.after_one_move) = (self.plan.len(), false);
        let mut last_end = None;
        for (kind, token) in self.names.tokens(line).filter(|&(kind, _)| kind != Kind::Sign) {
            match kind {
                Kind::Steps(count) => self.read_moves(token, count)?,
                Kind::Number => self.read_number(token, last_end == Some(token.start), line)?,
                Kind::Open if self.brackets.len() == MAX_BRACKET_DEPTH => {
                    return Err(ParseError::new(token.span(), TOO_DEEP));
                }
                Kind::Open => self.brackets.push((self.plan.len(), self.count.take())),
                Kind::Close => self.close()?,
                Kind::Word | Kind::NearMiss => return Err(not_a_move(self.names, token)),
                Kind::Filler | Kind::Numbering | Kind::Figure | Kind::Colon | Kind::Sign => {}
            }
            last_end = matches!(kind, Kind::Steps(_) | Kind::Open | Kind::Close).then_some(token.span().end);
            last_end =
                last_end.filter(|_| kind != Kind::Open || self.brackets.last().is_some_and(|open| open.1.is_some()));
        }
        self.settle(false)?;
        match self.total.take() {
            Some(total) if !self.is_total(total) => Err(stray_number(total)),
            _ => Ok(()),
        }
    }

    fn read_number(&mut self, digits: Snippet<'_>, touches_last: bool, line: Snippet<'_>) -> Result<(), ParseError> {
        let mut number = Number { value: digits.text.parse().unwrap_or(u64::MAX), span: digits.span(), touches_last };
        let after = line.after(digits.span().end - line.start).text;
        let touches_next = after.starts_with(|c: char| c.is_alphabetic() || c == '(') && !after.starts_with('x')
            || self.names.sign_width(after).is_some();
        match self.meaning {
            Numbers::CountsAfter if self.after_one_move || touches_last && self.plan.len() > self.line_start => {
                if !(touches_last && self.after_one_move) || touches_next {
                    self.confidence = Confidence::Fallback;
                }
                self.after_one_move = false;
                if number.value >= 1000 {
                    return Err(stray_number(number));
                }
                repeat(self.plan, self.plan.len() - 1, number)?;
            }
            Numbers::RunLengths | Numbers::CountsBefore
                if touches_next || touches_last && after.is_empty() || self.count.is_some() =>
            {
                // `R2` on a line of its own is hardly a string that was wrapped.
                if !touches_next && self.after_one_move && self.plan.len() == self.line_start + 1 {
                    self.confidence = Confidence::Guess;
                }
                if let Some(high) = self.count {
                    let shift = 10u64.saturating_pow(digits.text.len() as u32);
                    number = Number { value: high.value.saturating_mul(shift).saturating_add(number.value), ..high };
                }
                self.count = Some(number);
            }
            _ => self.waiting = (self.waiting.0 + 1, [self.waiting.1[1], Some(number)]),
        }
        Ok(())
    }

    fn read_moves(&mut self, word: Snippet<'_>, count: usize) -> Result<(), ParseError> {
        let single = self.names.whole(word.text);
        match (self.meaning, single, self.waiting) {
            (Numbers::Pieces, Some(direction), (_, [_, Some(piece)])) => {
                let span = Span { start: piece.span.start, end: word.span().end };
                self.waiting = (0, [None; 2]);
                return self.plan.push(Step::sliding(u16::try_from(piece.value).unwrap_or(u16::MAX), direction), span);
            }
            (Numbers::Cells, Some(_), (_, [Some(first), Some(second)])) => {
                let [row, col] = [first, second].map(|number| number.value.min(30_000) as i16);
                self.plan.push(Step::mark_at(row, col), Span { start: first.span.start, end: word.span().end })?;
                self.waiting = (0, [None; 2]);
            }
            (Numbers::Pieces | Numbers::Cells, ..) => {
                return Err(ParseError::new(word.span(), "this move names no piece"));
            }
            (Numbers::CountsBefore, Some(_), (1, [_, times])) => (self.count, self.waiting) = (times, (0, [None; 2])),
            _ => self.settle(count == 1)?,
        }
        let mut push = |direction, span| {
            self.plan.push(Step::going(direction), span)?;
            self.count.take().map_or(Ok(()), |times| repeat(self.plan, self.plan.len() - 1, times))
        };
        match single {
            Some(direction) => push(direction, word.span())?,
            None => self.names.split(word).flatten().try_for_each(|(direction, name)| push(direction, name.span()))?,
        }
        self.after_one_move = count == 1;
        Ok(())
    }

    fn close(&mut self) -> Result<(), ParseError> {
        if let Some(count) = self.count {
            return Err(nothing_to_repeat(count));
        }
        // In `('Up', 3)` the number belongs to the move. In `['Up'], 3` it does not.
        if self.after_one_move {
            self.settle(false)?;
        }
        self.after_one_move = false;
        match self.brackets.pop() {
            Some((from, Some(times))) => repeat(self.plan, from, times),
            _ => Ok(()),
        }
    }

    /// Passes over the waiting numbers, unless one could say how often or what to move.
    fn settle(&mut self, before_one_move: bool) -> Result<(), ParseError> {
        let (count, [_, Some(number)]) = std::mem::take(&mut self.waiting) else { return Ok(()) };
        let is_numbering = self.last_numbering.map_or(number.value <= 1, |last| number.value == last + 1);
        if number.touches_last || self.meaning == Numbers::CountsAfter {
            Err(stray_number(number))
        } else if count > 1 || !(before_one_move || self.after_one_move) {
            // Several numbers are a cell or a board, unless they are moves in a notation of their own.
            self.confidence = self.confidence.max(if count > 1 { Confidence::Fallback } else { Confidence::Sure });
            Ok(())
        } else if is_numbering {
            self.last_numbering = Some(number.value);
            Ok(())
        } else if self.plan.len() == self.line_start {
            self.total = Some(number);
            Ok(())
        } else if !before_one_move && self.is_total(number) {
            Ok(())
        } else {
            Err(stray_number(number))
        }
    }

    /// Whether `number` is the length or the cost of this line's moves.
    fn is_total(&self, number: Number) -> bool {
        let moves = (self.plan.len() - self.line_start) as u64;
        moves > 1 && (number.value == moves || moves > 3 && number.value >= moves - 1)
    }
}

fn repeat(plan: &mut Plan, from: usize, times: Number) -> Result<(), ParseError> {
    if times.value == 0 {
        return Err(ParseError::new(times.span, "a run length cannot be 0"));
    }
    plan.repeat(from, times.value, times.span)
}

fn not_a_move(names: &MoveNames, word: Snippet<'_>) -> ParseError {
    let wrong = word.text.char_indices().find(|&(_, c)| names.letter(c).is_none());
    let wrong = wrong.filter(|_| names.is_spoiled_string(word.text));
    let wrong = wrong.map_or(word, |(at, letter)| word.slice(at, at + letter.len_utf8()));
    ParseError::new(wrong.span(), format!("{} is not a move", quoted(wrong.text)))
}

fn nothing_to_repeat(count: Number) -> ParseError {
    ParseError::new(count.span, "this run length has nothing to repeat: it goes before its move, as in `3r`")
}

fn stray_number(number: Number) -> ParseError {
    let message = "this number is neither numbering nor a run length, which touches its move, as in `3r`";
    ParseError::new(number.span, message)
}
