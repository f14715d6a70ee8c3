//! The command line: one file per command. The only code that prints or exits.

mod algorithms;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod allocator;
mod cache;
mod changes;
mod check;
mod class;
mod completions;
mod console;
mod diff;
mod export;
mod flags;
mod generate;
mod init;
mod inspect;
mod invocation;
mod leaderboard;
mod lock;
mod pack;
mod play;
mod replay;
mod review;
mod run;
mod solve;
mod terminal;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::base::{Diagnostic, Errors, catch_panic};
use crate::commands::schema::schema;
use console::{ColourChoice, Console, Exit};

/// Grades Sokoban, sliding-tile and Akari homework against proved optima.
///
/// `grade PATH` is short for `grade class PATH`.
#[derive(Parser)]
#[command(
    name = "grade",
    version,
    max_term_width = 100,
    override_usage = "grade [OPTIONS] <PATH>\n       grade <COMMAND> [OPTIONS]",
    after_help = "Examples:
  grade submissions/                      Grade every assignment, and write reports/
  grade submissions.zip --spec hw1.yaml   Grade a course platform's download
  grade check maze.sol                    Check a plan before handing it in

Exit status: 0 done; 1 a checked plan fails; 2 bad usage, spec or level, or an I/O failure;
3 done, but something needs a person."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// When to use colour
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        help_heading = "Output",
        ignore_case = true
    )]
    color: ColourChoice,
    /// Print no progress, warnings or notes on stderr
    #[arg(long, short, global = true, help_heading = "Output")]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    Class(class::Arguments),
    Check(check::Arguments),
    Solve(solve::Arguments),
    Diff(diff::Arguments),
    Replay(replay::Arguments),
    Play(play::Arguments),
    Lock(lock::Arguments),
    Review(review::Arguments),
    Export(export::Arguments),
    Run(run::Arguments),
    Pack(pack::Arguments),
    Changes(changes::Arguments),
    Leaderboard(leaderboard::Arguments),
    Init(init::Arguments),
    Generate(generate::Arguments),
    Inspect(inspect::Arguments),
    Algorithms(algorithms::Arguments),
    /// Print the JSON Schema of specs, with which editors complete and check them
    #[command(after_help = "Example:\n  grade schema > specs/spec.schema.json")]
    Schema,
    Cache(cache::Arguments),
    Completions(completions::Arguments),
    Man(completions::ManArguments),
}

impl Command {
    fn run(self, console: &Console) -> Result<Exit, Errors> {
        match self {
            Self::Class(arguments) => arguments.run(console),
            Self::Check(arguments) => arguments.run(console),
            Self::Solve(arguments) => arguments.run(console),
            Self::Diff(arguments) => arguments.run(console),
            Self::Replay(arguments) => arguments.run(console),
            Self::Play(arguments) => arguments.run(console),
            Self::Lock(arguments) => arguments.run(console),
            Self::Review(arguments) => arguments.run(console),
            Self::Export(arguments) => arguments.run(console),
            Self::Run(arguments) => arguments.run(console),
            Self::Pack(arguments) => arguments.run(console),
            Self::Changes(arguments) => arguments.run(console),
            Self::Leaderboard(arguments) => arguments.run(console),
            Self::Init(arguments) => arguments.run(console),
            Self::Generate(arguments) => arguments.run(console),
            Self::Inspect(arguments) => arguments.run(console),
            Self::Algorithms(arguments) => arguments.run(console),
            Self::Schema => Ok(console.print(&schema()).map(|()| Exit::Done)?),
            Self::Cache(arguments) => arguments.run(console),
            Self::Completions(arguments) => arguments.run(console, Cli::command()),
            Self::Man(arguments) => arguments.run(console, Cli::command()),
        }
    }
}

/// Runs the `grade` command. It is public only for the binary's sake.
pub fn main() -> ExitCode {
    #[cfg(unix)]
    if run::serve_as_supervisor() {
        return ExitCode::SUCCESS;
    }
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    allocator::return_large_blocks();
    let cli = Cli::parse_from(invocation::normalise(std::env::args_os().collect(), &Cli::command()));
    let console = Console::new(cli.color, cli.quiet);
    let bug = |fault| Diagnostic::new(format!("grade stopped on a bug of its own: {fault}")).into();
    let exit = catch_panic(|| cli.command.run(&console)).map_err(bug).flatten().unwrap_or_else(|Errors(reasons)| {
        reasons.iter().for_each(|reason| console.error(reason));
        Exit::Trouble
    });
    ExitCode::from(exit as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_is_well_formed_and_has_an_example() {
        Cli::command().debug_assert();
        for command in Cli::command().get_subcommands() {
            let example = format!("grade {}", command.get_name());
            assert!(command.get_after_help().is_some_and(|help| help.to_string().contains(&example)), "{example}");
        }
    }
}
