//! The oracle of any state space: a table of true distances where the space can be listed, and else A*.

use std::collections::BTreeMap;

use super::{Effort, Oracle, ROOT, Search, SearchResult, StateGraph};
use crate::base::{Budget, Resources};
use crate::games::puzzle::{Estimator, Space, Step};

const MAX_LISTED: usize = 2_500_000;
const MAX_BYTES: usize = 1 << 27;

/// Solves a level from any state, within a budget of its own.
type Solver = Box<dyn Fn(&[u16]) -> SearchResult<Step> + Send + Sync>;

/// A state's true distance to a goal, or `None` if it has no solution.
type Distances = Box<dyn Fn(&[u16]) -> Option<u64> + Send + Sync>;

pub(crate) struct SpaceOracle {
    space: Box<dyn Space>,
    optimum: Option<u64>,
    /// What one search may generate.
    nodes: u64,
    table: Option<Distances>,
    /// In place of A*.
    solver: Option<Solver>,
}

impl SpaceOracle {
    /// Lists the space, unless it proves too large.
    pub(crate) fn listing(space: Box<dyn Space>, optimum: Option<u64>, effort: Effort) -> Self {
        let mut graph = StateGraph::new(&*space);
        if !graph.explore(&*space, &[ROOT], space.affordable(MAX_LISTED, MAX_BYTES)) {
            let nodes = if effort == Effort::Quick { 100_000 } else { 400_000 };
            return Self { space, optimum, nodes, table: None, solver: None };
        }
        let distances = graph.distances(&mut |node| space.is_goal(graph.states.state(node)).then_some(0), &|_| true);
        let states = graph.states;
        Self::exact(space, Box::new(move |state| distances[states.find(state)? as usize]))
    }

    /// For a game that knows every distance without listing its states.
    pub(crate) fn exact(space: Box<dyn Space>, distances: Distances) -> Self {
        Self { optimum: distances(&space.start()), space, nodes: u64::MAX, table: Some(distances), solver: None }
    }

    /// Answers each question with a game's own solver, for a space that is too large to list.
    pub(crate) fn solving(space: Box<dyn Space>, optimum: Option<u64>, solver: Solver) -> Self {
        Self { space, optimum, nodes: 0, table: None, solver: Some(solver) }
    }

    /// The state after `steps`, and their cost.
    fn after(&self, steps: &[Step]) -> (Vec<u16>, u64) {
        let mut state = self.space.start();
        let cost = steps.iter().map(|&step| self.space.apply(&mut state, step)).sum();
        (state, cost)
    }

    /// `None` if there is no table, and `Some(None)` for a state that has no solution.
    fn listed_distance(&self, state: &[u16]) -> Option<Option<u64>> {
        self.table.as_ref().map(|distances| distances(state))
    }

    /// Under true distances A* walks straight to a goal, and unlike a plain descent it cannot circle on free steps.
    fn search(&self, state: &[u16]) -> SearchResult<Step> {
        if let Some(solver) = &self.solver {
            return solver(state);
        }
        let estimate: Estimator<'_> = match self.table {
            Some(_) => Box::new(|state| self.listed_distance(state).flatten()),
            None => self.space.best_estimator(),
        };
        let resources = Resources::isolated();
        Search::new(&*self.space, estimate, self.nodes, &Budget::counted(&resources, u64::MAX)).cheapest_from(state)
    }
}

impl Oracle for SpaceOracle {
    fn on_optimal_course(&self, steps: &[Step]) -> Option<bool> {
        let (state, cost) = self.after(steps);
        let Some(left) = self.optimum?.checked_sub(cost) else { return Some(false) };
        if let Some(distance) = self.listed_distance(&state) {
            return Some(distance == Some(left));
        }
        match self.search(&state) {
            SearchResult::Optimal { cost, .. } => Some(cost == left),
            SearchResult::Unsolvable => Some(false),
            SearchResult::Open { lower_bound, .. } => (lower_bound > left).then_some(false),
        }
    }

    fn can_finish(&self, steps: &[Step]) -> Option<bool> {
        let (state, _) = self.after(steps);
        self.listed_distance(&state).map(|distance| distance.is_some()).or_else(|| match self.search(&state) {
            SearchResult::Optimal { .. } => Some(true),
            SearchResult::Unsolvable => Some(false),
            SearchResult::Open { plan, .. } => plan.map(|_| true),
        })
    }

    fn cheapest_finish(&self, steps: &[Step]) -> Option<Vec<Step>> {
        let SearchResult::Optimal { plan, .. } = self.search(&self.after(steps).0) else { return None };
        Some(plan)
    }

    /// Counts the ways to each state, the farthest from a goal first. A free step would upset that order.
    fn count_optimal(&self, cap: u64) -> Option<u64> {
        let (start, mut total, mut has_free_step) = (self.space.start(), 0, false);
        let mut ways = BTreeMap::from([((self.listed_distance(&start)??, start), 1_u64)]);
        while let Some(((distance, state), count)) = ways.pop_last().filter(|_| !has_free_step) {
            if self.space.is_goal(&state) {
                total = cap.min(count.saturating_add(total));
                continue;
            }
            self.space.successors(&state, &mut |_, child, cost| {
                if let Some(rest) = self.listed_distance(child).flatten().filter(|rest| rest + cost == distance) {
                    has_free_step |= cost == 0;
                    let known: &mut u64 = ways.entry((rest, child.to_vec())).or_default();
                    *known = known.saturating_add(count);
                }
            });
        }
        (!has_free_step).then_some(total)
    }
}
