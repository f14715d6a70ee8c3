//! Manhattan distance plus linear conflict, kept up to date one line at a time, for boards of any size.
//!
//! It needs no table, so every search starts here. [`measures::Bounds::linear_conflict`] says why the bound is sound.

use super::bounded_search::BoundedSearch;
use super::depth_first::{DepthFirst, IncrementalHeuristic};
use crate::base::{Direction, Random, Size};
use crate::games::tiles::board::{BLANK, Board, blank_cell};
use crate::games::tiles::solving::measures;

/// A row and a column.
type Spot = [u8; 2];

/// The home of the blank, which belongs to no line.
const NOWHERE: Spot = [u8::MAX; 2];

/// A search from `tiles` to the goal of `board`.
pub(super) fn search_from(board: &Board, tiles: &[u16]) -> Box<dyn BoundedSearch> {
    if board.is_weighted() {
        Box::new(DepthFirst(LinearConflict::<true>::new(board, tiles)))
    } else {
        Box::new(DepthFirst(LinearConflict::<false>::new(board, tiles)))
    }
}

#[derive(Clone)]
struct LinearConflict<const WEIGHTED: bool> {
    size: Size,
    /// The home of the tile on each cell.
    homes: Vec<Spot>,
    /// The weight of the tile on each cell. Empty without weights.
    weights: Vec<u16>,
    blank: Spot,
    /// The weight of the tiles that must leave each row, and each column.
    leavers: [Vec<u32>; 2],
    estimate: u64,
}

struct Undo {
    estimate: u64,
    leavers: u32,
}

impl<const WEIGHTED: bool> LinearConflict<WEIGHTED> {
    fn new(board: &Board, tiles: &[u16]) -> Self {
        let size = board.size();
        let spot = |cell| <[usize; 2]>::from(size.row_col(cell)).map(|place| place as u8);
        let cells = measures::cells_by_tile(board.goal());
        let home = |&tile| if tile == BLANK { NOWHERE } else { spot(cells[usize::from(tile)]) };
        let mut position = Self {
            size,
            homes: tiles.iter().map(home).collect(),
            weights: tiles.iter().filter(|_| WEIGHTED).map(|&tile| board.weight(tile)).collect(),
            blank: spot(blank_cell(tiles)),
            leavers: Default::default(),
            estimate: measures::Bounds::in_cost(board).manhattan(tiles),
        };
        for (axis, lines) in [size.rows, size.cols].into_iter().enumerate() {
            position.leavers[axis] = (0..lines).map(|line| position.count(axis, line as u8)).collect();
        }
        position.estimate += position.leavers.iter().flatten().map(|&weight| 2 * u64::from(weight)).sum::<u64>();
        position
    }

    /// The weight of the tiles that must leave a row (axis 0) or a column (axis 1).
    #[inline]
    fn count(&self, axis: usize, line: u8) -> u32 {
        let Size { rows, cols } = self.size;
        let (first, stride, length) =
            if axis == 0 { (usize::from(line) * cols, 1, cols) } else { (line.into(), cols, rows) };
        let tiles = (0..length).map(|place| first + place * stride).map(|cell| (self.homes[cell], cell));
        let at_home = tiles.filter(|(home, _)| home[axis] == line);
        if WEIGHTED {
            measures::leaving_weight(at_home.map(|(home, cell)| (home[1 - axis], self.weights[cell])))
        } else {
            measures::must_leave(at_home.map(|(home, _)| home[1 - axis]))
        }
    }

    #[inline]
    fn cell(&self, [row, col]: Spot) -> usize {
        self.size.cell(row.into(), col.into())
    }

    /// The spot beside the blank, which may be off the board.
    #[inline]
    fn beside(&self, direction: Direction) -> Spot {
        let [down, right] = [[-1, 0], [1, 0], [0, -1], [0, 1]][direction as usize];
        [self.blank[0].wrapping_add_signed(down), self.blank[1].wrapping_add_signed(right)]
    }

    #[inline]
    fn swap_blank(&mut self, spot: Spot) {
        let (tile, blank) = (self.cell(spot), self.cell(self.blank));
        self.homes.swap(tile, blank);
        if WEIGHTED {
            self.weights.swap(tile, blank);
        }
        self.blank = spot;
    }
}

impl<const WEIGHTED: bool> IncrementalHeuristic for LinearConflict<WEIGHTED> {
    type Undo = Undo;
    const IS_WEIGHTED: bool = WEIGHTED;
    const NODE_COST: u64 = 60;

    fn estimate(&self) -> u64 {
        self.estimate
    }

    #[inline]
    fn slide(&mut self, direction: Direction, allowed: u64) -> Option<(u64, Undo)> {
        let (from, to) = (self.beside(direction), self.blank);
        if usize::from(from[0]) >= self.size.rows || usize::from(from[1]) >= self.size.cols {
            return None;
        }
        let cost = if WEIGHTED { self.weights[self.cell(from)].into() } else { 1 };
        let axis = usize::from(!direction.is_vertical());
        let line = self.homes[self.cell(from)][axis];
        let nearer = to[axis].abs_diff(line) < from[axis].abs_diff(line);
        let mut estimate = if nearer { self.estimate - cost } else { self.estimate + cost };
        // A move keeps the order along its own line, so only the tile's home line can change.
        let crosses_home = line == from[axis] || line == to[axis];
        let leavers = self.leavers[axis][usize::from(line)];
        if cost + estimate > allowed && (line != from[axis] || leavers == 0) {
            return None;
        }
        let undo = Undo { estimate: self.estimate, leavers };
        self.swap_blank(from);
        if crosses_home {
            let now = self.count(axis, line);
            estimate = estimate + 2 * u64::from(now) - 2 * u64::from(leavers);
            if cost + estimate > allowed {
                self.swap_blank(to);
                return None;
            }
            self.leavers[axis][usize::from(line)] = now;
        }
        self.estimate = estimate;
        Some((cost, undo))
    }

    #[inline]
    fn undo(&mut self, direction: Direction, undo: &Undo) {
        let spot = self.beside(direction.opposite());
        let axis = usize::from(!direction.is_vertical());
        let line = self.homes[self.cell(spot)][axis];
        self.leavers[axis][usize::from(line)] = undo.leavers;
        self.swap_blank(spot);
        self.estimate = undo.estimate;
    }

    fn hash_change(&self, direction: Direction) -> u64 {
        let to = self.beside(direction.opposite());
        let [home_row, home_col] = self.homes[self.cell(to)];
        let key = |[row, col]: Spot| Random::new(u32::from_le_bytes([home_row, home_col, row, col]).into()).next();
        key(self.blank) ^ key(to)
    }

    /// A long line takes longer to recount.
    fn nodes_per_move(&self) -> u64 {
        1 + (self.size.rows + self.size.cols) as u64 / 32
    }

    fn bytes(&self) -> usize {
        size_of_val(&*self.homes) + size_of_val(&*self.weights) + 4 * (self.size.rows + self.size.cols) + 64
    }
}
