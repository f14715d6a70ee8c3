//! What the reviewer reads: a case, a file, and what a decision would change.

use std::fmt::Write;

use crate::assignment::Task;
use crate::base::yaml::word_for;
use crate::base::{ByteLimit, counted, listed, printable, shortened};
use crate::commands::class::StudentFile;
use crate::commands::review::{Case, Cause};
use crate::intake::{Body, Entry};
use crate::report::render::student::who;
use crate::report::render::{Ink, Paint};
use crate::report::{Attention, LevelResult, StudentResult, Verdict};

const MAX_LISTED: usize = 12;
const EXCERPT_LINES: usize = 10;

/// `download` starts the path of every file, and is taken out of messages.
pub(super) fn case(case: &Case, progress: (usize, usize), download: &str, paint: Paint) -> String {
    let names = listed(case.students.iter().map(|own| who(&own.student, own.name.as_deref())), 6);
    let title = format!("[{}/{}] {}", progress.0, progress.1, if names.is_empty() { "The class" } else { &names });
    let mut text = format!("\n{}", paint.ink(Ink::Strong, &printable(&title)));
    text.extend(case.students.first().map(|own| format!(": {}", total(own))));
    text.push('\n');
    for alike in case.items.chunk_by(|one, other| one.kind == other.kind) {
        for same in alike.chunk_by(|one, other| one.message == other.message).take(MAX_LISTED) {
            let _ = writeln!(text, "  {} {}", paint.ink(Ink::Open, "!"), printable(&cause(same).replace(download, "")));
        }
        let _ = writeln!(text, "    {}", paint.ink(Ink::Guide, alike[0].kind.advice(case.run_as.is_some())));
    }
    if let Some(student) = case.students.first().filter(|own| own.handed_in) {
        let is_listed = |result: &LevelResult| student.results.len() <= MAX_LISTED || result.score.is_none();
        let levels = (1..).zip(&student.results).filter(|(_, result)| is_listed(result));
        text += &numbered(
            "Levels",
            levels.map(|(number, own)| (number, format!("{}: {}", printable(&own.label()), mark(own, paint)))),
        );
    }
    let open = || case.students.iter().take(1).flat_map(|own| &own.results).filter(|result| result.score.is_none());
    if let Some(stderr) = open().filter_map(|result| Some(result.run.as_ref()?.stderr.trim())).find(|it| !it.is_empty())
    {
        let _ = writeln!(text, "  {}", paint.ink(Ink::Faint, "--- the program's errors ---"));
        for line in stderr.lines().skip(stderr.lines().count().saturating_sub(EXCERPT_LINES)) {
            let _ = writeln!(text, "  | {}", printable(&shortened(&line.replace('\t', " "), 160)));
        }
    }
    let describe = |file: &StudentFile| {
        let reason =
            if file.reason.is_empty() { String::new() } else { format!(" ({})", file.reason.replace(download, "")) };
        format!("{}{}", printable(&file.entry.name), paint.ink(Ink::Faint, &printable(&reason)))
    };
    text += &numbered("Files", (1..).zip(case.files.iter().map(describe)));
    let is_in_question = |file: &&StudentFile| {
        let mut paths = case.items.iter().map(|item| &item.file).chain(open().map(|result| &result.file));
        paths.any(|path| file.is_at(path.as_ref()))
    };
    for file in case.files.iter().filter(is_in_question).take(3) {
        text += &file_text(&file.entry, EXCERPT_LINES, paint);
    }
    text
}

/// The message that the items share, after their levels.
fn cause(items: &[Attention]) -> String {
    let levels = items.iter().filter_map(|item| Some(Task::label_of(item.level.as_ref()?, item.part.as_deref())));
    let message = items.first().map_or("", |item| &item.message);
    match listed(levels, 4) {
        levels if levels.is_empty() => message.to_owned(),
        levels => format!("{levels}: {message}"),
    }
}

fn numbered(heading: &str, rows: impl Iterator<Item = (usize, String)>) -> String {
    let rows: Vec<_> = rows.collect();
    let mut text = if rows.is_empty() { String::new() } else { format!("  {heading}\n") };
    text.extend(rows.iter().take(2 * MAX_LISTED).map(|(number, row)| format!("  {number:>4}  {row}\n")));
    text.extend(rows.len().checked_sub(2 * MAX_LISTED + 1).map(|more| format!("        and {} more\n", more + 1)));
    text
}

fn total(student: &StudentResult) -> String {
    let open = student.results.iter().filter(|result| result.score.is_none()).count();
    match (student.score, student.raw_score) {
        _ if student.excused => "excused".to_owned(),
        (Some(score), Some(raw)) if score != raw => {
            format!("{score} / {} ({raw}, less {} for lateness)", student.max_score, student.penalty)
        }
        (Some(score), _) => format!("{score} / {}", student.max_score),
        (None, _) => format!("{} open", counted(open, "level")),
    }
}

