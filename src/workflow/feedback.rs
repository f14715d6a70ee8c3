//! What a student is shown of one result. This is the only place that decides it.

use super::desk::Desk;
use crate::analysis::{LegalSteps, Side, compare};
use crate::assignment::Feedback;
use crate::diagnostic::{Diagnostic, contained};
use crate::grading::{Attempt, Judgement};
use crate::report::{Comparison, Finding, LevelFeedback, LevelResult, Tone, Verdict};

pub(super) fn for_student(
    desk: &Desk<'_>,
    attempt: Option<&Attempt<'_>>,
    judgement: &Judgement,
    feedback: Feedback,
) -> LevelFeedback {
    let Judgement { result, findings } = judgement;
    if desk.judge.task.hidden {
        return bare(result.verdict_only());
    }
    if feedback == Feedback::Verdict {
        let is_shown = |finding: &&Finding| matches!(finding.tone, Tone::Verdict | Tone::Warning);
        let findings = findings
            .iter()
            .filter(is_shown)
            .map(|finding| Finding { scene: None, ..finding.clone() });
        return LevelFeedback {
            findings: findings.collect(),
            ..bare(result.clone().unexplained())
        };
    }
    let fell_short = !result.verdict.is_best() && result.verdict != Verdict::Undecided;
    let wants_diff = feedback == Feedback::Full && fell_short;
    let comparison = wants_diff
        .then(|| contained(|| against_model(desk, attempt, result)).ok().flatten())
        .flatten();
    LevelFeedback { result: result.clone(), findings: findings.clone(), comparison }
}

/// A result with nothing but its own message.
pub(super) fn bare(result: LevelResult) -> LevelFeedback {
    let diagnostic = Diagnostic { file: result.file.clone(), ..Diagnostic::new(&result.message) };
    LevelFeedback {
        result,
        findings: vec![Finding::new(Tone::Verdict, diagnostic)],
        comparison: None,
    }
}

fn against_model(
    desk: &Desk<'_>,
    attempt: Option<&Attempt<'_>>,
    result: &LevelResult,
) -> Option<Comparison> {
    let legal = attempt.map(LegalSteps::of);
    let (model, label) = desk.model_plan(legal.as_ref().map_or(&[], |legal| &legal.steps))?;
    // Skipped moves would end the alignment, while an illegal one is the very thing to show.
    let steps = match attempt.zip(legal.as_ref()) {
        Some((attempt, legal))
            if attempt.replay().is_some_and(|replay| !replay.skipped.is_empty()) =>
        {
            &legal.steps
        }
        Some((attempt, _)) => attempt.steps(),
        None => &[],
    };
    let own = Side { label: result.file.as_deref().unwrap_or("nothing handed in"), steps };
    Some(compare(&*desk.judge.level.puzzle, own, Side { label, steps: &model }))
}
