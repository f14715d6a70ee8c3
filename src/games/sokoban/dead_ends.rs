//! Deadlocks that a person can see, for explanations. The solver's own tests are separate.
//!
//! Each test fires only where no solution is left, so the metric and the weights do not matter.

use super::board::{Board, Terrain};
use crate::base::{Direction, counted};
use crate::games::puzzle::Violation;

const AXES: [Direction; 2] = [Direction::Up, Direction::Left];

pub(super) fn explain(board: &Board, has_box: &[bool], player: usize) -> Option<Violation> {
    let off_goal: Vec<usize> =
        (0..has_box.len()).filter(|&cell| has_box[cell] && board.terrain()[cell] != Terrain::Goal).collect();
    let walled = |cell, axis: Direction| board.floor(cell, axis).and(board.floor(cell, axis.opposite())).is_none();
    if let Some(&cell) = off_goal.iter().find(|&&cell| AXES.iter().all(|&axis| walled(cell, axis))) {
        return Some(Violation::new("a box is in a corner that is not a goal", [cell]));
    }
    let live = board.live_squares();
    if let Some(&cell) = off_goal.iter().find(|&&cell| !live[cell]) {
        let by_wall = AXES.iter().any(|&axis| walled(cell, axis));
        let place = if by_wall { "against a wall, where" } else { "on a square from which" };
        return Some(Violation::new(format!("a box is {place} no pushes can bring it to a goal"), [cell]));
    }
    let frozen = frozen_boxes(board, has_box);
    if let Some(&cell) = off_goal.iter().find(|&&cell| frozen[cell]) {
        let cluster = board.size().flood([cell], |_, next| frozen[next]);
        let cluster: Vec<usize> = (0..cluster.len()).filter(|&cell| cluster[cell]).collect();
        let boxes = counted(cluster.len(), "box");
        return Some(Violation::new(
            format!("{boxes} are frozen: they block each other, and not all are on goals"),
            cluster,
        ));
    }
    // Frozen boxes are walls from now on.
    let reachable = board.size().flood([player], |_, next| board.terrain()[next] != Terrain::Wall && !frozen[next]);
    if let Some(&cell) = off_goal.iter().find(|&&cell| !reachable[cell]) {
        return Some(Violation::new("a box is shut off behind boxes that can no longer move", [cell]));
    }
    let is_lost_goal = |&cell: &usize| board.terrain()[cell] == Terrain::Goal && !has_box[cell] && !reachable[cell];
    let lost: Vec<usize> = (0..has_box.len()).filter(is_lost_goal).collect();
    match board.spare_goals() {
        spare if lost.len() <= spare => None,
        0 => Some(Violation::new("a goal is shut off behind boxes that can no longer move", [lost[0]])),
        _ => Some(Violation::new("too many goals are shut off to leave one for each box", lost)),
    }
}

/// The largest set of boxes in which each is held on both axes: by a wall or another of the set on
/// one side, or by fragile floor on both. None of them can be the first to move.
fn frozen_boxes(board: &Board, has_box: &[bool]) -> Vec<bool> {
    let mut frozen = has_box.to_vec();
    let mut doubtful: Vec<usize> = (0..frozen.len()).filter(|&cell| frozen[cell]).collect();
    while let Some(cell) = doubtful.pop() {
        let is_free = |direction| board.floor(cell, direction).is_some_and(|next| !frozen[next]);
        let bears_box = |direction| board.floor(cell, direction).is_some_and(|next| board.terrain()[next].bears_box());
        let can_go = |direction: Direction| is_free(direction) && is_free(direction.opposite()) && bears_box(direction);
        if frozen[cell] && Direction::ALL.into_iter().any(can_go) {
            frozen[cell] = false;
            doubtful.extend(board.size().neighbours(cell));
        }
    }
    frozen
}
