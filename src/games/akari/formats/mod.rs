//! Akari boards as text. Symbols clash between the formats, so the format is settled first.

mod drawings;
mod grids;
mod legup;
mod links;
mod lup;
mod matrices;
mod pzprv3;
mod rows;
mod tatham;

use super::board::{Board, Square};
use crate::base::{ParseError, Size, Snippet, Sorting, Span};
use crate::games::level_text::{self, Margin, Outline, RowStyle, find_boards, gather};
use rows::{Mark, Row};

pub(super) use drawings::{Drawing, read_drawings};
pub(super) use lup::after_repeated_board;
pub(super) use rows::Alphabet;

pub(super) struct ParsedGrid {
    pub(super) board: Board,
    pub(super) text: String,
    pub(super) warnings: Vec<ParseError>,
    pub(super) counts_from_bottom: bool,
}

/// A level as one format finds it, before the lines around it are taken into account.
struct Draft {
    span: Span,
    level: Result<ParsedGrid, ParseError>,
    /// Whether only the lack of another row ends the board, above and below.
    is_open: [bool; 2],
}

/// A file that an editor or a game saved.
struct SavedBoard {
    level: ParsedGrid,
    span: Span,
    /// Each bulb's cell and place, in reading order.
    bulbs: Vec<(usize, Span)>,
}

impl ParsedGrid {
    fn new(size: Size, squares: Vec<Square>, text: String, place: Span) -> Result<Self, ParseError> {
        let board = Board::new(size, squares).map_err(|message| ParseError::new(place, message))?;
        Ok(Self { board, text, warnings: Vec::new(), counts_from_bottom: false })
    }

