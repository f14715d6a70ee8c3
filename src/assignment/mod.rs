//! What the instructor set: levels, points, and the policy for feedback and lateness.

mod amount;
mod bounds;
mod build;
mod deadline;
mod globs;
mod level;
mod lock;
mod names;
mod overrides;
mod parts;
mod run;
mod schema;
mod scoring;
mod spec;
mod store;

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use amount::Amount;
pub(crate) use bounds::{Bounds, Status};
pub(crate) use build::STUDENT;
pub(crate) use deadline::*;
pub(crate) use globs::FileGlobs;
pub(crate) use level::{GivenFile, Level, LevelFiles, LoadedLevels};
pub(crate) use lock::{Lock, Locked};
pub(crate) use names::{Closeness, Names, answer_name, answer_stem};
pub(crate) use overrides::*;
pub(crate) use parts::*;
pub(crate) use run::*;
pub(crate) use scoring::Scoring;
pub(crate) use spec::{Feedback, LevelEntry, Malformed, Reveal, Spec};
pub(crate) use store::KitFiles;

use crate::base::{Diagnostic, Points};

cfg_if::cfg_if! {
    if #[cfg(not(target_family = "wasm"))] {
        mod disk;
        mod paths;
        mod project;

        pub(crate) use paths::{Address, could_be_level, files_under};
        pub(crate) use project::{folders_above, spec_named, specs_above};
        pub(crate) use schema::spec_schema;
    }
}

/// A spec with its levels loaded and valid.
#[derive(Default)]
pub(crate) struct Assignment {
    pub(crate) name: String,
    pub(crate) title: Option<String>,
    /// The spec's file and its contents, unless the levels were given directly.
    pub(crate) origin: Option<(PathBuf, Spec)>,
    pub(crate) tasks: Vec<Task>,
    /// The tasks' ids, in the same order.
    pub(crate) names: Names,
    pub(crate) scoring: Scoring,
    pub(crate) feedback: Feedback,
    pub(crate) reveal: Reveal,
    pub(crate) ignore: FileGlobs,
    pub(crate) deadline: Option<Deadline>,
    pub(crate) warnings: Vec<Diagnostic>,
}

/// One column of the grade sheet: a level, one part on a level, or a row of a part that has no levels.
#[derive(Clone, Default)]
pub(crate) struct Task {
    /// Unique in the assignment, and the name of the file that answers it: see [`Task::id_of`].
    pub(crate) id: String,
    pub(crate) level_id: String,
    pub(crate) part: Option<Arc<Part>>,
    pub(crate) points: Points,
    /// The instructor's best known cost, for a level without proof.
    pub(crate) par: Option<u64>,
    /// Whether its level or its part is hidden.
    pub(crate) hidden: bool,
    pub(crate) is_level_hidden: bool,
    pub(crate) boards: Boards,
    /// The same task on each version of its level that students had before a correction.
    pub(crate) earlier: Vec<Task>,
    /// The place of its entry in the spec's `levels`, if it has a board.
    pub(crate) entry: usize,
}

#[derive(Clone, Default)]
pub(crate) enum Boards {
    Shared(Arc<Level>),
    /// A level for each student, by the name in its path. There is at least one.
    Personal(BTreeMap<String, Arc<Level>>),
    /// The task is a trial, a part's tests, or a row of a rubric. Its `level_id` names no level, and its `entry` is 0.
    #[default]
    None,
}

impl Task {
    /// `LEVEL`, or `LEVEL_PART`.
    pub(crate) fn id_of(level: &str, part: Option<&str>) -> String {
        part.map_or_else(|| level.to_owned(), |part| format!("{level}_{part}"))
    }

    /// For people: `LEVEL`, or `LEVEL (PART)`.
    pub(crate) fn label_of(level: &str, part: Option<&str>) -> String {
        part.filter(|&part| part != level).map_or_else(|| level.to_owned(), |part| format!("{level} ({part})"))
    }

    pub(crate) fn part_id(&self) -> Option<&str> {
        self.part.as_ref().map(|part| part.id.as_str())
    }

    pub(crate) fn has_board(&self) -> bool {
        !matches!(self.boards, Boards::None)
    }

    pub(crate) fn is_marked_by_hand(&self) -> bool {
        self.part.as_ref().is_some_and(|part| part.rubric.is_some())
    }

    /// This task, and then the same on each earlier version of its level.
    pub(crate) fn versions(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(&self.earlier)
    }

    pub(crate) fn level_for(&self, student: &str) -> Option<&Arc<Level>> {
        match &self.boards {
            Boards::Shared(level) => Some(level),
            Boards::Personal(levels) => levels.get(student),
            Boards::None => None,
        }
    }

    /// Its level, or the first of the students' own.
    pub(crate) fn board(&self) -> Option<&Level> {
        self.levels().next().map(|level| &**level)
    }

    pub(crate) fn levels(&self) -> impl Iterator<Item = &Arc<Level>> {
        let (mut shared, mut personal) = match &self.boards {
            Boards::Shared(level) => (Some(level), None),
            Boards::Personal(levels) => (None, Some(levels.values())),
            Boards::None => (None, None),
        };
        // A chain of adapters would be compiled again for each of the many callers.
        std::iter::from_fn(move || shared.take().or_else(|| personal.as_mut()?.next()))
    }
}

impl Assignment {
    pub(crate) fn heading(&self) -> &str {
        self.title.as_deref().unwrap_or(&self.name)
    }

    /// How students' programs are run, if that is what they hand in.
    pub(crate) fn program(&self) -> Option<&Program> {
        self.origin.as_ref()?.1.run.as_ref()
    }

    /// Levels from outside the spec's list, under the rules at the top of the spec.
    pub(crate) fn adopt(&self, level: &mut Level) {
        if let Some((_, spec)) = &self.origin {
            level.on_illegal = spec.on_illegal.unwrap_or_default();
            level.malformed = spec.malformed.unwrap_or_default();
            level.extract = spec.extract.as_ref().map(|pattern| pattern.0.clone());
        }
    }

    /// The first task on each level, which without parts is every task.
    pub(crate) fn level_tasks(&self) -> impl Iterator<Item = &Task> {
        let mut seen = HashSet::new();
        self.tasks.iter().filter(move |task| task.has_board() && seen.insert(&task.level_id))
    }

    pub(crate) fn scoring_of<'a>(&'a self, task: &'a Task) -> &'a Scoring {
        task.part.as_ref().and_then(|part| part.scoring.as_ref()).unwrap_or(&self.scoring)
    }

    /// Whether points go to solving and then to length, so that students can be ranked.
    pub(crate) fn is_competition(&self) -> bool {
        self.tasks.iter().any(|task| task.has_board() && matches!(self.scoring_of(task), Scoring::Solved(_)))
    }

    /// Every board, once.
    pub(crate) fn levels(&self) -> impl Iterator<Item = &Arc<Level>> {
        self.level_tasks().flat_map(Task::levels)
    }

    /// Every board that a plan may be graded on, earlier versions included.
    pub(crate) fn all_versions(&self) -> Vec<&Level> {
        self.level_tasks().flat_map(Task::versions).flat_map(Task::levels).map(|level| &**level).collect()
    }

    /// The file beside the spec with this ending in place of `.yaml`.
    pub(crate) fn companion(&self, ending: &str) -> Option<PathBuf> {
        self.origin.as_ref().map(|(path, _)| path.with_extension(ending))
    }
}
