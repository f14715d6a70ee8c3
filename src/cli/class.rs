//! `grade class`.

use std::path::PathBuf;

use clap::Args;

use super::console::{Console, Exit};
use super::flags::{Marking, ResultFormat, Setup, Spec, one_of};
use crate::base::Errors;
use crate::commands::class::{self, ClassJob, SubmissionSource};
use crate::platforms::Layout;
use crate::report::{Requirement, render};

/// Grade a class, print a table, and write each student a report
#[derive(Args)]
#[command(after_help = "Examples:
  grade class submissions/                  Pair submissions/NAME/ with specs/NAME.yaml
  grade class handed-in/ --levels boards/   Grade a folder of students without a spec
  grade class hw1.zip --spec hw1.yaml --roster gradebook.csv")]
pub(super) struct Arguments {
    #[command(flatten)]
    submissions: Submissions,
    #[command(flatten)]
    spec: Spec,
    /// A folder or a file of levels, in place of a spec
    #[arg(long, value_name = "DIR", conflicts_with = "spec")]
    levels: Option<PathBuf>,
    /// The folder to write in
    #[arg(long, value_name = "DIR", default_value = "reports")]
    out: PathBuf,
    /// Write no files
    #[arg(long)]
    no_reports: bool,
    /// Who is enrolled: a plain CSV, or the platform's gradebook export
    #[arg(long, value_name = "CSV")]
    roster: Option<PathBuf>,
    /// Pairs of ids, the download's and then the gradebook's, where they differ
    #[arg(long, value_name = "CSV", requires = "roster")]
    map: Option<PathBuf>,
    /// Decisions about single students, such as extensions and scores [default: NAME.overrides.yaml beside the spec]
    #[arg(long, value_name = "FILE")]
    overrides: Option<PathBuf>,
    #[command(flatten)]
    marking: Marking,
    #[command(flatten)]
    setup: Setup,
}

#[derive(Args)]
pub(super) struct Submissions {
    /// The submissions: a folder, or a course platform's zip
    path: PathBuf,
    /// How the submissions are arranged [default: recognised from their names]
    #[arg(long, value_parser = one_of::<Layout>())]
    layout: Option<Layout>,
    /// With --layout single: Gradescope's submission_metadata.json, for who handed in and when
    #[arg(long, value_name = "FILE", requires = "layout")]
    metadata: Option<PathBuf>,
}

impl Submissions {
    pub(super) fn source(self) -> SubmissionSource {
        SubmissionSource { path: self.path, layout: self.layout, metadata: self.metadata }
    }
}

impl Arguments {
    pub(super) fn run(self, console: &Console) -> Result<Exit, Errors> {
        let format = self.marking.format;
        let job = ClassJob {
            source: self.submissions.source(),
            levels: self.levels,
            out: (!self.no_reports).then_some(self.out),
            roster: self.roster,
            identities: self.map,
            overrides: self.overrides,
            locked: self.marking.locked,
            analysis: !self.marking.no_analysis,
            is_for_table: self.no_reports && format == ResultFormat::Text,
            keeps_student_reports: format.is_for_service(),
            is_for_autograder: format == ResultFormat::Gradescope,
        };
        let (mut reports, mut student_reports, mut folders) = (Vec::new(), Vec::new(), Vec::new());
        for graded in class::grade(&self.setup.context(console, self.spec.spec), &job)? {
            reports.push(graded.report);
            student_reports.extend(graded.student_reports);
            folders.extend(graded.folder);
        }
        let tables =
            || reports.iter().map(|report| render::class_table::text(report, console.paint)).collect::<Vec<_>>();
        console.print(&match format {
            ResultFormat::Text => tables().join("\n"),
            ResultFormat::Json => render::json::list("assignments", &reports),
            _ => format.for_service(&student_reports, Requirement::Valid)?,
        })?;
        for (folder, report) in folders.iter().zip(&reports) {
            console.note(&format!("Reports are in {}", folder.display()));
            if !report.attention.is_empty() {
                console.note(&format!("To go through what needs a person: grade review {}", folder.display()));
            }
        }
        // The process is about to end, so freeing a large class would only cost time.
        let reports = reports.leak();
        Ok(Exit::done_unless(reports.iter().any(|report| report.needs_a_person())))
    }
}
