//! The students' checker: the staff's own readers, matching and verdicts, with no solver.
//!
//! It is built for WebAssembly, and `check.py` and the handout call it. A request is one line of JSON
//! and then the bytes of the files that it lists. The response is JSON. No state is kept between them.

mod called;
mod check;
#[cfg(target_family = "wasm")]
mod exports;
mod hand_in;
mod outcome;
mod play;

use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::assignment::{Assignment, KitFiles, Lock};
use crate::base::{Diagnostic, Errors, Source};

#[derive(Deserialize)]
struct Request {
    /// The kit's specs, locks and levels.
    course: KitFiles,
    #[serde(flatten)]
    call: Call,
}

#[derive(Deserialize)]
#[serde(tag = "call", rename_all = "lowercase")]
enum Call {
    Check(check::Check),
    Play(play::Play),
}

/// One assignment of a kit. Under `reveal: nothing` its lock is empty.
struct Course {
    assignment: Assignment,
    lock: Lock,
}

#[cfg_attr(not(any(test, target_family = "wasm")), allow(dead_code, reason = "only the module answers requests"))]
pub(crate) fn respond(request: &[u8]) -> Vec<u8> {
    let response = answer(request).unwrap_or_else(|errors| json!({"error": errors.to_string(), "exit": 2}));
    response.to_string().into_bytes()
}

/// Opens a kit's assignments, so that no kit is shipped which its own checker refuses.
pub(crate) fn try_out(course: &KitFiles) -> Result<(), Errors> {
    open_all(course).map(drop)
}

fn open_all(course: &KitFiles) -> Result<Vec<Course>, Errors> {
    let specs = course.keys().filter(|path| path.starts_with("specs/") && path.ends_with(".yaml"));
    let courses = Errors::gather(specs.map(|spec| Course::open(course, spec)))?;
    if courses.is_empty() {
        return Err(Diagnostic::new("the kit's `specs` folder is missing or empty").into());
    }
    Ok(courses)
}

fn answer(request: &[u8]) -> Result<Value, Errors> {
    let end = request.iter().position(|&byte| byte == b'\n').unwrap_or(request.len());
    let Request { course, call } = serde_json::from_slice(&request[..end])
        .map_err(|error| Diagnostic::new(format!("the request is damaged: {error}")))?;
    let courses = open_all(&course)?;
    match call {
        Call::Check(check) => check.run(&courses, request.get(end + 1..).unwrap_or_default()),
        Call::Play(play) => play.run(&courses[0].assignment),
    }
}

impl Course {
    fn open(files: &KitFiles, spec: &str) -> Result<Self, Errors> {
        let assignment = Assignment::from_kit(files, spec)?;
        let path = Path::new(spec).with_extension("lock").to_string_lossy().into_owned();
        let lock = files.get(&path).map(|text| Lock::parse(&Source::decode(&path, text.as_bytes()))).transpose()?;
        if let Some(level) = lock.as_ref().and_then(|lock| assignment.levels().find(|level| lock.get(level).is_none()))
        {
            let message = "this level or its rules differ from what the staff set; get the kit's files again";
            return Err(Diagnostic::about(&level.file, message).into());
        }
        Ok(Self { assignment, lock: lock.unwrap_or_default() })
    }
}
