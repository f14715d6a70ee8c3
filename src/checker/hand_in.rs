//! What the checker says of a submission's files: those that must be there, and those that it passed over.

use serde::Serialize;

use crate::assignment::{Assignment, Part};
use crate::base::{file_name, is_source, listed};
use crate::grading::matching::KIT_FOLDER;
use crate::intake::{Entry, Upload};
use crate::report::{FileRecord, FileStatus};

/// A file that a program needs.
#[derive(Serialize)]
pub(super) struct NeededFile {
    pub(super) is_there: bool,
    pub(super) message: String,
}

/// The student's files that the spec names: the module, the Java class, and the sources in its commands.
pub(super) fn needed_files(assignment: &Assignment, uploads: &[Upload]) -> Vec<NeededFile> {
    let Some(program) = assignment.program() else { return Vec::new() };
    let of_parts = assignment.parts().iter().flat_map(|part| &part.command);
    let words = program.build.iter().chain(&program.command).chain(of_parts);
    let sources = words.filter(|word| is_source(word) && !word.starts_with(['-', '/']) && !word.contains(' '));
    let class = program.java.as_ref().map(|class| format!("{}.java", class.replace('.', "/")));
    let paths = program.python.iter().chain(&class).chain(sources).map(|path| file_name(path));
    let mut names: Vec<&str> = Vec::new();
    for name in paths.filter(|name| !name.contains('{') && !program.files.iter().any(|own| file_name(own) == *name)) {
        names.extend((!names.contains(&name)).then_some(name));
    }
    let own: Vec<&Entry> = uploads.iter().map(|upload| &upload.entry).filter(|entry| !is_of_kit(entry)).collect();
    let needed = |name: &str| {
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        let is_module = program.python.as_deref().is_some_and(|module| file_name(module) == name);
        let is_like = |entry: &&&Entry| {
            entry.extension().is_some_and(|it| it == extension || (is_module && ["py", "ipynb"].contains(&&*it)))
        };
        let has_stem =
            |entry: &&&Entry| stem == "*" || entry.file_name().rsplit_once('.').unwrap_or_default().0 == stem;
        let found = own.iter().filter(is_like).filter(has_stem).min_by_key(|entry| entry.name.len());
        let others = listed(own.iter().filter(is_like).map(|entry| format!("`{}`", entry.name)), 5);
        let message = match found {
            Some(entry) if entry.name == name => format!("`{name}` is there"),
            Some(entry) => format!("`{name}` is there, as `{}`", entry.name),
            None if others.is_empty() => format!("`{name}` is missing"),
            None => format!("`{name}` is missing; if your code is in one of {others}, rename that file"),
        };
        NeededFile { is_there: found.is_some(), message }
    };
    names.into_iter().map(needed).collect()
}

/// Students often hand in the whole of the kit's folder.
fn is_of_kit(entry: &Entry) -> bool {
    let has_folder = entry.name.rsplit('/').skip(1).any(|folder| [KIT_FOLDER, "specs"].contains(&folder));
    entry.is_clutter() || has_folder || ["check.py", "README.md"].contains(&entry.file_name())
}

/// A sentence for each file that answers nothing. `records` are those of every assignment that is checked.
pub(super) fn set_aside(assignments: &[&Assignment], uploads: &[Upload], records: &[FileRecord]) -> Vec<String> {
    let is_given = |entry: &Entry| {
        assignments.iter().any(|assignment| {
            entry.file_name() == format!("{}.html", assignment.name)
                || assignment.levels().any(|level| entry.name.ends_with(&level.file))
                || assignment.rubrics().any(|(part, _)| part.file.as_ref().is_some_and(|it| it.matches(&entry.name)))
        })
    };
    let sentence = |entry: &Entry| {
        let record = records.iter().filter(|record| record.path == entry.path).min_by_key(|record| record.status)?;
        let colon = if record.reason.starts_with("is ") { "" } else { ":" };
        (record.status != FileStatus::Graded).then(|| format!("`{}`{colon} {}", entry.name, record.reason))
    };
    let own = uploads.iter().map(|upload| &upload.entry).filter(|entry| !is_of_kit(entry) && !is_given(entry));
    own.filter_map(sentence).collect()
}

/// Whether the marker would find a file.
pub(super) fn rubric_note(part: &Part, uploads: &[Upload]) -> String {
    let Some(globs) = &part.file else { return format!("{} is marked by hand", part.id) };
    let is_own = |entry: &&Entry| !entry.is_clutter() && globs.matches(&entry.name);
    match listed(uploads.iter().map(|upload| &upload.entry).filter(is_own).map(|entry| &entry.name), 5) {
        none if none.is_empty() => {
            format!("{} is marked by hand, but no file matches {}", part.id, listed(globs.written(), 5))
        }
        files => format!("{} is marked by hand, from {files}", part.id),
    }
}
