//! The registry of games.

mod akari;
mod sokoban;
mod tiles;
