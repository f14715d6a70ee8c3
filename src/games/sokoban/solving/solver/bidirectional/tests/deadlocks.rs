//! Deadlock tables and potentials, which `solve` would not bother with on boards that brute force can check.

use super::super::super::basics::Motion;
use super::super::deadlocks::DeadlockTables;
use super::super::problem::Problem;
use super::super::search::Bidirectional;
use super::super::tree::Objective;
use super::{METRICS, SCALE, brute_force};
use crate::base::{Direction, MemoryPool, Meter, Random, Size};
use crate::games::sokoban::board::Board;
use crate::games::sokoban::settings::Metric;

fn all_tables(problem: &Problem) -> DeadlockTables {
    let mut deadlocks = DeadlockTables::new(problem, &MemoryPool::new(1 << 30));
    deadlocks.extend(problem, u64::MAX, &mut Meter::counted(u64::MAX)).unwrap();
    deadlocks
}

/// The optimum from a search that builds every table after `nodes`.
fn optimum_with_tables_after(board: &Board, metric: Metric, nodes: u64) -> Option<u64> {
    let problem = Problem::new(board, metric)?;
    if problem.board.is_solved(&problem.board.start.boxes) {
        return Some(0);
    }
    let (pool, mut meter) = (MemoryPool::new(1 << 30), Meter::counted(u64::MAX));
    let mut search = Bidirectional::new(&problem, Objective::Cheapest(metric), &pool);
    search.run(nodes, &DeadlockTables::new(&problem, &pool), &mut meter).unwrap();
    let deadlocks = all_tables(&problem);
    search.prune(&deadlocks, &mut meter).unwrap();
    assert_eq!(search.run(u64::MAX, &deadlocks, &mut meter), Ok(true));
    let cost = brute_force::cost(board, metric, &search.plan()?.steps);
    assert_eq!(cost, search.lower_bound());
    Some(cost)
}

#[test]
fn building_tables_in_mid_search_keeps_the_optimum() {
    let mut random = Random::new(3);
    for round in 0..24 * SCALE {
        let board = match round % 3 {
            0 => brute_force::random_board(&mut random, 5, 5),
            extra => brute_force::pulled_board(&mut random, Size { rows: 4, cols: 5 }, 3 + extra),
        };
        let board = if round % 4 > 1 { brute_force::with_variants(&mut random, &board) } else { board };
        let metric = METRICS[round % 2];
        let truth = brute_force::optimum(&board, metric);
        let found = optimum_with_tables_after(&board, metric, random.below(12) as u64);
        assert_eq!(found, truth, "{board:?} {metric:?}");
    }
}

/// Whether the position after `steps` is known to be dead.
fn is_ruled_out(rows: &[&str], steps: &str) -> bool {
    let problem = Problem::new(&brute_force::board(rows), Metric::Moves).unwrap();
    let mut at = problem.board.start.clone();
    for letter in steps.bytes() {
        at.play(&problem.board, Direction::from_letter(letter).unwrap());
    }
    let mut key = vec![0; problem.keys.words];
    problem.keys.pack(&at.boxes, &problem.board.symmetries[0], &mut key);
    all_tables(&problem).rules_out(&problem.board, Motion::Push, &key, at.player)
}

#[test]
fn a_filled_goal_may_not_shut_off_an_empty_one() {
    let rows = ["###      ", "... $@$  ", "###   $  ", "###      "];
    assert!(!is_ruled_out(&rows, "llll"));
    // The first box stops one short of the end, and the second closes in on it.
    assert!(is_ruled_out(&rows, "lllrrurrrdllll"));
}

#[test]
fn two_boxes_in_one_corridor_are_a_deadlock() {
    let rows = ["    ####      ", "@$       .. * ", "  $ ####    * ", "    ####      "];
    assert!(!is_ruled_out(&rows, "rrrrr"));
    assert!(is_ruled_out(&rows, "rrrrrllllddrulurr"));
}

#[test]
fn a_potential_counts_the_walks_back() {
    let board = brute_force::board(&["#######    ", "..@     $$ ", "#######    "]);
    let [moves, pushes] = METRICS.map(|metric| {
        let problem = Problem::new(&board, metric).unwrap();
        Bidirectional::new(&problem, Objective::Cheapest(metric), &MemoryPool::new(0)).lower_bound()
    });
    assert_eq!(pushes, 16);
    assert!(moves >= 28, "{moves}");
}
