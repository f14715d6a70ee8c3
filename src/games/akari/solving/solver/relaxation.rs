//! Lagrangian bounds from the linear relaxation, proved in integers.
//!
//! Each row is a sum of variables, with signs, that no solution takes below (or for an equation,
//! away from) its target. Subtracting `multiplier * (sum - target)` from the cost, with a
//! multiplier that is not negative unless the row is an equation, raises no solution's cost. What
//! remains is a constant plus a reduced cost for each variable, and its least value over all choices
//! of 0 and 1 is a lower bound. That holds for *any* multipliers, so they are found in floating
//! point and rounded, and the bound is then worked out in integers.

use super::lists::Lists;
use super::lp_solver::{LpSolver, Program};
use super::model::{Literal, Model, Var};
use super::state::State;
use crate::base::{Meter, Sorting, Stop};

/// The integer that stands for a cost of 1.
const UNIT: i64 = 1 << 16;
/// How many terms are read for one node of a budget.
const TERMS_PER_NODE: usize = 1000;
/// A cut without a multiplier is left out of an LP run, and then forgotten, at these slacks.
const RESTING_SLACK: f32 = 0.05;
const IDLE_SLACK: f32 = 0.1;

/// That the variables, times their coefficients, sum to at least the target.
#[derive(PartialEq, Eq)]
pub(super) struct Cut {
    pub(super) terms: Vec<(Var, i32)>,
    pub(super) target: i32,
}

/// Where the LP solver last stood.
#[derive(Clone)]
pub(super) struct Point {
    values: Vec<f32>,
    multipliers: Vec<f32>,
}

impl Point {
    pub(super) fn bytes(&self) -> usize {
        size_of::<f32>() * (self.values.len() + self.multipliers.len())
    }
}

#[derive(Clone)]
pub(super) struct Relaxation {
    /// Whether a bulb on each cell costs 1 or nothing.
    charged: Vec<bool>,
    /// Terms, as in [`Program::rows`]. The equations come first, and the cuts last.
    rows: Lists,
    targets: Vec<i32>,
    equations: usize,
    first_cut: usize,
    /// An earlier one may be put back, if it was taken since the rows last changed.
    pub(super) point: Point,
}

fn term(var: Var, added: bool) -> u32 {
    var * 2 + u32::from(added)
}

impl Relaxation {
    pub(super) fn new(model: &Model) -> Self {
        let (mut rows, mut targets) = (Lists::default(), Vec::new());
        for segment in model.segments() {
            let cells = model.members(segment).iter().map(|&cell| term(cell, false));
            rows.push(cells.chain([term(segment, true)]));
            targets.push(0);
        }
        for clue in model.clues() {
            rows.push(model.clue_cells(clue).iter().map(|&cell| term(cell, true)));
            targets.push(model.need(clue) as i32);
        }
        let equations = rows.len();
        // Some bulb lights each cell. One on the cell itself is in both segments, and counts once.
        for cell in model.cells() {
            let [across, down] = model.ends(cell);
            rows.push([term(across, true), term(down, true), term(cell, false)]);
            targets.push(1);
        }
        let values = model.vars().map(|var| if model.is_cell(var) { 0.1 } else { 0.5 }).collect();
        let point = Point { values, multipliers: vec![0.0; rows.len()] };
        let charged = vec![true; model.cells().len()];
        Self { charged, first_cut: rows.len(), rows, targets, equations, point }
    }

    pub(super) fn add_cut(&mut self, cut: &Cut) {
        let copies =
            |&(var, times): &(Var, i32)| std::iter::repeat_n(term(var, times > 0), times.unsigned_abs() as usize);
        self.rows.push(cut.terms.iter().flat_map(copies));
        self.targets.push(cut.target);
        self.point.multipliers.push(0.0);
    }

