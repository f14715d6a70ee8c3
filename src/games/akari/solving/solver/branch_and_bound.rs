//! Branch and bound that visits every solution within a limit on cost, and can be paused.
//!
//! Each branch point tries both values of one variable, and a branch is cut only by the rules or by a
//! [proof](super::relaxation::Proof). Floating point decides nothing but the order.

use super::model::{Literal, Var};
use super::relaxation::{Point, Relaxation};
use super::state::State;
use crate::base::{Meter, Stop};

/// The most memory that is spent on warm starts for the branches still to be tried.
pub(super) const WARM_START_BYTES: usize = 16 << 20;
/// The runs of the LP solver at each branch point, and the iterations in each.
const RUNS: (u32, u32) = (4, 40);
/// How many samples the average over all variables counts for, in one variable's rate.
const PRIOR_SAMPLES: f32 = 2.0;
/// The share of its activity that a variable keeps at each dead end.
const ACTIVITY_DECAY: f32 = 0.95;

pub(super) enum Event {
    Solution(Vec<Var>),
    /// There is no further solution.
    Exhausted,
    Paused,
}

#[derive(Clone, Copy)]
struct Branch {
    literal: Literal,
    /// How far the literal is from the relaxation's value before the branch point.
    distance: f32,
    /// The relaxation's estimate before the branch point.
    estimate: f64,
}

struct BranchPoint {
    /// The length of the trail before it.
    known: usize,
    other: Branch,
    point: Option<Point>,
}

/// How much branches have raised the estimate, per unit of distance.
#[derive(Clone, Copy, Default)]
struct PseudoCost {
    total: f32,
    samples: f32,
}

pub(super) struct BranchAndBound<'a> {
    state: State<'a>,
    relaxation: Relaxation,
    limit: u32,
    /// The length of the trail before any search.
    root: usize,
    branch_points: Vec<BranchPoint>,
    /// The branch that led here.
    taken: Option<Branch>,
    is_alive: bool,
    /// For each literal, and for all together.
    pseudo_costs: Vec<PseudoCost>,
    average: PseudoCost,
    /// How much each variable has led to dead ends of late. Favouring these keeps the search on one
    /// conflict, which it would otherwise meet again under every unrelated decision.
    activity: Vec<f32>,
}

impl<'a> BranchAndBound<'a> {
    pub(super) fn new(state: State<'a>, relaxation: Relaxation, limit: u32) -> Self {
        let vars = state.model.vars().len();
        Self {
            root: state.trail().len(),
            state,
            relaxation,
            limit,
            branch_points: Vec::new(),
            taken: None,
            is_alive: true,
            pseudo_costs: vec![PseudoCost::default(); 2 * vars],
            average: PseudoCost { total: 0.1, samples: 1.0 },
            activity: vec![0.0; vars],
        }
    }

    /// Starts again, keeping what has been learned about which branches raise the bound.
    pub(super) fn restart(&mut self, relaxation: Relaxation, limit: u32) {
        self.state.rewind(self.root);
        self.branch_points.clear();
        (self.relaxation, self.limit, self.taken, self.is_alive) = (relaxation, limit, None, true);
    }

    /// [`Relaxation::rounded_bulbs`] at the current node.
    pub(super) fn rounded_bulbs(&self) -> Vec<Var> {
        self.relaxation.rounded_bulbs(self.state.model)
    }

    /// The next solution, however long it takes.
    pub(super) fn next(&mut self, meter: &mut Meter) -> Result<Option<Vec<Var>>, Stop> {
        loop {
            match self.advance(u64::MAX, meter)? {
                Event::Solution(bulbs) => return Ok(Some(bulbs)),
                Event::Exhausted => return Ok(None),
                Event::Paused => {}
            }
        }
    }

    /// Searches on, for about `nodes` at most.
    pub(super) fn advance(&mut self, nodes: u64, meter: &mut Meter) -> Result<Event, Stop> {
        let end = meter.spent().saturating_add(nodes);
        while meter.spent() < end {
            self.state.charge(meter)?;
            if !self.is_alive {
                let Some(branch_point) = self.branch_points.pop() else { return Ok(Event::Exhausted) };
                self.go_back_to(branch_point);
            } else if self.state.is_complete() {
                self.is_alive = false;
                let bulbs: Vec<Var> = self.state.bulbs().collect();
                if bulbs.iter().map(|&cell| self.relaxation.cost(cell)).sum::<u32>() <= self.limit {
                    return Ok(Event::Solution(bulbs));
                }
            } else {
                self.expand(meter)?;
            }
        }
        Ok(Event::Paused)
    }

    fn go_back_to(&mut self, branch_point: BranchPoint) {
        if let Some(branch) = self.taken {
            self.activity[branch.literal.var() as usize] += 2.0;
        }
        // Small values are set to 0, because subnormal numbers are slow.
        self.activity
            .iter_mut()
            .for_each(|activity| *activity = if *activity < 1e-3 { 0.0 } else { *activity * ACTIVITY_DECAY });
        self.state.rewind(branch_point.known);
        if let Some(point) = branch_point.point {
            self.relaxation.point = point;
        }
        self.take(branch_point.other);
    }

    fn take(&mut self, branch: Branch) {
        self.taken = Some(branch);
        self.is_alive = self.state.assume(branch.literal).is_ok();
    }

    fn expand(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        let estimate = self.relaxation.improve(&self.state, self.limit, RUNS, meter)?;
        if let Some(branch) = self.taken {
            let rise = (estimate - branch.estimate).clamp(0.0, 1.0) as f32 / branch.distance.max(0.1);
            for pseudo_cost in [&mut self.pseudo_costs[branch.literal.index()], &mut self.average] {
                pseudo_cost.total += rise;
                pseudo_cost.samples += 1.0;
            }
        }
        self.is_alive = self.relaxation.prove(&self.state).narrow(&mut self.state, self.limit);
        if self.is_alive
            && let Some(var) = self.most_promising()
        {
            let value = self.relaxation.value(var);
            let branch =
                |bulb| Branch { literal: Literal::new(var, bulb), distance: (f32::from(bulb) - value).abs(), estimate };
            let is_high = value >= 0.5;
            let point = &self.relaxation.point;
            let point = ((self.branch_points.len() + 1) * point.bytes() <= WARM_START_BYTES).then(|| point.clone());
            self.branch_points.push(BranchPoint { known: self.state.trail().len(), other: branch(!is_high), point });
            self.take(branch(is_high));
        }
        Ok(())
    }

    /// The open variable whose two branches promise to raise the bound the most.
    fn most_promising(&self) -> Option<Var> {
        let (model, usual) = (self.state.model, self.average.total / self.average.samples);
        let promise = |var: Var| {
            let rise = |bulb: bool| {
                let PseudoCost { total, samples } = self.pseudo_costs[Literal::new(var, bulb).index()];
                let rate = (total + PRIOR_SAMPLES * usual) / (samples + PRIOR_SAMPLES);
                rate * (f32::from(bulb) - self.relaxation.value(var)).abs() + 1e-4
            };
            // A long segment decides much, and a cell little.
            let reach = if model.is_cell(var) { 0.1 } else { model.members(var).len() as f32 };
            rise(true) * rise(false) * reach * reach * (1.0 + self.activity[var as usize])
        };
        let open = model.vars().filter(|&var| self.state.is_open(var));
        open.map(|var| (promise(var), var)).max_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, var)| var)
    }
}
