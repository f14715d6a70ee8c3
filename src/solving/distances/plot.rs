//! Estimates against the true distance, for a student's page.

use crate::base::sorted_groups;
use crate::report::search_checks::{HeuristicPlot, ReferenceSeries};

const MAX_COLUMNS: usize = 64;
/// From here on a number stands for infinity, as `sys.maxsize` does.
const INFINITE: f64 = 1e15;

/// The states at each plotted distance. Where there are too many distances, evenly spaced ones are kept.
pub(super) struct Columns(Vec<(u64, Vec<usize>)>);

impl Columns {
    /// `distances` has each state's true distance, if that is known and finite.
    pub(super) fn new(distances: impl Iterator<Item = Option<u64>>) -> Self {
        let columns = sorted_groups(distances.enumerate().filter_map(|(state, distance)| Some((distance?, state))));
        let stride = columns.len().div_ceil(MAX_COLUMNS).max(1);
        Self(columns.into_iter().step_by(stride).collect())
    }

    pub(super) fn means(&self, mut estimate: impl FnMut(usize) -> f64) -> Vec<f64> {
        let mean = |states: &Vec<usize>| states.iter().map(|&state| estimate(state)).sum::<f64>() / states.len() as f64;
        self.0.iter().map(|(_, states)| states).map(mean).map(rounded).collect()
    }

    /// `None` if there is nothing to plot.
    pub(super) fn plot(
        &self,
        estimates: &[f64],
        references: &[ReferenceSeries],
        is_exhaustive: bool,
    ) -> Option<HeuristicPlot> {
        let states = || self.0.iter().flat_map(|(_, states)| states);
        let is_finite = |estimate: &f64| estimate.abs() < INFINITE;
        let series = |summary: fn(&[f64]) -> Option<f64>| {
            let finite =
                |states: &[usize]| states.iter().map(|&state| estimates[state]).filter(is_finite).collect::<Vec<_>>();
            self.0.iter().map(|(_, states)| summary(&finite(states)).map(rounded)).collect()
        };
        let infinite = self.0.iter().filter(|(_, states)| states.iter().any(|&state| estimates[state] >= INFINITE));
        (!self.0.is_empty()).then(|| HeuristicPlot {
            states: states().count() as u64,
            is_exhaustive,
            distances: self.0.iter().map(|&(distance, _)| distance).collect(),
            least: series(|all| all.iter().copied().reduce(f64::min)),
            mean: series(|all| all.first().map(|_| all.iter().sum::<f64>() / all.len() as f64)),
            most: series(|all| all.iter().copied().reduce(f64::max)),
            left_out: states().filter(|&&state| !is_finite(&estimates[state])).count() as u64,
            infinite_at: infinite.map(|&(distance, _)| distance).collect(),
            references: references.to_vec(),
        })
    }
}

fn rounded(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}
