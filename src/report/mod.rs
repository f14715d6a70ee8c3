//! Results as plain data. `report.json` is these types, so later releases must go on reading them:
//! a field that is added needs `#[serde(default)]`.

mod cases;
mod change;
mod class;
mod finding;
mod generate;
pub(crate) mod handout;
mod init;
pub(crate) mod leaderboard;
mod overview;
pub(crate) mod render;
mod result;
mod run;
pub(crate) mod search_checks;
mod solve;
mod student;
mod test_cases;
mod trace;
mod verdict;

pub(crate) use cases::{Case, FileCopies, FileCopy};
pub(crate) use change::{Change, LevelChange};
pub(crate) use class::*;
pub(crate) use finding::*;
pub(crate) use generate::{Generated, GeneratedLevel};
pub(crate) use init::Started;
pub(crate) use overview::*;
pub(crate) use render::encoded_trace::EncodedTrace;
pub(crate) use result::*;
pub(crate) use run::*;
pub(crate) use solve::Solved;
pub(crate) use student::*;
pub(crate) use test_cases::{FailedCase, TestCases};
pub(crate) use trace::*;
pub(crate) use verdict::{Requirement, Verdict};

cfg_if::cfg_if! {
    if #[cfg(unix)] {
        mod student_runs;

        pub(crate) use student_runs::{LevelRun, StudentRuns};
    }
}

cfg_if::cfg_if! {
    if #[cfg(not(target_family = "wasm"))] {
        mod algorithms;
        mod inspect;
        mod stored;

        pub(crate) use algorithms::{TrialRow, TrialStatus};
        pub(crate) use inspect::{Difficulty, Inspection};
        pub(crate) use stored::{REPORT, read_assignment, read_report};
    }
}

/// The `schema` of every JSON document.
pub(crate) const SCHEMA: u32 = 1;
