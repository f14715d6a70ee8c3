//! A pseudo-terminal with the real binary on it, and just enough of a screen to read what it draws.

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Mode, OFlags};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{LocalModes, Winsize, tcgetattr, tcsetwinsize};

/// Only a test that is about to fail waits this long.
const PATIENCE: Duration = Duration::from_secs(60);
const RESTORED: &str = "\x1b[?25h\x1b[?7h\x1b[?1049l";

pub(crate) struct Terminal {
    keyboard: File,
    device: File,
    child: Child,
    written: String,
}

impl Terminal {
    /// A terminal of 24 by 80.
    #[allow(unsafe_code, reason = "a controlling terminal can only be set between fork and exec")]
    pub(crate) fn run(mut command: Command) -> Self {
        let keyboard = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        rustix::io::fcntl_setfd(&keyboard, rustix::io::FdFlags::CLOEXEC).unwrap();
        grantpt(&keyboard).and_then(|()| unlockpt(&keyboard)).unwrap();
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let name = ptsname(&keyboard, Vec::new()).unwrap();
        let device = File::from(rustix::fs::open(name, flags, Mode::empty()).unwrap());
        tcsetwinsize(&device, size(24, 80)).unwrap();
        let copy = || device.try_clone().unwrap();
        command.stdin(copy()).stdout(copy()).stderr(copy()).env("TERM", "xterm");
        let own = copy();
        let take_control = move || {
            rustix::process::setsid()?;
            Ok(rustix::process::ioctl_tiocsctty(&own)?)
        };
        // SAFETY: the closure makes two system calls, and neither allocates nor takes a lock.
        let child = unsafe { command.pre_exec(take_control) }.spawn().unwrap();
        Self { keyboard: keyboard.into(), device, child, written: String::new() }
    }

    pub(crate) fn press(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub(crate) fn resize(&mut self, rows: u16, cols: u16) -> &mut Self {
        tcsetwinsize(&self.device, size(rows, cols)).unwrap();
        self
    }

    pub(crate) fn terminate(&mut self) -> &mut Self {
        let id = rustix::process::Pid::from_child(&self.child);
        rustix::process::kill_process(id, rustix::process::Signal::TERM).unwrap();
        self
    }

    /// Waits until `text` is on the screen.
    #[track_caller]
    pub(crate) fn shows(&mut self, text: &str) -> &mut Self {
        self.read_until(text, |terminal| terminal.screen().contains(text));
        self
    }

    /// Waits for the end, and checks that the terminal is as it was.
    #[track_caller]
    pub(crate) fn is_given_back(&mut self) -> &mut Self {
        self.read_until("the end", |terminal| {
            terminal.written.contains(RESTORED) && terminal.child.try_wait().unwrap().is_some()
        });
        assert!(self.child.wait().unwrap().success());
        assert!(!self.is_raw());
        self
    }

    pub(crate) fn is_raw(&self) -> bool {
        let cooked = LocalModes::ICANON | LocalModes::ECHO | LocalModes::ISIG;
        !tcgetattr(&self.keyboard).unwrap().local_modes.contains(cooked)
    }

    #[track_caller]
    fn read_until(&mut self, awaited: &str, is_there: impl Fn(&mut Self) -> bool) {
        let began = Instant::now();
        while !is_there(self) {
            assert!(began.elapsed() < PATIENCE, "no `{awaited}` on:\n{}", self.screen());
            let mut ready = [PollFd::new(&self.keyboard, PollFlags::IN)];
            if poll(&mut ready, Some(&Timespec { tv_sec: 0, tv_nsec: 20_000_000 })) == Ok(1) {
                let mut bytes = [0; 1 << 14];
                let count = self.keyboard.read(&mut bytes).unwrap_or(0);
                self.written += &String::from_utf8_lossy(&bytes[..count]);
            }
        }
    }

    /// The program draws whole lines, so only the row of the cursor needs following.
    pub(crate) fn screen(&self) -> String {
        let (mut lines, mut row) = (vec![String::new(); 100], 0);
        for piece in self.written.split("\x1b[").skip(1) {
            let Some(end) = piece.find(|c: char| c.is_ascii_alphabetic()) else { continue };
            match piece.as_bytes()[end] {
                b'H' => row = piece.split(';').next().unwrap().parse::<usize>().unwrap() - 1,
                b'K' => lines[row].clear(),
                b'J' => lines[row..].fill(String::new()),
                _ => {}
            }
            lines[row] += &piece[end + 1..];
        }
        lines.join("\n").trim_end().to_owned()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn size(ws_row: u16, ws_col: u16) -> Winsize {
    Winsize { ws_row, ws_col, ws_xpixel: 0, ws_ypixel: 0 }
}
