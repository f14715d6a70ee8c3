//! The solver against Dijkstra's algorithm, on seeded boards with any goal and any weights.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::time::Duration;

use super::automaton::Automaton;
use super::bounded_search::{CostRange, Moves, StopCheck, play};
use super::iteration::Iteration;
use super::*;
use crate::base::{Meter, Random, SearchProgress, Silent};
use crate::games::tiles::board::blank_cell;

pub(super) const HOUR: Duration = Duration::from_secs(3600);

pub(super) fn shuffled(size: Size, random: &mut Random) -> Vec<u16> {
    let mut tiles: Vec<u16> = (0..size.area() as u16).collect();
    random.shuffle(&mut tiles);
    tiles
}

pub(super) fn moved(size: Size, tiles: &[u16], direction: Direction) -> Option<Vec<u16>> {
    let (mut tiles, blank) = (tiles.to_vec(), blank_cell(tiles));
    tiles.swap(blank, size.neighbour(blank, direction)?);
    Some(tiles)
}

pub(super) fn played(board: &Board, plan: &[Direction]) -> Vec<u16> {
    play(board, plan.iter().copied()).unwrap().0
}

/// No weights, face weights, near-equal ones with many ties, or ones from 1 to `1 << most_bits`.
pub(super) fn weighted(board: Board, round: usize, most_bits: usize, random: &mut Random) -> Board {
    let tiles = 1..board.size().area() as u16;
    match round % 4 {
        0 => board,
        1 => board.with_face_weights(),
        2 => board.with_weights(tiles.map(|tile| (tile, 1 + random.below(2) as u16))).unwrap(),
        _ => board.with_weights(tiles.map(|tile| (tile, u16::MAX >> (15 - random.below(most_bits))))).unwrap(),
    }
}

/// A legal walk from `tiles` that never undoes its last move.
pub(super) fn wander(size: Size, tiles: &[u16], moves: usize, random: &mut Random) -> Moves {
    let (mut plan, mut blank) = (Moves::new(), blank_cell(tiles));
    while plan.len() < moves {
        let direction = Direction::ALL[random.below(4)];
        let next = size.neighbour(blank, direction);
        if let Some(next) = next.filter(|_| plan.last() != Some(&direction.opposite())) {
            plan.push(direction);
            blank = next;
        }
    }
    plan
}

/// A board with a random goal, at most `moves` from it.
pub(super) fn scrambled(size: Size, moves: usize, random: &mut Random) -> Board {
    let goal = shuffled(size, random);
    let solved = Board::new(size, goal.clone(), goal.clone()).unwrap();
    Board::new(size, played(&solved, &wander(size, &goal, moves, random)), goal).unwrap()
}

fn random_solvable(size: Size, random: &mut Random) -> Board {
    let goal = shuffled(size, random);
    let mut starts = std::iter::repeat_with(|| shuffled(size, random));
    let start = starts.find(|start| measures::is_solvable(size, start, &goal)).unwrap();
    Board::new(size, start, goal).unwrap()
}

/// The cost to the goal from every position that has a plan, by Dijkstra's algorithm.
pub(super) struct Costs<'a> {
    board: &'a Board,
    pub(super) to_goal: HashMap<Vec<u16>, u64>,
}

impl<'a> Costs<'a> {
    pub(super) fn of(board: &'a Board) -> Self {
        let mut costs = Self { board, to_goal: HashMap::new() };
        let mut queue = BinaryHeap::from([Reverse((0, board.goal().to_vec()))]);
        while let Some(Reverse((cost, tiles))) = queue.pop() {
            if !costs.to_goal.contains_key(&tiles) {
                let fresh = costs.moves(&tiles).filter(|(.., next)| !costs.to_goal.contains_key(next));
                queue.extend(fresh.map(|(_, weight, next)| Reverse((cost + weight, next))));
                costs.to_goal.insert(tiles, cost);
            }
        }
        costs
    }

    fn moves(&self, tiles: &[u16]) -> impl Iterator<Item = (Direction, u64, Vec<u16>)> {
        Direction::ALL.into_iter().filter_map(|way| {
            let next = moved(self.board.size(), tiles, way)?;
            Some((way, self.board.weight(next[blank_cell(tiles)]).into(), next))
        })
    }

