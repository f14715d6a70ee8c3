//! One half of a bidirectional search: best-first over pushes from the start, or pulls from the end.
//!
//! A node is a layout and the player's cell just after a shift; an edge is a walk and the next
//! shift. Two trees meet where they share a layout and the player can walk from one's node to the
//! other's. Whichever tree crosses a push second sees the other's node when it expands its own.
//! Boxes of different weights make different layouts.

mod expand;
mod plan;
mod queue;
mod reorder;

use std::collections::HashSet;
use std::hint::black_box;
use std::sync::Arc;

use foldhash::fast::FixedState;

pub(super) use self::expand::Scratch;
pub(super) use self::plan::plan_through;
use self::queue::Queue;
pub(super) use self::reorder::reorder;
use super::super::basics::{Cell, Layout, Motion, State};
use super::deadlocks::DeadlockTables;
use super::key::hash;
use super::matching_bound::DEAD;
use super::problem::{Estimator, Problem};
use super::state_table::{LayoutInfo, NONE, StateTable};
use super::zones::ZoneBound;
use crate::base::{Lease, MemoryPool, Meter, Stop};
use crate::games::sokoban::settings::Metric;

/// Children are inserted this many at a time, which bounds scratch space and the time between checks.
const BATCH: usize = 32;

/// A smaller tree stays in the processor's cache, and gains nothing from reading ahead.
const CACHED_NODES: usize = 50_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Objective {
    Cheapest(Metric),
    /// Any plan, soon. Costs leave out walks and prove nothing.
    Any,
}

#[derive(Clone, Copy)]
struct Node {
    layout: u32,
    /// The node before this one with the same layout.
    older: u32,
    parent: u32,
    cost: u32,
    player: u16,
    /// The symmetry that took the parent's cells to this node's.
    symmetry: u8,
    /// Expanded, or not worth expanding.
    closed: bool,
}

/// A plan, as one node of each tree. Without a backward tree, the forward node is solved.
#[derive(Clone, Copy)]
pub(super) struct Meeting {
    pub(super) cost: u64,
    pub(super) forward: u32,
    pub(super) backward: u32,
}

/// After an error a tree must not grow further, but what it holds and its radius stay true.
pub(super) struct Tree {
    motion: Motion,
    objective: Objective,
    /// Where these are set, they take the place of the layouts' own bounds.
    zones: Option<Arc<ZoneBound>>,
    layouts: StateTable,
    nodes: Vec<Node>,
    queue: Queue,
    /// The queue's front has been read ahead down to this place.
    read_ahead: usize,
    radius: Option<i64>,
    lease: Lease,
    leased: usize,
}

impl Tree {
    /// A tree of pushes from `state`, whose boxes are all on live cells.
    pub(super) fn forward(problem: &Problem, state: &State, objective: Objective, pool: &MemoryPool) -> Self {
        let mut tree = Self::empty(problem, Motion::Push, objective, pool);
        tree.add_roots(problem, &state.boxes, &[state.player]);
        tree
    }

    /// A tree of pulls from every solved layout, with the player wherever a last push could leave it.
    /// `None` if there are too many such layouts.
    pub(super) fn backward(problem: &Problem, objective: Objective, pool: &MemoryPool) -> Option<Self> {
        let mut tree = Self::empty(problem, Motion::Pull, objective, pool);
        let layouts = problem.solved_layouts.as_ref()?;
        tree.layouts = StateTable::with_capacity(problem.keys.words, layouts.len());
        for boxes in layouts {
            let pulls = boxes.cells.iter().flat_map(|&goal| problem.board.shifts(goal, Motion::Pull));
            let players: Vec<_> =
                pulls.map(|pull| pull.stand).filter(|cell| boxes.cells.binary_search(cell).is_err()).collect();
            tree.add_roots(problem, boxes, &players);
        }
        Some(tree)
    }

    fn empty(problem: &Problem, motion: Motion, objective: Objective, pool: &MemoryPool) -> Self {
        Self {
            motion,
            objective,
            zones: None,
            layouts: StateTable::with_capacity(problem.keys.words, 1),
            nodes: Vec::new(),
            queue: Queue::default(),
            read_ahead: 0,
            radius: None,
            lease: pool.lease(),
            leased: 0,
        }
    }

