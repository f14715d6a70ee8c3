//! When weighted pattern databases are built, and how long they are kept.
//!
//! They serve one set of weights, and take seconds to build, so they are never stored on disk. The
//! latest ones stay in memory for other levels with the same goal and weights.

use std::cmp::Reverse;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::super::bounded_search::BoundedSearch;
use super::super::depth_first::{DepthFirst, IncrementalHeuristic};
use super::database::Pattern;
use super::layout::{Cells, MAX_CELLS, members};
use super::shape::{Shape, View};
use super::upgrades::{Upgrades, wait_for};
use super::weighted::{ENTRY_BYTES, HomeWeights, WeightedDatabase, WeightedPosition, WeightedTier};
use crate::base::{Budget, Meter, Resources, Sorting, Stop};
use crate::games::tiles::board::{Board, blank_cell};
use crate::games::tiles::solving::measures::is_tiny;

/// The most placements of one group in each tier. The first holds a whole 8-puzzle.
const TIER_LIMITS: [u64; 2] = [900_000, 6_500_000];
/// In rough nanoseconds, like the work that it is weighed against.
const BUILD_COST_PER_ENTRY: u64 = 60;
/// A tier is built once the search has done one part in this many of the work that building takes.
const EAGERNESS: u64 = 4;
/// The most memory that is kept for later levels.
const MAX_KEPT_BYTES: usize = 512 << 20;

/// Locked by whoever is building the tier.
type Slot = Arc<Mutex<Option<Arc<WeightedTier>>>>;

/// Each tier's shape, weights and largest group, and its size in bytes. The last used comes last.
type RecentTiers = Mutex<Vec<((Shape, HomeWeights, usize), usize, Slot)>>;

/// One search's way to the tables for its board.
pub(in super::super) struct WeightedLoader<'a> {
    board: &'a Board,
    resources: &'a Resources,
    shape: Shape,
    view: View,
    weights: HomeWeights,
    /// The largest group of each tier, from the weakest.
    largest: Vec<usize>,
    /// The first tier that has not been tried.
    wanted: usize,
    work: u64,
}

impl<'a> WeightedLoader<'a> {
    /// `None` if the board is too large for tables.
    pub(in super::super) fn new(board: &'a Board, resources: &'a Resources) -> Option<Self> {
        let blank_home = blank_cell(board.goal());
        let shape = Shape::upright(board.size(), blank_home)?;
        let view = shape.views(board.size(), blank_home, &[]).into_iter().next()?;
        let mut weights = [0; MAX_CELLS];
        view.iter().zip(board.goal()).for_each(|(&home, &tile)| weights[home] = board.weight(tile));
        let mut largest: Vec<usize> = TIER_LIMITS.into_iter().filter_map(|limit| shape.largest_group(limit)).collect();
        largest.dedup();
        Some(Self { board, resources, shape, view, weights, largest, wanted: 0, work: 0 })
    }

    pub(in super::super) fn tier_count(&self) -> usize {
        self.largest.len()
    }

    /// A search from `tiles`, which must be solvable.
    pub(in super::super) fn search_from(&self, tier: &Arc<WeightedTier>, tiles: &[u16]) -> Box<dyn BoundedSearch> {
        Box::new(DepthFirst(WeightedPosition::new(tier, &self.view, self.board, tiles)))
    }

    /// A tier, whatever it costs.
    pub(in super::super) fn tier(&self, level: usize) -> Option<Arc<WeightedTier>> {
        let budget = Budget::counted(self.resources, u64::MAX);
        self.fetch(self.largest[level], &budget, &mut budget.meter())
    }

    /// One partition by weight, since a conflict among heavy tiles is the dearest to miss, and one
    /// into compact groups, which catches the most conflicts.
    fn partitions(&self, largest: usize) -> Vec<Vec<Cells>> {
        let mut compact = self.shape.partition(largest);
        let mut homes: Vec<usize> = compact.iter().flat_map(|&group| members(group)).collect();
        homes.order_by_key(|&home| Reverse(self.weights[home]));
        let mut by_weight: Vec<Cells> =
            homes.chunks(largest).map(|group| group.iter().map(|home| 1 << home).sum()).collect();
        compact.sort_unstable();
        by_weight.sort_unstable();
        if compact == by_weight { vec![compact] } else { vec![by_weight, compact] }
    }

    fn entries(&self, largest: usize) -> u64 {
        self.partitions(largest).into_iter().flatten().map(|homes| self.shape.entries(homes)).sum()
    }

    /// The work after which a tier is built. A tiny board's one table gives exact costs at once.
    fn threshold(&self, largest: usize) -> u64 {
        if is_tiny(self.shape.size) { 0 } else { self.entries(largest) * BUILD_COST_PER_ENTRY / EAGERNESS }
    }

