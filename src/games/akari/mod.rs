//! One game.

mod board;
