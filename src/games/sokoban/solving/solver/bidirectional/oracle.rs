//! Perimeter search, for exact answers about half-played plans.
//!
//! One backward tree, the perimeter, is grown per level up to a fixed number of nodes, and never
//! changes again. Each question grows a small forward tree of its own until the two meet, under the
//! stopping rule of [`super::search`]. On small levels the perimeter is complete, and one node
//! settles it. A level with too many solved layouts has no perimeter, and each question is an A* search.

use std::collections::btree_map::{BTreeMap, Entry};
use std::sync::OnceLock;

use super::super::basics::{Motion, Reachability, State};
use super::deadlocks::DeadlockTables;
use super::problem::Problem;
use super::search::unseen_bound;
use super::tree::{Meeting, Objective, Scratch, Tree, plan_through};
use crate::base::{Direction, MemoryPool, Meter, Stop};
use crate::games::puzzle::{Effort, Oracle, Step};
use crate::games::sokoban::board::Board;
use crate::games::sokoban::settings::Metric;

const TABLE_BYTES: usize = 80 << 20;
const QUESTION_BYTES: usize = 16 << 20;

/// The nodes allowed for work done once per level, and for one question.
#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    pub(super) problem: u64,
    pub(super) question: u64,
}

impl From<Effort> for Allowance {
    fn from(effort: Effort) -> Self {
        match effort {
            Effort::Quick => Self { problem: 80_000, question: 5_000 },
            Effort::Thorough => Self { problem: 1_500_000, question: 20_000 },
        }
    }
}

pub(crate) fn new(level: &Board, metric: Metric, optimum: Option<u64>, allowance: Allowance) -> Box<dyn Oracle> {
    let Some(problem) = Problem::new(level, metric) else { return Box::new(UnsolvableOracle) };
    let optimum = optimum.map_or_else(OnceLock::new, |cost| OnceLock::from(Ok(Some(cost))));
    let unweighted = problem.board.has_weights().then(|| new(level, Metric::Pushes, None, allowance));
    let (deadlocks, perimeter) = (OnceLock::new(), OnceLock::new());
    Box::new(PerimeterOracle { problem, metric, allowance, optimum, deadlocks, perimeter, unweighted })
}

struct PerimeterOracle {
    problem: Problem,
    metric: Metric,
    allowance: Allowance,
    /// `Ok(None)` for a level without a solution.
    optimum: OnceLock<Result<Option<u64>, Stop>>,
    deadlocks: OnceLock<DeadlockTables>,
    perimeter: OnceLock<Option<Tree>>,
    /// Weights do not change what can be finished, and without them there are far fewer layouts.
    unweighted: Option<Box<dyn Oracle>>,
}

/// Which finish a question is after.
#[derive(Clone, Copy)]
enum Query {
    Any,
    Cheapest,
    /// One of this cost, where it is known that none costs less.
    Costing(u64),
}

enum Finish {
    AlreadySolved,
    Through(Box<Tree>, Meeting),
}

impl PerimeterOracle {
    fn deadlocks(&self) -> &DeadlockTables {
        self.deadlocks.get_or_init(|| {
            let mut deadlocks = DeadlockTables::new(&self.problem, &MemoryPool::new(TABLE_BYTES));
            let nodes = self.allowance.problem / 2;
            // A table that is cut short leaves the earlier ones true.
            let _ = deadlocks.extend(&self.problem, nodes / 2, &mut Meter::counted(nodes));
            deadlocks
        })
    }

    fn perimeter(&self) -> Option<&Tree> {
        let perimeter = self.perimeter.get_or_init(|| {
            let (problem, objective) = (&self.problem, Objective::Cheapest(self.metric));
            let mut perimeter = Tree::backward(problem, objective, &MemoryPool::new(TABLE_BYTES))?;
            let mut scratch = Scratch::new(problem);
            let mut meter = Meter::counted(self.allowance.problem);
            while perimeter.radius().is_some()
                && perimeter.grow(problem, self.deadlocks(), None, u64::MAX, &mut scratch, &mut meter).is_ok()
            {
            }
            Some(perimeter)
        });
        perimeter.as_ref()
    }

