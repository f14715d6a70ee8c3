//! A class on the terminal: a row per student, a summary per level, and what needs a person.

use std::fmt::Write;
use std::ops::Range;

use super::student::who;
use super::table::{Cell, table};
use super::{Ink, Paint};
use crate::assignment::Status;
use crate::base::{Points, counted, printable, shortened, sorted_set};
use crate::report::{
    AssignmentReport, Case, Convention, FileStatus, LevelResult, LevelSummary, Overview, Standing, StandingCounts,
    StudentResult, Verdict,
};

/// Level ids head the columns while they fit in this many characters. Past that, numbers do.
const ROOM_FOR_IDS: usize = 72;
/// Past this many levels each gets one character.
const MAX_COLUMNS: usize = 20;
const MAX_CASES: usize = 25;
const MAX_CAUSES: usize = 5;

pub(crate) fn text(report: &AssignmentReport, paint: Paint) -> String {
    let (overview, parts) = (Overview::of(report), report.parts().len());
    let levels = sorted_set(report.levels.iter().filter(|it| it.has_board()).map(|it| it.level.as_str()));
    let mut counts = vec![counted(report.students().count(), "student")];
    counts.extend((!levels.is_empty()).then(|| counted(levels.len(), "level")));
    counts.extend((parts > 0).then(|| counted(parts, "part")));
    let mut text = format!("{}: {}\n\n", paint.ink(Ink::Strong, &printable(report.heading())), counts.join(", "));
    let lead = conventions(&overview, paint);
    text.extend((!lead.is_empty()).then(|| format!("{lead}\n")));
    if !report.submissions.is_empty() {
        let _ = writeln!(text, "{}{}", students(report, paint), legend(report));
    }
    let _ = writeln!(text, "{}\n{}", level_table(report, &overview, paint), totals(report, &overview));
    text += &cases(report, paint);
    // The top of a long table has scrolled away by now.
    text.extend((!lead.is_empty() && report.submissions.len() > MAX_CASES).then(|| format!("\n{lead}")));
    text
}

fn conventions(overview: &Overview<'_>, paint: Paint) -> String {
    let headline = |it| format!("{}.\n", paint.ink(Ink::Open, &printable(&overview.headline(it))));
    let advice = overview.conventions.first().map(|_| format!("{}\n", Convention::ADVICE));
    overview.conventions.iter().map(headline).chain(advice).collect()
}

fn cases(report: &AssignmentReport, paint: Paint) -> String {
    let (unmarked, cases): (Vec<_>, Vec<_>) = report.cases().into_iter().partition(Case::only_waits_for_marks);
    let mut text = String::new();
    text.extend(cases.first().or(unmarked.first()).map(|_| format!("\n{}\n", paint.ink(Ink::Open, "Needs a person"))));
    for case in cases.iter().take(MAX_CASES) {
        let name = case.id.map_or("The class".to_owned(), |id| who(id, case.student.and_then(|it| it.name.as_deref())));
        let open = case.open_levels().map(|levels| format!(": {levels}")).unwrap_or_default();
        let _ = writeln!(text, "  {}{}", paint.ink(Ink::Strong, &printable(&name)), printable(&open));
        let causes = case.causes();
        text.extend(causes.iter().take(MAX_CAUSES).map(|cause| format!("    {}\n", printable(cause))));
        text.extend(causes.get(MAX_CAUSES).map(|_| format!("    and {} more\n", causes.len() - MAX_CAUSES)));
        let _ = writeln!(text, "    {}", paint.ink(Ink::Guide, &case.advice()));
    }
    text.extend(cases.get(MAX_CASES).map(|_| format!("  and {} more students\n", cases.len() - MAX_CASES)));
    if let Some(first) = unmarked.first() {
        let count = format!("Only the marking by hand is left for {}", counted(unmarked.len(), "student"));
        let _ = writeln!(text, "  {}\n    {}", paint.ink(Ink::Strong, &count), paint.ink(Ink::Guide, &first.advice()));
    }
    text
}

