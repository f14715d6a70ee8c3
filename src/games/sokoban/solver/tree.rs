//! One half of a two-ended search: best-first over pushes from the start, or pulls from the end.
//!
//! A node is a layout and the player's cell just after a shift; an edge is a walk and the next
//! shift. Two trees meet where they share a layout and the player can walk from one's node to the
//! other's. Whichever tree crosses a push second sees the other's node when it expands its own.

use std::collections::BTreeMap;
use std::hint::black_box;

use super::bound::{DEAD, Variant};
use super::floor::Floor;
use super::layouts::{self, Layouts, Note};
use super::level::Level;
use super::maze::{Cell, Position, Shift, Side};
use crate::puzzle::Metric;
use crate::search::{Lease, MemoryPool, Meter, Stop};

const NONE: u32 = u32::MAX;

/// Children are filed this many at a time, which bounds scratch space and the time between checks.
const BATCH: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Aim {
    Cheapest(Metric),
    /// Any plan, soon. Costs count pushes and prove nothing.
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
    turn: u8,
    /// Expanded, or not worth expanding.
    closed: bool,
}

/// A plan, as one node of each tree.
#[derive(Clone, Copy)]
pub(super) struct Meeting {
    pub(super) cost: u64,
    pub(super) forward: u32,
    pub(super) backward: u32,
}

#[derive(Clone, Copy)]
struct Child {
    /// The moved box's place in the parent's list.
    index: usize,
    shift: Shift,
    walk: u32,
}

/// Buffers for expanding nodes of any tree on one level.
pub(super) struct Scratch {
    floor: Floor,
    boxes: Vec<Cell>,
    children: Vec<Child>,
    images: Vec<u64>,
    keys: Vec<u64>,
    spare_key: Vec<u64>,
}

impl Scratch {
    pub(super) fn new(level: &Level) -> Self {
        let words = level.packing.words;
        Self {
            floor: Floor::new(&level.maze),
            boxes: Vec::new(),
            children: Vec::new(),
            images: vec![0; words * level.maze.turns.len()],
            keys: vec![0; words * BATCH],
            spare_key: vec![0; words],
        }
    }
}

/// After an error a tree must not grow further, but what it holds and its radius stay true.
pub(super) struct Tree {
    side: Side,
    aim: Aim,
    layouts: Layouts,
    nodes: Vec<Node>,
    /// Nodes by priority. The newest of equals goes first, which follows one line to its end.
    queue: BTreeMap<i64, Vec<u32>>,
    queued: usize,
    radius: Option<i64>,
    lease: Lease,
    leased: usize,
}

impl Tree {
    /// A tree of pushes from `position`, whose boxes are all on live cells.
    pub(super) fn forward(level: &Level, position: &Position, aim: Aim, pool: &MemoryPool) -> Self {
        Self::rooted(level, Side::Forward, &position.boxes, &[position.player], aim, pool)
    }

    /// A tree of pulls from the solved level, with the player wherever a last push could leave it.
    pub(super) fn backward(level: &Level, aim: Aim, pool: &MemoryPool) -> Self {
        let maze = &level.maze;
        let pulls = maze.goals.iter().flat_map(|&goal| maze.shifts(goal, Side::Backward));
        let players: Vec<_> =
            pulls.map(|pull| pull.stand).filter(|&cell| !maze.is_goal[cell as usize]).collect();
        Self::rooted(level, Side::Backward, &maze.goals, &players, aim, pool)
    }

