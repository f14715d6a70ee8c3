//! The entries of an overrides file, as they are written.

use serde::{Deserialize, Deserializer};
use unicode_normalization::UnicodeNormalization;

use super::concern::Concern;
use crate::assignment::{Period, ZonedTime};
use crate::base::{Points, yaml};

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(super) struct Lists {
    #[serde(deserialize_with = "list")]
    pub(super) extensions: Vec<Extension>,
    #[serde(deserialize_with = "list")]
    pub(super) excusals: Vec<Excusal>,
    #[serde(deserialize_with = "list")]
    pub(super) groups: Vec<GroupOverride>,
    #[serde(deserialize_with = "list")]
    pub(super) scores: Vec<ManualScore>,
    #[serde(deserialize_with = "list")]
    pub(super) answers: Vec<GivenAnswer>,
    #[serde(deserialize_with = "list")]
    pub(super) late: Vec<GivenLateness>,
    #[serde(deserialize_with = "list")]
    pub(super) accepted: Vec<Acceptance>,
    #[serde(deserialize_with = "list")]
    pub(super) programs: Vec<GivenProgram>,
}

/// The instructor's word on which file is a student's module or program.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct GivenProgram {
    pub(super) student: String,
    /// Its path as the report prints it, or the end of that path.
    pub(crate) file: String,
    #[serde(deserialize_with = "reason")]
    pub(crate) reason: String,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Extension {
    pub(super) student: String,
    pub(crate) due: Option<ZonedTime>,
    pub(crate) by: Option<Period>,
    #[serde(deserialize_with = "reason")]
    pub(crate) reason: String,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Excusal {
    /// `None` withdraws the levels for everyone. A blank `student:` must not do that, so it is read as an id.
    #[serde(default, deserialize_with = "some_text")]
    pub(super) student: Option<String>,
    pub(super) level: Option<String>,
    pub(super) part: Option<String>,
    #[serde(deserialize_with = "reason")]
    pub(super) reason: String,
    /// The places of the tasks that `level` and `part` name. `None` is the whole assignment.
    #[serde(skip)]
    pub(super) tasks: Option<Vec<usize>>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct GroupOverride {
    /// Whose files count for everyone.
    pub(crate) student: String,
    pub(crate) members: Vec<String>,
    #[serde(deserialize_with = "reason")]
    pub(crate) reason: String,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ManualScore {
    pub(super) student: String,
    pub(super) level: Option<String>,
    pub(super) part: Option<String>,
    pub(crate) score: Points,
    /// The `digest` in report.json of the file that the instructor looked at.
    pub(crate) digest: Option<String>,
    #[serde(deserialize_with = "reason")]
    pub(crate) reason: String,
    /// The place of the task. With `None`, the score is the student's total.
    #[serde(skip)]
    pub(super) task: Option<usize>,
}

impl ManualScore {
    /// A cell of a sheet of marks.
    pub(crate) fn of_row(student: &str, task: usize, score: Points, reason: String, digest: Option<String>) -> Self {
        Self { student: student.to_owned(), level: None, part: None, score, digest, reason, task: Some(task) }
    }
}

/// The instructor's word on what a student's answer to one task is.
#[derive(Clone, Deserialize)]
#[serde(try_from = "AnswerKeys")]
pub(crate) struct GivenAnswer {
    pub(crate) student: String,
    pub(super) level: Option<String>,
    pub(super) part: Option<String>,
    /// Its place in the assignment's tasks.
    pub(crate) task: usize,
    pub(crate) text: AnswerText,
    pub(crate) reason: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum AnswerText {
    /// One of the student's files: its path as the report prints it, or the end of that path.
    File(String),
    Plan(String),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct AnswerKeys {
    student: String,
    level: Option<String>,
    part: Option<String>,
    file: Option<String>,
    plan: Option<String>,
    #[serde(deserialize_with = "reason")]
    reason: String,
}

impl TryFrom<AnswerKeys> for GivenAnswer {
    type Error = &'static str;

    fn try_from(AnswerKeys { student, level, part, file, plan, reason }: AnswerKeys) -> Result<Self, Self::Error> {
        let text = match (file, plan) {
            (Some(file), None) => AnswerText::File(file),
            (None, Some(plan)) => AnswerText::Plan(plan),
            _ => return Err("an answer has either `file`, one of the student's files, or `plan`, the plan itself"),
        };
        Ok(Self { student, level, part, task: 0, text, reason })
    }
}

/// When work came, where the download does not say or is wrong.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct GivenLateness {
    pub(super) student: String,
    /// How long after the spec's `due`.
    pub(crate) by: Option<Period>,
    pub(crate) at: Option<ZonedTime>,
    #[serde(deserialize_with = "reason")]
    pub(crate) reason: String,
}

/// Items under `attention` that the instructor has seen, and whose marks stand.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Acceptance {
    /// `None` for the items that are no student's.
    pub(super) student: Option<String>,
    pub(crate) kind: Concern,
    pub(super) level: Option<String>,
    pub(super) part: Option<String>,
    /// Narrows it to the items about this file.
    pub(crate) file: Option<String>,
    /// The `digest` in report.json of the work that the instructor looked at. Other work is listed again.
    pub(crate) digest: Option<String>,
    #[serde(deserialize_with = "reason")]
    pub(crate) reason: String,
    /// The places of the tasks that `level` and `part` name. `None` is all of them.
    #[serde(skip)]
    pub(super) tasks: Option<Vec<usize>>,
}

impl Acceptance {
    pub(crate) fn covers(&self, task: usize) -> bool {
        self.tasks.as_ref().is_none_or(|tasks| tasks.contains(&task))
    }
}

/// Whether `given`, a whole path or its end, means the file that a report calls `path`.
pub(crate) fn names_file(given: &str, path: &str) -> bool {
    let composed = |text: &str| text.nfc().map(|c| if c == '\\' { '/' } else { c }).collect::<String>();
    let (given, path) = (composed(given), composed(path));
    path.strip_suffix(given.trim_start_matches("./")).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
}

/// One key of one entry.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub(super) list: &'static str,
    pub(super) entry: usize,
    pub(super) key: &'static str,
}

impl Spot {
    /// Each entry of a list, with the spot of its `student`.
    pub(super) fn each<T>(list: &'static str, entries: impl IntoIterator<Item = T>) -> impl Iterator<Item = (Self, T)> {
        entries.into_iter().enumerate().map(move |(entry, own)| (Self { list, entry, key: "student" }, own))
    }

    pub(super) fn key(self, key: &'static str) -> Self {
        Self { key, ..self }
    }
}

impl Lists {
    /// Every mention of a student, and where it stands.
    pub(super) fn students(&mut self) -> Vec<(Spot, &mut String)> {
        fn of<'a, T>(
            list: &'static str,
            entries: &'a mut [T],
            student: fn(&mut T) -> Option<&mut String>,
        ) -> impl Iterator<Item = (Spot, &'a mut String)> {
            Spot::each(list, entries).filter_map(move |(spot, entry)| Some((spot, student(entry)?)))
        }
        let grouped = Spot::each("groups", &mut self.groups).flat_map(|(spot, entry)| {
            entry.members.iter_mut().map(move |id| (spot.key("members"), id)).chain([(spot, &mut entry.student)])
        });
        of("extensions", &mut self.extensions, |entry| Some(&mut entry.student))
            .chain(of("excusals", &mut self.excusals, |entry| entry.student.as_mut()))
            .chain(of("scores", &mut self.scores, |entry| Some(&mut entry.student)))
            .chain(of("programs", &mut self.programs, |entry| Some(&mut entry.student)))
            .chain(of("answers", &mut self.answers, |entry| Some(&mut entry.student)))
            .chain(of("late", &mut self.late, |entry| Some(&mut entry.student)))
            .chain(of("accepted", &mut self.accepted, |entry| entry.student.as_mut()))
            .chain(grouped)
            .collect()
    }
}

fn some_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    String::deserialize(deserializer).map(Some)
}

/// A key with nothing under it is an empty list.
fn list<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Vec<T>, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

fn reason<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    yaml::parsed(deserializer, |text| match text.trim() {
        "" => Err("every override needs a reason".to_owned()),
        text => Ok(text.to_owned()),
    })
}
