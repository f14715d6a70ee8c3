//! Cuts a tile file into sections of numbers, from one title to the next.

use super::numbers::{Blanks, is_arrangement};
use super::packed;
use super::rows::{Line, Row, classify, fill_spaced_blank, filled, matrix_rows, settle_empty_fields, without_comment};
use crate::base::{ParseError, Snippet, Span, quoted};
use crate::games::level_text::{LineKind, Matrix, Part, split_at_matrices, words};

/// A line of numbers, with its empty fields settled.
pub(super) struct Numbers {
    pub(super) values: Vec<u64>,
    pub(super) span: Span,
    /// The row length, if the line is a whole board that shows its rows.
    pub(super) cols: Option<usize>,
    pub(super) after_gap: bool,
    /// Whether a heading or a label calls it the start of a goal.
    pub(super) is_goal: bool,
}

#[derive(Default)]
pub(super) struct Section {
    pub(super) lines: Vec<Numbers>,
    /// A neighbouring line of text that is mostly numbers, which explains a failure best.
    pub(super) spoiled: Option<ParseError>,
}

#[derive(Default)]
struct Cutter<'a> {
    sections: Vec<Section>,
    section: Section,
    /// The rows since the last gap.
    block: Vec<Row<'a>>,
    expects_goal: bool,
    /// Whether the last title brought the board for a goal above it.
    has_start: bool,
}

pub(super) fn sections(file: Snippet<'_>, blanks: &Blanks) -> Vec<Section> {
    let mut cutter = Cutter::default();
    for part in split_at_matrices(file, |matrix| Vec::from_iter(board_in(matrix, file, blanks))) {
        match part {
            Part::Lines(lines) => cutter.add_lines(lines, blanks),
            Part::Board((label, rows)) => cutter.add_matrix(label, rows, file),
        }
    }
    cutter.add_title("");
    cutter.sections
}

/// The label and the rows of a matrix that could be a board.
fn board_in<'a>(matrix: Matrix<'a>, file: Snippet<'a>, blanks: &Blanks) -> Option<(Snippet<'a>, Vec<Row<'a>>)> {
    let part = |span: Span| file.slice(span.start - file.start, span.end - file.start);
    let (label, whole) = (matrix.label, matrix.span);
    let strings: Vec<&str> = matrix.cells().take(14).map(|cell| cell.text).collect();
    let mut rows: Vec<Row<'a>> = match packed::groups(&strings, blanks) {
        Some(rows) => rows.into_iter().map(|row| Row { fields: filled(row), line: part(whole) }).collect(),
        None => {
            let lines = matrix.rows.iter().map(|row| part(row.span));
            matrix_rows(&matrix, blanks)?.into_iter().zip(lines).map(|(fields, line)| Row { fields, line }).collect()
        }
    };
    let is_board = rows.iter().map(|row| row.fields.len()).sum::<usize>() >= 4
        && rows.iter().all(|row| row.fields.len() == rows[0].fields.len());
    // Other lists of numbers, such as weights, are left to be accounted for as fields.
    let is_plain = matches!(&rows[..], [only] if !is_arrangement(&only.fields.iter().map(|field| field.unwrap_or(0)).collect::<Vec<_>>()));
    // The first and the last row take in the outer brackets.
    let last = rows.len() - 1;
    rows[0].line = part(Span { start: whole.start, ..rows[0].line.span() });
    rows[last].line = part(Span { end: whole.end, ..rows[last].line.span() });
    (is_board && (!is_plain || introduces_goal(label.text))).then_some((label, rows))
}

impl<'a> Cutter<'a> {
    fn add_lines(&mut self, text: Snippet<'a>, blanks: &Blanks) {
        let mut lines = text.lines();
        while let Some(line) = lines.next() {
            if let Some(rows) = packed_grid([line].into_iter().chain(lines.clone()), blanks) {
                self.end_block();
                lines.nth(rows.len() - 2);
                self.block = rows;
                self.end_block();
                continue;
            }
            match classify(line, blanks) {
                Line::Ornament => {}
                Line::Empty => self.end_block(),
                Line::Rows(rows) => self.add_rows(rows),
                Line::Text(text) => self.add_text(text, blanks),
            }
        }
    }

    /// Adds the rows of one line.
    fn add_rows(&mut self, rows: Vec<Row<'a>>) {
        if rows.len() == 1 { self.block.extend(rows) } else { self.add_board(rows) }
    }

