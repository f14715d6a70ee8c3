//! Zone databases, which `solve` would not bother with on boards that brute force can check.

use super::super::super::basics::Motion;
use super::super::super::basics::tests::positions;
use super::super::super::stage::Stage;
use super::super::ExactStage;
use super::super::cell_set::CellSet;
use super::super::deadlocks::DeadlockTables;
use super::super::problem::Problem;
use super::super::search::Bidirectional;
use super::super::tree::Objective;
use super::super::zones::{ZoneBound, ZoneBuilder};
use super::{METRICS, SCALE, brute_force};
use crate::base::{MemoryPool, Meter, Random, Size};
use crate::games::sokoban::board::Terrain;
use crate::games::sokoban::settings::Metric;

/// Up to three zones, either scattered or in runs of cell numbers. The bound must hold for any partition.
fn random_zones(random: &mut Random, problem: &Problem) -> Vec<CellSet> {
    let (mut zones, stickiness) = (vec![CellSet::EMPTY; 1 + random.below(3)], 1 + random.below(8));
    let mut zone = 0;
    for cell in 0..problem.board.wall() {
        zone = if random.below(stickiness) == 0 { random.below(zones.len()) } else { zone };
        zones[zone].insert(cell);
    }
    zones
}

#[test]
fn adopting_any_zones_in_mid_search_keeps_the_optimum_and_true_bounds() {
    let (mut random, mut solvable) = (Random::new(11), 0);
    for round in 0..90 * SCALE.min(40) {
        let board = match round % 3 {
            0 => brute_force::pulled_board(&mut random, Size { rows: 4, cols: 5 }, 2 + round / 3 % 3),
            _ => brute_force::random_board(&mut random, 5, 4),
        };
        let board = if round % 5 == 0 { brute_force::with_variants(&mut random, &board) } else { board };
        let metric = METRICS[round % 2];
        let problem = Problem::new(&board, metric).filter(|it| it.solved_layouts.is_some());
        let Some(problem) = problem.filter(|it| !it.board.is_solved(&it.board.start.boxes)) else { continue };
        let truth = brute_force::optimum(&board, metric);
        let (pool, mut meter) = (MemoryPool::new(1 << 30), Meter::counted(u64::MAX));
        let deadlocks = DeadlockTables::new(&problem, &pool);
        let mut search = Bidirectional::new(&problem, Objective::Cheapest(metric), &pool);
        for _ in 0..2 {
            search.run(random.below(6) as u64, &deadlocks, &mut meter).unwrap();
            let zones = random_zones(&mut random, &problem);
            let bound = ZoneBound::new(&problem, metric, &zones, u64::MAX, &pool, &mut meter).unwrap();
            // Some adoptions are cut short, which must change nothing.
            let _ = search.adopt(bound, &mut Meter::counted([1, u64::MAX, u64::MAX][random.below(3)]));
            assert!(truth.is_none_or(|truth| search.lower_bound() <= truth), "{board:?} {metric:?} {zones:?}");
        }
        assert_eq!(search.run(u64::MAX, &deadlocks, &mut meter), Ok(true));
        let found = search.plan().map(|plan| brute_force::cost(&board, metric, &plan.steps));
        assert_eq!(found, truth, "{board:?} {metric:?}");
        solvable += usize::from(truth.is_some());
    }
    assert!(solvable >= 20, "only {solvable} boards with a plan");
}

#[test]
fn the_exact_stage_keeps_the_optimum_with_its_own_zones_forced_on() {
    // How often zones guided a search to a plan: in all, with spare goals, with fragile floor, and with weights.
    let (mut random, mut used) = (Random::new(12), [0; 4]);
    for round in 0..48 * SCALE.isqrt() {
        let board = brute_force::two_rooms(&mut random, 2);
        let board = if round % 4 > 0 { brute_force::with_variants(&mut random, &board) } else { board };
        let metric = METRICS[round / 4 % 2];
        let Some(problem) = Problem::new(&board, metric) else { continue };
        let (pool, mut meter) = (MemoryPool::new(1 << 30), Meter::counted(u64::MAX));
        let mut stage = ExactStage::new(&problem, metric, &pool);
        let zones = ZoneBuilder::new(&problem, metric, 0, &pool).build(&problem, u64::MAX, &mut meter).unwrap();
        // Weights count only under moves, and there no database is built.
        assert!(zones.is_none() || !problem.board.has_weights());
        let Some(zones) = zones else { continue };
        let sampled = (metric == Metric::Pushes && round % 3 == 0).then(|| positions(&board, &problem.board));
        for (boxes, player, pushes) in sampled.into_iter().flatten() {
            let ahead =
                zones.of(&problem.board, boxes.into_iter().collect(), player).map(|it| it[Motion::Pull as usize]);
            assert!(pushes.is_none_or(|pushes| ahead.is_some_and(|ahead| u64::from(ahead) <= pushes)), "{board:?}");
        }
        stage.search.as_mut().unwrap().adopt(zones, &mut meter).unwrap();
        stage.run(u64::MAX, &mut meter).unwrap();
        let truth = brute_force::optimum(&board, metric);
        assert_eq!(
            stage.best().map(|plan| brute_force::cost(&board, metric, &plan.steps)),
            truth,
            "{board:?} {metric:?}"
        );
        assert_eq!(stage.lower_bound(), truth.unwrap_or(u64::MAX), "{board:?} {metric:?}");
        let kinds =
            [true, board.spare_goals() > 0, board.terrain().contains(&Terrain::Fragile), board.weights().is_some()];
        used.iter_mut().zip(kinds).for_each(|(count, is_one)| *count += usize::from(is_one && truth.is_some()));
    }
    assert!(used.iter().all(|&count| count >= 2 * SCALE.isqrt()), "{used:?}");
}

/// The bound on the whole level before and after the builder's first attempt, and the optimum.
fn bounds_and_optimum(rows: &[&str]) -> [u64; 3] {
    let board = brute_force::board(rows);
    let problem = Problem::new(&board, Metric::Moves).unwrap();
    let (pool, mut meter) = (MemoryPool::new(1 << 30), Meter::counted(u64::MAX));
    let mut search = Bidirectional::new(&problem, Objective::Cheapest(Metric::Moves), &pool);
    let before = search.lower_bound();
    let mut builder = ZoneBuilder::new(&problem, Metric::Moves, before, &pool);
    assert!(builder.build(&problem, 1000, &mut meter).unwrap().is_none(), "a short search pays for no database");
    if let Some(zones) = builder.build(&problem, u64::MAX, &mut meter).unwrap() {
        search.adopt(zones, &mut meter).unwrap();
    }
    [before, search.lower_bound(), brute_force::optimum(&board, Metric::Moves).unwrap()]
}

#[test]
fn two_rooms_are_cut_at_their_door_and_bound_the_walks() {
    let [before, after, optimum] = bounds_and_optimum(&[
        "     ###    ", //
        " $ $ ### .  ",
        "  #   @   . ",
        " $   ###  . ",
        "     ###    ",
    ]);
    assert!(after <= optimum && 4 * (optimum - after) < optimum - before, "{before} {after} {optimum}");
}

#[test]
fn an_open_room_is_not_cut() {
    let [before, after, _] = bounds_and_optimum(&["      ", " $ $  ", "   @  ", " .  . ", "      "]);
    assert_eq!(after, before);
}
