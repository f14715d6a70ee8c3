//! The heuristics that courses set for mazes. None overestimates.

use super::routes::Routes;
use super::{Board, cell_of};
use crate::games::puzzle::HeuristicKind::Admissible;
use crate::games::puzzle::{Estimator, Heuristic};

/// The last two heuristics keep a distance from each cell to each goal.
const MAX_DISTANCES: usize = 1 << 23;

/// The first three count moves, each at the cost of the cheapest cell. On a tour a distance is that of the farthest
/// goal, which must still be visited, and else that of the nearest.
#[derive(Clone, Copy)]
pub(super) enum Rule {
    /// A move visits at most one goal.
    GoalsLeft,
    Euclidean,
    Manhattan,
    /// The true distance to the farthest goal.
    Farthest,
    /// The true distance to the nearest goal, plus a minimum spanning tree of the goals. The rest of a tour is
    /// a spanning tree.
    SpanningTree,
}

pub(super) fn offered(board: &Board) -> &'static [(Rule, Heuristic)] {
    const fn named(rule: Rule, name: &'static str, meaning: &'static str) -> (Rule, Heuristic) {
        (rule, Heuristic::new(name, Admissible).meaning(meaning))
    }
    const NEAREST: &[(Rule, Heuristic)] = &[
        named(Rule::Euclidean, "euclidean", "the straight-line distance to the nearest goal, rounded down"),
        named(Rule::Manhattan, "manhattan", "the distance to the nearest goal, in rows plus columns"),
    ];
    const ALL: &[(Rule, Heuristic)] = &[
        named(Rule::GoalsLeft, "goals-left", "the number of goals that are left"),
        named(Rule::Euclidean, "euclidean", "the straight-line distance to the farthest goal left, rounded down"),
        named(Rule::Manhattan, "manhattan", "the distance to the farthest goal left, in rows plus columns"),
        named(Rule::Farthest, "farthest", "the cost of the cheapest walk to the farthest goal left"),
        named(
            Rule::SpanningTree,
            "spanning-tree",
            "the walk to the nearest goal left, plus a least spanning tree of all",
        ),
    ];
    match (board.is_tour, board.goals.len() * board.size.area() <= MAX_DISTANCES) {
        (false, _) => NEAREST,
        (true, false) => &ALL[..3],
        (true, true) => ALL,
    }
}

pub(super) fn estimator(board: &Board, rule: Rule) -> Estimator<'_> {
    let cheapest = board.costs.iter().flatten().min().map_or(0, |&cost| u64::from(cost));
    let is_exact = matches!(rule, Rule::Farthest | Rule::SpanningTree);
    let to_goals: Vec<_> =
        board.goals.iter().filter(|_| is_exact).map(|&goal| Routes::new(board, &[goal], None)).collect();
    Box::new(move |state| {
        let (cell, left) = (cell_of(state), board.goals_left(state));
        let (row, col) = board.size.row_col(cell);
        let straight = |goal: usize| {
            let (goal_row, goal_col) = board.size.row_col(board.goals[goal]);
            let (down, across) = (row.abs_diff(goal_row) as u64, col.abs_diff(goal_col) as u64);
            cheapest
                * if matches!(rule, Rule::Euclidean) { (down * down + across * across).isqrt() } else { down + across }
        };
        match rule {
            Rule::GoalsLeft => Some(cheapest * left.count() as u64),
            Rule::Euclidean | Rule::Manhattan if board.is_tour => Some(left.map(straight).max().unwrap_or(0)),
            Rule::Euclidean | Rule::Manhattan => left.map(straight).min(),
            Rule::Farthest => {
                left.map(|goal| to_goals[goal].distance(cell)).try_fold(0, |most, distance| Some(distance?.max(most)))
            }
            Rule::SpanningTree => spanning_tree(board, &to_goals, cell, left.collect()),
        }
    })
}

/// Prim's algorithm, from the goal that is nearest to `cell`. An edge costs the less of its two directions.
fn spanning_tree(board: &Board, to_goals: &[Routes], cell: usize, left: Vec<usize>) -> Option<u64> {
    let mut outside: Vec<(u64, usize)> =
        left.into_iter().map(|goal| Some((to_goals[goal].distance(cell)?, goal))).collect::<Option<_>>()?;
    let (mut total, mut is_first) = (0, true);
    while let Some(nearest) = (0..outside.len()).min_by_key(|&place| outside[place]) {
        let (cost, joined) = outside.swap_remove(nearest);
        total += cost;
        for (known, goal) in &mut outside {
            let edge =
                to_goals[*goal].distance(board.goals[joined]).min(to_goals[joined].distance(board.goals[*goal]))?;
            *known = if is_first { edge } else { edge.min(*known) };
        }
        is_first = false;
    }
    Some(total)
}
