//! When pattern databases without weights are loaded or built, and by which search.
//!
//! All searches of a run on one [`Shape`] add up their work. A tier is fetched once the work
//! done, plus the work about to be done, comes to a share of what fetching it costs. Costs are
//! rough nanoseconds reckoned from counts, never read from the clock.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::time::Duration;

use super::breadth_first;
use super::database::{Database, ENTRIES_PER_NODE, Pattern};
use super::layout::{Cells, factorial};
use super::shape::{Shape, TIERS};
use super::tier::Tier;
use super::upgrades::wait_for;
use crate::base::{Budget, Meter, Resources, Sorting, Stop};

/// Part of every table's name. Raise it when the meaning of a table's bits changes.
const FORMAT: u32 = 1;

/// A tier may cost this many times the work so far. The first speeds searches up most.
const EAGERNESS: [u64; TIERS] = [8, 2];

const BUILD_COST_PER_ENTRY: u64 = 2;
const ENTRIES_LOADED_PER_COST: u64 = 16;
const LAYOUT_COST_PER_OCCUPANCY: u64 = 100;

#[derive(Default)]
struct WorkCounter {
    work: AtomicU64,
    tiers: [OnceLock<Arc<Tier>>; TIERS],
    /// Held by whoever is fetching a tier, with the work at which to try again after a failure.
    fetching: [Mutex<u64>; TIERS],
}

/// One search's way to the tables of its shape.
pub(in super::super) struct TableLoader<'a> {
    resources: &'a Resources,
    shape: Shape,
    partitions: Vec<Vec<Cells>>,
    counter: Arc<WorkCounter>,
    /// The first tier that is stronger than what the search has.
    wanted: usize,
}

impl<'a> TableLoader<'a> {
    pub(in super::super) fn new(resources: &'a Resources, shape: Shape) -> Self {
        let counter = resources.tables.shared(&format!("tiles-{}-{}", shape.size, shape.blank));
        Self { resources, shape, partitions: shape.tiers(), counter, wanted: 0 }
    }

    pub(in super::super) fn credit(&self, work: u64) {
        self.counter.work.fetch_add(work, Ordering::Relaxed);
    }

    /// The strongest tier not yet handed out that is at hand, or that `expected` more work repays.
    pub(in super::super) fn upgrade(&mut self, expected: u64, budget: &Budget, meter: &mut Meter) -> Option<Arc<Tier>> {
        let mut levels = (self.wanted..self.partitions.len()).rev();
        let (level, tier) =
            levels.find_map(|level| Some((level, self.tier_if_repaid(level, expected, budget, meter)?)))?;
        self.wanted = level + 1;
        Some(tier)
    }

    fn tier_if_repaid(&self, level: usize, expected: u64, budget: &Budget, meter: &mut Meter) -> Option<Arc<Tier>> {
        let (groups, slot) = (&self.partitions[level], &self.counter.tiers[level]);
        let work = self.counter.work.load(Ordering::Relaxed).saturating_add(expected);
        let least_cost: u64 = groups.iter().map(|&homes| self.load_cost(homes)).sum();
        if slot.get().is_some() || work < least_cost / EAGERNESS[level] {
            return slot.get().cloned();
        }
        let fetching = &self.counter.fetching[level];
        // Waiting for another search's tier is worth it only if searching on without it would take longer.
        let is_worth_waiting = || expected > self.cost(groups) / 4 && budget.time_left().is_some();
        let mut retry_at =
            fetching.try_lock().ok().or_else(|| is_worth_waiting().then(|| wait_for(fetching, budget))?)?;
        // Tables stay for the whole run, so they must leave room for other searches.
        let bytes = groups.iter().map(|&homes| self.shape.entries(homes) / 8).sum::<u64>();
        let fits = bytes <= self.resources.memory.limit() as u64 / 2;
        // A table that proves damaged raises the cost, and then the question is asked again.
        while slot.get().is_none() && fits && work >= *retry_at {
            let cost = self.cost(groups);
            let affordable = match budget.time_left() {
                Some(left) => left > Duration::from_nanos(cost),
                None => meter.clone().spend(cost / BUILD_COST_PER_ENTRY / ENTRIES_PER_NODE).is_ok(),
            };
            if work < cost / EAGERNESS[level] || !affordable {
                break;
            }
            match self.fetch(groups, cost > least_cost, meter) {
                Ok(Some(tier)) => _ = slot.set(Arc::new(tier)),
                Ok(None) => {}
                Err(_) => {
                    *retry_at = work.saturating_add(cost);
                    break;
                }
            }
        }
        slot.get().cloned()
    }

