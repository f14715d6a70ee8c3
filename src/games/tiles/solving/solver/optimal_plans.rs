//! The graph of every position on an optimal plan, made by one bounded search for each move that
//! might leave it.

use std::collections::{BTreeMap, HashMap};

use super::automaton::Automaton;
use super::bounded_search::{BoundedSearch, CostRange, Moves, Solution, StopCheck};
use super::ida_star::Schedule;
use crate::base::{Direction, Stop};
use crate::games::tiles::board::{Board, blank_cell};

/// The most tiles held at once while the graph is made, over all positions.
const MAX_TILES: usize = 4 << 20;

/// Position 0 is the start.
pub(super) struct OptimalPlans {
    /// For each position, where each move leads if it stays on an optimal plan.
    onward: Vec<[Option<u32>; 4]>,
    /// The positions, by rising cost from the start.
    by_cost: Vec<u32>,
}

impl OptimalPlans {
    /// The last position of the graph that `moves` reach, and how many moves that takes.
    pub(super) fn follow(&self, moves: impl Iterator<Item = Direction>) -> (usize, usize) {
        let positions = moves.scan(0, |at, direction| {
            *at = self.onward[*at][direction as usize]? as usize;
            Some(*at)
        });
        positions.zip(1..).last().unwrap_or((0, 0))
    }

    pub(super) fn finish(&self, mut at: usize) -> impl Iterator<Item = Direction> {
        std::iter::from_fn(move || {
            let mut exits = Direction::ALL.into_iter().zip(self.onward[at]);
            let (direction, next) = exits.find_map(|(way, next)| Some((way, next?)))?;
            at = next as usize;
            Some(direction)
        })
    }

    pub(super) fn count(&self) -> u64 {
        let mut plans = vec![1u64; self.onward.len()];
        for at in self.by_cost.iter().rev().map(|&at| at as usize) {
            let counts = self.onward[at].iter().flatten().map(|&next| plans[next as usize]);
            plans[at] = counts.reduce(u64::saturating_add).unwrap_or(1);
        }
        plans[0]
    }
}

/// Prepares a search from a position, or gives `None` for want of memory.
pub(super) type SearchFrom<'a> = dyn Fn(&[u16]) -> Option<Box<dyn BoundedSearch>> + 'a;

/// Searches from any position of one board, on one allowance.
pub(super) struct Searcher<'a> {
    pub(super) board: &'a Board,
    pub(super) search_from: &'a SearchFrom<'a>,
    pub(super) check: StopCheck<'a>,
}

/// The positions that were reached with one cost left.
#[derive(Default)]
struct Layer {
    /// The number of each, or `None` if it has no plan of that cost.
    known: HashMap<Vec<u16>, Option<u32>>,
    /// Those that have, each with one such plan.
    open: Vec<(u32, Vec<u16>, Moves)>,
}

impl Searcher<'_> {
    fn start(&mut self, tiles: &[u16]) -> Result<Box<dyn BoundedSearch>, Stop> {
        self.check.meter.spend(tiles.len() as u64)?;
        (self.search_from)(tiles).ok_or(Stop::Memory)
    }

    /// A plan of exactly `cost` from a position that has no cheaper one.
    pub(super) fn within(&mut self, tiles: &[u16], cost: u64) -> Result<Option<Solution>, Stop> {
        self.start(tiles)?.search(&[], CostRange::exactly(cost), Automaton::suited_to(self.board), &mut self.check)
    }

    /// The first cheapest plan from a solvable position.
    pub(super) fn cheapest(&mut self, tiles: &[u16]) -> Result<Solution, Stop> {
        let (start, mut schedule) = (self.start(tiles)?, Schedule::new(self.board));
        let mut costs = schedule.costs(start.estimate());
        loop {
            let before = self.check.meter.spent();
            if let Some(solution) = start.search(&[], costs, Automaton::suited_to(self.board), &mut self.check)? {
                return Ok(solution);
            }
            schedule.record(self.check.meter.spent() - before);
            costs = schedule.costs(costs.most + 2);
        }
    }

    /// Goes out from the start in order of cost. Each position carries one plan that finishes it,
    /// so only its other moves need a search.
    pub(super) fn optimal_plans(&mut self, optimum: Option<u64>) -> Result<OptimalPlans, Stop> {
        let (size, start) = (self.board.size(), self.board.start());
        let Solution { cost, moves } = match optimum {
            Some(optimum) => self.within(start, optimum)?.ok_or(Stop::Nodes)?,
            None => self.cheapest(start)?,
        };
        let mut graph = OptimalPlans { onward: vec![[None; 4]], by_cost: Vec::new() };
        let mut layers = BTreeMap::from([(cost, Layer { open: vec![(0, start.to_vec(), moves)], ..Layer::default() })]);
        let mut held = 0;
        while let Some((left, Layer { known, open })) = layers.pop_last() {
            held -= known.len();
            for (at, tiles, plan) in open {
                graph.by_cost.push(at);
                let blank = blank_cell(&tiles);
                for direction in Direction::ALL {
                    let Some(cell) = size.neighbour(blank, direction) else { continue };
                    let Some(left) = left.checked_sub(self.board.weight(tiles[cell]).into()) else { continue };
                    let (layer, mut moved) = (layers.entry(left).or_default(), tiles.clone());
                    moved.swap(blank, cell);
                    if let Some(&next) = layer.known.get(&moved) {
                        graph.onward[at as usize][direction as usize] = next;
                        continue;
                    }
                    let finish = match plan.split_first() {
                        Some((&first, rest)) if first == direction => Some(rest.to_vec()),
                        _ => self.within(&moved, left)?.map(|solution| solution.moves),
                    };
                    let next = finish.map(|finish| {
                        layer.open.push((graph.onward.len() as u32, moved.clone(), finish));
                        graph.onward.push([None; 4]);
                        graph.onward.len() as u32 - 1
                    });
                    graph.onward[at as usize][direction as usize] = next;
                    layer.known.insert(moved, next);
                    held += 1;
                }
                if held * size.area() > MAX_TILES {
                    return Err(Stop::Memory);
                }
            }
        }
        Ok(graph)
    }
}
