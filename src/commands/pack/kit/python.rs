//! What `check.py` needs to call a student's functions and run the tests as the staff will.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::Files;
use crate::assignment::{Assignment, Lock, Program, SupportFile, Task, Tests};
use crate::base::Diagnostic;
use crate::grading::matching::KIT_FOLDER;
use crate::grading::parts::model;
use crate::runner::harness;

/// Stands for `run.java`, whose own build depends on each student's files.
const JAVA_BUILD: [&str; 8] = ["javac", "-encoding", "UTF-8", "-cp", "*", "-d", ".classes", "**/*.java"];

/// The games whose rules in Python the open parts need.
pub(super) fn games_needed(assignment: &Assignment) -> BTreeSet<&str> {
    let needs_rules = |task: &&Task| !task.hidden && task.part.as_ref().is_some_and(|part| part.needs_our_rules());
    let games = assignment.tasks.iter().filter(needs_rules).flat_map(Task::levels).map(|level| level.game.name());
    games.filter(|&game| harness::FILES.iter().any(|(path, _)| harness::game_of(path) == Some(game))).collect()
}

/// The harness, a job for each task, and copies of `run.files` that a student's edits do not reach.
pub(super) fn files(assignment: &Assignment, public: &Assignment, lock: &Lock) -> Result<Files, Diagnostic> {
    let Some((program, setup)) = public.program().zip(assignment.run_setup()?) else { return Ok(Files::new()) };
    let run = |task: &Task| {
        let (part, level) = (task.part.as_ref()?, task.board());
        let files = setup.files_of(task.part_id());
        let mut job = match &part.tests {
            Some(Tests::Pytest(_)) => harness::pytest_job(program, task, [&setup.support, files])?,
            Some(Tests::Command(words)) => {
                let build = if program.java.is_some() { json!(JAVA_BUILD) } else { json!(program.build) };
                let words: Vec<_> = words.iter().map(|word| word.replace(Program::PART, &part.id)).collect();
                let seconds = part.time_limit.unwrap_or(program.time_limit);
                json!({"build": build, "build_seconds": program.build_time_limit, "command": words, "seconds": seconds})
            }
            None => harness::job(program, task, level)?,
        };
        if let Some(level) = level.filter(|_| part.model.is_some()) {
            model::add_spot_check(&mut job, &*level.puzzle);
        }
        if let Some(level) = level.filter(|_| part.is_heuristic() || !part.required().is_empty()) {
            job["spot_check"] = json!({"optimum": lock.get(level).and_then(|locked| locked.bounds.optimum())});
        }
        let folder = (!files.is_empty()).then(|| SupportFile::packed_folder(&public.name, part));
        Some(json!({"task": task.id, "level": task.level_id, "job": job, "files": folder}))
    };
    let runs: Vec<Value> = public.tasks.iter().filter_map(run).collect();
    if runs.is_empty() {
        return Ok(Files::new());
    }
    let own = format!("{KIT_FOLDER}/assignments/{}", public.name);
    let jobs = json!({"module": program.python, "runs": runs}).to_string();
    // Our rules are the answer to a model, and can be to a part's tests.
    let games = games_needed(assignment);
    let harness =
        harness::FILES.iter().filter(|(path, _)| harness::game_of(path).is_none_or(|game| games.contains(game)));
    let harness = harness.map(|&(path, text)| (format!("{KIT_FOLDER}/{path}"), text.into()));
    let support = setup.support.into_iter().map(|file| (format!("{own}/files/{}", file.name), file.bytes));
    let load = (format!("{KIT_FOLDER}/__init__.py"), include_bytes!("load.py").to_vec());
    Ok(harness.chain(support).chain([load, (format!("{own}/jobs.json"), jobs.into_bytes())]).collect())
}
