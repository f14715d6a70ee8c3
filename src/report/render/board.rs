//! A scene in characters. Marked cells stand in brackets, so that colour is never needed.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::{Ink, Paint};
use crate::base::shortened;
use crate::games::puzzle::{CellView, Ground, Layout, Numbering, Piece, Scene};

/// The most characters across and lines down that a drawing may take.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Viewport {
    pub(crate) width: usize,
    pub(crate) height: usize,
}

impl Viewport {
    pub(crate) const MESSAGE: Self = Self { width: 100, height: 40 };
    const HALF: Self = Self { width: 64, height: 32 };
}

/// The cell that a cropped drawing keeps in sight. As a cursor, it stands in parentheses.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Focus {
    pub(crate) cell: usize,
    pub(crate) has_cursor: bool,
}

impl Focus {
    fn of_marks(scene: &Scene) -> Self {
        Self { cell: scene.marked.first().copied().unwrap_or(0), has_cursor: false }
    }
}

struct Drawing {
    /// All `width` characters wide, not counting colour codes.
    lines: Vec<String>,
    width: usize,
    /// Which part is shown, if not the whole.
    crop: Option<String>,
}

/// A board too large for `viewport` is cut down to the part around its first marked cell.
pub(crate) fn lines(scene: &Scene, viewport: Viewport, paint: Paint) -> Vec<String> {
    lines_around(scene, Focus::of_marks(scene), viewport, paint)
}

pub(crate) fn lines_around(scene: &Scene, focus: Focus, viewport: Viewport, paint: Paint) -> Vec<String> {
    let Drawing { lines, crop, .. } = draw(scene, focus, viewport, paint);
    lines.iter().map(|line| line.trim_end().to_owned()).chain(crop).collect()
}

/// Two boards, each under its caption.
pub(crate) fn side_by_side(sides: [(&str, &Scene); 2], paint: Paint) -> Vec<String> {
    let [left, right] = sides.map(|(_, scene)| draw(scene, Focus::of_marks(scene), Viewport::HALF, paint));
    let captions = sides.map(|(caption, _)| caption);
    let width = left.width.max(captions[0].chars().count()).max(left.crop.as_ref().map_or(0, String::len)) + 4;
    let pair = |row: usize| {
        let own = left.lines.get(row).cloned().unwrap_or_else(|| " ".repeat(left.width));
        let other = right.lines.get(row).map_or("", String::as_str);
        format!("{own}{}{other}", " ".repeat(width - left.width)).trim_end().to_owned()
    };
    let crops = left.crop.as_ref().zip(right.crop.as_ref()).map(|(own, other)| format!("{own:width$}{other}"));
    let boards = (0..left.lines.len().max(right.lines.len())).map(pair);
    [format!("{:width$}{}", captions[0], captions[1])].into_iter().chain(boards).chain(crops).collect()
}

fn draw(scene: &Scene, focus: Focus, viewport: Viewport, paint: Paint) -> Drawing {
    match scene.layout {
        Layout::Grid(_) => draw_grid(scene, focus, viewport, paint),
        Layout::Text | Layout::Graph(_) => draw_lines(scene, focus, viewport, paint),
    }
}

/// A text, or a graph with a line for each state.
fn draw_lines(scene: &Scene, focus: Focus, viewport: Viewport, paint: Paint) -> Drawing {
    let (all, is_graph) = (scene.rows(), scene.layout != Layout::Text);
    let focus_line = if is_graph { focus.cell } else { focus.cell / scene.size.cols };
    let shown = if all.is_empty() { 0..0 } else { window(focus_line, viewport.height, all.len()) };
    let cut: Vec<_> = all[shown.clone()].iter().map(|line| shortened(line, viewport.width)).collect();
    let width = cut.iter().map(|line| line.width() + 1).max().unwrap_or(0);
    let draw_line = |(place, line): (usize, &Cow<'_, str>)| {
        let ink = match is_graph {
            true if scene.marked.contains(&place) => Ink::Bad,
            true => ink(scene.cells[place]),
            false => Ink::Normal,
        };
        format!(" {}{}", paint.ink(ink, line), " ".repeat(width - 1 - line.width()))
    };
    let crop = (shown.len() < all.len()).then(|| format!("(lines {}-{} of {})", shown.start + 1, shown.end, all.len()));
    Drawing { lines: shown.zip(&cut).map(draw_line).collect(), width, crop }
}

