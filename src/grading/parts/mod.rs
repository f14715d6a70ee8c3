//! Judges how a program searched, and its heuristic, from what its run recorded.
//!
//! Nothing here solves, reads a file or looks at a clock, so the students' checker can use all of it.

mod bands;
mod claims;
mod harness_report;
pub(crate) mod model;
mod order;
mod progress;
pub(crate) mod test_cases;
pub(crate) mod trials;

pub(crate) use claims::{LevelRun, compare_levels};
pub(crate) use harness_report::{HarnessOutput, read_report};
pub(crate) use trials::read_trials;

use super::choice::Judged;
use super::{Attempt, Judge, Judgement, Work};
use crate::assignment::{Assignment, Count, ExpansionLimits, Malformed, Part, Property, Task};
use crate::base::{Diagnostic, Points};
use crate::games::puzzle::Replay;
use crate::report::search_checks::{
    Counterexample, CounterexampleState, Coverage, HeuristicObservation, Observation, Witness, grouped,
};
use crate::report::{Ending, Finding, Run, Tone, Verdict};

/// All that a verdict on a part depends on, besides the answer and the run.
#[derive(Clone, Copy)]
struct PartRules<'a> {
    judge: Judge<'a>,
    part: &'a Part,
    limits: &'a ExpansionLimits,
}

/// Completes the judgement of a task with what its part asks besides a plan: the order of expansion, the
/// heuristic, the bands. `run` is how the student's program fared, if one was run.
pub(crate) fn review(judge: Judge<'_>, run: Option<&Run>, limits: &ExpansionLimits, judged: &mut Judged<'_>) {
    let finished = run.filter(|run| run.ending == Ending::Finished);
    let rules = judge.task.part.as_deref().map(|part| PartRules { judge, part, limits });
    if let Some(judgement) = finished.zip(rules).and_then(|(run, rules)| without_plan(rules, &run.observation)) {
        *judged = Judged { attempt: None, judgement, is_contested: false };
    } else if let Some((attempt, rules)) = judged.attempt.as_ref().zip(rules) {
        review_plan(rules, attempt, finished, &mut judged.judgement);
    }
    add_warnings(run, &mut judged.judgement);
}

/// The result of a trial or of tests. `run` is how the program fared, or why there is no run, and `levels` are the
/// part's runs.
pub(crate) fn judge_without_board<'a>(
    assignment: &Assignment,
    task: &Task,
    run: Result<&Run, (Verdict, &str)>,
    levels: impl Iterator<Item = LevelRun<'a>>,
) -> Judgement {
    let mut judgement = match run {
        Ok(run) if task.trial().is_some() => trials::judge(task, run, levels),
        Ok(run) => test_cases::judge(task, run),
        Err((verdict, why)) => in_one_sentence(task, verdict, why),
    };
    let is_open =
        assignment.origin.as_ref().and_then(|(_, spec)| spec.malformed).unwrap_or_default() == Malformed::Open;
    if is_open && task.trial().is_some() && judgement.result.verdict == Verdict::Malformed {
        judgement.result.score = None;
    }
    judgement.result.run = run.ok().cloned();
    add_warnings(run.ok(), &mut judgement);
    judgement
}

fn in_one_sentence(task: &Task, verdict: Verdict, message: &str) -> Judgement {
    Judgement::new(task, verdict, Finding::new(Tone::Verdict, Diagnostic::new(message)))
}

fn add_warnings(run: Option<&Run>, judgement: &mut Judgement) {
    for warning in run.iter().flat_map(|run| &run.observation.warnings) {
        judgement.warn(Diagnostic::new(warning));
    }
}

/// The result of a heuristic or a model, or of a function that returned no plan.
fn without_plan(rules: PartRules<'_>, observation: &Observation) -> Option<Judgement> {
    let PartRules { judge, part, .. } = rules;
    if let Some((verdict, message)) = &observation.failure {
        return Some(judge.without_answer(*verdict, None, message.clone()));
    }
    if let Some(model) = &observation.model {
        return Some(model::judge(judge, model));
    }
    let heuristic = observation.heuristic.as_ref().filter(|_| part.is_heuristic())?;
    let mut judgement = judge.without_answer(Verdict::Passed, None, summary(part, heuristic));
    judgement.result.digest.clone_from(&heuristic.digest);
    check_heuristic(judge, part, heuristic, &mut judgement);
    if let Some(count) = heuristic.expanded {
        bands::apply(rules, bands::Counted::OurSearch, count, &mut judgement);
    }
    Some(judgement)
}

