//! The sample course, as people read it.

use insta::assert_snapshot;

use crate::support::{Finished, Scratch, column};

fn sample() -> Scratch {
    let scratch = Scratch::new();
    ["specs", "levels", "submissions"].into_iter().for_each(|folder| scratch.copy(folder));
    scratch
}

#[test]
fn the_table_the_reports_and_the_diffs() {
    let scratch = sample();
    assert_snapshot!("table", scratch.grade("submissions/").exits(0).stdout);
    assert_snapshot!("grades", scratch.read("reports/tiles/grades.csv"));
    assert_snapshot!("sokoban_report", scratch.read("reports/sokoban/students/cy-sample/report.txt"));
    assert_snapshot!("akari_report", scratch.read("reports/akari/students/bo-sample/report.txt"));
    assert_snapshot!("tiles_diff", scratch.read("reports/tiles/students/bo-sample/eight.diff"));
    assert_snapshot!("akari_diff", scratch.read("reports/akari/students/bo-sample/gallery.diff"));
    let diffs = scratch.files("reports").into_iter().filter(|name| name.ends_with(".diff"));
    assert!(diffs.clone().count() > 10 && diffs.into_iter().all(|name| !name.contains("ada-sample")));
}

#[test]
fn the_students_get_every_verdict_between_them() {
    let class = sample().grade("submissions --no-reports --format json").exits(0).json();
    let submissions =
        class["assignments"].as_array().unwrap().iter().flat_map(|own| own["submissions"].as_array().unwrap());
    let verdicts: std::collections::BTreeSet<String> =
        submissions.flat_map(|own| column(&own["results"], "verdict")).collect();
    let expected = "false-claim illegal incomplete malformed missing optimal suboptimal too-long true-claim";
    assert_eq!(Vec::from_iter(verdicts).join(" "), expected);
}

#[test]
fn the_worked_examples_of_the_course_documents() {
    let solved = sample().grade("solve eight fifteen lightcross --format json").exits(0).json();
    assert_eq!(column(&solved["levels"], "cost"), ["5", "21", "5"]);
    assert_eq!(solved["levels"][0]["plan"], "uuldr");
}

#[test]
fn check_reads_like_a_compiler() {
    let checked = sample().grade("check submissions/sokoban/di-sample/porch.sol submissions/tiles/cy-sample/eight.sol submissions/tiles/di-sample/answers.txt");
    assert_snapshot!("check", checked.exits(1).stdout);
}

#[test]
fn reports_are_the_same_bytes_whatever_the_cores_cache_lock_locale_or_zone() {
    let scratch = sample();
    let reports = |out: &str, flags: &str, environment: &[(&str, &str)]| {
        Finished::of(scratch.command(&format!("submissions --out {out} {flags}")).envs(environment.iter().copied()))
            .exits(0);
        scratch.files(out).into_iter().map(|name| (scratch.read(&format!("{out}/{name}")), name)).collect::<Vec<_>>()
    };
    let cold = reports("cold", "--jobs 1", &[]);
    assert!(cold == reports("warm", "--jobs 3", &[("TZ", "Asia/Kolkata"), ("LC_ALL", "tr_TR.UTF-8")]));
    scratch.grade("lock specs/akari.yaml specs/sokoban.yaml specs/tiles.yaml").exits(0);
    assert!(cold == reports("locked", "--locked --color always", &[("GRADE_CACHE_DIR", "specs/akari.yaml/none")]));
}
