//! `grade init`.

use std::path::PathBuf;

use clap::Args;

use super::console::{Console, Exit};
use super::flags::{Output, Setup};
use super::generate::Request;
use crate::base::Errors;
use crate::commands::init::{examples::learn, init, template::from_template};
use crate::report::render;
use crate::solving::generate::seed_of;

/// Start an assignment here: a commented spec, its levels, and a folder for the submissions
///
/// With no LEVEL, it generates levels of --game, or else of Sokoban, tiles and Akari. It overwrites nothing.
#[derive(Args)]
#[command(
    after_help = "Examples:
  grade init hw1
  grade init hw2 boards/*.brd collection.sok:3-7 --metric pushes
  grade init hw2 boards/ --examples model-answers/
  grade init hw2 --template search
  grade init hw3 --game tiles --size 3x3 --optimum 15..25 --count 10",
    mut_arg("count", |count| count.help("How many levels of each game [default: 3]")),
    mut_arg("seed", |seed| seed.help("Chooses the levels [default: follows from NAME]")),
    mut_arg("game", |game| game.help("The game to generate, or of a level whose file extension names none")),
    mut_arg("time_limit", |limit| limit.hide(true)),
    mut_arg("memory_limit", |limit| limit.hide(true))
)]
pub(super) struct Arguments {
    /// The assignment's name, such as hw1
    name: String,
    /// The levels to copy in: files, FILE:N, FILE:N-M or folders; `-` is standard input
    #[arg(value_name = "LEVEL", conflicts_with = "Request")]
    levels: Vec<PathBuf>,
    /// Model answers: work out the course's game, symbols and conventions from them
    #[arg(long, value_name = "DIR", requires = "levels")]
    examples: Option<PathBuf>,
    /// Write a ready assignment: `search` has six searches and a heuristic in Python, on tiles or --game sokoban
    /// or maze; `taquin` has a board class, parity and A*, with tests; `rush-hour` is a puzzle whose rules are a Python file
    #[arg(long, value_name = "NAME", value_parser = ["search", "taquin", "rush-hour"], conflicts_with_all = ["levels", "Request"])]
    template: Option<String>,
    #[command(flatten)]
    request: Request,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    setup: Setup,
}

impl Arguments {
    pub(super) fn run(self, console: &Console) -> Result<Exit, Errors> {
        let mut context = self.setup.context(console, None);
        let batch = self.request.batch(&context.flags, 3, seed_of(&self.name));
        if let Some(examples) = &self.examples {
            context.flags = learn(&context, &self.levels, examples)?;
        }
        let mut started = match self.template.as_deref() {
            Some(template) => from_template(&context, template, &self.name)?,
            None => init(&context, &self.name, &self.levels, &batch)?,
        };
        started.found = self.examples.map(|_| render::init::chosen_rules(&context.flags)).unwrap_or_default();
        self.output.print(console, &|| render::init::text(&started), &|| render::json::document(&started))?;
        Ok(Exit::Done)
    }
}
