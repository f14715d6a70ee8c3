//! What a class report says about each level.

use crate::assignment::{Level, Task};
use crate::base::{Diagnostic, Points};
use crate::report::{Attention, Concern, LevelSummary};
use crate::solving::References;

pub(super) fn summary(task: &Task, references: &References, is_withdrawn: bool) -> LevelSummary {
    let figures = |level: &Level| {
        let bounds = &references.of(level).bounds;
        (bounds.status(), bounds.best_known(task.par), bounds.lower())
    };
    let first = task.board();
    let common = first.map(figures).filter(|&first| task.levels().all(|level| figures(level) == first));
    LevelSummary {
        level: task.level_id.clone(),
        part: task.part_id().map(str::to_owned),
        game: first.map(|level| level.game.name().to_owned()).unwrap_or_default(),
        unit: first.map(|level| level.puzzle.plan_kind().unit.to_owned()).unwrap_or_default(),
        max_score: if is_withdrawn { Points::ZERO } else { task.points },
        hidden: task.hidden,
        status: common.map(|(status, ..)| status),
        best_known: common.and_then(|(_, best, _)| best),
        lower_bound: common.and_then(|(.., lower)| lower),
    }
}

pub(super) fn lack_of_proof(task: &Task, references: &References) -> Option<Attention> {
    let why = task.levels().find_map(|level| references.of(level).obstacle())?;
    let message = format!("the optimum is not proved, so scores are provisional: {why}");
    Some(Attention::new(Concern::UnprovedLevel, message).on_level(&task.level_id))
}

pub(super) fn par_warning(task: &Task, references: &References) -> Option<Diagnostic> {
    task.levels().find_map(|level| {
        let regret = references.of(level).bounds.par_regret(task.par)?;
        Some(Diagnostic::about(&level.file, format!("the level {} {regret}", task.id)))
    })
}
