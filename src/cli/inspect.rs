//! `grade inspect`.

use std::path::PathBuf;

use clap::Args;

use super::console::{Console, Exit};
use super::flags::{Output, Setup};
use super::solve::Levels;
use crate::base::{Errors, counted};
use crate::commands::inspect::{inspect, write_pictures};
use crate::report::render;

/// Draw levels and say what is known of them: solvability, optimum, optimal plans, difficulty
#[derive(Args)]
#[command(after_help = "Examples:
  grade inspect maze.xsb
  grade inspect specs/hw1.yaml --format json
  grade inspect specs/hw1.yaml --out slides/boards
  echo 283164705 | grade inspect - --goal snail")]
pub(super) struct Arguments {
    #[command(flatten)]
    levels: Levels,
    /// Stop counting plans and solutions at this many
    #[arg(long, value_name = "N", default_value = "1000", value_parser = clap::value_parser!(u64).range(1..))]
    cap: u64,
    /// Also write each board, and each goal of sliding tiles, as an SVG file in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    setup: Setup,
}

impl Arguments {
    pub(super) fn run(self, console: &Console) -> Result<Exit, Errors> {
        let context = self.setup.context(console, self.levels.spec.spec);
        let levels = inspect(&context, &self.levels.names, self.cap)?;
        let text = || render::inspect::text(&levels, console.paint);
        self.output.print(console, &text, &|| render::json::list("levels", &levels))?;
        if let Some(folder) = &self.out {
            let count = write_pictures(&context, &levels, folder)?;
            console.note(&format!("Wrote {} to {}", counted(count, "picture"), folder.display()));
        }
        Ok(Exit::Done)
    }
}
