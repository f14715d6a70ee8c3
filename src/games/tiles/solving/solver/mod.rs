//! IDA* with additive pattern databases: the cheapest plan for a sliding-tile board. Beam search
//! gives a good plan where the proof does not finish.
//!
//! A search that ends within its limits returns the first of the cheapest plans in the order of
//! [`Direction::ALL`], so tables and threads change only the time taken.
//! `docs/solvers/tiles.md` gives the whole method.

mod automaton;
mod beam;
mod bounded_search;
mod construct;
mod depth_first;
mod ida_star;
mod incumbent;
mod iteration;
mod linear_conflict;
mod optimal_plans;
mod oracle;
mod patterns;
#[cfg(test)]
mod tests;

use std::sync::{Arc, Mutex, PoisonError};

use super::board::Board;
use super::measures;
use crate::base::{Budget, Direction, Resources, Size, Stop};
use crate::games::puzzle::{Effort, Oracle, SearchResult};
use beam::BeamSearch;
use bounded_search::Solution;
use ida_star::IdaStar;
use incumbent::Incumbent;
use patterns::{Shape, TableLoader};

/// The share of the time limit that the proof has to itself.
const PROOF_SHARE: f64 = 0.7;
/// The share of the rest that wide beams may take.
const BEAM_SHARE: f64 = 0.9;
/// After a limit, a quick beam keeps one position for this many of the proof's nodes.
const NODES_PER_BEAM_POSITION: u64 = 16;

/// The cheapest moves of the blank that solve `board`.
pub(super) fn solve(board: &Board, budget: &Budget) -> SearchResult<Direction> {
    if !measures::is_solvable(board.size(), board.start(), board.goal()) {
        return SearchResult::Unsolvable;
    }
    let (incumbent, memory) = (Incumbent::new(budget), &budget.resources.memory);
    let mut proof = IdaStar::new(board, budget, &incumbent);
    let mut ended = proof.run(&share_of(budget, PROOF_SHARE));
    if ended.is_err() {
        let start = Arc::clone(&proof.start);
        let beam = BeamSearch { board, start: &*start, incumbent: &incumbent, memory };
        beam.run_quickly(proof.nodes() / NODES_PER_BEAM_POSITION);
        if ended == Err(Stop::Time) {
            ended = widen_and_prove(&beam, &mut proof, budget);
        }
    }
    drop(proof);
    match ended {
        Ok(Solution { cost, moves }) => SearchResult::Optimal { cost, plan: moves },
        Err(stop) => incumbent.into_result(stop),
    }
}

/// Runs wide beams and the rest of the proof: side by side if a core is spare, else in that order.
fn widen_and_prove(beam: &BeamSearch, proof: &mut IdaStar, budget: &Budget) -> Result<Solution, Stop> {
    let ends = budget.resources.cores.map(&[None, Some(Mutex::new(proof))], |task| match task {
        None => {
            beam.widen(&share_of(budget, BEAM_SHARE));
            None
        }
        Some(proof) => Some(proof.lock().unwrap_or_else(PoisonError::into_inner).run(budget)),
    });
    ends.into_iter().flatten().next().unwrap_or(Err(Stop::Time))
}

/// A share of the time that is left. A budget of nodes is not divided.
fn share_of<'a>(budget: &Budget<'a>, share: f64) -> Budget<'a> {
    budget.time_left().map_or(*budget, |left| Budget::timed(budget.resources, left.mul_f64(share)))
}

/// Prepares to answer questions about plans for `board`, whose `optimum` may already be proved.
pub(super) fn oracle(board: &Board, optimum: Option<u64>, effort: Effort) -> Box<dyn Oracle> {
    Box::new(oracle::TilesOracle::new(board, optimum, effort))
}

/// Builds and stores the tables for every goal of the 15-puzzle.
///
/// # Errors
/// Why they could not be stored.
pub(super) fn warm(resources: &Resources) -> Result<(), String> {
    let size = Size { rows: 4, cols: 4 };
    let corner_edge_and_centre = [size.cell(0, 0), size.cell(0, 1), size.cell(1, 1)];
    let mut shapes = corner_edge_and_centre.into_iter().filter_map(|blank| Shape::of(size, blank));
    shapes.try_for_each(|shape| TableLoader::new(resources, shape).store_all())
}