    fn optimal_moves(&self, tiles: &[u16]) -> Vec<(Direction, Vec<u16>)> {
        let optimal = self.moves(tiles).filter(|(_, weight, next)| weight + self.to_goal[next] == self.to_goal[tiles]);
        optimal.map(|(way, _, next)| (way, next)).collect()
    }

    pub(super) fn first_cheapest(&self, tiles: &[u16]) -> Moves {
        let first = self.optimal_moves(tiles).into_iter().next();
        first.map_or(Moves::new(), |(way, next)| [vec![way], self.first_cheapest(&next)].concat())
    }

    pub(super) fn count_optimal(&self, tiles: &[u16]) -> u64 {
        self.optimal_moves(tiles).iter().map(|(_, next)| self.count_optimal(next)).sum::<u64>().max(1)
    }
}

fn solve_within(board: &Board, nodes: u64) -> SearchResult<Direction> {
    solve(board, &Budget::counted(&Resources::isolated(), nodes))
}

#[test]
fn small_boards_get_the_first_cheapest_plan_or_none() {
    let mut random = Random::new(1);
    let sizes = [[(2, 2), (2, 3), (3, 2)].repeat(4), vec![(2, 4), (4, 2)]].concat();
    for (round, (rows, cols)) in sizes.into_iter().enumerate() {
        let (size, resources) = (Size { rows, cols }, Resources::isolated());
        let rules = weighted(scrambled(size, 0, &mut random), round, 16, &mut random);
        let costs = Costs::of(&rules);
        for _ in 0..30 {
            let board = rules.with_start(shuffled(size, &mut random)).unwrap();
            let expected = costs.to_goal.get(board.start()).map_or(SearchResult::Unsolvable, |&cost| {
                SearchResult::Optimal { cost, plan: costs.first_cheapest(board.start()) }
            });
            assert_eq!(solve(&board, &Budget::counted(&resources, u64::MAX)), expected, "{board:?}");
        }
    }
}

#[test]
fn weighted_linear_conflict_and_its_automaton_keep_the_first_cheapest_plan() {
    let mut random = Random::new(9);
    let pruning = Automaton::suited_to(&scrambled(Size { rows: 4, cols: 4 }, 0, &mut random).with_face_weights());
    for (round, (rows, cols)) in [(2, 2), (2, 4), (3, 2), (4, 2)].into_iter().enumerate() {
        let rules = weighted(scrambled(Size { rows, cols }, 0, &mut random), round, 4, &mut random);
        let costs = Costs::of(&rules);
        for moves in 0..30 {
            let tiles = played(&rules, &wander(rules.size(), rules.start(), moves, &mut random));
            let (start, cost) = (linear_conflict::search_from(&rules, &tiles), costs.to_goal[&tiles]);
            assert_eq!(start.estimate(), measures::Bounds::in_cost(&rules).linear_conflict(&tiles));
            assert!(start.estimate() <= cost && start.estimate() % 2 == cost % 2);
            let (range, check) = (CostRange { least: start.estimate(), most: cost + 6 }, Meter::counted(u64::MAX));
            let found = start.search(&[], range, pruning, &mut StopCheck::new(check));
            assert_eq!(found, Ok(Some(Solution { cost, moves: costs.first_cheapest(&tiles) })), "{rules:?} {tiles:?}");
        }
    }
}

#[test]
fn a_large_board_near_its_goal_is_proved() {
    let board = scrambled(Size { rows: 100, cols: 128 }, 30, &mut Random::new(2));
    let SearchResult::Optimal { cost, plan } = solve_within(&board, 1_000_000) else { panic!() };
    assert!(cost <= 30);
    assert_eq!(played(&board, &plan), board.goal());
}

#[test]
fn every_shape_gets_a_constructed_plan() {
    let mut random = Random::new(3);
    for (rows, cols) in (2..8).flat_map(|rows| (2..8).map(move |cols| (rows, cols))) {
        for _ in 0..10 {
            let board = random_solvable(Size { rows, cols }, &mut random);
            let plan = construct::construct(board.size(), board.start(), board.goal()).unwrap();
            assert_eq!(played(&board, &plan), board.goal(), "{board:?}");
        }
    }
}

