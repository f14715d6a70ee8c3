//! Trials: a student's search is called on many small graphs, and the smallest on which it fails is shown.
//!
//! The graphs are our own, and the code here takes no level, so the students' checker has all of it.

mod call;
mod graph;
mod graphs;

use super::harness_report::{CallReport, Failure, ended_early, read_calls, tidy};
use super::{LevelRun, in_one_sentence};
use crate::assignment::{SearchOrder, Task};
use crate::base::counted;
use crate::grading::Judgement;
use crate::report::search_checks::{Counterexample, Returned, TrialFailure, TrialObservation, grouped};
use crate::report::{Run, Verdict, digest_of};
use call::{Call, Outcome};
use graph::TrialGraph;

/// A search that is written for one game may get this far on a graph before it looks into a state or an action.
const SHALLOW: u32 = 2;

/// The graphs of one trial of one part.
#[derive(Clone, Copy)]
pub(crate) struct TrialSet {
    graphs: &'static [TrialGraph],
    order: SearchOrder,
}

impl TrialSet {
    pub(crate) fn of(task: &Task) -> Option<Self> {
        let order = task.part.as_ref()?.order?;
        Some(Self { graphs: graphs::graphs(task.trial()?, order), order })
    }

    /// Each graph as a `.graph` level, which is how the harness takes it.
    pub(crate) fn texts(self) -> Vec<String> {
        self.graphs.iter().map(|graph| graph.text(self.order.is_informed())).collect()
    }

    /// The graph on which `run` failed and its place, if other calls came before it. It may pass in a new process.
    pub(crate) fn failed_alone(self, run: &Run) -> Option<(usize, Self)> {
        let place = run.observation.trials.as_ref()?.failure.as_ref()?.place;
        Some((place, Self { graphs: self.graphs.get(place..=place).filter(|_| place > 0)?, ..self }))
    }

    /// Notes that the function keeps state, if the run of [`Self::failed_alone`] passed.
    pub(crate) fn compare_alone(run: &mut Run, alone: &Run) {
        let passes = alone.observation.trials.as_ref().is_some_and(|trials| trials.failure.is_none());
        if let Some(failure) = run.observation.trials.as_mut().and_then(|trials| trials.failure.as_mut()) {
            failure.keeps_state = passes;
        }
    }

    /// `None` if the harness did not write these reports.
    fn observe(self, reports: Vec<CallReport>, run: &mut Run) -> Option<()> {
        let does_nothing = |it: &CallReport| {
            it.expanded.is_empty() && it.failure.is_none() && it.plan.as_ref().is_none_or(String::is_empty)
        };
        let is_idle = reports.iter().all(does_nothing);
        let (count, mut failure, mut crashes_when_deep) = (reports.len(), None, None);
        run.stderr.clear();
        for (place, (graph, report)) in self.graphs.iter().zip(reports).enumerate() {
            let outcome = match (report.failure, report.plan) {
                (Some(Failure { kind, message }), _) => Outcome::Failed(kind.verdict(), tidy(&message)),
                (None, Some(plan)) => Outcome::Plan(graph.states_named(&plan)?),
                (None, None) => Outcome::NoPlan,
            };
            if graph.distances(false)[0] > Some(SHALLOW) {
                *crashes_when_deep.get_or_insert(true) &= matches!(outcome, Outcome::Failed(Verdict::Crashed, _));
            }
            let call = Call { graph, order: self.order, expanded: graph.states_named(&report.expanded)?, outcome };
            let Some(mistake) = failure.is_none().then(|| call.mistake()).flatten() else { continue };
            run.stderr = report.traceback;
            if mistake.verdict == Verdict::Missing {
                run.observation.failure = Some((Verdict::Missing, mistake.message));
                return Some(());
            }
            failure = Some(TrialFailure {
                verdict: mistake.verdict,
                message: format!("on a graph of {}, {}", counted(graph.len(), "state"), mistake.message),
                example: call.example(&mistake),
                place,
                keeps_state: false,
            });
        }
        (failure.is_some() || count == self.graphs.len()).then_some(())?;
        run.observation.trials = Some(TrialObservation {
            graphs: self.graphs.len() as u64,
            failure,
            always_crashes: crashes_when_deep == Some(true),
            is_idle: is_idle && crashes_when_deep.is_some(),
        });
        Some(())
    }
}

