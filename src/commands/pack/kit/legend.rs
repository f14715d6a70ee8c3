//! What the characters of the level files mean, for a program that must read them.
//!
//! Formats are many, so none is described here. A file's text is laid over the board that was read from it.

use std::collections::BTreeMap;
use std::path::Path;

use super::wording::code;
use crate::assignment::Level;
use crate::base::listed;
use crate::games::puzzle::{CellView, Ground, Layout, Piece, Scene};

/// How far into its file a board is looked for.
const MAX_OFFSET: usize = 40;
const NUMBER: &str = "a number";

/// What each symbol stands for.
type Legend = BTreeMap<String, String>;

/// A sentence for each kind of file. The hidden levels are among `levels`, since a program must read those too.
pub(super) fn sentences<'a>(levels: impl Iterator<Item = &'a Level>) -> Vec<String> {
    let (mut kinds, mut terms) = (Vec::<(String, Legend)>::new(), Vec::new());
    for level in levels.filter(|level| level.given().is_none()) {
        let (scene, extension) = (level.puzzle.start().scene(), extension(level));
        terms.extend(
            level.puzzle.file_terms().filter(|it| extension == level.game.extensions()[0] && !terms.contains(it)),
        );
        let is_grid = matches!(scene.layout, Layout::Grid(_));
        let Some(legend) =
            is_grid.then(|| of_words(&level.text, &scene).or_else(|| of_characters(&level.text, &scene))).flatten()
        else {
            continue;
        };
        let agrees = |known: &Legend| legend.iter().all(|(symbol, own)| known.get(symbol).is_none_or(|it| it == own));
        match kinds.iter_mut().find(|(own, known)| *own == extension && agrees(known)) {
            Some((_, known)) => known.extend(legend),
            None => kinds.push((extension, legend)),
        }
    }
    let sentence = |(extension, legend): &(String, Legend)| {
        let meanings = listed(legend.iter().map(|(symbol, meaning)| format!("{symbol} is {meaning}")), usize::MAX);
        format!("A {} file has the board row by row, where {meanings}.", code(&format!(".{extension}")))
    };
    kinds.iter().map(sentence).chain(terms).collect()
}

fn extension(level: &Level) -> String {
    Path::new(&level.file_name("level")).extension().unwrap_or_default().display().to_string()
}

/// For a board of numbered tiles, whose cells are words.
fn of_words(text: &str, scene: &Scene) -> Option<Legend> {
    let words: Vec<&str> =
        text.split(|c: char| c.is_whitespace() || ",;|[]()".contains(c)).filter(|it| !it.is_empty()).collect();
    let has_tiles = scene.cells.iter().any(|view| matches!(view.piece, Some(Piece::Tile(_))));
    let mut boards = words.windows(scene.cells.len().max(1)).take(MAX_OFFSET).filter(|_| has_tiles);
    boards.find_map(|words| laid_over(scene, |cell| Some(words[cell].to_owned())))
}

/// The board may be indented, and its cells may have a character between them.
fn of_characters(text: &str, scene: &Scene) -> Option<Legend> {
    let lines: Vec<Vec<char>> = text.lines().map(|line| line.chars().collect()).collect();
    let mut places = [1, 2].into_iter().flat_map(|stride| (0..MAX_OFFSET).map(move |left| (stride, left)));
    places.find_map(|(stride, left)| {
        lines.windows(scene.size.rows.max(1)).take(MAX_OFFSET).find_map(|rows| {
            laid_over(scene, |cell| {
                let (row, col) = scene.size.row_col(cell);
                rows[row].get(left + stride * col).map(char::to_string)
            })
        })
    })
}

/// `None` unless each symbol stands for one thing.
fn laid_over(scene: &Scene, symbol_at: impl Fn(usize) -> Option<String>) -> Option<Legend> {
    let mut legend = Legend::new();
    for (cell, &view) in scene.cells.iter().enumerate().filter(|(_, view)| view.ground != Ground::Outside) {
        let symbol = symbol_at(cell)?;
        let (symbol, meaning) = match number(view) {
            Some((number, meaning)) if symbol.parse() == Ok(number) => {
                (NUMBER.to_owned(), format!("{meaning} that number"))
            }
            Some(_) if matches!(view.piece, Some(Piece::Tile(_))) => return None,
            Some((number, meaning)) => (code(&symbol), format!("{meaning} the number {number}")),
            None => (if symbol == " " { "a space".to_owned() } else { code(&symbol) }, meaning(view)?.to_owned()),
        };
        if legend.insert(symbol, meaning.clone()).is_some_and(|other| other != meaning) {
            return None;
        }
    }
    Some(legend)
}

fn number(view: CellView) -> Option<(u16, &'static str)> {
    match (view.piece, view.ground) {
        (Some(Piece::Tile(number)), _) => Some((number, "the tile with")),
        (Some(Piece::Clue(number)), _) => Some((number.into(), "a wall with")),
        (None, Ground::Rough) => Some((view.weight?, "floor whose cost is")),
        _ => None,
    }
}

fn meaning(view: CellView) -> Option<&'static str> {
    Some(match (view.piece, view.ground) {
        (Some(Piece::Player), Ground::Goal) => "the player on a goal",
        (Some(Piece::Player), _) => "the player",
        (Some(Piece::Box), Ground::Goal) => "a box on a goal",
        (Some(Piece::Box), _) => "a box",
        (None, Ground::Wall) => "a wall",
        (None, Ground::Floor) => "floor",
        (None, Ground::Goal) => "a goal",
        (None, Ground::Fragile) => "fragile floor",
        (None, Ground::Hole) => "the blank",
        (None, Ground::Dark) => "a white cell",
        _ => return None,
    })
}
