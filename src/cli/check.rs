//! `grade check`.

use std::path::PathBuf;

use clap::Args;

use super::console::{Console, Exit};
use super::flags::{Marking, ResultFormat, Setup, Spec, one_of};
use crate::base::Errors;
use crate::commands::check::{self, CheckJob, Checked};
use crate::grading::feedback::check_report;
use crate::report::{Requirement, Verdict, render};

/// Check plans before handing them in; shows no part of a solution
///
/// A file's level comes from --level, else from the project's specs, else from a level of the same
/// name beside it or under levels/.
#[derive(Args)]
#[command(after_help = "Examples:
  grade check plans/*.sol
  grade check homework.zip --spec hw1.yaml
  grade check --level maze.xsb --moves uurDD --require optimal")]
pub(super) struct Arguments {
    /// The plans, or a folder or zip of them; `-` is standard input
    #[arg(value_name = "FILE", required_unless_present = "moves")]
    files: Vec<PathBuf>,
    /// A plan given outright
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    moves: Option<String>,
    /// The level: a file, FILE:N, or an id from a spec
    #[arg(long, short)]
    level: Option<PathBuf>,
    #[command(flatten)]
    spec: Spec,
    /// What a plan must be to pass
    #[arg(long, default_value = "valid", value_parser = one_of::<Requirement>())]
    require: Requirement,
    /// Say what was made of each line of the answer
    #[arg(long)]
    explain: bool,
    /// Whose boards to use, where each student has their own
    #[arg(long, value_name = "ID")]
    student: Option<String>,
    #[command(flatten)]
    marking: Marking,
    #[command(flatten)]
    setup: Setup,
}

impl Arguments {
    pub(super) fn run(self, console: &Console) -> Result<Exit, Errors> {
        let job = CheckJob {
            files: &self.files,
            moves: self.moves.as_deref(),
            level: self.level.as_deref(),
            student: self.student.as_deref(),
            locked: self.marking.locked,
            analysis: !self.marking.no_analysis,
            explain: self.explain,
        };
        let Checked { levels, problems } = check::check(&self.setup.context(console, self.spec.spec), &job)?;
        if levels.is_empty() {
            return Err(Errors(problems));
        }
        let failed = levels.iter().filter(|level| self.require.is_failed_by(level.verdict)).count();
        let is_open = levels.iter().any(|level| level.verdict == Verdict::Undecided);
        console.print(&match self.marking.format {
            ResultFormat::Text => render::check::text(&levels, failed, console.paint),
            ResultFormat::Json => render::json::list("results", &levels),
            format => format.for_service(&[check_report(self.student, levels)], self.require)?,
        })?;
        Errors::unless_empty(problems)?;
        Ok(if failed > 0 { Exit::PlanFailed } else { Exit::done_unless(is_open) })
    }
}
