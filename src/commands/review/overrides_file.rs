//! The overrides file while it is being added to, perhaps by several people at once.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use crate::assignment::NewEntry;
use crate::base::{ByteLimit, Diagnostic, Errors, Source, folder_of, write_atomically_with};

pub(super) struct OverridesFile(pub(super) PathBuf);

impl OverridesFile {
    /// The text that the file has now, with `entries` added.
    pub(super) fn text_with(&self, entries: &[NewEntry]) -> Result<String, Diagnostic> {
        let bytes = match ByteLimit::OVERRIDES.read_file(&self.0) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            bytes => bytes.map_err(|error| Diagnostic::io("read", &self.0, &error))?,
        };
        let (text, _, is_garbled) = encoding_rs::UTF_8.decode(&bytes);
        if is_garbled {
            return Err(Diagnostic::about(&self.0, "this is not UTF-8 text, so adding to it would damage it")
                .help("save it as UTF-8"));
        }
        let text = entries.iter().fold(text.into_owned(), |text, entry| entry.added_to(&text));
        ByteLimit::OVERRIDES.read(text.as_bytes(), 0).map_err(|error| Diagnostic::io("add to", &self.0, &error))?;
        Ok(text)
    }

    pub(super) fn source(&self, text: &str) -> Source {
        Source::new(self.0.to_string_lossy(), text)
    }

    /// Adds `entries` to the file as it is now, in one step, if `check` passes the result.
    pub(super) fn add(
        &self,
        entries: &[NewEntry],
        check: impl FnOnce(&str) -> Result<(), Errors>,
    ) -> Result<(), Errors> {
        // A link is followed, since the file may be shared through one.
        let path = self.0.canonicalize().unwrap_or_else(|_| self.0.clone());
        // The file itself is replaced, so reviewers take turns on its folder, where the system allows that.
        let _turn = File::open(folder_of(&path)).ok().filter(|folder| folder.lock().is_ok());
        let text = self.text_with(entries)?;
        check(&text)?;
        let permissions = path.metadata().map(|old| old.permissions());
        let written = write_atomically_with(&path, |file| {
            permissions.map_or(Ok(()), |permissions| file.set_permissions(permissions))?;
            file.write_all(text.as_bytes())?;
            // Unlike a report, this cannot be made again.
            file.sync_all()
        });
        Ok(written.map_err(|error| Diagnostic::io("write", &self.0, &error))?)
    }
}
