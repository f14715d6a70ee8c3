//! `grade diff`.

use std::path::Path;

use super::levels::{Target, load_one};
use super::{Context, read_input};
use crate::assignment::{Bounds, Level};
use crate::base::{ByteLimit, Diagnostic, Errors, Source};
use crate::games::puzzle::Effort;
use crate::grading::analysis::{LegalSteps, Side, compare};
use crate::grading::{Attempt, LevelGrader, Work};
use crate::report::Comparison;
use crate::solving::References;

/// `plan` against `other`, or else against the optimal plan that is nearest to it.
pub(crate) fn diff(
    context: &Context<'_>,
    level: &Path,
    plan: &Path,
    other: Option<&Path>,
) -> Result<Comparison, Errors> {
    let Target { assignment, task, level } = load_one(context, level)?;
    let source = read_plan_file(plan)?;
    let attempt = readable(context, &level, &source)?;
    let (puzzle, legal) = (&*level.puzzle, LegalSteps::of(&attempt));
    let own = Side::of_attempt(source.name(), &attempt, &legal);
    if let Some(other) = other {
        let source = read_plan_file(other)?;
        let attempt = readable(context, &level, &source)?;
        return Ok(compare(puzzle, own, Side::of_attempt(source.name(), &attempt, &LegalSteps::of(&attempt))));
    }
    let mut references = References::locked(&context.warn, &assignment, &[&level], false)?;
    references.complete(&context.solver, &[&level], context.solver.limits.time);
    let reference = references.of(&level);
    let task = &assignment.tasks[task];
    let grader = LevelGrader::new(&assignment, (task, &level), reference, &context.solver, Some(Effort::Thorough));
    let (label, model) = match grader.model_plan(legal.to_follow(&attempt)) {
        Some((model, label)) => (label, model),
        None if reference.bounds == Bounds::Unsolvable => ("the level, which has no solution", [].into()),
        None => {
            let finding = Diagnostic::about(&level.file, "the solver found no plan to compare with");
            return Err(Diagnostic { help: reference.obstacle(), ..finding }.into());
        }
    };
    Ok(compare(puzzle, own, Side::new(puzzle, label, &model)))
}

pub(crate) fn read_plan_file(path: &Path) -> Result<Source, Diagnostic> {
    read_input(path, ByteLimit::PLAN).map_err(|error| Diagnostic::io("read", path, &error))
}

/// The attempt, for commands to which a malformed plan is bad input rather than a verdict.
pub(crate) fn readable<'a>(
    context: &Context<'_>,
    level: &'a Level,
    source: &'a Source,
) -> Result<Attempt<'a>, Diagnostic> {
    let attempt = Attempt::new(level, source, source.whole());
    if let Work::Malformed(error) = attempt.work {
        return Err(error.in_source(source));
    }
    for error in attempt.warnings.iter().chain(&attempt.doubt) {
        (context.warn)(&error.clone().in_source(source));
    }
    Ok(attempt)
}
