//! Deadlock patterns: small groups of boxes that no plan ever forms, in a trie for subset queries.
//!
//! The pattern search finds them, and says why they are sound.

use super::super::super::basics::{Cell, ReducedBoard};
use super::super::cell_set::CellSet;
use crate::base::{Lease, Sorting, Stop};

/// A group of boxes, one of which has just moved and has the player beside it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Pattern {
    /// The moved box and the player's side of it, as one number.
    contact: usize,
    others: CellSet,
}

impl Pattern {
    pub(super) fn new(board: &ReducedBoard, boxes: CellSet, moved: Cell, player: Cell) -> Self {
        let [_, down, left, right] = board.next[moved].map(|next| usize::from(next == player));
        Self { contact: 4 * moved + down + 2 * left + 3 * right, others: boxes.without(moved) }
    }
}

/// A node of a trie over cells in rising order.
#[derive(Clone, Copy, Default)]
struct TrieNode {
    /// The cells that complete a pattern.
    last: CellSet,
    /// The cells that lead on, to consecutive nodes from `first`.
    onward: CellSet,
    first: u32,
}

/// The patterns for one side's shifts.
#[derive(Default)]
pub(super) struct PatternTrie {
    list: Vec<Pattern>,
    /// The first are the roots, one for each contact. There a moved box stands for itself.
    nodes: Vec<TrieNode>,
}

impl PatternTrie {
    pub(super) fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    pub(super) fn extend(
        &mut self,
        board: &ReducedBoard,
        mut more: Vec<Pattern>,
        lease: &mut Lease,
    ) -> Result<(), Stop> {
        let order = |pattern: &Pattern| (pattern.contact, pattern.others.words().map(u64::reverse_bits));
        more.sort_unstable_by_key(order);
        more.dedup();
        // Patterns share most of their nodes, so two each is ample.
        lease.grow(more.len() * (size_of::<Pattern>() + 2 * size_of::<TrieNode>()))?;
        self.list.extend(more);
        self.list.order_by_key(order);
        self.nodes = vec![TrieNode::default(); 4 * board.live];
        for patterns in self.list.chunk_by(|one, other| one.contact == other.contact) {
            let mut groups: Vec<_> = patterns.iter().rev().map(|pattern| pattern.others).collect();
            if patterns[0].others.is_empty() {
                groups = vec![CellSet::EMPTY.with(patterns[0].contact / 4)];
            }
            fill(&mut self.nodes, patterns[0].contact, &mut groups);
        }
        Ok(())
    }

    /// Whether `boxes` hold a pattern, with the box on `moved` just shifted and the player beside it.
    pub(super) fn contains(&self, board: &ReducedBoard, boxes: CellSet, moved: Cell, player: Cell) -> bool {
        !self.is_empty() && self.matches(Pattern::new(board, boxes, moved, player).contact, boxes)
    }

    fn matches(&self, node: usize, boxes: CellSet) -> bool {
        let TrieNode { last, onward, first } = self.nodes[node];
        last.meets(boxes) || (onward & boxes).iter().any(|cell| self.matches(first as usize + onward.rank(cell), boxes))
    }
}

/// Builds the trie below `node` from groups that are in order of their lowest cells.
fn fill(nodes: &mut Vec<TrieNode>, node: usize, groups: &mut [CellSet]) {
    let lowest = |group: &CellSet| group.first().unwrap_or(0);
    let last: CellSet = groups.iter().filter(|group| group.without(lowest(group)).is_empty()).map(lowest).collect();
    let onward = groups.iter().map(lowest).collect::<CellSet>() - last;
    let first = nodes.len();
    nodes[node] = TrieNode { last, onward, first: first as u32 };
    nodes.resize(first + onward.len(), TrieNode::default());
    let runs = groups.chunk_by_mut(|one, other| lowest(one) == lowest(other));
    for (child, run) in (first..).zip(runs.filter(|run| onward.has(lowest(&run[0])))) {
        run.iter_mut().for_each(|group| group.remove(lowest(group)));
        fill(nodes, child, run);
    }
}
