//! What the loaders of plain and of weighted tables share.

use std::sync::{Mutex, MutexGuard, TryLockError};
use std::time::Duration;

use super::super::bounded_search::BoundedSearch;
use crate::base::{Budget, Meter};

/// Gives one search stronger heuristics as its work repays their tables. Work is in rough
/// nanoseconds, reckoned from counts and never read from the clock.
pub(in super::super) trait Upgrades: Send {
    /// Notes work that the search has done.
    fn credit(&mut self, work: u64);

    /// The start under a stronger heuristic, if one is at hand or `expected` more work repays it.
    fn upgrade(&mut self, expected: u64, budget: &Budget, meter: &mut Meter) -> Option<Box<dyn BoundedSearch>>;

    /// The further work after which an iteration should be cut short to ask again.
    fn work_before_upgrade(&self) -> Option<u64>;
}

/// Takes the lock of a table's builder, unless the time runs out. The builder has this thread's
/// core meanwhile.
pub(super) fn wait_for<'a, T>(lock: &'a Mutex<T>, budget: &Budget) -> Option<MutexGuard<'a, T>> {
    let mut lent = None;
    loop {
        match lock.try_lock() {
            Ok(guard) => return Some(guard),
            Err(TryLockError::WouldBlock) if budget.time_left() != Some(Duration::ZERO) => {
                lent.get_or_insert_with(|| budget.resources.cores.lend());
                std::thread::sleep(Duration::from_millis(1));
            }
            Err(_) => return None,
        }
    }
}
