//! Everything under the folder or in the archive that the instructor gave.

use std::path::Path;

use unicode_normalization::UnicodeNormalization;
use walkdir::WalkDir;

use super::{Body, Entry, Submission, Upload, When, archive};
use crate::base::{Diagnostic, Sorting};

pub(super) const GIT_HISTORY: &str = "git's own folder";

/// In the order of their names. `avoid` is the report folder, in case it lies inside.
pub(crate) fn list(root: &Path, avoid: Option<&Path>) -> Result<Vec<Entry>, Diagnostic> {
    let kind = root.metadata().map_err(|error| Diagnostic::io("read", root, &error))?.file_type();
    let mut entries = if kind.is_dir() {
        list_folder(root, avoid)?
    } else if kind.is_file() {
        archive::list_file(root).map_err(|why| {
            Diagnostic::about(root, format!("cannot grade this file: {why}"))
                .help("give a folder of submissions or a zip; `grade check` takes single plans")
        })?
    } else {
        return Err(Diagnostic::about(root, "this is neither a folder nor a zip archive"));
    };
    entries.order_by(|a, b| a.name.cmp(&b.name).then_with(|| a.path.cmp(&b.path)));
    Ok(entries)
}

/// The file at a path that goes on through a zip, as reports print it: `class.zip/ada.zip/maze.sol`.
pub(crate) fn find_in_archive(path: &Path) -> Option<Entry> {
    let slashed = |text: &str| text.replace('\\', "/");
    let wanted = slashed(&path.to_string_lossy());
    let leads_there = |entry: &Entry| {
        wanted.strip_prefix(&slashed(&entry.path)).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    let entries = archive::list_file(path.ancestors().skip(1).find(|above| above.is_file())?).ok()?;
    let uploads = entries.into_iter().filter(leads_there).map(|entry| Upload::new(entry, When::Unknown)).collect();
    let unpacked = Submission { uploads, ..Submission::default() }.unpacked();
    unpacked.into_iter().map(|upload| upload.entry).rfind(|entry| slashed(&entry.path) == wanted)
}

fn list_folder(root: &Path, avoid: Option<&Path>) -> Result<Vec<Entry>, Diagnostic> {
    let avoid = avoid
        .and_then(|avoid| Some(root.join(avoid.canonicalize().ok()?.strip_prefix(root.canonicalize().ok()?).ok()?)));
    let prefix = root.join("").to_string_lossy().len();
    let entry_at = |path: &Path, body| {
        let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let name = path.get(prefix..).unwrap_or_default();
        Entry { name: if name.is_ascii() { name.to_owned() } else { name.nfc().collect() }, path, body }
    };
    let mut entries = Vec::new();
    let mut walk = WalkDir::new(root).min_depth(1).into_iter();
    while let Some(found) = walk.next() {
        let found = match found {
            Ok(found) => found,
            Err(error) => {
                let why = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                let path = error.path().filter(|&path| path != root);
                let path = path.ok_or_else(|| Diagnostic::about(root, format!("cannot read it: {why}")))?;
                entries.push(entry_at(path, Body::Refused(why)));
                continue;
            }
        };
        let (path, kind) = (found.path(), found.file_type());
        let body = if kind.is_file() {
            Body::Disk(path.to_owned())
        } else if kind.is_symlink() {
            Body::Refused(archive::LINK.to_owned())
        } else if !kind.is_dir() {
            Body::Refused("it is a pipe, a socket or a device, not a file".to_owned())
        } else if avoid.as_deref() == Some(path) {
            walk.skip_current_dir();
            continue;
        } else if found.file_name() == ".git" {
            walk.skip_current_dir();
            Body::Skipped(GIT_HISTORY)
        } else {
            Body::Folder
        };
        entries.push(entry_at(path, body));
    }
    Ok(entries)
}
