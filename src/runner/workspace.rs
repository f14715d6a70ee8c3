//! One student's program: built once, then run on each level in a fresh copy of the build.
//!
//! So no run sees what another left, and a hidden board cannot be saved for an open level's stderr.

mod server;

use std::cell::RefCell;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use server::Server;

use super::confinement::{Access, Method};
use super::endings::{describe, not_run};
use super::folders::{self, Scratch};
use super::launcher::Launcher;
use super::near_names::{NameNote, as_path, is_students};
use super::project::Project;
use super::request::{RunRequest, RunUsage, Stdout, Termination};
use super::{denials, patterns};
use crate::assignment::SupportFile;
use crate::base::{ByteLimit, Source, sorted_set};
use crate::report::{Ending, Run};

/// Compilers need more memory and disk than the programs that they make.
const MIN_BUILD_MEGABYTES: u32 = 4096;

/// What the answer's file held, if there was one.
type Answer = io::Result<Option<Vec<u8>>>;

pub(crate) struct Output {
    pub(crate) run: Run,
    /// What a program that finished gave as its answer.
    pub(crate) answer: Option<Vec<u8>>,
}

impl From<Run> for Output {
    fn from(run: Run) -> Self {
        Self { run, answer: None }
    }
}

/// One start of a command, in a fresh copy of the student's built folder.
pub(crate) struct Invocation<'a> {
    /// Patterns and `{folder}` are filled in.
    pub(crate) words: Vec<String>,
    /// Files to put in its folder first, in place of any of the same name.
    pub(crate) files: Vec<(String, &'a [u8])>,
    pub(crate) stdin: Option<&'a [u8]>,
    pub(crate) stdout: Stdout,
    /// The file in its folder that holds the answer, unless stdout does.
    pub(crate) answer_file: String,
    pub(crate) cpu_seconds: f64,
}

pub(crate) struct Workspace<'a> {
    launcher: &'a Launcher<'a>,
    /// Before `scratch`, so that it ends before its folder goes.
    server: RefCell<Option<Server>>,
    scratch: Scratch,
    pub(super) project: Project,
    /// The closed files that its source code names.
    named: Vec<PathBuf>,
    /// The part whose own files runs get now, if it has any.
    part: RefCell<Option<String>>,
}

impl<'a> Workspace<'a> {
    /// # Errors
    /// What every level gets, since there is nothing to run.
    pub(crate) fn build(launcher: &'a Launcher<'a>, project: Project) -> Result<Self, Run> {
        let failure = |error: io::Error| not_run(&error.to_string());
        let scratch = Scratch::inside(launcher.scratch.path(), launcher.user).map_err(failure)?;
        let views = launcher.confinement.iter().map(|(_, view)| view);
        let named =
            sorted_set(views.flat_map(|view| project.sources().flat_map(|text| denials::closed_paths(view, &text))));
        let workspace =
            Self { launcher, server: RefCell::default(), scratch, project, named, part: RefCell::default() };
        let program = launcher.setup.program;
        let (work, built, build) = (workspace.work(), workspace.built(), &workspace.project.build);
        workspace.project.write(&built, launcher.setup, launcher.user).map_err(failure)?;
        if build.is_empty() {
            return Ok(workspace);
        }
        let request = RunRequest {
            stdout: Stdout::WithStderr,
            cpu_seconds: program.build_time_limit,
            megabytes: program.memory_limit.max(MIN_BUILD_MEGABYTES),
            disk_megabytes: program.disk_limit().max(MIN_BUILD_MEGABYTES),
            ..launcher.request(&patterns::expand(build, &built, &[]), &work)
        };
        let (usage, ()) = launcher.with_retry(|is_alone| {
            let request = RunRequest { discounts_load: is_alone, ..request.clone() };
            let mut usage = workspace.refresh(&request).map_or_else(RunUsage::from, |()| launcher.supervise(&request));
            if usage.end == Termination::Exited(0)
                && let Err(error) = folders::remove(&built).and_then(|()| fs::rename(&work, &built))
            {
                usage = error.into();
            }
            workspace.clear_away(&request);
            (usage, ())
        });
        let mut run = describe(usage, &request, "the build", workspace.absent(build));
        if run.ending == Ending::Finished {
            return Ok(workspace);
        }
        if run.ending != Ending::NotRun {
            run.ending = Ending::BuildFailed;
            workspace.project.build_doubt.iter().for_each(|doubt| run.leave_open(doubt));
        }
        workspace.annotate(&mut run, std::iter::empty());
        Err(run)
    }

