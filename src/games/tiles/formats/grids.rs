//! Finds the grid that some lines of numbers start with, or says why they make none.
//!
//! A board must hold every tile once, which is what tells the layouts apart: a wrong guess at where
//! a grid starts or ends can hardly pass for a level.

use super::numbers::arrangement;
use super::sections::Numbers;
use crate::base::{ParseError, Size, Sorting};
use crate::games::level_text::uneven_row;
use crate::games::puzzle::OWN_RULES;
use crate::games::tiles::board::{BLANK, check_size, check_tiles};

pub(super) struct Grid {
    pub(super) size: Size,
    pub(super) tiles: Vec<u16>,
    /// The size lines above it, and its own lines.
    pub(super) header: usize,
    pub(super) lines: usize,
    /// Whether an empty line stands between some of its rows and not between others.
    pub(super) is_torn: bool,
}

/// Each way to read the first grid, the likeliest first.
pub(super) fn first_grids(lines: &[Numbers]) -> Vec<Grid> {
    let bare = || unsized_grid(lines).or_else(|| one_line_grid(lines.first()?).filter(|_| is_list(lines)));
    let mut grids: Vec<Grid> = sized_grid(lines).into_iter().chain(bare()).collect();
    grids.order_by_key(|grid| grid.is_torn);
    grids
}

/// Why [`first_grids`] finds none.
pub(super) fn diagnose_first(lines: &[Numbers]) -> ParseError {
    let widest = lines.iter().take(4).map(|line| line.values.len()).max().unwrap_or(0);
    let header = lines.iter().take(3).take_while(|line| line.values.len() < widest.min(3)).count();
    let rest = &lines[header..];
    match unsized_grid(rest).or_else(|| one_line_grid(&rest[0])).filter(|_| header > 0) {
        Some(grid) if lines[0].values == [grid.size.rows as u64] && !has_zero(&rest[..grid.lines]) => {
            let message =
                format!("the board has no blank: if that is {0}, set `symbols: {{{0}: blank}}`", grid.size.area());
            ParseError::new(rest[0].span, message)
        }
        Some(grid) if header == 1 => {
            ParseError::new(lines[0].span, format!("this size line does not fit the {} board below it", grid.size))
        }
        Some(grid) => {
            let message = format!(
                "these lines are not the size of the {} board; if they give its goal, set `goal` in the spec and leave them out with `extract_level`",
                grid.size
            );
            ParseError::new(lines[header - 1].span, message)
        }
        None => diagnose(rest, None, "the board"),
    }
}

/// A grid under its side, its number of cells or of tiles, or its two sides on one line or two.
pub(super) fn sized_grid(lines: &[Numbers]) -> Option<Grid> {
    let size = |rows: u64, cols: u64| Some(Size { rows: rows.try_into().ok()?, cols: cols.try_into().ok()? });
    let (header, rest) = lines.split_first()?;
    // Only a drawn grid shows that the columns came first.
    let sides = |first, second, rest: &[Numbers]| {
        grid_of_size(rest, size(first, second)?)
            .or_else(|| grid_of_size(rest, size(second, first)?).filter(|grid| grid.lines > 1 && !grid.is_torn))
    };
    let under = |header: usize| move |grid: Grid| Grid { header, ..grid };
    match header.values[..] {
        [rows, cols] => sides(rows, cols, rest).map(under(1)),
        [number] => {
            let counted = || {
                let grid = unsized_grid(rest).or_else(|| one_line_grid(rest.first()?))?;
                [grid.tiles.len(), grid.tiles.len() - 1].contains(&usize::try_from(number).ok()?).then_some(grid)
            };
            let split = || match rest.first()?.values[..] {
                [second] => sides(number, second, &rest[1..]).map(under(2)),
                _ => None,
            };
            // The formats that state only the side all write the blank as 0, so a board without one is faulty.
            let square = size(number, number).and_then(|size| grid_of_size(rest, size));
            square.filter(|grid| has_zero(&rest[..grid.lines])).or_else(counted).map(under(1)).or_else(split)
        }
        _ => None,
    }
}

pub(super) fn grid_of_size(lines: &[Numbers], size: Size) -> Option<Grid> {
    check_size(size).ok()?;
    let first = lines.first()?;
    let is_flat = first.values.len() == size.area() && first.cols.is_none_or(|cols| cols == size.cols);
    let rows = lines.get(..if is_flat { 1 } else { size.rows })?;
    if !is_flat && rows.iter().any(|row| row.values.len() != size.cols || row.cols.is_some()) {
        return None;
    }
    let tiles = tiles_of(rows);
    // The first rows of a larger board also run from 1, so without a 0 the grid must end here.
    let continues =
        |next: &Numbers| next.values.len() == size.cols && next.values.iter().any(|&tile| tile > size.area() as u64);
    let is_cut = !has_zero(rows) && lines.get(rows.len()).is_some_and(continues);
    let is_torn = rows[1..].windows(2).any(|pair| pair[0].after_gap != pair[1].after_gap);
    let is_board = check_tiles(size, &tiles).is_ok() && !is_cut;
    is_board.then_some(Grid { size, tiles, header: 0, lines: rows.len(), is_torn })
}

