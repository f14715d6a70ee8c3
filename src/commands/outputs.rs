//! Writing files without losing any that a user has.

use std::path::{Path, PathBuf};

use crate::base::{Diagnostic, Errors, holds, write_file};

/// Writes all the files or, if one exists with other contents, none. `remedy` is the advice then.
pub(super) fn write_new(files: &[(PathBuf, String)], remedy: &str) -> Result<(), Errors> {
    let wanted: Vec<_> = files.iter().filter(|(path, text)| !holds(path, text.as_bytes())).collect();
    refuse_existing(wanted.iter().map(|(path, _)| path), remedy)?;
    Ok(wanted.iter().try_for_each(|(path, text)| write_file(path, text))?)
}

/// # Errors
/// Something is at one of these paths, be it only a broken link.
pub(super) fn refuse_existing(
    paths: impl IntoIterator<Item = impl AsRef<Path>>,
    remedy: &str,
) -> Result<(), Diagnostic> {
    let mut existing = paths.into_iter().filter(|path| path.as_ref().symlink_metadata().is_ok());
    let Some(first) = existing.next() else { return Ok(()) };
    let message = match existing.count() {
        0 => "this already exists, so nothing was written".to_owned(),
        more => format!("this and {more} more already exist, so nothing was written"),
    };
    Err(Diagnostic::about(first, message).help(remedy))
}
