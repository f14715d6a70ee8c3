//! The state table: the box layouts that one search has met, in a hash table with open addressing.

use std::hint::black_box;

use super::key::same;
use crate::base::{Lease, Meter, Stop};

/// No node.
pub(super) const NONE: u32 = u32::MAX;

/// What a search knows about a layout.
#[derive(Clone, Copy)]
pub(super) struct LayoutInfo {
    /// The newest node with this layout.
    pub(super) newest: u32,
    /// A bound on the shifts still to come.
    pub(super) ahead: u16,
    /// A bound on the shifts from the search's own end of the level.
    pub(super) behind: u16,
}

/// Layouts, numbered in order of arrival.
pub(super) struct StateTable {
    words: usize,
    count: usize,
    /// Per layout: its [`LayoutInfo`], then its key.
    records: Vec<u64>,
    /// Open addressing. A slot is 0, or a hash above a layout's number plus one.
    slots: Vec<u64>,
}

impl StateTable {
    /// A table for keys of `words`, with room for `layouts` before the first [`Self::reserve`].
    pub(super) fn with_capacity(words: usize, layouts: usize) -> Self {
        Self { words, count: 0, records: Vec::new(), slots: vec![0; (2 * layouts).next_power_of_two().max(64)] }
    }

    /// The bytes in records. The slots are leased as they grow.
    pub(super) fn record_bytes(&self) -> usize {
        size_of_val(&self.records[..])
    }

    /// Slots are in the order of their hashes, so that growing reads and writes in sequence.
    fn home(hash: u32, slots: usize) -> usize {
        ((u64::from(hash) * slots as u64) >> 32) as usize
    }

    /// Reads what looking up `hashes` will need all at once, so that the cache misses overlap.
    pub(super) fn read_ahead(&self, hashes: &[u32]) {
        let slot = |hash| self.slots[Self::home(hash, self.slots.len())];
        let record = |hash| {
            let is_match = (slot(hash) >> 32) as u32 == hash;
            let layout = if is_match { (slot(hash) as u32).saturating_sub(1) } else { 0 };
            self.records.get(layout as usize * (self.words + 1)).copied().unwrap_or(0)
        };
        black_box(hashes.iter().fold(0, |sum, &hash| sum ^ slot(hash)));
        black_box(hashes.iter().fold(0, |sum, &hash| sum ^ record(hash)));
    }

    pub(super) fn find(&self, key: &[u64], hash: u32) -> Option<u32> {
        let mut place = Self::home(hash, self.slots.len());
        loop {
            let slot = self.slots[place];
            let layout = (slot as u32).checked_sub(1)?;
            if (slot >> 32) as u32 == hash && same(self.key(layout), key) {
                return Some(layout);
            }
            place = (place + 1) & (self.slots.len() - 1);
        }
    }

    /// Makes room for `more` layouts.
    pub(super) fn reserve(&mut self, more: usize, lease: &mut Lease, meter: &mut Meter) -> Result<(), Stop> {
        while (self.count + more) * 8 > self.slots.len() * 5 {
            let bytes = size_of_val(&self.slots[..]);
            if self.slots.len() > u32::MAX as usize / 2 {
                return Err(Stop::Memory);
            }
            lease.grow(2 * bytes)?;
            let mut slots = vec![0; 2 * self.slots.len()];
            for run in self.slots.chunks(1024) {
                meter.spend(4)?;
                run.iter().filter(|&&slot| slot != 0).for_each(|&slot| Self::insert(&mut slots, slot));
            }
            self.slots = slots;
            lease.shrink(bytes);
        }
        Ok(())
    }

    fn insert(slots: &mut [u64], slot: u64) {
        let mut place = Self::home((slot >> 32) as u32, slots.len());
        while slots[place] != 0 {
            place = (place + 1) & (slots.len() - 1);
        }
        slots[place] = slot;
    }

    /// Adds a layout that is not there yet and has room. It has no node yet.
    pub(super) fn add(&mut self, key: &[u64], hash: u32) -> u32 {
        self.records.push(NONE.into());
        key.iter().for_each(|&word| self.records.push(word));
        self.count += 1;
        Self::insert(&mut self.slots, u64::from(hash) << 32 | self.count as u64);
        self.count as u32 - 1
    }

    pub(super) fn key(&self, layout: u32) -> &[u64] {
        &self.records[layout as usize * (self.words + 1) + 1..][..self.words]
    }

    pub(super) fn info(&self, layout: u32) -> LayoutInfo {
        let word = self.records[layout as usize * (self.words + 1)];
        LayoutInfo { newest: word as u32, ahead: (word >> 32) as u16, behind: (word >> 48) as u16 }
    }

    pub(super) fn set_info(&mut self, layout: u32, info: LayoutInfo) {
        self.records[layout as usize * (self.words + 1)] =
            u64::from(info.newest) | u64::from(info.ahead) << 32 | u64::from(info.behind) << 48;
    }
}
