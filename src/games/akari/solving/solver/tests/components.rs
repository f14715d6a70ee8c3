//! Each kind of search on its own, without the probing that settles most small boards first.

use super::super::branch_and_bound::BranchAndBound;
use super::super::conflict_search::ConflictSearch;
use super::super::model::{Model, Var};
use super::super::relaxation::Relaxation;
use super::super::state::State;
use super::super::{neighbourhood, square_cuts, zero_half_cuts};
use super::brute_force::{all_solutions, is_solution, planted, small};
use crate::base::{Meter, Random, Size, Sorting};

fn unlimited() -> Meter {
    Meter::counted(u64::MAX)
}

fn places(model: &Model, cells: impl IntoIterator<Item = Var>) -> Vec<usize> {
    cells.into_iter().map(|cell| model.place(cell)).collect()
}

fn sorted(mut solutions: Vec<Vec<usize>>) -> Vec<Vec<usize>> {
    solutions.order();
    solutions
}

#[test]
fn conflict_search_visits_each_solution_once() {
    let mut random = Random::new(6);
    for _ in 0..60 {
        let board = small(&mut random, 6);
        let (model, mut seen) = (Model::of(&board), Vec::new());
        if let Some(mut search) = State::new(&model).map(ConflictSearch::new) {
            while let Some(solved) = search.next(&mut unlimited()).unwrap() {
                seen.push(places(&model, solved.bulbs()));
            }
        }
        assert_eq!(sorted(seen), sorted(all_solutions(&board)), "{board:?}");
    }
}

#[test]
fn branch_and_bound_visits_each_solution_within_its_limit_once() {
    let mut random = Random::new(7);
    for round in 0..40 {
        let board = planted(&mut random, Size { rows: 5, cols: 5 }, 25, 30);
        let mut expected = all_solutions(&board);
        let limit = expected.iter().map(Vec::len).min().unwrap() + round % 3 - 1;
        expected.retain(|bulbs| bulbs.len() <= limit);
        let (model, mut seen) = (Model::of(&board), Vec::new());
        let mut tree = BranchAndBound::new(State::new(&model).unwrap(), Relaxation::new(&model), limit as u32);
        while let Some(bulbs) = tree.next(&mut unlimited()).unwrap() {
            seen.push(places(&model, bulbs));
        }
        assert_eq!(sorted(seen), sorted(expected), "{board:?}");
    }
}

#[test]
fn no_cut_excludes_a_solution() {
    let (mut random, meter) = (Random::new(8), &mut unlimited());
    let (mut square_cuts, mut half_cuts) = (0, 0);
    for round in 0..20 {
        let board = planted(&mut random, Size { rows: 5, cols: 6 }, 15, round % 2 * 30);
        let model = Model::of(&board);
        let (state, mut relaxation) = (State::new(&model).unwrap(), Relaxation::new(&model));
        for _ in 0..3 {
            relaxation.improve(&state, 100, (1, 100), meter).unwrap();
            let before = relaxation.row_count();
            zero_half_cuts::separate(&model, &mut relaxation, &mut random, meter).unwrap();
            let between = relaxation.row_count();
            square_cuts::separate(&model, &mut relaxation, &mut random, meter).unwrap();
            half_cuts += between - before;
            square_cuts += relaxation.row_count() - between;
        }
        for solution in all_solutions(&board) {
            let mut values = vec![0; model.vars().len()];
            for cell in solution.iter().map(|&place| model.cell_at(place).unwrap()) {
                model.ends(cell).iter().chain([&cell]).for_each(|&var| values[var as usize] = 1);
            }
            for row in 0..relaxation.row_count() {
                let sum: i32 = relaxation.terms(row).map(|(var, sign)| sign * values[var as usize]).sum();
                assert!(sum >= relaxation.target(row), "{solution:?} on {board:?}");
            }
            assert!(relaxation.prove(&state).least_cost() as usize <= solution.len());
        }
    }
    assert!(square_cuts > 20 && half_cuts > 20, "{square_cuts} and {half_cuts} cuts");
}

#[test]
fn any_solution_of_a_neighbourhood_fits_the_bulbs_around_it() {
    let mut random = Random::new(9);
    let board = planted(&mut random, Size { rows: 40, cols: 40 }, 20, 30);
    let model = Model::of(&board);
    let any_solution = |model: &Model| -> Vec<Var> {
        ConflictSearch::new(State::new(model).unwrap()).next(&mut unlimited()).unwrap().unwrap().bulbs().collect()
    };
    let (solution, mut changes) = (any_solution(&model), 0);
    for _ in 0..10 {
        let split = neighbourhood::free(&model, &solution, &mut random).unwrap();
        let mut neighbour = split.forced;
        neighbour.extend(split.regions.iter().flat_map(|part| places(part, any_solution(part))));
        neighbour.sort_unstable();
        assert!(is_solution(&board, &neighbour));
        changes += usize::from(neighbour != places(&model, solution.clone()));
    }
    assert!(changes > 0);
}
