//! Weights, spare goals and fragile floor.

use super::super::deadlocks::DeadlockTables;
use super::super::problem::Problem;
use super::super::search::Bidirectional;
use super::super::tree::Objective;
use super::{METRICS, SCALE, brute_force, check_against_brute_force, optima, optimum};
use crate::base::{MemoryPool, Meter, Random, Size};
use crate::games::sokoban::settings::Metric;

#[test]
fn optima_and_bounds_match_dijkstra_over_the_simulator() {
    let mut random = Random::new(5);
    let mut solvable = 0;
    for round in 0..120 * SCALE {
        let board = match round % 2 {
            0 => brute_force::pulled_board(&mut random, Size { rows: 4, cols: 5 }, 2 + round / 2 % 3),
            _ => brute_force::random_board(&mut random, 5, 3),
        };
        let board = brute_force::with_variants(&mut random, &board);
        solvable += usize::from(check_against_brute_force(&board, METRICS[round % 5 / 4], &mut random));
    }
    assert!(solvable >= 50, "only {solvable} boards had a solution");
}

#[test]
fn the_forward_tree_alone_finds_the_same_optimum() {
    let mut random = Random::new(6);
    for round in 0..40 * SCALE {
        let board = brute_force::pulled_board(&mut random, Size { rows: 4, cols: 5 }, 2 + round % 2);
        let (board, metric) = (brute_force::with_variants(&mut random, &board), METRICS[round % 5 / 4]);
        let found = Problem::new(&board, metric).and_then(|mut problem| {
            problem.solved_layouts = None;
            let pool = MemoryPool::new(1 << 30);
            let mut search = Bidirectional::new(&problem, Objective::Cheapest(metric), &pool);
            search.run(u64::MAX, &DeadlockTables::new(&problem, &pool), &mut Meter::counted(u64::MAX)).unwrap();
            search.plan().map(|plan| brute_force::cost(&board, metric, &plan.steps))
        });
        assert_eq!(found, brute_force::optimum(&board, metric), "{board:?} {metric:?}");
    }
}

#[test]
fn mirror_images_differ_when_their_weights_do() {
    // The near goal takes one push from either side, and the heavy box should have it.
    let board = brute_force::board(&["       ", "  $.$  ", "   @   ", "   .   ", "       "]);
    for weights in [[50, 1], [1, 50]] {
        let board = board.clone().with_weights(Some(weights.to_vec())).unwrap();
        let cost = optimum(&board, Metric::Moves);
        assert_eq!(cost, brute_force::optimum(&board, Metric::Moves));
        assert!(cost.is_some_and(|cost| cost < 100), "{cost:?}");
    }
}

#[test]
fn many_different_weights_are_searched_forward() {
    for boxes in [9, 70] {
        let rows = [format!("@{}", " ".repeat(2 * boxes)), "#$".repeat(boxes) + "#", "#.".repeat(boxes) + "#"];
        let weights: Vec<u16> = (0..boxes as u16).map(|index| 900 * index).collect();
        let total: u64 = weights.iter().copied().map(u64::from).sum();
        let board = brute_force::board(&rows).with_weights(Some(weights)).unwrap();
        let problem = Problem::new(&board, Metric::Moves).unwrap();
        assert!(problem.solved_layouts.is_none());
        let search = Bidirectional::new(&problem, Objective::Cheapest(Metric::Moves), &MemoryPool::new(0));
        assert!((total * 9 / 10..=total + boxes as u64).contains(&search.lower_bound()));
        if boxes == 9 {
            assert_eq!(optimum(&board, Metric::Moves), Some(total + 4 * 9 - 2));
        }
    }
}

#[test]
fn spare_goals_may_be_out_of_reach_and_break_parity() {
    assert_eq!(optima(&["@$ .#."]), [Some(2); 2]);
    assert_eq!(optima(&[".@$ ."]), [Some(2); 2]);
    assert_eq!(optima(&["@$.."]), [Some(1); 2]);
    assert_eq!(optima(&["@*."]), [Some(0); 2]);
    assert_eq!(optima(&["@$$ .#.."]), [None; 2]);
}

#[test]
fn fragile_floor_bears_the_player_and_no_box() {
    assert_eq!(optima(&["@$~."]), [None; 2]);
    assert_eq!(optima(&["@~$ ."]), [Some(3), Some(2)]);
    assert_eq!(optima(&["     ", "@$~. ", "     ", "     "])[1], Some(4));
}
