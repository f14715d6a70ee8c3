//! Weighted local search with a tabu list, for solutions with few bulbs. It proves nothing.
//!
//! The bulbs never see each other, but may leave violations: dark cells, empty segments that must hold
//! a bulb, and unmet clues. Each step repairs a random violation as cheaply as it can. Violations that last
//! gain weight, which drives the search out of dead ends.

use super::model::{Model, Var};
use super::state::State;
use crate::base::{Meter, Random, Stop};

/// How many steps a cell is left alone after it changes.
const TABU_STEPS: u64 = 2;
/// How many bulbs are compared to find one to remove.
const BULB_SAMPLES: usize = 30;
/// The most violations that gain weight in one step.
const VIOLATION_SAMPLES: usize = 16;

/// A set of small numbers that can be sampled.
struct SampleSet {
    items: Vec<u32>,
    positions: Vec<Option<u32>>,
}

impl SampleSet {
    fn new(bound: usize) -> Self {
        Self { items: Vec::new(), positions: vec![None; bound] }
    }

    fn set(&mut self, item: u32, present: bool) {
        match (self.positions[item as usize], present) {
            (None, true) => {
                self.positions[item as usize] = Some(self.items.len() as u32);
                self.items.push(item);
            }
            (Some(position), false) => {
                self.items.swap_remove(position as usize);
                if let Some(&moved) = self.items.get(position as usize) {
                    self.positions[moved as usize] = Some(position);
                }
                self.positions[item as usize] = None;
            }
            _ => {}
        }
    }

    fn sample(&self, random: &mut Random) -> Option<u32> {
        self.items.get(random.below(self.items.len())).copied()
    }
}

pub(super) struct LocalSearch<'a> {
    model: &'a Model,
    allowed: Vec<bool>,
    /// The bulb in each segment.
    holders: Vec<Option<Var>>,
    bulbs: SampleSet,
    /// Cells and segments by their own numbers, then clues.
    violations: SampleSet,
    /// For each possible violation. A segment that may stay empty has 0.
    weights: Vec<i64>,
    /// For each segment, the weight of the violations that it has when it is empty.
    empty_weights: Vec<i64>,
    /// For each clue, its bulbs less its need.
    surpluses: Vec<i32>,
    /// The step at which each cell last changed.
    changed: Vec<u64>,
    step: u64,
    random: Random,
}

impl<'a> LocalSearch<'a> {
    /// Starts with the bulbs of `start` that fit, and keeps to the cells that `state` allows.
    pub(super) fn new(state: &State<'a>, start: impl IntoIterator<Item = Var>, seed: u64) -> Self {
        let model = state.model;
        let (vars, cells) = (model.vars().len(), model.cells().len());
        let mut search = Self {
            model,
            allowed: model.cells().map(|cell| state.value(cell) != Some(false)).collect(),
            holders: vec![None; vars],
            bulbs: SampleSet::new(cells),
            violations: SampleSet::new(vars + model.clues().len()),
            weights: vec![0; vars + model.clues().len()],
            empty_weights: vec![0; vars],
            surpluses: model.clues().map(|clue| -(model.need(clue) as i32)).collect(),
            changed: vec![0; cells],
            step: TABU_STEPS,
            random: Random::new(seed),
        };
        for var in model.vars().filter(|&var| model.is_cell(var) || state.value(var) == Some(true)) {
            search.violations.set(var, true);
            search.add_weight(var);
        }
        for clue in model.clues() {
            search.violations.set(vars as u32 + clue, model.need(clue) > 0);
            search.add_weight(vars as u32 + clue);
        }
        for cell in start {
            let is_dark = model.ends(cell).iter().all(|&end| search.holders[end as usize].is_none());
            if is_dark && search.allowed[cell as usize] {
                search.flip(cell, true);
            }
        }
        search
    }

    /// Looks for a solution with at most `limit` bulbs, for about `nodes`.
    pub(super) fn seek(&mut self, limit: u32, nodes: u64, meter: &mut Meter) -> Result<Option<Vec<Var>>, Stop> {
        let end = meter.spent().saturating_add(nodes);
        let nodes_per_step = 1 + (self.model.cells().len() / self.model.segments().len().max(1) / 4) as u64;
        while meter.spent() < end {
            meter.spend(nodes_per_step)?;
            self.step += 1;
            if self.bulbs.items.len() > limit as usize {
                self.remove_cheapest();
                continue;
            }
            let Some(violation) = self.violations.sample(&mut self.random) else {
                let mut bulbs = self.bulbs.items.clone();
                bulbs.sort_unstable();
                return Ok(Some(bulbs));
            };
            self.repair(violation);
            if self.bulbs.items.len() > limit as usize {
                self.remove_cheapest();
            }
            for _ in 0..self.violations.items.len().min(VIOLATION_SAMPLES) {
                if let Some(violation) = self.violations.sample(&mut self.random) {
                    self.add_weight(violation);
                }
            }
        }
        Ok(None)
    }

