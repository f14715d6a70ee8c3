//! Names, each with its place in the order in which they came.
//!
//! Looking them up is much of the work of reading a large graph. So a short name is its own key, and finding it
//! reads no text from elsewhere in memory.

use std::collections::HashMap;

use foldhash::fast::RandomState;

#[derive(Default)]
pub(super) struct NameIndex {
    pub(super) all: Vec<String>,
    short: HashMap<[u8; 12], u32, RandomState>,
    long: HashMap<String, u32, RandomState>,
}

/// No text has the byte that fills the key, so two names never share one.
fn short_key(name: &str) -> Option<[u8; 12]> {
    let mut key = [0xff; 12];
    key.get_mut(..name.len())?.copy_from_slice(name.as_bytes());
    Some(key)
}

impl NameIndex {
    pub(super) fn find(&self, name: &str) -> Option<u32> {
        short_key(name).map_or_else(|| self.long.get(name), |key| self.short.get(&key)).copied()
    }

    /// The place of `name`, which is added if it is new.
    pub(super) fn add(&mut self, name: &str) -> u32 {
        self.find(name).unwrap_or_else(|| {
            let place = self.all.len() as u32;
            match short_key(name) {
                Some(key) => self.short.insert(key, place),
                None => self.long.insert(name.to_owned(), place),
            };
            self.all.push(name.to_owned());
            place
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_start_alike_have_places_of_their_own() {
        let all = ["", "a", "a\0", "twelve-bytes", "twelve-bytes!", "twelve-bytes!!", "\u{ff}"];
        let mut names = NameIndex::default();
        for _ in 0..2 {
            assert_eq!(all.map(|name| names.add(name)), [0, 1, 2, 3, 4, 5, 6]);
        }
        assert_eq!((names.find("twelve-byte"), names.find("twelve-bytes!")), (None, Some(4)));
    }
}
