//! The part of a plan that the analysis looks at.

use std::borrow::Cow;

use crate::games::puzzle::Step;
use crate::grading::Attempt;

/// A plan up to its first illegal step, without the moves that were skipped.
pub(crate) struct LegalSteps<'a> {
    pub(crate) steps: Cow<'a, [Step]>,
    /// The places of the skipped moves in the whole plan, from 0.
    pub(super) skipped: &'a [u32],
}

impl<'a> LegalSteps<'a> {
    pub(crate) fn of(attempt: &'a Attempt<'_>) -> Self {
        let Some(replay) = attempt.replay() else {
            return Self { steps: Cow::Borrowed(&[]), skipped: &[] };
        };
        let played = &attempt.steps()[..replay.violations.first().map_or(attempt.steps().len(), |first| first.index)];
        let mut skipped = replay.skipped.iter().peekable();
        let was_taken = |&(index, _): &(u32, &Step)| skipped.next_if_eq(&&index).is_none();
        let steps = match replay.skipped.is_empty() {
            true => Cow::Borrowed(played),
            false => (0..).zip(played).filter(was_taken).map(|(_, &step)| step).collect(),
        };
        Self { steps, skipped: &replay.skipped }
    }

    /// What a reference plan should stay near: these moves, or every mark that was handed in.
    pub(crate) fn to_follow(&'a self, attempt: &'a Attempt<'_>) -> &'a [Step] {
        let has_illegal_marks = attempt.replay().is_some_and(|replay| !replay.illegal_marks().is_empty());
        if has_illegal_marks { attempt.steps() } else { &self.steps }
    }

    /// The number in the whole plan of the step that makes `count` legal ones. Both count from 1.
    pub(super) fn number_of(&self, count: usize) -> usize {
        self.skipped.iter().fold(count, |number, &skipped| number + usize::from((skipped as usize) < number))
    }
}