    fn add_weight(&mut self, violation: u32) {
        self.weights[violation as usize] += 1;
        if self.model.is_cell(violation) {
            self.model.ends(violation).iter().for_each(|&end| self.empty_weights[end as usize] += 1);
        } else if let Some(empty_weight) = self.empty_weights.get_mut(violation as usize) {
            *empty_weight += 1;
        }
    }

    fn is_fresh(&self, cell: Var) -> bool {
        self.changed[cell as usize] + TABU_STEPS > self.step
    }

    fn remove_cheapest(&mut self) {
        let mut best = None;
        for _ in 0..BULB_SAMPLES {
            let Some(cell) = self.bulbs.sample(&mut self.random) else { return };
            let key = (self.is_fresh(cell), self.loss(cell), self.changed[cell as usize], cell);
            if best.is_none_or(|best| key < best) {
                best = Some(key);
            }
        }
        if let Some((.., cell)) = best {
            self.flip(cell, false);
        }
    }

    fn repair(&mut self, violation: u32) {
        let model = self.model;
        let (first, second): (&[Var], &[Var]) = match violation.checked_sub(model.vars().end) {
            Some(clue) if self.surpluses[clue as usize] > 0 => {
                let placed = model.clue_cells(clue).iter().copied().filter(|&cell| self.is_bulb(cell));
                if let Some(cell) = placed.min_by_key(|&cell| (self.is_fresh(cell), self.loss(cell))) {
                    self.flip(cell, false);
                }
                return;
            }
            Some(clue) => (model.clue_cells(clue), &[]),
            None if model.is_cell(violation) => model.ends(violation).map(|end| model.members(end)).into(),
            None => (model.members(violation), &[]),
        };
        let cells =
            first.iter().chain(second).copied().filter(|&cell| self.allowed[cell as usize] && !self.is_bulb(cell));
        let Some(cell) = cells.min_by_key(|&cell| (self.is_fresh(cell), -self.gain(cell), self.changed[cell as usize]))
        else {
            return;
        };
        for end in model.ends(cell) {
            if let Some(rival) = self.holders[end as usize] {
                self.flip(rival, false);
            }
        }
        self.flip(cell, true);
    }

    fn is_bulb(&self, cell: Var) -> bool {
        self.bulbs.positions[cell as usize].is_some()
    }

    /// The weight of the clue violations that are added when `change` bulbs are put on `cell`.
    fn clue_harm(&self, cell: Var, change: i32) -> i64 {
        let harm = |&clue: &u32| {
            let weight = self.weights[self.model.vars().len() + clue as usize];
            if self.surpluses[clue as usize] * change >= 0 { weight } else { -weight }
        };
        self.model.clues_beside(cell).iter().map(harm).sum()
    }

    fn loss(&self, bulb: Var) -> i64 {
        let [across, down] = self.model.ends(bulb);
        self.empty_weights[across as usize]
            + self.empty_weights[down as usize]
            + self.weights[bulb as usize]
            + self.clue_harm(bulb, -1)
    }

    /// About how much weight a bulb on `cell` repairs, once the bulbs that it sees are gone.
    fn gain(&self, cell: Var) -> i64 {
        let (mut gain, mut is_dark) = (-self.clue_harm(cell, 1), true);
        for end in self.model.ends(cell) {
            match self.holders[end as usize] {
                None => gain += self.empty_weights[end as usize],
                Some(rival) => {
                    gain -= self.empty_weights[self.model.crossing(rival, end) as usize] + self.clue_harm(rival, -1);
                    is_dark = false;
                }
            }
        }
        gain - if is_dark { self.weights[cell as usize] } else { 0 }
    }

    fn flip(&mut self, cell: Var, bulb: bool) {
        let model = self.model;
        self.bulbs.set(cell, bulb);
        self.changed[cell as usize] = self.step;
        for end in model.ends(cell) {
            self.holders[end as usize] = bulb.then_some(cell);
            self.violations.set(end, !bulb && self.weights[end as usize] > 0);
            for &member in model.members(end) {
                let (crossing, weight) = (model.crossing(member, end) as usize, self.weights[member as usize]);
                self.empty_weights[crossing] += if bulb { -weight } else { weight };
                if self.holders[crossing].is_none() {
                    self.violations.set(member, !bulb);
                }
            }
        }
        for &clue in model.clues_beside(cell) {
            self.surpluses[clue as usize] += if bulb { 1 } else { -1 };
            self.violations.set(model.vars().end + clue, self.surpluses[clue as usize] != 0);
        }
    }
}
