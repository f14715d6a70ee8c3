//! `grade export`.

use std::path::PathBuf;

use clap::Args;

use super::console::{Console, Exit};
use super::flags::{Output, one_of};
use crate::base::{Diagnostic, Errors, counted, listed, printable};
use crate::commands::export::export;
use crate::platforms::export::{ExportJob, FillOptions, PenaltyBy};
use crate::report::render;

/// Fill in a gradebook from Canvas, Moodle, Blackboard or Brightspace
///
/// Students with no settled mark get no row, so nothing in the gradebook is blanked.
#[derive(Args)]
#[command(after_help = "Examples:
  grade export reports/hw1/report.json --into gradebook.csv --column HW1 --out upload.csv
  grade export reports/hw1/report.json --feedback feedback.zip")]
pub(super) struct Arguments {
    /// The report.json of a graded class
    report: PathBuf,
    /// The gradebook as the platform exported it; it is never changed
    #[arg(long, value_name = "CSV", requires = "out", required_unless_present = "feedback")]
    into: Option<PathBuf>,
    /// The assignment's name in the gradebook
    #[arg(long, value_name = "NAME", requires = "into")]
    column: Option<String>,
    /// The file to write
    #[arg(long, value_name = "FILE", requires = "into")]
    out: Option<PathBuf>,
    /// Write the archive of feedback that Canvas or Moodle takes back
    #[arg(long, value_name = "ZIP")]
    feedback: Option<PathBuf>,
    /// Pairs of ids, the download's and then the gradebook's, where they differ
    #[arg(long, value_name = "CSV")]
    map: Option<PathBuf>,
    /// Who applies the late penalty [default: platform for Canvas, else grade]
    #[arg(long, value_parser = one_of::<PenaltyBy>())]
    lateness: Option<PenaltyBy>,
    /// Do not scale scores to the column's maximum
    #[arg(long)]
    no_scale: bool,
    /// Which assignment, if the report has several
    #[arg(long, value_name = "NAME")]
    assignment: Option<String>,
    #[command(flatten)]
    output: Output,
}

impl Arguments {
    pub(super) fn run(self, console: &Console) -> Result<Exit, Errors> {
        let job = ExportJob {
            gradebook: self.into.zip(self.out.clone()),
            identities: self.map,
            options: FillOptions { column: self.column, penalty_by: self.lateness, scales: !self.no_scale },
            feedback: self.feedback.clone(),
        };
        let exported = export(&self.report, self.assignment.as_deref(), &job)?;
        exported.warnings.iter().for_each(|warning| console.warn(warning));
        for (omission, students) in &exported.left_out {
            let named = |id: &String| render::student::who(id, exported.names.get(id).map(String::as_str));
            let students = listed(students.iter().map(named), 50);
            console.warn(&Diagnostic::new(format!("left out {students}: {}", omission.reason())));
        }
        let wrote = |what: String, path: PathBuf| format!("Wrote {what} to {}", path.display());
        let grades = exported.grades.zip(self.out).map(|(count, path)| wrote(counted(count, "grade"), path));
        let feedback = exported.feedback.zip(self.feedback).map(|(count, path)| wrote(counted(count, "report"), path));
        let steps = (1..).zip(&exported.steps).map(|(number, step)| format!("{number}. {step}"));
        let caveat = (!exported.steps.is_empty())
            .then(|| "The steps follow the platform's documentation, and were not tried live".to_owned());
        let lines = grades.into_iter().chain(feedback).chain(exported.notes.clone()).chain(steps).chain(caveat);
        let text = || lines.clone().map(|line| format!("{}.\n", printable(&line))).collect();
        self.output.print(console, &text, &|| render::json::document(&exported))?;
        Ok(Exit::done_unless(exported.left_out.keys().any(|omission| omission.needs_a_person())))
    }
}
