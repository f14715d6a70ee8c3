//! A supervised program's stdout and stderr.

use std::fs::File;
use std::io::{self, ErrorKind, PipeReader, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec};

use crate::base::ByteLimit;

const TAIL_BYTES: usize = 2000;

/// What the program writes. A pipe is `None` once it has closed.
pub(super) struct Streams {
    pub(super) errors: Option<PipeReader>,
    pub(super) output: Option<PipeReader>,
    pub(super) answer: Option<File>,
    pub(super) tail: Vec<u8>,
    /// A server's stdin.
    pub(super) control: Option<UnixStream>,
}

impl Streams {
    /// Reads a piece from each pipe, and says whether there was any.
    pub(super) fn read_available(&mut self) -> io::Result<bool> {
        let mut buffer = [0; 1 << 16];
        let errors = read_some(&mut self.errors, &mut buffer);
        self.tail.extend(&buffer[errors.saturating_sub(TAIL_BYTES + 1)..errors]);
        self.tail.drain(..self.tail.len().saturating_sub(TAIL_BYTES + 1));
        let output = read_some(&mut self.output, &mut buffer);
        if let Some(answer) = self.answer.as_mut().filter(|_| output > 0) {
            answer.write_all(&buffer[..output])?;
            if answer.metadata()?.len() > ByteLimit::PLAN.bytes {
                self.output = None;
            }
        }
        Ok(errors + output > 0)
    }

    /// The peak bytes that a server gave, if it has just said that it waits.
    pub(super) fn read_control(&mut self) -> Option<u64> {
        let mut line = [0; 32];
        let length = read_some(&mut self.control, &mut line);
        let kilobytes = String::from_utf8_lossy(&line[..length]).trim().parse().unwrap_or(0_u64);
        (length > 0).then(|| kilobytes.saturating_mul(1024))
    }

    /// Waits for something to read, and says whether the parent pipe is still quiet.
    pub(super) fn wait(&self, most: Duration) -> bool {
        let parent_pipe = io::stdin();
        let pipes = [&self.errors, &self.output].into_iter().flatten().map(AsFd::as_fd);
        let watched = [parent_pipe.as_fd()].into_iter().chain(pipes).chain(self.control.as_ref().map(AsFd::as_fd));
        let mut watched: Vec<_> = watched.map(|pipe| PollFd::from_borrowed_fd(pipe, PollFlags::IN)).collect();
        let _ = rustix::event::poll(&mut watched, Timespec::try_from(most).ok().as_ref());
        watched[0].revents().is_empty()
    }

    pub(super) fn tail(&self) -> String {
        let text = String::from_utf8_lossy(&self.tail);
        let whole_lines = text.trim_end().split_once('\n').map_or(&*text, |(_, rest)| rest);
        if self.tail.len() > TAIL_BYTES { format!("…\n{whole_lines}") } else { text.to_string() }
    }
}

fn read_some(pipe: &mut Option<impl Read>, buffer: &mut [u8]) -> usize {
    match pipe.as_mut().map(|pipe| pipe.read(buffer)) {
        Some(Ok(count @ 1..)) => return count,
        Some(Err(error)) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
        _ => *pipe = None,
    }
    0
}
