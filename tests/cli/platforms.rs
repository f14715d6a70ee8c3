//! Each platform's download, built from invented students, gets the scores of the plain folder.

use crate::support::{Class, course, zipped};

/// An id, a name, and a plan for each of `corridor` and `eight`.
pub(crate) const STUDENTS: [(&str, &str, [&str; 2]); 3] = [
    ("4101", "Zoë Example", ["rrr", "rr"]),
    ("4102", "Sam Sample", ["durrr", "u"]),
    ("4103", "Sam Sample", ["u", "rr"]),
];
const SCORES: [&str; 3] = ["20.0", "6.0", "10.0"];

/// The class's files under the names that `name(id, person, file)` gives.
pub(crate) fn files(name: impl Fn(&str, &str, &str) -> String) -> Vec<(String, Vec<u8>)> {
    let own = |(id, person, plans): (&str, &str, [&str; 2])| {
        ["corridor.sol", "eight.sol"]
            .into_iter()
            .zip(plans)
            .map(|(file, plan)| (name(id, person, file), plan.into()))
            .collect::<Vec<_>>()
    };
    STUDENTS.into_iter().flat_map(own).collect()
}

pub(crate) fn canvas(id: &str, person: &str, file: &str) -> String {
    format!("{}_{id}_9{id}{}_{file}", person.to_lowercase().replace(' ', ""), file.len())
}

pub(crate) fn moodle(id: &str, person: &str, file: &str) -> String {
    format!("{person}_{id}_assignsubmission_file/{file}")
}

pub(crate) fn blackboard(id: &str, _: &str, file: &str) -> String {
    format!("HW_1_{id}_attempt_2026-03-02-23-41-07_{file}")
}

pub(crate) fn brightspace(id: &str, person: &str, file: &str) -> String {
    format!("{id}-3939 - {person} - Mar 2, 2026 1141 PM/{file}")
}

#[test]
fn zipped_unpacked_or_inside_a_parent_folder() {
    let record = |(id, name, _): &(&str, &str, _)| {
        format!(
            "submission_9{id}:\n  :submitters:\n  - :name: {name}\n    :sid: '{id}'\n  :created_at: 2026-03-02 23:41:07.000000000 Z\n"
        )
    };
    let mut gradescope = files(|id, _, file| format!("submission_9{id}/{file}"));
    gradescope.push((
        "submission_metadata.yml".to_owned(),
        STUDENTS.iter().map(record).collect::<Vec<_>>().join("...\n").into(),
    ));
    let mut clones = files(|id, _, file| format!("hw-{id}/plans/{file}"));
    clones.extend(STUDENTS.map(|(id, ..)| (format!("hw-{id}/.git/HEAD"), Vec::new())));
    for (layout, mut entries) in [
        ("folders", files(|id, _, file| format!("{id}/{file}"))),
        ("git", clones),
        ("canvas", files(canvas)),
        ("moodle", files(moodle)),
        ("moodle", files(|id, person, file| format!("{person}_{id}_assignsubmission_file_{file}"))),
        ("blackboard", files(blackboard)),
        ("brightspace", files(brightspace)),
        ("brightspace", files(|id, person, file| brightspace(id, person, file).replace('/', " - "))),
        ("gradescope", gradescope),
    ] {
        let scratch = course("");
        entries.push((format!("__MACOSX/._{}", entries[0].0.replace('/', "_")), b"\0\x05".into()));
        scratch.write("flat.zip", zipped(&entries));
        scratch.write(
            "parent.zip",
            zipped(&entries.iter().map(|(name, bytes)| (format!("Download (2)/{name}"), bytes)).collect::<Vec<_>>()),
        );
        entries.iter().for_each(|(name, bytes)| scratch.write(&format!("unpacked/{name}"), bytes));
        for path in ["flat.zip", "parent.zip", "unpacked"] {
            let class = Class::graded(&scratch, &format!("{path} --no-reports --no-analysis"), 0);
            assert_eq!(class.0["layout"], layout, "{path}");
            assert_eq!(class.all("submissions", "student"), STUDENTS.map(|(id, ..)| id), "{layout} {path}");
            assert_eq!(class.all("submissions", "score"), SCORES, "{layout} {path}");
            assert_eq!(
                (class.all("files", "path").len(), class.concerns()),
                (entries.len(), Vec::new()),
                "{layout} {path}"
            );
        }
    }
}

