//! From a platform's download of programs, through the records of `grade run`, to marks.

use crate::support::{Class, Scratch};

#[test]
fn the_records_of_the_first_release_are_still_read() {
    let scratch = Scratch::new();
    scratch.copy("tests/fixtures/release-1/runs");
    let grade = || {
        let folder = "tests/fixtures/release-1/runs";
        scratch.grade(&format!("class {folder}/out --spec {folder}/hw.yaml --format json"))
    };
    let class = Class(grade().exits(3).json()["assignments"][0].take());
    assert_eq!(class.0["layout"], "blackboard");
    let verdicts = ["ada", "bo", "cy"].map(|student| class.verdicts(student));
    assert_eq!(verdicts, ["optimal", "crashed", "undecided"]);
    assert_eq!(class.student("ada")["score"], 8.0, "two points off for lateness");
    assert!(!class.concerns().contains(&"stale-runs null".to_owned()));

    let record = "tests/fixtures/release-1/runs/out/grade-runs/class.json";
    scratch.write(record, r#"{"format": 2}"#);
    grade().refuses("update grade");
    scratch.write(record, "{");
    grade().refuses("damaged");
    std::fs::remove_file(scratch.path(record)).unwrap();
    grade().refuses("missing");
}

#[cfg(unix)]
mod downloads {
    use crate::platforms::{blackboard, brightspace, canvas, moodle};
    use crate::run::{GOOD, RUN, programs, run_and_grade};
    use crate::support::{Class, Scratch, zipped};

    fn through_zip(scratch: &Scratch, entries: &[(impl AsRef<str>, Vec<u8>)], code: i32) -> Class {
        scratch.write("hw.zip", zipped(entries));
        scratch.grade("run hw.zip --spec specs/hw.yaml --out runs").exits(code);
        Class::graded(scratch, "runs", code)
    }

    #[test]
    fn a_program_gets_the_standing_that_its_plan_would_have() {
        let policy = "due: 2026-03-02 12:00 UTC\nlate_penalty: {flat: 2}\n";
        let gradescope: fn(&str, &str, &str) -> String = |_, _, file| format!("submission_9/{file}");
        let team =
            "submission_9:\n  :submitters: [{':name': Zoë, ':sid': '041', ':email': z@example.edu}, {':sid': '7'}]
  :created_at: 2026-03-02 23:41:07.000000000 Z\n";
        for name in [canvas, moodle, blackboard, brightspace, gradescope] {
            let scratch = programs("command: [sh, solve.sh]", &[]);
            scratch.write("specs/hw.yaml", scratch.read("specs/hw.yaml") + policy);
            let entries = |file: &str, text: &str| {
                let own = (name("4101", "Zoë Example", file), text.as_bytes().to_vec());
                let is_gradescope = own.0.starts_with("submission_");
                let metadata = ("submission_metadata.yml".to_owned(), team.into());
                [own].into_iter().chain(is_gradescope.then_some(metadata)).collect::<Vec<_>>()
            };
            scratch.write("plans.zip", zipped(&entries("plan.txt", "corridor: rrr")));
            let plans = Class::graded(&scratch, "plans.zip", 0);
            let runs = through_zip(&scratch, &entries("solve.sh", GOOD), 0);
            assert_eq!(runs.0["layout"], plans.0["layout"]);
            let standing = |class: &Class| {
                let mut all = class.0["submissions"].clone();
                for student in all.as_array_mut().unwrap() {
                    student["results"].take();
                    student["return_as"] = student["return_as"].is_string().into();
                }
                all
            };
            assert_eq!(standing(&runs), standing(&plans));
        }
    }

    #[test]
    fn the_program_is_found_however_it_was_packed() {
        let scratch = programs("command: [sh, solve.sh]", &[]);
        let zip = |files: &[(&str, &str)]| zipped(files);
        let uses_library = [("hw/solve.sh", ". lib/plan.sh"), ("hw/lib/plan.sh", GOOD), ("notes.pdf", "")];
        let class = through_zip(
            &scratch,
            &[
                ("a_1_11_hw.zip", zip(&uses_library)),
                ("b_2_21_solve-1.sh", GOOD.into()),
                ("c_3_31_hw.zip", zip(&[("solve.sh", "exit 1")])),
                ("c_3_32_hw-1.zip", zip(&[("final/solve.sh", GOOD)])),
                ("d_4_41_hw.zip", zip(&[("solve.sh", GOOD), ("old/solve.sh", "exit 1")])),
                ("e_5_51_hw.zip", zip(&[("solve.sh", GOOD), ("../escaped", "")])),
            ],
            0,
        );
        assert_eq!(class.all("submissions", "score"), ["10.0"; 5]);
    }

    #[test]
    fn work_that_cannot_be_read_is_undecided_and_never_zero() {
        let scratch = programs("command: [sh, solve.sh]", &[("partial", "exit 1"), ("whole", GOOD)]);
        for name in ["corrupt.zip", "partial/rest.rar", "whole/notes.rar", "essay/report.pdf"] {
            scratch.write(&format!("class/{name}"), "?");
        }
        scratch.write("class/two/first/solve.sh", GOOD);
        scratch.write("class/two/second/solve.sh", "exit 1");
        std::fs::create_dir(scratch.path("class/empty")).unwrap();
        let class = run_and_grade(&scratch, 3);
        for student in ["corrupt", "partial", "essay", "two"] {
            assert_eq!(class.verdicts(student), "undecided");
            assert!(class.concerns().contains(&format!("unreadable {student}")));
        }
        assert_eq!([class.verdicts("whole"), class.verdicts("empty")], ["optimal", "missing"]);
    }

    #[test]
    fn records_among_a_students_files_mean_nothing() {
        let scratch = programs("command: [sh, solve.sh]", &[("ada", GOOD), ("grade-runs", GOOD)]);
        scratch.grade(&format!("{RUN} --layout folders")).exits(0);
        assert_eq!(Class::graded(&scratch, "runs", 0).all("submissions", "score"), ["10.0"; 2]);
        let files = scratch.files("runs");
        let copy = |name: &String| (format!("eve/{name}"), scratch.read(&format!("runs/{name}")));
        let copies: Vec<_> = files.iter().map(copy).collect();
        copies.iter().for_each(|(name, text)| scratch.write(&format!("plans/{name}"), text));
        for path in ["plans", "plans/eve --layout single"] {
            assert_eq!(Class::graded(&scratch, path, 0).all("submissions", "student"), ["eve"]);
        }
        scratch.write("eve.zip", zipped(&copies));
        scratch.grade("class eve.zip --spec specs/hw.yaml").refuses("unpack it first");
    }

    #[test]
    fn each_student_is_run_on_their_own_board() {
        let script = "grep -q '@ ' && echo rrr || echo r";
        let scratch = programs("command: [sh, solve.sh]", &[("ada", script), ("bo", script), ("cy", script)]);
        scratch.write("levels/ada.xsb", scratch.read("levels/corridor.xsb"));
        scratch.write("levels/bo.xsb", "#####\n#@$.#\n#####\n");
        scratch.write(
            "specs/hw.yaml",
            scratch.read("specs/hw.yaml").replace("../levels/corridor.xsb", "'../levels/{student}.xsb'"),
        );
        let class = run_and_grade(&scratch, 3);
        assert_eq!(class.all("submissions", "score"), ["10.0", "10.0", "null"]);
    }

    #[test]
    fn the_sample_solvers_get_their_marks() {
        if std::process::Command::new("python3").arg("--version").output().is_err() {
            return eprintln!("skipped: the sample solvers need python3");
        }
        let scratch = Scratch::new();
        scratch.copy("examples/programs");
        scratch.grade("run examples/programs/submissions/solver --out runs").exits(0);
        let graded = scratch.grade("runs --spec examples/programs/specs/solver.yaml --format json");
        let class = Class(graded.exits(0).json()["assignments"][0].take());
        assert_eq!(class.verdicts("ada-breadth"), "optimal optimal optimal");
        assert_eq!(class.verdicts("bo-wander"), "suboptimal timeout timeout");
    }
}
