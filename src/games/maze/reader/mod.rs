//! Mazes as text: Berkeley's layouts, and the usual ones with a letter for the start and one for the goals.

mod alphabet;
mod rows;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use super::Board;
use super::settings::{Visit, Weights};
use crate::base::{ParseError, Size, Snippet, Span, quoted};
use crate::games::level_text::{Margin, Matrix, Outline, RowStyle, find_boards, gather};
use crate::games::puzzle::{Settings, Symbol};
pub(super) use alphabet::WALLS;
use alphabet::{Alphabet, Legend};
use rows::Cells;

pub(super) const MAX_SIDE: usize = 2048;
/// Of goals that a plan must all visit.
pub(super) const MAX_GOALS: usize = 1000;

pub(super) struct ParsedMaze {
    pub(super) board: Board,
    /// The first character of each cell as the file has it, or a space.
    pub(super) glyphs: Vec<char>,
    pub(super) text: String,
    pub(super) warnings: Vec<ParseError>,
}

/// A maze before its symbols have a meaning.
struct Draft<'a> {
    span: Span,
    cells: Result<Cells<'a>, ParseError>,
    text: String,
    /// Whether brackets show where it ends.
    is_bounded: bool,
}

/// Unless the file `is_meant` to hold mazes, it has none where its symbols could be another game's.
pub(super) fn read(file: Snippet<'_>, settings: &Settings, is_meant: bool) -> Vec<Result<ParsedMaze, ParseError>> {
    let legend = Legend { own: &settings.symbols, weights: settings.get::<Weights>().unwrap_or_default().0 };
    let is_of_mazes = |symbol: &Symbol| matches!(symbol, Symbol::Wall | Symbol::Floor | Symbol::Start | Symbol::Goal);
    let could_have_start = file.text.contains(['P', 'S', 'A']) || legend.own.values().any(|&it| it == Symbol::Start);
    if !(is_meant || could_have_start && legend.own.values().all(is_of_mazes)) {
        return Vec::new();
    }
    let drafts = match drafts(file, &legend) {
        Ok(drafts) => drafts,
        Err(error) => return is_meant.then_some(Err(error)).into_iter().collect(),
    };
    let margins = Margin::around(file, &drafts.iter().map(|draft| draft.span).collect::<Vec<_>>());
    let (visit, mut is_distinctive) = (settings.get().unwrap_or_default(), false);
    let level = |(draft, margin): (Draft<'_>, Margin<'_>)| {
        let cells = draft.cells?;
        let (mut used, mut latest) = (BTreeSet::new(), None);
        for cell in cells.iter().flatten().filter(|cell| latest.replace(cell.text) != Some(cell.text)) {
            used.insert(cell.text);
        }
        let alphabet = Alphabet::new(&legend, used);
        is_distinctive |= alphabet.is_distinctive();
        let is_open = |row: Option<&Vec<Snippet<'_>>>| {
            !draft.is_bounded && row.is_some_and(|row| !row.iter().all(|cell| legend.is_wall(cell.text)))
        };
        let board = board(&cells, &alphabet, visit, draft.span)?;
        let around = margin.check_lines_around(&Outline {
            size: board.size,
            counts: vec![board.goals.len()],
            is_cell: &|c| legend.knows_char(c),
            style: RowStyle::Characters,
            is_open: [cells.first(), cells.last()].map(is_open),
        })?;
        let glyphs = cells.iter().flatten().map(|cell| cell.text.chars().next().unwrap_or(' ')).collect();
        Ok(ParsedMaze { board, glyphs, text: around.header + &draft.text, warnings: around.warnings })
    };
    let levels = drafts.into_iter().zip(margins).map(level).collect();
    if is_meant || is_distinctive { levels } else { Vec::new() }
}

