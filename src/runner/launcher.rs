//! What all runs of one assignment share, and the checks that come before any of them.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{PoisonError, RwLock};

use super::confinement::{Access, Confinement, Method, View};
use super::environment::{self, Variables};
use super::folders::{self, Owner, Scratch};
use super::interrupt::{ParentPipe, SIGNALS};
use super::python::Python;
use super::request::{Channel, RunRequest, RunUsage, Stdout, Termination};
use super::supervisor::SUPERVISOR_FLAG;
use crate::assignment::{Program, RunSetup};
use crate::base::{Diagnostic, Errors, folder_of, shortened};

/// The program's home and temporary folder. It is inside the program's own, so that a wrapper has
/// only that one to let through.
pub(super) const HOME: &str = ".home";

/// Whose programs run here, and what they must not reach.
#[derive(Clone, Default)]
pub(crate) struct Isolation {
    /// Its folder is the course, which is closed apart from the toolchains and `run.readable` in it.
    pub(crate) spec: PathBuf,
    /// Files and folders that are closed wherever they lie.
    pub(crate) private: Vec<PathBuf>,
    /// The user id and group id that programs get.
    pub(crate) user: Owner,
    pub(crate) is_unconfined: bool,
}

pub(crate) struct Launcher<'a> {
    pub(super) setup: &'a RunSetup<'a>,
    pub(super) user: Owner,
    pub(super) scratch: Scratch,
    /// `None` under a wrapper, or with `--unconfined`.
    pub(super) confinement: Option<(Method, View)>,
    pub(super) python: Python,
    pub(super) wrapper: Vec<String>,
    variables: Variables,
    own_binary: PathBuf,
    parent_pipe: ParentPipe,
    /// Each run holds this for reading. A retry holds it for writing, so that it runs alone.
    running: RwLock<()>,
}

impl<'a> Launcher<'a> {
    /// Until it is dropped, a signal to stop is only recorded: see [`super::was_interrupted`].
    ///
    /// # Errors
    /// This machine lacks something that the spec names, or cannot confine programs. That is no student's fault.
    pub(crate) fn new(setup: &'a RunSetup<'a>, isolation: &Isolation) -> Result<Self, Errors> {
        let (program, &Isolation { ref spec, user, .. }) = (setup.program, isolation);
        let me = rustix::process::geteuid();
        if user.is_some_and(|(user, _)| !me.is_root() && user != me.as_raw()) {
            return Err(Diagnostic::new("only root can run programs as another user").into());
        }
        let temporary = std::env::temp_dir();
        let open = || {
            let parent_pipe = ParentPipe::open()?;
            let scratch = Scratch::inside(&temporary, user)?;
            folders::make_folder(&scratch.path().join("root"), 0o755, None)?;
            let mut wrapper = program.wrapper.clone();
            // Left relative, it would be looked for among the student's files.
            if let Some(first) = wrapper.first_mut().filter(|first| first.contains('/')) {
                *first = std::path::absolute(folder_of(spec).join(&first))?.display().to_string();
            }
            // This name stays good if the binary is replaced while a class runs.
            let own_binary = Some(PathBuf::from("/proc/self/exe")).filter(|path| path.exists());
            io::Result::Ok(Self {
                variables: environment::variables(setup, scratch.path())?,
                own_binary: own_binary.map_or_else(std::env::current_exe, Ok)?,
                running: RwLock::new(()),
                confinement: None,
                python: Python::default(),
                setup,
                user,
                scratch,
                wrapper,
                parent_pipe,
            })
        };
        let mut launcher = open().map_err(|error| Diagnostic::io("work in", &temporary, &error))?;
        launcher.look_for("/bin/sh", spec)?;
        Errors::gather(setup.tools().into_iter().map(|tool| launcher.look_for(tool, spec)))?;
        if setup.needs_python() {
            let (name, folder) = (program.interpreter(), launcher.probe_folder());
            let found = environment::find(name, &launcher.variables).filter(|_| launcher.wrapper.is_empty());
            launcher.python =
                Python::prepare(name, found, spec, &folder, &|words, files| launcher.probe(words, files))?;
        }
        if launcher.wrapper.is_empty() && !isolation.is_unconfined {
            let view = View::new(setup, spec, &isolation.private, &launcher.variables, &launcher.python.installed)?;
            launcher.confine(view)?;
        }
        launcher.look_for_pytest(spec)?;
        Ok(launcher)
    }

