//! The cheapest walk past all of some goals.
//!
//! Branch and bound proves a few dozen goals in any maze. The decomposition proves any number among corridors,
//! where equal distances weaken the bound. What neither proves gets a plan by local search, and that bound.

use super::super::Board;
use super::super::routes::Routes;
use super::one_tree::BranchAndBound;
use super::stops::Stops;
use super::{decomposition, local_search};
use crate::base::{Meter, Stop};
use crate::games::puzzle::{SearchResult, Step};

/// Up to this many goals, branch and bound is the quicker method.
const FEW_GOALS: usize = 20;
/// The decomposition's work: what takes a moment, and what takes seconds and so waits until there is a plan.
const QUICK_WORK: u64 = 2_000_000;
const MAX_WORK: u64 = 200_000_000;
/// Past this many, branching raises the bound too slowly to be worth the wait.
const MAX_BRANCHED_GOALS: usize = 250;

/// `goals` are sorted, and `from` is not among them.
pub(super) fn cheapest_tour(board: &Board, from: usize, goals: &[usize], meter: &mut Meter) -> SearchResult<Step> {
    let is_reached = board.size.flood([from], |_, cell| board.costs[cell].is_some());
    if !goals.iter().all(|&goal| is_reached[goal]) {
        return SearchResult::Unsolvable;
    }
    let decomposed = |max_work: u64, meter: &mut Meter| {
        let others = (0..board.size.area()).filter(|&cell| is_reached[cell] && cell != from);
        let cells: Vec<usize> = (goals.len() > FEW_GOALS).then(|| [from].into_iter().chain(others).collect())?;
        let (cost, plan) = walk(board, from, &decomposition::cheapest_order(board, &cells, goals, max_work, meter)?);
        Some(SearchResult::Optimal { cost, plan })
    };
    if goals.is_empty() {
        return SearchResult::Optimal { cost: 0, plan: Vec::new() };
    } else if let Some(optimal) = decomposed(QUICK_WORK, meter) {
        return optimal;
    }
    let (cells, entries) = ([&[from], goals].concat(), goals.iter().map(|&goal| board.cost(goal)).sum::<u64>());
    let stops = match Stops::new(board, &cells, meter) {
        Ok(stops) => stops,
        Err(stop) => return SearchResult::Open { lower_bound: entries, plan: None, stop },
    };
    let (mut order, mut search) = (local_search::first_order(&stops), BranchAndBound::new(&stops));
    // The root's bound comes first, so that an early limit leaves one.
    let searched = search.run(&mut order, 1, meter).and_then(|()| {
        let bound = search.bound(&order);
        local_search::shorten(&stops, &mut order, bound, meter)
    });
    if searched.is_ok()
        && search.bound(&order) < stops.length(&order)
        && let Some(optimal) = decomposed(MAX_WORK, meter)
    {
        return optimal;
    }
    let branches = if goals.len() <= MAX_BRANCHED_GOALS { usize::MAX } else { 0 };
    let searched = searched.and_then(|()| search.run(&mut order, branches, meter));
    let lower_bound = entries + search.bound(&order) as u64;
    match walk(board, from, &order[1..cells.len()].iter().map(|&stop| cells[stop]).collect::<Vec<_>>()) {
        (cost, plan) if cost == lower_bound => SearchResult::Optimal { cost, plan },
        (_, plan) => SearchResult::Open { lower_bound, plan: Some(plan), stop: searched.err().unwrap_or(Stop::Nodes) },
    }
}

/// The cost and the moves. A goal that an earlier leg passes needs no leg of its own.
pub(super) fn walk(board: &Board, mut here: usize, goals: &[usize]) -> (u64, Vec<Step>) {
    let (mut cost, mut plan, mut is_visited) = (0, Vec::new(), vec![false; board.size.area()]);
    for &goal in goals {
        if !is_visited[goal] {
            for (way, cell) in Routes::new(board, &[goal], Some(here)).way(board, here) {
                (is_visited[cell], cost) = (true, cost + board.cost(cell));
                plan.push(Step::going(way));
            }
            here = goal;
        }
    }
    (cost, plan)
}
