//! What a graph adds to the searches that every state space has: facts about it, and new levels.

use std::fmt::Write;

use super::{Graph, GraphPuzzle};
use crate::base::{Size, Source, Stop};
use crate::games::puzzle::{
    Costs, Effort, Facts, Game, GameTools, Generator, GeneratorContext, LevelDraft, LevelRequest, Measure,
    SearchResult, Settings, Solvable, Space,
};

const PROOF_NODES: u64 = 1_000_000;

impl Solvable for GraphPuzzle {
    fn state_space(&self) -> Box<dyn Space> {
        Box::new(self.clone())
    }

    fn facts(&self, _cap: u64) -> Facts {
        let network = &*self.network;
        let estimates = network.estimates.first().map(|_| {
            let word = if network.has_consistent_estimates() { "consistent" } else { "not consistent" };
            Measure::worded("estimates", word, word.to_owned())
        });
        let counts =
            [Measure::count("states", network.states().len()), Measure::count("one_way_edges", network.edges.len())];
        Facts { measures: counts.into_iter().chain(estimates).collect(), ..Facts::default() }
    }
}

impl GameTools for Graph {
    fn generator(&self, request: &LevelRequest) -> Option<Result<Box<dyn Generator>, String>> {
        let size = request.size.unwrap_or(Size { rows: 3, cols: 4 });
        let checked = request.takes_only(&["--unique", "--unsolvable"]).and_then(|()| size.within(Size::MAX_SIDE));
        Some(checked.and_then(|()| match size.area() {
            ..2 => Err("a graph needs at least two states".to_owned()),
            _ => Ok(Box::new(Maps { size, is_unique: request.unique, is_unsolvable: request.unsolvable }) as _),
        }))
    }
}

/// Road maps with a town near each point of a grid, from one corner to the other. An estimate is the straight-line
/// distance rounded down, and a road costs more than its own, so the estimates are consistent.
struct Maps {
    size: Size,
    is_unique: bool,
    is_unsolvable: bool,
}

/// `A` to `Z`, and then `A1` and so on.
fn town(place: usize) -> String {
    let round = (place >= 26).then(|| (place / 26).to_string());
    format!("{}{}", char::from(b'A' + (place % 26) as u8), round.unwrap_or_default())
}

impl Generator for Maps {
    fn draft(&self, optimum: Option<&Costs>, context: &mut GeneratorContext) -> Result<Option<LevelDraft>, Stop> {
        let (size, goal) = (self.size, self.size.area() - 1);
        context.meter.spend(20 * size.area() as u64)?;
        let wanted = optimum.map(|range| context.between(*range.start(), *range.end().min(&1_000_000)));
        let spacing = wanted.map_or(10, |wanted| wanted * 2 / 3 / (size.rows + size.cols) as u64);
        let mut point = |cell| {
            <[usize; 2]>::from(size.row_col(cell)).map(|at| at as u64 * spacing + context.between(0, spacing / 2))
        };
        let points: Vec<[u64; 2]> = (0..size.area()).map(&mut point).collect();
        let distance = |from: usize, to: usize| {
            (0..2).map(|axis| points[from][axis].abs_diff(points[to][axis]).pow(2)).sum::<u64>().isqrt()
        };
        let mut roads = Vec::new();
        for (from, (row, col)) in (0..size.area()).map(|cell| (cell, size.row_col(cell))) {
            for (to_row, to_col, in_five) in [(row, col + 1, 4), (row + 1, col, 4), (row + 1, col + 1, 2)] {
                let to = size.cell(to_row, to_col);
                if to_row < size.rows && to_col < size.cols && (context.random.below(5) < in_five || size.area() > 50) {
                    roads.push((from, to, distance(from, to) + context.between(1, 1 + spacing)));
                }
            }
        }
        // Every route ends on one road to the goal, so a toll on those raises the optimum by just that much.
        let text = |toll: u64| {
            let mut text = format!("start: {}\ngoal: {}\n", town(0), town(goal));
            for &(from, to, cost) in &roads {
                let _ = match (to == goal, self.is_unsolvable) {
                    (true, true) => writeln!(text, "{} -> {} {cost}", town(to), town(from)),
                    (is_last, _) => writeln!(text, "{} {} {}", town(from), town(to), cost + u64::from(is_last) * toll),
                };
            }
            text += "estimates:\n";
            text.extend((0..size.area()).map(|cell| format!("{} {}\n", town(cell), distance(cell, goal))));
            text
        };
        let levels = Graph.read_levels(Source::new("", &text(0)).whole(), &Settings::default());
        let Some(Ok(level)) = levels.first().filter(|level| level.as_ref().is_ok_and(|it| it.warnings.is_empty()))
        else {
            return Ok(None);
        };
        let toll = match context.solve(PROOF_NODES, |budget| level.puzzle.solve(budget))? {
            SearchResult::Optimal { .. }
                if self.is_unique && level.puzzle.oracle(None, Effort::Quick).count_optimal(2) != Some(1) =>
            {
                None
            }
            SearchResult::Optimal { cost, .. } => wanted.unwrap_or(cost).checked_sub(cost),
            SearchResult::Unsolvable | SearchResult::Open { .. } => Some(0),
        };
        Ok(toll.map(|toll| LevelDraft::ToProve(text(toll), PROOF_NODES)))
    }
}
