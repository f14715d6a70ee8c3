//! Sets of facts that a search has found cannot all hold.

use super::model::Fact;
use super::state::{Cause, Conflict, State};

/// The facts that are kept before the longer lessons are forgotten.
const CAPACITY: usize = 100_000;

pub(super) struct Lessons {
    /// A lesson can force nothing until one of its first two facts holds.
    lessons: Vec<Vec<Fact>>,
    /// For each fact, the lessons that have it first or second.
    watchers: Vec<Vec<u32>>,
    facts: usize,
    /// How much of the trail has been applied.
    applied: usize,
    looks: u64,
}

impl Lessons {
    pub(super) fn new(state: &State) -> Self {
        let watchers = vec![Vec::new(); 2 * state.model.vars().len()];
        Self { lessons: Vec::new(), watchers, facts: 0, applied: 0, looks: 0 }
    }

    pub(super) fn facts(&self, lesson: u32) -> &[Fact] {
        &self.lessons[lesson as usize]
    }

    /// Adds a lesson whose first two facts were the last to hold.
    pub(super) fn add(&mut self, facts: Vec<Fact>) -> Cause {
        let lesson = self.lessons.len() as u32;
        facts.iter().take(2).for_each(|fact| self.watchers[fact.index()].push(lesson));
        self.facts += facts.len();
        self.lessons.push(facts);
        Cause::Lesson(lesson)
    }

    /// Follows a [rewind](State::rewind).
    pub(super) fn rewind(&mut self, length: usize) {
        self.applied = self.applied.min(length);
    }

    pub(super) fn is_full(&self) -> bool {
        self.facts > CAPACITY
    }

    /// Keeps the shortest lessons. Their numbers change, so earlier causes become meaningless.
    pub(super) fn forget(&mut self) {
        let mut lessons = std::mem::take(&mut self.lessons);
        lessons.sort_by_key(Vec::len);
        self.watchers.iter_mut().for_each(Vec::clear);
        self.facts = 0;
        for facts in lessons {
            if self.facts + facts.len() <= CAPACITY / 2 {
                self.add(facts);
            }
        }
    }

    /// How many lessons were looked at since the last call.
    pub(super) fn take_looks(&mut self) -> u64 {
        std::mem::take(&mut self.looks)
    }

    /// Denies the last fact of every lesson whose other facts all hold.
    pub(super) fn apply(&mut self, state: &mut State) -> Result<(), Conflict> {
        while let Some(&fact) = state.trail().get(self.applied) {
            self.applied += 1;
            let mut at = 0;
            while let Some(&lesson) = self.watchers[fact.index()].get(at) {
                self.looks += 1;
                let facts = &mut self.lessons[lesson as usize];
                if facts.len() > 1 && facts[0] == fact {
                    facts.swap(0, 1);
                }
                if state.holds(facts[0].negated()) {
                    at += 1;
                } else if let Some(spare) = (2..facts.len()).find(|&at| !state.holds(facts[at])) {
                    facts.swap(1, spare);
                    self.watchers[fact.index()].swap_remove(at);
                    self.watchers[facts[1].index()].push(lesson);
                } else {
                    at += 1;
                    state.deduce(facts[0].negated(), Cause::Lesson(lesson))?;
                }
            }
        }
        Ok(())
    }
}
