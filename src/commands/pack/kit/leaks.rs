//! What a kit's spec and lock must not tell: hidden parts, figures, and the instructor's machine.

use std::sync::Arc;

use super::{Packed, python};
use crate::assignment::{Assignment, Bounds, Level, Lock, Part, Reveal, Spec, Task};
use crate::base::Diagnostic;

/// The spec without what is hidden. Its list of levels is replaced when it is packed.
pub(super) fn public_spec(assignment: &Assignment, spec: &Spec) -> Spec {
    let mut spec = spec.clone();
    let hides_figures = assignment.reveal == Reveal::Nothing;
    for entry in &mut spec.levels {
        entry.par = entry.par.filter(|_| !hides_figures);
    }
    let public_part = |mut part: Part| {
        let open = assignment.tasks.iter().filter(|task| !task.hidden && task.part_id() == Some(&part.id));
        let is_open = open.clone().next().is_some();
        let levels: Vec<String> = open.filter(|task| task.has_board()).map(|task| task.level_id.clone()).collect();
        if hides_figures {
            (part.expanded, part.extract_expanded) = (Vec::new(), None);
        }
        is_open.then(|| Part { levels: part.levels.map(|_| levels), hidden: None, ..part })
    };
    spec.parts = spec.parts.map(|parts| parts.into_iter().filter_map(public_part).collect());
    if let Some(program) = &mut spec.run {
        // These describe the instructor's machine, down to the folders that it hides.
        (program.wrapper, program.env, program.interpreter) = Default::default();
        program
            .python
            .take_if(|_| !spec.parts.iter().flatten().any(|part| part.uses_harness() || part.tests.is_some()));
    }
    spec
}

/// A warning for each part whose answer is in the kit: a model of a game whose rules the kit needs for something else.
pub(super) fn answered_models(assignment: &Assignment) -> Vec<Diagnostic> {
    let shipped = python::games_needed(assignment);
    let open = assignment.open_levels();
    let has_own_rules = |level: &Level| level.puzzle.stored_rules().is_some();
    let is_in_kit = |level: &Arc<Level>| match has_own_rules(level) {
        true => assignment.levels().any(|other| has_own_rules(other) && open.contains(&*other.id)),
        false => shipped.contains(level.game.name()),
    };
    let is_answered = |part: &&Part| {
        let tasks = assignment.tasks.iter().filter(|task| task.part_id() == Some(&part.id));
        part.model.is_some() && tasks.flat_map(Task::levels).any(is_in_kit)
    };
    let warning = |part: &Part| {
        Diagnostic::new(format!(
            "the kit needs the game's rules in Python, and they are the answer to the part `{}`",
            part.id
        ))
        .help("hide the parts or levels that need them, or set the model as an earlier assignment")
    };
    assignment.parts().iter().filter(is_answered).map(warning).collect()
}

pub(super) fn unsolvable_levels(tasks: &[Packed<'_>], lock: &Lock) -> Vec<Diagnostic> {
    let is_unsolvable = |level: &&Level| lock.get(level).is_some_and(|locked| locked.bounds == Bounds::Unsolvable);
    let warning = |level: &Level| {
        Diagnostic::about(&level.file, format!("the kit tells students that the level {} has no solution", level.id))
            .help("to make them find that out, set `reveal: nothing`, or hide the level")
    };
    tasks.iter().flat_map(Packed::levels).filter(is_unsolvable).map(warning).collect()
}
