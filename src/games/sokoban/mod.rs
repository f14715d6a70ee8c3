//! Sokoban: push every box onto a goal.

mod board;
mod dead_ends;
mod facts;
mod formats;
mod generator;
mod matching;
mod rooms;
mod rules;
mod solver;
mod space;

use super::notation::{MoveNotation, NumberedMove, move_rereadings, read_answer};
use crate::diagnostic::Flaw;
use crate::puzzle::{
    Drawn, Effort, Facts, Game, Generator, Guide, Metric, Order, Position, Puzzle, Reading, Rereading, Searchable,
    Settings, Slip, Step, Style,
};
use crate::search::{Budget, Outcome};
use crate::source::Snippet;
use board::Board;
use rules::Warehouse;

pub(super) struct Sokoban;

impl Game for Sokoban {
    fn name(&self) -> &'static str {
        "sokoban"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["xsb", "brd", "sok", "slc"]
    }

    fn generator(&self, order: &Order) -> Option<Result<Box<dyn Generator>, String>> {
        Some(generator::new(order))
    }

    fn read_levels(&self, file: Snippet<'_>, settings: &Settings) -> Vec<Result<Drawn, Flaw>> {
        let levels = formats::read(file, &settings.symbols).into_iter();
        levels
            .map(|level| {
                let formats::Level { board, text, warnings } = level?;
                Ok(Drawn { warnings, ..Drawn::new(SokobanPuzzle::new(board, settings), text) })
            })
            .collect()
    }
}

#[derive(Clone)]
struct SokobanPuzzle {
    board: Board,
    metric: Metric,
    notation: MoveNotation,
}

impl SokobanPuzzle {
    fn new(board: Board, settings: &Settings) -> Self {
        let notation = MoveNotation::new(settings, NumberedMove::Counts);
        Self { board, metric: settings.metric.unwrap_or_default(), notation }
    }
}

impl Puzzle for SokobanPuzzle {
    fn style(&self) -> Style {
        let unit = match self.metric {
            Metric::Moves => "move",
            Metric::Pushes => "push",
        };
        Style { step: "move", unit, ordered: true }
    }

    fn identity(&self) -> String {
        let rows: Vec<_> = self.start().scene().rows().collect();
        format!("sokoban {}\n{}", self.style().unit, rows.join("\n"))
    }

    fn read_plan(&self, text: Snippet<'_>) -> Result<Reading, Flaw> {
        read_answer(&self.notation, text.lines())
    }

    fn write_plan(&self, steps: &[Step]) -> String {
        let mut pushes = Warehouse::new(&self.board, Metric::Pushes);
        let moves = steps.iter().filter_map(|&step| Some((step.direction()?, pushes.apply(step) == Ok(1))));
        self.notation.write(moves)
    }

    fn name_step(&self, step: Step) -> String {
        step.direction().map(MoveNotation::name).unwrap_or_default()
    }

    fn start(&self) -> Box<dyn Position + '_> {
        Box::new(Warehouse::new(&self.board, self.metric))
    }

    fn solve(&self, budget: &Budget<'_>) -> Outcome<Step> {
        solver::solve(&self.board, self.metric, budget).map(Step::Move)
    }

    fn guide(&self, optimum: Option<u64>, effort: Effort) -> Box<dyn Guide> {
        solver::guide(&self.board, self.metric, optimum, effort)
    }

    fn facts(&self, _cap: u64) -> Facts {
        facts::of(&self.board)
    }

    fn space(&self) -> Option<Box<dyn Searchable + '_>> {
        Some(Box::new(space::Floorplan::new(&self.board, self.metric)))
    }

    fn rereadings(&self) -> Vec<Rereading> {
        let (metric, message) = match self.metric {
            Metric::Moves => (Metric::Pushes, "the plan has the fewest pushes, but here every move counts"),
            Metric::Pushes => (Metric::Moves, "the plan has the fewest moves, but here only pushes count"),
        };
        let mut rereadings =
            move_rereadings("the plan works with every move turned round: a direction names where the player goes");
        rereadings.push(Rereading::of_rules(Slip::OtherMetric, message, Self { metric, ..self.clone() }));
        rereadings
    }
}
