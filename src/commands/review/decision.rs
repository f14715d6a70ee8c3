//! What a reviewer can decide, and the overrides that say it.

use crate::assignment::{FieldValue, NewEntry, Task};
use crate::base::Points;
use crate::base::yaml::word_for;
use crate::report::Attention;

/// An entry of the overrides that still lacks its reason.
#[derive(Clone)]
pub(crate) struct Decision {
    entry: NewEntry,
    pub(crate) student: Option<String>,
    /// What the student is told, unless the reviewer gives another reason.
    pub(crate) usual_reason: &'static str,
}

impl Decision {
    /// `file` is the end of the file's path.
    pub(crate) fn file(student: &str, task: &Task, file: &str) -> Self {
        let reason = "the file was matched to this level on review";
        Self::new("answers", Some(student), Some(task), reason).with("file", Some(file))
    }

    /// `file` is the student's module or program.
    pub(crate) fn program(student: &str, file: &str) -> Self {
        Self::new("programs", Some(student), None, "chosen on review").with("file", Some(file))
    }

    pub(crate) fn plan(student: &str, task: &Task, plan: &str) -> Self {
        Self::new("answers", Some(student), Some(task), "typed in from what was handed in").with("plan", Some(plan))
    }

    /// Without a task it is the total. `digest` names the work, where the score replaces one given for other work.
    pub(crate) fn score(student: &str, task: Option<&Task>, score: Points, digest: Option<&str>) -> Self {
        let decision = Self::new("scores", Some(student), task, "marked on review");
        decision.with("score", Some(&score.to_string())).with("digest", digest)
    }

    pub(crate) fn excuse(student: &str, task: Option<&Task>) -> Self {
        Self::new("excusals", Some(student), task, "excused on review")
    }

    /// `time` is a length of time, or the time handed in.
    pub(crate) fn late(student: &str, time: &str) -> Self {
        let is_date = time.get(..5).is_some_and(|start| start.ends_with('-'));
        let key = if is_date { "at" } else { "by" };
        Self::new("late", Some(student), None, "taken from the platform").with(key, Some(time))
    }

    /// `member` is graded on the work of `student`.
    pub(crate) fn group(student: &str, member: String) -> Self {
        let mut decision = Self::new("groups", Some(student), None, "confirmed on review");
        decision.entry.fields.push(("members", FieldValue::List(vec![member])));
        decision
    }

    /// `file` is the end of the path of the item's file. With a digest, it holds only for that work.
    pub(crate) fn accept(item: &Attention, file: Option<&str>, digest: Option<&str>) -> Self {
        let decision = Self::new("accepted", item.student.as_deref(), None, "the marks stand");
        let decision = decision.with("level", item.level.as_deref()).with("part", item.part.as_deref());
        decision.with("kind", Some(&word_for(&item.kind))).with("file", file).with("digest", digest)
    }

    fn new(list: &'static str, student: Option<&str>, task: Option<&Task>, usual_reason: &'static str) -> Self {
        let entry = NewEntry { list, fields: Vec::new() };
        let decision = Self { entry, student: student.map(str::to_owned), usual_reason }.with("student", student);
        decision.with("level", task.map(|task| &*task.level_id)).with("part", task.and_then(Task::part_id))
    }

    fn with(mut self, key: &'static str, value: Option<&str>) -> Self {
        self.entry.fields.extend(value.map(|value| (key, FieldValue::Text(value.to_owned()))));
        self
    }
}

/// The entries for these decisions, each once.
pub(super) fn entries(decisions: &[Decision], reason: &str) -> Vec<NewEntry> {
    let mut seen = std::collections::HashSet::new();
    let entries = decisions.iter().map(|decision| decision.clone().with("reason", Some(reason)).entry);
    entries.filter(|entry| seen.insert(entry.clone())).collect()
}
