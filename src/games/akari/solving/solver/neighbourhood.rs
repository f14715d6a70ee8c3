//! Large neighbourhood search: frees part of a solution to be solved again, while the other bulbs stay.

use super::model::{Literal, Model, Var};
use super::regions::Split;
use super::state::State;
use crate::base::Random;

/// About how many bulbs a neighbourhood has.
const BULBS: usize = 25;

/// What is left to solve when some neighbouring bulbs are removed from a solution.
pub(super) fn free(region: &Model, solution: &[Var], random: &mut Random) -> Option<Split> {
    let segments = region.segments();
    let mut queue = vec![segments.start + random.below(segments.len()) as Var];
    let mut is_reached = vec![false; region.vars().len()];
    let (mut visited, mut removed) = (0, 0);
    while let Some(&segment) = queue.get(visited).filter(|_| removed < BULBS) {
        visited += 1;
        for &cell in region.members(segment) {
            if !std::mem::replace(&mut is_reached[cell as usize], true) {
                removed += usize::from(solution.binary_search(&cell).is_ok());
                queue.push(region.crossing(cell, segment));
            }
        }
    }
    let mut state = State::new(region)?;
    let mut kept = solution.iter().filter(|&&cell| !is_reached[cell as usize]);
    kept.try_for_each(|&cell| state.assume(Literal::new(cell, true))).ok()?;
    Some(Split::of(&state))
}
