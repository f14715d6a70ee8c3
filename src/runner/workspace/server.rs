//! Running the harness's jobs, with the student's module loaded once and a fork for each job.
//!
//! The supervisor holds each job to its own limits, and charges it for the loading too. The server is
//! used again only after a job that ended well and left its folders as it found them, so every job
//! starts from the same files. It runs the student's code, so we touch no file that it could replace.

use std::fs;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use serde_json::Value;
use walkdir::WalkDir;

use super::{Invocation, Workspace, read_answer, take_answer};
use crate::report::Run;
use crate::runner::confinement::Access;
use crate::runner::endings::describe;
use crate::runner::launcher::Supervised;
use crate::runner::python::HARNESS;
use crate::runner::request::{RunRequest, RunUsage, Stdout, Termination};
use crate::runner::{folders, harness};

/// How much longer than its first job a server's later ones may be.
const MAX_TIME_FACTOR: f64 = 10.0;

pub(super) struct Server {
    supervised: Supervised,
    max_seconds: f64,
    /// Its folders, once the module was loaded.
    files: Listing,
}

/// Each path, with its size and the time of its last change.
type Listing = Vec<(PathBuf, Option<(u64, i64, i64)>)>;

fn listing(request: &RunRequest) -> Listing {
    let entries = request.written().into_iter().flat_map(|folder| WalkDir::new(folder).sort_by_file_name()).flatten();
    let stamp = |file: fs::Metadata| (file.len(), file.ctime(), file.ctime_nsec());
    entries.map(|entry| (entry.path().to_owned(), entry.path().symlink_metadata().ok().map(stamp))).collect()
}

impl Workspace<'_> {
    /// Returns the harness's report too. After a timeout, that is whatever the report's file held by then.
    pub(in crate::runner) fn call_harness(&self, job: &Value, cpu_seconds: f64) -> (Vec<u8>, Run) {
        self.start_harness(job.to_string().as_bytes(), cpu_seconds, true)
    }

    /// For a job to which our own rules of the games would be the answer. It gets a process and a folder without them.
    pub(in crate::runner) fn call_harness_without_rules(&self, job: &Value, cpu_seconds: f64) -> (Vec<u8>, Run) {
        self.start_harness(job.to_string().as_bytes(), cpu_seconds, false)
    }

    fn start_harness(&self, job: &[u8], cpu_seconds: f64, has_rules: bool) -> (Vec<u8>, Run) {
        let python = &self.launcher.python;
        let words = |job: String, report: String| {
            vec![python.interpreter.clone(), "-B".into(), format!("{HARNESS}/run.py"), job, report]
        };
        let alone = || {
            let (job_file, answer_file) = (format!("{HARNESS}/job.json"), format!("{HARNESS}/report.json"));
            let files = python.files.iter().filter(|(name, _)| has_rules || harness::game_of(name).is_none());
            let files = files.map(|(name, bytes)| (name.clone(), &bytes[..]));
            let files = files.chain([(job_file.clone(), job)]).collect();
            let words = words(job_file, answer_file.clone());
            Invocation { words, files, stdin: None, stdout: Stdout::Dropped, answer_file, cpu_seconds }
        };
        // A wrapper may not pass a socket on, and only Linux tells a fork's time from its server's.
        let can_serve = has_rules && cfg!(target_os = "linux") && self.launcher.wrapper.is_empty();
        let [job_file, report] = ["job.json", "report.json"].map(|name| self.scratch.path().join(name));
        let words = [words(job_file.display().to_string(), report.display().to_string()), vec!["--serve".into()]];
        let mut request = RunRequest {
            answer: Some(report.clone()),
            serves_up_to: Some(cpu_seconds * MAX_TIME_FACTOR),
            cpu_seconds,
            ..self.launcher.request(&words.concat(), &self.work())
        };
        request.allow(&job_file, Access::Read);
        request.allow(&report, Access::Write);
        let hand_over = || {
            // In place, since the server was given these very files.
            [(&job_file, job), (&report, &[])].into_iter().try_for_each(|(path, bytes)| match path.is_file() {
                true => fs::write(path, bytes),
                false => folders::make_file(path, bytes, 0o600, self.launcher.user).map(drop),
            })
        };
        // A second try does without the fork, in case a library hung on that.
        let (usage, answer) = self.launcher.with_retry(|is_alone| match can_serve && !is_alone {
            true => {
                (hand_over().and_then(|()| self.serve(&request)).unwrap_or_else(RunUsage::from), read_answer(&report))
            }
            false => self.attempt(&alone(), is_alone, read_answer),
        });
        let mut run = describe(usage, &request, "the program", None);
        (take_answer(answer, "of its report", &mut run).unwrap_or_default(), run)
    }

    fn serve(&self, request: &RunRequest) -> io::Result<RunUsage> {
        let usage = self.run_job(request);
        if self.server.borrow().is_none() {
            self.clear_away(request);
        }
        usage
    }

    fn run_job(&self, request: &RunRequest) -> io::Result<RunUsage> {
        let mut server = match self.server.take().filter(|server| request.cpu_seconds <= server.max_seconds) {
            Some(server) => server,
            None => {
                self.refresh(request)?;
                let mut harness = self.launcher.python.files.iter();
                harness.try_for_each(|(name, bytes)| folders::put(&request.folder, name, bytes, self.launcher.user))?;
                let mut supervised = self.launcher.start(request)?;
                let loading = supervised.report();
                if loading.end != Termination::Waiting {
                    return Ok(loading);
                }
                Server { supervised, max_seconds: request.serves_up_to.unwrap_or_default(), files: listing(request) }
            }
        };
        let mut usage = server.supervised.next_job(request.cpu_seconds);
        if usage.end == Termination::Waiting {
            usage.end = Termination::Exited(0);
            self.server.replace((listing(request) == server.files).then_some(server));
        }
        Ok(usage)
    }
}
