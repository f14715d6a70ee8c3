//! Marking a rubric: a score for each row, and one comment.

use super::dialogue::{Dialogue, score};
use super::keyboard::Stop;
use super::screen;
use crate::assignment::Rubric;
use crate::base::printable;
use crate::commands::review::{Case, Decision, Subject};
use crate::report::{Concern, NO_WORK};

impl Dialogue<'_> {
    pub(super) fn mark_rubric(&mut self, subject: &Subject, case: &Case) -> Result<(), Stop> {
        let Some((item, own)) = case.rubric_to_mark().and_then(|item| Some((item, case.student_of(item)?))) else {
            return Ok(());
        };
        for file in case.files.iter().filter(|file| file.is_at(item.file.as_ref())).take(1) {
            self.keyboard.say(&screen::file_text(&file.entry, 500, self.paint))?;
        }
        let mut decisions = Vec::new();
        for (result, task) in own.results.iter().zip(&self.review.assignment().tasks) {
            let is_outdated = case.items.iter().any(|it| {
                it.kind == Concern::OverrideChanged && it.level.is_some() && it.is_about(&result.level, task.part_id())
            });
            if result.part != item.part || (result.score.is_some() && !is_outdated) {
                continue;
            }
            let old = result.score.map(|score| format!(" [{score}]")).unwrap_or_default();
            let typed = self.keyboard.line(&format!("{}, out of {}{old}: ", printable(&result.level), task.points))?;
            let Some(score) = (!typed.is_empty()).then(|| score(&typed, task.points)).transpose()?.or(result.score)
            else {
                continue;
            };
            let digest = result.digest.as_deref().or(is_outdated.then_some(NO_WORK));
            decisions.push(Decision::score(&own.student, Some(task), score, digest));
        }
        if decisions.is_empty() {
            return Err(Stop::Cancelled);
        }
        self.preview(case, subject, &decisions)?;
        let comment = self.keyboard.pasted("Enter saves, Esc cancels. Comment for the student: ")?;
        let reason = if comment.is_empty() { Rubric::NO_COMMENT } else { &comment };
        self.review.save(&decisions, reason)?;
        self.saved += 1;
        Ok(())
    }
}
