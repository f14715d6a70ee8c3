//! Branch and cut on one region. Cuts and branching raise the lower bound, and local search and
//! large neighbourhood search lower the upper one, until they meet.
//!
//! Effort is shared out by counting nodes, never by the clock, so the result repeats exactly.

use super::branch_and_bound::{BranchAndBound, Event};
use super::conflict_search::ConflictSearch;
use super::local_search::LocalSearch;
use super::model::{Model, Var};
use super::relaxation::Relaxation;
use super::state::State;
use super::{neighbourhood, square_cuts, zero_half_cuts};
use crate::base::{Meter, Random, Stop};

/// A region with at most this many solutions is settled by looking at them all.
const FEW_SOLUTIONS: usize = 12;
/// The rounds of square cuts in an estimate.
const SQUARE_ROUNDS: usize = 3;
/// The runs of the LP solver after each round of cuts, and the iterations in each.
const ROOT_RUNS: (u32, u32) = (2, 60);
/// Cutting stops when two rounds raise the bound by less than this.
const STALL: f64 = 0.1;
/// No cuts are added once the rows have this many terms for each cell.
const MAX_TERMS_PER_CELL: usize = 40;
/// The nodes, for each cell, that the tree gets between turns of local search.
const TURN_NODES_PER_CELL: u64 = 20;
/// The tree's turns before its first restart. They double each time, so it always finishes in the end.
const FIRST_TURNS: u64 = 5;
/// The rounds of cuts before each restart.
const RESTART_ROUNDS: usize = 3;
/// A region with more cells than this is seldom proved, and repays large neighbourhood search.
const LARGE: usize = 2500;
/// The nodes spent on each part of a neighbourhood.
const NEIGHBOURHOOD_NODES: u64 = 10_000;

/// A proved lower bound and a solution. The solution is optimal when they meet.
pub(super) struct RegionBounds {
    pub(super) lower: u32,
    /// In ascending order.
    pub(super) best: Vec<Var>,
    /// With the cuts found so far, once it has been needed.
    pub(super) relaxation: Option<Relaxation>,
}

impl RegionBounds {
    /// The first bounds, or `None` if the region has no solution.
    pub(super) fn first(region: &Model, meter: &mut Meter) -> Result<Option<Self>, Stop> {
        let Some(mut search) = State::new(region).map(ConflictSearch::new) else { return Ok(None) };
        let mut best = None::<Vec<Var>>;
        for _ in 0..=FEW_SOLUTIONS {
            let Some(solved) = search.next(meter)? else {
                return Ok(best.map(|best| Self { lower: best.len() as u32, best, relaxation: None }));
            };
            best = best.into_iter().chain([solved.bulbs().collect()]).min_by_key(Vec::len);
        }
        // The cells of one solution share no segment, so no bulb lights more than two of them.
        Ok(best.map(|best| Self { lower: best.len().div_ceil(2) as u32, best, relaxation: None }))
    }

    pub(super) fn upper(&self) -> u32 {
        self.best.len() as u32
    }

    pub(super) fn is_closed(&self) -> bool {
        self.lower >= self.upper()
    }

    /// Brings the bounds near each other, without branching.
    pub(super) fn estimate(&mut self, region: &Model, meter: &mut Meter) -> Result<(), Stop> {
        BranchAndCut::on(self, region, meter, BranchAndCut::estimate)
    }

    /// Goes on from the [estimate](Self::estimate) until the bounds meet.
    pub(super) fn close(&mut self, region: &Model, meter: &mut Meter) -> Result<(), Stop> {
        BranchAndCut::on(self, region, meter, BranchAndCut::close)
    }
}

/// One stage of work on bounds that have not met.
struct BranchAndCut<'a> {
    bounds: &'a mut RegionBounds,
    state: State<'a>,
    relaxation: Relaxation,
    cells: u64,
    random: Random,
    meter: &'a mut Meter,
}

impl<'a> BranchAndCut<'a> {
    fn on(
        bounds: &'a mut RegionBounds,
        region: &'a Model,
        meter: &'a mut Meter,
        stage: fn(&mut Self) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        if !bounds.is_closed()
            && let Some(state) = State::new(region)
        {
            let relaxation = bounds.relaxation.take().unwrap_or_else(|| Relaxation::new(region));
            let (cells, random) = (region.cells().len() as u64, Random::new(1));
            let mut work = Self { bounds, state, relaxation, cells, random, meter };
            stage(&mut work)?;
            work.bounds.relaxation = Some(work.relaxation);
        }
        Ok(())
    }

    fn estimate(&mut self) -> Result<(), Stop> {
        let start = self.bounds.best.iter().copied();
        let search = LocalSearch::new(&self.state, start, self.random.next());
        self.search_locally(search, self.cells)?;
        for round in 0..=SQUARE_ROUNDS {
            let (region, relaxation) = (self.state.model, &mut self.relaxation);
            if self.bounds.is_closed()
                || (round > 0 && !square_cuts::separate(region, relaxation, &mut self.random, self.meter)?)
            {
                break;
            }
            self.bound()?;
        }
        self.round(self.relaxation.rounded_bulbs(self.state.model), 2 * self.cells)
    }

