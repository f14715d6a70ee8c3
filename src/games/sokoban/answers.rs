//! How plans for Sokoban are read and written.

use super::SokobanPuzzle;
use super::board::{Board, Terrain};
use super::formats::{Drawing, read_drawings};
use super::settings::Metric;
use crate::base::{Direction, ParseError, Snippet};
use crate::games::notation::{BoardSequence, MoveNotation, follow_boards, other_move_conventions};
use crate::games::puzzle::{
    Confidence, GridStep, MistakeKind, OtherConvention, Piece, Plan, PlanNotation, Puzzle, Readings, Step,
};

impl PlanNotation for SokobanPuzzle {
    fn readings<'a>(&'a self, text: Snippet<'a>) -> Readings<'a> {
        let boards = read_drawings(text, &self.board, self.notation.symbols());
        let drawn: Vec<_> = boards.iter().map(|&(span, _)| span).collect();
        let mut start = Drawing { player: self.board.player(), boxes: self.board.boxes().to_vec() };
        start.boxes.sort_unstable();
        let moves = self.notation.readings(text, &drawn).converted(|plan| self.add_walks(plan));
        moves.with_drawn(follow_boards(&self.board, &start, &boards, text, Confidence::Sure))
    }

    fn write_plan(&self, steps: &[Step]) -> String {
        let (mut position, mut player) = (self.start(), self.board.player());
        let moves = steps.iter().filter_map(|&step| {
            let direction = step.direction()?;
            let next = self.board.size().neighbour(player, direction).unwrap_or(player);
            let meets_box = position.view(next).piece == Some(Piece::Box);
            let is_legal = position.apply(step).is_ok();
            player = if is_legal { next } else { player };
            Some((direction, is_legal && meets_box))
        });
        self.notation.write(moves)
    }

    fn write_plan_in_own_words(&self, steps: &[Step]) -> String {
        let directions = steps.iter().filter_map(|step| step.direction());
        self.notation.write_in_own_words(directions).unwrap_or_else(|| self.write_plan(steps))
    }

    fn name_step(&self, step: Step) -> String {
        match step.on_grid() {
            GridStep::Move(direction) | GridStep::Slide { direction, .. } => MoveNotation::name(direction),
            GridStep::Mark { .. } => "a listed push".to_owned(),
            GridStep::Jump => "a new board".to_owned(),
        }
    }

    fn other_conventions(&self) -> Vec<OtherConvention> {
        let mut conventions = other_move_conventions(
            "your moves are all turned round. Say where the player goes: swap Up with Down, and Left with Right",
        );
        let unweighted = self.board.weights().and_then(|_| self.board.clone().with_weights(None).ok());
        let (puzzle, setting, message) = match (unweighted, self.metric) {
            (Some(board), _) => (
                Self { board, ..self.clone() },
                "weights: none",
                "your plan has the fewest moves, but here a push also costs its box's weight. Search for the lowest cost",
            ),
            (None, Metric::Moves) => (
                Self { metric: Metric::Pushes, ..self.clone() },
                "metric: pushes",
                "your plan has the fewest pushes, but here every move counts. Give each step a cost of 1",
            ),
            (None, Metric::Pushes) => (
                Self { metric: Metric::Moves, ..self.clone() },
                "metric: moves",
                "your plan has the fewest moves, but here only pushes count. Give a step with no push a cost of 0",
            ),
        };
        conventions.push(OtherConvention::of_rules(MistakeKind::OtherMetric, message, puzzle).under(setting));
        conventions
    }
}

impl BoardSequence for Board {
    type Board = Drawing;

    fn is_goal(&self, drawing: &Drawing) -> bool {
        drawing.boxes.iter().all(|&cell| self.terrain()[cell] == Terrain::Goal)
    }

    fn step_between(&self, before: &Drawing, after: &Drawing) -> Option<Step> {
        let size = self.size();
        let direction =
            Direction::ALL.into_iter().find(|&way| size.neighbour(before.player, way) == Some(after.player))?;
        let pushed = |&cell: &usize| if cell == after.player { size.neighbour(cell, direction) } else { Some(cell) };
        let mut boxes: Vec<usize> = before.boxes.iter().map(pushed).collect::<Option<_>>()?;
        boxes.sort_unstable();
        (boxes == after.boxes).then_some(Step::going(direction))
    }
}

impl SokobanPuzzle {
    /// Turns a list of pushes, each a box's cell and a move, into moves. Any other plan stays as it is.
    ///
    /// A push that cannot be made stays a mark, which the simulator refuses, and ends the plan.
    fn add_walks(&self, plan: &mut Plan) -> Result<(), ParseError> {
        if !matches!(plan.steps().first().map(|step| step.on_grid()), Some(GridStep::Mark { .. })) {
            return Ok(());
        }
        let (pushes, size) = (std::mem::take(plan), self.board.size());
        let (mut position, mut player, mut searched) = (self.start(), self.board.player(), 0);
        for (index, pair) in pushes.steps().chunks(2).enumerate() {
            let span = pushes.span(2 * index).unwrap_or_default();
            let (GridStep::Mark { row, col }, Some(GridStep::Move(direction))) =
                (pair[0].on_grid(), pair.get(1).map(|step| step.on_grid()))
            else {
                return plan.push(Step::JUMP, span);
            };
            let mark = self.notation.cell(row, col);
            let has_box = |cell| position.view(cell).piece == Some(Piece::Box);
            let from = mark.marked_cell(size).filter(|&cell| has_box(cell));
            let walk =
                from.and_then(|from| self.board.walk(player, self.board.floor(from, direction.opposite())?, &has_box));
            let Some((from, (walk, cells))) = from.zip(walk) else { return plan.push(mark, span) };
            searched += cells;
            if searched > Plan::MAX_STEPS {
                return Err(ParseError::new(span, "the walks between these pushes cover more than 20 million cells"));
            }
            for step in walk.into_iter().chain([direction]).map(Step::going) {
                plan.push(step, span)?;
                if position.apply(step).is_err() {
                    return Ok(());
                }
            }
            player = from;
        }
        Ok(())
    }
}
