//! One game.

mod board;
mod solver;
