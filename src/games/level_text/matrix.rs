//! Bracketed matrices, as Python, NumPy, Lisp, C, Java, MATLAB and JSON write them.
//!
//! A row is a pair of brackets with no others inside, and a matrix is a run of rows with only commas
//! and comments between them. No language is parsed, so the code around a matrix does not matter.
//! Prose has brackets too: each game decides which matrices are its boards.

use super::lines::words;
use super::rows::{characters, unquoted};
use crate::base::{ParseError, Size, Snippet, Span};

pub(in crate::games) struct Matrix<'a> {
    /// With the brackets around the rows, if there are any.
    pub(in crate::games) span: Span,
    /// What stands before it on its line, such as `goal = `.
    pub(in crate::games) label: Snippet<'a>,
    /// At least one, each with at least one cell. Past the largest board, rows and cells are cut off.
    pub(in crate::games) rows: Vec<MatrixRow<'a>>,
    /// Whether a bracket opens before the first row.
    pub(in crate::games) is_nested: bool,
    /// False if a bracket opens before the first row and none closes after the last.
    is_closed: bool,
    /// The bracket that opens the first row.
    pub(in crate::games) bracket: char,
    /// Whether each row is one string, as opposed to a list of cells.
    pub(in crate::games) is_strings: bool,
    has_commas: bool,
    is_quoted: bool,
}

pub(in crate::games) struct MatrixRow<'a> {
    pub(in crate::games) span: Span,
    /// Without their quotes.
    pub(in crate::games) cells: Vec<Snippet<'a>>,
}

impl<'a> Matrix<'a> {
    pub(in crate::games) fn cells(&self) -> impl Iterator<Item = Snippet<'a>> + Clone {
        self.rows.iter().flat_map(|row| row.cells.iter().copied())
    }

    /// # Errors
    /// If it breaks off, so that rows may be missing.
    pub(in crate::games) fn check_closed(&self) -> Result<(), ParseError> {
        let last = self.rows.last().map_or(self.span, |row| row.span);
        let message = "the matrix breaks off after this row: expected another row or a closing bracket";
        if self.is_closed { Ok(()) } else { Err(ParseError::new(last, message)) }
    }

    /// The boards that it holds, with a cell for each symbol. A string that is no symbol is a row of characters.
    pub(in crate::games) fn into_boards(self, is_symbol: impl Fn(&str) -> bool) -> Vec<Self> {
        let is_row = |cell: Snippet<'_>| cell.text.chars().nth(1).is_some() && !is_symbol(cell.text);
        let is_column = self.rows.iter().all(|row| row.cells.len() == 1);
        if !(self.is_quoted || is_column)
            || self.cells().filter(|&cell| is_row(cell)).count() * 2 <= self.cells().count()
        {
            return vec![self];
        }
        let row =
            |text: Snippet<'a>| MatrixRow { span: text.span(), cells: characters(text).take(MAX_LINES).collect() };
        let board = |span, strings: Vec<Snippet<'a>>| Self {
            span,
            rows: strings.into_iter().filter(|text| !text.text.is_empty()).take(MAX_LINES).map(row).collect(),
            is_strings: true,
            ..self
        };
        let mut boards = match is_column || self.rows.len() == 1 {
            true => vec![board(self.span, self.cells().collect())],
            false => self.rows.iter().map(|row| board(row.span, row.cells.clone())).collect(),
        };
        boards.retain(|board| !board.rows.is_empty());
        boards
    }

    /// The matrix alone in its own style, a row to a line, with each cell as `spell` gives it.
    pub(in crate::games) fn written(&self, spell: impl Fn(&'a str) -> String) -> String {
        let (open, close) = (self.bracket, closer(self.bracket).unwrap_or(']'));
        let comma = if self.has_commas { "," } else { "" };
        let cell = |cell: &Snippet<'a>| match spell(cell.text) {
            text if !self.is_quoted && !text.is_empty() => text,
            text if text.contains('"') => format!("'{text}'"),
            text => format!("\"{text}\""),
        };
        let row = |row: &MatrixRow<'a>| match self.is_strings {
            true => format!("\"{}\"", row.cells.iter().map(|cell| spell(cell.text)).collect::<String>()),
            false => {
                format!("{open}{}{close}", row.cells.iter().map(cell).collect::<Vec<_>>().join(&format!("{comma} ")))
            }
        };
        format!("{open}{}{close}\n", self.rows.iter().map(row).collect::<Vec<_>>().join(&format!("{comma}\n ")))
    }
}

/// One past the most rows or columns, so that a larger board is still seen to be too large.
const MAX_LINES: usize = Size::MAX_SIDE + 1;
/// One past the largest board that can be written as one row.
const MAX_CELLS: usize = Size::MAX_SIDE * Size::MAX_SIDE + 1;