    /// Adds what is known of the files that `words` or the build name, and of those that the program could not
    /// reach. A failure that they may explain is left to a person.
    pub(super) fn annotate<'w>(&self, run: &mut Run, words: impl Iterator<Item = &'w String>) {
        let mut words: Vec<&str> = words.map(|word| as_path(word)).collect();
        words.extend(self.project.build.iter().map(|word| as_path(word)));
        let notes = self.project.notes.iter().filter(|(name, _)| words.contains(&name.as_str()));
        for (_, NameNote { warning, doubt }) in notes {
            run.observation.warnings.extend(warning.clone());
            doubt.iter().for_each(|doubt| run.leave_open(doubt));
        }
        self.project.top_doubt.iter().for_each(|doubt| run.leave_open(doubt));
        let Some((method, view)) = &self.launcher.confinement else { return };
        let in_errors = denials::closed_paths(view, &run.errors());
        for path in sorted_set(in_errors.iter().chain(&self.named)).into_iter().take(5) {
            let is_private = view.is_private(path);
            run.denied.push((path.display().to_string(), is_private));
            if !is_private {
                run.leave_open("it names a file of this machine that programs may not read");
            }
        }
        if *method == Method::Landlock && denials::was_denied_tmp(&run.errors()) {
            run.leave_open("this machine lets programs write only to their own folder and to TMPDIR");
        }
    }

    /// The runs from now on are of this part.
    pub(super) fn begin_part(&self, part: Option<&str>) {
        let part = part.filter(|_| !self.launcher.setup.files_of(part).is_empty()).map(str::to_owned);
        if self.part.replace(part.clone()) != part {
            self.server.take();
        }
    }

    fn part_files(&self) -> &[SupportFile] {
        self.launcher.setup.files_of(self.part.borrow().as_deref())
    }

    /// Returns the XML in the answer's file or folder too. A command that wrote some has finished, since a
    /// framework's exit status only says whether a case failed.
    pub(super) fn execute_tests(&self, invocation: &Invocation<'_>) -> (Run, Vec<String>) {
        let (mut usage, documents) = self.launcher.with_retry(|is_alone| self.attempt(invocation, is_alone, read_xml));
        let documents = match documents {
            Ok(documents) => documents,
            Err(error) => return (not_run(&format!("the results of the tests cannot be read: {error}")), Vec::new()),
        };
        if matches!(usage.end, Termination::Exited(_)) && !documents.is_empty() {
            usage.end = Termination::Exited(0);
        }
        let folder = format!("{}/", self.work().display());
        let run = describe(usage, &self.request(invocation), "the run of the tests", self.absent(&invocation.words));
        (run, documents.iter().map(|bytes| Source::decode("", bytes).text().replace(&folder, "")).collect())
    }

    pub(crate) fn execute(&self, invocation: &Invocation<'_>) -> Output {
        let (usage, answer) = self.launcher.with_retry(|is_alone| self.attempt(invocation, is_alone, read_answer));
        let mut run = describe(usage, &self.request(invocation), "the program", self.absent(&invocation.words));
        let answer = take_answer(answer, &invocation.answer_file, &mut run);
        Output { answer: answer.filter(|_| run.ending == Ending::Finished), run }
    }

    fn request(&self, invocation: &Invocation<'_>) -> RunRequest {
        let Invocation { words, stdin, stdout, answer_file, cpu_seconds, .. } = invocation;
        let answer = match stdout {
            Stdout::ToAnswer => self.scratch.path().join("stdout"),
            Stdout::Dropped | Stdout::WithStderr => self.work().join(answer_file),
        };
        let mut request = RunRequest {
            stdin: stdin.map(|_| self.scratch.path().join("stdin")),
            stdout: stdout.clone(),
            answer: Some(answer),
            cpu_seconds: *cpu_seconds,
            ..self.launcher.request(&patterns::expand(words, &self.built(), self.part_files()), &self.work())
        };
        // For a program that opens `/dev/stdin`.
        request.stdin.clone().iter().for_each(|path| request.allow(path, Access::Read));
        request
    }

    fn attempt<T>(&self, invocation: &Invocation<'_>, is_alone: bool, read: fn(&Path) -> T) -> (RunUsage, T) {
        let (request, user) = (RunRequest { discounts_load: is_alone, ..self.request(invocation) }, self.launcher.user);
        let answer = request.answer.clone().unwrap_or_default();
        let prepare = || {
            self.refresh(&request)?;
            let mut files = invocation.files.iter();
            files.try_for_each(|(name, bytes)| folders::put(&request.folder, as_path(name), bytes, user))?;
            // A plan that came with the submission is not the program's answer.
            folders::remove(&answer)?;
            let mut stdin = request.stdin.iter().zip(invocation.stdin);
            stdin.try_for_each(|(path, bytes)| folders::make_file(path, bytes, 0o600, user).map(drop))
        };
        let usage = prepare().map_or_else(RunUsage::from, |()| self.launcher.supervise(&request));
        let answer = read(&answer);
        self.clear_away(&request);
        (usage, answer)
    }

    /// Done at once, so that a neighbour whose run found the disk full has room for its second try.
    fn clear_away(&self, request: &RunRequest) {
        request.written().iter().for_each(|folder| drop(folders::remove(folder)));
    }

    fn refresh(&self, request: &RunRequest) -> io::Result<()> {
        self.server.take();
        self.launcher.clear(request)?;
        folders::copy(&self.built(), &self.work(), self.launcher.user)?;
        let mut files = self.part_files().iter();
        files.try_for_each(|file| folders::put(&self.work(), &file.name, &file.bytes, self.launcher.user))
    }

    /// The build and every run happen at this one path, since builds bake paths in.
    fn work(&self) -> PathBuf {
        self.scratch.path().join("work")
    }

    fn built(&self) -> PathBuf {
        self.scratch.path().join("built")
    }

    /// The first of `words`, if it names a file of the student's that is not there.
    fn absent<'w>(&self, words: &'w [String]) -> Option<&'w str> {
        let first = words.first().filter(|first| is_students(first))?;
        let is_supplied = self.part_files().iter().any(|file| file.name == as_path(first));
        (!is_supplied && !self.built().join(as_path(first)).exists()).then_some(first.as_str())
    }
}

