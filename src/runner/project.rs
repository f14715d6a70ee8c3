//! The folder that a student meant to hand in, put together again from their uploads.
//!
//! Archives are opened where they lie, later attempts replace earlier ones file by file, and the
//! folder that holds what the commands name is the top. Where two could be, a person decides.

mod enclosing;
mod top;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io;
use std::path::Path;
use std::time::{Duration, SystemTime};

use top::{single_out, top_of};

use super::folders::{self, Owner};
use super::near_names::{self, NameNote};
use super::{java, patterns};
use crate::assignment::{Program, RunSetup};
use crate::base::{ByteLimit, Sorting, file_name, is_source, listed, sorted_set};
use crate::grading::matching::KIT_FOLDER;
use crate::intake::{Body, Entry, Naming, Submission, Upload, When, split_suffix};
use crate::report::{FileRecord, FileStatus};

const WHOLE: ByteLimit = ByteLimit { bytes: 256 << 20, what: "one student's program" };

/// Languages whose builds take every file, so that a second copy of one breaks them.
const COMPILED: [&str; 9] = ["c", "cc", "cpp", "cxx", "cs", "go", "java", "kt", "scala"];

/// How machine code and bytecode start: ELF, Mach-O, and Java classes.
const BUILT: [&[u8]; 3] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];

type UploadTime = (When, u32);

/// Every upload that versions a path, by that path.
type Versions = BTreeMap<String, Vec<(UploadTime, Entry)>>;

#[derive(Default)]
pub(crate) struct Project {
    /// By path from the top. Empty if there is nothing to run.
    files: BTreeMap<String, Vec<u8>>,
    /// The time of the newest of them.
    pub(crate) when: When,
    /// Why the program may not be all here.
    pub(crate) doubt: Option<String>,
    /// By the name of each file that the spec expects.
    pub(super) notes: BTreeMap<String, NameNote>,
    pub(super) build: Vec<String>,
    pub(super) command: Vec<String>,
    /// Why a build that fails may not be the student's fault.
    pub(super) build_doubt: Option<String>,
    /// Why any failure may come from our choice of the top.
    pub(super) top_doubt: Option<String>,
    /// What became of each file that was handed in, by its path.
    pub(crate) listing: BTreeMap<String, FileRecord>,
    /// The names of the files that are neither the staff's nor as the skeleton had them.
    written: BTreeSet<String>,
}

impl Project {
    /// `chosen` is the file that the overrides name as the program.
    pub(crate) fn of(submission: &Submission, setup: &RunSetup<'_>, chosen: Option<&str>) -> Self {
        let Program { build, command, .. } = setup.program.clone();
        let mut project = Self { doubt: submission.doubt.clone(), build, command, ..Self::default() };
        let mut versions = project.gather(submission.unpacked());
        versions.retain(|name, _| !setup.is_from_kit(name));
        if let Err(doubt) = project.assemble(versions, setup, chosen) {
            project.files.clear();
            project.doubt = Some(doubt);
        }
        project.listing.values_mut().for_each(|record| record.student = Some(submission.person.id.clone()));
        project
    }

    fn assemble(&mut self, mut versions: Versions, setup: &RunSetup<'_>, chosen: Option<&str>) -> Result<(), String> {
        let class = setup.program.java.as_deref().and_then(|class| class.rsplit('.').next());
        let main = match (chosen, class) {
            (Some(given), _) => {
                let absent = || format!("the overrides name {given} as the program, and there is no such file");
                Some(single_out(&mut versions, given)?.ok_or_else(absent)?)
            }
            (None, Some(class)) => single_out(&mut versions, &format!("{class}.java"))?,
            (None, None) => None,
        };
        let stand_in = main.as_deref().and_then(|main| Some((main, stands_for(main, setup)?)));
        let top = match &stand_in {
            Some((main, wanted)) => {
                let folder_of = |name: &str| name[..name.len() - file_name(name).len()].to_owned();
                let folder = folder_of(main);
                folder.strip_suffix(&folder_of(wanted)).unwrap_or(&folder).to_owned()
            }
            None => top_of(&versions, setup)?,
        };
        self.read(&versions, &top, setup)?;
        if let Some((main, wanted)) = stand_in {
            self.put_in_place(&main[top.len()..], wanted, setup);
        } else {
            self.notes = near_names::resolve(&mut self.files, setup);
            self.untouched_skeleton(setup).map_or(Ok(()), Err)?;
        }
        if let Some(class) = class {
            java::recode(&mut self.files);
            let own = main.as_deref().and_then(|main| file_name(main).strip_suffix(".java"));
            [self.build, self.command] = java::commands(&self.files, setup, own.unwrap_or(class));
        }
        self.build_doubt = self.left_out_of_build(&versions, &top);
        if !top.is_empty() {
            self.top_doubt = enclosing::doubt(&versions, &top, setup, &self.sources().collect::<Vec<_>>());
        }
        Ok(())
    }

