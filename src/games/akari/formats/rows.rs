//! Akari's symbols, and one row of them, spaced or not.

use crate::base::{ParseError, Size, Snippet, Span, quoted};
use crate::games::akari::board::{Square, check_size};
use crate::games::level_text::{Separator, characters, tokens, without_trailing_comment};
use crate::games::puzzle::{Settings, Symbol, Symbols};

/// The characters of a grid, under a course's own symbols.
#[derive(Clone)]
pub(in crate::games::akari) struct Alphabet(Symbols);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mark {
    Square(Square),
    Bulb,
}

pub(super) const WHITE: Mark = Mark::Square(Square::White);
pub(super) const WALL: Mark = Mark::Square(Square::Wall);

impl Mark {
    /// A level's bulbs are only white cells.
    pub(super) fn square(self) -> Square {
        match self {
            Self::Square(square) => square,
            Self::Bulb => Square::White,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Cell<'a> {
    /// `None` for a symbol with no meaning.
    pub(super) mark: Option<Mark>,
    pub(super) text: Snippet<'a>,
}

pub(super) struct Row<'a> {
    /// Without its comment.
    pub(super) line: Snippet<'a>,
    pub(super) cells: Vec<Cell<'a>>,
}

impl Row<'_> {
    pub(super) fn is_clean(&self) -> bool {
        self.cells.iter().all(|cell| cell.mark.is_some())
    }

    pub(super) fn has(&self, mark: Mark) -> bool {
        self.cells.iter().any(|cell| cell.mark == Some(mark))
    }

    pub(super) fn is_all_digits(&self) -> bool {
        self.line.text.chars().all(|c| c.is_ascii_digit() || c.is_whitespace() || ",;".contains(c))
    }
}

