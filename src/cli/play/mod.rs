//! `grade play`, and its keys.

mod game;

use std::io;
use std::path::PathBuf;

use clap::Args;
use crossterm::event::KeyCode;

use super::console::{Console, Exit};
use super::flags::{Setup, Spec};
use super::terminal::{self, Input, Screen, TICK};
use crate::base::{Diagnostic, Direction, Errors};
use crate::report::render::Paint;
use crate::report::{Frame, Remark};
use game::{Action, Playing};

/// Play a level in the terminal, against its optimum
#[derive(Args)]
#[command(
    after_help = "Keys: the arrows move, or choose among the legal steps; Space takes the chosen step, or places or removes a bulb;
u undoes; r restarts; h gives a hint; g shows the solved board; s saves the plan; q quits.

Examples:
  grade play maze.xsb
  grade play boards.akari:3 --out third.sol"
)]
pub(super) struct Arguments {
    /// The level: a file, FILE:N, or an id from a spec
    level: PathBuf,
    /// Where the `s` key saves the plan [default: <id>.sol]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    spec: Spec,
    #[command(flatten)]
    setup: Setup,
}

impl Arguments {
    pub(super) fn run(self, console: &Console) -> Result<Exit, Errors> {
        if !terminal::is_available() {
            let finding = Diagnostic::new("grade play needs a terminal");
            return Err(finding.help("`grade replay` prints a plan's boards without one").into());
        }
        let context = self.setup.context(console, self.spec.spec);
        let mut game = game::start(&context, &self.level, self.out)?;
        let played = play(&mut game, console.paint);
        // The screen is gone, and a slip of the finger should not take the plan with it.
        let plan = game.plan();
        if !plan.is_empty() {
            console.note(&format!("The plan so far: {plan}"));
        }
        played.map_err(terminal::failure)?;
        Ok(Exit::Done)
    }
}

fn play(game: &mut Playing, paint: Paint) -> io::Result<()> {
    let step_keys = game.step_keys();
    let mut keys: Vec<&str> = step_keys.iter().map(String::as_str).collect();
    keys.extend(["u undo", "r restart", "h hint", "g goal", "s save", "q quit"]);
    let mut screen = Screen::open(paint)?;
    loop {
        let frame = game.frame();
        screen.draw(game.title(), &frame, &keys)?;
        let action = match screen.input(TICK)? {
            Input::Quit => return Ok(()),
            Input::Key(key) => action(key),
            Input::Nothing => None,
        };
        if action == Some(Action::Hint) {
            let remarks = vec![Remark::Plain("thinking...".to_owned())];
            screen.draw(game.title(), &Frame { remarks, ..frame }, &keys)?;
        }
        action.into_iter().for_each(|action| game.act(action));
    }
}

fn action(key: KeyCode) -> Option<Action> {
    Some(match key {
        KeyCode::Up => Action::Go(Direction::Up),
        KeyCode::Down => Action::Go(Direction::Down),
        KeyCode::Left => Action::Go(Direction::Left),
        KeyCode::Right => Action::Go(Direction::Right),
        KeyCode::Char(' ') | KeyCode::Enter => Action::Toggle,
        KeyCode::Char('u') | KeyCode::Backspace => Action::Undo,
        KeyCode::Char('r') => Action::Restart,
        KeyCode::Char('h' | '?') => Action::Hint,
        KeyCode::Char('g') => Action::ShowGoal,
        KeyCode::Char('s') => Action::Save,
        _ => return None,
    })
}