    /// Asks each Python that will run pytest, as a program would. A copy in the user's home folder is out of its reach.
    fn look_for_pytest(&self, spec: &Path) -> Result<(), Diagnostic> {
        let commands =
            self.setup.commands.iter().filter(|words| words.get(1..3).is_some_and(|it| it == ["-m", "pytest"]));
        let own = self.setup.has_part(|part| part.pytest_file().is_some()).then_some(&self.python.interpreter);
        let lacks_it = |python: &&String| {
            let end = self.probe(&[python, "-c", "import pytest"], &[]).0.end;
            !matches!(end, Termination::Exited(0) | Termination::Interrupted)
        };
        let Some(python) = own.into_iter().chain(commands.map(|words| &words[0])).find(lacks_it) else { return Ok(()) };
        let message = format!("`tests` needs pytest, which `{python}` does not have, so nothing was run");
        Err(Diagnostic::about(spec, message)
            .help("install it in a virtual environment, and activate that or name its Python as `run.interpreter`"))
    }

    /// Takes the strongest method under which a shell starts.
    fn confine(&mut self, view: View) -> Result<(), Diagnostic> {
        for method in [Method::Namespaces, Method::Landlock] {
            self.confinement = Some((method, view.clone()));
            match self.probe(&["/bin/sh", "-c", ":"], &[]).0.end {
                Termination::Exited(0) | Termination::Interrupted => return Ok(()),
                Termination::Failed(why) => return Err(Diagnostic::new(format!("cannot confine programs: {why}"))),
                _ => {}
            }
        }
        let message = "programs cannot be confined on this machine, so nothing was run";
        Err(Diagnostic::new(message).help(
            "that takes Linux with user namespaces (5.12) or Landlock (6.2). Set `run.wrapper`, or \
             pass --unconfined to let programs do whatever you can",
        ))
    }

    /// Runs `words` as a program would be run: confined or wrapped, as its user, and on its `PATH`.
    /// Returns what it printed too.
    fn probe(&self, words: &[&str], files: &[(String, Vec<u8>)]) -> (RunUsage, String) {
        let (folder, answer) = (self.probe_folder(), self.scratch.path().join("probed"));
        let words: Vec<String> = words.iter().map(|&word| word.to_owned()).collect();
        let request = RunRequest {
            stdout: Stdout::ToAnswer,
            answer: Some(answer.clone()),
            cpu_seconds: 60.0,
            megabytes: u32::MAX,
            ..self.request(&words, &folder)
        };
        let put = |(name, bytes): &(String, Vec<u8>)| folders::put(&folder, name, bytes, self.user);
        let prepared = self.clear(&request).and_then(|()| files.iter().try_for_each(put));
        let usage = prepared.map_or_else(RunUsage::from, |()| self.supervise(&request));
        (usage, std::fs::read_to_string(answer).unwrap_or_default())
    }

    fn probe_folder(&self) -> PathBuf {
        self.scratch.path().join("probe")
    }

