//! The findings and boards behind a result, as far as the simulator alone gives them.

use crate::assignment::Feedback;
use crate::base::{Sorting, catch_panic};
use crate::games::puzzle::{MistakeKind, Scene};
use crate::grading::analysis::trace;
use crate::grading::parts::model::Sequence;
use crate::grading::{Attempt, Judge, Judgement};
use crate::report::search_checks::CounterexampleState;
use crate::report::{Annotation, AnnotationKind, Comparison, Finding, LevelResult, Tone, Trace, Verdict};

/// Where feedback will be shown. Only a page can play traces, so only a page pays for them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Medium {
    Text,
    Page,
}

/// What explains a result, kept until its score is final.
#[derive(Clone, Default)]
pub(crate) struct Evidence {
    pub(super) findings: Vec<Finding>,
    pub(super) comparison: Option<Comparison>,
    pub(super) traces: Vec<Trace>,
    pub(super) goal: Option<Scene>,
}

impl Evidence {
    /// Gathers only what will be shown, since traces are slow to make. It holds no part of a solution.
    pub(crate) fn of_replay(
        judge: Judge<'_>,
        attempt: Option<&Attempt<'_>>,
        judgement: &Judgement,
        feedback: Feedback,
        medium: Medium,
    ) -> Self {
        if judge.task.hidden {
            return Self::default();
        }
        if feedback == Feedback::Verdict {
            let findings =
                judgement.findings.iter().filter(|finding| matches!(finding.tone, Tone::Verdict | Tone::Warning));
            let findings = findings.map(|finding| Finding { scene: None, ..finding.clone() });
            return Self { findings: findings.collect(), ..Self::default() };
        }
        let mut findings = in_order_of_importance(judgement);
        if let Some((first, attempt)) = findings.first_mut().zip(attempt) {
            // A bug in drawing leaves the finding as the verdict made it.
            let _ = catch_panic(|| show_every_mark(first, attempt));
        }
        let result = &judgement.result;
        if let Some(fault) = result.run.as_ref().and_then(|run| run.observation.model.as_ref()?.fault.as_ref()) {
            return Self::of_model(Sequence::of(&*judge.level.puzzle, fault), &fault.what, findings, feedback, medium);
        }
        let mut traces = match medium {
            Medium::Page => catch_panic(|| traces(judge, attempt, result, &findings)).unwrap_or_default(),
            Medium::Text => Vec::new(),
        };
        traces.extend(own_search(judge, result).filter(|_| medium == Medium::Page));
        let goal = (result.verdict == Verdict::Incomplete).then(|| judge.level.puzzle.goal()).flatten();
        Self { findings, comparison: None, traces, goal }
    }

    /// A sequence that solves the level is shown only where a solution may be.
    fn of_model(
        sequence: Sequence<'_>,
        what: &str,
        mut findings: Vec<Finding>,
        feedback: Feedback,
        medium: Medium,
    ) -> Self {
        let is_withheld = sequence.solves() && feedback < Feedback::Full;
        if let Some(first) = findings.first_mut().filter(|_| sequence.solves() && !is_withheld) {
            first.details.push(format!("that is the board {}", sequence.in_words()));
        }
        let trace = match findings.first().and_then(|first| first.scene.clone()) {
            _ if medium == Medium::Text => None,
            Some(scene) if is_withheld => Some(Trace::picture("where your model differs", scene)),
            _ => catch_panic(|| sequence.trace(what)).ok(),
        };
        Self { findings, traces: trace.into_iter().collect(), ..Self::default() }
    }
}

/// Whether the result is about a heuristic, a model or an order of expansion, so that no plan is at fault.
pub(super) fn is_about_search(judge: Judge<'_>, result: &LevelResult) -> bool {
    result.verdict == Verdict::WrongOrder
        || judge.task.part.as_ref().is_some_and(|part| part.is_heuristic() || part.model.is_some())
}

/// What cost the points comes first: the verdict, then what to change.
fn in_order_of_importance(Judgement { result, findings, .. }: &Judgement) -> Vec<Finding> {
    // A plan that works under another convention has no wasted or fatal step of its own.
    let is_misread =
        result.hints.iter().any(|hint| !matches!(hint.kind, MistakeKind::OneMoveShort | MistakeKind::OtherMetric));
    let is_relevant = |finding: &&Finding| !(is_misread && matches!(finding.tone, Tone::Waste | Tone::Fatal));
    let mut findings: Vec<Finding> = findings.iter().filter(is_relevant).cloned().collect();
    let rank = |finding: &Finding| match finding.tone {
        Tone::Hint => 0,
        Tone::Verdict | Tone::Case | Tone::Note => 1,
        Tone::Fatal => 2,
        Tone::Waste if result.cost.is_some() => 2,
        Tone::Warning => 3,
        Tone::Waste => 4,
    };
    if let Some((_, rest)) = findings.split_first_mut() {
        rest.order_by_key(rank);
    }
    findings
}

