//! Finding out which files a confined program wanted and could not have.
//!
//! The kernel tells an ordinary user nothing of what it denied, so this goes by the paths that the
//! program's errors and its source code name. Intercepting every `open` was turned down: it can
//! interrupt the call, and so fail a right program.

use std::path::{Path, PathBuf};

use super::confinement::{Access, View};

const MAX_PATHS_CHECKED: usize = 1000;

/// The files and folders that `text` names in full, and that exist but are closed.
pub(super) fn closed_paths(view: &View, text: &str) -> Vec<PathBuf> {
    let is_closed = |path: &PathBuf| {
        // A program may well mention `/home`, or print a folder that leads to its own.
        let is_specific = path.is_file() || (path.is_dir() && !view.has_open_within(path) && path.iter().count() > 2);
        is_specific && view.access(path) == Access::Closed && !path.starts_with("/dev")
    };
    let real = paths_in(text).take(MAX_PATHS_CHECKED).filter_map(|path| Path::new(path).canonicalize().ok());
    real.filter(is_closed).collect()
}

/// Whether an error says that the program could not make a file in `/tmp`, which only namespaces give it.
pub(super) fn was_denied_tmp(stderr: &str) -> bool {
    let is_new = |path: &str| Path::new(path).parent() == Some(Path::new("/tmp"));
    stderr.lines().any(|line| line.contains("Permission denied") && paths_in(line).any(is_new))
}

/// A path in quotes, or at the start of a line, may hold spaces.
fn paths_in(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.lines().filter(|line| line.contains('/'));
    let phrases =
        lines.flat_map(|line| line.split(['"', '\'', '`', '‘', '’', ':', '(', ')', '<', '>', ';'])).map(str::trim);
    let words = phrases.clone().flat_map(|phrase| phrase.split([' ', '\t', '=', ',']));
    phrases.chain(words).filter(|path| path.starts_with('/') && !path.starts_with("//"))
}
