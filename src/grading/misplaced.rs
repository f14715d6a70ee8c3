//! Finds what one level's answer holds for another level, which keeps that level's mark open.

use std::cell::OnceCell;

use super::analysis::hints::nearest_first;
use super::attempt::choose;
use super::matching::Choice;
use super::{Attempt, Judge};
use crate::assignment::Level;
use crate::base::catch_panic;
use crate::games::puzzle::{OnIllegal, Replay};
use crate::report::{LevelResult, Verdict};

/// An answer is tried on this many other levels, which keeps a submission's cost linear in its levels.
const MAX_OTHER_LEVELS: usize = 100;

pub(super) struct Misplaced {
    /// The place of the task whose mark it opens.
    pub(super) task: usize,
    pub(super) file: String,
    pub(super) message: String,
    /// The same for all cases of its kind.
    pub(super) cause: &'static str,
}

/// `judge` is `None` for a task whose answer does not come from the student's own files.
pub(super) fn find<'a>(
    choices: &[Choice],
    results: &[&LevelResult],
    judge: impl Fn(usize) -> Option<Judge<'a>>,
) -> Vec<Misplaced> {
    let (mut found, readings) = (Vec::new(), vec![OnceCell::new(); results.len()]);
    for (task, result) in results.iter().enumerate() {
        let Some(score) = result.score.filter(|&score| score < result.max_score) else { continue };
        let (Some(own), is_missing) = (judge(task), result.verdict == Verdict::Missing) else { continue };
        for other in nearest_first(results.len(), task).take(MAX_OTHER_LEVELS) {
            let verdict = results[other].verdict;
            let Choice::Answered { answer, .. } = &choices[other] else { continue };
            let Some(theirs) = judge(other).filter(|_| is_missing || !verdict.passes()) else { continue };
            let (file, id) = (answer.source.name(), &theirs.task.id);
            let reading = || readings[other].get_or_init(|| choose(theirs.level, answer.text()).0);
            // Reading a failing answer again for every other level would cost more than all the grading.
            let plainly_fails = || {
                let (Level { puzzle, on_illegal, .. }, steps) = (own.level, || reading().steps());
                let fails = || {
                    (*on_illegal == OnIllegal::Fail && puzzle.plainly_fails(steps()))
                        || Replay::run(&**puzzle, steps().iter().copied(), *on_illegal).solving_cost().is_none()
                };
                own.level.reads_moves_like(theirs.level) && reading().is_sole && fails()
            };
            let scores_more = || {
                let attempt = (!plainly_fails()).then(|| Attempt::new(own.level, &answer.source, answer.text()));
                let solution =
                    attempt.filter(|it| it.solving_cost().is_some() && !own.level.puzzle.start().is_solved());
                solution.is_some_and(|attempt| own.judge(&attempt).result.score.is_none_or(|more| more > score))
            };
            let holds_more = || reading().notes.iter().any(|note| note.seen.could_matter());
            if !verdict.is_best() && theirs.level.hash != own.level.hash && catch_panic(scores_more) == Ok(true) {
                let cause = "a plan solves another level than its own";
                found.push(Misplaced {
                    task,
                    file: file.to_owned(),
                    message: format!("{file} was read as the answer to {id}, but would score more here"),
                    cause,
                });
                let message = format!("{file} also holds a plan for {}", own.task.id);
                found.extend(verdict.passes().then_some(Misplaced {
                    task: other,
                    file: file.to_owned(),
                    message,
                    cause,
                }));
                break;
            } else if is_missing && catch_panic(holds_more) == Ok(true) {
                let message = format!("no answer was found, but {file} holds more than the answer to {id}");
                found.push(Misplaced {
                    task,
                    file: file.to_owned(),
                    message,
                    cause: "a file holds text that no level took",
                });
                break;
            }
        }
    }
    found
}