    /// Forgets the cuts that have no multiplier and some slack.
    pub(super) fn drop_idle_cuts(&mut self) {
        let kept: Vec<u32> = (0..self.row_count()).filter(|&row| !self.is_idle(row, IDLE_SLACK)).collect();
        let mut rows = Lists::default();
        kept.iter().for_each(|&row| rows.push(self.rows[row].iter().copied()));
        self.rows = rows;
        self.targets = kept.iter().map(|&row| self.target(row)).collect();
        self.point.multipliers = kept.iter().map(|&row| self.point.multipliers[row as usize]).collect();
    }

    pub(super) fn row_count(&self) -> u32 {
        self.rows.len() as u32
    }

    /// A row's variables with their signs, each repeated for a larger coefficient.
    pub(super) fn terms(&self, row: u32) -> impl Iterator<Item = (Var, i32)> {
        self.rows[row].iter().map(|&term| (term / 2, 2 * (term % 2) as i32 - 1))
    }

    pub(super) fn target(&self, row: u32) -> i32 {
        self.targets[row as usize]
    }

    /// How far the point is above a row's target.
    pub(super) fn slack(&self, row: u32) -> f32 {
        self.terms(row).map(|(var, sign)| self.value(var) * sign as f32).sum::<f32>() - self.target(row) as f32
    }

    /// Whether a row is a cut with no multiplier, which the point clears by `slack`.
    fn is_idle(&self, row: u32, slack: f32) -> bool {
        row as usize >= self.first_cut && self.point.multipliers[row as usize] <= 0.0 && self.slack(row) > slack
    }

    /// Makes bulbs on some cells cost nothing.
    pub(super) fn make_free(&mut self, cells: &[Var]) {
        cells.iter().for_each(|&cell| self.charged[cell as usize] = false);
    }

    pub(super) fn cost(&self, var: Var) -> u32 {
        u32::from(self.charged.get(var as usize) == Some(&true))
    }

    /// How many terms all the rows have.
    pub(super) fn size(&self) -> usize {
        self.rows.items().len()
    }

    pub(super) fn value(&self, var: Var) -> f32 {
        self.point.values[var as usize]
    }

    /// The cells where the point has a fair part of a bulb, the largest part first.
    pub(super) fn rounded_bulbs(&self, model: &Model) -> Vec<Var> {
        let mut cells: Vec<Var> = model.cells().filter(|&cell| self.value(cell) > 0.1).collect();
        cells.order_by(|&one, &other| self.value(other).total_cmp(&self.value(one)));
        cells
    }

    /// Improves the multipliers for `state`, in up to `runs` of `iterations` each. Stops early once the
    /// bound seems to pass `limit`, or seems unable to. Returns an estimate of the optimum.
    pub(super) fn improve(
        &mut self,
        state: &State,
        limit: u32,
        (runs, iterations): (u32, u32),
        meter: &mut Meter,
    ) -> Result<f64, Stop> {
        meter.spend(1 + (20 * self.size() / TERMS_PER_NODE) as u64)?;
        for literal in state.trail() {
            self.point.values[literal.var() as usize] = f32::from(literal.bulb());
        }
        let vars: Vec<Var> = state.model.vars().filter(|&var| state.is_open(var)).collect();
        let (program, rows) = self.program(&vars);
        let multipliers = rows.iter().map(|&row| self.point.multipliers[row as usize]);
        let mut lp_solver = LpSolver::new(&program, vars.iter().map(|&var| self.value(var)), multipliers);
        let spent = f64::from(state.bulbs().map(|cell| self.cost(cell)).sum::<u32>());
        let mut estimate = 0.0;
        for _ in 0..runs {
            meter.spend(1 + (lp_solver.size() * iterations as usize / TERMS_PER_NODE) as u64)?;
            lp_solver.run(iterations);
            let (bound, cost) = (spent + lp_solver.bound(), spent + lp_solver.cost());
            estimate = bound.max(cost);
            let room = f64::from(limit) - bound;
            if room < -0.002 || (cost - bound).abs() < 0.3 * room.min(1.0) {
                break;
            }
        }
        let Point { values, multipliers } = &mut self.point;
        multipliers.fill(0.0);
        vars.iter().zip(lp_solver.values()).for_each(|(&var, value)| values[var as usize] = value);
        rows.iter().zip(lp_solver.multipliers()).for_each(|(&row, value)| multipliers[row as usize] = value);
        Ok(estimate)
    }

