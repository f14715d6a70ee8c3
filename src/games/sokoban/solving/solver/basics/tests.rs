//! Bitboards, moves, matchings and the shared pruning rules against brute force.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};

use super::super::tests::{SCALE, brute_force};
use super::*;
use crate::base::{Random, Size};
use crate::games::sokoban::board::Board;
use crate::games::sokoban::settings::Metric;

/// Every position of `level` that has its boxes on live cells of `board`, with its fewest pushes if it can be finished.
pub(crate) fn positions(level: &Board, board: &ReducedBoard) -> Vec<(Vec<Cell>, Cell, Option<u64>)> {
    let squares = board.places.iter().map(|&(row, col)| level.size().cell(row.into(), col.into()));
    let numbers: HashMap<usize, Cell> = squares.zip(0..).collect();
    let number = |((boxes, player), pushes): (brute_force::State, Option<u64>)| {
        let mut boxes: Vec<_> = boxes.iter().filter_map(|(square, _)| numbers.get(square).copied()).collect();
        boxes.sort_unstable();
        let is_live = boxes.iter().all(|&cell| board.is_live(cell));
        assert!(is_live || pushes.is_none(), "a plan uses a dead cell of {level:?}");
        is_live.then(|| (boxes, numbers[&player], pushes))
    };
    brute_force::positions(level).into_iter().filter_map(number).collect()
}

fn small_levels(seed: u64, count: usize) -> impl Iterator<Item = (Board, ReducedBoard)> {
    let mut random = Random::new(seed);
    (0..count).filter_map(move |round| {
        let level = brute_force::pulled_board(&mut random, Size { rows: 4, cols: 5 }, 3 + round % 2);
        let level = if round % 3 == 0 { brute_force::with_variants(&mut random, &level) } else { level };
        ReducedBoard::new(&level, Metric::Pushes).map(|board| (level, board))
    })
}

/// A small level on bitboards, with every position that can be reached and its fewest pushes.
pub(crate) struct Sample {
    pub(crate) floor: Floor<5>,
    pub(crate) positions: Vec<(Cells<5>, Cell, Option<u64>)>,
}

pub(crate) fn samples(seed: u64, count: usize) -> impl Iterator<Item = Sample> {
    small_levels(seed, count).filter_map(|(level, board)| {
        let (outline, positions) = (Outline::of(&board), positions(&level, &board));
        let Some(floor) = Floor::<5>::new(&board, outline.clone()) else {
            assert!(positions.iter().all(|it| it.2.is_none()), "{level:?} has a plan");
            return None;
        };
        let place = |(boxes, player, pushes): (Vec<Cell>, Cell, Option<u64>)| {
            let boxes: Cells<5> = boxes.iter().map(|&cell| outline.places[cell]).collect();
            let is_kept = floor.cells.has(outline.places[player]) && (boxes & floor.cells).len() == floor.boxes.len();
            assert!(is_kept, "{level:?} leaves its floor");
            (boxes & floor.cells, outline.places[player], pushes)
        };
        Some(Sample { positions: positions.into_iter().map(place).collect(), floor })
    })
}

fn check_bitboards<const N: usize>(random: &mut Random) {
    for _ in 0..6 * SCALE {
        let (stride, density) = (2 + random.below(62), 4 + random.below(6));
        // As on a floor, the first column is wall.
        let plain: BTreeSet<Cell> =
            (0..64 * N).filter(|cell| cell % stride != 0 && random.below(10) < density).collect();
        let cells: Cells<N> = plain.iter().copied().collect();
        assert!(cells.iter().eq(plain.iter().copied()));
        assert_eq!((cells.len(), cells.first()), (plain.len(), plain.first().copied()));
        let offsets = [1, -1, stride as isize, -(stride as isize)];
        for offset in offsets {
            let shifted = plain.iter().filter_map(|cell| cell.checked_add_signed(offset));
            assert!(cells.shifted(offset).iter().eq(shifted.filter(|&cell| cell < 64 * N)));
        }
        let seed = random.below(64 * N);
        assert_eq!((cells.has(seed), cells.rank(seed)), (plain.contains(&seed), plain.range(..seed).count()));
        assert!(cells.with(seed).has(seed) && !cells.without(seed).has(seed));
        let (mut reached, mut stack) = (BTreeSet::new(), vec![seed]);
        while let Some(cell) = stack.pop() {
            if plain.contains(&cell) && reached.insert(cell) {
                stack.extend(offsets.iter().filter_map(|&offset| cell.checked_add_signed(offset)));
            }
        }
        assert!(cells.component(seed, stride).iter().eq(reached), "{N} words, rows of {stride}");
    }
}

