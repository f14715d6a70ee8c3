//! The kinds of item under `attention`. They are here because `accepted` overrides name them.

use serde::{Deserialize, Serialize};

/// Why a person should look.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Concern {
    /// A file or an archive that could hold answers cannot be read.
    Unreadable,
    /// A file looks like an answer, but to no level or from no student.
    UnmatchedFile,
    /// A name could mean two levels, or two files claim one.
    Ambiguous,
    /// There are files, but no answers among them.
    NoAnswers,
    /// A result has no score.
    Undecided,
    /// A row of a rubric has no score. Only a score settles it.
    Unmarked,
    UnprovedLevel,
    BeatsReference,
    ClassmatesBoard,
    NothingHandedIn,
    /// Nothing is handed in, but the student's own deadline has not passed.
    NotDue,
    NotEnrolled,
    /// A late penalty needs a time that the platform did not give.
    UnknownTime,
    /// The work under a manual score is no longer the same.
    OverrideChanged,
    /// The programs were run under other settings than the spec has now.
    StaleRuns,
    /// The platform holds the work as a draft, which the student never submitted.
    Draft,
    /// Several students handed in the same program, byte for byte.
    IdenticalPrograms,
    /// Most programs failed in the same words. Their marks are open until this is accepted.
    CommonFailure,
    /// A program names a file that confinement keeps from it.
    DeniedRead,
}

impl Concern {
    /// What to do about an item of this kind, as a sentence.
    pub(crate) fn advice(self, is_about_a_program: bool) -> &'static str {
        match self {
            Self::Unreadable if is_about_a_program => {
                "Open the file. If it has the program, put that in `late/ID/` and use `grade run late`; else accept the marks."
            }
            Self::Undecided if is_about_a_program => {
                "Look at the program. Choose its file or run it again, give a score, or accept the marks."
            }
            Self::Unreadable => "Open the file. Type in the plans that it holds, or accept the marks if it holds none.",
            Self::UnmatchedFile => "Say which level the file answers, or accept that it answers none.",
            Self::Ambiguous => "Choose the file that counts, or accept the better answer.",
            Self::NoAnswers => "Look through the files. Name any that answers a level, or accept the marks.",
            Self::Undecided => {
                "Read the answer. Type in the plan that was meant, give a score, or accept it as it reads."
            }
            Self::Unmarked => "Mark it in `grade review`, or in a copy of the sheet that is among the reports.",
            Self::UnprovedLevel => "Run `grade lock` with a longer --time-limit, or accept the best known plan.",
            Self::BeatsReference => "Hold the others to the better plan, or accept the marks.",
            Self::ClassmatesBoard => "Ask the student about it, then accept the mark or give a score.",
            Self::NothingHandedIn => "Check the platform. Say whose work counts for them, or accept the zero.",
            Self::NotDue => "Grade again once their deadline has passed.",
            Self::NotEnrolled => "Pair them with their row of the roster, or accept that they are not in the course.",
            Self::UnknownTime => "Look up the time on the platform and enter how late the work was.",
            Self::OverrideChanged => "Look at the new work, then accept the score or give another.",
            Self::StaleRuns => "Repeat `grade run`, or accept the runs as they are.",
            Self::CommonFailure => "Fix the spec or the machine and repeat `grade run`, or accept the zeros.",
            Self::DeniedRead => "Allow the file and repeat `grade run`, or accept the marks.",
            Self::Draft => "Accept the mark if drafts count, or give a score.",
            Self::IdenticalPrograms => "Ask the students about it, then accept the marks or give scores.",
        }
    }

    /// Whether an item of this kind can be why a level has no score.
    pub(crate) fn can_hold_marks_open(self) -> bool {
        self <= Self::Unmarked || matches!(self, Self::NothingHandedIn | Self::NotDue)
    }
}
