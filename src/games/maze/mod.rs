//! Mazes: walk from the start to one goal, to any of several, or past all of them.

mod answers;
mod drawing;
mod heuristics;
mod reader;
mod routes;
mod rules;
mod settings;
#[cfg(not(target_family = "wasm"))]
mod solving;

use std::sync::Arc;

use crate::base::{COST, ParseError, Size, Snippet};
use crate::games::puzzle::{
    ActionSet, Coordinates, Declaration, Game, Instructions, Moves, Origin, ParsedLevel, PlanKind, Position, Puzzle,
    Scene, Settings, SpacePosition, declare, unpack_number,
};
use answers::Notations;
use reader::ParsedMaze;
use settings::{Visit, Weights};

pub(super) struct Maze;

impl Game for Maze {
    fn name(&self) -> &'static str {
        "maze"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["maze", "lay"]
    }

    fn settings(&self) -> &'static [Declaration] {
        const { &[declare::<Visit>(), declare::<Weights>(), declare::<Coordinates>(), declare::<Origin>()] }
    }

    fn read_levels(&self, file: Snippet<'_>, settings: &Settings) -> Vec<Result<ParsedLevel, ParseError>> {
        let level = |ParsedMaze { board, glyphs, text, warnings }| ParsedLevel {
            warnings,
            ..ParsedLevel::new(MazePuzzle::new(board, glyphs, settings), text)
        };
        let mazes = reader::read(file, settings, settings.game == Some(self.name()));
        mazes.into_iter().map(|maze| maze.map(level)).collect()
    }

    /// It is asked only of a file whose symbols are a maze's and no other game's.
    fn resemblance(&self, file: Snippet<'_>, _settings: &Settings) -> usize {
        3 * file.text.len()
    }
}

/// A valid maze. Its start is no goal.
#[derive(Clone)]
struct Board {
    size: Size,
    /// What entering each cell costs, or `None` for a wall.
    costs: Vec<Option<u16>>,
    start: usize,
    /// In reading order.
    goals: Vec<usize>,
    /// Whether there are several goals, and all must be visited.
    is_tour: bool,
}

/// Where the player stands in a state.
fn cell_of(state: &[u16]) -> usize {
    unpack_number(state) as usize
}

#[derive(Clone)]
struct MazePuzzle {
    board: Arc<Board>,
    picture: Arc<Scene>,
    /// Each cell as the level's file draws it.
    glyphs: Arc<[char]>,
    is_weighted: bool,
    notations: Notations,
}

impl MazePuzzle {
    fn new(board: Board, glyphs: Vec<char>, settings: &Settings) -> Self {
        let is_weighted = board.costs.iter().flatten().any(|&cost| cost != 1);
        let notations = Notations::new(board.size, settings);
        Self { picture: board.picture().into(), board: board.into(), glyphs: glyphs.into(), is_weighted, notations }
    }
}

impl Puzzle for MazePuzzle {
    fn plan_kind(&self) -> PlanKind {
        PlanKind { step: "move", unit: if self.is_weighted { COST } else { "move" }, ordered: true }
    }

    fn action_set(&self) -> &dyn ActionSet {
        &Moves
    }

    fn identity(&self) -> String {
        let Board { size, costs, start, goals, is_tour } = &*self.board;
        let cells: Vec<u8> = costs.iter().flat_map(|cost| cost.map_or(u32::MAX, u32::from).to_le_bytes()).collect();
        let goals: String = goals.iter().map(|goal| format!(" {goal}")).collect();
        format!("maze {size} {}\n{start} to {}{goals}", blake3::hash(&cells), if *is_tour { "all" } else { "any" })
    }

    fn start(&self) -> Box<dyn Position + '_> {
        Box::new(SpacePosition::new(self))
    }
}

impl Instructions for MazePuzzle {
    fn instructions(&self) -> Vec<String> {
        let goal = match (self.board.is_tour, self.board.goals.len()) {
            (true, _) => "past every goal, in any order, and stop at the last",
            (false, 1) => "to the goal",
            (false, _) => "to any one of the goals",
        };
        let cost = match self.is_weighted {
            true => "Entering a cell costs the number that is drawn on it, or else 1.",
            false => "A plan's cost is its number of moves.",
        };
        vec![
            format!("Walk from the start {goal}. A move goes one cell up, down, left or right, and not into a wall."),
            cost.to_owned(),
            "Write the moves in order, as `u`, `d`, `l` and `r`, as `Up`, `Down`, `Left` and `Right`, or as `North`, `South`, `West` and `East`.".to_owned(),
            format!("Or list the cells that you pass, each as {}.", self.notations.cells.axes.describe()),
        ]
    }

    fn python_terms(&self) -> Option<String> {
        let state = if self.board.is_tour { "`(cell, frozenset of the goals left)`, and a cell is" } else { "a cell," };
        let goal = if self.board.goals.len() == 1 { "`goal`, " } else { "" };
        Some(format!(
            "In Python, a state is {state} `(row, col)`, from 0 at the top left. An action is `'U'`, `'D'`, `'L'` or `'R'`. `problem` also has {goal}`goals`, `walls`, `rows`, `cols`, and the cost of entering a cell as `weights[cell]`."
        ))
    }
}