#[test]
fn every_width_of_bitboard_agrees_with_a_plain_set() {
    let random = &mut Random::new(20);
    check_bitboards::<2>(random);
    check_bitboards::<5>(random);
    check_bitboards::<9>(random);
    check_bitboards::<20>(random);
    check_bitboards::<64>(random);
}

/// The least total over all ways to give each row from `row` on a column that is not `taken`.
fn cheapest_by_enumeration(costs: &[Vec<Option<i16>>], taken: u32) -> Option<i16> {
    let Some((row, rest)) = costs.split_first() else { return Some(0) };
    let free = (0..row.len()).filter(|column| taken >> column & 1 == 0);
    free.filter_map(|column| Some(row[column]? + cheapest_by_enumeration(rest, taken | 1 << column)?)).min()
}

#[test]
fn the_matching_is_the_cheapest_in_both_types_of_cost() {
    let mut random = Random::new(26);
    for _ in 0..200 * SCALE {
        let boxes = 1 + random.below(5);
        let counts = (boxes, boxes + random.below(3));
        let mut cost = || (random.below(4) > 0).then(|| random.below(9) as i16 * 100);
        let costs: Vec<Vec<_>> = (0..boxes).map(|_| (0..counts.1).map(|_| cost()).collect()).collect();
        let truth = cheapest_by_enumeration(&costs, 0);
        assert_eq!(assign::<i16, 8>(counts, |row, column| costs[row][column]).map(|it| it.0), truth, "{costs:?}");
        let heavy = assign::<i64, 256>(counts, |row, column| Some(i64::from(costs[row][column]?) << 32));
        assert_eq!(heavy.map(|it| it.0), truth.map(|cost| i64::from(cost) << 32), "{costs:?}");
    }
}

#[test]
fn the_freeze_test_of_the_reduced_board_refuses_no_push_of_a_plan() {
    let mut refused = 0;
    for (level, board) in small_levels(27, 10 * SCALE) {
        let (positions, mut floor) = (positions(&level, &board), Reachability::new(&board));
        let alive: BTreeSet<_> = positions.iter().filter(|it| it.2.is_some()).map(|it| &it.0).collect();
        for &boxes in &alive {
            floor.place(boxes);
            for (index, &from) in boxes.iter().enumerate() {
                for push in board.shifts(from, Motion::Push) {
                    let mut after = Layout { cells: boxes.clone(), weights: Vec::new() };
                    after.move_box(index, push.to);
                    let is_frozen = floor.allows(push) && floor.freezes(&board, push);
                    assert!(!is_frozen || !alive.contains(&after.cells), "{level:?} {after:?}");
                    refused += usize::from(is_frozen);
                }
            }
        }
    }
    assert!(refused > 10, "{refused}");
}

