//! Grades Sokoban, sliding-tile and Akari homework against proved optima.

mod analysis;
mod assignment;
mod cli;
mod diagnostic;
mod files;
mod games;
mod grading;
mod grid;
mod points;
mod puzzle;
mod reference;
mod render;
mod report;
mod search;
mod source;
mod submission;
mod text;
mod workflow;
mod yaml;

#[doc(hidden)]
pub use cli::main;