fn mark(result: &LevelResult, paint: Paint) -> String {
    match result.score {
        _ if result.excused => "excused".to_owned(),
        Some(score) if result.by_hand => format!("{score} / {}", result.max_score),
        Some(score) if result.manual.is_some() => format!("{score} / {}, set by the instructor", result.max_score),
        Some(score) => format!("{}, {score} / {}", paint.ink(result.verdict, result.verdict.name()), result.max_score),
        None if result.verdict == Verdict::Undecided => paint.ink(Ink::Open, "open"),
        None => format!("{}, {}", result.verdict.name(), paint.ink(Ink::Open, "open")),
    }
}

/// The start of a file, or why it cannot be shown.
pub(super) fn file_text(entry: &Entry, most_lines: usize, paint: Paint) -> String {
    let mut text = format!("  {}\n", paint.ink(Ink::Faint, &format!("--- {} ---", printable(&entry.name))));
    let is_document = entry.is_document() && !matches!(entry.body, Body::Typed(_));
    match entry.source(ByteLimit::PLAN) {
        Ok(source)
            if !source.text().contains('\0')
                && (!is_document || matches!(entry.extension().as_deref(), Some("html" | "ipynb"))) =>
        {
            let mut lines = source.text().lines();
            for line in lines.by_ref().take(most_lines) {
                let _ = writeln!(text, "  | {}", printable(&shortened(&line.replace('\t', " "), 16 * most_lines)));
            }
            let more = lines.count();
            text.extend((more > 0).then(|| format!("  ({} more)\n", counted(more, "line"))));
        }
        Ok(_) => text += "  (not plain text; `o` opens it)\n",
        Err(error) => _ = writeln!(text, "  (cannot be shown: {})", printable(&error.to_string())),
    }
    text
}

/// The verdicts and totals that a decision would give.
pub(super) fn preview(before: &Case, after: &Case, download: &str, paint: Paint) -> String {
    let mut text = String::new();
    for (place, student) in after.students.iter().enumerate() {
        let old = before.students.iter().find(|old| old.student == student.student);
        let is_changed =
            |(task, new): &(usize, &LevelResult)| old.is_none_or(|old| old.results.get(*task) != Some(*new));
        for (_, result) in
            student.results.iter().enumerate().filter(is_changed).take(if place == 0 { MAX_LISTED } else { 0 })
        {
            let is_judged = result.file.is_some() && result.manual.is_none() && !result.excused;
            let why = if is_judged { format!(": {}", result.message.replace(download, "")) } else { String::new() };
            let _ = writeln!(text, "  => {}: {}{}", printable(&result.label()), mark(result, paint), printable(&why));
        }
        if let Some(late) = student.late.as_ref().filter(|_| old.is_none_or(|old| old.late != student.late)) {
            let words = [late.late_by.as_deref(), late.arithmetic.as_deref()];
            let _ = writeln!(text, "  => late: {}", words.into_iter().flatten().collect::<Vec<_>>().join("; "));
        }
        let name = who(&student.student, student.name.as_deref());
        let _ = writeln!(text, "  => {}: {}", printable(&name), paint.ink(Ink::Strong, &total(student)));
    }
    let left = match after.items.len() {
        0 => "settled".to_owned(),
        items => format!("{} left", counted(items, "item")),
    };
    format!("{text}  => {left}\n")
}

pub(super) fn shared_cause(cause: &Cause, others: usize) -> String {
    let words = cause.words.clone().unwrap_or_else(|| word_for(&cause.kind));
    format!("  Also in {}: {}\n", counted(others, "later case"), printable(&words))
}

/// A line for each case that a decision for all would change, and what would be left.
pub(super) fn preview_for_all(before: &[Case], after: &[Case], download: &str, paint: Paint) -> String {
    let mut text = String::new();
    for (before, after) in before.iter().zip(after) {
        let Some((old, new)) = before.students.first().zip(after.students.first()) else {
            let causes = before.items.chunks(1).map(|item| cause(item).replace(download, ""));
            text.extend(causes.map(|cause| format!("  => {}\n", printable(&cause))));
            continue;
        };
        let changed = new.results.iter().zip(&old.results).filter(|(new, old)| new != old);
        let marks = changed.map(|(new, _)| format!("{}: {}; ", printable(&new.label()), mark(new, paint)));
        let names = listed(after.students.iter().map(|own| who(&own.student, own.name.as_deref())), 6);
        let (marks, total) = (marks.take(MAX_LISTED).collect::<String>(), paint.ink(Ink::Strong, &total(new)));
        let _ = writeln!(text, "  => {}: {marks}{total}", printable(&names));
    }
    let settled = after.iter().filter(|case| case.items.is_empty()).count();
    format!("{text}  => {settled} of {} settled\n", counted(after.len(), "case"))
}
