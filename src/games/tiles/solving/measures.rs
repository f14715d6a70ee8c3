//! What can be said of a position without search: parity, and the textbook lower bounds.
//!
//! `tiles` and `goal` give the tile on each cell, and each holds every tile and the blank once.
//! No measure counts the blank, since one move shifts both it and a tile.

use super::board::{BLANK, Board, MAX_SIDE, blank_cell};
use crate::base::Size;

/// Whether any search on such a board takes less time than preparing for it would.
pub(in crate::games::tiles) fn is_tiny(size: Size) -> bool {
    size.area() <= 9
}

/// Whether any plan leads from `tiles` to `goal`.
///
/// A move swaps two cells and takes the blank one step, so it flips both the permutation's parity
/// and that of the blank's distance from home. On any rectangle, all that keeps them equal is
/// reachable.
pub(super) fn is_solvable(size: Size, tiles: &[u16], goal: &[u16]) -> bool {
    let homes = cells_by_tile(goal);
    let mut seen = vec![false; tiles.len()];
    let mut swaps = 0;
    for first in 0..tiles.len() {
        let mut cell = first;
        while !std::mem::replace(&mut seen[cell], true) {
            cell = homes[usize::from(tiles[cell])];
            swaps += usize::from(cell != first);
        }
    }
    swaps % 2 == size.distance(blank_cell(tiles), blank_cell(goal)) % 2
}

/// The textbook lower bounds toward one goal. Each counts moves that a particular tile must make, at that tile's weight.
pub(super) struct Bounds {
    size: Size,
    /// The row and column of each tile in the goal.
    pub(super) homes: Vec<(usize, usize)>,
    /// By tile. `None` if every move counts for 1.
    weights: Option<Vec<u16>>,
}

impl Bounds {
    pub(super) fn in_moves(board: &Board) -> Self {
        let homes = cells_by_tile(board.goal()).into_iter().map(|cell| board.size().row_col(cell));
        Self { size: board.size(), homes: homes.collect(), weights: None }
    }

    pub(super) fn in_cost(board: &Board) -> Self {
        let weights = || (0..board.size().area() as u16).map(|tile| board.weight(tile)).collect();
        Self { weights: board.is_weighted().then(weights), ..Self::in_moves(board) }
    }

    fn weight(&self, tile: u16) -> u16 {
        self.weights.as_ref().map_or(1, |weights| weights[usize::from(tile)])
    }

    /// Adds up the `moves` that each tile needs, given its distance from home.
    fn total(&self, tiles: &[u16], moves: impl Fn(usize) -> usize) -> u64 {
        let mut total = 0;
        for (row, line) in tiles.chunks(self.size.cols).enumerate() {
            for (col, &tile) in line.iter().enumerate().filter(|&(_, &tile)| tile != BLANK) {
                let home = self.homes[usize::from(tile)];
                total += moves(home.0.abs_diff(row) + home.1.abs_diff(col)) as u64 * u64::from(self.weight(tile));
            }
        }
        total
    }

    /// Each tile that is out of place must move at least once.
    pub(super) fn hamming(&self, tiles: &[u16]) -> u64 {
        self.total(tiles, |distance| distance.min(1))
    }

    /// A move takes one tile one step.
    pub(super) fn manhattan(&self, tiles: &[u16]) -> u64 {
        self.total(tiles, |distance| distance)
    }

    /// [`Self::manhattan`] plus two moves for each tile that must step out of its home row or column.
    ///
    /// Tiles that stay in a line keep their order, so those that leave weigh at least as much as those outside
    /// a heaviest increasing subsequence. Leaving a home row and returning is two vertical moves that Manhattan
    /// does not count, and for a column two horizontal ones, so the two kinds add.
    pub(super) fn linear_conflict(&self, tiles: &[u16]) -> u64 {
        let Size { rows, cols } = self.size;
        let homes = |first, stride, length| {
            let line = tiles[first..].iter().step_by(stride).take(length);
            line.filter(|&&tile| tile != BLANK).map(|&tile| (self.homes[usize::from(tile)], tile))
        };
        let across = (0..rows).map(|row| {
            let native = homes(row * cols, 1, cols).filter(|(home, _)| home.0 == row);
            self.leaving(native.map(|(home, tile)| (home.1 as u8, tile)))
        });
        let down = (0..cols).map(|col| {
            let native = homes(col, cols, rows).filter(|(home, _)| home.1 == col);
            self.leaving(native.map(|(home, tile)| (home.0 as u8, tile)))
        });
        self.manhattan(tiles) + 2 * across.chain(down).sum::<u64>()
    }

