//! A finding as a compiler would put it: what, where, the line itself, and the board.

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use super::board::{self, Viewport};
use super::table::{Cell, table};
use super::{Ink, Paint};
use crate::base::{Diagnostic, printable};
use crate::games::puzzle::Scene;
use crate::report::search_checks::{GraphExample, SearchSteps};
use crate::report::{Finding, LevelFeedback, Tone, Verdict};

/// `label` is `error`, `warning`, or a verdict.
pub(crate) fn message(label: &str, ink: Ink, diagnostic: &Diagnostic, scene: Option<&Scene>, paint: Paint) -> String {
    let finding = Finding { scene: scene.cloned(), ..Finding::new(Tone::Note, diagnostic.clone()) };
    labelled(label, ink, &finding, paint)
}

/// Lines that are set off from the message above them.
pub(super) fn block(lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    lines.into_iter().map(|line| format!("    | {}\n", printable(line.as_ref()))).collect()
}

fn labelled(label: &str, ink: Ink, finding: &Finding, paint: Paint) -> String {
    let Finding { diagnostic, details, output, scene, .. } = finding;
    let mut text = format!("{}: {diagnostic}\n", paint.ink(ink, label));
    let number = diagnostic.place.as_ref().map(|place| place.line.to_string()).unwrap_or_default();
    let rule = |shown: &str, sign: char| paint.ink(Ink::Guide, &format!("{shown:>0$} {sign}", number.len().max(3)));
    let mut margin = |shown: &str, line: &str| {
        let _ = writeln!(text, "{}", format!("{} {line}", rule(shown, '|')).trim_end());
    };
    if let Some(place) = diagnostic.place.as_ref().filter(|place| !place.excerpt.is_empty()) {
        let indent = place.excerpt[..place.marked.start].width();
        let carets = "^".repeat(place.excerpt[place.marked.clone()].width().max(1));
        margin(&number, &place.excerpt);
        margin("", &format!("{:indent$}{}", "", paint.ink(ink, &carets)));
    }
    for line in scene.iter().flat_map(|scene| board::lines(scene, Viewport::MESSAGE, paint)) {
        margin("", &line);
    }
    text.extend(details.iter().map(|detail| format!("{} {}\n", rule("", '='), printable(detail))));
    if let Some(help) = &diagnostic.help {
        let _ = writeln!(text, "{}: {}", paint.ink(Ink::Guide, "help"), printable(help));
    }
    text + &block(output)
}

/// All that is said about one level, but for the diff.
pub(crate) fn level(feedback: &LevelFeedback, paint: Paint) -> String {
    let verdict = feedback.verdict;
    let one = |finding: &Finding| {
        let (label, ink) = match finding.tone {
            Tone::Verdict => (feedback.status(), verdict.into()),
            Tone::Case => ("case", Verdict::Failed.into()),
            Tone::Warning => ("warning", Ink::Caution),
            Tone::Waste | Tone::Fatal | Tone::Note => ("note", Ink::Guide),
            Tone::Hint => ("hint", Ink::Guide),
        };
        labelled(label, ink, finding, paint)
    };
    let mut text: String = feedback.findings.iter().map(one).collect();
    let goal = |goal| message("note", Ink::Guide, &Diagnostic::new("the goal is this board"), Some(goal), paint);
    text.extend(feedback.goal.iter().map(goal));
    text.extend(feedback.explanation.counterexample.iter().flat_map(|it| &it.graph).map(graph_example));
    let stderr = feedback.answer.run.as_ref().filter(|_| !verdict.passes()).map_or("", |run| run.stderr.trim_end());
    if !stderr.is_empty() {
        text += "note: the error output ended with:\n";
        text += &block(stderr.replace('\t', "    ").lines());
    }
    text
}

/// The student's expansions and a right search's as two tables, and then the graph.
pub(crate) fn graph_example(example: &GraphExample) -> String {
    let steps = |title: &str, search: &SearchSteps, wrong: Option<usize>| {
        let expansions = search.expansions.iter().map(|it| (format!("expands {}", it.state), it.waiting_in_words()));
        let omitted = (search.omitted > 0).then(|| (format!("expands {} more", search.omitted), String::new()));
        let row = |((action, waiting), number): ((String, String), usize)| {
            let mark = if wrong == Some(number) { "<- wrong" } else { "" };
            vec![Cell::number(number), Cell::text(action), Cell::text(waiting), Cell::text(mark)]
        };
        let rows: Vec<_> =
            expansions.chain(omitted).chain([(search.ending.clone(), String::new())]).zip(1..).map(row).collect();
        block(table(&["step", title, "then waiting", ""], &rows, Paint::Plain).lines())
    };
    let GraphExample { level, yours, right, wrong_expansion, .. } = example;
    let last = yours.expansions.len() + usize::from(yours.omitted > 0) + 1;
    format!(
        "note: step by step:\n{}    |\n{}note: the graph is this `.graph` level. To debug on it, call your function \
         on `grade_kit.load('bug.graph')`, with it saved in the kit's folder:\n{}",
        steps("your search", yours, Some(wrong_expansion.unwrap_or(last))),
        steps("a right search", right, None),
        level.lines().map(|line| format!("    {}\n", printable(line))).collect::<String>()
    )
}
