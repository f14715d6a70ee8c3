//! Additive pattern databases under weights, built by the Bellman-Ford algorithm.
//!
//! An entry is the least cost of the moves of a group's own tiles that take them all home. No move
//! is charged to two groups, so a partition's entries add up to a lower bound, as without weights.
//! Two shortcuts of the plain tables do not hold. A move changes an entry by any amount up to the
//! tile's weight, so entries are stored whole. A mirror would swap tiles of different weights, so
//! the second bound comes from a second partition, with tables of its own.

use std::sync::Arc;

use super::super::depth_first::IncrementalHeuristic;
use super::database::Pattern;
use super::layout::{Cells, Exits, MAX_CELLS, MAX_TILES, Slide, factorial, members};
use super::shape::View;
use crate::base::{Direction, MemoryPool, Meter, Random, Stop, Table, TableBuffer};
use crate::games::tiles::board::{Board, blank_cell};
use crate::games::tiles::solving::measures;

pub(super) const ENTRY_BYTES: usize = 4;
type Entry = [u8; ENTRY_BYTES];
/// Above any cost, which is at most 65,535 times a few hundred moves.
const UNREACHED: i32 = 1 << 30;
/// What a search node of a budget is worth in relaxed entries.
const RELAXATIONS_PER_NODE: u64 = 100;
/// The most groups in a partition.
const GROUPS: usize = 8;

/// The weight of the tile that belongs on each cell of a [`Shape`](super::shape::Shape).
pub(super) type HomeWeights = [u16; MAX_CELLS];

pub(super) struct WeightedDatabase {
    pub(super) pattern: Pattern,
    orders: usize,
    /// By zone and order.
    table: Table,
}

impl WeightedDatabase {
    /// Sweeps the zones back and forth, relaxing all orders of a zone together, until nothing changes.
    /// Dijkstra's algorithm does less arithmetic, but misses the cache at nearly every entry.
    pub(super) fn build(
        pattern: Pattern,
        weights: &HomeWeights,
        memory: &MemoryPool,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let (layout, orders, zones) = (&*pattern.layout, factorial(pattern.tiles()), pattern.layout.zone_count());
        let mut table = TableBuffer::new(zones * orders * ENTRY_BYTES, memory)?;
        let entries = table.bytes_mut().as_chunks_mut::<ENTRY_BYTES>().0;
        entries.fill(UNREACHED.to_le_bytes());
        entries[pattern.goal_zone * orders] = [0; ENTRY_BYTES];
        let mut lease = memory.lease();
        let (exits, tiles_in) = (Exits::new(layout, &mut lease)?, permutations(pattern.tiles()));
        let weights: Vec<i32> = members(pattern.homes).map(|home| weights[home].into()).collect();
        let weights_at = |place: usize| tiles_in.iter().map(|tiles| weights[usize::from(tiles[place])]).collect();
        let weights_at: Vec<Vec<i32>> = (0..pattern.tiles()).map(weights_at).collect();
        // Visits are numbered. A zone needs only those neighbours that have changed since its last one.
        let (mut visited, mut changed, mut visit) = (vec![0; zones], vec![0; zones], 1u64);
        changed[pattern.goal_zone] = visit;
        let (mut costs, mut last_change) = (vec![[0; ENTRY_BYTES]; orders], visit);
        for zone in (0..zones).chain((0..zones).rev()).cycle() {
            visit += 1;
            if visit > last_change + 2 * zones as u64 {
                break;
            }
            let since = std::mem::replace(&mut visited[zone], visit);
            let mut fresh = exits.of(zone).iter().filter(|exit| changed[exit.zone()] > since).peekable();
            if fresh.peek().is_none() {
                continue;
            }
            costs.copy_from_slice(&entries[zone * orders..][..orders]);
            for exit in fresh {
                meter.spend(1 + orders as u64 / RELAXATIONS_PER_NODE)?;
                let ((from, to), onward) = (exit.places(), &entries[exit.zone() * orders..][..orders]);
                let weights = &weights_at[from as usize];
                if from == to {
                    relax(&mut costs, weights, onward.iter().copied());
                } else {
                    let turned = &layout.orders()[layout.turn(from, to)..][..orders];
                    relax(&mut costs, weights, turned.iter().map(|&order| onward[usize::from(order)]));
                }
            }
            let own = &mut entries[zone * orders..][..orders];
            if *own != *costs {
                own.copy_from_slice(&costs);
                (changed[zone], last_change) = (visit, visit);
            }
        }
        Ok(Self { pattern, orders, table: table.finish()? })
    }

    #[inline]
    fn cost(&self, zone: usize, order: u16) -> u32 {
        u32::from_le_bytes(self.table.bytes().as_chunks().0[zone * self.orders + usize::from(order)])
    }
}

/// Lowers each cost to that of one move plus the cost `onward` from there.
#[inline]
fn relax(costs: &mut [Entry], weights: &[i32], onward: impl Iterator<Item = Entry>) {
    for ((cost, weight), onward) in costs.iter_mut().zip(weights).zip(onward) {
        *cost = i32::from_le_bytes(*cost).min(i32::from_le_bytes(onward) + weight).to_le_bytes();
    }
}

/// For each order, the tile at each place.
fn permutations(tiles: usize) -> Vec<[u8; MAX_TILES]> {
    let unrank = |order: usize| {
        let mut items = [0, 1, 2, 3, 4, 5, 6, 7];
        for place in 0..tiles {
            let digit = order / factorial(tiles - place - 1) % (tiles - place);
            items[place..=place + digit].rotate_right(1);
        }
        items
    };
    (0..factorial(tiles)).map(unrank).collect()
}