    fn look_for(&self, tool: &str, spec: &Path) -> Result<(), Diagnostic> {
        const ABSENT: i32 = 97;
        let script = format!(r#"command -v "$0" || exit {ABSENT}"#);
        let RunUsage { end, stderr, .. } = self.probe(&["/bin/sh", "-c", &script, tool], &[]).0;
        let why = match end {
            Termination::Exited(0) | Termination::Interrupted => return Ok(()),
            Termination::Exited(ABSENT) => {
                let place = if self.wrapper.is_empty() { "on this machine" } else { "in the wrapper" };
                let message = format!("`run` needs `{tool}`, which is not found {place}");
                return Err(Diagnostic::about(spec, message)
                    .help("install it; if it is a file of the student's, start its name with `./`"));
            }
            Termination::NotStarted(code) => io::Error::from_raw_os_error(code).to_string(),
            Termination::Failed(why) => why,
            _ if stderr.trim().is_empty() => "it fails without a message".to_owned(),
            _ => shortened(stderr.trim(), 300).into_owned(),
        };
        let what = self.wrapper.first().map_or("a shell".to_owned(), |it| format!("the wrapper `{it}`"));
        Err(Diagnostic::about(spec, format!("cannot start {what}, so nothing was run: {why}")))
    }

    /// `words` confined to `folder`, or inside the wrapper, under the limits for a level.
    pub(super) fn request(&self, words: &[String], folder: &Path) -> RunRequest {
        let fill = |word: &String| word.replace(Program::FOLDER, &folder.to_string_lossy());
        let confinement = self.confinement.clone().map(|(method, mut view)| {
            view.set(folder, Access::Write);
            let (temporary, mount_point) = (folder.with_extension("tmp"), self.scratch.path().join("root"));
            Confinement { method, view, temporary, mount_point }
        });
        RunRequest {
            words: self.wrapper.iter().chain(words).map(fill).collect(),
            folder: folder.to_owned(),
            stdin: None,
            stdout: Stdout::Dropped,
            answer: None,
            cpu_seconds: self.setup.program.time_limit,
            megabytes: self.setup.program.memory_limit,
            disk_megabytes: self.setup.program.disk_limit(),
            discounts_load: false,
            user: self.user,
            confinement,
            serves_up_to: None,
        }
    }

    /// Gives `request` empty folders to write in.
    pub(super) fn clear(&self, request: &RunRequest) -> io::Result<()> {
        for folder in request.written() {
            folders::remove(&folder)?;
            folders::make_folder(&folder, 0o755, self.user)?;
        }
        folders::make_folder(&request.folder.join(HOME), 0o755, self.user)
    }

    /// Makes an `attempt` at a run. If a busy machine or a full disk could have ended it, it is repeated
    /// alone, and `attempt` is told so.
    pub(super) fn with_retry<T>(&self, attempt: impl Fn(bool) -> (RunUsage, T)) -> (RunUsage, T) {
        let first = {
            let _shared = self.running.read().unwrap_or_else(PoisonError::into_inner);
            attempt(false)
        };
        match first.0.end {
            Termination::Wall | Termination::Failed(_) => {}
            // The kernel kills some process or other when the whole machine is short of memory.
            Termination::Signalled(signal) if signal == libc::SIGKILL || SIGNALS.contains(&signal) => {}
            _ => return first,
        }
        let _alone = self.running.write().unwrap_or_else(PoisonError::into_inner);
        attempt(true)
    }

    /// Runs `request` to its end.
    pub(super) fn supervise(&self, request: &RunRequest) -> RunUsage {
        self.start(request).map_or_else(RunUsage::from, |mut supervised| supervised.report())
    }

    /// Starts a supervisor for `request`.
    pub(super) fn start(&self, request: &RunRequest) -> io::Result<Supervised> {
        let (home, (ours, theirs)) = (&request.folder.join(HOME), UnixStream::pair()?);
        let mut command = Command::new(&self.own_binary);
        command.arg0("supervisor").arg(SUPERVISOR_FLAG);
        command.env_clear().env("HOME", home).env("TMPDIR", home).envs(&self.variables);
        // In a group of its own, it outlives a signal to ours and can clear up.
        command.process_group(0).current_dir(self.scratch.path());
        command.stdin(self.parent_pipe.reader.try_clone()?).stdout(OwnedFd::from(theirs)).stderr(Stdio::null());
        let mut supervised = Supervised { supervisor: command.spawn()?, channel: Channel::new(ours) };
        drop(command);
        supervised.channel.send(request).map(|()| supervised)
    }
}

/// A program under its supervisor. Dropping it ends both.
pub(super) struct Supervised {
    supervisor: Child,
    channel: Channel,
}

impl Supervised {
    /// Waits until the program ends, or until a server waits.
    pub(super) fn report(&mut self) -> RunUsage {
        self.channel.receive().unwrap_or_else(|_| Termination::Failed("its supervisor was ended".to_owned()).into())
    }

    pub(super) fn next_job(&mut self, cpu_seconds: f64) -> RunUsage {
        self.channel.send(&cpu_seconds).map_or_else(RunUsage::from, |()| self.report())
    }
}

impl Drop for Supervised {
    fn drop(&mut self) {
        self.channel.close();
        let _ = self.supervisor.wait();
    }
}