    /// The program in which only `vars` may move, and the rows that were worth putting in it.
    fn program(&self, vars: &[Var]) -> (Program, Vec<u32>) {
        let mut renamed = vec![None; self.point.values.len()];
        vars.iter().zip(0..).for_each(|(&var, new)| renamed[var as usize] = Some(new));
        let costs = vars.iter().map(|&var| self.cost(var) as f32).collect();
        let mut program = Program { costs, rows: Lists::default(), targets: Vec::new(), floors: Vec::new() };
        let (mut rows, mut open) = (Vec::new(), Vec::new());
        for row in (0..self.row_count()).filter(|&row| !self.is_idle(row, RESTING_SLACK)) {
            let (mut target, mut least) = (self.target(row) as f32, 0);
            open.clear();
            for (var, sign) in self.terms(row) {
                if let Some(new) = renamed[var as usize] {
                    open.push(term(new, sign > 0));
                    least += sign.min(0);
                } else {
                    target -= self.value(var) * sign as f32;
                }
            }
            let is_equation = (row as usize) < self.equations;
            if !open.is_empty() && (is_equation || (least as f32) < target) {
                program.rows.push(open.iter().copied());
                program.targets.push(target);
                program.floors.push(if is_equation { f32::NEG_INFINITY } else { 0.0 });
                rows.push(row);
            }
        }
        (program, rows)
    }

    /// What the current multipliers prove about the solutions that agree with `state`.
    pub(super) fn prove(&self, state: &State) -> Proof {
        let vars = state.model.vars();
        let mut reduced: Vec<i64> = vars.clone().map(|var| i64::from(self.cost(var)) * UNIT).collect();
        let mut bound = 0;
        for (&multiplier, row) in self.point.multipliers.iter().zip(0..) {
            // The cast saturates, and 32 bits times the number of terms cannot overflow.
            let rounded = i64::from((multiplier * UNIT as f32) as i32);
            if rounded > 0 || (rounded < 0 && (row as usize) < self.equations) {
                bound += rounded * i64::from(self.target(row));
                self.terms(row).for_each(|(var, sign)| reduced[var as usize] -= rounded * i64::from(sign));
            }
        }
        for (var, &cost) in vars.zip(&reduced) {
            bound += if state.value(var).unwrap_or(cost < 0) { cost } else { 0 };
        }
        Proof { bound, reduced }
    }
}

/// A lower bound in exact arithmetic, for the state that it was made for.
pub(super) struct Proof {
    bound: i64,
    reduced: Vec<i64>,
}

impl Proof {
    /// Costs are whole numbers, so the bound is rounded up.
    pub(super) fn least_cost(&self) -> u32 {
        u32::try_from((self.bound.max(0) + UNIT - 1) / UNIT).unwrap_or(u32::MAX)
    }

    /// Adds to `state` what holds in all its solutions that cost at most `limit`, and says whether
    /// there may be any.
    ///
    /// The bound took each open variable at its cheaper value. The other value adds the size of the
    /// reduced cost, so it is ruled out if that passes the limit.
    pub(super) fn narrow(&self, state: &mut State, limit: u32) -> bool {
        let mut room = i64::from(limit) * UNIT - self.bound;
        while room >= 0 {
            let known = state.trail().len();
            for (var, &cost) in state.model.vars().zip(&self.reduced) {
                if cost.abs() > room && state.is_open(var) && state.assume(Literal::new(var, cost < 0)).is_err() {
                    return false;
                }
            }
            // Propagation may have forced dearer values, which use up room for good.
            let added = state.trail()[known..].iter().map(|&literal| self.surcharge(literal));
            match added.sum::<i64>() {
                0 => return true,
                used => room -= used,
            }
        }
        false
    }

    fn surcharge(&self, literal: Literal) -> i64 {
        let cost = self.reduced[literal.var() as usize];
        if literal.bulb() { cost.max(0) } else { (-cost).max(0) }
    }
}