fn closer(opener: char) -> Option<char> {
    "[({".find(opener).and_then(|at| "])}"[at..].chars().next())
}

/// A word that a language puts before each row, as in `new int[] {1, 2}`.
fn is_constructor(word: &str) -> bool {
    ["new", "int", "char", "byte", "short", "String", "list", "vec!"].contains(&word)
}

/// A stretch of a file.
pub(in crate::games) enum Part<'a, T> {
    /// Whole lines that hold no board in brackets.
    Lines(Snippet<'a>),
    Board(T),
}

/// Cuts `file` at each matrix in which `boards` finds any.
pub(in crate::games) fn split_at_matrices<'a, T>(
    file: Snippet<'a>,
    mut boards: impl FnMut(Matrix<'a>) -> Vec<T>,
) -> Vec<Part<'a, T>> {
    let (mut parts, mut done) = (Vec::new(), 0);
    for matrix in matrices(file) {
        let (start, end) = (matrix.span.start - file.start, matrix.span.end - file.start);
        let found = boards(matrix);
        if found.is_empty() {
            continue;
        }
        if let Some(last) = file.text.get(done..start).and_then(|text| text.rfind('\n')) {
            parts.push(Part::Lines(file.slice(done, done + last + 1)));
        }
        parts.extend(found.into_iter().map(Part::Board));
        if done <= end {
            done = file.text[end..].find('\n').map_or(file.text.len(), |at| end + at + 1);
        }
    }
    parts.push(Part::Lines(file.after(done)));
    parts
}

