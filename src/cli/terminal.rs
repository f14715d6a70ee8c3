//! The terminal that the full-screen modes borrow.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute, queue, style};

use crate::base::Diagnostic;
use crate::report::Frame;
use crate::report::render::board::Viewport;
use crate::report::render::{Paint, frame};

/// The longest wait for a key, after which signals and the solver's news are looked at.
pub(super) const TICK: Duration = Duration::from_millis(100);

/// Whether a person can be shown a screen and asked for keys.
pub(super) fn is_available() -> bool {
    io::stdout().is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}

pub(super) fn failure(error: io::Error) -> Diagnostic {
    Diagnostic::io("use", "the terminal", &error)
}

pub(super) enum Input {
    /// Letters are in lower case.
    Key(KeyCode),
    Quit,
    Nothing,
}

/// The terminal in raw mode. Dropping this gives it back, so every way out does, a panic too.
pub(super) struct Screen<W: Write = io::Stdout> {
    out: W,
    paint: Paint,
    shown: Vec<String>,
    is_told_to_stop: Arc<AtomicBool>,
}

impl Screen {
    pub(super) fn open(paint: Paint) -> io::Result<Self> {
        let mut screen = Self::on(io::stdout(), paint);
        #[cfg(unix)]
        for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
            signal_hook::flag::register(signal, screen.is_told_to_stop.clone())?;
        }
        terminal::enable_raw_mode()?;
        execute!(screen.out, terminal::EnterAlternateScreen, terminal::DisableLineWrap, cursor::Hide)?;
        Ok(screen)
    }
}

impl<W: Write> Screen<W> {
    fn on(out: W, paint: Paint) -> Self {
        Self { out, paint, shown: Vec::new(), is_told_to_stop: Arc::default() }
    }

    pub(super) fn draw(&mut self, title: &str, frame: &Frame, keys: &[&str]) -> io::Result<()> {
        let size = terminal::size().ok().filter(|&(width, height)| width > 0 && height > 0);
        let (width, height) = size.unwrap_or((80, 24));
        let viewport = Viewport { width: width.into(), height: height.into() };
        let lines = frame::screen(title, frame, keys, viewport, self.paint);
        if lines == self.shown {
            return Ok(());
        }
        // In one write, so that nothing flickers.
        let mut bytes = Vec::new();
        for (row, line) in (0..).zip(&lines) {
            queue!(bytes, cursor::MoveTo(0, row), Clear(ClearType::CurrentLine), style::Print(line))?;
        }
        if lines.len() < viewport.height {
            queue!(bytes, cursor::MoveTo(0, lines.len() as u16), Clear(ClearType::FromCursorDown))?;
        }
        self.shown = lines;
        self.out.write_all(&bytes)?;
        self.out.flush()
    }

    /// Waits for a key, for no longer than `patience`.
    pub(super) fn input(&mut self, patience: Duration) -> io::Result<Input> {
        let has_event = event::poll(patience.min(TICK))?;
        if self.is_told_to_stop.load(Ordering::Relaxed) {
            return Ok(Input::Quit);
        }
        let key = match has_event.then(event::read).transpose()? {
            Some(Event::Key(key)) if key.kind != KeyEventKind::Release => key,
            Some(Event::Resize(..)) => {
                self.shown.clear();
                return Ok(Input::Nothing);
            }
            _ => return Ok(Input::Nothing),
        };
        Ok(match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
            (KeyCode::Char('c' | 'd'), true) | (KeyCode::Char('q' | 'Q') | KeyCode::Esc, _) => Input::Quit,
            (_, true) => Input::Nothing,
            (KeyCode::Char(letter), _) => Input::Key(KeyCode::Char(letter.to_ascii_lowercase())),
            (code, _) => Input::Key(code),
        })
    }
}

impl<W: Write> Drop for Screen<W> {
    fn drop(&mut self) {
        // A terminal that has gone away needs no restoring.
        let _ = execute!(self.out, cursor::Show, terminal::EnableLineWrap, terminal::LeaveAlternateScreen);
        let _ = terminal::disable_raw_mode();
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::base::catch_panic;

    #[test]
    fn a_panic_gives_the_terminal_back() {
        let mut written = Vec::new();
        let outcome: Result<(), String> = catch_panic(|| {
            let _screen = Screen::on(&mut written, Paint::Plain);
            panic!("a bug");
        });
        assert_eq!(outcome, Err("a bug".to_owned()));
        assert_eq!(written, b"\x1b[?25h\x1b[?7h\x1b[?1049l");
    }
}
