//! Sliding-tile levels: uniformly random ones, or ones of a given optimum.
//!
//! Near the goal, and everywhere on small boards, Dijkstra's algorithm lists every board of each
//! optimum. Further out a random walk is solved, and its optimal plan is played until just the
//! wanted cost is left.

use std::collections::{BTreeMap, HashSet};

use super::board::{Board, blank_cell, check_size};
use super::measures::{cells_by_tile, is_solvable};
use super::{goals, levels, solver};
use crate::base::{Direction, Size, Stop};
use crate::games::puzzle::SearchResult;
use crate::games::puzzle::{Costs, Generator, GeneratorContext, LevelDraft, LevelRequest};
use crate::games::tiles::settings::Goal;

/// Enough cells for every board of the 8-puzzle.
const LISTED_CELLS: usize = 9 * 181_440;
/// The optimum of a board with no more cells than this is always within the solver's reach.
const SMALL_AREA: usize = 9;
const PROOF_NODES: u64 = 100_000_000;
/// In moves, each of the mean weight.
const LONGEST_WALK: u64 = 1_000;
/// Where the optimum has no upper limit, it is chosen within this many moves of the lower one.
const OPEN_RANGE: u64 = 40;

struct TilesGenerator {
    size: Size,
    /// The goal and the weights.
    solved: Board,
    /// Rounded up.
    mean_weight: u64,
    draws_goal: bool,
    unsolvable: bool,
    by_optimum: BTreeMap<u64, Vec<Vec<u16>>>,
    /// The least optimum whose boards are not listed. `None` if all boards are.
    first_unlisted: Option<u64>,
}

pub(super) fn new(request: &LevelRequest) -> Result<Box<dyn Generator>, String> {
    request.takes_only(&["--unsolvable"])?;
    let size = request.size.unwrap_or(Size { rows: 3, cols: 3 });
    check_size(size)?;
    let goal = levels::goal_of(&request.settings, size)?;
    let solved = levels::weighted(Board::new(size, goal.clone(), goal)?, &request.settings)?;
    let tiles = 1..size.area() as u16;
    let mut generator = TilesGenerator {
        size,
        mean_weight: tiles.clone().map(|tile| u64::from(solved.weight(tile))).sum::<u64>().div_ceil(tiles.len() as u64),
        draws_goal: solved.goal() != goals::arrange(Goal::BlankLast, size),
        solved,
        unsolvable: request.unsolvable,
        by_optimum: BTreeMap::new(),
        first_unlisted: Some(0),
    };
    if let Some(range) = &request.optimum {
        generator.list_boards(*range.end());
        generator.check_range(range)?;
    }
    Ok(Box::new(generator))
}

impl Generator for TilesGenerator {
    fn draft(&self, optimum: Option<&Costs>, context: &mut GeneratorContext) -> Result<Option<LevelDraft>, Stop> {
        let Some(range) = optimum else {
            let text = self.text(&self.shuffled(context));
            let is_settled = self.unsolvable || self.size.area() <= SMALL_AREA;
            return Ok(Some(if is_settled {
                LevelDraft::ToProve(text, PROOF_NODES)
            } else {
                LevelDraft::Solvable(text)
            }));
        };
        let least = *range.start();
        let most = self.hardest_listed().unwrap_or(least + OPEN_RANGE * self.mean_weight);
        let target = context.between(least, most.min(*range.end()));
        // Under weights, not every cost is the optimum of some board.
        let listed = self.by_optimum.range(least..=target).next_back().or(self.by_optimum.range(range.clone()).next());
        let tiles = match listed.filter(|_| self.first_unlisted.is_none_or(|first| target < first)) {
            Some((_, boards)) => boards.get(context.random.below(boards.len())).cloned(),
            None => self.walked(range, target, context)?,
        };
        Ok(tiles.map(|tiles| LevelDraft::ToProve(self.text(&tiles), PROOF_NODES)))
    }
}

impl TilesGenerator {
    /// Lists the boards of each optimum up to `deepest`, while they fit.
    fn list_boards(&mut self, deepest: u64) {
        let room = if self.size.area() <= SMALL_AREA { LISTED_CELLS } else { LISTED_CELLS / 16 };
        let mut seen = HashSet::new();
        let mut queue = BTreeMap::from([(0, vec![self.solved.goal().to_vec()])]);
        self.first_unlisted = None;
        while let Some((cost, mut boards)) = queue.pop_first() {
            boards.retain(|tiles| seen.insert(tiles.clone()));
            if boards.is_empty() {
                continue;
            }
            if cost > deepest || seen.len() * self.size.area() > room {
                self.first_unlisted = Some(cost);
                return;
            }
            for tiles in &boards {
                let blank = blank_cell(tiles);
                for cell in self.size.neighbours(blank) {
                    let mut moved = tiles.clone();
                    moved.swap(blank, cell);
                    if !seen.contains(&moved) {
                        queue.entry(cost + u64::from(self.solved.weight(tiles[cell]))).or_default().push(moved);
                    }
                }
            }
            self.by_optimum.insert(cost, boards);
        }
    }

    /// The highest optimum, if all boards are listed.
    fn hardest_listed(&self) -> Option<u64> {
        self.by_optimum.keys().next_back().copied().filter(|_| self.first_unlisted.is_none())
    }