    /// Makes the file `chosen` the one that the spec calls `wanted`.
    fn put_in_place(&mut self, chosen: &str, wanted: &str, setup: &RunSetup<'_>) {
        let Some(bytes) = self.files.get(chosen).cloned() else { return };
        self.files.remove(wanted);
        let is_module = setup.program.python.as_deref() == Some(wanted);
        self.files.insert(near_names::proper_name(chosen, wanted, is_module), bytes);
        self.notes = near_names::resolve(&mut self.files, setup);
        let warning = (chosen != wanted).then(|| format!("{chosen} was run as {wanted}, by the instructor's choice"));
        self.notes.insert(wanted.to_owned(), NameNote { warning, doubt: None });
    }

    /// The student's own source files, apart from those that the spec names.
    fn others(&self) -> impl Iterator<Item = &String> {
        self.written.iter().filter(|name| is_source(name) && !self.notes.contains_key(*name))
    }

    /// The doubt if the program is the skeleton as it was handed out, beside code that it cannot be using.
    fn untouched_skeleton(&self, setup: &RunSetup<'_>) -> Option<String> {
        let is_untouched = |name: &String| self.files.get(name).is_some_and(|bytes| setup.is_skeleton(bytes));
        let name = self.notes.keys().next().filter(|_| self.build.is_empty() && self.notes.keys().all(is_untouched))?;
        let is_mentioned = |other: &String| {
            let stem = file_name(other).split('.').next().unwrap_or_default();
            setup.skeleton.iter().chain(&setup.support).any(|file| {
                String::from_utf8_lossy(&file.bytes)
                    .split(|c: char| !c.is_alphanumeric() && c != '_')
                    .any(|word| word == stem)
            })
        };
        (self.others().next().is_some() && !self.others().any(is_mentioned))
            .then(|| format!("{name} is the skeleton, unchanged, and the work may be in {}", listed(self.others(), 5)))
    }

    /// The doubt if a Python function that the module lacks is in another of the student's files.
    pub(super) fn defined_elsewhere(&self, function: &str, program: &Program) -> Option<String> {
        let module = program.python.as_ref()?;
        let definitions = [format!("def {function}("), format!("class {function}("), format!("class {function}:")];
        let stem = module.rsplit_once('.')?.0;
        let run = self.files.get(module).or_else(|| self.files.get(&format!("{stem}.ipynb")));
        let defines = |bytes: &&Vec<u8>| {
            Some(*bytes) != run && definitions.iter().any(|it| String::from_utf8_lossy(bytes).contains(it))
        };
        let name = self.others().find(|name| self.files.get(*name).as_ref().is_some_and(defines))?;
        Some(format!("{name} has a `{function}` too"))
    }

    /// The doubt if the build did not get some source file: one outside `top`, or one that a pattern misses.
    fn left_out_of_build(&self, versions: &Versions, top: &str) -> Option<String> {
        let patterns: Vec<_> = patterns::patterns(&self.build).collect();
        let extension = |name: &str| name.rsplit_once('.').map(|(_, extension)| extension.to_owned());
        let is_missed = |name: &str| match name.strip_prefix(top) {
            None => true,
            Some(name) => {
                let mut own = patterns.iter().filter(|it| extension(it.as_str()) == extension(name)).peekable();
                own.peek().is_some() && !own.any(|pattern| patterns::matches(pattern, name))
            }
        };
        let missed: Vec<_> = versions.keys().filter(|name| is_source(name) && is_missed(name)).collect();
        (!missed.is_empty()).then(|| format!("the build was not given {}", listed(missed, 3)))
    }

