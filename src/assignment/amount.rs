//! A quantity that a spec gives outright or as a percentage.

use crate::base::{Points, yaml};

/// Held in hundredths, so that `10%` of 30 is exactly 3.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Amount {
    Absolute(Points),
    Percent(Points),
}

impl Amount {
    pub(crate) fn of(self, whole: Points) -> Points {
        match self {
            Self::Absolute(points) => points,
            Self::Percent(percent) => whole.rescaled(Points::whole(100), percent),
        }
    }

    pub(crate) fn times(self, count: u64) -> Self {
        match self {
            Self::Absolute(number) => Self::Absolute(number.fraction(count, 1)),
            Self::Percent(number) => Self::Percent(number.fraction(count, 1)),
        }
    }

    /// Whether `extra` on top of `base` is within this amount. Exact: nothing is rounded.
    pub(crate) fn covers(self, extra: u64, base: u64) -> bool {
        match self {
            Self::Absolute(most) => Points::whole(extra) <= most,
            Self::Percent(percent) => Points::whole(extra * 100) <= percent.fraction(base, 1),
        }
    }

    fn parse(text: &str) -> Result<Self, String> {
        let number = text.trim_end_matches('%').trim().parse::<f64>().ok().and_then(|number| number.try_into().ok());
        let number =
            number.ok_or_else(|| format!("`{text}` is not a number such as 2, or a percentage such as 10%"))?;
        Ok(if text.ends_with('%') { Self::Percent(number) } else { Self::Absolute(number) })
    }
}

impl std::fmt::Display for Amount {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Absolute(number) => write!(out, "{number}"),
            Self::Percent(number) => write!(out, "{number}%"),
        }
    }
}

yaml::single_value!(Amount, Self::parse, Self::to_string);
