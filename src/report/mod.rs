//! Results as plain data. `report.json` is these types, so later releases must go on reading them:
//! a field that is added needs `#[serde(default)]`.

mod algorithms;
mod bounds;
mod change;
mod class;
mod feedback;
mod film;
mod generate;
mod init;
mod inspect;
mod overview;
mod result;
mod run;
#[cfg(unix)]
mod student_runs;

pub(crate) use algorithms::{TrialRow, TrialStatus};
pub(crate) use bounds::{Bounds, Solved, Status};
pub(crate) use change::{Change, LevelChange};
pub(crate) use class::{
    AssignmentReport, Attention, ClassReport, Concern, FileRecord, FileStatus, LevelSummary, Submission,
};
pub(crate) use feedback::{Comparison, DiffLine, Finding, LevelFeedback, Parting, Sheet, Tone};
pub(crate) use film::{Cutter, Film, Moment, MomentKind, Remark, Still};
pub(crate) use generate::{Generated, GeneratedLevel};
pub(crate) use init::Started;
pub(crate) use inspect::{Difficulty, Inspection};
pub(crate) use overview::{CommonFailure, Overview, Standing, Symptom, Tally};
pub(crate) use result::{Hint, LevelResult, Manual, Requirement, Verdict};
pub(crate) use run::{Ending, Run};
#[cfg(unix)]
pub(crate) use student_runs::{LevelRun, StudentRuns};

/// The `schema` of every JSON document.
pub(crate) const SCHEMA: u32 = 1;
