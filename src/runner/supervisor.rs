//! The process that starts one program, watches it, and ends everything that it started.
//!
//! Memory is sampled, because a limit on address space breaks Java and does nothing on macOS.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Resource, Rlimit, Signal};

use super::request::{Channel, RunRequest, RunUsage, Stdout, Termination};
use super::sampler::{Process, ProcessSampler};
use super::streams::Streams;
use super::{disk, interrupt};
use crate::base::ByteLimit;

/// As the first argument, makes `grade` a supervisor.
pub(crate) const SUPERVISOR_FLAG: &str = "--as-supervisor";

pub(super) const WALL_FACTOR: f64 = 3.0;
/// Past this many times its CPU limit, a program that still waits for a core is given up on.
const STARVED_FACTOR: f64 = 30.0;
pub(super) const MAX_PROCESSES: usize = 256;
/// The disk is measured this often, or less often if that is slow.
const DISK_INTERVAL: Duration = Duration::from_millis(100);

/// Takes a [`RunRequest`] and gives the [`RunUsage`], both through `socket`. Stdin is the parent pipe.
pub(crate) fn serve(socket: BorrowedFd<'_>) -> io::Result<()> {
    let mut channel = Channel::new(socket.try_clone_to_owned()?.into());
    let usage = interrupt::catch_signals().and_then(|()| supervise(channel.receive()?, &mut channel));
    channel.send(&usage.unwrap_or_else(RunUsage::from))
}

fn supervise(request: RunRequest, channel: &mut Channel) -> io::Result<RunUsage> {
    #[cfg(target_os = "linux")]
    {
        // Orphans come to us even if they left the group, and `/proc` shows no way to this binary.
        let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
        let _ = rustix::process::set_dumpable_behavior(rustix::process::DumpableBehavior::NotDumpable);
    }
    let (mut command, streams) = prepare(&request)?;
    let disk_bytes_before = disk::used_bytes(&request.written(), std::iter::empty());
    let leader = match start(&mut command) {
        Ok(leader) => leader,
        Err(error) => return Ok(Termination::NotStarted(error.raw_os_error().unwrap_or(0)).into()),
    };
    drop(command);
    let mut supervisor = Supervisor {
        sampler: ProcessSampler::of(leader),
        leader,
        streams,
        status: None,
        reaped_seconds: 0.0,
        earlier_seconds: 0.0,
        has_served: false,
        cpu_seconds: 0.0,
        peak_bytes: 0,
        was_over: false,
        disk_bytes_before,
        disk_bytes: 0,
        was_disk_full: false,
        request,
    };
    let mut end = supervisor.wait();
    if let Ok(Termination::Waiting) = end {
        end = supervisor.serve_jobs(channel);
    }
    supervisor.kill_all();
    while supervisor.streams.read_available()? {}
    Ok(supervisor.usage(end?))
}

fn prepare(request: &RunRequest) -> io::Result<(Command, Streams)> {
    let (program, arguments) = request.words.split_first().ok_or(ErrorKind::InvalidInput)?;
    let pipe = || {
        let (reader, writer) = io::pipe()?;
        rustix::io::ioctl_fionbio(&reader, true)?;
        if let Some((user, group)) = request.user {
            // Or the program could not open `/dev/stdout`. Not every system lets a pipe change hands.
            let _ = std::os::unix::fs::fchown(&writer, Some(user), Some(group));
        }
        io::Result::Ok((Some(reader), writer))
    };
    let (errors, error_writer) = pipe()?;
    let mut streams = Streams { errors, output: None, answer: None, tail: Vec::new(), control: None };
    let stdout: Stdio = match (&request.stdout, &request.answer) {
        (Stdout::ToAnswer, Some(path)) => {
            let (output, writer) = pipe()?;
            (streams.output, streams.answer) = (output, Some(File::create(path)?));
            writer.into()
        }
        (Stdout::WithStderr, _) => error_writer.try_clone()?.into(),
        _ => Stdio::null(),
    };
    let stdin: Stdio = match &request.stdin {
        _ if request.serves_up_to.is_some() => {
            let (ours, theirs) = UnixStream::pair()?;
            ours.set_nonblocking(true)?;
            streams.control = Some(ours);
            OwnedFd::from(theirs).into()
        }
        Some(path) => File::open(path)?.into(),
        None => Stdio::null(),
    };
    let mut command = Command::new(program);
    command.args(arguments).current_dir(&request.folder);
    command.stdin(stdin).stdout(stdout).stderr(error_writer);
    if let Some((user, group)) = request.user {
        command.uid(user).gid(group);
    }
    set_limits(&mut command, request);
    Ok((command, streams))
}