    fn rooted(
        level: &Level,
        side: Side,
        boxes: &[Cell],
        players: &[Cell],
        aim: Aim,
        pool: &MemoryPool,
    ) -> Self {
        let mut tree = Self {
            side,
            aim,
            layouts: Layouts::new(level.packing),
            nodes: Vec::new(),
            queue: BTreeMap::new(),
            queued: 0,
            radius: None,
            lease: pool.lease(),
            leased: 0,
        };
        let turns = &level.maze.turns;
        let image = |turn: &Vec<Cell>| {
            let mut key = vec![0; level.packing.words];
            level.packing.pack(boxes.iter().map(|&cell| turn[cell as usize]), &mut key);
            key
        };
        let images: Vec<_> = turns.iter().map(image).collect();
        let [ahead, behind] = [side, side.opposite()].map(|side| level.bound(side).of(boxes));
        if let Some(key) = images.iter().min().filter(|_| ahead != DEAD) {
            let layout = tree.layouts.add(key, layouts::hash(key));
            tree.layouts.set_note(layout, Note { newest: NONE, ahead, behind });
            let mut is_root = vec![false; level.maze.next.len()];
            for turn in (0..turns.len()).filter(|&turn| images[turn] == *key) {
                for player in players.iter().map(|&player| turns[turn][player as usize]) {
                    if !std::mem::replace(&mut is_root[player as usize], true) {
                        tree.add_node(layout, player, turn, NONE, 0);
                    }
                }
            }
        }
        tree.radius = tree.queue.keys().next().copied();
        tree
    }

    /// No node that waits has a lower priority. `None` once the tree has reached all that it can.
    pub(super) fn radius(&self) -> Option<i64> {
        self.radius
    }

    /// How many nodes wait.
    pub(super) fn frontier(&self) -> usize {
        self.queued
    }

    fn priority(&self, cost: u32, note: Note) -> i64 {
        let (cost, ahead) = (i64::from(cost), i64::from(note.ahead));
        match self.aim {
            Aim::Cheapest(_) => 2 * cost + ahead - i64::from(note.behind),
            Aim::Any => ahead,
        }
    }

    fn walk_cost(&self, steps: u32) -> u32 {
        if self.aim == Aim::Cheapest(Metric::Moves) { steps } else { 0 }
    }

    /// The nodes that share a layout.
    fn family(&self, layout: Option<u32>) -> impl Iterator<Item = (u32, &Node)> {
        let mut id = layout.map_or(NONE, |layout| self.layouts.note(layout).newest);
        std::iter::from_fn(move || {
            let node = self.nodes.get(id as usize)?;
            Some((std::mem::replace(&mut id, node.older), node))
        })
    }

    /// Expands the next node, unless every plan through it costs `limit` or more. Returns the
    /// cheapest plan below `limit` that joins this node to `other`.
    pub(super) fn grow(
        &mut self,
        level: &Level,
        other: Option<&Self>,
        limit: u64,
        scratch: &mut Scratch,
        meter: &mut Meter,
    ) -> Result<Option<Meeting>, Stop> {
        let mut meeting = None;
        if let Some(id) = self.pop() {
            let node = self.nodes[id as usize];
            self.nodes[id as usize].closed = true;
            let ahead = self.layouts.note(node.layout).ahead;
            if !node.closed && u64::from(node.cost) + u64::from(ahead) < limit {
                meeting = self.expand(level, id, other, scratch, meter)?;
            }
        }
        self.radius = self.queue.first_key_value().map(|(&priority, _)| priority);
        Ok(meeting.filter(|meeting| meeting.cost < limit))
    }

    fn pop(&mut self) -> Option<u32> {
        let mut bucket = self.queue.first_entry()?;
        let id = bucket.get_mut().pop();
        if bucket.get().is_empty() {
            bucket.remove();
        }
        self.queued -= 1;
        id
    }