#[test]
fn only_legal_pushes_that_solve_the_level_make_a_plan() {
    let board = ReducedBoard::new(&brute_force::board(&["@$ $ ..", "       "]), Metric::Moves).unwrap();
    let cell = |col: u8| board.places.iter().position(|&place| place == (0, col)).unwrap();
    let moves = |columns: &[u8]| {
        let pushes = columns.iter().map(|&col| (cell(col), cell((col + 1) % 7)));
        Solution::walked(&board, board.start.clone(), pushes).map(|plan| plan.cost(Metric::Moves))
    };
    assert_eq!(moves(&[3, 4, 5, 1, 2, 3, 4]), Some(18));
    assert_eq!(moves(&[3, 4, 5, 1, 2, 3, 4, 6]), Some(18), "what follows the solution is dropped");
    for wrong in [&[3, 4, 5, 1, 2, 3][..], &[1, 2, 3, 4, 5, 3, 4], &[2, 3, 4, 5, 1, 2, 3, 4]] {
        assert_eq!(moves(wrong), None, "{wrong:?}");
    }
}

#[test]
fn a_pi_corral_keeps_a_plan_with_the_fewest_pushes() {
    let mut pruned = 0;
    for Sample { floor, positions } in samples(24, 12 * SCALE) {
        let mut fewest = HashMap::new();
        for &(boxes, player, pushes) in &positions {
            let known = fewest.entry((boxes.iter().collect::<Vec<_>>(), player)).or_insert(pushes);
            *known = pushes.or(*known);
        }
        for &(boxes, player, pushes) in &positions {
            let Some(left) = pushes.and_then(|pushes| pushes.checked_sub(1)) else { continue };
            let region = floor.region(player, floor.cells - boxes);
            let corrals: Vec<_> = floor.regions(floor.cells - boxes - region).collect();
            let ends = (floor.goals, if floor.has_spare_goals() { Cells::EMPTY } else { floor.goals - boxes });
            let Some(forced) = pi_corral(&floor, (boxes, region, &corrals), &[floor.firm; 4], ends) else { continue };
            let is_best = |from: Cell, side| {
                let after = boxes.without(from).with(floor.step(from, side)).iter().collect();
                region.has(floor.step(from, opposite(side))) && fewest.get(&(after, from)) == Some(&Some(left))
            };
            assert!(forced.iter().any(|from| SIDES.into_iter().any(|side| is_best(from, side))), "{boxes:?} {player}");
            pruned += 1;
        }
    }
    assert!(pruned > 50, "{pruned}");
}

#[test]
fn macro_moves_find_every_place_of_a_box_and_count_the_regions() {
    for Sample { floor, positions } in samples(25, 8 * SCALE) {
        let mut moves = MacroMoves::new(&floor);
        for (&(boxes, player, _), motion) in
            positions.iter().step_by(37).zip([Motion::Push, Motion::Pull].iter().cycle())
        {
            moves.place(&floor, boxes);
            let region = floor.region(player, floor.cells - boxes);
            for from in (boxes & floor.around(region)).iter() {
                let free = (floor.cells - boxes).with(from);
                let (mut truth, mut queue) = (BTreeMap::new(), VecDeque::from([(from, player, 0)]));
                while let Some((cell, player, pushes)) = queue.pop_front() {
                    let region = floor.region(player, free.without(cell));
                    let sides = SIDES.map(|side| u8::from(region.has(floor.step(cell, side))) << side).sum::<u8>();
                    if truth.contains_key(&(cell, sides)) {
                        continue;
                    }
                    let added = floor.regions(free.without(cell)).count() as i8 - floor.regions(free).count() as i8;
                    truth.insert((cell, sides), (pushes, added));
                    for side in SIDES.filter(|&side| floor.movable(*motion, side, region, floor.firm & free).has(cell))
                    {
                        let to = floor.step(cell, side);
                        queue.push_back((to, floor.step(to, motion.player_side(side)), pushes + 1));
                    }
                }
                let found = moves.of_box(&floor, *motion, from, &region, &floor.firm_sides).iter();
                let found = found.map(|it| ((Cell::from(it.cell), it.sides), (it.pushes, it.obstruction.regions)));
                assert_eq!(found.collect::<BTreeMap<_, _>>(), truth);
            }
        }
    }
}
