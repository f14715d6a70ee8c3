//! Accounts for the lines around a board.
//!
//! A line that touches a board must be a comment, a title, a field, punctuation, or the board's own
//! size or counts. Anything else could be a row or a rule, and is refused. Further away, where
//! collections keep their notes, odd lines draw a warning at most.

use std::sync::LazyLock;

use regex::Regex;

use super::fields::{Objection, judge_field, judge_text};
use super::lines::{LineKind, is_size, numbers, upwards, words};
use super::rows::tokens;
use crate::base::{ParseError, Size, Snippet, Span, quoted};

/// What a margin must know of its board.
pub(in crate::games) struct Outline<'a> {
    pub(in crate::games) size: Size,
    /// The numbers that a header may state besides the size, such as that of the boxes.
    pub(in crate::games) counts: Vec<usize>,
    pub(in crate::games) is_cell: &'a dyn Fn(char) -> bool,
    pub(in crate::games) style: RowStyle,
    /// Whether another row above, and another below, would make a different board.
    pub(in crate::games) is_open: [bool; 2],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::games) enum RowStyle {
    /// A character for each cell, and as many in every row.
    Characters,
    /// A character for each cell, in rows of any length.
    Ragged,
    /// A number for each cell.
    Numbers,
}

/// The text between a board and its neighbours.
pub(in crate::games) struct Margin<'a> {
    /// All of it, above and below.
    gaps: [Snippet<'a>; 2],
    /// The parts that speak of this board and not of a neighbour.
    own: [Snippet<'a>; 2],
    /// Where the line starts that the game has read as a setting.
    claimed: Option<usize>,
}

/// The outcome for a margin in which nothing is refused.
#[derive(Default)]
pub(in crate::games) struct LinesAround {
    /// The lines of numbers above the board that a student's program will expect, with their line ends.
    pub(in crate::games) header: String,
    pub(in crate::games) warnings: Vec<ParseError>,
}

impl<'a> Margin<'a> {
    /// A margin for each of the `boards`, which lie in `file` in rising order.
    pub(in crate::games) fn around(file: Snippet<'a>, boards: &[Span]) -> Vec<Self> {
        let gap = |place: usize| {
            let from = place.checked_sub(1).map(|before| boards[before].end - file.start);
            let to = boards.get(place).map(|board| board.start - file.start);
            let mut gap = file.slice(from.unwrap_or(0), to.unwrap_or(file.text.len()).max(from.unwrap_or(0)));
            // What is left of the boards' own lines is no blank line.
            if let Some(rest) = gap.lines().next().filter(|rest| from.is_some() && is_blank(rest)) {
                gap = gap.after((rest.text.len() + 1).min(gap.text.len()));
            }
            let indent = upwards(gap).next().filter(|rest| !gap.text.ends_with('\n') && is_blank(rest));
            let gap = indent.map_or(gap, |indent| gap.before(indent.start - gap.start));
            let divide = match (from, to) {
                (None, _) => 0,
                (_, None) => gap.text.len(),
                _ => start_of_heading(gap),
            };
            (gap, divide)
        };
        let gaps: Vec<_> = (0..=boards.len()).map(gap).collect();
        let margin = |pair: &[(Snippet<'a>, usize)]| {
            let ((above, from), (below, to)) = (pair[0], pair[1]);
            Self { gaps: [above, below], own: [above.after(from), below.before(to)], claimed: None }
        };
        gaps.windows(2).map(margin).collect()
    }

    /// The lines of numbers above the board, nearest first. A field with one of these `keys` is one.
    pub(in crate::games) fn numbers_above(&self, keys: &[&str]) -> Vec<(Snippet<'a>, Vec<f64>)> {
        let stated = |line: Snippet<'a>| match LineKind::of(line.text) {
            LineKind::Numbers(numbers) => Some((line.trim(), numbers)),
            LineKind::Field { key, value } if keys.contains(&&*key) => Some((line.trim(), numbers(value)?)),
            _ => None,
        };
        upwards(self.own[0]).flat_map(members).filter_map(stated).take(MAX_HEADER_LINES).collect()
    }

    /// Marks a line of [`Self::numbers_above`] as read.
    pub(in crate::games) fn claim(&mut self, line: Snippet<'_>) {
        self.claimed = Some(line.start);
    }

    /// The text that alone parts this board from the next, if nothing like it stands above this one.
    /// It may then be a remark inside one board as well as the title of another.
    pub(in crate::games) fn lone_divider(&self) -> Option<Snippet<'a>> {
        let has_title = upwards(self.gaps[0]).any(|line| !is_blank(&line));
        self.gaps[1].lines().next().filter(|_| !has_title && !self.gaps[1].lines().any(|line| is_blank(&line)))
    }

    /// # Errors
    /// The line beside an open edge of the board that could be one more row.
    pub(in crate::games) fn check_edges(&self, outline: &Outline<'_>) -> Result<(), ParseError> {
        let above = outline.is_open[0].then(|| lost_row(upwards(self.gaps[0]), outline, true)).flatten();
        let below = || outline.is_open[1].then(|| lost_row(self.gaps[1].lines(), outline, false)).flatten();
        above.or_else(below).map_or(Ok(()), Err)
    }

    /// # Errors
    /// The first line that could be a row or a rule.
    pub(in crate::games) fn check_lines_around(&self, outline: &Outline<'_>) -> Result<LinesAround, ParseError> {
        self.check_edges(outline)?;
        let heading = upwards(self.own[0]).skip_while(is_blank).take_while(|line| !is_blank(line)).last();
        let footing = self.own[1].lines().take_while(|line| !is_blank(line)).last();
        let near = heading.map_or(self.own[1].start, |line| line.start)
            ..=footing.map_or(self.own[0].span().end, |line| line.span().end);
        let (mut around, mut lone) = (LinesAround::default(), Vec::new());
        let mut header: Vec<Snippet<'_>> = Vec::new();
        for line in self.own.iter().flat_map(|text| text.lines()).flat_map(members).map(Snippet::trim) {
            let is_near = near.contains(&line.start);
            let is_heading = is_near && line.start < self.own[1].start && header.len() < MAX_HEADER_LINES;
            let objection = match LineKind::of(line.text) {
                _ if self.claimed == Some(line.start) => {
                    // Of a member of a JSON object only the numbers stay, since the object does not.
                    let list = line.text.find('[').zip(line.text.rfind(']')).filter(|(open, close)| open < close);
                    let list = list.filter(|_| line.text.contains('"'));
                    header.push(list.map_or(line, |(open, close)| line.slice(open + 1, close)));
                    None
                }
                LineKind::Numbers(numbers) if numbers.len() == 1 || outline.is_stated_by(&numbers) => {
                    header.extend(is_heading.then_some(line));
                    // A negative number holds the place of a setting that is not used.
                    let is_lone = is_heading && numbers.len() == 1 && numbers[0] >= 0.0;
                    lone.extend(is_lone.then_some((line.start, numbers[0])));
                    None
                }
                LineKind::Numbers(numbers) if outline.is_ruler(&numbers) => None,
                LineKind::Numbers(_) if is_near => Some(Objection::Refusal(format!(
                    "these numbers are not the size of the {} board; if they mean nothing, leave them out with \
                     `extract_level` in the spec",
                    outline.size
                ))),
                LineKind::Numbers(_) => Some(Objection::Warning("ignored this line of numbers".to_owned())),
                LineKind::Field { key, value } => {
                    let touches = is_near
                        && (line.start >= self.own[1].start
                            || upwards(self.own[0]).next().is_some_and(|last| !is_blank(&last)));
                    judge_field(&key, value, touches.then_some(outline.size), &outline.counts)
                }
                LineKind::Title | LineKind::Comment if is_near => judge_text(line.text),
                LineKind::Unknown if is_near && self.touches(line) => Some(Objection::Refusal(
                    "this line is no row, title or comment; start a comment with `;`".to_owned(),
                )),
                _ => None,
            };
            match objection {
                Some(Objection::Refusal(message)) => return Err(ParseError::new(line.span(), message)),
                Some(Objection::Warning(message)) if !around.warnings.iter().any(|old| old.message == message) => {
                    let has_room = around.warnings.len() < MAX_HEADER_LINES;
                    around.warnings.extend(has_room.then(|| ParseError::new(line.span(), message)));
                }
                _ => {}
            }
        }
        // A lone number is a title, unless the last few together give the size.
        let stated = |from: usize| lone[from..].iter().map(|&(_, number)| number).collect::<Vec<_>>();
        let titles = (0..lone.len()).find(|&from| outline.is_stated_by(&stated(from))).unwrap_or(lone.len());
        if let [.., (start, _), _] = lone[..titles] {
            let message = format!("these size lines do not fit the {} board below", outline.size);
            around.warnings.push(ParseError::new(Span { start, end: start + 1 }, message));
        }
        header.retain(|line| lone[..titles].iter().all(|&(start, _)| start != line.start));
        around.header = header.iter().flat_map(|line| [line.text, "\n"]).collect();
        Ok(around)
    }

    fn touches(&self, line: Snippet<'_>) -> bool {
        let beside = [upwards(self.gaps[0]).next(), self.gaps[1].lines().next()];
        beside.into_iter().flatten().any(|other| other.trim().start == line.start)
    }
}

