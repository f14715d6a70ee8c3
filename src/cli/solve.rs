//! `grade solve`.

use std::path::PathBuf;

use clap::Args;

use super::console::{Console, Exit};
use super::flags::{Output, Setup, Spec};
use crate::base::Errors;
use crate::commands::solve;
use crate::report::render;

/// Find optimal plans, and prove them
#[derive(Args)]
#[command(after_help = "Examples:
  grade solve maze.xsb
  grade solve collection.sok:3-7 --metric pushes --out answers/
  echo 283164705 | grade solve - --goal snail")]
pub(super) struct Arguments {
    #[command(flatten)]
    levels: Levels,
    /// The folder to write in: one ID.sol for each level
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    setup: Setup,
}

#[derive(Args)]
pub(super) struct Levels {
    /// Files, FILE:N, FILE:N-M, folders, specs, or ids from a spec; `-` is standard input
    #[arg(value_name = "LEVEL", required_unless_present = "spec")]
    pub(super) names: Vec<PathBuf>,
    #[command(flatten)]
    pub(super) spec: Spec,
}

impl Arguments {
    pub(super) fn run(self, console: &Console) -> Result<Exit, Errors> {
        let context = self.setup.context(console, self.levels.spec.spec);
        let solved = solve::solve(&context, &self.levels.names, self.out.as_deref())?;
        let text = || render::solve::text(&solved, self.out.is_none(), console.paint);
        self.output.print(console, &text, &|| render::json::list("levels", &solved))?;
        Ok(Exit::done_unless(solved.iter().any(|level| level.message.is_some())))
    }
}
