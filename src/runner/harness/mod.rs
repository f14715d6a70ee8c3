//! The Python harness, which calls a student's functions, and the jobs that it is given.

use serde_json::{Value, json};

use crate::assignment::{Level, Program, SearchOrder, SupportFile, Task};
use crate::base::{Source, file_name};
use crate::grading::parts::trials::TrialSet;

macro_rules! embedded {
    ($($path:literal),*) => { &[$(($path, include_str!($path))),*] };
}

/// Each file's path and text. `run.py` starts it.
pub(crate) const FILES: &[(&str, &str)] = embedded![
    "run.py",
    "grade_harness/__init__.py",
    "grade_harness/calls.py",
    "grade_harness/editions.py",
    "grade_harness/experiments.py",
    "grade_harness/failure.py",
    "grade_harness/games/__init__.py",
    "grade_harness/games/akari.py",
    "grade_harness/games/grid.py",
    "grade_harness/games/listed.py",
    "grade_harness/games/maze.py",
    "grade_harness/games/rules.py",
    "grade_harness/games/sokoban.py",
    "grade_harness/games/tiles.py",
    "grade_harness/job.py",
    "grade_harness/model.py",
    "grade_harness/notebook.py",
    "grade_harness/problem.py",
    "grade_harness/searching.py",
    "grade_harness/spot_check.py",
    "grade_harness/staff_tests.py",
    "grade_harness/student.py",
    "grade_harness/trials.py"
];

/// What the harness takes for one task, on `level` unless it is a trial. `None` if it names no Python function.
pub(crate) fn job(program: &Program, task: &Task, level: Option<&Level>) -> Option<Value> {
    let part = task.part.as_ref().filter(|part| part.uses_harness())?;
    let seconds = part.time_limit.unwrap_or(program.time_limit);
    if let Some(model) = &part.model {
        let text = Source::decode("", level?.student_file("").1).text().to_owned();
        return Some(json!({"module": program.python.as_ref()?, "model": model, "text": text, "seconds": seconds}));
    }
    Some(json!({
        "module": program.python.as_ref()?,
        "level": level.map(|level| level.puzzle.state_space().describe()),
        "trials": TrialSet::of(task).map(TrialSet::texts),
        "call": part.call,
        "heuristic": part.heuristic,
        "trace": part.order.is_some(),
        "trace_estimates": part.order.is_some_and(SearchOrder::is_informed),
        "seconds": seconds,
    }))
}

/// What the harness takes for a part's file for pytest, if it has one. `staffs` are all the staff's files in its runs.
pub(crate) fn pytest_job(program: &Program, task: &Task, staffs: [&[SupportFile]; 2]) -> Option<Value> {
    let part = task.part.as_ref()?;
    let seconds = part.time_limit.unwrap_or(program.time_limit);
    Some(json!({
        "module": program.python,
        "tests": file_name(part.pytest_file()?),
        "staff_files": staffs.into_iter().flatten().map(|file| &file.name).collect::<Vec<_>>(),
        "case_seconds": seconds,
        "seconds": part.tests.as_ref()?.seconds(seconds),
    }))
}

/// The game whose rules are in this file of the harness, or in the bytecode of that file.
pub(crate) fn game_of(path: &str) -> Option<&str> {
    let name = file_name(path.split_once("grade_harness/games/")?.1).split('.').next()?;
    (!["__init__", "grid", "listed"].contains(&name)).then_some(name)
}

#[cfg(test)]
mod tests {
    use std::path::Path;
    use std::process::Command;

    use serde_json::{Value, json};

    use super::FILES;
    use crate::assignment::files_under;
    use crate::base::Random;
    use crate::games::puzzle::{Replay, Step};
    use crate::solving::distances::tests::levels;

    /// Prints what the harness makes of each position along each walk.
    const WALKER: &str = "
import json, sys
from grade_harness import make_problem
seen = []
for level, steps in json.load(open(sys.argv[1])):
    problem = make_problem(level)
    state = problem.start
    for step, numbers in steps:
        found = {problem._step(action): (child, cost) for action, child, cost in problem.successors(state)}
        costs = {own: cost for own, (_, cost) in found.items()}
        seen.append([problem.is_goal(state), costs, state == problem._state([int(n) for n in numbers.split()])])
        state = found[step][0] if step else state
print(json.dumps(seen))";

    fn folder() -> std::path::PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR")).join("src/runner/harness")
    }

    #[test]
    fn every_python_file_is_embedded() {
        let on_disk = files_under(&folder()).map_err(drop).unwrap();
        assert_eq!(on_disk.iter().filter(|path| path.extension() == Some("py".as_ref())).count(), FILES.len());
    }

    #[test]
    fn the_harness_has_the_rules_of_the_simulator() {
        let (mut random, mut walks, mut expected) = (Random::new(1), Vec::new(), Vec::new());
        for level in levels().iter().flat_map(|level| [level; 12]) {
            let space = level.puzzle.state_space();
            let (mut path, mut state, mut walk) = (Vec::new(), space.start(), Vec::new());
            for _ in 0..40 {
                let position = || Replay::strict(&*level.puzzle, &path).position;
                let legal = position().legal_steps();
                let cost = |&step: &Step| {
                    (level.puzzle.action_set().write_codes(&[step]), json!(position().apply(step).unwrap()))
                };
                expected.push(json!([position().is_solved(), Value::Object(legal.iter().map(cost).collect()), true]));
                let next = legal.get(random.below(legal.len())).copied();
                walk.push((level.puzzle.action_set().write_codes(next.as_slice()), space.line(&state)));
                let Some(next) = next else { break };
                space.successors(&state.clone(), &mut |step, child, _| {
                    state = if step == next { child.to_vec() } else { state.clone() }
                });
                path.push(next);
            }
            walks.push((space.describe(), walk));
        }
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(file.path(), json!(walks).to_string()).unwrap();
        let output =
            Command::new("python3").args(["-B", "-c", WALKER]).arg(file.path()).current_dir(folder()).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let seen: Vec<Value> = serde_json::from_slice(&output.stdout).unwrap();
        assert!(expected.iter().any(|position| position[0] == true));
        assert_eq!(seen.len(), expected.len());
        seen.iter().zip(&expected).for_each(|(seen, expected)| assert_eq!(seen, expected));
    }
}
