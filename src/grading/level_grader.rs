//! Everything needed to mark answers to one level, prepared once for all students.

use std::sync::{Arc, OnceLock};

use crate::assignment::{Assignment, Level, Task};
use crate::base::{Diagnostic, catch_panic};
use crate::games::puzzle::{Effort, Replay, Step};
use crate::grading::analysis::Analyser;
use crate::grading::{Attempt, Judge, Judgement};
use crate::report::{Trace, Verdict};
use crate::solving::{Reference, Solver};

pub(crate) struct LevelGrader<'a> {
    pub(crate) judge: Judge<'a>,
    /// `None` if there is to be no analysis.
    analyser: Option<Analyser<'a>>,
    reference: &'a Reference,
    solver: &'a Solver,
    /// A lock holds no plan, so one is searched for when a diff first needs it.
    searched_plan: OnceLock<Option<Arc<[Step]>>>,
    /// The picture of our own search, which is the same for every student.
    pub(super) our_search: OnceLock<Option<Trace>>,
}

impl<'a> LevelGrader<'a> {
    pub(crate) fn new(
        assignment: &'a Assignment,
        (task, level): (&'a Task, &'a Level),
        reference: &'a Reference,
        solver: &'a Solver,
        analysis: Option<Effort>,
    ) -> Self {
        Self {
            judge: Judge { task, level, bounds: &reference.bounds, scoring: assignment.scoring_of(task) },
            analyser: analysis.map(|effort| Analyser::new(level, &reference.bounds, effort)),
            reference,
            solver,
            searched_plan: OnceLock::new(),
            our_search: OnceLock::new(),
        }
    }

    /// Adds the turning points and the hints. `others` are the levels that the student may know of.
    pub(crate) fn explain<'l>(
        &self,
        attempt: &Attempt<'_>,
        others: impl Iterator<Item = &'l Level>,
        judgement: &mut Judgement,
    ) {
        let verdict = judgement.result.verdict;
        // A wrong order is the search's fault, and no step of its plan is to blame.
        let is_blameless = verdict.is_best()
            || matches!(verdict, Verdict::Undecided | Verdict::WrongOrder)
            || self.judge.forgives_length(&judgement.result);
        let Some(analyser) = self.analyser.as_ref().filter(|_| !is_blameless) else { return };
        let explained = catch_panic(|| {
            analyser.annotate(attempt, judgement);
            analyser.suggest(attempt, others.filter(|&other| !std::ptr::eq(other, self.judge.level)), judgement);
        });
        if let Err(fault) = explained {
            let message = format!("the analysis failed, which is our fault and costs no marks: {fault}");
            judgement.warn(Diagnostic::new(message));
        }
    }

    /// The only part of [`Self::explain`] that the class's table shows. A failure here only loses a headline.
    pub(crate) fn suggest_conventions(&self, attempt: &Attempt<'_>, judgement: &mut Judgement) {
        if let Some(analyser) = &self.analyser {
            _ = catch_panic(|| analyser.hinter.suggest_conventions(attempt.steps(), judgement));
        }
    }

    /// The plan to hold up beside `steps`, and what to call it.
    pub(crate) fn model_plan(&self, steps: &[Step]) -> Option<(Arc<[Step]>, &'static str)> {
        let (level, bounds) = (self.judge.level, self.judge.bounds);
        let nearest =
            self.analyser.as_ref().and_then(|analyser| catch_panic(|| analyser.nearest_optimal(steps)).ok()?);
        if let Some(plan) = nearest {
            return Some((plan.into(), "the nearest optimal plan"));
        }
        bounds.best()?;
        let searched = || self.searched_plan.get_or_init(|| self.solver.solve_one(level).plan).clone();
        let plan = self.reference.plan.clone().or_else(searched)?;
        let is_optimal = Replay::strict(&*level.puzzle, &plan).solving_cost() == bounds.optimum();
        Some((plan, if is_optimal { "an optimal plan" } else { "the solver's plan, not proved optimal" }))
    }
}
