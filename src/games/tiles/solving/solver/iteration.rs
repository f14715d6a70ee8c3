//! One iteration of IDA*, shared among as many cores as come free while it runs.
//!
//! The tree is cut into subtrees by their first moves, in order. A plan counts only once every
//! subtree that could hold a cheaper or an earlier one is done, so the number of cores cannot change
//! which plan is found.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::thread;

use super::automaton::Automaton;
use super::bounded_search::{BoundedSearch, CostRange, Moves, Solution, StopCheck};
use crate::base::{Budget, Direction, Stop};
use crate::games::tiles::board::{Board, blank_cell};
use crate::games::tiles::solving::measures;

/// Enough subtrees that the largest is a small share of the work.
const SUBTREES: usize = 2000;

/// An iteration that a limit stopped can be run again, and goes on from its unfinished subtrees.
pub(super) struct Iteration {
    pub(super) costs: CostRange,
    automaton: &'static Automaton,
    /// The subtrees before this one are done.
    done: usize,
    /// Optimal once the iteration has run to its end.
    pub(super) found: Option<Solution>,
}

/// What one thread came back with.
#[derive(Default)]
struct ThreadResult {
    found: Option<Solution>,
    /// The subtree that it left unfinished.
    unfinished: Option<usize>,
    stop: Option<Stop>,
    nodes: u64,
    closest: u64,
}

impl Iteration {
    pub(super) fn new(costs: CostRange, automaton: &'static Automaton) -> Self {
        Self { costs, automaton, done: 0, found: None }
    }

    pub(super) fn run_alone(&mut self, start: &dyn BoundedSearch, check: &mut StopCheck) -> Result<(), Stop> {
        start.search(&[], self.costs, self.automaton, check).map(|found| self.found = found)
    }

    /// As [`Self::run_alone`], for a timed budget. `check` is charged for all threads' nodes.
    pub(super) fn run_shared(
        &mut self,
        board: &Board,
        start: &dyn BoundedSearch,
        budget: &Budget,
        check: &mut StopCheck,
    ) -> Result<(), Stop> {
        let prefixes = self.prefixes(board);
        let (next, last_needed) = (AtomicUsize::new(self.done), AtomicUsize::new(usize::MAX));
        let most = AtomicU64::new(self.found.as_ref().map_or(self.costs.most, |found| found.cost));
        let (closest, limits) = (check.closest, check.limits.after(check.meter.spent()));
        let work = |between_subtrees: &mut dyn FnMut()| {
            let mut check = StopCheck { closest, limits, ..StopCheck::new(budget.meter()) };
            let mut result = ThreadResult::default();
            while result.unfinished.is_none() {
                let index = next.fetch_add(1, Relaxed);
                let Some(prefix) = prefixes.get(index) else { break };
                check.subtrees = Some((&last_needed, index));
                between_subtrees();
                // An equal cost is looked for too, since this subtree may come before the one that has it.
                let costs = CostRange { most: most.load(Relaxed), ..self.costs };
                match check.spend(1, u64::MAX).and_then(|()| start.search(prefix, costs, self.automaton, &mut check)) {
                    Ok(None) => {}
                    Ok(Some(solution)) => {
                        most.fetch_min(solution.cost, Relaxed);
                        if solution.cost == costs.least {
                            last_needed.fetch_min(index, Relaxed);
                        }
                        result.found = result.found.into_iter().chain([solution]).min();
                    }
                    Err(stop) => {
                        result.unfinished = Some(index);
                        if !check.is_cancelled() {
                            last_needed.store(0, Relaxed);
                            result.stop = Some(stop);
                        }
                    }
                }
            }
            ThreadResult { nodes: check.meter.spent(), closest: check.closest, ..result }
        };
        let results = thread::scope(|scope| {
            let mut others = Vec::new();
            let mine = work(&mut || {
                if let Some(core) = budget.resources.cores.borrow() {
                    others.extend(thread::Builder::new().spawn_scoped(scope, move || {
                        let _held = core;
                        work(&mut || {})
                    }));
                }
            });
            let joined = others.into_iter().map(|other| other.join());
            let theirs = joined.map(|end| end.unwrap_or_else(|why| std::panic::resume_unwind(why)));
            theirs.chain([mine]).collect::<Vec<_>>()
        });
        let stop = results.iter().find_map(|result| result.stop);
        self.done = results.iter().filter_map(|result| result.unfinished).min().unwrap_or(prefixes.len());
        for result in results {
            // The work is done by now, so a limit that it passed is for the next iteration to meet.
            _ = check.spend(result.nodes, result.closest);
            self.found = self.found.take().into_iter().chain(result.found).min();
        }
        stop.map_or(Ok(()), Err)
    }

    /// All allowed openings of one length, in order. No plan is shorter, so each lies in one subtree.
    fn prefixes(&self, board: &Board) -> Vec<Moves> {
        let mut openings = vec![(Moves::new(), blank_cell(board.start()), Automaton::START)];
        for _ in 0..measures::Bounds::in_moves(board).linear_conflict(board.start()) {
            if openings.len() >= SUBTREES {
                break;
            }
            let longer = openings.iter().flat_map(|(moves, blank, state)| {
                Direction::ALL.into_iter().filter_map(move |direction| {
                    let blank = board.size().neighbour(*blank, direction)?;
                    let state = self.automaton.after(*state, direction)?;
                    Some(([moves, &[direction][..]].concat(), blank, state))
                })
            });
            openings = longer.collect();
        }
        openings.into_iter().map(|(moves, ..)| moves).collect()
    }
}
