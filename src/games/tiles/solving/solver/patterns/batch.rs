//! Depth-first search under pattern databases without weights, a batch of nodes at a time.
//!
//! One node at a time, a search waits for memory at each look-up and then mispredicts the result.
//! Here a batch of neighbours in the tree is expanded in a few passes without such branches, and all
//! of a pass's look-ups are in flight together. Batches are taken depth first and in order, and
//! every plan has the same length, so the first plan found is still the first in order.

use std::ops::Range;
use std::sync::Arc;

use super::super::automaton::{Automaton, State};
use super::super::bounded_search::{BoundedSearch, Child, CostRange, Frontier, Moves, Solution, StopCheck};
use super::database::Database;
use super::layout::{Cells, Layout, MAX_CELLS, Slide, members};
use super::shape::View;
use crate::base::{Direction, Size, Stop};
use crate::games::tiles::board::blank_cell;
use crate::games::tiles::solving::measures;

/// Nodes expanded together. More hide more latency, but waste more work past the first plan.
const BATCH: usize = 64;
const MOVES: usize = 4 * BATCH;
/// An odd number with well-mixed bits, for hashing.
const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;

/// Where one group's tiles are, in one view.
#[derive(Clone, Copy, Default)]
struct Placement {
    cells: Cells,
    order: u16,
    distance: u16,
}

/// A position, in up to `G` groups. Groups that are not used hold no cells.
#[derive(Clone, Copy)]
struct Node<const G: usize> {
    placements: [[Placement; G]; 2],
    estimates: [u16; 2],
    parent: u32,
    state: State,
    /// The move that led here, as an index into [`BatchSearch::slides`].
    arrival: u8,
    blank: u8,
}

/// A move under consideration.
#[derive(Clone, Copy, Default)]
struct Move {
    parent: u32,
    state: State,
    /// Four times the blank's cell, plus the direction.
    slide: u8,
}

/// What a [`Move`] does in one view.
#[derive(Clone, Copy, Default)]
struct Effect {
    placement: Placement,
    entry: u32,
    estimate: u16,
    group: u8,
}

/// Room for one batch's work.
struct Scratch {
    moves: [Move; MOVES],
    effects: [[Effect; MOVES]; 2],
    /// The moves that no view has ruled out yet.
    alive: [u8; MOVES],
}

impl Scratch {
    fn new() -> Self {
        Self { moves: [Move::default(); MOVES], effects: [[Effect::default(); MOVES]; 2], alive: [0; MOVES] }
    }
}

pub(super) struct BatchSearch<const G: usize> {
    databases: Vec<Arc<Database>>,
    root: Node<G>,
    views: usize,
    /// For each view, the tile's slide by the blank's cell and direction.
    slides: [[Slide; 4 * MAX_CELLS]; 2],
    /// Likewise the blank's next cell, and all ones if there is one.
    targets: [(u8, State); 4 * MAX_CELLS],
}

/// A database as the inner loop reads it.
#[derive(Clone, Copy)]
struct Lookup<'a> {
    layout: &'a Layout,
    bytes: &'a [u8],
}

impl<const G: usize> BatchSearch<G> {
    pub(super) fn boxed(
        databases: &[Arc<Database>],
        shape: Size,
        views: &[View],
        (size, tiles, goal): (Size, &[u16], &[u16]),
    ) -> Option<Box<dyn BoundedSearch>> {
        let (blank, homes) = (blank_cell(tiles), measures::cells_by_tile(goal));
        let mut search = Self {
            databases: databases.to_vec(),
            root: Node {
                placements: [[Placement::default(); G]; 2],
                estimates: [0; 2],
                parent: 0,
                state: Automaton::START,
                arrival: 0,
                blank: blank as u8,
            },
            views: views.len(),
            slides: [[Slide::default(); 4 * MAX_CELLS]; 2],
            targets: [(0, 0); 4 * MAX_CELLS],
        };
        for (side, view) in views.iter().enumerate() {
            for slide in 0..4 * size.area() {
                if let Some(next) = size.neighbour(slide / 4, Direction::ALL[slide % 4]) {
                    search.slides[side][slide] = Slide::new(view[next], view[slide / 4]);
                    search.targets[slide] = (next as u8, State::MAX);
                }
            }
            let mut home_at = [0; MAX_CELLS];
            for (cell, &tile) in tiles.iter().enumerate() {
                home_at[view[cell]] = view[homes[usize::from(tile)]];
            }
            for (group, database) in databases.iter().enumerate() {
                let placement = place(database, shape, &home_at, view[blank])?;
                search.root.placements[side][group] = placement;
                search.root.estimates[side] += placement.distance;
            }
        }
        Some(Box::new(search))
    }

