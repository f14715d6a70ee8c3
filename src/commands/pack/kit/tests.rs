//! The WebAssembly module must answer exactly as the source does: the kept one, and any that `$CHECKER` names.

use std::io::Write;
use std::process::Command;
use std::sync::Arc;

use serde_json::{Value, json};

use super::*;
use crate::assignment::{Level, files_under};
use crate::base::{Random, Silent};
use crate::solving::{Cache, Limits, Solver};

/// Answers each request in a file of them, where each has its length in four bytes before it.
const HOST: &str = "
const fs = require('fs'), [module, listed] = process.argv.slice(1).map((path) => fs.readFileSync(path));
const { memory, reserve, respond, response } = new WebAssembly.Instance(new WebAssembly.Module(require('zlib').gunzipSync(module))).exports;
for (let at = 0; at < listed.length; at += 4 + listed.readUInt32LE(at)) {
  const request = listed.subarray(at + 4, at + 4 + listed.readUInt32LE(at)), start = reserve(request.length);
  new Uint8Array(memory.buffer).set(request, start);
  const length = respond(), from = response();
  console.log(Buffer.from(memory.buffer, from, length).toString());
}";

const RULES: &str = "
  - {path: ROOT/tests/levels/sokoban/room.xsb, id: heavy, weights: [30, 2]}
  - {path: ROOT/tests/levels/sokoban/room.brd, id: pushes, metric: pushes, on_illegal: skip, words: {n: up}}
  - {path: ROOT/tests/levels/tiles/five.tiles, directions: tile, weights: face}
  - {path: ROOT/tests/levels/akari/one.lup, origin: 1, coordinates: x-y}
  - {path: ROOT/tests/levels/akari/one.pzprv3, id: pzprv3}
  - {path: ROOT/tests/levels/sokoban/one.slc, id: slc}
  - {path: ROOT/tests/levels/graph/estimated.graph}
  - {path: ROOT/tests/levels/maze/tour.lay}
scoring: [{within: 50%, share: 0.5}]
due: 2026-03-02 23:59 Europe/Berlin
";

const PARTS: &str = "
levels: [ROOT/tests/levels/sokoban/room.xsb, ROOT/tests/levels/tiles/five.tiles]
run: {python: search.py}
parts:
  - {id: bfs, call: bfs, order: breadth-first, trials: true}
  - {id: astar, call: astar, expanded: [{within: manhattan, share: 1}]}
  - {id: report, rubric: {method: 4}}
";

/// What the harness may report of a search that returned `plan`, with and without expanding the start, and of one that failed.
fn reports(plan: &str) -> [Value; 3] {
    let search = |expansions: Value| {
        let trace = json!({"steps": [], "expansions": expansions, "estimates": [], "starts": 1});
        json!({"search": {"plan": plan, "returned": "plan", "expanded": 3, "is_searched": true, "trace": trace, "cells": ""}})
    };
    [search(json!([])), search(json!([[0]])), json!({"failure": {"kind": "crashed", "message": "KeyError"}})]
}

/// What students put around a plan, which stands at `@`.
const DRESSINGS: [&str; 12] = [
    "@",
    "Student: u7654321\r\nSolution: @\r\nNodes expanded: 1,234\r\n",
    "\u{feff}['@']",
    "\u{1b}[32m@\u{1b}[0m",
    "BFS: @\nDFS: @\n",
    "BFS: @\nDFS: @ @\n",
    "@ Rigth",
    "2(@)",
    "No solution found.",
    "{\"moves\": \"@\"}",
    "%PDF @",
    "",
];

fn request(course: &KitFiles, mut call: Value, files: &[(String, Vec<u8>)]) -> Vec<u8> {
    call["course"] = json!(course);
    call["files"] = files.iter().map(|(path, bytes)| json!({"path": path, "size": bytes.len()})).collect();
    let mut request = format!("{call}\n").into_bytes();
    files.iter().for_each(|(_, bytes)| request.extend(bytes));
    request
}

