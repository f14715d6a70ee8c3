//! A search of some of a position's boxes, which proves it dead if even those cannot be cleared.
//!
//! Deleting boxes never makes a level harder, so the caller may delete any after each step.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::super::basics::{Cell, Cells, Floor, KeyMap, KeySet, SIDES, Work};
use super::problem::Problem;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    Dead,
    Open,
    /// The search gave up. Its caller counts how often the subset comes up.
    Unknown {
        visits: u32,
    },
}

#[derive(Clone, Copy)]
pub(super) struct Subset<const N: usize> {
    pub(super) boxes: Cells<N>,
    pub(super) region: Cells<N>,
    /// The targets that were empty at first and have been shut off since, so that no deleted box can be on them.
    unfilled: Cells<N>,
    pub(super) key: u64,
    parent: usize,
}

impl<const N: usize> Subset<N> {
    /// `None` if these boxes need no further move.
    pub(super) fn new(problem: &Problem<N>, boxes: Cells<N>, region: Cells<N>, unfilled: Cells<N>) -> Option<Self> {
        let is_finished = unfilled.is_empty() && problem.is_solved(boxes, problem.targets, &region);
        let key = || boxes.fingerprint(unfilled.fingerprint(region.first().unwrap_or(0) as u64));
        (!is_finished).then(|| Self { boxes, region, unfilled, key: key(), parent: 0 })
    }
}

#[derive(Default)]
pub(super) struct SubsetSearch<const N: usize> {
    pub(super) verdicts: KeyMap<Verdict>,
    /// Those of the last search, with its root first.
    pub(super) reached: Vec<Subset<N>>,
    seen: KeySet,
    queue: BinaryHeap<Reverse<(usize, usize)>>,
}

impl<const N: usize> SubsetSearch<N> {
    pub(super) fn bytes(&self) -> usize {
        self.verdicts.capacity() * 20 + self.reached.capacity() * (size_of::<Subset<N>>() + 32)
    }

    /// Greedy best-first search, for the fewest boxes and then the largest region. `None` if a limit ends it.
    ///
    /// `reduce` is given boxes, unfilled targets and the player, and deletes boxes.
    pub(super) fn run(
        &mut self,
        (floor, problem): (&Floor<N>, &Problem<N>),
        root: Subset<N>,
        (expansions, nodes): (u32, u64),
        mut reduce: impl FnMut(Cells<N>, Cells<N>, Cell, &mut Work) -> Option<Subset<N>>,
        work: &mut Work,
    ) -> Option<Verdict> {
        self.reached.clear();
        self.seen.clear();
        self.queue.clear();
        self.reached.push(root);
        self.seen.insert(root.key);
        self.queue.push(Reverse((0, 0)));
        let end = work.nodes().saturating_add(nodes);
        for _ in 0..expansions {
            let Some(Reverse((_, mut at))) = self.queue.pop() else {
                self.verdicts.extend(self.reached.iter().map(|subset| (subset.key, Verdict::Dead)));
                return Some(Verdict::Dead);
            };
            if self.expand(floor, problem, at, &mut reduce, work) {
                while at != 0 {
                    self.verdicts.insert(self.reached[at].key, Verdict::Open);
                    at = self.reached[at].parent;
                }
                return Some(Verdict::Open);
            }
            (work.nodes() < end).then_some(())?;
        }
        None
    }

    /// Queues the successors, and tells whether one of them is open.
    fn expand(
        &mut self,
        floor: &Floor<N>,
        problem: &Problem<N>,
        parent: usize,
        mut reduce: impl FnMut(Cells<N>, Cells<N>, Cell, &mut Work) -> Option<Subset<N>>,
        work: &mut Work,
    ) -> bool {
        let Subset { boxes, region, unfilled, .. } = self.reached[parent];
        for side in SIDES {
            for from in (boxes & floor.movable(problem.motion, side, region, problem.live - boxes)).iter() {
                work.add_floods::<N>(3);
                let (to, player_side) = (floor.step(from, side), problem.motion.player_side(side));
                let boxes = boxes.moved(from, to);
                if problem.live_sides[to] >> player_side & 1 == 0
                    || floor.freezes(problem.motion, &boxes, to, &problem.live, &problem.targets)
                {
                    continue;
                }
                let Some(subset) = reduce(boxes, unfilled, floor.step(to, player_side), work) else { return true };
                match self.seen.insert(subset.key).then(|| self.verdicts.get(&subset.key)) {
                    Some(Some(Verdict::Open)) => return true,
                    Some(Some(Verdict::Dead)) | None => {}
                    Some(_) => {
                        let size = subset.boxes.len() * Cells::<N>::CAPACITY + (floor.cells - subset.region).len();
                        self.queue.push(Reverse((size, self.reached.len())));
                        self.reached.push(Subset { parent, ..subset });
                    }
                }
            }
        }
        false
    }
}
