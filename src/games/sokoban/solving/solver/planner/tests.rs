//! The planner on every width of bitboard, and its deadlock rules against brute force.

use std::collections::BTreeMap;

use super::super::basics::tests::{Sample, samples};
use super::super::basics::{MacroMoves, Motion, ReducedBoard, SIDES, Solution, Work};
use super::super::portfolio::{Role, bitboard_stage};
use super::super::tests::{METRICS, SCALE, brute_force};
use super::deadlocks::Deadlocks;
use super::patterns::Patterns;
use super::problem::{Position, Problem};
use crate::base::{Direction, MemoryPool, Meter, Random, Size};
use crate::games::sokoban::board::Board;
use crate::games::sokoban::settings::Metric;

/// The cost of the planner's plan, once `is_enough` accepts it or the planner has no more to try.
fn planned_cost(level: &Board, metric: Metric, is_enough: impl Fn(u64) -> bool) -> Option<u64> {
    let board = ReducedBoard::new(level, metric)?;
    let mut planner = bitboard_stage(Role::Planner, &board, metric, &MemoryPool::new(1 << 30))?;
    let mut meter = Meter::counted(3_000_000);
    while !planner.is_finished() && !planner.best().is_some_and(|plan| is_enough(plan.cost(metric))) {
        planner.run(200, &mut meter).ok()?;
    }
    let plan = planner.best()?;
    assert_eq!(brute_force::cost(level, metric, &plan.steps), plan.cost(metric), "{level:?}");
    Some(plan.cost(metric))
}

#[test]
fn every_width_of_bitboard_plans_on_wide_and_tall_boards() {
    let mut random = Random::new(21);
    for (rows, cols) in [(8, 9), (16, 16), (17, 18), (22, 22), (24, 25), (33, 34), (6, 200), (40, 41), (61, 62)] {
        for round in 0..2 * SCALE.isqrt() {
            let size = if round % 2 == 0 { Size { rows, cols } } else { Size { rows: cols, cols: rows } };
            let board = brute_force::padded_board(&mut random, size);
            let is_solved = brute_force::is_solved(&board, &brute_force::start(&board));
            assert!(is_solved || planned_cost(&board, METRICS[round % 2], |_| true).is_some(), "{board:?}");
        }
    }
    assert_eq!(
        planned_cost(&brute_force::padded_board(&mut random, Size { rows: 64, cols: 64 }), Metric::Moves, |_| true),
        None
    );
}

#[test]
fn shortening_reaches_the_optimum_of_two_boxes_in_every_metric() {
    let (mut random, mut solvable) = (Random::new(22), 0);
    for round in 0..30 * SCALE {
        let board = brute_force::pulled_board(&mut random, Size { rows: 4, cols: 4 }, 2);
        let board = if round % 3 > 0 { brute_force::with_variants(&mut random, &board) } else { board };
        let metric = METRICS[round % 2];
        let Some(optimum) = brute_force::optimum(&board, metric).filter(|&cost| cost > 0) else { continue };
        assert_eq!(planned_cost(&board, metric, |cost| cost <= optimum), Some(optimum), "{board:?} {metric:?}");
        solvable += 1;
    }
    assert!(solvable >= 10, "{solvable}");
}

#[test]
fn no_deadlock_rule_refuses_a_position_of_a_plan() {
    let mut refusals = BTreeMap::<_, usize>::new();
    for Sample { floor, positions } in samples(23, 12 * SCALE) {
        for motion in [Motion::Push, Motion::Pull] {
            let problem = Problem::new(&floor, motion, &mut MacroMoves::new(&floor));
            let (mut deadlocks, work, targets) = (Deadlocks::new(), &mut Work::default(), problem.targets);
            let (mut moves, mut patterns) = (MacroMoves::new(&floor), Patterns::default());
            for &(boxes, player, _) in positions.iter().step_by(7) {
                if !patterns.is_dead(boxes, player, work) {
                    patterns.learn(&floor, (&problem, &mut moves), (boxes, player), 500, work);
                }
            }
            for &(boxes, player, pushes) in &positions {
                let position = Position { boxes, targets, player };
                let region = position.region(&floor);
                let corrals: Vec<_> = floor.regions(floor.cells - boxes - region).collect();
                let is_cut_off = |cell| {
                    let is_wrong =
                        |side| region.has(floor.step(cell, side)) && problem.live_sides[cell] >> side & 1 == 0;
                    !targets.has(cell) && SIDES.into_iter().any(is_wrong)
                };
                let rules = [
                    ("dead side", !boxes.is_within(problem.live) || boxes.iter().any(is_cut_off)),
                    ("frozen", boxes.iter().any(|cell| floor.freezes(motion, &boxes, cell, &problem.live, &targets))),
                    ("stuck", !floor.stuck(motion, boxes, player, floor.cells, problem.live).0.is_within(targets)),
                    ("corral", deadlocks.has_dead_subset(&floor, &problem, &position, (region, &corrals), work)),
                    ("learned", patterns.is_dead(boxes, player, work)),
                    ("all", deadlocks.is_dead(&floor, &problem, &position, (region, &corrals), work)),
                ];
                for (rule, is_dead) in rules {
                    assert!(!is_dead || pushes.is_none(), "{rule} {motion:?} {:?} {position:?}", floor.cells);
                    *refusals.entry(rule).or_default() += usize::from(is_dead);
                }
            }
        }
    }
    assert!(refusals.values().all(|&count| count > 20), "{refusals:?}");
}

#[test]
fn an_offered_plan_is_shortened() {
    let board = ReducedBoard::new(&brute_force::board(&["     ", "@$ . ", "     ", "     "]), Metric::Pushes).unwrap();
    let mut planner = bitboard_stage(Role::Planner, &board, Metric::Pushes, &MemoryPool::new(1 << 30)).unwrap();
    let steps: Vec<_> = "urdldrrdru".bytes().filter_map(Direction::from_letter).collect();
    planner.offer(&Solution::replayed(&board, &steps).unwrap());
    assert_eq!(planner.best().map(|plan| plan.cost(Metric::Pushes)), Some(4));
    planner.run(10_000, &mut Meter::counted(u64::MAX)).unwrap();
    assert_eq!(planner.best().map(|plan| plan.cost(Metric::Pushes)), Some(2));
}

/// Each attempt ends at once here, and their budgets must not grow until they overflow.
#[test]
fn a_level_without_a_plan_can_be_tried_for_any_time() {
    let board = ReducedBoard::new(&brute_force::board(&["@$ $ .."]), Metric::Pushes).unwrap();
    let mut planner = bitboard_stage(Role::Planner, &board, Metric::Pushes, &MemoryPool::new(1 << 30)).unwrap();
    planner.run(50_000, &mut Meter::counted(u64::MAX)).unwrap();
    assert!(planner.best().is_none());
}
