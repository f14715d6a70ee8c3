//! The exact stage's parts against brute force.

mod deadlocks;
mod oracle;
mod variants;
mod zones;

use super::super::tests::{METRICS, SCALE, brute_force, check_against_brute_force, optima, optimum};
use super::{Problem, greedy};
use crate::base::{Meter, Random, Size};
use crate::games::sokoban::settings::Metric;

#[test]
fn the_greedy_planner_gives_legal_plans() {
    let mut random = Random::new(4);
    let mut found = 0;
    for round in 0..200 * SCALE {
        let board = match round % 2 {
            0 => brute_force::random_board(&mut random, 7, 4),
            _ => brute_force::pulled_board(&mut random, Size { rows: 9, cols: 9 }, 1 + round % 7),
        };
        let board = if round % 3 == 0 { brute_force::with_variants(&mut random, &board) } else { board };
        let Some(problem) = Problem::new(&board, Metric::Pushes) else { continue };
        if let Some(plan) = greedy::plan(&problem.board, &mut Meter::counted(u64::MAX)).unwrap() {
            assert_eq!(brute_force::cost(&board, Metric::Pushes, &plan.steps), plan.cost(Metric::Pushes));
            found += 1;
        }
    }
    assert!(found >= 50, "only {found} plans");
}