    /// The text of each source file that the student wrote.
    pub(super) fn sources(&self) -> impl Iterator<Item = Cow<'_, str>> {
        let names = self.written.iter().filter(|name| is_source(name));
        names.filter_map(|name| Some(String::from_utf8_lossy(self.files.get(name)?)))
    }

    /// Stands for the bytes of the student's own source files, whatever their names. `None` if there are none.
    pub(crate) fn fingerprint(&self, setup: &RunSetup<'_>) -> Option<String> {
        let own =
            self.files.iter().filter(|(name, bytes)| is_source(name) && !setup.supplies(name) && !bytes.is_empty());
        let digests = sorted_set(own.map(|(_, bytes)| *blake3::hash(bytes).as_bytes()));
        (!digests.is_empty()).then(|| blake3::hash(digests.as_flattened()).to_hex()[..32].to_owned())
    }

    /// Stands for every name and byte. `None` if there is nothing to run.
    pub(crate) fn digest(&self) -> Option<String> {
        let mut hasher = blake3::Hasher::new();
        for (name, bytes) in &self.files {
            hasher.update(format!("{name}\0{}\0", bytes.len()).as_bytes()).update(bytes);
        }
        (!self.files.is_empty()).then(|| hasher.finalize().to_hex()[..32].to_owned())
    }

    /// The instructor's files replace any of the student's that are in their way.
    pub(super) fn write(&self, folder: &Path, setup: &RunSetup<'_>, owner: Owner) -> io::Result<()> {
        folders::make_folder(folder, 0o755, owner)?;
        let now = SystemTime::now();
        let is_folder_of = |name: &str, inner: &str| inner.strip_prefix(name).is_some_and(|rest| rest.starts_with('/'));
        let own =
            self.files.iter().filter(|(name, _)| !setup.support.iter().any(|file| is_folder_of(name, &file.name)));
        for (name, bytes) in own.chain(setup.support.iter().map(|file| (&file.name, &file.bytes))) {
            let path = folder.join(name);
            folders::make_folder(path.parent().unwrap_or(folder), 0o755, owner)?;
            // Platforms lose the executable bit, so every file gets it.
            let file = folders::make_file(&path, bytes, 0o755, owner)?;
            // What the student's own machine built must look out of date to `make`.
            let is_built = BUILT.iter().any(|start| bytes.starts_with(start));
            file.set_modified(now - Duration::from_secs(if is_built { 7200 } else { 3600 }))?;
        }
        Ok(())
    }

    fn gather(&mut self, uploads: Vec<Upload>) -> Versions {
        let is_opened = |upload: &&Upload| matches!(upload.entry.body, Body::Skipped(_));
        let archives: HashSet<&str> =
            uploads.iter().filter(is_opened).map(|upload| upload.entry.name.as_str()).collect();
        let mut versions = Versions::new();
        for Upload { entry, when, naming, revision, .. } in &uploads {
            let name = outside_archives(&entry.name, &archives);
            match &entry.body {
                Body::Folder => {}
                Body::Skipped(why) => self.list(entry, FileStatus::Ignored, why),
                _ if name.split('/').any(is_clutter) => self.list(entry, FileStatus::Ignored, "left by a tool"),
                Body::Refused(_) if name.split('/').any(|folder| folder == KIT_FOLDER) => {
                    self.list(entry, FileStatus::Ignored, "the kit's checker");
                }
                Body::Refused(why) => self.leave_out(entry, why),
                _ if name.split('/').any(|part| matches!(part, "" | "." | "..")) => {
                    self.leave_out(entry, "its name leads outside the student's folder");
                }
                _ => {
                    self.list(entry, FileStatus::Ignored, "not in the program that was run");
                    let mut add = |name: String, revision| {
                        versions.entry(name).or_default().push(((*when, revision), entry.clone()));
                    };
                    let plain = unsuffixed(&name).filter(|_| *naming == Naming::MaybeSuffixed);
                    let is_compiled = entry.extension().is_some_and(|own| COMPILED.contains(&&*own));
                    // The student may have chosen the name with the suffix, so it stays if it can.
                    if plain.is_none() || !is_compiled {
                        add(name, *revision);
                    }
                    if let Some((plain, revision)) = plain {
                        add(plain, revision);
                    }
                }
            }
        }
        versions
    }

    fn list(&mut self, entry: &Entry, status: FileStatus, reason: &str) {
        self.listing.insert(entry.path.clone(), entry.record(status, reason));
    }

    fn leave_out(&mut self, entry: &Entry, why: &str) {
        self.list(entry, FileStatus::Unmatched, why);
        self.doubt.get_or_insert_with(|| format!("{} cannot be read: {why}", entry.path));
    }

    fn read(&mut self, versions: &Versions, top: &str, setup: &RunSetup<'_>) -> Result<(), String> {
        let inside = versions.iter().filter_map(|(name, all)| Some((name.strip_prefix(top)?, all)));
        let mut inside: Vec<_> = inside.collect();
        // If not all fits, what lies deep is more likely to be a build folder than a source.
        inside.order_by_key(|(name, _)| depth(name));
        let mut room = WHOLE;
        for (name, all) in inside {
            let Some(newest) = all.iter().map(|(attempt, _)| *attempt).max() else { continue };
            for (_, entry) in all {
                self.list(entry, FileStatus::Superseded, "another upload of this file counts");
            }
            let mut first: Option<&Entry> = None;
            for (_, entry) in all.iter().filter(|(attempt, _)| *attempt == newest) {
                match (entry.bytes(room), first) {
                    (Err(error), _) if error.kind() == io::ErrorKind::FileTooLarge => {
                        self.leave_out(entry, "it is past the limit of 256 MiB for one program");
                    }
                    (Err(error), _) => self.leave_out(entry, &error.to_string()),
                    (Ok(bytes), None) => {
                        room.bytes = room.bytes.saturating_sub(bytes.len() as u64);
                        if setup.supplies(name) {
                            self.list(entry, FileStatus::Superseded, "the staff's file of this name replaces it");
                        } else {
                            self.list(entry, FileStatus::Graded, "in the program's folder");
                            self.written.extend((!setup.is_skeleton(&bytes)).then(|| name.to_owned()));
                        }
                        self.files.insert(name.to_owned(), bytes);
                        self.when = self.when.max(newest.0);
                        first = Some(entry);
                    }
                    (Ok(bytes), Some(_)) if self.files.get(name) == Some(&bytes) => {}
                    (Ok(_), Some(first)) => {
                        return Err(format!("{} and {} differ, and either could be {name}", first.path, entry.path));
                    }
                }
            }
        }
        Ok(())
    }
}

