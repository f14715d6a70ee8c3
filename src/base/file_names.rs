//! File names that are safe on every system.

use std::collections::HashMap;

use crate::base::text;

const SOURCES: [&str; 26] = [
    "c", "cc", "clj", "cpp", "cs", "cxx", "go", "h", "hpp", "hs", "ipynb", "java", "jl", "js", "kt", "lisp", "lsp",
    "m", "ml", "pl", "py", "r", "rb", "rs", "scala", "sh",
];

/// The last part of a path that uses `/`.
pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or_default()
}

/// Whether it is named like a file of source code.
pub(crate) fn is_source(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| SOURCES.iter().any(|own| own.eq_ignore_ascii_case(extension)))
}

/// `name` if every system takes it as a plain file name, else a likeness of it that ends in its hash.
pub(crate) fn safe_name(name: &str) -> String {
    const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];
    let is_plain = |c: char| !text::steers(c) && !r#"/\:*?"<>|"#.contains(c);
    let stem = name.split('.').next().unwrap_or_default().to_lowercase();
    let is_device = stem.len() <= 4 && DEVICES.contains(&stem.trim_end_matches(|c: char| c.is_ascii_digit()));
    let has_plain_ends = !name.starts_with(['.', ' ']) && !name.ends_with(['.', ' ']);
    if (1..=120).contains(&name.len()) && name.chars().all(is_plain) && has_plain_ends && !is_device {
        return name.to_owned();
    }
    hashed_name(name)
}

/// A [`safe_name`] for each of some distinct names, distinct even where letter case is ignored.
pub(crate) fn safe_names(names: &[&str]) -> Vec<String> {
    let mut uses: HashMap<String, usize> = HashMap::new();
    for name in names {
        *uses.entry(name.to_lowercase()).or_default() += 1;
    }
    let name = |name: &&str| {
        if uses[&name.to_lowercase()] > 1 { hashed_name(name) } else { safe_name(name) }
    };
    names.iter().map(name).collect()
}

fn hashed_name(name: &str) -> String {
    let likeness: String = name.chars().take(40).map(|c| if c.is_alphanumeric() { c } else { '_' }).collect();
    format!("{likeness}-{}", &blake3::hash(name.as_bytes()).to_hex()[..8])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_leaves_its_folder_or_meets_another() {
        assert_eq!(safe_names(&["Zoë O'Neil", "4101"]), ["Zoë O'Neil", "4101"]);
        let names = safe_names(&["..", "../x", "a/b", "a_b", "", "NUL", "com1.txt", "Ada", "ada"]);
        let distinct: std::collections::HashSet<_> = names.iter().map(|name| name.to_lowercase()).collect();
        assert_eq!(distinct.len(), names.len());
        assert!(names.iter().all(|name| !name.contains(['.', '/']) && name != "NUL"), "{names:?}");
    }
}
