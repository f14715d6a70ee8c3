//! The flags that several commands share, so that each means the same everywhere.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, ValueEnum};
use serde::de::{DeserializeOwned, IntoDeserializer};
use serde_json::Value;

use super::console::Console;
use crate::base::{Diagnostic, yaml};
use crate::commands::Context;
use crate::games;
use crate::games::keys::{KEYS, Key};
use crate::games::puzzle::Settings;
use crate::platforms::{github, gradescope};
use crate::report::render;
use crate::report::{Requirement, StudentReport};
use crate::solving::{Cache, Limits, Solver};

/// A flag's value, spelled as in a spec.
pub(super) fn one_of<T: DeserializeOwned + Clone + Send + Sync + 'static>() -> impl TypedValueParser<Value = T> {
    let read = |name: String| T::deserialize(IntoDeserializer::<serde::de::value::Error>::into_deserializer(name));
    PossibleValuesParser::new(yaml::keywords::<T>()).try_map(read)
}

/// `--game`, and a flag for each setting that a game declares.
pub(super) struct Rules(pub(super) Settings);

fn rule_flag(key: &'static Key) -> Arg {
    let (flag, schema) = (Arg::new(key.name).long(key.name.replace('_', "-")), key.schema());
    let default = key.default().map(|(_, default)| format!(" [default: {default}]"));
    let flag = flag.help(key.help() + &default.unwrap_or_default()).value_name(key.name.to_uppercase());
    let word = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    match schema["enum"].as_array() {
        Some(words) => {
            flag.value_parser(PossibleValuesParser::new(words.iter().map(word)).try_map(|text| key.read_flag(&text)))
        }
        None if schema["type"] == "boolean" => {
            // A switch that is not given leaves the choice to the spec.
            let read = |word: &str| Ok::<_, String>(if word == "true" { Value::Bool(true) } else { Value::Null });
            flag.action(ArgAction::SetTrue).value_parser(read)
        }
        None => flag.value_parser(|text: &str| key.read_flag(text)),
    }
}

impl Args for Rules {
    fn augment_args(command: Command) -> Command {
        let game =
            Arg::new("game").long("game").value_name("GAME").value_parser(PossibleValuesParser::new(games::names()));
        command
            .next_help_heading("Rules (a level's entry in a spec outranks these; they outrank its top)")
            .arg(game.help("The game of a level whose file extension names none"))
            .args(KEYS.iter().map(rule_flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Rules {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let game = matches.get_one::<String>("game").and_then(|name| games::names().find(|own| own == name));
        let given = |key: &Key| {
            Some((key.name.to_owned(), matches.get_one::<Value>(key.name).filter(|it| !it.is_null())?.clone()))
        };
        Ok(Self(Settings { game, declared: KEYS.iter().filter_map(given).collect(), ..Settings::default() }))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|rules| *self = rules)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub(super) struct Search {
    /// How many cores to use [default: all]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    jobs: Option<u16>,
    /// The time that grade's solver gets for each level; may be a fraction
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    time_limit: Duration,
    /// For tests: the nodes that the solver gets for each level, in place of time
    #[arg(long, value_name = "N", hide = true)]
    node_limit: Option<u64>,
    /// The memory for all of grade's own searches together
    #[arg(long, value_name = "MB", default_value = "4096", value_parser = clap::value_parser!(u32).range(1..))]
    memory_limit: u32,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.filter(|seconds| !seconds.is_zero()).ok_or("expected a number of seconds above 0")
}

impl Search {
    pub(super) fn solver(&self, console: &Console) -> Solver {
        let jobs = self.jobs.map_or_else(|| Limits::default().jobs, usize::from);
        let memory_bytes = (self.memory_limit as usize).saturating_mul(1 << 20);
        let limits = Limits { jobs, time: self.time_limit, memory_bytes };
        let solver = Solver::new(limits, Cache::of_user(), console.progress());
        match self.node_limit {
            Some(nodes) => solver.counting(nodes),
            None => solver,
        }
    }
}

/// What every command that reads levels takes.
#[derive(Args)]
pub(super) struct Setup {
    #[command(flatten)]
    rules: Rules,
    #[command(flatten)]
    search: Search,
}

impl Setup {
    pub(super) fn context(self, console: &Console, spec: Option<PathBuf>) -> Context<'_> {
        console.context(self.search.solver(console), self.rules.0, spec)
    }
}

#[derive(Args)]
pub(super) struct Spec {
    /// The assignment's spec, for its levels and rules
    #[arg(long, value_name = "FILE")]
    pub(super) spec: Option<PathBuf>,
}

/// What `class` and `check` share.
#[derive(Args)]
pub(super) struct Marking {
    /// Fail unless the spec's lock file covers every level as it is now
    #[arg(long)]
    pub(super) locked: bool,
    /// Do not look for wasted and fatal moves, or for the mistake behind a plan
    #[arg(long)]
    pub(super) no_analysis: bool,
    /// The form of the results on stdout
    #[arg(long, default_value = "text", help_heading = "Output")]
    pub(super) format: ResultFormat,
}

#[derive(Args)]
pub(super) struct Output {
    /// The form of the results on stdout
    #[arg(long, default_value = "text", help_heading = "Output")]
    format: Format,
}

impl Output {
    /// Prints the results in the form that was asked for. The other is never made.
    pub(super) fn print(
        &self,
        console: &Console,
        text: &dyn Fn() -> String,
        json: &dyn Fn() -> String,
    ) -> Result<(), Diagnostic> {
        console.print(&match self.format {
            Format::Text => text(),
            Format::Json => json(),
        })
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum ResultFormat {
    Text,
    Json,
    Junit,
    Github,
    Gradescope,
}

impl ResultFormat {
    /// Whether it is for a service that shows it to the student.
    pub(super) fn is_for_service(self) -> bool {
        !matches!(self, Self::Text | Self::Json)
    }

    pub(super) fn for_service(self, reports: &[StudentReport], requirement: Requirement) -> Result<String, Diagnostic> {
        match (self, reports) {
            (Self::Gradescope, [only]) => Ok(gradescope::results(only, requirement)),
            (Self::Gradescope, _) => {
                let message = format!("--format gradescope is for one student, and there are {}", reports.len());
                Err(Diagnostic::new(message).help("give that student's own folder, with --layout single"))
            }
            (Self::Github, _) => {
                if let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) {
                    let summary = File::options().create(true).append(true).open(&path);
                    let written = summary.and_then(|mut file| file.write_all(github::summary(reports).as_bytes()));
                    written.map_err(|error| Diagnostic::io("write", &path, &error))?;
                }
                Ok(github::annotations(reports, requirement))
            }
            _ => Ok(render::junit::text(reports, requirement)),
        }
    }
}
