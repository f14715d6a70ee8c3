//! What a student is shown of their results. This is the only place that decides it.

mod evidence;
mod file_names;
mod graph_example;

pub(crate) use evidence::{Evidence, Medium};

use crate::assignment::{Assignment, Feedback, Task};
use crate::base::Diagnostic;
use crate::grading::Judgement;
use crate::intake::Submission;
use crate::report::{
    AnswerDetails, Explanation, Finding, LevelFeedback, LevelResult, Run, StudentReport, StudentResult, Tone, Total,
    Verdict,
};
use file_names::FileNames;

cfg_if::cfg_if! {
    if #[cfg(not(target_family = "wasm"))] {
        mod reference;

        pub(crate) use reference::evidence;
    }
}

/// A student's report, from their final result. `evidence` has an item for each task.
pub(crate) fn report(
    assignment: &Assignment,
    result: &StudentResult,
    evidence: Vec<Evidence>,
    submission: &Submission,
) -> StudentReport {
    let names = FileNames::of(submission);
    let is_total_given = result.excused || result.manual.is_some();
    let levels = assignment.tasks.iter().zip(&result.results).zip(evidence).map(|((task, result), evidence)| {
        let mut shown = level(task, assignment.feedback, result, evidence);
        shown.is_settled |= is_total_given;
        names.apply(&mut shown);
        shown
    });
    StudentReport {
        heading: assignment.heading().to_owned(),
        student: result.student.clone(),
        name: result.name.clone(),
        folder: result.folder.clone(),
        submitted: result.submitted.as_deref().and_then(|stamp| time_in_words(stamp, assignment)),
        late: result.late.clone(),
        work_code: result.work_code(),
        total: Total {
            raw_score: result.raw_score,
            penalty: result.penalty,
            score: result.score,
            max_score: result.max_score,
            excused: result.excused,
            is_manual: result.manual.is_some(),
        },
        is_competition: assignment.is_competition(),
        is_preview: false,
        notes: result.notes.iter().map(|note| names.in_text(note)).collect(),
        levels: levels.collect(),
    }
}

/// In the zone of the deadline, if the assignment has one.
fn time_in_words(stamp: &str, assignment: &Assignment) -> Option<String> {
    const FORMAT: &str = "%A %-d %B %Y, %H:%M";
    Some(match (stamp.parse::<jiff::Timestamp>(), &assignment.deadline) {
        (Ok(instant), Some(deadline)) => deadline.due.in_words(instant),
        (Ok(instant), None) => format!("{} UTC", instant.strftime(FORMAT)),
        (Err(_), _) => stamp.parse::<jiff::civil::DateTime>().ok()?.strftime(FORMAT).to_string(),
    })
}

/// The plans of one `grade check`, as if they were a whole submission.
pub(crate) fn check_report(student: Option<String>, levels: Vec<LevelFeedback>) -> StudentReport {
    let score = levels.iter().map(|level| level.score).sum();
    let max_score = levels.iter().map(|level| level.max_score).sum();
    StudentReport {
        heading: "grade check".to_owned(),
        student: student.unwrap_or_else(|| "plans".to_owned()),
        total: Total { raw_score: score, score, max_score, ..Total::default() },
        levels,
        ..StudentReport::default()
    }
}

/// What explains a result that has no board. A trial's graph is no secret, but it is withheld where all reasons are.
pub(crate) fn evidence_without_board(judgement: &Judgement, feedback: Feedback, medium: Medium) -> Evidence {
    let example = judgement.result.counterexample.as_ref().and_then(|it| it.graph.as_ref());
    let example = example.filter(|_| feedback > Feedback::Verdict && medium == Medium::Page);
    let what_happened = judgement.result.message.split_once(", ").unwrap_or_default().1;
    let traces = example.map(|example| graph_example::traces(example, what_happened)).unwrap_or_default();
    Evidence { findings: judgement.findings.clone(), traces, ..Evidence::default() }
}

/// What the student may see of one final result.
pub(crate) fn level(task: &Task, feedback: Feedback, result: &LevelResult, evidence: Evidence) -> LevelFeedback {
    let is_overridden = result.manual.is_some() || result.excused;
    let mut shown = LevelFeedback {
        level: result.level.clone(),
        part: result.part.clone(),
        game: result.game.clone(),
        verdict: result.verdict,
        message: match (task.hidden && !result.by_hand, task.has_board()) {
            (true, true) => "this level is hidden".to_owned(),
            (true, false) => "this part is hidden".to_owned(),
            (false, _) => result.message.clone(),
        },
        by_hand: result.by_hand,
        score: result.score,
        max_score: result.max_score,
        // An override's reason is the instructor's word to the student. Other arithmetic would give away a cost.
        scoring: result.scoring.clone().filter(|_| !task.hidden || is_overridden),
        manual: result.manual.clone(),
        excused: result.excused,
        is_settled: result.score.is_some(),
        ..LevelFeedback::default()
    };
    if !task.hidden {
        shown.answer = AnswerDetails {
            file: result.file.clone(),
            file_name: result.file.clone(),
            cost: result.cost,
            optimum: result.optimum,
            best_known: result.best_known,
            lower_bound: result.lower_bound,
            provisional: result.provisional,
            step: result.step,
            line: result.line,
            column: result.column,
            warnings: result.warnings.clone(),
            digest: result.digest.clone(),
            run: result.run.clone().map(|run| Run { observation: Box::default(), ..run }),
            // What a search does under a refuted heuristic says nothing.
            expanded: result.expanded.filter(|_| result.cost.is_some() || result.verdict != Verdict::Inadmissible),
            self_reported: result.self_reported,
            cases: result.cases.clone(),
        };
        Evidence { findings: shown.findings, comparison: shown.comparison, traces: shown.traces, goal: shown.goal } =
            evidence;
    }
    if !task.hidden && feedback > Feedback::Verdict {
        shown.explanation = Explanation {
            first_waste: result.first_waste,
            first_fatal: result.first_fatal,
            analysis: result.analysis.clone(),
            hints: result.hints.clone(),
            counterexample: result.counterexample.clone(),
            plot: result.plot.clone(),
        };
    }
    if result.by_hand {
        // A comment may have several lines.
        let mut lines = shown.message.lines().filter(|line| !line.trim().is_empty()).map(str::to_owned);
        let first = Finding::new(Tone::Verdict, Diagnostic::new(lines.next().unwrap_or_default()));
        shown.findings.push(first.with_details(lines.collect()));
    } else if shown.findings.is_empty() {
        let diagnostic = Diagnostic { file: shown.answer.file.clone(), ..Diagnostic::new(&shown.message) };
        shown.findings.push(Finding::new(Tone::Verdict, diagnostic));
    }
    shown
}
