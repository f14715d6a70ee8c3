//! Solves the XSB level on stdin in the fewest moves with soukoban, and prints their number.

use std::error::Error;
use std::io;

use soukoban::level::Level;
use soukoban::solver::{Algorithm, Solver, Strategy};

fn main() -> Result<(), Box<dyn Error>> {
    let level: Level = io::read_to_string(io::stdin())?.parse()?;
    let solver = Solver::new(level.map().clone(), Strategy::MoveOptimal);
    println!("{}", solver.search(Algorithm::AStar)?.moves());
    Ok(())
}
