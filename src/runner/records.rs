//! The folder that `grade run` writes, and its records.
//!
//! ```text
//! <student>/<level>.sol               what the program answered
//! grade-runs/class.json               who handed in what, and when
//! grade-runs/students/<student>.json  how each run ended
//! ```
//!
//! Only the records are believed. A run counts if it was of the files and settings that `class.json`
//! names, and its answer is unchanged, so a half-finished or half-copied folder gives no wrong mark.

mod class;
mod common_failures;
#[cfg(unix)]
mod merge;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub(crate) use class::{hold_open, recognise};
pub(crate) use common_failures::CommonFailure;

use crate::assignment::{Level, SupportFile, Task, Trial};
use crate::base::{ByteLimit, Diagnostic, safe_name};
use crate::intake::{FileSummary, Person, When};
use crate::platforms::Layout;
use crate::report::search_checks::Observation;
use crate::report::{Attention, FileRecord, Run};

#[derive(Serialize, Deserialize)]
pub(crate) struct ClassRecord {
    pub(crate) format: u32,
    pub(crate) assignment: String,
    /// The digest of the spec's `run` key, and of the files that it names.
    pub(crate) settings: String,
    /// That of the download, which rosters and exports depend on.
    pub(crate) layout: Layout,
    pub(crate) students: Vec<StudentEntry>,
    pub(crate) strays: Vec<FileRecord>,
    pub(crate) attention: Vec<Attention>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StudentEntry {
    pub(crate) folder: String,
    pub(crate) person: Person,
    pub(crate) teammates: Vec<Person>,
    pub(crate) return_as: Option<String>,
    pub(crate) when: When,
    /// The digest of the student's files. `None` if there is nothing to run.
    pub(crate) program: Option<String>,
    pub(crate) doubt: Option<String>,
    /// The digest of the student's source code alone.
    #[serde(default)]
    pub(crate) fingerprint: Option<String>,
    /// The class's `settings` when this student was last given to `grade run`, if those were others.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) settings: Option<String>,
    /// The download that the files were in.
    #[serde(default)]
    pub(crate) source: Option<Download>,
    /// The file that the overrides named as the program.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) chosen: Option<String>,
    /// What became of each file that was handed in.
    #[serde(default)]
    pub(crate) files: Vec<FileRecord>,
    /// The same files, if some part is marked by hand.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) originals: Option<Vec<FileSummary>>,
    /// The [`Self::work`] from other downloads that this took the place of.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) replaced: Vec<String>,
}

/// Where students' files came from. Its paths start at the folder of the runs, so that a course can be moved.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Download {
    pub(crate) path: PathBuf,
    pub(crate) layout: Option<Layout>,
    pub(crate) metadata: Option<PathBuf>,
}

impl StudentEntry {
    pub(crate) fn board<'a>(&self, task: &'a Task) -> Option<&'a Level> {
        let mut ids = [&self.person.id].into_iter().chain(&self.person.aliases);
        ids.find_map(|id| task.level_for(id)).map(|level| &**level)
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StudentRecord {
    format: u32,
    program: Option<String>,
    settings: String,
    pub(crate) levels: BTreeMap<String, LevelRecord>,
}

impl StudentRecord {
    fn is_current(&self, student: &StudentEntry, settings: &str) -> bool {
        self.program == student.program && self.settings == settings
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct LevelRecord {
    /// The level's hash, or nothing for a task with no board.
    board: String,
    /// See [`input_digest`].
    input: String,
    /// The digest of the answer, if there is one.
    answer: Option<String>,
    run: Run,
    #[serde(default)]
    observation: Observation,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    denied: Vec<(String, bool)>,
}

impl LevelRecord {
    pub(crate) fn new(input: RunInput<'_>, answer: Option<&[u8]>, mut run: Run) -> Self {
        let observation = std::mem::take(&mut *run.observation);
        let (board, input) = (input.level.map(|level| level.hash.clone()).unwrap_or_default(), input_digest(input));
        Self { board, input, answer: answer.map(RunFolder::digest), denied: run.denied.clone(), run, observation }
    }

    /// Whether it is of this task as the spec has it now.
    pub(crate) fn is_of(&self, input: RunInput<'_>) -> bool {
        self.board == input.level.map_or("", |level| &level.hash) && self.input == input_digest(input)
    }

    pub(crate) fn run(&self) -> Run {
        Run { observation: Box::new(self.observation.clone()), denied: self.denied.clone(), ..self.run.clone() }
    }
}

/// What one run gets, besides what all do.
#[derive(Clone, Copy)]
pub(crate) struct RunInput<'a> {
    pub(crate) task: &'a Task,
    pub(crate) level: Option<&'a Level>,
    /// The files of its part.
    pub(crate) files: &'a [SupportFile],
}

/// Stands for the file that the program was given, and for what its part had it do. A board redrawn in
/// another format has the same hash, but is another input.
fn input_digest(RunInput { task, level, files }: RunInput<'_>) -> String {
    let digest = |input: &[u8]| {
        let mut hasher = blake3::Hasher::new();
        SupportFile::hash(files, hasher.update(input));
        hasher.finalize().to_hex()[..32].to_owned()
    };
    let Some(level) = level else {
        let part = task.part.as_ref().map(|part| part.run_digest()).unwrap_or_default();
        return digest(format!("{part} {}", Trial::REVISION).as_bytes());
    };
    let (name, text) = level.student_file(&task.id);
    let mut input = [name.as_bytes(), b"\0", text].concat();
    if let Some(part) = &task.part {
        input.extend(part.run_digest().bytes());
        // The harness names actions, and its plans are saved, in the course's notation.
        for step in level.puzzle.start().legal_steps().into_iter().take(4).filter(|_| part.uses_harness()) {
            input.extend(level.puzzle.write_plan(&[step]).bytes());
        }
    }
    digest(&input)
}

#[derive(Clone, Copy)]
pub(crate) struct RunFolder<'a>(pub(crate) &'a Path);

