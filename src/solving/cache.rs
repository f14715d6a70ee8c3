//! What searches found, kept by level content. Losing or damaging it only costs time.
//!
//! Each entry is a file of its own, written in one step and sealed with a checksum, so writers need
//! no lock and a bad entry is simply a miss.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use etcetera::BaseStrategy;

use crate::assignment::Level;
use crate::base::{ByteLimit, Stop, UNFINISHED_PREFIX, write_atomically};
use crate::games::puzzle::{SearchResult, Step};

/// Raise this whenever a solver's bounds or pruning change. Cached results of other revisions are
/// dropped, and `grade lock` proves their levels again.
pub(crate) const SOLVER_REVISION: u32 = 3;

const OPTIMA: &str = "optima";
const TABLES: &str = "tables";

#[derive(Clone, Debug, Default)]
pub(crate) struct Cache {
    folder: Option<PathBuf>,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct CacheEntry {
    pub(super) outcome: SearchResult<Step>,
    /// Set if the search gave up.
    pub(super) gave_up: Option<GaveUp>,
}

/// The limits under which a search gave up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct GaveUp {
    pub(super) stop: Stop,
    pub(super) time: Duration,
    pub(super) memory_bytes: usize,
}

impl GaveUp {
    /// Whether a search under these limits would only give up again.
    pub(super) fn covers(self, time: Duration, memory_bytes: usize) -> bool {
        memory_bytes <= self.memory_bytes && (time <= self.time || self.stop == Stop::Memory)
    }
}

#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub(crate) struct Usage {
    pub(crate) files: u64,
    pub(crate) bytes: u64,
}

impl Cache {
    /// `$GRADE_CACHE_DIR`, else `grade` in the user's cache folder.
    pub(crate) fn of_user() -> Self {
        let chosen = std::env::var_os("GRADE_CACHE_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from);
        Self::at(chosen.or_else(|| Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("grade"))))
    }

    /// With `None`, nothing is kept.
    pub(crate) fn at(folder: Option<PathBuf>) -> Self {
        Self { folder }
    }

    pub(crate) fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    pub(super) fn table_folder(&self) -> Option<PathBuf> {
        Some(self.folder()?.join(TABLES))
    }

    /// What the optima and the tables take.
    pub(crate) fn usage(&self) -> [Usage; 2] {
        [OPTIMA, TABLES].map(|part| {
            let sizes: Vec<u64> = self.files(part).filter_map(|file| Some(file.metadata().ok()?.len())).collect();
            Usage { files: sizes.len() as u64, bytes: sizes.iter().sum() }
        })
    }

    /// Removes the entries and the tables. Any other file stays.
    pub(crate) fn clear(&self) -> Result<(), (PathBuf, io::Error)> {
        for path in self.files(OPTIMA).chain(self.files(TABLES)).map(|file| file.path()) {
            match fs::remove_file(&path) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err((path, error)),
                _ => {}
            }
        }
        Ok(())
    }

    fn files(&self, part: &str) -> impl Iterator<Item = fs::DirEntry> {
        let entries = self.folder().and_then(|folder| fs::read_dir(folder.join(part)).ok());
        entries.into_iter().flatten().flatten().filter(move |entry| {
            let name = entry.file_name().to_string_lossy().into_owned();
            let is_ours = match part {
                OPTIMA => name.len() == 32 && name.bytes().all(|byte| byte.is_ascii_hexdigit()),
                _ => name.ends_with(".table"),
            };
            (is_ours || name.starts_with(UNFINISHED_PREFIX)) && entry.file_type().is_ok_and(|kind| kind.is_file())
        })
    }

    pub(super) fn load(&self, level: &Level) -> Option<CacheEntry> {
        let hash = &level.hash;
        let path = self.folder()?.join(OPTIMA).join(hash);
        let bytes = ByteLimit::PLAN.read_file(Some(&path).filter(|path| path.is_file())?).ok()?;
        let (seal, body) = std::str::from_utf8(&bytes).ok()?.split_once('\n')?;
        decode(level, Some(body).filter(|body| seal == seal_of(hash, body))?)
    }

    pub(super) fn store(&self, level: &Level, entry: &CacheEntry) {
        let hash = &level.hash;
        if let (Some(folder), Some(body)) = (self.folder(), encode(level, entry)) {
            let sealed = format!("{}\n{body}", seal_of(hash, &body));
            // A cache that cannot be written only costs the next run its time.
            let _ = write_atomically(&folder.join(OPTIMA).join(hash), sealed.as_bytes());
        }
    }
}

/// No entry of another release, or of other solvers, is trusted.
fn seal_of(hash: &str, body: &str) -> String {
    blake3::Hasher::new()
        .update(format!("grade {} solver {SOLVER_REVISION}", env!("CARGO_PKG_VERSION")).as_bytes())
        .update(hash.as_bytes())
        .update(body.as_bytes())
        .finalize()
        .to_string()
}

