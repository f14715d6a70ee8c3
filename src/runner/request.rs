//! What `grade` and a supervisor say to each other: one line of JSON at a time.

use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::confinement::{Access, Confinement};

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct RunRequest {
    pub(super) words: Vec<String>,
    pub(super) folder: PathBuf,
    pub(super) stdin: Option<PathBuf>,
    pub(super) stdout: Stdout,
    /// A file that may not grow past the limit for a plan.
    pub(super) answer: Option<PathBuf>,
    pub(super) cpu_seconds: f64,
    pub(super) megabytes: u32,
    /// How much the program may add to its folder and its temporary files.
    pub(super) disk_megabytes: u32,
    /// Whether the wall clock stands still while the program has a core or waits for one.
    pub(super) discounts_load: bool,
    /// A user id and a group id.
    pub(super) user: Option<(u32, u32)>,
    pub(super) confinement: Option<Confinement>,
    /// If set, the program is a server: its stdin is a socket, on which it takes a byte to start each job and
    /// answers with a line that gives the job's peak kilobytes. This is the most CPU time that a job may be given.
    pub(super) serves_up_to: Option<f64>,
}

impl RunRequest {
    /// Lets a confined program reach one more file of ours.
    pub(super) fn allow(&mut self, path: &Path, access: Access) {
        self.confinement.iter_mut().for_each(|confinement| confinement.view.set(path, access));
    }

    /// The folders that count towards `disk_megabytes`.
    pub(super) fn written(&self) -> Vec<PathBuf> {
        [&self.folder].into_iter().chain(self.confinement.as_ref().map(|own| &own.temporary)).cloned().collect()
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Stdout {
    Dropped,
    WithStderr,
    ToAnswer,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Termination {
    Exited(i32),
    Signalled(i32),
    /// A server has loaded or has done a job. The supervisor now waits for the next job's CPU seconds.
    Waiting,
    Cpu,
    Wall,
    Memory,
    Disk,
    LongAnswer,
    Processes,
    /// It could not be started, with the system's error number.
    NotStarted(i32),
    Interrupted,
    /// The supervisor or the machine failed.
    Failed(String),
}

#[derive(Serialize, Deserialize)]
pub(super) struct RunUsage {
    pub(super) end: Termination,
    pub(super) cpu_seconds: f64,
    pub(super) peak_bytes: u64,
    pub(super) stderr: String,
}

impl From<Termination> for RunUsage {
    fn from(end: Termination) -> Self {
        Self { end, cpu_seconds: 0.0, peak_bytes: 0, stderr: String::new() }
    }
}

impl From<io::Error> for RunUsage {
    fn from(error: io::Error) -> Self {
        Termination::Failed(error.to_string()).into()
    }
}

pub(super) struct Channel(BufReader<UnixStream>);

impl Channel {
    pub(super) fn new(stream: UnixStream) -> Self {
        Self(BufReader::new(stream))
    }

    /// Tells the other side that nothing more will come.
    pub(super) fn close(&self) {
        let _ = self.0.get_ref().shutdown(std::net::Shutdown::Both);
    }

    pub(super) fn send(&mut self, message: &impl Serialize) -> io::Result<()> {
        self.0.get_mut().write_all((serde_json::to_string(message)? + "\n").as_bytes())
    }

    pub(super) fn receive<T: DeserializeOwned>(&mut self) -> io::Result<T> {
        let mut line = String::new();
        self.0.read_line(&mut line)?;
        Ok(serde_json::from_slice(line.as_bytes())?)
    }
}
