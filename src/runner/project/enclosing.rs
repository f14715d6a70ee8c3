//! Whether a folder that the top leaves out only encloses the project, or is something that the program reaches by name.
//!
//! The only folder of a project can be its package. Nothing but a mention of its name tells the two apart.

use std::borrow::Cow;
use std::collections::HashSet;

use super::Versions;
use crate::assignment::RunSetup;
use crate::base::file_name;
use crate::runner::near_names::{as_path, is_students};

/// What joins a folder's name to an entry's, in paths and in the names of classes and modules.
const SEPARATORS: [&str; 3] = ["/", ".", " import "];

struct Folder<'a> {
    name: &'a str,
    /// The first word of each entry's name.
    entries: HashSet<&'a str>,
}

impl<'a> Folder<'a> {
    fn new(name: &'a str, entries: impl Iterator<Item = &'a str>) -> Self {
        Self { name, entries: entries.map(first_word).filter(|word| !word.is_empty()).collect() }
    }

    /// Whether `text` names an entry by way of this folder, as `solver/*.java` and `solver.Main` do.
    fn is_entered_by(&self, text: &str, separators: &[&str]) -> bool {
        let mentions = text.match_indices(self.name).filter(|&(at, _)| !text[..at].ends_with(is_in_word));
        mentions.map(|(at, name)| &text[at + name.len()..]).any(|rest| {
            let mut entries = separators.iter().filter_map(|separator| rest.strip_prefix(separator));
            entries.any(|entry| entry.starts_with('*') || self.entries.contains(first_word(entry)))
        })
    }

    fn is_entered_by_commands(&self, setup: &RunSetup<'_>) -> bool {
        let paths = setup.commands.iter().copied().flatten().flat_map(|word| word.split(':'));
        // `/usr/share/java/*` says nothing of a student's `java`.
        paths.filter(|path| !path.starts_with('/')).any(|path| self.is_entered_by(path, &SEPARATORS))
    }

    /// As in `make -C solver`. A name that a command starts, such as `./solver`, is the build's output.
    fn is_argument(&self, setup: &RunSetup<'_>) -> bool {
        let is_name = |word: &str| as_path(word).trim_end_matches('/') == self.name;
        let mut firsts = setup.commands.iter().filter_map(|words| words.first());
        let words = setup.commands.iter().copied().flatten();
        let mut words = words.flat_map(|word| word.split([' ', '\n', ';', '&', ':', '=', '"', '\'']));
        words.any(is_name) && !firsts.any(|first| is_students(first) && is_name(first))
    }

    fn is_used_by(&self, source: &str, setup: &RunSetup<'_>) -> bool {
        let is_import = |line: &&str| ["import ", "from ", "package "].iter().any(|word| line.starts_with(word));
        let mut imports = source.lines().map(str::trim_start).filter(is_import);
        // `run.java` finds packages wherever their files are.
        let needs_package = setup.program.java.is_none()
            && (source.contains(&format!("package {};", self.name))
                || imports.any(|line| self.is_entered_by(line, &SEPARATORS)));
        needs_package || self.is_entered_by(source, &["/"])
    }
}

/// The folders that `top` leaves out, from the outermost.
fn left_out<'a>(versions: &'a Versions, top: &'a str) -> impl Iterator<Item = Folder<'a>> {
    top.match_indices('/').map(move |(at, _)| {
        Folder::new(file_name(&top[..at]), versions.keys().filter_map(|name| name.strip_prefix(&top[..=at])))
    })
}

/// Whether a command names a file by way of a folder that `top` leaves out.
pub(super) fn hides_path(versions: &Versions, top: &str, setup: &RunSetup<'_>) -> bool {
    left_out(versions, top).any(|folder| folder.is_entered_by_commands(setup))
}

/// The doubt if the commands or the student's `sources` need a folder that `top` leaves out, or a file beside it.
pub(super) fn doubt(versions: &Versions, top: &str, setup: &RunSetup<'_>, sources: &[Cow<'_, str>]) -> Option<String> {
    let outside = versions.keys().filter(|name| !name.starts_with(top));
    let above = Folder::new("..", outside.flat_map(|name| name.split('/')));
    let is_needed = |folder: Folder<'_>| {
        folder.is_entered_by_commands(setup)
            || folder.is_argument(setup)
            || sources.iter().any(|source| folder.is_used_by(source, setup))
    };
    let reaches_above = !above.entries.is_empty() && sources.iter().any(|source| above.is_entered_by(source, &["/"]));
    (reaches_above || left_out(versions, top).any(is_needed))
        .then(|| format!("it was run inside {top}, and may need to be run from a folder above"))
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn first_word(text: &str) -> &str {
    text.split(|c| !is_in_word(c)).next().unwrap_or_default()
}
