//! The class's `index.html`.
//!
//! A large class has tens of thousands of cells but far fewer distinct results, so a cell holds only
//! its score and the number of a [`CellDetails`], from which the script sorts, filters and explains.

use std::collections::HashMap;
use std::ops::Range;

use askama::Template;
use serde::Serialize;

use super::{Badge, SHARED_STYLE, embedded, packed, rendered, spans};
use crate::base::yaml::word_for;
use crate::base::{Diagnostic, Points, Sorting, counted, shortened};
use crate::games::puzzle::MistakeKind;
use crate::report::render::badge::in_words;
use crate::report::render::class_table::optimum;
use crate::report::render::level_view::with_quotes;
use crate::report::{
    AssignmentReport, Case, CommonFailure, Convention, FileCopies, FileCopy, FileRecord, FileStatus, LevelResult,
    Overview, Standing, StandingCounts, StudentResult, Symptom, Verdict,
};

/// Rows laid out at first. The script shows more on request.
const FIRST_ROWS: usize = 100;
const FIRST_CASES: usize = 3;
const MAX_LISTED: usize = 1000;
/// Stands for a mark that the instructor's total has made needless.
const UNNEEDED: &str = "•";

#[derive(Template)]
#[template(path = "class.html", config = "src/report/render/html/askama.toml")]
struct Page<'a> {
    report: &'a AssignmentReport,
    overview: &'a Overview<'a>,
    rows: Vec<Row<'a>>,
    /// Each part's id, with the most points that it gives.
    parts: Vec<(&'a str, Points)>,
    cases: Vec<Case<'a>>,
    /// The students whose work only waits to be marked by hand.
    unmarked: Vec<Case<'a>>,
    copies: &'a FileCopies,
    details: String,
    style: &'a str,
    script: &'a str,
}

struct Row<'a> {
    submission: &'a StudentResult,
    total: Option<String>,
    penalty: Option<String>,
    /// The class and the text of each.
    subtotals: Vec<(&'static str, String)>,
    cells: Vec<Cell>,
}

