//! Branch and bound on Held and Karp's 1-tree bound, for a path with a fixed start.
//!
//! A tour is a spanning tree of the stops and one edge to the end, in which each goal has two edges and the start
//! has one. The cheapest such tree with any degrees is thus a lower bound. A penalty on each stop's edges changes
//! every tour's cost alike, so the bound holds under any penalties, and subgradient ascent looks for the best.
//! All arithmetic is in whole numbers, so no rounding can overstate a bound.

use super::stops::Stops;
use crate::base::{Meter, Stop};

/// Penalties are in this fraction of a unit of cost.
const SCALE: i64 = 1024;

/// What a choice adds to an edge's weight, so that a tree takes the edge first or last.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(i64)]
enum Choice {
    Forced = -1 << 60,
    Forbidden = 1 << 60,
}

/// A subproblem: the edges that it forces or forbids, and its parent's penalties and bound.
#[derive(Clone)]
struct Branch {
    chosen: Vec<([usize; 2], Choice)>,
    penalties: Vec<i64>,
    bound: i64,
}

struct Tree {
    edges: Vec<[usize; 2]>,
    /// How many more edges each stop has than in a tour.
    excess: Vec<i64>,
    /// Times [`SCALE`].
    bound: i64,
}

fn degree_in_tour(stops: &Stops, stop: usize) -> i64 {
    if stop == 0 || stop == stops.count - 1 { 1 } else { 2 }
}

/// Each edge's scaled cost, plus the choice about it. A stop that has all its edges can have no others.
fn weights(stops: &Stops, branch: &Branch) -> Vec<i64> {
    let mut weights: Vec<i64> = stops.costs.iter().map(|cost| SCALE * cost).collect();
    let mut set = |[one, other]: [usize; 2], choice: Choice| {
        let weight = SCALE * stops.cost(one, other) + choice as i64;
        (weights[one * stops.count + other], weights[other * stops.count + one]) = (weight, weight);
    };
    let mut degrees = vec![0; stops.count];
    for &stop in branch.chosen.iter().filter(|(_, choice)| *choice == Choice::Forced).flat_map(|(edge, _)| edge) {
        degrees[stop] += 1;
        if degrees[stop] == degree_in_tour(stops, stop) {
            (0..stops.count).for_each(|other| set([stop, other], Choice::Forbidden));
        }
    }
    branch.chosen.iter().for_each(|&(edge, choice)| set(edge, choice));
    weights
}

/// Prim's algorithm. `None` if the tree needs a forbidden edge.
fn cheapest_tree(stops: &Stops, weights: &[i64], penalties: &[i64]) -> Option<Tree> {
    let end = stops.count - 1;
    let weight = |from: usize, to: usize| weights[from * stops.count + to] + penalties[from] + penalties[to];
    let mut edges = vec![[end, (1..end).min_by_key(|&stop| weight(end, stop))?]];
    let (mut outside, mut joined): (Vec<_>, _) = ((1..end).map(|stop| (i64::MAX, [0, stop])).collect(), 0);
    while !outside.is_empty() {
        let mut nearest = (i64::MAX, 0);
        for (place, (known, [from, to])) in outside.iter_mut().enumerate() {
            let offered = weight(joined, *to);
            (*known, *from) = if offered < *known { (offered, joined) } else { (*known, *from) };
            nearest = if *known < nearest.0 { (*known, place) } else { nearest };
        }
        let (_, edge) = outside.swap_remove(nearest.1);
        edges.push(edge);
        joined = edge[1];
    }
    let mut excess: Vec<i64> = (0..stops.count).map(|stop| -degree_in_tour(stops, stop)).collect();
    edges.iter().flatten().for_each(|&stop| excess[stop] += 1);
    let penalty: i64 = excess.iter().zip(penalties).map(|(excess, penalty)| excess * penalty).sum();
    let bound = penalty + edges.iter().map(|&[from, to]| SCALE * stops.cost(from, to)).sum::<i64>();
    let is_allowed = edges.iter().all(|&[from, to]| weights[from * stops.count + to] < Choice::Forbidden as i64);
    is_allowed.then_some(Tree { edges, excess, bound })
}

