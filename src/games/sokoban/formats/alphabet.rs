//! Sokoban's symbols, and the rows that they spell.

use crate::base::{ParseError, Size, Snippet, quoted};
use crate::games::level_text::characters;
use crate::games::notation::{MAX_BRACKET_DEPTH, TOO_DEEP};
use crate::games::puzzle::{Symbol, Symbols};

pub(super) type Row = Vec<Symbol>;

pub(super) const TOO_LARGE: &str = "the board is past the limit of 256x256";

/// Room for the widest board, indented and with spaces between its cells.
const MAX_ROW: usize = 3 * Size::MAX_SIDE;

/// A format's characters, under a course's own symbols.
#[derive(Clone, Copy)]
pub(super) struct Alphabet<'a> {
    own: &'a Symbols,
    built_in: fn(char) -> Option<Symbol>,
}

impl<'a> Alphabet<'a> {
    pub(super) fn xsb(own: &'a Symbols) -> Self {
        Self { own, built_in: xsb_symbol }
    }

    /// XSB with the letters that the SOK format allows for its pieces.
    pub(super) fn sok(own: &'a Symbols) -> Self {
        let built_in = |c| match c {
            'p' => Some(Symbol::Player),
            'P' => Some(Symbol::PlayerOnGoal),
            'b' => Some(Symbol::Box),
            'B' => Some(Symbol::BoxOnGoal),
            _ => xsb_symbol(c),
        };
        Self { own, built_in }
    }

    pub(super) fn brd(own: &'a Symbols) -> Self {
        let built_in = |c: char| match c.to_ascii_uppercase() {
            'W' => Some(Symbol::Wall),
            ' ' | '\u{a0}' => Some(Symbol::Floor),
            '.' => Some(Symbol::Goal),
            'B' => Some(Symbol::Box),
            'L' => Some(Symbol::BoxOnGoal),
            '+' => Some(Symbol::Player),
            _ => None,
        };
        Self { own, built_in }
    }

    /// The meaning that the course gives to `text`.
    pub(super) fn own(self, text: &str) -> Option<Symbol> {
        self.own.get(text).copied().filter(|symbol| !matches!(symbol, Symbol::Blank | Symbol::White | Symbol::Bulb))
    }

    pub(super) fn has_own(self, test: impl Fn(&str) -> bool) -> bool {
        self.own.keys().any(|text| test(text) && self.own(text).is_some())
    }

    /// Whether a symbol for the player occurs in `text`.
    pub(super) fn draws_player(self, text: &str) -> bool {
        let is_drawn = |own: &str| self.own(own).is_some_and(is_player) && text.contains(own);
        text.contains('@') || text.contains('+') || self.has_own(is_drawn)
    }

    pub(super) fn symbol(self, c: char) -> Option<Symbol> {
        self.own(c.encode_utf8(&mut [0; 4])).or_else(|| (self.built_in)(c))
    }

    /// The meaning of a cell that separators set apart. An empty one is floor.
    pub(super) fn cell(self, text: &str) -> Option<Symbol> {
        self.own(text)
            .or_else(|| if text.is_empty() { Some(Symbol::Floor) } else { (self.built_in)(text.parse().ok()?) })
    }

    pub(super) fn row<'t>(self, cells: impl Iterator<Item = Snippet<'t>>) -> Result<Row, ParseError> {
        cells.take(MAX_ROW).map(|cell| self.cell(cell.text).ok_or_else(|| unknown(cell))).collect()
    }

    /// A row with one character a cell.
    pub(super) fn plain_row(self, line: Snippet<'_>) -> Result<Row, ParseError> {
        self.row(characters(line.before(line.text.trim_end().len())))
    }

    /// The rows of a line that may hold run lengths, groups and `|`.
    pub(super) fn packed_rows(self, line: Snippet<'_>) -> Result<Vec<Row>, ParseError> {
        let error = |message: &str| ParseError::new(line.span(), message);
        // Where some digits are cells, the others are typing errors.
        let has_run_lengths = !self.has_own(|text| text.parse::<u8>().is_ok());
        let (mut rows, mut row) = (Vec::new(), Row::new());
        let mut groups: Vec<(usize, usize)> = Vec::new();
        let mut count: Option<usize> = None;
        for (at, c) in line.text.trim_end().char_indices() {
            let unknown = || unknown(line.slice(at, at + c.len_utf8()));
            let (from, times) = match (self.symbol(c), c) {
                (Some(symbol), _) => {
                    row.push(symbol);
                    (row.len() - 1, count.take().unwrap_or(1))
                }
                (None, '0'..='9') if has_run_lengths => {
                    let digit = c as usize - '0' as usize;
                    count = Some(count.unwrap_or(0).saturating_mul(10).saturating_add(digit));
                    continue;
                }
                (None, '(') if groups.len() == MAX_BRACKET_DEPTH => return Err(error(TOO_DEEP)),
                (None, '(') => {
                    groups.push((row.len(), count.take().unwrap_or(1)));
                    continue;
                }
                (None, ')') if count.is_none() => groups.pop().ok_or_else(unknown)?,
                (None, '|') if count.is_none() && groups.is_empty() && rows.len() <= Size::MAX_SIDE => {
                    rows.push(std::mem::take(&mut row));
                    continue;
                }
                (None, '|') if rows.len() > Size::MAX_SIDE => return Err(error(TOO_LARGE)),
                (None, _) => return Err(unknown()),
            };
            if times == 0 {
                return Err(error(
                    "a run length of 0 draws nothing; if digits are cells, list them under `symbols:` in a spec",
                ));
            }
            if times != 1 {
                let repeated = row.split_off(from);
                if repeated.len().saturating_mul(times) > MAX_ROW {
                    return Err(error(TOO_LARGE));
                }
                row.extend(repeated.repeat(times));
            }
            if row.len() > MAX_ROW {
                return Err(error(TOO_LARGE));
            }
        }
        if count.is_some() || !groups.is_empty() {
            return Err(error("a run length or a bracket in this row is not finished"));
        }
        rows.extend((!row.is_empty()).then_some(row));
        Ok(rows)
    }
}

fn xsb_symbol(c: char) -> Option<Symbol> {
    match c {
        '#' => Some(Symbol::Wall),
        ' ' | '\u{a0}' | '-' | '_' => Some(Symbol::Floor),
        '.' => Some(Symbol::Goal),
        '$' => Some(Symbol::Box),
        '*' => Some(Symbol::BoxOnGoal),
        '@' => Some(Symbol::Player),
        '+' => Some(Symbol::PlayerOnGoal),
        _ => None,
    }
}

fn unknown(cell: Snippet<'_>) -> ParseError {
    let message = if cell.text == "\t" {
        "a tab in a board has no certain width: use spaces".to_owned()
    } else {
        format!("{} is not a Sokoban symbol; a spec's `symbols:` can give it a meaning", quoted(cell.text))
    };
    ParseError::new(cell.span(), message)
}

pub(super) fn is_player(symbol: Symbol) -> bool {
    matches!(symbol, Symbol::Player | Symbol::PlayerOnGoal | Symbol::PlayerOnFragile)
}
