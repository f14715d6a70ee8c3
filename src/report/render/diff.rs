//! A comparison of two plans, in the manner of a unified diff.

use std::fmt::Write;

use super::{Ink, Paint, board};
use crate::base::printable;
use crate::report::{Comparison, DiffLine};

pub(crate) fn text(comparison: &Comparison, paint: Paint) -> String {
    let Comparison { old, new, summary, divergence, lines, new_plan } = comparison;
    let mut text = String::new();
    let mut line = |ink: Ink, line: &str| {
        let _ = writeln!(text, "{}", paint.ink(ink, line));
    };
    line(Ink::Bad, &format!("--- {}", printable(old)));
    line(Ink::Good, &format!("+++ {}", printable(new)));
    line(Ink::Normal, summary);
    if let Some([first, second]) = divergence {
        let captions = [format!("first: {}", first.0), format!("second: {}", second.0)];
        line(Ink::Normal, "");
        for row in board::side_by_side([(&captions[0], &first.1), (&captions[1], &second.1)], paint) {
            line(Ink::Normal, format!("  {row}").trim_end());
        }
        line(Ink::Normal, "");
    }
    let greatest = |line: &DiffLine| match *line {
        DiffLine::Same { old, new, .. } => old.max(new),
        DiffLine::Removed { old: number, .. } | DiffLine::Added { new: number, .. } => number,
        DiffLine::Omitted { .. } => 0,
    };
    let width = lines.iter().map(greatest).max().unwrap_or(0).to_string().len();
    for change in lines {
        match change {
            DiffLine::Same { old, new, step } => line(Ink::Normal, &format!("  {old:width$} {new:width$}  {step}")),
            DiffLine::Removed { old, step } => line(Ink::Bad, &format!("- {old:width$} {:width$}  {step}", "")),
            DiffLine::Added { new, step } => line(Ink::Good, &format!("+ {:width$} {new:width$}  {step}", "")),
            DiffLine::Omitted { count } => line(Ink::Guide, &format!("@@ {count} more @@")),
        }
    }
    if let Some(plan) = new_plan.as_ref().filter(|_| !lines.is_empty()) {
        line(Ink::Normal, &format!("\nThe second plan in full: {}", printable(plan)));
    }
    text
}
