//! A level that was corrected after students began: an answer counts on the version where it scores most.

use std::path::Path;

use super::matching::Choice;
use super::{Judge, Judgement};
use crate::base::{Diagnostic, Points};
use crate::report::Verdict;

/// The best of `judges`, the first of which has the level as it is now. That one wins a tie.
pub(crate) fn best<'a>(judges: impl Iterator<Item = Judge<'a>>, choice: &Choice) -> Option<Judge<'a>> {
    // An answer that is undecided on one version may be worth everything there.
    let worth = |judge: &Judge<'_>| match judge.judge_choice(choice).judgement.result {
        result if result.verdict == Verdict::Undecided => (judge.task.points, false),
        result => (result.score.unwrap_or_default(), result.score > Some(Points::ZERO)),
    };
    judges.min_by_key(|judge| std::cmp::Reverse(worth(judge)))
}

/// Says in the result that `judge` has an earlier version.
pub(crate) fn note_earlier(judge: Judge<'_>, judgement: &mut Judgement) {
    let name = Path::new(&judge.level.file).file_name().unwrap_or_default().to_string_lossy();
    let message = format!("graded on an earlier version of this level ({name}), where the answer scores more");
    judgement.result.earlier = Some(judge.level.file.clone());
    judgement.warn(Diagnostic::new(message));
}
