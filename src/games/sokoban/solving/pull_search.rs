//! Breadth-first search backward from a solved room, for the generator.
//!
//! Layer N holds the positions whose optimum is N. Where a layer is too large only its best part is
//! kept, as in a beam search, and depths are then upper bounds. Weights are not counted.

use std::cmp::Reverse;
use std::collections::HashSet;

use foldhash::fast::FixedState;

use super::board::{Board, Terrain};
use super::space::Exits;
use crate::base::{Direction, Random, Sorting, Stop};
use crate::games::puzzle::GeneratorContext;
use crate::games::sokoban::settings::Metric;

pub(super) const MAX_BOXES: usize = 12;
const WIDEST_LAYER: usize = 4_000;

/// A position, and what is known of one way from it to the goal.
#[derive(Clone, Copy)]
pub(super) struct PulledPosition {
    /// In no order. Places past the room's number of boxes are unused.
    pub(super) boxes: [u16; MAX_BOXES],
    pub(super) player: u16,
    /// The place in `boxes` of the box pulled last.
    last_pulled: Option<u8>,
    /// How many times the player takes up another box.
    pub(super) box_changes: u16,
    pulls: u16,
    off_goal: u8,
    /// The boxes' share of the position's hash. A clash could only lose a position.
    hash: u64,
}

pub(super) struct PullSearch<'a> {
    room: &'a Board,
    exits: Exits,
    metric: Metric,
    seen: HashSet<u64, FixedState>,
    layer: Vec<PulledPosition>,
    /// Whether no layer has been cut, so that depths are optima.
    pub(super) is_exact: bool,
}

fn box_hash(cell: u16) -> u64 {
    Random::new(cell.into()).next()
}

impl PulledPosition {
    fn key(&self) -> u64 {
        self.hash ^ box_hash(self.player).rotate_left(1)
    }

    /// The best position has the least. The key breaks ties, so any sort gives one order.
    fn rank(&self) -> impl Ord + use<> {
        Reverse((self.off_goal, self.box_changes, self.pulls, self.key()))
    }
}

impl<'a> PullSearch<'a> {
    pub(super) fn new(room: &'a Board, metric: Metric) -> Self {
        let mut boxes = [0; MAX_BOXES];
        boxes.iter_mut().zip(room.boxes()).for_each(|(place, &cell)| *place = cell as u16);
        let hash = room.boxes().iter().fold(0, |hash, &cell| hash ^ box_hash(cell as u16));
        let solved = |cell: usize| PulledPosition {
            boxes,
            player: cell as u16,
            last_pulled: None,
            box_changes: 0,
            pulls: 0,
            off_goal: 0,
            hash,
        };
        let free = (0..room.size().area()).filter(|&cell| room.terrain()[cell] == Terrain::Floor);
        let layer: Vec<PulledPosition> = free.map(solved).collect();
        let seen = layer.iter().map(PulledPosition::key).collect();
        Self { room, exits: Exits::of(room), metric, seen, layer, is_exact: true }
    }

    /// The best position of this layer that has no box on a goal.
    pub(super) fn best(&self) -> Option<PulledPosition> {
        let best = self.layer.iter().copied().min_by_key(PulledPosition::rank);
        best.filter(|candidate| usize::from(candidate.off_goal) == self.room.boxes().len())
    }

    /// Moves on to the next layer, and says whether there is one.
    pub(super) fn deepen(&mut self, context: &mut GeneratorContext) -> Result<bool, Stop> {
        let mut next = Vec::new();
        for candidate in std::mem::take(&mut self.layer) {
            for way in Direction::ALL {
                let walked = self.walked(candidate, way);
                let pulled = walked.and_then(|walked| self.pulled(walked, candidate.player, way));
                let steps = [walked.filter(|_| self.metric == Metric::Moves), pulled];
                next.extend(steps.into_iter().flatten().filter(|step| self.seen.insert(step.key())));
            }
        }
        // Where only pushes count, a walk stays in its layer.
        let mut walked_from = 0;
        while let Some(&candidate) = next.get(walked_from).filter(|_| self.metric == Metric::Pushes) {
            context.meter.spend(1)?;
            let walks = Direction::ALL.map(|way| self.walked(candidate, way));
            next.extend(walks.into_iter().flatten().filter(|step| self.seen.insert(step.key())));
            walked_from += 1;
        }
        context.meter.spend(next.len() as u64)?;
        let widest = if self.metric == Metric::Moves { WIDEST_LAYER } else { 3 * WIDEST_LAYER };
        if next.len() > widest {
            next.order_by_cached_key(PulledPosition::rank);
            next.truncate(widest);
            self.is_exact = false;
        }
        self.layer = next;
        Ok(!self.layer.is_empty())
    }

    fn box_on(&self, candidate: &PulledPosition, cell: u16) -> Option<usize> {
        candidate.boxes[..self.room.boxes().len()].iter().position(|&own| own == cell)
    }

    fn walked(&self, candidate: PulledPosition, way: Direction) -> Option<PulledPosition> {
        let player = self.exits.next(candidate.player, way)?;
        self.box_on(&candidate, player).is_none().then_some(PulledPosition { player, ..candidate })
    }

    /// `walked`, with the box that stood behind the player drawn onto the cell just `left`.
    fn pulled(&self, mut walked: PulledPosition, left: u16, way: Direction) -> Option<PulledPosition> {
        let behind = self.exits.next(left, way.opposite())?;
        let place = self.box_on(&walked, behind)?;
        let is_goal = |cell: u16| u8::from(self.room.terrain()[usize::from(cell)] == Terrain::Goal);
        walked.boxes[place] = left;
        walked.hash ^= box_hash(behind) ^ box_hash(left);
        walked.off_goal = walked.off_goal + is_goal(behind) - is_goal(left);
        walked.box_changes += u16::from(walked.last_pulled.replace(place as u8) != Some(place as u8));
        walked.pulls += 1;
        Some(walked)
    }
}
