//! `grade replay`, with its keys and its clock.

use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::{Args, value_parser};
use crossterm::event::KeyCode;

use super::console::{Console, Exit};
use super::flags::{Setup, Spec};
use super::terminal::{self, Input, Screen, TICK};
use crate::base::{Errors, printable};
use crate::commands::replay::{self, Cursor};
use crate::report::render::{self, Paint};

const LONGEST_DELAY: Duration = Duration::from_secs(10);

/// Step through a plan on its board; when piped, print every board in order
#[derive(Args)]
#[command(
    after_help = "Keys: Left and Right step; Space plays and pauses; PgUp and PgDn go ten steps; Home and End go to
either end; + and - change the speed; q quits.

Examples:
  grade replay maze.xsb mine.sol
  grade replay maze.xsb --autoplay         Watch the solver's plan
  grade replay maze.xsb mine.sol | less    Read the boards one under another"
)]
pub(super) struct Arguments {
    /// The level: a file, FILE:N, or an id from a spec
    level: PathBuf,
    /// The plan; `-` is standard input [default: the solver's plan]
    plan: Option<PathBuf>,
    /// Start playing at once
    #[arg(long)]
    autoplay: bool,
    /// The time between steps while playing
    #[arg(long, value_name = "MS", default_value = "200", value_parser = value_parser!(u64).range(1..=LONGEST_DELAY.as_millis() as u64))]
    delay: u64,
    #[command(flatten)]
    spec: Spec,
    #[command(flatten)]
    setup: Setup,
}

impl Arguments {
    pub(super) fn run(self, console: &Console) -> Result<Exit, Errors> {
        let context = self.setup.context(console, self.spec.spec);
        let plan = replay::load(&context, &self.level, self.plan.as_deref())?;
        let cursor = Cursor::new(&plan);
        if terminal::is_available() {
            let delay = Duration::from_millis(self.delay);
            watch(&plan.title, cursor, self.autoplay, delay, console.paint).map_err(terminal::failure)?;
        } else {
            let boards = cursor.frames().map(|frame| render::frame::text(&frame, console.paint));
            console.print_each([format!("{}\n", printable(&plan.title))].into_iter().chain(boards))?;
        }
        Ok(Exit::Done)
    }
}

fn watch(
    title: &str,
    mut cursor: Cursor<'_>,
    mut is_playing: bool,
    mut delay: Duration,
    paint: Paint,
) -> io::Result<()> {
    let mut screen = Screen::open(paint)?;
    let mut last_step = Instant::now();
    loop {
        let space = if is_playing { "Space pause" } else { "Space play" };
        let speed = format!("+/- speed ({} ms)", delay.as_millis());
        let keys = ["Left/Right step", space, "PgUp/PgDn ten", "Home/End", &speed, "q quit"];
        screen.draw(title, &cursor.frame(), &keys)?;
        let until_due = delay.saturating_sub(last_step.elapsed());
        match screen.input(if is_playing { until_due } else { TICK })? {
            Input::Quit => return Ok(()),
            Input::Key(KeyCode::Char(' ')) => {
                is_playing = !is_playing;
                last_step = Instant::now();
                if is_playing && cursor.is_at_end() {
                    cursor.advance(isize::MIN);
                }
            }
            Input::Key(KeyCode::Char('+' | '=')) => delay = (delay / 2).max(Duration::from_millis(1)),
            Input::Key(KeyCode::Char('-')) => delay = (delay * 2).min(LONGEST_DELAY),
            Input::Key(key) if let Some(steps) = stride(key) => {
                is_playing = false;
                cursor.advance(steps);
            }
            Input::Nothing if is_playing && last_step.elapsed() >= delay => {
                last_step = Instant::now();
                cursor.advance(1);
                is_playing = !cursor.is_at_end() && !cursor.is_on_illegal_step();
            }
            Input::Key(_) | Input::Nothing => {}
        }
    }
}

fn stride(key: KeyCode) -> Option<isize> {
    Some(match key {
        KeyCode::Right | KeyCode::Down | KeyCode::Enter => 1,
        KeyCode::Left | KeyCode::Up | KeyCode::Backspace => -1,
        KeyCode::PageDown => 10,
        KeyCode::PageUp => -10,
        KeyCode::End => isize::MAX,
        KeyCode::Home => isize::MIN,
        _ => return None,
    })
}
