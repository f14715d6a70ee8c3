//! How a course writes a game's plans, and the other ways in which a student could have meant them.

use serde::{Deserialize, Serialize};

use super::{Puzzle, Reading, Readings, Step};
use crate::base::{ParseError, Snippet};

/// Reads and writes the plans of one level.
pub(crate) trait PlanNotation {
    /// Every way to read `text` as an answer.
    fn readings<'a>(&'a self, text: Snippet<'a>) -> Readings<'a>;

    /// The plain reading, with no replay.
    ///
    /// # Errors
    /// Why `text` is neither a plan nor a claim. Whether a plan is legal is not asked here.
    fn read_plan(&self, text: Snippet<'_>) -> Result<Reading, ParseError> {
        self.readings(text).plain().readable()
    }

    /// Steps on one line, as [`Self::read_plan`] reads them.
    fn write_plan(&self, steps: &[Step]) -> String;

    /// Like [`Self::write_plan`], but in the course's own words where it names every step.
    fn write_plan_in_own_words(&self, steps: &[Step]) -> String {
        self.write_plan(steps)
    }

    /// One step in words, in the course's conventions: "Left", "(3, 4)".
    fn name_step(&self, step: Step) -> String;

    /// The ways in which a student could have understood the rules or the notation otherwise.
    fn other_conventions(&self) -> Vec<OtherConvention>;
}

/// A kind of misunderstanding behind a wrong plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum MistakeKind {
    OppositeDirections,
    Reversed,
    SwappedAxes,
    FlippedAxis,
    Origin,
    OtherGoal,
    OtherLevel,
    OneMoveShort,
    OtherMetric,
}

/// Another way to read a plan, to be confirmed by replay.
pub(crate) struct OtherConvention {
    /// Several where one convention differs in several ways.
    pub(crate) mistakes: Vec<MistakeKind>,
    /// What to tell the student if the plan works this way. It names no step of a solution.
    pub(crate) message: String,
    /// The spec setting under which such a plan is right, as in `directions: tile`.
    pub(crate) setting: Option<String>,
    pub(crate) backwards: bool,
    pub(crate) convert: Box<dyn Fn(Step) -> Step + Send + Sync>,
    /// The level that the student had in mind, where it is not this one.
    pub(crate) puzzle: Option<Box<dyn Puzzle>>,
}

impl OtherConvention {
    pub(crate) fn of_steps(
        mistakes: impl IntoIterator<Item = MistakeKind>,
        message: impl Into<String>,
        convert: impl Fn(Step) -> Step + Send + Sync + 'static,
    ) -> Self {
        let mistakes = mistakes.into_iter().collect();
        let (message, convert) = (message.into(), Box::new(convert));
        Self { mistakes, message, setting: None, backwards: false, convert, puzzle: None }
    }

    /// The steps from the last to the first, as a search finds them by following parent links.
    pub(crate) fn reversed() -> Self {
        let message = "you gave the last step first. Reverse the path after following the parent links";
        Self { backwards: true, ..Self::of_steps([MistakeKind::Reversed], message, |step| step) }
    }

    pub(crate) fn under(self, setting: impl Into<String>) -> Self {
        Self { setting: Some(setting.into()), ..self }
    }

    pub(crate) fn of_rules(mistake: MistakeKind, message: impl Into<String>, puzzle: impl Puzzle + 'static) -> Self {
        Self { puzzle: Some(Box::new(puzzle)), ..Self::of_steps([mistake], message, |step| step) }
    }
}
