//! When work is due, and what lateness costs.

use jiff::civil::DateTime;
use jiff::tz::{Offset, TimeZone};
use jiff::{Span, SpanRelativeTo, Timestamp, ZonedDateTime};
use serde::{Deserialize, Serialize};

use super::Amount;
use crate::base::{counted, yaml};

#[derive(Clone, Debug)]
pub(crate) struct Deadline {
    pub(crate) due: ZonedTime,
    pub(crate) grace: Period,
    pub(crate) penalty: Option<LatePenalty>,
}

/// Percentages are of the assignment's full marks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(try_from = "PenaltyKeys", into = "PenaltyKeys")]
pub(crate) enum LatePenalty {
    Flat(Amount),
    PerDay { rate: Amount, cap: Option<Amount> },
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct PenaltyKeys {
    #[serde(skip_serializing_if = "Option::is_none")]
    flat: Option<Amount>,
    #[serde(skip_serializing_if = "Option::is_none")]
    per_day: Option<Amount>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cap: Option<Amount>,
}

impl TryFrom<PenaltyKeys> for LatePenalty {
    type Error = &'static str;

    fn try_from(keys: PenaltyKeys) -> Result<Self, Self::Error> {
        match (keys.flat, keys.per_day, keys.cap) {
            (Some(amount), None, None) => Ok(Self::Flat(amount)),
            (None, Some(rate), cap) => Ok(Self::PerDay { rate, cap }),
            _ => Err("a late penalty is `{flat: 20%}`, or `{per_day: 10%}` with an optional `cap`"),
        }
    }
}

impl From<LatePenalty> for PenaltyKeys {
    fn from(penalty: LatePenalty) -> Self {
        match penalty {
            LatePenalty::Flat(amount) => Self { flat: Some(amount), per_day: None, cap: None },
            LatePenalty::PerDay { rate, cap } => Self { flat: None, per_day: Some(rate), cap },
        }
    }
}

/// A date and time in a stated zone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ZonedTime(ZonedDateTime);

impl ZonedTime {
    pub(crate) fn timestamp(&self) -> Timestamp {
        self.0.timestamp()
    }

    /// When clocks in this moment's zone showed `local`. If they did twice, the earlier time.
    pub(crate) fn in_same_zone(&self, local: DateTime) -> Option<Timestamp> {
        self.0.time_zone().to_ambiguous_timestamp(local).compatible().ok()
    }

    /// `Monday 2 March 2026, 23:59 CET`, in this time's zone.
    pub(crate) fn in_words(&self, instant: Timestamp) -> String {
        let time = instant.to_zoned_datetime(self.0.time_zone().clone());
        let clock = time.strftime(if time.second() == 0 { "%H:%M" } else { "%H:%M:%S" });
        let zone = time.strftime("%Z").to_string();
        let base = if zone.starts_with(['+', '-']) { "UTC" } else { "" };
        format!("{}, {clock} {base}{zone}", time.strftime("%A %-d %B %Y"))
    }

    /// Why the zone may not be the one that was meant.
    pub(crate) fn warning(&self) -> Option<String> {
        let name = self.0.time_zone().iana_name()?;
        let (_, hours, place) = WINTER_ZONES.iter().find(|(zone, ..)| zone.eq_ignore_ascii_case(name))?;
        Some(format!("`{name}` has no summer time: it is UTC{hours} all year. To follow the clocks, write `{place}`"))
    }

    fn parse(text: &str) -> Result<Self, String> {
        let advice =
            "write a date, a time and a zone, as in `2026-03-02 23:59 Europe/Madrid` or `2026-03-02T23:59+01:00`";
        let failure = || format!("cannot read `{text}` as a moment: {advice}");
        let text = text.trim();
        let zone_at =
            text.char_indices().skip("2026-03-02T".len()).find(|&(_, c)| !c.is_ascii_digit() && !":.".contains(c));
        let (local, zone) = text.split_at(zone_at.ok_or_else(failure)?.0);
        let local: DateTime = local.parse().ok().filter(|_| local.contains(':')).ok_or_else(failure)?;
        let name = zone.rsplit('[').next().unwrap_or(zone).trim_end_matches(']').trim();
        let zone = match name {
            "Z" | "z" => TimeZone::UTC,
            // The parser would take these for POSIX zones, whose signs are the other way round.
            _ if !name.contains('/') && name.contains(['+', '-', MINUS, DASH]) => {
                TimeZone::fixed(offset(name).ok_or_else(|| format!("unknown time zone `{name}`: {advice}"))?)
            }
            _ => jiff::fmt::temporal::DateTimeParser::new()
                .parse_time_zone(name)
                .ok()
                .filter(|zone| zone.iana_name().is_some())
                .ok_or_else(|| format!("unknown time zone `{name}`: {advice}"))?,
        };
        local.to_zoned_datetime(zone).map(Self).map_err(|_| failure())
    }
}

/// Names in the zone database that stand for a fixed offset, though the places that use them change their clocks.
const WINTER_ZONES: [(&str, &str, &str); 2] = [("EST", "-5", "America/New_York"), ("MST", "-7", "America/Denver")];
const MINUS: char = '\u{2212}';
const DASH: char = '\u{2013}';

/// `UTC-5`, `GMT +1`, `UTC+5:30` or `-0500`, where a plus is east of Greenwich.
fn offset(name: &str) -> Option<Offset> {
    let name = name.to_uppercase().replace([' ', '(', ')'], "").replace([MINUS, DASH], "-");
    let (base, digits) = name.split_once(['+', '-'])?;
    let (hours, minutes) = match digits.split_once(':') {
        Some(split) => split,
        None if digits.len() > 2 => digits.split_at_checked(digits.len() - 2)?,
        None => (digits, "00"),
    };
    let (hours, minutes) = (hours.parse::<u8>().ok()?, minutes.parse::<u8>().ok().filter(|_| minutes.len() == 2)?);
    let seconds = (i32::from(hours) * 60 + i32::from(minutes)) * if name.contains('-') { -60 } else { 60 };
    Offset::from_seconds(seconds)
        .ok()
        .filter(|_| ["", "UTC", "GMT", "UT"].contains(&base) && hours <= 14 && minutes < 60)
}

yaml::single_value!(ZonedTime, Self::parse, |time| time.0.to_string());

/// A length of time, in which a day is 24 hours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Period {
    pub(crate) seconds: i64,
}

