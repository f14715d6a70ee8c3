//! What lateness costs one student.

use jiff::{SignedDuration, Timestamp};

use super::group::Group;
use crate::assignment::{Amount, Deadline, Extension, GivenLateness, LatePenalty, Overrides, Period};
use crate::base::{Points, counted};
use crate::intake::When;
use crate::report::LateWork;

/// All that bears on whether one student's work is late.
pub(super) struct Timing<'a> {
    pub(super) deadline: &'a Deadline,
    /// The instructor's extension, which outranks the platform's.
    pub(super) extension: Option<&'a Extension>,
    /// The student's own deadline on the platform.
    pub(super) platform_due: Option<When>,
    /// The instructor's word, which outranks `when`.
    pub(super) given: Option<&'a GivenLateness>,
    /// The platform's time for the newest graded file.
    pub(super) when: When,
}

pub(super) enum Lateness {
    OnTime,
    Late(Points, LateWork),
    /// A penalty may be due, but the platform gave no time to tell by.
    Unknown(&'static str),
}

impl Timing<'_> {
    /// The student's deadline and a note on it, if it is not the spec's.
    pub(super) fn extended(&self) -> Option<(Timestamp, String)> {
        let due = &self.deadline.due;
        if let Some(extension) = self.extension {
            let later = after(extension.due.as_ref().unwrap_or(due).timestamp(), extension.by.unwrap_or_default());
            return Some((later, format!("deadline extended: {}", extension.reason)));
        }
        // Platforms show whole minutes, so the same deadline may differ by seconds.
        let own = self.instant(self.platform_due?).filter(|own| own.as_second() - due.timestamp().as_second() >= 60)?;
        Some((own, format!("deadline extended on the platform, to {}", due.in_words(own))))
    }

    /// `full` is the student's full marks, which percentages are of.
    pub(super) fn lateness(&self, full: Points) -> Lateness {
        let Deadline { due: course_due, grace, penalty } = self.deadline;
        let extended = self.extended().map(|(due, _)| due);
        let due = extended.unwrap_or(course_due.timestamp());
        let stated = match self.given {
            Some(given) => given.at.as_ref().map(|at| at.timestamp()),
            None => self.instant(self.when),
        };
        let implied = self.given.and_then(|given| given.by).map(|by| after(course_due.timestamp(), by));
        let late_by = stated.or(implied).map(|came| Period { seconds: came.as_second() - due.as_second() });
        // A flag is about the platform's own deadline, which knows of no grace or extension.
        let flag_decides = grace.seconds == 0 && extended.is_none();
        match (late_by, self.when, penalty) {
            (Some(late_by), ..) if late_by.seconds <= grace.seconds => return Lateness::OnTime,
            (Some(_), ..) | (None, When::Flagged { late: true }, None) => {}
            (None, When::Flagged { late: false }, _) | (None, _, None) => return Lateness::OnTime,
            (None, When::Flagged { .. }, Some(LatePenalty::Flat(_))) if flag_decides => {}
            (None, When::Flagged { .. }, _) => {
                return Lateness::Unknown("the platform marks the work late but gives no time");
            }
            (None, ..) => return Lateness::Unknown("no time is known for this work"),
        }
        let days = late_by.map_or(0, Period::days_begun);
        let (points, arithmetic) = penalty.map(|penalty| charge(penalty, days, full)).unzip();
        let work = LateWork {
            due: course_due.in_words(due),
            handed_in: stated.map(|time| course_due.in_words(time)),
            late_by: late_by.map(Period::in_words),
            arithmetic,
        };
        Lateness::Late(points.unwrap_or_default(), work)
    }

    fn instant(&self, when: When) -> Option<Timestamp> {
        match when {
            When::Instant(instant) => Some(instant),
            When::Local(local) => self.deadline.due.in_same_zone(local),
            When::Flagged { .. } | When::Unknown => None,
        }
    }
}

/// The latest deadline of anyone in the group, in words, if work handed in `now` would still be on time.
pub(crate) fn running_deadline(
    deadline: Option<&Deadline>,
    overrides: &Overrides,
    group: &Group,
    now: Timestamp,
) -> Option<String> {
    let platform_due = group.people().filter_map(|person| person.due).max();
    let Some(deadline) = deadline else {
        // With no `due` in the spec the zone is not known, so this takes the last one on earth.
        let (due, words) = match platform_due? {
            When::Instant(due) => (due, due.strftime("%-d %B %Y, %H:%M UTC")),
            When::Local(due) => (jiff::tz::offset(-12).to_timestamp(due).ok()?, due.strftime("%-d %B %Y, %H:%M")),
            When::Flagged { .. } | When::Unknown => return None,
        };
        return (now <= due).then(|| words.to_string());
    };
    let due_of = |extension| {
        let timing = Timing { deadline, extension, platform_due, given: None, when: When::Unknown };
        timing.extended().map_or(deadline.due.timestamp(), |(due, _)| due)
    };
    let due = group.people().map(|person| due_of(overrides.extension(&person.id))).max()?;
    (now <= after(due, deadline.grace)).then(|| deadline.due.in_words(due))
}

fn after(time: Timestamp, period: Period) -> Timestamp {
    time.checked_add(SignedDuration::from_secs(period.seconds)).unwrap_or(Timestamp::MAX)
}

/// The penalty, and how it comes about.
fn charge(penalty: LatePenalty, days: u64, full: Points) -> (Points, String) {
    let in_words = |amount: Amount| match amount {
        Amount::Percent(_) => format!("{amount} of {full}"),
        Amount::Absolute(points) => format!("{points} {}", if points == Points::whole(1) { "point" } else { "points" }),
    };
    match penalty {
        LatePenalty::Flat(amount @ Amount::Absolute(points)) => (points, format!("a flat {}", in_words(amount))),
        LatePenalty::Flat(amount) => (amount.of(full), format!("a flat {} = {}", in_words(amount), amount.of(full))),
        LatePenalty::PerDay { rate, cap } => {
            let (uncapped, most) = (rate.times(days).of(full), cap.map_or(full, |cap| cap.of(full)));
            let capped = if uncapped > most { format!(", capped at {most}") } else { String::new() };
            (uncapped.min(most), format!("{} begun x {} = {uncapped}{capped}", counted(days, "day"), in_words(rate)))
        }
    }
}