    fn of_rows(size: Size, rows: &[Row<'_>], text: String, place: Span) -> Result<Self, ParseError> {
        let squares = rows.iter().flat_map(|row| &row.cells).filter_map(|cell| cell.mark.map(Mark::square));
        Self::new(size, squares.collect(), text, place)
    }

    /// Out of its file, a narrow grid can pass for titles and numbers. It is then written with its size.
    fn stand_alone(&mut self, alphabet: &Alphabet) {
        let size = self.board.size();
        let is_same = |copy: &Self| copy.board == self.board && copy.counts_from_bottom == self.counts_from_bottom;
        let reads_back =
            || matches!(&levels(Snippet { text: &self.text, start: 0 }, alphabet)[..], [Ok(copy)] if is_same(copy));
        if size.rows.min(size.cols) <= 3 && !reads_back() {
            let symbols = || self.board.squares().iter().map(|&square| alphabet.spelling(square));
            let gap = if symbols().any(|symbol| symbol.chars().nth(1).is_some()) { " " } else { "" };
            let rows =
                symbols().collect::<Vec<_>>().chunks(size.cols).map(|row| row.join(gap) + "\n").collect::<String>();
            self.text = format!("{} {}\n{rows}", size.rows, size.cols);
        }
    }
}

/// `is_akari` tells whether the file's name or a setting says that it holds Akari.
pub(super) fn read(file: Snippet<'_>, alphabet: &Alphabet, is_akari: bool) -> Vec<Result<ParsedGrid, ParseError>> {
    let mut levels = levels(file, alphabet);
    // Among sentences, ruled lines and an empty numbered list spell boards too, but none that is a puzzle.
    let letters = |text: &str| text.chars().filter(|c| c.is_alphabetic()).count();
    let is_ornament = |ParsedGrid { board, text, .. }: &ParsedGrid| {
        let is_plain = board.size().rows.min(board.size().cols) < 3
            || !board.squares().contains(&Square::White)
            || board.squares().iter().all(|&square| square == Square::White);
        is_plain && letters(file.text) > letters(text) + 20
    };
    if !is_akari && saved_game(file).is_none() && levels.iter().all(|level| level.as_ref().is_ok_and(is_ornament)) {
        return Vec::new();
    }
    levels.iter_mut().flatten().for_each(|level| level.stand_alone(alphabet));
    levels
}

pub(super) fn resemblance(file: Snippet<'_>, alphabet: &Alphabet) -> usize {
    // A short list of walls could as well be a board of tiles under its size.
    let is_wall_list = lup::read(file).is_some_and(|draft| draft.level.is_ok() || file.lines().nth(12).is_some());
    if is_wall_list || saved_game(file).is_some() || file.lines().any(|line| links::is_link(line.text.trim())) {
        return level_text::CERTAIN;
    }
    level_text::resemblance(file, |c| if c.is_ascii_digit() { 1 } else { 2 * usize::from(alphabet.is_cell(c)) })
}

fn saved_game(file: Snippet<'_>) -> Option<Result<SavedBoard, ParseError>> {
    tatham::read(file).or_else(|| legup::read(file)).or_else(|| pzprv3::read(file))
}

fn levels(file: Snippet<'_>, alphabet: &Alphabet) -> Vec<Result<ParsedGrid, ParseError>> {
    let drafts = match drafts(file, alphabet) {
        Ok(drafts) => drafts,
        Err(error) => return vec![Err(error)],
    };
    let spans: Vec<Span> = drafts.iter().map(|draft| draft.span).collect();
    let open_width = |draft: &Draft| Some(draft.level.as_ref().ok().filter(|_| draft.is_open[0])?.board.size().cols);
    let widths: Vec<Option<usize>> = drafts.iter().map(open_width).chain([None]).collect();
    let level = |((draft, margin), widths): ((Draft, Margin<'_>), &[Option<usize>])| {
        let mut level = draft.level?;
        let walls = level.board.squares().iter().filter(|&&square| square != Square::White).count();
        let outline = Outline {
            size: level.board.size(),
            counts: vec![walls],
            is_cell: &|c| alphabet.is_cell(c),
            style: RowStyle::Characters,
            is_open: draft.is_open,
        };
        let around = margin.check_lines_around(&outline)?;
        if let Some(line) = margin.lone_divider().filter(|_| widths[0].is_some() && widths[0] == widths[1]) {
            let message = "this line stands inside a board, or between two: move it out, or put an empty line above it";
            return Err(ParseError::new(line.span(), message));
        }
        level.text.insert_str(0, &around.header);
        level.warnings.extend(around.warnings);
        Ok(level)
    };
    drafts.into_iter().zip(Margin::around(file, &spans)).zip(widths.windows(2)).map(level).collect()
}

fn drafts(file: Snippet<'_>, alphabet: &Alphabet) -> Result<Vec<Draft>, ParseError> {
    if let Some(saved) = saved_game(file) {
        return Ok(vec![Draft { span: file.span(), level: saved.map(|saved| saved.level), is_open: [false; 2] }]);
    }
    let is_only_line = file.lines().filter(|line| !line.is_blank()).nth(1).is_none();
    let in_lines = |lines| grids::read_levels(lines, alphabet, is_only_line);
    let mut drafts: Vec<Draft> = find_boards(file, |matrix| matrices::read(matrix, file, alphabet), in_lines).collect();
    // Two numbers under a grid are notes on it, and not the size of a board without walls.
    let is_bare = |level: &ParsedGrid| level.board.squares().iter().all(|&square| square == Square::White);
    if let Some(draft) = lup::read(file).filter(|draft| drafts.is_empty() || !draft.level.as_ref().is_ok_and(is_bare)) {
        return Ok(vec![draft]);
    }
    let link =
        |line: Snippet<'_>| Some(Draft { span: line.span(), level: links::read(line.trim())?, is_open: [false; 2] });
    let cells = |draft: &Draft| draft.level.as_ref().map_or(0, |level| level.board.size().area());
    drafts.extend(gather(file, file.lines().filter_map(link), cells)?);
    drafts.order_by_key(|draft| draft.span.start);
    Ok(drafts)
}

/// The plain grid, a line a row. Lock files hash this spelling.
pub(super) fn write_grid(board: &Board) -> String {
    let symbol = |square: &Square| match *square {
        Square::White => '.',
        Square::Wall => '#',
        Square::Clue(wanted) => char::from(b'0' + wanted),
    };
    board.squares().chunks(board.size().cols).flat_map(|row| row.iter().map(symbol).chain(['\n'])).collect()
}
