//! The cores that `--jobs` allows, shared between a list of levels and the search inside one.
//!
//! Work stealing was turned down here: a thread that waits inside one level's search would pick up
//! another whole level, and overrun the first one's time limit.

use std::sync::atomic::{AtomicIsize, AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::thread;

#[derive(Debug)]
pub(crate) struct Cores {
    /// Below 0 while a core that was lent is still in use after its owner has taken it back.
    spare: AtomicIsize,
}

/// One core, borrowed until it is dropped.
pub(crate) struct Core<'a>(&'a Cores);

impl Drop for Core<'_> {
    fn drop(&mut self) {
        self.0.spare.fetch_add(1, Ordering::Relaxed);
    }
}

/// The core of a thread that is waiting. Others may borrow it until this is dropped.
pub(crate) struct LentCore<'a>(&'a Cores);

impl Drop for LentCore<'_> {
    fn drop(&mut self) {
        self.0.spare.fetch_sub(1, Ordering::Relaxed);
    }
}

impl Cores {
    /// `jobs` cores, one of which the calling thread already holds.
    pub(crate) fn new(jobs: usize) -> Self {
        Self { spare: AtomicIsize::new(jobs.saturating_sub(1).min(isize::MAX as usize / 2) as isize) }
    }

    /// A core that nobody uses now. Ask again later: cores come free as other levels finish.
    pub(crate) fn borrow(&self) -> Option<Core<'_>> {
        let take_one = |spare: isize| (spare > 0).then(|| spare - 1);
        self.spare.fetch_update(Ordering::Relaxed, Ordering::Relaxed, take_one).ok().map(|_| Core(self))
    }

    /// Offers the calling thread's core while it waits for another thread's work.
    pub(crate) fn lend(&self) -> LentCore<'_> {
        self.spare.fetch_add(1, Ordering::Relaxed);
        LentCore(self)
    }

    /// Does `work` on every item, on as many cores as are spare, and keeps the items' order.
    pub(crate) fn map<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
        let results: Vec<Mutex<Option<R>>> = items.iter().map(|_| Mutex::new(None)).collect();
        self.for_each_index(items.len(), &|index| {
            let result = work(&items[index]);
            *results[index].lock().unwrap_or_else(PoisonError::into_inner) = Some(result);
        });
        results.into_iter().filter_map(|result| result.into_inner().unwrap_or_else(PoisonError::into_inner)).collect()
    }

    /// It is not generic, so that the code that starts threads is compiled once.
    fn for_each_index(&self, count: usize, work: &(dyn Fn(usize) + Sync)) {
        let (next, working) = (AtomicUsize::new(0), AtomicUsize::new(1));
        let drain = || {
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            indices.take_while(|&index| index < count).for_each(work);
            // Whoever finishes last keeps a core for the caller; the others' go to running searches.
            if working.fetch_sub(1, Ordering::Relaxed) > 1 {
                drop(Core(self));
            }
        };
        thread::scope(|scope| {
            for core in std::iter::from_fn(|| self.borrow()).take(count.saturating_sub(1)) {
                working.fetch_add(1, Ordering::Relaxed);
                match thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, drain) {
                    Ok(_) => std::mem::forget(core),
                    Err(_) => {
                        working.fetch_sub(1, Ordering::Relaxed);
                        break;
                    }
                }
            }
            drain();
        });
    }
}

/// As much stack as a main thread usually has, so that no result depends on which thread ran it.
const STACK_BYTES: usize = 8 << 20;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn map_keeps_order_and_gives_every_core_back() {
        let cores = Cores::new(3);
        let numbers: Vec<u32> = (0..100).collect();
        assert_eq!(cores.map(&numbers, |n| n * 2), (0..200).step_by(2).collect::<Vec<_>>());
        let lent: Vec<_> = std::iter::from_fn(|| cores.borrow()).collect();
        assert_eq!(lent.len(), 2);
    }

    #[test]
    fn a_lent_core_is_not_counted_twice_after_its_owner_takes_it_back() {
        let cores = Cores::new(1);
        let lent = cores.lend();
        let borrowed = cores.borrow().unwrap();
        drop(lent);
        assert!(cores.borrow().is_none());
        drop(borrowed);
        assert!(cores.borrow().is_none());
    }
}
