//! `grade changes`.

use std::path::PathBuf;

use clap::Args;

use super::console::{Console, Exit};
use super::flags::Output;
use crate::base::Errors;
use crate::commands::changes;
use crate::report::render;

/// List whose grade moved between two reports, on which level, and why
#[derive(Args)]
#[command(after_help = "Example:\n  grade changes uploaded.json reports/hw1/report.json")]
pub(super) struct Arguments {
    /// The earlier report.json
    old: PathBuf,
    /// The later one
    new: PathBuf,
    #[command(flatten)]
    output: Output,
}

impl Arguments {
    pub(super) fn run(self, console: &Console) -> Result<Exit, Errors> {
        let changes = changes::between(&self.old, &self.new, &|warning| console.warn(warning))?;
        let text = || render::changes::text(&changes, console.paint);
        self.output.print(console, &text, &|| render::json::list("changes", &changes))?;
        Ok(Exit::Done)
    }
}
