//! Conflict-driven nogood learning (CDCL), with restarts and phase saving. It lists a model's
//! solutions of any size.
//!
//! A nogood is derived from the rules alone, so it excludes no solution. None is visited twice:
//! after each one the latest decision is reversed, and the search never jumps back over a reversed
//! decision until all that lies beyond it has been seen.

use std::collections::BinaryHeap;

use super::model::{Literal, Var};
use super::nogoods::Nogoods;
use super::state::{Cause, Conflict, State};
use crate::base::{Meter, Stop};

const CONFLICTS_PER_RESTART: u64 = 100;
/// How many nogoods are looked at for one node of a budget.
const LOOKS_PER_NODE: u64 = 32;

struct Decision {
    /// Where it is on the trail.
    at: usize,
    is_reversed: bool,
}

pub(super) struct ConflictSearch<'a> {
    state: State<'a>,
    nogoods: Nogoods,
    decisions: Vec<Decision>,
    /// How many decisions there are up to the last reversed one.
    pinned: usize,
    /// Where each variable is on the trail, for the first `indexed` literals of it.
    positions: Vec<u32>,
    indexed: usize,
    /// The open variables, among others. Those in the latest conflicts come first.
    queue: BinaryHeap<(u64, Var)>,
    is_queued: Vec<bool>,
    activities: Vec<u64>,
    /// The value that each variable last had, which is tried first.
    phases: Vec<bool>,
    conflicts: u64,
    is_at_solution: bool,
}

impl<'a> ConflictSearch<'a> {
    pub(super) fn new(state: State<'a>) -> Self {
        let (model, vars) = (state.model, state.model.vars().len());
        // Clues come first. Then bulbs go where they light the most, which keeps them few.
        let activity = |var| match model.is_cell(var) {
            false => 0,
            true if !model.clues_beside(var).is_empty() => u64::from(u32::MAX),
            true => model.ends(var).iter().map(|&end| model.members(end).len() as u64).sum(),
        };
        let activities: Vec<u64> = model.vars().map(activity).collect();
        Self {
            nogoods: Nogoods::new(&state),
            state,
            decisions: Vec::new(),
            pinned: 0,
            positions: vec![0; vars],
            indexed: 0,
            queue: activities.iter().copied().zip(0..).collect(),
            is_queued: vec![true; vars],
            activities,
            phases: vec![true; vars],
            conflicts: 0,
            is_at_solution: false,
        }
    }