    /// Asks the tree for a solution at the lower bound, which rises each time there is none.
    fn close(&mut self) -> Result<(), Stop> {
        let stall = STALL * (self.cells as f64 / LARGE as f64).max(1.0);
        let (mut last, mut before_last) = (f64::MIN, f64::MIN);
        while !self.bounds.is_closed() {
            let estimate = self.cut(1)?;
            if estimate < before_last + stall {
                break;
            }
            (last, before_last) = (estimate.max(last), last);
        }
        let mut tree = BranchAndBound::new(self.state.clone(), self.relaxation.clone(), self.bounds.lower);
        let (turn, mut turns, mut next_restart) = (TURN_NODES_PER_CELL * self.cells, 0, FIRST_TURNS);
        loop {
            self.round(tree.rounded_bulbs(), turn / 10)?;
            if self.cells > LARGE as u64 {
                self.search_neighbourhoods(turn)?;
            }
            if self.bounds.is_closed() {
                return Ok(());
            }
            match tree.advance(turn, self.meter)? {
                Event::Solution(bulbs) => self.bounds.best = bulbs,
                Event::Exhausted => {
                    self.bounds.lower += 1;
                    tree.restart(self.relaxation.clone(), self.bounds.lower);
                }
                Event::Paused if turns < next_restart => turns += 1,
                Event::Paused => {
                    (turns, next_restart) = (0, 2 * next_restart);
                    (0..RESTART_ROUNDS).try_for_each(|_| self.cut(2).map(drop))?;
                    tree.restart(self.relaxation.clone(), self.bounds.lower);
                }
            }
        }
    }

    /// One round of cuts, with some `passes` for zero-half ones. Returns the relaxation's estimate.
    fn cut(&mut self, passes: usize) -> Result<f64, Stop> {
        let (region, relaxation) = (self.state.model, &mut self.relaxation);
        relaxation.drop_idle_cuts();
        if relaxation.size() < MAX_TERMS_PER_CELL * region.cells().len() {
            square_cuts::separate(region, relaxation, &mut self.random, self.meter)?;
            for _ in 0..passes {
                zero_half_cuts::separate(region, relaxation, &mut self.random, self.meter)?;
            }
        }
        self.bound()
    }

    fn bound(&mut self) -> Result<f64, Stop> {
        let limit = self.bounds.upper().saturating_sub(1);
        let estimate = self.relaxation.improve(&self.state, limit, ROOT_RUNS, self.meter)?;
        self.bounds.lower = self.bounds.lower.max(self.relaxation.prove(&self.state).least_cost());
        Ok(estimate)
    }

    /// Searches locally from bulbs on `start`, among the cells that a better solution could use.
    fn round(&mut self, start: Vec<Var>, nodes: u64) -> Result<(), Stop> {
        let (mut narrowed, upper) = (self.state.clone(), self.bounds.upper());
        if self.bounds.is_closed() || !self.relaxation.prove(&self.state).narrow(&mut narrowed, upper - 1) {
            self.bounds.lower = upper;
            return Ok(());
        }
        let search = LocalSearch::new(&narrowed, start, self.random.next());
        self.search_locally(search, nodes)
    }

    /// Takes ever better solutions from `search`, until one takes more than `nodes` to find.
    fn search_locally(&mut self, mut search: LocalSearch, nodes: u64) -> Result<(), Stop> {
        while !self.bounds.is_closed()
            && let Some(better) = search.seek(self.bounds.upper() - 1, nodes, self.meter)?
        {
            self.bounds.best = better;
        }
        Ok(())
    }

    /// Solves neighbourhoods of the best solution afresh, until `nodes` pass without a gain.
    fn search_neighbourhoods(&mut self, nodes: u64) -> Result<(), Stop> {
        let mut last_gain = self.meter.spent();
        while self.meter.spent() < last_gain + nodes && !self.bounds.is_closed() {
            // An equal solution is taken too, as it offers other neighbourhoods.
            if let Some(neighbour) = self.neighbour()?.filter(|new| new.len() <= self.bounds.best.len()) {
                if neighbour.len() < self.bounds.best.len() {
                    last_gain = self.meter.spent();
                }
                self.bounds.best = neighbour;
            }
        }
        Ok(())
    }

    fn neighbour(&mut self) -> Result<Option<Vec<Var>>, Stop> {
        let region = self.state.model;
        self.meter.spend(self.cells / 20)?;
        let Some(split) = neighbourhood::free(region, &self.bounds.best, &mut self.random) else {
            return Ok(None);
        };
        let mut places = split.forced;
        for part in &split.regions {
            let own = &mut Meter::counted(NEIGHBOURHOOD_NODES);
            // A large part would start a neighbourhood search of its own, so it is skipped.
            let first = if part.cells().len() > LARGE { Ok(None) } else { RegionBounds::first(part, own) };
            let Ok(Some(mut bounds)) = first else {
                return self.meter.spend(NEIGHBOURHOOD_NODES).map(|()| None);
            };
            // The best so far will do if the nodes run out.
            bounds.estimate(part, own).and_then(|()| bounds.close(part, own)).ok();
            self.meter.spend(own.spent())?;
            places.extend(bounds.best.iter().map(|&cell| part.place(cell)));
        }
        places.sort_unstable();
        Ok(places.into_iter().map(|place| region.cell_at(place)).collect())
    }
}
