//! A mark that differs between two reports.

use serde::Serialize;

use crate::base::Points;

#[derive(Debug, Serialize)]
pub(crate) struct Change {
    pub(crate) assignment: String,
    pub(crate) student: String,
    pub(crate) name: Option<String>,
    pub(crate) old_score: Option<Points>,
    pub(crate) new_score: Option<Points>,
    /// Causes that belong to no one level.
    pub(crate) reasons: Vec<String>,
    pub(crate) levels: Vec<LevelChange>,
}

#[derive(Debug, Serialize)]
pub(crate) struct LevelChange {
    pub(crate) level: String,
    pub(crate) part: Option<String>,
    pub(crate) old_verdict: Option<&'static str>,
    pub(crate) new_verdict: Option<&'static str>,
    pub(crate) old_score: Option<Points>,
    pub(crate) new_score: Option<Points>,
    pub(crate) reason: String,
}
