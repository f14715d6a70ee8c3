//! Akari (Light Up): light every white cell with the fewest bulbs.

mod axes;
mod board;
mod deduction;
mod facts;
mod formats;
mod generator;
mod plan;
mod rules;
mod solver;
mod space;

use crate::diagnostic::Flaw;
use crate::puzzle::{
    Drawn, Effort, Facts, Game, Generator, Guide, Order, Position, Puzzle, Reading, Rereading, Searchable, Settings,
    Step, Style,
};
use crate::search::{Budget, Outcome};
use crate::source::Snippet;
use axes::Axes;
use board::Board;
use formats::Alphabet;

pub(super) struct Akari;

impl Game for Akari {
    fn name(&self) -> &'static str {
        "akari"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["akari", "lup", "pzprv3"]
    }

    fn generator(&self, order: &Order) -> Option<Result<Box<dyn Generator>, String>> {
        Some(generator::new(order))
    }

    fn read_levels(&self, file: Snippet<'_>, settings: &Settings) -> Vec<Result<Drawn, Flaw>> {
        let levels = formats::read(file, &Alphabet::new(settings)).into_iter();
        levels
            .map(|level| {
                let formats::Level { board, text, warnings, counts_from_bottom } = level?;
                let mut puzzle = AkariPuzzle::new(board, settings);
                if counts_from_bottom {
                    puzzle.axes = Axes::from_bottom_left(puzzle.board.size());
                }
                Ok(Drawn { warnings, ..Drawn::new(puzzle, text) })
            })
            .collect()
    }
}

struct AkariPuzzle {
    board: Board,
    axes: Axes,
    alphabet: Alphabet,
}

impl AkariPuzzle {
    fn new(board: Board, settings: &Settings) -> Self {
        Self { axes: Axes::new(board.size(), settings), board, alphabet: Alphabet::new(settings) }
    }
}

impl Puzzle for AkariPuzzle {
    fn style(&self) -> Style {
        Style { step: "bulb", unit: "bulb", ordered: false }
    }

    fn identity(&self) -> String {
        format!("akari\n{}", formats::write_grid(&self.board))
    }

    fn read_plan(&self, text: Snippet<'_>) -> Result<Reading, Flaw> {
        plan::read(text, self.board.size(), self.axes, &self.alphabet)
    }

    fn write_plan(&self, steps: &[Step]) -> String {
        let pairs = steps.iter().map(|&step| self.axes.pair(step)).map(|(first, second)| format!("{first},{second}"));
        pairs.collect::<Vec<_>>().join(" ")
    }

    fn name_step(&self, step: Step) -> String {
        self.axes.name(step)
    }

    fn start(&self) -> Box<dyn Position + '_> {
        Box::new(rules::Gallery::new(&self.board, self.axes))
    }

    fn solve(&self, budget: &Budget<'_>) -> Outcome<Step> {
        solver::solve(&self.board, budget).map(|cell| Step::mark(self.board.size(), cell))
    }

    fn guide(&self, optimum: Option<u64>, effort: Effort) -> Box<dyn Guide> {
        solver::guide(&self.board, optimum, effort)
    }

    fn facts(&self, cap: u64) -> Facts {
        facts::of(&self.board, &*self.start(), cap)
    }

    fn space(&self) -> Option<Box<dyn Searchable + '_>> {
        Some(Box::new(space::Lightings::new(&self.board)))
    }

    fn rereadings(&self) -> Vec<Rereading> {
        self.axes.rereadings()
    }
}
