//! Akari levels: random walls, bulbs that light the rest, and clues read off those bulbs.
//!
//! A board whose optimum is out of range has a few cells turned, and the change is kept unless it
//! leads further away. For a unique solution, walls are added beside the bulbs that simple
//! deduction cannot find, and then the clues that uniqueness does not need are taken out.

use super::board::{Board, Square, check_size};
use super::deduction::{forced_bulbs, sight};
use super::{formats, solver};
use crate::base::{Meter, Size, Sorting, Stop};
use crate::games::puzzle::SearchResult;
use crate::games::puzzle::{Costs, Generator, GeneratorContext, LevelDraft, LevelRequest};

const PROOF_NODES: u64 = 2_000_000;
const UNIQUENESS_NODES: u64 = 20_000;
const MAX_CHANGES: usize = 400;

struct AkariGenerator {
    size: Size,
    unique: bool,
}

pub(super) fn new(request: &LevelRequest) -> Result<Box<dyn Generator>, String> {
    request.takes_only(&["--unique"])?;
    let size = request.size.unwrap_or(Size { rows: 7, cols: 7 });
    check_size(size)?;
    let most = size.area().div_ceil(2) as u64;
    if request.optimum.as_ref().is_some_and(|range| *range.start() > most) {
        return Err(format!("no two bulbs stand side by side, so a {size} board holds at most {most}"));
    }
    Ok(Box::new(AkariGenerator { size, unique: request.unique }))
}

impl Generator for AkariGenerator {
    fn draft(&self, optimum: Option<&Costs>, context: &mut GeneratorContext) -> Result<Option<LevelDraft>, Stop> {
        let area = self.size.area();
        let mut plan = Layout { size: self.size, squares: vec![Square::White; area], is_bulb: vec![false; area] };
        let walls = area * (if self.unique { 14 } else { 18 } + context.random.below(12)) / 100;
        let range = optimum.cloned().unwrap_or(1..=u64::MAX);
        let mut nearest = None;
        for _ in 0..MAX_CHANGES {
            let mut changed = plan.clone();
            let turns = nearest.map_or(walls, |miss: u64| 1 + context.random.below(miss as usize));
            (0..turns).for_each(|_| changed.turn(context.random.below(area), self.unique, context));
            let Some(bulbs) = self.settle(&mut changed, context)? else { return Ok(None) };
            let miss = bulbs.abs_diff(bulbs.clamp(*range.start(), *range.end()));
            if miss == 0 {
                if self.unique {
                    changed.thin_clues(context);
                }
                return Ok(changed.board().map(|board| LevelDraft::ToProve(formats::write_grid(&board), PROOF_NODES)));
            }
            if nearest.is_none_or(|nearest| miss <= nearest) {
                (plan, nearest) = (changed, Some(miss));
            }
        }
        Ok(None)
    }
}

impl AkariGenerator {
    /// Makes a layout a solvable level again, and gives its optimum if that can be proved.
    fn settle(&self, layout: &mut Layout, context: &mut GeneratorContext) -> Result<Option<u64>, Stop> {
        loop {
            context.meter.spend(10 * self.size.area() as u64)?;
            layout.relight(context);
            if !self.unique {
                let Some(board) = layout.board() else { return Ok(None) };
                return Ok(match context.solve(PROOF_NODES, |budget| solver::solve(&board, budget))? {
                    SearchResult::Optimal { cost, .. } => Some(cost),
                    SearchResult::Unsolvable | SearchResult::Open { .. } => None,
                });
            }
            let is_forced = forced_bulbs(self.size, &layout.squares);
            let bulbs = || (0..self.size.area()).filter(|&cell| layout.is_bulb[cell]);
            let mut doubtful: Vec<usize> = bulbs().filter(|&cell| !is_forced[cell]).collect();
            if doubtful.is_empty() {
                return Ok(Some(bulbs().count() as u64));
            }
            context.random.shuffle(&mut doubtful);
            for &bulb in &doubtful[..doubtful.len().div_ceil(10)] {
                let beside: Vec<usize> =
                    self.size.neighbours(bulb).filter(|&cell| layout.squares[cell] == Square::White).collect();
                if let Some(cell) = context.pick(&beside) {
                    layout.turn(cell, true, context);
                }
            }
        }
    }
}

/// A board in the making, with one of its solutions.
#[derive(Clone)]
struct Layout {
    size: Size,
    squares: Vec<Square>,
    is_bulb: Vec<bool>,
}

impl Layout {
    fn board(&self) -> Option<Board> {
        Board::new(self.size, self.squares.clone()).ok()
    }

    /// Makes a wall white, or a white cell a wall. Most new walls get a clue.
    fn turn(&mut self, cell: usize, needs_clue: bool, context: &mut GeneratorContext) {
        self.is_bulb[cell] = false;
        self.squares[cell] = match self.squares[cell] {
            Square::White if needs_clue || context.random.below(3) > 0 => Square::Clue(0),
            Square::White => Square::Wall,
            Square::Wall | Square::Clue(_) => Square::White,
        };
    }

    /// Keeps the bulbs that can stay, lights what is dark, and sets the clues to match.
    fn relight(&mut self, context: &mut GeneratorContext) {
        let size = self.size;
        let mut cells: Vec<usize> = (0..size.area()).filter(|&cell| self.squares[cell] == Square::White).collect();
        context.random.shuffle(&mut cells);
        // A bulb beside a clue gives a solver something to go on.
        let is_by_clue = |cell| size.neighbours(cell).any(|next| matches!(self.squares[next], Square::Clue(_)));
        cells.order_by_cached_key(|&cell| (!self.is_bulb[cell], !is_by_clue(cell)));
        let mut is_lit = vec![false; size.area()];
        for cell in cells {
            self.is_bulb[cell] = !is_lit[cell];
            if self.is_bulb[cell] {
                sight(size, &self.squares, cell).for_each(|seen| is_lit[seen] = true);
            }
        }
        for (cell, square) in self.squares.iter_mut().enumerate() {
            if let Square::Clue(wanted) = square {
                *wanted = size.neighbours(cell).filter(|&next| self.is_bulb[next]).count() as u8;
            }
        }
    }

    /// Takes clues out while the solution stays unique: one at a time, or on a large board in lots.
    fn thin_clues(&mut self, context: &mut GeneratorContext) {
        const MAX_LOTS: usize = 150;
        let mut clues: Vec<usize> =
            (0..self.size.area()).filter(|&cell| matches!(self.squares[cell], Square::Clue(_))).collect();
        context.random.shuffle(&mut clues);
        for lot in clues.chunks(1 + clues.len() / (4 * MAX_LOTS)).take(MAX_LOTS) {
            let mut thinner = self.clone();
            lot.iter().for_each(|&cell| thinner.squares[cell] = Square::Wall);
            let meter = &mut Meter::counted(UNIQUENESS_NODES + 20 * self.size.area() as u64);
            if thinner.board().and_then(|board| solver::count_solutions(&board, 2, meter)) == Some(1) {
                *self = thinner;
            }
        }
    }
}
