//! `init`, `generate`, `inspect`, `algorithms` and `schema`.

use serde_json::json;

use crate::support::{CORRIDOR, Class, EIGHT, Scratch, column, course};

#[test]
fn a_new_assignment_can_be_locked_solved_and_graded() {
    let scratch = Scratch::new();
    let started = scratch.grade("init hw --count 1").exits(0);
    assert!(started.stdout.ends_with("grade lock specs/hw.yaml\n"), "{}", started.stdout);
    assert_eq!(scratch.grade("lock specs/hw.yaml").exits(0).stderr.matches("warning").count(), 0);
    scratch.grade("solve specs/hw.yaml --out submissions/hw/ada").exits(0);
    assert_eq!(Class::graded(&scratch, "submissions/hw", 0).verdicts("ada"), "optimal optimal optimal");
}

#[test]
fn init_overwrites_nothing() {
    let scratch = Scratch::with(&[("a.xsb", CORRIDOR), ("levels/second/a.xsb", "mine")]);
    scratch.grade("init first a.xsb").exits(0);
    scratch.write("specs/first.yaml", "mine");
    scratch.grade("init first a.xsb").refuses("already exists");
    scratch.grade("init second a.xsb").refuses("already exists");
    assert_eq!([scratch.read("specs/first.yaml"), scratch.read("levels/second/a.xsb")], ["mine"; 2]);
    assert!(!scratch.path("specs/second.yaml").exists());
}

#[test]
fn every_setting_that_init_comments_out_is_valid() {
    let scratch = Scratch::with(&[("a.xsb", CORRIDOR)]);
    scratch.grade("init hw a.xsb").exits(0);
    let spec = scratch.read("specs/hw.yaml");
    let lines: Vec<&str> = spec.lines().skip(1).map(|line| line.strip_prefix("# ").unwrap_or(line)).collect();
    assert!(lines.iter().any(|line| line.starts_with("due:")));
    scratch.write("specs/hw.yaml", lines.join("\n"));
    scratch.grade("lock specs/hw.yaml").exits(0);
}

#[test]
fn the_shipped_schema_is_that_of_the_types() {
    let shipped = include_str!("../../docs/spec.schema.json");
    let is_current = Scratch::new().grade("schema").exits(0).stdout == shipped;
    assert!(is_current, "run `cargo run -- schema > docs/spec.schema.json`");
}

#[test]
fn a_seed_gives_the_same_levels_everywhere() {
    let scratch = Scratch::new();
    let mut drawn = String::new();
    for game in ["sokoban --size 6x7 --boxes 2 --optimum 15..25", "tiles --optimum 12", "akari --size 5x5 --unique"] {
        scratch.grade(&format!("generate --game {game} --seed 3 --count 2 --out both --jobs 2")).exits(0);
        scratch.grade(&format!("generate --game {game} --seed 3 --count 2 --out one --jobs 1")).exits(0);
    }
    for name in scratch.files("both") {
        assert_eq!(scratch.read(&format!("both/{name}")), scratch.read(&format!("one/{name}")));
        drawn += &format!("{name}\n{}", scratch.read(&format!("one/{name}")));
    }
    insta::assert_snapshot!(drawn);
}

#[test]
fn impossible_orders_are_refused_with_the_cause() {
    let scratch = Scratch::new();
    for (order, cause) in [
        ("tiles --size 3x3 --optimum 32..40", "the hardest 3x3 board takes 31 moves"),
        ("tiles --size 2x2 --optimum 6 --count 2", "found only 1 of 2 distinct"),
        ("tiles --size 129x129", "128"),
        ("tiles --boxes 2", "--boxes does not apply"),
        ("sokoban --size 4x5 --boxes 9", "not 9"),
        ("akari --size 3x3 --optimum 6", "holds at most 5"),
    ] {
        scratch.grade(&format!("generate --game {order} --out made")).refuses(cause);
    }
    assert!(scratch.files("made").is_empty());
}

#[test]
fn each_student_gets_their_own_board_and_a_borrowed_plan_is_noticed() {
    let scratch = Scratch::with(&[
        ("class.csv", "id,name\nada,Ada Sample\nbo,Bo Sample\ncy,Cy Sample\n"),
        ("specs/hw.yaml", "levels: ['../boards/{student}/tiles-01.tiles']"),
    ]);
    let made = scratch.grade("generate --game tiles --optimum 8..14 --roster class.csv --out boards --format json");
    let optima = column(&made.exits(0).json()["levels"], "optimum");
    assert_eq!(optima, [optima[0].as_str(); 3]);
    for (student, board) in [("ada", "ada"), ("bo", "bo"), ("cy", "ada")] {
        scratch.grade(&format!("solve boards/{board} --out class/{student}")).exits(0);
    }
    let class = Class::graded(&scratch, "class", 0);
    assert_eq!(class.all("submissions", "score"), ["10.0", "10.0", "0.0"]);
    assert_eq!(class.all("attention", "student"), ["cy"]);
    assert!(class.all("attention", "message")[0].contains("ada"));
}

#[test]
fn inspect_says_what_is_known_of_each_game() {
    let scratch = course("");
    scratch.write("odd.tiles", "2 1 3\n4 5 6\n7 8 0\n");
    insta::assert_snapshot!(scratch.grade("inspect specs/hw.yaml odd.tiles").exits(0).stdout);
    scratch.write("shuffled.tiles", "8 1 3\n4 0 2\n7 6 5\n");
    let level = scratch.grade("inspect shuffled.tiles --format json").exits(0).json()["levels"][0].take();
    let measures = ["solvable", "optimum", "hamming", "manhattan", "inversions"].map(|key| level[key].clone());
    assert_eq!(json!(measures), json!([true, 14, 5, 10, 12]));
}

#[test]
fn the_textbook_searches_plans_make_a_class() {
    let scratch = course("");
    let runs = scratch.grade("algorithms specs/hw.yaml --algorithm bfs,dfs --heuristic none --out trial --format json");
    let runs = runs.exits(0).json()["runs"].take();
    assert_eq!(column(&runs, "status"), ["solved"; 6]);
    let class = Class::graded(&scratch, "trial", 0);
    assert_eq!(class.verdicts("bfs"), "optimal optimal optimal");
    let costs = column(&runs, "cost");
    assert_eq!(column(&class.student("dfs")["results"], "cost"), [&*costs[1], &costs[3], &costs[5]]);
    scratch.grade("algorithms specs/hw.yaml --algorithm bfs --out trial").refuses("already exist");
}

#[test]
fn a_run_stops_at_its_nodes_and_overestimates_are_labelled() {
    let scratch = Scratch::with(&[("eight.tiles", EIGHT), ("far.tiles", "8 6 7\n2 5 4\n3 0 1\n")]);
    let stopped = scratch.grade("algorithms far.tiles --algorithm bfs --nodes 100 --format json").exits(0).json();
    let run = &stopped["runs"][0];
    assert_eq!(json!([run["status"], run["cost"], run["optimum"]]), json!(["node-limit", null, 31]));
    assert!(run["generated"].as_u64().unwrap() <= 101);
    let table = scratch.grade("algorithms eight.tiles --algorithm astar").exits(0).stdout;
    assert!(table.contains("manhattan-rows*") && !table.contains("manhattan*"), "{table}");
    scratch.grade("algorithms eight.tiles --heuristic manhatan").refuses("did you mean `manhattan`");
}