#[test]
fn canvas_suffixes_inner_zips_typed_answers_and_answer_sheets() {
    let scratch = course("");
    let inner = zipped(&[("hw/corridor.sol", "rrr"), ("__MACOSX/hw/._corridor.sol", "junk")]);
    let entries: [(&str, &[u8]); 7] = [
        ("ada_1_11_corridor.sol", b"u"),
        ("ada_1_12_corridor-1.sol", b"rrr"),
        ("bo_LATE_2_21_hw.zip", &inner),
        ("cy_3_text.html", b"<html><body><h1>HW</h1><div><p>corridor: rrr</p><p>eight: rr</p></div></body></html>"),
        ("di_4_41_answers.txt", b"corridor: rrr\neight:\n Right\n Right\nroom: 0,0 1,1\n"),
        ("ed_5_51_corridor.sol", b"rrr"),
        ("ed_5_51_corridor.sol", b"u"),
    ];
    scratch.write("class.zip", zipped(&entries));
    let class = Class::graded(&scratch, "class.zip", 3);
    let expected = [
        "optimal missing missing",
        "optimal missing missing",
        "optimal optimal missing",
        "optimal optimal optimal",
        "undecided missing missing",
    ];
    assert_eq!(["1", "2", "3", "4", "5"].map(|id| class.verdicts(id)), expected);
    assert_eq!(class.all("files", "path").len(), entries.len() + 2);
}

#[test]
fn the_latest_file_for_each_level_counts() {
    let scratch = course("");
    let brightspace = [
        ("7-39 - Ada Example - Mar 2, 2026 905 AM/corridor.sol", "u"),
        ("7-39 - Ada Example - Mar 2, 2026 905 AM/eight.sol", "rr"),
        ("7-39 - Ada Example - Mar 2, 2026 1141 PM/corridor_v2.txt", "rrr"),
    ];
    let blackboard = [
        ("HW_7_attempt_2026-03-01-10-00-00_corridor.sol", "u"),
        ("HW_7_attempt_2026-03-01-10-00-00_eight.sol", "rr"),
        ("HW_7_attempt_2026-03-02-10-00-00_corridor.txt", "rrr"),
        (
            "HW_8_attempt_2026-03-02-10-00-00.txt",
            "Name: Bo Example (8)\nAssignment: HW\n\nSubmission Field:\nThere is no student submission text data for this assignment.\n\nComments:\n\nFiles:\n",
        ),
    ];
    for entries in [&brightspace[..], &blackboard] {
        scratch.write("class.zip", zipped(entries));
        assert_eq!(Class::graded(&scratch, "class.zip", 0).verdicts("7"), "optimal optimal missing");
    }
    let receipt_only = Class::graded(&scratch, "class.zip", 0);
    assert_eq!(
        (&receipt_only.student("8")["name"], receipt_only.verdicts("8")),
        (&"Bo Example".into(), "missing missing missing".to_owned())
    );
}

#[test]
fn accents_in_either_form_are_one_student() {
    let scratch = course("");
    scratch.write(
        "class.zip",
        zipped(&[("zoe\u{308}/corridor.sol", "rrr"), ("zoë/eight.sol", "rr"), ("bo/eight.sol", "rr")]),
    );
    assert_eq!(Class::graded(&scratch, "class.zip", 0).verdicts("zoë"), "optimal optimal missing");
}

#[test]
fn an_unreadable_archive_leaves_levels_undecided_and_the_class_goes_on() {
    let scratch = course("");
    let good = zipped(&[("eight.sol", "rr")]);
    let mut encrypted = good.clone();
    let directory = encrypted.windows(4).position(|window| window == b"PK\x01\x02").unwrap();
    encrypted[directory + 8] |= 1;
    let mut flipped = good.clone();
    flipped[directory + 16] ^= 1;
    let escaping = zipped(&[("../../../eight.sol", "rr")]);
    for (name, bytes) in [
        ("hw.zip", &good[..good.len() / 2]),
        ("hw.zip", &encrypted),
        ("hw.zip", &flipped),
        ("hw.zip", &escaping),
        ("hw.rar", b"Rar!"),
    ] {
        let name = format!("ada/{name}");
        scratch
            .write("class.zip", zipped(&[(name.as_str(), bytes), ("ada/corridor.sol", b"rrr"), ("bo/hw.zip", &good)]));
        let class = Class::graded(&scratch, "class.zip", 3);
        assert!(class.verdicts("ada").starts_with("optimal undecided"), "{}", class.0);
        assert!(class.student("ada")["score"].is_null() && class.student("bo")["score"] == 10.0);
        assert_eq!(class.all("attention", "student"), ["ada"]);
    }
}
