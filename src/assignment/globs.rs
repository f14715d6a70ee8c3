//! Globs for files that students hand in, as under `ignore` and a rubric's `file`.

use glob::{MatchOptions, Pattern};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::names::ANSWER_EXTENSIONS;
use crate::base::yaml;

/// One glob or several. Letter case does not matter.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(transparent)]
pub(crate) struct FileGlobs(#[serde(deserialize_with = "yaml::one_or_many")] Vec<Glob>);

impl FileGlobs {
    /// Adds the globs of `other`, but not one such as `*.txt`, which would take answers of any name away.
    pub(super) fn with_narrow(mut self, other: &Self) -> Self {
        let takes_answers =
            |glob: &Glob| ANSWER_EXTENSIONS.iter().any(|it| glob.patterns[0].matches(&format!("~.{it}")));
        self.0.extend(other.0.iter().filter(|glob| !takes_answers(glob)).cloned());
        self
    }

    pub(crate) fn written(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|glob| glob.written.as_str())
    }

    /// Whether a glob names this file, or a folder that holds it, at any depth. `path` uses `/`.
    pub(crate) fn matches(&self, path: &str) -> bool {
        if self.0.is_empty() {
            return false;
        }
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        let path = folded(path);
        self.0.iter().any(|glob| glob.patterns.iter().any(|pattern| pattern.matches_with(&path, options)))
    }
}

#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
struct Glob {
    written: String,
    /// For a file, and for what lies under a folder.
    #[serde(skip)]
    patterns: [Pattern; 2],
}

yaml::single_value!(Glob, |written| {
    let name = folded(written.trim()).replace('\\', "/");
    let name = name.trim_start_matches("./").trim_matches('/');
    let pattern = |text: String| Pattern::new(&text).map_err(|error| format!("not a glob: {}", error.msg));
    let patterns = [pattern(format!("**/{name}"))?, pattern(format!("**/{name}/**"))?];
    Ok(Self { written: written.to_owned(), patterns })
});

/// The glob crate folds the case of ASCII letters only.
fn folded(text: &str) -> String {
    text.to_lowercase().nfc().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Source;

    #[test]
    fn a_glob_names_a_file_or_a_folder_at_any_depth_in_any_case() {
        let ignored: FileGlobs = yaml::read(&Source::new("", "[report.pdf, '*.PNG', figs/, Résumé.*]")).unwrap();
        for path in ["Report.PDF", "hw1/report.pdf", "a/b/plot.png", "hw1/figs/a/b.svg", "RE\u{301}SUMÉ.doc"] {
            assert!(ignored.matches(path), "{path}");
        }
        for path in ["my-report.pdf", "png", "configs/a.txt"] {
            assert!(!ignored.matches(path), "{path}");
        }
    }
}
