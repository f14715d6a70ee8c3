//! The rules of Sokoban, written to be read. The solver has its own moves.

use super::board::{Board, Terrain};
use super::dead_ends;
use super::settings::Metric;
use crate::base::{Direction, Size, counted};
use crate::games::puzzle::{CellView, GridStep, Ground, Piece, Position, Step, Violation};

#[derive(Clone)]
pub(super) struct SokobanPosition<'a> {
    board: &'a Board,
    metric: Metric,
    player: usize,
    /// Per cell, the weight of the box there, which is 0 on a board without weights.
    boxes: Vec<Option<u16>>,
    boxes_off_goal: usize,
}

/// Where a legal move puts the player, and the box if it pushes one.
struct LegalMove {
    player: usize,
    pushed_to: Option<usize>,
}

impl<'a> SokobanPosition<'a> {
    pub(super) fn new(board: &'a Board, metric: Metric) -> Self {
        let mut boxes = vec![None; board.size().area()];
        for (index, &cell) in board.boxes().iter().enumerate() {
            boxes[cell] = Some(board.weights().map_or(0, |weights| weights[index]));
        }
        let boxes_off_goal = board.boxes().iter().filter(|&&cell| board.terrain()[cell] != Terrain::Goal).count();
        Self { board, metric, player: board.player(), boxes, boxes_off_goal }
    }

    fn has_box(&self, cell: usize) -> bool {
        self.boxes[cell].is_some()
    }

    fn is_goal(&self, cell: usize) -> bool {
        self.board.terrain()[cell] == Terrain::Goal
    }

    fn try_move(&self, direction: Direction) -> Result<LegalMove, Violation> {
        let size = self.board.size();
        let is_wall = |cell: usize| self.board.terrain()[cell] == Terrain::Wall;
        let Some(next) = size.neighbour(self.player, direction) else {
            return Err(Violation::new("walks off the board", [self.player]));
        };
        if is_wall(next) {
            return Err(Violation::new("walks into a wall", [self.player, next]));
        }
        if !self.has_box(next) {
            return Ok(LegalMove { player: next, pushed_to: None });
        }
        match size.neighbour(next, direction) {
            None => Err(Violation::new("pushes a box off the board", [next])),
            Some(beyond) if is_wall(beyond) => Err(Violation::new("pushes a box into a wall", [next, beyond])),
            Some(beyond) if self.board.terrain()[beyond] == Terrain::Fragile => {
                Err(Violation::new("pushes a box onto fragile floor", [next, beyond]))
            }
            Some(beyond) if self.has_box(beyond) => {
                Err(Violation::new("pushes a box into another box", [next, beyond]))
            }
            Some(beyond) => Ok(LegalMove { player: next, pushed_to: Some(beyond) }),
        }
    }
}

impl Position for SokobanPosition<'_> {
    fn size(&self) -> Size {
        self.board.size()
    }

    fn apply(&mut self, step: Step) -> Result<u64, Violation> {
        let direction = match step.on_grid() {
            GridStep::Move(direction) => direction,
            GridStep::Jump => return Err(Violation::new("is not one move away from the board before it", [])),
            // A list of pushes reads a push that is not possible as a mark.
            GridStep::Mark { .. } => {
                return Err(Violation::new(
                    "cannot be made: no box stands there, or the player cannot get behind it",
                    [],
                ));
            }
            GridStep::Slide { .. } => return Err(Violation::new("is not a move", [])),
        };
        let LegalMove { player, pushed_to } = self.try_move(direction)?;
        self.player = player;
        let weight = self.boxes[player].take();
        if let Some(beyond) = pushed_to {
            self.boxes[beyond] = weight;
            self.boxes_off_goal += usize::from(self.is_goal(player));
            self.boxes_off_goal -= usize::from(self.is_goal(beyond));
        }
        Ok(match self.metric {
            Metric::Moves => 1 + u64::from(weight.unwrap_or(0)),
            Metric::Pushes => u64::from(weight.is_some()),
        })
    }

    fn is_solved(&self) -> bool {
        self.boxes_off_goal == 0
    }

    fn shortfall(&self) -> Violation {
        let off_goal = (0..self.boxes.len()).filter(|&cell| self.has_box(cell) && !self.is_goal(cell));
        Violation::new(format!("{} not on a goal", counted(self.boxes_off_goal, "box")), off_goal)
    }

    fn dead_end(&self) -> Option<Violation> {
        let has_box: Vec<bool> = self.boxes.iter().map(Option::is_some).collect();
        dead_ends::explain(self.board, &has_box, self.player)
    }

    fn legal_steps(&self) -> Vec<Step> {
        Direction::ALL.into_iter().filter(|&direction| self.try_move(direction).is_ok()).map(Step::going).collect()
    }

    fn footprint(&self, step: Step) -> Vec<usize> {
        let ahead = |&cell: &usize| self.board.size().neighbour(cell, step.direction()?);
        std::iter::successors(Some(self.player), ahead).take(3).collect()
    }

    fn view(&self, cell: usize) -> CellView {
        let ground = match self.board.terrain()[cell] {
            Terrain::Wall if self.board.touches_floor(cell) => Ground::Wall,
            Terrain::Wall => Ground::Outside,
            Terrain::Floor => Ground::Floor,
            Terrain::Goal => Ground::Goal,
            Terrain::Fragile => Ground::Fragile,
        };
        let piece = if cell == self.player { Some(Piece::Player) } else { self.has_box(cell).then_some(Piece::Box) };
        CellView { ground, piece, weight: self.board.weights().and(self.boxes[cell]) }
    }
}
