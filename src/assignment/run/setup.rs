//! What all runs of an assignment share: the `run` key, every command, and the instructor's files.

use std::path::{Path, PathBuf};

use super::Program;
use crate::assignment::{Assignment, Part, Task};
use crate::base::{ByteLimit, Diagnostic, Sorting, folder_of, safe_name, sorted_set};

const SUPPORT: ByteLimit = ByteLimit { bytes: 256 << 20, what: "a file that a spec lists" };

/// One file of `run.files`, of a part's `files` or of `skeleton`.
pub(crate) struct SupportFile {
    pub(crate) source: PathBuf,
    /// Its path in the student's folder.
    pub(crate) name: String,
    pub(crate) bytes: Vec<u8>,
}

pub(crate) struct RunSetup<'a> {
    pub(crate) program: &'a Program,
    /// The build, the spec's command and those of the parts. None is empty.
    pub(crate) commands: Vec<&'a [String]>,
    pub(crate) support: Vec<SupportFile>,
    /// Each part, with the files that only its runs get.
    pub(crate) parts: Vec<(&'a Part, Vec<SupportFile>)>,
    pub(crate) skeleton: Vec<SupportFile>,
}

impl Assignment {
    /// `None` if the spec has no `run` key.
    pub(crate) fn run_setup(&self) -> Result<Option<RunSetup<'_>>, Diagnostic> {
        let Some(program) = self.program() else { return Ok(None) };
        let of_parts = self.parts().iter().map(Part::words);
        let mut commands: Vec<&[String]> = [&program.build[..], &program.command].into_iter().chain(of_parts).collect();
        commands.retain(|words| !words.is_empty());
        commands.dedup();
        // Only `pack` cannot do without the skeleton.
        let skeleton = self.skeleton_files().unwrap_or_default();
        let parts = self.parts().iter().map(|part| self.part_files(part).map(|files| (part, files)));
        let parts = parts.collect::<Result<_, _>>()?;
        Ok(Some(RunSetup { program, commands, support: self.support_files()?, parts, skeleton }))
    }

    pub(crate) fn tasks_to_run(&self) -> impl Iterator<Item = &Task> {
        self.tasks.iter().filter(|task| !task.is_marked_by_hand())
    }

    pub(crate) fn support_files(&self) -> Result<Vec<SupportFile>, Diagnostic> {
        self.listed_files("run.files", self.program().map_or(&[], |program| &program.files))
    }

    /// Its `files`, and its file for pytest.
    pub(crate) fn part_files(&self, part: &Part) -> Result<Vec<SupportFile>, Diagnostic> {
        let paths: Vec<String> = part.files.iter().chain(part.pytest_file()).cloned().collect();
        self.listed_files(&format!("parts.{}", part.id), &paths)
    }

    pub(crate) fn skeleton_files(&self) -> Result<Vec<SupportFile>, Diagnostic> {
        self.listed_files("skeleton", self.origin.as_ref().map_or(&[], |(_, spec)| &spec.skeleton))
    }

    /// The files that the spec lists under `key`, by name. A folder keeps its own name and all that is in it.
    fn listed_files(&self, key: &str, paths: &[String]) -> Result<Vec<SupportFile>, Diagnostic> {
        let Some((spec, _)) = &self.origin else { return Ok(Vec::new()) };
        let unreadable = |path: &Path, error: &std::io::Error| {
            Diagnostic::io("read", path, error).help(format!("`{key}` names it, by a path relative to the spec"))
        };
        let mut files = Vec::new();
        for listed in paths {
            let top = folder_of(spec).join(listed);
            let top_name = top.file_name().map(PathBuf::from).ok_or_else(|| {
                Diagnostic::about(spec, format!("`{listed}` in `{key}` does not end in a file's or folder's name"))
            })?;
            let is_wanted = |entry: &walkdir::DirEntry| {
                entry.depth() == 0
                    || !["__pycache__", ".git", ".DS_Store"].iter().any(|name| entry.file_name() == *name)
            };
            for entry in walkdir::WalkDir::new(&top).follow_links(true).into_iter().filter_entry(is_wanted) {
                let entry = entry.map_err(|error| unreadable(&top, &error.into()))?;
                if entry.file_type().is_file() {
                    let inside = entry.path().strip_prefix(&top).unwrap_or(Path::new(""));
                    let name: Vec<_> = top_name.iter().chain(inside).map(|part| part.to_string_lossy()).collect();
                    let bytes = SUPPORT.read_file(entry.path()).map_err(|error| unreadable(entry.path(), &error))?;
                    files.push(SupportFile { name: name.join("/"), source: entry.path().to_owned(), bytes });
                }
            }
        }
        files.order_by(|one, other| one.name.cmp(&other.name));
        files.dedup_by(|one, other| (&one.name, &one.bytes) == (&other.name, &other.bytes));
        match files.windows(2).find(|pair| pair[0].name == pair[1].name) {
            Some(pair) => Err(Diagnostic::about(spec, format!("`{key}` has two files named {}", pair[0].name))),
            None => Ok(files),
        }
    }
}

