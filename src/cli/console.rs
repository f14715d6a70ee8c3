//! Results on stdout; progress, warnings and errors on stderr; and the exit status.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use indicatif::{MultiProgress, ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::base::{Diagnostic, Progress, ProgressTask, SearchProgress, Silent, printable};
use crate::commands::Context;
use crate::games::puzzle::Settings;
use crate::report::render::{Ink, Paint, finding};
use crate::solving::Solver;

pub(super) enum Exit {
    Done = 0,
    PlanFailed = 1,
    Trouble = 2,
    NeedsPerson = 3,
}

impl Exit {
    pub(super) fn done_unless(needs_person: bool) -> Self {
        if needs_person { Self::NeedsPerson } else { Self::Done }
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum ColourChoice {
    Auto,
    Always,
    Never,
}

pub(super) struct Console {
    /// For stdout.
    pub(super) paint: Paint,
    error_paint: Paint,
    is_quiet: bool,
    bars: MultiProgress,
}

impl Console {
    pub(super) fn new(colour: ColourChoice, is_quiet: bool) -> Self {
        // `Paint` decides, since reports are plain whatever the terminal takes.
        colored::control::set_override(true);
        let is_unwanted = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
            || std::env::var_os("TERM").is_some_and(|name| name == "dumb");
        let paint = |is_terminal: bool| match colour {
            ColourChoice::Always => Paint::Colour,
            ColourChoice::Auto if is_terminal && !is_unwanted => Paint::Colour,
            ColourChoice::Auto | ColourChoice::Never => Paint::Plain,
        };
        let (paint, error_paint) = (paint(io::stdout().is_terminal()), paint(io::stderr().is_terminal()));
        let target = if is_quiet { ProgressDrawTarget::hidden() } else { ProgressDrawTarget::stderr() };
        Self { paint, error_paint, is_quiet, bars: MultiProgress::with_draw_target(target) }
    }

    /// The context of a job whose warnings are printed here.
    pub(super) fn context(&self, solver: Solver, flags: Settings, spec: Option<PathBuf>) -> Context<'_> {
        Context { solver: solver.into(), flags, spec, warn: Box::new(|warning| self.warn(warning)) }
    }

    pub(super) fn print(&self, text: &str) -> Result<(), Diagnostic> {
        self.print_each([text])
    }

    /// A reader that has gone away, as `head` does, is no failure, and is made no more texts.
    pub(super) fn print_each(&self, texts: impl IntoIterator<Item: AsRef<str>>) -> Result<(), Diagnostic> {
        let mut out = io::stdout().lock();
        let written = texts.into_iter().try_for_each(|text| out.write_all(text.as_ref().as_bytes()));
        match written.and_then(|()| out.flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Diagnostic::io("write", "standard output", &error))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn error(&self, reason: &Diagnostic) {
        self.aside(&finding::message("error", Ink::Bad, reason, None, self.error_paint));
    }

    pub(super) fn warn(&self, warning: &Diagnostic) {
        if !self.is_quiet {
            self.aside(&finding::message("warning", Ink::Caution, warning, None, self.error_paint));
        }
    }

    /// One line about what was done.
    pub(super) fn note(&self, line: &str) {
        if !self.is_quiet {
            self.aside(&format!("{}\n", printable(line)));
        }
    }

    fn aside(&self, text: &str) {
        // There is nowhere left to say that stderr has failed.
        let _ = self.bars.suspend(|| io::stderr().write_all(text.as_bytes()));
    }

    pub(super) fn progress(&self) -> Arc<dyn Progress> {
        if self.bars.is_hidden() { Arc::new(Silent) } else { Arc::new(Bars(self.bars.clone())) }
    }
}

struct Bars(MultiProgress);

impl Progress for Bars {
    fn begin(&self, label: &str, total: u64) -> Box<dyn ProgressTask> {
        let style = ProgressStyle::with_template("{spinner} {msg} [{bar:30}] {percent}% {elapsed}");
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
        let bar = self.0.add(ProgressBar::new(total).with_style(style).with_message(printable(label).into_owned()));
        bar.enable_steady_tick(Duration::from_millis(120));
        Box::new(Bar(bar))
    }

    fn begin_search(&self, label: &str) -> Box<dyn SearchProgress> {
        let label = printable(label).into_owned();
        Box::new(SearchLine { bars: self.0.clone(), label, began: Instant::now(), bar: OnceLock::new() })
    }
}

/// A line with one search's best plan and bound.
struct SearchLine {
    bars: MultiProgress,
    label: String,
    began: Instant,
    bar: OnceLock<Bar>,
}

impl SearchProgress for SearchLine {
    fn show_bounds(&self, lower_bound: u64, best: Option<u64>) {
        // The lines of quick searches would only flicker.
        if self.began.elapsed() < Duration::from_millis(300) {
            return;
        }
        let Bar(bar) = self.bar.get_or_init(|| {
            let bar = self.bars.add(ProgressBar::new_spinner());
            bar.enable_steady_tick(Duration::from_millis(120));
            Bar(bar)
        });
        let plan = best.map_or_else(|| "no plan yet".to_owned(), |cost| format!("best plan {cost}"));
        bar.set_message(format!("{}: {plan}, lower bound {lower_bound}", self.label));
    }
}

struct Bar(ProgressBar);

impl ProgressTask for Bar {
    fn advance(&self, units: u64) {
        self.0.inc(units);
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
