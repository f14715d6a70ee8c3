//! Feedback that teaches. Nothing here changes a verdict or a score.

pub(crate) mod advice;
mod compare;
pub(crate) mod film;
mod slips;
mod turning_points;

use std::sync::OnceLock;

pub(crate) use compare::{Side, compare};
pub(crate) use slips::solves;
pub(crate) use turning_points::LegalSteps;

use crate::assignment::Level;
use crate::puzzle::{Effort, Guide, Replay, Rereading, Step};
use crate::report::Bounds;

/// What the analysis of one level shares between students. It is prepared when first needed.
pub(crate) struct Tutor<'a> {
    level: &'a Level,
    bounds: &'a Bounds,
    effort: Effort,
    guide: OnceLock<Box<dyn Guide>>,
    /// Each with the optimum under its own rules, where that is asked for.
    rereadings: OnceLock<Vec<(Rereading, OnceLock<Option<u64>>)>>,
}

impl<'a> Tutor<'a> {
    pub(crate) fn new(level: &'a Level, bounds: &'a Bounds, effort: Effort) -> Self {
        Self { level, bounds, effort, guide: OnceLock::new(), rereadings: OnceLock::new() }
    }

    fn guide(&self) -> &dyn Guide {
        &**self.guide.get_or_init(|| self.level.puzzle.guide(self.bounds.optimum(), self.effort))
    }

    /// The optimal plan that keeps to `steps` the longest.
    pub(crate) fn nearest_optimal(&self, steps: &[Step]) -> Option<Vec<Step>> {
        let optimum = self.bounds.optimum()?;
        // Like a solver's, this plan is believed only once replayed.
        self.guide()
            .nearest_optimal(steps)
            .filter(|plan| Replay::strict(&*self.level.puzzle, plan).solving_cost() == Some(optimum))
    }
}