/// Raises the branch's bound, and returns the best tree. `None` if no tour of the branch is shorter than `best`.
fn ascend(
    stops: &Stops,
    weights: &[i64],
    branch: &mut Branch,
    best: i64,
    meter: &mut Meter,
) -> Result<Option<Tree>, Stop> {
    // The step is halved whenever this many trees bring no gain. The root is worth more care than its branches.
    let (patience, max_halvings) = if branch.chosen.is_empty() { (10 + stops.count.min(300) / 5, 9) } else { (5, 5) };
    let (mut penalties, mut strongest, mut halvings, mut stalled) = (branch.penalties.clone(), None::<Tree>, 0, 0);
    let mut direction = vec![0; stops.count];
    while halvings < max_halvings {
        meter.spend(1 + stops.costs.len() as u64 / 256)?;
        let Some(tree) = cheapest_tree(stops, weights, &penalties) else { return Ok(None) };
        branch.bound = branch.bound.max((tree.bound + SCALE - 1).div_euclid(SCALE));
        if branch.bound >= best {
            return Ok(None);
        }
        let (gap, norm) = (SCALE * best - tree.bound, tree.excess.iter().map(|excess| excess * excess).sum::<i64>());
        if norm == 0 {
            return Ok(Some(tree));
        }
        // Some of the last direction damps the zigzag that equal distances cause.
        direction.iter_mut().zip(&tree.excess).for_each(|(own, excess)| *own = (*own * 6 + excess * 64 * 4) / 10);
        stalled += 1;
        if strongest.as_ref().is_none_or(|known| tree.bound > known.bound) {
            (strongest, stalled) = (Some(tree), 0);
            branch.penalties.clone_from(&penalties);
        } else if stalled == patience {
            (halvings, stalled) = (halvings + 1, 0);
        }
        let step = ((2 * gap.min(SCALE * best) / norm) >> halvings).max(1);
        penalties.iter_mut().zip(&direction).for_each(|(penalty, own)| *penalty += step * own / 64);
    }
    Ok(strongest)
}

/// A depth-first search that can be resumed.
pub(super) struct BranchAndBound<'a> {
    stops: &'a Stops,
    open: Vec<Branch>,
}

impl<'a> BranchAndBound<'a> {
    pub(super) fn new(stops: &'a Stops) -> Self {
        Self { stops, open: vec![Branch { chosen: Vec::new(), penalties: vec![0; stops.count], bound: 0 }] }
    }

    /// No tour is shorter than this, where `order` is the best that is known.
    pub(super) fn bound(&self, order: &[usize]) -> i64 {
        self.open.iter().map(|branch| branch.bound).fold(self.stops.length(order), i64::min)
    }

    /// Takes up to this many `branches`, and puts any shorter tour in `order`.
    pub(super) fn run(&mut self, order: &mut [usize], branches: usize, meter: &mut Meter) -> Result<(), Stop> {
        let stops = self.stops;
        for _ in 0..branches {
            // A branch stays open until it is settled, so that its bound counts at a limit.
            let Some(branch) = self.open.last_mut() else { break };
            let weights = weights(stops, branch);
            let tree = ascend(stops, &weights, branch, stops.length(order), meter)?;
            let Some((branch, tree)) = self.open.pop().zip(tree) else { continue };
            let Some(crowded) = (0..stops.count).filter(|&it| tree.excess[it] > 0).max_by_key(|&it| tree.excess[it])
            else {
                follow(&tree, order);
                continue;
            };
            // Such a stop has a free edge, or all but its forced ones would be forbidden.
            let is_free = |edge: &&[usize; 2]| edge.contains(&crowded) && weights[edge[0] * stops.count + edge[1]] >= 0;
            if let Some(&edge) = tree.edges.iter().filter(is_free).max_by_key(|edge| stops.cost(edge[0], edge[1])) {
                let with =
                    |choice| Branch { chosen: [&branch.chosen[..], &[(edge, choice)]].concat(), ..branch.clone() };
                self.open.extend([Choice::Forbidden, Choice::Forced].map(with));
            }
        }
        Ok(())
    }
}

/// Makes `order` the stops of a tree that is a tour.
fn follow(tree: &Tree, order: &mut [usize]) {
    for place in 1..order.len() {
        let (here, before) = (order[place - 1], place.checked_sub(2).map(|place| order[place]));
        let mut ends = tree.edges.iter().filter(|edge| edge.contains(&here)).flatten();
        order[place] = ends.find(|&&stop| stop != here && Some(stop) != before).copied().unwrap_or(here);
    }
}
