//! The files behind a folder of runs, which holds only answers.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::job::SubmissionSource;
use super::prepared::{Class, take_in};
use crate::assignment::names_file;
use crate::base::Sorting;
use crate::intake::{Body, Entry, Submission};
use crate::report::FileStatus;
use crate::runner::records::{Download, RunFolder, StudentEntry};

/// A student's file, and what was made of it.
pub(crate) struct StudentFile {
    pub(crate) entry: Entry,
    pub(crate) status: FileStatus,
    pub(crate) reason: String,
    /// Whether it is from the download behind a folder of runs.
    is_original: bool,
}

impl StudentFile {
    pub(crate) fn new(entry: Entry, status: FileStatus, reason: &str) -> Self {
        Self { entry, status, reason: reason.to_owned(), is_original: false }
    }

    /// After `grade run`, a path in a report starts where that command was given.
    pub(crate) fn is_at(&self, path: Option<&String>) -> bool {
        path.is_some_and(|path| *path == self.entry.path || (self.is_original && names_file(&self.entry.name, path)))
    }
}

/// A student's files with their archives opened. One that we cannot open stays as it came, since a person may manage.
pub(super) fn files_for_staff(submission: &Submission) -> impl Iterator<Item = Entry> {
    let as_it_came = |entry: Entry| match entry.body {
        Body::Refused(_) => {
            submission.uploads.iter().find(|it| it.entry.path == entry.path).map_or(entry, |it| it.entry.clone())
        }
        _ => entry,
    };
    let entries = submission.unpacked().into_iter().map(|upload| upload.entry).map(as_it_came);
    entries.filter(|own| !own.is_clutter() && !matches!(own.body, Body::Folder | Body::Skipped(_)))
}

#[derive(Default)]
pub(crate) struct Originals {
    /// Each download is listed once.
    downloads: RefCell<HashMap<PathBuf, Vec<Submission>>>,
}

impl Originals {
    /// The files that were handed in, with source code first. `None` if they are no longer where `grade run` found them.
    pub(crate) fn files(&self, class: &Class, record: &StudentEntry) -> Option<Vec<StudentFile>> {
        let source = class.download_of(record)?;
        let mut downloads = self.downloads.borrow_mut();
        let submissions = downloads.entry(source.path.clone()).or_insert_with(|| {
            let intake = take_in(&class.assignment, &source, Some(&class.job.source.path));
            intake.map(|intake| intake.submissions).unwrap_or_default()
        });
        let submission = submissions.iter().find(|submission| submission.person.id == record.person.id)?;
        let files = files_for_staff(submission).map(|own| {
            let noted = record.files.iter().find(|noted| names_file(source.within(&own.path), &noted.path));
            let (status, reason) =
                noted.map_or((FileStatus::Unmatched, "new since the run"), |it| (it.status, &it.reason));
            StudentFile { status, reason: reason.to_owned(), entry: own, is_original: true }
        });
        let mut files: Vec<StudentFile> = files.collect();
        files.order_by_key(|file| (file.entry.is_document(), file.status));
        Some(files)
    }
}

impl Class {
    /// What `grade run` noted of each student. Empty unless the class is a folder of runs.
    pub(crate) fn run_records(&self) -> Vec<StudentEntry> {
        RunFolder(&self.job.source.path).class().ok().flatten().map(|class| class.students).unwrap_or_default()
    }

    /// The download that has a student's files.
    pub(crate) fn download_of(&self, record: &StudentEntry) -> Option<SubmissionSource> {
        let Download { path, layout, metadata } = record.source.clone()?;
        let here = Path::new(".").canonicalize().ok()?;
        let found = |path: PathBuf| {
            let whole = self.job.source.path.join(path).canonicalize().ok()?;
            Some(whole.strip_prefix(&here).ok().filter(|path| *path != Path::new("")).unwrap_or(&whole).to_owned())
        };
        Some(SubmissionSource { path: found(path)?, layout, metadata: metadata.and_then(found) })
    }
}

impl SubmissionSource {
    /// A file's path without the download's own, which may be renamed.
    pub(crate) fn within<'p>(&self, path: &'p str) -> &'p str {
        path.strip_prefix(&*self.path.to_string_lossy()).map_or(path, |rest| rest.trim_start_matches('/'))
    }
}
