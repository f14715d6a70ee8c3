//! Depth-first branch and bound, one node at a time, under any heuristic that follows single moves.
//!
//! Moves are tried in order and only a cheaper plan replaces one that was found, so the result is
//! the first of the cheapest plans.

use super::automaton::{Automaton, State};
use super::bounded_search::{BoundedSearch, Child, CostRange, Frontier, Solution, StopCheck};
use crate::base::{Direction, Stop};

/// A position that keeps a lower bound up to date as tiles slide. The bound is 0 only at the goal.
pub(super) trait IncrementalHeuristic: Clone + Send + Sync {
    type Undo;
    /// Whether moves may differ in cost.
    const IS_WEIGHTED: bool;
    /// See [`BoundedSearch::node_cost`].
    const NODE_COST: u64;

    fn estimate(&self) -> u64;

    /// Makes a move, if it is legal and its cost plus the new estimate is at most `allowed`.
    /// Returns that cost.
    fn slide(&mut self, direction: Direction, allowed: u64) -> Option<(u64, Self::Undo)>;

    fn undo(&mut self, direction: Direction, undo: &Self::Undo);

    /// What the move just made changes in a Zobrist hash of the position.
    fn hash_change(&self, direction: Direction) -> u64;

    /// How many nodes of a budget one move is charged.
    fn nodes_per_move(&self) -> u64 {
        1
    }

    /// The memory that a clone takes.
    fn bytes(&self) -> usize {
        size_of::<Self>()
    }
}

pub(super) struct DepthFirst<H>(pub(super) H);

/// A move on the current path, with what held before it.
struct Frame<Undo> {
    direction: Direction,
    state: State,
    spent: u64,
    undo: Undo,
}

impl<H: IncrementalHeuristic> BoundedSearch for DepthFirst<H> {
    fn estimate(&self) -> u64 {
        self.0.estimate()
    }

    fn node_cost(&self) -> u64 {
        H::NODE_COST
    }

    fn search(
        &self,
        prefix: &[Direction],
        CostRange { least, mut most }: CostRange,
        automaton: &Automaton,
        stop: &mut StopCheck,
    ) -> Result<Option<Solution>, Stop> {
        if self.estimate() > most {
            return Ok(None);
        }
        let (mut position, nodes_per_move) = (self.0.clone(), self.0.nodes_per_move());
        let mut path: Vec<Frame<H::Undo>> = Vec::new();
        let (mut state, mut spent, mut tried, mut found) = (Automaton::START, 0, 0, None);
        loop {
            if position.estimate() == 0 {
                found = Some(Solution { cost: spent, moves: path.iter().map(|frame| frame.direction).collect() });
                if spent <= least {
                    return Ok(found);
                }
                most = spent - 1;
            }
            let choices = match prefix.get(path.len()) {
                Some(forced) if tried == 0 => std::slice::from_ref(forced),
                Some(_) => &[],
                None => &Direction::ALL[tried..],
            };
            let allowed = most.saturating_sub(spent);
            let step = choices.iter().find_map(|&direction| {
                let next = automaton.after(state, direction)?;
                Some((direction, next, position.slide(direction, allowed)?))
            });
            if let Some((direction, next, (cost, undo))) = step {
                stop.spend(nodes_per_move, allowed - cost)?;
                path.push(Frame { direction, state, spent, undo });
                (state, spent, tried) = (next, spent + cost, 0);
            } else if let Some(frame) = path.pop() {
                position.undo(frame.direction, &frame.undo);
                (state, spent, tried) = (frame.state, frame.spent, frame.direction as usize + 1);
            } else {
                return Ok(found);
            }
        }
    }

    fn frontier(&self) -> Box<dyn Frontier + '_> {
        Box::new(vec![BeamNode { position: self.0.clone(), spent: 0, hash: 0 }])
    }
}

#[derive(Clone)]
struct BeamNode<H> {
    position: H,
    spent: u64,
    hash: u64,
}

impl<H: IncrementalHeuristic> Frontier for Vec<BeamNode<H>> {
    fn node_bytes(&self) -> usize {
        self.first().map_or(0, |node| 2 * (node.position.bytes() + size_of_val(node)))
    }

    fn expand(&mut self, most: u64, children: &mut Vec<Child>) {
        for (parent, BeamNode { position, spent, hash }) in (0..).zip(self) {
            for direction in Direction::ALL {
                let Some((cost, undo)) = position.slide(direction, most.saturating_sub(*spent)) else { continue };
                let estimate = position.estimate();
                // Ranked by cost plus estimate, a beam would fill with moves of the cheapest tiles.
                let rank = if H::IS_WEIGHTED { *spent + cost + 2 * estimate } else { estimate };
                let hash = *hash ^ position.hash_change(direction);
                children.push(Child { rank, hash, parent, direction, is_goal: estimate == 0 });
                position.undo(direction, &undo);
            }
        }
    }

    fn keep(&mut self, children: &[Child], kept: &[u32]) {
        let next = kept.iter().map(|&index| {
            let Child { hash, parent, direction, .. } = children[index as usize];
            let mut node = self[parent as usize].clone();
            node.spent += node.position.slide(direction, u64::MAX).map_or(0, |(cost, _)| cost);
            BeamNode { hash, ..node }
        });
        *self = next.collect();
    }
}
