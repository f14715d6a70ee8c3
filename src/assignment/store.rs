//! Where the levels that a spec names come from, and the store that a students' kit has in memory.

use std::collections::BTreeMap;
use std::path::Path;

use super::{Assignment, GivenFile, LevelFiles, LoadedLevels};
use crate::base::{Diagnostic, Errors, Source};
use crate::games::puzzle::{FileReader, Settings};

/// Each `pattern` is a path from the spec, relative to the spec's `folder`.
pub(super) trait LevelStore {
    fn levels(&mut self, folder: &Path, pattern: &str, settings: &Settings) -> Result<LoadedLevels, Errors>;

    fn given(&self, folder: &Path, pattern: &str) -> Result<Vec<GivenFile>, Diagnostic>;

    fn reader(&self, folder: &Path) -> FileReader;

    /// The students who have a file at a path with `{student}` in it.
    fn students(&self, folder: &Path, pattern: &str) -> Result<Vec<String>, Diagnostic>;
}

/// The text of a kit's files, by their paths from its top.
pub(crate) type KitFiles = BTreeMap<String, String>;

/// A kit's spec names each level by one plain path, which starts with `../`.
struct Kit<'a>(&'a KitFiles);

impl Kit<'_> {
    fn source(&self, path: &str) -> Result<Source, Diagnostic> {
        let path = path.trim_start_matches("../");
        let text = self.0.get(path).ok_or_else(|| Diagnostic::about(path, "this file of the kit is missing"))?;
        Ok(Source::decode(path, text.as_bytes()))
    }
}

impl LevelStore for Kit<'_> {
    fn levels(&mut self, _folder: &Path, pattern: &str, settings: &Settings) -> Result<LoadedLevels, Errors> {
        LevelFiles::default().read(self.source(pattern)?, None, settings)
    }

    fn given(&self, _folder: &Path, pattern: &str) -> Result<Vec<GivenFile>, Diagnostic> {
        let source = self.source(pattern)?;
        Ok(vec![GivenFile { path: source.name().to_owned(), bytes: source.text().into() }])
    }

    fn reader(&self, folder: &Path) -> FileReader {
        let folder = format!("{}/", folder.display());
        let inside = |(path, text): (&String, &String)| Some((path.strip_prefix(&folder)?.to_owned(), text.clone()));
        let files: Vec<(String, String)> = self.0.iter().filter_map(inside).collect();
        Box::new(move |path| {
            let (_, text) = files.iter().find(|(own, _)| own == path).ok_or("this file of the kit is missing")?;
            Ok(Source::new("", text).text().to_owned())
        })
    }

    fn students(&self, _folder: &Path, _pattern: &str) -> Result<Vec<String>, Diagnostic> {
        Err(Diagnostic::new("a kit holds the boards of one student only"))
    }
}

impl Assignment {
    pub(crate) fn from_kit(files: &KitFiles, spec: &str) -> Result<Self, Errors> {
        Self::build(Path::new(spec), &Kit(files).source(spec)?, &Settings::default(), &mut Kit(files))
    }
}
