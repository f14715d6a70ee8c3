//! All that runs a search: the optima that plans are compared with, the textbook algorithms, and making levels.

mod cache;
pub(crate) mod distances;
pub(crate) mod generate;
pub(crate) mod plan_files;
mod references;
mod solve;
pub(crate) mod textbook;

pub(crate) use cache::{Cache, SOLVER_REVISION, Usage};
pub(crate) use references::References;
pub(crate) use solve::{Limits, Reference, Solver, confirm};
