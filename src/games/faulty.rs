//! A maze with a planted bug, for the tests of what a panic costs. It exists only in tests.
//!
//! A level is a line that names the bug, then a maze. With `simulator-bug` a move down panics, and
//! with `solver-bug` the solver does.

use super::maze::Maze;
use crate::base::{Budget, Direction, ParseError, Size, Snippet};
use crate::games::puzzle::{
    ActionSet, CellView, Game, GameTools, Instructions, OtherConvention, ParsedLevel, PlanKind, PlanNotation, Position,
    Puzzle, Readings, SearchResult, Settings, Solvable, Space, Step, Violation,
};

pub(super) struct Faulty;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Bug {
    Simulator,
    Solver,
}

impl GameTools for Faulty {}

impl Game for Faulty {
    fn name(&self) -> &'static str {
        "faulty"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["faulty"]
    }

    fn read_levels(&self, file: Snippet<'_>, settings: &Settings) -> Vec<Result<ParsedLevel, ParseError>> {
        let bugs = [("simulator-bug", Bug::Simulator), ("solver-bug", Bug::Solver)];
        let Some((name, bug)) = bugs.into_iter().find(|(name, _)| file.text.starts_with(name)) else {
            return Vec::new();
        };
        let wrap =
            |level: ParsedLevel| ParsedLevel::new(FaultyPuzzle { maze: level.puzzle, bug }, file.text.to_owned());
        Maze.read_levels(file.after(name.len()), settings).into_iter().map(|level| level.map(wrap)).collect()
    }
}

struct FaultyPuzzle {
    maze: Box<dyn Puzzle>,
    bug: Bug,
}

impl Puzzle for FaultyPuzzle {
    fn plan_kind(&self) -> PlanKind {
        self.maze.plan_kind()
    }

    fn action_set(&self) -> &dyn ActionSet {
        self.maze.action_set()
    }

    fn identity(&self) -> String {
        format!("{:?} {}", self.bug, self.maze.identity())
    }

    fn start(&self) -> Box<dyn Position + '_> {
        match self.bug {
            Bug::Simulator => Box::new(FaultyPosition(self.maze.start())),
            Bug::Solver => self.maze.start(),
        }
    }
}

impl Solvable for FaultyPuzzle {
    fn solve(&self, budget: &Budget<'_>) -> SearchResult<Step> {
        assert!(self.bug != Bug::Solver, "a planted bug");
        self.maze.solve(budget)
    }

    fn state_space(&self) -> Box<dyn Space> {
        self.maze.state_space()
    }
}

impl Instructions for FaultyPuzzle {
    fn instructions(&self) -> Vec<String> {
        self.maze.instructions()
    }
}

impl PlanNotation for FaultyPuzzle {
    fn readings<'a>(&'a self, text: Snippet<'a>) -> Readings<'a> {
        self.maze.readings(text)
    }

    fn write_plan(&self, steps: &[Step]) -> String {
        self.maze.write_plan(steps)
    }

    fn name_step(&self, step: Step) -> String {
        self.maze.name_step(step)
    }

    fn other_conventions(&self) -> Vec<OtherConvention> {
        Vec::new()
    }
}

struct FaultyPosition<'a>(Box<dyn Position + 'a>);

impl Position for FaultyPosition<'_> {
    fn size(&self) -> Size {
        self.0.size()
    }

    fn apply(&mut self, step: Step) -> Result<u64, Violation> {
        assert!(step != Step::going(Direction::Down), "a planted bug");
        self.0.apply(step)
    }

    fn is_solved(&self) -> bool {
        self.0.is_solved()
    }

    fn shortfall(&self) -> Violation {
        self.0.shortfall()
    }

    fn legal_steps(&self) -> Vec<Step> {
        self.0.legal_steps()
    }

    fn footprint(&self, step: Step) -> Vec<usize> {
        self.0.footprint(step)
    }

    fn view(&self, cell: usize) -> CellView {
        self.0.view(cell)
    }
}