/// The boards of `file` in order, whether in brackets or in the lines between those. Lines are read on demand.
pub(in crate::games) fn find_boards<'a, T, I: IntoIterator<Item = T>>(
    file: Snippet<'a>,
    in_matrix: impl FnMut(Matrix<'a>) -> Vec<T>,
    in_lines: impl Fn(Snippet<'a>) -> I,
) -> impl Iterator<Item = T> {
    split_at_matrices(file, in_matrix).into_iter().flat_map(move |part| {
        let (boards, board) = match part {
            Part::Lines(lines) => (Some(in_lines(lines)), None),
            Part::Board(board) => (None, Some(board)),
        };
        boards.into_iter().flatten().chain(board)
    })
}

/// Every matrix in `text`, in order, in one pass.
pub(in crate::games) fn matrices(text: Snippet<'_>) -> impl Iterator<Item = Matrix<'_>> {
    let at = if text.text.contains(['[', '(', '{']) { 0 } else { text.text.len() };
    let mut scanner = Scanner { text, at, label_from: 0, opened: None, group: None, matrix: None };
    std::iter::from_fn(move || scanner.next_matrix())
}

struct Scanner<'a> {
    text: Snippet<'a>,
    at: usize,
    /// The start of the line, or the end of the last matrix on it.
    label_from: usize,
    /// A bracket that holds other brackets and nothing else so far, and its label.
    opened: Option<(usize, Snippet<'a>)>,
    group: Option<Group<'a>>,
    matrix: Option<Matrix<'a>>,
}

/// The latest opening bracket, and what has followed it.
struct Group<'a> {
    start: usize,
    label: Snippet<'a>,
    cells: Vec<Snippet<'a>>,
    /// How many cells came before each `;`, and before each line end.
    breaks: [Vec<usize>; 2],
    has_commas: bool,
    is_quoted: bool,
    follows_comma: bool,
}

impl<'a> Scanner<'a> {
    fn next_matrix(&mut self) -> Option<Matrix<'a>> {
        while let Some(c) = self.text.text[self.at..].chars().next() {
            let (start, rest) = (self.at, &self.text.text[self.at + c.len_utf8()..]);
            self.at += c.len_utf8();
            let finished = match c {
                '\n' => self.end_line(rest),
                _ if c.is_whitespace() => None,
                '/' if rest.starts_with('*') => {
                    self.at += rest.find("*/").map_or(rest.len(), |end| end + 2);
                    None
                }
                '/' | '#' | ';' if self.opens_comment(c, start, rest) => {
                    self.at += rest.find('\n').unwrap_or(rest.len());
                    None
                }
                ',' | ';' => {
                    let nothing = self.text.slice(start, start);
                    self.group.iter_mut().for_each(|group| group.separate(c, nothing));
                    None
                }
                '[' | '(' | '{' => self.open(c, start, rest),
                ']' | ')' | '}' => self.close(),
                // Lisp's quote.
                '\'' if rest.starts_with('(') && !rest.starts_with("('") => None,
                _ => self.token(c, start, rest),
            };
            if finished.is_some() {
                return finished;
            }
        }
        self.finish()
    }

    /// Inside a row, `#` may be a wall and `;` a separator.
    fn opens_comment(&self, c: char, start: usize, rest: &str) -> bool {
        let line = &rest[..rest.floor_char_boundary(200)];
        let line = line.split('\n').next().unwrap_or_default();
        let is_remark = || !line.contains([']', ')', '}']) && words(line).any(|word| word.len() >= 3);
        match c {
            '/' => rest.starts_with('/'),
            _ if self.group.is_some() => is_remark(),
            ';' => {
                !(self.text.text[..start].ends_with([']', ')', '}']) && line.trim_start().starts_with(['[', '(', '{']))
            }
            _ => true,
        }
    }

    /// Rows with no bracket around them end at a blank line.
    fn end_line(&mut self, rest: &str) -> Option<Matrix<'a>> {
        self.label_from = self.at;
        self.group.iter_mut().for_each(|group| group.mark(1));
        let is_gap = rest.trim_start_matches([' ', '\t']).starts_with('\n');
        let is_loose = self.matrix.as_ref().is_some_and(|matrix| matrix.is_closed);
        if is_gap && is_loose && self.group.is_none() { self.finish() } else { None }
    }

    fn open(&mut self, c: char, start: usize, rest: &str) -> Option<Matrix<'a>> {
        // The `[3]` of `board[3][3]`.
        let follows_name = self.text.text[..start].ends_with(|c: char| c.is_alphanumeric() || c == '_');
        if c == '[' && follows_name {
            let length = rest.find(|c: char| !c.is_alphanumeric() && !"[]_".contains(c)).unwrap_or(rest.len());
            if rest[..length].ends_with(']') {
                self.at += length;
                return None;
            }
        }
        let label = self.text.slice(self.label_from.min(start), start);
        let group = Group {
            start,
            label,
            cells: Vec::new(),
            breaks: Default::default(),
            has_commas: false,
            is_quoted: true,
            follows_comma: true,
        };
        let outer = self.group.replace(group)?;
        let finished = self.finish();
        self.opened = outer.cells.iter().all(|cell| is_constructor(cell.text)).then_some((outer.start, outer.label));
        finished
    }

    fn close(&mut self) -> Option<Matrix<'a>> {
        let end = self.text.start + self.at;
        let Some(mut group) = self.group.take() else {
            if let Some(matrix) = self.matrix.as_mut().filter(|matrix| !matrix.is_closed) {
                (matrix.span.end, matrix.is_closed) = (end, true);
            }
            return self.finish();
        };
        let inside = self.text.slice(group.start + 1, self.at - 1);
        if inside.text.starts_with(' ') && inside.is_blank() {
            group.cells.push(inside.trim());
        }
        if group.cells.is_empty() {
            return None;
        }
        let opened = self.opened.take();
        let (start, label) = opened.unwrap_or((group.start, group.label));
        let matrix = self.matrix.get_or_insert_with(|| Matrix {
            span: Span { start: self.text.start + start, end },
            label,
            rows: Vec::new(),
            is_nested: opened.is_some(),
            is_closed: opened.is_none(),
            bracket: char::from(self.text.text.as_bytes()[group.start]),
            is_strings: false,
            has_commas: false,
            is_quoted: true,
        });
        matrix.span.end = end;
        matrix.has_commas |= group.has_commas;
        matrix.is_quoted &= group.is_quoted;
        let span = Span { start: self.text.start + group.start, end };
        let is_first = matrix.rows.is_empty() && matrix.is_closed;
        if matrix.rows.len() < MAX_CELLS {
            matrix.rows.extend(group.into_rows(span, is_first));
        }
        None
    }

    fn token(&mut self, c: char, start: usize, rest: &str) -> Option<Matrix<'a>> {
        let string =
            "\"'".contains(c).then(|| rest.find([c, '\n']).filter(|&end| rest[end..].starts_with(c))).flatten();
        let bare = || rest.find(|c: char| c.is_whitespace() || ",;[](){}".contains(c)).unwrap_or(rest.len());
        self.at += string.map_or_else(bare, |end| end + 1);
        let token = self.text.slice(start, self.at);
        let Some(group) = &mut self.group else {
            let is_inside = self.matrix.as_ref().is_some_and(|matrix| !matrix.is_closed);
            return if is_inside && is_constructor(token.text) { None } else { self.finish() };
        };
        if group.cells.len() < MAX_CELLS {
            group.cells.push(unquoted(token).unwrap_or(token));
        }
        group.is_quoted &= string.is_some();
        group.follows_comma = false;
        None
    }

    fn finish(&mut self) -> Option<Matrix<'a>> {
        self.opened = None;
        let mut matrix = self.matrix.take()?;
        self.label_from = self.label_from.max(matrix.span.end - self.text.start);
        // `[1][2][3]` on each line: the brackets frame cells, not rows.
        let shares_line = |a: &MatrixRow<'_>, b: &MatrixRow<'_>| {
            !self.text.slice(a.span.end - self.text.start, b.span.start - self.text.start).text.contains(['\n', ','])
        };
        if !matrix.is_quoted && matrix.is_closed && matrix.rows.iter().all(|row| row.cells.len() == 1) {
            let line = |cells: &[MatrixRow<'a>]| MatrixRow {
                span: Span { start: cells[0].span.start, end: cells[cells.len() - 1].span.end },
                cells: cells.iter().map(|row| row.cells[0]).collect(),
            };
            matrix.rows = matrix.rows.chunk_by(shares_line).map(line).collect();
        }
        Some(matrix)
    }
}