/// No format has more, and the limit keeps the work for a board constant.
const MAX_HEADER_LINES: usize = 8;

fn is_blank(line: &Snippet<'_>) -> bool {
    line.text.chars().all(|c| c.is_whitespace() || ",;".contains(c))
}

/// Where the last paragraph of a gap starts. One that touches only the board above is that board's.
fn start_of_heading(gap: Snippet<'_>) -> usize {
    let touches_next = upwards(gap).next().is_some_and(|line| !is_blank(&line));
    let first = upwards(gap).skip_while(is_blank).take_while(|line| !is_blank(line)).last();
    first.map(|line| line.start - gap.start).filter(|&start| start > 0 || touches_next).unwrap_or(gap.text.len())
}

/// The members of a JSON object that share a line, or else the line.
fn members(line: Snippet<'_>) -> impl Iterator<Item = Snippet<'_>> {
    let mut rest = Some(line);
    std::iter::from_fn(move || {
        let text = rest.take()?;
        let starts_member = |&(at, _): &(usize, &str)| text.text[at + 1..].trim_start().starts_with('"');
        let end = text.text.match_indices(',').find(starts_member).map(|(at, _)| at);
        rest = end.map(|end| text.after(end + 1));
        Some(text.before(end.unwrap_or(text.text.len())))
    })
}

/// `lines` lead away from the board.
fn lost_row<'a>(lines: impl Iterator<Item = Snippet<'a>>, outline: &Outline<'_>, is_above: bool) -> Option<ParseError> {
    let mut is_apart = false;
    let line = lines.inspect(|line| is_apart |= is_blank(line)).find(|line| {
        !is_blank(line) && (LineKind::of(line.text) != LineKind::Comment || outline.is_spelled_in_cells(line.text))
    })?;
    let line = line.trim();
    let is_markdown_heading =
        |mark: &str| line.text.strip_prefix(mark).is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    if is_above && (is_markdown_heading("## ") || is_markdown_heading("### ")) {
        return None;
    }
    if outline.is_spelled_in_cells(line.text) && outline.could_be_row(line.text) {
        let is_rule = line.text.chars().all(|c| line.text.starts_with(c) || c == ' ') && !line.text.starts_with('.');
        let fits = outline.style == RowStyle::Ragged || outline.cells(line.text).0 == outline.size.cols;
        let message = "this line could be a row of the board: remove what stands between them, or start it with `;`";
        return (!is_apart || (fits && !is_rule)).then(|| ParseError::new(line.span(), message));
    }
    let (at, odd) = line.text.char_indices().find(|&(_, c)| !(outline.is_cell)(c) && !separates(c))?;
    (!is_apart && outline.could_be_row(line.text)).then(|| {
        let odd = line.slice(at, at + odd.len_utf8());
        let message = format!(
            "this line could be a row of the board, but {} is no cell: start a remark with `//`",
            quoted(odd.text)
        );
        ParseError::new(odd.span(), message)
    })
}

