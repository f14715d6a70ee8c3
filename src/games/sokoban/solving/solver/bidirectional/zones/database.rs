//! The pattern database of one zone, by breadth-first search from both ends of the level.
//!
//! The database sees *places*. Each cell of the zone is one, and so is each connected part of the
//! floor outside it. A state is the player's place and the number of boxes in every place.

use super::super::super::basics::{Cell, Motion, ReducedBoard};
use super::super::cell_set::{CellSet, Regions};
use super::super::key::hash;
use super::super::problem::Problem;
use super::super::state_table::StateTable;
use crate::base::{Lease, Meter, Stop, sorted_set};
use crate::games::sokoban::settings::Metric;

const UNREACHED: u16 = u16::MAX;
const LEASED_AT_ONCE: usize = 256;
/// The meter is charged a node for this many states.
const STATES_PER_NODE: u64 = 16;

/// What the database sees of a cell.
#[derive(Clone, Copy, Default)]
struct View {
    place: u8,
    /// What a box there adds to a key.
    unit: u64,
    /// The bits of a key that count the place's boxes.
    count: u64,
    /// The bit of a key that says that the cell is taken. Outside the zone there is none.
    obstacle: u64,
}

/// A step, a push or a pull, as the database sees it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Move {
    /// What it adds to a key, modulo 2^64.
    change: u64,
    /// The bits of a key that count the boxes in the place from which it takes one.
    count: u64,
    obstacle: u64,
    /// The player's place after it.
    place: u8,
    is_charged: bool,
}

pub(super) struct ZoneDatabase {
    views: Vec<View>,
    places: usize,
    layouts: StateTable,
    /// For each layout and place of the player, what a search from each side pays to get there.
    costs: Vec<[u16; 2]>,
    max_states: u64,
    lease: Lease,
}

impl ZoneDatabase {
    /// # Errors
    /// [`Stop::Memory`] also past `max_states`, and if the zone's keys or costs would not fit their types.
    pub(super) fn new(
        problem: &Problem,
        metric: Metric,
        zone: CellSet,
        max_states: u64,
        lease: Lease,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let board = &problem.board;
        let views = views(board, zone).ok_or(Stop::Memory)?;
        let places = views.iter().map(|view| usize::from(view.place) + 1).max().unwrap_or(0);
        let layouts = StateTable::with_capacity(1, 1);
        let mut database = Self { views, places, layouts, costs: Vec::new(), max_states, lease };

        let solved = problem.solved_layouts.iter().flatten().map(|layout| database.key(layout.cells.iter().copied()));
        let free_places = |key| database.views.iter().filter(move |view| key & view.obstacle == 0);
        let roots = solved.flat_map(|key| free_places(key).map(move |view| (key, view.place))).collect();
        database.search(Motion::Pull, roots, &database.moves(board, metric, zone, Motion::Pull), meter)?;

        // Searches keep any image of a position, so the player starts on every image too.
        let start = database.key(board.start.boxes.cells.iter().copied());
        let players = board.symmetries.iter().map(|symmetry| symmetry[board.start.player]);
        let roots = players.map(|player| (start, database.views[player].place)).collect();
        database.search(Motion::Push, roots, &database.moves(board, metric, zone, Motion::Push), meter)?;
        Ok(database)
    }

    /// The least that any plan pays in this zone before and after a position. `None` if no plan has it.
    pub(super) fn costs(&self, boxes: impl Iterator<Item = Cell>, player: Cell) -> Option<[u16; 2]> {
        let layout = self.find(self.key(boxes))?;
        Some(self.costs[self.index(layout, self.views[player].place)]).filter(|it| !it.contains(&UNREACHED))
    }

    fn key(&self, boxes: impl Iterator<Item = Cell>) -> u64 {
        boxes.map(|cell| self.views[cell].unit).sum()
    }

    fn index(&self, layout: u32, place: u8) -> usize {
        layout as usize * self.places + usize::from(place)
    }

    /// The moves from each place. A move is charged to the zone where the player ends it when playing forward.
    fn moves(&self, board: &ReducedBoard, metric: Metric, zone: CellSet, motion: Motion) -> Vec<Vec<Move>> {
        let mut moves = vec![Vec::new(); self.places];
        let view = |cell: Cell| self.views[cell];
        let is_charged = |stand, end| zone.has(if motion == Motion::Push { end } else { stand });
        for stand in 0..board.wall() {
            for end in board.next[stand].into_iter().filter(|&end| end != board.wall()) {
                let View { place, obstacle, .. } = view(end);
                let is_charged = metric == Metric::Moves && is_charged(stand, end);
                moves[usize::from(view(stand).place)].push(Move { change: 0, count: 0, obstacle, place, is_charged });
            }
        }
        for shift in (0..board.live).flat_map(|from| board.shifts(from, motion)) {
            let [from, to, stand, end] = [shift.from, shift.to, shift.stand, shift.end].map(view);
            moves[usize::from(stand.place)].push(Move {
                change: to.unit.wrapping_sub(from.unit),
                count: from.count,
                obstacle: (to.obstacle | end.obstacle) & !from.obstacle,
                place: end.place,
                is_charged: is_charged(shift.stand, shift.end),
            });
        }
        moves.into_iter().map(sorted_set).collect()
    }

