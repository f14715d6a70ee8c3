//! The three things that a game provides: its files, its levels, and a level being played.

use serde::{Deserialize, Serialize};

use super::{Effort, Facts, Generator, Guide, Look, Order, Reading, Scene, Searchable, Settings, Step};
use crate::diagnostic::Flaw;
use crate::grid::Size;
use crate::search::{Budget, Machine, Outcome};
use crate::source::Snippet;

/// An entry of the registry.
pub(crate) trait Game: Sync {
    /// The name in `--game`, specs and JSON.
    fn name(&self) -> &'static str;

    /// File extensions that settle the game, in lower case, the usual one first.
    fn extensions(&self) -> &'static [&'static str];

    /// Every level in a file, in order. A broken level keeps its place, so the others keep their
    /// numbers. Nothing comes back if no part of the file looks like a level of this game.
    fn read_levels(&self, file: Snippet<'_>, settings: &Settings) -> Vec<Result<Drawn, Flaw>>;

    /// Builds and stores whatever large tables the solver would otherwise build when needed.
    fn warm(&self, _machine: &Machine) -> Result<(), String> {
        Ok(())
    }

    /// A maker of such levels, or why there can be none. `None` if the game makes no levels.
    fn generator(&self, _order: &Order) -> Option<Result<Box<dyn Generator>, String>> {
        None
    }
}

/// A level as its file gives it.
pub(crate) struct Drawn {
    pub(crate) puzzle: Box<dyn Puzzle>,
    /// The level as a file of its own in the format that it was written in, with no solution.
    pub(crate) text: String,
    pub(crate) max_length: Option<u64>,
    pub(crate) warnings: Vec<Flaw>,
}

impl Drawn {
    pub(crate) fn new(puzzle: impl Puzzle + 'static, text: String) -> Self {
        Self { puzzle: Box::new(puzzle), text, max_length: None, warnings: Vec::new() }
    }
}

/// The words and the shape of a game's plans.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Style {
    /// What one step is called: "move", "bulb".
    pub(crate) step: &'static str,
    /// What cost counts: "move", "push", "bulb".
    pub(crate) unit: &'static str,
    /// Whether a plan is a sequence of moves, as opposed to a set of marks.
    pub(crate) ordered: bool,
}

/// A valid board under one course's rules and notation.
pub(crate) trait Puzzle: Send + Sync {
    fn style(&self) -> Style;

    /// The board and every rule that its optimum depends on, in one fixed spelling.
    ///
    /// Lock files store its hash, so the spelling must never change.
    fn identity(&self) -> String;

    /// # Errors
    /// Why `text` is neither a plan nor a claim. Whether a plan is legal is not asked here.
    fn read_plan(&self, text: Snippet<'_>) -> Result<Reading, Flaw>;

    /// Steps on one line, as [`Puzzle::read_plan`] reads them.
    fn write_plan(&self, steps: &[Step]) -> String;

    /// One step in words, in the course's conventions: "Left", "(3, 4)".
    fn name_step(&self, step: Step) -> String;

    /// The simulator, at the start.
    fn start(&self) -> Box<dyn Position + '_>;

    fn solve(&self, budget: &Budget<'_>) -> Outcome<Step>;

    /// `optimum` is the proved optimal cost, if there is one.
    fn guide(&self, optimum: Option<u64>, effort: Effort) -> Box<dyn Guide>;

    /// The ways in which a student could have understood the rules or the notation otherwise.
    fn rereadings(&self) -> Vec<Rereading>;

    /// The game's own part of `grade inspect`. Counts stop at `cap`.
    fn facts(&self, _cap: u64) -> Facts {
        Facts::default()
    }

    /// The level for the textbook algorithms, if the game has a [`Space`](super::Space).
    fn space(&self) -> Option<Box<dyn Searchable + '_>> {
        None
    }
}

/// A level being played: the simulator that judges students. It is plain rather than fast.
pub(crate) trait Position {
    fn size(&self) -> Size;

    /// Takes a step and returns its cost.
    ///
    /// # Errors
    /// The rule that the step breaks, as the end of a sentence about it. Nothing has changed then.
    fn apply(&mut self, step: Step) -> Result<u64, Fault>;

    /// Asked after every step, so it must not scan the board.
    fn is_solved(&self) -> bool;

    /// What keeps this position from being solved.
    fn shortfall(&self) -> Fault;

    /// A reason that a person can see why no solution is left. `None` proves nothing.
    fn dead_end(&self) -> Option<Fault>;

    fn legal_steps(&self) -> Vec<Step>;

    /// Every cell whose look `step` could change.
    fn footprint(&self, step: Step) -> Vec<usize>;

    fn look(&self, cell: usize) -> Look;

    fn scene(&self) -> Scene {
        let size = self.size();
        Scene { size, cells: (0..size.area()).map(|cell| self.look(cell)).collect(), marked: Vec::new() }
    }
}

/// Something wrong on a board, and the cells that show it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fault {
    pub(crate) message: String,
    pub(crate) cells: Vec<usize>,
}

impl Fault {
    pub(crate) fn new(message: impl Into<String>, cells: impl IntoIterator<Item = usize>) -> Self {
        Self { message: message.into(), cells: cells.into_iter().collect() }
    }
}

/// A kind of misunderstanding behind a wrong plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Slip {
    OppositeDirections,
    Reversed,
    SwappedAxes,
    FlippedAxis,
    Origin,
    OtherGoal,
    OtherLevel,
    OneMoveShort,
    OtherMetric,
}

/// Another way to read a plan, to be confirmed by replay.
pub(crate) struct Rereading {
    /// Several where one convention differs in several ways.
    pub(crate) slips: Vec<Slip>,
    /// What to tell the student if the plan works this way. It names no step of a solution.
    pub(crate) message: String,
    pub(crate) backwards: bool,
    pub(crate) convert: Box<dyn Fn(Step) -> Step + Send + Sync>,
    /// The level that the student had in mind, where it is not this one.
    pub(crate) puzzle: Option<Box<dyn Puzzle>>,
}

impl Rereading {
    pub(crate) fn of_steps(
        slips: impl IntoIterator<Item = Slip>,
        message: impl Into<String>,
        convert: impl Fn(Step) -> Step + Send + Sync + 'static,
    ) -> Self {
        let slips = slips.into_iter().collect();
        Self { slips, message: message.into(), backwards: false, convert: Box::new(convert), puzzle: None }
    }

    pub(crate) fn of_rules(slip: Slip, message: impl Into<String>, puzzle: impl Puzzle + 'static) -> Self {
        Self { puzzle: Some(Box::new(puzzle)), ..Self::of_steps([slip], message, |step| step) }
    }
}