fn separates(c: char) -> bool {
    c.is_whitespace() || ",;|[]{}\"'".contains(c)
}

impl Outline<'_> {
    /// Whether the numbers are the size, counts, or both.
    pub(in crate::games) fn is_stated_by(&self, numbers: &[f64]) -> bool {
        let is_count =
            |number: &f64| self.counts.iter().chain(&[self.size.area()]).any(|&count| count as f64 == *number);
        let has_size = |at: usize, length: usize| {
            numbers.get(at..at + length).is_some_and(|sides| is_size(sides, self.size))
                && numbers[..at].iter().chain(&numbers[at + length..]).all(is_count)
        };
        numbers == [self.size.rows as f64]
            || (self.style == RowStyle::Numbers && numbers.iter().all(is_count) && numbers.len() == 1)
            || (numbers.len() <= 5 && (0..numbers.len()).any(|at| has_size(at, 2) || has_size(at, 1)))
    }

    /// Whether the numbers count the columns.
    fn is_ruler(&self, numbers: &[f64]) -> bool {
        numbers.len() == self.size.cols && numbers[0] <= 1.0 && numbers.windows(2).all(|pair| pair[0] + 1.0 == pair[1])
    }

    fn is_spelled_in_cells(&self, text: &str) -> bool {
        text.chars().all(|c| (self.is_cell)(c) || separates(c)) && !text.starts_with(';')
    }

    /// How many cells the text would have as a row, and how many of them have a meaning.
    fn cells(&self, text: &str) -> (usize, usize) {
        let count = |(all, known): (usize, usize), is_known: bool| (all + 1, known + usize::from(is_known));
        if self.style == RowStyle::Numbers {
            let cells = tokens(Snippet { text, start: 0 }, separates);
            cells.map(|token| token.text.chars().all(self.is_cell)).fold((0, 0), count)
        } else {
            text.chars().filter(|&c| !separates(c)).map(self.is_cell).fold((0, 0), count)
        }
    }

    /// Whether the line starts with about a row of cells, or is as long as a row and has no word.
    fn could_be_row(&self, line: &str) -> bool {
        /// `12.`, `#3`, `(4)`, `15-` or a date.
        static NUMBERING: LazyLock<Option<Regex>> =
            LazyLock::new(|| Regex::new(r"^[#(\[ ]*[0-9]+([-/.][0-9]+[-/.][0-9]+)?[-.):\] #]*$").ok());
        let is_word = |word: &&str| {
            let letters = word.chars().filter(|&c| !(self.is_cell)(c));
            let distinct = word.char_indices().take(40).filter(|&(at, c)| !word[..at].contains(c)).count();
            !word.is_ascii() || (letters.count() >= 2 && distinct >= word.len().min(3))
        };
        let word = words(line).find(is_word);
        let start = &line[..word.and_then(|word| line.find(word)).unwrap_or(line.len())];
        let (all, known) = self.cells(start);
        let is_long_enough = self.style == RowStyle::Ragged || all + 1 >= self.size.cols;
        let is_rule = word.is_none()
            && known < all
            && LineKind::of(line) == LineKind::Punctuation
            && start.chars().all(|c| !"#.".contains(c));
        let is_framed_title =
            word.is_some() && start.trim().chars().all(|c| "-*_=+".contains(c)) && line.ends_with(start.trim());
        let is_numbers =
            numbers(start).is_some_and(|numbers| word.is_none() || numbers.len() == 1 || is_size(&numbers, self.size));
        ((known >= 2 && known * 2 >= all && is_long_enough) || (word.is_none() && all >= 3 && all == self.size.cols))
            && !(is_rule || is_framed_title || is_numbers)
            && !NUMBERING.as_ref().is_some_and(|numbering| numbering.is_match(start))
    }
}
