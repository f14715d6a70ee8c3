//! `grade cache`.

use clap::{Args, ValueEnum};
use serde_json::json;

use super::console::{Console, Exit};
use super::flags::{Output, Search};
use crate::base::{Diagnostic, Errors, counted, printable};
use crate::games::GAMES;
use crate::report::render;
use crate::solving::{Cache, Usage};

/// Show, clear or warm the cache of optima and search tables
///
/// The cache is in $GRADE_CACHE_DIR, else in the user's cache folder. Losing it only costs time.
#[derive(Args)]
#[command(after_help = "Examples:\n  grade cache\n  grade cache warm")]
pub(super) struct Arguments {
    /// What to do
    #[arg(default_value = "show")]
    action: Action,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    search: Search,
}

#[derive(Clone, Copy, ValueEnum)]
enum Action {
    /// Say where the cache is, and how large
    Show,
    /// Remove all optima and tables
    Clear,
    /// Build the large tables for the 15-puzzle now
    Warm,
}

impl Arguments {
    pub(super) fn run(self, console: &Console) -> Result<Exit, Errors> {
        let cache = Cache::of_user();
        let folder = cache
            .folder()
            .ok_or_else(|| Diagnostic::new("this user has no cache folder").help("set GRADE_CACHE_DIR"))?;
        match self.action {
            Action::Show => {}
            Action::Clear => cache.clear().map_err(|(path, error)| Diagnostic::io("remove", path, &error))?,
            Action::Warm => {
                let solver = self.search.solver(console);
                let warmed = GAMES.iter().try_for_each(|game| game.warm(&solver.resources));
                warmed.map_err(|why| Diagnostic::about(folder, why))?;
            }
        }
        let ([optima, tables], folder) = (cache.usage(), folder.to_string_lossy());
        let size = |usage: Usage, noun| {
            format!("{}, {:.1} MB", counted(usage.files, noun), usage.bytes as f64 / f64::from(1 << 20))
        };
        let text = || {
            let (optima, tables) = (size(optima, "level"), size(tables, "file"));
            format!("folder: {}\noptima: {optima}\ntables: {tables}\n", printable(&folder))
        };
        let json = || render::json::document(&json!({"folder": folder, "optima": optima, "tables": tables}));
        self.output.print(console, &text, &json)?;
        Ok(Exit::Done)
    }
}
