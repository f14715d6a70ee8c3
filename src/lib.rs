//! Grades Sokoban, sliding-tile and Akari homework against proved optima.

mod diagnostic;
mod files;
mod games;
mod grid;
mod puzzle;
mod search;
mod source;
mod text;
