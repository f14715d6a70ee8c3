//! Copies of the files that need a person. A page cannot link into the zip that holds them.

use std::collections::HashMap;

use super::Class;
use super::folder::ReportFolder;
use super::originals::{Originals, StudentFile, files_for_staff};
use crate::base::{ByteLimit, Diagnostic};
use crate::grading::total::Group;
use crate::intake::Entry;
use crate::report::{AssignmentReport, Attention, FileCopies, FileCopy, FileStatus, StudentResult};

pub(super) const FOLDER: &str = "attention";
/// For a student whose items name no file.
const MAX_UNNAMED: usize = 6;

pub(super) fn write(
    folder: &ReportFolder,
    class: &Class,
    groups: &[Group],
    report: &AssignmentReport,
) -> Result<FileCopies, Diagnostic> {
    let mut items: HashMap<Option<&str>, Vec<&Attention>> = HashMap::new();
    report.attention.iter().for_each(|item| items.entry(item.student.as_deref()).or_default().push(item));
    let is_named = |entry: &&Entry| report.attention.iter().any(|item| item.file.as_ref() == Some(&entry.path));
    let mut copies = FileCopies::from([(None, copy(folder, FOLDER, class.unplaced.iter().filter(is_named))?)]);
    let groups: HashMap<&str, &Group> =
        groups.iter().flat_map(|group| group.ids().into_iter().map(move |id| (id, group))).collect();
    let (originals, records) = (Originals::default(), class.run_records());
    for student in &report.submissions {
        let Some((items, group)) = items.get(&Some(&student.student)).zip(groups.get(&*student.student)) else {
            continue;
        };
        let files = match &group.submission.run_as {
            Some((id, _)) => {
                let record = records.iter().find(|record| record.person.id == *id);
                record.and_then(|record| originals.files(class, record)).unwrap_or_default()
            }
            None => files_for_staff(&group.submission).map(|it| StudentFile::new(it, FileStatus::Graded, "")).collect(),
        };
        let own = copy(folder, &format!("{FOLDER}/{}", student.folder), in_question(&files, items, student))?;
        copies.insert(Some(student.student.clone()), own);
    }
    Ok(copies)
}

/// The files that the items name, or that answer their levels. An item with none stands for the student's first few.
fn in_question<'f>(
    files: &'f [StudentFile],
    items: &[&Attention],
    student: &StudentResult,
) -> impl Iterator<Item = &'f Entry> {
    let mut is_wanted = vec![false; files.len()];
    for item in items {
        let answers =
            student.results.iter().filter(|it| item.level.is_some() && item.is_about(&it.level, it.part.as_deref()));
        let paths: Vec<&String> = item.file.iter().chain(answers.filter_map(|result| result.file.as_ref())).collect();
        let is_meant = |file: &StudentFile| {
            paths.iter().any(|path| file.is_at(Some(path))) || item.message.contains(&file.entry.path)
        };
        let has_none = item.kind.can_hold_marks_open() && !files.iter().any(is_meant);
        for (place, file) in files.iter().enumerate() {
            is_wanted[place] |= is_meant(file) || (has_none && place < MAX_UNNAMED);
        }
    }
    files.iter().zip(is_wanted).filter(|(_, is_wanted)| *is_wanted).map(|(file, _)| &file.entry)
}

/// A file that cannot be read has an item that says so, and gets no copy.
fn copy<'e>(
    folder: &ReportFolder,
    within: &str,
    entries: impl Iterator<Item = &'e Entry>,
) -> Result<Vec<FileCopy>, Diagnostic> {
    let readable = entries.filter_map(|entry| Some((entry, entry.bytes(ByteLimit::PLAN).ok()?)));
    let copy = |(number, (entry, bytes)): (usize, (&Entry, Vec<u8>))| {
        let path = format!("{within}/{number}-{}", entry.name_for_viewer());
        folder.write(&path, bytes)?;
        Ok(FileCopy { name: entry.file_name().to_owned(), path })
    };
    (1..).zip(readable).map(copy).collect()
}
