//! How each kind of cell is drawn, in a square of 100 by 100. SVG files and the pages both draw from this.
//!
//! Colours are attributes, since some office programs ignore style sheets. The pages restyle them by class.

use std::fmt::Display;

use serde::Serialize;

use crate::games::puzzle::{Car, CellView, Ground, Piece, SHADES};

pub(crate) const SPRITES: &str = include_str!("sprites.svg");
pub(super) const INK: &str = "#1c2330";
pub(super) const QUIET: &str = "#5b6575";
/// The width of a character of a text.
pub(crate) const LETTER_WIDTH: usize = 60;

/// From the cells that a search expanded first to the last, each class with its colour.
const SHADING: [(&str, &str); SHADES] = [
    ("shade0", "#d9480f"),
    ("shade1", "#e45f19"),
    ("shade2", "#ed7526"),
    ("shade3", "#f48a36"),
    ("shade4", "#f99e48"),
    ("shade5", "#fcb15c"),
    ("shade6", "#fec372"),
    ("shade7", "#ffd389"),
    ("shade8", "#ffe2a2"),
    ("shade9", "#ffefbc"),
];

/// Cells that differ only in their numbers share a look, so that a page needs few.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Look {
    /// The class of the square, or nothing where none is drawn.
    pub(super) ground: &'static str,
    #[serde(skip)]
    pub(super) fill: &'static str,
    /// The class of the square where a board is too small for its pieces to be drawn.
    flat: String,
    /// Markup that lies on the ground.
    under: String,
    /// Markup in which `{n}` stands for the piece's number and `{w}` for its weight.
    piece: String,
    /// A piece that leaves one cell and comes to another under this name has moved there.
    name: &'static str,
    steered: bool,
    /// The fewest pixels across at which the cell can be read.
    legible: usize,
}

/// What stands for `{n}`.
pub(crate) fn number_on(view: CellView) -> u32 {
    match view.piece {
        Some(Piece::Tile(number)) => number.into(),
        Some(Piece::Clue(number)) => number.into(),
        Some(Piece::Letter(letter) | Piece::Car(Car { letter, .. })) => letter.into(),
        _ => 0,
    }
}

impl Look {
    pub(crate) fn of(view: CellView) -> Self {
        let (ground, fill, under) = ground(view);
        let home = if view.ground == Ground::Goal { "-home" } else { "" };
        let digits = number_on(view).to_string().len();
        let (name, piece) = piece(view, home, digits);
        let flat = match name {
            "" if view.ground == Ground::Goal => "goal".to_owned(),
            "" => ground.to_owned(),
            "clue" => "wall".to_owned(),
            "player" => name.to_owned(),
            _ if name.starts_with("car") => "box".to_owned(),
            _ => format!("{name}{home}"),
        };
        let legible = match (view.piece, view.weight) {
            (Some(Piece::Letter(_) | Piece::Car(_)), _) => 12,
            (Some(_), Some(_)) => 26,
            _ => 4 + 7 * digits,
        };
        Self { ground, fill, flat, under, piece, name, steered: view.is_steered(), legible }
    }

    /// With the cost of its ground written in, so that a page need not give it for each cell.
    pub(crate) fn costing(self, weight: u16) -> Self {
        Self { under: self.under.replace("{w}", &weight.to_string()), ..self }
    }

    /// Everything on the square, with the numbers of `view`.
    pub(super) fn markup(&self, view: CellView) -> String {
        let (number, weight) = (number_on(view).to_string(), view.weight.unwrap_or(0).to_string());
        format!("{}{}", self.under, self.piece).replace("{n}", &number).replace("{w}", &weight)
    }
}

