//! Plans. Each has been played on the reduced board, so it is legal and solves the level.

use super::cells::Cell;
use super::reachability::Reachability;
use super::reduced_board::{ReducedBoard, State};
use crate::base::Direction;
use crate::games::sokoban::settings::Metric;

#[derive(Clone, Debug)]
pub(crate) struct Solution {
    pub(crate) steps: Vec<Direction>,
    /// Where each pushed box came from and went to.
    pub(super) pushes: Vec<(Cell, Cell)>,
    /// The weights of the pushed boxes, added up over all pushes.
    weight: u64,
}

impl Solution {
    const EMPTY: Self = Self { steps: Vec::new(), pushes: Vec::new(), weight: 0 };

    /// Makes the pushes, with a shortest walk before each, until every box is on a goal. `None` if that fails.
    pub(crate) fn walked(
        board: &ReducedBoard,
        mut at: State,
        mut pushes: impl Iterator<Item = (Cell, Cell)>,
    ) -> Option<Self> {
        let (mut plan, mut floor) = (Self::EMPTY, Reachability::new(board));
        at.boxes.cells.iter().for_each(|&cell| floor.set_box(cell, true));
        let mut off_goal = at.boxes.cells.iter().filter(|&&cell| !board.is_goal[cell]).count();
        while off_goal > 0 {
            let (from, to) = pushes.next().filter(|&(from, to)| !floor.is_free(from) && floor.is_free(to))?;
            let push = board.direction(from, to).filter(|_| board.is_live(to))?;
            let stand = Some(board.step(from, push.opposite())).filter(|&stand| floor.is_free(stand))?;
            floor.want(at.player);
            floor.walk_from(board, stand);
            for nearer in (0..floor.distance(at.player)?).rev() {
                let nears = |&way: &Direction| floor.distance(board.step(at.player, way)) == Some(nearer);
                let direction = Direction::ALL.into_iter().find(nears)?;
                plan.play(board, &mut at, direction);
            }
            plan.play(board, &mut at, push);
            floor.set_box(from, false);
            floor.set_box(to, true);
            off_goal = off_goal + usize::from(board.is_goal[from]) - usize::from(board.is_goal[to]);
        }
        Some(plan)
    }

    /// The steps up to where they first solve the level. `None` if they never do, or one is illegal.
    pub(crate) fn replayed(board: &ReducedBoard, steps: &[Direction]) -> Option<Self> {
        let (mut plan, mut at) = (Self::EMPTY, board.start.clone());
        for &direction in steps {
            let has_box = |cell: Cell| at.boxes.cells.binary_search(&cell).is_ok();
            let next = board.step(at.player, direction);
            let (is_push, beyond) = (has_box(next), board.step(next, direction));
            if next == board.wall() || (is_push && (has_box(beyond) || !board.is_live(beyond))) {
                return None;
            }
            plan.play(board, &mut at, direction);
            if is_push && board.is_goal[beyond] && board.is_solved(&at.boxes) {
                return Some(plan);
            }
        }
        None
    }

    fn play(&mut self, board: &ReducedBoard, at: &mut State, direction: Direction) {
        self.steps.push(direction);
        if let Some(weight) = at.play(board, direction) {
            self.pushes.push((at.player, board.step(at.player, direction)));
            self.weight += u64::from(weight);
        }
    }

    pub(crate) fn cost(&self, metric: Metric) -> u64 {
        match metric {
            Metric::Moves => self.steps.len() as u64 + self.weight,
            Metric::Pushes => self.pushes.len() as u64,
        }
    }
}
