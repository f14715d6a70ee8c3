//! Vicinity search (Gouezel): the cheapest way along part of a plan, through layouts near the plan's own.
//!
//! A layout is near if it differs from one of the plan's by one or two displaced boxes. Those layouts
//! are kept in a Bloom filter. A false positive does no harm, because only legal pushes are played.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use super::super::basics::{Cell, Cells, Floor, KeySet, Motion, Push, SIDES, Work, mix, opposite};
use crate::base::{Random, Sorting};
use crate::games::sokoban::settings::Metric;

/// What every vicinity search of a level uses.
pub(super) struct Tables<const N: usize> {
    live: Cells<N>,
    zobrist: Vec<u64>,
    /// For each cell, the nearest live cells in order. Filled when first needed.
    nearest: Vec<Vec<u16>>,
}

impl<const N: usize> Tables<N> {
    /// The most cells to which a box is displaced.
    pub(super) const WIDEST: usize = 200;

    pub(super) fn new(live: Cells<N>) -> Self {
        let zobrist = (0..Cells::<N>::CAPACITY as u64).map(mix).collect();
        Self { live, zobrist, nearest: vec![Vec::new(); Cells::<N>::CAPACITY] }
    }

    pub(super) fn live_cells(&self) -> usize {
        self.live.len()
    }

    fn hash(&self, boxes: &[u16]) -> u64 {
        boxes.iter().fold(0, |hash, &cell| hash ^ self.zobrist[usize::from(cell)])
    }

    /// The changes of hash from moving the box on `cell` to each of the nearest `count` free cells.
    fn displacements(&mut self, floor: &Floor<N>, cell: Cell, boxes: &Cells<N>, count: usize, changes: &mut Vec<u64>) {
        if self.nearest[cell].is_empty() {
            let distances = floor.distances(Cells::EMPTY.with(cell));
            let mut cells: Vec<u16> = self.live.iter().map(|other| other as u16).collect();
            cells.order_by_key(|&other| distances[usize::from(other)]);
            self.nearest[cell] = cells[..cells.len().min(Self::WIDEST)].to_vec();
        }
        let free = self.nearest[cell].iter().map(|&other| Cell::from(other)).filter(|&other| !boxes.has(other));
        changes.extend(free.take(count).map(|other| self.zobrist[cell] ^ self.zobrist[other]));
    }
}

/// A Bloom filter that keeps each key's bits in one word, so that a look-up misses the cache once.
struct Filter(Vec<u64>);

impl Filter {
    fn place(&self, key: u64) -> (usize, u64) {
        let word = ((key >> 32) * self.0.len() as u64) >> 32;
        (word as usize, 1 << (key & 63) | 1 << (key >> 6 & 63) | 1 << (key >> 12 & 63) | 1 << (key >> 18 & 63))
    }

    fn insert(&mut self, key: u64) {
        let (word, bits) = self.place(key);
        self.0[word] |= bits;
    }

    fn contains(&self, key: u64) -> bool {
        let (word, bits) = self.place(key);
        self.0[word] & bits == bits
    }
}

/// How far one box, and then another, may be displaced: each to so many of its nearest cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Width(pub(super) usize, pub(super) usize);

impl Width {
    /// About how many layouts are near each one of a plan, and not near the one before.
    pub(super) fn layouts(self, boxes: usize) -> usize {
        let Self(first, second) = self;
        1 + boxes * first + boxes * boxes.saturating_sub(1) / 2 * second * (2 * first - second)
    }
}

/// A push out of a node that has been expanded.
#[derive(Clone, Copy)]
struct Edge {
    parent: u32,
    from: u16,
    side: u8,
}

pub(super) enum Outcome {
    Searching,
    /// The pushes of a whole plan, which costs no more than the old one in the metric searched.
    Found(Vec<Push>),
    Failed,
}

pub(super) struct VicinitySearch<const N: usize> {
    metric: Metric,
    width: Width,
    pushes: Vec<Push>,
    window: Range<usize>,
    /// The weight of each box, in the order of every list of cells here. All 0 if they do not count.
    weights: Vec<u16>,
    filter: Filter,
    /// How many pushes lead to the next layout to be added to the filter, and that layout.
    listed: usize,
    layout: Vec<u16>,
    /// The key of the state after the window, unless the window ends the plan.
    end: Option<u64>,
    /// The boxes of each expanded node, end to end.
    cells: Vec<u16>,
    edges: Vec<Edge>,
    expanded: KeySet,
    /// By cost.
    queue: BTreeMap<u64, VecDeque<Edge>>,
    queued: usize,
    random: Random,
}

