//! Opens a copy of a student's file in the system's own viewer.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::base::ByteLimit;
use crate::intake::Entry;

/// The copies last until this is dropped.
#[derive(Default)]
pub(super) struct Viewer {
    folders: Vec<tempfile::TempDir>,
}

impl Viewer {
    pub(super) fn copy(&mut self, entry: &Entry) -> io::Result<PathBuf> {
        let folder = tempfile::Builder::new().prefix("grade-review-").tempdir()?;
        let path = folder.path().join(entry.name_for_viewer());
        std::fs::write(&path, entry.bytes(ByteLimit::PLAN)?)?;
        self.folders.push(folder);
        Ok(path)
    }

    pub(super) fn open(path: &Path) -> io::Result<()> {
        let program = match std::env::consts::OS {
            "macos" => "open",
            "windows" => "explorer",
            _ => "xdg-open",
        };
        let mut command = Command::new(program);
        let started = command.arg(path).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        let mut child = started.map_err(|error| io::Error::other(format!("cannot start {program}: {error}")))?;
        // Some viewers return only when they are closed.
        std::thread::spawn(move || child.wait());
        Ok(())
    }
}
