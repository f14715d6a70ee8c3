//! Running one task: a command that prints a plan, a Python function that searches, a heuristic, a model, or tests.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::sync::OnceLock;

use serde_json::Value;

use super::endings::lacks_package;
use super::harness;
use super::request::Stdout;
use super::workspace::{Invocation, Output, Workspace};
use crate::assignment::{Assignment, Boards, Level, Part, Program, RunSetup, Task, Tests};
use crate::base::{Sorting, catch_panic, safe_name};
use crate::games::puzzle::{Effort, Step};
use crate::grading::parts::model::ModelCheck;
use crate::grading::parts::test_cases::{read_junit, read_pytest};
use crate::grading::parts::trials::TrialSet;
use crate::grading::parts::{HarnessOutput, read_report, read_trials};
use crate::report::search_checks::grouped;
use crate::report::{Ending, Run, Verdict};
use crate::solving::Solver;
use crate::solving::distances::DistanceTable;

/// A heuristic gets `run.time_limit` for each this many states.
const STATES_PER_TIME_LIMIT: usize = 50_000;
/// A model gets it for each this many, since it lists their successors.
const MODEL_STATES_PER_TIME_LIMIT: usize = 20_000;

/// Runs tasks for the whole class, and keeps the states that all students' heuristics and models are checked on.
pub(crate) struct TaskRunner<'a> {
    setup: &'a RunSetup<'a>,
    program: &'a Program,
    solver: &'a Solver,
    /// The Python functions that any part calls.
    functions: Vec<&'a str>,
    /// By the hash of each board that all students share.
    tables: HashMap<&'a str, Prepared<'a>>,
}

#[derive(Default)]
struct Prepared<'a> {
    distances: OnceLock<DistanceTable<'a>>,
    model: OnceLock<ModelCheck<'a>>,
}

impl<'a> TaskRunner<'a> {
    pub(crate) fn new(assignment: &'a Assignment, setup: &'a RunSetup<'a>, solver: &'a Solver) -> Self {
        let shared = assignment.tasks.iter().filter(|task| matches!(task.boards, Boards::Shared(_)));
        let tables = shared.flat_map(Task::levels).map(|level| (level.hash.as_str(), Prepared::default()));
        let parts = assignment.tasks.iter().filter_map(|task| task.part.as_deref());
        let mut functions: Vec<&str> = parts.flat_map(functions_of).collect();
        functions.order();
        functions.dedup();
        Self { program: setup.program, setup, solver, functions, tables: tables.collect() }
    }

    /// `level` is the student's board, if the task has boards.
    pub(crate) fn run(&self, workspace: &Workspace<'_>, task: &Task, level: Option<&'a Level>) -> Output {
        let no_part = Part::default();
        let part = task.part.as_deref().unwrap_or(&no_part);
        workspace.begin_part(task.part_id());
        let mut output: Output = match (level, TrialSet::of(task)) {
            _ if part.tests.is_some() => self.run_tests(workspace, task, part).into(),
            (Some(level), _) if part.model.is_some() => self.run_model(workspace, task, part, level).into(),
            (Some(level), _) => self.run_on_board(workspace, task, part, level),
            (None, Some(trials)) => self.run_trials(workspace, task, trials).into(),
            (None, None) => Run::not_run("this part has nothing to run".to_owned()).into(),
        };
        let module = self.program.python.iter().filter(|_| part.uses_harness() || part.tests.is_some());
        let words = words(workspace, part).iter().filter(|_| !part.uses_harness() && part.pytest_file().is_none());
        workspace.annotate(&mut output.run, module.chain(words));
        if matches!(output.run.observation.failure, Some((Verdict::Missing, _))) {
            let elsewhere = functions_of(part).find_map(|name| workspace.project.defined_elsewhere(name, self.program));
            elsewhere.iter().for_each(|doubt| output.run.leave_open(doubt));
        }
        output
    }

