//! Which items under `attention` the overrides have settled.

use crate::assignment::{Acceptance, AnswerText, Assignment, GivenAnswer, Overrides, names_file};
use crate::base::Points;
use crate::report::{Attention, Concern, LevelResult, StudentResult, Verdict};

/// The places of the tasks that an item is about: all of them, unless it names a level or a part.
fn tasks_of<'a>(item: &'a Attention, assignment: &'a Assignment) -> impl Iterator<Item = usize> + 'a {
    (0..assignment.tasks.len()).filter(|&place| {
        let task = &assignment.tasks[place];
        item.is_about(&task.level_id, task.part_id())
    })
}

fn is_named_by(acceptance: &Acceptance, item: &Attention) -> bool {
    let is_its_file = |given: &String| item.file.as_ref().is_some_and(|path| names_file(given, path));
    acceptance.kind == item.kind && acceptance.file.as_ref().is_none_or(is_its_file)
}

/// Whether an item that belongs to no student has been accepted.
pub(crate) fn is_accepted_for_class(item: &Attention, assignment: &Assignment, overrides: &Overrides) -> bool {
    let accepted: Vec<_> = overrides.accepted(None).filter(|entry| is_named_by(entry, item)).collect();
    let is_withdrawn = |task: usize| item.level.is_some() && overrides.withdrawal(task).is_some();
    tasks_of(item, assignment).all(|task| is_withdrawn(task) || accepted.iter().any(|entry| entry.covers(task)))
}

/// The overrides that are about one submission, and so hold for everyone who shares it.
pub(super) struct Decisions<'a> {
    assignment: &'a Assignment,
    answers: Vec<&'a GivenAnswer>,
    accepted: Vec<&'a Acceptance>,
}

impl<'a> Decisions<'a> {
    pub(super) fn new(assignment: &'a Assignment, overrides: &'a Overrides, students: &[&'a str]) -> Self {
        let accepted = students.iter().flat_map(|&student| overrides.accepted(Some(student))).collect();
        Self { assignment, answers: overrides.answers(students), accepted }
    }

    pub(super) fn accepted_kinds(&self) -> Vec<Concern> {
        let mut kinds: Vec<Concern> = self.accepted.iter().map(|entry| entry.kind).collect();
        kinds.sort_unstable();
        kinds.dedup();
        kinds
    }

    /// One with a digest holds only for that work.
    fn acceptance(&self, item: &Attention, task: usize, student: &StudentResult) -> Option<&'a Acceptance> {
        let is_for_this_work = |entry: &Acceptance| match entry.digest {
            Some(_) => entry.digest == student.digest_for(item),
            None => !matches!(item.kind, Concern::OverrideChanged | Concern::Unmarked),
        };
        self.accepted.iter().copied().find(|it| is_named_by(it, item) && it.covers(task) && is_for_this_work(it))
    }

    /// Whether a change of the work under a score was accepted, with no digest to say which change.
    pub(super) fn accepts_some_change(&self, task: Option<usize>) -> bool {
        let covers = |entry: &Acceptance| match task {
            Some(task) => entry.covers(task),
            None => (0..self.assignment.tasks.len()).all(|task| entry.covers(task)),
        };
        self.accepted.iter().any(|it| it.kind == Concern::OverrideChanged && it.digest.is_none() && covers(it))
    }

    fn is_answer_file(&self, item: &Attention) -> bool {
        let names =
            |answer: &&GivenAnswer, path| matches!(&answer.text, AnswerText::File(own) if names_file(own, path));
        item.file.as_ref().is_some_and(|path| self.answers.iter().any(|answer| names(answer, path)))
    }

    /// Settles each open level once all the items that hold it open are accepted, at what it scores with the doubt
    /// set aside. A plan that solves its level and has no score even then stays open.
    pub(super) fn close_accepted(&self, student: &mut StudentResult, items: &[Attention]) {
        for task in 0..student.results.len() {
            let undoubted = student.results[task].if_accepted.take();
            let open = &student.results[task];
            let holding = items.iter().filter(|item| item.holds_open(open) && !self.is_answer_file(item));
            let acceptances: Option<Vec<_>> = holding.map(|item| self.acceptance(item, task, student)).collect();
            let Some(Acceptance { reason, .. }) = acceptances.and_then(|all| all.first().copied()) else { continue };
            let mut result = undoubted.map_or_else(|| open.clone(), |result| *result);
            if result.score.is_none() && result.cost.is_some() && result.verdict != Verdict::TooLong {
                continue;
            }
            if result.file.is_none() && result.verdict == Verdict::Undecided {
                result.verdict = Verdict::Missing;
            }
            let how = result.scoring.take().map(|how| format!("{how}; ")).unwrap_or_default();
            student.results[task] = LevelResult {
                score: result.score.or(Some(Points::ZERO)),
                scoring: Some(format!("{how}checked by the instructor: {reason}")),
                digest: open.digest.clone(),
                run: open.run.clone(),
                ..result
            };
        }
    }

    /// Whether an item needs no more of a person's time, as far as this student's mark goes.
    pub(super) fn is_settled(&self, item: &Attention, student: &StudentResult) -> bool {
        let tasks = || tasks_of(item, self.assignment).map(|task| (task, &student.results[task]));
        let is_overridden = |(task, result): (usize, &LevelResult)| {
            let is_answered = result.score.is_some() && self.answers.iter().any(|answer| answer.task == task);
            result.excused || result.manual.is_some() || is_answered
        };
        let is_decided = |(task, result): (usize, &LevelResult)| match self.acceptance(item, task, student) {
            // An open level keeps its own item, so that no open mark goes unlisted.
            Some(_) => item.level.is_none() || !item.holds_open(result),
            None => is_overridden((task, result)),
        };
        let lacks_nothing =
            |(_, result): (usize, &LevelResult)| result.score.is_some() && result.verdict != Verdict::Missing;
        let is_accepted = || tasks().all(|(task, _)| self.acceptance(item, task, student).is_some());
        match item.kind {
            _ if student.excused => true,
            Concern::NotEnrolled | Concern::OverrideChanged => is_accepted(),
            _ if student.manual.is_some() => true,
            Concern::UnknownTime => is_accepted(),
            Concern::Unmarked => tasks().all(|(_, result)| result.score.is_some()),
            Concern::Draft | Concern::IdenticalPrograms | Concern::BeatsReference | Concern::ClassmatesBoard => tasks()
                .all(|(task, result)| {
                    result.excused || result.manual.is_some() || self.acceptance(item, task, student).is_some()
                }),
            // Once a person has been through the files, an item about all levels matters only to the unanswered ones.
            kind if kind.can_hold_marks_open() && (item.level.is_none() || item.part.is_none()) => {
                // Marking a report is not going through the files, and an unmarked one has its own item.
                let has_others = tasks().any(|(_, result)| !result.by_hand);
                let is_apart =
                    |result: &LevelResult| result.by_hand && (result.file.is_some() || result.manual.is_some());
                let tasks = || tasks().filter(|(_, result)| !(has_others && is_apart(result)));
                (self.is_answer_file(item) && tasks().all(|(_, result)| result.score.is_some()))
                    || (tasks().any(is_decided) && tasks().all(|task| is_decided(task) || lacks_nothing(task)))
            }
            _ => tasks().all(is_decided),
        }
    }
}
