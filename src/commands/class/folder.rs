//! A folder of reports that knows which files in it are ours.
//!
//! Each file is noted in a list, with its hash, before it is written. So a later run can remove what
//! is stale, even after a crash, and keeps whatever a person added or edited. The list is also
//! the lock that makes two graders take turns.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use walkdir::WalkDir;

use crate::base::{ByteLimit, Diagnostic, Inputs, UNFINISHED_PREFIX, set_aside, sorted_set, write_atomically_with};

const LIST: &str = ".grade-files";
/// What is written at the top of the folder.
const REPORTS: [&str; 4] = ["grades.csv", "index.html", crate::report::REPORT, "students"];

/// Ends the name of each blank sheet of marks, which is at the top too.
pub(super) const SHEET_ENDING: &str = "-marks.csv";

/// A name within the folder, and the hash of what we wrote there.
type Noted = (String, String);

pub(crate) struct ReportFolder {
    root: PathBuf,
    earlier: HashSet<Noted>,
    written: Mutex<(File, HashSet<Noted>)>,
    /// One for each file of a person's that had to make way.
    warnings: Mutex<Vec<Diagnostic>>,
}

impl ReportFolder {
    /// Waits for any other grader that has the folder.
    pub(super) fn open(root: PathBuf, inputs: &Inputs) -> Result<Self, Diagnostic> {
        let whole = root.canonicalize().unwrap_or_else(|_| root.clone());
        let is_report = |within: &Path| {
            REPORTS.iter().any(|name| within.starts_with(name)) || within.to_string_lossy().ends_with(SHEET_ENDING)
        };
        if let Some(input) = inputs.paths().find(|input| input.strip_prefix(&whole).is_ok_and(is_report)) {
            let finding = Diagnostic::about(input, "the reports would overwrite this input of the assignment");
            return Err(finding.help("move it beside the spec, or choose another folder with --out"));
        }
        let open = || {
            fs::create_dir_all(&root)?;
            refuse_links(&root, Path::new(LIST))?;
            let mut list = File::options().read(true).write(true).create(true).truncate(false).open(root.join(LIST))?;
            // Some network file systems have no locks. Each file is still replaced in one step there.
            let _ = list.lock();
            let mut bytes = Vec::new();
            list.read_to_end(&mut bytes)?;
            // A killed run may have left half a line.
            list.write_all(b"\n")?;
            Ok((list, bytes))
        };
        let (list, bytes) = open().map_err(|error| Diagnostic::io("write reports in", &root, &error))?;
        let text = String::from_utf8_lossy(&bytes);
        let earlier =
            text.lines().filter_map(|line| line.split_once(' ')).map(|(hash, name)| (name.to_owned(), hash.to_owned()));
        for entry in WalkDir::new(&root).into_iter().flatten() {
            if entry.file_name().to_string_lossy().starts_with(UNFINISHED_PREFIX) {
                let _ = fs::remove_file(entry.path());
            }
        }
        let written = Mutex::new((list, HashSet::new()));
        Ok(Self { root, earlier: earlier.collect(), written, warnings: Mutex::default() })
    }

    pub(super) fn is_at(path: &Path) -> bool {
        path.join(LIST).is_file()
    }

    pub(super) fn root(&self) -> &Path {
        &self.root
    }

    pub(super) fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<(), Diagnostic> {
        let contents = contents.as_ref();
        let noted = (name.to_owned(), hash(contents));
        let write = || {
            refuse_links(&self.root, Path::new(name).parent().unwrap_or(Path::new("")))?;
            let is_known = self.earlier.contains(&noted);
            {
                let mut written = self.written.lock().unwrap_or_else(PoisonError::into_inner);
                if !is_known {
                    written.0.write_all(line(&noted).as_bytes())?;
                }
                written.1.insert(noted.clone());
            }
            match self.hash_at(name) {
                Some(present) if present == noted.1 => return Ok(()),
                Some(present) if self.earlier.contains(&(name.to_owned(), present.clone())) => {}
                _ => set_aside(&self.root.join(name))?.into_iter().for_each(|warning| self.warn(warning)),
            }
            write_atomically_with(&self.root.join(name), |file| file.write_all(contents))
        };
        write().map_err(|error| Diagnostic::io("write", self.root.join(name), &error))
    }

    /// Whether a file of this name is there, and is not as we wrote it.
    pub(super) fn is_edited(&self, name: &str) -> bool {
        self.hash_at(name).is_some_and(|present| !self.earlier.contains(&(name.to_owned(), present)))
    }

    pub(super) fn warn(&self, warning: Diagnostic) {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).push(warning);
    }

    /// The hash of the plain file that has this name in the folder.
    fn hash_at(&self, name: &str) -> Option<String> {
        let path = self.root.join(name);
        let is_plain = path.is_file()
            && Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
            && refuse_links(&self.root, Path::new(name)).is_ok();
        Some(hash(&ByteLimit::RECORDS.read_file(Some(&path).filter(|_| is_plain)?).ok()?))
    }

    /// Removes what earlier runs wrote and this one did not. Returns the warnings about files that were kept.
    pub(super) fn close(self) -> Result<Vec<Diagnostic>, Diagnostic> {
        let mut written = self.written.lock().unwrap_or_else(PoisonError::into_inner);
        let (list, current) = &mut *written;
        let names: HashSet<&String> = current.iter().map(|(name, _)| name).collect();
        let is_stale = |(name, hash): &&Noted| !names.contains(name) && self.hash_at(name).as_ref() == Some(hash);
        for (name, _) in self.earlier.iter().filter(is_stale) {
            let path = self.root.join(name);
            fs::remove_file(&path).map_err(|error| Diagnostic::io("remove", &path, &error))?;
            // This fails, as it should, at the first folder that still holds something.
            let _ = path.ancestors().skip(1).take_while(|folder| *folder != self.root).try_for_each(fs::remove_dir);
        }
        let text: String = sorted_set(&*current).into_iter().map(line).collect();
        let rewritten =
            list.rewind().and_then(|()| list.write_all(text.as_bytes())).and_then(|()| list.set_len(text.len() as u64));
        rewritten.map_err(|error| Diagnostic::io("write", self.root.join(LIST), &error))?;
        Ok(self.warnings.into_inner().unwrap_or_else(PoisonError::into_inner))
    }
}

fn line((name, hash): &Noted) -> String {
    format!("{hash} {name}\n")
}

fn hash(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..16].to_owned()
}

fn refuse_links(root: &Path, within: &Path) -> io::Result<()> {
    match within.ancestors().filter(|part| !part.as_os_str().is_empty()).find(|part| root.join(part).is_symlink()) {
        Some(link) => Err(io::Error::other(format!("{} is a symbolic link, which is never followed", link.display()))),
        None => Ok(()),
    }
}
