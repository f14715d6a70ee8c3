//! The misunderstanding behind a failing plan. Every hint is confirmed by replay, and none needs a solver.

use std::sync::OnceLock;

use crate::assignment::Level;
use crate::base::{Diagnostic, Snippet};
use crate::games::puzzle::{MistakeKind, OnIllegal, OtherConvention, Replay, Step};
use crate::grading::{Attempt, Judgement, read_answer};
use crate::report::{Finding, Hint, Tone, Verdict};

/// Each hint that is tried replays the plan, so longer plans get none.
pub(super) const MAX_STEPS: usize = 500_000;
/// A plan is tried on this many other levels, which keeps a submission's cost linear in its levels.
const MAX_OTHER_LEVELS: usize = 100;

/// Whether `text` is a plan with at least one step that solves `level`.
pub(crate) fn solves(level: &Level, text: Snippet<'_>) -> bool {
    read_answer(level, text).is_ok_and(|reading| {
        !reading.steps().is_empty() && Replay::strict(&*level.puzzle, reading.steps()).solving_cost().is_some()
    })
}

/// The places in `0..count` other than `place`, the nearest first.
pub(crate) fn nearest_first(count: usize, place: usize) -> impl Iterator<Item = usize> {
    let at = move |distance: usize| [place.checked_sub(distance), Some(place + distance).filter(|&at| at < count)];
    (1..count).flat_map(at).flatten()
}

/// Finds hints for one level.
pub(crate) struct Hinter<'a> {
    level: &'a Level,
    conventions: OnceLock<Vec<OtherConvention>>,
}

impl<'a> Hinter<'a> {
    pub(crate) fn new(level: &'a Level) -> Self {
        Self { level, conventions: OnceLock::new() }
    }

    pub(super) fn conventions(&self) -> &[OtherConvention] {
        self.conventions.get_or_init(|| self.level.puzzle.other_conventions())
    }

    /// `others` are the other levels that this student may know of, the likeliest first.
    pub(crate) fn suggest<'l>(
        &self,
        attempt: &Attempt<'_>,
        others: impl Iterator<Item = &'l Level>,
        judgement: &mut Judgement,
    ) {
        let (verdict, steps) = (judgement.result.verdict, attempt.steps());
        if !takes_hints(verdict, steps) {
            return;
        }
        self.suggest_conventions(steps, judgement);
        let is_solved = |other: &&Level| other.game.name() == self.level.game.name() && solves_other(attempt, other);
        if let Some(other) = others.take(MAX_OTHER_LEVELS).find(is_solved) {
            let (own, other) = (&self.level.id, &other.id);
            let message = format!("this plan solves {other}, not {own}: hand it in as the answer to {other}");
            add(judgement, &[MistakeKind::OtherLevel], &message, None);
        }
        if verdict == Verdict::Incomplete && !steps.is_empty() && self.is_one_step_short(attempt) {
            let noun = self.level.puzzle.plan_kind().step;
            let message = format!("one more {noun} would solve the level: check that the last {noun} is written out");
            add(judgement, &[MistakeKind::OneMoveShort], &message, None);
        }
    }

    pub(crate) fn suggest_conventions(&self, steps: &[Step], judgement: &mut Judgement) {
        if steps.is_empty() || !takes_hints(judgement.result.verdict, steps) {
            return;
        }
        for convention in self.conventions() {
            // On a symmetric board many conventions work; one that only adds to a simpler one says nothing new.
            let is_known = judgement.result.hints.iter().any(|hint| convention.mistakes.contains(&hint.kind));
            if !is_known && !is_about_cost(convention) && self.cost_under(convention, steps).is_some() {
                add_convention(judgement, convention);
            }
        }
    }

    pub(super) fn cost_under(&self, convention: &OtherConvention, steps: &[Step]) -> Option<u64> {
        let puzzle = convention.puzzle.as_deref().unwrap_or(&*self.level.puzzle);
        let at = |place: usize| {
            (convention.convert)(steps[if convention.backwards { steps.len() - 1 - place } else { place }])
        };
        Replay::run(puzzle, (0..steps.len()).map(at), OnIllegal::Fail).solving_cost()
    }

    fn is_one_step_short(&self, attempt: &Attempt<'_>) -> bool {
        /// Each try replays the plan. One bulb lights at most a row and a column, so a board with more open cells is not nearly done.
        const MAX_TRIES: usize = 512;
        let choices = attempt.replay().map(|replay| replay.position.legal_steps()).unwrap_or_default();
        choices.len() <= MAX_TRIES
            && choices.into_iter().any(|last| {
                let steps = attempt.steps().iter().copied().chain([last]);
                Replay::run(&*self.level.puzzle, steps, self.level.on_illegal).solving_cost().is_some()
            })
    }
}

fn takes_hints(verdict: Verdict, steps: &[Step]) -> bool {
    matches!(verdict, Verdict::Illegal | Verdict::Incomplete | Verdict::Malformed) && steps.len() <= MAX_STEPS
}

/// Whether a convention changes only what a plan costs, and so explains no failure.
pub(super) fn is_about_cost(convention: &OtherConvention) -> bool {
    convention.mistakes.contains(&MistakeKind::OtherMetric)
}

/// Reading costs more than a replay, so the steps are used as they are where both levels name them alike.
fn solves_other(attempt: &Attempt<'_>, other: &Level) -> bool {
    let is_named_alike = |&step: &Step| attempt.level.puzzle.name_step(step) == other.puzzle.name_step(step);
    match attempt.steps().first().filter(|step| other.puzzle.action_set().is_shared() && is_named_alike(step)) {
        Some(_) => Replay::strict(&*other.puzzle, attempt.steps()).solving_cost().is_some(),
        None => solves(other, attempt.text),
    }
}

pub(super) fn add_convention(judgement: &mut Judgement, convention: &OtherConvention) {
    add(judgement, &convention.mistakes, &convention.message, convention.setting.as_deref());
}

fn add(judgement: &mut Judgement, mistakes: &[MistakeKind], message: &str, setting: Option<&str>) {
    let hint = |&kind| Hint { kind, message: message.to_owned(), setting: setting.map(str::to_owned) };
    judgement.result.hints.extend(mistakes.iter().map(hint));
    judgement.findings.push(Finding::new(Tone::Hint, Diagnostic::new(message)));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_other_place_comes_once_and_the_nearest_first() {
        assert_eq!(nearest_first(6, 1).collect::<Vec<_>>(), [0, 2, 3, 4, 5]);
        assert_eq!(nearest_first(6, 4).collect::<Vec<_>>(), [3, 5, 2, 1, 0]);
    }
}