    fn optimum(&self) -> Result<Option<u64>, Stop> {
        *self.optimum.get_or_init(|| {
            let mut meter = Meter::counted(self.allowance.problem);
            let finish = self.finish(&self.problem.board.start, Query::Cheapest, &mut meter)?;
            Ok(finish.map(|finish| match finish {
                Finish::AlreadySolved => 0,
                Finish::Through(_, meeting) => meeting.cost,
            }))
        })
    }

    fn question_meter(&self) -> Meter {
        Meter::counted(self.allowance.question)
    }

    /// The position after `steps`, and what they cost. `None` if a push is known to be fatal.
    fn after(&self, steps: &[Step]) -> Option<(State, u64)> {
        let Problem { board, keys, .. } = &self.problem;
        let (mut at, mut cost) = (board.start.clone(), 0);
        let mut key = vec![0; keys.words];
        for direction in steps.iter().filter_map(|step| step.direction()) {
            let pushed = at.play(board, direction);
            cost += self.step_cost(pushed);
            if pushed.is_some() {
                if !board.is_live(board.step(at.player, direction)) {
                    return None;
                }
                if self.deadlocks().covers(Motion::Push) {
                    keys.pack(&at.boxes, &board.symmetries[0], &mut key);
                    if self.deadlocks().rules_out(board, Motion::Push, keys.cells(&key), at.player) {
                        return None;
                    }
                }
            }
        }
        Some((at, cost))
    }

    /// `pushed` is the weight of the box that the step pushes.
    fn step_cost(&self, pushed: Option<u32>) -> u64 {
        pushed.map_or(u64::from(self.metric == Metric::Moves), |weight| 1 + u64::from(weight))
    }

    /// `Ok(None)` if there is no such finish.
    fn finish(&self, at: &State, query: Query, meter: &mut Meter) -> Result<Option<Finish>, Stop> {
        let problem = &self.problem;
        if problem.board.is_solved(&at.boxes) {
            return Ok(Some(Finish::AlreadySolved));
        }
        if !at.boxes.cells.iter().all(|&cell| problem.board.is_live(cell)) {
            return Ok(None);
        }
        let (objective, mut limit) = match query {
            Query::Any => (Objective::Any, u64::MAX),
            Query::Cheapest => (Objective::Cheapest(self.metric), u64::MAX),
            Query::Costing(cost) => (Objective::Cheapest(self.metric), cost.saturating_add(1)),
        };
        let perimeter = self.perimeter();
        let mut tree = Tree::forward(problem, at, objective, &MemoryPool::new(QUESTION_BYTES));
        let mut scratch = Scratch::new(problem);
        let mut best = None;
        loop {
            if let Some(meeting) = tree.grow(problem, self.deadlocks(), perimeter, limit, &mut scratch, meter)? {
                (limit, best) = (meeting.cost, Some(meeting));
            }
            // The perimeter has not seen the roots, so the stopping rule holds once all are expanded.
            let unseen = if tree.has_waiting_root() { 0 } else { unseen_bound(&tree, perimeter) };
            let is_settled = match query {
                Query::Any => best.is_some() || unseen == u64::MAX,
                Query::Cheapest => unseen >= limit,
                Query::Costing(_) => best.is_some() || unseen >= limit,
            };
            if is_settled {
                return Ok(best.map(|meeting| Finish::Through(Box::new(tree), meeting)));
            }
        }
    }

    /// The rest of an optimal plan that starts with `steps`, and where that rest begins.
    fn optimal_rest(&self, steps: &[Step]) -> Result<Option<(State, Finish)>, Stop> {
        let Some((at, spent)) = self.after(steps) else { return Ok(None) };
        let left = self.optimum()?.and_then(|optimum| optimum.checked_sub(spent));
        let Some(left) = left else { return Ok(None) };
        let finish = self.finish(&at, Query::Costing(left), &mut self.question_meter())?;
        Ok(finish.map(|finish| (at, finish)))
    }

    fn steps(&self, at: &State, finish: &Finish) -> Option<Vec<Step>> {
        let Finish::Through(tree, meeting) = finish else { return Some(Vec::new()) };
        let plan = plan_through(&self.problem, at, tree, self.perimeter(), *meeting)?;
        Some(plan.steps.into_iter().map(Step::going).collect())
    }