    /// Adds a root for each image of each of `players`, unless an image of the layout is there already.
    fn add_roots(&mut self, problem: &Problem, boxes: &Layout, players: &[Cell]) {
        let symmetries = &problem.board.symmetries;
        let image = |symmetry: &Vec<Cell>| {
            let mut key = vec![0; problem.keys.words];
            problem.keys.pack(boxes, symmetry, &mut key);
            key
        };
        let images: Vec<_> = symmetries.iter().map(image).collect();
        let estimator = self.estimator(problem);
        let [ahead, behind] = [self.motion, self.motion.reversed()].map(|motion| estimator.bound(motion).of(boxes));
        let is_new = |key: &&Vec<u64>| ahead != DEAD && self.layouts.find(key, hash(key)).is_none();
        let Some(key) = images.iter().min().filter(is_new) else { return };
        let layout = self.layouts.add(key, hash(key));
        self.layouts.set_info(layout, LayoutInfo { newest: NONE, ahead, behind });
        let mut roots = HashSet::with_hasher(FixedState::default());
        for symmetry in (0..symmetries.len()).filter(|&symmetry| images[symmetry] == *key) {
            for player in players.iter().map(|&player| symmetries[symmetry][player]) {
                if roots.insert(player) {
                    self.add(problem, Node::open(layout, player, symmetry, NONE, 0));
                }
            }
        }
        self.radius = self.queue.least_priority();
    }

    /// No node that waits has a lower priority. `None` once the tree has reached all that it can.
    pub(super) fn radius(&self) -> Option<i64> {
        self.radius
    }

    /// A symmetric layout has a root for each image of the player.
    pub(super) fn has_waiting_root(&self) -> bool {
        self.nodes.iter().take_while(|node| node.parent == NONE).any(|root| !root.closed)
    }

    /// How many nodes wait.
    pub(super) fn frontier(&self) -> usize {
        self.queue.len()
    }