    /// `line` has each tile's place in the goal, and the tile.
    fn leaving(&self, line: impl Iterator<Item = (u8, u16)>) -> u64 {
        u64::from(match self.weights {
            Some(_) => leaving_weight(line.map(|(place, tile)| (place, self.weight(tile)))),
            None => must_leave(line.map(|(place, _)| place)),
        })
    }
}

/// The weight of a line's tiles outside a heaviest increasing subsequence. Each is a distinct place
/// below 128, and a weight.
#[inline]
pub(super) fn leaving_weight(tiles: impl Iterator<Item = (u8, u16)>) -> u32 {
    // For each place that has been met, the heaviest subsequence that ends with it.
    let (mut heaviest, mut met) = ([0; MAX_SIDE], 0u128);
    let (mut total, mut staying) = (0, 0);
    for (place, weight) in tiles {
        let (mut lower, mut before) = (met & !(u128::MAX << place), 0);
        while lower != 0 {
            before = heaviest[lower.trailing_zeros() as usize].max(before);
            lower &= lower - 1;
        }
        heaviest[usize::from(place)] = before + u32::from(weight);
        (total, staying) = (total + u32::from(weight), staying.max(before + u32::from(weight)));
        met |= 1 << place;
    }
    total - staying
}

/// How many of a line's `places`, distinct and below 128, lie outside a longest increasing subsequence.
#[inline]
pub(super) fn must_leave(places: impl Iterator<Item = u8>) -> u32 {
    // Patience sorting, with the piles' tops as a set: a place covers the least top above it.
    let (mut tops, mut covered) = (0u128, 0);
    for place in places {
        let above = tops & (u128::MAX << place);
        covered += u32::from(above != 0);
        tops = (tops ^ (above & above.wrapping_neg())) | 1 << place;
    }
    covered
}

/// The cell of each tile.
pub(super) fn cells_by_tile(tiles: &[u16]) -> Vec<usize> {
    let mut cells = vec![0; tiles.len()];
    for (cell, &tile) in tiles.iter().enumerate() {
        cells[usize::from(tile)] = cell;
    }
    cells
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIZE: Size = Size { rows: 3, cols: 3 };
    const GOAL: [u16; 9] = [1, 2, 3, 4, 5, 6, 7, 8, 0];

    /// Hamming, Manhattan and linear conflict, where tile 3 has this weight.
    fn bounds(tiles: [u16; 9], weight: u16) -> [u64; 3] {
        let board = Board::new(SIZE, tiles.to_vec(), GOAL.to_vec()).unwrap().with_weights([(3, weight)]).unwrap();
        [Bounds::hamming, Bounds::manhattan, Bounds::linear_conflict]
            .map(|bound| bound(&Bounds::in_cost(&board), &tiles))
    }

    #[test]
    fn the_blank_is_never_counted() {
        assert_eq!(bounds([1, 2, 3, 4, 5, 6, 7, 0, 8], 1), [1, 1, 1]);
    }

    #[test]
    fn a_reversed_row_of_three_costs_two_detours_though_it_has_three_pairs() {
        assert_eq!(bounds([3, 2, 1, 4, 5, 6, 7, 8, 0], 1)[2], 4 + 2 * 2);
    }

    #[test]
    fn under_weights_the_lightest_tiles_make_the_detours() {
        let measure = |weight| bounds([3, 1, 2, 4, 5, 6, 7, 8, 0], weight);
        assert_eq!(measure(1), [3, 4, 4 + 2]);
        // Tiles 1 and 2 step aside, which is cheaper than tile 3 doing so.
        assert_eq!(measure(30), [32, 62, 62 + 2 * 2]);
    }

    #[test]
    fn one_swap_of_tiles_is_unsolvable() {
        assert!(is_solvable(SIZE, &GOAL, &GOAL));
        assert!(!is_solvable(SIZE, &[2, 1, 3, 4, 5, 6, 7, 8, 0], &GOAL));
    }
}
