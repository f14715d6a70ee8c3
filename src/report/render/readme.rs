//! The students' `README.md`, with a section for each assignment.

use std::fmt::Write;

use crate::base::printable;
use crate::report::handout::{Block, Handout};

pub(crate) const INTRODUCTION: &str = "# Puzzle homework

Each assignment below has a handout. Open it in a browser to see the boards, play them and check your
answers. It needs no network.

To check in a terminal, with Python 3.9 or later:

```sh
python -m pip install wasmtime   # once
python check.py                  # everything in this folder
python check.py FILE...          # some answers, or the zip that you will upload
python check.py --report r.html  # also writes a page like the one that the staff will send
```

With [pre-commit](https://pre-commit.com), `pre-commit install` checks each plan before you commit it.

Leave `specs/`, `levels/` and `grade_kit/` as they are. If two assignments use the same file names, keep each
one's work in a folder that is named like its handout.
";

/// The section of an assignment that is all hidden.
pub(crate) fn without_handout(title: &str) -> String {
    format!("## {}\n\nOnly the staff can check this assignment, so it has no handout and no checker.\n", plain(title))
}

pub(crate) fn section(handout: &Handout) -> String {
    let mut out =
        format!("## {}\n\nThe handout is {}.\n", plain(&handout.title), code(&format!("{}.html", handout.name)));
    for section in &handout.rules {
        _ = write!(out, "\n### {}\n", plain(&section.heading));
        out.extend(section.blocks.iter().filter_map(block).map(|text| format!("\n{text}")));
    }
    if handout.levels.is_empty() {
        return out;
    }
    out += "\n### Levels\n\n| Level | File | Points | Notes |\n|---|---|--:|---|\n";
    for level in &handout.levels {
        let answers = level.answer_files.iter().map(|file| format!("hand in {}", code(&file.name)));
        let notes: Vec<String> = level.facts.iter().map(|fact| plain(fact)).chain(answers).collect();
        let cells = [code(&level.id), code(&level.path), level.points.to_string(), notes.join("; ")];
        out += &row(cells);
    }
    out
}

fn block(block: &Block) -> Option<String> {
    let marked = |text: &String| -> String {
        text.split('`').zip([plain, code].into_iter().cycle()).map(|(text, write)| write(text)).collect()
    };
    Some(match block {
        Block::Paragraph(text) => marked(text) + "\n",
        Block::Code(text) => {
            text.lines().map(|line| format!("    {}", printable(line)).trim_end().to_owned() + "\n").collect()
        }
        Block::File { .. } => return None,
        Block::Table { header, rows } => {
            let top = row(header.iter().map(|&name| name.to_owned())) + &"|---".repeat(header.len()) + "|\n";
            rows.iter().fold(top, |text, cells| text + &row(cells.iter().map(marked)))
        }
    })
}

fn row(cells: impl IntoIterator<Item = String>) -> String {
    format!("| {} |\n", cells.into_iter().map(|cell| cell.replace('|', "\\|")).collect::<Vec<_>>().join(" | "))
}

/// `readme` with this section in place of the assignment's old one, or else at its end.
pub(crate) fn with_section(readme: &str, name: &str, section: &str) -> String {
    let [start, end] = ["Start", "End"].map(|edge| format!("<!-- {edge} of {name}. -->"));
    let around = readme.split_once(&start).and_then(|(before, rest)| Some((before, rest.split_once(&end)?.1)));
    match around {
        Some((before, after)) => format!("{before}{start}\n{section}\n{end}{after}"),
        None => format!("{readme}\n{start}\n{section}\n{end}\n"),
    }
}

fn plain(text: &str) -> String {
    let escape = |c: char| "\\`*_[]<>#&~$".contains(c).then_some('\\').into_iter().chain([c]);
    printable(text).chars().flat_map(escape).collect()
}

fn code(text: &str) -> String {
    format!("`{}`", printable(text).replace('`', "'"))
}
