//! One function per job, for the library and the command line alike. Nothing here prints.

pub(crate) mod algorithms;
pub(crate) mod changes;
pub(crate) mod check;
pub(crate) mod class;
pub(crate) mod diff;
pub(crate) mod export;
pub(crate) mod generate;
pub(crate) mod init;
pub(crate) mod inspect;
pub(crate) mod levels;
pub(crate) mod lock;
mod outputs;
pub(crate) mod pack;
pub(crate) mod replay;
pub(crate) mod review;
#[cfg(unix)]
pub(crate) mod run;
pub(crate) mod schema;
pub(crate) mod solve;

use std::path::{Path, PathBuf};

use crate::base::{ByteLimit, Diagnostic, Source};
use crate::games::puzzle::Settings;
use crate::solving::Solver;

/// What every job is given.
pub(crate) struct Context<'a> {
    pub(crate) solver: std::sync::Arc<Solver>,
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

/// A file, a file inside a zip, or standard input.
pub(crate) fn read_input(path: &Path, limit: ByteLimit) -> std::io::Result<Source> {
    if path == Path::new(STDIN) {
        return Ok(Source::decode(STDIN, &limit.read(std::io::stdin(), 0)?));
    }
    crate::intake::find_in_archive(path).map_or_else(|| Source::read(path, limit), |entry| entry.source(limit))
}
