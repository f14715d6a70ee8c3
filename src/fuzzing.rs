//! What the targets in `fuzz/` call. It is compiled only by cargo-fuzz and for tests, and fails by panicking.

#![allow(clippy::unwrap_used, reason = "a fuzz target fails by panicking")]

use std::io::Write;
use std::sync::LazyLock;

use crate::assignment::Bounds;
use crate::assignment::Lock;
use crate::assignment::{Assignment, Level, LevelFiles, LoadedLevels, Spec};
use crate::base::{Source, steers, yaml};
use crate::commands::class::{SubmissionSource, take_in};
use crate::games::GAMES;
use crate::games::puzzle::Settings;
use crate::grading::matching::{Matcher, StudentFiles};
use crate::grading::{Attempt, Judge};
use crate::platforms::{Gradebook, Identities, Roster};
use crate::report::render::{self, Ink, Paint};

static COURSE: LazyLock<Assignment> = LazyLock::new(|| {
    let files = [
        ("level-1.xsb", "#######\n#@ $ .#\n#     #\n#######\n"),
        ("level-1-2.tiles", "1 2 3\n4 5 6\n0 7 8\n"),
        ("room.akari", "..1.\n#...\n..#.\n"),
        ("8.lup", "3\n3\n2 2 2\n"),
    ];
    let levels = files.into_iter().flat_map(|(name, text)| read(Source::new(name, text))).collect();
    Assignment::from_levels("hw".to_owned(), LoadedLevels { levels, warnings: Vec::new() }).unwrap()
});

fn read(source: Source) -> Vec<Level> {
    let shown = |reason| render::finding::message("error", Ink::Bad, reason, None, Paint::Plain);
    match LevelFiles::default().read(source, None, &Settings::default()) {
        Ok(reading) => reading.levels,
        Err(failure) => {
            failure.0.iter().for_each(|reason| assert_plain(&shown(reason)));
            Vec::new()
        }
    }
}

fn assert_plain(shown: &str) {
    assert!(!shown.contains(|c| c != '\n' && steers(c)), "{shown:?}");
}

/// Each game's level readers. A level that is handed on must read back as itself.
pub fn levels(bytes: &[u8]) {
    for game in GAMES {
        for level in read(Source::decode(format!("a.{}", game.extensions()[0]), bytes)).into_iter().take(3) {
            let copy = read(Source::new(level.file_name("copy"), &level.text));
            assert_eq!(Vec::from_iter(copy.iter().map(|copy| &copy.hash)), [&level.hash], "{:?}", level.text);
        }
    }
}

/// Each game's plan reader, then the verdict and its message.
pub fn plans(bytes: &[u8]) {
    let source = Source::decode("a.sol", bytes);
    for (task, level) in COURSE.tasks.iter().zip(COURSE.levels()) {
        let judge = Judge { task, level, bounds: &Bounds::Optimal(2), scoring: &COURSE.scoring };
        for finding in judge.judge(&Attempt::new(level, &source, source.whole())).findings {
            assert_plain(&render::finding::message(
                "",
                Ink::Bad,
                &finding.diagnostic,
                finding.scene.as_ref(),
                Paint::Plain,
            ));
        }
    }
}

/// A download, as lines of `name|contents`. Every file in it must be accounted for.
pub fn downloads(bytes: &[u8]) {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    let (text, mut files) = (String::from_utf8_lossy(bytes), 0);
    for (name, contents) in text.lines().filter_map(|line| line.split_once('|')) {
        let is_file = name.rsplit(['/', '\\']).next().is_some_and(|last| !["", "."].contains(&last));
        if archive.start_file(name, options).is_ok() {
            archive.write_all(contents.replace('|', "\n").as_bytes()).unwrap();
            files += usize::from(is_file);
        }
    }
    file.write_all(archive.finish().unwrap().get_ref()).unwrap();
    let Ok(intake) =
        take_in(&COURSE, &SubmissionSource { path: file.path().to_owned(), ..SubmissionSource::default() }, None)
    else {
        return;
    };
    let matcher = Matcher::of(&COURSE);
    let records = |uploads: Vec<_>| matcher.run(StudentFiles { uploads: &uploads, ..StudentFiles::default() }).files;
    let listed: usize = intake.submissions.iter().map(|submission| records(submission.unpacked()).len()).sum();
    assert!(listed + intake.strays.len() >= files, "{listed} + {} of {files}", intake.strays.len());
}

/// Lock files, specs, rosters and gradebooks.
pub fn records(bytes: &[u8]) {
    let source = Source::decode("a", bytes);
    if let Ok(lock) = Lock::parse(&source) {
        assert!(Lock::parse(&Source::new("copy", &lock.to_text())).is_ok());
    }
    if let Ok(spec) = yaml::read::<Spec>(&source) {
        yaml::read::<Spec>(&Source::new("copy", &yaml::write(&spec).unwrap())).unwrap();
    }
    if let Ok(roster) = Gradebook::parse("a", bytes).and_then(|book| Roster::of(&book)) {
        roster.find(
            &Vec::from_iter(roster.students.iter().map(|student| &student.person)),
            &Identities::default(),
            true,
        );
    }
}

#[test]
fn every_seed_passes_every_target() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    for folder in ["fuzz/seeds", "tests/levels"] {
        for path in crate::assignment::files_under(&root.join(folder)).map_err(drop).unwrap() {
            let bytes = std::fs::read(path).unwrap();
            [levels, plans, downloads, records].iter().for_each(|target| target(&bytes));
        }
    }
}
