//! One memory limit for all searches together.
//!
//! Searches ask before they allocate. A counting allocator was turned down: it could only refuse
//! by aborting the process, and it would tax every program that uses this crate as a library.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::Stop;

#[derive(Clone, Debug)]
pub(crate) struct MemoryPool {
    free: Arc<AtomicUsize>,
    limit: usize,
}

impl MemoryPool {
    pub(crate) fn new(limit: usize) -> Self {
        Self { free: Arc::new(AtomicUsize::new(limit)), limit }
    }

    /// The bytes that all searches together may hold.
    pub(crate) fn limit(&self) -> usize {
        self.limit
    }

    /// An empty share of the pool.
    pub(crate) fn lease(&self) -> Lease {
        Lease { pool: self.clone(), bytes: 0 }
    }
}

/// Bytes taken from a [`MemoryPool`], and given back on drop.
#[derive(Debug)]
pub(crate) struct Lease {
    pool: MemoryPool,
    bytes: usize,
}

impl Lease {
    pub(crate) fn grow(&mut self, bytes: usize) -> Result<(), Stop> {
        self.pool
            .free
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |free| free.checked_sub(bytes))
            .map_err(|_| Stop::Memory)?;
        self.bytes += bytes;
        Ok(())
    }

    /// Takes or gives back the difference.
    pub(crate) fn resize(&mut self, bytes: usize) -> Result<(), Stop> {
        self.shrink(self.bytes.saturating_sub(bytes));
        self.grow(bytes - self.bytes)
    }

    pub(crate) fn shrink(&mut self, bytes: usize) {
        let returned = bytes.min(self.bytes);
        self.bytes -= returned;
        self.pool.free.fetch_add(returned, Ordering::Relaxed);
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.shrink(self.bytes);
    }
}