    fn run_tests(&self, workspace: &Workspace<'_>, task: &Task, part: &Part) -> Run {
        let staffs = [&self.setup.support[..], self.setup.files_of(task.part_id())];
        if let Some(job) = harness::pytest_job(self.program, task, staffs) {
            let (report, run) = workspace.call_harness_without_rules(&job, job["seconds"].as_f64().unwrap_or_default());
            return read_pytest(&report, run);
        }
        let fill = |word: &String| word.replace(Program::RESULTS, Tests::RESULTS).replace(Program::PART, &part.id);
        let (run, documents) = workspace.execute_tests(&Invocation {
            words: part.words().iter().map(fill).collect(),
            files: Vec::new(),
            stdin: None,
            stdout: Stdout::WithStderr,
            answer_file: Tests::RESULTS.to_owned(),
            cpu_seconds: part.time_limit.unwrap_or(self.program.time_limit),
        });
        let mut run = read_junit(&documents, run);
        if run.errors().lines().any(|line| lacks_package(line.trim_start_matches(['E', ' ']))) {
            run.leave_open("it needs a package that was not found on this machine");
        }
        run
    }

    fn job(&self, task: &Task, level: Option<&Level>) -> Value {
        let mut job = harness::job(self.program, task, level).unwrap_or_default();
        job["functions"] = self.functions.clone().into();
        job
    }

    fn run_model(&self, workspace: &Workspace<'_>, task: &Task, part: &Part, level: &'a Level) -> Run {
        let mut call = |job: &Value, states: usize| {
            let scaled = self.program.time_limit * states.div_ceil(MODEL_STATES_PER_TIME_LIMIT) as f64;
            workspace.call_harness_without_rules(job, part.time_limit.unwrap_or(scaled))
        };
        let personal = Prepared::default();
        let check = &self.tables.get(level.hash.as_str()).unwrap_or(&personal).model;
        let check = check.get_or_init(|| ModelCheck::new(&*level.puzzle, || self.plan(level)));
        check.run(&self.job(task, Some(level)), part.may_prune == Some(true), &mut call)
    }

    fn run_trials(&self, workspace: &Workspace<'_>, task: &Task, trials: TrialSet) -> Run {
        let mut job = self.job(task, None);
        let call = |job: &Value, trials| {
            let (report, run) = workspace.call_harness(job, job["seconds"].as_f64().unwrap_or_default());
            read_trials(trials, &report, run)
        };
        let mut run = call(&job, trials);
        if let Some((_, graph)) = trials.failed_alone(&run) {
            job["trials"] = graph.texts().into();
            TrialSet::compare_alone(&mut run, &call(&job, graph));
        }
        run
    }

    fn run_on_board(&self, workspace: &Workspace<'_>, task: &Task, part: &Part, level: &'a Level) -> Output {
        let run = TaskRun { runner: self, workspace, task, level, part };
        let mut output = match part.is_heuristic() {
            true => Output::from(Run::finished()),
            false if part.uses_harness() => {
                let HarnessOutput { run, answer, .. } = run.harness(None);
                Output { run, answer: answer.map(String::into_bytes) }
            }
            false => run.command(None),
        };
        if part.is_heuristic() || (!part.required().is_empty() && output.answer.is_some()) {
            let (personal, table) = (Prepared::default(), || DistanceTable::new(&*level.puzzle, || self.plan(level)));
            let table = self.tables.get(level.hash.as_str()).unwrap_or(&personal).distances.get_or_init(table);
            output = run.check_heuristic(table, output).unwrap_or_else(Output::from);
        }
        output
    }

    fn plan(&self, level: &Level) -> Option<(Vec<Step>, bool)> {
        let reference = self.solver.solve_one(level);
        Some((reference.plan?.to_vec(), reference.bounds.is_proved()))
    }
}

fn functions_of(part: &Part) -> impl Iterator<Item = &str> {
    part.call.iter().chain(&part.heuristic).chain(&part.model).map(String::as_str)
}

fn words<'a>(workspace: &'a Workspace<'_>, part: &'a Part) -> &'a [String] {
    if part.words().is_empty() { &workspace.project.command } else { part.words() }
}

/// One student's program on one board.
struct TaskRun<'a, 'r, 'w> {
    runner: &'a TaskRunner<'r>,
    workspace: &'a Workspace<'w>,
    task: &'a Task,
    level: &'a Level,
    part: &'a Part,
}

