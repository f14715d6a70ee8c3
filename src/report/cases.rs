//! What needs a person, gathered by student.

use std::collections::HashMap;

use super::{AssignmentReport, Concern, StudentResult};
use crate::assignment::Task;
use crate::base::{Sorting, listed};

/// A student's file that was copied into the reports, for the class's page to link to.
pub(crate) struct FileCopy {
    /// What the student calls it.
    pub(crate) name: String,
    /// From the folder of reports, with `/` between the parts.
    pub(crate) path: String,
}

/// By the [`Case::id`] that they are about.
pub(crate) type FileCopies = HashMap<Option<String>, Vec<FileCopy>>;

/// The items about one student, or about the class.
pub(crate) struct Case<'a> {
    pub(crate) id: Option<&'a str>,
    /// `None` also for someone who is not graded.
    pub(crate) student: Option<&'a StudentResult>,
    /// Each message once, with the levels that it is about.
    causes: Vec<(&'a str, Vec<String>)>,
    kinds: Vec<Concern>,
    is_about_a_program: bool,
}

impl Case<'_> {
    pub(crate) fn causes(&self) -> Vec<String> {
        let sentence = |(message, levels): &(&str, Vec<String>)| match levels.is_empty() {
            true => (*message).to_owned(),
            false => format!("{}: {message}", listed(levels, 4)),
        };
        self.causes.iter().map(sentence).collect()
    }

    /// Whether nothing is amiss, and the work is simply not marked yet.
    pub(crate) fn only_waits_for_marks(&self) -> bool {
        self.kinds == [Concern::Unmarked]
    }

    /// What to do about each kind of item, in sentences.
    pub(crate) fn advice(&self) -> String {
        self.kinds.iter().map(|kind| kind.advice(self.is_about_a_program)).collect::<Vec<_>>().join(" ")
    }

    /// `maze and hall are open`, if any level is.
    pub(crate) fn open_levels(&self) -> Option<String> {
        let student = self.student?;
        match &student.open_levels()[..] {
            [] => None,
            [only] => Some(format!("{only} is open")),
            all if all.len() == student.results.len() => Some("every level is open".to_owned()),
            some => Some(format!("{} are open", listed(some, 6))),
        }
    }
}

impl AssignmentReport {
    /// The class's own case comes first, and then those with open marks.
    pub(crate) fn cases(&self) -> Vec<Case<'_>> {
        let students: HashMap<&str, &StudentResult> = self.submissions.iter().map(|it| (&*it.student, it)).collect();
        let (mut cases, mut places, mut said) = (Vec::new(), HashMap::new(), HashMap::new());
        let is_about_a_program = self.submissions.iter().flat_map(|own| &own.results).any(|it| it.run.is_some());
        // What is amiss comes before what is simply not marked yet.
        let mut items: Vec<_> = self.attention.iter().collect();
        items.order_by_key(|item| item.kind == Concern::Unmarked);
        for item in items {
            let id = item.student.as_deref();
            let place = *places.entry(id).or_insert_with(|| {
                let student = id.and_then(|id| students.get(id).copied());
                cases.push(Case { id, student, causes: Vec::new(), kinds: Vec::new(), is_about_a_program });
                cases.len() - 1
            });
            let Case { causes, kinds, .. } = &mut cases[place];
            let cause = *said.entry((id, &item.message)).or_insert_with(|| {
                causes.push((&item.message, Vec::new()));
                causes.len() - 1
            });
            causes[cause].1.extend(item.level.iter().map(|level| Task::label_of(level, item.part.as_deref())));
            kinds.extend(Some(item.kind).filter(|kind| !kinds.contains(kind)));
        }
        cases.order_by_key(|case| (case.id.is_some(), !case.student.is_some_and(StudentResult::is_open)));
        cases
    }
}
