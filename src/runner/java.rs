//! `run.java`: the commands that compile a student's Java files and start their class, whatever its package.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::launcher::HOME;
use super::patterns::as_argument;
use crate::assignment::{Program, RunSetup};
use crate::base::{Source, file_name};

const CLASSES: &str = ".classes";
/// A program is short-lived and has one core. Nothing may be written to `/tmp`, which can be closed.
const MACHINE_OPTIONS: [&str; 2] = ["-XX:+UseSerialGC", "-XX:-UsePerfData"];

static COMMENT: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"(?s)/\*.*?\*/|//[^\n]*").ok());

/// The compiler refuses a byte-order mark, and a comment that is in another encoding.
pub(super) fn recode(files: &mut BTreeMap<String, Vec<u8>>) {
    for (name, bytes) in files.iter_mut().filter(|(name, _)| name.ends_with(".java")) {
        *bytes = Source::decode(name, bytes).text().into();
    }
}

/// The build and the command. `files` are the student's, and `class` is a simple name.
pub(super) fn commands(files: &BTreeMap<String, Vec<u8>>, setup: &RunSetup<'_>, class: &str) -> [Vec<String>; 2] {
    // A copy of one of the staff's classes, in another folder, would be a duplicate.
    let is_supplied = |name: &str| setup.support.iter().any(|file| file_name(&file.name) == file_name(name));
    let own = files.iter().filter(|(name, _)| !is_supplied(name));
    let all: Vec<_> = setup.support.iter().map(|file| (&file.name, &file.bytes)).chain(own).collect();
    let code = all.iter().filter(|(name, _)| name.ends_with(".java")).map(|(name, bytes)| (*name, code_of(bytes)));
    // A student's own unit tests need a library that the program does not.
    let sources: Vec<_> =
        code.filter(|(name, code)| !code.contains(" org.junit") && file_name(name) != "module-info.java").collect();
    let declares = |code: &str| {
        let words: Vec<&str> = code.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        words.windows(2).any(|pair| pair == ["class", class])
    };
    let main = sources.iter().find(|(name, _)| file_name(name) == format!("{class}.java"));
    let package = main.or_else(|| sources.iter().find(|(_, code)| declares(code))).and_then(|(_, code)| {
        let (name, _) = code.trim_start().strip_prefix("package")?.split_once(';')?;
        Some(name.split_whitespace().collect::<String>() + ".")
    });
    let jars = all.iter().map(|(name, _)| name.as_str()).filter(|name| name.ends_with(".jar"));
    let class_path = [CLASSES].into_iter().chain(jars).chain(setup.program.env.get("CLASSPATH").map(String::as_str));
    let class_path = class_path.collect::<Vec<_>>().join(":");

    let words = |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect::<Vec<_>>();
    let mut build = words(&["javac", "-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8", "-nowarn", "-proc:none"]);
    build.extend(MACHINE_OPTIONS.map(|option| format!("-J{option}")));
    build.extend(words(&["-cp", &class_path, "-d", CLASSES]));
    build.extend(sources.iter().map(|(name, _)| as_argument(name)));
    // Java collects garbage only as its heap fills, so the heap must end below the limit.
    let heap = format!("-Xmx{}m", (u64::from(setup.program.memory_limit) * 3 / 4).max(16));
    let mut command = words(&["java", &heap, "-Xss64m", "-Dfile.encoding=UTF-8", &format!("-Djava.io.tmpdir={HOME}")]);
    command.extend(words(&MACHINE_OPTIONS));
    command.extend(words(&["-cp", &class_path, &(package.unwrap_or_default() + class), Program::LEVEL]));
    [build, command]
}

/// A file's text without its comments.
fn code_of(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes);
    COMMENT.as_ref().map_or_else(|| text.to_string(), |comment| comment.replace_all(&text, " ").into_owned())
}
