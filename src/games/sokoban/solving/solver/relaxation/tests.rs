//! The relaxations and the search within them, which `solve` would not start on boards that brute force can check.

use super::super::basics::{Cells, Floor, Outline};
use super::super::bidirectional::{ExactStage, Problem};
use super::super::portfolio::{Role, bitboard_stage};
use super::super::stage::Stage;
use super::super::tests::{SCALE, brute_force};
use super::Bound;
use super::reduced_costs::ReducedCosts;
use crate::base::{MemoryPool, Meter, Random, Size};
use crate::games::sokoban::board::Board;
use crate::games::sokoban::settings::Metric;

fn unsolved(board: &Board) -> Option<Problem> {
    Problem::new(board, Metric::Pushes).filter(|it| !it.board.is_solved(&it.board.start.boxes))
}

/// The fewest pushes by the bidirectional search alone.
fn optimum(board: &Board) -> Option<u64> {
    let (problem, pool) = (unsolved(board)?, MemoryPool::new(1 << 30));
    let mut stage = ExactStage::new(&problem, Metric::Pushes, &pool);
    stage.run(u64::MAX, &mut Meter::counted(u64::MAX)).unwrap();
    stage.best().map(|plan| brute_force::cost(board, Metric::Pushes, &plan.steps))
}

/// The bound at the start and at the end of a search in short turns, and the cost of its plan.
fn search(board: &Board) -> Option<(u64, u64, Option<u64>)> {
    let problem = unsolved(board)?;
    let mut search = bitboard_stage(Role::Pushes, &problem.board, Metric::Pushes, &MemoryPool::new(1 << 30))?;
    let (first, mut meter) = (search.lower_bound(), Meter::counted(u64::MAX));
    while !search.is_finished() && meter.spent() < 2000 {
        search.run(100, &mut meter).unwrap();
    }
    let cost = search.best().map(|plan| brute_force::cost(board, Metric::Pushes, &plan.steps));
    Some((first, search.lower_bound(), cost))
}

/// How many bounds rose above the matching, and how many plans met them.
fn check(boards: impl Iterator<Item = Board>, truth: impl Fn(&Board) -> Option<u64>) -> (usize, usize) {
    let (mut raised, mut proved) = (0, 0);
    for board in boards {
        let Some((first, bound, cost)) = search(&board) else { continue };
        assert!(truth(&board).is_none_or(|truth| bound <= truth), "{bound} for {board:?}");
        raised += usize::from(bound > first);
        proved += usize::from(cost == Some(bound));
    }
    (raised, proved)
}

#[test]
fn no_bound_exceeds_brute_force() {
    let mut random = Random::new(7);
    let boards = (0..75 * SCALE).map(|round| match round % 3 {
        0 => brute_force::random_board(&mut random, 5, 3),
        1 => brute_force::pulled_board(&mut random, Size { rows: 4, cols: 5 }, 2 + round % 4),
        _ => {
            let board = brute_force::pulled_board(&mut random, Size { rows: 5, cols: 5 }, 3);
            brute_force::with_variants(&mut random, &board)
        }
    });
    let (_, proved) = check(boards, |board| brute_force::optimum(board, Metric::Pushes));
    assert!(proved >= 25, "only {proved} were proved");
}

/// Corrals and penalties need tighter and larger boards than brute force has time for.
#[test]
fn no_bound_exceeds_the_bidirectional_search_on_boards_with_a_goal_room() {
    let mut random = Random::new(8);
    let boards = (0..80 * SCALE.min(40)).map(|round| {
        let mut cells: Vec<u8> = (0..30).map(|_| if random.below(12) == 0 { b'#' } else { b' ' }).collect();
        let boxes = 3 + round % 2;
        let mut inner = [7, 8, 9, 10, 13, 14, 15, 16, 19, 20, 21, 22];
        random.shuffle(&mut inner);
        inner[..boxes].iter().for_each(|&cell| cells[cell] = b'$');
        cells[inner[boxes]] = b'@';
        let goals = format!("{:<4}", ".".repeat(boxes - 1));
        let room = ["#    ", "#.   ", &format!(" {goals}"), "#    ", "#####"];
        let rows: Vec<_> = cells.chunks(6).zip(room).map(|(row, room)| String::from_utf8_lossy(row) + room).collect();
        brute_force::board(&rows)
    });
    let (raised, proved) = check(boards, optimum);
    assert!(raised >= 5 && proved >= 5, "{raised} bounds were raised and {proved} met");
}

#[test]
fn the_two_parts_of_any_split_add_up_to_at_most_the_excess() {
    // How often the first part had excess, the last part, and both.
    let (mut random, mut positive) = (Random::new(10), [0; 3]);
    for round in 0..150 * SCALE {
        let board = match round % 3 {
            0 => brute_force::pulled_board(&mut random, Size { rows: 6, cols: 6 }, 5),
            more => brute_force::two_rooms(&mut random, 2 + more),
        };
        let Some((problem, truth)) = unsolved(&board).zip(optimum(&board)) else { continue };
        let floor = Floor::<5>::new(&problem.board, Outline::of(&problem.board)).unwrap();
        let (forward, base) = ReducedCosts::forward(&floor).unwrap();
        let [_, backward] = forward.split(&floor, [floor.firm; 4]);
        for kind in 0..6 {
            // The later steps are all of them, some scattered ones, or those beyond some distance from the goals.
            let near =
                floor.layers(floor.goals, floor.cells).take(1 + random.below(6)).fold(Cells::EMPTY, |all, it| all | it);
            let later = [(); 4].map(|()| match kind {
                0 => floor.firm,
                1 => floor.firm.iter().filter(|_| random.below(4) == 0).collect(),
                _ => floor.firm - near,
            });
            let shares = backward.split(&floor, later).map(|costs| {
                let mut bound = Bound::new(&floor, costs);
                bound.raise(20_000);
                u64::from(bound.excess)
            });
            assert!(base + shares[0] + shares[1] <= truth, "{shares:?} {later:?} {board:?}");
            let kinds = [shares[0] > 0, shares[1] > 0, shares[0] > 0 && shares[1] > 0];
            positive.iter_mut().zip(kinds).for_each(|(count, is_one)| *count += usize::from(is_one));
        }
    }
    // Excess in both parts is rare on such small boards, so only the larger run is sure to meet it.
    assert!(positive[0].min(positive[1]) >= 5 && positive[2] + 1 >= SCALE, "{positive:?}");
}

#[test]
fn every_width_of_bitboard_gives_true_bounds() {
    let mut random = Random::new(13);
    let sizes = [(16, 16), (20, 22), (22, 20), (6, 100), (30, 33)].into_iter().cycle().take(5 * SCALE.isqrt());
    let boards = sizes.map(|(rows, cols)| brute_force::padded_board(&mut random, Size { rows, cols }));
    let (_, proved) = check(boards, optimum);
    assert!(proved >= 2, "{proved}");
}

#[test]
fn a_box_pays_for_backing_out_of_a_doorway() {
    // The box is two pushes from its goal, but must go out into the room for the player to get behind it.
    let board = brute_force::board(&["####   ", "@. $   ", "####   "]);
    assert_eq!(brute_force::optimum(&board, Metric::Pushes), Some(6));
    assert_eq!(search(&board), Some((6, 6, Some(6))));
}

#[test]
fn spare_goals_are_declined() {
    assert_eq!(search(&brute_force::board(&["@$ ."])), Some((2, 2, Some(2))));
    assert_eq!(search(&brute_force::board(&["@$ .."])), None);
}
