//! The optima that plans are compared with: from a lock file, from the cache, or from a search.

mod cache;
mod lock;
mod solve;

pub(crate) use cache::{Cache, Usage};
pub(crate) use lock::Lock;
pub(crate) use solve::{Limits, Reference, Solver, confirm};
