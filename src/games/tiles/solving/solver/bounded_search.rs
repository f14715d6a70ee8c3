//! Cost-bounded search: what IDA* and the oracle ask of every heuristic, and when it must stop.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::automaton::Automaton;
use crate::base::{Direction, Meter, Stop};
use crate::games::tiles::board::{Board, blank_cell};

/// Moves of the blank.
pub(super) type Moves = Vec<Direction>;

/// A plan and its cost. The least one is the first of the cheapest, in the order of [`Direction::ALL`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Solution {
    pub(super) cost: u64,
    pub(super) moves: Moves,
}

impl Solution {
    /// `None` unless `moves` solve the board.
    pub(super) fn of(board: &Board, moves: Moves) -> Option<Self> {
        let (tiles, cost) = play(board, moves.iter().copied())?;
        (tiles == board.goal()).then_some(Self { cost, moves })
    }
}

/// The tiles after `moves` from the start, and what the moves cost. `None` if one is illegal.
pub(super) fn play(board: &Board, moves: impl Iterator<Item = Direction>) -> Option<(Vec<u16>, u64)> {
    let (mut tiles, mut blank, mut cost) = (board.start().to_vec(), blank_cell(board.start()), 0);
    for direction in moves {
        let next = board.size().neighbour(blank, direction)?;
        cost += u64::from(board.weight(tiles[next]));
        tiles.swap(std::mem::replace(&mut blank, next), next);
    }
    Some((tiles, cost))
}

/// The costs that one search looks for, ends included. Without weights the two are always equal.
#[derive(Clone, Copy, Debug)]
pub(super) struct CostRange {
    /// The position is known to have no cheaper plan, so a plan of this cost ends the search.
    pub(super) least: u64,
    pub(super) most: u64,
}

impl CostRange {
    pub(super) fn exactly(cost: u64) -> Self {
        Self { least: cost, most: cost }
    }
}

/// One position, with a lower bound on the cost left from it and from all that follow it.
pub(super) trait BoundedSearch: Send + Sync {
    /// A lower bound on the position's optimum, and of the same parity.
    fn estimate(&self) -> u64;

    /// Roughly what one node costs, in nanoseconds, for weighing search against table building.
    fn node_cost(&self) -> u64;

    /// The least [`Solution`] within `costs` that starts with `prefix` and that `automaton` allows.
    ///
    /// Both ends of `costs` must have the parity of the estimate.
    fn search(
        &self,
        prefix: &[Direction],
        costs: CostRange,
        automaton: &Automaton,
        stop: &mut StopCheck,
    ) -> Result<Option<Solution>, Stop>;

    /// The position as the first layer of a beam search.
    fn frontier(&self) -> Box<dyn Frontier + '_>;
}

/// The node counts at which a search stops although its budget lasts.
#[derive(Clone, Copy)]
pub(super) struct NodeLimits {
    /// Past this, a search that has stayed far from the goal is given up.
    pub(super) while_far: u64,
    /// The cost left that counts as far.
    pub(super) far: u64,
    /// Past this, stronger tables are worth building before the search goes on.
    pub(super) before_upgrade: u64,
}

impl NodeLimits {
    pub(super) const NONE: Self = Self { while_far: u64::MAX, far: 0, before_upgrade: u64::MAX };

    /// What remains of the limits after `nodes`.
    pub(super) fn after(self, nodes: u64) -> Self {
        let (while_far, before_upgrade) = [self.while_far, self.before_upgrade].map(|n| n.saturating_sub(nodes)).into();
        Self { while_far, before_upgrade, ..self }
    }
}

/// Counts one thread's nodes, and checks every reason to stop.
pub(super) struct StopCheck<'a> {
    pub(super) meter: Meter,
    /// The least cost that was left at any node: how near the search has come to the goal.
    pub(super) closest: u64,
    pub(super) limits: NodeLimits,
    /// The last subtree that is still needed, and the subtree that this thread is in.
    pub(super) subtrees: Option<(&'a AtomicUsize, usize)>,
}

impl StopCheck<'_> {
    pub(super) fn new(meter: Meter) -> Self {
        Self { meter, closest: u64::MAX, limits: NodeLimits::NONE, subtrees: None }
    }

    /// Charges for `nodes` from which `cost_left` remains.
    #[inline]
    pub(super) fn spend(&mut self, nodes: u64, cost_left: u64) -> Result<(), Stop> {
        self.closest = self.closest.min(cost_left);
        self.meter.spend(nodes)?;
        if self.is_hopeless() || self.wants_upgrade() || self.is_cancelled() { Err(Stop::Nodes) } else { Ok(()) }
    }

    #[inline]
    pub(super) fn is_cancelled(&self) -> bool {
        self.subtrees.is_some_and(|(last_needed, mine)| last_needed.load(Ordering::Relaxed) < mine)
    }

    #[inline]
    pub(super) fn wants_upgrade(&self) -> bool {
        self.meter.spent() > self.limits.before_upgrade
    }

    #[inline]
    fn is_hopeless(&self) -> bool {
        self.meter.spent() > self.limits.while_far && self.closest > self.limits.far
    }
}

/// The positions of a beam at one depth.
pub(super) trait Frontier {
    /// The memory that one position takes, with its children.
    fn node_bytes(&self) -> usize;

    /// Lists the children through which a plan might cost `most` or less.
    fn expand(&mut self, most: u64, children: &mut Vec<Child>);

    /// Goes one move deeper, to those of the `children` just listed whose indices are `kept`.
    fn keep(&mut self, children: &[Child], kept: &[u32]);
}

#[derive(Clone, Copy)]
pub(super) struct Child {
    /// Less is more promising.
    pub(super) rank: u64,
    /// Hashes that collide only hide a position from the beam.
    pub(super) hash: u64,
    /// Its index in the frontier.
    pub(super) parent: u32,
    pub(super) direction: Direction,
    pub(super) is_goal: bool,
}
