//! The verdicts, and which of them pass.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Verdict {
    Optimal,
    Suboptimal,
    Unproved,
    TrueClaim,
    /// A heuristic, a model, trials or tests met all that their part requires.
    Passed,
    Inadmissible,
    Inconsistent,
    /// The plan is right, but another algorithm than the part's found it.
    WrongOrder,
    /// The student's model of the rules differs from ours.
    WrongModel,
    /// Some of the staff's tests fail. The rest earn their share.
    Failed,
    TooLong,
    Incomplete,
    Illegal,
    FalseClaim,
    Malformed,
    Missing,
    Timeout,
    Crashed,
    OutOfMemory,
    BuildFailed,
    /// A row of a rubric that has its score.
    Marked,
    #[default]
    Undecided,
}

impl Verdict {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Optimal => "optimal",
            Self::Suboptimal => "suboptimal",
            Self::Unproved => "unproved",
            Self::TrueClaim => "true-claim",
            Self::Passed => "passed",
            Self::Inadmissible => "inadmissible",
            Self::Inconsistent => "inconsistent",
            Self::WrongOrder => "wrong-order",
            Self::WrongModel => "wrong-model",
            Self::Failed => "failed",
            Self::TooLong => "too-long",
            Self::Incomplete => "incomplete",
            Self::Illegal => "illegal",
            Self::FalseClaim => "false-claim",
            Self::Malformed => "malformed",
            Self::Missing => "missing",
            Self::Timeout => "timeout",
            Self::Crashed => "crashed",
            Self::OutOfMemory => "out-of-memory",
            Self::BuildFailed => "build-failed",
            Self::Marked => "marked",
            Self::Undecided => "undecided",
        }
    }

    pub(crate) fn passes(self) -> bool {
        self == Self::Suboptimal || self.is_best()
    }

    /// Whether nobody is known to do better.
    pub(crate) fn is_best(self) -> bool {
        matches!(self, Self::Optimal | Self::Unproved | Self::TrueClaim | Self::Passed)
    }
}

/// What a plan must be to pass a check.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Requirement {
    #[default]
    Valid,
    Optimal,
}

impl Requirement {
    /// An undecided result neither passes nor fails.
    pub(crate) fn is_failed_by(self, verdict: Verdict) -> bool {
        match verdict {
            Verdict::Undecided | Verdict::Marked => false,
            Verdict::Suboptimal => self == Self::Optimal,
            _ => !verdict.passes(),
        }
    }
}
