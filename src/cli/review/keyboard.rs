//! Keys and lines from the reviewer, and the text between them.
//!
//! On a terminal a key needs no Enter. The terminal stays in raw mode throughout, because its own line
//! editing cuts a pasted plan short at a few thousand characters. From a pipe, each key is a line.

use std::io::{self, BufRead, IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};
use crossterm::terminal;
use unicode_width::UnicodeWidthChar;

use crate::base::{Errors, printable, steers};

/// Why a step of the review ended without a decision.
pub(super) enum Stop {
    /// Esc: this decision is dropped.
    Cancelled,
    /// Ctrl-C, a signal or the end of the input: the review is over.
    Quit,
    Failed(io::Error),
    /// The reviewer is told, and asked again.
    Refused(Errors),
}

impl From<Errors> for Stop {
    fn from(errors: Errors) -> Self {
        Self::Refused(errors)
    }
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::Failed(error)
    }
}

/// Dropping this gives the terminal back.
pub(super) struct Keyboard {
    is_terminal: bool,
    is_told_to_stop: Arc<AtomicBool>,
    /// Once set, signals have their usual effect again.
    is_closed: Arc<AtomicBool>,
}

impl Keyboard {
    const ESCAPE: char = '\u{1b}';
    const BACKSPACE: char = '\u{8}';

    pub(super) fn open() -> io::Result<Self> {
        let keyboard =
            Self { is_terminal: io::stdin().is_terminal(), is_told_to_stop: Arc::default(), is_closed: Arc::default() };
        if keyboard.is_terminal {
            #[cfg(unix)]
            for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
                signal_hook::flag::register_conditional_default(signal, keyboard.is_closed.clone())?;
                signal_hook::flag::register(signal, keyboard.is_told_to_stop.clone())?;
            }
            terminal::enable_raw_mode()?;
        }
        Ok(keyboard)
    }

    pub(super) fn say(&self, text: &str) -> io::Result<()> {
        let mut out = io::stdout().lock();
        out.write_all(if self.is_terminal { text.replace('\n', "\r\n") } else { text.to_owned() }.as_bytes())?;
        out.flush()
    }

    /// One of `keys`.
    pub(super) fn key(&self, prompt: &str, keys: &str) -> Result<char, Stop> {
        self.say(prompt)?;
        loop {
            let key = if self.is_terminal { Some(self.next()?) } else { self.piped_line()?.trim().parse().ok() };
            match key.filter(|&key| keys.contains(key)) {
                Some(key) => return Ok(self.say(&format!("{key}\n")).map(|()| key)?),
                // A script that is out of step must not go on to decide things.
                None if !self.is_terminal => {
                    let message = format!("a line of the piped input is none of the keys `{keys}`");
                    return Err(io::Error::new(io::ErrorKind::InvalidInput, message).into());
                }
                None => {}
            }
        }
    }

    pub(super) fn line(&self, prompt: &str) -> Result<String, Stop> {
        self.text(prompt, false)
    }

    /// A line, or as many as were pasted together.
    pub(super) fn pasted(&self, prompt: &str) -> Result<String, Stop> {
        self.text(prompt, true)
    }

    fn text(&self, prompt: &str, takes_paste: bool) -> Result<String, Stop> {
        // Pasted text arrives faster than anyone types.
        const PASTE_GAP: Duration = Duration::from_millis(60);
        self.say(prompt)?;
        let mut text = String::new();
        if !self.is_terminal {
            text = self.piped_line()?.trim().to_owned();
            self.say(&format!("{}\n", printable(&text)))?;
            return if text.contains(Self::ESCAPE) { Err(Stop::Cancelled) } else { Ok(text) };
        }
        loop {
            match self.next()? {
                Self::ESCAPE => return self.say("\n").map_err(Into::into).and(Err(Stop::Cancelled)),
                Self::BACKSPACE if text.ends_with('\n') => {}
                Self::BACKSPACE => self.say(&"\u{8} \u{8}".repeat(text.pop().map_or(0, |c| c.width().unwrap_or(1))))?,
                '\n' if !(takes_paste && event::poll(PASTE_GAP)?) => {
                    self.say("\n")?;
                    return Ok(text.trim_start_matches('\n').trim_end().to_owned());
                }
                c if c == '\n' || !steers(c) => {
                    text.push(c);
                    self.say(c.encode_utf8(&mut [0; 4]))?;
                }
                _ => {}
            }
        }
    }

    fn piped_line(&self) -> Result<String, Stop> {
        io::stdin().lock().lines().next().ok_or(Stop::Quit)?.map_err(Into::into)
    }

    fn next(&self) -> Result<char, Stop> {
        const TICK: Duration = Duration::from_millis(100);
        while !self.is_told_to_stop.load(Ordering::Relaxed) {
            let Some(Event::Key(key)) = event::poll(TICK)?.then(event::read).transpose()? else { continue };
            match (key.code, key.modifiers == KeyModifiers::CONTROL) {
                _ if key.kind == KeyEventKind::Release => {}
                (KeyCode::Char('c' | 'd'), true) => break,
                (KeyCode::Enter, _) | (KeyCode::Char('j'), true) => return Ok('\n'),
                (KeyCode::Backspace, _) | (KeyCode::Char('h'), true) => return Ok(Self::BACKSPACE),
                (KeyCode::Esc, _) => return Ok(Self::ESCAPE),
                (KeyCode::Tab, _) => return Ok(' '),
                (KeyCode::Char(c), false) => return Ok(c),
                _ => {}
            }
        }
        Err(Stop::Quit)
    }
}

impl Drop for Keyboard {
    fn drop(&mut self) {
        self.is_closed.store(true, Ordering::SeqCst);
        if self.is_terminal {
            // A terminal that has gone away needs no restoring.
            let _ = terminal::disable_raw_mode();
        }
    }
}
