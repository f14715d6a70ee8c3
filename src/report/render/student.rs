//! A student's `report.txt`.

use std::fmt::Write;

use super::table::{Cell, table};
use super::{Paint, finding};
use crate::base::{Points, printable, safe_name};
use crate::report::search_checks::{HeuristicPlot, grouped};
use crate::report::{LevelFeedback, PartFeedback, StudentReport, Total};

const UNSCORED: &str = "not scored here";

/// `Ada Example (4101)`, or the id alone.
pub(crate) fn who(student: &str, name: Option<&str>) -> String {
    name.filter(|&name| name != student).map_or(student.to_owned(), |name| format!("{name} ({student})"))
}

/// The mark, and how it follows from the levels' scores.
pub(crate) fn total(total: Total) -> String {
    let Total { raw_score, penalty, score, max_score, excused, .. } = total;
    match score.zip(raw_score) {
        _ if excused => "excused".to_owned(),
        None => "not decided yet: the instructor has to look at it".to_owned(),
        Some((score, _)) if penalty == Points::ZERO => format!("{score} / {max_score}"),
        Some((score, raw)) => format!("{score} / {max_score} ({raw}, less a late penalty of {penalty})"),
    }
}

/// `8.33 / 10`.
pub(crate) fn level_score(level: &LevelFeedback) -> String {
    match level.score {
        _ if level.excused => "excused".to_owned(),
        _ if level.is_unscored => UNSCORED.to_owned(),
        None if level.is_settled => format!("- / {}", level.max_score),
        score => out_of(score, level.max_score),
    }
}

/// The part's id, unless its only result already has that name.
pub(crate) fn heading<'a>(part: &PartFeedback<'a>) -> Option<&'a str> {
    part.id.filter(|id| !matches!(part.levels, [only] if only.level == *id && !only.by_hand))
}

/// `14 / 20`.
pub(crate) fn subtotal(part: &PartFeedback<'_>) -> String {
    let scored = || part.levels.iter().filter(|level| !level.is_unscored);
    match part.score {
        None if scored().count() == 0 => UNSCORED.to_owned(),
        None if scored().count() < part.levels.len() => {
            out_of(scored().map(|level| level.score).sum(), scored().map(|level| level.max_score).sum()) + " here"
        }
        None if part.levels.iter().all(|level| level.is_settled) => format!("- / {}", part.max_score),
        score => out_of(score, part.max_score),
    }
}

fn out_of(score: Option<Points>, most: Points) -> String {
    format!("{} / {most}", score.map_or("?".to_owned(), |score| score.to_string()))
}

/// `120 states`, with a label if nothing has checked the count. `None` also if the message already says it.
pub(crate) fn expansions(level: &LevelFeedback) -> Option<String> {
    let label = if level.answer.self_reported { " (self-reported)" } else { "" };
    let count = format!("{}{label}", grouped(level.answer.expanded?, "state"));
    (!level.message.contains(&count)).then_some(count)
}

/// The deadline, the time of handing in and the penalty's arithmetic, each with its label.
pub(crate) fn lateness(report: &StudentReport) -> Vec<(&'static str, String)> {
    let Some(late) = &report.late else { return Vec::new() };
    let handed_in = match (&late.handed_in, &late.late_by) {
        (Some(time), Some(by)) => format!("{time}, {by} late"),
        (None, Some(by)) => format!("{by} late"),
        (_, None) => "marked late by the platform".to_owned(),
    };
    let penalty = late.arithmetic.clone().map(|arithmetic| ("Penalty", arithmetic));
    [("Due", late.due.clone()), ("Handed in", handed_in)].into_iter().chain(penalty).collect()
}

/// The notes that [`lateness`] does not already cover.
pub(crate) fn other_notes(report: &StudentReport) -> impl Iterator<Item = &String> {
    let is_covered = |note: &str| note.starts_with("handed in ") || note.starts_with("marked late");
    report.notes.iter().filter(move |note| report.late.is_none() || !is_covered(note))
}

