//! A graded class.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{LevelResult, Manual, digest_of};
pub(crate) use crate::assignment::Concern;
use crate::assignment::{Status, Task};
use crate::base::Points;

/// The `digest` with which an override says that there was no work.
pub(crate) const NO_WORK: &str = "none";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ClassReport {
    pub(crate) assignments: Vec<AssignmentReport>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct AssignmentReport {
    pub(crate) name: String,
    pub(crate) title: Option<String>,
    /// How the submissions were arranged: `folders`, `canvas`, and so on.
    pub(crate) layout: String,
    pub(crate) levels: Vec<LevelSummary>,
    pub(crate) submissions: Vec<StudentResult>,
    pub(crate) files: Vec<FileRecord>,
    pub(crate) attention: Vec<Attention>,
}

impl AssignmentReport {
    pub(crate) fn heading(&self) -> &str {
        self.title.as_deref().unwrap_or(&self.name)
    }

    /// The submissions that count as a student each.
    pub(crate) fn students(&self) -> impl Iterator<Item = &StudentResult> + Clone {
        self.submissions.iter().filter(|own| !own.stand_in)
    }

    /// Whether some mark is still open.
    pub(crate) fn needs_a_person(&self) -> bool {
        self.submissions.iter().any(StudentResult::is_open)
    }

    /// Each part's id and the places of its levels. Empty without parts.
    pub(crate) fn parts(&self) -> Vec<(&str, Range<usize>)> {
        let mut start = 0;
        let part = |levels: &'_ [LevelSummary]| {
            start += levels.len();
            start - levels.len()..start
        };
        let places = self.levels.chunk_by(|one, other| one.part == other.part).map(part);
        places.filter_map(|places| Some((self.levels[places.start].part.as_deref()?, places))).collect()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct LevelSummary {
    pub(crate) level: String,
    #[serde(default)]
    pub(crate) part: Option<String>,
    pub(crate) game: String,
    /// What cost counts, in the singular.
    pub(crate) unit: String,
    pub(crate) max_score: Points,
    pub(crate) hidden: bool,
    /// The next three are `None` where students have boards that differ in them.
    pub(crate) status: Option<Status>,
    pub(crate) best_known: Option<u64>,
    pub(crate) lower_bound: Option<u64>,
}

impl LevelSummary {
    pub(crate) fn has_board(&self) -> bool {
        !self.game.is_empty()
    }

    /// The level, with the part if there is one.
    pub(crate) fn label(&self) -> String {
        Task::label_of(&self.level, self.part.as_deref())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct StudentResult {
    /// The platform's stable id, or the folder's name.
    pub(crate) student: String,
    pub(crate) name: Option<String>,
    /// Other ids of the same person, from the platform or the roster.
    pub(crate) aliases: Vec<String>,
    /// Before any late penalty. `None` while a level is open, and for an excused student.
    pub(crate) raw_score: Option<Points>,
    pub(crate) penalty: Points,
    pub(crate) score: Option<Points>,
    pub(crate) max_score: Points,
    pub(crate) handed_in: bool,
    /// The platform's time for the newest graded file.
    pub(crate) submitted: Option<String>,
    /// Set if the work is late.
    #[serde(default)]
    pub(crate) late: Option<LateWork>,
    /// Whose files were graded, if not the student's own.
    #[serde(default)]
    pub(crate) graded_with: Option<String>,
    /// Whether this id only holds work for students on the roster: a team's own folder, or someone's second id.
    /// It is in no figure and no table.
    #[serde(default)]
    pub(crate) stand_in: bool,
    /// The kinds of item that the instructor has accepted for this work.
    #[serde(default)]
    pub(crate) accepted: Vec<Concern>,
    pub(crate) excused: bool,
    /// Set if the instructor gave the total.
    pub(crate) manual: Option<Manual>,
    /// Lateness and the instructor's decisions, in sentences.
    pub(crate) notes: Vec<String>,
    /// The student's folder under `students/` in the reports.
    pub(crate) folder: String,
    /// The name under which the platform takes feedback back.
    pub(crate) return_as: Option<String>,
    pub(crate) results: Vec<LevelResult>,
}

impl StudentResult {
    /// Whether the total waits for a person.
    pub(crate) fn is_open(&self) -> bool {
        self.score.is_none() && !self.excused
    }

    /// Whether a result has a mark or waits for one. One that was open when the instructor gave the total never gets it.
    pub(crate) fn counts(&self, result: &LevelResult) -> bool {
        !result.excused && (result.score.is_some() || self.is_open())
    }

    /// Finds the student's row on an anonymous leaderboard. It comes from the work alone, so it gives away no id.
    pub(crate) fn work_code(&self) -> Option<String> {
        // The letter keeps a spreadsheet from taking it for a number.
        self.digest(None).map(|digest| format!("w{}", &digest[..7]))
    }

    /// Stands for the work on the task at this place, or with `None` on all of them.
    pub(crate) fn digest(&self, task: Option<usize>) -> Option<String> {
        if let Some(task) = task {
            return self.results.get(task)?.digest.clone();
        }
        let all: String = self.results.iter().filter_map(|result| result.digest.as_deref()).collect();
        (!all.is_empty()).then(|| digest_of(&all))
    }

    /// The digest that a decision on this item is tied to. A decision on the files as a whole has none.
    pub(crate) fn digest_for(&self, item: &Attention) -> Option<String> {
        let task = self.results.iter().position(|it| item.level.as_ref() == Some(&it.level) && item.part == it.part);
        match item.kind {
            Concern::OverrideChanged => Some(self.digest(task).unwrap_or_else(|| NO_WORK.to_owned())),
            _ => self.digest(Some(task?)),
        }
    }

    /// The points on these levels before any penalty. `None` if one is open, or all are excused.
    pub(crate) fn subtotal(&self, places: Range<usize>) -> Option<Points> {
        let mut counted = self.results.get(places)?.iter().filter(|result| !result.excused).peekable();
        counted.peek()?;
        counted.map(|result| result.score).sum()
    }

    /// The labels of the levels that wait for a person.
    pub(crate) fn open_levels(&self) -> Vec<String> {
        let is_open = |result: &&LevelResult| result.score.is_none() && self.counts(result);
        self.results.iter().filter(is_open).map(LevelResult::label).collect()
    }
}

/// How late some work is, in words. Times are in the zone of the spec's `due`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct LateWork {
    /// The student's own deadline, as in `Monday 2 March 2026, 23:59 CET`.
    pub(crate) due: String,
    /// `None` where the time is not known.
    pub(crate) handed_in: Option<String>,
    /// As in `1 day 2 hours`. `None` where the platform only flags the work as late.
    pub(crate) late_by: Option<String>,
    /// As in `2 days begun x 10% of 40 = 8`. `None` if the spec has no penalty.
    pub(crate) arithmetic: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum FileStatus {
    Graded,
    Superseded,
    Unmatched,
    Ignored,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct FileRecord {
    pub(crate) path: String,
    pub(crate) status: FileStatus,
    pub(crate) reason: String,
    pub(crate) student: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Attention {
    pub(crate) kind: Concern,
    pub(crate) student: Option<String>,
    pub(crate) level: Option<String>,
    #[serde(default)]
    pub(crate) part: Option<String>,
    /// The path of the file that it is about, if it is about one.
    #[serde(default)]
    pub(crate) file: Option<String>,
    pub(crate) message: String,
    /// A short phrase that is the same for the same fault, whoever's file it is in. `review` groups by it.
    #[serde(default)]
    pub(crate) cause: Option<String>,
}

impl Attention {
    pub(crate) fn new(kind: Concern, message: impl Into<String>) -> Self {
        Self { kind, student: None, level: None, part: None, file: None, message: message.into(), cause: None }
    }

    pub(crate) fn caused_by(self, cause: impl Into<String>) -> Self {
        Self { cause: Some(cause.into()), ..self }
    }

    /// Where nobody named the cause, it is the message without its file's path.
    pub(crate) fn name_cause(&mut self) {
        let without_path = |path: &String| self.message.replace(path, "a file");
        self.cause.get_or_insert_with(|| self.file.as_ref().map_or_else(|| self.message.clone(), without_path));
    }

    pub(crate) fn about_file(self, path: &str) -> Self {
        Self { file: Some(path.to_owned()), ..self }
    }

    /// An item that names no level or no part is about all of them.
    pub(crate) fn is_about(&self, level: &str, part: Option<&str>) -> bool {
        self.level.as_deref().is_none_or(|own| own == level) && (self.part.is_none() || self.part.as_deref() == part)
    }

    /// Whether this item is a reason why one of its student's results has no score.
    pub(crate) fn holds_open(&self, result: &LevelResult) -> bool {
        result.score.is_none()
            && self.kind.can_hold_marks_open()
            && self.is_about(&result.level, result.part.as_deref())
    }

    pub(crate) fn for_student(self, student: &str) -> Self {
        Self { student: Some(student.to_owned()), ..self }
    }

    pub(crate) fn on_task(self, task: &Task) -> Self {
        Self { part: task.part_id().map(str::to_owned), ..self.on_level(&task.level_id) }
    }

    pub(crate) fn on_level(self, level: &str) -> Self {
        Self { level: Some(level.to_owned()), ..self }
    }
}
