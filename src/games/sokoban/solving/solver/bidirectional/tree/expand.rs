//! Node expansion: from one node to its children, and to the other tree.

use super::super::super::basics::{Layout, Motion, Reachability, ReducedBoard, Shift, Walker};
use super::super::deadlocks::DeadlockTables;
use super::super::key::{SpareKey, hash};
use super::super::matching_bound::Variant;
use super::super::problem::Problem;
use super::super::state_table::{LayoutInfo, NONE};
use super::{BATCH, CACHED_NODES, Meeting, Node, Objective, Tree};
use crate::base::{Meter, Sorting, Stop};

#[derive(Clone, Copy)]
struct Child {
    /// The moved box's place in the parent's list.
    index: usize,
    shift: Shift,
    walk: u32,
}

/// Buffers for expanding nodes of any tree on one level.
pub(in super::super) struct Scratch {
    floor: Reachability,
    boxes: Layout,
    walkers: Vec<Walker>,
    children: Vec<Child>,
    images: Vec<u64>,
    keys: Vec<u64>,
    spare_key: SpareKey,
}

impl Scratch {
    pub(in super::super) fn new(problem: &Problem) -> Self {
        let words = problem.keys.words;
        Self {
            floor: Reachability::new(&problem.board),
            boxes: Layout::default(),
            walkers: Vec::new(),
            children: Vec::new(),
            images: vec![0; words * problem.board.symmetries.len()],
            keys: vec![0; words * BATCH],
            spare_key: SpareKey::default(),
        }
    }
}

impl Tree {
    pub(super) fn expand(
        &mut self,
        problem: &Problem,
        deadlocks: &DeadlockTables,
        id: u32,
        other: Option<&Self>,
        scratch: &mut Scratch,
        meter: &mut Meter,
    ) -> Result<Option<Meeting>, Stop> {
        let (board, node) = (&problem.board, self.nodes[id as usize]);
        let Scratch { floor, boxes, walkers, children, images, .. } = scratch;
        let key = self.layouts.key(node.layout);
        let shared = other.and_then(|other| other.layouts.find(key, hash(key)));
        let partners = || other.into_iter().flat_map(|other| other.nodes_with(shared));
        problem.keys.unpack(key, boxes);
        if problem.solved_layouts.is_none() && board.is_solved(boxes) {
            return Ok(Some(Meeting { cost: node.cost.into(), forward: id, backward: NONE }));
        }
        floor.place(&boxes.cells);
        children.clear();
        for (index, &cell) in boxes.cells.iter().enumerate() {
            for shift in board.shifts(cell, self.motion) {
                if floor.allows(shift) {
                    floor.want(shift.stand);
                    children.push(Child { index, shift, walk: 0 });
                }
            }
        }
        partners().for_each(|(_, node)| floor.want(node.player.into()));
        walkers.clear();
        walkers.extend(self.nodes_with(Some(node.layout)).map(|(id, node)| Walker {
            id,
            time: node.cost,
            cell: node.player.into(),
            is_dominated: false,
        }));
        let is_dominated = if self.pays_for_walks() {
            self.partition_cells(board, id, floor, walkers)
        } else {
            self.merge_region(board, id, floor, walkers)
        };
        meter.spend(1 + (floor.cells_seen() / 128 + boxes.cells.len() / 8 + walkers.len() / 16) as u64)?;
        if is_dominated {
            return Ok(None);
        }

        let meet = |(partner_id, partner): (u32, &Node)| {
            let walk = self.walk_cost(floor.distance(partner.player.into())?);
            let cost = u64::from(node.cost + walk) + u64::from(partner.cost);
            Some(match self.motion {
                Motion::Push => Meeting { cost, forward: id, backward: partner_id },
                Motion::Pull => Meeting { cost, forward: partner_id, backward: id },
            })
        };
        let meeting = partners().filter_map(meet).min_by_key(|meeting| meeting.cost);

        let key = problem.keys.cells(self.layouts.key(node.layout));
        children.retain_mut(|child| {
            let Some(walk) = floor.distance(child.shift.stand) else { return false };
            child.walk = walk;
            !deadlocks.forbids(board, self.motion, key, child.shift)
                && (self.motion == Motion::Pull || !floor.freezes(board, child.shift))
        });
        if !self.pays_for_walks() {
            // The last child is expanded first: the nearest, so that plans do not wander.
            children.order_by_key(|child| std::cmp::Reverse(child.walk));
        }
        for (symmetry, image) in board.symmetries.iter().zip(images.chunks_exact_mut(problem.keys.words)) {
            problem.keys.pack(boxes, symmetry, image);
        }
        for first in (0..children.len()).step_by(BATCH) {
            self.insert_children(problem, id, first, scratch, meter)?;
        }
        Ok(meeting)
    }

    fn walk_cost(&self, steps: u32) -> u32 {
        if self.pays_for_walks() { steps } else { 0 }
    }

