//! All of mazes that searches. One goal needs only Dijkstra's algorithm, and a tour is a travelling salesman's problem.

mod decomposition;
mod generator;
mod local_search;
mod one_tree;
mod stops;
#[cfg(test)]
mod tests;
mod tour;

use super::routes::Routes;
use super::{Maze, MazePuzzle, cell_of};
use crate::base::{Budget, Meter};
use crate::games::puzzle::{
    Effort, Facts, GameTools, Generator, LevelRequest, Measure, Oracle, SearchResult, Solvable, Space, SpaceOracle,
    Step,
};
use tour::cheapest_tour;

/// A tour with up to this many states is listed for the feedback.
const MAX_LISTED: usize = 300_000;

impl GameTools for Maze {
    fn generator(&self, request: &LevelRequest) -> Option<Result<Box<dyn Generator>, String>> {
        Some(generator::new(request))
    }
}

impl Solvable for MazePuzzle {
    fn state_space(&self) -> Box<dyn Space> {
        Box::new(self.clone())
    }

    fn solve(&self, budget: &Budget<'_>) -> SearchResult<Step> {
        let board = &*self.board;
        if board.is_tour {
            return cheapest_tour(board, board.start, &board.goals, &mut budget.meter());
        }
        let routes = Routes::new(board, &board.goals, Some(board.start));
        let plan = routes.way(board, board.start).map(|(way, _)| Step::going(way)).collect();
        routes.distance(board.start).map_or(SearchResult::Unsolvable, |cost| SearchResult::Optimal { cost, plan })
    }

    fn oracle(&self, optimum: Option<u64>, effort: Effort) -> Box<dyn Oracle> {
        let (board, space) = (self.board.clone(), self.state_space());
        if !board.is_tour {
            let routes = Routes::new(&board, &board.goals, None);
            return Box::new(SpaceOracle::exact(space, Box::new(move |state| routes.distance(cell_of(state)))));
        }
        if board.size.area() <= MAX_LISTED >> board.goals.len().min(31) {
            return Box::new(SpaceOracle::listing(space, optimum, effort));
        }
        // Where the solver proved nothing, a short search will not either.
        let nodes = optimum.map_or(0, |_| if effort == Effort::Quick { 50_000 } else { 200_000 });
        let solve = move |state: &[u16]| {
            let goals: Vec<usize> = board.unvisited(state).collect();
            cheapest_tour(&board, cell_of(state), &goals, &mut Meter::counted(nodes))
        };
        Box::new(SpaceOracle::solving(space, optimum, Box::new(solve)))
    }

    fn facts(&self, _cap: u64) -> Facts {
        let open = Measure::count("open_cells", self.board.costs.iter().flatten().count());
        Facts { measures: vec![open, Measure::count("goals", self.board.goals.len())], ..Facts::default() }
    }
}