const STOPS: [Stop; 3] = [Stop::Time, Stop::Memory, Stop::Nodes];

/// A line of figures, then the plan if there is one. That is in the game's standard notation,
/// because courses with different conventions share an entry.
fn encode(level: &Level, entry: &CacheEntry) -> Option<String> {
    let (mut text, plan) = match (&entry.outcome, entry.gave_up) {
        (SearchResult::Unsolvable, _) => ("unsolvable".to_owned(), None),
        (SearchResult::Optimal { cost, plan }, _)
        | (SearchResult::Open { lower_bound: cost, plan: Some(plan), .. }, None) => {
            (format!("optimal {cost}"), Some(plan))
        }
        (SearchResult::Open { lower_bound, plan, .. }, gave_up) => {
            let GaveUp { stop, time, memory_bytes } = gave_up?;
            let stop = STOPS.iter().position(|&other| other == stop)?;
            (format!("open {lower_bound} {stop} {} {memory_bytes}", time.as_micros()), plan.as_ref())
        }
    };
    text.extend(plan.map(|plan| format!("\n{}", level.puzzle.action_set().write_codes(plan))));
    Some(text)
}

fn decode(level: &Level, text: &str) -> Option<CacheEntry> {
    let (figures, plan) = text.split_once('\n').map_or((text, None), |(figures, plan)| (figures, Some(plan)));
    let plan = plan.map_or(Some(None), |codes| level.puzzle.action_set().read_codes(codes).map(Some))?;
    let (kind, numbers) = figures.split_once(' ').unwrap_or((figures, ""));
    let numbers: Vec<u64> = numbers.split_whitespace().map(|number| number.parse().ok()).collect::<Option<_>>()?;
    match (kind, &numbers[..]) {
        ("unsolvable", []) => Some(CacheEntry { outcome: SearchResult::Unsolvable, gave_up: None }),
        ("optimal", &[cost]) => {
            Some(CacheEntry { outcome: SearchResult::Optimal { cost, plan: plan? }, gave_up: None })
        }
        ("open", &[lower_bound, stop, micros, memory_bytes]) => {
            let stop = *STOPS.get(stop as usize)?;
            let gave_up = GaveUp { stop, time: Duration::from_micros(micros), memory_bytes: memory_bytes as usize };
            Some(CacheEntry { outcome: SearchResult::Open { lower_bound, plan, stop }, gave_up: Some(gave_up) })
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assignment::LevelFiles;
    use crate::base::Source;
    use crate::games::puzzle::Settings;

    fn level(name: &str, text: &str, settings: &Settings) -> Level {
        LevelFiles::default().read(Source::new(name, text), None, settings).unwrap().levels.remove(0)
    }

    #[test]
    fn entries_come_back_whole_and_any_damage_is_a_miss() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::at(Some(folder.path().to_owned()));
        let gave_up = GaveUp { stop: Stop::Memory, time: Duration::from_millis(1500), memory_bytes: 1 << 20 };
        let open = |plan| CacheEntry {
            outcome: SearchResult::Open { lower_bound: 1, plan, stop: gave_up.stop },
            gave_up: Some(gave_up),
        };
        let room = level("a.akari", "..\n..", &Settings::default());
        let bulbs = open(Some(room.puzzle.action_set().read_codes("0,1 1,0").unwrap()));
        cache.store(&room, &bulbs);
        assert_eq!(cache.load(&room), Some(bulbs));
        let [blank, tile] =
            ["blank", "tile"].map(|whose| level("a.tiles", "1 2\n0 3", &Settings::of("directions", whose)));
        for entry in [
            CacheEntry { outcome: SearchResult::Unsolvable, gave_up: None },
            CacheEntry { outcome: SearchResult::Optimal { cost: 0, plan: Vec::new() }, gave_up: None },
            open(None),
            open(Some(blank.puzzle.action_set().read_codes("U D L R").unwrap())),
        ] {
            cache.store(&tile, &entry);
            assert_eq!(cache.load(&blank), Some(entry));
        }
        let path = |name| folder.path().join(OPTIMA).join(name);
        let bytes = fs::read(path(&blank.hash)).unwrap();
        fs::write(path(&room.hash), &bytes).unwrap();
        assert_eq!(cache.load(&room), None, "another level's entry");
        for at in 0..bytes.len() {
            let mut flipped = bytes.clone();
            flipped[at] ^= 1;
            for damaged in [&flipped[..], &bytes[..at]] {
                fs::write(path(&blank.hash), damaged).unwrap();
                assert_eq!(cache.load(&blank), None);
            }
        }
    }
}
