//! The harness, made ready for the Python that will run it.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::harness;
use super::request::{RunUsage, Termination};
use crate::base::{Diagnostic, shortened};

/// The folder of the harness, inside the program's own so that a wrapper lets it through.
pub(super) const HARNESS: &str = ".grade";

/// Refuses an old Python, compiles the harness, and prints where Python is and where it imports from.
const PREPARE: &str = "
import glob, py_compile, sys
if sys.version_info < (3, 9):
    sys.exit(1)
for path in glob.glob('.grade/*/**/*.py', recursive=True):
    py_compile.compile(path, invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH)
print('\\n'.join([sys.executable, sys.prefix, sys.base_prefix] + sys.path))";

type Probe<'a> = dyn Fn(&[&str], &[(String, Vec<u8>)]) -> (RunUsage, String) + 'a;

#[derive(Default)]
pub(super) struct Python {
    pub(super) interpreter: String,
    /// The harness and its bytecode, by their paths in the program's folder.
    pub(super) files: Vec<(String, Vec<u8>)>,
    /// What the interpreter reads.
    pub(super) installed: Vec<PathBuf>,
}

impl Python {
    /// `found` is where `python` is, if that is known. `probe` runs a command with some files in `folder`.
    /// No student's code is run for this.
    pub(super) fn prepare(
        python: &str,
        found: Option<PathBuf>,
        spec: &Path,
        folder: &Path,
        probe: &Probe<'_>,
    ) -> Result<Self, Diagnostic> {
        let sources = harness::FILES.iter().map(|&(name, text)| (format!("{HARNESS}/{name}"), text.into()));
        let mut files: Vec<(String, Vec<u8>)> = sources.collect();
        let (RunUsage { end, stderr, .. }, printed) = probe(&[python, "-c", PREPARE], &files);
        if !matches!(end, Termination::Exited(0) | Termination::Interrupted) {
            let why = match stderr.trim() {
                "" => "is older".into(),
                stderr => format!("fails: {}", shortened(stderr, 300)),
            };
            let message = format!("`run.python` needs Python 3.9 or later, and `{python}` {why}");
            return Err(Diagnostic::about(spec, message).help("name another with `run.interpreter`"));
        }
        let bytecode = WalkDir::new(folder).into_iter().flatten().filter_map(|file| {
            let name = file.path().strip_prefix(folder).ok()?.to_str().filter(|name| name.ends_with(".pyc"))?;
            Some((name.to_owned(), fs::read(file.path()).ok()?))
        });
        files.extend(bytecode);
        // The script that pyenv puts in Python's place takes longer than most runs.
        let is_shim = found.is_some_and(|path| path.parent().is_some_and(|folder| folder.ends_with("shims")));
        let interpreter = printed.lines().next().filter(|own| is_shim && own.starts_with('/')).unwrap_or(python);
        let installed = printed.lines().map(PathBuf::from).filter(|path| path.is_absolute()).collect();
        Ok(Self { interpreter: interpreter.to_owned(), files, installed })
    }
}
