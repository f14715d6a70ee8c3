//! What `grade changes` prints.

use std::fmt::Write;

use super::student::who;
use super::{Ink, Paint};
use crate::assignment::Task;
use crate::base::{Points, counted, printable};
use crate::report::Change;

pub(crate) fn text(changes: &[Change], paint: Paint) -> String {
    let figure = |score: Option<Points>| score.map_or("none".to_owned(), |score| score.to_string());
    let has_several = changes.windows(2).any(|pair| pair[0].assignment != pair[1].assignment);
    let mut text = String::new();
    for change in changes {
        let ink = if change.new_score < change.old_score { Ink::Bad } else { Ink::Good };
        let assignment = if has_several { format!("{}: ", change.assignment) } else { String::new() };
        let student = format!("{assignment}{}", who(&change.student, change.name.as_deref()));
        let scores = paint.ink(ink, &format!("{} -> {}", figure(change.old_score), figure(change.new_score)));
        let _ = writeln!(text, "{}: {scores}", paint.ink(Ink::Strong, &printable(&student)));
        let levels = change.levels.iter().map(|level| {
            let side = |verdict: Option<&str>, score| format!("{} ({})", figure(score), verdict.unwrap_or("absent"));
            let (old, new) = (side(level.old_verdict, level.old_score), side(level.new_verdict, level.new_score));
            format!("{}: {old} -> {new}: {}", Task::label_of(&level.level, level.part.as_deref()), level.reason)
        });
        text.extend(levels.chain(change.reasons.iter().cloned()).map(|line| format!("  {}\n", printable(&line))));
    }
    let summary = if changes.is_empty() { "No grade".to_owned() } else { counted(changes.len(), "grade") };
    format!("{text}{summary} changed.\n")
}