/// If `run` finished and there is no answer, it is made to say why.
fn take_answer(answer: Answer, file: &str, run: &mut Run) -> Option<Vec<u8>> {
    match &answer {
        _ if run.ending != Ending::Finished => {}
        Ok(Some(_)) => {}
        Ok(None) => run.message = format!("the program finished without writing the file {file}"),
        Err(error) => *run = not_run(&format!("its answer cannot be read: {error}")),
    }
    answer.ok().flatten()
}

/// `None` if there is no plain file. Through a link, the program could have us read with our rights; a pipe would never end.
fn read_answer(path: &Path) -> Answer {
    let is_file = path.symlink_metadata().is_ok_and(|metadata| metadata.is_file())
        && path.parent().is_some_and(|folder| !folder.is_symlink());
    let open = || File::options().read(true).custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK).open(path);
    is_file.then(|| ByteLimit::PLAN.read(open()?, 0)).transpose()
}

/// The file at `path`, or each `.xml` in that folder. Together they have the limit of one answer.
fn read_xml(path: &Path) -> io::Result<Vec<Vec<u8>>> {
    let entries = walkdir::WalkDir::new(path).follow_root_links(false).sort_by_file_name().into_iter().flatten();
    let (mut documents, mut bytes) = (Vec::new(), 0);
    for entry in entries.filter(|entry| entry.path().extension().is_some_and(|extension| extension == "xml")) {
        let document = read_answer(entry.path())?.filter(|document| !document.is_empty());
        bytes += document.as_ref().map_or(0, Vec::len) as u64;
        if bytes > ByteLimit::PLAN.bytes {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        documents.extend(document);
    }
    Ok(documents)
}
