//! The misunderstanding behind a wrong plan. Every hint is confirmed by replay.

use std::sync::OnceLock;

use super::Tutor;
use crate::assignment::Level;
use crate::diagnostic::Diagnostic;
use crate::grading::{Attempt, Judgement, read_answer};
use crate::puzzle::{Effort, OnIllegal, Replay, Rereading, Slip, Step};
use crate::report::{Finding, Hint, Tone, Verdict};
use crate::search::{Budget, Machine, Outcome};
use crate::source::Snippet;

/// Whether `text` is a plan with at least one step that solves `level`.
pub(crate) fn solves(level: &Level, text: Snippet<'_>) -> bool {
    read_answer(level, text).is_ok_and(|reading| {
        !reading.steps().is_empty() && Replay::strict(&*level.puzzle, reading.steps()).solving_cost().is_some()
    })
}

impl Tutor<'_> {
    /// Adds hints. `others` are the assignment's other levels that this student may know of.
    pub(crate) fn suggest<'l>(
        &self,
        attempt: &Attempt<'_>,
        others: impl Iterator<Item = &'l Level>,
        judgement: &mut Judgement,
    ) {
        let verdict = judgement.result.verdict;
        let has_failed = matches!(verdict, Verdict::Illegal | Verdict::Incomplete);
        let steps = attempt.steps();
        let mut found: Vec<(Vec<Slip>, String)> = Vec::new();
        let rereadings = self.rereadings.get_or_init(|| {
            self.level.puzzle.rereadings().into_iter().map(|rereading| (rereading, OnceLock::new())).collect()
        });
        for (rereading, optimum) in rereadings.iter().filter(|_| !steps.is_empty()) {
            let is_confirmed = if rereading.slips.contains(&Slip::OtherMetric) {
                attempt.solving_cost().is_some() && self.is_optimal_under(rereading, optimum, steps)
            } else {
                // A symmetric board makes many readings work; one that only adds to a simpler one says nothing new.
                let is_new = !found.iter().any(|(slips, _)| slips.iter().any(|slip| rereading.slips.contains(slip)));
                has_failed && is_new && self.cost_under(rereading, steps).is_some()
            };
            found.extend(is_confirmed.then(|| (rereading.slips.clone(), rereading.message.clone())));
        }
        if has_failed || verdict == Verdict::Malformed {
            let other = others
                .into_iter()
                .find(|other| other.game.name() == self.level.game.name() && solves(other, attempt.text));
            found.extend(other.map(|other| {
                (vec![Slip::OtherLevel], format!("this plan solves {}: is it in the wrong file?", other.id))
            }));
        }
        if verdict == Verdict::Incomplete && !steps.is_empty() && self.is_one_step_short(attempt) {
            let style = self.level.puzzle.style();
            found.push((
                vec![Slip::OneMoveShort],
                format!("one more {} would solve the level: is the last one left out?", style.step),
            ));
        }
        for (slips, message) in found {
            judgement.result.hints.extend(slips.into_iter().map(|kind| Hint { kind, message: message.clone() }));
            judgement.findings.push(Finding::new(Tone::Hint, Diagnostic::new(message)));
        }
    }

    fn cost_under(&self, rereading: &Rereading, steps: &[Step]) -> Option<u64> {
        let puzzle = rereading.puzzle.as_deref().unwrap_or(&*self.level.puzzle);
        let at = |place: usize| {
            (rereading.convert)(steps[if rereading.backwards { steps.len() - 1 - place } else { place }])
        };
        Replay::run(puzzle, (0..steps.len()).map(at), OnIllegal::Fail).solving_cost()
    }

    fn is_optimal_under(&self, rereading: &Rereading, optimum: &OnceLock<Option<u64>>, steps: &[Step]) -> bool {
        let nodes = match self.effort {
            Effort::Quick => 100_000,
            Effort::Thorough => 2_000_000,
        };
        let optimum = optimum.get_or_init(|| {
            match rereading.puzzle.as_ref()?.solve(&Budget::counted(&Machine::isolated(), nodes)) {
                Outcome::Optimal { cost, .. } => Some(cost),
                Outcome::Unsolvable | Outcome::Open { .. } => None,
            }
        });
        optimum.is_some() && self.cost_under(rereading, steps) == *optimum
    }

    fn is_one_step_short(&self, attempt: &Attempt<'_>) -> bool {
        /// Each try replays the plan. One bulb lights at most a row and a column, so a board with more open cells is not nearly done.
        const MOST_TRIES: usize = 512;
        let choices = attempt.replay().map(|replay| replay.position.legal_steps()).unwrap_or_default();
        choices.len() <= MOST_TRIES
            && choices.into_iter().any(|last| {
                let steps = attempt.steps().iter().copied().chain([last]);
                Replay::run(&*self.level.puzzle, steps, self.level.on_illegal).solving_cost().is_some()
            })
    }
}
