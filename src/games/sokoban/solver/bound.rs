//! A lower bound on the shifts that bring all boxes to their targets.
//!
//! Each box needs a target of its own and at least its lone distance to it, so the cheapest
//! matching of boxes to targets never overestimates pushes, and therefore moves. Distances are in
//! the charges of a [`Slope`], which on a flat one are pushes. A shift changes one box's distances
//! by at most its charge, so the bound is consistent too; capping keeps that. With no matching at
//! all, the layout is dead. Past 64 boxes each just counts its nearest target.

use std::array::from_fn;

use super::maze::{Cell, FAR, Maze, Side};
use super::slope::Slope;

/// The bound of a layout that cannot reach the targets.
pub(super) const DEAD: u16 = u16::MAX;

/// Distances are capped so that no matching costs more, which keeps all sums within `i16`.
const MOST: usize = 4000;
const NO_WAY: i16 = 16_000;
/// Above every augmenting path of real distances, and below every one that uses [`NO_WAY`].
const TOO_LONG: i16 = 10_000;

/// Per live cell, the distance to each target, padded to a width that the compiler vectorises.
pub(super) enum Bound {
    Upto8(Vec<[i16; 8]>),
    Upto16(Vec<[i16; 16]>),
    Upto32(Vec<[i16; 32]>),
    Upto64(Vec<[i16; 64]>),
    Nearest(Vec<u32>),
}

/// A layout that differs from a given one in that box number `index` stands on `to`.
#[derive(Clone, Copy)]
pub(super) struct Variant {
    pub(super) index: usize,
    pub(super) to: Cell,
}

impl Bound {
    pub(super) fn new(maze: &Maze, slope: &Slope, side: Side) -> Self {
        match maze.goals.len() {
            0..=8 => Self::Upto8(distance_table(maze, slope, side)),
            9..=16 => Self::Upto16(distance_table(maze, slope, side)),
            17..=32 => Self::Upto32(distance_table(maze, slope, side)),
            33..=64 => Self::Upto64(distance_table(maze, slope, side)),
            _ => Self::Nearest(slope.charges(maze, maze.targets(side), side.opposite())),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        match self {
            Self::Upto8(table) => size_of_val(&table[..]),
            Self::Upto16(table) => size_of_val(&table[..]),
            Self::Upto32(table) => size_of_val(&table[..]),
            Self::Upto64(table) => size_of_val(&table[..]),
            Self::Nearest(distances) => size_of_val(&distances[..]),
        }
    }

    pub(super) fn of(&self, boxes: &[Cell]) -> u16 {
        let mut bound = [0];
        if let Some(&to) = boxes.first() {
            self.of_variants(boxes, &[Variant { index: 0, to }], &mut bound);
        }
        bound[0]
    }

    /// Bounds for several variants of one layout, which share most of the work.
    pub(super) fn of_variants(&self, boxes: &[Cell], variants: &[Variant], bounds: &mut [u16]) {
        match self {
            Self::Upto8(table) => match_variants(table, boxes, variants, bounds),
            Self::Upto16(table) => match_variants(table, boxes, variants, bounds),
            Self::Upto32(table) => match_variants(table, boxes, variants, bounds),
            Self::Upto64(table) => match_variants(table, boxes, variants, bounds),
            Self::Nearest(distances) => {
                let distance = |cell: Cell| u64::from(distances[cell as usize]);
                let total: u64 = boxes.iter().map(|&cell| distance(cell)).sum();
                for (variant, bound) in variants.iter().zip(bounds) {
                    let total = total - distance(boxes[variant.index]) + distance(variant.to);
                    *bound = total.min(u64::from(DEAD - 1)) as u16;
                }
            }
        }
    }
}

fn distance_table<const N: usize>(maze: &Maze, slope: &Slope, side: Side) -> Vec<[i16; N]> {
    let targets = maze.targets(side);
    let mut table = vec![[NO_WAY; N]; maze.live];
    for (lane, &target) in targets.iter().enumerate() {
        for (row, distance) in table.iter_mut().zip(slope.charges(maze, &[target], side.opposite())) {
            if distance != FAR {
                row[lane] = (distance as usize).min(MOST / targets.len()) as i16;
            }
        }
    }
    table
}

fn match_variants<const N: usize>(table: &[[i16; N]], boxes: &[Cell], variants: &[Variant], bounds: &mut [u16]) {
    let matching = Matching::cheapest(table, boxes);
    for (&variant, bound) in variants.iter().zip(bounds) {
        let cost = matching.as_ref().and_then(|matching| matching.cost_of(variant));
        *bound = cost.map_or(DEAD, |cost| cost as u16);
    }
}

/// A cheapest matching, found by shortest augmenting paths.
struct Matching<'a, const N: usize> {
    table: &'a [[i16; N]],
    boxes: &'a [Cell],
    cost: i16,
    /// Added to a target's distances, these make every box's own target its nearest.
    tolls: [i16; N],
    /// Each target's number, plus `N` once it has a box.
    ranks: [i16; N],
    box_of: [u8; N],
    target_of: [u8; N],
}

