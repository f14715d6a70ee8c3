//! Branch and bound with some bulbs fixed, for exact answers about partly filled boards.
//!
//! A plan is optimal exactly when it is optimal in every region, so the level is solved once and each
//! question is then put to the regions that it touches, with the cuts that the solving found.

use std::sync::OnceLock;

use super::super::board::Board;
use super::board_bounds::BoardBounds;
use super::branch_and_bound::BranchAndBound;
use super::model::{Literal, Model, Var};
use super::region_bounds::RegionBounds;
use super::relaxation::{Cut, Relaxation};
use super::state::State;
use crate::base::{Meter, Size, Stop};
use crate::games::puzzle::{Effort, Oracle, Step};

pub(super) struct AkariOracle {
    size: Size,
    model: Model,
    optimum: Option<u64>,
    level_nodes: u64,
    question_nodes: u64,
    /// Optimal in every region, or `None` for a level without a solution.
    solved: OnceLock<Result<Option<BoardBounds>, Stop>>,
}

impl AkariOracle {
    pub(super) fn new(board: &Board, optimum: Option<u64>, effort: Effort) -> Self {
        let (level_nodes, question_nodes) = match effort {
            Effort::Quick => (200_000, 75_000),
            Effort::Thorough => (2_000_000, 150_000),
        };
        let (size, model) = (board.size(), Model::of(board));
        Self { size, model, optimum, level_nodes, question_nodes, solved: OnceLock::new() }
    }

    fn solved(&self) -> Result<Option<&BoardBounds>, Stop> {
        let solved = self.solved.get_or_init(|| self.cheapest(&[], &mut Meter::counted(self.level_nodes)));
        solved.as_ref().map(Option::as_ref).map_err(|&stop| stop)
    }

    fn cheapest(&self, placed: &[usize], meter: &mut Meter) -> Result<Option<BoardBounds>, Stop> {
        let Some(mut board_bounds) = BoardBounds::new(&self.model, placed, meter)? else { return Ok(None) };
        board_bounds.optimise(self.optimum.unwrap_or(0), meter)?;
        Ok(Some(board_bounds))
    }

    fn meter(&self) -> Meter {
        Meter::counted(self.question_nodes)
    }

    /// The places that `steps` mark, in ascending order.
    fn places(&self, steps: &[Step]) -> Vec<usize> {
        let mut places: Vec<usize> = steps.iter().filter_map(|step| step.marked_cell(self.size)).collect();
        places.sort_unstable();
        places.dedup();
        places
    }

    fn marks(&self, places: impl IntoIterator<Item = usize>) -> Vec<Step> {
        places.into_iter().map(|place| Step::mark(self.size, place)).collect()
    }

    /// [`Oracle::on_optimal_course`] for a level that was too hard to solve, where bounds may still tell.
    fn course_by_bounds(&self, placed: &[usize]) -> Option<bool> {
        let meter = &mut self.meter();
        let Some(mut board_bounds) = BoardBounds::new(&self.model, placed, meter).ok()? else {
            return Some(false);
        };
        let optimum = self.optimum?;
        // The bounds hold whether or not the budget lasts.
        board_bounds.optimise(optimum, meter).ok();
        if board_bounds.lower_bound() > optimum {
            Some(false)
        } else {
            (board_bounds.plan().len() as u64 == optimum).then_some(true)
        }
    }
}

impl Oracle for AkariOracle {
    fn on_optimal_course(&self, steps: &[Step]) -> Option<bool> {
        let (placed, meter) = (self.places(steps), &mut self.meter());
        let board_bounds = match self.solved() {
            Ok(Some(board_bounds)) => board_bounds,
            Ok(None) => return Some(false),
            Err(_) => return self.course_by_bounds(&placed),
        };
        let mut accepted = board_bounds.forced.iter().filter(|place| placed.binary_search(place).is_ok()).count();
        for (region, bounds) in &board_bounds.regions {
            let wanted = cells_among(region, &placed);
            if optimal_with(region, bounds, &wanted, meter).ok()?.is_none() {
                return Some(false);
            }
            accepted += wanted.len();
        }
        // Any other cell is empty in every solution.
        Some(accepted == placed.len())
    }

    fn can_finish(&self, steps: &[Step]) -> Option<bool> {
        Some(BoardBounds::new(&self.model, &self.places(steps), &mut self.meter()).ok()?.is_some())
    }

