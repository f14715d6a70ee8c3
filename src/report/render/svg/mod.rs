//! A scene as SVG, for slides, exams and the pages.

mod graph;
mod look;

use std::fmt::Write;

pub(crate) use graph::GraphPicture;
pub(crate) use look::{LETTER_WIDTH, Look, SPRITES, number_on};

use crate::games::puzzle::{CellView, Ground, Layout, Piece, Scene};

const PIXELS_PER_CELL: usize = 48;
/// The room for the numbers of rows and columns.
const MARGIN: usize = 60;
/// Keeps the outer grid lines whole.
const PADDING: usize = 2;

/// A whole `<svg>` element, which is also a file.
pub(crate) fn board(scene: &Scene) -> String {
    let (font, ([width, height], body)) = match &scene.layout {
        Layout::Graph(diagram) => {
            let picture = GraphPicture::of(diagram, &scene.cells);
            ("Arial, Helvetica, sans-serif", (picture.size, picture.markup))
        }
        Layout::Text => ("Courier New, monospace", cells(scene, LETTER_WIDTH)),
        Layout::Grid(_) => ("Arial, Helvetica, sans-serif", cells(scene, 100)),
    };
    let [width, height] = [width, height].map(|units| units + 2 * PADDING);
    let [pixels_across, pixels_down] = [width, height].map(|units| units * PIXELS_PER_CELL / 100);
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{pixels_across}" height="{pixels_down}" viewBox="-{PADDING} -{PADDING} {width} {height}" font-family="{font}" font-weight="bold" text-anchor="middle">
{body}</svg>
"#
    )
}

/// The width and the height, and the markup.
fn cells(scene: &Scene, cell_width: usize) -> ([usize; 2], String) {
    let margin = scene.numbering().map_or(0, |_| MARGIN);
    let mut svg = SPRITES.to_owned();
    for (cell, &view) in scene.cells.iter().enumerate() {
        // A tile's colour would tell an examinee which tiles are in place.
        let is_tile = matches!(view.piece, Some(Piece::Tile(_)));
        let look = Look::of(if is_tile { CellView { ground: Ground::Floor, ..view } } else { view });
        let square = (!look.ground.is_empty()).then(|| {
            format!(r##"<rect width="100" height="100" fill="{}" stroke="#c9cfda" stroke-width="2"/>"##, look.fill)
        });
        let (markup, (row, col)) = (square.unwrap_or_default() + &look.markup(view), scene.size.row_col(cell));
        if !markup.is_empty() {
            let (x, y) = (margin + cell_width * col, margin + 100 * row);
            let _ = writeln!(svg, r#"<g transform="translate({x} {y})">{markup}</g>"#);
        }
    }
    if let Some(numbering) = scene.numbering() {
        let number =
            |x: usize, y: usize, number: usize| look::text("", (x, y), 32, look::QUIET, &number.to_string()) + "\n";
        svg.extend((0..scene.size.cols).map(|col| number(margin + 100 * col + 50, margin - 16, numbering.first + col)));
        let row_number = |row| number(margin / 2, margin + 100 * row + 61, numbering.of_row(row, scene.size));
        svg.extend((0..scene.size.rows).map(row_number));
    }
    ([cell_width * scene.size.cols + margin, 100 * scene.size.rows + margin], svg)
}
