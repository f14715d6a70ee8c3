//! The small levels that the suite runs on: each game's samples, shuffles of them, and every rule
//! setting that applies.

use std::path::Path;

use serde_json::{Value, json};

use crate::assignment::{Level, LevelFiles, files_under};
use crate::base::{ByteLimit, Random, Source};
use crate::games::GAMES;
use crate::games::puzzle::{Game, Settings, Symbol};

pub(super) const SHUFFLES_PER_SAMPLE: usize = 10;

/// Every game but the one whose bugs are planted, and the one whose levels need `grade lock`.
pub(super) fn games() -> impl Iterator<Item = &'static dyn Game> {
    GAMES.iter().copied().filter(|game| !["faulty", "rules"].contains(&game.name()))
}

pub(super) fn samples(game: &dyn Game) -> Vec<Source> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/levels").join(game.name());
    files_under(&folder).unwrap().iter().map(|path| Source::read(path, ByteLimit::LEVEL).unwrap()).collect()
}

pub(super) fn read(source: Source, settings: &Settings) -> Option<Level> {
    LevelFiles::default().read(source, None, settings).ok()?.levels.pop()
}

/// Levels under a course's own rules, each with the settings that it needs.
fn course_samples() -> Vec<(Source, Settings)> {
    let weighted = |weights: Value| Settings::of("weights", weights);
    let spare = Settings::of("spare_goals", true);
    let symbols = [("~".to_owned(), Symbol::Fragile), ("!".to_owned(), Symbol::PlayerOnFragile)];
    let fragile = Settings { symbols: symbols.into(), ..Settings::default() };
    let all = weighted(json!([0, 9])).over(&spare).over(&fragile);
    let samples = [
        ("weights.xsb", "######\n#@   #\n# $$ #\n#.  .#\n######", weighted(json!([30, 2]))),
        ("spare.xsb", "######\n#@  .#\n# $$ #\n#. . #\n######", spare),
        ("fragile.xsb", "######\n#!  ~#\n# $$ #\n#.~ .#\n######", fragile),
        ("all.xsb", "######\n#@~ .#\n# $$ #\n#. . #\n######", all),
        ("face.tiles", "4 1 2\n5 0 3", weighted(json!("face"))),
        ("heavy.tiles", "1 4\n0 2\n3 5", weighted(json!({"2": 30, "3": 1000}))),
    ];
    samples.map(|(name, text, settings)| (Source::new(name, text), settings)).into()
}

/// The samples and valid shuffles of them, under both metrics where a game has two.
pub(super) fn levels_with_settings() -> Vec<(Level, Settings)> {
    let mut random = Random::new(1);
    let mut levels: Vec<(Level, Settings)> = Vec::new();
    let plain = games().flat_map(samples).map(|sample| (sample, Settings::default()));
    for (sample, rules) in plain.chain(course_samples()) {
        let (mut text, before): (Vec<char>, usize) = (sample.text().chars().collect(), levels.len());
        assert!(read(sample.clone(), &rules).is_some(), "{}", sample.name());
        let mut shuffled = text.clone();
        for _ in 0..40 * SHUFFLES_PER_SAMPLE {
            for metric in ["moves", "pushes"] {
                let source = Source::new(sample.name(), &shuffled.iter().collect::<String>());
                let settings = Settings::of("metric", metric).over(&rules);
                let Some(level) = read(source, &settings) else { continue };
                text.clone_from(&shuffled);
                if levels.iter().all(|(other, _)| other.hash != level.hash) && level.puzzle.start().size().area() <= 36
                {
                    levels.push((level, settings));
                }
            }
            if levels.len() >= before + SHUFFLES_PER_SAMPLE {
                break;
            }
            shuffled.clone_from(&text);
            shuffled.swap(random.below(text.len()), random.below(text.len()));
        }
    }
    levels
}

pub(super) fn levels() -> Vec<Level> {
    levels_with_settings().into_iter().map(|(level, _)| level).collect()
}
