//! Which of a student's folders, and which of their files, is the program.

use std::cmp::Reverse;

use super::{Versions, depth, enclosing};
use crate::assignment::{RunSetup, names_file};
use crate::base::{Sorting, file_name, sorted_set};
use crate::intake::Entry;
use crate::runner::near_names::{self, Likeness, as_path};
use crate::runner::patterns;

/// Files that build tools look for without being told.
const BUILD_FILES: [&str; 11] = [
    "Makefile",
    "makefile",
    "GNUmakefile",
    "CMakeLists.txt",
    "Cargo.toml",
    "dune-project",
    "go.mod",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "package.json",
];

/// The folder to run in, as a prefix of paths.
pub(super) fn top_of(versions: &Versions, setup: &RunSetup<'_>) -> Result<String, String> {
    let program = setup.program;
    let named = setup.commands.iter().flat_map(|words| {
        // A first word without a slash is a tool of the machine's.
        let words = words.iter().enumerate().filter(|(place, word)| *place > 0 || word.contains('/'));
        words.map(|(_, word)| as_path(word)).filter(|name| !setup.some_part_supplies(name))
    });
    let build_files = BUILD_FILES.into_iter().filter(|_| !program.build.is_empty());
    let named: Vec<&str> = named.chain(program.python.as_deref()).chain(build_files).collect();
    // A pattern such as `**/*.c` fits at any depth, and so says nothing of the top.
    let patterns = setup.commands.iter().flat_map(|words| patterns::patterns(words));
    let patterns: Vec<_> = patterns.filter(|pattern| !pattern.as_str().starts_with("**")).collect();
    let mut found = Vec::new();
    // Near names count only if no file has a proper one.
    for furthest in [Likeness::Same, Likeness::Copy, Likeness::Similar] {
        let is_named = |own: &str| {
            let likeness =
                |wanted: &&str| near_names::likeness(own, wanted, program.python.as_deref() == Some(*wanted));
            named.contains(&own)
                || patterns.iter().any(|pattern| patterns::matches(pattern, own))
                || (furthest > Likeness::Same
                    && near_names::expected(setup).iter().filter_map(likeness).any(|likeness| likeness <= furthest))
        };
        for (name, all) in versions {
            let ends = [0].into_iter().chain(name.match_indices('/').map(|(at, _)| at + 1));
            for top in ends.filter(|&end| is_named(&name[end..])).map(|end| &name[..end]) {
                found.extend(all.iter().map(|(attempt, _)| (Reverse(*attempt), depth(top), top)));
            }
        }
        if !found.is_empty() {
            break;
        }
    }
    match sorted_set(found)[..] {
        [one, other, ..] if (one.0, one.1) == (other.0, other.1) => {
            Err(format!("both {} and {} could be the program's folder", one.2, other.2))
        }
        [(.., top), ..] => Ok(top.to_owned()),
        [] => folder_of_all_code(versions, setup),
    }
}

/// The deepest folder that holds everything but documents, and leaves the paths in the commands whole.
fn folder_of_all_code(versions: &Versions, setup: &RunSetup<'_>) -> Result<String, String> {
    let is_code = |entry: &Entry| !entry.is_document();
    let code = versions.iter().filter(|(_, all)| all.iter().any(|(_, entry)| is_code(entry)));
    let names: Vec<&String> = code.map(|(name, _)| name).collect();
    match (names.first(), versions.values().flatten().next()) {
        (Some(first), _) => {
            let folders = first.rmatch_indices('/').map(|(at, _)| &first[..=at]);
            let mut shared = folders.filter(|top| names.iter().all(|name| name.starts_with(top)));
            // A lone `src` is part of the project, not a folder that encloses it.
            let has_src = |top: &str| top.split('/').any(|part| part == "src");
            let top = shared.find(|top| !has_src(top) && !enclosing::hides_path(versions, top, setup));
            Ok(top.unwrap_or_default().to_owned())
        }
        (None, Some((_, document))) => Err(format!("there is no program, only documents such as {}", document.path)),
        (None, None) => Ok(String::new()),
    }
}

/// Keeps the newest file whose path ends in `given`, and drops each folder that has another of its name.
/// Returns its name, or `None` if there is no such file.
///
/// # Errors
/// Two files fit equally.
pub(super) fn single_out(versions: &mut Versions, given: &str) -> Result<Option<String>, String> {
    let all = versions.iter().flat_map(|(name, all)| all.iter().map(move |version| (name, version)));
    let mut fitting: Vec<_> =
        all.filter(|(name, (_, entry))| names_file(given, name) || names_file(given, &entry.path)).collect();
    let rank = |&(name, (attempt, _)): &(&String, &(super::UploadTime, Entry))| (Reverse(*attempt), depth(name));
    fitting.order_by_key(rank);
    let (name, version) = match fitting[..] {
        [] => return Ok(None),
        [one, other, ..] if rank(&one) == rank(&other) => {
            return Err(format!("either {} or {} could be the program", one.1.1.path, other.1.1.path));
        }
        [(name, version), ..] => (name.clone(), version.clone()),
    };
    let namesakes = versions.keys().filter(|other| **other != name && file_name(other) == file_name(&name));
    // For each, the highest folder that does not hold the chosen file, or else the namesake itself.
    let rival = |other: &String| {
        let mut folders = other.match_indices('/').map(|(at, _)| &other[..=at]);
        folders.find(|folder| !name.starts_with(folder)).unwrap_or(other).to_owned()
    };
    let rivals: Vec<String> = namesakes.map(rival).collect();
    versions.retain(|own, _| !rivals.iter().any(|it| own == it || (it.ends_with('/') && own.starts_with(it))));
    versions.insert(name.clone(), vec![version]);
    Ok(Some(name))
}
