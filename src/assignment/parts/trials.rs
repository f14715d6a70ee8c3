//! The `trials` of a part: its search, called on small graphs of our own.

use std::fmt;

use schemars::JsonSchema;
use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::assignment::Task;
use crate::base::Points;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trial {
    /// Graphs that have a plan.
    Graphs,
    /// A start that is a goal, and graphs with no plan.
    EdgeCases,
}

impl Trial {
    /// Raised when the graphs or their judging change, so that `grade run` repeats the trials.
    pub(crate) const REVISION: u32 = 1;

    /// It stands where a result has its level.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Graphs => "graphs",
            Self::EdgeCases => "edge-cases",
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
#[serde(untagged)]
pub(crate) enum Trials {
    /// Whether there are trials, each for the part's points.
    Switch(bool),
    Points(TrialPoints),
}

/// The default of each is the part's `points`.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct TrialPoints {
    /// The points for a few hundred small graphs that have a plan.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    graphs: Option<Points>,
    /// The points for a start that is a goal, and for graphs with no plan.
    #[serde(default, alias = "edge_cases", skip_serializing_if = "Option::is_none")]
    edge_cases: Option<Points>,
}

impl Trials {
    /// Each trial, with its points if it has its own.
    pub(crate) fn each(self) -> impl Iterator<Item = (Trial, Option<Points>)> {
        let points = match self {
            Self::Switch(is_on) => is_on.then(TrialPoints::default),
            Self::Points(points) => Some(points),
        };
        points.into_iter().flat_map(|it| [(Trial::Graphs, it.graphs), (Trial::EdgeCases, it.edge_cases)])
    }
}

/// By hand, since an untagged enum would hide what is wrong inside the map.
impl<'de> Deserialize<'de> for Trials {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = Trials;

            fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.write_str("`true`, or points such as `{graphs: 10, edge-cases: 2}`")
            }

            fn visit_bool<E: de::Error>(self, is_on: bool) -> Result<Trials, E> {
                Ok(Trials::Switch(is_on))
            }

            fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<Trials, A::Error> {
                TrialPoints::deserialize(de::value::MapAccessDeserializer::new(map)).map(Trials::Points)
            }
        }
        // The spec's reader takes `yes` and `True` for a truth value, and hands anything else on as it is.
        deserializer.deserialize_bool(Either)
    }
}

impl Task {
    pub(crate) fn trial(&self) -> Option<Trial> {
        let mut trials = self.part.as_ref()?.trials?.each().map(|(trial, _)| trial);
        trials.find(|trial| !self.has_board() && trial.name() == self.level_id)
    }
}
