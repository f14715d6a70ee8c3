//! What `grade run` prints.

use serde::Serialize;

use super::{Ending, Run};

/// What `grade run` did with one student's program.
#[derive(Serialize)]
pub(crate) struct StudentRuns {
    pub(crate) student: String,
    pub(crate) name: Option<String>,
    /// Why the program may not have been all there.
    pub(crate) doubt: Option<String>,
    /// Empty if there was nothing to run.
    pub(crate) runs: Vec<LevelRun>,
}

#[derive(Serialize)]
pub(crate) struct LevelRun {
    pub(crate) level: String,
    /// Whether it was kept from an earlier `grade run`.
    pub(crate) reused: bool,
    #[serde(flatten)]
    pub(crate) run: Run,
}

impl StudentRuns {
    pub(crate) fn count(&self, ending: Ending) -> usize {
        self.runs.iter().filter(|level| level.run.ending == ending).count()
    }

    /// Whether grading will leave a level undecided.
    pub(crate) fn needs_a_person(&self) -> bool {
        let has_all_answers = self.count(Ending::Finished) == self.runs.len().max(1);
        self.count(Ending::NotRun) > 0 || (self.doubt.is_some() && !has_all_answers)
    }
}
