//! Exact answers about partly filled boards.

use super::model::Model;
use super::regions::Split;
use super::walk::walk;
use super::{cheapest, count};
use crate::grid::Size;
use crate::puzzle::{Effort, Guide, Step};
use crate::search::{Meter, Outcome};

pub(super) struct AkariGuide {
    pub(super) size: Size,
    pub(super) model: Model,
    pub(super) optimum: Option<u64>,
    pub(super) effort: Effort,
}

impl AkariGuide {
    fn meter(&self) -> Meter {
        Meter::counted(if self.effort == Effort::Quick { 300_000 } else { 1_000_000 })
    }

    fn places(&self, steps: &[Step]) -> Vec<usize> {
        steps.iter().filter_map(|step| step.marked_cell(self.size)).collect()
    }

    fn marks(&self, places: impl IntoIterator<Item = usize>) -> Vec<Step> {
        places.into_iter().map(|place| Step::mark(self.size, place)).collect()
    }
}

impl Guide for AkariGuide {
    fn on_optimal_course(&self, steps: &[Step]) -> Option<bool> {
        let cost = |placed: &[usize]| match cheapest(&self.model, placed, &mut self.meter()) {
            Outcome::Optimal { cost, .. } => Some(Some(cost)),
            Outcome::Unsolvable => Some(None),
            Outcome::Open { .. } => None,
        };
        let Some(with_steps) = cost(&self.places(steps))? else { return Some(false) };
        Some(with_steps == self.optimum.or_else(|| cost(&[])?)?)
    }

    fn can_finish(&self, steps: &[Step]) -> Option<bool> {
        Some(count(&self.model, &self.places(steps), 1, &mut self.meter()).ok()? > 0)
    }

    fn cheapest_finish(&self, steps: &[Step]) -> Option<Vec<Step>> {
        let placed = self.places(steps);
        let Outcome::Optimal { plan, .. } = cheapest(&self.model, &placed, &mut self.meter())
        else {
            return None;
        };
        Some(self.marks(plan.into_iter().filter(|place| !placed.contains(place))))
    }

    fn nearest_optimal(&self, steps: &[Step]) -> Option<Vec<Step>> {
        let (placed, meter) = (self.places(steps), &mut self.meter());
        let Split { mut forced, regions } = Split::probed(&self.model, &[], meter).ok()??;
        for region in &regions {
            let mut best = None;
            let visit = |bulbs: Vec<u32>| {
                let places: Vec<usize> = bulbs.iter().map(|&cell| region.place(cell)).collect();
                let new = places.iter().filter(|place| !placed.contains(place)).count();
                best = best.take().into_iter().chain([(places.len(), new, places)]).min();
                true
            };
            walk(region, meter, visit).ok()?;
            forced.extend(best?.2);
        }
        forced.sort_unstable();
        Some(self.marks(forced))
    }

    fn count_optimal(&self, cap: u64) -> Option<u64> {
        let meter = &mut self.meter();
        let Some(split) = Split::probed(&self.model, &[], meter).ok()? else { return Some(0) };
        let mut total = 1_u64;
        for region in &split.regions {
            let (mut fewest, mut ways) = (usize::MAX, 0);
            let visit = |bulbs: Vec<u32>| {
                if bulbs.len() < fewest {
                    (fewest, ways) = (bulbs.len(), 0);
                }
                ways += u64::from(bulbs.len() == fewest);
                true
            };
            walk(region, meter, visit).ok()?;
            total = total.saturating_mul(ways);
        }
        Some(total.min(cap))
    }
}
