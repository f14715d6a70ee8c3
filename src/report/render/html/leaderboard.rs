//! A leaderboard as a page.

use askama::Template;

use super::{SHARED_STYLE, rendered};
use crate::base::Diagnostic;
use crate::report::leaderboard::Leaderboard;

#[derive(Template)]
#[template(path = "leaderboard.html", config = "src/report/render/html/askama.toml")]
struct Page<'a> {
    board: &'a Leaderboard,
    style: &'a str,
    script: &'a str,
}

pub(crate) fn page(board: &Leaderboard) -> Result<String, Diagnostic> {
    rendered(&Page { board, style: &SHARED_STYLE, script: "" })
}
