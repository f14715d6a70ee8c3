//! Decomposition into independent regions: a board's bounds are the sums of its regions' bounds.

use super::branch_and_bound::WARM_START_BYTES;
use super::model::Model;
use super::region_bounds::RegionBounds;
use super::regions::Split;
use crate::base::{Meter, Stop};

/// The memory that optimising takes for each cell, besides warm starts.
const BYTES_PER_CELL: usize = 700;

/// What is known of the fewest bulbs in each region of a solvable board.
pub(super) struct BoardBounds {
    pub(super) forced: Vec<usize>,
    pub(super) regions: Vec<(Model, RegionBounds)>,
}

impl BoardBounds {
    /// A first solution that has bulbs on the places in `placed`, if there is one.
    pub(super) fn new(model: &Model, placed: &[usize], meter: &mut Meter) -> Result<Option<Self>, Stop> {
        let Some(split) = Split::probed(model, placed, meter)? else { return Ok(None) };
        let mut regions = Vec::new();
        for region in split.regions {
            let Some(bounds) = RegionBounds::first(&region, meter)? else { return Ok(None) };
            regions.push((region, bounds));
        }
        Ok(Some(Self { forced: split.forced, regions }))
    }

    /// Makes the solution optimal. It may be known that none has fewer than `floor` bulbs.
    pub(super) fn optimise(&mut self, floor: u64, meter: &mut Meter) -> Result<(), Stop> {
        // Every region gets its root bounds before a hard one can use up the budget.
        for (region, bounds) in &mut self.regions {
            bounds.estimate(region, meter)?;
        }
        let mut total = self.total(RegionBounds::upper);
        for (region, bounds) in &mut self.regions {
            // With fewer bulbs here, the other regions' solutions would make one below the floor.
            let others = total - u64::from(bounds.upper());
            bounds.lower = bounds.lower.max(floor.saturating_sub(others) as u32);
            bounds.close(region, meter)?;
            total = others + u64::from(bounds.upper());
        }
        Ok(())
    }

    fn total(&self, bulbs: impl Fn(&RegionBounds) -> u32) -> u64 {
        let in_regions = self.regions.iter().map(|(_, bounds)| u64::from(bulbs(bounds)));
        self.forced.len() as u64 + in_regions.sum::<u64>()
    }

    pub(super) fn lower_bound(&self) -> u64 {
        self.total(|bounds| bounds.lower)
    }

    /// The places of the best solution's bulbs, in ascending order.
    pub(super) fn plan(&self) -> Vec<usize> {
        let mut plan = self.forced.clone();
        for (region, bounds) in &self.regions {
            plan.extend(bounds.best.iter().map(|&cell| region.place(cell)));
        }
        plan.sort_unstable();
        plan
    }

    /// About the most memory that [`Self::optimise`] takes.
    pub(super) fn working_bytes(&self) -> usize {
        let open = self.regions.iter().filter(|(_, bounds)| !bounds.is_closed());
        let cells: usize = open.map(|(region, _)| region.cells().len()).sum();
        // A tree is seldom half as deep as there are cells, and a warm start takes some 16 bytes a cell.
        cells * BYTES_PER_CELL + WARM_START_BYTES.min(cells.saturating_mul(8 * cells))
    }
}
