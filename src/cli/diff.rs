//! `grade diff`.

use std::path::PathBuf;

use clap::Args;

use super::console::{Console, Exit};
use super::flags::{Output, Setup, Spec};
use crate::base::Errors;
use crate::commands::diff;
use crate::report::render;

/// Compare a plan with another, or with the nearest optimal plan
#[derive(Args)]
#[command(after_help = "Examples:
  grade diff --level maze.xsb mine.sol
  grade diff --level maze.xsb before.sol after.sol")]
pub(super) struct Arguments {
    /// The plan; `-` is standard input
    plan: PathBuf,
    /// The plan to compare it with [default: the optimal plan that follows it the longest]
    other: Option<PathBuf>,
    /// The level: a file, FILE:N, or an id from a spec
    #[arg(long, short)]
    level: PathBuf,
    #[command(flatten)]
    spec: Spec,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    setup: Setup,
}

impl Arguments {
    pub(super) fn run(self, console: &Console) -> Result<Exit, Errors> {
        let context = self.setup.context(console, self.spec.spec);
        let comparison = diff::diff(&context, &self.level, &self.plan, self.other.as_deref())?;
        let text = || render::diff::text(&comparison, console.paint);
        self.output.print(console, &text, &|| render::json::document(&comparison))?;
        Ok(Exit::Done)
    }
}
