//! IDA* with pattern learning, on a relaxation in which boxes vanish.
//!
//! Removing a box never adds to the excess that the others need. The search removes each box as
//! soon as it could be pushed to a goal, or pulled to a start, without excess. That skips all the
//! orders in which boxes cross open floor, and leaves a true lower bound.
//!
//! When a position proves to need more excess than was known, boxes are taken away for as long as
//! that stays so. The rest is stored as a penalty, which cuts off every position that contains it.
//!
//! The search ends because each push either costs excess or lowers a potential. It is sound for
//! pushes only, since it merges the cells of the player's region and prunes by PI-corrals.

use std::collections::HashMap;

use foldhash::fast::FixedState;

use super::super::basics::{Cells, Push};
use super::graph::{Graph, Key, Placement};
use super::penalties::Penalties;
use super::reduced_costs::{ENDLESS, Excess};
use crate::base::Sorting;

/// The transposition table is only a cache, and is emptied at this size.
const MAX_POSITIONS: usize = 1_800_000;

/// The search recurses once for each step, in frames that grow with the bitboards. This much fits a small stack.
const MAX_DEPTH_TIMES_WORDS: usize = 4000;

/// The nodes of a probe that tries to do without one box. The second pass has fewer boxes left.
const SHRINKING_PROBES: [u64; 2] = [50, 300];
/// How many probes try to raise a new penalty, and the nodes of each.
const RAISING_PROBES: usize = 4;
const RAISING_PROBE: u64 = 100;

/// The nodes of the turn or of the probe have run out.
pub(super) struct Paused;

/// Whether a position can be finished within a limit on its excess.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fit {
    /// It can, and a finish of the relaxed level starts with this step, if it needs one.
    Within(Option<Push>),
    /// It needs at least this much, which is above the limit.
    Needs(Excess),
}

#[derive(Clone, Copy)]
struct Known {
    needs: Excess,
    enough: Excess,
    /// The first step of a finish with that much.
    step: Option<(u16, u8)>,
}

pub(super) struct Relaxation<const N: usize> {
    pub(super) graph: Graph<N>,
    penalties: Penalties<N>,
    known: HashMap<Key<N>, Known, FixedState>,
    /// The reading of [`Graph::nodes`] at which the search pauses.
    pause: u64,
    depth: usize,
    /// A probe learns nothing, or each failure would set off a cascade of probes.
    is_probing: bool,
}

impl<const N: usize> Relaxation<N> {
    pub(super) fn new(graph: Graph<N>) -> Self {
        Self { graph, penalties: Penalties::new(), known: HashMap::default(), pause: 0, depth: 0, is_probing: false }
    }

    pub(super) fn bytes(&self) -> usize {
        // A table that is growing holds both its old and its new slots.
        self.penalties.bytes() + 2 * self.known.capacity() * size_of::<(Key<N>, Known)>()
    }

    /// Lets the search go on for about `nodes` before it pauses.
    pub(super) fn allow(&mut self, nodes: u64) {
        self.pause = self.graph.nodes() + nodes;
    }

