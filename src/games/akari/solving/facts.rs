//! What `grade inspect` adds for Akari.

use super::board::{Board, Square};
use super::solver::count_solutions;
use crate::base::Meter;
use crate::games::puzzle::{Facts, Measure, Position};

const COUNTING_NODES: u64 = 5_000_000;

pub(super) fn of(board: &Board, start: &dyn Position, cap: u64) -> Facts {
    let squares = || board.squares().iter();
    let solutions = count_solutions(board, cap, &mut Meter::counted(COUNTING_NODES));
    let mut measures = Measure::capped(["solutions", "solutions_capped"], solutions, cap).to_vec();
    measures.extend([
        Measure::count("white_cells", squares().filter(|&&square| square == Square::White).count()),
        Measure::count("clues", squares().filter(|square| matches!(square, Square::Clue(_))).count()),
    ]);
    Facts { argument: start.dead_end().map(|why| (false, why.message)), measures, ..Facts::default() }
}
