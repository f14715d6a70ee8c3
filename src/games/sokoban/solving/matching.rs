//! The minimum-cost matching bound of the textbook algorithms, exact and afresh for every state.
//!
//! Each box must end on a goal of its own, and other boxes can only make its way there longer. So
//! no plan costs less than the cheapest pairing of lone boxes with goals. This holds under weights
//! (a pair costs its pushes times the cost of pushing that box), with spare goals (some stay
//! unpaired), and with fragile floor (no way leads a box over it).

use super::board::{Board, Terrain};
use super::solver::assign;

/// Past this, one estimate would take seconds.
const MAX_GOALS: usize = 256;

pub(super) struct MatchingEstimator {
    /// For each goal, the pushes that bring a lone box there from each cell.
    pushes: Vec<Vec<Option<u32>>>,
    /// For each box.
    push_costs: Vec<i64>,
}

impl MatchingEstimator {
    /// `None` if there are too many goals.
    pub(super) fn new(board: &Board, push_costs: &[u64]) -> Option<Self> {
        let goals: Vec<usize> = board.cells_of(Terrain::Goal).collect();
        (goals.len() <= MAX_GOALS).then(|| Self {
            pushes: goals.into_iter().map(|goal| board.lone_pushes([goal])).collect(),
            push_costs: push_costs.iter().map(|&cost| cost as i64).collect(),
        })
    }

    /// `None` if the boxes cannot each have a goal.
    pub(super) fn cheapest(&self, boxes: &[u16]) -> Option<u64> {
        let counts = (boxes.len(), self.pushes.len());
        let cost = |index: usize, goal: usize| {
            Some(i64::from(self.pushes[goal][usize::from(boxes[index])]?) * self.push_costs[index])
        };
        Some(match self.pushes.len() {
            0..=8 => assign::<_, 8>(counts, cost)?.0,
            9..=32 => assign::<_, 32>(counts, cost)?.0,
            _ => assign::<_, MAX_GOALS>(counts, cost)?.0,
        } as u64)
    }
}
