//! One game.

mod board;
mod measures;
mod solver;
