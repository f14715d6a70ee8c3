//! `rules: puzzle.py`, with the rules of the manual and of the template.

#![cfg(unix)]

use crate::support::{Class, Scratch, column};

/// The manual's rules files: Sokoban with pulls, and tiles with two blanks.
fn from_manual(place: usize) -> &'static str {
    let mut blocks = include_str!("../../docs/puzzles.md").split("```python\n").skip(1);
    blocks.nth(place).unwrap().split("```").next().unwrap()
}

fn course(rules: &str, level: &str) -> Scratch {
    let spec = "rules: puzzle.py\nlevels: [a.level]\n";
    Scratch::with(&[("specs/hw.yaml", spec), ("specs/puzzle.py", rules), ("specs/a.level", level)])
}

fn optimum(scratch: &Scratch, what: &str) -> Vec<String> {
    column(&scratch.grade(&format!("solve {what} --format json")).exits(0).json()["levels"], "cost")
}

#[test]
fn rules_for_tiles_agree_with_the_built_in_game() {
    for board in ["4 2 3\n5 1 0\n", "0 5 4\n3 2 1\n", "3 1\n0 2\n", "2 1 3\n4 5 0\n"] {
        let scratch = course(from_manual(1), board);
        scratch.write("a.tiles", board);
        scratch.grade("lock specs/hw.yaml").exits(0);
        assert_eq!(optimum(&scratch, "specs/hw.yaml"), optimum(&scratch, "a.tiles"), "{board}");
    }
}

#[test]
fn the_manuals_rules_solve_what_the_built_in_games_refuse() {
    for (place, level, plans) in [
        (0, "#####\n#$+ #\n#####\n", ["PR", "R L PR", "L"]),
        (1, "1 0 3\n0 2 4\n", ["2U 4L 4L", "1D 1U 2U 4L 4L", "3D"]),
    ] {
        let scratch = course(from_manual(place), level);
        scratch.grade("lock specs/hw.yaml").exits(0);
        let students = ["ann", "bob", "cy"];
        students.iter().zip(plans).for_each(|(student, plan)| scratch.write(&format!("class/{student}/a.sol"), plan));
        let class = Class::graded(&scratch, "class --out out", 0);
        assert_eq!(students.map(|student| class.verdicts(student)), ["optimal", "suboptimal", "illegal"]);
    }
    let scratch = Scratch::with(&[("a.tiles", "1 2 3\n4 7 _\n5 6 _\n")]);
    scratch.grade("solve a.tiles").refuses("rules: FILE.py");
}

#[test]
fn a_fault_in_the_rules_is_refused_with_its_line() {
    let head = "import random\nclass Puzzle:\n  def __init__(self, text): self.start = 0\n  def is_goal(self, s): return s == 3\n  def successors(self, s):\n";
    for (body, cause) in [
        ("    yield 'a', (s + 1) % 4, 1\n    yield 'b', s, -1\n", "puzzle.py:7: in the state 0, 'b' costs -1"),
        ("    yield 'a', (s + 1) % 4, 1\n    yield 'a', s, 1\n", "puzzle.py:7: in the state 0, two actions"),
        ("    yield 'a', [s], 1\n", "puzzle.py:6: in the state 0, 'a' leads to a state that cannot"),
        ("    yield 'a', random.random(), 1\n", "puzzle.py:5: two calls"),
        ("    yield 'a', 1 // s, 1\n", "puzzle.py:6: ZeroDivisionError"),
    ] {
        course(&format!("{head}{body}"), "x").grade("lock specs/hw.yaml").refuses(cause);
    }
}

#[test]
fn only_lock_runs_the_rules_and_a_change_needs_it_again() {
    let scratch = course(from_manual(1), "1 0 2\n");
    scratch.grade("solve specs/hw.yaml").refuses("grade lock");
    scratch.grade("lock specs/hw.yaml").exits(0);
    scratch.write("class/ann/a.sol", "2L");
    scratch.write("class/ann/puzzle.py", "raise SystemExit\n");
    let mut without_python = scratch.command("class class --spec specs/hw.yaml --out out");
    assert!(without_python.env("PATH", "").output().unwrap().status.success());
    scratch.write("specs/puzzle.py", format!("{}\n# changed\n", from_manual(1)));
    scratch.grade("solve specs/hw.yaml").refuses("grade lock");
}

#[test]
fn the_rush_hour_template_locks_and_its_model_answers_are_optimal() {
    let scratch = Scratch::new();
    scratch.grade("init hw --template rush-hour").exits(0);
    scratch.grade("lock specs/hw.yaml").exits(0);
    assert_eq!(optimum(&scratch, "specs/hw.yaml"), ["5", "9", "14"]);
    scratch.grade("solve specs/hw.yaml --out class/ann").exits(0);
    // No state allows a slide of 9, but it is plainly meant as a step.
    scratch.write("class/bob/1-side-street.sol", "A+1 X+9 B-1");
    assert_eq!(Class::graded(&scratch, "class --out out", 0).verdicts("ann"), "optimal optimal optimal");
    assert!(
        scratch.grade("check class/bob --spec specs/hw.yaml").exits(1).stdout.contains("step 2 (X+9) is not legal")
    );
}

#[test]
fn a_state_that_is_changed_in_place_is_refused_whatever_its_hash() {
    let head = "class Puzzle:\n  def __init__(self, text): self.start = Box()\n  def is_goal(self, s): return False\n";
    let step = "  def successors(self, s):\n    s.n += 1\n    return [('a', s, 1)]\nclass Box:\n  n = 0\n";
    for hash in ["", "  def __hash__(self): return self.n\n"] {
        let scratch = course(&format!("{head}{step}{hash}"), "x");
        scratch.grade("lock specs/hw.yaml").refuses("puzzle.py:5: this changes a state in place");
    }
}

#[test]
fn the_states_of_a_levels_earlier_version_are_stored_too() {
    let scratch = course(from_manual(1), "1 0 2\n");
    scratch.write("specs/old.level", "0 1 2\n");
    scratch.write("specs/hw.yaml", "rules: puzzle.py\nlevels: [{path: a.level, earlier: [old.level]}]\n");
    scratch.grade("lock specs/hw.yaml").exits(0);
    scratch.write("class/ann/a.sol", "1L 2L");
    assert_eq!(Class::graded(&scratch, "class --out out", 0).verdicts("ann"), "optimal");
}

/// One copy used to replace the other, and the message then asked for a `grade lock` that did not help.
#[test]
fn different_rules_files_of_one_name_are_not_packed() {
    let spec = "levels: [{path: a.level, rules: a/puzzle.py}, {path: b.level, rules: b/puzzle.py}]\n";
    let scratch = Scratch::with(&[
        ("specs/hw.yaml", spec),
        ("specs/a.level", "1 0 2\n"),
        ("specs/b.level", "0 1 2\n"),
        ("specs/a/puzzle.py", from_manual(1)),
        ("specs/b/puzzle.py", from_manual(1)),
    ]);
    scratch.grade("lock specs/hw.yaml").exits(0);
    scratch.grade("pack specs/hw.yaml --students --out same").exits(0);
    scratch.write("specs/b/puzzle.py", format!("{}\n# changed\n", from_manual(1)));
    scratch.grade("lock specs/hw.yaml").exits(0);
    scratch.grade("pack specs/hw.yaml --students --out kit").refuses("a/puzzle.py and in b/puzzle.py");
}