    /// What was proved before a pause is kept, so asking again goes on from there.
    pub(super) fn fit(&mut self, at: &Placement<N>, limit: Excess) -> Result<Fit, Paused> {
        if self.graph.nodes() > self.pause || self.depth * N > MAX_DEPTH_TIMES_WORDS {
            return Err(Paused);
        }
        let penalty = self.penalties.total(&self.graph, at);
        if penalty > limit {
            return Ok(Fit::Needs(penalty));
        }
        let relaxed = self.graph.relaxed(*at);
        if relaxed.boxes.is_empty() {
            return Ok(Fit::Within(None));
        }
        self.graph.charge(1, 200);
        let mut known =
            self.known.get(&relaxed.key()).copied().unwrap_or(Known { needs: 0, enough: ENDLESS, step: None });
        let at = &relaxed;
        // No penalty has a box that could be removed, so the same ones hold after the removals.
        let mut explained = penalty;
        while known.enough > limit {
            known.needs = known.needs.max(explained);
            if known.needs > limit {
                return Ok(Fit::Needs(known.needs));
            }
            // The limit rises in the smallest steps, so that each failure has one cause to learn.
            let tried = if self.is_probing { limit } else { known.needs };
            let revision = self.penalties.revision;
            self.depth += 1;
            let fit = self.expand(at, tried);
            self.depth -= 1;
            match fit? {
                Fit::Within(step) => {
                    (known.enough, known.step) = (tried, step.map(|it| (it.from as u16, it.side as u8)))
                }
                Fit::Needs(needs) => {
                    known.needs = needs;
                    if revision != self.penalties.revision {
                        explained = self.penalties.total(&self.graph, at);
                    }
                    if !self.is_probing && explained <= tried {
                        self.learn(at, tried - explained, needs);
                        explained = self.penalties.total(&self.graph, at);
                    }
                }
            }
            if self.known.len() == MAX_POSITIONS {
                self.known.clear();
            }
            self.known.insert(at.key(), known);
        }
        Ok(Fit::Within(known.step.map(|(from, side)| Push { from: from.into(), side: side.into() })))
    }

    fn expand(&mut self, at: &Placement<N>, limit: Excess) -> Result<Fit, Paused> {
        let (graph, mut least) = (&self.graph, self.graph.endings(at));
        if least <= limit {
            return Ok(Fit::Within(None));
        }
        let mut pushes = graph.steps(at);
        // The box that has just moved goes first.
        pushes
            .order_by_key(|&push| (graph.costs.of(push), !graph.floor.are_neighbours(at.player, push.from), push.from));
        for push in pushes {
            let (cost, revision) = (self.graph.costs.of(push), self.penalties.revision);
            let Some(left) = limit.checked_sub(cost) else { return Ok(Fit::Needs(least.min(cost))) };
            let Fit::Needs(needs) = self.fit(&self.graph.after(at, push), left)? else {
                return Ok(Fit::Within(Some(push)));
            };
            least = least.min(needs.saturating_add(cost));
            // What was learned below may hold here already.
            if revision != self.penalties.revision {
                let needs = self.penalties.total(&self.graph, at);
                if needs > limit {
                    return Ok(Fit::Needs(needs));
                }
            }
        }
        Ok(Fit::Needs(least))
    }

    /// Stores a small part of `at` that needs more than `margin` above what its penalties say.
    fn learn(&mut self, at: &Placement<N>, margin: Excess, mut needs: Excess) {
        let mut part = *at;
        let mut needed = Cells::<N>::EMPTY;
        let floor = &self.graph.floor;
        let layers = floor.layers(Cells::EMPTY.with(at.player), floor.cells);
        let order: Vec<_> = layers.flat_map(|layer| (layer & at.boxes).iter()).take(at.boxes.len()).collect();
        self.graph.charge(N, 100);
        for nodes in SHRINKING_PROBES {
            for &cell in order.iter().rev() {
                if !part.boxes.has(cell) || needed.has(cell) {
                    continue;
                }
                let smaller = self.graph.relaxed(self.graph.without(&part, cell));
                let limit = self.penalties.total(&self.graph, &smaller).saturating_add(margin);
                match self.probe(&smaller, limit, nodes) {
                    Ok(Fit::Needs(more)) => (part, needs) = (smaller, more),
                    Ok(Fit::Within(_)) => needed.insert(cell),
                    Err(Paused) => {}
                }
            }
        }
        // Many such parts are deadlocks, which would otherwise be learned once for each limit.
        for _ in 0..RAISING_PROBES {
            let Ok(Fit::Needs(more)) = self.probe(&part, needs, RAISING_PROBE) else { break };
            needs = more;
        }
        self.penalties.add(&part, needs);
    }

    fn probe(&mut self, at: &Placement<N>, limit: Excess, nodes: u64) -> Result<Fit, Paused> {
        let pause = std::mem::replace(&mut self.pause, self.graph.nodes() + nodes);
        self.is_probing = true;
        let fit = self.fit(at, limit.min(ENDLESS - 1));
        (self.pause, self.is_probing) = (pause, false);
        fit
    }
}
