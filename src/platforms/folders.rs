//! A folder or an archive for each student, and folders of git clones.

use std::collections::HashSet;

use super::download::{IntakeBuilder, split_top, tops};
use crate::assignment::{Assignment, answer_stem};
use crate::base::sorted_set;
use crate::grading::matching;
use crate::intake::{Body, Entry, Naming, When, is_archive};

/// Whether every student's folder is a repository.
pub(super) fn are_clones(entries: &[Entry]) -> bool {
    let folders_with = |wanted: fn(&str) -> bool| -> HashSet<&str> {
        let split = entries.iter().filter_map(|entry| entry.name.split_once('/'));
        split.filter(|(top, rest)| !top.starts_with(['.', '_']) && wanted(rest)).map(|(top, _)| top).collect()
    };
    let clones = folders_with(|rest| rest == ".git" || rest.starts_with(".git/"));
    !clones.is_empty() && clones == folders_with(|_| true)
}

/// Whether the children of `wrappers` are students, as opposed to one student's own folders.
pub(super) fn looks_like_class(entries: &[Entry], wrappers: &[String], assignment: &Assignment) -> bool {
    let is_work = |entry: &&Entry| {
        !entry.is_clutter()
            && (is_archive(entry)
                || matching::names_level(entry, assignment)
                || (entry.name.matches('/').count() <= 1
                    && answer_stem(entry.file_name()).is_some()
                    && !matches!(entry.body, Body::Folder)
                    && matching::holds_answers(entry, assignment)))
    };
    let work: Vec<Entry> = entries.iter().filter(is_work).cloned().collect();
    let has_own_answers =
        work.iter().any(|entry| !entry.name.contains('/') && matching::names_level(entry, assignment));
    let is_named_as_class = wrappers.last().is_some_and(|wrapper| {
        let wrapper = wrapper.trim_end_matches('/');
        wrapper == assignment.name || wrapper.to_lowercase().contains("submissions")
    });
    is_named_as_class || (!has_own_answers && tops(&work).len() > 1)
}

/// What every repository's name has before the student's login.
pub(super) fn repository_prefix(entries: &[Entry], wrappers: &[String], assignment: &str) -> String {
    let names = sorted_set(entries.iter().filter_map(|entry| Some(entry.name.split_once('/')?.0)));
    let (Some(first), Some(last)) = (names.first(), names.last()) else { return String::new() };
    let shared = first.char_indices().zip(last.chars()).take_while(|((_, a), b)| a == b).last();
    let shared = &first[..shared.map_or(0, |((at, c), _)| at + c.len_utf8())];
    // A known name is safer than the longest shared start, which could eat into the logins.
    let slugs = wrappers.iter().filter_map(|wrapper| wrapper.strip_suffix("-submissions")).chain([assignment]);
    let after_slug = slugs.into_iter().find_map(|slug| shared.find(&format!("{slug}-")).map(|at| at + slug.len() + 1));
    let after_dash = || shared.rfind('-').filter(|_| names.len() > 1).map(|at| at + 1);
    let prefix = &shared[..after_slug.or_else(after_dash).unwrap_or(0)];
    if names.contains(&prefix) { String::new() } else { prefix.to_owned() }
}

pub(super) fn sort(entries: Vec<Entry>, prefix: &str, assignment: &Assignment, intake: &mut IntakeBuilder) {
    for entry in entries {
        let (top, rest) = split_top(&entry);
        let stem = top.rsplit_once('.').map_or(&*top, |(stem, _)| stem).trim_end_matches(".tar");
        let id = |name: &str| name.strip_prefix(prefix).unwrap_or(name).to_owned();
        if top == ".." {
            intake.unplaced(&entry, "its name leads outside the archive");
        } else if !rest.is_empty() || matches!(entry.body, Body::Folder) {
            intake.submission(&id(&top), None).add(entry, &rest, When::Unknown, Naming::AsGiven);
        } else if is_archive(&entry) {
            intake.submission(&id(stem), None).add(entry, &top, When::Unknown, Naming::AsGiven);
        } else if matching::names_level(&entry, assignment) {
            intake.unplaced(&entry, "it is in no student's folder");
        } else if matches!(entry.body, Body::Refused(_)) && !top.contains('.') {
            // A link or an unreadable folder, where a student's folder would be.
            intake.submission(&id(&top), None).add(entry, "", When::Unknown, Naming::AsGiven);
        } else if matching::holds_answers(&entry, assignment) {
            let student = id(answer_stem(&top).map_or(stem, |(stem, _)| stem));
            intake.submission(&student, None).add(entry, &top, When::Unknown, Naming::Unnamed);
        } else if entry.extension().is_some_and(|own| ["sol", "pdf", "docx"].contains(&own.as_str())) {
            intake.unplaced(&entry, "it is in no student's folder");
        } else {
            intake.skip(&entry, "in no student's folder, and not a plan");
        }
    }
}
