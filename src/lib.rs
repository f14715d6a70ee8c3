//! Grades Sokoban, sliding-tile and Akari homework against proved optima.

mod files;
mod games;
mod grid;
mod puzzle;
mod search;
