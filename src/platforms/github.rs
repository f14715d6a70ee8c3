//! GitHub Actions: annotations for the log, and Markdown for the step summary.

use crate::base::printable;
use crate::report::render::student::{expansions, explanation, lateness, level_score, subtotal, total};
use crate::report::{LevelFeedback, Requirement, StudentReport};

/// GitHub drops a summary of over 1 MiB whole.
const LONGEST_SUMMARY: usize = 1_000_000;

/// One line for each level. All of a student's text is inside a command, so none can start one.
pub(crate) fn annotations(reports: &[StudentReport], requirement: Requirement) -> String {
    reports.iter().flat_map(|report| &report.levels).map(|level| annotation(level, requirement)).collect()
}

fn annotation(level: &LevelFeedback, requirement: Requirement) -> String {
    let kind = match level.verdict {
        _ if level.is_perfect() || level.excused || level.settlement().is_some() => "notice",
        verdict if requirement.is_failed_by(verdict) => "error",
        _ => "warning",
    };
    let escape = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let value = |text: &str| escape(&printable(text)).replace(':', "%3A").replace(',', "%2C");
    let place = level.findings.iter().find_map(|finding| finding.diagnostic.place.as_ref());
    let properties = [
        level.answer.file.as_ref().map(|file| format!("file={}", value(file.trim_start_matches("./")))),
        place.map(|place| format!("line={},col={}", place.line, place.column)),
        Some(format!("title={}", value(&format!("{} is {}", level.label(), level.status())))),
    ];
    let properties = properties.into_iter().flatten().collect::<Vec<_>>().join(",");
    format!("::{kind} {properties}::{}\n", escape(explanation(level).trim_end()))
}

/// Every result, since GitHub shows only ten annotations of a kind.
pub(crate) fn summary(reports: &[StudentReport]) -> String {
    let mut text = String::new();
    for report in reports {
        let student = inert(&report.student);
        text += &format!("### {}, {student}: {}\n\n", inert(&report.heading), total(report.total));
        text.extend(lateness(report).iter().map(|(label, fact)| format!("{label}: {}\n\n", inert(fact))));
        text += "| Level | Verdict | Score | Why |\n|---|---|--:|---|\n";
        for part in report.parts() {
            text.extend(part.id.map(|id| format!("| **{}** | | **{}** | |\n", inert(id), subtotal(&part))));
            for level in part.levels {
                let expanded = expansions(level).map(|count| format!("; expanded {count}")).unwrap_or_default();
                let (name, why) = (inert(&level.level), inert(&format!("{}{expanded}", level.message)));
                text += &format!("| {name} | {} | {} | {why} |\n", level.status(), level_score(level));
            }
        }
        text.push('\n');
    }
    if text.len() > LONGEST_SUMMARY {
        text.truncate(text[..text.floor_char_boundary(LONGEST_SUMMARY)].rfind('\n').unwrap_or(0));
        text += "\n\nThe rest is left out, since a summary may hold only 1 MiB.\n";
    }
    text
}

/// Markdown takes a backslash before any ASCII punctuation as that character alone.
fn inert(text: &str) -> String {
    printable(text).chars().flat_map(|c| c.is_ascii_punctuation().then_some('\\').into_iter().chain([c])).collect()
}