    /// The positions after a step, or under pushes after a walk and a push, each with its cost.
    fn successors(&self, at: &State, floor: &mut Reachability) -> Vec<(State, u64)> {
        let board = &self.problem.board;
        floor.place(&at.boxes.cells);
        let mut starts = Vec::new();
        match self.metric {
            Metric::Moves => starts.extend(Direction::ALL.map(|way| (at.player, way))),
            Metric::Pushes => {
                for push in at.boxes.cells.iter().flat_map(|&cell| board.shifts(cell, Motion::Push)) {
                    floor.want(push.stand);
                    starts.extend(board.direction(push.from, push.to).map(|way| (push.stand, way)));
                }
                floor.walk_from(board, at.player);
                starts.retain(|&(stand, _)| floor.distance(stand).is_some());
            }
        }
        let play = |(player, way)| {
            let next = board.step(player, way);
            let beyond = board.step(next, way);
            (floor.is_free(next) || (floor.is_free(beyond) && board.is_live(beyond))).then(|| {
                let mut after = State { boxes: at.boxes.clone(), player };
                let cost = self.step_cost(after.play(board, way));
                (after, cost)
            })
        };
        starts.into_iter().filter_map(play).collect()
    }
}

impl Oracle for PerimeterOracle {
    fn on_optimal_course(&self, steps: &[Step]) -> Option<bool> {
        match self.optimal_rest(steps) {
            Ok(rest) => Some(rest.is_some()),
            Err(_) => self.can_finish(steps).filter(|&can| !can),
        }
    }

    fn can_finish(&self, steps: &[Step]) -> Option<bool> {
        if let Some(unweighted) = &self.unweighted {
            return unweighted.can_finish(steps);
        }
        let Some((at, _)) = self.after(steps) else { return Some(false) };
        Some(self.finish(&at, Query::Any, &mut self.question_meter()).ok()?.is_some())
    }

    fn cheapest_finish(&self, steps: &[Step]) -> Option<Vec<Step>> {
        // Knowing the cost spares the proof, so a plan on course is tried first.
        if let Ok(Some((at, finish))) = self.optimal_rest(steps) {
            return self.steps(&at, &finish);
        }
        let (at, _) = self.after(steps)?;
        let finish = self.finish(&at, Query::Cheapest, &mut self.question_meter()).ok()??;
        self.steps(&at, &finish)
    }

    fn count_optimal(&self, cap: u64) -> Option<u64> {
        let Some(optimum) = self.optimum().ok()? else { return Some(0) };
        let mut meter = Meter::counted(self.allowance.problem);
        let mut floor = Reachability::new(&self.problem.board);
        // Beginnings of plans, counted by their cost and their end. `None` if they are off course.
        let mut open = BTreeMap::from([((0, self.problem.board.start.clone()), Some(1_u64))]);
        // Each optimal beginning has an end, so the count never falls.
        let mut count = 1_u64;
        while let Some(((spent, at), ways)) = open.pop_first().filter(|((spent, _), _)| *spent < optimum && count < cap)
        {
            let Some(ways) = ways else { continue };
            count -= ways;
            for (next, cost) in self.successors(&at, &mut floor) {
                meter.spend(1 + next.boxes.cells.len() as u64).ok()?;
                let Some(left) = optimum.checked_sub(spent + cost) else { continue };
                let known = match open.entry((spent + cost, next)) {
                    Entry::Occupied(entry) => entry.into_mut(),
                    Entry::Vacant(entry) => {
                        let finish = self.finish(&entry.key().1, Query::Costing(left), &mut meter).ok()?;
                        entry.insert(finish.map(|_| 0))
                    }
                };
                if let Some(total) = known {
                    *total = total.saturating_add(ways);
                    count = count.saturating_add(ways);
                }
            }
        }
        Some(count.min(cap))
    }
}

/// The oracle of a level that plainly has no solution.
struct UnsolvableOracle;

impl Oracle for UnsolvableOracle {
    fn on_optimal_course(&self, _steps: &[Step]) -> Option<bool> {
        Some(false)
    }

    fn can_finish(&self, _steps: &[Step]) -> Option<bool> {
        Some(false)
    }

    fn cheapest_finish(&self, _steps: &[Step]) -> Option<Vec<Step>> {
        None
    }

    fn count_optimal(&self, _cap: u64) -> Option<u64> {
        Some(0)
    }
}
