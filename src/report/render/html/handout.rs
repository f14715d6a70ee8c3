//! The students' `NAME.html`: the rules, boards to play, and the checker.

use askama::Template;
use serde::Serialize;

use super::{PLAYER_SCRIPT, PLAYER_STYLE, embedded, packed, rendered, spans};
use crate::base::Diagnostic;
use crate::games::puzzle::Controls;
use crate::report::EncodedTrace;
use crate::report::handout::{AnswerFile, Block, Handout, HandoutLevel};
use crate::report::render::Paint;
use crate::report::render::board::{self, Viewport};
use crate::report::render::svg::SPRITES;

/// Past this many cells in all, the page leaves out the boards in characters that stand in where scripts are blocked.
const MAX_PLAIN_CELLS: usize = 20_000;

#[derive(Template)]
#[template(path = "handout.html", config = "src/report/render/html/askama.toml")]
struct Page<'a> {
    handout: &'a Handout,
    course: String,
    module: String,
    style: String,
    script: String,
    has_plain_boards: bool,
}

/// What `game.js` needs of a level.
#[derive(Serialize)]
struct GameData<'a> {
    id: &'a str,
    files: &'a [AnswerFile],
    controls: Controls,
    start: EncodedTrace,
    goal: Option<EncodedTrace>,
}

/// `course_json` goes to the checker with every request. `module_gz` is the checker, as gzipped WebAssembly.
pub(crate) fn page(handout: &Handout, course_json: &str, module_gz: &[u8]) -> Result<String, Diagnostic> {
    let scripts = [
        include_str!("assets/checker.js"),
        include_str!("assets/answers.js"),
        include_str!("assets/game.js"),
        include_str!("assets/handout.js"),
    ];
    let page = Page {
        handout,
        course: course_json.replace('<', "\\u003c"),
        module: base85(module_gz),
        style: PLAYER_STYLE.clone() + &packed(&[include_str!("assets/handout.css")]),
        script: PLAYER_SCRIPT.clone() + &packed(&scripts),
        has_plain_boards: handout.levels.iter().map(|level| level.start.cells.len()).sum::<usize>() <= MAX_PLAIN_CELLS,
    };
    rendered(&page)
}

/// Five characters from `#` up for each four bytes, with `~` for `<`, and then a digit that counts the padding.
///
/// The module is most of the page, and base 64 would take it past its size.
fn base85(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.chunks(4) {
        let number = chunk.iter().rev().fold(0, |number, &byte| number << 8 | u32::from(byte));
        let digits = [1, 85, 85 * 85, 85 * 85 * 85, 85 * 85 * 85 * 85].map(|scale| b'#' + (number / scale % 85) as u8);
        text.extend(digits.map(|digit| if digit == b'<' { '~' } else { char::from(digit) }));
    }
    text + &(bytes.len().next_multiple_of(4) - bytes.len()).to_string()
}

fn game_data(level: &HandoutLevel) -> String {
    embedded(&GameData {
        id: &level.id,
        files: &level.answer_files,
        controls: level.controls,
        start: EncodedTrace::of_scene("the board", &level.start),
        goal: level.goal.as_ref().map(|goal| EncodedTrace::of_scene("the goal", goal)),
    })
}

fn lines(text: &str) -> impl Iterator<Item = String> {
    text.lines().map(|line| line.replace('\t', "    "))
}

fn plain_boards(level: &HandoutLevel) -> Vec<String> {
    match &level.goal {
        Some(goal) => board::side_by_side([("start", &level.start), ("goal", goal)], Paint::Plain),
        None => board::lines(&level.start, Viewport::MESSAGE, Paint::Plain),
    }
}
