//! How a model differs from the simulator at one state, in words. No fault is reported that this has not found.

use super::action_names::{name_of, step_named};
use super::walks::{Answers, Visit, Walks};
use crate::base::{listed, quoted};
use crate::games::puzzle::{Puzzle, Replay, Step};
use crate::grading::parts::harness_report::tidy;
use crate::grading::parts::order::CanFinish;
use crate::report::Verdict;
use crate::report::search_checks::ModelFault;

pub(super) struct Comparison<'a> {
    pub(super) puzzle: &'a dyn Puzzle,
    /// Whether a model may leave out an action after which no solution is left.
    pub(super) may_prune: bool,
    pub(super) can_finish: CanFinish<'a>,
}

/// A fault, with how many actions lead to it and any traceback.
pub(super) struct Found {
    pub(super) depth: usize,
    pub(super) fault: ModelFault,
    pub(super) traceback: String,
}

/// Rounding in a student's arithmetic is no fault.
pub(super) fn is_same_cost(given: f64, cost: u64) -> bool {
    (given - cost as f64).abs() <= 1e-9 * (cost as f64).max(1.0)
}

impl Comparison<'_> {
    /// Replaces `best` with any fault after fewer actions. Only the visits that are `suspect` are replayed.
    pub(super) fn find_shortest(
        &self,
        (walks, answers): (&Walks, &Answers),
        suspect: &mut dyn FnMut(usize, &Visit) -> bool,
        best: &mut Option<Found>,
    ) {
        let codes = |steps: &[Step]| self.puzzle.action_set().write_codes(steps);
        for node in 0..answers.visits.len() {
            let depth = walks.depth(node);
            if best.as_ref().is_some_and(|best| best.depth <= depth) {
                continue;
            }
            let stop = answers.stop.as_ref().filter(|(at, ..)| *at == node);
            let difference = match (answers.visit(node), stop) {
                (_, Some((_, failure, _))) => Some((failure.kind.verdict(), tidy(&failure.message), None)),
                (Some(visit), None) if suspect(node, visit) => self.difference(&walks.steps_to(node), answers, visit),
                _ => None,
            };
            if let Some((verdict, what, step)) = difference {
                let fault =
                    ModelFault { verdict, what, path: codes(&walks.steps_to(node)), step: codes(step.as_slice()) };
                *best = Some(Found { depth, fault, traceback: stop.map(|stop| stop.2.clone()).unwrap_or_default() });
            }
        }
    }

    fn difference(&self, path: &[Step], answers: &Answers, visit: &Visit) -> Option<(Verdict, String, Option<Step>)> {
        let (puzzle, wrong) = (self.puzzle, |what: String, step| Some((Verdict::WrongModel, what, step)));
        let replay = || Replay::strict(puzzle, path).position;
        let position = replay();
        let legal: Vec<_> = position.legal_steps().into_iter().map(|step| (step, name_of(puzzle, step))).collect();
        // A search never expands a goal, so a model may end there.
        let has_ended = position.is_solved() && visit.successors.is_empty();
        let omitted: Vec<_> =
            legal.iter().filter(|(_, name)| !has_ended && answers.successor(visit, name).is_none()).collect();
        let names = visit.successors.iter().map(|successor| answers.name(successor));
        if let Some(name) = names.into_iter().find(|name| legal.iter().all(|(_, own)| own != name)) {
            let step = step_named(puzzle, name);
            return match step.and_then(|step| replay().apply(step).err()) {
                Some(violation) => wrong(format!("your model allows {name}, which {}", violation.message), step),
                None if omitted.is_empty() => {
                    wrong(format!("your model allows {}, which is no action here", quoted(name)), None)
                }
                None => {
                    let ours = listed(legal.iter().map(|(_, name)| name), 6);
                    let what =
                        format!("your model has an action {}, and the actions here are called {ours}", quoted(name));
                    Some((Verdict::Undecided, what, None))
                }
            };
        }
        for (step, name) in omitted {
            let why = match (self.may_prune, (self.can_finish)(&[path, &[*step]].concat())) {
                (true, Some(true)) => "is legal and can still lead to a solution",
                (true, _) => continue,
                (false, Some(false)) => {
                    "is legal. No solution is left after it, but this part asks for every legal action"
                }
                (false, _) => "is legal",
            };
            return wrong(format!("your model leaves out {name}, which {why}"), Some(*step));
        }
        for (step, name) in &legal {
            if let Some((given, cost)) = answers.successor(visit, name).zip(replay().apply(*step).ok())
                && !is_same_cost(given.cost, cost)
            {
                let what = format!("your model gives {name} a cost of {}, but it costs {cost}", given.cost);
                return wrong(what, Some(*step));
            }
        }
        match (visit.is_goal, position.is_solved()) {
            (true, false) => wrong(format!("your goal test passes, with {}", position.shortfall().message), None),
            (false, true) => wrong("the level is solved, but your goal test fails".to_owned(), None),
            _ => None,
        }
    }
}