    fn cheapest_finish(&self, steps: &[Step]) -> Option<Vec<Step>> {
        let placed = self.places(steps);
        let plan = if placed.is_empty() {
            self.solved().ok()??.plan()
        } else {
            self.cheapest(&placed, &mut Meter::counted(2 * self.question_nodes)).ok()??.plan()
        };
        Some(self.marks(plan.into_iter().filter(|place| placed.binary_search(place).is_err())))
    }

    fn nearest_optimal(&self, steps: &[Step]) -> Option<Vec<Step>> {
        let (board_bounds, placed) = (self.solved().ok()??, self.places(steps));
        let (mut plan, meter) = (board_bounds.forced.clone(), &mut Meter::counted(2 * self.question_nodes));
        for (region, bounds) in &board_bounds.regions {
            let bulbs = nearest(region, bounds, &cells_among(region, &placed), meter).ok()?;
            plan.extend(bulbs.into_iter().map(|cell| region.place(cell)));
        }
        plan.sort_unstable();
        Some(self.marks(plan))
    }

    fn count_optimal(&self, cap: u64) -> Option<u64> {
        let Some(board_bounds) = self.solved().ok()? else { return Some(0) };
        let (mut total, meter) = (1_u64, &mut Meter::counted(self.level_nodes));
        for (region, bounds) in &board_bounds.regions {
            if total >= cap {
                break;
            }
            let mut tree = BranchAndBound::new(State::new(region)?, relaxation(region, bounds), bounds.upper());
            let mut ways = 0;
            while total.saturating_mul(ways) < cap && tree.next(meter).ok()?.is_some() {
                ways += 1;
            }
            total = total.saturating_mul(ways);
        }
        Some(total.min(cap))
    }
}

fn cells_among(region: &Model, places: &[usize]) -> Vec<Var> {
    region.cells().filter(|&cell| places.binary_search(&region.place(cell)).is_ok()).collect()
}

fn relaxation(region: &Model, bounds: &RegionBounds) -> Relaxation {
    bounds.relaxation.clone().unwrap_or_else(|| Relaxation::new(region))
}

/// An optimal solution of a region that has a bulb on every cell in `wanted`.
fn optimal_with(
    region: &Model,
    bounds: &RegionBounds,
    wanted: &[Var],
    meter: &mut Meter,
) -> Result<Option<Vec<Var>>, Stop> {
    if wanted.iter().all(|cell| bounds.best.binary_search(cell).is_ok()) {
        return Ok(Some(bounds.best.clone()));
    }
    let Some(mut state) = State::new(region) else { return Ok(None) };
    if wanted.iter().any(|&cell| state.assume(Literal::new(cell, true)).is_err()) {
        return Ok(None);
    }
    BranchAndBound::new(state, relaxation(region, bounds), bounds.upper()).next(meter)
}

/// The optimal solution of a region that has the fewest bulbs outside `wanted`.
fn nearest(region: &Model, bounds: &RegionBounds, wanted: &[Var], meter: &mut Meter) -> Result<Vec<Var>, Stop> {
    let (optimum, mut relaxation) = (bounds.upper(), relaxation(region, bounds));
    let unwanted = bounds.best.iter().filter(|cell| wanted.binary_search(cell).is_err()).count() as u32;
    let mut fewest = optimum.saturating_sub(wanted.len() as u32);
    let Some(mut state) = State::new(region).filter(|_| fewest < unwanted) else {
        return Ok(bounds.best.clone());
    };
    // The known solution is within this limit, so the state stays possible.
    relaxation.prove(&state).narrow(&mut state, optimum);
    relaxation.add_cut(&Cut { terms: region.cells().map(|cell| (cell, -1)).collect(), target: -(optimum as i32) });
    relaxation.make_free(wanted);
    relaxation.improve(&state, unwanted - 1, (8, 100), meter)?;
    fewest = fewest.max(relaxation.prove(&state).least_cost());
    for limit in fewest..unwanted {
        let mut tree = BranchAndBound::new(state.clone(), relaxation.clone(), limit);
        while let Some(bulbs) = tree.next(meter)? {
            // A tree uses added rows only for its bounds, and does not enforce them.
            if bulbs.len() as u32 == optimum {
                return Ok(bulbs);
            }
        }
    }
    Ok(bounds.best.clone())
}