    /// Walks only to the cells that no other node with this layout reaches more cheaply, closes the
    /// nodes that get no cell, and tells whether this is one.
    ///
    /// This is sound for moves, with or without weights, because the nodes share a layout. Whatever follows from a cell is left to the one node that gets
    /// there first, which either waits or has done it. Ties go by a fixed order, never to nobody.
    fn partition_cells(
        &mut self,
        board: &ReducedBoard,
        id: u32,
        floor: &mut Reachability,
        walkers: &mut [Walker],
    ) -> bool {
        let order = |walker: &Walker| (walker.time, walker.id);
        walkers.sort_unstable_by_key(order);
        let own = walkers.partition_point(|walker| order(walker) < (self.nodes[id as usize].cost, id));
        floor.walk_from_all(board, walkers, own);
        for dominated in walkers.iter().filter(|walker| walker.is_dominated) {
            self.nodes[dominated.id as usize].closed = true;
        }
        walkers[own].is_dominated
    }

    /// Walks the player's region and closes the layout's other nodes in it, unless one is cheaper.
    /// Tells whether one is.
    ///
    /// Merging a region's cells is sound only where walks are free: for pushes, and for any plan.
    fn merge_region(&mut self, board: &ReducedBoard, id: u32, floor: &mut Reachability, walkers: &[Walker]) -> bool {
        let node = self.nodes[id as usize];
        walkers.iter().for_each(|other| floor.want(other.cell));
        floor.walk_from(board, node.player.into());
        let others = || walkers.iter().filter(|other| floor.distance(other.cell).is_some());
        let is_dominated = self.objective != Objective::Any && others().any(|other| other.time < node.cost);
        if !is_dominated {
            others().for_each(|other| self.nodes[other.id as usize].closed = true);
        }
        is_dominated
    }

    /// Looks up one batch of children, bounds the new layouts, and queues what is new or cheaper.
    fn insert_children(
        &mut self,
        problem: &Problem,
        parent: u32,
        first: usize,
        scratch: &mut Scratch,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let Scratch { boxes, children, images, keys, spare_key, .. } = scratch;
        let children = &children[first..children.len().min(first + BATCH)];
        let (symmetries, format) = (&problem.board.symmetries, problem.keys);
        let cost = self.nodes[parent as usize].cost;
        meter.spend((children.len() * (symmetries.len() * format.work() + boxes.cells.len()) / 64) as u64)?;
        self.make_room(cost, format.words, meter)?;

        let (mut hashes, mut least_symmetries) = ([0; BATCH], [0; BATCH]);
        for (n, key) in keys.chunks_exact_mut(format.words).take(children.len()).enumerate() {
            least_symmetries[n] = format.least_image(symmetries, images, children[n].shift, key, spare_key);
            hashes[n] = hash(key);
        }
        let hashes = &hashes[..children.len()];
        let is_large = self.nodes.len() >= CACHED_NODES;
        if is_large {
            self.layouts.read_ahead(hashes);
        }

        let (mut layouts, mut new_layouts) = ([0; BATCH], [0; BATCH]);
        let (mut variants, mut new) = ([Variant { index: 0, to: 0 }; BATCH], 0);
        for (n, (key, &hash)) in keys.chunks_exact(format.words).zip(hashes).enumerate() {
            layouts[n] = self.layouts.find(key, hash).unwrap_or_else(|| {
                variants[new] = Variant { index: children[n].index, to: children[n].shift.to };
                new_layouts[new] = self.layouts.add(key, hash);
                new += 1;
                new_layouts[new - 1]
            });
        }
        if is_large && new < children.len() {
            self.read_node_lists(&layouts[..children.len()]);
        }
        if new > 0 && self.zones.is_none() {
            let estimator = self.estimator(problem);
            let (mut ahead, mut behind) = ([0; BATCH], [0; BATCH]);
            estimator.bound(self.motion).of_variants(boxes, &variants[..new], &mut ahead);
            if self.objective != Objective::Any && problem.solved_layouts.is_some() {
                estimator.bound(self.motion.reversed()).of_variants(boxes, &variants[..new], &mut behind);
            }
            for n in 0..new {
                let info = LayoutInfo { newest: NONE, ahead: ahead[n], behind: behind[n] };
                self.layouts.set_info(new_layouts[n], info);
            }
        }

        for (n, child) in children.iter().enumerate() {
            let cost = cost + self.walk_cost(child.walk) + 1 + boxes.weight(child.index);
            // A symmetric layout gets every image of the player, so that trees cannot miss each other.
            let mut left = least_symmetries[n];
            while left != 0 {
                let symmetry = left.trailing_zeros() as usize;
                left &= left - 1;
                let player = symmetries[symmetry][child.shift.end];
                self.offer(problem, Node::open(layouts[n], player, symmetry, parent, cost));
            }
        }
        Ok(())
    }
}
