//! How a student's code fared under the staff's tests.

use serde::{Deserialize, Serialize};

use crate::base::counted;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct TestCases {
    /// In a run's record, how many the XML has. In a result, how many the score is out of.
    pub(crate) total: u64,
    pub(crate) passed: u64,
    /// The first of those that failed or were skipped.
    pub(crate) failed: Vec<FailedCase>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct FailedCase {
    pub(crate) name: String,
    pub(crate) message: String,
    /// A few lines of what else the framework said, such as a traceback.
    pub(crate) output: Vec<String>,
}

impl TestCases {
    pub(crate) fn in_words(&self) -> String {
        format!("{} of {} passed", self.passed, counted(self.total, "case"))
    }
}
