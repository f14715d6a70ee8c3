//! A student's `report.html`.

use askama::Template;

use super::plot::Plot;
use super::{PLAYER_SCRIPT, PLAYER_STYLE, budget, packed, rendered};
use crate::base::{Diagnostic, Points};
use crate::report::render::board::{self, Viewport};
use crate::report::render::level_view::{LevelView, arithmetic, sentence};
use crate::report::render::student::{heading, lateness, other_notes, subtotal};
use crate::report::render::svg::SPRITES;
use crate::report::render::{Paint, finding};
use crate::report::{Comparison, DiffLine, LevelFeedback, Run, StudentReport, TraceKind};

/// The traces get what the text leaves of this, which keeps a page under 2 MB.
const MAX_BYTES: usize = 1_950_000;
/// Past this much text, each level keeps only its verdict and its traces.
const MAX_TEXT: usize = 900_000;
/// What the tags around one level's traces take, at most.
const TRACE_TAGS: usize = 64;
const MAX_DIFF_LINES: usize = 240;

#[derive(Template)]
#[template(path = "student.html", config = "src/report/render/html/askama.toml")]
struct Page<'a> {
    report: &'a StudentReport,
    parts: Vec<PartSection<'a>>,
    style: &'a str,
    /// Empty if there is nothing to draw.
    script: String,
    is_brief: bool,
}

struct PartSection<'a> {
    id: Option<&'a str>,
    subtotal: String,
    /// Set for a rubric, whose rows share one card.
    remarks: Option<Vec<String>>,
    levels: Vec<Section<'a>>,
}

struct Section<'a> {
    /// Its place in the report, from 1, which the class page links to.
    number: usize,
    feedback: &'a LevelFeedback,
    view: LevelView,
    plot: Option<Plot>,
    traces: Option<String>,
}

pub(crate) fn page(report: &StudentReport) -> Result<String, Diagnostic> {
    let mut numbers = 1..;
    let mut section = |feedback| Section::new(numbers.next().unwrap_or_default(), feedback);
    let parts = report.parts().map(|part| PartSection {
        id: heading(&part),
        subtotal: subtotal(&part),
        remarks: part.is_marked_by_hand().then(|| part.remarks()),
        levels: part.levels.iter().map(&mut section).collect(),
    });
    let traces: Vec<_> = report.levels.iter().map(|level| &level.traces[..]).collect();
    let script = match traces.iter().all(|traces| traces.is_empty()) {
        true => String::new(),
        false => PLAYER_SCRIPT.clone() + &packed(&[include_str!("assets/report.js")]),
    };
    let mut page = Page { report, parts: parts.collect(), style: &PLAYER_STYLE, script, is_brief: false };
    // Nearly every page fits at the first try.
    page.load(budget::fitted(&traces, MAX_BYTES));
    let html = rendered(&page)?;
    if html.len() <= MAX_BYTES {
        return Ok(html);
    }
    page.load(vec![None; traces.len()]);
    page.is_brief = rendered(&page)?.len() > MAX_TEXT;
    let room = MAX_BYTES.saturating_sub(rendered(&page)?.len() + TRACE_TAGS * traces.len());
    page.load(budget::fitted(&traces, room));
    rendered(&page)
}

impl Page<'_> {
    fn load(&mut self, traces: Vec<Option<String>>) {
        let levels = self.parts.iter_mut().flat_map(|part| &mut part.levels);
        levels.zip(traces).for_each(|(level, traces)| level.traces = traces);
    }

    fn name(&self) -> &str {
        self.report.name.as_deref().unwrap_or(&self.report.student)
    }

    fn has_runs(&self) -> bool {
        self.report.levels.iter().any(|level| level.answer.run.is_some())
    }

    fn has_expansions(&self) -> bool {
        self.report.levels.iter().any(|level| level.answer.expanded.is_some())
    }

    fn has_self_reported(&self) -> bool {
        self.report.levels.iter().any(|level| level.answer.self_reported)
    }

    fn is_provisional(&self) -> bool {
        self.report.levels.iter().any(|level| level.answer.provisional)
    }

    fn has_penalty(&self) -> bool {
        self.report.total.penalty > Points::ZERO
    }

    /// The sum of the levels' scores, if all are decided.
    fn sum(&self) -> Option<Points> {
        self.report.levels.iter().map(|level| level.score).sum()
    }
}

