//! Bit-parallel breadth-first search, which builds one pattern database on as many cores as are spare.
//!
//! A move changes the chessboard colour of one occupied cell, so zones fall into two sides that take
//! turns. On its turn a zone takes every order that its neighbours have reached, with the move
//! applied, and those that it lacked are at the current distance. A zone writes only to itself and
//! reads only the other side, so any split among threads gives the same table.

use std::sync::{Mutex, PoisonError};

use super::database::{ENTRIES_PER_NODE, Pattern};
use super::layout::{Exit, Exits, factorial};
use super::order_set::OrderSet;
use crate::base::{Meter, ProgressTask, Resources, Stop, Table, TableBuffer};

/// The table bytes that one thread takes at a time. A table of this size is built on one core.
pub(super) const CHUNK_BYTES: usize = 256 << 10;

/// It takes under three times the table's memory while it runs.
pub(super) fn build(
    pattern: &Pattern,
    resources: &Resources,
    meter: &mut Meter,
    task: &dyn ProgressTask,
) -> Result<Table, Stop> {
    let build = match pattern.tiles() {
        ..=4 => build_with::<1>,
        5 => build_with::<5>,
        6 => build_with::<32>,
        7 => build_with::<212>,
        _ => build_with::<1680>,
    };
    build(pattern, resources, meter, task)
}

/// The zones at even distances, or those at odd ones.
struct Side<const WORDS: usize> {
    /// In ascending order. The other fields follow this order.
    zones: Vec<u32>,
    reached: Vec<OrderSet<WORDS>>,
    states: Vec<ZoneState>,
}

#[derive(Clone, Copy, Default)]
struct ZoneState {
    /// Whether it reached new orders on its last turn.
    grew: bool,
    is_complete: bool,
}

/// The part of a side that lies in a run of zones, and that run's bytes of the table.
struct Chunk<'a, const WORDS: usize> {
    zones: &'a [u32],
    reached: &'a mut [OrderSet<WORDS>],
    states: &'a mut [ZoneState],
    first_zone: usize,
    bytes: &'a mut [u8],
}

/// What every chunk reads during one turn.
struct Turn<'a, const WORDS: usize> {
    exits: &'a Exits,
    /// The place of each zone in its side.
    slots: &'a [u32],
    other: &'a Side<WORDS>,
    all: OrderSet<WORDS>,
    tiles: u32,
    zone_bytes: usize,
    /// The table holds the distance's bit of value 2.
    sets_bits: bool,
}

fn build_with<const WORDS: usize>(
    pattern: &Pattern,
    resources: &Resources,
    meter: &mut Meter,
    task: &dyn ProgressTask,
) -> Result<Table, Stop> {
    let (layout, orders) = (&*pattern.layout, factorial(pattern.tiles()));
    let mut table = TableBuffer::new(pattern.table_bytes(), &resources.memory)?;
    let mut lease = resources.memory.lease();
    lease.grow(layout.zone_count() * (size_of::<OrderSet<WORDS>>() + 10))?;
    let exits = Exits::new(layout, &mut lease)?;
    let (mut zones, mut slots) = ([Vec::new(), Vec::new()], Vec::new());
    for zone in 0..layout.zone_count() {
        let side = &mut zones[usize::from(layout.is_odd(zone) != layout.is_odd(pattern.goal_zone))];
        slots.push(side.len() as u32);
        side.push(zone as u32);
    }
    let [mut other, mut own] = zones.map(|zones| Side::<WORDS> {
        reached: vec![OrderSet::EMPTY; zones.len()],
        states: vec![ZoneState::default(); zones.len()],
        zones,
    });
    let goal = slots[pattern.goal_zone] as usize;
    (other.reached[goal], other.states[goal].grew) = (OrderSet::first(1), true);
    let (zone_bytes, all, tiles) = (layout.zone_bits() / 8, OrderSet::first(orders), pattern.tiles() as u32);
    for distance in 1.. {
        let turn =
            Turn { exits: &exits, slots: &slots, other: &other, all, tiles, zone_bytes, sets_bits: distance & 2 != 0 };
        let chunks = own.chunks(table.bytes_mut(), zone_bytes);
        let completed = resources
            .cores
            .map(&chunks, |chunk| turn.advance(&mut chunk.lock().unwrap_or_else(PoisonError::into_inner)));
        let entries = (completed.iter().sum::<usize>() * orders) as u64;
        task.advance(entries);
        meter.spend(entries / ENTRIES_PER_NODE + own.zones.len() as u64 / 4)?;
        if !own.states.iter().any(|state| state.grew) {
            break;
        }
        std::mem::swap(&mut own, &mut other);
    }
    table.finish()
}

impl<const WORDS: usize> Side<WORDS> {
    fn chunks<'a>(&'a mut self, table: &'a mut [u8], zone_bytes: usize) -> Vec<Mutex<Chunk<'a, WORDS>>> {
        let (mut zones, mut reached, mut states) = (&self.zones[..], &mut self.reached[..], &mut self.states[..]);
        let length = CHUNK_BYTES / zone_bytes;
        let chunks =
            table.chunks_mut(length * zone_bytes).zip((0..).step_by(length)).map_while(|(bytes, first_zone)| {
                let own = ..zones.partition_point(|&zone| (zone as usize) < first_zone + length);
                let (zones, reached, states) =
                    (zones.split_off(own)?, reached.split_off_mut(own)?, states.split_off_mut(own)?);
                Some(Mutex::new(Chunk { zones, reached, states, first_zone, bytes }))
            });
        chunks.collect()
    }
}

impl<const WORDS: usize> Turn<'_, WORDS> {
    /// Returns how many zones reached their last order.
    fn advance(&self, chunk: &mut Chunk<WORDS>) -> usize {
        let mut completed = 0;
        for ((&zone, reached), state) in chunk.zones.iter().zip(&mut *chunk.reached).zip(&mut *chunk.states) {
            state.grew = false;
            let exits = self.exits.of(zone as usize);
            if state.is_complete || !exits.iter().any(|exit| self.other.states[self.slot(exit)].grew) {
                continue;
            }
            let mut fresh = OrderSet::EMPTY;
            for exit in exits {
                self.pull(exit, &mut fresh);
            }
            if reached.covers(&fresh) {
                continue;
            }
            if self.sets_bits {
                fresh.remove(reached);
                let start = (zone as usize - chunk.first_zone) * self.zone_bytes;
                fresh.write_into(&mut chunk.bytes[start..start + self.zone_bytes]);
            }
            reached.add(&fresh);
            *state = ZoneState { grew: true, is_complete: reached.covers(&self.all) };
            completed += usize::from(state.is_complete);
        }
        completed
    }

    #[inline(always)]
    fn slot(&self, exit: &Exit) -> usize {
        self.slots[exit.zone()] as usize
    }

    /// Adds the orders from which `exit` leads to one that has been reached.
    #[inline(always)]
    fn pull(&self, exit: &Exit, into: &mut OrderSet<WORDS>) {
        let slot = self.slot(exit);
        if !self.other.states[slot].grew {
            return;
        }
        let (home, mut place) = exit.places();
        if place == home {
            return into.add(&self.other.reached[slot]);
        }
        let mut orders = self.other.reached[slot];
        while place != home {
            let next = if place < home { place + 1 } else { place - 1 };
            orders.swap(self.tiles - 2 - place.min(next));
            place = next;
        }
        into.add(&orders);
    }
}
