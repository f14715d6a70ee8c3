//! All of Akari that searches. The students' checker is built without it.

mod deduction;
mod facts;
mod generator;
mod solver;
mod space;

use super::{Akari, AkariPuzzle, board, formats};
use crate::base::Budget;
use crate::games::puzzle::{
    Effort, Facts, GameTools, Generator, Guesses, LevelRequest, Oracle, Puzzle, SearchResult, Settings, Solvable,
    Space, Step,
};

impl GameTools for Akari {
    fn guesses(&self) -> Guesses {
        Guesses {
            conventions: vec![vec![Settings::of("coordinates", "x-y")], vec![Settings::of("origin", 1)]],
            ..Guesses::default()
        }
    }

    fn generator(&self, request: &LevelRequest) -> Option<Result<Box<dyn Generator>, String>> {
        Some(generator::new(request))
    }
}

impl Solvable for AkariPuzzle {
    fn solve(&self, budget: &Budget<'_>) -> SearchResult<Step> {
        solver::solve(&self.board, budget).map(|cell| Step::mark(self.board.size(), cell))
    }

    fn oracle(&self, optimum: Option<u64>, effort: Effort) -> Box<dyn Oracle> {
        solver::oracle(&self.board, optimum, effort)
    }

    fn facts(&self, cap: u64) -> Facts {
        facts::of(&self.board, &*self.start(), cap)
    }

    fn state_space(&self) -> Box<dyn Space> {
        Box::new(space::AkariSpace::new(&self.board))
    }
}
