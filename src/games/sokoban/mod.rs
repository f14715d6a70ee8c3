//! Sokoban: push every box onto a goal.

mod answers;
mod board;
mod dead_ends;
mod formats;
mod identity;
mod instructions;
mod levels;
mod rules;
mod settings;
#[cfg(not(target_family = "wasm"))]
mod solving;

use self::settings::Metric;
use super::notation::{MoveNotation, NumberedMove};
use crate::base::COST;
use crate::games::puzzle::{ActionSet, Moves, PlanKind, Position, Puzzle, Settings, Step};
use board::Board;
use rules::SokobanPosition;

pub(super) struct Sokoban;

#[derive(Clone)]
struct SokobanPuzzle {
    board: Board,
    metric: Metric,
    notation: MoveNotation,
}

impl SokobanPuzzle {
    fn new(board: Board, settings: &Settings) -> Self {
        let metric = settings.get().unwrap_or_default();
        let numbered = if metric == Metric::Pushes { NumberedMove::NamesCell } else { NumberedMove::Counts };
        Self { board, metric, notation: MoveNotation::new(settings, numbered) }
    }
}

impl Puzzle for SokobanPuzzle {
    fn plan_kind(&self) -> PlanKind {
        let unit = match self.metric {
            Metric::Moves if self.board.weights().is_some() => COST,
            Metric::Moves => "move",
            Metric::Pushes => "push",
        };
        PlanKind { step: "move", unit, ordered: true }
    }

    fn action_set(&self) -> &dyn ActionSet {
        &Moves
    }

    fn identity(&self) -> String {
        identity::of(&self.board, self.metric)
    }

    fn start(&self) -> Box<dyn Position + '_> {
        Box::new(SokobanPosition::new(&self.board, self.metric))
    }

    /// Whether the player's path meets a wall.
    fn plainly_fails(&self, steps: &[Step]) -> bool {
        steps.iter().try_fold(self.board.player(), |cell, step| self.board.floor(cell, step.direction()?)).is_none()
    }
}
