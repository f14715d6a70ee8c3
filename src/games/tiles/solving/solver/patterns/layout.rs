//! How the placements of a few tiles are numbered, on a board of at most 32 cells and 5 columns.
//!
//! A placement is a *zone* (the occupied cells, and which of the regions that they leave holds the
//! blank) and an *order* (the rank of the permutation in which the tiles are met in reading order).
//! A horizontal move keeps the order. A vertical one carries a tile past those in the cells
//! between, which is one look-up.

use crate::base::{Direction, Lease, Size, Stop};

pub(super) const MAX_CELLS: usize = 32;
pub(super) const MAX_TILES: usize = 8;

/// A set of cells, one bit each.
pub(super) type Cells = u32;

pub(super) fn members(mut cells: Cells) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = (cells != 0).then(|| cells.trailing_zeros() as usize)?;
        cells &= cells - 1;
        Some(first)
    })
}

/// One tile's move to the next cell.
#[derive(Clone, Copy, Default)]
pub(super) struct Slide {
    pub(super) from: u8,
    to: u8,
    /// Where the cells between the two start, in reading order, and a mask as wide as they are.
    between: (u8, u8),
    /// The half of [`Layout::turns`] that applies.
    half: u8,
    ends: Cells,
}

impl Slide {
    const BACKWARD: u8 = 128;

    pub(super) fn new(from: usize, to: usize) -> Self {
        Self {
            from: from as u8,
            to: to as u8,
            between: (from.min(to) as u8 + 1, (1 << (from.abs_diff(to) - 1)) - 1),
            half: if to < from { Self::BACKWARD } else { 0 },
            ends: 1 << from | 1 << to,
        }
    }
}

/// Where a [`Slide`] leads.
#[derive(Clone, Copy)]
pub(super) struct Landing {
    pub(super) cells: Cells,
    pub(super) zone: usize,
    /// The start of the row of [`Layout::orders`] that gives the new order. Row 0 changes nothing.
    pub(super) turn: usize,
}

/// One set of occupied cells.
struct Occupancy {
    first_zone: u32,
    /// Four bits a cell: for a free one its region, for an occupied one its place in the order.
    labels: [u8; MAX_CELLS / 2],
}

impl Occupancy {
    #[inline]
    fn label(&self, cell: u8) -> u8 {
        self.labels[usize::from(cell) % MAX_CELLS / 2] >> (cell % 2 * 4) & 15
    }
}

pub(super) struct Layout {
    /// The rank of a set of cells is the sum of a term for its low bits and one for the rest.
    low_bits: u32,
    low_terms: Vec<u32>,
    high_terms: Vec<u32>,
    occupancies: Vec<Occupancy>,
    /// The occupied cells and the blank's region, for each zone.
    zones: Vec<(Cells, Cells)>,
    /// By direction, the moved tile's new place, and the occupied cells that it passed.
    turns: [u32; 256],
    orders: Vec<u16>,
    zone_bits: usize,
    /// For each direction, the cells that have a neighbour that way, and how far on it is.
    steps: [(Cells, i32); 4],
    black: Cells,
}

impl Layout {
    pub(super) fn new(size: Size, tiles: usize) -> Self {
        let steps = Direction::ALL.map(|direction| {
            let open = (0..size.area()).filter(|&cell| size.neighbour(cell, direction).is_some());
            let cols = size.cols as i32;
            (open.map(|cell| 1 << cell).sum(), [-cols, cols, -1, 1][direction as usize])
        });
        let low_bits = size.area() as u32 / 2;
        let (turns, orders) = turns_and_orders(tiles, size.cols);
        let mut layout = Self {
            low_bits,
            low_terms: vec![0; 1 << low_bits],
            high_terms: Vec::new(),
            occupancies: Vec::new(),
            zones: Vec::new(),
            turns,
            orders,
            zone_bits: factorial(tiles).next_multiple_of(64),
            steps,
            black: (0..size.area()).filter(|&cell| size.distance(0, cell) % 2 == 1).map(|cell| 1 << cell).sum(),
        };
        let mut lows_by_count = vec![Vec::new(); MAX_CELLS];
        for low in 0..1u32 << low_bits {
            let alike = &mut lows_by_count[low.count_ones() as usize];
            layout.low_terms[low as usize] = alike.len() as u32;
            alike.push(low);
        }
        let board = Cells::MAX >> (MAX_CELLS - size.area());
        for high in 0..=board >> low_bits {
            layout.high_terms.push(layout.occupancies.len() as u32);
            let Some(count) = tiles.checked_sub(high.count_ones() as usize) else { continue };
            for low in &lows_by_count[count] {
                layout.add_occupancy(high << low_bits | low, board);
            }
        }
        layout
    }

