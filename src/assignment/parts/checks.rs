//! Keys of `run` and `parts` that do not go together. Ignoring one would give marks for work that nobody checked.

use super::{Part, SearchOrder};
use crate::assignment::{Program, Spec, Task};
use crate::base::{Diagnostic, did_you_mean, listed};
use crate::games::puzzle::NO_HEURISTIC;

/// Every fault, each with the text of the spec to point at.
pub(crate) fn part_faults(spec: &Spec, tasks: &[Task]) -> Vec<(String, Diagnostic)> {
    let parts = spec.parts.as_deref().unwrap_or_default();
    let of_run = spec.run.as_ref().and_then(|program| run_fault(program, parts));
    let mut faults: Vec<_> = of_run.into_iter().map(|fault| ("run:".to_owned(), fault)).collect();
    for part in parts {
        let own = tasks.iter().filter(|task| task.part_id() == Some(&part.id));
        let found = foreign_key(part)
            .or_else(|| key_fault(part, spec.run.as_ref()).map(Diagnostic::new))
            .or_else(|| level_fault(part, own));
        faults.extend(found.map(|fault| {
            let message = format!("the part `{}` {}", part.id, fault.message);
            (format!("id: {}", part.id), Diagnostic { message, ..fault })
        }));
    }
    faults
}

fn run_fault(program: &Program, parts: &[Part]) -> Option<Diagnostic> {
    let is_inside = |name: &str| name.split('/').all(|part| !matches!(part, "" | "." | ".."));
    match &program.python {
        _ if program.java.is_some() && !(program.build.is_empty() && program.command.is_empty()) => {
            Some(Diagnostic::new("`java` takes the place of `build` and `command`: keep one or the other"))
        }
        Some(name) if !name.ends_with(".py") && !name.ends_with(".ipynb") || !is_inside(name) => {
            Some(Diagnostic::new("`python` must name a file in the student's folder, such as `search.py`"))
        }
        Some(_) if !parts.iter().any(|part| part.uses_harness() || part.tests.is_some()) => Some(
            Diagnostic::new("`python` needs a part that names a function")
                .help("add one, as in `parts: [{id: bfs, call: bfs}]`"),
        ),
        None if program.interpreter.is_some() && parts.iter().all(|part| part.pytest_file().is_none()) => {
            Some(Diagnostic::new("`interpreter` needs `python`"))
        }
        None if !program.has_command() && parts.is_empty() => {
            Some(Diagnostic::new("`run` needs `command` or `java`, or `python` and some `parts`"))
        }
        _ => None,
    }
}

/// A key that belongs to another kind of part than this one. The message ends a sentence about the part.
fn foreign_key(part: &Part) -> Option<Diagnostic> {
    /// The key that makes a kind of part, and the others that it may have.
    const KINDS: [(&str, &[&str]); 3] = [
        ("rubric", &["file", "marks"]),
        ("tests", &["cases", "files", "points", "time_limit"]),
        ("model", &["may_prune", "files", "levels", "points", "time_limit"]),
    ];
    let keys = serde_json::to_value(part).ok()?;
    let mut keys = keys.as_object()?.keys().map(String::as_str).filter(|key| !["id", "hidden"].contains(key));
    let message = match KINDS.into_iter().find(|(kind, _)| keys.clone().any(|key| key == *kind)) {
        Some((kind, own)) => {
            format!("has `{kind}`, so it takes no `{}`", keys.find(|key| *key != kind && !own.contains(key))?)
        }
        None => {
            let needs = [("file", "rubric"), ("marks", "rubric"), ("cases", "tests"), ("may_prune", "model")];
            let (key, kind) = needs.into_iter().find(|(own, _)| keys.clone().any(|key| key == *own))?;
            format!("has `{key}`, which goes with `{kind}`")
        }
    };
    Some(Diagnostic::new(message))
}

/// The end of a sentence about the part.
fn key_fault(part: &Part, program: Option<&Program>) -> Option<&'static str> {
    if !part.has_levels() {
        return (part.cases == Some(0)).then_some("must have at least one case");
    }
    let has_command = !part.command.is_empty() || program.is_some_and(Program::has_command);
    let is_counted = part.call.is_some() || part.is_heuristic();
    let needs_run =
        part.is_heuristic() || !part.command.is_empty() || part.time_limit.is_some() || !part.files.is_empty();
    let has_trials = part.trials.is_some_and(|trials| trials.each().next().is_some());
    let faults = [
        (part.levels.as_ref().is_some_and(Vec::is_empty) && !has_trials, "has an empty list of levels"),
        (part.uses_harness() && !part.command.is_empty(), "has both a Python function and a `command`: keep one"),
        (
            part.uses_harness() && program.is_none_or(|program| program.python.is_none()),
            "names a Python function, so the spec needs `run: {python: search.py}`",
        ),
        (needs_run && program.is_none(), "is about a program, so the spec needs a `run` key, even if only `run: {}`"),
        (
            program.is_some() && !part.uses_harness() && !has_command,
            "has nothing to run: give it `call`, `heuristic`, `model`, `tests` or `command`",
        ),
        (
            part.call.is_some() && part.require.is_some() && part.heuristic.is_none(),
            "has `require`, but no `heuristic` to check",
        ),
        (part.order.is_some() && part.call.is_none(), "has `order`, which can be checked only for a `call`"),
        (
            part.order.is_some_and(SearchOrder::is_informed) && part.heuristic.is_none(),
            "has an `order` that depends on h, so it needs `heuristic`",
        ),
        (has_trials && part.order.is_none(), "has `trials`, so it needs an `order` that says which algorithm to try"),
        (
            part.is_heuristic() && part.scoring.is_some(),
            "grades a heuristic, so there is no plan for `scoring` to score",
        ),
        (
            is_counted && part.extract_expanded.is_some(),
            "has its expansions counted by grade, so it takes no `extract_expanded`",
        ),
        (
            !is_counted && !part.expanded.is_empty() && part.extract_expanded.is_none(),
            "has `expanded`, so it needs `call`, or `extract_expanded` to read the program's own count",
        ),
    ];
    faults.into_iter().find_map(|(applies, fault)| applies.then_some(fault))
}

/// Whether each game has the heuristics that the bands name.
fn level_fault<'a>(part: &Part, tasks: impl Iterator<Item = &'a Task>) -> Option<Diagnostic> {
    part.band_heuristics().next()?;
    tasks.filter_map(Task::board).find_map(|level| {
        let ours = level.puzzle.state_space().admissible_heuristics();
        let names: Vec<&str> = [NO_HEURISTIC].into_iter().chain(ours.iter().map(|own| own.name)).collect();
        let unknown = part.band_heuristics().find(|name| !names.contains(name))?;
        let message = format!(
            "has a band within `{unknown}`, but the admissible heuristics for the level {} are {}",
            level.id,
            listed(&names, 10)
        );
        Some(Diagnostic { help: did_you_mean(unknown, names), ..Diagnostic::new(message) })
    })
}
