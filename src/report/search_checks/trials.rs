//! What trials on small graphs showed of a search.

use serde::{Deserialize, Serialize};

use crate::report::Verdict;

/// What a run records of one trial.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TrialObservation {
    pub(crate) graphs: u64,
    /// That of the smallest graph.
    pub(crate) failure: Option<TrialFailure>,
    /// Whether it crashed on every graph whose plan is more than a couple of actions long.
    pub(crate) always_crashes: bool,
    /// Whether it expanded nothing on graphs that need a search.
    pub(crate) is_idle: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TrialFailure {
    pub(crate) verdict: Verdict,
    pub(crate) message: String,
    /// The graph's place among the trial's.
    pub(crate) place: usize,
    /// Whether the function passes this graph in a process of its own.
    pub(crate) keeps_state: bool,
    pub(crate) example: GraphExample,
}

/// A graph on which a search fails, with its steps and those of a right search.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct GraphExample {
    /// The text of a `.graph` file.
    pub(crate) level: String,
    /// Each state's name, with its h if the algorithm uses one. The first is the start.
    pub(crate) states: Vec<(String, Option<u64>)>,
    /// From, to and cost, with each state as its place in `states`.
    pub(crate) edges: Vec<(usize, usize, u64)>,
    pub(crate) goal: usize,
    pub(crate) yours: SearchSteps,
    pub(crate) right: SearchSteps,
    /// Which of `yours` broke the order, from 1. `None` if the mistake is in how it ended.
    pub(crate) wrong_expansion: Option<usize>,
    /// The state that should have come next.
    pub(crate) due: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SearchSteps {
    /// Repeats included.
    pub(crate) expansions: Vec<Expansion>,
    /// How many more there were.
    pub(crate) omitted: usize,
    /// Such as `returns S A G`.
    pub(crate) ending: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Expansion {
    pub(crate) state: String,
    /// The states that are generated and were never expanded, after this expansion.
    pub(crate) waiting: Vec<WaitingState>,
}

/// It has the figures that its algorithm uses.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct WaitingState {
    pub(crate) state: String,
    pub(crate) depth: Option<u64>,
    pub(crate) g: Option<u64>,
    pub(crate) h: Option<u64>,
    pub(crate) f: Option<u64>,
}

impl Expansion {
    /// `A (g 1, h 2, f 3), G (g 5, h 0, f 5)`.
    pub(crate) fn waiting_in_words(&self) -> String {
        let one = |&WaitingState { ref state, depth, g, h, f }: &WaitingState| {
            let figures = [("depth", depth), ("g", g), ("h", h), ("f", f)].into_iter();
            let figures: Vec<_> = figures.filter_map(|(name, value)| Some(format!("{name} {}", value?))).collect();
            format!("{state} ({})", figures.join(", "))
        };
        let states: Vec<String> = self.waiting.iter().map(one).collect();
        if states.is_empty() { "none".to_owned() } else { states.join(", ") }
    }
}
