//! What `grade check` prints.

use super::{Ink, Paint, finding};
use crate::base::{printable, shortened};
use crate::report::{ExplainedLine, LevelFeedback};

/// `failed` counts the plans that do not meet what was required.
pub(crate) fn text(levels: &[LevelFeedback], failed: usize, paint: Paint) -> String {
    let mut text = String::new();
    for level in levels {
        // One file can answer several parts, so its name does not say which this is.
        let heading = level.part.as_ref().map(|_| paint.ink(Ink::Strong, &printable(&level.label())) + "\n");
        let findings = heading.unwrap_or_default() + &lines(level) + &finding::level(level, paint);
        let is_long = findings.lines().nth(1).is_some();
        text.extend((is_long && !text.is_empty() && !text.ends_with("\n\n")).then_some('\n'));
        text += &findings;
        text.extend((is_long && levels.len() > 1).then_some('\n'));
    }
    if levels.len() > 1 {
        let what = if levels.iter().any(|level| level.answer.run.is_some()) { "runs" } else { "plans" };
        let summary = match failed {
            0 => paint.ink(Ink::Good, &format!("none of {} {what} failed", levels.len())),
            _ => paint.ink(Ink::Bad, &format!("{failed} of {} {what} failed", levels.len())),
        };
        text += &format!("{summary}\n");
    }
    text
}

/// Each line of the answer beside what was made of it.
fn lines(level: &LevelFeedback) -> String {
    let shown: Vec<_> = level.lines.iter().map(|line| shortened(&printable(&line.text), 40).into_owned()).collect();
    let width = shown.iter().map(|text| text.chars().count()).max().unwrap_or(0);
    let digits = level.lines.last().map_or(0, |last| last.line.to_string().len());
    let row = |(line, text): (&ExplainedLine, String)| {
        format!("  {:digits$} | {text:width$}  {}\n", line.line, printable(&line.meaning))
    };
    level.lines.iter().zip(shown).map(row).collect()
}