/// The databases of one or two partitions, for one shape and one set of weights.
pub(in super::super) struct WeightedTier {
    pub(super) weights: HomeWeights,
    pub(super) partitions: Vec<Vec<Arc<WeightedDatabase>>>,
}

/// What all positions of one search share.
struct Context {
    tier: Arc<WeightedTier>,
    /// By four times the blank's cell plus the direction: the blank's next cell, and the tile's slide.
    moves: [Option<(u8, Slide)>; 4 * MAX_CELLS],
    /// In each partition, the group of the tile with each home.
    groups: [[u8; MAX_CELLS]; 2],
}

#[derive(Clone, Copy, Default)]
pub(super) struct Placement {
    cells: Cells,
    cost: u32,
    order: u16,
}

/// A position under a [`WeightedTier`]. Cells are those of the tier's shape.
#[derive(Clone)]
pub(super) struct WeightedPosition {
    context: Arc<Context>,
    /// The home of the tile on each cell.
    homes: [u8; MAX_CELLS],
    blank: u8,
    placements: [[Placement; GROUPS]; 2],
    sums: [u32; 2],
}

impl WeightedPosition {
    /// `tiles` must be solvable, and `view` the one that the tier's weights were taken in.
    pub(super) fn new(tier: &Arc<WeightedTier>, view: &View, board: &Board, tiles: &[u16]) -> Self {
        let (size, goal_cells) = (board.size(), measures::cells_by_tile(board.goal()));
        let (mut homes, mut moves) = ([0; MAX_CELLS], [None; 4 * MAX_CELLS]);
        for (cell, &tile) in tiles.iter().enumerate() {
            homes[view[cell]] = view[goal_cells[usize::from(tile)]];
            for direction in Direction::ALL {
                let next = size.neighbour(cell, direction).map(|next| view[next]);
                moves[4 * view[cell] + direction as usize] =
                    next.map(|next| (next as u8, Slide::new(next, view[cell])));
            }
        }
        let blank = view[blank_cell(tiles)];
        let (mut groups, mut placements, mut sums) = ([[0; MAX_CELLS]; 2], [[Placement::default(); GROUPS]; 2], [0; 2]);
        for (side, partition) in tier.partitions.iter().enumerate() {
            for (group, database) in partition.iter().enumerate() {
                members(database.pattern.homes).for_each(|home| groups[side][home] = group as u8);
                let (cells, order) = database.pattern.locate(&homes[..size.area()]);
                let cost = database.cost(database.pattern.layout.zone(cells, blank), order);
                placements[side][group] = Placement { cells, cost, order };
                sums[side] += cost;
            }
        }
        let context = Arc::new(Context { tier: Arc::clone(tier), moves, groups });
        Self { context, homes: homes.map(|home| home as u8), blank: blank as u8, placements, sums }
    }

    /// The cell that the blank has just left.
    #[inline]
    fn behind(&self, direction: Direction) -> u8 {
        self.context.moves[4 * usize::from(self.blank) + direction.opposite() as usize].map_or(0, |(cell, _)| cell)
    }

    /// Moves the blank to `cell`, and trades the moved tile's groups for `placements`.
    #[inline]
    fn exchange(&mut self, cell: u8, mut placements: [Placement; 2]) -> [Placement; 2] {
        let home = usize::from(self.homes[usize::from(cell)]);
        for (side, placement) in placements.iter_mut().enumerate() {
            let own = &mut self.placements[side][usize::from(self.context.groups[side][home])];
            self.sums[side] = self.sums[side] - own.cost + placement.cost;
            std::mem::swap(own, placement);
        }
        self.homes.swap(cell.into(), self.blank.into());
        self.blank = cell;
        placements
    }
}

impl IncrementalHeuristic for WeightedPosition {
    type Undo = [Placement; 2];
    const IS_WEIGHTED: bool = true;
    const NODE_COST: u64 = 100;

    #[inline]
    fn estimate(&self) -> u64 {
        self.sums[0].max(self.sums[1]).into()
    }

    #[inline]
    fn slide(&mut self, direction: Direction, allowed: u64) -> Option<(u64, Self::Undo)> {
        let Context { tier, moves, groups } = &*self.context;
        let (cell, slide) = moves[4 * usize::from(self.blank) + direction as usize].as_ref()?;
        let home = usize::from(self.homes[usize::from(*cell)]);
        let (weight, mut placements) = (u64::from(tier.weights[home]), [Placement::default(); 2]);
        for (side, partition) in tier.partitions.iter().enumerate() {
            let group = usize::from(groups[side][home]);
            let (database, before) = (&*partition[group], self.placements[side][group]);
            let landing = database.pattern.layout.land(before.cells, slide);
            let order = database.pattern.layout.orders()[landing.turn + usize::from(before.order)];
            let cost = database.cost(landing.zone, order);
            if weight + u64::from(self.sums[side] - before.cost + cost) > allowed {
                return None;
            }
            placements[side] = Placement { cells: landing.cells, cost, order };
        }
        Some((weight, self.exchange(*cell, placements)))
    }

    #[inline]
    fn undo(&mut self, direction: Direction, undo: &Self::Undo) {
        self.exchange(self.behind(direction), *undo);
    }

    fn hash_change(&self, direction: Direction) -> u64 {
        let to = self.behind(direction);
        let key = |cell: u8| Random::new(u16::from_le_bytes([self.homes[usize::from(to)], cell]).into()).next();
        key(self.blank) ^ key(to)
    }
}
