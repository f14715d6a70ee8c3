//! Making levels. A game drafts them; `generate/` reads each draft back and proves its optimum.

use std::ops::RangeInclusive;

use super::SearchResult;
use crate::base::{Budget, Meter, Random, Resources, Size, Stop};
use crate::games::puzzle::Settings;

pub(crate) type Costs = RangeInclusive<u64>;

/// The kind of level that is wanted. A game fills the gaps with sizes that suit a course.
#[derive(Clone, Debug, Default)]
pub(crate) struct LevelRequest {
    pub(crate) size: Option<Size>,
    pub(crate) optimum: Option<Costs>,
    pub(crate) boxes: Option<usize>,
    pub(crate) goals: Option<usize>,
    pub(crate) unique: bool,
    pub(crate) unsolvable: bool,
    pub(crate) settings: Settings,
}

impl LevelRequest {
    /// # Errors
    /// The first game-specific flag that is set and is not among `known`.
    pub(crate) fn takes_only(&self, known: &[&str]) -> Result<(), String> {
        let flags = [
            ("--boxes", self.boxes.is_some()),
            ("--goals", self.goals.is_some()),
            ("--unique", self.unique),
            ("--unsolvable", self.unsolvable),
        ];
        match flags.into_iter().find(|(flag, is_set)| *is_set && !known.contains(flag)) {
            Some((flag, _)) => Err(format!("{flag} does not apply to this game")),
            None => Ok(()),
        }
    }
}

pub(crate) trait Generator: Sync {
    /// One try at a level. It may depend on nothing but the request and the arguments.
    ///
    /// `optimum` lies within the request's range. A draft that misses it is thrown away.
    ///
    /// # Errors
    /// The context's allowance is spent.
    fn draft(&self, optimum: Option<&Costs>, context: &mut GeneratorContext) -> Result<Option<LevelDraft>, Stop>;
}

/// A level file, in the format of the game's first extension.
pub(crate) enum LevelDraft {
    /// To be kept only if the solver settles it within so many nodes.
    ToProve(String, u64),
    /// Solvable by construction, and kept without a search for its optimum.
    Solvable(String),
}

/// The randomness and the allowance for one level. Nothing here depends on the machine.
pub(crate) struct GeneratorContext {
    pub(crate) random: Random,
    /// One unit is about the work of storing a state.
    pub(crate) meter: Meter,
    /// Shared with no other level, so that what a solver keeps on it is the same every time.
    resources: Resources,
}

impl GeneratorContext {
    /// Solvers do not say what they spent, so every search is charged one of two flat prices.
    const PROOF_PRICE: u64 = 2_000;
    const FAILURE_PRICE: u64 = 2_500_000;

    pub(crate) fn new(seed: u64, allowance: u64) -> Self {
        Self { random: Random::new(seed), meter: Meter::counted(allowance), resources: Resources::isolated() }
    }

    /// Runs a solver for at most `nodes`.
    pub(crate) fn solve<S>(
        &mut self,
        nodes: u64,
        solver: impl FnOnce(&Budget<'_>) -> SearchResult<S>,
    ) -> Result<SearchResult<S>, Stop> {
        let outcome = solver(&Budget::counted(&self.resources, nodes));
        let is_open = matches!(outcome, SearchResult::Open { .. });
        self.meter.spend(if is_open { Self::FAILURE_PRICE } else { Self::PROOF_PRICE })?;
        Ok(outcome)
    }

    /// A number in `least..=most`.
    pub(crate) fn between(&mut self, least: u64, most: u64) -> u64 {
        let choices = most.saturating_sub(least).min(u64::from(u32::MAX - 1)) + 1;
        least + self.random.below(choices as usize) as u64
    }

    pub(crate) fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.random.below(items.len())).copied()
    }
}
