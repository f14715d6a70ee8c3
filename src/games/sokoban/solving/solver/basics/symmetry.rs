//! Symmetry reduction: the rotations and reflections that map a board onto itself.
//!
//! Such a map sends plans to plans of the same cost in either metric, so a search keeps one image
//! of each position. The player's start need not be kept: a plan from an image of the start is an
//! image of a plan from the start. It holds with spare goals, and with fragile floor because live
//! cells must map to live cells. A map may swap boxes of different weights, so a weighted board
//! uses the identity alone.

use super::cells::Cell;
use crate::base::Size;

/// Each symmetry as a table from cell to cell, the identity first.
///
/// Cell `n` lies at `squares[n]` on the board. Every sorted list in `kept` must map onto itself.
pub(crate) fn find(size: Size, squares: &[usize], kept: [&[Cell]; 3]) -> Vec<Vec<Cell>> {
    let places: Vec<_> = squares.iter().map(|&square| size.row_col(square)).collect();
    let (mut top, mut left, mut bottom, mut right) = (usize::MAX, usize::MAX, 0, 0);
    let mut cell_at = vec![None; size.area()];
    for (cell, &(row, col)) in (0..).zip(&places) {
        (top, left, bottom, right) = (top.min(row), left.min(col), bottom.max(row), right.max(col));
        cell_at[size.cell(row, col)] = Some(cell);
    }
    let image = |symmetry: u8, (row, col): (usize, usize)| -> Option<Cell> {
        let down = if symmetry & 1 == 0 { row - top } else { bottom - row };
        let across = if symmetry & 2 == 0 { col - left } else { right - col };
        let (down, across) = if symmetry & 4 == 0 { (down, across) } else { (across, down) };
        cell_at[size.cell(top + down, left + across)]
    };
    let keeps = |table: &[Cell], cells: &[Cell]| cells.iter().all(|&cell| cells.binary_search(&table[cell]).is_ok());
    let is_square = bottom - top == right - left;
    (0..if is_square { 8 } else { 4 })
        .filter_map(|symmetry| places.iter().map(|&place| image(symmetry, place)).collect())
        .filter(|table: &Vec<Cell>| kept.iter().all(|cells| keeps(table, cells)))
        .collect()
}
