//! How a process ended, as a verdict and a sentence.

use std::io;

use super::request::{RunRequest, RunUsage, Termination};
use super::supervisor::{MAX_PROCESSES, WALL_FACTOR};
use crate::base::ByteLimit;
use crate::report::{Ending, Run};

/// `subject` is what the sentence is about. `absent` is the student's file that the command starts, if there is none.
pub(super) fn describe(usage: RunUsage, request: &RunRequest, subject: &str, absent: Option<&str>) -> Run {
    let RunUsage { end, cpu_seconds, peak_bytes, stderr } = usage;
    let RunRequest { cpu_seconds: seconds, megabytes, disk_megabytes, .. } = request;
    let (ending, what) = match end {
        Termination::Exited(0) | Termination::Waiting => (Ending::Finished, "finished".to_owned()),
        Termination::Exited(_) | Termination::NotStarted(_) if let Some(name) = absent => {
            (Ending::Crashed, format!("cannot be started: there is no file {name}"))
        }
        // Shells, `env` and `make` say this of a tool that is not installed.
        Termination::Exited(code) if code == 127 || stderr.trim_end().ends_with("] Error 127") => {
            (Ending::NotRun, "needs a command that was not found on this machine".to_owned())
        }
        Termination::Exited(_) if lacks_package(&stderr) => {
            (Ending::NotRun, "needs a package that was not found on this machine".to_owned())
        }
        Termination::Exited(_) if stderr.contains("Could not find or load main class") => {
            (Ending::NotRun, "has no class of the name that the command gives; it may be in a package".to_owned())
        }
        Termination::Exited(_) if stderr.contains("java.lang.OutOfMemoryError") => {
            (Ending::OutOfMemory, format!("ran out of Java's share of its {megabytes} MB of memory"))
        }
        Termination::Exited(code) => (Ending::Crashed, format!("ended with exit status {code}")),
        Termination::Signalled(signal) => (Ending::Crashed, format!("was ended by {}", named(signal))),
        Termination::Cpu => (Ending::Timeout, format!("used more than its {seconds} s of CPU time")),
        Termination::Wall => {
            let wall = rounded(WALL_FACTOR * seconds, 1000.0);
            (Ending::Timeout, format!("had not ended after {wall} s, even when repeated alone"))
        }
        Termination::Memory => (Ending::OutOfMemory, format!("used more than its {megabytes} MB of memory")),
        Termination::Disk => (Ending::Crashed, format!("wrote more than its {disk_megabytes} MB of files")),
        Termination::LongAnswer => {
            let most = ByteLimit::PLAN.bytes >> 20;
            (Ending::Crashed, format!("was stopped when its answer passed {most} MiB"))
        }
        Termination::Processes => (Ending::Crashed, format!("was stopped with over {MAX_PROCESSES} processes")),
        Termination::NotStarted(code) => {
            let error = io::Error::from_raw_os_error(code);
            let causes = "its interpreter may be missing, or the temporary folder may forbid programs";
            (Ending::NotRun, format!("cannot be started on this machine ({error}): {causes}"))
        }
        Termination::Interrupted => return not_run("the run was interrupted"),
        Termination::Failed(why) => return not_run(&why),
    };
    Run {
        ending,
        message: format!("{subject} {what}"),
        cpu_seconds: rounded(cpu_seconds, 1000.0),
        peak_megabytes: rounded(peak_bytes as f64 / f64::from(1 << 20), 10.0),
        stderr: stderr.replace(&format!("{}/", request.folder.display()), ""),
        observation: Box::default(),
        denied: Vec::new(),
    }
}

/// As Python, Node.js, Ruby, R, Java, OCaml and Cargo say it.
pub(super) fn lacks_package(stderr: &str) -> bool {
    const SIGNS: [&str; 8] = [
        "Error: Cannot find module",
        "cannot load such file --",
        "there is no package called",
        "error: package org.",
        "error: package edu.",
        "ocamlfind: Package",
        "as a dependency of package",
        "error: no matching package named",
    ];
    stderr.trim_end().lines().last().is_some_and(|line| line.starts_with("ModuleNotFoundError:"))
        || SIGNS.iter().any(|sign| stderr.contains(sign))
}

pub(super) fn not_run(why: &str) -> Run {
    Run::not_run(format!("the program could not be run, which is not its fault: {why}"))
}

fn rounded(number: f64, steps: f64) -> f64 {
    (number * steps).round() / steps
}

fn named(signal: i32) -> String {
    let meaning = match signal {
        libc::SIGSEGV => " (segmentation fault)",
        libc::SIGABRT => " (abort)",
        libc::SIGBUS => " (bus error)",
        libc::SIGFPE => " (arithmetic error)",
        libc::SIGILL => " (illegal instruction)",
        libc::SIGKILL => " (killed)",
        libc::SIGXFSZ => " (a file grew too large)",
        _ => "",
    };
    format!("signal {signal}{meaning}")
}
