//! A student's own model of the rules, compared with the simulator action by action.
//!
//! The harness only takes the model along given actions and reports what it says. So no run holds our rules, and
//! the students' checker, which has all of this but `check`, judges as the staff do.

mod action_names;
mod difference;
mod walks;

use serde_json::Value;

use crate::assignment::Part;
use crate::base::Diagnostic;
use crate::games::puzzle::{Puzzle, Replay, Step};
use crate::grading::analysis::trace;
use crate::grading::{Judge, Judgement};
use crate::report::search_checks::{
    Counterexample, CounterexampleState, Coverage, ModelFault, ModelObservation, grouped,
};
use crate::report::{Annotation, AnnotationKind, Ending, Finding, Run, Tone, Trace, Verdict, digest_of};
use action_names::name_of;
use difference::{Comparison, Found};
use walks::{Answers, Walks};

cfg_if::cfg_if! {
    if #[cfg(not(target_family = "wasm"))] {
        mod check;

        pub(crate) use check::ModelCheck;
    }
}

/// Of a longer sequence, a sentence names only the end.
const MAX_NAMED: usize = 40;

/// Adds to the kit's `job` a few walks that need no search and give no solution away.
pub(crate) fn add_spot_check(job: &mut Value, puzzle: &dyn Puzzle) {
    let walks = Walks::random(puzzle);
    walks.add_to_job(job, puzzle, &walks.order(0..walks.len()));
}

/// Reads the report on the job of [`add_spot_check`]. `run` is how the harness's process ended.
pub(crate) fn read_spot_check(puzzle: &dyn Puzzle, part: &Part, report: &[u8], mut run: Run) -> Run {
    let (walks, mut best) = (Walks::random(puzzle), None);
    let Some(answers) = Answers::read(report, &mut run, &walks.order(0..walks.len())) else { return run };
    let can_finish = |steps: &[Step]| {
        let position = Replay::strict(puzzle, steps).position;
        position.dead_end().map(|_| false).or(position.is_solved().then_some(true))
    };
    let comparison = Comparison { puzzle, may_prune: part.may_prune == Some(true), can_finish: &can_finish };
    comparison.find_shortest((&walks, &answers), &mut |_, _| true, &mut best);
    let (states, changes_states) = (answers.visits.iter().flatten().count() as u64, answers.changes_states);
    let model =
        ModelObservation { states, coverage: Coverage::SpotCheck, fault: None, changes_states, cut_short: None };
    conclude(run, model, best)
}

fn conclude(mut run: Run, mut model: ModelObservation, best: Option<Found>) -> Run {
    if let Some(Found { fault, traceback, depth }) = best {
        run.stderr = traceback;
        match fault.verdict {
            Verdict::Undecided => return Run { ending: Ending::NotRun, message: fault.what, ..run },
            Verdict::Missing if depth == 0 => {
                run.observation.failure = Some((Verdict::Missing, fault.what));
                return run;
            }
            _ => model.fault = Some(fault),
        }
    }
    run.observation.model = Some(model);
    run
}

pub(super) fn judge(judge: Judge<'_>, model: &ModelObservation) -> Judgement {
    let (puzzle, states) = (&*judge.level.puzzle, grouped(model.states, "state"));
    let Some(fault) = &model.fault else {
        let message = match model.coverage {
            _ if model.cut_short.is_some() => format!("agrees with the rules on the first {states}"),
            Coverage::All => format!("agrees with the rules on all {states} that it reaches"),
            Coverage::Sample => format!("agrees with the rules on a sample of {states}"),
            Coverage::SpotCheck => format!("no fault in a spot check of {states}; the staff's check is fuller"),
        };
        let mut judgement = with_digest(judge.without_answer(Verdict::Passed, None, message));
        if let Some(why) = &model.cut_short {
            judgement.open_until_accepted(format!("{}, but on the rest {why}", judgement.result.message));
        }
        return judgement;
    };
    let sequence = Sequence::of(puzzle, fault);
    let place = if sequence.solves() { "on the board shown".to_owned() } else { sequence.in_words() };
    let mut judgement = judge.without_answer(fault.verdict, None, format!("{place} {}", fault.what));
    let mut position = Replay::strict(puzzle, &sequence.steps[..sequence.before]).position;
    let scene = position.scene();
    let states = vec![CounterexampleState { board: scene.aligned_rows(), h: None, distance: None }];
    let step = sequence.steps.get(sequence.before).copied();
    let action = step.map(|step| name_of(puzzle, step));
    judgement.result.counterexample = Some(Counterexample { states, action, ..Counterexample::default() });
    let cells = step.and_then(|step| position.apply(step).err()).map(|violation| violation.cells);
    let scene = scene.marking(cells.unwrap_or_default());
    judgement.findings.iter_mut().take(1).for_each(|first| first.scene = Some(scene.clone()));
    if model.changes_states {
        let hint = "listing the successors of a state changes that state. Copy it before you change it";
        judgement.findings.push(Finding::new(Tone::Hint, Diagnostic::new(hint)));
    }
    with_digest(judgement)
}

fn with_digest(mut judgement: Judgement) -> Judgement {
    judgement.result.digest = Some(digest_of(&judgement.result.message));
    judgement
}

/// The actions that show a fault.
pub(crate) struct Sequence<'a> {
    puzzle: &'a dyn Puzzle,
    steps: Vec<Step>,
    /// How many of them lead to the state. One more may follow, which the model has wrong there.
    before: usize,
}

impl<'a> Sequence<'a> {
    pub(crate) fn of(puzzle: &'a dyn Puzzle, fault: &ModelFault) -> Self {
        let read = |codes: &str| puzzle.action_set().read_codes(codes).unwrap_or_default();
        let path = read(&fault.path);
        Self { puzzle, before: path.len(), steps: [path, read(&fault.step)].concat() }
    }

    /// Whether showing it would show a solution.
    pub(crate) fn solves(&self) -> bool {
        self.before > 0 && Replay::strict(self.puzzle, &self.steps).first_solved.is_some_and(|steps| steps > 0)
    }

    /// `at the start`, or `after U, R`.
    pub(crate) fn in_words(&self) -> String {
        let named = &self.steps[self.before.saturating_sub(MAX_NAMED)..self.before];
        let names = named.iter().map(|&step| name_of(self.puzzle, step)).collect::<Vec<_>>().join(", ");
        match self.before {
            0 => "at the start".to_owned(),
            1..=MAX_NAMED => format!("after {names}"),
            count => format!("after {} that end in {names}", grouped(count as u64, "action")),
        }
    }

    /// Its replay under the rules, which opens at the fault.
    pub(crate) fn trace(&self, what: &str) -> Trace {
        let (replay, step) = (Replay::strict(self.puzzle, &self.steps), self.steps.len());
        let difference =
            Annotation { kind: AnnotationKind::Divergence, step, message: what.to_owned(), cells: Vec::new() };
        let annotations = Vec::from_iter((replay.violations.is_empty() && step > 0).then_some(difference));
        let mut trace =
            trace::record((self.puzzle, None), "where your model differs", (&self.steps, &replay), annotations);
        trace.annotations.retain(|annotation| annotation.kind != AnnotationKind::Unsolved);
        trace.opening = step;
        trace
    }
}
