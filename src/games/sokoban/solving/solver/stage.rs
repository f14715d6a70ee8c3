//! The interface of the searches that take turns on one level.

use super::basics::Solution;
use crate::base::{Meter, Stop};

/// A search that can be paused. What it does depends on its turns' nodes, never on the clock.
pub(super) trait Stage: Send {
    /// Searches for about `nodes` more. Running out of memory is no error: the stage finishes.
    fn run(&mut self, nodes: u64, meter: &mut Meter) -> Result<(), Stop>;

    /// Whether further turns would do nothing.
    fn is_finished(&self) -> bool;

    /// No plan costs less. `u64::MAX` if there is no plan.
    fn lower_bound(&self) -> u64;

    /// Its cheapest plan.
    fn best(&self) -> Option<&Solution>;

    /// Takes note of the cheapest plan of all stages.
    fn offer(&mut self, plan: &Solution);
}