impl TaskRun<'_, '_, '_> {
    /// `states` are those to estimate, if the run is of a heuristic.
    fn seconds(&self, states: Option<&str>) -> f64 {
        let batches = states.map_or(1, |states| states.lines().count().div_ceil(STATES_PER_TIME_LIMIT).max(1));
        self.part.time_limit.unwrap_or(self.runner.program.time_limit * batches as f64)
    }

    fn command(&self, states: Option<&str>) -> Output {
        let uses = |slot: &str| words(self.workspace, self.part).iter().any(|word| word.contains(slot));
        // Relative names hold wherever a wrapper mounts the folder.
        let stem = |id: &str| format!("{}{}", if id.starts_with('-') { "./" } else { "" }, safe_name(id));
        let (board, text) = self.level.student_file(&stem(&self.task.level_id));
        let plan = format!("{}.sol", stem(&self.task.id));
        let fill = |word: &String| {
            let word = word.replace(Program::LEVEL, &board).replace(Program::PLAN, &plan);
            word.replace(Program::PART, self.task.part_id().unwrap_or(Program::PART))
        };
        self.workspace.execute(&Invocation {
            words: words(self.workspace, self.part).iter().map(fill).collect(),
            files: if uses(Program::LEVEL) { vec![(board.clone(), text)] } else { Vec::new() },
            stdin: states.map(str::as_bytes).or((!uses(Program::LEVEL)).then_some(text)),
            stdout: match uses(Program::PLAN) {
                false => Stdout::ToAnswer,
                true if self.part.extract_expanded.is_some() => Stdout::WithStderr,
                true => Stdout::Dropped,
            },
            answer_file: plan.clone(),
            cpu_seconds: self.seconds(states),
        })
    }

    /// Has the part's function search, or with `states`, its heuristic estimate them.
    fn harness(&self, states: Option<&str>) -> HarnessOutput {
        let mut job = self.runner.job(self.task, Some(self.level));
        if let Some(states) = states {
            (job["call"], job["states"]) = (Value::Null, states.into());
        }
        let seconds = self.seconds(states);
        job["seconds"] = seconds.into();
        let (report, run) = self.workspace.call_harness(&job, seconds);
        let oracle = LazyCell::new(|| self.level.puzzle.oracle(None, Effort::Quick));
        let can_finish = |steps: &[Step]| catch_panic(|| oracle.can_finish(steps)).ok()?;
        read_report(self.level, self.part, &report, run, &can_finish)
    }

    /// What the heuristic gives for each of `states`. The time and memory are added to `total`.
    ///
    /// # Errors
    /// The run, if it gave no estimate for each.
    fn estimate(&self, states: &str, total: &mut Run) -> Result<Vec<String>, Run> {
        let (mut run, text) = if self.part.uses_harness() {
            let HarnessOutput { run, estimates, .. } = self.harness(Some(states));
            (run, estimates.unwrap_or_default())
        } else {
            let Output { run, answer } = self.command(Some(states));
            (run, String::from_utf8_lossy(&answer.unwrap_or_default()).into_owned())
        };
        if run.ending == Ending::Timeout {
            run.message += &format!(", while estimating {}", grouped(states.lines().count() as u64, "state"));
        }
        if run.ending != Ending::Finished || run.observation.failure.is_some() {
            return Err(run);
        }
        let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim).filter(|line| !line.is_empty());
        let (given, wanted) = (lines.clone().count(), states.lines().count());
        if given != wanted {
            let (given, wanted) = (grouped(given as u64, "line"), grouped(wanted as u64, "state"));
            let message =
                format!("the program gave {given} for {wanted}; it must give one number for each, and nothing else");
            run.observation.failure = Some((Verdict::Malformed, message));
            return Err(run);
        }
        total.add_usage(run);
        Ok(lines.map(str::to_owned).collect())
    }

    /// Adds the check to `output`, which is that of the part's search if it has one.
    fn check_heuristic(&self, table: &DistanceTable<'_>, mut output: Output) -> Result<Output, Run> {
        let estimates = self.estimate(table.lines(), &mut output.run)?;
        let mut found = table.check(&estimates);
        if self.part.is_heuristic() {
            if !self.part.expanded.is_empty() {
                found.expanded = Some(table.expansions(&estimates, |states| self.estimate(states, &mut output.run))?);
            }
            // There is no plan, but the file gives the work its time of submission.
            output.answer = Some(b"# a heuristic, with no plan\n".to_vec());
        }
        output.run.observation.heuristic = Some(found);
        Ok(output)
    }
}