/// What stands for a verdict in a column, and in a strip.
fn signs(verdict: Verdict) -> (&'static str, char) {
    match verdict {
        Verdict::Optimal | Verdict::Unproved | Verdict::TrueClaim | Verdict::Passed => ("", '+'),
        Verdict::Inadmissible => ("inadm", 'A'),
        Verdict::Inconsistent => ("incons", 'S'),
        Verdict::WrongOrder => ("order", 'O'),
        Verdict::WrongModel => ("model", 'W'),
        Verdict::Failed => ("fail", 'f'),
        Verdict::Suboptimal => ("", '~'),
        Verdict::TooLong => ("long", 'L'),
        Verdict::Incomplete => ("inc", 'n'),
        Verdict::Illegal => ("ill", 'x'),
        Verdict::FalseClaim => ("false", 'F'),
        Verdict::Malformed => ("malf", 'm'),
        Verdict::Missing => ("-", '-'),
        Verdict::Timeout => ("time", 'T'),
        Verdict::Crashed => ("crash", 'C'),
        Verdict::OutOfMemory => ("mem", 'M'),
        Verdict::BuildFailed => ("build", 'B'),
        Verdict::Marked => ("", '!'),
        Verdict::Undecided => ("?", '?'),
    }
}

fn cell(student: &StudentResult, result: &LevelResult) -> Cell {
    let text = match result.score {
        _ if result.excused => return Cell::number("ex"),
        _ if !student.counts(result) => return Cell::number(""),
        Some(score) if result.manual.is_some() => format!("{score}!"),
        Some(score) if result.verdict.passes() && result.provisional => format!("{score}*"),
        Some(score) if result.verdict.passes() => score.to_string(),
        Some(_) => signs(result.verdict).0.to_owned(),
        None => "?".to_owned(),
    };
    Cell::number(text).in_ink(Standing::of_result(result))
}

/// A part's subtotal, after the sign of its first result that failed.
fn part_cell(student: &StudentResult, places: Range<usize>) -> Cell {
    let results = student.results.get(places.clone()).unwrap_or_default();
    let has_failed =
        |it: &&LevelResult| it.manual.is_none() && !it.excused && Standing::of_verdict(it.verdict) == Standing::Zero;
    let sign = results.iter().find(has_failed).map(|it| format!("{} ", signs(it.verdict).0)).unwrap_or_default();
    let is_manual = results.iter().any(|result| result.manual.is_some());
    let star = if results.iter().any(|it| it.provisional) { "*" } else { "" };
    let mark = if is_manual { "!" } else { star };
    match (student.subtotal(places), Standing::of_all(results.iter().filter(|it| !it.excused))) {
        (_, None) => Cell::number("ex"),
        (None, _) if !student.is_open() => Cell::number(""),
        (None, _) => Cell::number('?').in_ink(Ink::Open),
        (_, Some(Standing::Missing)) => Cell::number('-').in_ink(Standing::Missing),
        (Some(score), Some(standing)) => Cell::number(format!("{sign}{score}{mark}")).in_ink(standing),
    }
}

fn is_strip(report: &AssignmentReport) -> bool {
    report.levels.len() > MAX_COLUMNS && report.parts().is_empty()
}

fn students(report: &AssignmentReport, paint: Paint) -> String {
    let (is_strip, parts) = (is_strip(report), report.parts());
    let has_penalties = report.submissions.iter().any(|submission| submission.penalty > Points::ZERO);
    let ids_fit =
        report.levels.iter().map(|level| level.level.chars().count().max(5) + 2).sum::<usize>() <= ROOM_FOR_IDS;
    let heading = |(number, level): (usize, &LevelSummary)| {
        if ids_fit { level.level.clone() } else { format!("#{number}") }
    };
    let mut header = vec!["student".to_owned(), "score".to_owned()];
    header.extend(has_penalties.then(|| "late".to_owned()));
    if is_strip {
        header.push("levels, in tens".to_owned());
    } else if !parts.is_empty() {
        header.extend(parts.iter().map(|(id, _)| (*id).to_owned()));
    } else {
        header.extend((1..).zip(&report.levels).map(heading));
    }
    let row = |submission: &StudentResult| {
        let name = submission.name.as_deref().map(|name| shortened(name, 24));
        let score = match submission.score {
            Some(score) if submission.manual.is_some() => Cell::number(format!("{score}!")).in_ink(Ink::Strong),
            Some(score) => Cell::number(score).in_ink(Ink::Strong),
            None if submission.excused => Cell::number("ex"),
            None => Cell::number('?').in_ink(Ink::Open),
        };
        let mut row = vec![Cell::text(who(&shortened(&submission.student, 32), name.as_deref())), score];
        let penalty =
            if submission.penalty > Points::ZERO { format!("-{}", submission.penalty) } else { String::new() };
        row.extend(has_penalties.then(|| Cell::number(penalty)));
        if is_strip {
            let ten = |ten: &[LevelResult]| ten.iter().map(|result| signs(result.verdict).1).collect::<String>();
            row.push(Cell::text(submission.results.chunks(10).map(ten).collect::<Vec<_>>().join(" ")));
        } else if !parts.is_empty() {
            row.extend(parts.iter().map(|(_, places)| part_cell(submission, places.clone())));
        } else {
            row.extend(submission.results.iter().map(|result| cell(submission, result)));
        }
        row
    };
    table(&header, &report.students().map(row).collect::<Vec<_>>(), paint)
}

