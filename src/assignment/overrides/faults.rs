//! What is wrong with the entries of an overrides file, and on which line.

use std::collections::HashSet;

use super::entries::{Extension, GivenLateness, Lists, Spot};
use crate::assignment::{Assignment, Names, Task};
use crate::base::yaml::{self, Step};
use crate::base::{Diagnostic, Errors, Source, did_you_mean, listed};

#[derive(Default)]
pub(super) struct Faults(pub(super) Vec<(Spot, Diagnostic)>);

impl Faults {
    /// Finding a line costs a pass over the file.
    const MAX_LOCATED: usize = 30;

    pub(super) fn add(&mut self, spot: Spot, fault: Diagnostic) {
        self.0.push((spot, fault));
    }

    pub(super) fn into_errors(self, source: Option<&Source>) -> Result<(), Errors> {
        let located = |(count, (Spot { list, entry, key }, fault)): (usize, (Spot, Diagnostic))| {
            let Some(source) = source else { return fault };
            let path = [Step::Key(list), Step::Item(entry), Step::Key(key)];
            let find = || yaml::locate(source, &path).or_else(|| yaml::locate(source, &path[..2]));
            let span = (count < Self::MAX_LOCATED).then(find).flatten();
            Diagnostic { help: fault.help, ..Diagnostic::at(source, span, fault.message) }
        };
        let mut errors: Vec<_> = self.0.into_iter().enumerate().map(located).collect();
        errors.dedup();
        Errors::unless_empty(errors)
    }
}

/// The entries that decide what an earlier one has decided. Scores for different work do not.
pub(super) fn repeats(lists: &Lists) -> Faults {
    const MARK: &str = "a score or an excusal";
    let (mut seen, mut faults) = (HashSet::new(), Faults::default());
    let mut decide = |spot: Spot, what: &'static str, student: &str, task: Option<usize>| {
        if !seen.insert((what, student.to_owned(), task)) {
            let fault = Diagnostic::new(format!("`{student}` has {what} twice"));
            faults.add(spot, fault.help("to change a decision, edit its entry in the overrides file"));
        }
    };
    for (spot, entry) in Spot::each("excusals", &lists.excusals) {
        let Some(student) = &entry.student else { continue };
        let tasks = entry.tasks.as_ref().map_or(vec![None], |tasks| tasks.iter().copied().map(Some).collect());
        tasks.into_iter().for_each(|task| decide(spot, MARK, student, task));
    }
    let (mut scored, mut works) = (HashSet::new(), HashSet::new());
    for (spot, entry) in Spot::each("scores", &lists.scores) {
        let is_first = scored.insert((&entry.student, entry.task));
        let is_for_other_work = works.insert((&entry.student, entry.task, &entry.digest));
        if is_first || !is_for_other_work {
            decide(spot, MARK, &entry.student, entry.task);
        }
    }
    Spot::each("answers", &lists.answers).for_each(|(spot, it)| decide(spot, "an answer", &it.student, Some(it.task)));
    Spot::each("extensions", &lists.extensions).for_each(|(spot, it)| decide(spot, "an extension", &it.student, None));
    Spot::each("late", &lists.late).for_each(|(spot, it)| decide(spot, "lateness", &it.student, None));
    // One student may lead several entries, so that members can be added one at a time.
    let mut leaders = HashSet::new();
    for (spot, entry) in Spot::each("groups", &lists.groups) {
        if leaders.insert(&entry.student) {
            decide(spot, "a group", &entry.student, None);
        }
        entry.members.iter().for_each(|member| decide(spot.key("members"), "a group", member, None));
    }
    faults
}

/// Checks the entries against the assignment, and finds the tasks that they name.
pub(super) fn resolve(lists: &mut Lists, assignment: &Assignment) -> Faults {
    let mut resolver = Resolver { assignment, faults: Faults::default() };
    resolver.resolve(lists);
    resolver.faults
}

struct Resolver<'a> {
    assignment: &'a Assignment,
    faults: Faults,
}