/// `run` is how the harness's process ended. The report says how the student's search did.
pub(crate) fn read_trials(trials: TrialSet, report: &[u8], mut run: Run) -> Run {
    if read_calls(report, &mut run).is_some_and(|calls| trials.observe(calls, &mut run).is_none()) {
        ended_early(&mut run);
    }
    run
}

/// The result of a trial. `run` is how the function fared, and `levels` are the part's runs.
pub(super) fn judge<'a>(task: &Task, run: &Run, levels: impl Iterator<Item = LevelRun<'a>>) -> Judgement {
    let (verdict, message) = verdict(run, &Vec::from_iter(levels.map(|level| level.run)));
    let mut judgement = in_one_sentence(task, verdict, &message);
    if verdict == Verdict::Passed {
        judgement.result.score = Some(task.points);
    }
    let failure = run.observation.trials.as_ref().and_then(|trials| trials.failure.as_ref());
    if failure.is_some_and(|failure| failure.keeps_state) {
        let advice = "look for a global variable, a class attribute or a default argument such as `visited=set()`";
        judgement.findings[0].details.push(advice.to_owned());
    }
    let graph = |failure: &TrialFailure| Counterexample { graph: Some(failure.example.clone()), ..Default::default() };
    judgement.result.counterexample = failure.filter(|_| verdict != Verdict::Missing).map(graph);
    judgement.result.digest = Some(digest_of(&message));
    judgement
}

fn verdict(run: &Run, levels: &[&Run]) -> (Verdict, String) {
    let is_stub = levels.iter().any(|run| run.observation.trials.as_ref().is_some_and(|it| it.is_idle));
    let solves_boards = levels
        .iter()
        .filter_map(|run| run.observation.search.as_ref())
        .any(|search| search.returned == Returned::Plan && search.is_searched && search.expanded > 0);
    let always_crashes = levels.iter().any(|run| run.observation.trials.as_ref().is_some_and(|it| it.always_crashes));
    match (run.ending.verdict(), &run.observation.failure, &run.observation.trials) {
        // The harness stops a call that does not end, so this function is only slow, or slow to load.
        (Some(Verdict::Timeout), ..) if solves_boards => {
            (Verdict::Undecided, format!("{}, though no one graph held it up", run.message))
        }
        (Some(verdict), ..) => (verdict, run.message.clone()),
        (None, Some((verdict, message)), _) => (*verdict, message.clone()),
        // This holds for the edge cases too, although `return []` is right where the start is a goal.
        (None, None, Some(_)) if is_stub => {
            (Verdict::Missing, "the function expands no state on any graph, so it is not written yet".to_owned())
        }
        (None, None, Some(TrialObservation { failure: Some(failure), .. })) => match &failure.message {
            message if failure.keeps_state => {
                let cause =
                    "It passes this graph when that is its first call, so it keeps state from one call to the next";
                (failure.verdict, format!("{message}. {cause}"))
            }
            message if solves_boards && (always_crashes || failure.verdict == Verdict::Undecided) => (
                Verdict::Undecided,
                format!("{message}. It solves the boards, so it may be written for one game alone"),
            ),
            message => (failure.verdict, message.clone()),
        },
        (None, None, Some(trials)) => (Verdict::Passed, format!("right on all {}", grouped(trials.graphs, "graph"))),
        (None, None, None) => (Verdict::Undecided, "the run's record has no trials; `grade run` repeats it".to_owned()),
    }
}