/// The signs that the table uses.
fn legend(report: &AssignmentReport) -> String {
    let results = || report.submissions.iter().flat_map(|submission| &submission.results);
    let is_strip = is_strip(report);
    let shown = |it: &LevelResult| if it.score.is_none() && !is_strip { Verdict::Undecided } else { it.verdict };

    let explain = |verdict: Verdict| match signs(verdict) {
        (_, sign) if is_strip => Some(format!("{sign} {}", verdict.name())),
        ("", _) => None,
        ("?", _) if !report.needs_a_person() => None,
        (sign, _) => Some(format!("{sign} {}", verdict.name())),
    };
    let mut parts: Vec<String> = sorted_set(results().map(shown)).into_iter().filter_map(explain).collect();
    if !is_strip {
        parts.extend(results().any(|result| result.provisional).then(|| "* provisional".to_owned()));
        let is_manual = results().any(|it| it.manual.is_some()) || report.students().any(|it| it.manual.is_some());
        parts.extend(is_manual.then(|| "! set by hand".to_owned()));
        parts.extend(results().any(|result| result.excused).then(|| "ex excused".to_owned()));
    }
    if parts.is_empty() { String::new() } else { format!("({})\n", parts.join(", ")) }
}

/// `86 moves`, or what is known short of that.
pub(crate) fn optimum(level: &LevelSummary) -> String {
    let lower = level.lower_bound.unwrap_or(0);
    match (level.status, level.best_known) {
        _ if !level.has_board() => String::new(),
        (None, _) => "by student".to_owned(),
        (Some(Status::Unsolvable), _) => "unsolvable".to_owned(),
        (Some(Status::Optimal), Some(cost)) => counted(cost, &level.unit),
        (_, Some(cost)) => format!("{lower} to {}", counted(cost, &level.unit)),
        (_, None) => format!("at least {}", counted(lower, &level.unit)),
    }
}

fn level_table(report: &AssignmentReport, overview: &Overview<'_>, paint: Paint) -> String {
    let row = |(place, (level, counts)): (usize, (&LevelSummary, &StandingCounts))| {
        let (passed, full) = (counts.passed(), counts.count(Standing::Full));
        let name = format!("{}{}", level.label(), if level.hidden { " (hidden)" } else { "" });
        let words = [Cell::number(place + 1), Cell::text(name), Cell::text(&level.game), Cell::text(optimum(level))];
        words.into_iter().chain([Cell::number(level.max_score), Cell::number(passed), Cell::number(full)]).collect()
    };
    let rows: Vec<Vec<Cell>> = report.levels.iter().zip(&overview.levels).enumerate().map(row).collect();
    table(&["#", "level", "game", "optimum", "points", "passed", "full"], &rows, paint)
}

fn totals(report: &AssignmentReport, overview: &Overview<'_>) -> String {
    let full = overview.full_score;
    let without = if overview.open > 0 { format!(", without the {} still open", overview.open) } else { String::new() };
    let marks =
        overview.averages.map(|(mean, median)| format!("Mean {mean}, median {median}, out of {full}{without}. "));
    let statuses = [
        (FileStatus::Graded, "graded"),
        (FileStatus::Superseded, "superseded"),
        (FileStatus::Unmatched, "unmatched"),
        (FileStatus::Ignored, "ignored"),
    ];
    let files = statuses.map(|(status, word)| (report.files.iter().filter(|file| file.status == status).count(), word));
    let files: Vec<String> =
        files.iter().filter(|(count, _)| *count > 0).map(|(count, word)| format!("{count} {word}")).collect();
    let files = if files.is_empty() { "none".to_owned() } else { files.join(", ") };
    format!("{}Files: {files}.", marks.unwrap_or_default())
}
