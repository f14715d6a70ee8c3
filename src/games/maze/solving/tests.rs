//! Every optimum, bound and heuristic, against Dijkstra's algorithm over the rules that judge students.

use std::collections::BTreeSet;

use super::super::{Board, MazePuzzle};
use super::stops::Stops;
use super::tour::{cheapest_tour, walk};
use super::{decomposition, one_tree};
use crate::base::{Budget, Meter, Random, Resources, Size};
use crate::games::puzzle::{Replay, SearchResult, Settings, Solvable, Space};

/// A quarter of the cells are walls. Every second maze has terrain, some of it free.
fn random_maze(random: &mut Random, size: Size, goals: usize, is_tour: bool) -> MazePuzzle {
    let terrain = [&[1][..], &[0, 1, 1, 2, 9]][random.below(2)];
    let mut cells: Vec<usize> = (0..size.area()).collect();
    random.shuffle(&mut cells);
    let mut costs: Vec<_> = cells.iter().map(|_| Some(terrain[random.below(terrain.len())])).collect();
    cells.iter().skip(goals + 1).take(size.area() / 4).for_each(|&cell| costs[cell] = None);
    cells[1..=goals].sort_unstable();
    let board = Board { size, costs, start: cells[0], goals: cells[1..=goals].to_vec(), is_tour };
    MazePuzzle::new(board, vec![' '; size.area()], &Settings::default())
}

/// The optimum, and the states that are cheaper to reach.
fn dijkstra(space: &dyn Space) -> (Option<u64>, BTreeSet<Vec<u16>>) {
    let (mut done, mut frontier) = (BTreeSet::new(), BTreeSet::from([(0, space.start())]));
    while let Some((cost, state)) = frontier.pop_first() {
        if space.is_goal(&state) {
            return (Some(cost), done);
        }
        if done.insert(state.clone()) {
            space.successors(&state, &mut |_, child, step| _ = frontier.insert((cost + step, child.to_vec())));
        }
    }
    (None, done)
}

/// The cost by the decomposition alone, and by branch and bound alone from a poor first order.
fn each_method(board: &Board) -> (Option<u64>, u64) {
    let (meter, reached) =
        (&mut Meter::counted(u64::MAX), board.size.flood([board.start], |_, it| board.costs[it].is_some()));
    let others = (0..board.size.area()).filter(|&cell| reached[cell] && cell != board.start);
    let cells: Vec<usize> = [board.start].into_iter().chain(others).collect();
    let merged = decomposition::cheapest_order(board, &cells, &board.goals, 3_000_000, meter);
    let stops = Stops::new(board, &[&[board.start], &board.goals[..]].concat(), meter).unwrap();
    let mut order: Vec<usize> = (0..stops.count).collect();
    let (mut search, mut highest) = (one_tree::BranchAndBound::new(&stops), 0);
    while search.bound(&order) < stops.length(&order) {
        // A limit may come in the middle of a branch, and the bound must hold there too.
        _ = search.run(&mut order, 1, &mut Meter::counted(3));
        highest = highest.max(search.bound(&order));
        search.run(&mut order, 1, meter).unwrap();
    }
    assert!(highest <= stops.length(&order));
    let entries: u64 = board.goals.iter().map(|&goal| board.cost(goal)).sum();
    (merged.map(|order| walk(board, board.start, &order).0), stops.length(&order) as u64 + entries)
}

#[test]
fn optima_and_bounds_agree_with_dijkstra() {
    let (mut random, resources, mut counts) = (Random::new(1), Resources::isolated(), [0; 3]);
    for round in 0..240 {
        let (size, goals) = (Size { rows: 2 + random.below(4), cols: 5 + random.below(2) }, 1 + random.below(7));
        let maze = random_maze(&mut random, size, goals, goals > 1 && round % 4 > 0);
        let (optimum, _) = dijkstra(&maze);
        for nodes in [u64::MAX, random.below(4) as u64] {
            match maze.solve(&Budget::counted(&resources, nodes)) {
                SearchResult::Unsolvable => {
                    assert_eq!(optimum, None);
                    counts[0] += 1;
                }
                SearchResult::Optimal { cost, plan } => {
                    assert_eq!([Some(cost), Replay::strict(&maze, &plan).solving_cost()], [optimum; 2]);
                }
                SearchResult::Open { lower_bound, plan, .. } => {
                    assert!(nodes < u64::MAX && Some(lower_bound) <= optimum);
                    assert!(plan.is_none_or(|plan| Replay::strict(&maze, &plan).solving_cost() >= optimum));
                    counts[1] += 1;
                }
            }
        }
        if let Some(optimum) = optimum.filter(|_| maze.board.is_tour) {
            assert_eq!(each_method(&maze.board), (Some(optimum), optimum), "round {round}");
            counts[2] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 10), "{counts:?}");
}

#[test]
fn the_two_exact_methods_agree_on_more_goals_than_dijkstra_can_take() {
    let (mut random, mut compared) = (Random::new(2), 0);
    for _ in 0..30 {
        let maze = random_maze(&mut random, Size { rows: 5, cols: 14 }, 22, true);
        let board = &*maze.board;
        if let SearchResult::Optimal { cost, .. } =
            cheapest_tour(board, board.start, &board.goals, &mut Meter::counted(u64::MAX))
        {
            assert_eq!(each_method(board), (Some(cost), cost));
            compared += 1;
        }
    }
    assert!(compared > 5, "{compared}");
}

#[test]
fn an_open_field_of_many_goals_gets_a_plan_within_a_tenth_of_its_bound() {
    let mut board = Board::clone(&random_maze(&mut Random::new(3), Size { rows: 30, cols: 30 }, 150, true).board);
    board.costs.fill(Some(1));
    let (bound, moves) = match cheapest_tour(&board, board.start, &board.goals, &mut Meter::counted(40_000)) {
        SearchResult::Open { lower_bound, plan: Some(plan), .. } => (lower_bound, plan.len() as u64),
        other => panic!("the limit should come before a proof: {other:?}"),
    };
    assert!(10 * moves <= 11 * bound, "{moves} against {bound}");
}

/// With 0 at the goals, that also makes them admissible.
#[test]
fn every_heuristic_is_consistent() {
    let mut random = Random::new(4);
    for round in 0..40 {
        let maze = random_maze(&mut random, Size { rows: 4, cols: 5 }, 4, round % 3 > 0);
        let (space, (optimum, states)) = (&maze as &dyn Space, dijkstra(&maze));
        for heuristic in space.heuristics().into_iter().filter(|_| optimum.is_some()) {
            let mut estimate = space.estimator(Some(heuristic));
            for state in &states {
                let own = estimate(state).unwrap();
                space.successors(state, &mut |_, child, cost| {
                    let next = estimate(child).unwrap();
                    assert!(own <= cost + next && (next == 0 || !space.is_goal(child)), "{heuristic:?}, round {round}");
                });
            }
        }
    }
}