#[allow(unsafe_code, reason = "limits are set between fork and exec")]
fn set_limits(command: &mut Command, request: &RunRequest) {
    // The kernel's own limit on time only matters if this process is killed.
    let backstop = request.serves_up_to.unwrap_or(request.cpu_seconds) as u64 + 5;
    let largest_file = (u64::from(request.disk_megabytes) + 1) << 20;
    let limits = [(Resource::Core, 0), (Resource::Fsize, largest_file), (Resource::Cpu, backstop)];
    let (confinement, folder) = (request.confinement.clone(), request.folder.clone());
    let in_child = move || {
        rustix::process::setsid()?;
        for (resource, most) in limits {
            // This fails only where the limit is lower already.
            let limit = Rlimit { current: Some(most), maximum: Some(most) };
            let _ = rustix::process::setrlimit(resource, limit);
        }
        confinement.iter().try_for_each(|confinement| confinement.enter(&folder))?;
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_parent_process_death_signal(Some(Signal::KILL));
        Ok(())
    };
    // SAFETY: a supervisor has one thread, so the child finds no lock held and may allocate.
    unsafe { command.pre_exec(in_child) };
}

fn start(command: &mut Command) -> io::Result<i32> {
    for _ in 0..50 {
        match command.spawn() {
            // Another supervisor, not yet past its own exec, can hold a fresh copy of the program open.
            Err(error) if error.kind() == ErrorKind::ExecutableFileBusy => {
                std::thread::sleep(ProcessSampler::INTERVAL);
            }
            started => return Ok(started?.id() as i32),
        }
    }
    Err(io::Error::from_raw_os_error(libc::ETXTBSY))
}

struct Supervisor {
    request: RunRequest,
    leader: i32,
    sampler: ProcessSampler,
    streams: Streams,
    /// The leader's, once it has ended.
    status: Option<ExitStatus>,
    reaped_seconds: f64,
    /// What a server's earlier jobs took.
    earlier_seconds: f64,
    has_served: bool,
    cpu_seconds: f64,
    peak_bytes: u64,
    /// Whether the last sample was past the limit on memory.
    was_over: bool,
    disk_bytes_before: u64,
    /// What the program has added.
    disk_bytes: u64,
    was_disk_full: bool,
}

impl Supervisor {
    /// Reports to `channel` whenever the server waits, and starts the jobs that it sends.
    fn serve_jobs(&mut self, channel: &mut Channel) -> io::Result<Termination> {
        let (loading_seconds, loading_bytes, loading_tail) =
            (self.cpu_seconds, self.peak_bytes, self.streams.tail.clone());
        loop {
            let usage = self.usage(Termination::Waiting);
            if usage.end != Termination::Waiting {
                return Ok(usage.end);
            }
            channel.send(&usage)?;
            let Ok(seconds) = channel.receive() else { return Ok(Termination::Interrupted) };
            self.earlier_seconds += self.cpu_seconds - loading_seconds;
            (self.request.cpu_seconds, self.has_served) = (seconds, true);
            (self.cpu_seconds, self.peak_bytes) = (loading_seconds, loading_bytes);
            self.streams.tail.clone_from(&loading_tail);
            self.streams.control.as_mut().ok_or(ErrorKind::BrokenPipe)?.write_all(b"\n")?;
            match self.wait()? {
                Termination::Waiting => {}
                end => return Ok(end),
            }
        }
    }

    /// `end`, unless a limit or a fault of the machine's explains more.
    fn usage(&mut self, end: Termination) -> RunUsage {
        self.measure_disk(&[]);
        let stderr = self.streams.tail();
        let end = match end {
            // A scheduler signals every process of a job, and the program may be the first to go.
            _ if interrupt::was_interrupted() => Termination::Interrupted,
            Termination::Exited(_) | Termination::Signalled(_) | Termination::Wall | Termination::Waiting => {
                // Even a program that succeeds may have lost a write.
                let is_full = self.was_disk_full || disk::says_full(&stderr);
                let full = is_full.then(|| Termination::Failed("the disk is full".into()));
                self.exceeded_limit().or(full).unwrap_or(end)
            }
            end => end,
        };
        RunUsage { end, cpu_seconds: self.cpu_seconds, peak_bytes: self.peak_bytes, stderr }
    }

    fn wait(&mut self) -> io::Result<Termination> {
        let began = Instant::now();
        let (mut last_sample, mut wall, mut disk_due) = (began, Duration::ZERO, began + DISK_INTERVAL);
        loop {
            // With its pipes closed, a program is most likely about to end.
            let pause = if self.streams.errors.is_some() { 1 } else { 10 };
            if !self.streams.wait(ProcessSampler::INTERVAL / pause) || interrupt::was_interrupted() {
                return Ok(Termination::Interrupted);
            }
            self.streams.read_available()?;
            self.reap();
            if let Some(status) = self.status {
                let signalled = || Termination::Signalled(status.signal().unwrap_or(0));
                return Ok(status.code().map_or_else(signalled, Termination::Exited));
            }
            if let Some(peak_bytes) = self.streams.read_control() {
                // What it wrote before it answered is in the pipe by now, which holds one piece.
                self.streams.read_available()?;
                self.peak_bytes = self.peak_bytes.max(peak_bytes);
                let processes = self.sampler.take();
                // A process that a job left behind must not live on into the next.
                let end =
                    if self.has_served && processes.len() > 1 { Termination::Exited(0) } else { Termination::Waiting };
                return Ok(self.measure(&processes).unwrap_or(end));
            }
            if last_sample.elapsed() < ProcessSampler::INTERVAL {
                continue;
            }
            let processes = self.sampler.take();
            let now = Instant::now();
            if now >= disk_due {
                self.measure_disk(&processes);
                disk_due = now + DISK_INTERVAL.max(5 * now.elapsed());
            }
            if let Some(end) = self.measure(&processes) {
                return Ok(end);
            }
            if !(self.request.discounts_load && processes.iter().any(Process::is_runnable)) {
                wall += last_sample.elapsed();
            }
            last_sample = Instant::now();
            if wall.as_secs_f64() > WALL_FACTOR * self.request.cpu_seconds {
                return Ok(Termination::Wall);
            }
            if began.elapsed().as_secs_f64() > STARVED_FACTOR * self.request.cpu_seconds.max(1.0) {
                return Ok(Termination::Failed("this machine is too busy".to_owned()));
            }
        }
    }

