//! The steps that a beginner takes with pencil and paper, for making boards with one solution.

use super::board::Square;
use crate::base::{Direction, Size};

/// A white cell and the white cells in line with it.
pub(super) fn sight(size: Size, squares: &[Square], cell: usize) -> impl Iterator<Item = usize> {
    let ray = move |way| {
        let ahead = std::iter::successors(size.neighbour(cell, way), move |&at| size.neighbour(at, way));
        ahead.take_while(move |&at| squares[at] == Square::White)
    };
    std::iter::once(cell).chain(Direction::ALL.into_iter().flat_map(ray))
}

/// The bulbs that every solution has, as far as clues and lone candidates show.
pub(super) fn forced_bulbs(size: Size, squares: &[Square]) -> Vec<bool> {
    let mut is_open: Vec<bool> = squares.iter().map(|&square| square == Square::White).collect();
    let mut is_dark = is_open.clone();
    let mut is_bulb = vec![false; size.area()];
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for cell in 0..size.area() {
            let (candidates, wanted): (Vec<usize>, _) = match squares[cell] {
                Square::Clue(wanted) => {
                    let placed = size.neighbours(cell).filter(|&next| is_bulb[next]).count();
                    let beside = size.neighbours(cell).filter(|&next| is_open[next]);
                    (beside.collect(), usize::from(wanted).saturating_sub(placed))
                }
                Square::White if is_dark[cell] => {
                    (sight(size, squares, cell).filter(|&seen| is_open[seen]).take(2).collect(), 1)
                }
                Square::White | Square::Wall => continue,
            };
            if wanted != 0 && wanted != candidates.len() {
                continue;
            }
            for candidate in candidates {
                (has_changed, is_open[candidate], is_bulb[candidate]) = (true, false, wanted > 0);
                for lit in sight(size, squares, candidate).filter(|_| wanted > 0) {
                    (is_open[lit], is_dark[lit]) = (false, false);
                }
            }
        }
    }
    is_bulb
}
