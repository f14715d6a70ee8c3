//! What an export wrote, whom it left out, and what to do next.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;

use crate::base::Diagnostic;

#[derive(Default, Serialize)]
pub(crate) struct Exported {
    /// How many students are in each file, if it was asked for.
    pub(crate) grades: Option<usize>,
    pub(crate) feedback: Option<usize>,
    pub(crate) left_out: BTreeMap<Omission, Vec<String>>,
    pub(crate) notes: Vec<String>,
    /// How to upload the files, in order.
    pub(crate) steps: Vec<String>,
    /// One for each file that had to make way.
    #[serde(skip)]
    pub(crate) warnings: Vec<Diagnostic>,
    /// The names of those who were left out, by id.
    #[serde(skip)]
    pub(crate) names: BTreeMap<String, String>,
}

/// Why a student is not in a file. Those that need a person come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Omission {
    Undecided,
    UnknownTime,
    NotInGradebook,
    Ambiguous,
    HasUngradedWork,
    MayHaveWork,
    WouldBeSkipped,
    Excused,
    KeptExisting,
    NotEnrolled,
    NotInReport,
    NoAttachment,
}

impl Omission {
    pub(crate) fn reason(self) -> &'static str {
        match self {
            Self::Undecided => "the mark is undecided (see `grade review`)",
            Self::UnknownTime => {
                "the late penalty needs a time that is not known (see `grade review`, or --lateness platform)"
            }
            Self::NotInGradebook => "no row of the gradebook has this id (see --map)",
            Self::Ambiguous => "several students fit (see --map)",
            Self::HasUngradedWork => "the platform has work of theirs that is not in the graded download",
            Self::MayHaveWork => {
                "nothing was found for them, but the download has work that is not tied to a student or is a group's \
                 (see `grade review`)"
            }
            Self::WouldBeSkipped => "the platform would skip the grade, which is locked or above the maximum",
            Self::Excused => "excused, which must be set on the platform itself",
            Self::KeptExisting => "the gradebook's own entry stands: excused there, or nothing was handed in",
            Self::NotEnrolled => "not in the course",
            Self::NotInReport => "not in the report",
            Self::NoAttachment => "no file of their own to return feedback under",
        }
    }

    pub(crate) fn needs_a_person(self) -> bool {
        self <= Self::WouldBeSkipped
    }
}

impl Exported {
    pub(super) fn leave_out(&mut self, omission: Omission, student: &str, name: Option<&str>) {
        self.left_out.entry(omission).or_default().push(student.to_owned());
        self.names.extend(name.map(|name| (student.to_owned(), name.to_owned())));
    }

    /// Someone who is left out of both files for one reason is listed once.
    pub(super) fn sort(&mut self) {
        for students in self.left_out.values_mut() {
            alphanumeric_sort::sort_str_slice(students);
            students.dedup();
        }
    }

    pub(super) fn add_step(&mut self, step: &str, file: &Path) {
        self.steps.push(step.replace("FILE", &file.to_string_lossy()));
    }
}
