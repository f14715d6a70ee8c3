//! Additive pattern databases, one for each zone of the floor.
//!
//! On a level of several rooms, the states of the whole are about the product of the rooms' states,
//! while each room alone can be searched to its end. A zone's database holds the exact costs of a
//! relaxed level: it knows the boxes in the zone, but only counts the others, and charges only the
//! moves that end in the zone. Every real move is a move of each relaxed level and is charged in
//! exactly one, so the sum over the zones is a consistent bound that counts the walks too.
//!
//! This is sound for moves and for pushes, with spare goals and fragile floor. It would hold under
//! weights, but there the weights dominate, and no database is built.

mod database;
mod partition;

use self::database::ZoneDatabase;
use super::super::basics::{Cell, Motion, ReducedBoard, State};
use super::cell_set::{self, CellSet};
use super::problem::Problem;
use crate::base::{MemoryPool, Meter, Stop};
use crate::games::sokoban::settings::Metric;

/// The states that one database may have, at the first attempt and at the last.
const FIRST_STATES: u64 = 1 << 20;
const MAX_STATES: u64 = 1 << 26;
/// Most placements of boxes cannot be solved, so a zone may have this many for each state of its database.
const PLACEMENTS_PER_STATE: u64 = 16;
/// This many states take about as long as a node of the search. Until zones have helped, they get an eighth of its time.
const STATES_PER_SEARCH_NODE: u64 = 64;

pub(super) struct ZoneBound(Vec<ZoneDatabase>);

impl ZoneBound {
    /// `zones` must hold each floor cell once.
    pub(super) fn new(
        problem: &Problem,
        metric: Metric,
        zones: &[CellSet],
        max_states: u64,
        pool: &MemoryPool,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let build = |&zone| ZoneDatabase::new(problem, metric, zone, max_states, pool.lease(), meter);
        zones.iter().map(build).collect::<Result<_, _>>().map(Self)
    }

    /// The least that a search from each side pays to reach a position. `None` if no plan has it.
    ///
    /// A tree keeps any image of a position, so the bounds are the highest over all images.
    pub(super) fn of(&self, board: &ReducedBoard, boxes: CellSet, player: Cell) -> Option<[u32; 2]> {
        board.symmetries.iter().try_fold([0; 2], |most, symmetry| {
            let sums = self.0.iter().try_fold([0; 2], |sums, database| {
                let boxes = boxes.iter().map(|cell| symmetry[cell]);
                let costs = database.costs(boxes, symmetry[player])?;
                Some([0, 1].map(|motion| sums[motion] + u32::from(costs[motion])))
            })?;
            Some([0, 1].map(|motion| sums[motion].max(most[motion])))
        })
    }
}

/// Builds bounds from ever larger zones, as the search grows long enough to pay for them.
pub(super) struct ZoneBuilder {
    metric: Metric,
    pool: MemoryPool,
    /// For the next attempt. `None` if there is to be none.
    max_states: Option<u64>,
    /// The zones of the last bound that was built.
    zones: Vec<CellSet>,
    /// The bound on the whole level that new zones have to beat.
    to_beat: u64,
    pub(super) has_helped: bool,
}

impl ZoneBuilder {
    /// `first_bound` is what the search knew of the level before it began.
    pub(super) fn new(problem: &Problem, metric: Metric, first_bound: u64, pool: &MemoryPool) -> Self {
        let board = &problem.board;
        let applies = cell_set::fits(board) && problem.solved_layouts.is_some() && !board.has_weights();
        let max_states = applies.then_some(FIRST_STATES);
        Self { metric, pool: pool.clone(), max_states, zones: Vec::new(), to_beat: first_bound, has_helped: false }
    }

    /// Makes the next attempt if a search of `nodes` pays for it, and returns a bound that beats all before it.
    /// An attempt that runs out of memory is skipped.
    pub(super) fn build(
        &mut self,
        problem: &Problem,
        nodes: u64,
        meter: &mut Meter,
    ) -> Result<Option<ZoneBound>, Stop> {
        let allowance =
            nodes.saturating_mul(if self.has_helped { STATES_PER_SEARCH_NODE } else { STATES_PER_SEARCH_NODE / 8 });
        let Some(states) = self.max_states.take_if(|states| *states <= allowance) else { return Ok(None) };
        self.max_states = Some(4 * states).filter(|&next| next <= MAX_STATES);
        let zones = partition::partition(&problem.board, states * PLACEMENTS_PER_STATE);
        let Some(zones) = zones.filter(|zones| *zones != self.zones) else { return Ok(None) };
        let bound = match ZoneBound::new(problem, self.metric, &zones, states, &self.pool, meter) {
            Err(Stop::Memory) => return Ok(None),
            built => built?,
        };
        self.zones = zones;
        let State { boxes, player } = &problem.board.start;
        let whole = bound.of(&problem.board, boxes.cells.iter().copied().collect(), *player);
        let whole = whole.map_or(u64::MAX, |costs| costs[Motion::Pull as usize].into());
        // Looking up zones slows the search, so a slight gain is not worth it.
        if whole <= self.to_beat.saturating_add(self.to_beat / 16) {
            return Ok(None);
        }
        (self.to_beat, self.has_helped) = (whole, true);
        Ok(Some(bound))
    }
}
