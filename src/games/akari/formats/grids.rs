//! Finds Akari grids among titles.
//!
//! Any rectangle of symbols is a board, so a row lost to a typo would go unnoticed. A line that
//! is mostly symbols and touches a grid is therefore an error, never a title.

use super::rows::{Alphabet, Mark, Row, WHITE, size_of, without_solution};
use super::{Draft, ParsedGrid, links};
use crate::base::{ParseError, Size, Snippet, Span};
use crate::games::level_text::{LineKind, is_size, numbers, row_number, without_row_numbers, words};

/// Consecutive rows, and the `rows cols` line above them.
#[derive(Default)]
struct Block<'a> {
    header: Option<(Size, Snippet<'a>)>,
    rows: Vec<Row<'a>>,
    /// Where the first row starts, if the rows had numbers, and whether those could be clues.
    numbering: Option<(usize, bool)>,
}

/// `text` is some or all of a level file. `is_only_line` tells whether that file has a single line.
pub(super) fn read_levels(text: Snippet<'_>, alphabet: &Alphabet, is_only_line: bool) -> Vec<Draft> {
    let mut levels = Vec::new();
    // Lone rows of one width are a board with a blank line after each row.
    let mut spaced = Block::default();
    let mut take = |block: Block<'_>| {
        let is_board = is_only_line && !block.rows.iter().all(Row::is_all_digits) || !block.is_ornament();
        if is_board && !block.rows.is_empty() {
            let is_open = [block.header.is_none(); 2];
            levels.push(Draft { span: block.span(), level: block.level(alphabet), is_open });
        }
    };
    for_each_block(text, alphabet, |mut block| {
        let is_lone_row = block.header.is_none() && block.rows.len() == 1;
        if !(is_lone_row && spaced.is_continued_by(&block.rows[0], text)) {
            take(std::mem::take(&mut spaced));
        }
        if is_lone_row { spaced.rows.append(&mut block.rows) } else { take(block) }
    });
    take(spaced);
    levels
}

fn for_each_block<'a>(file: Snippet<'a>, alphabet: &Alphabet, mut found: impl FnMut(Block<'a>)) {
    let mut block = Block::default();
    let mut lines = file.lines();
    let is_numbered = |row: &Row<'a>| {
        let rest = row_number(row.line).and_then(|(_, end)| alphabet.row(row.line.after(end)));
        rest.is_some_and(|rest| rest.is_clean() && rest.cells.len() >= 2 && !rest.is_all_digits())
    };
    while let Some(line) = lines.next() {
        let row = alphabet.row(line).filter(|_| !links::is_link(line.text.trim()));
        let next_row = || alphabet.row(lines.clone().find(|next| !next.is_blank())?);
        let is_among_numbered = |row: &Row<'a>| {
            is_numbered(row)
                && (block.rows.last().is_some_and(is_numbered) || next_row().as_ref().is_some_and(is_numbered))
        };
        let size = row.as_ref().and_then(|row| size_line(row.line.text));
        match (row, size.filter(|&size| block.takes_header(size, next_row, lines.clone()))) {
            (Some(row), Some(size)) => {
                block.flush(alphabet, &mut found);
                block.header = Some((size, row.line));
            }
            (Some(row), _) if row.is_clean() || is_among_numbered(&row) || block.claims(&row, next_row) => {
                if block.rows.len() <= 4 * Size::MAX_SIDE {
                    block.rows.push(row);
                }
            }
            (None, _) if block.header.is_some_and(|(size, _)| block.rows.len() < size.rows) => {}
            _ => block.flush(alphabet, &mut found),
        }
    }
    block.flush(alphabet, &mut found);
}

fn size_line(text: &str) -> Option<Size> {
    let mut numbers = text.split(|c: char| c.is_whitespace() || ",;".contains(c)).filter(|token| !token.is_empty());
    let size = Size { rows: numbers.next()?.parse().ok()?, cols: numbers.next()?.parse().ok()? };
    numbers.next().is_none().then_some(size)
}

