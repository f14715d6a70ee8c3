//! Writing files so that no reader ever sees half of one.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

/// Starts the name of a file that is still being written. A killed run can leave one behind.
pub(crate) const UNFINISHED_PREFIX: &str = ".grade-tmp-";

/// Replaces `path` with `bytes` in one step, creating its folders.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_atomically_with(path, |file| file.write_all(bytes))
}

/// Replaces `path` in one step with whatever `fill` writes.
///
/// A symbolic link at `path` is replaced, never followed. Nothing is synced to disk: all that we
/// write can be made again, and what is read back carries a checksum.
pub(crate) fn write_atomically_with(
    path: &Path,
    fill: impl FnOnce(&mut fs::File) -> io::Result<()>,
) -> io::Result<()> {
    let folder = folder_of(path);
    fs::create_dir_all(folder)?;
    // Opened by hand so that the file gets the user's usual permissions, not a secret's.
    let mut unfinished =
        tempfile::Builder::new().prefix(UNFINISHED_PREFIX).make_in(folder, |name| {
            fs::File::options().read(true).write(true).create_new(true).open(name)
        })?;
    fill(unfinished.as_file_mut())?;
    unfinished.persist(path).map(drop).map_err(|failure| failure.error)
}

/// The folder that holds `path`, which is `.` for a bare name.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
