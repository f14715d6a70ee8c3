//! `grade leaderboard`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::console::{Console, Exit};
use crate::base::Errors;
use crate::report::leaderboard::Leaderboard;
use crate::report::{read_assignment, render};

/// Rank a graded class by levels solved, then score, then cost
#[derive(Args)]
#[command(after_help = "Examples:
  grade leaderboard reports/contest
  grade leaderboard reports/contest --anonymous --format html > leaderboard.html")]
pub(super) struct Arguments {
    /// A report.json, or its folder
    report: PathBuf,
    /// Which assignment, if the report has several
    #[arg(long, value_name = "NAME")]
    assignment: Option<String>,
    /// Show no names or ids
    #[arg(long)]
    anonymous: bool,
    /// The form of the leaderboard on stdout
    #[arg(long, default_value = "text", ignore_case = true, help_heading = "Output")]
    format: LeaderboardFormat,
}

#[derive(Clone, Copy, ValueEnum)]
enum LeaderboardFormat {
    Text,
    Csv,
    Json,
    Html,
}

impl Arguments {
    pub(super) fn run(self, console: &Console) -> Result<Exit, Errors> {
        let board = Leaderboard::of(&read_assignment(&self.report, self.assignment.as_deref())?, self.anonymous);
        console.print(&match self.format {
            LeaderboardFormat::Text => render::leaderboard::text(&board, console.paint),
            LeaderboardFormat::Csv => render::leaderboard::csv(&board),
            LeaderboardFormat::Json => render::json::document(&board),
            LeaderboardFormat::Html => render::html::leaderboard::page(&board)?,
        })?;
        Ok(Exit::done_unless(board.entries.iter().any(|entry| entry.open)))
    }
}