    fn add_occupancy(&mut self, cells: Cells, board: Cells) {
        let first_zone = self.zones.len();
        let mut labels = [0; MAX_CELLS / 2];
        let mut label = |cell: usize, label: usize| labels[cell / 2] |= (label as u8) << (cell % 2 * 4);
        members(cells).enumerate().for_each(|(place, cell)| label(cell, place));
        let mut free = board & !cells;
        while free != 0 {
            let (mut region, mut grown) = (0, free & free.wrapping_neg());
            while grown != region {
                region = grown;
                for (open, step) in self.steps {
                    grown |= (region & open).rotate_left(step as u32) & free;
                }
            }
            if self.zones.len() > first_zone {
                members(region).for_each(|cell| label(cell, self.zones.len() - first_zone));
            }
            self.zones.push((cells, region));
            free ^= region;
        }
        self.occupancies.push(Occupancy { first_zone: first_zone as u32, labels });
    }

    /// The memory that this layout holds.
    pub(super) fn own_bytes(&self) -> usize {
        size_of_val(&*self.occupancies) + size_of_val(&*self.zones) + size_of_val(&*self.orders)
    }

    pub(super) fn zone_count(&self) -> usize {
        self.zones.len()
    }

    /// The bits that a zone takes in a table: one for each order, in whole words.
    #[inline]
    pub(super) fn zone_bits(&self) -> usize {
        self.zone_bits
    }

    /// Rows that map an order to the order after a move. See [`Landing::turn`].
    #[inline]
    pub(super) fn orders(&self) -> &[u16] {
        &self.orders
    }

    /// The [`Landing::turn`] of a move that takes a tile between two places in the order.
    #[inline]
    pub(super) fn turn(&self, from: u32, to: u32) -> usize {
        let half = if to < from { Slide::BACKWARD.into() } else { 0 };
        self.turns[(half | to << 4 | ((1 << from.abs_diff(to)) - 1)) as usize] as usize
    }

    /// Whether a zone has an odd number of tiles on black cells of a chessboard. Every move changes that.
    pub(super) fn is_odd(&self, zone: usize) -> bool {
        (self.zones[zone].0 & self.black).count_ones() % 2 == 1
    }

    #[inline]
    fn occupancy(&self, cells: Cells) -> &Occupancy {
        let low = self.low_terms[(cells & ((1 << self.low_bits) - 1)) as usize];
        &self.occupancies[(low + self.high_terms[(cells >> self.low_bits) as usize]) as usize]
    }

    pub(super) fn zone(&self, cells: Cells, blank: usize) -> usize {
        let occupancy = self.occupancy(cells);
        occupancy.first_zone as usize + usize::from(occupancy.label(blank as u8))
    }

    #[inline(always)]
    pub(super) fn land(&self, cells: Cells, slide: &Slide) -> Landing {
        let passed = (cells >> slide.between.0) as u8 & slide.between.1;
        let cells = cells ^ slide.ends;
        let occupancy = self.occupancy(cells);
        let turn = self.turns[usize::from(slide.half | occupancy.label(slide.to) << 4 | passed)];
        let zone = occupancy.first_zone as usize + usize::from(occupancy.label(slide.from));
        Landing { cells, zone, turn: turn as usize }
    }

    /// Visits every move of one of the tiles into the blank's region.
    #[inline]
    pub(super) fn for_each_exit(&self, zone: usize, mut visit: impl FnMut(&Slide, Landing)) {
        let (cells, region) = self.zones[zone];
        for (open, step) in self.steps {
            for to in members((cells & open).rotate_left(step as u32) & region) {
                let slide = Slide::new((to as i32 - step) as usize, to);
                visit(&slide, self.land(cells, &slide));
            }
        }
    }
}