    fn estimator<'a>(&self, problem: &'a Problem) -> &'a Estimator {
        problem.estimator(if self.pays_for_walks() { Metric::Moves } else { Metric::Pushes })
    }

    /// The cost that one unit of a layout's bounds stands for.
    fn unit(&self, problem: &Problem) -> i64 {
        self.estimator(problem).bound(self.motion).unit.into()
    }

    fn pays_for_walks(&self) -> bool {
        self.objective == Objective::Cheapest(Metric::Moves)
    }

    /// What turns a cost into a reduced cost, but for a constant of this tree.
    fn potential_term(&self, problem: &Problem, player: Cell) -> i64 {
        let value = self.estimator(problem).potential.value(player);
        if self.motion == Motion::Push { -value } else { value }
    }

    /// `None` if no plan has the node.
    fn priority(&self, problem: &Problem, node: &Node) -> Option<i64> {
        if let Some(zones) = &self.zones {
            return self.zone_priority(problem, zones, node);
        }
        let LayoutInfo { ahead, behind, .. } = self.layouts.info(node.layout);
        let reduced_costs = i64::from(node.cost) + self.potential_term(problem, node.player.into());
        Some(match self.objective {
            Objective::Cheapest(_) if problem.solved_layouts.is_none() => 2 * self.least_total(problem, node) as i64,
            Objective::Cheapest(_) => 2 * reduced_costs + self.unit(problem) * (i64::from(ahead) - i64::from(behind)),
            Objective::Any => ahead.into(),
        })
    }

    /// No plan through this node costs less: it starts at a known potential, and ends at 0 or above.
    fn least_total(&self, problem: &Problem, node: &Node) -> u64 {
        if let Some(zones) = &self.zones {
            let bounds = self.zone_bounds(problem, zones, node);
            return bounds.map_or(u64::MAX, |[ahead, _]| u64::from(node.cost + ahead));
        }
        let far_end = match self.motion {
            Motion::Push => 0,
            Motion::Pull => self.potential_term(problem, problem.board.start.player),
        };
        let ahead = self.unit(problem) * i64::from(self.layouts.info(node.layout).ahead);
        let rest = ahead + self.potential_term(problem, node.player.into()) - far_end;
        u64::from(node.cost) + rest.max(0) as u64
    }

    /// The nodes that share a layout.
    fn nodes_with(&self, layout: Option<u32>) -> impl Iterator<Item = (u32, &Node)> {
        let mut id = layout.map_or(NONE, |layout| self.layouts.info(layout).newest);
        std::iter::from_fn(move || {
            let node = self.nodes.get(id as usize)?;
            Some((std::mem::replace(&mut id, node.older), node))
        })
    }

    /// Expands the next node, unless every plan through it costs `limit` or more. Returns the
    /// cheapest plan below `limit` that joins this node to `other`.
    pub(super) fn grow(
        &mut self,
        problem: &Problem,
        deadlocks: &DeadlockTables,
        other: Option<&Self>,
        limit: u64,
        scratch: &mut Scratch,
        meter: &mut Meter,
    ) -> Result<Option<Meeting>, Stop> {
        self.read_ahead(other);
        let mut meeting = None;
        if let Some(id) = self.queue.pop() {
            let node = self.nodes[id as usize];
            self.nodes[id as usize].closed = true;
            if !node.closed && self.least_total(problem, &node) < limit {
                meeting = self.expand(problem, deadlocks, id, other, scratch, meter)?;
            } else {
                meter.spend(u64::from(id.is_multiple_of(8)))?;
            }
        }
        self.radius = self.queue.least_priority();
        Ok(meeting.filter(|meeting| meeting.cost < limit))
    }

    /// Reads what the next few expansions will need all at once, so that cache misses overlap.
    fn read_ahead(&mut self, other: Option<&Self>) {
        const AHEAD: usize = 16;
        if self.nodes.len() < CACHED_NODES {
            return;
        }
        let front = self.queue.front();
        let Some(next) = front.last_chunk::<AHEAD>() else { return };
        // Children that join the front are in the cache already.
        if (self.read_ahead + 1..self.read_ahead + 8 * AHEAD).contains(&front.len()) {
            return;
        }
        let layouts = next.map(|id| self.nodes[id as usize].layout);
        self.read_ahead = front.len() - AHEAD;
        self.read_node_lists(&layouts);
        if let Some(other) = other {
            other.layouts.read_ahead(&layouts.map(|layout| hash(self.layouts.key(layout))));
        }
    }

    /// Follows the node lists of up to a batch of layouts side by side, without a branch per node.
    fn read_node_lists(&self, layouts: &[u32]) {
        const USUAL_LIST: usize = 6;
        let mut ids = [NONE; BATCH];
        for (id, &layout) in ids.iter_mut().zip(layouts) {
            *id = self.layouts.info(layout).newest;
        }
        let last = self.nodes.len() - 1;
        for _ in 0..USUAL_LIST {
            for id in &mut ids[..layouts.len()] {
                *id = self.nodes[last.min(*id as usize)].older | if *id == NONE { NONE } else { 0 };
            }
        }
        black_box(ids);
    }

    /// Drops the waiting nodes that `deadlocks` rules out, and those that come after such a node.
    pub(super) fn prune(
        &mut self,
        problem: &Problem,
        deadlocks: &DeadlockTables,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let mut is_lost = Vec::with_capacity(self.nodes.len());
        for (id, node) in self.nodes.iter().enumerate() {
            meter.spend(u64::from(id.is_multiple_of(4)))?;
            let key = self.layouts.key(node.layout);
            is_lost.push(
                is_lost.get(node.parent as usize) == Some(&true)
                    || deadlocks.rules_out(&problem.board, self.motion, problem.keys.cells(key), node.player.into()),
            );
        }
        self.queue.retain(|id| !is_lost[id as usize]);
        self.radius = self.queue.least_priority();
        Ok(())
    }

    /// Leases what one more batch may need, and refuses numbers that would not fit a node.
    fn make_room(&mut self, cost: u32, words: usize, meter: &mut Meter) -> Result<(), Stop> {
        if self.nodes.len().max(cost as usize) > (u32::MAX / 2) as usize {
            return Err(Stop::Memory);
        }
        let needed =
            self.layouts.record_bytes() + size_of_val(&self.nodes[..]) + self.queue.bytes() + BATCH * (8 * words + 256);
        if needed > self.leased {
            let more = needed - self.leased + needed / 64;
            self.lease.grow(more)?;
            self.leased += more;
        }
        self.layouts.reserve(BATCH, &mut self.lease, meter)
    }

    /// Queues a node, if its position is new or it gets there more cheaply.
    fn offer(&mut self, problem: &Problem, node: Node) {
        if self.layouts.info(node.layout).ahead == DEAD {
            return;
        }
        let known = self.nodes_with(Some(node.layout)).find(|(_, known)| known.player == node.player);
        match known {
            None => self.add(problem, node),
            Some((id, &Node { cost, older, .. })) if node.cost < cost && self.objective != Objective::Any => {
                self.nodes[id as usize] = Node { older, ..node };
                if let Some(priority) = self.priority(problem, &node) {
                    self.queue.push(priority, id);
                }
            }
            Some(_) => {}
        }
    }

    fn add(&mut self, problem: &Problem, node: Node) {
        let Some(priority) = self.priority(problem, &node) else { return };
        let (info, id) = (self.layouts.info(node.layout), self.nodes.len() as u32);
        self.nodes.push(Node { older: info.newest, ..node });
        self.layouts.set_info(node.layout, LayoutInfo { newest: id, ..info });
        self.queue.push(priority, id);
    }

    /// The layouts from a node back to the root, each with the symmetry that its parent's cells took.
    fn path_to_root(&self, mut id: u32) -> impl Iterator<Item = (&[u64], usize)> {
        std::iter::from_fn(move || {
            let node = self.nodes.get(id as usize)?;
            id = node.parent;
            Some((self.layouts.key(node.layout), usize::from(node.symmetry)))
        })
    }
}

impl Node {
    fn open(layout: u32, player: Cell, symmetry: usize, parent: u32, cost: u32) -> Self {
        let (player, symmetry) = (player as u16, symmetry as u8);
        Self { layout, older: NONE, parent, cost, player, symmetry, closed: false }
    }
}
