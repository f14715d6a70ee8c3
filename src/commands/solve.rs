//! `grade solve`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::{Context, levels};
use crate::assignment::Level;
use crate::base::{Diagnostic, Errors, Inputs, safe_name, write_keeping};
use crate::report::{Solved, render};
use crate::solving::Reference;

/// With `out`, each answer is also written there as `<id>.sol`.
pub(crate) fn solve(context: &Context<'_>, names: &[PathBuf], out: Option<&Path>) -> Result<Vec<Solved>, Errors> {
    let levels = levels::load(context, names)?;
    let levels: Vec<&Level> = levels.iter().map(|level| &**level).collect();
    if let Some(out) = out {
        check_ids(&levels)?;
        let inputs = Inputs::of(levels.iter().map(|level| &level.file));
        levels.iter().try_for_each(|level| inputs.protect_from(&answer_path(out, &level.id)))?;
        std::fs::create_dir_all(out).map_err(|error| Diagnostic::io("create", out, &error))?;
    }
    let references = context.solver.solve_all(&levels);
    let solved: Vec<Solved> =
        levels.iter().zip(&references).map(|(level, reference)| describe(level, reference)).collect();
    for level in &solved {
        if let Some((out, answer)) = out.and_then(|out| Some((out, render::solve::answer(level)?))) {
            context.warn_all(&write_keeping(&answer_path(out, &level.level), answer)?);
        }
    }
    Ok(solved)
}

fn answer_path(out: &Path, id: &str) -> PathBuf {
    out.join(format!("{}.sol", safe_name(id)))
}

pub(crate) fn describe(level: &Level, reference: &Reference) -> Solved {
    Solved {
        file: level.file.clone(),
        number: level.number,
        level: level.id.clone(),
        game: level.game.name(),
        status: reference.bounds.status(),
        cost: reference.bounds.best(),
        lower_bound: reference.bounds.lower(),
        plan: reference.plan.as_ref().map(|plan| level.puzzle.write_plan(plan)),
        plan_in_own_words: reference.plan.as_ref().map(|plan| level.puzzle.write_plan_in_own_words(plan)),
        unit: level.puzzle.plan_kind().unit,
        message: reference.obstacle(),
    }
}

/// # Errors
/// Each level whose answer would overwrite a different level's.
pub(crate) fn check_ids(levels: &[&Level]) -> Result<(), Errors> {
    let mut first_with_id: HashMap<String, &Level> = HashMap::new();
    let collisions = levels.iter().filter_map(|&level| {
        let first = *first_with_id.entry(level.id.to_lowercase()).or_insert(level);
        let message = format!("the level id `{}` collides with one from {}", level.id, first.file);
        (first.hash != level.hash).then(|| Diagnostic::about(&level.file, message))
    });
    Errors::unless_empty(collisions.collect())
}
