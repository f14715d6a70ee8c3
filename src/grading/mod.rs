//! Verdicts and scores. Pure: nothing here reads a file, searches, or looks at the clock.

mod attempt;
mod changes;
mod lateness;
mod total;
mod verdict;

pub(crate) use attempt::{Attempt, Work, read_answer};
pub(crate) use changes::changes;
pub(crate) use total::Totalling;
pub(crate) use verdict::{Judge, Judgement};
