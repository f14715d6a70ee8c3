//! The hint for a valid plan that minimises the wrong thing, such as pushes where moves count.

use std::sync::OnceLock;

use super::Analyser;
use super::hints::{MAX_STEPS, add_convention, is_about_cost};
use crate::base::{Budget, Resources};
use crate::games::puzzle::{CellView, Effort, Ground, OtherConvention, Puzzle, Replay, SearchResult, Step};
use crate::grading::{Attempt, Judgement};

impl Analyser<'_> {
    /// A plan with a needless walk also has the fewest pushes, but no search for the fewest pushes makes one.
    pub(super) fn suggest_other_metric(&self, attempt: &Attempt<'_>, judgement: &mut Judgement) {
        let steps = attempt.steps();
        let is_beaten = attempt.solving_cost().zip(judgement.result.best_known).is_some_and(|(cost, best)| cost > best);
        if !is_beaten || steps.len() > MAX_STEPS {
            return;
        }
        let conventions = || self.hinter.conventions().iter().filter(|convention| is_about_cost(convention));
        let optima = self.other_optima.get_or_init(|| conventions().map(|_| Default::default()).collect());
        let is_the_cause = |(convention, optimum): &(&OtherConvention, &OnceLock<Option<u64>>)| {
            let Some((puzzle, cost)) = convention.puzzle.as_deref().zip(self.hinter.cost_under(convention, steps))
            else {
                return false;
            };
            free_walks_are_shortest(puzzle, steps) && *optimum.get_or_init(|| self.optimum_of(puzzle)) == Some(cost)
        };
        if let Some((convention, _)) = conventions().zip(optima).find(is_the_cause) {
            add_convention(judgement, convention);
        }
    }

    fn optimum_of(&self, puzzle: &dyn Puzzle) -> Option<u64> {
        let nodes = match self.effort {
            Effort::Quick => 100_000,
            Effort::Thorough => 2_000_000,
        };
        match puzzle.solve(&Budget::counted(&Resources::isolated(), nodes)) {
            SearchResult::Optimal { cost, .. } => Some(cost),
            SearchResult::Unsolvable | SearchResult::Open { .. } => None,
        }
    }
}

/// Whether each run of steps that cost nothing takes the player by a shortest way to a step that costs.
fn free_walks_are_shortest(puzzle: &dyn Puzzle, steps: &[Step]) -> bool {
    /// Each walk is checked by a search of the board. A plan with more is far from any optimum that can be proved.
    const MAX_WALKS: usize = 2000;
    let mut position = puzzle.start();
    let (mut walk_start, mut walks) = (0, 0);
    for (index, &step) in steps.iter().enumerate() {
        if position.apply(step) == Ok(0) {
            continue;
        }
        let walk = &steps[walk_start..index];
        walks += usize::from(!walk.is_empty());
        if walks > MAX_WALKS || (walk.len() > 1 && !is_shortest(puzzle, &steps[..walk_start], walk)) {
            return false;
        }
        walk_start = index + 1;
    }
    walk_start == steps.len()
}

fn is_shortest(puzzle: &dyn Puzzle, before: &[Step], walk: &[Step]) -> bool {
    let [start, end] = [before, &[before, walk].concat()].map(|steps| Replay::strict(puzzle, steps).position.scene());
    let is_free = |view: CellView| view.piece.is_none() && !matches!(view.ground, Ground::Wall | Ground::Outside);
    let distances = start.size.distances([start.steered_cell()], |_, cell| is_free(start.cells[cell]));
    distances[end.steered_cell()] == Some(walk.len() as u32)
}
