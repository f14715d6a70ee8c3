//! One pattern database: the fewest moves of a group's own tiles that take them all home.
//!
//! Other tiles move for free, so the databases of disjoint groups add up to a lower bound. Knowing
//! the blank's region makes the bound consistent: a move changes one group's distance by exactly 1.
//! So one bit an entry is enough, the distance's bit of value 2, which tells 1 more from 1 less.
//! That does not hold under weights, which have [tables of their own](super::weighted).

use std::sync::{Arc, OnceLock};

use super::layout::{Cells, Layout, factorial, members, order_of};
use super::shape::Shape;
use crate::base::{Lease, Resources, Stop, Table};

/// What a search node of a budget is worth in table entries.
pub(super) const ENTRIES_PER_NODE: u64 = 16;

/// The goal of one group of tiles.
#[derive(Clone)]
pub(super) struct Pattern {
    pub(super) layout: Arc<Layout>,
    pub(super) homes: Cells,
    pub(super) goal_zone: usize,
}

impl Pattern {
    /// Groups of one size share a layout for the whole run.
    pub(super) fn new(shape: Shape, homes: Cells, resources: &Resources) -> Result<Self, Stop> {
        let (size, tiles) = (shape.size, homes.count_ones() as usize);
        let shared: Arc<OnceLock<(Arc<Layout>, Lease)>> =
            resources.tables.shared(&format!("tiles-{size}-layout-{tiles}"));
        let (layout, _) = match shared.get() {
            Some(made) => made,
            None => {
                let (layout, mut lease) = (Layout::new(size, tiles), resources.memory.lease());
                lease.grow(layout.own_bytes())?;
                shared.get_or_init(|| (Arc::new(layout), lease))
            }
        };
        Ok(Self { layout: Arc::clone(layout), homes, goal_zone: layout.zone(homes, shape.blank) })
    }

    pub(super) fn tiles(&self) -> usize {
        self.homes.count_ones() as usize
    }

    /// The cells and the order of this group's tiles, given the home of the tile on each cell.
    pub(super) fn locate(&self, home_at: &[usize]) -> (Cells, u16) {
        let cells = (0..home_at.len()).filter(|&cell| self.homes >> home_at[cell] & 1 != 0).map(|cell| 1 << cell).sum();
        (cells, order_of(&members(cells).map(|cell| home_at[cell]).collect::<Vec<_>>()))
    }

    pub(super) fn table_bytes(&self) -> usize {
        self.layout.zone_count() * self.layout.zone_bits() / 8
    }

    pub(super) fn entries(&self) -> u64 {
        self.layout.zone_count() as u64 * factorial(self.tiles()) as u64
    }
}

pub(super) struct Database {
    pub(super) pattern: Pattern,
    pub(super) table: Table,
}

impl Database {
    /// The whole distance of a placement, by walking down to the goal. `odd` is its parity.
    pub(super) fn distance(&self, mut zone: usize, mut order: u16, odd: bool) -> Option<u16> {
        let (layout, bytes) = (&*self.pattern.layout, self.table.bytes());
        let twos = |zone: usize, order: u16| {
            let entry = zone * layout.zone_bits() + usize::from(order);
            u16::from(bytes[entry / 8] >> (entry % 8) & 1) * 2
        };
        let start = twos(zone, order) + u16::from(odd);
        for steps in 0..u16::MAX {
            if (zone, order) == (self.pattern.goal_zone, 0) {
                return Some(steps);
            }
            let mut nearer = None;
            layout.for_each_exit(zone, |_, exit| {
                let order = layout.orders()[exit.turn + usize::from(order)];
                if nearer.is_none() && twos(exit.zone, order) == start.wrapping_sub(steps + 1) & 2 {
                    nearer = Some((exit.zone, order));
                }
            });
            (zone, order) = nearer?;
        }
        None
    }
}