/// A move from one zone to another: the new zone, and the tile's places in the order before and after.
#[derive(Clone, Copy)]
pub(super) struct Exit(u32);

impl Exit {
    #[inline]
    pub(super) fn zone(self) -> usize {
        (self.0 >> 6) as usize
    }

    #[inline]
    pub(super) fn places(self) -> (u32, u32) {
        (self.0 >> 3 & 7, self.0 & 7)
    }
}

/// The moves from every zone, listed once for the many times that building a table needs them.
pub(super) struct Exits {
    starts: Vec<u32>,
    exits: Vec<Exit>,
}

impl Exits {
    pub(super) fn new(layout: &Layout, lease: &mut Lease) -> Result<Self, Stop> {
        let (mut starts, mut exits) = (vec![0], Vec::new());
        for (zone, &(cells, _)) in layout.zones.iter().enumerate() {
            let before = layout.occupancy(cells);
            layout.for_each_exit(zone, |slide, landing| {
                let (from, to) = (before.label(slide.from), layout.occupancy(landing.cells).label(slide.to));
                exits.push(Exit((landing.zone as u32) << 6 | u32::from(from << 3 | to)));
            });
            starts.push(exits.len() as u32);
        }
        lease.grow(size_of_val(&*starts) + size_of_val(&*exits))?;
        Ok(Self { starts, exits })
    }

    #[inline]
    pub(super) fn of(&self, zone: usize) -> &[Exit] {
        &self.exits[self.starts[zone] as usize..self.starts[zone + 1] as usize]
    }
}

pub(super) const fn factorial(count: usize) -> usize {
    if count < 2 { 1 } else { count * factorial(count - 1) }
}

/// The rank of `items` among their permutations. Its digits count the smaller items that follow.
pub(super) fn order_of(items: &[usize]) -> u16 {
    let smaller_after = |at: usize| items[at..].iter().filter(|&&item| item < items[at]).count();
    (0..items.len()).fold(0, |rank, at| rank * (items.len() - at) + smaller_after(at)) as u16
}

/// The new order, by old order, after the tiles at `place` and the next place are swapped.
fn swap_row(tiles: usize, place: usize) -> Vec<u16> {
    // Only those two digits change.
    let (radix, unit) = (tiles - place - 1, factorial(tiles - place - 2));
    let mut row = Vec::with_capacity(factorial(tiles));
    for base in (0..factorial(tiles)).step_by(factorial(tiles - place)) {
        for (left, right) in (0..=radix).flat_map(|left| (0..radix).map(move |right| (left, right))) {
            let (left, right) = if left > right { (right, left - 1) } else { (right + 1, left) };
            let first = base + (left * radix + right) * unit;
            row.extend((first..first + unit).map(|order| order as u16));
        }
    }
    row
}

fn turns_and_orders(tiles: usize, cols: usize) -> ([u32; 256], Vec<u16>) {
    let count = factorial(tiles);
    let swaps: Vec<_> = (0..tiles - 1).map(|place| swap_row(tiles, place)).collect();
    let mut orders: Vec<u16> = (0..count).map(|order| order as u16).collect();
    let mut turns = [0; 256];
    for (half, step) in [(0, 1), (usize::from(Slide::BACKWARD), -1)] {
        for from in 0..tiles {
            let (mut place, mut row) = (from, 0);
            for passed in 1..cols as u32 {
                let Some(to) = place.checked_add_signed(step).filter(|&to| to < tiles) else {
                    break;
                };
                let (swap, new_row) = (&swaps[place.min(to)], orders.len());
                orders.extend_from_within(row..row + count);
                orders[new_row..].iter_mut().for_each(|order| *order = swap[usize::from(*order)]);
                (place, row) = (to, new_row);
                for between in (0..16usize).filter(|between| between.count_ones() == passed) {
                    turns[half | to << 4 | between] = row as u32;
                }
            }
        }
    }
    (turns, orders)
}