    /// The next solution, to be asked for until there is none.
    pub(super) fn next(&mut self, meter: &mut Meter) -> Result<Option<&State<'a>>, Stop> {
        let mut is_exhausted = std::mem::take(&mut self.is_at_solution);
        loop {
            self.state.charge(meter)?;
            meter.spend(self.nogoods.take_looks() / LOOKS_PER_NODE)?;
            let literal = if is_exhausted {
                let Some(last) = self.decisions.iter().rposition(|decision| !decision.is_reversed) else {
                    return Ok(None);
                };
                let literal = self.state.trail()[self.decisions[last].at];
                self.backtrack_to(last);
                self.pinned = last + 1;
                literal.negated()
            } else if let Some(var) = self.most_active() {
                Literal::new(var, self.phases[var as usize])
            } else {
                self.is_at_solution = true;
                return Ok(Some(&self.state));
            };
            self.decisions.push(Decision { at: self.state.trail().len(), is_reversed: is_exhausted });
            is_exhausted = !self.decide(literal, meter)?;
        }
    }

    fn most_active(&mut self) -> Option<Var> {
        while !self.state.is_complete() {
            let (_, var) = self.queue.pop()?;
            self.is_queued[var as usize] = false;
            if self.state.is_open(var) {
                return Some(var);
            }
        }
        None
    }

    /// Makes a decision and learns from what goes wrong. False if the pinned decisions have no solution left.
    fn decide(&mut self, mut literal: Literal, meter: &mut Meter) -> Result<bool, Stop> {
        let (mut cause, before) = (Cause::Decision, self.conflicts);
        while let Err(conflict) = self.state.deduce(literal, cause).and_then(|()| self.nogoods.apply(&mut self.state)) {
            if self.decisions.len() == self.pinned {
                return Ok(false);
            }
            self.conflicts += 1;
            let nogood = self.analyse(conflict);
            meter.spend(4 + nogood.len() as u64 / 4)?;
            let second = nogood.get(1).map_or(0, |literal| self.positions[literal.var() as usize] as usize + 1);
            self.backtrack_to(self.decisions.partition_point(|decision| decision.at < second).max(self.pinned));
            literal = nogood[0].negated();
            cause = self.nogoods.add(nogood);
        }
        if self.conflicts / CONFLICTS_PER_RESTART > before / CONFLICTS_PER_RESTART {
            self.backtrack_to(self.pinned);
            if self.queue.len() > 2 * self.activities.len() {
                self.queue = self.activities.iter().copied().zip(0..).collect();
                self.is_queued.fill(true);
            }
            // Causes are only ever looked up beyond the pinned decisions, where there are none now.
            if self.nogoods.is_full() {
                self.nogoods.forget();
            }
        }
        Ok(true)
    }

    fn backtrack_to(&mut self, count: usize) {
        let Some(&Decision { at, .. }) = self.decisions.get(count) else { return };
        for literal in &self.state.trail()[at..] {
            let var = literal.var() as usize;
            self.phases[var] = literal.bulb();
            if !std::mem::replace(&mut self.is_queued[var], true) {
                self.queue.push((self.activities[var], literal.var()));
            }
        }
        self.decisions.truncate(count);
        self.state.rewind(at);
        self.nogoods.rewind(at);
        self.indexed = self.indexed.min(at);
    }

    /// The first-UIP nogood: literals that cannot all hold, latest first.
    /// Only the first came after the latest decision.
    fn analyse(&mut self, conflict: Conflict) -> Vec<Literal> {
        for (at, literal) in self.state.trail().iter().enumerate().skip(self.indexed) {
            self.positions[literal.var() as usize] = at as u32;
        }
        self.indexed = self.state.trail().len();
        let (first, latest) = (self.decisions[0].at, self.decisions[self.decisions.len() - 1].at);
        let mut reasons = BinaryHeap::new();
        let denied = conflict.denied.map(Literal::var);
        reasons.extend(denied.map(|var| self.positions[var as usize]));
        self.add_reasons(conflict.cause, denied, &mut reasons);
        let mut nogood = Vec::new();
        // What came before the first decision holds in every solution.
        while let Some(at) = reasons.pop().filter(|&at| at as usize >= first) {
            if reasons.peek() == Some(&at) {
                continue;
            }
            let literal = self.state.trail()[at as usize];
            self.bump(literal.var());
            if reasons.peek().is_some_and(|&next| next as usize >= latest) {
                self.add_reasons(self.state.cause(literal.var()), Some(literal.var()), &mut reasons);
            } else {
                nogood.push(literal);
            }
        }
        nogood
    }

    /// Adds the trail positions of the literals through which `cause` decided `effect`.
    fn add_reasons(&self, cause: Cause, effect: Option<Var>, reasons: &mut BinaryHeap<u32>) {
        let (state, model) = (&self.state, self.state.model);
        let mut add = |var: Var| reasons.extend((Some(var) != effect).then(|| self.positions[var as usize]));
        let beside =
            |clue, bulb| model.clue_cells(clue).iter().copied().filter(move |&cell| state.value(cell) == Some(bulb));
        match cause {
            Cause::Decision => {}
            Cause::Literal(literal) => add(literal.var()),
            Cause::Segment(segment) => model.members(segment).iter().copied().chain([segment]).for_each(add),
            Cause::Full(clue) => beside(clue, true).for_each(add),
            Cause::Short(clue) => beside(clue, false).for_each(add),
            Cause::Nogood(nogood) => self.nogoods.literals(nogood).iter().map(|literal| literal.var()).for_each(add),
        }
    }

    fn bump(&mut self, var: Var) {
        self.activities[var as usize] = u64::from(u32::MAX) + self.conflicts;
        // It is decided now, and will be queued with its new activity when that is undone.
        self.is_queued[var as usize] = false;
    }
}
