//! One level's feedback in the words that a page shows. Reports and the handout's checker share it.

use serde::Serialize;

use super::badge::Badge;
use super::student::{expansions, level_score};
use crate::base::printable;
use crate::report::{EncodedTrace, Finding, LevelFeedback, Run, Tone, Verdict};

/// Illegal steps past this many are folded away, so that they do not bury the rest.
const MAX_UNFOLDED: usize = 3;

#[derive(Serialize)]
pub(crate) struct LevelView {
    pub(crate) level: String,
    pub(crate) part: Option<String>,
    pub(crate) label: String,
    pub(crate) badge: Badge,
    pub(crate) score: String,
    /// The file, the figures of a run, and how the score came about.
    pub(crate) facts: Vec<String>,
    pub(crate) findings: Vec<FindingView>,
    pub(crate) folded: Vec<FindingView>,
    pub(crate) traces: Vec<EncodedTrace>,
}

#[derive(Default, Serialize)]
pub(crate) struct FindingView {
    pub(crate) class: &'static str,
    pub(crate) label: &'static str,
    pub(crate) step: Option<usize>,
    pub(crate) message: String,
    pub(crate) details: Vec<String>,
    pub(crate) output: Vec<String>,
    pub(crate) excerpt: Option<Excerpt>,
}

/// A line of the student's file, cut where the finding points.
#[derive(Serialize)]
pub(crate) struct Excerpt {
    pub(crate) line: usize,
    pub(crate) before: String,
    pub(crate) marked: String,
    pub(crate) after: String,
}

impl LevelView {
    pub(crate) fn of(level: &LevelFeedback) -> Self {
        Self { traces: level.traces.iter().map(EncodedTrace::of).collect(), ..Self::without_traces(level) }
    }

    pub(crate) fn without_traces(level: &LevelFeedback) -> Self {
        let (mut findings, mut folded, mut reasons) = (Vec::new(), Vec::new(), 0);
        for finding in &level.findings {
            reasons += usize::from(finding.tone == Tone::Verdict);
            let is_folded = finding.tone == Tone::Verdict && reasons > MAX_UNFOLDED;
            if is_folded { &mut folded } else { &mut findings }.push(FindingView::of(finding, level.verdict));
        }
        // Where a best plan lost points, no finding says why, so the arithmetic is one.
        let is_the_reason =
            level.verdict.is_best() && !level.is_perfect() && level.manual.is_none() && !level.is_unscored;
        let scoring = level.scoring.as_deref().map(arithmetic);
        let (reason, scoring) = if is_the_reason { (scoring, None) } else { (None, scoring) };
        findings.splice(findings.len().min(1)..findings.len().min(1), reason.as_deref().map(FindingView::of_score));
        let answer = &level.answer;
        let facts = [
            // A program's answer is in a file that the student never saw.
            answer.file_name.as_deref().filter(|_| answer.run.is_none()).map(|name| printable(name).into_owned()),
            expansions(level).map(|count| format!("expanded {count}")),
            answer.run.as_ref().and_then(Run::figures),
            scoring.map(|how| if level.is_unscored { how } else { format!("score: {how}") }),
            (answer.provisional && !level.is_unscored)
                .then(|| "provisional, since the optimum is not proved".to_owned()),
        ];
        Self {
            level: level.level.clone(),
            part: level.part.clone(),
            label: level.label(),
            badge: Badge::of_level(level),
            score: level_score(level),
            facts: facts.into_iter().flatten().collect(),
            findings,
            folded,
            traces: Vec::new(),
        }
    }
}

impl FindingView {
    fn of_score(how: &str) -> Self {
        Self { class: "waste", label: "Score", message: sentence(how), ..Self::default() }
    }

    fn of(finding: &Finding, verdict: Verdict) -> Self {
        let (class, label) = match finding.tone {
            Tone::Verdict if verdict == Verdict::Illegal => ("illegal", "Illegal"),
            Tone::Verdict => ("verdict", "Result"),
            Tone::Case => ("illegal", "Failed"),
            Tone::Warning => ("warning", "Warning"),
            Tone::Waste => ("waste", "Wasted"),
            Tone::Fatal => ("fatal", "Fatal"),
            Tone::Note => ("note", "Note"),
            Tone::Hint => ("hint", "Hint"),
        };
        let place = finding.diagnostic.place.as_deref().filter(|place| !place.excerpt.is_empty());
        let excerpt = place.map(|place| Excerpt {
            line: place.line,
            before: place.excerpt[..place.marked.start].to_owned(),
            marked: place.excerpt[place.marked.clone()].to_owned(),
            after: place.excerpt[place.marked.end..].to_owned(),
        });
        let details = finding.details.iter().chain(&finding.diagnostic.help).map(|text| sentence(text)).collect();
        let message = match finding.tone {
            // A framework's message is often code.
            Tone::Case => printable(&finding.diagnostic.message).into_owned(),
            _ => sentence(&finding.diagnostic.message),
        };
        let output = finding.output.iter().map(|line| printable(line).into_owned()).collect();
        Self { class, label, step: finding.step, message, details, output, excerpt }
    }
}

/// With a capital and a full stop. A first word that could be a name from a file keeps its case.
pub(crate) fn sentence(text: &str) -> String {
    let mut text = with_whole_pairs(&with_quotes(text));
    let word = text.split([' ', ':', ',']).next().unwrap_or_default();
    if !word.is_empty() && word != "h" && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-') {
        text[..1].make_ascii_uppercase();
    }
    text.extend((!text.ends_with(['.', '?', '!'])).then_some('.'));
    text
}

/// With the sign for multiplication that plain text does without.
pub(crate) fn arithmetic(text: &str) -> String {
    with_quotes(text).replace(" x ", " × ")
}

/// Quotation marks for backticks, unless a backtick of the student's own leaves them unpaired.
pub(crate) fn with_quotes(text: &str) -> String {
    let text = printable(text);
    let mut quotes = ['“', '”'].into_iter().cycle();
    let are_paired = text.matches('`').count().is_multiple_of(2);
    text.chars().map(|c| if c == '`' && are_paired { quotes.next().unwrap_or(c) } else { c }).collect()
}

/// Keeps a line from breaking inside `(3, 5)`.
fn with_whole_pairs(text: &str) -> String {
    let starts_pair = |piece: &str| piece.split_once(", ").is_some_and(|(first, _)| first.parse::<i32>().is_ok());
    let joined = |piece: &str| if starts_pair(piece) { piece.replacen(' ', "\u{a0}", 1) } else { piece.to_owned() };
    text.split_inclusive('(').map(joined).collect()
}