struct Cell {
    class: &'static str,
    text: String,
    /// Its place among the page's [`CellDetails`].
    place: usize,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
struct CellDetails {
    /// As text, so that it can be hashed. Empty while it is open, or if excused.
    score: String,
    /// What the filter can ask for.
    tags: Vec<String>,
    text: String,
}

pub(crate) fn page(report: &AssignmentReport, copies: &FileCopies) -> Result<String, Diagnostic> {
    let overview = Overview::of(report);
    let (mut details, mut places) = (Vec::new(), HashMap::new());
    let column =
        |score: &dyn Fn(&StudentResult) -> Option<Points>| decimals(report.submissions.iter().filter_map(score));
    let (total_decimals, penalty_decimals) = (column(&|it| it.score), column(&|it| Some(it.penalty)));
    let decimals: Vec<_> = (0..report.levels.len()).map(|level| column(&|it| it.results[level].score)).collect();
    let parts = report.parts();
    let part_decimals: Vec<_> = parts.iter().map(|(_, places)| column(&|it| it.subtotal(places.clone()))).collect();
    let mut rows = Vec::new();
    for submission in report.students() {
        let cells = submission.results.iter().enumerate().map(|(level, result)| {
            let own = details_of(&overview, Symptom::of(level, result), submission, result);
            let place = *places.entry(own).or_insert_with_key(|new| {
                details.push(new.clone());
                details.len() - 1
            });
            let (class, text) = cell(submission, result, decimals[level]);
            Cell { class, text, place }
        });
        let [total, penalty] = [(submission.score, total_decimals), (Some(submission.penalty), penalty_decimals)]
            .map(|(points, decimals)| points.map(|points| padded(points, decimals)));
        let penalty = penalty.filter(|_| submission.penalty > Points::ZERO);
        let subtotals =
            parts.iter().zip(&part_decimals).map(|((_, at), &digits)| subtotal(submission, at.clone(), digits));
        rows.push(Row { submission, total, penalty, subtotals: subtotals.collect(), cells: cells.collect() });
    }
    let (unmarked, cases) = report.cases().into_iter().partition(Case::only_waits_for_marks);
    let most = |places: Range<usize>| report.levels[places].iter().map(|level| level.max_score).sum();
    let page = Page {
        report,
        overview: &overview,
        rows,
        parts: parts.into_iter().map(|(id, places)| (id, most(places))).collect(),
        cases,
        unmarked,
        copies,
        details: embedded(&details),
        style: &(SHARED_STYLE.clone() + &packed(&[include_str!("assets/class.css")])),
        script: &packed(&[include_str!("assets/grid.js")]),
    };
    rendered(&page)
}

/// How many decimals a column needs, so that all its numbers can have as many.
fn decimals(column: impl Iterator<Item = Points>) -> usize {
    column.filter_map(|points| Some(points.to_string().split_once('.')?.1.len())).max().unwrap_or(0)
}

fn padded(points: Points, decimals: usize) -> String {
    format!("{:.decimals$}", f64::from(points))
}

fn subtotal(student: &StudentResult, places: Range<usize>, decimals: usize) -> (&'static str, String) {
    let standing = Standing::of_all(student.results[places.clone()].iter().filter(|result| !result.excused));
    match (standing.map(Badge::of), student.subtotal(places)) {
        (None, _) => ("none", "ex".to_owned()),
        (Some(badge), Some(score)) => (badge.class, padded(score, decimals)),
        (Some(badge), None) if student.is_open() => (badge.class, badge.sign.to_string()),
        (Some(_), None) => ("none", UNNEEDED.to_owned()),
    }
}

fn cell(student: &StudentResult, result: &LevelResult, decimals: usize) -> (&'static str, String) {
    let standing = Standing::of_result(result);
    let Badge { class, sign, .. } = Badge::of(standing);
    let text = match result.score.map(|score| padded(score, decimals)) {
        _ if result.excused => return ("none", "ex".to_owned()),
        _ if !student.counts(result) => return ("none", UNNEEDED.to_owned()),
        Some(score) if result.manual.is_some() && !result.by_hand => format!("{sign}! {score}"),
        Some(score) if result.provisional => format!("{sign}* {score}"),
        Some(score) if standing != Standing::Missing => format!("{sign} {score}"),
        _ => sign.to_string(),
    };
    (class, text)
}

fn details_of(
    overview: &Overview<'_>,
    symptom: Option<Symptom>,
    submission: &StudentResult,
    result: &LevelResult,
) -> CellDetails {
    let mut tags = Vec::new();
    if submission.counts(result) && !submission.excused {
        let group = overview.failures.iter().position(|group| Some(group.symptom) == symptom);
        tags.push(Badge::of(Standing::of_result(result)).class.to_owned());
        tags.extend(group.map(|group| format!("failure-{group}")));
        for hint in result.hints.iter().filter(|_| symptom.is_some()) {
            let words = Convention::words_for(hint);
            let convention = overview.conventions.iter().position(|it| Some(&it.words) == words.as_ref());
            tags.extend(convention.map(|place| format!("convention-{place}")));
            tags.push(word_for(&hint.kind));
        }
    }
    let mut text = format!("{}: {}", in_words(result.verdict), shortened(&result.message, 160));
    let figures = result.run.as_ref().and_then(|run| run.figures());
    text.extend(result.scoring.iter().chain(&figures).map(|more| format!(" ({more})")));
    let score = result.score.filter(|_| !result.excused).map(|score| score.to_string());
    CellDetails { score: score.unwrap_or_default(), tags, text: with_quotes(&text) }
}

fn mistake_in_words(kind: &MistakeKind) -> &'static str {
    match kind {
        MistakeKind::OppositeDirections => "Directions the other way round",
        MistakeKind::Reversed => "The plan is written backwards",
        MistakeKind::SwappedAxes => "Rows and columns swapped",
        MistakeKind::FlippedAxis => "An axis counted from the other side",
        MistakeKind::Origin => "Counting from another first number",
        MistakeKind::OtherGoal => "Solved for another goal",
        MistakeKind::OtherLevel => "The plan is for another level",
        MistakeKind::OneMoveShort => "One move short",
        MistakeKind::OtherMetric => "Another cost was minimised",
    }
}

/// A column of the score distribution.
struct Bar {
    from: usize,
    count: usize,
    /// In percent of the tallest.
    height: usize,
}

impl Page<'_> {
    fn bars(&self) -> Vec<Bar> {
        let counts = self.overview.distribution;
        let tallest = counts.into_iter().max().unwrap_or(0).max(1);
        let bar =
            |(tenth, count): (usize, usize)| Bar { from: 10 * tenth, count, height: (100 * count).div_ceil(tallest) };
        counts.into_iter().enumerate().map(bar).collect()
    }

    fn badges(&self) -> [Badge; 5] {
        Standing::ALL.map(Badge::of)
    }

    fn shares(&self, tally: &StandingCounts) -> Vec<(Badge, usize)> {
        let shares = Standing::ALL.map(|standing| (Badge::of(standing), tally.count(standing)));
        shares.into_iter().filter(|&(_, count)| count > 0).collect()
    }

    fn copies_for(&self, case: &Case<'_>) -> &[FileCopy] {
        self.copies.get(&case.id.map(str::to_owned)).map_or(&[], Vec::as_slice)
    }

    fn has_penalties(&self) -> bool {
        self.report.submissions.iter().any(|submission| submission.penalty > Points::ZERO)
    }

    /// `maze: illegal at step 1`.
    fn headline(&self, failure: &CommonFailure<'_>) -> String {
        let Symptom { level, verdict, step } = failure.symptom;
        let place = step.map(|step| match verdict {
            Verdict::Illegal => format!(" at step {step}"),
            _ => format!(", lost at step {step}"),
        });
        let level = self.report.levels[level].label();
        format!("{level}: {}{}", in_words(verdict), place.unwrap_or_default())
    }

    fn ungraded_files(&self) -> Vec<&FileRecord> {
        let files = self.report.files.iter();
        let mut files: Vec<_> = files.filter(|file| file.status != FileStatus::Graded).collect();
        files.order_by_key(|file| file.status);
        files
    }
}
