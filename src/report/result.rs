//! One student's result on one level.

use serde::{Deserialize, Serialize};

use super::search_checks::{Counterexample, HeuristicPlot};
use super::{Run, TestCases, Verdict};
use crate::assignment::Task;
use crate::base::Points;
use crate::games::puzzle::MistakeKind;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Hint {
    pub(crate) kind: MistakeKind,
    pub(crate) message: String,
    /// The line of a spec under which the plan would work, such as `directions: tile`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) setting: Option<String>,
}

/// A score that the instructor set.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Manual {
    pub(crate) reason: String,
    /// The digest of the work when the score was set; `None` if there was no work.
    pub(crate) digest: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct LevelResult {
    pub(crate) file: Option<String>,
    pub(crate) level: String,
    #[serde(default)]
    pub(crate) part: Option<String>,
    pub(crate) game: String,
    /// The file of the earlier version of the level, if the answer scored most on one.
    #[serde(default)]
    pub(crate) earlier: Option<String>,
    pub(crate) verdict: Verdict,
    /// Of a plan that solves.
    pub(crate) cost: Option<u64>,
    /// Only when proved.
    pub(crate) optimum: Option<u64>,
    pub(crate) best_known: Option<u64>,
    pub(crate) lower_bound: Option<u64>,
    /// Whether the score rests on a best known cost that is not proved.
    pub(crate) provisional: bool,
    pub(crate) step: Option<usize>,
    pub(crate) line: Option<usize>,
    pub(crate) column: Option<usize>,
    pub(crate) message: String,
    pub(crate) warnings: Vec<String>,
    /// `None` until a person decides.
    pub(crate) score: Option<Points>,
    pub(crate) max_score: Points,
    /// How the score came about, where the verdict alone does not say.
    pub(crate) scoring: Option<String>,
    pub(crate) first_waste: Option<usize>,
    pub(crate) first_fatal: Option<usize>,
    /// What happened at those two steps, in sentences.
    pub(crate) analysis: Vec<String>,
    pub(crate) hints: Vec<Hint>,
    /// A short hash of the answer's text, to notice when it changes.
    pub(crate) digest: Option<String>,
    pub(crate) manual: Option<Manual>,
    /// Whether it is a row of a rubric.
    #[serde(default)]
    pub(crate) by_hand: bool,
    /// Whether the level is left out of this student's total.
    pub(crate) excused: bool,
    /// What the student's program took, where `grade run` made the answer.
    pub(crate) run: Option<Run>,
    /// How many distinct states the search expanded.
    #[serde(default)]
    pub(crate) expanded: Option<u64>,
    /// Whether `expanded` is the program's own figure, which nothing has checked.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) self_reported: bool,
    /// Why a heuristic or an order of expansion is wrong.
    #[serde(default)]
    pub(crate) counterexample: Option<Counterexample>,
    /// Of a part with `tests`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) cases: Option<TestCases>,
    /// For an open mark: the result with the doubt set aside, which stands if the instructor accepts it.
    #[serde(skip)]
    pub(crate) if_accepted: Option<Box<Self>>,
    /// For the student's page only.
    #[serde(skip)]
    pub(crate) plot: Option<HeuristicPlot>,
}

/// A short hash, to notice when some work changes.
pub(crate) fn digest_of(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..12].to_owned()
}

impl LevelResult {
    /// An undecided result for `task`.
    pub(crate) fn of_task(task: &Task) -> Self {
        let (level, part) = (task.level_id.clone(), task.part_id().map(str::to_owned));
        Self { level, part, max_score: task.points, ..Self::default() }
    }

    /// The level, with the part if there is one.
    pub(crate) fn label(&self) -> String {
        Task::label_of(&self.level, self.part.as_deref())
    }
}
