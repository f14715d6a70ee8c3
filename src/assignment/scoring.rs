//! What a plan earns that solves its level but is longer than the best.

use std::fmt;

use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Amount;
use crate::base::{Points, yaml};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Scoring {
    #[default]
    Ratio,
    OptimalOnly,
    AnySolution,
    /// This share for any solution, and the rest by ratio.
    Solved(f64),
    /// The first band that fits, else nothing.
    Bands(Vec<Band>),
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Band {
    /// How much longer than the best the plan may be: a number, or a percentage.
    within: Amount,
    /// The share of the points, from 0 to 1 or as a percentage.
    #[schemars(with = "Amount")]
    #[serde(deserialize_with = "share")]
    share: f64,
}

pub(super) fn share<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    yaml::parsed(deserializer, |text| {
        let number = text.trim_end_matches('%').trim().parse::<f64>().ok();
        let share = number.map(|number| if text.ends_with('%') { number / 100.0 } else { number });
        share.filter(|share| (0.0..=1.0).contains(share)).ok_or_else(|| "a share is a number from 0 to 1".to_owned())
    })
}

const MILLION: u64 = 1_000_000;

fn millionths(share: f64) -> u64 {
    (share * MILLION as f64).round() as u64
}

impl Scoring {
    pub(super) const NAMES: [&str; 3] = ["ratio", "optimal-only", "any-solution"];

    /// Why some band can never match, with what to do.
    pub(super) fn unreachable_bands(&self) -> Vec<(String, String)> {
        let Self::Bands(bands) = self else { return Vec::new() };
        let is_inside = |inner: Amount, outer: Amount| match (inner, outer) {
            (Amount::Absolute(inner), Amount::Absolute(outer)) | (Amount::Percent(inner), Amount::Percent(outer)) => {
                inner <= outer
            }
            _ => false,
        };
        let fault = |(place, Band { within, .. }): (usize, &Band)| match *within {
            Amount::Absolute(extra) if extra > Points::ZERO && extra < Points::whole(1) => Some((
                format!("the band `within: {within}` can never match, since a longer plan is at least 1 longer"),
                format!("for a share of the best plan, write `within: {}%`", extra.fraction(100, 1)),
            )),
            _ => bands[..place].iter().find(|earlier| is_inside(*within, earlier.within)).map(|wide| {
                let message =
                    format!("the band `within: {within}` can never match, since `within: {}` comes first", wide.within);
                (message, "list the bands from the narrowest to the widest".to_owned())
            }),
        };
        bands.iter().enumerate().filter_map(fault).collect()
    }

    /// The rule for a plan that is longer than the best, for students.
    pub(crate) fn in_words(&self) -> String {
        let percent = |share: f64| format!("{}%", millionths(share) as f64 / 10_000.0);
        match self {
            Self::Ratio => "A plan earns the points times the best cost divided by its own cost.".to_owned(),
            Self::OptimalOnly => "Only a plan with the lowest possible cost earns the points.".to_owned(),
            Self::AnySolution => "Any plan that solves the level earns all of the points.".to_owned(),
            Self::Solved(share) => format!(
                "Any plan that solves the level earns {} of the points. The rest is multiplied by the best cost divided by the plan's own cost.",
                percent(*share)
            ),
            Self::Bands(bands) => {
                let band = |band: &Band| {
                    format!(" A plan that costs up to {} more earns {}.", band.within, percent(band.share))
                };
                let bands: String = bands.iter().map(band).collect();
                format!(
                    "A plan with the lowest possible cost earns all of the points.{bands} A dearer plan earns nothing."
                )
            }
        }
    }

    /// The score for `cost` where `best` is less, and how it came about.
    pub(crate) fn score(&self, points: Points, best: u64, cost: u64) -> (Points, String) {
        match self {
            Self::Ratio => (points.fraction(best, cost), format!("{points} x {best}/{cost}")),
            Self::OptimalOnly => (Points::ZERO, "only an optimal plan earns points".to_owned()),
            Self::AnySolution => (points, "any solution earns full points".to_owned()),
            Self::Solved(share) => {
                // In millionths of the points times the cost, so that it is rounded only once.
                let (base, cost_wide) = (u128::from(millionths(*share)), u128::from(cost));
                let earned = (base * cost_wide + (u128::from(MILLION) - base) * u128::from(best)) / cost_wide.max(1);
                let rest = (MILLION - millionths(*share)) as f64 / MILLION as f64;
                (points.fraction(earned as u64, MILLION), format!("{points} x ({share} + {rest} x {best}/{cost})"))
            }
            Self::Bands(bands) => match bands.iter().find(|band| band.within.covers(cost - best, best)) {
                Some(Band { within, share }) => {
                    let earned = points.fraction(millionths(*share), MILLION);
                    (earned, format!("{points} x {share}, for a plan within {within} of the best"))
                }
                None => (Points::ZERO, "the plan is outside every scoring band".to_owned()),
            },
        }
    }
}

impl<'de> Deserialize<'de> for Scoring {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NameOrBands)
    }
}

struct NameOrBands;

impl<'de> Visitor<'de> for NameOrBands {
    type Value = Scoring;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("ratio, optimal-only, any-solution, {solved: SHARE}, or a list of bands")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Scoring, E> {
        match &*name.to_lowercase() {
            "ratio" => Ok(Scoring::Ratio),
            "optimal-only" => Ok(Scoring::OptimalOnly),
            "any-solution" => Ok(Scoring::AnySolution),
            "bands" => Err(E::custom("list the bands themselves, as in `scoring: [{within: 10%, share: 0.8}]`")),
            _ => Err(E::unknown_variant(name, &Scoring::NAMES)),
        }
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, bands: A) -> Result<Scoring, A::Error> {
        Vec::deserialize(de::value::SeqAccessDeserializer::new(bands)).map(Scoring::Bands)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<Scoring, A::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Keys {
            bands: Option<Vec<Band>>,
            solved: Option<Share>,
        }
        #[derive(Deserialize)]
        #[serde(transparent)]
        struct Share(#[serde(deserialize_with = "share")] f64);
        match Keys::deserialize(de::value::MapAccessDeserializer::new(map))? {
            Keys { bands: Some(bands), solved: None } => Ok(Scoring::Bands(bands)),
            Keys { bands: None, solved: Some(Share(share)) } => Ok(Scoring::Solved(share)),
            _ => Err(de::Error::custom("give either `bands` or `solved`")),
        }
    }
}

impl Serialize for Scoring {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Ratio => Self::NAMES[0].serialize(serializer),
            Self::OptimalOnly => Self::NAMES[1].serialize(serializer),
            Self::AnySolution => Self::NAMES[2].serialize(serializer),
            Self::Solved(share) => serializer.collect_map([("solved", share)]),
            Self::Bands(bands) => bands.serialize(serializer),
        }
    }
}
