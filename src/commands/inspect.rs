//! `grade inspect`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::solve::describe;
use super::{Context, levels};
use crate::assignment::{Bounds, Level};
use crate::base::{Budget, Errors, counted, safe_name, write_keeping};
use crate::games::puzzle::{Effort, Measure};
use crate::report::Inspection;
use crate::report::render::svg;
use crate::solving::Reference;
use crate::solving::textbook::difficulty;

/// Counts of plans and solutions stop at `cap`.
pub(crate) fn inspect(context: &Context<'_>, names: &[PathBuf], cap: u64) -> Result<Vec<Inspection>, Errors> {
    let levels = levels::load(context, names)?;
    let levels: Vec<&Level> = levels.iter().map(|level| &**level).collect();
    let solver = &context.solver;
    let pairs: Vec<_> = levels.iter().zip(solver.solve_all(&levels)).collect();
    let task = solver.resources.progress.begin("inspecting levels", pairs.len() as u64);
    Ok(solver.resources.cores.map(&pairs, |(level, reference)| {
        let inspection = one(level, reference, cap, &Budget::timed(&solver.resources, solver.limits.time));
        task.advance(1);
        inspection
    }))
}

/// Writes `ID.svg` for each level, and `ID-goal.svg` where the goal is a board of its own. Returns the count of files.
pub(crate) fn write_pictures(context: &Context<'_>, levels: &[Inspection], folder: &Path) -> Result<usize, Errors> {
    let (mut files, mut taken) = (Vec::new(), HashSet::new());
    for level in levels {
        let goal = level.goal.iter().map(|goal| ("-goal", goal));
        for (suffix, scene) in [("", &level.scene)].into_iter().chain(goal) {
            // Levels from several files can share an id, and some file systems ignore case.
            let id = safe_name(&level.solved.level);
            let stems = [id.clone()].into_iter().chain((2..).map(|count| format!("{id}-{count}")));
            let name = stems.map(|stem| format!("{stem}{suffix}.svg")).find(|name| taken.insert(name.to_lowercase()));
            files.extend(name.map(|name| (folder.join(name), svg::board(scene))));
        }
    }
    for (path, picture) in &files {
        context.warn_all(&write_keeping(path, picture)?);
    }
    Ok(files.len())
}

fn one(level: &Level, reference: &Reference, cap: u64, budget: &Budget<'_>) -> Inspection {
    let (puzzle, bounds) = (&*level.puzzle, &reference.bounds);
    let (difficulty, expanded) = difficulty(&*puzzle.textbook_space(), budget).unzip();
    let facts = puzzle.facts(cap);
    let (solvable, reason) = match (facts.argument, bounds, bounds.best()) {
        (Some((solvable, why)), ..) => (Some(solvable), why),
        (None, _, Some(0)) if puzzle.start().is_solved() => (Some(true), "it is already solved".to_owned()),
        (None, _, Some(cost)) => {
            (Some(true), format!("a plan of {} was found and replayed", counted(cost, puzzle.plan_kind().unit)))
        }
        (None, Bounds::Unsolvable, _) => (Some(false), "a complete search found no plan".to_owned()),
        (None, ..) => (None, reference.obstacle().unwrap_or_default()),
    };
    let keys = ["optimal_plans", "optimal_plans_capped"];
    let plans = match bounds.optimum() {
        Some(optimum) => Measure::capped(keys, puzzle.oracle(Some(optimum), Effort::Thorough).count_optimal(cap), cap),
        None => {
            let none = (solvable == Some(false)).then_some(0);
            Measure::capped(keys, none, cap).map(|measure| Measure { text: None, ..measure })
        }
    };
    let scene = puzzle.start().scene().marking(facts.marked);
    Inspection {
        solved: describe(level, reference),
        rows: scene.size.rows,
        cols: scene.size.cols,
        solvable,
        reason,
        optimum: bounds.optimum(),
        max_length: level.max_length,
        difficulty,
        expanded,
        measures: plans.into_iter().chain(facts.measures).collect(),
        scene,
        goal: puzzle.goal(),
        other_scenes: facts.scenes,
    }
}
