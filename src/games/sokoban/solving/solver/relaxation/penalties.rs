//! Penalty patterns: groups of boxes with a proved excess, in a trie for subset queries.
//!
//! A plan stays legal when boxes are removed, and each box keeps its share of the excess. So a
//! group's excess holds in every position that contains it, and those of disjoint groups add up.

use super::super::basics::Cells;
use super::graph::{Graph, Placement};
use super::reduced_costs::Excess;
use crate::base::Sorting;

#[derive(Clone, Copy)]
struct Penalty<const N: usize> {
    boxes: Cells<N>,
    /// Where the player must be for it to hold.
    region: Cells<N>,
    excess: Excess,
}

/// A node of a trie over cells in rising order.
#[derive(Default)]
struct TrieNode<const N: usize> {
    children: Vec<(u16, u32)>,
    penalties: Vec<Penalty<N>>,
}

pub(super) struct Penalties<const N: usize> {
    nodes: Vec<TrieNode<N>>,
    /// Goes up whenever a penalty is added or raised.
    pub(super) revision: u64,
    stack: Vec<u32>,
    matches: Vec<(Cells<N>, Excess)>,
}

impl<const N: usize> Penalties<N> {
    /// The most choices that are tried for one sum. Any disjoint choice is sound.
    const MAX_CHOICES: usize = 200;

    pub(super) fn new() -> Self {
        Self { nodes: vec![TrieNode::default()], revision: 0, stack: Vec::new(), matches: Vec::new() }
    }

    pub(super) fn bytes(&self) -> usize {
        self.nodes.len() * (176 + 16 * N)
    }

    pub(super) fn add(&mut self, at: &Placement<N>, excess: Excess) {
        let mut node = 0;
        for cell in at.boxes.iter().map(|cell| cell as u16) {
            let known = self.nodes[node].children.iter().find(|child| child.0 == cell).map(|child| child.1);
            node = known.unwrap_or_else(|| {
                let child = self.nodes.len() as u32;
                self.nodes[node].children.push((cell, child));
                self.nodes.push(TrieNode::default());
                child
            }) as usize;
        }
        let penalties = &mut self.nodes[node].penalties;
        match penalties.iter_mut().find(|known| known.region == at.region) {
            Some(known) => known.excess = known.excess.max(excess),
            None => {
                penalties.reserve_exact(1);
                penalties.push(Penalty { boxes: at.boxes, region: at.region, excess });
            }
        }
        self.revision += 1;
    }

    /// A lower bound on the excess of `at`.
    pub(super) fn total(&mut self, graph: &Graph<N>, at: &Placement<N>) -> Excess {
        let Self { nodes, stack, matches, .. } = self;
        matches.clear();
        stack.push(0);
        let mut visits = 0;
        while let Some(node) = stack.pop() {
            let TrieNode { children, penalties } = &nodes[node as usize];
            visits += 3 + children.len() / 4;
            stack.extend(children.iter().filter(|child| at.boxes.has(child.0.into())).map(|child| child.1));
            matches.extend(penalties.iter().filter(|it| it.region.has(at.player)).map(|it| (it.boxes, it.excess)));
        }
        matches.order_by_cached_key(|&(boxes, excess)| std::cmp::Reverse(64 * usize::from(excess) / boxes.len()));
        let mut choices = Self::MAX_CHOICES;
        let total = best_packing(matches, Cells::EMPTY, &mut choices);
        graph.charge(visits + 4 * matches.len() + (Self::MAX_CHOICES - choices) * (1 + matches.len() / 8), 6);
        matches.iter().fold(total, |most, &(_, excess)| most.max(excess))
    }
}

/// The largest sum of disjoint groups that is found within `choices`, the greedy one first.
fn best_packing<const N: usize>(groups: &[(Cells<N>, Excess)], taken: Cells<N>, choices: &mut usize) -> Excess {
    let mut best = 0;
    // Every maximal packing has the first free group or one that overlaps it.
    let Some(first) = groups.iter().position(|group| (group.0 & taken).is_empty()) else { return 0 };
    for &(boxes, excess) in &groups[first..] {
        if (boxes & taken).is_empty() && !(boxes & groups[first].0).is_empty() && (best == 0 || *choices > 0) {
            *choices = choices.saturating_sub(1);
            best = best.max(excess.saturating_add(best_packing(&groups[first + 1..], taken | boxes, choices)));
        }
    }
    best
}
