//! Search machinery that knows no game.

mod budget;
mod cores;
mod memory;
mod outcome;
mod progress;
mod random;
mod tables;

pub(crate) use budget::{Budget, Machine, Meter, Stop};
pub(crate) use cores::Cores;
pub(crate) use memory::{Lease, MemoryPool};
pub(crate) use outcome::Outcome;
pub(crate) use progress::{Progress, Silent, Task};
pub(crate) use random::Random;
pub(crate) use tables::{Draft, Table, Tables};
