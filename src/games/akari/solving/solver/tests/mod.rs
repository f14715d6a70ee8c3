mod brute_force;
mod components;

use std::sync::Arc;
use std::time::Duration;

use super::super::board::Square;
use super::{Board, count_solutions, oracle, solve};
use crate::base::{Budget, Meter, Random, Resources, Silent, Size, Stop};
use crate::games::puzzle::SearchResult;
use crate::games::puzzle::{Effort, Step};
use brute_force::{all_solutions, drawn, is_solution, planted, small};

fn solve_within(board: &Board, nodes: u64) -> SearchResult<usize> {
    solve(board, &Budget::counted(&Resources::isolated(), nodes))
}

fn optimum(board: &Board) -> Option<u64> {
    match solve_within(board, u64::MAX) {
        SearchResult::Optimal { cost, plan } => {
            assert!(is_solution(board, &plan) && plan.len() as u64 == cost, "{board:?}");
            Some(cost)
        }
        SearchResult::Unsolvable => None,
        open => panic!("{open:?} without a limit"),
    }
}

#[test]
fn boards_without_white_cells() {
    assert_eq!(optimum(&drawn(&["#0"])), Some(0));
    assert_eq!(optimum(&drawn(&["#1"])), None);
}

#[test]
fn optima_and_counts_match_brute_force() {
    let mut random = Random::new(1);
    for round in 0..200 {
        let board = small(&mut random, 4 + round % 3);
        let all = all_solutions(&board);
        assert_eq!(optimum(&board), all.iter().map(|bulbs| bulbs.len() as u64).min(), "{board:?}");
        for cap in [0, 1, 2, 7, u64::MAX] {
            let counted = count_solutions(&board, cap, &mut Meter::counted(u64::MAX));
            assert_eq!(counted, Some(cap.min(all.len() as u64)), "{board:?}");
        }
    }
}

#[test]
fn the_oracle_matches_brute_force() {
    let mut random = Random::new(2);
    for round in 0..150 {
        let board = small(&mut random, 5);
        let size = board.size();
        let all = all_solutions(&board);
        let fewest = all.iter().map(Vec::len).min();
        let optimal: Vec<_> = all.iter().filter(|bulbs| Some(bulbs.len()) == fewest).collect();
        let known = fewest.filter(|_| round % 2 == 0).map(|cost| cost as u64);
        let oracle = oracle(&board, known, Effort::Quick);
        for cap in [3, 10_000] {
            assert_eq!(oracle.count_optimal(cap), Some(cap.min(optimal.len() as u64)), "{board:?}");
        }
        let cells =
            |steps: Vec<Step>| -> Vec<usize> { steps.iter().map(|step| step.marked_cell(size).unwrap()).collect() };
        for _ in 0..4 {
            let placed = brute_force::legal_bulbs(&mut random, &board);
            let steps: Vec<Step> = placed.iter().map(|&cell| Step::mark(size, cell)).collect();
            let shared = |bulbs: &[usize]| placed.iter().filter(|cell| bulbs.contains(cell)).count();
            let finishes = all.iter().filter(|bulbs| shared(bulbs) == placed.len());
            let cheapest = finishes.map(Vec::len).min();
            let case = format!("{placed:?} on {board:?}");
            assert_eq!(oracle.can_finish(&steps), Some(cheapest.is_some()), "{case}");
            let on_course = cheapest.is_some() && cheapest == fewest;
            assert_eq!(oracle.on_optimal_course(&steps), Some(on_course), "{case}");

            let finished = oracle.cheapest_finish(&steps).map(|rest| {
                let mut whole = [placed.clone(), cells(rest)].concat();
                whole.sort_unstable();
                assert!(all.contains(&whole), "{case}");
                whole.len()
            });
            assert_eq!(finished, cheapest, "{case}");

            let nearest = oracle.nearest_optimal(&steps).map(cells);
            assert!(nearest.iter().all(|bulbs| optimal.contains(&bulbs)), "{case}");
            let most = optimal.iter().map(|bulbs| shared(bulbs)).max();
            assert_eq!(nearest.map(|bulbs| shared(&bulbs)), most, "{case}");
        }
    }
}

/// The lower bound and the size of the plan, which is checked, when `expected` stops the search.
fn stopped(board: &Board, outcome: SearchResult<usize>, expected: Stop) -> (u64, u64) {
    let SearchResult::Open { lower_bound, plan: Some(plan), stop } = outcome else { panic!("{outcome:?}") };
    assert_eq!(stop, expected);
    assert!(is_solution(board, &plan));
    (lower_bound, plan.len() as u64)
}

#[test]
fn an_empty_rectangle_takes_a_bulb_for_each_cell_of_its_shorter_side() {
    for (rows, cols) in [(1, 1), (1, 256), (9, 9), (7, 16)] {
        let size = Size { rows, cols };
        let board = Board::new(size, vec![Square::White; size.area()]).unwrap();
        assert_eq!(optimum(&board), Some(rows.min(cols) as u64));
    }
}

#[test]
fn a_board_and_its_mirror_image_have_one_optimum() {
    let (mut random, size) = (Random::new(3), Size { rows: 14, cols: 14 });
    for clues in [0, 10, 25, 50] {
        let board = planted(&mut random, size, 20, clues);
        let across = |cell: usize| board.squares()[size.cell(cell % size.cols, cell / size.cols)];
        let mirrored = Board::new(size, (0..size.area()).map(across).collect()).unwrap();
        assert_eq!(optimum(&board).unwrap(), optimum(&mirrored).unwrap(), "{board:?}");
    }
}

#[test]
fn every_limit_leaves_a_true_bound_and_a_valid_plan() {
    let board = planted(&mut Random::new(4), Size { rows: 16, cols: 16 }, 20, 10);
    let fewest = optimum(&board).unwrap();
    let resources = Resources::isolated();
    let cramped = Resources::new(1, 1000, None, Arc::new(Silent));
    for (budget, stop) in [
        (Budget::counted(&resources, 0), Stop::Nodes),
        (Budget::counted(&resources, 1500), Stop::Nodes),
        (Budget::timed(&resources, Duration::ZERO), Stop::Time),
        (Budget::counted(&cramped, u64::MAX), Stop::Memory),
    ] {
        let (lower, upper) = stopped(&board, solve(&board, &budget), stop);
        assert!(0 < lower && lower <= fewest && fewest <= upper, "{lower} {fewest} {upper}");
    }
}

#[test]
fn the_plan_does_not_depend_on_the_kind_of_limit() {
    let board = planted(&mut Random::new(5), Size { rows: 14, cols: 14 }, 20, 0);
    let timed = solve(&board, &Budget::timed(&Resources::isolated(), Duration::from_secs(86_400)));
    assert_eq!(timed, solve_within(&board, u64::MAX));
}

#[test]
fn counting_gives_up_rather_than_guess() {
    let board = drawn(&["......"; 6]);
    assert_eq!(count_solutions(&board, 1000, &mut Meter::counted(u64::MAX)), Some(720));
    assert_eq!(count_solutions(&board, 1000, &mut Meter::counted(500)), None);
}
