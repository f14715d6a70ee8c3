//! A level as seen from one end: pushes from the start to the goals, or pulls from the goals to the start.

use super::super::basics::{Cell, Cells, Floor, MacroMove, MacroMoves, Motion, Push};

#[derive(Clone, Copy, Debug)]
pub(super) struct Position<const N: usize> {
    pub(super) boxes: Cells<N>,
    /// The cells on which boxes may end. A search for a packing order uses them up.
    pub(super) targets: Cells<N>,
    pub(super) player: Cell,
}

impl<const N: usize> Position<N> {
    pub(super) fn region(&self, floor: &Floor<N>) -> Cells<N> {
        floor.region(self.player, floor.cells - self.boxes)
    }

    /// The position after a move. A box that ends on a target in `sinks` vanishes with it.
    pub(super) fn after(&self, floor: &Floor<N>, played: MacroMove, sinks: &Cells<N>) -> Self {
        let (others, to) = (self.boxes.without(played.from()), played.to());
        let player = floor.step(to, played.player_side());
        if sinks.has(to) && self.targets.has(to) {
            Self { boxes: others, targets: self.targets.without(to), player }
        } else {
            Self { boxes: others.with(to), targets: self.targets, player }
        }
    }
}

pub(super) struct Problem<const N: usize> {
    pub(super) motion: Motion,
    pub(super) targets: Cells<N>,
    /// Whether a solution fills every target.
    pub(super) fills_targets: bool,
    /// A cell that the player must be able to reach at the end.
    pub(super) exit: Option<Cell>,
    /// The cells from which a lone box can reach a target.
    pub(super) live: Cells<N>,
    /// For each cell, a bit for each side of the box from which the player can bring it to a target.
    pub(super) live_sides: Vec<u8>,
    /// For each side, the cells from which a box can go that way and stay live.
    pub(super) allowed: [Cells<N>; 4],
    /// The walk from each cell to the nearest target.
    pub(super) distances: Vec<u16>,
}

impl<const N: usize> Problem<N> {
    pub(super) fn new(floor: &Floor<N>, motion: Motion, moves: &mut MacroMoves<N>) -> Self {
        let (targets, exit) = match motion {
            Motion::Push => (floor.goals, None),
            Motion::Pull => (floor.boxes, Some(floor.player)),
        };
        let (mut live, mut live_sides) = (targets, vec![0; Cells::<N>::CAPACITY]);
        moves.place(floor, Cells::EMPTY);
        for arrival in moves.of_any(floor, motion.reversed(), targets, &floor.firm_sides) {
            live.insert(arrival.cell.into());
            live_sides[usize::from(arrival.cell)] |= arrival.sides;
        }
        let fills_targets = targets.len() == floor.boxes.len();
        let allowed = std::array::from_fn(|side| live.shifted(-floor.offset(side)));
        Self { motion, targets, fills_targets, exit, live, live_sides, allowed, distances: floor.distances(targets) }
    }

    /// The first positions of a search, given the goals to fill. A plan may leave the player in any region.
    pub(super) fn roots(&self, floor: &Floor<N>, goals: Cells<N>) -> Vec<Position<N>> {
        match self.motion {
            Motion::Push => vec![Position { boxes: floor.boxes, targets: self.targets, player: floor.player }],
            Motion::Pull => {
                let players = floor.regions(floor.cells - goals).filter_map(|region| region.first());
                players.map(|player| Position { boxes: goals, targets: self.targets, player }).collect()
            }
        }
    }

    /// The targets that have no box and must get one.
    pub(super) fn unfilled(&self, boxes: Cells<N>) -> Cells<N> {
        if self.fills_targets { self.targets - boxes } else { Cells::EMPTY }
    }

    pub(super) fn is_solved(&self, boxes: Cells<N>, targets: Cells<N>, region: &Cells<N>) -> bool {
        boxes.is_within(targets) && self.exit.is_none_or(|exit| region.has(exit))
    }

    /// The single steps of a move, if it is possible.
    pub(super) fn steps(
        &self,
        floor: &Floor<N>,
        position: &Position<N>,
        played: MacroMove,
        moves: &mut MacroMoves<N>,
    ) -> Option<Vec<Push>> {
        position.boxes.has(played.from()).then_some(())?;
        moves.place(floor, position.boxes);
        moves.of_box(floor, self.motion, played.from(), &position.region(floor), &self.live_sides);
        moves.steps_to(floor, played)
    }
}
