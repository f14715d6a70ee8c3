//! `grade completions` and `grade man`, which describe the command line itself.

use std::path::PathBuf;

use clap::{Args, Command};
use clap_complete::Shell;

use super::console::{Console, Exit};
use crate::base::{Diagnostic, Errors};

/// Print a completion script for a shell
#[derive(Args)]
#[command(after_help = "Example:\n  grade completions bash > ~/.local/share/bash-completion/completions/grade")]
pub(super) struct Arguments {
    /// The shell to complete for
    shell: Shell,
}

impl Arguments {
    pub(super) fn run(self, console: &Console, mut root: Command) -> Result<Exit, Errors> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut root, "grade", &mut script);
        console.print(&String::from_utf8_lossy(&script))?;
        Ok(Exit::Done)
    }
}

/// Write a manual page for each command
#[derive(Args)]
#[command(after_help = "Example:\n  grade man --out ~/.local/share/man/man1")]
pub(super) struct ManArguments {
    /// The folder to write in
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl ManArguments {
    pub(super) fn run(self, console: &Console, root: Command) -> Result<Exit, Errors> {
        let written = std::fs::create_dir_all(&self.out).and_then(|()| clap_mangen::generate_to(root, &self.out));
        written.map_err(|error| Diagnostic::io("write in", &self.out, &error))?;
        console.note(&format!("Manual pages are in {}", self.out.display()));
        Ok(Exit::Done)
    }
}
