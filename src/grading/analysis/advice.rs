//! The next step for a person who is playing. A step is advised only if its whole finish replays.

use crate::assignment::Bounds;
use crate::games::puzzle::{Effort, Oracle, Puzzle, Replay, Step, Violation, last_holding};

pub(crate) enum Advice {
    Solved,
    Unsolvable,
    /// The first step of a finish, and the cost of the whole plan with that finish.
    Take {
        step: Step,
        total: u64,
    },
    /// No solution is left until at least this many steps are taken back.
    GoBack {
        steps: usize,
        reason: Option<Violation>,
    },
    Unknown,
}

/// Keeps a level's oracle between questions, with the optimum that it was made for.
#[derive(Default)]
pub(crate) struct Adviser(Option<(Option<u64>, Box<dyn Oracle>)>);

impl Adviser {
    /// `steps` are legal. `known` is a solution to fall back on where the oracle gives up.
    pub(crate) fn advise(
        &mut self,
        puzzle: &dyn Puzzle,
        bounds: Option<&Bounds>,
        known: Option<&[Step]>,
        steps: &[Step],
    ) -> Advice {
        let after = |count: usize| Replay::strict(puzzle, &steps[..count]).position;
        if after(steps.len()).is_solved() {
            return Advice::Solved;
        }
        if bounds == Some(&Bounds::Unsolvable) {
            return Advice::Unsolvable;
        }
        let optimum = bounds.and_then(Bounds::optimum);
        self.0.take_if(|(made_for, _)| *made_for != optimum);
        let (_, oracle) = self.0.get_or_insert_with(|| (optimum, puzzle.oracle(optimum, Effort::Thorough)));
        let take = |finish: Vec<Step>| {
            let total = Replay::strict(puzzle, &[steps, &finish].concat()).solving_cost()?;
            Some(Advice::Take { step: *finish.first()?, total })
        };
        let rest_of_known = || match puzzle.plan_kind().ordered {
            true => known?.strip_prefix(steps).map(<[Step]>::to_vec),
            false => Some(known?.iter().copied().filter(|step| !steps.contains(step)).collect()),
        };
        let finish = oracle.cheapest_finish(steps).and_then(take);
        if let Some(advice) = finish.or_else(|| take(rest_of_known()?)) {
            return advice;
        }
        let is_lost =
            |count: usize| after(count).dead_end().is_some() || oracle.can_finish(&steps[..count]) == Some(false);
        if !is_lost(steps.len()) {
            return Advice::Unknown;
        }
        if is_lost(0) {
            return Advice::Unsolvable;
        }
        let open = last_holding(0, steps.len(), &|count| Some(!is_lost(count))).unwrap_or(0);
        Advice::GoBack { steps: steps.len() - open, reason: after(steps.len()).dead_end() }
    }
}
