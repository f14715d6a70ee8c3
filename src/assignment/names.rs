//! Which level a file's name means.
//!
//! Names are compared as words and numbers, so case, separators and leading zeros do not matter:
//! `Level_8` is `level-08`, but `1-2` is not `12`.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use crate::games;

pub(super) const ANSWER_EXTENSIONS: [&str; 4] = ["sol", "txt", "out", "lurd"];

/// How well a name fits a level's id, the best last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Closeness {
    /// It starts with the id.
    Prefix,
    /// It is the id in another spelling.
    Equal,
    Identical,
}

/// The file that students are told to save a task's answer in.
pub(crate) fn answer_name(task_id: &str) -> String {
    format!("{}.sol", crate::base::safe_name(task_id))
}

/// A file name without its extensions and whether one was `.sol`, or `None` if it is no answer's.
pub(crate) fn answer_stem(file_name: &str) -> Option<(&str, bool)> {
    let is_answer = |extension: &str| ANSWER_EXTENSIONS.iter().any(|own| own.eq_ignore_ascii_case(extension));
    match file_name.rsplit_once('.') {
        // `level-1.2` has a number, not an extension.
        Some((_, last)) if !is_answer(last) && !last.starts_with(|c: char| c.is_ascii_digit()) => {
            return None;
        }
        Some((_, "7z")) => return None,
        _ => {}
    }
    let (mut stem, mut is_sol) = (file_name, false);
    while let Some((shorter, extension)) = stem.rsplit_once('.')
        && (is_answer(extension) || games::with_extension(extension).is_some())
    {
        is_sol |= extension.eq_ignore_ascii_case("sol");
        stem = shorter;
    }
    Some((stem, is_sol))
}

/// A list of level ids, none of which is another's in a different spelling.
#[derive(Debug, Default)]
pub(crate) struct Names {
    ids: Vec<String>,
    by_key: HashMap<String, usize>,
}

impl Names {
    /// # Errors
    /// The place of the id that this one collides with.
    pub(crate) fn add(&mut self, id: &str) -> Result<(), usize> {
        let first = *self.by_key.entry(key(id).0).or_insert(self.ids.len());
        self.ids.push(id.to_owned());
        if first + 1 == self.ids.len() { Ok(()) } else { Err(first) }
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = &str> {
        self.ids.iter().map(String::as_str)
    }

    /// The place of the id that equals `name`.
    pub(crate) fn exact(&self, name: &str) -> Option<usize> {
        self.by_key.get(&key(name).0).copied()
    }

    /// The place of the id that equals `stem`, else of the longest that it starts with.
    pub(crate) fn find(&self, stem: &str) -> Option<(usize, Closeness)> {
        let (key, breaks) = key(stem);
        if let Some(&place) = self.by_key.get(&key) {
            return Some((place, if self.ids[place] == stem { Closeness::Identical } else { Closeness::Equal }));
        }
        breaks.iter().rev().find_map(|&end| self.by_key.get(&key[..end])).map(|&place| (place, Closeness::Prefix))
    }
}

/// The words and numbers of a name with single spaces between, and where it had real separators.
fn key(name: &str) -> (String, Vec<usize>) {
    let (mut key, mut breaks) = (String::with_capacity(name.len() + 2), Vec::new());
    let mut last: Option<char> = None;
    let mut take = |c: char| {
        let previous = std::mem::replace(&mut last, c.is_alphanumeric().then_some(c));
        match previous {
            Some(_) if !c.is_alphanumeric() => return breaks.push(key.len()),
            None if !c.is_alphanumeric() => return,
            Some(before) if before.is_ascii_digit() == c.is_ascii_digit() => {
                if key == "0" || key.ends_with(" 0") {
                    key.pop();
                }
            }
            _ if key.is_empty() => {}
            _ => key.push(' '),
        }
        key.extend(c.to_lowercase());
    };
    if name.is_ascii() {
        name.chars().for_each(&mut take)
    } else {
        name.nfc().for_each(&mut take)
    }
    (key, breaks)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_find_their_levels() {
        let mut names = Names::default();
        for id in ["level-1", "level-08", "level-1-2", "12", "café", "level-100"] {
            names.add(id).unwrap();
        }
        let find = |file| Some(names.ids[names.find(answer_stem(file)?.0)?.0].as_str());
        for (file, level) in [
            ("Level_8.SOL.txt", Some("level-08")),
            ("level8", Some("level-08")),
            ("level-08.brd.sol", Some("level-08")),
            ("level-08_bfs.sol", Some("level-08")),
            ("level-1-2 (final).out", Some("level-1-2")),
            ("level-1-3.sol", Some("level-1")),
            ("level-0100.sol", Some("level-100")),
            ("CAFE\u{301}.lurd", Some("café")),
            ("level-10.sol", None),
            ("level-1b.sol", None),
            ("1-2.sol", None),
            ("level-1.py", None),
            ("level-08.brd", None),
        ] {
            assert_eq!(find(file), level, "{file}");
        }
        assert_eq!(names.add("Level 001"), Err(0));
    }
}
