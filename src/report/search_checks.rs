//! What is known of how a program searched, and of its heuristic.
//!
//! [`Observation`] is what a run records. [`Counterexample`] and [`HeuristicPlot`] are what a result
//! shows, and hold no step of a plan.

mod model;
mod trials;

use serde::{Deserialize, Serialize};

pub(crate) use model::*;
pub(crate) use trials::*;

use super::{TestCases, Verdict};
use crate::assignment::Count;
use crate::base::plural;

/// The states that show a heuristic, a model or an order of expansion, to be wrong.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Counterexample {
    /// One state; for consistency, those before and after `action`; for order, the state that was
    /// expanded, then one that was due.
    pub(crate) states: Vec<CounterexampleState>,
    pub(crate) action: Option<String>,
    /// The cost of `action`.
    pub(crate) cost: Option<u64>,
    /// Which expansion broke the order, from 1.
    pub(crate) expansion: Option<u64>,
    /// For a trial, in place of `states`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) graph: Option<GraphExample>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct CounterexampleState {
    /// The board's rows in plain text.
    pub(crate) board: Vec<String>,
    /// The student's estimate, if it is a finite number.
    pub(crate) h: Option<f64>,
    /// The true cost of reaching a goal, if it is known.
    pub(crate) distance: Option<u64>,
}

/// A heuristic against the true distance. Each series has an item for each of `distances`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct HeuristicPlot {
    /// How many states are plotted.
    pub(crate) states: u64,
    /// Whether every reachable state was checked, as opposed to a sample.
    pub(crate) is_exhaustive: bool,
    /// Rising, and at most 64 of them.
    pub(crate) distances: Vec<u64>,
    /// The student's least, mean and greatest estimate at each distance. Only finite ones count.
    pub(crate) least: Vec<Option<f64>>,
    pub(crate) mean: Vec<Option<f64>>,
    pub(crate) most: Vec<Option<f64>>,
    /// How many states have an estimate that is infinite or no number.
    #[serde(default)]
    pub(crate) left_out: u64,
    /// The distances at which some estimate is infinite.
    #[serde(default)]
    pub(crate) infinite_at: Vec<u64>,
    /// Our own admissible heuristics on the same states.
    pub(crate) references: Vec<ReferenceSeries>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ReferenceSeries {
    pub(crate) name: String,
    pub(crate) mean: Vec<f64>,
}

impl HeuristicPlot {
    /// The states that the series leave out, in words.
    pub(crate) fn omission(&self) -> Option<String> {
        (self.left_out > 0).then(|| format!("{} where h is infinite or no number", grouped(self.left_out, "state")))
    }
}

impl ReferenceSeries {
    /// In the form of the student's series.
    pub(crate) fn means(&self) -> Vec<Option<f64>> {
        self.mean.iter().copied().map(Some).collect()
    }
}

/// What a run showed besides its answer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Observation {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) warnings: Vec<String>,
    /// Why a program that finished gave nothing to judge.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) failure: Option<(Verdict, String)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) search: Option<SearchObservation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) heuristic: Option<HeuristicObservation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) trials: Option<TrialObservation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) tests: Option<TestCases>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) model: Option<ModelObservation>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct SearchObservation {
    pub(crate) expanded: u64,
    /// Whether the plan's states came from `successors`.
    pub(crate) is_searched: bool,
    /// The first expansion that broke the part's order.
    pub(crate) wrong_order: Option<Witness>,
    /// One that broke it unless the state that it passed over is dead.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) unsettled_order: Option<Witness>,
    #[serde(default)]
    pub(crate) returned: Returned,
    /// In a maze, the expanded cells in order, with spaces between. They count from 0, row by row.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) cells: String,
}

/// What a search gave back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Returned {
    #[default]
    Plan,
    /// `None`, which claims that there is no solution.
    Nothing,
    /// `[]` after searching, which claims the same.
    EmptyList,
}

/// Which states a heuristic was checked on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Coverage {
    /// Every state that can be reached.
    All,
    Sample,
    /// The few that the harness can check with no search, for a student's own use.
    SpotCheck,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct HeuristicObservation {
    /// How many states were compared with their distance to a goal.
    pub(crate) states: u64,
    /// How many actions were checked for consistency.
    pub(crate) actions: u64,
    pub(crate) coverage: Coverage,
    /// An estimate that is no number, is negative, or is not 0 at a goal.
    pub(crate) invalid: Option<Witness>,
    pub(crate) overestimate: Option<Witness>,
    pub(crate) inconsistency: Option<Witness>,
    /// What our A* expands under this heuristic, if the part has bands.
    pub(crate) expanded: Option<Count>,
    pub(crate) plot: Option<HeuristicPlot>,
    /// A short hash of the estimates, to notice when they change.
    pub(crate) digest: Option<String>,
}

/// A [`Counterexample`] as a run records it, with a path to each state in place of its board.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Witness {
    pub(crate) message: String,
    pub(crate) states: Vec<WitnessState>,
    pub(crate) action: Option<String>,
    pub(crate) cost: Option<u64>,
    pub(crate) expansion: Option<u64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct WitnessState {
    pub(crate) caption: String,
    /// The steps from the start, in the harness's notation.
    pub(crate) path: String,
    pub(crate) h: Option<f64>,
    pub(crate) distance: Option<u64>,
}

/// `1 state`, `181,440 states`.
pub(crate) fn grouped(count: u64, noun: &str) -> String {
    let mut digits = count.to_string();
    (1..=(digits.len() - 1) / 3).for_each(|group| digits.insert(digits.len() + 1 - 4 * group, ','));
    format!("{digits} {}", if count == 1 { noun.to_owned() } else { plural(noun) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn large_counts_have_commas() {
        let shown = [1, 999, 1000, 181_440, 1_234_567].map(|count| grouped(count, "state"));
        assert_eq!(shown, ["1 state", "999 states", "1,000 states", "181,440 states", "1,234,567 states"]);
    }
}
