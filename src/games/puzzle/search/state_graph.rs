//! The part of a state space that has been explored, and distances within it.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::{Node, Reached};
use crate::games::puzzle::{Space, Step};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Edge {
    pub(crate) to: Node,
    pub(crate) from: Node,
    pub(crate) step: Step,
    pub(crate) cost: u64,
}

/// Every state in it can be reached from the start, so a heuristic must be right on each.
pub(crate) struct StateGraph {
    pub(crate) states: Reached,
    pub(crate) edges: Vec<Edge>,
    /// Whether all of a state's edges are there.
    pub(crate) is_expanded: Vec<bool>,
}

impl StateGraph {
    pub(crate) fn new(space: &dyn Space) -> Self {
        Self { states: Reached::new(space, &space.start()), edges: Vec::new(), is_expanded: vec![false] }
    }

    pub(crate) fn len(&self) -> usize {
        self.is_expanded.len()
    }

    pub(crate) fn nodes(&self) -> std::ops::Range<Node> {
        0..self.len() as Node
    }

    /// Adds the edges from a state whose steps are `wanted`, and returns where they lead.
    fn add_edges(&mut self, space: &dyn Space, from: Node, wanted: impl Fn(Step) -> bool) -> Vec<Node> {
        let (state, mut children) = (self.states.state(from).to_vec(), Vec::new());
        space.successors(&state, &mut |step, child, cost| {
            if wanted(step)
                && let Ok((to, _)) = self.states.enter(child, (from, step))
            {
                self.edges.push(Edge { to, from, step, cost });
                children.push(to);
            }
        });
        self.is_expanded.resize(self.states.links.len(), false);
        children
    }

    /// Adds the states along legal `steps`, and returns them with `from` first.
    pub(crate) fn follow(&mut self, space: &dyn Space, from: Node, steps: &[Step]) -> Vec<Node> {
        let mut path = vec![from];
        for &step in steps {
            let Some(&next) = self.add_edges(space, path[path.len() - 1], |own| own == step).first() else { break };
            path.push(next);
        }
        path
    }

    /// Breadth-first search from `sources`, until the graph has over `most` states. Says whether it ran out first.
    pub(crate) fn explore(&mut self, space: &dyn Space, sources: &[Node], most: usize) -> bool {
        let mut queue: VecDeque<Node> = sources.iter().copied().collect();
        while let Some(node) = queue.pop_front() {
            if self.len() > most {
                return false;
            }
            if !std::mem::replace(&mut self.is_expanded[node as usize], true) {
                let children = self.add_edges(space, node, |_| true).into_iter();
                queue.extend(children.filter(|&child| !self.is_expanded[child as usize]));
            }
        }
        true
    }

    /// Drops the edges that were added twice.
    pub(crate) fn finish(&mut self) {
        self.edges.sort_unstable();
        self.edges.dedup();
    }

    /// Dijkstra's algorithm backwards, from the states that `seed` gives a distance, along the `usable` edges.
    pub(crate) fn distances(
        &self,
        seed: &mut dyn FnMut(Node) -> Option<u64>,
        usable: &dyn Fn(&Edge) -> bool,
    ) -> Vec<Option<u64>> {
        let mut distances: Vec<Option<u64>> = self.nodes().map(seed).collect();
        let seeded = self.nodes().filter_map(|node| Some(Reverse((distances[node as usize]?, node))));
        let mut frontier: BinaryHeap<_> = seeded.collect();
        // A counting sort, after which the edges into a node are `incoming[first_edges[node]..first_edges[node + 1]]`.
        let mut first_edges = vec![0; self.len() + 1];
        self.edges.iter().for_each(|edge| first_edges[edge.to as usize] += 1);
        (0..self.len()).for_each(|node| first_edges[node + 1] += first_edges[node]);
        let mut incoming = vec![0_u32; self.edges.len()];
        for (place, edge) in (0..).zip(&self.edges) {
            first_edges[edge.to as usize] -= 1;
            incoming[first_edges[edge.to as usize]] = place;
        }
        while let Some(Reverse((distance, node))) = frontier.pop() {
            let node = node as usize;
            if distances[node] != Some(distance) {
                continue;
            }
            let edges = incoming[first_edges[node]..first_edges[node + 1]].iter().map(|&at| &self.edges[at as usize]);
            for edge in edges.filter(|edge| usable(edge)) {
                let known = &mut distances[edge.from as usize];
                if known.is_none_or(|known| distance + edge.cost < known) {
                    *known = Some(distance + edge.cost);
                    frontier.push(Reverse((distance + edge.cost, edge.from)));
                }
            }
        }
        distances
    }
}
