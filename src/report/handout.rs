//! What the students' README and handout say about one assignment.

use crate::base::Points;
use crate::games::puzzle::{Controls, Scene};

pub(crate) struct Handout {
    pub(crate) name: String,
    pub(crate) title: String,
    /// Whether students hand in a program, which a page cannot run.
    pub(crate) is_program: bool,
    /// Whether `check.py` calls that program's functions.
    pub(crate) is_python: bool,
    pub(crate) rules: Vec<RuleSection>,
    /// The levels that are not hidden.
    pub(crate) levels: Vec<HandoutLevel>,
}

pub(crate) struct RuleSection {
    pub(crate) heading: String,
    pub(crate) blocks: Vec<Block>,
}

/// In a paragraph or a cell, text between backticks is code, and nothing else is markup.
pub(crate) enum Block {
    Paragraph(String),
    /// Lines to show as they are.
    Code(String),
    /// A file of the kit, which only a page shows.
    File {
        name: String,
        text: String,
    },
    Table {
        header: Vec<&'static str>,
        rows: Vec<Vec<String>>,
    },
}

/// A plan that is handed in.
#[derive(serde::Serialize)]
pub(crate) struct AnswerFile {
    pub(crate) task: String,
    /// The level, with the part if there is one.
    pub(crate) label: String,
    pub(crate) name: String,
}

pub(crate) struct HandoutLevel {
    pub(crate) id: String,
    /// Of all its parts together.
    pub(crate) points: Points,
    /// The level's file in the kit.
    pub(crate) path: String,
    /// Its text, if a program must read it and it is short.
    pub(crate) text: Option<String>,
    /// One for each part. Empty if a program is handed in.
    pub(crate) answer_files: Vec<AnswerFile>,
    /// Short phrases, such as "optimum: 12 moves".
    pub(crate) facts: Vec<String>,
    pub(crate) controls: Controls,
    pub(crate) start: Scene,
    pub(crate) goal: Option<Scene>,
}