    fn expand(
        &mut self,
        level: &Level,
        id: u32,
        other: Option<&Self>,
        scratch: &mut Scratch,
        meter: &mut Meter,
    ) -> Result<Option<Meeting>, Stop> {
        let (maze, node) = (&level.maze, self.nodes[id as usize]);
        let Scratch { floor, boxes, children, images, .. } = scratch;
        let key = self.layouts.key(node.layout);
        let shared = other.and_then(|other| other.layouts.find(key, layouts::hash(key)));
        let partners = || other.into_iter().flat_map(|other| other.family(shared));
        level.packing.unpack(key, boxes);
        floor.place(boxes);
        children.clear();
        for (index, &cell) in boxes.iter().enumerate() {
            for shift in maze.shifts(cell, self.side) {
                if floor.allows(shift) {
                    floor.want(shift.stand);
                    children.push(Child { index, shift, walk: 0 });
                }
            }
        }
        self.family(Some(node.layout)).for_each(|(_, node)| floor.want(node.player.into()));
        partners().for_each(|(_, node)| floor.want(node.player.into()));
        let seen = floor.walk_from(maze, node.player.into());
        meter.spend(1 + (seen / 128 + boxes.len() / 8) as u64)?;
        if self.is_outdone(id, floor) {
            return Ok(None);
        }

        let meet = |(partner_id, partner): (u32, &Node)| {
            let walk = self.walk_cost(floor.distance(partner.player.into())?);
            let cost = u64::from(node.cost + walk) + u64::from(partner.cost);
            Some(match self.side {
                Side::Forward => Meeting { cost, forward: id, backward: partner_id },
                Side::Backward => Meeting { cost, forward: partner_id, backward: id },
            })
        };
        let meeting = partners().filter_map(meet).min_by_key(|meeting| meeting.cost);

        children.retain_mut(|child| {
            let Some(walk) = floor.distance(child.shift.stand) else { return false };
            child.walk = walk;
            self.side == Side::Backward || !floor.freezes(maze, child.shift)
        });
        if self.aim != Aim::Cheapest(Metric::Moves) {
            // The last child is expanded first: the nearest, so that plans do not wander.
            children.sort_by_key(|child| std::cmp::Reverse(child.walk));
        }
        for (turn, image) in maze.turns.iter().zip(images.chunks_exact_mut(level.packing.words)) {
            level.packing.pack(boxes.iter().map(|&cell| turn[cell as usize]), image);
        }
        for first in (0..children.len()).step_by(BATCH) {
            self.file_children(level, id, first, scratch, meter)?;
        }
        Ok(meeting)
    }

    /// Whether an expanded node with the same layout can walk here for no more than this one cost.
    /// If not, closes the nodes that this one outdoes in that way.
    ///
    /// Whatever an outdone node leads to, the other leads to as cheaply. Where walks are free this
    /// merges the player's cells within a region; for moves the walk is paid, so it is sound too.
    fn is_outdone(&mut self, id: u32, floor: &Floor) -> bool {
        let Node { layout, cost, .. } = self.nodes[id as usize];
        let mut next = self.layouts.note(layout).newest;
        while let Some(&rival) = self.nodes.get(next as usize) {
            if let Some(steps) = floor.distance(rival.player.into()).filter(|_| next != id) {
                let walk = self.walk_cost(steps);
                let ignores_cost = self.aim == Aim::Any;
                if rival.cost + walk < cost + u32::from(walk > 0) && !ignores_cost {
                    return true;
                }
                self.nodes[next as usize].closed |= ignores_cost || cost + walk <= rival.cost;
            }
            next = rival.older;
        }
        false
    }

