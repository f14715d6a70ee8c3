//! What one student is shown. Only `grading::feedback` builds these types, and it copies in nothing
//! that the student may not see.

use serde::Serialize;

use super::search_checks::{Counterexample, HeuristicPlot};
use super::{Comparison, Finding, Hint, LateWork, Manual, Run, TestCases, Trace, Verdict};
use crate::assignment::{Rubric, Task};
use crate::base::Points;
use crate::games::puzzle::Scene;

#[derive(Default)]
pub(crate) struct StudentReport {
    pub(crate) heading: String,
    pub(crate) student: String,
    pub(crate) name: Option<String>,
    /// The student's folder under `students/` in the reports.
    pub(crate) folder: String,
    /// In words, in the course's time zone.
    pub(crate) submitted: Option<String>,
    pub(crate) late: Option<LateWork>,
    /// See [`super::StudentResult::work_code`].
    pub(crate) work_code: Option<String>,
    pub(crate) total: Total,
    /// Whether students are ranked against each other.
    pub(crate) is_competition: bool,
    /// Whether the kit made it, so that the total is only of what is scored there.
    pub(crate) is_preview: bool,
    /// Lateness and the instructor's decisions, in sentences.
    pub(crate) notes: Vec<String>,
    pub(crate) levels: Vec<LevelFeedback>,
}

/// The levels of one part, with their subtotal. Without parts, a report has one of these.
pub(crate) struct PartFeedback<'a> {
    pub(crate) id: Option<&'a str>,
    pub(crate) levels: &'a [LevelFeedback],
    /// `None` while a level is open.
    pub(crate) score: Option<Points>,
    pub(crate) max_score: Points,
}

impl PartFeedback<'_> {
    pub(crate) fn is_marked_by_hand(&self) -> bool {
        self.levels.iter().any(|level| level.by_hand)
    }

    /// For a rubric: the marker's comments line by line, or why there is no mark. Where rows differ, each is named.
    pub(crate) fn remarks(&self) -> Vec<String> {
        let mut rows: Vec<_> = self.levels.iter().filter(|row| row.message != Rubric::NO_COMMENT).collect();
        rows.dedup_by_key(|row| &row.message);
        let remark = |row: &&LevelFeedback| match rows.len() {
            1 => row.message.clone(),
            _ => format!("{}: {}", row.level, row.message),
        };
        let text = rows.iter().map(remark).collect::<Vec<_>>().join("\n");
        text.lines().filter(|line| !line.trim().is_empty()).map(str::to_owned).collect()
    }
}

