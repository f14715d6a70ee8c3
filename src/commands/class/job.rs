//! What to grade, and the record of it that is kept beside the reports for `review` and `export`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::assignment::Assignment;
use crate::base::{ByteLimit, Diagnostic};
use crate::games;
use crate::games::puzzle::Settings;
use crate::platforms::Layout;

/// Where a class's files are, and how they are arranged.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct SubmissionSource {
    pub(crate) path: PathBuf,
    pub(crate) layout: Option<Layout>,
    /// Gradescope's `submission_metadata.json`.
    pub(crate) metadata: Option<PathBuf>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ClassJob {
    pub(crate) source: SubmissionSource,
    /// In place of a spec.
    pub(crate) levels: Option<PathBuf>,
    /// Where reports go, if anywhere.
    #[serde(skip)]
    pub(crate) out: Option<PathBuf>,
    pub(crate) roster: Option<PathBuf>,
    pub(crate) identities: Option<PathBuf>,
    /// In place of the file beside the spec.
    pub(crate) overrides: Option<PathBuf>,
    /// It changes no report, so the record leaves it out.
    #[serde(skip)]
    pub(crate) locked: bool,
    pub(crate) analysis: bool,
    /// Whether only the table is shown, which has no place for most of the analysis.
    #[serde(skip)]
    pub(crate) is_for_table: bool,
    /// Whether the caller wants each student's own view back.
    #[serde(skip)]
    pub(crate) keeps_student_reports: bool,
    /// Whether students see the results while they can still hand in again.
    #[serde(skip)]
    pub(crate) is_for_autograder: bool,
}

impl ClassJob {
    /// The files that it reads, apart from the submissions and the assignment.
    pub(crate) fn side_files(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.roster, &self.identities, &self.overrides, &self.source.metadata].into_iter().flatten()
    }
}

/// How one assignment's reports were made.
#[derive(Serialize, Deserialize)]
pub(crate) struct JobRecord {
    /// Where the job's paths start from. It is stored relative to the reports, so that a course can be moved.
    pub(crate) working_folder: PathBuf,
    pub(crate) job: ClassJob,
    pub(crate) spec: Option<PathBuf>,
    rules: RuleFlags,
}

/// The rule settings that the command line can give.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct RuleFlags {
    game: Option<String>,
    #[serde(flatten)]
    declared: BTreeMap<String, serde_json::Value>,
}

impl JobRecord {
    pub(super) const FILE: &str = ".grade-job.json";

    /// The record's text, unless a path cannot be written in it.
    pub(super) fn text(reports: &Path, job: ClassJob, assignment: &Assignment, flags: &Settings) -> Option<String> {
        let (reports, here) = (reports.canonicalize().ok()?, Path::new(".").canonicalize().ok()?);
        let shared = reports.components().zip(here.components()).take_while(|(one, other)| one == other).count();
        let up = reports.components().skip(shared).map(|_| std::path::Component::ParentDir);
        let record = Self {
            working_folder: up.chain(here.components().skip(shared)).collect(),
            job,
            spec: assignment.origin.as_ref().map(|(path, _)| path.clone()),
            rules: RuleFlags { game: flags.game.map(str::to_owned), declared: flags.declared.clone() },
        };
        serde_json::to_string_pretty(&record).ok().map(|text| text + "\n")
    }

    /// The record in a folder of reports. Its job writes to that folder again.
    pub(crate) fn read(reports: &Path) -> Result<Self, Diagnostic> {
        let missing = || {
            Diagnostic::about(reports, "nothing here says which files this class was graded from")
                .help("grade the class again, and give the report.json that it writes")
        };
        let reports = reports.canonicalize().map_err(|_| missing())?;
        let bytes = ByteLimit::SPEC.read_file(&reports.join(Self::FILE)).map_err(|_| missing())?;
        let mut record: Self = serde_json::from_slice(&bytes).map_err(|_| missing())?;
        record.working_folder = reports.join(record.working_folder).canonicalize().map_err(|_| missing())?;
        let out = reports.parent().unwrap_or(&reports);
        record.job.out = Some(out.strip_prefix(&record.working_folder).unwrap_or(out).to_owned());
        record.job.out = record.job.out.map(|out| if out.as_os_str().is_empty() { ".".into() } else { out });
        Ok(record)
    }

    pub(crate) fn flags(&self) -> Settings {
        let declared = self.rules.declared.clone().into_iter().filter(|(_, value)| !value.is_null()).collect();
        let game = games::names().find(|&name| Some(name) == self.rules.game.as_deref());
        Settings { game, declared, ..Settings::default() }
    }
}
