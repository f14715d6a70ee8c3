//! Results as plain data. `report.json` is these types, so later releases must go on reading them:
//! a field that is added needs `#[serde(default)]`.

mod bounds;
mod class;
mod feedback;
mod result;

pub(crate) use bounds::{Bounds, Solved, Status};
pub(crate) use class::{
    AssignmentReport, Attention, ClassReport, Concern, FileRecord, FileStatus, LevelSummary, Submission,
};
pub(crate) use feedback::{Comparison, DiffLine, Finding, LevelFeedback, Parting, Sheet, Tone};
pub(crate) use result::{Hint, LevelResult, Manual, Verdict};

/// The `schema` of every JSON document.
pub(crate) const SCHEMA: u32 = 1;
