//! The states that a graph search has reached, and the way to each.

use crate::base::Stop;
use crate::games::puzzle::{Space, Step, unpack_number};

pub(crate) type Node = u32;

pub(crate) const ROOT: Node = 0;
const VACANT: Node = Node::MAX;

/// A node's parent, and the action from there.
pub(crate) type Link = (Node, Step);

/// States lie end to end in one vector, which a `HashMap` could only do with an allocation each.
pub(crate) struct Reached {
    width: usize,
    states: Vec<u16>,
    /// The root has none that counts.
    pub(crate) links: Vec<Link>,
    /// Open addressing, at most half full; or a slot for each state, if they are numbered.
    slots: Vec<Node>,
    is_numbered: bool,
}

impl Reached {
    pub(crate) fn new(space: &dyn Space, start: &[u16]) -> Self {
        let (links, is_numbered) = (vec![(ROOT, Step::JUMP)], space.numbered_states().is_some());
        let mut reached = Self { width: start.len(), states: start.to_vec(), links, slots: Vec::new(), is_numbered };
        reached.reindex(space.numbered_states().unwrap_or(64));
        reached
    }

    pub(crate) fn state(&self, node: Node) -> &[u16] {
        &self.states[node as usize * self.width..][..self.width]
    }

    pub(crate) fn find(&self, state: &[u16]) -> Option<Node> {
        Some(self.slots[self.slot_of(state)]).filter(|&node| node != VACANT)
    }

    /// The node of `state`, and whether it is new. An old node keeps its link.
    pub(crate) fn enter(&mut self, state: &[u16], link: Link) -> Result<(Node, bool), Stop> {
        let slot = self.slot_of(state);
        if self.slots[slot] != VACANT {
            return Ok((self.slots[slot], false));
        }
        let node = Node::try_from(self.links.len()).ok().filter(|&node| node != VACANT);
        let node = node.ok_or(Stop::Memory)?;
        self.slots[slot] = node;
        self.states.extend_from_slice(state);
        self.links.push(link);
        if !self.is_numbered && 2 * self.links.len() > self.slots.len() {
            self.reindex(2 * self.slots.len());
        }
        Ok((node, true))
    }

    pub(crate) fn actions_to(&self, node: Node) -> Vec<Step> {
        let from = |node: Node| (node != ROOT).then(|| self.links[node as usize]);
        let way_back = std::iter::successors(from(node), |&(parent, _)| from(parent));
        let mut actions: Vec<Step> = way_back.map(|(_, action)| action).collect();
        actions.reverse();
        actions
    }

    fn slot_of(&self, state: &[u16]) -> usize {
        if self.is_numbered {
            return unpack_number(state) as usize;
        }
        let mut slot = (hash_state(state) >> (u64::BITS - self.slots.len().ilog2())) as usize;
        while self.slots[slot] != VACANT && !self.state(self.slots[slot]).iter().eq(state) {
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        slot
    }

    fn reindex(&mut self, slots: usize) {
        self.slots = vec![VACANT; slots];
        for node in 0..self.links.len() as Node {
            let slot = self.slot_of(self.state(node));
            self.slots[slot] = node;
        }
    }
}

/// The high bits are the well mixed ones.
pub(crate) fn hash_state(state: &[u16]) -> u64 {
    state
        .iter()
        .fold(1, |hash: u64, &word| (hash.rotate_left(26) ^ u64::from(word)).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}