impl StudentReport {
    pub(crate) fn parts(&self) -> impl Iterator<Item = PartFeedback<'_>> {
        self.levels.chunk_by(|one, next| one.part == next.part).map(|levels| PartFeedback {
            id: levels[0].part.as_deref(),
            levels,
            score: levels.iter().map(|level| level.score).sum(),
            max_score: levels.iter().map(|level| level.max_score).sum(),
        })
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Total {
    /// Before any late penalty. `None` while a level is open, and for an excused student.
    pub(crate) raw_score: Option<Points>,
    pub(crate) penalty: Points,
    pub(crate) score: Option<Points>,
    pub(crate) max_score: Points,
    pub(crate) excused: bool,
    /// Whether the instructor gave the total.
    pub(crate) is_manual: bool,
}

/// One level of a student's report. As JSON, it is a result of `grade check`.
#[derive(Clone, Default, Serialize)]
pub(crate) struct LevelFeedback {
    pub(crate) level: String,
    pub(crate) part: Option<String>,
    pub(crate) game: String,
    pub(crate) verdict: Verdict,
    pub(crate) message: String,
    pub(crate) score: Option<Points>,
    pub(crate) max_score: Points,
    /// How the score came about, where the verdict alone does not say.
    pub(crate) scoring: Option<String>,
    pub(crate) manual: Option<Manual>,
    pub(crate) excused: bool,
    /// Whether it is a row of a rubric.
    #[serde(skip)]
    pub(crate) by_hand: bool,
    /// Whether nothing here waits for the instructor, whatever the verdict.
    #[serde(skip)]
    pub(crate) is_settled: bool,
    /// Whether the kit cannot tell what the staff will give. `scoring` says why.
    #[serde(skip)]
    pub(crate) is_unscored: bool,
    #[serde(flatten)]
    pub(crate) answer: AnswerDetails,
    #[serde(flatten)]
    pub(crate) explanation: Explanation,
    /// Only under `grade check --explain`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) lines: Vec<ExplainedLine>,
    /// The verdict's own finding comes first.
    #[serde(skip)]
    pub(crate) findings: Vec<Finding>,
    #[serde(skip)]
    pub(crate) comparison: Option<Comparison>,
    /// The plan, the reference, and then pictures such as the goal. Made only for a page.
    #[serde(skip)]
    pub(crate) traces: Vec<Trace>,
    /// The board that an unfinished plan should have reached, for outputs without traces.
    #[serde(skip)]
    pub(crate) goal: Option<Scene>,
}

/// A line of an answer, and what was made of it.
#[derive(Clone, Serialize)]
pub(crate) struct ExplainedLine {
    pub(crate) line: usize,
    pub(crate) text: String,
    pub(crate) meaning: String,
}

/// What the replay showed. Empty on a hidden level.
#[derive(Clone, Default, Serialize)]
pub(crate) struct AnswerDetails {
    /// The path as given, for tools that open the file.
    pub(crate) file: Option<String>,
    /// What the student calls it.
    #[serde(skip)]
    pub(crate) file_name: Option<String>,
    pub(crate) cost: Option<u64>,
    pub(crate) optimum: Option<u64>,
    pub(crate) best_known: Option<u64>,
    pub(crate) lower_bound: Option<u64>,
    pub(crate) provisional: bool,
    pub(crate) step: Option<usize>,
    pub(crate) line: Option<usize>,
    pub(crate) column: Option<usize>,
    pub(crate) warnings: Vec<String>,
    pub(crate) digest: Option<String>,
    pub(crate) run: Option<Run>,
    pub(crate) expanded: Option<u64>,
    /// Whether `expanded` is the program's own figure.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) self_reported: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) cases: Option<TestCases>,
}

/// What the analysis found. Empty on a hidden level, and under `feedback: verdict`.
#[derive(Clone, Default, Serialize)]
pub(crate) struct Explanation {
    pub(crate) first_waste: Option<usize>,
    pub(crate) first_fatal: Option<usize>,
    pub(crate) analysis: Vec<String>,
    pub(crate) hints: Vec<Hint>,
    pub(crate) counterexample: Option<Counterexample>,
    #[serde(skip)]
    pub(crate) plot: Option<HeuristicPlot>,
}

impl LevelFeedback {
    /// The level, with the part if there is one.
    pub(crate) fn label(&self) -> String {
        Task::label_of(&self.level, self.part.as_deref())
    }

    /// What stands in for `undecided` once the instructor has decided.
    pub(crate) fn settlement(&self) -> Option<&'static str> {
        match self.verdict {
            Verdict::Undecided if self.excused => Some("excused"),
            Verdict::Undecided if self.is_settled => Some("settled"),
            _ => None,
        }
    }

    /// The verdict's name, unless the instructor has settled it.
    pub(crate) fn status(&self) -> &'static str {
        self.settlement().unwrap_or(self.verdict.name())
    }

    /// Whether there is nothing to improve. A best plan can still lose points for its expansions.
    pub(crate) fn is_perfect(&self) -> bool {
        self.verdict.is_best() && self.score == Some(self.max_score)
    }

    /// A name for the files of this level and part.
    pub(crate) fn task_id(&self) -> String {
        Task::id_of(&self.level, self.part.as_deref())
    }
}
