//! One function per job, for the library and the command line alike. Nothing here prints.

pub(crate) mod algorithms;
pub(crate) mod changes;
pub(crate) mod check;
pub(crate) mod class;
mod desk;
pub(crate) mod diff;
pub(crate) mod export;
mod feedback;
mod fresh;
pub(crate) mod generate;
pub(crate) mod init;
pub(crate) mod inspect;
pub(crate) mod levels;
pub(crate) mod lock;
pub(crate) mod pack;
pub(crate) mod play;
mod references;
pub(crate) mod replay;
#[cfg(unix)]
pub(crate) mod run;
pub(crate) mod schema;
pub(crate) mod solve;

use std::path::{Path, PathBuf};

use crate::diagnostic::Diagnostic;
use crate::files::write_atomically;
use crate::puzzle::Settings;
use crate::reference::Solver;
use crate::source::{ByteLimit, Source};

/// What every job is given.
pub(crate) struct Context<'a> {
    pub(crate) solver: Solver,
    /// The rule settings from the command line.
    pub(crate) flags: Settings,
    pub(crate) spec: Option<PathBuf>,
    /// Hears of each warning when it arises, so that none waits for slow work.
    pub(crate) warn: Box<dyn Fn(&Diagnostic) + Sync + 'a>,
}

impl Context<'_> {
    pub(crate) fn warn_all<'d>(&self, warnings: impl IntoIterator<Item = &'d Diagnostic>) {
        warnings.into_iter().for_each(&self.warn);
    }
}

/// Stands for standard input where a file is expected.
const STDIN: &str = "-";

/// A file, or standard input.
pub(crate) fn read_input(path: &Path, limit: ByteLimit) -> std::io::Result<Source> {
    if path == Path::new(STDIN) {
        return Ok(Source::decode(STDIN, &limit.read(std::io::stdin(), 0)?));
    }
    Source::read(path, limit)
}

pub(crate) fn write_file(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Diagnostic> {
    write_atomically(path, contents.as_ref()).map_err(|error| Diagnostic::io("write", path, &error))
}
