//! Finding specs in the `specs/` folder of a course or of a student's repository.

use std::fs;
use std::path::{Path, PathBuf};

/// `folder` and every folder above it, by paths that start like it.
pub(crate) fn folders_above(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let depth = std::path::absolute(folder.join(".")).map_or(0, |absolute| absolute.components().count());
    let parent = |folder: &PathBuf| {
        Some(if folder.file_name().is_some() { folder.parent()?.to_owned() } else { folder.join("..") })
    };
    std::iter::successors(Some(folder.to_owned()), parent).take(depth + 1)
}

/// The specs in the nearest `specs/` folder at or above `folder`.
pub(crate) fn specs_above(folder: &Path) -> Vec<PathBuf> {
    folders_above(folder)
        .map(|folder| specs_in(&folder.join("specs")))
        .find(|specs| !specs.is_empty())
        .unwrap_or_default()
}

/// The one among `specs` that is named after an assignment.
pub(crate) fn spec_named<'a>(specs: &'a [PathBuf], name: &str) -> Option<&'a PathBuf> {
    specs.iter().find(|spec| spec.file_stem().is_some_and(|stem| stem == name))
}

fn specs_in(folder: &Path) -> Vec<PathBuf> {
    let is_spec = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let stem = name.strip_suffix(".yaml").or(name.strip_suffix(".yml"));
        stem.is_some_and(|stem| !stem.ends_with(".overrides") && !stem.starts_with('.'))
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut specs: Vec<PathBuf> = entries.map(|entry| entry.path()).filter(is_spec).collect();
    alphanumeric_sort::sort_path_slice(&mut specs);
    specs
}
