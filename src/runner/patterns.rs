//! Words of a command that stand for several of the student's files, such as `**/*.c`.

use std::path::Path;

use glob::{MatchOptions, Pattern};
use walkdir::WalkDir;

use super::near_names::as_path;
use crate::assignment::SupportFile;
use crate::base::sorted_set;

/// Java expands the `*` in these options itself.
const CLASS_PATH: [&str; 3] = ["-cp", "-classpath", "--class-path"];

/// The word at `place`, if it is a pattern. The first word never is.
fn pattern_at(words: &[String], place: usize) -> Option<Pattern> {
    let word = as_path(&words[place]);
    let is_plain = place == 0 || word.contains([' ', '{']) || CLASS_PATH.contains(&words[place - 1].as_str());
    Pattern::new(word).ok().filter(|_| word.contains('*') && !is_plain)
}

pub(super) fn patterns(words: &[String]) -> impl Iterator<Item = Pattern> {
    (0..words.len()).filter_map(|place| pattern_at(words, place))
}

/// As in a shell, `*` stays within a folder and passes over hidden names.
pub(super) fn matches(pattern: &Pattern, name: &str) -> bool {
    let options =
        MatchOptions { require_literal_separator: true, require_literal_leading_dot: true, case_sensitive: true };
    pattern.matches_with(name, options)
}

/// `words`, with the files of `folder` and `added` in place of each pattern that matches any.
pub(super) fn expand(words: &[String], folder: &Path, added: &[SupportFile]) -> Vec<String> {
    let expanded = |(place, word): (usize, &String)| {
        let Some(pattern) = pattern_at(words, place) else { return vec![word.clone()] };
        let files = WalkDir::new(folder).into_iter().flatten().filter(|it| it.file_type().is_file());
        let paths = files.filter_map(|file| Some(file.path().strip_prefix(folder).ok()?.to_owned()));
        let paths = sorted_set(paths.chain(added.iter().map(|file| file.name.clone().into())));
        let names = paths.iter().filter_map(|path| path.to_str()).filter(|name| matches(&pattern, name));
        let names: Vec<String> = names.map(as_argument).collect();
        if names.is_empty() { vec![word.clone()] } else { names }
    };
    words.iter().enumerate().flat_map(expanded).collect()
}

/// A file's name, in a form that no tool takes for an option.
pub(super) fn as_argument(name: &str) -> String {
    format!("{}{name}", if name.starts_with(['-', '@']) { "./" } else { "" })
}
