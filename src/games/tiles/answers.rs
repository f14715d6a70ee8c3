//! How plans for sliding tiles are read and written.

use super::board::Board;
use super::settings::{Directions, Goal};
use super::{TilesPuzzle, formats, goals};
use crate::base::{Direction, Snippet};
use crate::games::notation::{MoveNotation, other_move_conventions};
use crate::games::puzzle::{Confidence, GridStep, MistakeKind, OtherConvention, PlanNotation, Puzzle, Readings, Step};

impl TilesPuzzle {
    /// Turns the blank's direction into the course's, or back.
    pub(super) fn translate(&self, direction: Direction) -> Direction {
        match self.directions {
            Directions::Blank => direction,
            Directions::Tile => direction.opposite(),
        }
    }

    fn written_directions(&self, steps: &[Step]) -> impl Iterator<Item = Direction> {
        steps.iter().filter_map(|step| step.direction()).map(|direction| self.translate(direction))
    }
}

impl PlanNotation for TilesPuzzle {
    fn readings<'a>(&'a self, text: Snippet<'a>) -> Readings<'a> {
        if let Some(saved) = formats::saved_moves(text, &self.board) {
            return Readings::new(text).with_drawn(vec![(text.span(), saved, Confidence::Sure)]);
        }
        let (boards, drawn) = formats::read_sequence(text, &self.board, &self.blanks, &self.notation);
        let mut moves = self.notation.readings(text, &boards).converted(|plan| {
            plan.convert(|step| match step.on_grid() {
                GridStep::Move(direction) => Step::going(self.translate(direction)),
                _ => step,
            });
            Ok(())
        });
        // Where the start is the goal, a list of the boards on the way is that board alone.
        if !boards.is_empty() && self.start().is_solved() && moves.notes.iter().all(|note| !note.seen.could_matter()) {
            moves.no_plan = None;
        }
        moves.with_drawn(drawn)
    }

    fn write_plan(&self, steps: &[Step]) -> String {
        self.notation.write(self.written_directions(steps).map(|direction| (direction, false)))
    }

    fn write_plan_in_own_words(&self, steps: &[Step]) -> String {
        self.notation.write_in_own_words(self.written_directions(steps)).unwrap_or_else(|| self.write_plan(steps))
    }

    fn name_step(&self, step: Step) -> String {
        match step.on_grid() {
            GridStep::Move(direction) => MoveNotation::name(self.translate(direction)),
            GridStep::Slide { piece, direction } => format!("{piece} {}", MoveNotation::name(direction)),
            GridStep::Mark { .. } | GridStep::Jump => "a new board".to_owned(),
        }
    }

    fn other_conventions(&self) -> Vec<OtherConvention> {
        let (given, wanted) = match self.directions {
            Directions::Blank => ("tile", "blank"),
            Directions::Tile => ("blank", "tile"),
        };
        let mut conventions = other_move_conventions(&format!(
            "you gave the {given}'s direction. Give the {wanted}'s: swap Up with Down, and Left with Right"
        ));
        conventions[0].setting = Some(format!("directions: {given}"));
        for (goal, setting, order) in [
            (Goal::BlankLast, "goal: blank-last", "with the blank last"),
            (Goal::BlankFirst, "goal: blank-first", "with the blank first"),
            (Goal::Snail, "goal: snail", "in a spiral"),
        ] {
            if let Ok(board) = self.board.with_goal(goals::arrange(goal, self.board.size()))
                && board != self.board
            {
                let message = format!("your plan puts the tiles in order {order}. Search for this level's own goal");
                let puzzle = Self { board, ..self.clone() };
                conventions.push(OtherConvention::of_rules(MistakeKind::OtherGoal, message, puzzle).under(setting));
            }
        }
        if self.board.is_weighted()
            && let Ok(board) = Board::new(self.board.size(), self.board.start().to_vec(), self.board.goal().to_vec())
        {
            let message = "your plan has the fewest moves, but here tiles differ in cost. Search for the lowest cost";
            let puzzle = Self { board, ..self.clone() };
            conventions
                .push(OtherConvention::of_rules(MistakeKind::OtherMetric, message, puzzle).under("weights: none"));
        }
        conventions
    }
}
