//! The solver against brute force, and on boards at the limits.

pub(super) mod brute_force;
mod portfolio;

use std::sync::Arc;

use super::solve;
use crate::base::{Budget, Direction, Random, Resources, Silent, Size, Stop};
use crate::games::puzzle::SearchResult;
use crate::games::sokoban::board::Board;
use crate::games::sokoban::settings::Metric;

pub(super) const METRICS: [Metric; 2] = [Metric::Moves, Metric::Pushes];

/// An optimised build has time for many more random boards.
pub(super) const SCALE: usize = if cfg!(debug_assertions) { 1 } else { 100 };

fn solve_within(board: &Board, metric: Metric, nodes: u64) -> SearchResult<Direction> {
    solve(board, metric, &Budget::counted(&Resources::isolated(), nodes))
}

/// The proved optimum, after replaying its plan.
pub(super) fn optimum(board: &Board, metric: Metric) -> Option<u64> {
    match solve_within(board, metric, u64::MAX) {
        SearchResult::Optimal { cost, plan } => {
            assert_eq!(brute_force::cost(board, metric, &plan), cost, "{board:?} {metric:?}");
            Some(cost)
        }
        SearchResult::Unsolvable => None,
        open @ SearchResult::Open { .. } => panic!("{open:?}"),
    }
}

pub(super) fn optima(rows: &[impl AsRef<str>]) -> [Option<u64>; 2] {
    METRICS.map(|metric| optimum(&brute_force::board(rows), metric))
}

/// Compares a whole search and one cut short with brute force, and tells whether there is a plan.
pub(super) fn check_against_brute_force(board: &Board, metric: Metric, random: &mut Random) -> bool {
    let truth = brute_force::optimum(board, metric);
    assert_eq!(optimum(board, metric), truth, "{board:?} {metric:?}");
    match solve_within(board, metric, random.below(30) as u64) {
        SearchResult::Optimal { cost, .. } => assert_eq!(Some(cost), truth),
        SearchResult::Unsolvable => assert_eq!(None, truth),
        SearchResult::Open { lower_bound, plan, stop } => {
            assert_eq!(stop, Stop::Nodes);
            assert!(truth.is_none_or(|truth| lower_bound <= truth), "{board:?} {metric:?}");
            assert!(plan.is_none_or(|plan| brute_force::cost(board, metric, &plan) > lower_bound));
        }
    }
    truth.is_some()
}

#[test]
fn optima_and_bounds_match_brute_force_with_up_to_five_boxes() {
    let mut random = Random::new(1);
    let mut solvable = [0; 6];
    for round in 0..120 * SCALE {
        // Scattered boxes seldom have a plan when they are many, so those are pulled off their goals.
        let board = match round % 3 {
            0 => brute_force::pulled_board(&mut random, Size { rows: 4, cols: 5 }, 3 + round / 3 % 3),
            _ => brute_force::random_board(&mut random, 5, 2 + round / 6 % 4),
        };
        let needs_a_push = !brute_force::is_solved(&board, &brute_force::start(&board));
        let has_plan = check_against_brute_force(&board, METRICS[round % 2], &mut random);
        solvable[board.boxes().len()] += usize::from(has_plan && needs_a_push);
    }
    assert!(solvable[1..].iter().all(|&count| count >= 3), "boards with a plan, by boxes: {solvable:?}");
}

#[test]
fn odd_boards() {
    assert_eq!(optima(&["@"]), [Some(0); 2]);
    assert_eq!(optima(&["@ *"]), [Some(0); 2]);
    assert_eq!(optima(&["@ $ .#*"]), [Some(3), Some(2)]);
    assert_eq!(optima(&["@$.# $."]), [None; 2]);
    assert_eq!(optima(&["@$ #."]), [None; 2]);
    assert_eq!(optima(&["+$ "]), [None; 2]);
}

#[test]
fn every_width_of_matching_and_of_key() {
    for boxes in [8, 9, 17, 33, 65, 130] {
        let rows = [format!("@{}", "  ".repeat(boxes)), " $".repeat(boxes) + " ", " .".repeat(boxes) + " "];
        assert_eq!(optimum(&brute_force::board(&rows), Metric::Pushes), Some(boxes as u64));
    }
}

#[test]
fn a_large_open_board() {
    let mut rows = vec![" ".repeat(256); 256];
    rows[100].replace_range(90..112, "@         $          .");
    rows[101].replace_range(110..111, "*");
    assert_eq!(optima(&rows), [Some(20), Some(11)]);
}

#[test]
fn a_refused_lease_leaves_a_true_bound_and_a_quick_plan() {
    let board = brute_force::board(&["@      ", " $ $ $ ", "       ", "  ...  "]);
    let resources = Resources::new(1, 1000, None, Arc::new(Silent));
    let outcome = solve(&board, Metric::Moves, &Budget::counted(&resources, u64::MAX));
    let SearchResult::Open { lower_bound, plan: Some(plan), stop: Stop::Memory } = outcome else {
        panic!("{outcome:?}");
    };
    let optimum = optimum(&board, Metric::Moves).unwrap();
    assert!((8..=optimum).contains(&lower_bound), "{lower_bound}");
    assert!(brute_force::cost(&board, Metric::Moves, &plan) >= optimum);
}
