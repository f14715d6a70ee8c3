//! `grade lock`, and the warnings about what an instructor would regret.

mod plans;
mod states;
pub(crate) mod verify;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::Context;
use super::solve::describe;
use crate::assignment::{Bounds, Level, Lock, Task};
use crate::base::{Diagnostic, Errors, Inputs, counted, write_file, write_keeping};
use crate::report::Solved;
use crate::solving::distances::expansion_limits;
use crate::solving::{Reference, SOLVER_REVISION};
use plans::BestPlans;
pub(crate) use states::Exploring;

/// Writes the lock. Returns its path and what it says of each level, without the plans.
///
/// `plans` are folders or downloads whose cheaper plans are adopted.
pub(crate) fn lock(
    context: &Context<'_>,
    spec: &Path,
    plans: &[PathBuf],
    exploring: Exploring,
) -> Result<(PathBuf, Vec<Solved>), Errors> {
    let assignment = states::load(context, spec, exploring)?;
    context.warn_all(&assignment.warnings);
    let path = spec.with_extension("lock");
    assignment.levels().try_for_each(|level| Inputs::of([&level.file]).protect_from(&path))?;
    // A damaged lock is what this command repairs.
    let old = Lock::read(&path);
    let (is_ours, old) = (old.is_ok(), old.ok().flatten().unwrap_or_default());
    let best = BestPlans::find(context, &assignment, plans)?;
    let tasks = assignment.level_tasks().flat_map(Task::versions);
    let boards: Vec<(&Task, &Level)> = tasks.flat_map(|task| task.levels().map(move |it| (task, &**it))).collect();
    let references = settle(context, &boards.iter().map(|&(_, level)| level).collect::<Vec<_>>(), &old, &best)?;
    let (mut lock, mut summary) = (Lock::default(), Vec::new());
    let mut first_with_hash: HashMap<&str, &Level> = HashMap::new();
    let settled: Vec<_> = boards.into_iter().zip(references).collect();
    let cores = &context.solver.resources.cores;
    let limits = cores.map(&settled, |((_, level), reference)| expansion_limits(&assignment, level, &reference.bounds));
    for (((task, level), reference), expansions) in settled.into_iter().zip(limits) {
        let reference = Reference { expansions, ..reference };
        let first = *first_with_hash.entry(&level.hash).or_insert(level);
        let duplicate =
            (!std::ptr::eq(first, level)).then(|| format!("is the same board as {} from {}", first.id, first.file));
        for regret in duplicate.into_iter().chain(regrets(task, level, &reference)) {
            (context.warn)(&Diagnostic::about(&level.file, format!("the level {} {regret}", level.id)));
        }
        lock.add(level, reference.locked());
        summary.push(describe(level, &Reference { plan: None, ..reference }));
    }
    states::store(&assignment)?;
    match is_ours {
        true => write_file(&path, lock.to_text())?,
        false => context.warn_all(&write_keeping(&path, lock.to_text())?),
    }
    Ok((path, summary))
}

/// The best that the old lock, the plans and a search know between them.
///
/// A proof by today's solvers is not searched for again, unless a plan beats it.
fn settle(context: &Context<'_>, levels: &[&Level], old: &Lock, best: &BestPlans) -> Result<Vec<Reference>, Errors> {
    let shown_by_plan = |level: &Level| Bounds::Open { lower: 0, best: best.of(level).map(|plan| plan.cost) };
    let proved = |level: &Level| {
        let locked = old.get(level).filter(|it| it.bounds.is_proved() && it.solver == Some(SOLVER_REVISION))?;
        locked.bounds.joined(&shown_by_plan(level)).map(|_| Reference::from(locked.clone()))
    };
    let open = levels.iter().copied().filter(|level| proved(level).is_none());
    let (with_plan, without): (Vec<&Level>, Vec<&Level>) = open.partition(|level| best.of(level).is_some());
    let known = |level: &Level| best.of(level).map(|plan| plan.steps.clone()).into_iter().collect();
    let found = context.solver.solve_afresh(&with_plan, known).into_iter().chain(context.solver.solve_all(&without));
    let found: HashMap<&str, Reference> =
        with_plan.iter().chain(&without).map(|level| &*level.hash).zip(found).collect();
    Errors::gather(levels.iter().filter_map(|&level| {
        let mut reference = proved(level).or_else(|| found.get(&*level.hash).cloned())?;
        if let Bounds::Failed(_) = reference.bounds {
            return reference.obstacle().map(|why| Err(Diagnostic::about(&level.file, why)));
        }
        let Some(bounds) = reference.bounds.joined(&shown_by_plan(level)) else {
            let message = format!("a plan for {} beats what the solver proved, which is a bug in grade", level.id);
            return Some(Err(Diagnostic::about(best.of(level).map_or(&level.file, |plan| &plan.file), message)));
        };
        reference.bounds = bounds;
        if let Some(locked) = old.get(level) {
            match reference.bounds.joined(&locked.bounds) {
                Some(bounds) => {
                    // The revision is that of the solver whose bound stands.
                    let is_old = bounds.lower() != reference.bounds.lower();
                    reference.solver = if is_old { locked.solver } else { reference.solver };
                    reference.bounds = bounds;
                }
                None => {
                    let message = format!("the old lock was wrong about {}, and is corrected", level.id);
                    (context.warn)(&Diagnostic::about(&level.file, message).help("grade the class again"));
                }
            }
        }
        Some(Ok(reference))
    }))
}

/// Ends of sentences that begin with the level's name.
fn regrets(task: &Task, level: &Level, reference: &Reference) -> impl Iterator<Item = String> {
    let bounds = &reference.bounds;
    let amount = |cost: u64| counted(cost, level.puzzle.plan_kind().unit);
    let too_tight = level.max_length.zip(bounds.lower()).filter(|(most, lower)| most < lower);
    [
        (*bounds == Bounds::Unsolvable).then(|| "is unsolvable, so only a claim that it is earns points".to_owned()),
        reference.obstacle().map(|why| format!("is unproved, so its scores will be provisional: {why}")),
        level.puzzle.start().is_solved().then(|| "is already solved, so an empty file earns full points".to_owned()),
        too_tight
            .map(|(most, lower)| format!("has a max_length of {most}, but no plan has fewer than {}", amount(lower))),
        bounds.par_regret(task.par),
    ]
    .into_iter()
    .flatten()
}