#[test]
fn past_the_limit_the_plan_is_within_four_and_a_half_times_manhattan() {
    let board = random_solvable(Size { rows: 16, cols: 16 }, &mut Random::new(4));
    let manhattan = measures::Bounds::in_moves(&board).manhattan(board.start());
    let SearchResult::Open { lower_bound, plan: Some(plan), stop } = solve_within(&board, 1000) else { panic!() };
    assert_eq!(stop, Stop::Nodes);
    assert_eq!(played(&board, &plan), board.goal());
    assert!(manhattan <= lower_bound && 2 * plan.len() as u64 <= 9 * manhattan);
}

#[test]
fn pruning_sharing_and_resuming_keep_the_plan() {
    let mut random = Random::new(5);
    let resources = Resources::new(3, 1 << 30, None, Arc::new(Silent));
    let mut resumed = 0;
    for (round, (rows, cols)) in [(3, 3), (2, 5), (4, 4), (5, 3), (7, 7)].repeat(3).into_iter().enumerate() {
        let board = weighted(scrambled(Size { rows, cols }, 24, &mut random), round, 2, &mut random);
        let start = linear_conflict::search_from(&board, board.start());
        let unlimited = || StopCheck::new(Meter::counted(u64::MAX));
        let mut bounds = (start.estimate()..).step_by(2).map(CostRange::exactly);
        let first = bounds.find_map(|costs| start.search(&[], costs, Automaton::basic(), &mut unlimited()).unwrap());
        let cost = first.as_ref().unwrap().cost;
        let costs = CostRange { least: cost, most: cost };
        let costs = if board.is_weighted() { CostRange { least: cost - 2, most: cost + 2 } } else { costs };
        let (mut iteration, mut nodes) = (Iteration::new(costs, Automaton::suited_to(&board)), 100);
        while iteration.run_shared(&board, &*start, &Budget::counted(&resources, nodes), &mut unlimited()).is_err() {
            (nodes, resumed) = (2 * nodes, resumed + 1);
        }
        assert_eq!(iteration.found, first, "{board:?}");
    }
    assert!(resumed > 15);
}

#[test]
fn beam_search_shortens_the_plan_of_an_unproved_board() {
    let (resources, mut random) = (Resources::isolated(), Random::new(8));
    for round in 0..2 {
        let board = weighted(random_solvable(Size { rows: 4, cols: 5 }, &mut random), round, 0, &mut random);
        let incumbent = Incumbent::new(&Budget::counted(&resources, 0));
        let start = linear_conflict::search_from(&board, board.start());
        let beam = BeamSearch { board: &board, start: &*start, incumbent: &incumbent, memory: &resources.memory };
        let [constructed, searched] = [0, 30_000].map(|positions| {
            beam.run_quickly(positions);
            incumbent.best_cost().unwrap()
        });
        assert!([3, 6][round] * searched < [2, 5][round] * constructed, "{searched} {constructed}");
    }
}

#[test]
fn the_bounds_are_reported_as_they_close() {
    #[derive(Default)]
    struct Shown(Mutex<Vec<(u64, Option<u64>)>>);

    impl SearchProgress for Shown {
        fn show_bounds(&self, lower_bound: u64, best: Option<u64>) {
            self.0.lock().unwrap().push((lower_bound, best));
        }
    }

    let (board, resources) = (random_solvable(Size { rows: 3, cols: 3 }, &mut Random::new(1)), Resources::isolated());
    let shown = Shown::default();
    let result = solve(&board, &Budget::timed(&resources, HOUR).reporting_to(&shown));
    let (SearchResult::Optimal { cost, .. }, shown) = (result, shown.0.into_inner().unwrap()) else { panic!() };
    assert!(shown[0].0 < cost && shown.is_sorted_by_key(|&(lower_bound, _)| lower_bound));
    assert_eq!(shown.last(), Some(&(cost, Some(cost))));
}

#[test]
fn with_no_time_the_largest_weights_still_get_a_plan_and_a_bound() {
    let board = random_solvable(Size { rows: 24, cols: 24 }, &mut Random::new(4));
    let board = board.with_weights((1..24 * 24).map(|tile| (tile, u16::MAX))).unwrap();
    let result = solve(&board, &Budget::timed(&Resources::isolated(), Duration::ZERO));
    let SearchResult::Open { lower_bound, plan: Some(plan), stop: Stop::Time } = result else { panic!() };
    assert_eq!(played(&board, &plan), board.goal());
    assert_eq!(lower_bound, 65_535 * measures::Bounds::in_moves(&board).linear_conflict(board.start()));
}
