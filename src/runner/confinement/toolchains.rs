//! Finding the interpreters and compilers that are installed outside the system's folders.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::assignment::RunSetup;
use crate::base::sorted_set;
use crate::runner::environment::{self, Variables};

/// A folder that has one of these is all one installation: a virtual environment, conda, pyenv, a JDK or opam.
const MARKERS: [&str; 5] = ["pyvenv.cfg", "conda-meta", "shims", "release", ".opam-switch"];
/// What is opened beside any other `bin`. The rest of `~/.local` or `~/.cargo` can hold passwords.
const BESIDE_BIN: [&str; 5] = ["bin", "include", "lib", "lib64", "libexec"];

/// The paths that `PATH`, the other variables and the spec's commands lead to. Some may not exist.
pub(super) fn needed(setup: &RunSetup<'_>, variables: &Variables) -> Vec<PathBuf> {
    let own_path = env::var_os("PATH").unwrap_or_default();
    let search_path = variables.get(std::ffi::OsStr::new("PATH")).into_iter().chain([&own_path]);
    let mut folders: Vec<PathBuf> = search_path.flat_map(env::split_paths).filter(|it| it.is_absolute()).collect();
    for tool in setup.tools().into_iter().chain(["python3"]) {
        let Some(found) = environment::find(tool, variables) else { continue };
        folders.extend(
            [found.canonicalize().unwrap_or_default(), found].iter().filter_map(|it| Some(it.parent()?.into())),
        );
    }
    let bases: Vec<PathBuf> = folders.iter().filter_map(|bin| base_of_virtual_environment(bin.parent()?)).collect();
    let installed = folders.iter().chain(&bases).flat_map(|bin| installation(bin));

    let words = setup.commands.iter().copied().flatten().cloned();
    let words = words.chain(variables.values().map(|value| value.to_string_lossy().into_owned()));
    let paths_in = |word: String| word.split([' ', '=', ':', ',', '\'', '"']).filter_map(path_in).collect::<Vec<_>>();
    sorted_set(installed.chain(words.flat_map(paths_in)))
}

/// The absolute path in `/data`, `-I/data` or `/jars/*`.
fn path_in(word: &str) -> Option<PathBuf> {
    let path = word.strip_prefix("-I").or(word.strip_prefix("-L")).unwrap_or(word).trim_end_matches('*');
    (path.starts_with('/') && !path.starts_with("/dev")).then(|| path.into())
}

fn installation(bin: &Path) -> Vec<PathBuf> {
    let mut paths = vec![bin.to_owned()];
    if let Some(prefix) = bin.parent().filter(|_| bin.ends_with("bin") || bin.ends_with("shims")) {
        paths.extend(BESIDE_BIN.iter().chain(&MARKERS).map(|name| prefix.join(name)));
        paths.extend(MARKERS.iter().any(|marker| prefix.join(marker).exists()).then(|| prefix.to_owned()));
    }
    paths
}

/// The `bin` of the Python that made the virtual environment at `prefix`.
fn base_of_virtual_environment(prefix: &Path) -> Option<PathBuf> {
    let settings = fs::read_to_string(prefix.join("pyvenv.cfg")).ok()?;
    settings.lines().find_map(|line| line.strip_prefix("home = ")).map(PathBuf::from)
}