impl<'a> Section<'a> {
    fn new(number: usize, feedback: &'a LevelFeedback) -> Self {
        let plot = feedback.explanation.plot.as_ref().and_then(Plot::of);
        Self { number, feedback, view: LevelView::without_traces(feedback), plot, traces: None }
    }

    /// How the score came about.
    fn rule(&self) -> String {
        let rule = match (&self.feedback.scoring, self.feedback.score) {
            (Some(how), _) => how,
            _ if self.feedback.excused => "left out of the total",
            (None, Some(_)) if self.feedback.manual.is_some() && self.feedback.by_hand => "marked by hand",
            (None, None) if self.feedback.is_settled => "the instructor decided the total",
            (None, None) => "waits for the instructor",
            (None, Some(score)) if score == self.feedback.max_score => "full points",
            (None, Some(Points::ZERO)) => "no points",
            // A hidden level keeps its reasons.
            (None, Some(_)) => "part of the points",
        };
        arithmetic(rule)
    }

    fn best(&self) -> Option<u64> {
        let LevelFeedback { answer, explanation, .. } = self.feedback;
        // A heuristic alone has no plan to compare.
        answer.optimum.or(answer.best_known).filter(|_| answer.cost.is_some() || explanation.plot.is_none())
    }

    fn figures(&self) -> Option<String> {
        self.feedback.answer.run.as_ref().and_then(Run::figures)
    }

    fn stderr(&self) -> Vec<String> {
        let text = self.feedback.answer.run.as_ref().map_or("", |run| run.stderr.trim_end());
        text.lines().map(|line| line.replace('\t', "    ")).collect()
    }

    /// A counterexample's steps and graph, as the text report has them.
    fn graph_in_text(&self) -> Vec<String> {
        let examples = self.feedback.explanation.counterexample.iter().flat_map(|it| &it.graph);
        examples.map(finding::graph_example).collect::<String>().lines().map(str::to_owned).collect()
    }

    /// A replay that shows no loss of marks is folded away.
    fn is_folded(&self) -> bool {
        let LevelFeedback { verdict, score, max_score, .. } = *self.feedback;
        verdict.is_best() || (verdict.passes() && score == Some(max_score))
    }

    /// What the summary of a folded replay says.
    fn replay_label(&self) -> &'static str {
        let has_plan =
            self.feedback.traces.iter().any(|trace| matches!(trace.kind, TraceKind::Moves | TraceKind::Marks));
        match (has_plan, self.feedback.traces.iter().any(|trace| trace.kind == TraceKind::Search)) {
            (true, true) => "Watch your plan, and see where your search went",
            (true, false) => "Watch your plan",
            (false, _) => "See the board",
        }
    }

    /// The board in characters, for a reader whose scripts are blocked.
    fn plain_board(&self) -> Vec<String> {
        let LevelFeedback { findings, traces, .. } = self.feedback;
        let scene =
            findings.iter().find_map(|finding| finding.scene.as_ref()).or(traces.first().map(|trace| &trace.start));
        scene.map(|scene| board::lines(scene, Viewport::MESSAGE, Paint::Plain)).unwrap_or_default()
    }
}