fn drafts<'a>(file: Snippet<'a>, legend: &Legend<'_>) -> Result<Vec<Draft<'a>>, ParseError> {
    let in_brackets = |matrix: Matrix<'a>| {
        let size = Size { rows: matrix.rows.len(), cols: matrix.rows.iter().map(|row| row.cells.len()).max()? };
        let fits =
            size.within(Size::MAX_SIDE).map_err(|message| ParseError::new(matrix.span, message + " in brackets"));
        let cells = matrix.rows.iter().map(|row| row.cells.iter().map(|cell| cell.trim()).collect()).collect();
        let cells = fits.and(matrix.check_closed()).and_then(|()| rows::squared(cells, legend));
        let is_maze = size.rows > 1 && matrix.cells().any(|cell| legend.is_end(cell.text));
        is_maze.then(|| Draft { span: matrix.span, cells, text: matrix.written(str::to_owned), is_bounded: true })
    };
    let in_lines = |lines: Vec<Snippet<'a>>| Draft {
        span: Span { start: lines[0].start, end: lines[lines.len() - 1].span().end },
        cells: rows::cells(&lines, legend).and_then(|cells| rows::squared(cells, legend)),
        text: lines.iter().flat_map(|line| [line.text, "\n"]).collect(),
        is_bounded: false,
    };
    let boards = |matrix: Matrix<'a>| {
        matrix.into_boards(|cell| legend.knows(cell)).into_iter().filter_map(in_brackets).collect::<Vec<_>>()
    };
    let drafts = find_boards(file, boards, |text| rows::blocks(text, legend).into_iter().map(in_lines));
    gather(file, drafts, |draft| draft.cells.iter().flatten().map(Vec::len).sum())
}

fn board(cells: &Cells<'_>, alphabet: &Alphabet<'_>, visit: Visit, whole: Span) -> Result<Board, ParseError> {
    let size = Size { rows: cells.len(), cols: cells.first().map_or(0, Vec::len) };
    let fault = |message: &str| ParseError::new(whole, message);
    if alphabet.is_binary() {
        return Err(fault(
            "`0` and `1` could be floor and wall, or costs; say which in the spec, as in `symbols: {0: floor, 1: wall}` or `weights: {0: 0}`",
        ));
    }
    let ascii: Vec<_> = (0..128_u8).map(|byte| alphabet.meaning(char::from(byte).encode_utf8(&mut [0; 4]))).collect();
    let (empty, mut costs, mut start, mut goals) = (alphabet.meaning(""), Vec::new(), None, Vec::new());
    for cell in cells.iter().flatten() {
        let meaning = match cell.text.as_bytes() {
            [] => empty,
            &[byte] => ascii[usize::from(byte)],
            _ => alphabet.meaning(cell.text),
        };
        let Some((symbol, cost)) = meaning else {
            let advice = "say what it is under `symbols`, or its cost under `weights`";
            let message = format!("{} is no cell of this maze; {advice}", quoted(cell.text));
            return Err(ParseError::new(cell.span(), message));
        };
        if symbol == Symbol::Start && start.replace(costs.len()).is_some() {
            return Err(ParseError::new(cell.span(), "this is a second start; an empty line ends a maze"));
        }
        goals.extend((symbol == Symbol::Goal).then_some(costs.len()));
        costs.push((symbol != Symbol::Wall).then_some(cost));
    }
    let lacks = |what: &str| fault(&format!("this maze has no {what}; an empty line or a line of text ends a maze"));
    let start = start.ok_or_else(|| lacks("start: `S`, `A`, or `P` among walls of `%`"))?;
    match (goals.len(), visit) {
        (0, _) => Err(lacks(if alphabet.is_berkeley() { "goal: `.`" } else { "goal: `G`, `E` or `B`" })),
        (count, Visit::All) if count > MAX_GOALS => {
            Err(fault(&format!("{count} goals to visit are past the limit of {MAX_GOALS}")))
        }
        (count, _) => Ok(Board { size, costs, start, goals, is_tour: count > 1 && visit == Visit::All }),
    }
}