    fn measure(&mut self, processes: &[Process]) -> Option<Termination> {
        let running: f64 = processes.iter().map(|process| process.cpu_seconds).sum();
        self.cpu_seconds = self.cpu_seconds.max(self.reaped_seconds + running - self.earlier_seconds);
        if processes.len() > MAX_PROCESSES {
            return Some(Termination::Processes);
        }
        let mut bytes: u64 = processes.iter().map(|process| process.resident_bytes).sum();
        if self.has_served && processes.len() == 2 && bytes <= self.most_bytes() {
            // A fork shows its server's memory as its own, and finding what they share is slow.
            bytes = processes.iter().map(|process| process.resident_bytes).max().unwrap_or(0);
        } else if processes.len() > 1 && bytes > self.peak_bytes {
            bytes = processes.iter().map(Process::proportional_bytes).sum();
        }
        // Until its exec, a new child can show all of its parent's memory as its own.
        let is_over = bytes > self.most_bytes();
        if processes.len() == 1 || !is_over || self.was_over {
            self.peak_bytes = self.peak_bytes.max(bytes);
        }
        self.was_over = is_over;
        self.exceeded_limit()
    }

    fn measure_disk(&mut self, processes: &[Process]) {
        let used = disk::used_bytes(&self.request.written(), processes.iter().map(|process| process.id));
        self.disk_bytes = self.disk_bytes.max(used.saturating_sub(self.disk_bytes_before));
        self.was_disk_full |= disk::is_full(&self.request.folder);
    }

    fn most_bytes(&self) -> u64 {
        u64::from(self.request.megabytes) << 20
    }

    fn exceeded_limit(&self) -> Option<Termination> {
        let answer = self.request.answer.as_ref().and_then(|path| path.symlink_metadata().ok());
        if self.peak_bytes > self.most_bytes() {
            Some(Termination::Memory)
        } else if answer.is_some_and(|answer| answer.len() > ByteLimit::PLAN.bytes) {
            Some(Termination::LongAnswer)
        } else if self.disk_bytes > u64::from(self.request.disk_megabytes) << 20 {
            Some(Termination::Disk)
        } else {
            (self.cpu_seconds > self.request.cpu_seconds).then_some(Termination::Cpu)
        }
    }

    /// Collects the children that have ended, and says whether any others are left.
    #[allow(unsafe_code, reason = "only wait4 gives a child's exact time and peak memory")]
    fn reap(&mut self) -> bool {
        const RSS_UNIT: u64 = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
        loop {
            let mut status = 0;
            // SAFETY: all zeros is a valid `rusage`, and both pointers lead to live values.
            let (id, usage) = unsafe {
                let mut usage: libc::rusage = std::mem::zeroed();
                (libc::wait4(-1, &mut status, libc::WNOHANG, &mut usage), usage)
            };
            if id <= 0 {
                return id == 0;
            }
            let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
            self.reaped_seconds += seconds(usage.ru_utime) + seconds(usage.ru_stime);
            self.cpu_seconds = self.cpu_seconds.max(self.reaped_seconds - self.earlier_seconds);
            // A server's peak is that of all its jobs.
            if !self.has_served {
                self.peak_bytes = self.peak_bytes.max(usage.ru_maxrss as u64 * RSS_UNIT);
            }
            if id == self.leader {
                self.status = Some(ExitStatus::from_raw(status));
            }
        }
    }

    fn kill_all(&mut self) {
        /// A process stuck in the kernel outlasts any signal, and must not hold the class up.
        const LONGEST_WAIT: Duration = Duration::from_secs(10);
        let began = Instant::now();
        // Found first, since elsewhere than on Linux an orphan outside the group is lost to us.
        let mut left = if self.reap() { self.sampler.take() } else { Vec::new() };
        if let Some(group) = Pid::from_raw(self.leader) {
            let _ = rustix::process::kill_process_group(group, Signal::KILL);
        }
        loop {
            for id in left.iter().filter_map(|process| Pid::from_raw(process.id)) {
                let _ = rustix::process::kill_process(id, Signal::KILL);
            }
            if !self.reap() || began.elapsed() > LONGEST_WAIT {
                return;
            }
            std::thread::sleep(Duration::from_millis(1));
            left = self.sampler.take();
        }
    }
}
