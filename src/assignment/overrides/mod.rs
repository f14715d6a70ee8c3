//! The instructor's decisions about single students, kept in a file so that they survive regrading.
//!
//! Reading checks everything but the students, whom only the submissions and the roster can tell.
//! [`Overrides::for_class`] then replaces each id by the one that the report uses.

mod concern;
mod edit;
mod entries;
mod faults;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

pub(crate) use concern::Concern;
pub(crate) use edit::{FieldValue, NewEntry};
use entries::Lists;
pub(crate) use entries::{
    Acceptance, AnswerText, Extension, GivenAnswer, GivenLateness, GivenProgram, GroupOverride, ManualScore, names_file,
};
use faults::Faults;

use super::Assignment;
use crate::base::{ByteLimit, Diagnostic, Errors, Points, Source, did_you_mean, listed, sorted_set, yaml};

#[derive(Clone, Default)]
pub(crate) struct Overrides {
    source: Option<Source>,
    lists: Lists,
    /// The cells of the sheets of marks, by student and task. A score under `scores` outranks one.
    marks: HashMap<(String, usize), ManualScore>,
}

impl Overrides {
    /// The overrides file beside an assignment's spec, which need not exist.
    pub(crate) fn path_beside(assignment: &Assignment) -> Option<PathBuf> {
        let usual = assignment.companion("overrides.yaml")?;
        Some(assignment.companion("overrides.yml").filter(|short| short.exists() && !usual.exists()).unwrap_or(usual))
    }

    pub(crate) fn read(path: &Path, assignment: &Assignment) -> Result<Self, Errors> {
        let source = Source::read(path, ByteLimit::OVERRIDES).map_err(|error| Diagnostic::io("read", path, &error))?;
        Self::parse(source, assignment)
    }

    pub(crate) fn parse(source: Source, assignment: &Assignment) -> Result<Self, Errors> {
        let mut lists = yaml::read::<Option<Lists>>(&source)?.unwrap_or_default();
        faults::resolve(&mut lists, assignment).into_errors(Some(&source))?;
        let mut overrides = Self { source: Some(source), lists, marks: HashMap::new() };
        overrides.check_repeats().map(|()| overrides)
    }

    /// The same decisions under the report's ids. `students` has each such id with its aliases.
    ///
    /// # Errors
    /// An id that fits several students, or nobody if `students` is the whole class.
    pub(crate) fn for_class(&self, students: &[(&str, &[String])], is_whole_class: bool) -> Result<Self, Errors> {
        let fold = |id: &str| id.trim().to_lowercase().nfc().collect::<String>();
        let exact: HashSet<&str> = students.iter().map(|&(id, _)| id).collect();
        let mut holders: HashMap<String, Vec<&str>> = HashMap::new();
        for &(id, aliases) in students {
            for known_as in aliases.iter().map(String::as_str).chain([id]) {
                holders.entry(fold(known_as)).or_default().push(id);
            }
        }
        let (mut resolved, mut faults) = (self.clone(), Faults::default());
        for (spot, id) in resolved.lists.students().into_iter().filter(|(_, id)| !exact.contains(id.as_str())) {
            match &sorted_set(holders.get(&fold(id)).cloned().unwrap_or_default())[..] {
                &[only] => *id = only.to_owned(),
                [] if !is_whole_class => {}
                [] => {
                    // A guess costs a pass over the class, so only the first few get one.
                    let ids = students.iter().map(|&(id, _)| id).take_while(|_| faults.0.len() < 10);
                    let guess = did_you_mean(id, ids);
                    let help = guess.as_deref().unwrap_or("someone who handed in nothing is known only with --roster");
                    faults.add(spot, Diagnostic::new(format!("unknown student `{id}`")).help(help));
                }
                several => {
                    let fault = Diagnostic::new(format!("`{id}` could be {}", listed(several, 3)));
                    faults.add(spot, fault.help("use the id in the report"));
                }
            }
        }
        faults.into_errors(self.source.as_ref())?;
        resolved.check_repeats().map(|()| resolved)
    }

    /// Refuses two entries that decide the same thing.
    fn check_repeats(&mut self) -> Result<(), Errors> {
        for GroupOverride { student, members, .. } in &mut self.lists.groups {
            members.retain(|member| member != student);
        }
        faults::repeats(&self.lists).into_errors(self.source.as_ref())
    }

    pub(crate) fn groups(&self) -> &[GroupOverride] {
        &self.lists.groups
    }

    pub(crate) fn extension(&self, student: &str) -> Option<&Extension> {
        self.lists.extensions.iter().find(|entry| entry.student == student)
    }

    pub(crate) fn lateness(&self, student: &str) -> Option<&GivenLateness> {
        self.lists.late.iter().find(|entry| entry.student == student)
    }

    /// Why a student is excused from the task at this place, or with `None` from the whole assignment.
    pub(crate) fn excusal(&self, student: &str, task: Option<usize>) -> Option<&str> {
        task.and_then(|task| self.withdrawal(task)).or_else(|| self.excusal_of(Some(student), task))
    }

    /// Why the task at this place is withdrawn for everyone.
    pub(crate) fn withdrawal(&self, task: usize) -> Option<&str> {
        self.excusal_of(None, Some(task))
    }

    fn excusal_of(&self, student: Option<&str>, task: Option<usize>) -> Option<&str> {
        let covers = |tasks: &Option<Vec<usize>>| match (tasks, task) {
            (Some(tasks), Some(task)) => tasks.contains(&task),
            (tasks, task) => tasks.is_none() && task.is_none(),
        };
        let mut own = self.lists.excusals.iter().filter(|entry| entry.student.as_deref() == student);
        own.find(|entry| covers(&entry.tasks)).map(|entry| entry.reason.as_str())
    }

    /// The score for the task at this place, or with `None` the total. Of several, it is the one for the work with
    /// this digest, or else the last.
    pub(crate) fn score(&self, student: &str, task: Option<usize>, digest: &str) -> Option<&ManualScore> {
        let own = self.lists.scores.iter().filter(|entry| entry.task == task && entry.student == student);
        let given = own.max_by_key(|entry| entry.digest.as_deref() == Some(digest));
        given.or_else(|| self.marks.get(&(student.to_owned(), task?)))
    }

    /// Adds a cell of a sheet of marks. Returns the score of the one that it replaces.
    pub(crate) fn add_mark(&mut self, mark: ManualScore) -> Option<Points> {
        self.marks.insert((mark.student.clone(), mark.task?), mark).map(|old| old.score)
    }

    pub(crate) fn has_scores(&self) -> bool {
        !self.lists.scores.is_empty() || !self.marks.is_empty()
    }

    /// The answers given for the students who share one submission: for each task, the first student's.
    pub(crate) fn answers(&self, students: &[&str]) -> Vec<&GivenAnswer> {
        let mut answered = HashSet::new();
        let given = students.iter().flat_map(|&id| self.lists.answers.iter().filter(move |entry| entry.student == id));
        given.filter(|entry| answered.insert(entry.task)).collect()
    }

    /// The program of the students who share one submission. The last entry counts, so that another file can be tried.
    pub(crate) fn program(&self, students: &[&str]) -> Option<&GivenProgram> {
        self.lists.programs.iter().rfind(|entry| students.contains(&entry.student.as_str()))
    }

    /// What is accepted for a student, or with `None` for the class as a whole.
    pub(crate) fn accepted(&self, student: Option<&str>) -> impl Iterator<Item = &Acceptance> {
        self.lists.accepted.iter().filter(move |entry| entry.student.as_deref() == student)
    }
}
