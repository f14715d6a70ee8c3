//! Running students' programs. This is the only code that executes a student's file.
//!
//! It limits accidents and is no sandbox: a program has its user's rights unless a wrapper takes
//! them away. Each run is watched by a warden, which is this binary started again. Watching from a
//! thread was turned down: a killed `grade` would leave programs running, and the children that one
//! program abandons could not be told from another's.

mod bench;
mod census;
mod environment;
mod interrupt;
mod launcher;
mod project;
mod tree;
mod warden;

pub(crate) use bench::{Bench, Output};
pub(crate) use interrupt::{pass_on_signal, was_interrupted};
pub(crate) use launcher::Launcher;
pub(crate) use project::Project;
pub(crate) use warden::{WARDEN_FLAG, serve as serve_as_warden};
