//! The geometry of the plot of a heuristic against the true distance. `plot.html` draws it.

use crate::report::search_checks::{HeuristicPlot, ReferenceSeries, grouped};

/// The plotting area, inside a picture of 420 by 300.
const LEFT: f64 = 46.0;
const RIGHT: f64 = 408.0;
const TOP: f64 = 12.0;
const BOTTOM: f64 = 258.0;

/// Lines and areas are the `points` of SVG shapes.
pub(super) struct Plot {
    pub(super) caption: String,
    /// Each tick's place along its axis, and its value.
    pub(super) x_ticks: Vec<(String, f64)>,
    pub(super) y_ticks: Vec<(String, f64)>,
    pub(super) true_distance: String,
    pub(super) range: String,
    pub(super) mean: String,
    pub(super) references: Vec<(String, String)>,
    /// Where the greatest estimate is above the true distance.
    pub(super) overestimates: Vec<(String, String)>,
    /// Where along the top edge an estimate is too high to draw.
    pub(super) cut_off: Vec<String>,
    /// What the lines do not show, in sentences.
    pub(super) notes: Vec<String>,
}

impl Plot {
    /// `None` unless there are two distances to draw a line between.
    pub(super) fn of(plot: &HeuristicPlot) -> Option<Self> {
        let [_, .., farthest] = plot.distances[..] else { return None };
        let width = (farthest as f64).max(1.0);
        // A wild estimate is cut off at the top, so that it does not flatten the other lines.
        let greatest = plot.most.iter().flatten().copied().fold(width, f64::max);
        let least = plot.least.iter().flatten().copied().fold(0.0, f64::min);
        let height = greatest.min(4.0 * width);
        let x = |distance: f64| format!("{:.1}", LEFT + (RIGHT - LEFT) * distance / width);
        let y = |estimate: f64| format!("{:.1}", BOTTOM - (BOTTOM - TOP) * (estimate / height).clamp(0.0, 1.0));
        let distances = || plot.distances.iter().map(|&distance| distance as f64);
        let pairs = |values: &[Option<f64>]| -> Vec<(f64, f64)> {
            distances().zip(values).filter_map(|(distance, &value)| Some((distance, value?))).collect()
        };
        let points = |values: &[Option<f64>]| -> Vec<String> {
            pairs(values).into_iter().map(|(distance, value)| format!("{},{}", x(distance), y(value))).collect()
        };
        let range: Vec<String> = points(&plot.most).into_iter().chain(points(&plot.least).into_iter().rev()).collect();
        let (too_high, drawn): (Vec<_>, Vec<_>) = pairs(&plot.most).into_iter().partition(|&(_, most)| most > height);
        let overestimates = drawn.into_iter().filter(|&(distance, most)| most > distance + 1e-6);
        let cut_off = too_high.iter().map(|pair| pair.0).chain(plot.infinite_at.iter().map(|&at| at as f64));
        let notes = [
            (greatest > height).then(|| format!("The plot is cut off at {height}, and your h reaches {greatest}.")),
            (least < 0.0).then(|| format!("The plot is cut off at 0, and your h falls to {least}.")),
            plot.omission().map(|words| format!("The lines leave out {words}.")),
        ];
        let reference = |line: &ReferenceSeries| (line.name.replace('-', " "), points(&line.means()).join(" "));
        let states = grouped(plot.states, "state");
        Some(Self {
            caption: if plot.is_exhaustive { format!("all {states}") } else { format!("a sample of {states}") },
            x_ticks: ticks(width).map(|tick| (x(tick), tick)).collect(),
            y_ticks: ticks(height).map(|tick| (y(tick), tick)).collect(),
            true_distance: format!("{},{} {},{}", x(0.0), y(0.0), x(width), y(width)),
            range: range.join(" "),
            mean: points(&plot.mean).join(" "),
            references: plot.references.iter().map(reference).collect(),
            overestimates: overestimates.map(|(distance, most)| (x(distance), y(most))).collect(),
            cut_off: cut_off.map(x).collect(),
            notes: notes.into_iter().flatten().collect(),
        })
    }
}

/// Up to eight whole numbers from 0 to `most`, at steps of 1, 2 or 5 times a power of ten.
fn ticks(most: f64) -> impl Iterator<Item = f64> {
    let mut steps = (0..20).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10_f64.powi(power)));
    let step = steps.find(|step| most / step < 8.0).unwrap_or(most);
    (0..8).map(move |count| f64::from(count) * step).take_while(move |&tick| tick <= most)
}
