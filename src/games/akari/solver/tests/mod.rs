mod oracle;

use super::{Board, count_solutions, guide, solve};
use crate::puzzle::{Effort, Step};
use crate::search::{Budget, Machine, Meter, Outcome, Random};
use oracle::{all_solutions, drawn, is_solution, small};

fn solve_within(board: &Board, nodes: u64) -> Outcome<usize> {
    solve(board, &Budget::counted(&Machine::isolated(), nodes))
}

fn optimum(board: &Board) -> Option<u64> {
    match solve_within(board, u64::MAX) {
        Outcome::Optimal { cost, plan } => {
            assert!(is_solution(board, &plan) && plan.len() as u64 == cost, "{board:?}");
            Some(cost)
        }
        Outcome::Unsolvable => None,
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
    for _ in 0..300 {
        let board = small(&mut random, 5);
        let all = all_solutions(&board);
        assert_eq!(optimum(&board), all.iter().map(|bulbs| bulbs.len() as u64).min(), "{board:?}");
        for cap in [0, 1, 2, 7, u64::MAX] {
            let counted = count_solutions(&board, cap, &mut Meter::counted(u64::MAX));
            assert_eq!(counted, Some(cap.min(all.len() as u64)), "{board:?}");
        }
    }
}

#[test]
fn the_guide_matches_brute_force() {
    let mut random = Random::new(2);
    for round in 0..150 {
        let board = small(&mut random, 5);
        let size = board.size();
        let all = all_solutions(&board);
        let fewest = all.iter().map(Vec::len).min();
        let optimal: Vec<_> = all.iter().filter(|bulbs| Some(bulbs.len()) == fewest).collect();
        let known = fewest.filter(|_| round % 2 == 0).map(|cost| cost as u64);
        let guide = guide(&board, known, Effort::Quick);
        for cap in [3, 10_000] {
            assert_eq!(guide.count_optimal(cap), Some(cap.min(optimal.len() as u64)), "{board:?}");
        }
        let cells = |steps: Vec<Step>| -> Vec<usize> {
            steps.iter().map(|step| step.marked_cell(size).unwrap()).collect()
        };
        for _ in 0..4 {
            let placed = oracle::legal_bulbs(&mut random, &board);
            let steps: Vec<Step> = placed.iter().map(|&cell| Step::mark(size, cell)).collect();
            let shared =
                |bulbs: &[usize]| placed.iter().filter(|cell| bulbs.contains(cell)).count();
            let finishes = all.iter().filter(|bulbs| shared(bulbs) == placed.len());
            let cheapest = finishes.map(Vec::len).min();
            let case = format!("{placed:?} on {board:?}");
            assert_eq!(guide.can_finish(&steps), Some(cheapest.is_some()), "{case}");
            let on_course = cheapest.is_some() && cheapest == fewest;
            assert_eq!(guide.on_optimal_course(&steps), Some(on_course), "{case}");

            let finished = guide.cheapest_finish(&steps).map(|rest| {
                let mut whole = [placed.clone(), cells(rest)].concat();
                whole.sort_unstable();
                assert!(all.contains(&whole), "{case}");
                whole.len()
            });
            assert_eq!(finished, cheapest, "{case}");

            let nearest = guide.nearest_optimal(&steps).map(cells);
            assert!(nearest.iter().all(|bulbs| optimal.contains(&bulbs)), "{case}");
            let most = optimal.iter().map(|bulbs| shared(bulbs)).max();
            assert_eq!(nearest.map(|bulbs| shared(&bulbs)), most, "{case}");
        }
    }
}