    fn add_text(&mut self, text: Snippet<'a>, blanks: &Blanks) {
        self.end_block();
        if let Some((label, rows)) = labelled(text, blanks) {
            self.add_title(label);
            self.add_rows(rows);
        } else if let Some(error) = spoiled_row(text, blanks) {
            self.section.spoiled.get_or_insert(error);
        } else if !matches!(LineKind::of(text.text), LineKind::Comment) || !self.expects_goal {
            self.add_title(text.text);
        }
    }

    fn add_matrix(&mut self, label: Snippet<'a>, rows: Vec<Row<'a>>, file: Snippet<'a>) {
        if label.text.contains(char::is_alphabetic) {
            self.add_title(label.text);
        }
        self.end_block();
        let span = Span { start: rows[0].line.start, end: rows[rows.len() - 1].line.span().end };
        let is_one_line = !file.slice(span.start - file.start, span.end - file.start).text.contains('\n');
        let is_list =
            rows.iter().all(|row| row.fields.len() >= 9 && is_arrangement(&row.numbers().collect::<Vec<_>>()));
        if rows.len() > 1 && !is_list && (is_one_line || rows[0].line.start == rows[1].line.start) {
            self.add_board(rows);
        } else {
            self.block = rows;
            self.end_block();
        }
    }

    /// A title starts a section, unless it announces the goal of the board above.
    fn add_title(&mut self, title: &str) {
        self.end_block();
        self.expects_goal = introduces_goal(title);
        // A goal that is drawn first waits for its board.
        let lines = &self.section.lines;
        let is_waiting = lines.first().is_some_and(|first| first.is_goal) && introduces_start(title) && !self.has_start;
        self.has_start = is_waiting;
        if (!self.expects_goal && !lines.is_empty() && !is_waiting) || title.is_empty() {
            self.sections.push(std::mem::take(&mut self.section));
        }
    }

    /// Adds rows that share one line.
    fn add_board(&mut self, mut rows: Vec<Row<'a>>) {
        self.end_block();
        settle_empty_fields(&mut rows);
        let width = rows[0].numbers().count();
        // A width that cannot fit makes a ragged board fail.
        let cols = if rows.iter().all(|row| row.numbers().count() == width) { width } else { 0 };
        self.section.lines.push(Numbers {
            values: rows.iter().flat_map(Row::numbers).collect(),
            span: Span { start: rows[0].line.start, end: rows[rows.len() - 1].line.span().end },
            cols: Some(cols),
            after_gap: true,
            is_goal: std::mem::take(&mut self.expects_goal),
        });
    }

    fn end_block(&mut self) {
        let block = &mut self.block;
        let widest = block.iter().map(|row| row.fields.len()).max().unwrap_or(0);
        let is_size_line =
            |row: &&Row<'_>| row.fields.len() < widest && row.numbers().count() <= 2 && !row.fields.contains(&None);
        let is_one_line_board =
            |row: &Row<'_>| row.fields.len() >= 4 && row.numbers().max() == Some(row.fields.len() as u64 - 1);
        if block.iter().all(is_one_line_board) {
            block.chunks_mut(1).for_each(settle_empty_fields);
        } else if !fill_spaced_blank(block) {
            let from = usize::from(block.first().filter(is_size_line).is_some());
            let to = block.len() - usize::from(block.len() > from + 1 && block[block.len() - 1].fields.len() == 1);
            settle_empty_fields(&mut block[from..to]);
        }
        for (place, row) in block.drain(..).enumerate() {
            self.section.lines.push(Numbers {
                values: row.numbers().collect(),
                span: row.line.trim().span(),
                cols: None,
                after_gap: place == 0,
                is_goal: std::mem::take(&mut self.expects_goal),
            });
        }
    }
}

