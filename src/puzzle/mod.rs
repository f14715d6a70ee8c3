//! What a game must answer. Shared code drives games through these types alone.

mod game;
mod guide;
mod plan;
mod replay;
mod scene;
mod settings;
mod step;

pub(crate) use game::{Drawn, Fault, Game, Position, Puzzle, Rereading, Slip, Style};
pub(crate) use guide::{Effort, Guide};
pub(crate) use plan::{Answer, Plan, Reading};
pub(crate) use replay::{OnIllegal, Replay, StepFault, Tape};
pub(crate) use scene::{Ground, Look, Piece, Scene};
pub(crate) use settings::{Coordinates, Directions, Goal, Metric, Origin, Settings, Symbol};
pub(crate) use step::Step;
