//! The boards that an answer draws: each run of numbers that is an arrangement of the tiles, whatever stands around it.

use super::numbers::Blanks;
use crate::base::{Direction, Size, Snippet, Span};
use crate::games::notation::{BoardSequence, Kind, Notation, Tokens, follow_boards};
use crate::games::puzzle::{Confidence, DrawnPlan, Step};
use crate::games::tiles::board::{BLANK, Board};

/// Where `text` draws boards, and the plans that they make.
pub(in crate::games::tiles) fn read_sequence(
    text: Snippet<'_>,
    level: &Board,
    blanks: &Blanks,
    moves: &dyn Notation,
) -> (Vec<Span>, Vec<DrawnPlan>) {
    // Every board has a tile 3, and most plans of moves have no digit at all.
    if !text.text.contains('3') {
        return Default::default();
    }
    let (size, start) = (level.size(), level.start().to_vec());
    let (mut boards, confidence) = arrangements(&cells(text, size, blanks), size);
    let mut plans = follow_boards(level, &start, &boards, text, confidence);
    if !plans.iter().any(|(_, plan, _)| plan.as_ref().is_ok_and(|plan| !plan.steps().contains(&Step::JUMP))) {
        // Some courses list the tiles column by column.
        for (_, tiles) in &mut boards {
            *tiles = (0..size.area()).map(|cell| tiles[cell % size.cols * size.rows + cell / size.cols]).collect();
        }
        if boards.iter().any(|(_, tiles)| *tiles == start) {
            plans = follow_boards(level, &start, &boards, text, confidence);
        }
    }
    // Boards may be lettered `a`, `b`, `c`, and then `d` is no move.
    let letter = |board: Span| {
        let line = text.before(board.start - text.start).text.bytes().rev().take(8).position(|byte| byte == b'\n')?;
        let label = text.slice(board.start - text.start - line, board.start - text.start);
        (label.text.matches(char::is_alphabetic).count() == 1).then_some(label)
    };
    let is_move = |label| moves.tokens(label).any(|(kind, _)| matches!(kind, Kind::Steps(_)));
    let is_lettered = boards.iter().filter_map(|&(span, _)| letter(span)).any(|label| !is_move(label));
    let with_letter = |&(span, _): &(Span, _)| Span {
        start: letter(span).filter(|_| is_lettered).map_or(span.start, |label| label.start),
        ..span
    };
    (boards.iter().map(with_letter).collect(), plans)
}

/// A tile or the blank.
#[derive(Clone, Copy)]
struct Cell {
    tile: u16,
    span: Span,
    /// Where its line starts.
    line: usize,
    /// What stands before it.
    gap: Gap,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    Space,
    Bracket,
    LineEnd,
    EmptyLine,
    /// A word or another number, which no board has inside it.
    Text,
}

fn cells(text: Snippet<'_>, size: Size, blanks: &Blanks) -> Vec<Cell> {
    let (mut cells, mut gap, area) = (Vec::<Cell>::new(), Gap::Text, size.area());
    for line in text.lines() {
        gap = gap.max(if line.is_blank() { Gap::EmptyLine } else { Gap::LineEnd });
        let mut tokens = Tokens::new(line);
        while let Some((kind, mut token)) = tokens.next() {
            let (before, after) = tokens.around(token);
            let touches_cell = cells.last().is_some_and(|last| last.span.end == token.start);
            let width = |is_part: &dyn Fn(char) -> bool| {
                token.text.len() + after.chars().take_while(|&c| is_part(c)).map(char::len_utf8).sum::<usize>()
            };
            let is_number = matches!(kind, Kind::Number | Kind::Numbering | Kind::Figure);
            let is_packed = is_number && area <= 10 || area <= 16 && width(&|c| c.is_ascii_hexdigit()) == area;
            // NumPy prints `1.` and `1.0`.
            let is_decimal = touches_cell && token.text == "." && !after.starts_with(|c| ('1'..='9').contains(&c))
                || kind == Kind::Figure && token.text == "0" && before.ends_with('.');
            let is_empty_string = !touches_cell
                && ["''", "' '", "\"\"", "\" \""].iter().any(|empty| line.after(before.len()).text.starts_with(empty));
            let tiles: Vec<Option<u64>> = match kind {
                _ if is_decimal => continue,
                _ if is_packed && !blanks.contains(token.text) => {
                    token = tokens.resize(token, width(&|c| area > 10 && c.is_ascii_hexdigit()));
                    token.text.chars().map(|digit| digit.to_digit(16).map(u64::from)).collect()
                }
                Kind::Sign if is_empty_string || blanks.contains(token.text) => {
                    token = tokens.resize(token, width(&|c| token.text.starts_with(c)));
                    // More of them make a rule.
                    if token.text.len() > 4 { continue } else { vec![Some(BLANK.into())] }
                }
                Kind::Word if ["None", "null", "nil"].contains(&token.text) => vec![Some(BLANK.into())],
                Kind::Word => vec![blanks.tile(token.text).filter(|&tile| tile < area as u64)],
                _ if is_number => vec![blanks.tile(token.text)],
                _ => {
                    gap = gap.max(if kind == Kind::Sign { Gap::Space } else { Gap::Bracket });
                    continue;
                }
            };
            for tile in tiles {
                // The highest number may stand for the blank.
                let tile = tile.filter(|&tile| tile <= area as u64).map(|tile| (tile % area as u64) as u16);
                cells.extend(tile.map(|tile| Cell { tile, span: token.span(), line: line.start, gap }));
                gap = if tile.is_some() { Gap::Space } else { Gap::Text };
            }
        }
    }
    cells
}