    /// Fills in the costs of `motion`.
    fn search(
        &mut self,
        motion: Motion,
        roots: Vec<(u64, u8)>,
        moves: &[Vec<Move>],
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        // The states of this cost and of the next.
        let mut waiting = [Vec::new(), Vec::new()];
        for (key, place) in roots {
            let layout = self.layout(motion, key, meter)?.filter(|&layout| self.lower(motion, layout, place, 0));
            waiting[0].extend(layout.map(|layout| (layout, place)));
        }
        for cost in 0..UNREACHED - 1 {
            let mut done = 0;
            while let Some(&(layout, place)) = waiting[0].get(done) {
                meter.spend(u64::from((done as u64).is_multiple_of(STATES_PER_NODE)))?;
                done += 1;
                let key = self.layouts.key(layout)[0];
                for made in moves[usize::from(place)].iter().filter(|it| key & it.obstacle == 0) {
                    let after = match made.change {
                        0 => Some(layout),
                        _ if key & made.count == 0 => None,
                        change => self.layout(motion, key.wrapping_add(change), meter)?,
                    };
                    if let Some(after) = after
                        && self.lower(motion, after, made.place, cost + u16::from(made.is_charged))
                    {
                        waiting[usize::from(made.is_charged)].push((after, made.place));
                    }
                }
            }
            waiting[0].clear();
            waiting.swap(0, 1);
            if waiting[0].is_empty() {
                return Ok(());
            }
        }
        Err(Stop::Memory)
    }

    /// Tells whether `cost` is the least so far. The forward search keeps to states that can be solved.
    fn lower(&mut self, motion: Motion, layout: u32, place: u8, cost: u16) -> bool {
        let index = self.index(layout, place);
        let known = &mut self.costs[index];
        let is_lower =
            cost < known[motion as usize] && (motion == Motion::Pull || known[Motion::Pull as usize] != UNREACHED);
        if is_lower {
            known[motion as usize] = cost;
        }
        is_lower
    }

    fn find(&self, key: u64) -> Option<u32> {
        self.layouts.find(&[key], hash(&[key]))
    }

    /// A layout's number. Only the backward search adds new ones.
    fn layout(&mut self, motion: Motion, key: u64, meter: &mut Meter) -> Result<Option<u32>, Stop> {
        let found = self.find(key);
        if found.is_some() || motion == Motion::Push {
            return Ok(found);
        }
        if self.costs.len() as u64 > self.max_states {
            return Err(Stop::Memory);
        }
        if self.costs.len().is_multiple_of(LEASED_AT_ONCE * self.places) {
            // A record, its costs, and a share of the states that wait.
            self.lease.grow(LEASED_AT_ONCE * (16 + 5 * self.places))?;
            self.layouts.reserve(LEASED_AT_ONCE, &mut self.lease, meter)?;
        }
        self.costs.resize(self.costs.len() + self.places, [UNREACHED; 2]);
        Ok(Some(self.layouts.add(&[key], hash(&[key]))))
    }
}

/// Gives each place its bits of a key. `None` if there are too few bits.
fn views(board: &ReducedBoard, zone: CellSet) -> Option<Vec<View>> {
    let regions = Regions::new(board);
    let mut views = vec![View::default(); board.wall()];
    let (mut left, mut place, mut used_bits) = (regions.floor, 0, 0);
    while let Some(first) = left.first() {
        let (cells, max_boxes) = match zone.has(first) {
            true => (CellSet::EMPTY.with(first), usize::from(board.is_live(first))),
            false => (regions.around(zone, first), board.box_count()),
        };
        let (unit, bits) = (1_u64.checked_shl(used_bits)?, usize::BITS - max_boxes.leading_zeros());
        let count = ((1_u64 << bits) - 1).checked_mul(unit)?;
        let view = View { place, unit, count, obstacle: if zone.has(first) { count } else { 0 } };
        cells.iter().for_each(|cell| views[cell] = view);
        (left, place, used_bits) = (left - cells, place + 1, used_bits + bits);
    }
    Some(views)
}
