//! The parts of answer files that games have in common.
//!
//! `tokens` cuts a line up, and a game's [`Notation`] says which tokens are steps. `fields` finds the steps of a line
//! and their label, `prose` says what any other text could be, and `passages` gathers the steps that belong together.
//! [`Readings::choose`](super::puzzle::Readings::choose) then picks a plan by replay.

mod axes;
mod cells;
mod conventions;
mod fields;
mod move_names;
mod moves;
mod names;
mod numbers;
mod passages;
mod prose;
mod scan;
mod sequence;
mod spelling;
mod tokens;
mod vocabulary;

pub(super) use axes::Axes;
pub(super) use cells::CellNotation;
pub(super) use conventions::other_move_conventions;
pub(super) use moves::{MoveNotation, NumberedMove};
pub(super) use names::NameNotation;
pub(super) use scan::{find_readings, without_comment};
pub(super) use sequence::{BoardSequence, follow_boards};
pub(super) use spelling::Notation;
pub(super) use tokens::{Kind, Token, Tokens};
pub(super) use vocabulary::term_of;
pub(crate) use vocabulary::{Phrases, Term, Word, algorithm_names, term_at_start, words};

/// How deep brackets may nest, in a plan or a board.
pub(super) const MAX_BRACKET_DEPTH: usize = 32;

pub(super) const TOO_DEEP: &str = "brackets nest past the limit of 32";
