//! `grade replay`.

use std::path::Path;
use std::sync::Arc;

use super::Context;
use super::diff::{read_plan_file, readable};
use super::levels::load_one;
use crate::assignment::{Bounds, Level};
use crate::base::{COST, Diagnostic, Errors, counted};
use crate::games::puzzle::{Position, Replay, Step, Violation};
use crate::grading::Work;
use crate::grading::analysis::trace;
use crate::report::{AnnotationKind, Frame, Remark};

/// A level, and the steps to watch on it.
pub(crate) struct LoadedPlan {
    pub(crate) title: String,
    level: Arc<Level>,
    steps: Arc<[Step]>,
}

/// With no `plan`, the solver's.
pub(crate) fn load(context: &Context<'_>, level: &Path, plan: Option<&Path>) -> Result<LoadedPlan, Errors> {
    let level = load_one(context, level)?.level;
    let (label, steps) = match plan {
        Some(plan) => handed_in(context, &level, plan)?,
        None => reference(context, &level)?,
    };
    Ok(LoadedPlan { title: format!("{}: {label}", level.id), level, steps })
}

type Labelled = (String, Arc<[Step]>);

fn handed_in(context: &Context<'_>, level: &Level, path: &Path) -> Result<Labelled, Diagnostic> {
    let source = read_plan_file(path)?;
    let attempt = readable(context, level, &source)?;
    if let Work::Claim(span) = attempt.work {
        let message = "this claims that there is no solution, so there is nothing to replay";
        return Err(Diagnostic::at(&source, Some(span), message).help("`grade check` judges it"));
    }
    Ok((source.name().to_owned(), attempt.steps().into()))
}

fn reference(context: &Context<'_>, level: &Level) -> Result<Labelled, Diagnostic> {
    let reference = context.solver.solve_one(level);
    let (label, plan) = match (&reference.bounds, reference.plan.clone()) {
        (Bounds::Optimal(_), Some(plan)) => ("an optimal plan", plan),
        (_, Some(plan)) => ("the solver's plan, not proved optimal", plan),
        (Bounds::Unsolvable, None) => {
            return Err(Diagnostic::about(&level.file, "the level has no solution to replay"));
        }
        (_, None) => {
            let finding = Diagnostic::about(&level.file, "the solver found no plan to replay");
            return Err(Diagnostic { help: reference.obstacle(), ..finding });
        }
    };
    Ok((label.to_owned(), plan))
}

/// A place in a plan. It goes back by playing from the start, so a plan of any length takes no memory.
pub(crate) struct Cursor<'a> {
    plan: &'a LoadedPlan,
    whole: Replay<'a>,
    position: Box<dyn Position + 'a>,
    at: usize,
    cost: u64,
    /// The rule that the latest step broke.
    violation: Option<Violation>,
}

impl<'a> Cursor<'a> {
    pub(crate) fn new(plan: &'a LoadedPlan) -> Self {
        let LoadedPlan { level, steps, .. } = plan;
        let whole = Replay::run(&*level.puzzle, steps.iter().copied(), level.on_illegal);
        Self { plan, whole, position: level.puzzle.start(), at: 0, cost: 0, violation: None }
    }

    pub(crate) fn is_at_end(&self) -> bool {
        self.at == self.whole.played
    }

    pub(crate) fn is_on_illegal_step(&self) -> bool {
        self.violation.is_some()
    }

    /// Goes forward, or back if `steps` is negative, as far as the plan allows.
    pub(crate) fn advance(&mut self, steps: isize) {
        let target = self.at.saturating_add_signed(steps).min(self.whole.played);
        if target < self.at {
            (self.position, self.at, self.cost, self.violation) = (self.plan.level.puzzle.start(), 0, 0, None);
        }
        for &step in &self.plan.steps[self.at..target] {
            let taken = self.position.apply(step);
            // A skipped move costs 1.
            self.cost += taken.as_ref().map_or(u64::from(self.whole.violations.is_empty()), |&cost| cost);
            self.violation = taken.err();
            if self.violation.is_some() {
                self.position.force(step);
            }
        }
        self.at = target;
    }

    pub(crate) fn frame(&self) -> Frame {
        let LoadedPlan { level, steps, .. } = self.plan;
        let (puzzle, noun) = (&*level.puzzle, level.puzzle.plan_kind().step);
        let latest = self.at.checked_sub(1).map(|index| steps[index]);
        let status = match latest {
            Some(step) => {
                let cost = (puzzle.plan_kind().unit == COST).then(|| format!(", at a cost of {} so far", self.cost));
                format!("{noun} {} of {}: {}{}", self.at, steps.len(), puzzle.name_step(step), cost.unwrap_or_default())
            }
            None => format!("start, with {} to go", counted(steps.len(), noun)),
        };
        let (mut remarks, mut marked) = (Vec::new(), Vec::new());
        if let Some((step, violation)) = latest.zip(self.violation.clone()) {
            let which = puzzle.plan_kind().cite(self.at, &puzzle.name_step(step));
            let label = if self.whole.violations.is_empty() { "skipped" } else { "illegal" };
            remarks.push(Remark::Bad(format!("{label}: {which} {}", violation.message)));
            marked = violation.cells;
        }
        if self.is_at_end() && self.whole.violations.is_empty() {
            let (remark, cells) = ending(level, &*self.position, self.whole.cost);
            remarks.push(remark);
            marked.extend(cells);
        } else if self.is_at_end() && !self.whole.illegal_marks().is_empty() {
            let illegal = counted(self.whole.violations.len(), &format!("illegal {noun}"));
            remarks.push(Remark::Bad(format!("the plan fails, with {illegal}")));
        }
        let scene = self.position.scene().marking(marked);
        let placed = latest.and_then(|step| puzzle.action_set().marked_cell(step));
        Frame { focus: placed.unwrap_or_else(|| scene.steered_cell()), has_cursor: false, scene, status, remarks }
    }

    /// Every frame from here to the end.
    pub(crate) fn frames(mut self) -> impl Iterator<Item = Frame> {
        (self.at..=self.whole.played).map(move |_| {
            let frame = self.frame();
            self.advance(1);
            frame
        })
    }
}

/// How a legal plan of this cost has ended, and the cells that show it.
pub(crate) fn ending(level: &Level, position: &dyn Position, cost: u64) -> (Remark, Vec<usize>) {
    let annotation = trace::ending(level.puzzle.plan_kind(), position, 0, (cost, level.max_length));
    let remark = match annotation.kind {
        AnnotationKind::Solved => Remark::Good(annotation.message),
        _ => Remark::Bad(annotation.message),
    };
    (remark, annotation.cells)
}
