//! How plans for mazes are read and written: as moves, as the cells that they pass, or drawn.

use super::{Board, MazePuzzle};
use crate::base::{Direction, ParseError, Size, Snippet, Span};
use crate::games::notation::{Axes, CellNotation, MoveNotation, NumberedMove, find_readings, other_move_conventions};
use crate::games::puzzle::{MistakeKind, OtherConvention, Plan, PlanNotation, Readings, Replay, Settings, Step};

#[derive(Clone)]
pub(super) struct Notations {
    moves: MoveNotation,
    /// With `N`, `S`, `W` and `E` as well.
    compass: MoveNotation,
    pub(super) cells: CellNotation,
}

impl Notations {
    pub(super) fn new(size: Size, settings: &Settings) -> Self {
        let words = ["n", "s", "w", "e"].map(str::to_owned).into_iter().zip(Direction::ALL).collect();
        let with_compass = settings.over(&Settings { words, ..Settings::default() });
        Self {
            moves: MoveNotation::new(settings, NumberedMove::Counts),
            compass: MoveNotation::new(&with_compass, NumberedMove::Counts),
            cells: CellNotation::new(Axes::new(size, settings), "cell", settings),
        }
    }
}

impl MazePuzzle {
    /// The moves between cells in order. The start may be left out, and a cell that is given twice is no move.
    fn follow(&self, cells: &Plan) -> Result<Plan, ParseError> {
        let (size, axes) = (self.board.size, self.notations.cells.axes);
        let (mut plan, mut here) = (Plan::default(), Some(self.board.start));
        for (at, step) in cells.steps().iter().enumerate() {
            let (cell, span) = (step.marked_cell(size), cells.span(at).unwrap_or_default());
            let leads_there = |way: &Direction| here.is_some_and(|here| size.neighbour(here, *way) == cell);
            match Direction::ALL.into_iter().find(leads_there) {
                _ if cell == here => {}
                None if at == 0 => {
                    let (start, cells) = (axes.name_cell(self.board.start), axes.describe());
                    let error = ParseError::new(span, format!("this path does not begin at the start, {start}"));
                    return Err(error.help(format!("list the cells from the start to the goal, as {cells}")));
                }
                way => plan.push(way.map_or(Step::JUMP, Step::going), span)?,
            }
            here = cell;
        }
        Ok(plan)
    }
}

impl PlanNotation for MazePuzzle {
    fn readings<'a>(&'a self, text: Snippet<'a>) -> Readings<'a> {
        let (Notations { moves, compass, cells }, drawings) = (&self.notations, self.drawings(text));
        let drawn: Vec<Span> = drawings.iter().map(|drawing| drawing.span).collect();
        let paths: Vec<_> = drawings.iter().filter_map(|drawing| self.drawn_plan(drawing)).collect();
        let in_moves = moves.readings(text, &drawn);
        if in_moves.has_plan()
            || in_moves.notes.iter().any(|note| note.seen.is_claim())
            || paths.iter().any(|(_, plan, _)| plan.is_ok())
        {
            return in_moves.with_drawn(paths);
        }
        // These letters also spell words, and some courses steer with `wasd`. So they count only if they solve the level.
        let in_letters = || compass.readings(text, &drawn);
        if Replay::strict(self, in_letters().plain().steps()).solving_cost().is_some() {
            return in_letters().with_drawn(paths);
        }
        let in_cells =
            find_readings(cells, text, &drawn).converted(|plan| self.follow(plan).map(|moves| *plan = moves));
        if in_cells.has_plan() { in_cells } else { in_moves }.with_drawn(paths)
    }

    fn write_plan(&self, steps: &[Step]) -> String {
        self.notations.moves.write(steps.iter().filter_map(|step| Some((step.direction()?, false))))
    }

    fn write_plan_in_own_words(&self, steps: &[Step]) -> String {
        let directions = steps.iter().filter_map(|step| step.direction());
        self.notations.moves.write_in_own_words(directions).unwrap_or_else(|| self.write_plan(steps))
    }

    fn name_step(&self, step: Step) -> String {
        step.direction().map_or_else(|| "a jump".to_owned(), MoveNotation::name)
    }

    fn other_conventions(&self) -> Vec<OtherConvention> {
        let mut conventions =
            other_move_conventions("your moves are all turned round. Swap Up with Down, and Left with Right");
        if self.is_weighted {
            let costs = self.board.costs.iter().map(|cost| cost.map(|_| 1)).collect();
            let level = Self { board: Board { costs, ..Board::clone(&self.board) }.into(), ..self.clone() };
            let message = "your plan has the fewest moves, but here cells differ in cost. Search for the lowest cost";
            conventions.push(OtherConvention::of_rules(MistakeKind::OtherMetric, message, level));
        }
        conventions
    }
}
