//! `grade pack`.

use std::path::PathBuf;

use clap::{ArgGroup, Args};

use super::console::{Console, Exit};
use super::flags::{Output, Setup};
use crate::base::{Errors, counted, printable};
use crate::commands::pack::{self, AutograderJob, Owners};
use crate::report::render;

/// Pack an assignment as a kit for students, or as a Gradescope autograder
#[derive(Args)]
#[command(
    group = ArgGroup::new("audience").required(true),
    after_help = "Examples:
  grade pack specs/hw1.yaml --students --out hw1-starter
  grade pack specs/hw2.yaml --students --roster class.csv --out hw2-kits
  grade pack specs/hw1.yaml --gradescope --out autograder.zip"
)]
pub(super) struct Arguments {
    /// The assignment's spec
    spec: PathBuf,
    /// Write the levels, a handout and a checker, with no solver, solution or hidden level
    #[arg(long, group = "audience")]
    students: bool,
    /// Write an autograder zip. It holds hidden levels and solutions: keep it from students
    #[arg(long, group = "audience")]
    gradescope: bool,
    /// Where to write [default: the folder starter, or the file autograder.zip]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// With --students: whose boards to give, where each student has their own
    #[arg(long, value_name = "ID", conflicts_with = "gradescope")]
    student: Option<String>,
    /// With --students: write a kit for everyone on this roster, each in a folder named by their id
    #[arg(long, value_name = "FILE", conflicts_with_all = ["gradescope", "student"])]
    roster: Option<PathBuf>,
    /// With --gradescope: a build of grade for x86-64 Linux [default: this one]
    #[arg(long, value_name = "FILE", conflicts_with = "students")]
    binary: Option<PathBuf>,
    /// With --gradescope: an Ubuntu package that programs need; may be repeated
    #[arg(long, value_name = "PACKAGE", conflicts_with = "students", value_parser = package)]
    install: Vec<String>,
    /// With --gradescope: the timeout in the autograder's settings
    #[arg(long, value_name = "N", default_value = "10", conflicts_with = "students")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=40))]
    minutes: u32,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    setup: Setup,
}

/// The name goes into a shell script.
fn package(name: &str) -> Result<String, &'static str> {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    let is_name = name.starts_with(is_plain) && name.chars().all(|c| is_plain(c) || "+-.".contains(c));
    is_name.then(|| name.to_owned()).ok_or("expected one package's name, such as default-jdk")
}

impl Arguments {
    pub(super) fn run(self, console: &Console) -> Result<Exit, Errors> {
        let context = self.setup.context(console, None);
        let usual = if self.students { "starter" } else { "autograder.zip" };
        let out = self.out.unwrap_or_else(|| usual.into());
        let files = if self.students {
            let owners = self.roster.map_or(Owners::One(self.student), Owners::Roster);
            pack::kits(&context, &self.spec, &owners, &out)?
        } else {
            let Self { spec, binary, install: packages, minutes, .. } = self;
            let job = AutograderJob { spec, out: out.clone(), binary, packages, minutes };
            pack::autograder(&context, &job)?
        };
        let text = || files.iter().map(|name| format!("{}\n", printable(name))).collect();
        self.output.print(console, &text, &|| render::json::list("files", &files))?;
        console.note(&format!("Wrote {} to {}", counted(files.len(), "file"), out.display()));
        Ok(Exit::Done)
    }
}