impl<'a> Group<'a> {
    fn separate(&mut self, separator: char, nothing: Snippet<'a>) {
        if separator == ';' {
            self.mark(0);
            return;
        }
        if self.follows_comma && self.cells.len() < MAX_CELLS {
            self.cells.push(nothing);
        }
        (self.has_commas, self.follows_comma) = (true, true);
    }

    fn mark(&mut self, kind: usize) {
        if self.breaks[kind].last().copied().unwrap_or(0) < self.cells.len() {
            self.breaks[kind].push(self.cells.len());
        }
    }

    /// One pair of brackets is several rows if `;` divides it, or if it stands alone and fills its lines evenly.
    fn into_rows(mut self, span: Span, stands_alone: bool) -> Vec<MatrixRow<'a>> {
        self.mark(0);
        self.mark(1);
        let [semicolons, lines] = &self.breaks;
        let is_even =
            stands_alone && lines[0] > 1 && lines.iter().enumerate().all(|(row, &end)| end == (row + 1) * lines[0]);
        let ends = match semicolons.len() {
            count if count > 1 && count < self.cells.len() => semicolons,
            _ if is_even && lines.len() > 1 => lines,
            _ => return vec![MatrixRow { span, cells: self.cells }],
        };
        let row = |(from, &to): (usize, &usize)| MatrixRow {
            span: Span { start: self.cells[from].start, end: self.cells[to - 1].span().end },
            cells: self.cells[from..to].to_vec(),
        };
        [0].into_iter().chain(ends.iter().copied()).zip(ends).map(row).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Vec<String> {
        let boards = matrices(Snippet { text, start: 7 }).flat_map(|matrix| matrix.into_boards(|_| false));
        let row = |row: &MatrixRow<'_>| row.cells.iter().map(|cell| cell.text).collect::<Vec<_>>().join(" ");
        boards.map(|board| board.rows.iter().map(row).collect::<Vec<_>>().join("/")).collect()
    }

    #[test]
    fn every_language_gives_the_same_rows() {
        for text in [
            "board = [[1, 2], [3, 4]]",
            "[\n  [1, 2],  # the first row\n\n  [3, 4],\n]",
            "[[1 2]\n [3 4]]",
            "np.array([(1, 2), (3, 4)])",
            ";(9 9)\n(setq p1 '((1 2) ; one\n (3 4)))",
            "int b[2][2] = {{1,2}, /* x */ {3,4}}; // done",
            "new int[][] {\n new int[] {1, 2},\n new int[] {3, 4}\n};",
            "vec![vec![1, 2], vec![3, 4]]",
            "[1 2; 3 4]",
            "{1, 2,\n 3, 4}",
            "{\"grid\": [\n[\n\"1\",\n\"2\"\n],\n[\n\"3\",\n\"4\"\n]\n]}",
            "['12', '34']",
            "[1, 2]\n[3, 4]",
            "[1][2]\n[3][4]",
        ] {
            assert_eq!(read(text), ["1 2/3 4"], "{text}");
        }
    }

    #[test]
    fn a_label_a_bracket_or_a_gap_starts_another_matrix() {
        for text in ["[[[1, 2]], [[3, 4]]]", "{\"a\": [1, 2], \"b\": [3, 4]}", "[1, 2]\n\n[3, 4]"] {
            assert_eq!(read(text), ["1 2", "3 4"], "{text}");
        }
    }

    #[test]
    fn a_matrix_that_breaks_off_is_not_closed() {
        for text in ["[[1, 2],\n [3, 4],", "[[1, 2], 3, 4], [5, 6]]", "[[1, 2], [3, 4, [5, 6]]"] {
            assert!(!matrices(Snippet { text, start: 0 }).next().unwrap().is_closed, "{text}");
        }
    }
}
