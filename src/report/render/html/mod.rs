//! The HTML pages: one file each, with no request to any other.
//!
//! Everything that a page says is in its markup, so it can be read where scripts are blocked, as
//! in a mail preview. The scripts add the drawn boards, the sorting and the handout's checker, and hold no game rules.

mod budget;
mod plot;
pub(crate) mod student;

use std::fmt;
use std::sync::LazyLock;

use askama::filters::{Escaper, Html};

use super::badge::Badge;
use crate::base::{Diagnostic, printable};

cfg_if::cfg_if! {
    if #[cfg(not(target_family = "wasm"))] {
        pub(crate) mod class;
        pub(crate) mod handout;
        pub(crate) mod leaderboard;
    }
}

/// The escaper of every value in a template. It also spells out what would reorder or hide text.
#[derive(Clone, Copy)]
struct AsText;

impl Escaper for AsText {
    fn write_escaped_str<W: fmt::Write>(&self, out: W, text: &str) -> fmt::Result {
        Html.write_escaped_str(out, &printable(text))
    }
}

fn rendered(page: &impl askama::Template) -> Result<String, Diagnostic> {
    page.render()
        .map_err(|error| Diagnostic::new(format!("a page could not be made, which is a bug in grade: {error}")))
}

/// JSON that cannot end the `<script>` element that holds it.
fn embedded(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default().replace('<', "\\u003c")
}

/// The pieces of a paragraph, each with whether it stood between backticks. A student's own may leave them unpaired.
fn spans(paragraph: &str) -> Vec<(&str, bool)> {
    if !paragraph.matches('`').count().is_multiple_of(2) {
        return vec![(paragraph, false)];
    }
    paragraph.split('`').zip([false, true].into_iter().cycle()).collect()
}

/// Styles or scripts without their indentation and comment lines, since every student gets a copy.
fn packed(sources: &[&str]) -> String {
    let lines = sources.iter().flat_map(|source| source.lines()).map(str::trim);
    let is_code = |line: &&str| !line.is_empty() && !line.starts_with("//") && !line.starts_with("/*");
    lines.filter(is_code).flat_map(|line| [line, "\n"]).collect()
}

static SHARED_STYLE: LazyLock<String> = LazyLock::new(|| packed(&[include_str!("assets/page.css")]));

/// The boards and findings of reports and of the handout.
static PLAYER_STYLE: LazyLock<String> = LazyLock::new(|| {
    SHARED_STYLE.clone() + &packed(&[include_str!("assets/player.css"), include_str!("assets/student.css")])
});
static PLAYER_SCRIPT: LazyLock<String> = LazyLock::new(|| {
    packed(&[
        include_str!("assets/dom.js"),
        include_str!("assets/trace.js"),
        include_str!("assets/drawing.js"),
        include_str!("assets/board.js"),
        include_str!("assets/player.js"),
    ])
});
