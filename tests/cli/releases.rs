//! What users stored with an earlier release still opens. Run records have their test in `run_records`.

use serde_json::json;

use crate::support::{Class, Finished, Scratch};

const COURSE: &str = "tests/fixtures/release-1/course";
const GRADE: &str = "class class --spec hw.yaml --roster roster.csv --locked --time-limit 0.01 --format json";

fn in_course(scratch: &Scratch, arguments: &str) -> Finished {
    Finished::of(scratch.command(arguments).current_dir(scratch.path(COURSE)))
}

fn stored() -> Scratch {
    let scratch = Scratch::new();
    scratch.copy(COURSE);
    scratch
}

#[test]
fn the_first_releases_spec_lock_and_overrides_give_the_same_grades() {
    let scratch = stored();
    // That release settled what is now open: a plan that solves another level than its own, and a malformed answer.
    let open = Class(in_course(&scratch, &format!("{GRADE} --out new")).exits(3).json()["assignments"][0].take());
    assert_eq!(open.concerns()[1..], ["unmatched-file bo", "undecided cy"]);
    let accepted =
        "accepted: [{student: bo, kind: unmatched-file, reason: seen}, {student: cy, kind: undecided, reason: seen}]";
    let overrides = format!("{COURSE}/hw.overrides.yaml");
    scratch.write(&overrides, scratch.read(&overrides) + accepted);
    let class = Class(in_course(&scratch, &format!("{GRADE} --out new")).exits(0).json()["assignments"][0].take());
    assert_eq!(class.all("submissions", "score"), ["70.0", "5.0", "5.0", "5.0", "null", "25.0"]);
    assert_eq!(class.verdicts("bo"), "suboptimal incomplete suboptimal incomplete false-claim missing missing");
    let moved = in_course(&scratch, "changes reports/hw/report.json new/hw/report.json --format json");
    assert_eq!(moved.exits(0).json()["changes"], json!([]));
}

#[test]
fn the_first_releases_report_still_exports_and_remembers_manual_scores() {
    let scratch = stored();
    scratch.write(&format!("{COURSE}/book.csv"), "Username,HW [Total Pts: 80 Score] |1\nbo,\nfay,\n");
    in_course(&scratch, "export reports/hw/report.json --into book.csv --column HW --out upload.csv").exits(3);
    assert!(scratch.read(&format!("{COURSE}/upload.csv")).replace(['"', '\r'], "").ends_with("bo,5\nfay,25\n"));

    scratch.write(&format!("{COURSE}/class/HW_bo_attempt_2026-03-05-10-00-00_room.sol"), "(2,1)");
    let class = Class(in_course(&scratch, GRADE).json()["assignments"][0].take());
    assert!(class.concerns().contains(&"override-changed bo".to_owned()), "{:?}", class.concerns());
}

#[test]
fn the_second_releases_spec_lock_overrides_and_report_still_work() {
    const COURSE: &str = "tests/fixtures/release-2/course";
    let scratch = Scratch::new();
    scratch.copy(COURSE);
    let grade = |arguments: &str| Finished::of(scratch.command(arguments).current_dir(scratch.path(COURSE)));
    let graded = grade("class class --spec hw.yaml --locked --time-limit 0.01 --out new --format json");
    let class = Class(graded.exits(3).json()["assignments"][0].take());
    assert_eq!(class.all("submissions", "score"), ["30.0", "15.05", "0.0", "null"]);
    let moved = grade("changes reports/hw/report.json new/hw/report.json --format json");
    assert_eq!(moved.exits(0).json()["changes"], json!([]));
    assert!(grade("review reports/hw").exits(3).stdout.contains("work.pdf is a document"));
}

#[test]
fn the_second_releases_runs_keep_their_checks() {
    let (scratch, folder) = (Scratch::new(), "tests/fixtures/release-2/runs");
    scratch.copy(folder);
    let table = scratch.grade(&format!("class {folder}/out --spec {folder}/hw.yaml --locked")).exits(0).stdout;
    let row = table.lines().find(|line| line.starts_with("ada")).unwrap();
    assert_eq!(row.split_whitespace().collect::<Vec<_>>(), ["ada", "15", "5", "order", "0", "10"]);
}

#[test]
fn the_third_releases_spec_lock_states_marks_and_report_still_work() {
    const COURSE: &str = "tests/fixtures/release-3/course";
    let scratch = Scratch::new();
    scratch.copy(COURSE);
    let grade = |arguments: &str| Finished::of(scratch.command(arguments).current_dir(scratch.path(COURSE)));
    let graded = grade("class class --spec hw.yaml --locked --out new --format json");
    let class = Class(graded.exits(3).json()["assignments"][0].take());
    assert_eq!(class.all("submissions", "score"), ["59.5", "26.67", "null"]);
    assert_eq!(class.concerns(), ["unmarked cy"]);
    let moved = grade("changes reports/hw/report.json new/hw/report.json --format json");
    assert_eq!(moved.exits(0).json()["changes"], json!([]));
    assert!(grade("review reports/hw").exits(3).stdout.contains("report.pdf"));
}

#[test]
fn the_third_releases_runs_keep_their_trials_models_and_tests() {
    let (scratch, folder) = (Scratch::new(), "tests/fixtures/release-3/runs");
    scratch.copy(folder);
    let graded = scratch.grade(&format!("class {folder}/out --spec {folder}/hw.yaml --locked --format json"));
    let class = Class(graded.exits(0).json()["assignments"][0].take());
    assert_eq!(class.all("submissions", "score"), ["36.0", "7.0"]);
    assert_eq!(class.verdicts("bo"), "wrong-order wrong-order passed wrong-model failed");
}
