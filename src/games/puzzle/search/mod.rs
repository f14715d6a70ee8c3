//! What a game answers by search, and the searches that work on any [`Space`](super::Space).

mod best_first;
mod facts;
mod generator;
mod limits;
mod method;
mod oracle;
mod reached;
mod search_result;
mod solvable;
mod space_oracle;
mod state_graph;

pub(crate) use best_first::{BestFirst, Priority, as_float};
pub(crate) use facts::{Facts, Measure};
pub(crate) use generator::*;
pub(crate) use limits::{Found, Search};
pub(crate) use method::*;
pub(crate) use oracle::*;
pub(crate) use reached::{Node, ROOT, Reached, hash_state};
pub(crate) use search_result::SearchResult;
pub(crate) use solvable::{GameTools, Guesses, Solvable};
pub(crate) use space_oracle::SpaceOracle;
pub(crate) use state_graph::{Edge, StateGraph};