/// The file of the spec's that a chosen one takes the place of, if the spec names any.
fn stands_for<'a>(chosen: &str, setup: &RunSetup<'a>) -> Option<&'a str> {
    let is_python = [".py", ".ipynb"].iter().any(|extension| chosen.to_lowercase().contains(extension));
    let expected = near_names::expected(setup);
    let is_alike = |wanted: &&str| Path::new(wanted).extension() == Path::new(chosen).extension();
    let same_name = expected.iter().copied().find(|wanted| file_name(wanted) == file_name(chosen));
    let only = expected.first().copied().filter(|_| expected.len() == 1);
    let module = setup.program.python.as_deref().filter(|_| is_python);
    same_name.or(module).or(expected.iter().copied().find(is_alike)).or(only)
}

fn depth(name: &str) -> usize {
    name.matches('/').count()
}

/// `hw.zip/a/b.py` as `a/b.py`.
fn outside_archives(name: &str, archives: &HashSet<&str>) -> String {
    let mut end = 0;
    let parts = name.split('/').filter(|part| {
        end += part.len() + 1;
        end > name.len() || !archives.contains(&name[..end - 1])
    });
    parts.collect::<Vec<_>>().join("/")
}

/// Other hidden files, such as `.cargo`, can matter to a build.
fn is_clutter(part: &str) -> bool {
    const CLUTTER: [&str; 8] =
        [".git", ".home", ".ipynb_checkpoints", ".venv", ".DS_Store", "__MACOSX", "__pycache__", "Thumbs.db"];
    CLUTTER.contains(&part) || part.starts_with("._")
}

/// Canvas's `solve-2.py` as `solve.py` and 2.
fn unsuffixed(name: &str) -> Option<(String, u32)> {
    let (stem, extensions) = name.split_at(name.find('.').unwrap_or(name.len()));
    let (plain, count) = split_suffix(stem)?;
    (!plain.is_empty()).then(|| (format!("{plain}{extensions}"), count))
}
