//! `.lup`: columns, rows, then `x y clue` per wall, from 1 at the bottom left. Clue 5 is none.

use super::{Draft, ParsedGrid};
use crate::base::{ParseError, Size, Snippet, Span};
use crate::games::akari::board::{Square, check_size};
use crate::games::notation::without_comment;

/// The numbers of a line that has nothing else, and at most four.
fn numbers(line: Snippet<'_>) -> Option<Vec<usize>> {
    let tokens = line.text.split(|c: char| c.is_whitespace() || ",;".contains(c)).filter(|token| !token.is_empty());
    tokens.take(4).map(|token| token.parse().ok()).collect()
}

fn is_wall_line(line: Snippet<'_>) -> bool {
    numbers(line).is_some_and(|found| found.len() == 3)
}

/// The size, its first line and the lines after it, if the first two lines of numbers are lone ones.
fn header(file: Snippet<'_>) -> Option<(Size, Snippet<'_>, impl Iterator<Item = Snippet<'_>> + Clone)> {
    let lines = file.lines().map(without_comment).filter(|line| numbers(*line).is_none_or(|found| !found.is_empty()));
    let mut lines = lines.skip_while(|line| numbers(*line).is_none());
    let (first, second) = (lines.next()?, lines.next()?);
    let (&[cols], &[rows]) = (&numbers(first)?[..], &numbers(second)?[..]) else { return None };
    Some((Size { rows, cols }, first, lines))
}

/// `None` if the file is in another format.
pub(super) fn read(file: Snippet<'_>) -> Option<Draft> {
    let (size, first, lines) = header(file)?;
    // Without walls there is nothing but the size; a `#` would be the comment that hides a grid.
    let is_ours = lines.clone().next().map_or_else(|| !file.text.contains('#'), is_wall_line);
    // All from the size to the end of the file is read or refused here.
    let span = Span { start: first.start, ..file.span() };
    is_ours.then(|| Draft { span, level: level(size, first, lines), is_open: [false; 2] })
}

fn level<'a>(
    size @ Size { rows, cols }: Size,
    first: Snippet<'_>,
    mut lines: impl Iterator<Item = Snippet<'a>> + Clone,
) -> Result<ParsedGrid, ParseError> {
    check_size(size).map_err(|message| ParseError::new(first.span(), message))?;
    let mut squares = vec![Square::White; size.area()];
    let mut text = format!("{cols}\n{rows}\n");
    while let Some(line) = lines.next() {
        let error = |message: String| ParseError::new(line.span(), message);
        let (x, y, clue) = match numbers(line).as_deref() {
            Some(&[x, y, clue]) => (x, y, clue),
            // The count of lit cells starts a solution.
            Some(&[_]) if !lines.clone().any(is_wall_line) => break,
            _ => return Err(error("expected a wall as `x y clue`".to_owned())),
        };
        if !(1..=cols).contains(&x) || !(1..=rows).contains(&y) {
            return Err(error(format!("this wall is off the board, where x is 1 to {cols} and y is 1 to {rows}")));
        }
        let wall = match clue {
            0..=4 => Square::Clue(clue as u8),
            5 => Square::Wall,
            _ => return Err(error("a clue is 0 to 4, or 5 for none".to_owned())),
        };
        let before = std::mem::replace(&mut squares[size.cell(rows - y, x - 1)], wall);
        if before != Square::White && before != wall {
            return Err(error("this wall is listed twice, with different clues".to_owned()));
        }
        text += &format!("{x} {y} {clue}\n");
    }
    Ok(ParsedGrid { counts_from_bottom: true, ..ParsedGrid::new(size, squares, text, first.span())? })
}

/// An answer without the board and the count of lit cells that it may start with.
pub(in crate::games::akari) fn after_repeated_board(answer: Snippet<'_>, size: Size) -> Snippet<'_> {
    let Some((_, _, lines)) = header(answer).filter(|(stated, ..)| *stated == size) else {
        return answer;
    };
    let has = |line: &Snippet<'_>, count: usize| numbers(*line).is_some_and(|found| found.len() == count);
    let mut lines = lines.skip_while(|line| has(line, 3)).peekable();
    // Some courses give more figures than the count. They are no bulbs if those follow one to a line.
    let is_in_pairs = lines.clone().nth(1).is_some() && lines.clone().skip(1).all(|line| has(&line, 2));
    lines.next_if(|line| has(line, 1) || (has(line, 4) && is_in_pairs));
    answer.after(lines.next().map_or(answer.text.len(), |line| line.start - answer.start))
}