/// A comparison's lines, each with its class.
fn chips(comparison: &Comparison) -> Vec<(&'static str, String)> {
    let chip = |line: &DiffLine| match line {
        DiffLine::Same { old, step, .. } => ("same", format!("{old} {step}")),
        DiffLine::Removed { old, step } => ("bad", format!("− {old} {step}")),
        DiffLine::Added { new, step } => ("good", format!("+ {new} {step}")),
        DiffLine::Omitted { count } => ("gap", format!("… {count} more …")),
    };
    let rest = (comparison.lines.len() > MAX_DIFF_LINES)
        .then(|| ("gap", "… the rest is in this level's .diff file".to_owned()));
    comparison.lines.iter().take(MAX_DIFF_LINES).map(chip).chain(rest).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Diagnostic;
    use crate::report::search_checks::{HeuristicPlot, ReferenceSeries};
    use crate::report::{AnswerDetails, Ending, Explanation, Finding, Tone, Total, Verdict};

    fn report(levels: Vec<LevelFeedback>, warnings: usize) -> StudentReport {
        let finding = Finding::new(Tone::Warning, Diagnostic::new("a line was ignored ".repeat(20)));
        let level = |level| LevelFeedback { findings: vec![finding.clone(); warnings], ..level };
        let total = Total { score: levels.iter().map(|level| level.score).sum(), ..Total::default() };
        StudentReport { total, levels: levels.into_iter().map(level).collect(), ..StudentReport::default() }
    }

    #[test]
    fn a_run_and_a_provisional_score_are_shown() {
        let run = Run {
            ending: Ending::Crashed,
            message: String::new(),
            cpu_seconds: 0.25,
            peak_megabytes: 12.0,
            stderr: "Traceback:\n\tin <module>\u{1b}[2J\n".to_owned(),
            denied: Vec::new(),
            observation: Box::default(),
        };
        let score = Some(Points::whole(5));
        let crashed = LevelFeedback {
            verdict: Verdict::Crashed,
            score,
            answer: AnswerDetails { run: Some(run), ..AnswerDetails::default() },
            ..LevelFeedback::default()
        };
        let unproved = LevelFeedback {
            verdict: Verdict::Unproved,
            score,
            answer: AnswerDetails { provisional: true, ..AnswerDetails::default() },
            ..LevelFeedback::default()
        };
        let html = page(&report(vec![crashed, unproved], 0)).unwrap();
        for expected in [
            "0.25 s, 12 MB",
            "<details open>",
            "Traceback:\n    in &#60;module&#62;\\u{1b}[2J\n",
            "<small>provisional</small>",
        ] {
            assert!(html.contains(expected), "no {expected} in {html}");
        }
    }

    #[test]
    fn a_heuristic_is_plotted_and_a_self_reported_count_is_labelled() {
        let plot = HeuristicPlot {
            states: 9,
            is_exhaustive: true,
            distances: vec![0, 1, 2],
            least: [0.0, 1.0, 1.0].map(Some).into(),
            mean: [0.0, 1.0, 2.0].map(Some).into(),
            most: [0.0, 1.0, 4.0].map(Some).into(),
            left_out: 0,
            infinite_at: Vec::new(),
            references: vec![ReferenceSeries { name: "linear-conflict".to_owned(), mean: vec![0.0, 1.0, 1.0] }],
        };
        let level = LevelFeedback {
            answer: AnswerDetails { expanded: Some(120), self_reported: true, ..AnswerDetails::default() },
            explanation: Explanation { plot: Some(plot), ..Explanation::default() },
            ..LevelFeedback::default()
        };
        let html = page(&report(vec![level], 0)).unwrap();
        for expected in [
            "expanded 120 states (self-reported)",
            "all 9 states",
            "Our linear conflict",
            // The estimate of 4 sets the height, so the true distance of 2 is half way up.
            r#"class="exact" points="46.0,258.0 408.0,135.0""#,
            r#"class="over" cx="408.0" cy="12.0""#,
        ] {
            assert!(html.contains(expected), "no {expected} in {html}");
        }
    }

    #[test]
    fn text_alone_does_not_take_a_page_past_its_limit() {
        let html = page(&report(vec![LevelFeedback::default(); 300], 20)).unwrap();
        assert!(html.len() < MAX_BYTES && html.contains("cut short") && html.contains("level-300"));
    }
}