    fn lookups(&self) -> [Lookup<'_>; G] {
        std::array::from_fn(|group| {
            let database = &self.databases[group % self.databases.len()];
            Lookup { layout: &database.pattern.layout, bytes: database.table.bytes() }
        })
    }

    /// Pushes the children of `parents` whose estimates are at most `allowed`, in order.
    fn expand(
        &self,
        nodes: &mut Vec<Node<G>>,
        parents: Range<usize>,
        (allowed, only): (u32, Option<Direction>),
        (automaton, lookups): (&Automaton, &[Lookup; G]),
        scratch: &mut Scratch,
    ) -> usize {
        let mut count = 0;
        for (parent, node) in parents.clone().zip(&nodes[parents]) {
            for (direction, state) in automaton.row(node.state).into_iter().enumerate() {
                let slide = usize::from(node.blank) % MAX_CELLS * 4 + direction;
                let state = state & self.targets[slide].1;
                scratch.moves[count % MOVES] = Move { parent: parent as u32, state, slide: slide as u8 };
                count += usize::from(state != Automaton::START);
            }
        }
        scratch.alive = std::array::from_fn(|index| index as u8);
        let generated = count;
        if let Some(only) = only {
            let is_it = |one: &Move| one.slide % 4 == only as u8;
            let found = scratch.moves[..count].iter().position(is_it);
            (scratch.alive[0], count) = found.map_or((0, 0), |index| (index as u8, 1));
        }
        count = self.sift::<0>(nodes, allowed, lookups, scratch, count);
        if self.views > 1 {
            count = self.sift::<1>(nodes, allowed, lookups, scratch, count);
        }
        for index in scratch.alive[..count].iter().map(|&index| usize::from(index)) {
            let Move { parent, state, slide } = scratch.moves[index];
            nodes.push(nodes[parent as usize]);
            let Some(child) = nodes.last_mut() else { break };
            (child.parent, child.state, child.arrival) = (parent, state, slide);
            child.blank = self.targets[usize::from(slide) % (4 * MAX_CELLS)].0;
            for side in 0..2 {
                let effect = &scratch.effects[side][index];
                child.placements[side][usize::from(effect.group)] = effect.placement;
                child.estimates[side] = effect.estimate;
            }
        }
        generated
    }

    /// Keeps those of the first `count` live moves that one view allows, and counts them.
    #[inline]
    fn sift<const SIDE: usize>(
        &self,
        nodes: &[Node<G>],
        allowed: u32,
        lookups: &[Lookup; G],
        scratch: &mut Scratch,
        count: usize,
    ) -> usize {
        let Scratch { moves, effects, alive } = scratch;
        for index in alive[..count].iter().map(|&index| usize::from(index)) {
            let node = &nodes[moves[index].parent as usize];
            let slide = &self.slides[SIDE][usize::from(moves[index].slide) % (4 * MAX_CELLS)];
            let placements = &node.placements[SIDE];
            let holds = |group: usize| (placements[group].cells >> slide.from & 1) as usize;
            let group = (1..G).map(|group| group * holds(group)).sum::<usize>();
            let (Lookup { layout, bytes }, before) = (lookups[group], placements[group]);
            let landing = layout.land(before.cells, slide);
            let order = layout.orders()[landing.turn + usize::from(before.order)];
            let entry = landing.zone * layout.zone_bits() + usize::from(order);
            prefetch(bytes, entry / 8);
            effects[SIDE][index] = Effect {
                placement: Placement { cells: landing.cells, order, distance: before.distance },
                entry: entry as u32,
                estimate: node.estimates[SIDE],
                group: group as u8,
            };
        }
        let mut kept = 0;
        for at in 0..count.min(MOVES) {
            let index = alive[at];
            let effect = &mut effects[SIDE][usize::from(index)];
            let byte = lookups[usize::from(effect.group)].bytes[effect.entry as usize / 8];
            let further = effect.placement.distance + 1;
            let drop = (further ^ u16::from(byte >> (effect.entry % 8)) << 1) & 2;
            effect.placement.distance = further - drop;
            effect.estimate = effect.estimate + 1 - drop;
            alive[kept % MOVES] = index;
            kept += usize::from(u32::from(effect.estimate) <= allowed);
        }
        kept
    }
}