impl<'a, const N: usize> Matching<'a, N> {
    fn cheapest(table: &'a [[i16; N]], boxes: &'a [Cell]) -> Option<Self> {
        let ranks = from_fn(|target| target as i16);
        let mut matching = Self { table, boxes, cost: 0, tolls: [0; N], ranks, box_of: [0; N], target_of: [0; N] };
        for index in 0..boxes.len() {
            matching.add(index)?;
        }
        Some(matching)
    }

    fn prices(&self, cell: Cell) -> [i16; N] {
        let distances = &self.table[cell as usize];
        from_fn(|target| distances[target] + self.tolls[target])
    }

    /// The least of `lengths`, and its target: a free one if there is a choice.
    fn nearest(&self, lengths: &[i16; N]) -> (i16, usize) {
        let least = lengths.iter().fold(i16::MAX, |least, &length| least.min(length));
        let ranks: [i16; N] = from_fn(|lane| self.ranks[lane] | if lengths[lane] == least { 0 } else { 0x4000 });
        (least, ranks.iter().fold(i16::MAX, |first, &rank| first.min(rank)) as usize % N)
    }

    /// The lengths of the paths that take `target` at `length`, and send its box elsewhere.
    fn onward(&self, target: usize, length: i16) -> [i16; N] {
        let prices = self.prices(self.boxes[usize::from(self.box_of[target])]);
        let base = length - prices[target];
        prices.map(|price| price + base)
    }

    fn add(&mut self, index: usize) -> Option<()> {
        let mut lengths = self.prices(self.boxes[index]);
        let mut movers = [index as i16; N];
        // `i16::MAX` for the targets whose shortest path is known.
        let mut settled = [0; N];
        let (length, mut target) = loop {
            let (length, target) = self.nearest(&from_fn(|lane| lengths[lane] | settled[lane]));
            if length > TOO_LONG {
                return None;
            }
            if self.ranks[target] < N as i16 {
                break (length, target);
            }
            settled = settle(settled, target);
            let (onward, mover) = (self.onward(target, length), i16::from(self.box_of[target]));
            movers = from_fn(|lane| if onward[lane] < lengths[lane] { mover } else { movers[lane] });
            lengths = from_fn(|lane| lengths[lane].min(onward[lane]));
        };
        self.cost += length;
        self.tolls = from_fn(|lane| self.tolls[lane] + (length - lengths[lane]).max(0));
        self.ranks = from_fn(|lane| self.ranks[lane] | if lane == target { N as i16 } else { 0 });
        loop {
            let mover = movers[target] as usize;
            self.box_of[target] = mover as u8;
            target = usize::from(std::mem::replace(&mut self.target_of[mover], target as u8));
            if mover == index {
                return Some(());
            }
        }
    }

    /// The cheapest matching's cost after one box has moved: one path to the target it gives up.
    fn cost_of(&self, Variant { index, to }: Variant) -> Option<i16> {
        let freed = usize::from(self.target_of[index]) % N;
        let mut lengths = self.prices(to);
        let mut settled = [0; N];
        loop {
            let (length, target) = self.nearest(&from_fn(|lane| lengths[lane] | settled[lane]));
            if length > TOO_LONG {
                return None;
            }
            if length == lengths[freed] {
                return Some(self.cost + length - self.prices(self.boxes[index])[freed]);
            }
            settled = settle(settled, target);
            let onward = self.onward(target, length);
            lengths = from_fn(|lane| lengths[lane].min(onward[lane]));
        }
    }
}

/// Changes all lanes at once: a store to one lane would stall the next load of the whole vector.
fn settle<const N: usize>(settled: [i16; N], target: usize) -> [i16; N] {
    from_fn(|lane| settled[lane] | if lane as i16 == target as i16 { i16::MAX } else { 0 })
}