impl<const N: usize> VicinitySearch<N> {
    /// The bytes that a search takes before it expands anything.
    pub(super) fn filter_bytes(floor: &Floor<N>, width: Width, window: &Range<usize>) -> usize {
        (window.len() + 1) * width.layouts(floor.boxes.len()) * 2 + 8
    }

    pub(super) fn new(
        floor: &Floor<N>,
        metric: Metric,
        width: Width,
        pushes: Vec<Push>,
        window: Range<usize>,
        seed: u64,
    ) -> Self {
        let mut layout: Vec<u16> = floor.boxes.iter().map(|cell| cell as u16).collect();
        let weights =
            floor.boxes.iter().map(|cell| if metric == Metric::Moves { floor.weights[cell] } else { 0 }).collect();
        pushes[..window.start].iter().for_each(|&push| play(floor, &mut layout, push));
        Self {
            metric,
            width,
            pushes,
            weights,
            filter: Filter(vec![0; Self::filter_bytes(floor, width, &window) / 8]),
            listed: window.start,
            window,
            cells: layout.clone(),
            layout,
            end: None,
            edges: Vec::new(),
            expanded: KeySet::default(),
            queue: BTreeMap::new(),
            queued: 0,
            random: Random::new(seed),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        8 * (self.filter.0.len() + self.edges.capacity() + 2 * self.queued)
            + 2 * self.cells.capacity()
            + 11 * self.expanded.capacity()
            + size_of_val(&self.pushes[..])
    }

    /// Lists the vicinity of one layout, or expands one node.
    pub(super) fn step(&mut self, floor: &Floor<N>, tables: &mut Tables<N>, work: &mut Work) -> Outcome {
        if self.listed <= self.window.end {
            self.list_layout(floor, tables, work);
            return Outcome::Searching;
        }
        let (cost, edge, player) = if self.edges.is_empty() {
            self.layout.clone_from(&self.cells);
            self.cells.clear();
            (0, Edge { parent: 0, from: 0, side: 0 }, self.player_after(floor, self.window.start))
        } else {
            let Some(mut cheapest) = self.queue.first_entry() else { return Outcome::Failed };
            let (cost, Some(edge)) = (*cheapest.key(), cheapest.get_mut().pop_front()) else {
                cheapest.remove();
                return Outcome::Searching;
            };
            self.queued -= 1;
            let count = self.layout.len();
            self.layout.copy_from_slice(&self.cells[edge.parent as usize * count..][..count]);
            play(floor, &mut self.layout, Push { from: edge.from.into(), side: edge.side.into() });
            (cost, edge, edge.from.into())
        };
        let boxes: Cells<N> = self.layout.iter().map(|&cell| Cell::from(cell)).collect();
        let (key, region) = self.key(floor, tables, boxes, player);
        work.add(1, 60 + 3 * self.layout.len() + if region.is_some() { 20 * N } else { 0 });
        if !self.expanded.insert(key) {
            return Outcome::Searching;
        }
        self.edges.push(edge);
        if self.end == Some(key) || boxes.is_within(floor.goals) {
            return Outcome::Found(self.new_plan());
        }
        self.cells.extend_from_slice(&self.layout);
        self.expand(floor, tables, (boxes, player, region), cost, work);
        Outcome::Searching
    }

    fn player_after(&self, floor: &Floor<N>, pushes: usize) -> Cell {
        self.pushes[..pushes].last().map_or(floor.player, |push| push.from)
    }

    /// The key of `self.layout` with the player. Under pushes only the player's region counts, which is given too.
    fn key(&self, floor: &Floor<N>, tables: &Tables<N>, boxes: Cells<N>, player: Cell) -> (u64, Option<Cells<N>>) {
        let region = (self.metric == Metric::Pushes).then(|| floor.region(player, floor.cells - boxes));
        let player = region.and_then(|region| region.first()).unwrap_or(player);
        let weighed =
            |(&cell, &weight): (&u16, &u16)| tables.zobrist[usize::from(cell)].wrapping_mul(2 * u64::from(weight) + 1);
        (self.layout.iter().zip(&self.weights).map(weighed).fold(mix(!player as u64), |key, part| key ^ part), region)
    }

    fn list_layout(&mut self, floor: &Floor<N>, tables: &mut Tables<N>, work: &mut Work) {
        let boxes: Cells<N> = self.layout.iter().map(|&cell| Cell::from(cell)).collect();
        let (hash, Width(first, second)) = (tables.hash(&self.layout), self.width);
        let (mut changes, mut spans) = (Vec::new(), Vec::new());
        for cell in boxes.iter() {
            let start = changes.len();
            tables.displacements(floor, cell, &boxes, first, &mut changes);
            spans.push(start..changes.len());
        }
        self.filter.insert(hash);
        changes.iter().for_each(|change| self.filter.insert(hash ^ change));
        for (at, one) in spans.iter().enumerate().filter(|_| second > 0) {
            for other in &spans[..at] {
                for (rank, change) in changes[one.clone()].iter().enumerate() {
                    let partners = changes[other.clone()].iter().take(if rank < second { first } else { second });
                    partners.for_each(|partner| self.filter.insert(hash ^ change ^ partner));
                }
            }
        }
        work.add(self.width.layouts(self.layout.len()), 4);
        work.add(changes.len() + 100, 4);
        if self.listed < self.window.end {
            play(floor, &mut self.layout, self.pushes[self.listed]);
        } else if self.window.end < self.pushes.len() {
            self.end = Some(self.key(floor, tables, boxes, self.player_after(floor, self.window.end)).0);
        }
        self.listed += 1;
    }

    fn expand(
        &mut self,
        floor: &Floor<N>,
        tables: &Tables<N>,
        (boxes, player, region): (Cells<N>, Cell, Option<Cells<N>>),
        cost: u64,
        work: &mut Work,
    ) {
        let (hash, parent, free) = (tables.hash(&self.layout), self.edges.len() as u32 - 1, floor.cells - boxes);
        // For each side, where the player stands to make a push that stays in the vicinity.
        let mut stands = [Cells::EMPTY; 4];
        let within = region.unwrap_or_else(|| floor.region(player, free));
        work.add_floods::<N>(2);
        for side in SIDES {
            for from in (boxes & floor.movable(Motion::Push, side, within, tables.live - boxes)).iter() {
                work.add(1, 12);
                let to = floor.step(from, side);
                if self.filter.contains(hash ^ tables.zobrist[from] ^ tables.zobrist[to])
                    && !floor.freezes(Motion::Push, &boxes.moved(from, to), to, &tables.live, &floor.goals)
                {
                    stands[side].insert(floor.step(from, opposite(side)));
                }
            }
        }
        // Ties fall differently each time, so that repeated searches drift to other plans of equal cost.
        let turn = self.random.below(4);
        let mut wanted = stands.iter().fold(Cells::EMPTY, |all, &cells| all | cells);
        for (walked, layer) in (0..).zip(floor.layers(region.unwrap_or(Cells::EMPTY.with(player)), free)) {
            work.add(1, 3 * N);
            for stand in (layer & wanted).iter() {
                for side in SIDES.map(|side| (side + turn) % 4).filter(|&side| stands[side].has(stand)) {
                    let from = floor.step(stand, side) as u16;
                    let weight = self.layout.iter().position(|&cell| cell == from).map_or(0, |at| self.weights[at]);
                    let edges = self.queue.entry(cost + walked + 1 + u64::from(weight)).or_default();
                    let edge = Edge { parent, from, side: side as u8 };
                    if self.random.next() & 1 == 0 {
                        edges.push_back(edge)
                    } else {
                        edges.push_front(edge)
                    }
                    self.queued += 1;
                    work.add(1, 30);
                }
            }
            wanted -= layer;
            if wanted.is_empty() {
                break;
            }
        }
    }

    /// The plan with its window replaced by the way to the last node.
    fn new_plan(&self) -> Vec<Push> {
        let (mut way, mut at) = (Vec::new(), self.edges.len() - 1);
        while at != 0 {
            let edge = self.edges[at];
            way.push(Push { from: edge.from.into(), side: edge.side.into() });
            at = edge.parent as usize;
        }
        way.reverse();
        [&self.pushes[..self.window.start], &way, &self.pushes[self.window.end..]].concat()
    }
}

fn play<const N: usize>(floor: &Floor<N>, layout: &mut [u16], push: Push) {
    if let Some(cell) = layout.iter_mut().find(|cell| Cell::from(**cell) == push.from) {
        *cell = floor.step(push.from, push.side) as u16;
    }
}