/// The class, the colour, and what lies on it.
fn ground(view: CellView) -> (&'static str, &'static str, String) {
    let size = view.weight.map(|weight| 50.min(115 / weight.to_string().len())).filter(|_| view.piece.is_none());
    let cost = size.map(|size| text("terrain", (50, 50 + size * 35 / 100), size, INK, "{w}")).unwrap_or_default();
    let floor = |under| ("floor", "#eef0f4", under);
    match (view.ground, view.piece) {
        (Ground::Hole, _) | (_, Some(Piece::Tile(_))) => ("hole", "#c9cfda", String::new()),
        (Ground::Outside, _) => ("", "", String::new()),
        (Ground::Wall, _) => ("wall", "#465063", String::new()),
        (Ground::Goal, None) => floor(sprite("goal")),
        (Ground::Goal, Some(Piece::Player)) => floor(sprite("goal-under")),
        (Ground::Floor | Ground::Goal, _) => floor(String::new()),
        (Ground::Fragile, _) => ("fragile", "#dbeefa", sprite("crack")),
        (Ground::Lit, piece) => ("lit", "#ffeea6", if piece.is_none() { sprite("light") } else { String::new() }),
        (Ground::Dark, _) => ("dark", "#fff", String::new()),
        (Ground::Rough, _) => ("rough", "#b7d9c2", cost),
        (Ground::Shaded(shade), _) => (SHADING[usize::from(shade)].0, SHADING[usize::from(shade)].1, cost),
        (Ground::Waiting, _) => ("waiting", "#ffeea6", String::new()),
        (Ground::Expanded, _) => ("expanded", "#c9cfda", String::new()),
    }
}

fn piece(view: CellView, home: &str, digits: usize) -> (&'static str, String) {
    let label = |class, y: usize, size: usize, fill, content| text(class, (50, y), size, fill, content);
    let centred = |class, size: usize, fill, content| label(class, 50 + size * 35 / 100, size, fill, content);
    let fitted = |digits: usize, largest: usize| largest.min(115 / digits);
    let weight_digits = view.weight.map(|weight| weight.to_string().len());
    let tile = sprite(&format!("tile{home}"));
    match (view.piece, weight_digits) {
        (None, _) => ("", String::new()),
        (Some(Piece::Player), _) => ("player", sprite("player")),
        (Some(Piece::Bulb), _) => ("bulb", sprite("bulb")),
        (Some(Piece::Clue(_)), _) => ("clue", centred("clue", 58, "#fff", "{n}")),
        (Some(Piece::Letter(_)), _) => ("letter", text("letter", (LETTER_WIDTH / 2, 76), 88, INK, "&#{n};")),
        (Some(Piece::Car(own)), _) => car(own),
        (Some(Piece::Box), None) => ("box", sprite(&format!("box{home}"))),
        (Some(Piece::Box), Some(digits)) => {
            ("box", sprite(&format!("box{home}-blank")) + &centred("box-weight", fitted(digits, 46), INK, "{w}"))
        }
        (Some(Piece::Tile(_)), None) => ("tile", tile + &centred("tile-number", fitted(digits, 46), INK, "{n}")),
        (Some(Piece::Tile(_)), Some(weight_digits)) => {
            let cost = label("tile-weight", 80, if weight_digits < 3 { 19 } else { 14 }, "#835400", "cost {w}");
            ("tile", tile + &label("tile-number", 53, fitted(digits, 42), INK, "{n}") + &cost)
        }
    }
}

/// Its bonnet is on the right, or at the bottom. The letter stands on its first cell.
fn car(Car { letter, is_red, goes_on: [up, down, left, right] }: Car) -> (&'static str, String) {
    const PAINTS: [&str; 6] = ["#6fa8f5", "#6ccb97", "#f2c14e", "#b79cf0", "#5fcfd4", "#c7a27c"];
    let paint = if is_red { "#f0504a" } else { PAINTS[letter as usize % PAINTS.len()] };
    let (is_upright, has_behind, has_ahead) = if left || right { (false, left, right) } else { (true, up, down) };
    let part = match (has_behind, has_ahead) {
        (false, true) => "car-rear",
        (true, true) => "car-middle",
        (true, false) => "car-front",
        (false, false) => "car-short",
    };
    let turn = if is_upright { r#" transform="rotate(90 50 50)""# } else { "" };
    let place = if is_upright { (50, 81) } else { (66, 65) };
    let letter = if has_behind { String::new() } else { text("", place, 42, INK, "&#{n};") };
    (part, format!(r#"<g fill="{paint}"{turn}>{}</g>{letter}"#, sprite(part)))
}

/// Office programs know only `xlink:href`.
fn sprite(name: &str) -> String {
    format!(r##"<use href="#{name}" xlink:href="#{name}"/>"##)
}

/// `content` is markup.
pub(super) fn text<N: Display>(class: &str, (x, y): (N, N), size: usize, fill: &str, content: &str) -> String {
    format!(r#"<text class="{class}" x="{x}" y="{y}" font-size="{size}" fill="{fill}">{content}</text>"#)
}