/// Beside the illegal marks, the student needs to see what the answer leaves undone.
fn show_every_mark(verdict: &mut Finding, attempt: &Attempt<'_>) {
    let Some(replay) = attempt.replay().filter(|replay| !replay.illegal_marks().is_empty()) else {
        return;
    };
    let position = &replay.position;
    let mut cells: Vec<usize> = replay.violations.iter().flat_map(|illegal| illegal.violation.cells.clone()).collect();
    if !position.is_solved() {
        let shortfall = position.shortfall();
        verdict.details.push(format!("the plan also leaves {}", shortfall.message));
        cells.extend(shortfall.cells);
    }
    verdict.scene = Some(position.scene().marking(cells));
}

fn traces(judge: Judge<'_>, attempt: Option<&Attempt<'_>>, result: &LevelResult, findings: &[Finding]) -> Vec<Trace> {
    let puzzle = &*judge.level.puzzle;
    let played = attempt.and_then(|attempt| Some((attempt.steps(), attempt.replay()?)));
    let mut traces = match played.filter(|(steps, _)| !steps.is_empty()) {
        _ if result.verdict == Verdict::WrongOrder => return counterexample(result, findings),
        _ if result.counterexample.is_some() => counterexample(result, findings),
        _ if is_about_search(judge, result) => return Vec::new(),
        Some(played) => {
            vec![trace::record((puzzle, judge.level.max_length), "your plan", played, turning_points(findings))]
        }
        None => vec![Trace::picture("the level", puzzle.start().scene())],
    };
    traces.extend(puzzle.goal().map(|goal| Trace::picture("the goal", goal)));
    traces
}

fn own_search(judge: Judge<'_>, result: &LevelResult) -> Option<Trace> {
    let search = result.run.as_ref()?.observation.search.as_ref()?;
    let cells: Vec<u32> = search.cells.split(' ').map(|cell| cell.parse().ok()).collect::<Option<_>>()?;
    Some(Trace::search("your search", judge.level.puzzle.start().scene(), &cells, search.expanded))
}

/// Each state has a finding with its board.
fn counterexample(result: &LevelResult, findings: &[Finding]) -> Vec<Trace> {
    let Some(example) = &result.counterexample else { return Vec::new() };
    let title = |place: usize, state: &CounterexampleState| {
        let role = match (example.expansion, &example.action, place) {
            (Some(number), _, 0) => Some(format!("expansion {number}")),
            (Some(_), ..) => Some("due before it".to_owned()),
            (None, Some(_), 0) => Some("before".to_owned()),
            (None, Some(action), _) => Some(format!("after {action}")),
            (None, None, _) => None,
        };
        let estimate = state.h.map(|h| format!("h = {}", (h * 1000.0).round() / 1000.0));
        let distance = state.distance.map(|distance| format!("true distance {distance}"));
        let figures: Vec<String> = [estimate, distance].into_iter().flatten().collect();
        let role = role.unwrap_or_else(|| "this board".to_owned());
        if figures.is_empty() { role } else { format!("{role}: {}", figures.join(", ")) }
    };
    let scenes = findings.iter().filter_map(|finding| finding.scene.clone());
    let titles = example.states.iter().enumerate().map(|(place, state)| title(place, state));
    titles.zip(scenes).map(|(title, scene)| Trace::picture(title, scene)).collect()
}

/// The wasted and the fatal step, for the timeline. Their findings say the rest.
fn turning_points(findings: &[Finding]) -> Vec<Annotation> {
    let annotation = |finding: &Finding| {
        let (kind, message) = match finding.tone {
            Tone::Waste => (AnnotationKind::Waste, "the optimum is lost here"),
            Tone::Fatal => (AnnotationKind::Fatal, "no solution is left from here"),
            _ => return None,
        };
        let cells = finding.scene.as_ref()?.marked.clone();
        Some(Annotation { kind, step: finding.step?, message: message.to_owned(), cells })
    };
    findings.iter().filter_map(annotation).collect()
}
