//! Nogood propagation with two watched literals. A nogood is a set of literals that cannot all hold.

use super::model::Literal;
use super::state::{Cause, Conflict, State};
use crate::base::Sorting;

/// The literals that are kept before the longer nogoods are forgotten.
const CAPACITY: usize = 100_000;

pub(super) struct Nogoods {
    /// A nogood can force nothing until one of its first two literals holds.
    nogoods: Vec<Vec<Literal>>,
    /// For each literal, the nogoods that have it first or second.
    watchers: Vec<Vec<u32>>,
    literals: usize,
    /// How much of the trail has been applied.
    applied: usize,
    looks: u64,
}

impl Nogoods {
    pub(super) fn new(state: &State) -> Self {
        let watchers = vec![Vec::new(); 2 * state.model.vars().len()];
        Self { nogoods: Vec::new(), watchers, literals: 0, applied: 0, looks: 0 }
    }

    pub(super) fn literals(&self, nogood: u32) -> &[Literal] {
        &self.nogoods[nogood as usize]
    }

    /// Adds a nogood whose first two literals were the last to hold.
    pub(super) fn add(&mut self, literals: Vec<Literal>) -> Cause {
        let nogood = self.nogoods.len() as u32;
        literals.iter().take(2).for_each(|literal| self.watchers[literal.index()].push(nogood));
        self.literals += literals.len();
        self.nogoods.push(literals);
        Cause::Nogood(nogood)
    }

    /// Follows a [rewind](State::rewind).
    pub(super) fn rewind(&mut self, length: usize) {
        self.applied = self.applied.min(length);
    }

    pub(super) fn is_full(&self) -> bool {
        self.literals > CAPACITY
    }

    /// Keeps the shortest nogoods. Their numbers change, so earlier causes become meaningless.
    pub(super) fn forget(&mut self) {
        let mut nogoods = std::mem::take(&mut self.nogoods);
        nogoods.order_by_key(Vec::len);
        self.watchers.iter_mut().for_each(Vec::clear);
        self.literals = 0;
        for literals in nogoods {
            if self.literals + literals.len() <= CAPACITY / 2 {
                self.add(literals);
            }
        }
    }

    /// How many nogoods were looked at since the last call.
    pub(super) fn take_looks(&mut self) -> u64 {
        std::mem::take(&mut self.looks)
    }

    /// Denies the last literal of every nogood whose other literals all hold.
    pub(super) fn apply(&mut self, state: &mut State) -> Result<(), Conflict> {
        while let Some(&literal) = state.trail().get(self.applied) {
            self.applied += 1;
            let mut at = 0;
            while let Some(&nogood) = self.watchers[literal.index()].get(at) {
                self.looks += 1;
                let literals = &mut self.nogoods[nogood as usize];
                if literals.len() > 1 && literals[0] == literal {
                    literals.swap(0, 1);
                }
                if state.holds(literals[0].negated()) {
                    at += 1;
                } else if let Some(spare) = (2..literals.len()).find(|&at| !state.holds(literals[at])) {
                    literals.swap(1, spare);
                    self.watchers[literal.index()].swap_remove(at);
                    self.watchers[literals[1].index()].push(nogood);
                } else {
                    at += 1;
                    state.deduce(literals[0].negated(), Cause::Nogood(nogood))?;
                }
            }
        }
        Ok(())
    }
}
