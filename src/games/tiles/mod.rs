//! Sliding tiles: slide numbered tiles through one blank until they stand as in the goal.

mod answers;
mod board;
mod formats;
mod goals;
mod instructions;
mod levels;
mod rules;
mod settings;
#[cfg(not(target_family = "wasm"))]
mod solving;

use self::settings::Directions;
use super::notation::{MoveNotation, NumberedMove};
use crate::base::COST;
use crate::games::puzzle::{ActionSet, Moves, PlanKind, Position, Puzzle, Scene, Settings, Step};
use board::{Board, blank_cell};
use formats::Blanks;

pub(super) struct Tiles;

#[derive(Clone)]
struct TilesPuzzle {
    board: Board,
    directions: Directions,
    notation: MoveNotation,
    blanks: Blanks,
}

impl TilesPuzzle {
    fn new(board: Board, settings: &Settings) -> Self {
        Self {
            board,
            directions: settings.get().unwrap_or_default(),
            notation: MoveNotation::new(settings, NumberedMove::NamesPiece),
            blanks: Blanks::new(settings),
        }
    }
}

impl Puzzle for TilesPuzzle {
    fn plan_kind(&self) -> PlanKind {
        PlanKind { step: "move", unit: if self.board.is_weighted() { COST } else { "move" }, ordered: true }
    }

    fn action_set(&self) -> &dyn ActionSet {
        &Moves
    }

    fn identity(&self) -> String {
        let list = |tiles: &[u16]| tiles.iter().map(u16::to_string).collect::<Vec<_>>().join(" ");
        let board = &self.board;
        let mut identity = format!("tiles {}\n{}\n{}", board.size(), list(board.start()), list(board.goal()));
        if board.is_weighted() {
            let weights: Vec<u16> = (1..board.size().area() as u16).map(|tile| board.weight(tile)).collect();
            identity += &format!("\nweights {}", list(&weights));
        }
        identity
    }

    fn start(&self) -> Box<dyn Position + '_> {
        Box::new(rules::TilesPosition::new(&self.board, self.directions))
    }

    fn goal(&self) -> Option<Scene> {
        Some(rules::TilesPosition::arranged(&self.board, self.directions, self.board.goal()).scene())
    }

    fn start_solved_by(&self, steps: &[Step]) -> Option<Scene> {
        let mut position = rules::TilesPosition::arranged(&self.board, self.directions, self.board.goal());
        for step in steps.iter().rev() {
            position.apply(Step::going(step.direction()?.opposite())).ok()?;
        }
        Some(position.scene())
    }

    /// Whether the blank's path leaves the board, or ends elsewhere than in the goal.
    fn plainly_fails(&self, steps: &[Step]) -> bool {
        let (size, [start, goal]) = (self.board.size(), [self.board.start(), self.board.goal()].map(blank_cell));
        steps.iter().try_fold(start, |cell, step| size.neighbour(cell, step.direction()?)) != Some(goal)
    }
}
