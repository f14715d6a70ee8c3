//! Bands for the number of states that a search expands.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::assignment::Amount;
use crate::assignment::scoring::share;
use crate::base::yaml;

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ExpansionBand {
    /// A number of states, or an admissible heuristic, for the most that A* can expand with it.
    pub(crate) within: Within,
    /// The share of the points, from 0 to 1 or as a percentage.
    #[schemars(with = "Amount")]
    #[serde(deserialize_with = "share")]
    pub(crate) share: f64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(untagged)]
pub(crate) enum Within {
    States(u64),
    /// In lower case.
    Heuristic(String),
}

yaml::single_value!(Within, |text| match text.replace(['_', ','], "").parse() {
    Ok(states) => Ok(Self::States(states)),
    Err(_) if text.starts_with(char::is_alphabetic) => Ok(Self::Heuristic(text.to_lowercase())),
    Err(_) => Err(format!("`{text}` is neither a whole number of states nor the name of a heuristic")),
});

/// A number of states. Counting stops at a fixed size, so it may be only a lower bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Count {
    Exactly(u64),
    AtLeast(u64),
}

impl Count {
    pub(crate) fn least(self) -> u64 {
        let (Self::Exactly(states) | Self::AtLeast(states)) = self;
        states
    }

    /// `None` if the lower bounds do not settle it.
    pub(crate) fn is_within(self, limit: Self) -> Option<bool> {
        match (self, limit) {
            (Self::Exactly(states), _) if states <= limit.least() => Some(true),
            (_, Self::Exactly(most)) if self.least() > most => Some(false),
            _ => None,
        }
    }
}

/// For one level: the most states that A* can expand with each heuristic that a band names.
pub(crate) type ExpansionLimits = BTreeMap<String, Count>;
