//! From a report back to the course platform: a filled gradebook, and an archive of feedback.

mod column;
mod feedback;
mod gradebook;
mod outcome;

use std::path::{Path, PathBuf};

pub(crate) use gradebook::{FillOptions, PenaltyBy};
pub(crate) use outcome::Exported;

use super::gradebook::Gradebook;
use super::layout::Layout;
use super::roster::Identities;
use crate::base::{Diagnostic, write_keeping};
use crate::report::AssignmentReport;

pub(crate) struct ExportJob {
    /// The gradebook to read, and the file to write.
    pub(crate) gradebook: Option<(PathBuf, PathBuf)>,
    pub(crate) identities: Option<PathBuf>,
    pub(crate) options: FillOptions,
    pub(crate) feedback: Option<PathBuf>,
}

/// `reports` is the folder that holds the report's `students/`.
pub(crate) fn export(report: &AssignmentReport, reports: &Path, job: &ExportJob) -> Result<Exported, Diagnostic> {
    let feedback_format = job.feedback.as_ref().map(|_| feedback::format_for(report)).transpose()?;
    let book = job.gradebook.as_ref().map(|(into, out)| Ok((Gradebook::read(into)?, out))).transpose()?;
    let platform_takes_penalty = match &book {
        Some((book, _)) => book.format.applies_late_penalty,
        None => Layout::named(&report.layout) == Some(Layout::Canvas),
    };
    let is_raw = job.options.penalty_by.map_or(platform_takes_penalty, |who| who == PenaltyBy::Platform);
    let (mut outcome, mut files) = (Exported::default(), Vec::new());
    if let Some((book, out)) = &book {
        let identities = job.identities.as_deref().map(Identities::read).transpose()?.unwrap_or_default();
        files.push((*out, gradebook::fill(report, book, &identities, (&job.options, is_raw), &mut outcome)?));
        book.format.upload_steps.iter().for_each(|step| outcome.add_step(step, out));
    }
    if let Some((path, format)) = job.feedback.as_ref().zip(feedback_format) {
        let archive = feedback::pack(report, (format, is_raw), reports, &mut outcome);
        files.push((path, archive.map_err(|error| Diagnostic::io("write", path, &error))?));
        outcome.add_step(format.upload_step, path);
    }
    for (path, bytes) in files {
        outcome.warnings.extend(write_keeping(path, bytes)?);
    }
    outcome.sort();
    Ok(outcome)
}
