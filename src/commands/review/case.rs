//! What there is to decide about one student, and what several students' cases have in common.

use crate::base::sorted_set;
use crate::commands::class::StudentFile;
use crate::report::{Attention, Concern, StudentResult};

/// What a case is about.
#[derive(Clone)]
pub(crate) enum Subject {
    /// A student, with all who share their work.
    Student(String),
    /// An item that is no student's.
    Class(Attention),
}

/// What there is to decide about one subject.
#[derive(Default)]
pub(crate) struct Case {
    /// The first is the one whose files they are.
    pub(crate) students: Vec<StudentResult>,
    /// Empty once the case is settled.
    pub(crate) items: Vec<Attention>,
    pub(crate) files: Vec<StudentFile>,
    /// If the files are a program that can be run again, the id that `grade run` knows its student by.
    pub(crate) run_as: Option<String>,
}

/// What items must share for one decision to settle them all.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Cause {
    pub(crate) kind: Concern,
    is_about_students: bool,
    /// `None` for items that hold no mark open. Accepting those changes no mark, so their kind is enough.
    pub(crate) words: Option<String>,
}

impl Case {
    /// Each cause once, in order.
    pub(crate) fn causes(&self) -> Vec<Cause> {
        sorted_set(self.items.iter().map(|item| self.cause_of(item)))
    }

    pub(crate) fn is_open(&self) -> bool {
        self.students.iter().any(StudentResult::is_open)
    }

    /// The student that an item is listed under.
    pub(crate) fn student_of(&self, item: &Attention) -> Option<&StudentResult> {
        self.students.iter().find(|own| item.student.as_ref() == Some(&own.student)).or(self.students.first())
    }

    /// The item about the first rubric that waits for marks, or whose work has changed since it got them.
    pub(crate) fn rubric_to_mark(&self) -> Option<&Attention> {
        let results = &self.students.first()?.results;
        let is_rubric = |item: &Attention| results.iter().any(|result| result.by_hand && result.part == item.part);
        self.items
            .iter()
            .find(|item| matches!(item.kind, Concern::Unmarked | Concern::OverrideChanged) && is_rubric(item))
    }

    /// The places of the tasks that an item holds open.
    pub(crate) fn held_open_by(&self, item: &Attention) -> Vec<usize> {
        let results = self.student_of(item).into_iter().flat_map(|own| &own.results);
        results.enumerate().filter(|(_, result)| item.holds_open(result)).map(|(task, _)| task).collect()
    }

    pub(crate) fn cause_of(&self, item: &Attention) -> Cause {
        let words = item.cause.clone().filter(|_| !self.held_open_by(item).is_empty());
        Cause { kind: item.kind, is_about_students: !self.students.is_empty(), words }
    }

    pub(crate) fn items_with<'a>(&'a self, cause: &'a Cause) -> impl Iterator<Item = &'a Attention> {
        self.items.iter().filter(move |item| item.kind == cause.kind && self.cause_of(item) == *cause)
    }
}