impl Resolver<'_> {
    fn resolve(&mut self, lists: &mut Lists) {
        let has_deadline = self.assignment.deadline.is_some();
        for (spot, Extension { due, by, .. }) in Spot::each("extensions", &lists.extensions) {
            if due.is_some() == by.is_some() {
                self.refuse(spot, "an extension has either `due`, a new deadline, or `by`, a length of time");
            } else if !has_deadline {
                self.refuse(spot, "an extension needs `due` in the spec");
            }
        }
        for (spot, GivenLateness { by, at, .. }) in Spot::each("late", &lists.late) {
            if at.is_some() == by.is_some() {
                self.refuse(spot, "lateness has either `by`, a length of time, or `at`, the time handed in");
            } else if !has_deadline {
                self.refuse(spot, "lateness needs `due` in the spec");
            }
        }
        for (spot, entry) in Spot::each("excusals", &mut lists.excusals) {
            entry.tasks = self.tasks(spot, entry.level.as_deref(), entry.part.as_deref());
            if entry.student.is_none() && entry.tasks.is_none() {
                self.refuse(spot, "an excusal needs a `student`, or a `level` or `part` to withdraw for everyone");
            }
        }
        for (spot, entry) in Spot::each("accepted", &mut lists.accepted) {
            entry.tasks = self.tasks(spot, entry.level.as_deref(), entry.part.as_deref());
        }
        let all = &self.assignment.tasks;
        for (spot, entry) in Spot::each("answers", &mut lists.answers) {
            let tasks = self.tasks(spot, entry.level.as_deref(), entry.part.as_deref());
            entry.task = self.only(spot, &tasks.unwrap_or_else(|| (0..all.len()).collect())).unwrap_or(0);
            if self.faults.0.is_empty() && !all[entry.task].has_board() {
                self.refuse(spot, "this part has no level to answer; give it a score");
            }
        }
        for (spot, entry) in Spot::each("scores", &mut lists.scores) {
            let full = match self.tasks(spot, entry.level.as_deref(), entry.part.as_deref()) {
                Some(tasks) => {
                    entry.task = self.only(spot, &tasks);
                    entry.task.map(|task| all[task].points)
                }
                None => Some(all.iter().map(|task| task.points).sum()),
            };
            if let Some(full) = full.filter(|&full| entry.score > full) {
                let score = entry.score;
                self.refuse(spot.key("score"), &format!("the score of {score} is above the {full} points at stake"));
            }
        }
    }

    /// The places of the tasks that a level, a part or both name. It is empty only after an error.
    fn tasks(&mut self, spot: Spot, level: Option<&str>, part: Option<&str>) -> Option<Vec<usize>> {
        level.or(part)?;
        let mut places: Vec<usize> = (0..self.assignment.tasks.len()).collect();
        let id_of_level: fn(&Task) -> Option<&str> = |task| Some(&task.level_id);
        for (what, wanted, id_of) in [("level", level, id_of_level), ("part", part, Task::part_id)] {
            let Some(wanted) = wanted else { continue };
            let mut name = Names::default();
            let _ = name.add(wanted);
            let fits = |task: &Task| id_of(task).is_some_and(|id| name.exact(id).is_some());
            let all = &self.assignment.tasks;
            if !all.iter().any(fits) {
                let help = did_you_mean(wanted, all.iter().filter_map(id_of));
                let fault = Diagnostic { help, ..Diagnostic::new(format!("unknown {what} `{wanted}`")) };
                self.faults.add(spot.key(what), fault);
                return Some(Vec::new());
            }
            places.retain(|&place| fits(&all[place]));
        }
        if places.is_empty() {
            self.refuse(spot.key("part"), "that part is not graded on this level");
        }
        Some(places)
    }

    /// The one task that a score or an answer is for.
    fn only(&mut self, spot: Spot, tasks: &[usize]) -> Option<usize> {
        if tasks.len() > 1 {
            let all = &self.assignment.tasks;
            let labels = tasks.iter().map(|&place| Task::label_of(&all[place].level_id, all[place].part_id()));
            let keys = if all[0].part.is_some() { "`level` and `part`" } else { "`level`" };
            self.refuse(spot, &format!("this entry fits {}; choose one with {keys}", listed(labels, 3)));
        }
        tasks.first().copied().filter(|_| tasks.len() == 1)
    }

    fn refuse(&mut self, spot: Spot, message: &str) {
        self.faults.add(spot, Diagnostic::new(message));
    }
}
