//! The rules of a maze. A state is the cell in two words, and on a tour a bit for each goal that is left.

use serde_json::{Value, json};

use super::{Board, MazePuzzle, cell_of, heuristics};
use crate::base::{Direction, counted};
use crate::games::puzzle::{
    CellChange, CellView, Estimator, Ground, Heuristic, Piece, Scene, SmallGame, Space, Step, Violation, pack_number,
};

impl Board {
    /// The cell that way, unless it is a wall or off the board.
    pub(super) fn exit(&self, cell: usize, direction: Direction) -> Option<usize> {
        self.size.neighbour(cell, direction).filter(|&next| self.costs[next].is_some())
    }

    /// What entering an open cell costs.
    pub(super) fn cost(&self, cell: usize) -> u64 {
        self.costs[cell].map_or(0, u64::from)
    }

    /// The places in `goals` of those that still count.
    pub(super) fn goals_left(&self, state: &[u16]) -> impl Iterator<Item = usize> {
        (0..self.goals.len()).filter(move |goal| !self.is_tour || state[2 + goal / 16] >> (goal % 16) & 1 == 1)
    }

    /// The cells that a tour must still visit. Another maze has none.
    pub(super) fn unvisited(&self, state: &[u16]) -> impl Iterator<Item = usize> {
        self.goals_left(state).take_while(|_| self.is_tour).map(|goal| self.goals[goal])
    }

    /// A tour's goals come and go, so they are left out.
    pub(super) fn picture(&self) -> Scene {
        let view = |&cost: &Option<u16>| match cost {
            None => CellView::new(Ground::Wall, None),
            Some(1) => CellView::new(Ground::Floor, None),
            weight => CellView { ground: Ground::Rough, piece: None, weight },
        };
        let mut scene = Scene::new(self.size, self.costs.iter().map(view).collect());
        for &goal in self.goals.iter().filter(|_| !self.is_tour) {
            scene.cells[goal] = CellView::new(Ground::Goal, None);
        }
        scene
    }
}

impl Space for MazePuzzle {
    fn start(&self) -> Vec<u16> {
        let goals = self.board.goals.chunks(16).filter(|_| self.board.is_tour);
        let all_left = goals.map(|goals| u16::MAX >> (16 - goals.len()));
        pack_number(self.board.start as u32).into_iter().chain(all_left).collect()
    }

    fn is_goal(&self, state: &[u16]) -> bool {
        match self.board.is_tour {
            true => state[2..].iter().all(|&left| left == 0),
            false => self.board.goals.binary_search(&cell_of(state)).is_ok(),
        }
    }

    fn actions(&self, state: &[u16], into: &mut Vec<Step>) {
        let is_open = |&way: &Direction| self.board.exit(cell_of(state), way).is_some();
        into.extend(Direction::ALL.into_iter().filter(is_open).map(Step::going));
    }

    fn apply(&self, state: &mut [u16], step: Step) -> u64 {
        let Some(next) = step.direction().and_then(|way| self.board.exit(cell_of(state), way)) else {
            return 0;
        };
        state[..2].copy_from_slice(&pack_number(next as u32));
        if self.board.is_tour
            && let Ok(goal) = self.board.goals.binary_search(&next)
        {
            state[2 + goal / 16] &= !(1 << (goal % 16));
        }
        self.board.cost(next)
    }

    fn heuristics(&self) -> Vec<Heuristic> {
        heuristics::offered(&self.board).iter().map(|&(_, heuristic)| heuristic).collect()
    }

    fn estimator_at(&self, place: usize) -> Estimator<'_> {
        heuristics::estimator(&self.board, heuristics::offered(&self.board)[place].0)
    }

    fn cell(&self, state: &[u16]) -> Option<usize> {
        Some(cell_of(state))
    }

    /// The row and column of the cell, and on a tour those of each goal that is left.
    fn numbers(&self, state: &[u16]) -> Vec<usize> {
        let cells = [cell_of(state)].into_iter().chain(self.board.unvisited(state));
        cells.flat_map(|cell| <[usize; 2]>::from(self.board.size.row_col(cell))).collect()
    }

    fn attributes(&self) -> Value {
        let Board { size, costs, goals, is_tour, .. } = &*self.board;
        let goals: Vec<_> = goals.iter().map(|&goal| size.row_col(goal)).collect();
        json!({"game": "maze", "rows": size.rows, "cols": size.cols, "costs": costs, "goals": goals, "is_tour": is_tour})
    }
}

impl SmallGame for MazePuzzle {
    fn board(&self) -> &Scene {
        &self.picture
    }

    fn pieces(&self, state: &[u16]) -> Vec<CellChange> {
        let goals = self.board.unvisited(state).map(|goal| (goal, CellView::new(Ground::Goal, None)));
        let player = CellView::new(self.picture.cells[cell_of(state)].ground, Some(Piece::Player));
        goals.chain([(cell_of(state), player)]).collect()
    }

    fn refusal(&self, state: &[u16], step: Step) -> Violation {
        let here = cell_of(state);
        match step.direction().map(|way| self.board.size.neighbour(here, way)) {
            Some(Some(wall)) => Violation::new("walks into a wall", [here, wall]),
            Some(None) => Violation::new("walks off the board", [here]),
            None => Violation::new("goes to a cell that is not next to the last", [here]),
        }
    }

    fn shortfall(&self, state: &[u16]) -> Violation {
        if !self.board.is_tour {
            return Violation::new("the player on no goal", [cell_of(state)]);
        }
        let left: Vec<usize> = self.board.unvisited(state).collect();
        Violation::new(format!("{} not visited", counted(left.len(), "goal")), left)
    }
}