impl<'a> Block<'a> {
    /// Whether two numbers are a size line here, and not a row of two clues.
    fn takes_header(
        &self,
        size: Size,
        next_row: impl Fn() -> Option<Row<'a>>,
        following: impl Iterator<Item = Snippet<'a>>,
    ) -> bool {
        let is_due = self.rows.is_empty() && self.header.is_none()
            || self.header.is_some_and(|(size, _)| size.rows == self.rows.len());
        let rows_below = || following.take_while(|line| !line.is_blank()).take(Size::MAX_SIDE + 1).count();
        is_due
            && next_row().is_some_and(|next| {
                (next.is_clean() || next.cells.len() == size.cols)
                    && (next.cells.len() != 2 || (size.cols == 2 && rows_below() == size.rows))
            })
    }

    /// Whether `row` is as wide as the last row, with only blank lines between them.
    fn is_continued_by(&self, row: &Row<'_>, file: Snippet<'_>) -> bool {
        self.rows.last().is_some_and(|last| {
            let between = file.slice(last.line.span().end - file.start, row.line.start - file.start);
            last.cells.len() == row.cells.len() && between.is_blank()
        })
    }

    /// Whether a line with unknown characters was meant as a row of this block.
    fn claims(&self, row: &Row<'_>, next_row: impl Fn() -> Option<Row<'a>>) -> bool {
        let known = row.cells.iter().filter(|cell| cell.mark.is_some()).count();
        let has_word = words(row.line.text)
            .any(|word| word.len() >= 4 && word.contains(char::is_lowercase) && !word.contains("xx"));
        let is_alike = |other: &Row<'_>| {
            other.is_clean()
                && (known * 5 >= row.cells.len() * 4
                    || (other.cells.len() == row.cells.len() && known * 2 >= row.cells.len()))
        };
        !has_word
            && !row.is_all_digits()
            && !matches!(LineKind::of(row.line.text), LineKind::Numbers(numbers) if numbers.len() == 2)
            && (self.rows.last().is_some_and(is_alike) || next_row().as_ref().is_some_and(is_alike))
    }

    fn flush(&mut self, alphabet: &Alphabet, found: &mut impl FnMut(Self)) {
        let mut block = std::mem::take(self);
        block.drop_row_numbers(alphabet);
        block.drop_titles();
        if !block.rows.is_empty() {
            found(block);
        }
    }

    /// Takes off the numbers that count the rows, and a line above them that counts the columns.
    fn drop_row_numbers(&mut self, alphabet: &Alphabet) {
        let Some(first) = self.rows.first() else { return };
        let is_stated =
            self.header.is_some_and(|(size, _)| size.cols == first.cells.len() && size.rows == self.rows.len());
        let rows = &self.rows[usize::from(first.is_all_digits())..];
        let lines: Vec<_> = rows.iter().map(|row| row.line).collect();
        let Some(bare) = without_row_numbers(&lines).filter(|_| !is_stated && !rows.iter().all(Row::is_all_digits))
        else {
            return;
        };
        let could_be_clues =
            rows.iter().all(|row| row.is_clean() && row.line.text.split_whitespace().count() == row.cells.len());
        // From three rows on, such clues could not be met.
        if (rows.len() >= 3 || !could_be_clues)
            && let Some(bare) = bare.into_iter().map(|line| alphabet.row(line)).collect()
        {
            self.numbering = Some((lines[0].start, could_be_clues));
            self.rows = bare;
        }
    }

    /// Drops a size, a level number, an underline or a `# 3` from the top, and an underline from the bottom.
    fn drop_titles(&mut self) {
        if let ([first, rest @ ..], None) = (&self.rows[..], self.header)
            && let Some((stated, second)) = numbers(first.line.text).zip(rest.first())
            && rest.iter().all(|row| row.cells.len() == second.cells.len())
        {
            let size = Size { rows: rest.len(), cols: second.cells.len() };
            let is_odd = first.cells.len() != size.cols;
            // `3x3` would have a 3 in a corner.
            if (is_size(&stated, size) && (is_odd || first.line.text.contains(['x', 'X'])))
                || (is_odd && stated.len() > 1 && size.rows > 1)
            {
                self.rows.remove(0);
            }
        }
        let is_rule = |row: &Row<'_>| row.line.text.len() > 2 && row.line.text.bytes().all(|byte| byte == b'-');
        let others = || self.rows.iter().filter(|row| !is_rule(row));
        let width = others().next_back().map(|row| row.cells.len());
        let dashes_are_cells = others().any(|row| row.line.text.contains('-') && !row.line.text.contains(' '))
            || !others().any(|row| row.has(WHITE));
        let is_title = |row: &Row<'_>| {
            let is_number = row.line.text.trim_matches(['#', ' ', '.']).parse::<u32>().is_ok() && row.cells.len() <= 3;
            let is_odd = width.is_some_and(|width| width != row.cells.len());
            (is_number && is_odd && width > Some(3)) || (is_rule(row) && (is_odd || !dashes_are_cells))
        };
        let start = self.rows.iter().take_while(|row| is_title(row)).count();
        let has_bottom_rule =
            self.rows.len() > start && self.rows.last().is_some_and(|row| is_rule(row) && is_title(row));
        self.rows.truncate(self.rows.len() - usize::from(has_bottom_rule));
        self.rows.drain(..start);
    }

    /// A lone line of one character, a number, or walls with nothing to light.
    fn is_ornament(&self) -> bool {
        let has_white = self.rows.iter().any(|row| row.has(WHITE));
        let is_rule = match &self.rows[..] {
            [row] => {
                let text = row.line.text;
                text.chars().all(|c| text.starts_with(c))
                    || text.trim_end_matches('.').parse::<u32>().is_ok()
                    || text.chars().all(char::is_alphabetic)
            }
            _ => false,
        };
        self.header.is_none()
            && (is_rule || !has_white && (self.rows.len() < 2 || self.rows.iter().all(Row::is_all_digits)))
    }

    fn span(&self) -> Span {
        let first = self.numbering.map_or(self.rows[0].line.start, |(start, _)| start);
        let start = self.header.map_or(first, |(_, line)| line.start);
        Span { start, end: self.rows[self.rows.len() - 1].line.span().end }
    }

    fn level(&self, alphabet: &Alphabet) -> Result<ParsedGrid, ParseError> {
        let size = size_of(&self.rows, self.span())?;
        if let Some((Size { rows, cols }, line)) = self.header
            && !is_size(&[rows as f64, cols as f64], size)
        {
            let message = format!("this line says {rows} rows and {cols} columns, but the board is {size}");
            return Err(ParseError::new(line.span(), message));
        }
        let has_gaps = |row: &Row<'_>| row.line.text.contains(",,") || row.line.text.contains(";;");
        if !self.rows.iter().any(|row| row.has(WHITE) || row.has(Mark::Bulb)) && self.rows.iter().any(has_gaps) {
            let message =
                "this board has no white cell; if empty fields are white, set `symbols: {\"\": white}` in the spec";
            return Err(ParseError::new(self.span(), message));
        }
        let spell = without_solution(&self.rows, alphabet, false);
        let mut text: String = self.header.iter().flat_map(|(_, line)| [line.text, "\n"]).collect();
        for Row { line, cells } in &self.rows {
            let mut done = 0;
            for cell in cells {
                text += &line.text[done..cell.text.start - line.start];
                text += &spell(cell.text.text);
                done = cell.text.span().end - line.start;
            }
            text.extend([&line.text[done..], "\n"]);
        }
        let mut level = ParsedGrid::of_rows(size, &self.rows, text, self.span())?;
        if let Some((start, true)) = self.numbering {
            let message = "took the first column for row numbers; if it holds clues, put the board's size above it";
            level.warnings.push(ParseError::new(Span { start, end: start + 1 }, message));
        }
        Ok(level)
    }
}