/// The boards among `cells`, and whether each showed its blank.
fn arrangements(cells: &[Cell], size: Size) -> (Vec<(Span, Vec<u16>)>, Confidence) {
    let area = size.area();
    // How many different tiles follow each other from each cell on.
    let (mut distinct, mut next_at) = (vec![0; cells.len() + 3], vec![cells.len(); area]);
    for (at, cell) in cells.iter().enumerate().rev() {
        let onward = cells.get(at + 1).filter(|next| next.gap < Gap::Text).map_or(0, |_| distinct[at + 1]);
        distinct[at] = (onward + 1).min(std::mem::replace(&mut next_at[usize::from(cell.tile)], at) - at);
    }
    // A count or an index beside a board makes an arrangement with all but one of its tiles, but ends in mid-row.
    let gap = |at: usize| cells.get(at).map_or(Gap::Text, |cell| cell.gap).min(Gap::EmptyLine) as usize;
    let fit = |at: usize| (distinct[at] >= area).then(|| gap(at) + 2 * gap(at + area));
    let (mut boards, mut confidence, mut at) = (Vec::new(), Confidence::Sure, 0);
    while at < cells.len() {
        let is_whole = fit(at).is_some() && fit(at) >= fit(at + 1).max(fit(at + 2));
        let own = &cells[at..cells.len().min(at + area - usize::from(!is_whole))];
        let has_all = is_whole || distinct[at] >= area - 1 && gap(at).min(gap(at + area - 1)) >= Gap::LineEnd as usize;
        let blank = (has_all && !is_whole).then(|| unwritten_blank(own, size)).flatten();
        if is_whole || blank.is_some() {
            let mut tiles: Vec<u16> = own.iter().map(|cell| cell.tile).collect();
            blank.into_iter().for_each(|blank| tiles.insert(blank, BLANK));
            confidence = if is_whole { confidence } else { Confidence::Fallback };
            boards.push((Span { start: own[0].span.start, end: own[own.len() - 1].span.end }, tiles));
        }
        at += if is_whole || blank.is_some() { own.len() } else { 1 };
    }
    (boards, confidence)
}

/// Where the blank is printed as spaces or as nothing, its row has one gap that is wider than in a full row.
fn unwritten_blank(cells: &[Cell], size: Size) -> Option<usize> {
    let rows: Vec<&[Cell]> = cells.chunk_by(|cell, next| cell.line == next.line).collect();
    let short = rows.iter().position(|row| row.len() + 1 == size.cols).filter(|_| rows.len() == size.rows)?;
    let full =
        rows.iter().find(|row| row.len() == size.cols).filter(|_| cells.iter().all(|cell| cell.tile != BLANK))?;
    // The space before a cell, and how far its start and its end lie from those of the cell before it.
    let distances = |row: &[Cell], at: usize| {
        let Span { start, end } =
            at.checked_sub(1).map_or(Span { start: row[0].line, end: row[0].line }, |before| row[before].span);
        [row[at].span.start.saturating_sub(end), row[at].span.start - start, row[at].span.end - end]
    };
    let is_wider =
        |&at: &usize| distances(rows[short], at).into_iter().zip(distances(full, at)).all(|(own, usual)| own > usual);
    Some(short * size.cols + (0..size.cols - 1).find(is_wider).unwrap_or(size.cols - 1))
}

impl BoardSequence for Board {
    type Board = Vec<u16>;

    fn is_goal(&self, tiles: &Vec<u16>) -> bool {
        tiles == self.goal()
    }

    fn step_between(&self, before: &Vec<u16>, after: &Vec<u16>) -> Option<Step> {
        let blank = before.iter().position(|&tile| tile == BLANK)?;
        let explains = |&direction: &Direction| {
            self.size().neighbour(blank, direction).is_some_and(|next| {
                let mut changed = (0..before.len()).filter(|&cell| before[cell] != after[cell]);
                after[next] == BLANK && changed.all(|cell| cell == blank || cell == next)
            })
        };
        Direction::ALL.into_iter().find(explains).map(Step::going)
    }
}
