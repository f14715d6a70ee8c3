//! Reading what the Python harness reports of one job.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::order::{BoardTrace, CanFinish, OrderVerdict};
use super::progress::Progress;
use crate::assignment::{Level, Part};
use crate::base::{printable, shortened};
use crate::report::search_checks::{HeuristicObservation, Returned, SearchObservation};
use crate::report::{Ending, Run, Verdict};

#[derive(Deserialize)]
struct Report {
    #[serde(default)]
    warnings: Vec<String>,
    failure: Option<Failure>,
    search: Option<SearchReport>,
    estimates: Option<String>,
    spot_check: Option<HeuristicObservation>,
    trials: Option<Vec<CallReport>>,
    /// All that there is, while a search is still running.
    progress: Option<Progress>,
}

#[derive(Deserialize)]
pub(super) struct Failure {
    pub(super) kind: FailureKind,
    pub(super) message: String,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum FailureKind {
    Timeout,
    Crashed,
    OutOfMemory,
    Missing,
    Malformed,
    Undecided,
}

impl FailureKind {
    pub(super) fn verdict(self) -> Verdict {
        match self {
            Self::Crashed => Verdict::Crashed,
            Self::OutOfMemory => Verdict::OutOfMemory,
            Self::Timeout => Verdict::Timeout,
            Self::Missing => Verdict::Missing,
            Self::Malformed => Verdict::Malformed,
            Self::Undecided => Verdict::Undecided,
        }
    }
}

/// What the harness reports of one graph.
#[derive(Deserialize)]
pub(super) struct CallReport {
    /// A letter for each call of `successors`.
    pub(super) expanded: String,
    /// A letter for each action.
    pub(super) plan: Option<String>,
    pub(super) failure: Option<Failure>,
    #[serde(default)]
    pub(super) traceback: String,
}

#[derive(Deserialize)]
struct SearchReport {
    /// `None` claims that there is no solution.
    plan: Option<String>,
    returned: Returned,
    expanded: u64,
    is_searched: bool,
    trace: BoardTrace,
    cells: String,
}

pub(crate) struct HarnessOutput {
    pub(crate) run: Run,
    /// The plan or the claim, as the course writes it.
    pub(crate) answer: Option<String>,
    /// A line for each state that the job listed.
    pub(crate) estimates: Option<String>,
}

/// `run` is how the harness's process ended. The report says how the student's code did, or how far it got in its time.
pub(crate) fn read_report(level: &Level, part: &Part, report: &[u8], run: Run, solver: CanFinish<'_>) -> HarnessOutput {
    let mut output = HarnessOutput { run, answer: None, estimates: None };
    let report: Option<Report> = serde_json::from_slice(report).ok();
    if output.run.ending == Ending::Timeout {
        let progress = report.and_then(|report| report.progress).filter(|progress| progress.trace.is_well_formed());
        output.run.message.extend(progress.and_then(|progress| {
            let judge = |order| (order, progress.trace.judge(order, &*level.puzzle, None, Some(solver)));
            progress.in_words(part.order.map(judge))
        }));
    } else if output.run.ending == Ending::Finished
        && report.and_then(|report| output.take_in(level, part, report, solver)).is_none()
    {
        ended_early(&mut output.run);
    }
    output
}

/// What a job of trials reports, unless it failed as a whole. `run` then says how.
pub(super) fn read_calls(report: &[u8], run: &mut Run) -> Option<Vec<CallReport>> {
    let mut report: Option<Report> = serde_json::from_slice(report).ok();
    if run.ending != Ending::Finished || report.as_mut().is_some_and(|report| report.has_failed(run)) {
        return None;
    }
    let calls = report.and_then(|report| report.trials);
    if calls.is_none() {
        ended_early(run);
    }
    calls
}

/// What a job of another kind reports, unless it failed as a whole. `run` then says how.
pub(super) fn read_results<T: DeserializeOwned>(report: &[u8], run: &mut Run) -> Option<T> {
    if run.ending != Ending::Finished || serde_json::from_slice(report).is_ok_and(|mut it: Report| it.has_failed(run)) {
        return None;
    }
    serde_json::from_slice(report).inspect_err(|_| ended_early(run)).ok()
}

pub(super) fn ended_early(run: &mut Run) {
    (run.ending, run.message) = (Ending::Crashed, "the program ended before its function returned".to_owned());
}

pub(super) fn tidy(text: &str) -> String {
    printable(&shortened(text, 300)).into_owned()
}

impl Report {
    /// Moves the warnings, and the failure if there is one, into `run`.
    fn has_failed(&mut self, run: &mut Run) -> bool {
        run.observation.warnings.extend(self.warnings.iter().take(10).map(|warning| tidy(warning)));
        let Some(Failure { kind, message }) = self.failure.take() else { return false };
        let message = tidy(&message);
        match kind {
            FailureKind::Timeout => (run.ending, run.message) = (Ending::Timeout, message),
            FailureKind::Crashed => (run.ending, run.message) = (Ending::Crashed, message),
            FailureKind::OutOfMemory => (run.ending, run.message) = (Ending::OutOfMemory, message),
            FailureKind::Undecided => (run.ending, run.message) = (Ending::NotRun, message),
            FailureKind::Missing => run.observation.failure = Some((Verdict::Missing, message)),
            FailureKind::Malformed => run.observation.failure = Some((Verdict::Malformed, message)),
        }
        true
    }
}

impl HarnessOutput {
    /// `None` if this is no finished report of the harness's.
    fn take_in(&mut self, level: &Level, part: &Part, mut report: Report, solver: CanFinish<'_>) -> Option<()> {
        if report.has_failed(&mut self.run) {
            return Some(());
        }
        let observation = &mut self.run.observation;
        if let Some(SearchReport { plan, returned, expanded, is_searched, trace, cells }) = report.search {
            trace.is_well_formed().then_some(())?;
            let plan = plan.map_or(Some(None), |plan| level.puzzle.action_set().read_codes(&plan).map(Some))?;
            let answer = plan.as_ref().map_or("unsolvable".to_owned(), |plan| level.puzzle.write_plan(plan));
            self.answer = Some(answer + "\n");
            let mut search =
                SearchObservation { expanded, is_searched, returned, cells, ..SearchObservation::default() };
            let solver = plan.as_ref().map(|_| solver);
            let plan = plan.as_deref().filter(|_| trace.len() == expanded);
            match part.order.map(|order| trace.judge(order, &*level.puzzle, plan, solver)) {
                Some(OrderVerdict::Broken(witness)) => search.wrong_order = Some(witness),
                Some(OrderVerdict::Unsettled(witness)) => search.unsettled_order = Some(witness),
                Some(OrderVerdict::Unjudged(why)) => {
                    observation.warnings.push(format!("the order of expansion was not judged, since {why}"));
                }
                Some(OrderVerdict::Kept) | None => {}
            }
            observation.search = Some(search);
        }
        (observation.heuristic, self.estimates) = (report.spot_check, report.estimates);
        report.progress.is_none().then_some(())
    }
}