impl SupportFile {
    /// The folder that `grade pack` puts a part's files in.
    pub(crate) fn packed_folder(assignment: &str, part: &Part) -> String {
        format!("parts/{assignment}/{}/", safe_name(&part.id))
    }

    pub(crate) fn hash(files: &[Self], hasher: &mut blake3::Hasher) {
        for Self { name, bytes, .. } in files {
            hasher.update(format!("{name}\0{}\0", bytes.len()).as_bytes()).update(bytes);
        }
    }
}

impl RunSetup<'_> {
    pub(crate) fn has_part(&self, fits: impl Fn(&Part) -> bool) -> bool {
        self.parts.iter().any(|(part, _)| fits(part))
    }

    /// Whether the Python harness will run.
    pub(crate) fn needs_python(&self) -> bool {
        self.program.python.is_some() || self.has_part(|part| part.pytest_file().is_some())
    }

    /// The files that only the runs of this part get.
    pub(crate) fn files_of(&self, part: Option<&str>) -> &[SupportFile] {
        self.parts.iter().find(|(own, _)| Some(&*own.id) == part).map_or(&[], |(_, files)| files)
    }

    pub(crate) fn some_part_supplies(&self, name: &str) -> bool {
        self.parts.iter().flat_map(|(_, files)| files).any(|file| file.name == name)
    }

    /// Whether a student's path is that of a part's file in the kit, which a build must not take for theirs.
    pub(crate) fn is_from_kit(&self, path: &str) -> bool {
        let is_own = |part: &Part, file: &SupportFile| {
            let above = path.strip_suffix(&format!("/{}/{}", safe_name(&part.id), file.name));
            above.is_some_and(|above| above.rsplit('/').nth(1) == Some("parts"))
        };
        self.parts.iter().any(|(part, files)| files.iter().any(|file| is_own(part, file)))
    }

    /// Changes with any setting or file that could change how a run ends. Where the files lie does not matter.
    pub(crate) fn digest(&self) -> String {
        let settings = Program { files: Vec::new(), ..self.program.clone() };
        let mut hasher = blake3::Hasher::new();
        hasher.update(&serde_json::to_vec(&settings).unwrap_or_default());
        SupportFile::hash(&self.support, &mut hasher);
        hasher.finalize().to_hex()[..32].to_owned()
    }

    /// The programs that this machine must have.
    pub(crate) fn tools(&self) -> Vec<&str> {
        let first_words = self.commands.iter().filter_map(|words| words.first()).map(String::as_str);
        let is_tool = |word: &&str| word.starts_with('/') || !word.contains(['/', '{']);
        let python = self.needs_python().then(|| self.program.interpreter());
        let java = self.program.java.iter().flat_map(|_| ["javac", "java"]);
        sorted_set(first_words.filter(is_tool).chain(python).chain(java))
    }

    /// Whether these are the bytes of a file of the skeleton, apart from white space.
    pub(crate) fn is_skeleton(&self, bytes: &[u8]) -> bool {
        let is_ink = |byte: &&u8| !byte.is_ascii_whitespace();
        self.skeleton.iter().any(|file| file.bytes.iter().filter(is_ink).eq(bytes.iter().filter(is_ink)))
    }

    pub(crate) fn supplies(&self, name: &str) -> bool {
        self.support.iter().any(|file| file.name == name)
    }
}
