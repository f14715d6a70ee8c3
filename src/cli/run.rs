//! `grade run`.

use std::path::PathBuf;

use clap::Args;

use super::class::Submissions;
use super::console::{Console, Exit};
use super::flags::{Output, Rules, Spec};
use crate::base::{Errors, counted};
use crate::report::render;
use crate::runner;
use crate::solving::{Cache, Limits, Solver};

/// Run each student's program on the levels, and save its answers for grading
///
/// The spec's `run` key gives the commands and their limits. Finished runs are kept, so the same
/// command goes on where it stopped.
///
/// The students that it is given are added to those already in --out, or replace them.
///
/// Each program is confined: it can write only to its own folder, has no network, and cannot read the
/// course or a classmate's files.
#[derive(Args)]
#[command(after_help = "Examples:
  grade run hw1.zip --spec hw1.yaml --out runs/hw1   Run the programs
  grade class runs/hw1 --spec hw1.yaml               Grade their answers
  grade run late/ --spec hw1.yaml --out runs/hw1     Add late work
  grade run hw1.zip --spec hw1.yaml --out runs/hw1 --student ada --force
  grade run hw1.zip --spec hw1.yaml --out runs/hw1 --shard 3/20")]
pub(super) struct Arguments {
    #[command(flatten)]
    submissions: Submissions,
    #[command(flatten)]
    spec: Spec,
    /// The folder for the answers and the record of each run
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Run only part K of N of the students; all parts can share one --out
    #[arg(long, value_name = "K/N", value_parser = shard)]
    shard: Option<(u32, u32)>,
    /// Run only this student; may be repeated
    #[arg(long, value_name = "ID")]
    student: Vec<String>,
    /// The overrides, which can say which file is a student's program [default: the file beside the spec]
    #[arg(long, value_name = "FILE")]
    overrides: Option<PathBuf>,
    /// Let programs do whatever you can, on a machine that cannot confine them
    #[arg(long)]
    unconfined: bool,
    /// As root: run the programs under this numeric user id and group id
    #[arg(long, value_name = "UID[:GID]", value_parser = user)]
    user: Option<(u32, u32)>,
    /// Repeat finished runs too, as after installing a package
    #[arg(long)]
    force: bool,
    /// How many programs to run at once [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    jobs: Option<u16>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    rules: Rules,
}

fn shard(text: &str) -> Result<(u32, u32), &'static str> {
    let numbers = text.split_once('/').and_then(|(k, n)| k.parse().ok().zip(n.parse().ok()));
    numbers.filter(|(k, n)| (1..=*n).contains(k)).ok_or("expected K/N with K from 1 to N, as in 3/20")
}

fn user(text: &str) -> Result<(u32, u32), &'static str> {
    let (user, group) = text.split_once(':').unwrap_or((text, text));
    let id = |text: &str| text.parse().ok().filter(|&id| id != u32::MAX);
    id(user).zip(id(group)).ok_or("expected numbers, as in 65534 or 1001:100")
}

impl Arguments {
    #[cfg(not(unix))]
    pub(super) fn run(self, _: &Console) -> Result<Exit, Errors> {
        let message = "`grade run` needs Unix to stop programs that overrun their limits";
        let help = "run it on Linux, macOS or WSL; the folder that it writes can be graded here";
        Err(crate::base::Diagnostic::new(message).help(help).into())
    }

    #[cfg(unix)]
    pub(super) fn run(self, console: &Console) -> Result<Exit, Errors> {
        use crate::commands::run::{self, RunJob};

        let usual = Limits::default();
        let limits = Limits { jobs: self.jobs.map_or(usual.jobs, usize::from), ..usual };
        let solver = Solver::new(limits, Cache::at(None), console.progress());
        let job = RunJob {
            source: self.submissions.source(),
            out: self.out,
            shard: self.shard,
            students: self.student,
            overrides: self.overrides,
            user: self.user,
            is_unconfined: self.unconfined,
            repeats: self.force,
        };
        let outcome = run::run(&console.context(solver, self.rules.0, self.spec.spec), &job);
        if runner::was_interrupted() {
            console.note("Interrupted. The same command goes on where this one stopped.");
            runner::pass_on_signal();
            return Ok(Exit::Trouble);
        }
        let (spec, students) = outcome?;
        let text = || render::runs::text(&students, console.paint);
        self.output.print(console, &text, &|| render::json::list("students", &students))?;
        let runs = || students.iter().flat_map(|student| &student.runs);
        let (all, kept) = (counted(runs().count(), "run"), runs().filter(|run| run.reused).count());
        let next = format!("grade class {} --spec {}", job.out.display(), spec.display());
        console.note(&format!("{all}, {kept} of them kept from before. Next: {next}"));
        Ok(Exit::done_unless(run::needs_a_person(&students)))
    }
}

/// Watches one program if `grade run` started this process for that, and says whether it did.
#[cfg(unix)]
pub(super) fn serve_as_supervisor() -> bool {
    let is_supervisor = std::env::args_os().nth(1).is_some_and(|word| word == runner::SUPERVISOR_FLAG);
    if is_supervisor {
        // If `grade run` is gone, nobody is left to tell.
        let _ = runner::serve_as_supervisor(std::os::fd::AsFd::as_fd(&std::io::stdout()));
    }
    is_supervisor
}
