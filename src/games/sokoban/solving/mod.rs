//! All of Sokoban that searches. The students' checker is built without it.

mod facts;
mod generator;
mod matching;
mod pull_search;
mod rooms;
mod solver;
mod space;

use super::{Sokoban, SokobanPuzzle, board, dead_ends, rules};
use crate::base::Budget;
use crate::games::puzzle::{
    Effort, Facts, GameTools, Generator, Guesses, LevelRequest, Oracle, SearchResult, Settings, Solvable, Space, Step,
};

impl GameTools for Sokoban {
    fn guesses(&self) -> Guesses {
        let boards =
            vec![Settings::of("weights", "header"), Settings::of("weights", "none"), Settings::of("spare_goals", true)];
        Guesses {
            boards,
            conventions: vec![vec![Settings::of("coordinates", "x-y")], vec![Settings::of("origin", 1)]],
            costs: None,
        }
    }

    fn generator(&self, request: &LevelRequest) -> Option<Result<Box<dyn Generator>, String>> {
        Some(generator::new(request))
    }
}

impl Solvable for SokobanPuzzle {
    fn solve(&self, budget: &Budget<'_>) -> SearchResult<Step> {
        solver::solve(&self.board, self.metric, budget).map(Step::going)
    }

    fn solve_from(&self, known: &[Vec<Step>], budget: &Budget<'_>) -> SearchResult<Step> {
        let known: Vec<_> =
            known.iter().filter_map(|plan| plan.iter().map(|step| step.direction()).collect()).collect();
        solver::solve_from(&self.board, self.metric, &known, budget).map(Step::going)
    }

    fn oracle(&self, optimum: Option<u64>, effort: Effort) -> Box<dyn Oracle> {
        solver::oracle(&self.board, self.metric, optimum, effort)
    }

    fn facts(&self, _cap: u64) -> Facts {
        facts::of(&self.board)
    }

    fn state_space(&self) -> Box<dyn Space> {
        Box::new(space::SokobanSpace::of_steps(&self.board, self.metric))
    }

    fn textbook_space(&self) -> Box<dyn Space> {
        Box::new(space::SokobanSpace::of_costly_actions(&self.board, self.metric))
    }
}