fn review_plan(rules: PartRules<'_>, attempt: &Attempt<'_>, run: Option<&Run>, judgement: &mut Judgement) {
    let PartRules { judge, part, .. } = rules;
    let search = run.and_then(|run| run.observation.search.as_ref());
    if let (Some(search), Work::Claim(_)) = (search, &attempt.work) {
        claims::review(judge, search, judgement);
    }
    if let Some(pattern) = &part.extract_expanded {
        let texts = [attempt.text.text, run.map_or("", |run| &run.stderr)];
        return bands::apply_reported(rules, &pattern.0, texts, judgement);
    }
    let Some(search) = search else {
        let needs_run =
            part.order.is_some() || part.model.is_some() || !part.expanded.is_empty() || !part.required().is_empty();
        if needs_run && judgement.result.verdict.passes() {
            overrule(judgement, Verdict::Undecided, "but this part is about the program, which `grade run` must run");
        }
        return;
    };
    judgement.result.expanded = Some(search.expanded);
    if let Some(order) = part.order.filter(|_| judgement.result.verdict.passes()) {
        if let Some(witness) = &search.wrong_order {
            refute(judge, Verdict::WrongOrder, witness, judgement);
        } else if let Some(witness) = &search.unsettled_order {
            refute(judge, Verdict::Undecided, witness, judgement);
            let unless = ". That is right only if no goal can be reached from the waiting state, which is unsettled";
            append(judgement, unless);
        } else if !search.is_searched {
            let why = format!("but no {} search found it: {UNSEARCHED}", order.name());
            overrule(judgement, Verdict::WrongOrder, &why);
        }
    }
    if let Some(heuristic) = run.and_then(|run| run.observation.heuristic.as_ref()) {
        check_heuristic(judge, part, heuristic, judgement);
    }
    if search.is_searched {
        bands::apply(rules, bands::Counted::Harness, Count::Exactly(search.expanded), judgement);
    } else if !part.expanded.is_empty() && judgement.result.verdict.passes() {
        append(judgement, &format!(", but {UNSEARCHED}"));
        let result = &mut judgement.result;
        (result.score, result.scoring) =
            (Some(Points::ZERO), Some("a plan that was not searched for earns no band".to_owned()));
    }
}

const UNSEARCHED: &str = "its states never came from `problem.successors`";

/// What a heuristic that passes was found to be, and on how many states.
fn summary(part: &Part, heuristic: &HeuristicObservation) -> String {
    let has = |property| part.required().contains(&property);
    let (states, actions) = (grouped(heuristic.states, "state"), grouped(heuristic.actions, "action"));
    match (heuristic.coverage, has(Property::Admissible), has(Property::Consistent)) {
        (_, false, false) => "the heuristic gives estimates".to_owned(),
        (Coverage::SpotCheck, ..) => format!("no fault in a spot check of {states}; the staff's check is fuller"),
        (Coverage::All, true, true) => format!("admissible and consistent on all {states}"),
        (Coverage::All, true, false) => format!("admissible on all {states}"),
        (Coverage::All, false, true) => format!("consistent on all {states}"),
        (Coverage::Sample, true, true) => format!("admissible on a sample of {states}, and consistent on {actions}"),
        (Coverage::Sample, true, false) => format!("admissible on a sample of {states}"),
        (Coverage::Sample, false, true) => format!("consistent on a sample of {actions}"),
    }
}

fn check_heuristic(judge: Judge<'_>, part: &Part, heuristic: &HeuristicObservation, judgement: &mut Judgement) {
    judgement.result.plot.clone_from(&heuristic.plot);
    if !judgement.result.verdict.passes() {
        return;
    }
    let checks = [
        (Property::Admissible, Verdict::Inadmissible, &heuristic.overestimate),
        (Property::Consistent, Verdict::Inconsistent, &heuristic.inconsistency),
    ];
    for (_, verdict, fault) in checks.into_iter().filter(|(property, ..)| part.required().contains(property)) {
        if let Some(witness) = heuristic.invalid.as_ref().or(fault.as_ref()) {
            return refute(judge, verdict, witness, judgement);
        }
    }
    if heuristic.states == 0 && part.required().contains(&Property::Admissible) {
        let message = "grade knows the true distance of no state of this level, so it cannot tell if h is admissible";
        replace_verdict(judgement, Verdict::Undecided, message.to_owned());
    }
}

/// Fails the result, and draws the witness's boards.
fn refute(judge: Judge<'_>, verdict: Verdict, witness: &Witness, judgement: &mut Judgement) {
    replace_verdict(judgement, verdict, witness.message.clone());
    let mut states = Vec::new();
    for (place, state) in witness.states.iter().enumerate() {
        let Some(steps) = judge.level.puzzle.action_set().read_codes(&state.path) else { continue };
        let scene = Replay::strict(&*judge.level.puzzle, &steps).position.scene();
        states.push(CounterexampleState { board: scene.aligned_rows(), h: state.h, distance: state.distance });
        match judgement.findings.first_mut().filter(|_| place == 0) {
            Some(first) => first.scene = Some(scene),
            None => {
                let finding = Finding::new(Tone::Note, Diagnostic::new(&state.caption)).showing(scene);
                judgement.findings.insert(place.min(judgement.findings.len()), finding);
            }
        }
    }
    let Witness { action, cost, expansion, .. } = witness;
    judgement.result.counterexample =
        Some(Counterexample { states, action: action.clone(), cost: *cost, expansion: *expansion, graph: None });
}

/// For a verdict that earns nothing, or leaves the mark open.
fn replace_verdict(judgement: &mut Judgement, verdict: Verdict, message: String) {
    let result = &mut judgement.result;
    (result.verdict, result.scoring, result.provisional) = (verdict, None, false);
    result.score = (verdict != Verdict::Undecided).then_some(Points::ZERO);
    if let Some(first) = judgement.findings.first_mut() {
        first.diagnostic.message.clone_from(&message);
    }
    result.message = message;
}

/// Replaces the verdict, and goes on with its sentence.
fn overrule(judgement: &mut Judgement, verdict: Verdict, why: &str) {
    let message = format!("{}, {why}", judgement.result.message);
    replace_verdict(judgement, verdict, message);
}

fn append(judgement: &mut Judgement, words: &str) {
    judgement.result.message += words;
    if let Some(first) = judgement.findings.first_mut() {
        first.diagnostic.message += words;
    }
}
