//! All of sliding tiles that searches. The students' checker is built without it.

mod facts;
mod generator;
mod measures;
mod solver;
mod space;

use super::{Tiles, TilesPuzzle, board, goals, levels};
use crate::base::{Budget, Resources};
use crate::games::puzzle::{
    CellView, Effort, Facts, GameTools, Generator, Guesses, LevelRequest, Oracle, Piece, Scene, SearchResult, Settings,
    Solvable, Space, Step,
};

impl GameTools for Tiles {
    fn guesses(&self) -> Guesses {
        let goals = ["blank-first", "snail"].map(|goal| Settings::of("goal", goal));
        let conventions = vec![goals.into(), vec![Settings::of("directions", "tile")]];
        Guesses { boards: Vec::new(), conventions, costs: Some(Settings::of("weights", "face")) }
    }

    fn goal_setting(&self, scene: &Scene) -> Option<Settings> {
        let tile = |view: &CellView| if let Some(Piece::Tile(number)) = view.piece { number } else { board::BLANK };
        Some(Settings::of("goal", scene.cells.iter().map(tile).collect::<Vec<_>>()))
    }

    fn generator(&self, request: &LevelRequest) -> Option<Result<Box<dyn Generator>, String>> {
        Some(generator::new(request))
    }

    fn warm(&self, resources: &Resources) -> Result<(), String> {
        solver::warm(resources)
    }
}

impl Solvable for TilesPuzzle {
    fn solve(&self, budget: &Budget<'_>) -> SearchResult<Step> {
        solver::solve(&self.board, budget).map(Step::going)
    }

    fn oracle(&self, optimum: Option<u64>, effort: Effort) -> Box<dyn Oracle> {
        solver::oracle(&self.board, optimum, effort)
    }

    fn facts(&self, _cap: u64) -> Facts {
        facts::of(self)
    }

    fn state_space(&self) -> Box<dyn Space> {
        Box::new(space::TilesSpace::new(&self.board, self.directions))
    }
}