/// Finds a group's tiles, given the home of the tile on each cell of the shape.
fn place(database: &Database, shape: Size, home_at: &[usize; MAX_CELLS], blank: usize) -> Option<Placement> {
    let pattern = &database.pattern;
    let (cells, order) = pattern.locate(&home_at[..shape.area()]);
    let manhattan: usize = members(cells).map(|cell| shape.distance(cell, home_at[cell])).sum();
    let distance = database.distance(pattern.layout.zone(cells, blank), order, manhattan % 2 == 1)?;
    Some(Placement { cells, order, distance })
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
#[inline]
fn prefetch(bytes: &[u8], index: usize) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: every x86-64 processor has the instruction, and it cannot fault at any address.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(bytes.as_ptr().wrapping_add(index).cast()) }
}

#[cfg(not(target_arch = "x86_64"))]
fn prefetch(_bytes: &[u8], _index: usize) {}

impl<const G: usize> BoundedSearch for BatchSearch<G> {
    fn estimate(&self) -> u64 {
        self.root.estimates[0].max(self.root.estimates[1]).into()
    }

    fn node_cost(&self) -> u64 {
        20
    }

    fn search(
        &self,
        prefix: &[Direction],
        costs: CostRange,
        automaton: &Automaton,
        stop: &mut StopCheck,
    ) -> Result<Option<Solution>, Stop> {
        if self.estimate() > costs.most {
            return Ok(None);
        }
        let (bound, lookups, mut scratch) = (costs.most as u32, self.lookups(), Scratch::new());
        let mut nodes = vec![self.root];
        // For each depth, the nodes that are still to be expanded. Deeper ones lie above them.
        let mut waiting = Vec::from([Range { start: 0, end: 1 }]);
        while let Some(depth) = waiting.len().checked_sub(1) {
            let Range { start, end } = waiting[depth];
            if start == end {
                waiting.pop();
                continue;
            }
            let Some(allowed) = bound.checked_sub(depth as u32 + 1) else {
                // With no move left the estimate is 0, so every tile is home.
                let line = std::iter::successors(Some(&nodes[start]), |node| Some(&nodes[node.parent as usize]));
                let mut moves: Moves =
                    line.take(depth).map(|node| Direction::ALL[usize::from(node.arrival % 4)]).collect();
                moves.reverse();
                return Ok(Some(Solution { cost: depth as u64, moves }));
            };
            let parents = start..end.min(start + BATCH);
            waiting[depth].start = parents.end;
            nodes.truncate(end);
            let limits = (allowed, prefix.get(depth).copied());
            let generated = self.expand(&mut nodes, parents, limits, (automaton, &lookups), &mut scratch);
            waiting.push(end..nodes.len());
            stop.spend(generated as u64, allowed.into())?;
        }
        Ok(None)
    }

    fn frontier(&self) -> Box<dyn Frontier + '_> {
        Box::new(BatchFrontier { search: self, nodes: vec![self.root], spare: Vec::new(), width: 1, depth: 0 })
    }
}

struct BatchFrontier<'a, const G: usize> {
    search: &'a BatchSearch<G>,
    /// The `width` nodes of the frontier, then their children.
    nodes: Vec<Node<G>>,
    spare: Vec<Node<G>>,
    width: usize,
    depth: u64,
}

impl<const G: usize> Frontier for BatchFrontier<'_, G> {
    fn node_bytes(&self) -> usize {
        5 * size_of::<Node<G>>()
    }

    fn expand(&mut self, most: u64, children: &mut Vec<Child>) {
        let Some(allowed) = most.checked_sub(self.depth + 1) else { return };
        let (limits, lookups) = ((allowed.min(u16::MAX.into()) as u32, None), self.search.lookups());
        let mut scratch = Scratch::new();
        for first in (0..self.width).step_by(BATCH) {
            let (parents, listed) = (first..self.width.min(first + BATCH), self.nodes.len());
            self.search.expand(&mut self.nodes, parents, limits, (Automaton::basic(), &lookups), &mut scratch);
            children.extend(self.nodes[listed..].iter().map(|node| {
                let mix = |hash: u64, group: &Placement| {
                    (hash ^ u64::from(group.cells) << 16 ^ u64::from(group.order)).wrapping_mul(MIXER).rotate_left(32)
                };
                Child {
                    // The sum of the two views tells more than the larger, which is the bound.
                    rank: u64::from(node.estimates[0] + node.estimates[1]),
                    hash: node.placements[0].iter().fold(0, mix),
                    parent: node.parent,
                    direction: Direction::ALL[usize::from(node.arrival % 4)],
                    is_goal: node.estimates[0] == 0,
                }
            }));
        }
    }

    fn keep(&mut self, _children: &[Child], kept: &[u32]) {
        self.spare.clear();
        self.spare.extend(kept.iter().map(|&index| self.nodes[self.width + index as usize]));
        self.nodes.clone_from(&self.spare);
        (self.width, self.depth) = (kept.len(), self.depth + 1);
    }
}
