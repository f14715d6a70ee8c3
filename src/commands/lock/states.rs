//! The stored states of a course's own puzzles, which `grade lock` alone lists.

use std::path::Path;

use crate::assignment::Assignment;
use crate::base::{Diagnostic, Errors, write_file};
use crate::commands::Context;
use crate::games::puzzle::StoredRules;

/// How a course's rules are run.
#[derive(Clone, Copy)]
pub(crate) struct Exploring {
    pub(crate) is_unconfined: bool,
    /// Whether a level is explored even if its states are stored.
    pub(crate) repeats: bool,
}

/// Loads a spec, and explores the levels that need it.
#[cfg(unix)]
pub(super) fn load(context: &Context<'_>, spec: &Path, exploring: Exploring) -> Result<Assignment, Errors> {
    use crate::runner::{Isolation, PythonExplorer, pass_on_signal};

    let isolation = Isolation { spec: spec.to_owned(), is_unconfined: exploring.is_unconfined, ..Isolation::default() };
    let mut flags = context.flags.clone();
    flags.course.explorer = Some(std::sync::Arc::new(PythonExplorer::new(isolation, exploring.repeats)));
    let assignment = Assignment::from_spec(spec, &flags);
    drop(flags);
    pass_on_signal();
    assignment
}

/// Other systems run no programs, so they can only read states that are stored.
#[cfg(not(unix))]
pub(super) fn load(context: &Context<'_>, spec: &Path, _: Exploring) -> Result<Assignment, Errors> {
    Assignment::from_spec(spec, &context.flags)
}

/// Writes the levels' states beside the spec, and removes those that an earlier lock wrote for other rules or levels.
pub(super) fn store(assignment: &Assignment) -> Result<(), Diagnostic> {
    let Some(folder) = assignment.companion(StoredRules::EXTENSION) else { return Ok(()) };
    let stored: Vec<_> = assignment.all_versions().iter().filter_map(|level| level.puzzle.stored_rules()).collect();
    stored.iter().try_for_each(|own| write_file(&folder.join(&own.states_name), &own.states))?;
    for path in std::fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_ours = name.split_once('.').is_some_and(|(seal, extension)| {
            extension == StoredRules::EXTENSION && seal.len() == 32 && seal.bytes().all(|byte| byte.is_ascii_hexdigit())
        });
        if is_ours && stored.iter().all(|own| own.states_name != name) {
            std::fs::remove_file(&path).map_err(|error| Diagnostic::io("remove", &path, &error))?;
        }
    }
    Ok(())
}
