//! The order of a search on a level, from the harness's trace.

use serde::Deserialize;

use super::{Edge, Fault, Search, Standing};
use crate::assignment::SearchOrder;
use crate::games::puzzle::{Puzzle, Replay, Step};
use crate::report::search_checks::{Witness, WitnessState};

/// Whether the level can still be solved after these steps, if known. The students' checker has no solver to ask.
pub(crate) type CanFinish<'a> = &'a dyn Fn(&[Step]) -> Option<bool>;

/// Past this many replayed steps, or questions to the solver, the states that were left waiting stay unsettled.
const MAX_REPLAYED: usize = 20_000_000;
const MAX_QUESTIONS: usize = 20_000;

/// The first expansions of a search, as the harness lists them. State 0 is the start.
#[derive(Default, Deserialize)]
pub(in crate::grading::parts) struct BoardTrace {
    /// Each action in the harness's notation.
    steps: Vec<String>,
    /// A state, then the action, state and cost of each successor.
    expansions: Vec<Vec<u32>>,
    /// For each state. Empty unless the order uses h, and h is a number of at least 0 on all of them.
    estimates: Vec<f64>,
    /// How often the start was expanded.
    starts: u64,
}

pub(in crate::grading::parts) enum OrderVerdict {
    Kept,
    Broken(Witness),
    /// It is broken unless a state that was left waiting is dead.
    Unsettled(Witness),
    /// The heuristic gives the order no meaning, for this reason.
    Unjudged(&'static str),
}

impl BoardTrace {
    /// Whether it is as the harness writes it, which numbers states as they appear.
    pub(in crate::grading::parts) fn is_well_formed(&self) -> bool {
        let mut states = 1;
        let mut is_next = |state: u32| {
            states += u32::from(state == states);
            state < states
        };
        self.estimates.iter().all(|&h| h >= 0.0)
            && self.expansions.iter().all(|row| {
                row.len() % 3 == 1
                    && is_next(row[0])
                    && row[1..].chunks(3).all(|edge| (edge[0] as usize) < self.steps.len() && is_next(edge[1]))
            })
    }

    pub(in crate::grading::parts) fn len(&self) -> u64 {
        self.expansions.len() as u64
    }

    /// `plan` is what the search returned after the last expansion here. `solver` is `None` if the search found that
    /// there is no solution, so that every state is dead. The trace must be well formed.
    pub(in crate::grading::parts) fn judge(
        &self,
        order: SearchOrder,
        puzzle: &dyn Puzzle,
        plan: Option<&[Step]>,
        solver: Option<CanFinish<'_>>,
    ) -> OrderVerdict {
        let expansions: Vec<(usize, &[Edge])> =
            self.expansions.iter().map(|row| (row[0] as usize, row[1..].as_chunks().0)).collect();
        let cost = plan.and_then(|plan| Replay::strict(puzzle, plan).solving_cost());
        let search = Search { expansions, estimates: &self.estimates, starts: self.starts, cost };
        if order.is_informed() && self.estimates.is_empty() {
            return OrderVerdict::Unjudged("h is not always a number of at least 0");
        }
        if order.is_informed() && order != SearchOrder::Greedy && !search.is_consistent() {
            return OrderVerdict::Unjudged("h is not consistent");
        }
        let (mut replayed, mut questions, mut doubt) = (0, 0, None);
        let fault = search.first_fault(order, |fault| {
            let solver = solver?;
            let due = fault.due().filter(|_| replayed < MAX_REPLAYED);
            let steps = due.and_then(|due| puzzle.action_set().read_codes(&self.path(due)));
            let can_finish = steps.and_then(|steps| {
                replayed += steps.len();
                plain_answer(puzzle, &steps).or_else(|| {
                    questions += 1;
                    // A question that fails has used its whole budget, and the mark is open after one.
                    (doubt.is_none() && questions <= MAX_QUESTIONS).then(|| solver(&steps))?
                })
            });
            match can_finish {
                Some(true) => return Some(fault),
                Some(false) => {}
                None => _ = doubt.get_or_insert(fault),
            }
            None
        });
        match (fault, doubt) {
            (Some(fault), _) => OrderVerdict::Broken(self.witness(order, &fault)),
            (None, Some(fault)) => OrderVerdict::Unsettled(self.witness(order, &fault)),
            (None, None) => OrderVerdict::Kept,
        }
    }

    fn path(&self, standing: &Standing) -> String {
        standing.path.iter().map(|&action| self.steps[action as usize].as_str()).collect::<Vec<_>>().join(" ")
    }

    fn witness(&self, order: SearchOrder, fault: &Fault) -> Witness {
        let shown = match fault {
            Fault::Overtook { taken, due, .. } => vec![taken, due],
            _ => Vec::from_iter(fault.due()),
        };
        let name = |state| match shown.iter().position(|it| it.state == state) {
            Some(0) => "this state".to_owned(),
            Some(_) => "another".to_owned(),
            None => "a state".to_owned(),
        };
        let subject = fault.expansion().map_or("this".to_owned(), |number| format!("expansion {number}"));
        let message = format!("{subject} is not {}: {}", order.name(), fault.in_words(order, name, None));
        let captions = [message.clone(), "this is the state that was waiting, and should have come first".to_owned()];
        let drawn = |(state, caption)| WitnessState { caption, path: self.path(state), ..WitnessState::default() };
        let states = shown.into_iter().zip(captions).map(drawn).collect();
        Witness { message, states, expansion: fault.expansion(), ..Witness::default() }
    }
}

/// Whether a level that has a solution still has one after `steps`, where the simulator alone can tell.
fn plain_answer(puzzle: &dyn Puzzle, steps: &[Step]) -> Option<bool> {
    let mut position = Replay::strict(puzzle, steps).position;
    if position.is_solved() || position.dead_end().is_some() {
        return Some(position.is_solved());
    }
    let undo = |&step: &Step| puzzle.action_set().opposite(step).is_some_and(|back| position.apply(back).is_ok());
    let is_undone = steps.iter().rev().all(undo);
    (is_undone && position.scene() == puzzle.start().scene()).then_some(true)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_trace_is_noticed() {
        for row in [vec![], vec![0, 0], vec![7], vec![0, 1, 1, 1], vec![0, 0, 2, 1]] {
            let trace = BoardTrace { steps: vec!["U".to_owned()], expansions: vec![row], ..BoardTrace::default() };
            assert!(!trace.is_well_formed());
        }
    }
}
