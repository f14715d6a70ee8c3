//! Finding a program that was handed in under another name than the spec's.

use std::collections::BTreeMap;

use crate::assignment::{Program, RunSetup};
use crate::base::{Sorting, is_source, listed, sorted_set};

/// A word of a command as a path in the student's folder.
pub(super) fn as_path(word: &str) -> &str {
    word.trim_start_matches("{folder}/").trim_start_matches("./")
}

/// Whether the first word of a command names a file in the student's folder.
pub(super) fn is_students(word: &str) -> bool {
    word.starts_with(Program::FOLDER) || (word.contains('/') && !word.starts_with('/'))
}

/// The files that the spec expects from the student.
pub(super) fn expected<'a>(setup: &RunSetup<'a>) -> Vec<&'a str> {
    let is_expected = |&(place, word): &(usize, &String)| match place {
        0 => is_students(word) && (setup.program.build.is_empty() || is_source(word)),
        _ => is_source(word) && !word.starts_with(['-', '/']) && !as_path(word).contains([' ', '*', '{']),
    };
    let words = setup.commands.iter().flat_map(|words| words.iter().enumerate().filter(is_expected));
    let names = words.map(|(_, word)| as_path(word)).filter(|name| !setup.some_part_supplies(name));
    let names = names.chain(setup.program.python.as_deref());
    sorted_set(names.filter(|name| !setup.supplies(name)))
}

/// From the nearest to the furthest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    Same,
    /// `search.ipynb` for `search.py`, or the other way round.
    OtherFormat,
    /// `Search.py`, `search (1).py`, `search.py.txt`.
    Copy,
    /// `ada_search.py`, `serach.py`.
    Similar,
}

/// How near the path `own` is to `wanted`. The harness takes a module as a notebook too.
pub(super) fn likeness(own: &str, wanted: &str, is_module: bool) -> Option<Likeness> {
    if own == wanted {
        return Some(Likeness::Same);
    }
    let split = |path: &str| {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let (stem, extensions) = name.split_once('.').unwrap_or((name, ""));
        [folder, stem, extensions].map(str::to_lowercase)
    };
    let ([folder, stem, extensions], [wanted_folder, wanted_stem, wanted_extension]) = (split(own), split(wanted));
    let is_right =
        |extension: &str| extension == wanted_extension || (is_module && matches!(extension, "py" | "ipynb"));
    let last = extensions.strip_suffix(".txt").unwrap_or(&extensions).rsplit('.').next().unwrap_or_default();
    if folder != wanted_folder || !is_right(last) {
        return None;
    }
    let words: Vec<&str> = stem.split(|c: char| !c.is_alphanumeric()).collect();
    let unmarked = stem.strip_prefix("copy of ").unwrap_or(&stem).strip_prefix(&wanted_stem);
    let is_copy_mark = |mark: &str| {
        let rest = mark.replace("copy", "");
        mark.starts_with([' ', '(']) && rest.chars().all(|c| c.is_ascii_digit() || " ()-".contains(c))
    };
    if own.rsplit_once('.').map(|it| it.0) == wanted.rsplit_once('.').map(|it| it.0) && extensions != wanted_extension {
        Some(Likeness::OtherFormat)
    } else if unmarked.is_some_and(|mark| mark.is_empty() || is_copy_mark(mark)) {
        Some(Likeness::Copy)
    } else {
        let has_stem = stem.match_indices(&wanted_stem).any(|(at, _)| {
            !stem[..at].ends_with(char::is_alphabetic)
                && !stem[at + wanted_stem.len()..].starts_with(char::is_alphabetic)
        });
        let is_typo = wanted_stem.len() > 4 && strsim::damerau_levenshtein(&stem, &wanted_stem) == 1;
        ((has_stem || is_typo) && !words.iter().any(|word| matches!(*word, "test" | "tests")))
            .then_some(Likeness::Similar)
    }
}

/// What there is to say about one expected file.
pub(super) struct NameNote {
    pub(super) warning: Option<String>,
    /// Why a run that fails may not be the student's fault.
    pub(super) doubt: Option<String>,
}

/// Copies each expected file that is there under a near name to its proper name.
pub(super) fn resolve(files: &mut BTreeMap<String, Vec<u8>>, setup: &RunSetup<'_>) -> BTreeMap<String, NameNote> {
    let expected = expected(setup);
    let mut notes = BTreeMap::new();
    for &wanted in &expected {
        let is_module = setup.program.python.as_deref() == Some(wanted);
        let is_another = |name: &str| expected.contains(&name) || setup.some_part_supplies(name);
        let is_free = |name: &&String| !setup.supplies(name) && (*name == wanted || !is_another(name));
        let sources: Vec<&String> = files.keys().filter(is_free).filter(|name| is_source(name)).collect();
        let near = files.keys().filter(is_free).filter_map(|name| Some((likeness(name, wanted, is_module)?, name)));
        // Beside other sources, a merely similar name may be a helper.
        let mut near: Vec<_> =
            near.filter(|&(likeness, _)| likeness < Likeness::Similar || sources.len() <= 1).collect();
        near.order();
        let Some(&(best, chosen)) = near.first() else {
            let others = if sources.is_empty() && is_module { files.keys().collect() } else { sources };
            let doubt = (!others.is_empty()).then(|| format!("the program may be in {}", listed(others, 5)));
            notes.insert(wanted.to_owned(), NameNote { warning: None, doubt });
            continue;
        };
        let rival = near.iter().find(|&&(likeness, name)| likeness < Likeness::Similar && files[name] != files[chosen]);
        if let Some((_, rival)) = rival.filter(|(likeness, _)| *likeness == best) {
            let doubt = Some(format!("either {chosen} or {rival} could be {wanted}"));
            notes.insert(wanted.to_owned(), NameNote { warning: None, doubt });
            continue;
        }
        let renamed = (best >= Likeness::Copy).then(|| format!("there is no {wanted}, so {chosen} was run"));
        let passed_over = rival.map(|(_, rival)| format!("{chosen} was run, and not {rival}"));
        let doubt = rival.map(|(_, rival)| format!("{rival} was handed in too"));
        notes.insert(wanted.to_owned(), NameNote { warning: passed_over.or(renamed), doubt });
        files.insert(proper_name(chosen, wanted, is_module), files[chosen].clone());
    }
    notes
}

/// The name under which `chosen` is run as `wanted`. A module keeps its format.
pub(super) fn proper_name(chosen: &str, wanted: &str, is_module: bool) -> String {
    match wanted.rsplit_once('.').filter(|_| is_module) {
        Some((stem, _)) if chosen.to_lowercase().contains(".ipynb") => format!("{stem}.ipynb"),
        Some((stem, _)) => format!("{stem}.py"),
        None => wanted.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_ranked_by_how_surely_they_are_the_program() {
        for (likeness_of_all, names) in [
            (Some(Likeness::OtherFormat), &["search.ipynb"][..]),
            (Some(Likeness::Copy), &["Search.py", "search.PY", "search (1).py", "search(2).ipynb", "search copy 2.py"]),
            (Some(Likeness::Copy), &["search - Copy.py", "Copy of search.ipynb", "search.py.txt", "search.py.py"]),
            (Some(Likeness::Similar), &["ada_search.py", "search-1.py", "search2.py", "serach.py"]),
            (None, &["searchAgents.py", "research.py", "test_search.py", "search.pyc", "search.txt", "old/search.py"]),
        ] {
            names.iter().for_each(|name| assert_eq!(likeness(name, "search.py", true), likeness_of_all, "{name}"));
        }
        assert_eq!(likeness("solve.ipynb", "solve.py", false), None);
    }
}
