//! The three things that a game provides: its files, its levels, and a level being played.

use super::{
    ActionSet, CellView, Declaration, GameTools, Layout, PlanNotation, Scene, Settings, Solvable, Step, StoredRules,
};
use crate::base::{ParseError, Size, Snippet};

/// An entry of the registry.
pub(crate) trait Game: GameTools + Sync {
    /// The name in `--game`, specs and JSON.
    fn name(&self) -> &'static str;

    /// File extensions that settle the game, in lower case, the usual one first.
    fn extensions(&self) -> &'static [&'static str];

    /// The settings that it has, beyond those of every game.
    fn settings(&self) -> &'static [Declaration] {
        &[]
    }

    /// Whether one of its settings makes a level this game's, whatever the extension.
    fn is_chosen_by(&self, _settings: &Settings) -> bool {
        false
    }

    /// Every level in a file, in order. A broken level keeps its place, so the others keep their
    /// numbers. Nothing comes back if no part of the file looks like a level of this game.
    fn read_levels(&self, file: Snippet<'_>, settings: &Settings) -> Vec<Result<ParsedLevel, ParseError>>;

    /// How many of the file's characters look like this game's boards, valid or not. Where nothing
    /// names the game, the likeliest one explains a failure.
    fn resemblance(&self, _file: Snippet<'_>, _settings: &Settings) -> usize {
        0
    }
}

/// A level as its file gives it.
pub(crate) struct ParsedLevel {
    pub(crate) puzzle: Box<dyn Puzzle>,
    /// The level as a file of its own in the format that it was written in, with no solution.
    pub(crate) text: String,
    pub(crate) max_length: Option<u64>,
    pub(crate) warnings: Vec<ParseError>,
}

impl ParsedLevel {
    pub(crate) fn new(puzzle: impl Puzzle + 'static, text: String) -> Self {
        Self { puzzle: Box::new(puzzle), text, max_length: None, warnings: Vec::new() }
    }
}

/// The words and the shape of a game's plans.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PlanKind {
    /// What one step is called: "move", "bulb".
    pub(crate) step: &'static str,
    /// What cost counts: "move", "push", "bulb", or [`COST`](crate::base::COST) under weights.
    pub(crate) unit: &'static str,
    /// Whether a plan is a sequence of moves, as opposed to a set of marks.
    pub(crate) ordered: bool,
}

impl PlanKind {
    /// "move 14 (Left)" or "bulb 2 at (3, 5)".
    pub(crate) fn cite(self, number: usize, name: &str) -> String {
        if self.ordered {
            format!("{} {number} ({name})", self.step)
        } else {
            format!("{} {number} at {name}", self.step)
        }
    }
}

/// What a handout tells students of a level.
pub(crate) trait Instructions {
    /// The goal, the legal steps, the cost and the notation, a paragraph each. Text between backticks is code.
    fn instructions(&self) -> Vec<String>;

    /// How to read a file with the game's usual extension, where it is no grid.
    fn file_terms(&self) -> Option<String> {
        None
    }

    /// What a state and an action are to a student's Python function, if the harness has this game.
    fn python_terms(&self) -> Option<String> {
        None
    }
}

/// A valid board under one course's rules and notation.
pub(crate) trait Puzzle: Instructions + PlanNotation + Solvable + Send + Sync {
    fn plan_kind(&self) -> PlanKind;

    fn action_set(&self) -> &dyn ActionSet;

    /// The board and every rule that its optimum depends on, in one fixed spelling.
    ///
    /// Lock files store its hash, so the spelling must never change.
    fn identity(&self) -> String;

    /// The simulator, at the start.
    fn start(&self) -> Box<dyn Position + '_>;

    /// The board to reach, where a picture of the start does not show it.
    fn goal(&self) -> Option<Scene> {
        None
    }

    /// The only start from which `steps` could reach this level's goal, in a game where they can be undone.
    fn start_solved_by(&self, _steps: &[Step]) -> Option<Scene> {
        None
    }

    /// For a level whose rules are the course's own.
    fn stored_rules(&self) -> Option<&StoredRules> {
        None
    }

    /// A test that is far quicker than a strict replay. `false` proves nothing.
    fn plainly_fails(&self, _steps: &[Step]) -> bool {
        false
    }
}

/// A level being played: the simulator that judges students. It is plain rather than fast.
pub(crate) trait Position {
    /// The size of its [`Scene`].
    fn size(&self) -> Size;

    /// Takes a step and returns its cost.
    ///
    /// # Errors
    /// The rule that the step breaks, as the end of a sentence about it. Nothing has changed then.
    fn apply(&mut self, step: Step) -> Result<u64, Violation>;

    /// Takes a step as far as a picture can show it, even if it breaks a rule. The plan has failed by then.
    fn force(&mut self, step: Step) {
        let _ = self.apply(step);
    }

    /// Asked after every step, so it must not scan the board.
    fn is_solved(&self) -> bool;

    /// What keeps this position from being solved.
    fn shortfall(&self) -> Violation;

    /// A reason that a person can see why no solution is left. `None` proves nothing.
    fn dead_end(&self) -> Option<Violation> {
        None
    }

    fn legal_steps(&self) -> Vec<Step>;

    /// Every cell whose look `step` could change.
    fn footprint(&self, step: Step) -> Vec<usize>;

    fn view(&self, cell: usize) -> CellView;

    fn layout(&self) -> Layout {
        Layout::Grid(None)
    }

    /// Stands for the state, where the picture does not tell all states apart.
    fn state_hash(&self) -> Option<u64> {
        None
    }

    fn scene(&self) -> Scene {
        let size = self.size();
        let cells = (0..size.area()).map(|cell| self.view(cell)).collect();
        Scene { layout: self.layout(), ..Scene::new(size, cells) }
    }
}

/// Something wrong on a board, and the cells that show it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Violation {
    pub(crate) message: String,
    pub(crate) cells: Vec<usize>,
}

impl Violation {
    pub(crate) fn new(message: impl Into<String>, cells: impl IntoIterator<Item = usize>) -> Self {
        Self { message: message.into(), cells: cells.into_iter().collect() }
    }
}
