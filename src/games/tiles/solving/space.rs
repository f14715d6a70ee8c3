//! Sliding tiles for the textbook algorithms. A state is the tile on each cell.

use super::board::{BLANK, Board, blank_cell};
use super::measures::Bounds;
use crate::base::Direction;
use crate::games::puzzle::HeuristicKind::{Admissible, CanOverestimate};
use crate::games::puzzle::{Estimator, Heuristic, Space, Step};
use crate::games::tiles::settings::Directions;

pub(super) struct TilesSpace {
    board: Board,
    directions: Directions,
    bounds: Bounds,
}

impl TilesSpace {
    pub(super) fn new(board: &Board, directions: Directions) -> Self {
        Self { board: board.clone(), directions, bounds: Bounds::in_cost(board) }
    }

    fn rows<'s>(&self, tiles: &'s [u16]) -> std::slice::Chunks<'s, u16> {
        tiles.chunks(self.board.size().cols)
    }

    /// Manhattan plus 1 for each tile whose right-hand neighbour is not the one that it has in the goal.
    fn with_neighbours(&self, tiles: &[u16]) -> u64 {
        let home = |tile: u16| self.bounds.homes[usize::from(tile)];
        let is_wrong = |pair: &&[u16]| pair[0] != BLANK && home(pair[1]) != (home(pair[0]).0, home(pair[0]).1 + 1);
        self.bounds.manhattan(tiles) + self.rows(tiles).flat_map(|line| line.windows(2)).filter(is_wrong).count() as u64
    }

    /// Manhattan plus 5 for each of the first two rows that is not as in the goal.
    fn with_rows(&self, tiles: &[u16]) -> u64 {
        let pairs = self.rows(tiles).zip(self.rows(self.board.goal())).take(2);
        self.bounds.manhattan(tiles) + 5 * pairs.filter(|(own, wanted)| own != wanted).count() as u64
    }
}

type Rule = fn(&TilesSpace, &[u16]) -> u64;

const HEURISTICS: &[(Rule, Heuristic)] = &[
    (|space, tiles| space.bounds.hamming(tiles), Heuristic::new("misplaced", Admissible).meaning("the number of tiles that are out of place, not counting the blank")),
    (|space, tiles| space.bounds.manhattan(tiles), Heuristic::new("manhattan", Admissible).meaning("the sum of each tile's distance from its place, in rows plus columns")),
    (TilesSpace::with_neighbours, Heuristic::new("manhattan-neighbours", CanOverestimate)),
    (TilesSpace::with_rows, Heuristic::new("manhattan-rows", CanOverestimate)),
    (|space, tiles| space.bounds.linear_conflict(tiles), Heuristic::new("linear-conflict", Admissible).meaning("the sum of each tile's distance from its place, in rows plus columns, plus 2 for each tile that must leave its row or column to let others pass")),
];

impl Space for TilesSpace {
    fn start(&self) -> Vec<u16> {
        self.board.start().to_vec()
    }

    fn is_goal(&self, state: &[u16]) -> bool {
        state == self.board.goal()
    }

    fn actions(&self, state: &[u16], into: &mut Vec<Step>) {
        let blank = blank_cell(state);
        let stays_on_board = |&way: &Direction| self.board.size().neighbour(blank, way).is_some();
        into.extend(Direction::ALL.into_iter().filter(stays_on_board).map(Step::going));
    }

    fn apply(&self, state: &mut [u16], step: Step) -> u64 {
        let blank = blank_cell(state);
        state.swap(blank, step.direction().and_then(|way| self.board.size().neighbour(blank, way)).unwrap_or(blank));
        self.board.weight(state[blank]).into()
    }

    fn heuristics(&self) -> Vec<Heuristic> {
        HEURISTICS.iter().map(|&(_, heuristic)| heuristic).collect()
    }

    fn estimator_at(&self, place: usize) -> Estimator<'_> {
        Box::new(move |tiles| Some(HEURISTICS[place].0(self, tiles)))
    }

    fn attributes(&self) -> serde_json::Value {
        let (size, goal) = (self.board.size(), self.board.goal());
        let weights: Vec<_> = (1..goal.len() as u16).map(|tile| self.board.weight(tile)).collect();
        serde_json::json!({
            "game": "tiles",
            "rows": size.rows,
            "cols": size.cols,
            "goal": goal,
            "weights": weights,
            "directions": self.directions,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Size;

    #[test]
    fn each_heuristic_on_a_board_worked_by_hand() {
        let (start, goal) = (vec![3, 2, 1, 4, 5, 6, 7, 0, 8], vec![1, 2, 3, 4, 5, 6, 7, 8, 0]);
        let board = Board::new(Size { rows: 3, cols: 3 }, start, goal).unwrap();
        let space = TilesSpace::new(&board, Directions::Blank);
        let estimates = |tiles: &[u16]| -> Vec<u64> {
            (0..HEURISTICS.len()).filter_map(|place| space.estimator_at(place)(tiles)).collect()
        };
        // 3, 2 and 7 have the wrong neighbour; the first row is wrong; two tiles must leave it.
        assert_eq!(estimates(board.start()), [3, 5, 5 + 3, 5 + 5, 5 + 2 * 2]);
        assert_eq!(estimates(board.goal()), [0; 5]);
    }
}
