//! `.brd`: a line with the columns, a line with the rows, then the grid in `W . B L +`.

use super::Draft;
use super::alphabet::{Alphabet, Row};
use super::sketch::Sketch;
use crate::base::{ParseError, Size, Snippet, Span};
use crate::games::level_text::{LineKind, row_text};
use crate::games::puzzle::Symbol;

pub(super) fn read<'a>(file: Snippet<'a>, alphabet: Alphabet<'a>) -> impl Iterator<Item = Draft> {
    let draws_wall = move |line: &Snippet<'_>| {
        let text = row_text(*line).text;
        text.contains(['W', 'w']) && text.trim().chars().all(|c| alphabet.symbol(c).is_some())
    };
    // Each with its line, and whether it starts that line.
    let mut numbers: [Option<(usize, Snippet<'_>, bool)>; 2] = [None, None];
    let is_remark = |line: &Snippet<'_>| {
        line.text.trim_start().starts_with([';', '/']) && LineKind::of(line.text) == LineKind::Comment
    };
    let mut lines = file.lines().filter(move |line| !row_text(*line).is_blank() && !is_remark(line)).peekable();
    std::iter::from_fn(move || {
        loop {
            let line = lines.next()?;
            let text = row_text(line);
            let figures = text.text.split([' ', '\t', ',', ';']).filter(|figure| !figure.is_empty());
            if let Ok(figures) = figures.map(str::parse).collect::<Result<Vec<usize>, _>>() {
                for (place, number) in figures.into_iter().enumerate() {
                    numbers = [numbers[1], Some((number, line, place == 0))];
                }
            } else if let [Some((cols, header, is_whole_line)), Some((rows, ..))] = std::mem::take(&mut numbers)
                && (draws_wall(&line)
                    || (text.text.contains('+') && text.text.contains(['B', 'L']) && alphabet.plain_row(text).is_ok()))
            {
                let mut grid = vec![line];
                let is_number = |line: &Snippet<'_>| line.text.trim().parse::<usize>().is_ok();
                while let Some(row) =
                    lines.next_if(|row| if grid.len() < rows { !is_number(row) } else { draws_wall(row) })
                {
                    grid.push(row);
                }
                let start = if is_whole_line { header.start } else { line.start };
                let span = Span { start, end: grid[grid.len() - 1].span().end };
                let grid: Vec<_> = grid.into_iter().map(row_text).collect();
                let sketch = sketch(alphabet, Size { rows, cols }, header.span(), &grid);
                let mut text = format!("{cols}\n{rows}\n");
                text.extend(
                    grid.iter().filter(|_| sketch.is_ok()).map(|row| format!("{:cols$}\n", row.text.trim_end())),
                );
                return Some(Draft::bounded(span, sketch, text));
            }
        }
    })
}

fn sketch(alphabet: Alphabet<'_>, size: Size, header: Span, grid: &[Snippet<'_>]) -> Result<Sketch, ParseError> {
    let Size { rows, cols } = size;
    size.within(Size::MAX_SIDE).map_err(|message| ParseError::new(header, message))?;
    if grid.len() != rows {
        let message = format!("the header says {cols} columns and {rows} rows, but {} rows follow", grid.len());
        return Err(ParseError::new(header, message));
    }
    let row = |line: &Snippet<'_>| {
        let mut row = alphabet.plain_row(*line)?;
        if row.len() > cols {
            let message = format!("this row has {} cells, but the header says {cols} columns", row.len());
            return Err(ParseError::new(line.span(), message));
        }
        // Editors trim the spaces that end a row.
        row.resize(cols, Symbol::Floor);
        Ok(row)
    };
    Sketch::new(&grid.iter().map(row).collect::<Result<Vec<Row>, _>>()?, header)
}
