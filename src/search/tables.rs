//! Large look-up tables that searches share, in memory and in the cache folder.

use std::path::PathBuf;

pub(crate) struct Tables {
    folder: Option<PathBuf>,
}

impl Tables {
    /// With no folder, tables last as long as this value.
    pub(crate) fn new(folder: Option<PathBuf>) -> Self {
        Self { folder }
    }
}
