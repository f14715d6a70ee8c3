//! Writing files, so that no reader ever sees half of one.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::base::diagnostic::Diagnostic;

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
pub(crate) fn write_atomically_with(path: &Path, fill: impl FnOnce(&mut fs::File) -> io::Result<()>) -> io::Result<()> {
    let folder = folder_of(path);
    fs::create_dir_all(folder)?;
    // Opened by hand so that the file gets the user's usual permissions, not a secret's.
    let mut unfinished = tempfile::Builder::new()
        .prefix(UNFINISHED_PREFIX)
        .make_in(folder, |name| fs::File::options().read(true).write(true).create_new(true).open(name))?;
    fill(unfinished.as_file_mut())?;
    unfinished.persist(path).map(drop).map_err(|failure| failure.error)
}

/// [`write_atomically`], with a failure put in words.
pub(crate) fn write_file(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Diagnostic> {
    write_atomically(path, contents.as_ref()).map_err(|error| Diagnostic::io("write", path, &error))
}

/// Writes a file in a folder that the user named. Another file of that name is kept under a new
/// name, and a warning that says so comes back.
pub(crate) fn write_keeping(path: &Path, contents: impl AsRef<[u8]>) -> Result<Option<Diagnostic>, Diagnostic> {
    if !path.is_symlink() && holds(path, contents.as_ref()) {
        return Ok(None);
    }
    let warning = set_aside(path).map_err(|error| Diagnostic::io("keep", path, &error))?;
    write_file(path, contents).map(|()| warning)
}

/// Whether there is a file at `path` with just these bytes.
pub(crate) fn holds(path: &Path, bytes: &[u8]) -> bool {
    let has_its_size = path.metadata().is_ok_and(|file| file.is_file() && file.len() == bytes.len() as u64);
    has_its_size && fs::read(path).is_ok_and(|old| old == bytes)
}

/// Renames the file at `path`, if there is one, to the first free one of `NAME.orig`, `NAME.2.orig` and so on.
pub(crate) fn set_aside(path: &Path) -> io::Result<Option<Diagnostic>> {
    if !path.symlink_metadata().is_ok_and(|old| !old.is_dir()) {
        return Ok(None);
    }
    let name =
        |count: u32| path.with_added_extension(if count == 1 { "orig".to_owned() } else { format!("{count}.orig") });
    let kept = (1..).map(name).find(|name| name.symlink_metadata().is_err()).unwrap_or_default();
    fs::rename(path, &kept)?;
    Ok(Some(Diagnostic::about(path, format!("another file had this name, and is kept as {}", kept.display()))))
}

/// The files and folders that an assignment is made from. No command may write over one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Inputs(HashSet<PathBuf>);

impl<P: AsRef<Path>> Extend<P> for Inputs {
    fn extend<I: IntoIterator<Item = P>>(&mut self, paths: I) {
        self.0.extend(paths.into_iter().filter_map(|path| path.as_ref().canonicalize().ok()));
    }
}

impl Inputs {
    pub(crate) fn of(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let mut inputs = Self::default();
        inputs.extend(paths);
        inputs
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().map(PathBuf::as_path)
    }

    /// # Errors
    /// `output` exists, and is one of the inputs or lies inside one.
    pub(crate) fn protect_from(&self, output: &Path) -> Result<(), Diagnostic> {
        if !output.canonicalize().is_ok_and(|output| output.ancestors().any(|path| self.0.contains(path))) {
            return Ok(());
        }
        Err(Diagnostic::about(output, "writing here would overwrite an input of this assignment")
            .help("choose another name"))
    }
}

/// The folder that holds `path`, which is `.` for a bare name.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether two paths lead to one existing file or folder.
pub(crate) fn is_same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}
