//! Best-first search that the caller drives one expansion at a time: A*, uniform-cost and greedy search.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Node, ROOT, Reached};
use crate::base::Stop;
use crate::games::puzzle::{Space, Step};

/// What the frontier is ordered by.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Priority {
    Estimate,
    CostPlusEstimate,
}

/// Estimates a new state, given also its parent and the parent's estimate. Infinity discards the state.
type Estimate<'e> = dyn FnMut(&[u16], (&[u16], f64)) -> f64 + 'e;

/// An estimate of ours as one of a student's would be.
pub(crate) fn as_float(estimate: Option<u64>) -> f64 {
    estimate.map_or(f64::INFINITY, |estimate| estimate as f64)
}

#[derive(Clone, Copy, Default)]
struct Status {
    cost: u64,
    estimate: f64,
    /// A node is on the frontier once for each time that it became cheaper, and only the first to come off counts.
    is_waiting: bool,
    was_expanded: bool,
}

/// Ties go to the lower estimate, then to the older state.
///
/// A* reopens a state when it finds a cheaper way there, so it is optimal under any admissible
/// heuristic, consistent or not.
pub(crate) struct BestFirst<'a> {
    space: &'a dyn Space,
    priority: Priority,
    pub(crate) reached: Reached,
    nodes: Vec<Status>,
    /// The bits of f and of h, which order as the numbers do since none is negative, and then the node.
    frontier: BinaryHeap<Reverse<u128>>,
    /// How many distinct states have been expanded.
    pub(crate) expanded: u64,
    /// Room for a state, its child and its actions, so that no expansion allocates.
    scratch: (Vec<u16>, Vec<u16>, Vec<Step>),
}

impl<'a> BestFirst<'a> {
    pub(crate) fn new(space: &'a dyn Space, priority: Priority, start: &[u16], estimate: f64) -> Self {
        let (reached, nodes, frontier) =
            (Reached::new(space, start), vec![Status { estimate, ..Status::default() }], BinaryHeap::new());
        let scratch = (start.to_vec(), start.to_vec(), Vec::new());
        let mut search = Self { space, priority, reached, nodes, frontier, expanded: 0, scratch };
        search.push(ROOT);
        search
    }

    pub(crate) fn a_star(space: &'a dyn Space, start: &[u16], estimate: f64) -> Self {
        Self::new(space, Priority::CostPlusEstimate, start, estimate)
    }

    fn push(&mut self, node: Node) {
        let Status { cost, estimate, .. } = self.nodes[node as usize];
        let estimate = if estimate > 0.0 { estimate } else { 0.0 };
        let total = if self.priority == Priority::Estimate { estimate } else { cost as f64 + estimate };
        if estimate.is_finite() {
            let tie = u64::from((estimate as f32).to_bits()) << 32 | u64::from(node);
            self.frontier.push(Reverse(u128::from(total.to_bits()) << 64 | u128::from(tie)));
            self.nodes[node as usize].is_waiting = true;
        }
    }

    /// The next node, and its priority.
    pub(crate) fn pop(&mut self) -> Option<(Node, f64)> {
        loop {
            let Reverse(entry) = self.frontier.pop()?;
            if std::mem::take(&mut self.nodes[entry as Node as usize].is_waiting) {
                return Some((entry as Node, f64::from_bits((entry >> 64) as u64)));
            }
        }
    }

    pub(crate) fn is_goal(&self, node: Node) -> bool {
        self.space.is_goal(self.reached.state(node))
    }

    pub(crate) fn stored(&self) -> usize {
        self.nodes.len()
    }

    pub(super) fn waiting(&self) -> usize {
        self.frontier.len()
    }

    /// `estimate` is asked once for each new state.
    pub(crate) fn expand(&mut self, node: Node, estimate: &mut Estimate<'_>) {
        // Its callers stop long before the nodes' numbers run out, which is all that could fail here.
        let _ = self.expand_watched(node, estimate, |_, _| Ok(()));
    }

    /// `watch` is told after each successor whether it was kept. Its error ends the search for good.
    pub(super) fn expand_watched(
        &mut self,
        node: Node,
        estimate: &mut Estimate<'_>,
        mut watch: impl FnMut(&Self, bool) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let (mut state, mut child, mut actions) = std::mem::take(&mut self.scratch);
        state.copy_from_slice(self.reached.state(node));
        let Status { cost: base, estimate: own, .. } = self.nodes[node as usize];
        self.expanded += u64::from(!std::mem::replace(&mut self.nodes[node as usize].was_expanded, true));
        actions.clear();
        self.space.actions(&state, &mut actions);
        for &action in &actions {
            child.copy_from_slice(&state);
            let cost = base + self.space.apply(&mut child, action);
            let (next, is_new) = self.reached.enter(&child, (node, action))?;
            if is_new {
                self.nodes.push(Status { estimate: estimate(&child, (&state, own)), ..Status::default() });
            }
            let known = &mut self.nodes[next as usize].cost;
            if is_new || (self.priority == Priority::CostPlusEstimate && cost < *known) {
                (*known, self.reached.links[next as usize]) = (cost, (node, action));
                self.push(next);
            }
            watch(self, self.nodes[next as usize].estimate.is_finite())?;
        }
        self.scratch = (state, child, actions);
        Ok(())
    }
}
