//! Which files a confined program may read and write.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::toolchains;
use crate::assignment::RunSetup;
use crate::base::{Diagnostic, folder_of};
use crate::runner::environment::Variables;

const SYSTEM: [&str; 15] = [
    "/bin",
    "/etc",
    "/gnu/store",
    "/home/linuxbrew/.linuxbrew",
    "/lib",
    "/lib32",
    "/lib64",
    "/libx32",
    "/nix/store",
    "/opt",
    "/proc",
    "/sbin",
    "/snap",
    "/sys",
    "/usr",
];
const DEVICES: [&str; 5] = ["/dev/full", "/dev/null", "/dev/random", "/dev/urandom", "/dev/zero"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::runner) enum Access {
    Closed,
    Read,
    Write,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(in crate::runner) struct View {
    /// By real paths. An entry holds for all beneath it, up to the next entry.
    pub(super) paths: BTreeMap<PathBuf, Access>,
    /// The symbolic links that lead to those paths, each with its target.
    pub(super) links: BTreeMap<PathBuf, PathBuf>,
    /// What nothing can open.
    #[serde(skip)]
    private: Vec<PathBuf>,
}

impl View {
    /// What all runs of an assignment may read. `private` are the course's own files, and `installed`
    /// are the folders that the interpreter says it needs.
    pub(in crate::runner) fn new(
        setup: &RunSetup<'_>,
        spec: &Path,
        private: &[PathBuf],
        variables: &Variables,
        installed: &[PathBuf],
    ) -> Result<Self, Diagnostic> {
        let course = course_of(spec);
        // These hold much else, so only what is asked for within them is opened.
        let personal = [course.clone(), std::env::temp_dir()].into_iter().chain(std::env::home_dir());
        let personal: Vec<PathBuf> = personal.map(|path| real(&path)).collect();
        let mut needed = [&toolchains::needed(setup, variables)[..], installed].concat();
        needed.retain(|path| path.canonicalize().is_ok_and(|path| !personal.iter().any(|own| own.starts_with(&path))));
        let binaries = needed.iter().map(|folder| folder.join("grade")).filter(|path| path.is_file());
        let private = private.iter().cloned().chain(binaries).chain(std::env::current_exe());
        let mut view = Self { private: private.map(|path| real(&path)).collect(), ..Self::default() };

        view.paths.extend(personal.into_iter().map(|path| (path, Access::Closed)));
        SYSTEM.iter().map(Path::new).chain(needed.iter().map(PathBuf::as_path)).for_each(|path| {
            view.open(path, Access::Read);
        });
        DEVICES.iter().for_each(|device| view.open(Path::new(device), Access::Write));
        for listed in &setup.program.readable {
            let path = folder_of(spec).join(listed);
            let help = "`run.readable` names it, by a path relative to the spec";
            let whole = path.canonicalize().map_err(|error| Diagnostic::io("find", &path, &error).help(help))?;
            if whole == course || view.is_private(&whole) {
                let message = format!("`{listed}` in `run.readable` would show programs the course's own files");
                return Err(Diagnostic::about(spec, message).help("list only the files or folders that they need"));
            }
            view.open(&std::path::absolute(&path).unwrap_or(whole), Access::Read);
        }
        view.paths.extend(view.private.iter().map(|path| (path.clone(), Access::Closed)));
        // An entry that says the same as the one above it would only cost time in each run.
        for (path, access) in view.paths.clone() {
            if path.parent().map_or(Access::Closed, |parent| view.access(parent)) == access {
                view.paths.remove(&path);
            }
        }
        Ok(view)
    }

    /// Opens `path` if it exists and is not private.
    fn open(&mut self, path: &Path, access: Access) {
        let Some(whole) = path.canonicalize().ok().filter(|whole| !self.is_private(whole)) else { return };
        self.paths.insert(whole, access);
        self.note_links(path);
    }

    fn note_links(&mut self, path: &Path) {
        for link in path.ancestors() {
            let (Ok(target), Some(name)) = (fs::read_link(link), link.file_name()) else { continue };
            let folder = real(folder_of(link));
            if self.links.insert(folder.join(name), real(link)).is_none() {
                self.note_links(&folder.join(target));
            }
        }
    }

    /// Sets the access to a real path of the runner's own.
    pub(in crate::runner) fn set(&mut self, path: &Path, access: Access) {
        self.paths.insert(path.to_owned(), access);
    }

    /// `path` must be a real path.
    pub(in crate::runner) fn access(&self, path: &Path) -> Access {
        path.ancestors().find_map(|above| self.paths.get(above).copied()).unwrap_or(Access::Closed)
    }

    pub(in crate::runner) fn has_open_within(&self, folder: &Path) -> bool {
        self.paths.iter().any(|(path, access)| *access != Access::Closed && path.starts_with(folder))
    }

    /// Whether `run.readable` could not open this real path.
    pub(in crate::runner) fn is_private(&self, path: &Path) -> bool {
        self.private.iter().any(|private| path.starts_with(private))
    }
}

/// The spec's folder, or the one above if that is `specs`.
fn course_of(spec: &Path) -> PathBuf {
    let folder = real(folder_of(spec));
    folder.parent().filter(|_| folder.ends_with("specs")).unwrap_or(&folder).to_owned()
}

/// Absolute and free of links, even if its last parts do not exist yet.
fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| match path.file_name() {
        Some(name) => real(folder_of(path)).join(name),
        None => path.to_owned(),
    })
}
