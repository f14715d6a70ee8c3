//! A scratch folder with its own cache, in which the real binary runs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// Solved by `rRR`, and by nothing shorter.
pub(crate) const CORRIDOR: &str = "#######\n#@ $ .#\n#     #\n#######\n";
/// Solved by `rr`.
pub(crate) const EIGHT: &str = "1 2 3\n4 5 6\n0 7 8\n";
/// Lit by two bulbs, as in `0,0 1,1`.
pub(crate) const ROOM: &str = "..\n..\n";

pub(crate) struct Scratch(TempDir);

pub(crate) struct Finished {
    pub(crate) code: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Scratch {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A scratch folder that holds these files.
    pub(crate) fn with(files: &[(&str, &str)]) -> Self {
        let scratch = Self::new();
        files.iter().for_each(|(name, contents)| scratch.write(name, contents));
        scratch
    }

    /// Copies a folder of the repository here, under the same name.
    pub(crate) fn copy(&self, folder: &str) {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        for name in files_under(&root.join(folder)) {
            let name = format!("{folder}/{name}");
            self.write(&name, fs::read(root.join(&name)).unwrap());
        }
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    #[track_caller]
    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).expect(name)
    }

    pub(crate) fn files(&self, folder: &str) -> Vec<String> {
        files_under(&self.path(folder))
    }

    /// `grade` with these arguments, which are split at spaces.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_grade"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command.env("GRADE_CACHE_DIR", self.path(".cache")).env_remove("GITHUB_STEP_SUMMARY");
        command
    }

    pub(crate) fn grade(&self, arguments: &str) -> Finished {
        Finished::of(&mut self.command(arguments))
    }
}

impl Finished {
    pub(crate) fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code().unwrap_or(-1), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        assert!(!self.stderr.contains("panicked"), "{}", self.stderr);
        self
    }

    /// Exit status 2, with `cause` in the message.
    #[track_caller]
    pub(crate) fn refuses(self, cause: &str) -> Self {
        assert!(self.stderr.contains(cause), "no `{cause}` in:\n{}", self.stderr);
        self.exits(2)
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).expect(&self.stderr)
    }
}

/// The files at any depth, by names relative to `folder`, in order.
pub(crate) fn files_under(folder: &Path) -> Vec<String> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    let name = |path: &Path| path.strip_prefix(folder).unwrap().to_string_lossy().replace('\\', "/");
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| name(entry.path())).collect()
}

/// One field of each item of a JSON list, as text.
#[track_caller]
pub(crate) fn column(list: &Value, field: &str) -> Vec<String> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    list.as_array().expect("a list").iter().map(|item| text(&item[field])).collect()
}

/// A course with one assignment, `hw`, of the levels `corridor`, `eight` and `room`.
pub(crate) fn course(more_spec: &str) -> Scratch {
    let spec = format!("levels: [../levels/corridor.xsb, ../levels/eight.tiles, ../levels/room.akari]\n{more_spec}");
    Scratch::with(&[
        ("levels/corridor.xsb", CORRIDOR),
        ("levels/eight.tiles", EIGHT),
        ("levels/room.akari", ROOM),
        ("specs/hw.yaml", &spec),
    ])
}

/// A zip archive of these entries. Names may repeat.
pub(crate) fn zipped<N: AsRef<str>, B: AsRef<[u8]>>(entries: &[(N, B)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let mut repeats = Vec::new();
    for (place, (name, bytes)) in entries.iter().enumerate() {
        // The writer refuses a repeated name, so one of the same length stands in until the end.
        let mut name = name.as_ref().to_owned();
        if entries[..place].iter().any(|(earlier, _)| earlier.as_ref() == name) {
            repeats.push((format!("~{}", &name[1..]), name));
            name = repeats[repeats.len() - 1].0.clone();
        }
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut archive, bytes.as_ref()).unwrap();
    }
    let mut bytes = archive.finish().unwrap().into_inner();
    for (stand_in, name) in repeats {
        while let Some(at) = bytes.windows(name.len()).position(|window| window == stand_in.as_bytes()) {
            bytes[at..at + name.len()].copy_from_slice(name.as_bytes());
        }
    }
    bytes
}

/// The one assignment of a class document.
pub(crate) struct Class(pub(crate) Value);

impl Class {
    /// Grades against [`course`]'s spec, and expects this exit status.
    #[track_caller]
    pub(crate) fn graded(scratch: &Scratch, arguments: &str, code: i32) -> Self {
        Self(
            scratch
                .grade(&format!("class {arguments} --spec specs/hw.yaml --format json"))
                .exits(code)
                .json()["assignments"][0]
                .take(),
        )
    }

    #[track_caller]
    pub(crate) fn student(&self, id: &str) -> &Value {
        let found = self.0["submissions"].as_array().unwrap().iter().find(|submission| submission["student"] == id);
        found.unwrap_or_else(|| panic!("no `{id}` among {:?}", self.all("submissions", "student")))
    }

    /// A student's verdicts, with spaces between.
    #[track_caller]
    pub(crate) fn verdicts(&self, id: &str) -> String {
        column(&self.student(id)["results"], "verdict").join(" ")
    }

    pub(crate) fn all(&self, list: &str, field: &str) -> Vec<String> {
        column(&self.0[list], field)
    }

    /// `kind student` for each item of `attention`.
    pub(crate) fn concerns(&self) -> Vec<String> {
        self.all("attention", "kind")
            .iter()
            .zip(self.all("attention", "student"))
            .map(|(kind, student)| format!("{kind} {student}"))
            .collect()
    }
}
