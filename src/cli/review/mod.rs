//! `grade review`.

mod dialogue;
mod keyboard;
mod rubric;
mod screen;
mod viewer;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use clap::Args;
use dialogue::Dialogue;
use keyboard::{Keyboard, Stop};

use super::console::{Console, Exit};
use super::flags::Search;
use super::terminal;
use crate::base::{Diagnostic, Errors, counted, folder_of, printable};
use crate::commands::class::JobRecord;
use crate::commands::review::Review;
use crate::report::read_report;

/// Go through what needs a person, one student at a time, then grade again
///
/// Each decision is shown with its verdict, and then added to the assignment's overrides file.
/// Ctrl-C loses nothing that was saved.
#[derive(Args)]
#[command(after_help = "Keys:
  f  take a file as a level's answer     x  excuse
  p  paste a plan                        a  accept the marks as they read
  s  give a score                        v  show a file's text
  l  enter how late the work was         o  open a file in the system's viewer
  g  grade someone on another's work     n  skip to the next
                                         q  stop, and grade again
  m  mark the rows of a rubric
  c  choose a file as the program        r  run the program again
  A, S, X, L  the same as a, s, x, l, for every case with this one's cause

Example:
  grade review reports/hw1/report.json")]
pub(super) struct Arguments {
    /// The report.json of a graded class, or its folder
    report: PathBuf,
    /// The file to add decisions to [default: the one that the class was graded with]
    #[arg(long, value_name = "FILE")]
    overrides: Option<PathBuf>,
    /// Run programs again with no confinement, as `grade run --unconfined` does
    #[arg(long)]
    unconfined: bool,
    #[command(flatten)]
    search: Search,
}

impl Arguments {
    pub(super) fn run(self, console: &Console) -> Result<Exit, Errors> {
        read_report(&self.report)?;
        let absolute = |path: &Path| std::path::absolute(path).map_err(|error| Diagnostic::io("find", path, &error));
        let folder = absolute(if self.report.is_dir() { &self.report } else { folder_of(&self.report) })?;
        let mut record = JobRecord::read(&folder)?;
        if let Some(path) = self.overrides.as_deref().map(absolute).transpose()? {
            record.job.overrides = Some(path.strip_prefix(&record.working_folder).unwrap_or(&path).to_owned());
        }
        // The reports name files as the first run did, from its folder.
        std::env::set_current_dir(&record.working_folder)
            .map_err(|error| Diagnostic::io("enter", &record.working_folder, &error))?;
        let context = console.context(self.search.solver(console), record.flags(), record.spec);
        let review = Review::open(context, &record.job, &folder)?;
        let queue = review.queue()?;
        let path = printable(&review.overrides_path().to_string_lossy()).into_owned();
        let open = queue.iter().filter(|(_, case)| case.is_open()).count();
        let (mut saved, mut failure) = (0, None);
        if !queue.is_empty() {
            let cases = counted(queue.len(), "case");
            console.print(&format!("{cases} to review, {open} with an open mark. Decisions go to {path}.\n"))?;
            let keyboard = Keyboard::open().map_err(terminal::failure)?;
            let mut dialogue = Dialogue::new(&review, keyboard, console.paint, self.unconfined);
            failure = match dialogue.run(queue) {
                Err(Stop::Refused(errors)) => Some(errors),
                Err(Stop::Failed(error)) if error.kind() == ErrorKind::InvalidInput => {
                    Some(Diagnostic::new(error.to_string()).into())
                }
                Err(Stop::Failed(error)) => Some(terminal::failure(error).into()),
                Ok(()) | Err(Stop::Cancelled | Stop::Quit) => None,
            };
            saved = dialogue.saved;
        }
        // However the review ended, what was saved goes into the reports.
        console.print(&format!("\nSaved {} in {path}. Grading again.\n", counted(saved, "decision")))?;
        let report = review.finish()?.report;
        let open = report.students().filter(|own| own.is_open()).count();
        console.print(&match (open, report.attention.len()) {
            (0, 0) => "Nothing is open, and nothing needs a person.\n".to_owned(),
            (open, items) => {
                format!("Left: {} and {} under attention.\n", counted(open, "open mark"), counted(items, "item"))
            }
        })?;
        let folder = folder.strip_prefix(&record.working_folder).unwrap_or(&folder);
        console.note(&format!("Reports are in {}", folder.display()));
        failure.map_or(Ok(Exit::done_unless(report.needs_a_person())), Err)
    }
}
