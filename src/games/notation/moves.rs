//! Plans made of up, down, left and right.

use std::rc::Rc;

use super::move_names::MoveNames;
use super::numbers::{Numbers, Parser};
use super::scan::find_readings;
use super::spelling::Notation;
use super::tokens::{Kind, Token};
use crate::base::{Direction, Snippet, Span};
use crate::games::puzzle::{Confidence, Coordinates, Meaning, Origin, Plan, Readings, Settings, Step, Symbols};

/// What a number before a direction can mean, besides a count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::games) enum NumberedMove {
    /// Nothing else.
    Counts,
    /// `2 3 L`: two numbers name the cell of the piece that moves.
    NamesCell,
    /// `15 L`: the number names the piece that moves.
    NamesPiece,
}

#[derive(Clone, Debug)]
pub(in crate::games) struct MoveNotation {
    names: MoveNames,
    /// The same with `^ v < >`, which are moves only in a plan that has no others.
    with_arrows: Option<Box<Self>>,
    claims: Vec<String>,
    symbols: Symbols,
    /// In the order in which they are tried.
    meanings: &'static [Numbers],
    coordinates: Coordinates,
    origin: Origin,
}

impl MoveNotation {
    pub(in crate::games) fn new(settings: &Settings, numbered: NumberedMove) -> Self {
        use Numbers::{Cells, CountsAfter, CountsBefore, Pieces, RunLengths};
        let meanings: &[Numbers] = match numbered {
            NumberedMove::NamesPiece => &[RunLengths, Pieces, CountsAfter, CountsBefore],
            NumberedMove::NamesCell => &[Cells, RunLengths, CountsAfter, CountsBefore],
            NumberedMove::Counts => &[RunLengths, CountsAfter, CountsBefore],
        };
        let notation = Self {
            with_arrows: None,
            names: MoveNames::new(settings.words.clone()),
            claims: settings.claims.clone(),
            symbols: settings.symbols.clone(),
            meanings,
            coordinates: settings.get().unwrap_or_default(),
            origin: settings.get().unwrap_or_default(),
        };
        let with_arrows = Self { names: notation.names.with_arrows(), ..notation.clone() };
        Self { with_arrows: Some(Box::new(with_arrows)), ..notation }
    }

    /// The readings of `text`, apart from the boards that it draws at `drawn`.
    pub(in crate::games) fn readings<'a>(&'a self, text: Snippet<'a>, drawn: &[Span]) -> Readings<'a> {
        let readings = find_readings(self, text, drawn);
        // Between boards, arrows only point to the next.
        let is_answered =
            readings.has_plan() || drawn.len() > 2 || readings.notes.iter().any(|note| note.seen.is_claim());
        let arrows =
            self.with_arrows.as_ref().filter(|_| !is_answered).map(|notation| find_readings(&**notation, text, drawn));
        arrows.filter(Readings::has_plan).unwrap_or(readings)
    }

    /// The course's own symbols, for a plan that draws its boards.
    pub(in crate::games) fn symbols(&self) -> &Symbols {
        &self.symbols
    }

    /// Letters, in capitals where asked; or names, if the course gave the letters other meanings.
    pub(in crate::games) fn write(&self, moves: impl Iterator<Item = (Direction, bool)>) -> String {
        write(&Direction::ALL.map(|direction| self.names.spell(direction)), moves)
    }

    /// The moves in the course's own words, if it has one for each direction.
    pub(in crate::games) fn write_in_own_words(&self, moves: impl Iterator<Item = Direction>) -> Option<String> {
        let names = Direction::ALL.map(|direction| self.names.own_name(direction).map(str::to_owned));
        let names: Vec<String> = names.into_iter().collect::<Option<_>>()?;
        let line = write(&names, moves.map(|direction| (direction, false)));
        // Run together, a course's letters could spell the name of another move.
        let is_one_name = line.chars().nth(1).is_some() && !names.contains(&line) && self.names.whole(&line).is_some();
        (!is_one_name).then_some(line)
    }

    /// The move's name as a student would write it in full.
    pub(in crate::games) fn name(direction: Direction) -> String {
        let mut name = direction.word().to_owned();
        name[..1].make_ascii_uppercase();
        name
    }