impl Period {
    const DAY: u64 = 24 * 60 * 60;

    pub(crate) fn days_begun(self) -> u64 {
        self.seconds.unsigned_abs().div_ceil(Self::DAY)
    }

    /// Its two largest units, as in `1 day 2 hours`.
    pub(crate) fn in_words(self) -> String {
        let seconds = self.seconds.unsigned_abs();
        let counts = [seconds / Self::DAY, seconds % Self::DAY / 3600, seconds % 3600 / 60, seconds % 60];
        let units = counts.into_iter().zip(["day", "hour", "minute", "second"]).filter(|&(count, _)| count > 0);
        units.take(2).map(|(count, unit)| counted(count, unit)).collect::<Vec<_>>().join(" ")
    }

    fn parse(text: &str) -> Result<Self, String> {
        let length = text.parse::<Span>().and_then(|span| span.to_duration(SpanRelativeTo::days_are_24_hours()));
        match length {
            _ if text == "0" => Ok(Self::default()),
            Ok(length) if !length.is_negative() => Ok(Self { seconds: length.as_secs() }),
            _ => Err(format!("cannot read `{text}` as a length of time such as `15m`, `2h` or `3 days`")),
        }
    }
}

yaml::single_value!(Period, Self::parse, |period| format!("{}s", period.seconds));

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_moment_in_every_spelling() {
        let expected: Timestamp = "2026-03-02T22:59:00Z".parse().unwrap();
        for text in [
            "2026-03-02 23:59 Europe/Madrid",
            "2026-03-02T23:59:00+01:00",
            "2026-03-02 17:59 -05:00",
            "2026-03-02T22:59Z",
            "2026-03-02 22:59 UTC",
            "2026-03-02 17:59 UTC-5",
            "2026-03-02 17:59 (UTC\u{2212}05:00)",
            "2026-03-02 23:59 GMT+1",
            "2026-03-02 23:59 gmt +0100",
            "2026-03-03 04:29 UTC+5:30",
            "2026-03-02T23:59:00+01:00[Europe/Madrid]",
        ] {
            assert_eq!(ZonedTime::parse(text).map(|moment| moment.timestamp()), Ok(expected), "{text}");
        }
    }

    #[test]
    fn a_time_survives_being_written_and_is_shown_in_its_own_zone() {
        for (text, words) in [
            ("2026-03-02 23:59 UTC-5", "Monday 2 March 2026, 23:59 UTC-05"),
            ("2026-07-02 09:05:30 Europe/Madrid", "Thursday 2 July 2026, 09:05:30 CEST"),
        ] {
            let time = ZonedTime::parse(text).unwrap();
            assert_eq!(time.in_words(time.timestamp()), words);
            assert_eq!(ZonedTime::parse(&time.0.to_string()), Ok(time));
        }
    }

    #[test]
    fn only_a_zone_without_summer_time_draws_a_warning() {
        let warning = |zone: &str| ZonedTime::parse(&format!("2026-07-02 23:59 {zone}")).unwrap().warning();
        assert!(warning("EST").unwrap().contains("America/New_York"));
        assert_eq!([warning("America/New_York"), warning("UTC-5")], [None, None]);
    }

    #[test]
    fn a_moment_needs_a_time_and_a_real_zone() {
        for text in [
            "2026-03-02 23:59",
            "2026-03-02",
            "2026-03-02 Europe/Madrid",
            "2026-03-02 23:59 Mars/Olympus",
            "é",
            "2026-03-02 23:59 CET+1",
            "2026-03-02 23:59 UTC5",
            "2026-03-02 23:59 UTC+5.5",
        ] {
            assert!(ZonedTime::parse(text).is_err(), "{text}");
        }
    }
}
