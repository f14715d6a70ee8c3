//! The mix-ups that any game of moves invites.

use crate::base::Direction;
use crate::games::puzzle::{GridStep, MistakeKind, OtherConvention, Step};

/// The first turns every move round, and `opposite` explains it.
pub(in crate::games) fn other_move_conventions(opposite: &str) -> Vec<OtherConvention> {
    let turning = |mistake, message: &str, turn: fn(Direction) -> Direction| {
        OtherConvention::of_steps([mistake], message, move |step| match step.on_grid() {
            GridStep::Move(direction) => Step::going(turn(direction)),
            GridStep::Slide { piece, direction } => Step::sliding(piece, turn(direction)),
            _ => step,
        })
    };
    let backwards = |convention| OtherConvention { backwards: true, ..convention };
    vec![
        turning(MistakeKind::OppositeDirections, opposite, Direction::opposite),
        backwards(turning(
            MistakeKind::Reversed,
            "you gave the last move first. Reverse the path after following the parent links",
            |direction| direction,
        )),
        backwards(turning(
            MistakeKind::Reversed,
            "your plan leads from the goal to the start. Reverse it, then swap Up with Down, and Left with Right",
            Direction::opposite,
        )),
        turning(
            MistakeKind::SwappedAxes,
            "you mixed up rows and columns. Swap Up with Left, and Down with Right",
            Direction::transposed,
        ),
        turning(
            MistakeKind::SwappedAxes,
            "you mixed up rows and columns. Swap Up with Right, and Down with Left",
            |direction| direction.transposed().opposite(),
        ),
        turning(
            MistakeKind::FlippedAxis,
            "your board is upside down. Swap Up with Down: Up leads toward the first row of the file",
            |direction| if direction.is_vertical() { direction.opposite() } else { direction },
        ),
        turning(
            MistakeKind::FlippedAxis,
            "your board is mirrored. Swap Left with Right: Left leads toward the first column of the file",
            |direction| if direction.is_vertical() { direction } else { direction.opposite() },
        ),
    ]
}