    /// The row and column, from 0, of the cell that the course writes as `(first, second)`.
    pub(in crate::games) fn cell(&self, first: i16, second: i16) -> Step {
        let (row, col) = if self.coordinates == Coordinates::XY { (second, first) } else { (first, second) };
        let origin = self.origin as i16;
        Step::mark_at(row - origin, col - origin)
    }
}

fn write(names: &[String], moves: impl Iterator<Item = (Direction, bool)>) -> String {
    let in_letters = names.iter().all(|name| name.len() == 1);
    let mut line = String::new();
    for (direction, capital) in moves {
        if !in_letters && !line.is_empty() {
            line.push(' ');
        }
        let start = line.len();
        line.push_str(&names[direction as usize]);
        if capital {
            line[start..].make_ascii_uppercase();
        }
    }
    line
}

/// Whether some number does not touch a move or a bracket after it.
fn has_loose_number(text: &str) -> bool {
    let touches = |next: u8| next != b'x' && (next.is_ascii_alphanumeric() || next == b'(');
    text.ends_with(|c: char| c.is_ascii_digit())
        || text.as_bytes().windows(2).any(|pair| pair[0].is_ascii_digit() && !touches(pair[1]))
}

impl Notation for MoveNotation {
    fn example(&self) -> String {
        "moves like `Up Left Down`".to_owned()
    }

    fn claims(&self) -> &[String] {
        &self.claims
    }

    #[inline]
    fn bare_steps(&self, line: &str) -> Option<usize> {
        self.names.whole(line).map(|_| 1).or_else(|| self.names.is_long_string(line).then_some(line.len()))
    }

    fn tokens<'a>(&'a self, line: Snippet<'a>) -> Box<dyn Iterator<Item = Token<'a>> + 'a> {
        Box::new(self.names.tokens(line))
    }

    /// A capitalised name such as `Rudd`, an id such as `L2` or `d)`, a prompt, or the order in which a search tries moves.
    fn could_be_name(&self, steps: Snippet<'_>, count: usize) -> bool {
        if count > 12 {
            return false;
        }
        let words: Vec<_> =
            self.names.tokens(steps).filter(|(kind, _)| matches!(kind, Kind::Steps(_))).map(|(_, word)| word).collect();
        let has = |direction| {
            words.iter().flat_map(|&word| self.names.split(word)).flatten().any(|(own, _)| own == direction)
        };
        let is_capitalised = |word: &Snippet<'_>| {
            word.text.strip_prefix(char::is_uppercase).is_some_and(|rest| rest.chars().all(char::is_lowercase))
        };
        let code = steps.text.trim();
        let is_code = code.contains(char::is_numeric) && code.chars().all(char::is_alphanumeric)
            || code.len() == 2 && code.ends_with(')');
        words.len() == 1 && (count == 4 && Direction::ALL.into_iter().all(has) || count <= 2 && is_code)
            || count > words.len() && words.iter().all(is_capitalised)
            || code == ">>>"
    }

    fn meanings<'a>(&'a self, text: Rc<[Snippet<'a>]>) -> Vec<Meaning<'a>> {
        let has_numbers =
            text.iter().any(|text| text.text.bytes().fold(false, |has, byte| has | byte.is_ascii_digit()));
        let meaning = |&numbers: &Numbers| -> Meaning<'a> {
            let text = Rc::clone(&text);
            Box::new(move |plan| match Parser::new(&self.names, numbers, plan).read(&text) {
                // A list of pushes is tried first, but the next meaning has the better message.
                Err(_) if numbers == Numbers::Cells => {
                    *plan = Plan::default();
                    Ok(Confidence::Guess)
                }
                read => read,
            })
        };
        // The others would only read the same steps again, and a run length can stand for millions.
        let differs = |numbers: &&Numbers| match numbers {
            Numbers::RunLengths => true,
            Numbers::CountsBefore => has_numbers && text.iter().any(|text| has_loose_number(text.text)),
            Numbers::Pieces | Numbers::CountsAfter | Numbers::Cells => has_numbers,
        };
        self.meanings.iter().filter(differs).map(meaning).collect()
    }
}