    /// Looks up one batch of children, bounds the new layouts, and queues what is new or cheaper.
    fn file_children(
        &mut self,
        level: &Level,
        parent: u32,
        first: usize,
        scratch: &mut Scratch,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let Scratch { boxes, children, images, keys, spare_key, .. } = scratch;
        let children = &children[first..children.len().min(first + BATCH)];
        let (turns, packing) = (&level.maze.turns, level.packing);
        let cost = self.nodes[parent as usize].cost;
        meter.spend((children.len() * (turns.len() * packing.words + boxes.len()) / 64) as u64)?;
        self.make_room(cost, packing.words, meter)?;

        let (mut hashes, mut least_turns) = ([0; BATCH], [0; BATCH]);
        for (n, key) in keys.chunks_exact_mut(packing.words).take(children.len()).enumerate() {
            least_turns[n] = packing.least_image(turns, images, children[n].shift, key, spare_key);
            hashes[n] = layouts::hash(key);
        }
        let hashes = &hashes[..children.len()];
        black_box(hashes.iter().fold(0, |sum, &hash| sum ^ self.layouts.first_slot(hash)));

        let (mut layouts, mut new_layouts) = ([0; BATCH], [0; BATCH]);
        let (mut variants, mut new) = ([Variant { index: 0, to: 0 }; BATCH], 0);
        for (n, (key, &hash)) in keys.chunks_exact(packing.words).zip(hashes).enumerate() {
            layouts[n] = self.layouts.find(key, hash).unwrap_or_else(|| {
                variants[new] = Variant { index: children[n].index, to: children[n].shift.to };
                new_layouts[new] = self.layouts.add(key, hash);
                new += 1;
                new_layouts[new - 1]
            });
        }
        if new > 0 {
            let (mut ahead, mut behind) = ([0; BATCH], [0; BATCH]);
            level.bound(self.side).of_variants(boxes, &variants[..new], &mut ahead);
            if self.aim != Aim::Any {
                level.bound(self.side.opposite()).of_variants(boxes, &variants[..new], &mut behind);
            }
            for n in 0..new {
                let note = Note { newest: NONE, ahead: ahead[n], behind: behind[n] };
                self.layouts.set_note(new_layouts[n], note);
            }
        }

        for (n, child) in children.iter().enumerate() {
            let cost = cost + self.walk_cost(child.walk) + 1;
            // A symmetric layout gets every image of the player, so that trees cannot miss each other.
            let mut left = least_turns[n];
            while left != 0 {
                let turn = left.trailing_zeros() as usize;
                left &= left - 1;
                self.reach(layouts[n], turns[turn][child.shift.end as usize], turn, parent, cost);
            }
        }
        Ok(())
    }

    /// Leases what one more batch may need, and refuses numbers that would not fit a node.
    fn make_room(&mut self, cost: u32, words: usize, meter: &mut Meter) -> Result<(), Stop> {
        if self.nodes.len().max(cost as usize) > (u32::MAX / 2) as usize {
            return Err(Stop::Memory);
        }
        let needed = self.layouts.record_bytes()
            + size_of_val(&self.nodes[..])
            + self.queued * 2 * size_of::<u32>()
            + self.queue.len() * 128
            + BATCH * (8 * words + 256);
        if needed > self.leased {
            let more = needed - self.leased + needed / 64;
            self.lease.grow(more)?;
            self.leased += more;
        }
        self.layouts.reserve(BATCH, &mut self.lease, meter)
    }

    fn reach(&mut self, layout: u32, player: Cell, turn: usize, parent: u32, cost: u32) {
        let note = self.layouts.note(layout);
        if note.ahead == DEAD {
            return;
        }
        let known = self.family(Some(layout)).find(|(_, node)| Cell::from(node.player) == player);
        match known {
            None => self.add_node(layout, player, turn, parent, cost),
            Some((id, &node)) if cost < node.cost && self.aim != Aim::Any => {
                self.nodes[id as usize] =
                    Node { parent, cost, turn: turn as u8, closed: false, ..node };
                self.enqueue(id, self.priority(cost, note));
            }
            Some(_) => {}
        }
    }

    fn add_node(&mut self, layout: u32, player: Cell, turn: usize, parent: u32, cost: u32) {
        let (note, id) = (self.layouts.note(layout), self.nodes.len() as u32);
        let (player, turn) = (player as u16, turn as u8);
        self.nodes.push(Node {
            layout,
            older: note.newest,
            parent,
            cost,
            player,
            turn,
            closed: false,
        });
        self.layouts.set_note(layout, Note { newest: id, ..note });
        self.enqueue(id, self.priority(cost, note));
    }

    fn enqueue(&mut self, id: u32, priority: i64) {
        self.queue.entry(priority).or_default().push(id);
        self.queued += 1;
    }

    /// The layouts from a node back to the root, each with the turn that its parent's cells took.
    pub(super) fn lineage(&self, mut id: u32) -> impl Iterator<Item = (&[u64], usize)> {
        std::iter::from_fn(move || {
            let node = self.nodes.get(id as usize)?;
            id = node.parent;
            Some((self.layouts.key(node.layout), usize::from(node.turn)))
        })
    }
}
