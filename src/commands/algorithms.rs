//! `grade algorithms`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use super::outputs::refuse_existing;
use super::{Context, levels, solve};
use crate::assignment::{Bounds, Level};
use crate::base::yaml::word_for;
use crate::base::{Budget, Diagnostic, Errors, Stop, did_you_mean, listed, quoted, safe_name, write_file};
use crate::games::puzzle::{HeuristicKind, Method, NO_HEURISTIC, Replay, Space, Trial};
use crate::report::{TrialRow, TrialStatus};
use crate::solving::textbook::{MethodSelection, search};

pub(crate) struct AlgorithmsJob {
    pub(crate) names: Vec<PathBuf>,
    pub(crate) selection: MethodSelection,
    /// The nodes that each run may generate.
    pub(crate) nodes: u64,
    /// Where to write the plans, with a folder for each method as if it were a student.
    pub(crate) out: Option<PathBuf>,
    pub(crate) overwrites: bool,
}

/// One method on one level.
struct Comparison<'a> {
    place: usize,
    level: &'a Level,
    space: &'a dyn Space,
    method: Method,
}

pub(crate) fn algorithms(context: &Context<'_>, job: &AlgorithmsJob) -> Result<Vec<TrialRow>, Errors> {
    let levels = levels::load(context, &job.names)?;
    let levels: Vec<&Level> = levels.iter().map(|level| &**level).collect();
    let spaces: Vec<_> = levels.iter().map(|level| level.puzzle.textbook_space()).collect();
    check_heuristics(&job.selection, &spaces)?;
    let mut comparisons = Vec::new();
    for (place, (&level, space)) in levels.iter().zip(&spaces).enumerate() {
        let methods = job.selection.methods(&space.heuristics());
        if methods.is_empty() {
            let message = format!("the level {} is left out: its game has none of these heuristics", level.id);
            (context.warn)(&Diagnostic::about(&level.file, message));
        }
        comparisons.extend(methods.into_iter().map(|method| Comparison { place, level, space: &**space, method }));
    }
    if let Some(out) = &job.out {
        solve::check_ids(&levels)?;
        if !job.overwrites {
            let remedy = "choose another --out, or replace the files with --force";
            refuse_existing(comparisons.iter().map(|comparison| comparison.file(out)), remedy)?;
        }
        std::fs::create_dir_all(out).map_err(|error| Diagnostic::io("create", out, &error))?;
    }
    let references = context.solver.solve_all(&levels);
    let trials = comparisons.iter().zip(run_all(context, &comparisons, job.nodes));
    let rows = Errors::gather(trials.map(|(comparison, (trial, seconds))| {
        comparison.describe(trial, seconds, &references[comparison.place].bounds)
    }))?;
    if let Some(out) = &job.out {
        comparisons.iter().zip(&rows).try_for_each(|(comparison, row)| save(&comparison.file(out), row))?;
    }
    Ok(rows)
}

fn check_heuristics(selection: &MethodSelection, spaces: &[Box<dyn Space>]) -> Result<(), Errors> {
    let mut known = vec![NO_HEURISTIC];
    for heuristic in spaces.iter().flat_map(|space| space.heuristics()) {
        known.extend(Some(heuristic.name).filter(|name| !known.contains(name)));
    }
    let is_unknown = |name: &&String| !known.iter().any(|own| own.eq_ignore_ascii_case(name));
    let refusal = |name: &String| {
        let message = format!("unknown heuristic {}: these levels have {}", quoted(name), listed(&known, 40));
        let guess = did_you_mean(name, known.iter().copied());
        Diagnostic { help: guess, ..Diagnostic::new(message) }
    };
    Errors::unless_empty(selection.heuristics.iter().filter(is_unknown).map(refusal).collect())
}

