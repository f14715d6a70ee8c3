//! Finds deadlocks among corrals, the free areas that the player cannot reach, by searching the boxes round one.

use super::super::basics::{Cell, Cells, Floor, Work};
use super::problem::Problem;
use super::subset_search::{Subset, SubsetSearch, Verdict};

/// The positions that the first search of a corral may expand. It is repeated, at greater length, if the corral recurs.
const FIRST_SEARCH: u32 = 24;
/// The most that any search may expand.
const LONGEST_SEARCH: u32 = 10_000;

#[derive(Default)]
pub(super) struct Corrals<const N: usize> {
    pub(super) search: SubsetSearch<N>,
    /// How many corrals were found dead only by a repeated search.
    pub(super) late_deadlocks: u32,
}

impl<const N: usize> Corrals<N> {
    /// Whether these boxes alone are proved to be a deadlock.
    pub(super) fn is_dead(
        &mut self,
        floor: &Floor<N>,
        problem: &Problem<N>,
        (boxes, unfilled): (Cells<N>, Cells<N>),
        player: Cell,
        work: &mut Work,
    ) -> bool {
        work.add_floods::<N>(3);
        let reduce = |boxes, unfilled, player, _: &mut Work| fence(floor, problem, boxes, unfilled, player);
        let Some(root) = reduce(boxes, unfilled, player, work) else { return false };
        let (visits, expansions) = match self.search.verdicts.get_mut(&root.key) {
            None => (1, FIRST_SEARCH),
            Some(Verdict::Unknown { visits }) => {
                *visits = visits.saturating_add(1);
                let expansions = visits.saturating_mul(4);
                let is_due = visits.is_power_of_two() && visits.ilog2() % 2 == 1;
                if !is_due || !(2 * FIRST_SEARCH..LONGEST_SEARCH).contains(&expansions) {
                    return false;
                }
                (*visits, expansions)
            }
            Some(verdict) => return *verdict == Verdict::Dead,
        };
        let verdict = self.search.run((floor, problem), root, (expansions, u64::MAX), reduce, work);
        self.search.verdicts.insert(root.key, verdict.unwrap_or(Verdict::Unknown { visits }));
        self.late_deadlocks += u32::from(verdict == Some(Verdict::Dead) && visits > 1);
        verdict == Some(Verdict::Dead)
    }
}

/// Deletes the boxes that are away from every corral.
fn fence<const N: usize>(
    floor: &Floor<N>,
    problem: &Problem<N>,
    boxes: Cells<N>,
    unfilled: Cells<N>,
    player: Cell,
) -> Option<Subset<N>> {
    let sealed = Some(floor.cells - boxes - floor.region(player, floor.cells - boxes)).filter(|it| !it.is_empty())?;
    let beside = boxes & floor.around(sealed);
    let boxes = beside | (boxes & floor.around(beside));
    Subset::new(problem, boxes, floor.region(player, floor.cells - boxes), sealed & unfilled)
}