impl RunFolder<'_> {
    pub(crate) const FORMAT: u32 = 1;
    /// No student's folder may have this name.
    pub(crate) const RECORDS: &'static str = "grade-runs";

    pub(crate) fn digest(bytes: &[u8]) -> String {
        blake3::hash(bytes).to_hex()[..32].to_owned()
    }

    pub(crate) fn class_file(self) -> PathBuf {
        self.0.join(Self::RECORDS).join("class.json")
    }

    pub(crate) fn student_file(self, folder: &str) -> PathBuf {
        self.0.join(Self::RECORDS).join("students").join(format!("{}.json", safe_name(folder)))
    }

    pub(crate) fn answer_file(self, folder: &str, level: &str) -> PathBuf {
        self.0.join(safe_name(folder)).join(answer_name(level))
    }

    pub(crate) fn class(self) -> Result<Option<ClassRecord>, Diagnostic> {
        read(&self.class_file())
    }

    /// The runs that are of this student's present files, under the present settings.
    pub(crate) fn student(self, student: &StudentEntry, settings: &str) -> StudentRecord {
        let old: Option<StudentRecord> = read(&self.student_file(&student.folder)).ok().flatten();
        let old = old.filter(|old| old.is_current(student, settings));
        old.unwrap_or_else(|| StudentRecord {
            format: Self::FORMAT,
            program: student.program.clone(),
            settings: settings.to_owned(),
            levels: BTreeMap::new(),
        })
    }

    /// The failures that most of the class's recorded runs share.
    #[cfg(unix)]
    pub(crate) fn common_failures(self, class: &ClassRecord) -> Vec<CommonFailure> {
        let records: Vec<_> = class.students.iter().map(|student| self.student(student, &class.settings)).collect();
        CommonFailure::find(records.iter().map(|record| record.levels.values().map(|level| &level.run)))
    }

    /// Removes the answers of runs that were of other files or settings.
    pub(crate) fn remove_stale_answers(self, student: &StudentEntry, settings: &str) -> Result<(), Diagnostic> {
        let old: Option<StudentRecord> = read(&self.student_file(&student.folder)).ok().flatten();
        let Some(old) = old.filter(|old| !old.is_current(student, settings)) else { return Ok(()) };
        old.levels.iter().try_for_each(|(level, record)| self.remove_answer(&student.folder, level, record))
    }

    /// Leaves the file alone unless it is still what the program gave.
    pub(crate) fn remove_answer(self, folder: &str, level: &str, record: &LevelRecord) -> Result<(), Diagnostic> {
        let path = self.answer_file(folder, level);
        let is_linked = path.parent().is_some_and(Path::is_symlink);
        if record.answer.is_none() || is_linked || !self.is_intact(folder, level, record) {
            return Ok(());
        }
        std::fs::remove_file(&path).map_err(|error| Diagnostic::io("remove", &path, &error))
    }

    /// Whether the answer is still what the program gave.
    pub(crate) fn is_intact(self, folder: &str, level: &str, record: &LevelRecord) -> bool {
        let path = self.answer_file(folder, level);
        record.answer.as_ref().is_none_or(|digest| {
            path.symlink_metadata().is_ok_and(|metadata| metadata.is_file())
                && ByteLimit::PLAN.read_file(&path).is_ok_and(|bytes| Self::digest(&bytes) == *digest)
        })
    }
}

fn answer_name(level: &str) -> String {
    format!("{}.sol", safe_name(level))
}

fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, Diagnostic> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    let bytes = match ByteLimit::RECORDS.read_file(path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(None),
        bytes => bytes.map_err(|error| Diagnostic::io("read", path, &error))?,
    };
    let damaged = |error| {
        Diagnostic::about(path, format!("the record of the runs is damaged: {error}"))
            .help("delete this file and repeat `grade run`, which keeps the finished runs")
    };
    let Version { format } = serde_json::from_slice(&bytes).map_err(damaged)?;
    if format > RunFolder::FORMAT {
        let most = RunFolder::FORMAT;
        let message = format!("the records have format {format}, and this release reads up to {most}");
        return Err(Diagnostic::about(path, message).help("update grade"));
    }
    serde_json::from_slice(&bytes).map(Some).map_err(damaged)
}
