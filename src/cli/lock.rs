//! `grade lock`.

use std::path::PathBuf;

use clap::Args;

use super::console::{Console, Exit};
use super::flags::{Output, Setup};
use crate::base::Errors;
use crate::commands::lock;
use crate::commands::lock::verify::{Verification, Verified, verify};
use crate::report::Solved;
use crate::report::render::table::{Cell, table};
use crate::report::render::{self, solve::standing};

/// Store an assignment's optima beside its spec, so that grading needs no search
///
/// The lock file holds no plan, so students may have it. This also warns of levels that are
/// unsolvable, unproved, already solved or duplicated, and of a max_length below the optimum.
#[derive(Args)]
#[command(after_help = "Examples:
  grade lock specs/hw1.yaml --time-limit 600
  grade lock specs/contest.yaml --plans submissions.zip
  grade lock specs/hw1.yaml --verify")]
pub(super) struct Arguments {
    /// The assignment's spec
    #[arg(value_name = "SPEC", required = true)]
    specs: Vec<PathBuf>,
    /// Adopt cheaper plans from this folder or download, after replaying them; may be repeated
    #[arg(long, value_name = "PATH")]
    plans: Vec<PathBuf>,
    /// Write nothing: search every level afresh, and compare the result with the lock
    #[arg(long, conflicts_with = "plans")]
    verify: bool,
    /// Let a course's own `rules` do whatever you can, on a machine that cannot confine them
    #[arg(long)]
    unconfined: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    setup: Setup,
}

impl Arguments {
    pub(super) fn run(self, console: &Console) -> Result<Exit, Errors> {
        let context = self.setup.context(console, None);
        // `specs/*.yaml` also matches the overrides that lie there.
        let specs = self.specs.iter().filter(|spec| !spec.to_string_lossy().ends_with(".overrides.yaml"));
        let exploring = lock::Exploring { is_unconfined: self.unconfined, repeats: self.verify };
        if self.verify {
            let levels = Errors::gather(specs.map(|spec| verify(&context, spec, exploring)))?;
            return show_verified(&levels.into_iter().flatten().collect::<Vec<_>>(), &self.output, console);
        }
        let mut levels = Vec::new();
        for spec in specs {
            let (path, locked) = lock::lock(&context, spec, &self.plans, exploring)?;
            console.note(&format!("Wrote {}", path.display()));
            levels.extend(locked);
        }
        let row = |level: &Solved| vec![Cell::text(&level.level), Cell::text(level.game), Cell::text(standing(level))];
        let text = || table(&["level", "game", "result"], &levels.iter().map(row).collect::<Vec<_>>(), console.paint);
        self.output.print(console, &text, &|| render::json::list("levels", &levels))?;
        Ok(Exit::done_unless(levels.iter().any(|level| level.message.is_some())))
    }
}

fn show_verified(levels: &[Verified], output: &Output, console: &Console) -> Result<Exit, Errors> {
    let row = |level: &Verified| {
        let verdict = match level.verification {
            Verification::Confirmed => "confirmed",
            Verification::Unconfirmed => "not confirmed within the limits",
            Verification::Contradicted => "WRONG",
        };
        [&level.locked.level, &standing(&level.locked), &standing(&level.found), verdict].map(Cell::text).into()
    };
    let rows: Vec<Vec<Cell>> = levels.iter().map(row).collect();
    let text = || table(&["level", "in the lock", "found now", "result"], &rows, console.paint);
    output.print(console, &text, &|| render::json::list("levels", levels))?;
    let has = |wanted| levels.iter().any(|level| level.verification == wanted);
    if has(Verification::Contradicted) {
        console
            .note("The lock is wrong. Delete it, run `grade cache clear` and `grade lock`, and grade the class again.");
        return Ok(Exit::PlanFailed);
    }
    Ok(Exit::done_unless(has(Verification::Unconfirmed)))
}