    /// The weakest tier, whatever it costs.
    pub(in super::super) fn weakest(&self) -> Option<Arc<Tier>> {
        let _only_builder = self.counter.fetching[0].lock();
        if self.counter.tiers[0].get().is_none() {
            let tier = self.fetch(&self.partitions[0], true, &mut Meter::counted(u64::MAX));
            _ = self.counter.tiers[0].set(Arc::new(tier.ok()??));
        }
        self.counter.tiers[0].get().cloned()
    }

    /// Makes sure that the cache folder holds an intact copy of every tier.
    pub(in super::super) fn store_all(&self) -> Result<(), String> {
        let Resources { tables, memory, progress, .. } = self.resources;
        let too_big = |_| "the memory limit is too low: 1024 MB is enough".to_owned();
        let meter = &mut Meter::counted(u64::MAX);
        for &homes in self.partitions.iter().flatten() {
            let (name, pattern) = (self.name(homes), Pattern::new(self.shape, homes, self.resources).map_err(too_big)?);
            if tables.load(&name, pattern.table_bytes(), memory, meter).map_err(too_big)?.is_none() {
                let task = progress.begin(&self.label(), pattern.entries());
                tables
                    .store(&name, &breadth_first::build(&pattern, self.resources, meter, &*task).map_err(too_big)?)?;
            }
        }
        Ok(())
    }

    /// Loads what is stored, and builds the rest if it may.
    fn fetch(&self, groups: &[Cells], may_build: bool, meter: &mut Meter) -> Result<Option<Tier>, Stop> {
        let Resources { tables, memory, progress, .. } = self.resources;
        let mut missing = Vec::new();
        let mut databases = Vec::new();
        for &homes in groups {
            if let Some(held) = self.held(homes).lock().ok().and_then(|held| held.upgrade()) {
                databases.push(held);
                continue;
            }
            let pattern = Pattern::new(self.shape, homes, self.resources)?;
            match tables.load(&self.name(homes), pattern.table_bytes(), memory, meter)? {
                Some(table) => databases.push(self.hold(Database { pattern, table })),
                None if may_build => missing.push(pattern),
                None => return Ok(None),
            }
        }
        if !missing.is_empty() {
            let task = progress.begin(&self.label(), missing.iter().map(Pattern::entries).sum());
            for pattern in missing {
                let table = breadth_first::build(&pattern, self.resources, meter, &*task)?;
                // A cache that cannot be written only costs the next run time.
                _ = tables.store(&self.name(pattern.homes), &table);
                databases.push(self.hold(Database { pattern, table }));
            }
        }
        databases.order_by_key(|database| database.pattern.homes);
        Ok(Some(Tier { shape: self.shape, databases }))
    }

    /// A database that another shape's tier may already hold.
    fn held(&self, homes: Cells) -> Arc<Mutex<Weak<Database>>> {
        self.resources.tables.shared(&self.name(homes))
    }

    fn hold(&self, database: Database) -> Arc<Database> {
        let database = Arc::new(database);
        if let Ok(mut held) = self.held(database.pattern.homes).lock() {
            *held = Arc::downgrade(&database);
        }
        database
    }

    /// Goals share a table if they differ only in where the blank is within its region.
    fn name(&self, homes: Cells) -> String {
        let size = self.shape.size;
        let (mut region, mut edge): (Cells, _) = (0, vec![self.shape.blank]);
        while let Some(cell) = edge.pop() {
            region |= 1 << cell;
            edge.extend(size.neighbours(cell).filter(|next| (homes | region) >> next & 1 == 0));
        }
        format!("tiles-v{FORMAT}-{size}-{homes:08x}-{region:08x}")
    }

    fn label(&self) -> String {
        format!("building {} tile tables", self.shape.size)
    }

    fn load_cost(&self, homes: Cells) -> u64 {
        let tiles = homes.count_ones() as usize;
        let occupancies = self.shape.placements(tiles) / factorial(tiles) as u64;
        occupancies * LAYOUT_COST_PER_OCCUPANCY + self.shape.entries(homes) / ENTRIES_LOADED_PER_COST
    }

    fn cost(&self, groups: &[Cells]) -> u64 {
        let cost = |&homes: &Cells| {
            let to_build = u64::from(!self.resources.tables.is_stored(&self.name(homes)));
            self.load_cost(homes) + to_build * self.shape.entries(homes) * BUILD_COST_PER_ENTRY
        };
        groups.iter().map(cost).sum()
    }
}
