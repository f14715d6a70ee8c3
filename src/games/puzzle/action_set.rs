//! What shared code may ask about a level's steps, whose numbers mean nothing to it.

use serde::Serialize;

use super::Step;
use crate::base::Direction;

/// How a person gives a step, in `grade play` and in the handout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Controls {
    Arrows,
    /// By choosing a cell, which places a mark there or takes it away.
    Cells,
    /// By choosing among the legal steps.
    Menu,
}

/// The defaults suit steps that are places in a list of names.
pub(crate) trait ActionSet {
    fn controls(&self) -> Controls {
        Controls::Menu
    }

    /// Whether two legal steps do the same in one position.
    fn is_same(&self, one: Step, other: Step) -> bool {
        one == other
    }

    /// Whether `on_illegal: skip` passes over this step where it is illegal.
    fn can_skip(&self, step: Step) -> bool {
        step != Step::JUMP
    }

    /// Whether a step means the same on every level of the game.
    fn is_shared(&self) -> bool {
        false
    }

    /// A step as the Python harness and run records write it: one word, which no course's conventions change.
    fn write_code(&self, step: Step) -> String {
        step.number().to_string()
    }

    fn read_code(&self, code: &str) -> Option<Step> {
        code.parse().ok().map(Step::numbered)
    }

    /// The step that goes this way on the screen.
    fn towards(&self, _direction: Direction) -> Option<Step> {
        None
    }

    /// The step that may take this one back. Only a replay can tell whether it does.
    fn opposite(&self, _step: Step) -> Option<Step> {
        None
    }

    fn mark_on(&self, _cell: usize) -> Option<Step> {
        None
    }

    fn marked_cell(&self, _step: Step) -> Option<usize> {
        None
    }
}

impl dyn ActionSet + '_ {
    /// The steps' [codes](ActionSet::write_code), with spaces between.
    pub(crate) fn write_codes(&self, steps: &[Step]) -> String {
        // A plan may have millions of steps, too many to keep a string for each.
        let mut text: String = steps.iter().map(|&step| self.write_code(step) + " ").collect();
        text.pop();
        text
    }

    pub(crate) fn read_codes(&self, text: &str) -> Option<Vec<Step>> {
        text.split_whitespace().map(|code| self.read_code(code)).collect()
    }
}

/// Steps that a level names for itself.
pub(crate) struct NamedActions;

impl ActionSet for NamedActions {}
