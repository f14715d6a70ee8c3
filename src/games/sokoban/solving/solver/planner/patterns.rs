//! Learns deadlock patterns from the positions at which a search stalls, whether or not they have a corral.

use super::super::basics::{Cell, Cells, Floor, MacroMoves, Work};
use super::problem::Problem;
use super::subset_search::{Subset, SubsetSearch, Verdict};

/// How many of the positions that a pattern leads to are stored with it.
const VARIANTS: usize = 16;

#[derive(Default)]
pub(super) struct Patterns<const N: usize> {
    pub(super) dead: Vec<Subset<N>>,
    pub(super) search: SubsetSearch<N>,
}

impl<const N: usize> Patterns<N> {
    pub(super) fn is_dead(&self, boxes: Cells<N>, player: Cell, work: &mut Work) -> bool {
        work.add(self.dead.len(), 2);
        self.dead.iter().any(|pattern| pattern.region.has(player) && pattern.boxes.is_within(boxes))
    }

    /// If a search of so many nodes shows this position to be dead, stores as few of its boxes as keep it so.
    pub(super) fn learn(
        &mut self,
        floor: &Floor<N>,
        (problem, moves): (&Problem<N>, &mut MacroMoves<N>),
        (boxes, player): (Cells<N>, Cell),
        nodes: u64,
        work: &mut Work,
    ) {
        let mut reduce = |boxes, _, player, work: &mut Work| cleared(floor, (problem, moves), boxes, player, work);
        let mut prove_dead = |boxes| {
            let root = reduce(boxes, Cells::EMPTY, player, work)?;
            let verdict = self.search.run((floor, problem), root, (u32::MAX, nodes), &mut reduce, work)?;
            (verdict == Verdict::Dead).then(|| self.search.reached.iter().take(VARIANTS).copied().collect::<Vec<_>>())
        };
        let Some(mut found) = prove_dead(boxes) else { return };
        for cell in found[0].boxes.iter() {
            found =
                found[0].boxes.has(cell).then(|| prove_dead(found[0].boxes.without(cell))).flatten().unwrap_or(found);
        }
        self.dead.extend(found);
    }
}

/// Deletes the boxes that can be moved to a target while the others stay, until none can.
fn cleared<const N: usize>(
    floor: &Floor<N>,
    (problem, moves): (&Problem<N>, &mut MacroMoves<N>),
    mut boxes: Cells<N>,
    player: Cell,
    work: &mut Work,
) -> Option<Subset<N>> {
    loop {
        let (region, before) = (floor.region(player, floor.cells - boxes), boxes);
        work.add_floods::<N>(4);
        moves.place(floor, boxes);
        for from in (boxes & floor.movable_any_way(problem.motion, region, problem.live - boxes)).iter() {
            let arrivals = moves.of_box(floor, problem.motion, from, &region, &problem.live_sides);
            work.add(arrivals.len() + boxes.len(), 25);
            if arrivals.iter().any(|arrival| problem.targets.has(arrival.cell.into())) {
                boxes.remove(from);
            }
        }
        if boxes == before {
            return Subset::new(problem, boxes, region, Cells::EMPTY);
        }
    }
}
