//! Additive pattern databases that know the blank's region (zero-aware), for boards of up to 32 cells.

mod batch;
mod breadth_first;
mod database;
mod layout;
mod loader;
mod order_set;
mod shape;
#[cfg(test)]
mod tests;
mod tier;
mod upgrades;
mod weighted;
mod weighted_loader;

use super::bounded_search::BoundedSearch;
use crate::base::{Budget, Meter, Resources};
use crate::games::tiles::board::{Board, blank_cell};
pub(super) use loader::TableLoader;
pub(super) use shape::Shape;
pub(super) use upgrades::Upgrades;
pub(super) use weighted_loader::WeightedLoader;

/// `None` if the board has no tables.
pub(super) fn upgrades<'a>(board: &'a Board, resources: &'a Resources) -> Option<Box<dyn Upgrades + 'a>> {
    if board.is_weighted() {
        return Some(Box::new(WeightedLoader::new(board, resources)?));
    }
    let shape = Shape::of(board.size(), blank_cell(board.goal()))?;
    Some(Box::new(PlainUpgrades { board, loader: TableLoader::new(resources, shape) }))
}

struct PlainUpgrades<'a> {
    board: &'a Board,
    loader: TableLoader<'a>,
}

impl Upgrades for PlainUpgrades<'_> {
    fn credit(&mut self, work: u64) {
        self.loader.credit(work);
    }

    fn upgrade(&mut self, expected: u64, budget: &Budget, meter: &mut Meter) -> Option<Box<dyn BoundedSearch>> {
        let board = self.board;
        self.loader.upgrade(expected, budget, meter)?.search_from(board.size(), board.start(), board.goal())
    }

    /// Without weights, an iteration takes about the work that was expected.
    fn work_before_upgrade(&self) -> Option<u64> {
        None
    }
}