    /// # Errors
    /// No board has an optimum in `range`, or it is too high to look for.
    fn check_range(&self, range: &Costs) -> Result<(), String> {
        let (size, is_weighted) = (self.size, self.solved.is_weighted());
        let known = (size == Size { rows: 4, cols: 4 } && !is_weighted).then_some(80);
        let is_listed = self.first_unlisted.is_none_or(|first| first > *range.end());
        let limit = LONGEST_WALK * self.mean_weight;
        match known.or(self.hardest_listed()).filter(|hardest| hardest < range.start()) {
            Some(hardest) if is_weighted => {
                Err(format!("under these weights the hardest {size} board costs {hardest}"))
            }
            Some(hardest) => Err(format!("the hardest {size} board takes {hardest} moves")),
            None if is_listed && self.by_optimum.range(range.clone()).next().is_none() => {
                Err(format!("under these weights no {size} board has such an optimum"))
            }
            None if !is_listed && *range.start() > limit => Err(format!("the optimum is past the limit of {limit}")),
            None => Ok(()),
        }
    }

    /// Half of all arrangements are solvable, so drawing until one fits is uniform.
    fn shuffled(&self, context: &mut GeneratorContext) -> Vec<u16> {
        let mut tiles = self.solved.goal().to_vec();
        loop {
            context.random.shuffle(&mut tiles);
            if tiles != self.solved.goal() && is_solvable(self.size, &tiles, self.solved.goal()) != self.unsolvable {
                return tiles;
            }
        }
    }

    /// A board whose optimum is `target` or, failing that, another in `range`.
    fn walked(&self, range: &Costs, target: u64, context: &mut GeneratorContext) -> Result<Option<Vec<u16>>, Stop> {
        const ROUNDS: usize = 8;
        // A proof is hard where Manhattan falls far short of the optimum. The more work a level
        // has taken, the less the walk may turn back on itself.
        let halvings = (context.meter.spent() / 2_000_000).min(8);
        let mut slack = (if self.size.area() <= 16 { 32 } else { 8 }) >> halvings;
        let (mut tiles, mut reached) = (self.solved.goal().to_vec(), 0);
        for _ in 0..ROUNDS {
            let mut further = tiles.clone();
            self.walk(&mut further, (target - reached) * 5 / 4 / self.mean_weight + 2, &mut slack, context);
            let Ok(board) = self.solved.with_start(further.clone()) else {
                break;
            };
            context.meter.spend(100_000)?;
            let outcome = context.solve(PROOF_NODES, |budget| solver::solve(&board, budget))?;
            let SearchResult::Optimal { cost, plan } = outcome else { break };
            if cost >= target {
                // What is left of an optimal plan is optimal too.
                let (mut left, mut moves) = (cost, plan.into_iter());
                while let Some(way) = moves.next().filter(|_| left > target) {
                    let before = further.clone();
                    let after = left - self.slide(&mut further, way);
                    if after < *range.start() {
                        return Ok(range.contains(&left).then_some(before));
                    }
                    left = after;
                }
                return Ok(Some(further));
            }
            if cost >= reached {
                (tiles, reached) = (further, cost);
            }
        }
        Ok((reached >= *range.start()).then_some(tiles))
    }

    /// Never undoes its last move. Each move that brings a tile nearer home uses up some `slack`;
    /// with none left, such a move is made only where there is no other.
    fn walk(&self, tiles: &mut [u16], length: u64, slack: &mut u32, context: &mut GeneratorContext) {
        let homes = cells_by_tile(self.solved.goal());
        let (mut blank, mut before) = (blank_cell(tiles), None);
        for _ in 0..length {
            let leads_away = |cell: &usize| {
                let home = homes[usize::from(tiles[*cell])];
                self.size.distance(blank, home) > self.size.distance(*cell, home)
            };
            let mut choices: Vec<usize> = self.size.neighbours(blank).filter(|&cell| Some(cell) != before).collect();
            if *slack == 0 && choices.iter().any(leads_away) {
                choices.retain(leads_away);
            }
            let Some(cell) = context.pick(&choices) else { return };
            *slack = slack.saturating_sub(u32::from(!leads_away(&cell)));
            tiles.swap(blank, cell);
            (before, blank) = (Some(blank), cell);
        }
    }

    /// Returns the cost of the move.
    fn slide(&self, tiles: &mut [u16], way: Direction) -> u64 {
        let blank = blank_cell(tiles);
        tiles.swap(blank, self.size.neighbour(blank, way).unwrap_or(blank));
        self.solved.weight(tiles[blank]).into()
    }

    /// The size, the board, and the goal unless it is the usual one.
    fn text(&self, tiles: &[u16]) -> String {
        let width = (self.size.area() - 1).to_string().len();
        let line = |row: &[u16]| row.iter().map(|tile| format!("{tile:width$}")).collect::<Vec<_>>().join(" ") + "\n";
        let grid = |tiles: &[u16]| tiles.chunks(self.size.cols).map(line).collect::<String>();
        let goal = if self.draws_goal { format!("\n{}", grid(self.solved.goal())) } else { String::new() };
        format!("{} {}\n{}{goal}", self.size.rows, self.size.cols, grid(tiles))
    }
}
