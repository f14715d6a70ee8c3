//! What a game must answer. Shared code drives games through these types alone.

mod facts;
mod game;
mod generator;
mod guide;
mod plan;
mod replay;
mod scene;
mod settings;
mod space;
mod step;

pub(crate) use facts::{Facts, Measure};
pub(crate) use game::{Drawn, Fault, Game, Position, Puzzle, Rereading, Slip, Style};
pub(crate) use generator::{Bench, Generator, Order, Sketch};
pub(crate) use guide::{Effort, Guide};
pub(crate) use plan::{Answer, Plan, Reading};
pub(crate) use replay::{OnIllegal, Replay, StepFault, Tape};
pub(crate) use scene::{Ground, Look, Piece, Scene};
pub(crate) use settings::{Coordinates, Directions, Goal, Metric, Origin, Settings, Symbol};
pub(crate) use space::{Algorithm, Heuristic, HeuristicKind, Method, Searchable, Space, Tally, Trial};
pub(crate) use step::Step;
