//! A call of a student's Python function, as `check.py` reports it.

use serde::Deserialize;

use crate::assignment::Task;
use crate::base::Source;
use crate::grading::matching::Choice;
use crate::grading::parts::trials::TrialSet;
use crate::grading::parts::{self, model, test_cases};
use crate::report::{Ending, Run};

#[derive(Deserialize)]
pub(super) struct Called {
    pub(super) assignment: String,
    pub(super) task: String,
    /// The harness's JSON, if it wrote any.
    report: Option<String>,
    /// What a command of tests wrote.
    #[serde(default)]
    junit: Vec<String>,
    /// Why such a command could not be started here.
    #[serde(default)]
    obstacle: Option<String>,
    timed_out: bool,
    seconds: f64,
    /// The time limit, which `check.py` lets a run pass.
    limit: f64,
    stderr: String,
}

impl Called {
    fn run(&self) -> Run {
        let run = Run { cpu_seconds: self.seconds, stderr: self.stderr.clone(), ..Run::finished() };
        match self.timed_out {
            _ if let Some(message) = self.obstacle.clone() => Run { ending: Ending::NotRun, message, ..run },
            true => Run { ending: Ending::Timeout, message: format!("was stopped after {:.0} s", self.seconds), ..run },
            false => run,
        }
    }

    fn report(&self) -> &[u8] {
        self.report.as_deref().unwrap_or_default().as_bytes()
    }

    pub(super) fn is_slow(&self) -> bool {
        self.seconds > self.limit
    }

    /// The run, and the answer that it gave. `alone` is the same trial on the one graph that failed.
    pub(super) fn read(&self, task: &Task, alone: Option<&Self>) -> Option<(Run, Choice)> {
        let part = task.part.as_ref()?;
        let run = if part.pytest_file().is_some() {
            test_cases::read_pytest(self.report(), self.run())
        } else if part.tests.is_some() {
            test_cases::read_junit(&self.junit, self.run())
        } else if part.model.is_some() {
            model::read_spot_check(&*task.board()?.puzzle, part, self.report(), self.run())
        } else if let Some(trials) = TrialSet::of(task) {
            let mut run = parts::read_trials(trials, self.report(), self.run());
            if let Some(((_, graph), alone)) = trials.failed_alone(&run).zip(alone) {
                TrialSet::compare_alone(&mut run, &parts::read_trials(graph, alone.report(), alone.run()));
            }
            run
        } else {
            let output = parts::read_report(task.board()?, part, self.report(), self.run(), &|_| None);
            let label = Task::label_of(&task.level_id, task.part_id());
            let choice = output.answer.map_or(Choice::Missing, |answer| Choice::whole(Source::new(label, &answer)));
            return Some((output.run, choice));
        };
        Some((run, Choice::Missing))
    }
}
