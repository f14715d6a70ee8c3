//! Finding level files: globs, `{student}`, and folders of levels.

use std::ops::RangeInclusive;
use std::path::{Component, Path, PathBuf};

use unicode_normalization::UnicodeNormalization;
use walkdir::WalkDir;

use super::STUDENT;
use crate::base::{Diagnostic, Sorting};

/// `FILE`, `FILE:N` or `FILE:N-M`.
#[derive(Clone, Debug)]
pub(crate) struct Address {
    pub(crate) path: PathBuf,
    pub(crate) numbers: Option<RangeInclusive<usize>>,
}

impl Address {
    /// A file that really has such a name wins over the numbers.
    pub(crate) fn parse(whole: &Path) -> Self {
        let numbered = whole.to_str().and_then(|text| {
            let (path, numbers) = text.rsplit_once(':')?;
            let (first, last) = numbers.split_once('-').unwrap_or((numbers, numbers));
            Some(Self { path: path.into(), numbers: Some(first.parse().ok()?..=last.parse().ok()?) })
        });
        numbered.filter(|_| !whole.exists()).unwrap_or_else(|| Self { path: whole.to_owned(), numbers: None })
    }
}

pub(super) fn students_with_files(folder: &Path, pattern: &str) -> Result<Vec<String>, Diagnostic> {
    let has_numbers = Address::parse(&folder.join(pattern)).numbers.is_some();
    let paths = matches(folder, &pattern.replace(STUDENT, "*"), has_numbers)?;
    let pattern = if has_numbers { pattern.rsplit_once(':').map_or(pattern, |(path, _)| path) } else { pattern };
    let (from_end, part) = pattern.rsplit('/').enumerate().find(|(_, part)| part.contains(STUDENT)).unwrap_or_default();
    let literal = |text: &str| regex::escape(text).replace(r"\*", ".*").replace(r"\?", ".");
    let shape = format!("^{}$", part.split(STUDENT).map(literal).collect::<Vec<_>>().join("(.+)"));
    let shape = regex::Regex::new(&shape).map_err(|error| Diagnostic::new(error.to_string()))?;
    let student =
        |path: &PathBuf| Some(shape.captures(path.iter().nth_back(from_end)?.to_str()?)?.get(1)?.as_str().to_owned());
    let mut students: Vec<String> = paths.iter().filter_map(student).collect();
    students.order();
    students.dedup();
    if students.is_empty() { Err(Diagnostic::new("no student has a file at this path")) } else { Ok(students) }
}

/// The files that a path or a glob names, in the order that a person would count them.
pub(super) fn matches(folder: &Path, pattern: &str, has_numbers: bool) -> Result<Vec<PathBuf>, Diagnostic> {
    let pattern = if has_numbers { pattern.rsplit_once(':').map_or(pattern, |(path, _)| path) } else { pattern };
    let pattern = if folder.join(pattern).exists() { pattern.to_owned() } else { pattern.replace('\\', "/") };
    // macOS may store an accent as a character of its own.
    let mut spellings = [pattern.clone(), pattern.nfc().collect(), pattern.nfd().collect()].into_iter();
    let pattern = spellings.find(|spelling| folder.join(spelling).exists()).unwrap_or(pattern);
    let plain = tidy(&folder.join(&pattern));
    if plain.is_dir() {
        return Err(Diagnostic::new("this is a folder")
            .help(format!("name its files, as in `{}/*`", pattern.trim_end_matches('/'))));
    }
    if plain.exists() {
        return Ok(vec![plain]);
    }
    let escaped = PathBuf::from(glob::Pattern::escape(&folder.to_string_lossy())).join(&pattern);
    let found = glob::glob(&escaped.to_string_lossy())
        .map_err(|error| Diagnostic::new(format!("not a glob: {}", error.msg)))?;
    let is_visible = |path: &PathBuf| path.file_name().is_some_and(|name| !name.to_string_lossy().starts_with('.'));
    let found =
        found.collect::<Result<Vec<_>, _>>().map_err(|error| Diagnostic::io("read", error.path(), error.error()))?;
    let mut paths: Vec<PathBuf> =
        found.iter().filter(|path| path.is_file() && is_visible(path)).map(|path| tidy(path)).collect();
    alphanumeric_sort::sort_path_slice(&mut paths);
    if paths.is_empty() {
        return Err(
            Diagnostic::new(format!("no file matches {}", plain.display())).help("paths are relative to the spec")
        );
    }
    Ok(paths)
}

/// `specs/../levels/a.xsb` as `levels/a.xsb`, unless a link makes those different files.
fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir && tidied.file_name().is_some() && !tidied.is_symlink() {
            tidied.pop();
        } else if part != Component::CurDir {
            tidied.push(part);
        }
    }
    tidied
}

pub(super) fn extension(path: &Path) -> Option<String> {
    Some(path.extension()?.to_str()?.to_lowercase())
}

pub(crate) fn could_be_level(path: &Path) -> bool {
    const NEVER: [&str; 14] =
        ["sol", "lurd", "out", "md", "yaml", "yml", "lock", "json", "pdf", "png", "jpg", "zip", "html", "py"];
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    !["readme", "license", "licence", "copying"].contains(&stem.as_str())
        && extension(path).is_none_or(|own| !NEVER.contains(&own.as_str()))
}

pub(crate) fn files_under(folder: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    let is_visible =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
    let mut paths = Vec::new();
    for entry in WalkDir::new(folder).into_iter().filter_entry(is_visible) {
        let entry = entry.map_err(|error| Diagnostic::about(folder, format!("cannot read it: {error}")))?;
        paths.extend(Some(entry.into_path()).filter(|path| path.is_file()));
    }
    alphanumeric_sort::sort_path_slice(&mut paths);
    Ok(paths)
}
