//! Loop erasure, so that bisecting a plan of millions of steps costs about one replay.
//!
//! The plan is cut into blocks, and the blocks between two visits to one position are dropped. A loss is
//! for good, so the step that causes one is never inside a loop.

use std::borrow::Cow;
use std::collections::HashMap;

use crate::games::puzzle::{Puzzle, Recorder, Step};

/// The position and the cost so far, at the start and after each whole block of a legal plan.
pub(super) struct Checkpoints<'a> {
    steps: &'a [Step],
    block: usize,
    states: Vec<(u64, u64)>,
}

/// A plan that reaches the same positions in fewer steps.
pub(super) struct Erased<'a> {
    pub(super) steps: Cow<'a, [Step]>,
    block: usize,
    /// The place in the whole plan of each block that is left.
    kept: Vec<usize>,
}

impl<'a> Checkpoints<'a> {
    pub(super) fn new(puzzle: &dyn Puzzle, steps: &'a [Step]) -> Self {
        const SHORTEST_BLOCK: usize = 1024;
        let (mut block, mut states) = (SHORTEST_BLOCK, vec![(0, 0)]);
        if steps.len() > block {
            let mut recorder = Recorder::new(puzzle);
            // A checkpoint looks at every cell, which must stay a small share of a block's work.
            block = block.max(32 * recorder.scene().cells.len());
            states[0].0 = recorder.fingerprint();
            let mut cost = 0;
            for steps in steps.chunks_exact(block) {
                cost += recorder.fast_forward(steps).0;
                states.push((recorder.fingerprint(), cost));
            }
        }
        Self { steps, block, states }
    }

    pub(super) fn without_loops(&self) -> Erased<'a> {
        self.erased(|(position, _)| (position, 0))
    }

    /// Every prefix also keeps its cost.
    pub(super) fn without_free_loops(&self) -> Erased<'a> {
        self.erased(|state| state)
    }

    fn erased(&self, key: fn((u64, u64)) -> (u64, u64)) -> Erased<'a> {
        let last_visits: HashMap<_, usize> = self.states.iter().map(|&state| key(state)).zip(0..).collect();
        let leaves_at = |place: usize| self.states.get(place).map(|&state| last_visits[&key(state)]);
        let kept: Vec<usize> = std::iter::successors(leaves_at(0), |&place| leaves_at(place + 1)).collect();
        let steps_of = |&place: &usize| self.steps[place * self.block..].iter().take(self.block).copied();
        let steps = match kept.len() == self.states.len() {
            true => Cow::Borrowed(self.steps),
            false => kept.iter().flat_map(steps_of).collect(),
        };
        Erased { steps, block: self.block, kept }
    }
}

impl Erased<'_> {
    /// The count of steps in the whole plan that `count` of these stand for.
    pub(super) fn count_in_whole(&self, count: usize) -> usize {
        count.checked_sub(1).map_or(0, |index| self.kept[index / self.block] * self.block + index % self.block + 1)
    }

    pub(super) fn is_whole(&self) -> bool {
        matches!(self.steps, Cow::Borrowed(_))
    }
}