/// Each level's optimal plan, whole and spoilt, in each dressing; then the sample students' folders.
fn requests_for(context: &Context<'_>, path: &Path, students: &Path) -> Vec<Vec<u8>> {
    let (assignment, spec) = open(context, path).map_err(|errors| errors.to_string()).unwrap();
    let tasks = open_levels(&assignment, None, path).map_err(drop).unwrap();
    let kit = Kit::new(context, &assignment, &spec, &tasks, students).map_err(|errors| errors.to_string()).unwrap();
    let (course, mut random, mut requests) = (checker_files(&kit.course), Random::new(1), Vec::new());
    let mut all = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for level in tasks.iter().flat_map(Packed::levels) {
        let best = context.solver.solve_one(level).plan.as_deref().unwrap_or_default().to_vec();
        let mut shuffled = best.clone();
        shuffled.rotate_left(random.below(best.len()));
        let plans = [&best[..], &shuffled, &best[..best.len() / 2]].map(|steps| level.puzzle.write_plan(steps));
        let texts = plans.iter().flat_map(|plan| DRESSINGS.map(|dressing| dressing.replace('@', plan)));
        let files: Vec<_> = texts.map(|text| (format!("{}.sol", level.id), text.into_bytes())).collect();
        requests.push(request(&course, json!({"call": "check", "task": level.id, "page": true}), &files));
        requests.push(request(
            &course,
            json!({"call": "play", "level": level.id, "plan": {"text": plans[2]}, "step": {"word": "up"}}),
            &[],
        ));
        all.start_file(format!("work/{}.txt", requests.len()), zip::write::SimpleFileOptions::default()).unwrap();
        all.write_all(plans[0].as_bytes()).unwrap();
    }
    for task in assignment.tasks.iter().filter(|task| task.part_id().is_some()) {
        let solved = |level: &Arc<Level>| {
            level.puzzle.action_set().write_codes(context.solver.solve_one(level).plan.as_deref().unwrap())
        };
        for report in reports(&task.level_for("").map(solved).unwrap_or_default()) {
            let run = json!({"assignment": assignment.name, "task": task.id, "report": report.to_string(),
                "timed_out": false, "seconds": 0.5, "limit": 10.0, "stderr": ""});
            requests.push(request(&course, json!({"call": "check", "runs": [run], "report": true}), &[]));
        }
    }
    let zipped = [("mine.zip".to_owned(), all.finish().unwrap().into_inner())];
    requests.push(request(&course, json!({"call": "check", "require": "optimal", "report": true}), &zipped));
    for student in std::fs::read_dir(students).unwrap().map(|entry| entry.unwrap().path()).filter(|it| it.is_dir()) {
        let read = |path: PathBuf| (path.file_name().unwrap().display().to_string(), std::fs::read(path).unwrap());
        let files: Vec<_> = files_under(&student).map_err(drop).unwrap().into_iter().map(read).collect();
        requests.push(request(&course, json!({"call": "check", "page": true}), &files));
    }
    requests
}

#[test]
#[ignore = "needs Node.js"]
fn the_module_answers_as_the_source_does() {
    let (root, scratch) = (Path::new(env!("CARGO_MANIFEST_DIR")), tempfile::tempdir().unwrap());
    let solver = Arc::new(Solver::new(Limits::default(), Cache::at(None), Arc::new(Silent)));
    let context = Context { solver, flags: Default::default(), spec: None, warn: Box::new(|_| {}) };
    let mut requests = Vec::new();
    for game in ["sokoban", "tiles", "akari"] {
        let spec = root.join(format!("specs/{game}.yaml"));
        requests.extend(requests_for(&context, &spec, &root.join("submissions").join(game)));
    }
    for text in [format!("levels:{RULES}"), format!("reveal: nothing\nlevels:{RULES}"), PARTS.to_owned()] {
        let spec = scratch.path().join("rules.yaml");
        std::fs::write(&spec, text.replace("ROOT", &root.display().to_string())).unwrap();
        requests.extend(requests_for(&context, &spec, scratch.path()));
    }
    let listed = scratch.path().join("requests");
    let framed = requests.iter().flat_map(|it| (it.len() as u32).to_le_bytes().into_iter().chain(it.iter().copied()));
    std::fs::write(&listed, framed.collect::<Vec<u8>>()).unwrap();
    let native: Vec<_> = requests.iter().map(|request| String::from_utf8(checker::respond(request)).unwrap()).collect();
    for verdict in ["optimal", "suboptimal", "illegal", "incomplete", "malformed", "undecided", "missing", "crashed"] {
        assert!(native.iter().any(|it| it.contains(&format!(r#""verdict":"{verdict}""#))), "no case is {verdict}");
    }
    let kept = root.join("src/commands/pack/kit/checker.wasm.gz");
    for module in [kept].into_iter().chain(std::env::var_os("CHECKER").map(PathBuf::from)) {
        let output = Command::new("node").args(["-e", HOST]).args([&module, &listed]).output().unwrap();
        let answers = String::from_utf8(output.stdout).unwrap();
        assert_eq!(answers.lines().count(), native.len(), "{}", String::from_utf8_lossy(&output.stderr));
        for (answer, native) in answers.lines().zip(&native) {
            assert_eq!(answer, native, "{} differs from the source", module.display());
        }
    }
}