pub(crate) fn text(report: &StudentReport) -> String {
    let mut text = format!(
        "{}\nStudent: {}\nScore:   {}\n",
        printable(&report.heading),
        printable(&who(&report.student, report.name.as_deref())),
        total(report.total)
    );
    text.extend(
        lateness(report).iter().map(|(label, fact)| format!("{:8} {}\n", format!("{label}:"), printable(fact))),
    );
    text.extend(other_notes(report).map(|note| format!("Note:    {}\n", printable(note))));
    let _ = write!(text, "\n{}", summary(report));
    for part in report.parts() {
        if let Some(id) = part.id.filter(|_| part.is_marked_by_hand()) {
            let _ = writeln!(text, "\n== {}: {}, marked by hand ==", printable(id), subtotal(&part));
            text.extend(part.remarks().iter().map(|line| format!("{}\n", printable(line))));
            continue;
        }
        for level in part.levels {
            let (label, score) = (level.label(), level_score(level));
            let _ = write!(text, "\n== {}: {score} ==\n{}", printable(&label), explanation(level));
            if level.comparison.is_some() {
                let _ = writeln!(text, "diff: {}.diff", safe_name(&level.task_id()));
            }
        }
    }
    text.extend(report.work_code.iter().map(|code| format!("\nWork code: {code}\n")));
    text
}

/// A row for each level, under a row with the subtotal of its part.
fn summary(report: &StudentReport) -> String {
    let has = |is_there: fn(&LevelFeedback) -> bool| report.levels.iter().any(is_there);
    let columns = [
        ("level", true),
        ("verdict", true),
        ("cost", true),
        ("best", true),
        ("expanded", has(|level| level.answer.expanded.is_some())),
        ("score", true),
        ("time, memory", has(|level| level.answer.run.is_some())),
    ];
    let mut rows = Vec::new();
    for part in report.parts() {
        let blank = || Cell::number("");
        rows.extend(heading(&part).map(|id| {
            [Cell::text(id), Cell::text(""), blank(), blank(), blank(), Cell::number(subtotal(&part)), blank()]
        }));
        rows.extend(part.levels.iter().map(|level| {
            let answer = &level.answer;
            let star = if answer.self_reported { "*" } else { "" };
            [
                Cell::text(format!("{}{}", heading(&part).map_or("", |_| "  "), level.level)),
                Cell::text(level.status()),
                Cell::figure(answer.cost),
                Cell::figure(answer.optimum.or(answer.best_known)),
                Cell::figure(answer.expanded.map(|count| format!("{count}{star}"))),
                Cell::number(level_score(level)),
                Cell::number(answer.run.as_ref().and_then(|run| run.figures()).unwrap_or_default()),
            ]
        }));
    }
    let shown =
        |row: [Cell; 7]| row.into_iter().zip(columns).filter(|(_, column)| column.1).map(|(cell, _)| cell).collect();
    let header: Vec<&str> = columns.iter().filter(|column| column.1).map(|column| column.0).collect();
    let footnote = if has(|level| level.answer.self_reported) { "* self-reported\n" } else { "" };
    table(&header, &rows.into_iter().map(shown).collect::<Vec<_>>(), Paint::Plain) + footnote
}

/// The findings on one level, and how its score came about.
pub(crate) fn explanation(level: &LevelFeedback) -> String {
    let mut text = finding::level(level, Paint::Plain);
    text.extend(level.explanation.plot.iter().map(estimates));
    text.extend(expansions(level).map(|count| format!("expanded: {count}\n")));
    text.extend(level.scoring.iter().map(|how| format!("score: {}\n", printable(how))));
    if level.answer.provisional {
        text += "score: provisional, since the optimum of this level is not proved\n";
    }
    text
}

/// A few rows of the page's plot.
fn estimates(plot: &HeuristicPlot) -> String {
    const MAX_ROWS: usize = 6;
    let series: Vec<_> = [plot.mean.clone()].into_iter().chain(plot.references.iter().map(|it| it.means())).collect();
    let row = |(place, distance): (usize, &u64)| {
        let means = series.iter().map(|means| Some(format!("{:.1}", (*means.get(place)?)?)));
        [Cell::number(distance)].into_iter().chain(means.map(Cell::figure)).collect()
    };
    let stride = plot.distances.len().div_ceil(MAX_ROWS).max(1);
    let rows: Vec<Vec<Cell>> = plot.distances.iter().enumerate().rev().step_by(stride).rev().map(row).collect();
    let names = plot.references.iter().map(|series| series.name.as_str());
    let header: Vec<&str> = ["true distance", "your h"].into_iter().chain(names).collect();
    let without = plot.omission().map(|words| format!(", without {words}")).unwrap_or_default();
    format!("note: mean estimates{without}:\n{}", finding::block(table(&header, &rows, Paint::Plain).lines()))
}
