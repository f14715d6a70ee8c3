//! A bug of ours spoils one result, and costs nobody marks.

use std::fs;

use crate::base::write_atomically;
use crate::{Options, grade_class};

#[test]
fn a_panic_in_one_solve_or_replay_leaves_that_result_undecided() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    for (name, text) in [
        ("hw.yaml", "levels: [replay.faulty, solve.faulty, sound.maze]"),
        ("replay.faulty", "simulator-bug\nS.E\n..."),
        ("solve.faulty", "solver-bug\nS.E"),
        ("sound.maze", "SE"),
        ("class/ada/plans.txt", "replay: rr\nsolve: rr\nsound: r"),
        ("class/bo/plans.txt", "replay: drru\nsolve: l\nsound: r"),
    ] {
        write_atomically(&path(name), text.as_bytes()).unwrap();
    }
    let options = Options { spec: Some(path("hw.yaml")), ..Options::default() };
    let grades = grade_class(path("class"), Some(&path("reports")), &options).unwrap();
    let verdicts = |student: usize| grades[student].results.iter().map(|result| result.verdict).collect::<Vec<_>>();
    assert_eq!(verdicts(0), ["optimal", "undecided", "optimal"]);
    assert_eq!(verdicts(1), ["undecided", "illegal", "optimal"]);
    assert!(grades.iter().all(|grade| grade.score.is_none()));
    assert!(fs::read_to_string(path("reports/hw/students/bo/report.txt")).unwrap().contains("a planted bug"));
}
