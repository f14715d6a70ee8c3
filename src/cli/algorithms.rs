//! `grade algorithms`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::console::{Console, Exit};
use super::flags::{Setup, one_of};
use super::solve::Levels;
use crate::base::Errors;
use crate::commands::algorithms::{AlgorithmsJob, algorithms};
use crate::games::puzzle::Algorithm;
use crate::report::render;
use crate::solving::textbook::MethodSelection;

/// Compare the textbook searches and their heuristics on some levels
///
/// bfs, dfs, iddfs and ucs run plainly and with each pruning rule; greedy, astar and idastar run with
/// each estimate. The time limit applies to each run.
#[derive(Args)]
#[command(after_help = "Examples:
  grade algorithms eight.tiles
  grade algorithms levels/ --algorithm bfs --heuristic none,corners --format csv
  grade algorithms specs/hw1.yaml --out trial/ && grade class trial/ --spec specs/hw1.yaml")]
pub(super) struct Arguments {
    #[command(flatten)]
    levels: Levels,
    /// The algorithms to run, with commas between [default: all]
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = one_of::<Algorithm>())]
    algorithm: Vec<Algorithm>,
    /// The heuristics to use, named as in the table, or `none` [default: all]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    heuristic: Vec<String>,
    /// How many nodes each run may generate
    #[arg(long, value_name = "N", default_value = "5000000", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// The folder to write the plans in, as a class with a student for each algorithm and heuristic
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace files that are already in --out
    #[arg(long, requires = "out")]
    force: bool,
    /// The form of the results on stdout
    #[arg(long, default_value = "text", help_heading = "Output")]
    format: TableFormat,
    #[command(flatten)]
    setup: Setup,
}

#[derive(Clone, Copy, ValueEnum)]
enum TableFormat {
    Text,
    Csv,
    Json,
}

impl Arguments {
    pub(super) fn run(self, console: &Console) -> Result<Exit, Errors> {
        let job = AlgorithmsJob {
            names: self.levels.names,
            selection: MethodSelection { algorithms: self.algorithm, heuristics: self.heuristic },
            nodes: self.nodes,
            out: self.out,
            overwrites: self.force,
        };
        let runs = algorithms(&self.setup.context(console, self.levels.spec.spec), &job)?;
        console.print(&match self.format {
            TableFormat::Text => render::algorithms::text(&runs, console.paint),
            TableFormat::Csv => render::algorithms::spreadsheet(&runs),
            TableFormat::Json => render::json::list("runs", &runs),
        })?;
        if let Some(out) = job.out {
            console.note(&format!("The plans are in {}", out.display()));
        }
        Ok(Exit::Done)
    }
}
