//! Which tables serve a board, and how its cells map onto theirs.
//!
//! Tiles are known by their home cells, so tables depend only on the size and the blank's home.
//! Turning and mirroring the board leave few of those: three for all goals of the 15-puzzle.

use super::layout::{Cells, MAX_CELLS, MAX_TILES, members};
use crate::base::{Size, Sorting};
use crate::games::tiles::solving::measures::is_tiny;

/// The group of each cell, where a drawn partition beats the general rule. The blank's home is in
/// the first cell's group, and they trade places.
const DRAWN: [(usize, usize, &str); 2] = [(4, 6, "0011 0011 0011 0222"), (5, 6, "00011 00011 22011 22333 22333")];

/// The most placements of one group in each tier, not counting the blank's regions.
const TIER_LIMITS: [u64; TIERS] = [12_000_000, 600_000_000];
pub(super) const TIERS: usize = 2;

/// A board no wider than it is tall, with the blank's home as early as symmetry allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in super::super) struct Shape {
    pub(super) size: Size,
    pub(super) blank: usize,
}

/// The cell of a [`Shape`] for each cell of a board.
pub(super) type View = Vec<usize>;

impl Shape {
    /// `None` for boards too small to need tables without weights, or too large to have them.
    pub(in super::super) fn of(size: Size, blank_home: usize) -> Option<Self> {
        Self::upright(size, blank_home).filter(|_| !is_tiny(size))
    }

    /// `None` for boards too large to have tables.
    pub(super) fn upright(size: Size, blank_home: usize) -> Option<Self> {
        let upright = Size { rows: size.rows.max(size.cols), cols: size.rows.min(size.cols) };
        let views = (size.area() <= MAX_CELLS).then(|| symmetries(size))?;
        Some(Self { size: upright, blank: views.iter().map(|view| view[blank_home]).min()? })
    }

    /// The home cells of each group, for each tier from the weakest.
    pub(super) fn tiers(self) -> Vec<Vec<Cells>> {
        let largest = TIER_LIMITS.into_iter().filter_map(|limit| self.largest_group(limit));
        let mut tiers: Vec<_> = largest.map(|tiles| self.partition(tiles)).collect();
        tiers.dedup();
        tiers
    }

    /// The most tiles that have at most `limit` placements.
    pub(super) fn largest_group(self, limit: u64) -> Option<usize> {
        (1..=MAX_TILES.min(self.size.area() - 1)).rfind(|&tiles| self.placements(tiles) <= limit)
    }

    pub(super) fn placements(self, tiles: usize) -> u64 {
        (0..tiles).map(|placed| (self.size.area() - placed) as u64).product()
    }

    /// About how many entries a group's table has. The fuller the board, the more regions there are.
    pub(super) fn entries(self, homes: Cells) -> u64 {
        let (tiles, area) = (u64::from(homes.count_ones()), self.size.area() as u64);
        let placements = self.placements(tiles as usize);
        placements + placements * 6 * tiles * tiles / (area * area)
    }

    /// Groups of at most `largest` tiles. Compact ones catch the most conflicts.
    pub(super) fn partition(self, largest: usize) -> Vec<Cells> {
        let Size { rows, cols } = self.size;
        let tiles = self.size.area() - 1;
        let count = tiles.div_ceil(largest);
        let mut groups = vec![0; count];
        let drawn = DRAWN.iter().find(|drawn| (drawn.0, drawn.0, drawn.1) == (rows, cols, largest));
        if let Some((.., drawing)) = drawn {
            for (cell, group) in drawing.bytes().filter(u8::is_ascii_digit).enumerate() {
                groups[usize::from(group - b'0')] |= Cells::from(cell != self.blank) << cell;
            }
            return groups;
        }
        let mut cells: Vec<usize> = (0..=tiles).filter(|&cell| cell != self.blank).collect();
        if cols >= 4 && count > 2 {
            // Down the first two columns, and up the others.
            cells.order_by_key(|&cell| if cell % cols < 2 { cell } else { 2 * MAX_CELLS - cell });
        }
        for (place, cell) in cells.into_iter().rev().enumerate() {
            groups[place * count / tiles] |= 1 << cell;
        }
        groups
    }

    /// One way to lay a board on this shape, and if there is one, another that groups its tiles as
    /// differently as can be. Each gives a lower bound, since symmetry keeps distances.
    /// It does not keep costs under weights, where only the first view is used.
    pub(super) fn views(self, size: Size, blank_home: usize, groups: &[Cells]) -> Vec<View> {
        let mut views = symmetries(size);
        views.retain(|view| view[blank_home] == self.blank);
        let mut group_of = [usize::MAX; MAX_CELLS];
        for (group, &cells) in groups.iter().enumerate() {
            members(cells).for_each(|cell| group_of[cell] = group);
        }
        let Some(first) = views.first() else { return views };
        let pairs = || (0..size.area()).flat_map(|one| (0..one).map(move |other| (one, other)));
        let joins = |view: &View, (one, other): (usize, usize)| group_of[view[one]] == group_of[view[other]];
        let novelty = |view: &View| pairs().filter(|&pair| joins(view, pair) != joins(first, pair)).count();
        let second = views.iter().max_by_key(|view| novelty(view)).filter(|view| novelty(view) > 0);
        [first].into_iter().chain(second).cloned().collect()
    }
}

/// Every way to lay a board of `size` upright.
fn symmetries(size: Size) -> Vec<View> {
    let Size { rows, cols } = size;
    let turns = [(false, rows >= cols), (true, cols >= rows)].into_iter().filter(|turn| turn.1);
    let flips = [(false, false), (false, true), (true, false), (true, true)];
    let view = |transpose: bool, (flip_rows, flip_cols): (bool, bool)| {
        let cells = (0..size.area()).map(|cell| {
            let (row, col) = size.row_col(cell);
            let row = if flip_rows { rows - 1 - row } else { row };
            let col = if flip_cols { cols - 1 - col } else { col };
            if transpose { col * rows + row } else { row * cols + col }
        });
        cells.collect()
    };
    turns.flat_map(|(transpose, _)| flips.map(|flip| view(transpose, flip))).collect()
}
