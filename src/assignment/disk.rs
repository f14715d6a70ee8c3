//! Reading specs and levels from files.

use std::path::{Path, PathBuf};

use super::level::OpenFile;
use super::paths::{Address, could_be_level, extension, files_under, matches, students_with_files};
use super::store::LevelStore;
use super::{Assignment, Feedback, GivenFile, LevelFiles, LoadedLevels, Lock};
use crate::base::{ByteLimit, Diagnostic, Errors, Inputs, Source};
use crate::games;
use crate::games::puzzle::{FileReader, Settings};

impl Assignment {
    /// `flags` outrank the top of the spec, and a level's entry outranks them.
    pub(crate) fn from_spec(path: &Path, flags: &Settings) -> Result<Self, Errors> {
        let source = Source::read(path, ByteLimit::SPEC).map_err(|error| Diagnostic::io("read", path, &error))?;
        Self::build(path, &source, flags, &mut LevelFiles::default())
    }

    /// Every level in a folder, or in one file, under the default policy.
    pub(crate) fn from_levels_at(name: String, path: &Path, flags: &Settings) -> Result<Self, Errors> {
        let mut files = LevelFiles::default();
        let reading =
            if path.is_dir() { files.load_folder(path, flags) } else { files.load(&Address::parse(path), flags) };
        Self::from_levels(name, reading?)
    }

    /// Students who can hand in again are shown no solution, unless the spec itself says `feedback: full`.
    pub(crate) fn allow_for_resubmission(&mut self) {
        self.feedback = self.origin.as_ref().and_then(|(_, spec)| spec.feedback).unwrap_or(Feedback::Hints);
    }

    /// The ids of the levels on which some task is not hidden.
    pub(crate) fn open_levels(&self) -> std::collections::HashSet<&str> {
        self.tasks.iter().filter(|task| task.has_board() && !task.hidden).map(|task| &*task.level_id).collect()
    }

    /// The spec, the files beside it, and the levels' files.
    pub(crate) fn inputs(&self) -> Inputs {
        let beside =
            ["lock", "overrides.yaml", "overrides.yml"].into_iter().filter_map(|ending| self.companion(ending));
        let sheets = self.parts().iter().filter_map(|part| self.marks_path(part));
        let given = self.levels().filter_map(|level| level.given()).map(|given| &given.path);
        let levels = self.all_versions().into_iter().map(|level| &level.file).chain(given).map(PathBuf::from);
        let of_parts = self.parts().iter().map(|part| self.part_files(part));
        let listed = [self.support_files(), self.skeleton_files()].into_iter().chain(of_parts);
        let support = listed.flatten().flatten().map(|file| file.source);
        Inputs::of(
            self.origin.iter().map(|(path, _)| path.clone()).chain(beside).chain(sheets).chain(levels).chain(support),
        )
    }
}

impl Lock {
    /// `None` if there is no such file.
    pub(crate) fn read(path: &Path) -> Result<Option<Self>, Diagnostic> {
        match Source::read(path, ByteLimit::LEVEL) {
            Ok(source) => Self::parse(&source).map(Some),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(Diagnostic::io("read", path, &error)),
        }
    }
}

impl LevelStore for LevelFiles {
    fn levels(&mut self, folder: &Path, pattern: &str, settings: &Settings) -> Result<LoadedLevels, Errors> {
        let numbers = Address::parse(&folder.join(pattern)).numbers;
        let paths = matches(folder, pattern, numbers.is_some())?.into_iter();
        let mut all = LoadedLevels::default();
        for loaded in
            Errors::gather(paths.map(|path| self.load(&Address { path, numbers: numbers.clone() }, settings)))?
        {
            all.levels.extend(loaded.levels);
            all.warnings.extend(loaded.warnings);
        }
        Ok(all)
    }

    fn given(&self, folder: &Path, pattern: &str) -> Result<Vec<GivenFile>, Diagnostic> {
        let read = |path: &PathBuf| {
            let bytes = ByteLimit::LEVEL.read_file(path).map_err(|error| Diagnostic::io("read", path, &error))?;
            Ok(GivenFile { path: path.to_string_lossy().into_owned(), bytes })
        };
        matches(folder, pattern, false)?.iter().map(read).collect()
    }

    fn reader(&self, folder: &Path) -> FileReader {
        let folder = folder.to_owned();
        Box::new(move |path| {
            let source = Source::read(&folder.join(path), ByteLimit::RECORDS).map_err(|error| error.to_string())?;
            Ok(source.text().to_owned())
        })
    }

    fn students(&self, folder: &Path, pattern: &str) -> Result<Vec<String>, Diagnostic> {
        students_with_files(folder, pattern)
    }
}

impl LevelFiles {
    pub(crate) fn load(&mut self, address: &Address, settings: &Settings) -> Result<LoadedLevels, Errors> {
        let is_at_hand = |opened: &OpenFile| {
            let is_unused = |number: usize| opened.levels.get(number.wrapping_sub(1)).is_some_and(Option::is_some);
            Path::new(opened.source.name()) == address.path
                && opened.settings == *settings
                && address.numbers.clone().is_some_and(|mut numbers| numbers.all(is_unused))
        };
        match &mut self.latest {
            Some(opened) if is_at_hand(opened) => opened.take(address.numbers.clone()),
            _ => {
                let source = Source::read(&address.path, ByteLimit::LEVEL);
                let source = source.map_err(|error| Diagnostic::io("read", &address.path, &error))?;
                self.read(source, address.numbers.clone(), settings)
            }
        }
    }

    /// Every level in a folder, at any depth.
    pub(crate) fn load_folder(&mut self, path: &Path, flags: &Settings) -> Result<LoadedLevels, Errors> {
        let paths = files_under(path)?;
        let names_game = |path: &PathBuf| extension(path).is_some_and(|own| games::with_extension(&own).is_some());
        let others_are_notes = flags.game.is_none() && paths.iter().any(names_game);
        let (mut levels, mut warnings, mut faults) = (Vec::new(), Vec::new(), Vec::new());
        for path in paths.iter().filter(|path| names_game(path) || could_be_level(path)) {
            match self.load(&Address { path: path.clone(), numbers: None }, flags) {
                Ok(reading) => {
                    levels.extend(reading.levels);
                    warnings.extend(reading.warnings);
                }
                Err(failure) if names_game(path) || !others_are_notes => faults.extend(failure.0),
                Err(failure) => warnings.extend(failure.0.into_iter().take(1).map(|reason| Diagnostic {
                    message: format!("not taken as a level: {}", reason.message),
                    ..reason
                })),
            }
        }
        Errors::unless_empty(faults)?;
        if levels.is_empty() {
            return Err(Diagnostic::about(path, "found no level files in this folder").into());
        }
        Ok(LoadedLevels { levels, warnings })
    }
}
