//! Constraint propagation: a partly decided model, and all that the rules then force.
//!
//! Every deduction here holds for every solution, whatever its size.

use super::model::{Literal, Model, Var};
use crate::base::{Meter, Stop};

/// How many literals are propagated for one node of a budget.
const FACTS_PER_NODE: u64 = 32;

/// Why a literal holds.
#[derive(Clone, Copy, Debug)]
pub(super) enum Cause {
    /// It was assumed.
    Decision,
    /// It follows from one other literal.
    Literal(Literal),
    /// This segment cannot hold a bulb while all its cells are empty.
    Segment(Var),
    /// This clue has all its bulbs.
    Full(u32),
    /// This clue has no cell to spare.
    Short(u32),
    /// The caller's rule of this number.
    Nogood(u32),
}

/// No solution agrees with the literals so far.
#[derive(Clone, Copy, Debug)]
pub(super) struct Conflict {
    pub(super) cause: Cause,
    /// What `cause` would force, though it is false. `None` for a clue that is already broken.
    pub(super) denied: Option<Literal>,
}

#[derive(Clone)]
pub(super) struct State<'a> {
    pub(super) model: &'a Model,
    values: Vec<Option<bool>>,
    trail: Vec<Literal>,
    causes: Vec<Cause>,
    /// How much of the trail has had its consequences drawn.
    settled: usize,
    unpaid: u64,
}

impl<'a> State<'a> {
    /// The state that the clues and the givens force, unless they contradict each other.
    pub(super) fn new(model: &'a Model) -> Option<Self> {
        let vars = model.vars().len();
        let (values, trail) = (vec![None; vars], Vec::with_capacity(vars));
        let causes = vec![Cause::Decision; vars];
        let mut state = Self { model, values, trail, causes, settled: 0, unpaid: 0 };
        model.givens().iter().try_for_each(|&literal| state.record(literal, Cause::Decision)).ok()?;
        model.clues().try_for_each(|clue| state.check_clue(clue)).ok()?;
        state.propagate().ok()?;
        Some(state)
    }

    #[inline]
    pub(super) fn value(&self, var: Var) -> Option<bool> {
        self.values[var as usize]
    }

    pub(super) fn is_open(&self, var: Var) -> bool {
        self.value(var).is_none()
    }

    /// Whether everything is decided, which makes the bulbs a solution.
    pub(super) fn is_complete(&self) -> bool {
        self.trail.len() == self.values.len()
    }

    pub(super) fn bulbs(&self) -> impl Iterator<Item = Var> {
        self.model.cells().filter(|&cell| self.value(cell) == Some(true))
    }

    /// The literals in the order that they became known.
    pub(super) fn trail(&self) -> &[Literal] {
        &self.trail
    }

    /// Adds a literal and its consequences. After a conflict, [rewind](Self::rewind) before going on.
    pub(super) fn assume(&mut self, literal: Literal) -> Result<(), Conflict> {
        self.deduce(literal, Cause::Decision)
    }

    /// Like [`Self::assume`], for a literal that has a cause.
    pub(super) fn deduce(&mut self, literal: Literal, cause: Cause) -> Result<(), Conflict> {
        self.record(literal, cause)?;
        self.propagate()
    }

    /// Why a decided variable has its value.
    pub(super) fn cause(&self, var: Var) -> Cause {
        self.causes[var as usize]
    }

    pub(super) fn holds(&self, literal: Literal) -> bool {
        self.value(literal.var()) == Some(literal.bulb())
    }

    /// Forgets all but the first `length` literals of the trail.
    pub(super) fn rewind(&mut self, length: usize) {
        self.unpaid += (self.trail.len() - length) as u64;
        for literal in self.trail.drain(length..) {
            self.values[literal.var() as usize] = None;
        }
        self.settled = length;
    }

    /// Charges for one node, and for the literals that were rewound since the last charge.
    pub(super) fn charge(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        meter.spend(1 + std::mem::take(&mut self.unpaid) / FACTS_PER_NODE)
    }

    #[inline]
    fn record(&mut self, literal: Literal, cause: Cause) -> Result<(), Conflict> {
        match self.value(literal.var()) {
            None => {
                self.values[literal.var() as usize] = Some(literal.bulb());
                self.causes[literal.var() as usize] = cause;
                self.trail.push(literal);
                Ok(())
            }
            Some(bulb) if bulb == literal.bulb() => Ok(()),
            Some(_) => Err(Conflict { cause, denied: Some(literal) }),
        }
    }

    fn propagate(&mut self) -> Result<(), Conflict> {
        let model = self.model;
        while let Some(&literal) = self.trail.get(self.settled) {
            self.settled += 1;
            let var = literal.var();
            if model.is_cell(var) {
                for segment in model.ends(var) {
                    if literal.bulb() {
                        self.fill(segment, var)?;
                    } else {
                        self.check_segment(segment)?;
                    }
                }
                model.clues_beside(var).iter().try_for_each(|&clue| self.check_clue(clue))?;
            } else if literal.bulb() {
                self.check_segment(var)?;
            } else {
                // The cells of an empty segment can only be lit from across it.
                for &cell in model.members(var) {
                    self.record(Literal::new(cell, false), Cause::Literal(literal))?;
                    self.record(Literal::new(model.crossing(cell, var), true), Cause::Literal(literal))?;
                }
            }
        }
        Ok(())
    }

    /// A segment holds at most one bulb.
    fn fill(&mut self, segment: Var, bulb: Var) -> Result<(), Conflict> {
        let cause = Cause::Literal(Literal::new(bulb, true));
        self.record(Literal::new(segment, true), cause)?;
        let mut others = self.model.members(segment).iter().filter(|&&cell| cell != bulb);
        others.try_for_each(|&cell| self.record(Literal::new(cell, false), cause))
    }

    /// A segment holds a bulb only if one of its cells does.
    #[inline]
    fn check_segment(&mut self, segment: Var) -> Result<(), Conflict> {
        let wanted = match self.value(segment) {
            Some(false) => return Ok(()),
            value => value.is_some(),
        };
        let cells = self.model.members(segment).iter();
        let mut possible = cells.filter(|&&cell| self.value(cell) != Some(false));
        match possible.next() {
            None => self.record(Literal::new(segment, false), Cause::Segment(segment)),
            Some(&only) if wanted && self.is_open(only) && possible.next().is_none() => {
                self.record(Literal::new(only, true), Cause::Segment(segment))
            }
            Some(_) => Ok(()),
        }
    }

    fn check_clue(&mut self, clue: u32) -> Result<(), Conflict> {
        let (cells, need) = (self.model.clue_cells(clue), self.model.need(clue));
        let (mut placed, mut open) = (0, 0);
        for &cell in cells {
            placed += u32::from(self.value(cell) == Some(true));
            open += u32::from(self.is_open(cell));
        }
        let cause = if placed < need { Cause::Short(clue) } else { Cause::Full(clue) };
        if placed > need || placed + open < need {
            return Err(Conflict { cause, denied: None });
        }
        if open > 0 && (placed == need || placed + open == need) {
            for &cell in cells {
                if self.is_open(cell) {
                    self.record(Literal::new(cell, placed < need), cause)?;
                }
            }
        }
        Ok(())
    }
}