/// The board that the next lines spell with no spaces in its rows, as in `283`, `164`, `705`.
fn packed_grid<'a>(lines: impl Iterator<Item = Snippet<'a>>, blanks: &Blanks) -> Option<Vec<Row<'a>>> {
    let is_row = |line: &Snippet<'_>| (3..=6).contains(&line.text.len()) && !line.text.contains([' ', ',', ';', '\t']);
    let lines: Vec<Snippet<'a>> =
        lines.map(|line| without_comment(line, blanks).trim()).take_while(is_row).take(6).collect();
    let texts: Vec<&str> = lines.iter().map(|line| line.text).collect();
    let rows = (2..=lines.len()).rev().find_map(|count| packed::groups(&texts[..count], blanks))?;
    // The first rows of a larger board may hold the lowest tiles by chance.
    let is_cut = texts.get(rows.len()).and_then(|next| packed::unspaced(next, blanks)).is_some_and(|next| {
        next.len() == rows[0].len() && next.iter().any(|&tile| tile > (rows.len() * next.len()) as u64)
    });
    (!is_cut).then(|| rows.into_iter().zip(lines).map(|(row, line)| Row { fields: filled(row), line }).collect())
}

/// The label and the board of a line such as `Goal: 1 2 3 4 5 6 7 8 0` or `setState 123 456 780`.
fn labelled<'a>(line: Snippet<'a>, blanks: &Blanks) -> Option<(&'a str, Vec<Row<'a>>)> {
    let after = |at: usize| {
        let label = &line.text[..at];
        let Line::Rows(rows) = classify(line.after(at + 1), blanks) else { return None };
        let numbers: Vec<u64> = rows.iter().flat_map(Row::numbers).collect();
        let is_square = numbers.len() >= 9 && numbers.len().isqrt().pow(2) == numbers.len();
        let is_board = (is_arrangement(&numbers) && (is_square || rows.len() > 1))
            || (introduces_goal(label) && numbers.len() >= 4);
        let is_cost = words(&label.to_lowercase()).any(|word| word.starts_with("weight") || word.starts_with("cost"));
        (is_board && !is_cost && label.starts_with(char::is_alphabetic)).then_some((label, rows))
    };
    line.text.find([':', '=']).and_then(after).or_else(|| after(line.text.find(' ')?))
}

/// Whether a heading says that a goal follows, as opposed to a level that is so many moves from one.
pub(super) fn introduces_goal(title: &str) -> bool {
    // These count only in a short heading, or before a word such as `state`.
    const SHORT: [&str; 4] = ["end", "solved", "solution", "result"];
    const ENGLISH: [&str; 6] = ["goal", "target", "final", "desired", "destination", "goalstate"];
    const FOREIGN: [&str; 10] =
        ["objetivo", "meta", "objectif", "but", "ziel", "zielzustand", "obiettivo", "finale", "docelowy", "tujuan"];
    let title = title.to_lowercase();
    let all: Vec<&str> = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).take(40).collect();
    let names_goal = |word: &&str| ENGLISH.contains(word) || FOREIGN.contains(word) || SHORT.contains(word);
    let Some(at) = all.iter().position(names_goal) else { return false };
    let leads = all[..at].iter().all(|word| {
        ["the", "this", "is", "its", "here", "and", "expected", "estado", "el", "le", "der"].contains(word)
    });
    let names_state = all
        .get(at + 1)
        .is_some_and(|word| ["state", "configuration", "position", "board", "arrangement", "layout"].contains(word));
    let names_start =
        all[..at].iter().any(|word| ["from", "start", "initial", "moves", "steps", "no", "not"].contains(word));
    match all[at] {
        "but" | "meta" | "solution" | "result" => all.len() == 1 || names_state,
        _ if all.len() <= 3 => true,
        word => !names_start && (names_state || (!SHORT.contains(&word) && (leads || title.trim_end().ends_with(':')))),
    }
}

fn introduces_start(title: &str) -> bool {
    words(&title.to_lowercase())
        .any(|word| ["start", "initial", "inicial", "begin"].iter().any(|start| word.starts_with(start)))
}

fn spoiled_row(line: Snippet<'_>, blanks: &Blanks) -> Option<ParseError> {
    let tokens =
        || line.text.split(|c: char| c.is_whitespace() || ",;|[](){}".contains(c)).filter(|token| !token.is_empty());
    let odd = tokens().find(|token| blanks.number(token).is_none())?;
    let numbers = tokens().filter(|token| blanks.number(token).is_some()).count();
    // "Puzzle 3 4" and "Red: 3 4" are titles; "4 5 b" is a row.
    let is_row = numbers >= 2
        && numbers * 2 > tokens().count()
        && odd.chars().count() <= 3
        && !odd.ends_with(':')
        && !line.text.starts_with(';');
    let message = format!("{} is not a tile; if it is the blank, say so under `symbols:` in a spec", quoted(odd));
    is_row.then(|| ParseError::new(line.span(), message))
}
