//! Exact answers about half-played plans: the raw material of feedback and hints.

use crate::games::puzzle::Step;

/// How many search nodes a [`Oracle`] may spend. Each game turns this into its own counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effort {
    /// One plan while a commit waits: a few tenths of a second on the hardest board.
    Quick,
    /// A class: up to a few seconds once per level, then milliseconds a question.
    Thorough,
}

/// What is known of one level, prepared once and then asked about many plans, from many threads.
///
/// `steps` are always legal and played from the level's start. Every answer is exact, or `None`
/// when the node budget ran out. An answer depends on the level, the effort and the question
/// alone: never on the clock, the cache, or which questions came before.
pub(crate) trait Oracle: Send + Sync {
    /// Whether some plan of the optimal cost starts with (or, for marks, contains) `steps`.
    fn on_optimal_course(&self, steps: &[Step]) -> Option<bool>;

    /// Whether the level can still be solved at all after `steps`.
    fn can_finish(&self, steps: &[Step]) -> Option<bool>;

    /// The cheapest further steps that solve the level. `None` also when there are none.
    fn cheapest_finish(&self, steps: &[Step]) -> Option<Vec<Step>>;

    /// The whole optimal plan that follows `steps` the longest (for marks: that shares the most).
    fn nearest_optimal(&self, steps: &[Step]) -> Option<Vec<Step>> {
        let kept = last_holding(0, steps.len() + 1, &|count| self.on_optimal_course(&steps[..count]))?;
        Some([&steps[..kept], &self.cheapest_finish(&steps[..kept])?].concat())
    }

    /// How many optimal plans there are, or `cap` if there are at least that many.
    ///
    /// Plans that differ only in steps that cost nothing, or in the order of marks, count once.
    fn count_optimal(&self, cap: u64) -> Option<u64>;
}

/// Bisects for the last count at which `holds` is true, between one where it is and one where it is not.
pub(crate) fn last_holding(mut good: usize, mut bad: usize, holds: &dyn Fn(usize) -> Option<bool>) -> Option<usize> {
    while bad - good > 1 {
        let middle = good.midpoint(bad);
        *(if holds(middle)? { &mut good } else { &mut bad }) = middle;
    }
    Some(good)
}