/// Rows of one length, up to where a tile comes again.
fn unsized_grid(lines: &[Numbers]) -> Option<Grid> {
    let cols = lines.first()?.values.len();
    let mut seen = std::collections::HashSet::new();
    let is_fresh = |row: &&Numbers| row.values.len() == cols && row.values.iter().all(|&value| seen.insert(value));
    let rows = lines.iter().take(Size::MAX_SIDE).take_while(is_fresh).count();
    let grid = grid_of_size(lines, Size { rows, cols })?;
    // With nothing to state its size, a board without a 0 must be square.
    // Otherwise it is more likely a larger board that has lost a row.
    (has_zero(&lines[..grid.lines]) || rows == cols).then_some(grid)
}

fn has_zero(rows: &[Numbers]) -> bool {
    rows.iter().any(|row| row.values.contains(&0))
}

/// A square board on one line, perhaps after an index, or any board that shows its rows.
fn one_line_grid(line: &Numbers) -> Option<Grid> {
    let size = one_line_size(line)?;
    let numbers = &line.values[line.values.len() - size.area()..];
    let tiles = arrangement(numbers.iter().copied());
    // `1 2 3 4` is the first row of a larger board.
    let is_board = check_size(size).is_ok()
        && check_tiles(size, &tiles).is_ok()
        && (numbers.contains(&0) || (size.rows == size.cols && size.rows > 2));
    is_board.then_some(Grid { size, tiles, header: 0, lines: 1, is_torn: false })
}

fn one_line_size(line: &Numbers) -> Option<Size> {
    let (count, side) = (line.values.len(), line.values.len().isqrt());
    match line.cols {
        Some(cols) => Some(Size { rows: count.checked_div(cols)?, cols }),
        None => (side >= 2 && count - side * side <= 1).then_some(Size { rows: side, cols: side }),
    }
}

/// Whether these lines are boards of their own, as opposed to the rows of a faulty grid.
pub(super) fn is_list(lines: &[Numbers]) -> bool {
    let sample = paragraph(&lines[..lines.len().min(8)]);
    let boards = sample.iter().filter(|line| one_line_grid(line).is_some()).count();
    boards * 2 >= sample.len() || (sample.len() == 1 && (sample[0].cols.is_some() || sample[0].values.len() >= 9))
}

/// The lines up to the next empty one.
pub(super) fn paragraph(lines: &[Numbers]) -> &[Numbers] {
    let length = lines.iter().skip(1).position(|line| line.after_gap).map_or(lines.len(), |at| at + 1);
    &lines[..length]
}

fn tiles_of(rows: &[Numbers]) -> Vec<u16> {
    arrangement(rows.iter().flat_map(|row| &row.values).copied())
}

/// Why the paragraph that `lines` start with is no grid.
pub(super) fn diagnose(lines: &[Numbers], expected: Option<Size>, what: &str) -> ParseError {
    let first = &lines[0];
    let (size, tiles) = match one_line_size(first).filter(|_| is_list(lines)) {
        Some(size) => (size, arrangement(first.values[first.values.len() - size.area()..].iter().copied())),
        None if first.cols.is_some() => {
            return ParseError::new(first.span, format!("the rows of {what} differ in length"));
        }
        None => {
            let mut rows = paragraph(lines);
            if rows.len() > 2 && rows[rows.len() - 1].values.len() == 1 {
                rows = &rows[..rows.len() - 1];
            }
            let cols = first.values.len();
            if let Some(odd) = rows.iter().find(|row| row.values.len() != cols) {
                return uneven_row(odd.span, odd.values.len(), cols);
            }
            (Size { rows: rows.len(), cols }, tiles_of(rows))
        }
    };
    let message = match (expected.filter(|&expected| expected != size), check_size(size), check_tiles(size, &tiles)) {
        (Some(expected), ..) => format!("{what} is {size}, but the board is {expected}"),
        (_, Err(message), _) => message,
        (.., Err(fault)) => format!("{what} {}", missing_rule(&tiles).unwrap_or(fault)),
        _ if !lines.iter().take(size.rows).any(|row| row.values.contains(&0)) => {
            format!("{what} has no blank: if that is {}, put its rows and columns above it", size.area())
        }
        _ => format!("cannot tell where {what} ends"),
    };
    ParseError::new(first.span, message)
}

/// Names the rule that a paragraph needs, whose first rows may well have passed for a smaller board.
pub(super) fn other_puzzle(lines: &[Numbers]) -> Option<ParseError> {
    let rows = paragraph(lines);
    let width = rows.iter().map(|row| row.values.len()).max()?;
    let rows = &rows[rows.iter().position(|row| row.values.len() == width)?..];
    let tiles = tiles_of(&rows[..rows.iter().take_while(|row| row.values.len() == width).count()]);
    let rule =
        missing_rule(&tiles).filter(|_| tiles.iter().filter(|&&tile| tile == BLANK).count() > 1 && !is_list(rows))?;
    Some(ParseError::new(rows[0].span, format!("the board {rule}")))
}

/// The end of a sentence about a board that is no typing error, but belongs to another kind of puzzle.
fn missing_rule(tiles: &[u16]) -> Option<String> {
    let mut numbered: Vec<u16> = tiles.iter().copied().filter(|&tile| tile != BLANK).collect();
    let blanks = tiles.len() - numbered.len();
    numbered.sort_unstable();
    let count = numbered.len();
    numbered.dedup();
    if blanks > 1 && numbered.len() == count {
        Some(format!("has {blanks} blanks, and grade has no rule for more than one{OWN_RULES}"))
    } else {
        (blanks == 1 && count - numbered.len() >= 3)
            .then(|| format!("has several tiles alike, and grade has no rule for those{OWN_RULES}"))
    }
}