/// Each trial, and the seconds that it took.
fn run_all(context: &Context<'_>, comparisons: &[Comparison<'_>], nodes: u64) -> Vec<(Trial, f64)> {
    let (resources, limits) = (&context.solver.resources, context.solver.limits);
    let task = resources.progress.begin("searching", comparisons.len() as u64);
    let run = |comparison: &Comparison<'_>| {
        let started = Instant::now();
        let trial = search(comparison.space, comparison.method, nodes, &Budget::timed(resources, limits.time));
        task.advance(1);
        (trial, started.elapsed().as_micros() as f64 / 1e6)
    };
    let mut trials = resources.cores.map(comparisons, run);
    // A search that others may have starved of memory is repeated alone.
    for (comparison, trial) in comparisons.iter().zip(&mut trials) {
        if trial.0.plan == Err(Stop::Memory) && limits.jobs > 1 && comparisons.len() > 1 {
            *trial = run(comparison);
        }
    }
    trials
}

/// A run that found nothing leaves an empty folder and no older plan, so it is graded as missing.
fn save(path: &Path, row: &TrialRow) -> Result<(), Diagnostic> {
    let claim = (row.status == TrialStatus::Unsolvable).then_some("unsolvable");
    match row.plan.as_deref().or(claim) {
        Some(answer) => write_file(path, format!("{answer}\n")),
        None if path.is_file() => std::fs::remove_file(path).map_err(|error| Diagnostic::io("remove", path, &error)),
        None => {
            let folder = crate::base::folder_of(path);
            std::fs::create_dir_all(folder).map_err(|error| Diagnostic::io("create", folder, &error))
        }
    }
}

impl Comparison<'_> {
    fn name(&self) -> String {
        let heuristic = self.method.heuristic.map(|heuristic| format!("-{}", heuristic.name));
        format!("{}{}", word_for(&self.method.algorithm), heuristic.unwrap_or_default())
    }

    fn file(&self, out: &Path) -> PathBuf {
        out.join(self.name()).join(format!("{}.sol", safe_name(&self.level.id)))
    }

    /// The cost comes from a replay on the students' simulator.
    fn describe(&self, trial: Trial, seconds: f64, bounds: &Bounds) -> Result<TrialRow, Diagnostic> {
        let (level, puzzle) = (self.level, &*self.level.puzzle);
        let (status, plan) = match trial.plan {
            Ok(Some(plan)) => (TrialStatus::Solved, Some(plan)),
            Ok(None) => (TrialStatus::Unsolvable, None),
            Err(Stop::Nodes) => (TrialStatus::NodeLimit, None),
            Err(Stop::Time) => (TrialStatus::TimeLimit, None),
            Err(Stop::Memory) => (TrialStatus::MemoryLimit, None),
        };
        let cost = plan.as_ref().and_then(|plan| Replay::strict(puzzle, plan).solving_cost());
        let is_consistent = match status {
            TrialStatus::Solved => cost.is_some() && cost >= bounds.lower() && *bounds != Bounds::Unsolvable,
            TrialStatus::Unsolvable => bounds.best().is_none(),
            _ => true,
        };
        if !is_consistent {
            let (name, id) = (self.name(), &level.id);
            let message = format!("{name} contradicts the simulator or the solver on {id}, which is a bug in grade");
            return Err(Diagnostic::about(&level.file, message));
        }
        Ok(TrialRow {
            file: level.file.clone(),
            number: level.number,
            level: level.id.clone(),
            game: level.game.name(),
            algorithm: self.method.algorithm,
            heuristic: self.method.heuristic.map(|heuristic| heuristic.name),
            admissible: self.method.heuristic.map(|heuristic| heuristic.kind != HeuristicKind::CanOverestimate),
            status,
            cost,
            optimum: bounds.optimum(),
            excess: cost.zip(bounds.optimum()).map(|(cost, optimum)| cost - optimum),
            counts: trial.counts,
            seconds,
            plan: plan.map(|plan| puzzle.write_plan(&plan)),
        })
    }
}
