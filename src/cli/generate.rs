//! `grade generate`.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::Args;

use super::console::{Console, Exit};
use super::flags::{Output, Setup};
use crate::base::{Diagnostic, Errors, Size};
use crate::commands::generate::{Batch, GenerateJob, generate};
use crate::games;
use crate::games::puzzle::{LevelRequest, Settings};
use crate::report::render;

/// Make distinct levels with a proved optimum, the same for one seed on every machine
///
/// So that the levels do not depend on the machine, the search is limited by --effort, and not by
/// time or memory.
#[derive(Args)]
#[command(
    after_help = "Examples:
  grade generate --game sokoban --size 8x8 --boxes 3 --optimum 30..60 --count 20 --out levels/hw1
  grade generate --game tiles --size 4x4 --unsolvable --out levels/traps
  grade generate --game tiles --weights face --optimum 80..120 --count 5 --out levels/heavy
  grade generate --game akari --unique --optimum 9..12 --roster class.csv --out levels/hw2",
    mut_arg("game", |game| game.required(true).help("The game to make levels of")),
    mut_arg("time_limit", |limit| limit.hide(true)),
    mut_arg("memory_limit", |limit| limit.hide(true))
)]
pub(super) struct Arguments {
    /// The folder to write in
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The start of each file's name [default: the game]
    #[arg(long)]
    name: Option<String>,
    /// Give everyone on this roster a folder of their own boards, with the same optima
    #[arg(long, value_name = "CSV")]
    roster: Option<PathBuf>,
    /// Replace different files that are already in --out, and keep each as NAME.orig
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    request: Request,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    setup: Setup,
}

/// What `generate` and `init` share.
#[derive(Args)]
#[command(next_help_heading = "Levels to generate")]
pub(super) struct Request {
    /// Rows and columns, outer walls included [default: one that suits a course]
    #[arg(long, value_name = "RxC", value_parser = size, requires = "game")]
    size: Option<Size>,
    /// The range of the proved optimum, ends included; one number is exact
    #[arg(long, value_name = "MIN..MAX", value_parser = range, requires = "game")]
    optimum: Option<RangeInclusive<u64>>,
    /// How many levels [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=10_000))]
    count: Option<u16>,
    /// Chooses the levels [default: 0]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Sokoban: how many boxes [default: up to 3]
    #[arg(long, value_name = "N", requires = "game")]
    boxes: Option<usize>,
    /// Maze: how many goals [default: 1]
    #[arg(long, value_name = "N", requires = "game")]
    goals: Option<usize>,
    /// Akari: only boards with exactly one solution. Graph, maze: with one optimal plan
    #[arg(long, requires = "game")]
    unique: bool,
    /// Tiles, graph, maze: only levels with no solution
    #[arg(long, requires = "game", conflicts_with = "optimum")]
    unsolvable: bool,
    /// Search this many times longer for each level before giving up
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u64).range(1..))]
    effort: u64,
}

impl Request {
    pub(super) fn batch(self, settings: &Settings, usual_count: u16, usual_seed: u64) -> Batch {
        let Self { size, optimum, boxes, goals, unique, unsolvable, effort, .. } = self;
        let settings = Settings { game: None, ..settings.clone() };
        Batch {
            request: LevelRequest { size, optimum, boxes, goals, unique, unsolvable, settings },
            count: self.count.unwrap_or(usual_count).into(),
            seed: self.seed.unwrap_or(usual_seed),
            effort,
        }
    }
}

fn size(text: &str) -> Result<Size, &'static str> {
    let (rows, cols) = text.split_once(['x', 'X']).unwrap_or((text, text));
    let sides = rows.parse().ok().zip(cols.parse().ok());
    sides.map(|(rows, cols)| Size { rows, cols }).ok_or("expected rows and columns, as in 8x10")
}

/// An optimum of 0 is a level that is already solved, so ranges start at 1.
fn range(text: &str) -> Result<RangeInclusive<u64>, &'static str> {
    let (least, most) = text.split_once("..=").or(text.split_once("..")).unwrap_or((text, text));
    let end = |text: &str, open: u64| if text.is_empty() { Ok(open) } else { text.parse() };
    match (end(least, 1), end(most, u64::MAX)) {
        (Ok(least), Ok(most)) if least > most => Err("the minimum is above the maximum"),
        (Ok(_), Ok(0)) => Err("a level with an optimum of 0 is already solved"),
        (Ok(least), Ok(most)) if !text.is_empty() => Ok(least.max(1)..=most),
        _ => Err("expected a range such as 20..40, or one number"),
    }
}

impl Arguments {
    pub(super) fn run(self, console: &Console) -> Result<Exit, Errors> {
        let context = self.setup.context(console, None);
        let job = GenerateJob {
            game: games::named(context.flags.game.unwrap_or_default()).map_err(Diagnostic::new)?,
            batch: self.request.batch(&context.flags, 1, 0),
            out: self.out,
            name: self.name,
            roster: self.roster,
            overwrites: self.force,
        };
        let generated = generate(&context, &job)?;
        let text = || render::generate::text(&generated, console.paint);
        self.output.print(console, &text, &|| render::json::document(&generated))?;
        Ok(Exit::Done)
    }
}
