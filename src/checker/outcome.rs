//! What a check found, as `check.py` prints it and as the pages show it.

use serde_json::{Value, json};

use super::hand_in::NeededFile;
use crate::assignment::answer_name;
use crate::base::{Diagnostic, Points, listed, printable};
use crate::grading::feedback;
use crate::report::render::level_view::{LevelView, sentence};
use crate::report::render::{self, Paint, html};
use crate::report::{LevelFeedback, Requirement, StudentReport, Total, Verdict};

const MAX_SET_ASIDE: usize = 30;

#[derive(Default)]
pub(super) struct Outcome {
    pub(super) levels: Vec<LevelFeedback>,
    pub(super) notes: Vec<String>,
    pub(super) needed: Vec<NeededFile>,
    pub(super) set_aside: Vec<String>,
    /// What the assignments are worth, if a whole submission was checked.
    pub(super) worth: Option<Points>,
}

impl Outcome {
    /// `is_for_page` adds what the handout draws.
    pub(super) fn response(&self, require: Requirement, is_for_page: bool) -> Value {
        let failed = self.levels.iter().filter(|level| require.is_failed_by(level.verdict)).count();
        let is_open = self.levels.is_empty() || self.levels.iter().any(|level| level.verdict == Verdict::Undecided);
        let lacks_file = self.needed.iter().any(|file| !file.is_there);
        let needed = |file: &NeededFile| json!({"is_there": file.is_there, "message": sentence(&file.message)});
        json!({
            "text": self.text(failed),
            "results": self.levels,
            "notes": self.all_notes().collect::<Vec<_>>(),
            "exit": if failed > 0 || lacks_file { 1 } else { 3 * u8::from(is_open) },
            "page": is_for_page.then(|| json!({
                "levels": self.levels.iter().map(LevelView::of).collect::<Vec<_>>(),
                "needed": self.needed.iter().map(needed).collect::<Vec<_>>(),
                "notes": self.notes.iter().chain(&self.unscored()).map(|note| sentence(note)).collect::<Vec<_>>(),
                "set_aside": self.set_aside().map(|file| sentence(&file)).collect::<Vec<_>>(),
                "total": self.total().map(|(score, most)| format!("{score} / {most}")),
            })),
        })
    }

    /// The page that the staff will send, as far as the kit can make it.
    pub(super) fn report(&self, heading: String) -> Result<String, Diagnostic> {
        let (score, max_score) = self.total().map_or((None, Points::ZERO), |(score, most)| (Some(score), most));
        let report = StudentReport {
            heading,
            notes: self.all_notes().chain(self.unscored()).collect(),
            total: Total { raw_score: score, score, max_score, ..Total::default() },
            is_preview: true,
            ..feedback::check_report(Some("Your own check".to_owned()), self.levels.clone())
        };
        html::student::page(&report)
    }

    /// The score of what is scored here, and what that is out of.
    fn total(&self) -> Option<(Points, Points)> {
        let scored = || self.levels.iter().filter(|level| level.score.is_some());
        scored().next()?;
        Some((scored().filter_map(|level| level.score).sum(), scored().map(|level| level.max_score).sum()))
    }

    /// How much is left to the staff.
    fn unscored(&self) -> Option<String> {
        let worth = self.worth.unwrap_or_else(|| self.levels.iter().map(|level| level.max_score).sum());
        let (_, scored) = self.total().filter(|&(_, scored)| scored < worth)?;
        Some(format!("{scored} of the {worth} points are scored here; only the staff can score the rest"))
    }

    fn set_aside(&self) -> impl Iterator<Item = String> {
        let more = self.set_aside.len().checked_sub(MAX_SET_ASIDE).filter(|&more| more > 0);
        self.set_aside.iter().take(MAX_SET_ASIDE).cloned().chain(more.map(|more| format!("and {more} more")))
    }

    fn all_notes(&self) -> impl Iterator<Item = String> {
        let missing = self.needed.iter().filter(|file| !file.is_there).map(|file| file.message.clone());
        missing.chain(self.notes.iter().cloned()).chain(self.set_aside().map(|file| format!("set aside {file}")))
    }

    /// As `grade check` prints it, with the unanswered levels gathered on one line.
    fn text(&self, failed: usize) -> String {
        let is_absent = |level: &LevelFeedback| level.verdict == Verdict::Missing && level.answer.run.is_none();
        let (absent, answered): (Vec<_>, Vec<_>) = self.levels.iter().cloned().partition(is_absent);
        let mut lines: Vec<String> = Vec::new();
        for level in answered.iter().filter(|level| level.verdict.passes() && level.score < Some(level.max_score)) {
            let earned = level.score.zip(level.scoring.as_ref());
            lines.extend(
                earned.map(|(score, how)| format!("{} earns {score} of {}: {how}", level.label(), level.max_score)),
            );
        }
        let unscored: Vec<&LevelFeedback> = answered.iter().filter(|level| level.is_unscored).collect();
        for levels in unscored.chunk_by(|one, next| one.scoring == next.scoring) {
            let labels = listed(levels.iter().map(|level| level.label()), 10);
            lines.push(format!("not scored here: {labels}; {}", levels[0].scoring.as_deref().unwrap_or_default()));
        }
        lines.extend(self.all_notes().map(|note| format!("note: {note}")));
        if !absent.is_empty() {
            let labels = listed(absent.iter().map(LevelFeedback::label), usize::MAX);
            let files = listed(absent.iter().map(|level| answer_name(&level.task_id())), 10);
            lines.push(format!("no answer yet: {labels}; add {files}"));
        }
        if let Some((score, most)) = self.total().filter(|_| self.worth.is_some() || self.levels.len() > 1) {
            let rest = self.unscored().map(|rest| format!(" ({rest})")).unwrap_or_default();
            lines.push(format!("score on the open levels: {score} / {most}{rest}"));
        }
        let lines = lines.iter().map(|line| format!("{}\n", printable(line)));
        lines.fold(render::check::text(&answered, failed - absent.len(), Paint::Plain), |text, line| text + &line)
    }
}