/// The size of the board that `rows` draw at `place`.
///
/// # Errors
/// If they hold an unknown symbol, or make no rectangle within the limit.
pub(super) fn size_of(rows: &[Row<'_>], place: Span) -> Result<Size, ParseError> {
    if let Some(Cell { text, .. }) = rows.iter().flat_map(|row| &row.cells).find(|cell| cell.mark.is_none()) {
        let advice = match text.text {
            "5" | "6" | "7" | "8" => "; a clue is 0 to 4, as grade has no rule for diagonal neighbours",
            "?" => "; grade has no rule for hidden clues",
            _ => "",
        };
        let symbols = "a spec's `symbols:` can make it a wall or a white cell";
        let message = format!("{} is not an Akari symbol{advice}; {symbols}", quoted(text.text));
        return Err(ParseError::new(text.span(), message));
    }
    let size = Size { rows: rows.len(), cols: rows.first().map_or(0, |row| row.cells.len()) };
    check_size(size).map_err(|message| ParseError::new(place, message))?;
    match rows.iter().find(|row| row.cells.len() != size.cols) {
        Some(odd) => {
            let advice = if odd.is_all_digits() { "; if it is no row, leave it out with `extract_level`" } else { "" };
            let message = format!("this row has {} cells, but the first has {}{advice}", odd.cells.len(), size.cols);
            Err(ParseError::new(odd.line.span(), message))
        }
        None => Ok(size),
    }
}

impl Alphabet {
    pub(in crate::games::akari) fn new(settings: &Settings) -> Self {
        Self(settings.symbols.clone())
    }

    #[inline]
    fn own(&self, text: &str) -> Option<Mark> {
        match self.0.get(text)? {
            Symbol::Wall => Some(WALL),
            Symbol::White => Some(WHITE),
            Symbol::Bulb => Some(Mark::Bulb),
            _ => None,
        }
    }

    /// The meaning of one cell. Programs give the digits from 5 a meaning in their matrices.
    #[inline]
    pub(super) fn mark(&self, text: &str, in_matrix: bool) -> Option<Mark> {
        self.own(text).or(match *text.as_bytes() {
            [b'.' | b'-' | b'_' | b'V' | b'v' | b'I' | b'+'] => Some(WHITE),
            [b'#' | b'x' | b'X' | b'B' | b'b'] => Some(WALL),
            [b'L' | b'l' | b'o' | b'O' | b'*'] => Some(Mark::Bulb),
            [digit @ b'0'..=b'4'] | [b'B' | b'b' | b'#', digit @ b'0'..=b'4'] => {
                Some(Mark::Square(Square::Clue(digit - b'0')))
            }
            [b'5'] if in_matrix => Some(WALL),
            [b'6' | b'8'] | [] | [b' '] if in_matrix => Some(WHITE),
            [b'7'] if in_matrix => Some(Mark::Bulb),
            _ => None,
        })
    }

    pub(super) fn is_cell(&self, c: char) -> bool {
        self.mark(c.encode_utf8(&mut [0; 4]), false).is_some()
    }

    /// A symbol that stands for `square`, the course's own if the usual one means something else.
    pub(super) fn spelling(&self, square: Square) -> &str {
        let own = self.0.keys().map(String::as_str);
        let mut symbols = [".", "#", "0", "1", "2", "3", "4"].into_iter().chain(own).chain(["_", "x"]);
        symbols.find(|text| !text.is_empty() && self.mark(text, false) == Some(Mark::Square(square))).unwrap_or(".")
    }

    /// The line as a row, or `None` if it holds only separators and a comment.
    pub(super) fn row<'a>(&self, line: Snippet<'a>) -> Option<Row<'a>> {
        let is_remark =
            line.text.trim_start().strip_prefix(';').is_some_and(|rest| !rest.trim_start_matches(';').contains(';'));
        let line = without_trailing_comment(line);
        let separates = |c: char| {
            (c.is_whitespace() || matches!(c, ',' | ';' | '|' | '\'' | '"' | '\u{fe0f}'))
                && self.own(c.encode_utf8(&mut [0; 4])).is_none()
        };
        let mut words = Vec::with_capacity(line.text.len().min(Separator::MAX_CELLS).div_ceil(2));
        words.extend(tokens(line, separates).take(Separator::MAX_CELLS));
        let is_long = |word: &&Snippet<'_>| word.text.len() > 1 && word.text.chars().nth(1).is_some();
        let long_words = || words.iter().filter(is_long);
        // `-1` and `B2` are one cell each, where the other cells stand apart.
        let is_listed = long_words().any(|word| self.own(word.text).is_some())
            || (words.len() > 2.max(long_words().count())
                && long_words().all(|word| word.text.parse::<i32>().is_ok() || self.mark(word.text, false).is_some()));
        let delimiter = self.own("").and_then(|_| Separator::delimiters(line).next());
        let cell = |text: Snippet<'a>| Cell { mark: self.mark(text.text, false), text };
        let cells: Vec<_> = match delimiter {
            Some(delimiter) => Separator::Delimiter(delimiter).cells(line).into_iter().map(cell).collect(),
            None if is_remark => Vec::new(),
            None if is_listed => words.into_iter().map(cell).collect(),
            None => words.into_iter().flat_map(characters).take(Separator::MAX_CELLS).map(cell).collect(),
        };
        let line = if self.own(" ").is_some() || delimiter.is_some() { line } else { line.trim() };
        (!cells.is_empty()).then_some(Row { line, cells })
    }
}

/// How to spell each cell so that a board shows nothing of a solution that was drawn on it.
pub(super) fn without_solution<'a>(
    rows: &[Row<'a>],
    alphabet: &'a Alphabet,
    in_matrix: bool,
) -> impl Fn(&str) -> String + use<'a> {
    let is_solved = rows.iter().any(|row| row.has(Mark::Bulb));
    let is_unlit = |cell: &&Cell<'_>| cell.mark == Some(WHITE) && !["+", "I", "8"].contains(&cell.text.text);
    let cells = || rows.iter().flat_map(|row| &row.cells);
    let is_coded = in_matrix
        && cells().all(|cell| cell.text.text.parse::<u8>().is_ok())
        && alphabet.mark("6", true) == Some(WHITE);
    let white = cells()
        .find(is_unlit)
        .map_or(if is_coded { "6" } else { alphabet.spelling(Square::White) }, |cell| cell.text.text);
    move |text| {
        let is_white = alphabet.mark(text, in_matrix).is_some_and(|mark| mark.square() == Square::White);
        if is_solved && is_white { white } else { text }.to_owned()
    }
}
