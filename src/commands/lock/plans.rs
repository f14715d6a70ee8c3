//! The cheapest plan for each level among the files that `grade lock --plans` names.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use crate::assignment::{Assignment, Level};
use crate::base::{Diagnostic, Errors, catch_panic};
use crate::commands::Context;
use crate::commands::class::{SubmissionSource, take_in};
use crate::games::puzzle::{Replay, Step};
use crate::grading::Attempt;
use crate::grading::matching::{Choice, Matcher, StudentFiles};
use crate::intake::{self, Person, Submission, Upload, When};

pub(super) struct FoundPlan {
    pub(super) cost: u64,
    pub(super) steps: Vec<Step>,
    pub(super) file: String,
}

/// By level hash.
#[derive(Default)]
pub(super) struct BestPlans(HashMap<String, FoundPlan>);

impl BestPlans {
    pub(super) fn find(context: &Context<'_>, assignment: &Assignment, paths: &[PathBuf]) -> Result<Self, Errors> {
        let mut best = Self::default();
        for path in paths {
            let class =
                take_in(assignment, &SubmissionSource { path: path.clone(), ..SubmissionSource::default() }, None)?;
            // A plain folder of plans has no students, so its files are all strays.
            let strays: HashSet<&str> = class.strays.iter().map(|file| file.path.as_str()).collect();
            let loose = intake::list(path, None)?.into_iter().filter(|entry| strays.contains(entry.path.as_str()));
            let uploads = loose.map(|entry| Upload::new(entry, When::Unknown)).collect();
            let loose = Submission { uploads, ..Submission::default() };
            let count: usize = class.submissions.iter().chain([&loose]).map(|it| best.add(assignment, it)).sum();
            if count == 0 {
                (context.warn)(&Diagnostic::about(path, "found no plan here that solves a level"));
            }
        }
        Ok(best)
    }

    pub(super) fn of(&self, level: &Level) -> Option<&FoundPlan> {
        self.0.get(&level.hash)
    }

    /// Returns how many of the plans solve their levels.
    fn add(&mut self, assignment: &Assignment, submission: &Submission) -> usize {
        let Person { id, aliases, .. } = &submission.person;
        let board = |task| [id].into_iter().chain(aliases).find_map(|id| crate::assignment::Task::level_for(task, id));
        let matcher = Matcher::of(assignment).with_boards(|task| board(task).map(|level| &**level));
        let uploads = submission.unpacked();
        let choices = matcher.run(StudentFiles { uploads: &uploads, ..StudentFiles::default() }).choices;
        let mut count = 0;
        for (task, choice) in assignment.tasks.iter().zip(&choices) {
            let (Some(level), Choice::Answered { answer, rivals }) = (board(task), choice) else { continue };
            for answer in rivals.iter().chain([answer]) {
                let steps = catch_panic(|| Attempt::new(level, &answer.source, answer.text()).steps().to_vec())
                    .unwrap_or_default();
                let Some(cost) = Replay::strict(&*level.puzzle, &steps).solving_cost() else { continue };
                count += 1;
                if self.of(level).is_none_or(|best| cost < best.cost) {
                    self.0.insert(level.hash.clone(), FoundPlan { cost, steps, file: answer.source.name().to_owned() });
                }
            }
        }
        count
    }
}
