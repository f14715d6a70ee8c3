//! A set of tables that make one heuristic.

use std::sync::Arc;

use super::super::bounded_search::BoundedSearch;
use super::batch::BatchSearch;
use super::database::Database;
use super::shape::Shape;
use crate::base::Size;
use crate::games::tiles::board::blank_cell;

/// Databases for one [`Shape`] that cover every tile once, without weights.
pub(in super::super) struct Tier {
    pub(super) shape: Shape,
    pub(super) databases: Vec<Arc<Database>>,
}

impl Tier {
    /// Prepares a solvable position whose goal has this tier's shape.
    pub(in super::super) fn search_from(
        &self,
        size: Size,
        tiles: &[u16],
        goal: &[u16],
    ) -> Option<Box<dyn BoundedSearch>> {
        let groups: Vec<_> = self.databases.iter().map(|one| one.pattern.homes).collect();
        let views = self.shape.views(size, blank_cell(goal), &groups);
        let search = match groups.len() {
            ..=2 => BatchSearch::<2>::boxed,
            3 => BatchSearch::<3>::boxed,
            4 => BatchSearch::<4>::boxed,
            5..=8 => BatchSearch::<8>::boxed,
            _ => return None,
        };
        search(&self.databases, self.shape.size, &views, (size, tiles, goal))
    }
}