    fn recent(&self) -> Arc<RecentTiers> {
        self.resources.tables.shared("tiles-weighted")
    }

    /// A tier that another level has built.
    fn at_hand(&self, largest: usize) -> Option<Arc<WeightedTier>> {
        let recent = self.recent();
        let recent = recent.lock().ok()?;
        recent.iter().find(|(key, ..)| *key == (self.shape, self.weights, largest))?.2.try_lock().ok()?.clone()
    }

    /// The tier's slot. Older tiers are dropped to make room for it.
    fn slot(&self, largest: usize, bytes: usize) -> Slot {
        let (key, recent) = ((self.shape, self.weights, largest), self.recent());
        let mut recent = recent.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = recent.extract_if(.., |tier| tier.0 == key).next().map(|tier| tier.2).unwrap_or_default();
        let room = MAX_KEPT_BYTES.min(self.resources.memory.limit() / 4).saturating_sub(bytes);
        while recent.iter().map(|tier| tier.1).sum::<usize>() > room {
            recent.remove(0);
        }
        recent.push((key, bytes, Arc::clone(&slot)));
        slot
    }

    fn fetch(&self, largest: usize, budget: &Budget, meter: &mut Meter) -> Option<Arc<WeightedTier>> {
        let entries = self.entries(largest);
        let bytes = entries as usize * ENTRY_BYTES;
        let is_affordable = match budget.time_left() {
            Some(left) => is_tiny(self.shape.size) || left > Duration::from_nanos(entries * BUILD_COST_PER_ENTRY),
            None => meter.clone().spend(entries * BUILD_COST_PER_ENTRY / WeightedPosition::NODE_COST).is_ok(),
        };
        let slot = (is_affordable && bytes <= self.resources.memory.limit() / 2).then(|| self.slot(largest, bytes))?;
        let mut tier = wait_for(&slot, budget)?;
        if tier.is_none() {
            *tier = self.build(largest, meter).ok().map(Arc::new);
        }
        tier.clone()
    }

    pub(super) fn build(&self, largest: usize, meter: &mut Meter) -> Result<WeightedTier, Stop> {
        let Resources { memory, cores, progress, .. } = self.resources;
        let partitions = self.partitions(largest);
        let mut groups: Vec<Cells> = partitions.concat();
        groups.sort_unstable_by_key(|&homes| (Reverse(homes.count_ones()), homes));
        groups.dedup();
        let patterns = groups.iter().map(|&homes| Pattern::new(self.shape, homes, self.resources));
        let patterns = patterns.collect::<Result<Vec<_>, _>>()?;
        let label = format!("building weighted {} tile tables", self.shape.size);
        let task = progress.begin(&label, patterns.iter().map(Pattern::entries).sum());
        let built = cores.map(&patterns, |pattern| {
            let mut own = meter.clone();
            let database = WeightedDatabase::build(pattern.clone(), &self.weights, memory, &mut own)?;
            task.advance(pattern.entries());
            Ok((Arc::new(database), own.spent() - meter.spent()))
        });
        let built = built.into_iter().collect::<Result<Vec<_>, Stop>>()?;
        // The search meets a limit that this passed at its next node.
        _ = meter.spend(built.iter().map(|(_, nodes)| nodes).sum());
        let databases = |groups: &Vec<Cells>| {
            let own = built.iter().filter(|(one, _)| groups.contains(&one.pattern.homes));
            own.map(|(one, _)| Arc::clone(one)).collect()
        };
        Ok(WeightedTier { weights: self.weights, partitions: partitions.iter().map(databases).collect() })
    }
}

impl Upgrades for WeightedLoader<'_> {
    fn credit(&mut self, work: u64) {
        self.work += work;
    }

    fn upgrade(&mut self, expected: u64, budget: &Budget, meter: &mut Meter) -> Option<Box<dyn BoundedSearch>> {
        let mut levels = (self.wanted..self.largest.len()).rev();
        if let Some((level, tier)) = levels.find_map(|level| Some((level, self.at_hand(self.largest[level])?))) {
            self.wanted = level + 1;
            return Some(self.search_from(&tier, self.board.start()));
        }
        let largest = *self.largest.get(self.wanted)?;
        if self.work.saturating_add(expected) < self.threshold(largest) {
            return None;
        }
        self.wanted += 1;
        self.fetch(largest, budget, meter).map(|tier| self.search_from(&tier, self.board.start()))
    }

    /// One cheap tile can make an iteration far longer than the last, so it is cut short for tables.
    fn work_before_upgrade(&self) -> Option<u64> {
        Some(self.threshold(*self.largest.get(self.wanted)?).saturating_sub(self.work))
    }
}