fn draw_grid(scene: &Scene, focus: Focus, viewport: Viewport, paint: Paint) -> Drawing {
    let size = scene.size;
    let digits =
        |count: usize| scene.numbering().map_or(0, |numbering| (numbering.first + count - 1).to_string().len());
    let cell_width = scene.cells.iter().map(|&view| symbol(view).width()).max().unwrap_or(1).max(digits(size.cols));
    let margin = digits(size.rows) + usize::from(scene.numbering().is_some());
    let (focus_row, focus_col) = size.row_col(focus.cell);
    let rows = window(focus_row, viewport.height.saturating_sub(margin.min(1)), size.rows);
    let cols = window(focus_col, viewport.width.saturating_sub(margin) / (cell_width + 1), size.cols);
    let marked: HashSet<usize> = scene.marked.iter().copied().collect();
    let draw_row = |row: usize| {
        let number =
            |numbering: Numbering| paint.ink(Ink::Faint, &format!("{:>1$} ", numbering.of_row(row, size), margin - 1));
        let mut line = scene.numbering().map(number).unwrap_or_default();
        let (mut was_marked, mut was_cursor) = (false, false);
        for cell in cols.clone().map(|col| size.cell(row, col)) {
            let (view, is_marked) = (scene.cells[cell], marked.contains(&cell));
            let is_cursor = focus.has_cursor && cell == focus.cell;
            line.push(gutter((was_cursor, is_cursor), (was_marked, is_marked)));
            line += &paint.ink(if is_marked { Ink::Bad } else { ink(view) }, &format!("{:>cell_width$}", symbol(view)));
            (was_marked, was_cursor) = (is_marked, is_cursor);
        }
        line.push(gutter((was_cursor, false), (was_marked, false)));
        line
    };
    let crop = (rows.len() < size.rows || cols.len() < size.cols).then(|| {
        let numbering = scene.numbering().unwrap_or(Numbering { first: 1, from_bottom: false });
        let [top, bottom] = [rows.start, rows.end - 1].map(|row| numbering.of_row(row, size));
        let [left, right] = [cols.start, cols.end - 1].map(|col| numbering.first + col);
        format!("(rows {top}-{bottom} and columns {left}-{right} of {size}, from {})", numbering.first)
    });
    let heading = scene.numbering().map(|numbering| {
        let numbers: String = cols.clone().map(|col| format!(" {:>cell_width$}", numbering.first + col)).collect();
        format!("{:margin$}{} ", "", paint.ink(Ink::Faint, &numbers))
    });
    let lines = heading.into_iter().chain(rows.map(draw_row)).collect();
    Drawing { lines, width: margin + cols.len() * (cell_width + 1) + 1, crop }
}

/// The cell's glyph, and then its weight: `$30` for a box, `5:30` for a tile.
fn symbol(view: CellView) -> Cow<'static, str> {
    match (view.weight, view.piece) {
        (None, _) | (_, None) => view.glyph(),
        (Some(weight), Some(Piece::Tile(number))) => format!("{number}:{weight}").into(),
        (Some(weight), _) => format!("{}{weight}", view.glyph()).into(),
    }
}

/// Each pair tells of the cell before the gutter, and of the one after it.
fn gutter(is_cursor: (bool, bool), is_marked: (bool, bool)) -> char {
    match (is_cursor, is_marked) {
        ((_, true), _) => '(',
        ((true, _), _) => ')',
        (_, (false, true)) => '[',
        (_, (true, false)) => ']',
        _ => ' ',
    }
}

fn window(focus: usize, most: usize, length: usize) -> Range<usize> {
    let shown = most.clamp(1, length);
    let start = focus.saturating_sub(shown / 2).min(length - shown);
    start..start + shown
}

fn ink(view: CellView) -> Ink {
    match (view.piece, view.ground) {
        (Some(Piece::Player), _) => Ink::Guide,
        (Some(Piece::Clue(_)), _) => Ink::Strong,
        (_, Ground::Goal) => Ink::Good,
        (Some(Piece::Box), _) | (_, Ground::Lit | Ground::Waiting) => Ink::Caution,
        (_, Ground::Wall | Ground::Hole | Ground::Expanded) => Ink::Faint,
        _ => Ink::Normal,
    }
}
