//! The oracle against brute force.

use std::collections::{BTreeSet, HashMap};

use super::super::oracle::{self, Allowance};
use super::brute_force::{self, State};
use super::{METRICS, SCALE};
use crate::base::{Direction, Random, Size, Sorting};
use crate::games::puzzle::{Effort, Oracle, Step};
use crate::games::sokoban::board::Board;
use crate::games::sokoban::settings::Metric;

struct Truth<'a> {
    board: &'a Board,
    metric: Metric,
    distances: HashMap<State, u64>,
}

impl Truth<'_> {
    fn optimum(&self) -> Option<u64> {
        self.distances.get(&brute_force::start(self.board)).copied()
    }

    fn moves(&self, state: &State) -> Vec<(Direction, State, u64)> {
        let play = |way| brute_force::play(self.board, self.metric, state, way).map(|(next, cost)| (way, next, cost));
        Direction::ALL.into_iter().filter_map(play).collect()
    }

    fn is_best(&self, state: &State, next: &State, cost: u64) -> bool {
        self.distances.get(next).is_some_and(|left| left + cost == self.distances[state])
    }

    fn cost(&self, steps: &[Step]) -> u64 {
        let plan: Vec<_> = steps.iter().map(|step| step.direction().unwrap()).collect();
        brute_force::cost(self.board, self.metric, &plan)
    }

    /// Optimal plans from `state`, told apart by the steps that cost something.
    fn count(&self, state: &State, known: &mut HashMap<State, u64>) -> u64 {
        if self.distances[state] == 0 {
            return 1;
        }
        if let Some(&count) = known.get(state) {
            return count;
        }
        let (mut free, mut stack) = (BTreeSet::from([state.clone()]), vec![state.clone()]);
        let mut count = 0;
        while let Some(from) = stack.pop() {
            for (_, next, cost) in self.moves(&from) {
                if cost == 0 && free.insert(next.clone()) {
                    stack.push(next);
                } else if cost > 0 && self.is_best(state, &next, cost) {
                    count += self.count(&next, known);
                }
            }
        }
        known.insert(state.clone(), count);
        count
    }

    /// Asks everything about every prefix of a plan that mostly plays well.
    fn check(&self, oracle: &dyn Oracle, random: &mut Random) {
        let (mut state, mut steps, mut spent, mut kept) = (brute_force::start(self.board), vec![], 0, 0);
        for _ in 0..12 {
            let context = format!("{:?} {:?} after {steps:?}", self.board, self.metric);
            let total = self.distances.get(&state).map(|left| spent + left);
            let on_course = total.is_some() && total == self.optimum();
            kept = if on_course { steps.len() } else { kept };
            assert_eq!(oracle.can_finish(&steps), Some(total.is_some()), "{context}");
            assert_eq!(oracle.on_optimal_course(&steps), Some(on_course), "{context}");
            let finished = oracle.cheapest_finish(&steps).map(|rest| [&steps[..], &rest].concat());
            assert_eq!(finished.map(|plan| self.cost(&plan)), total, "{context}");
            let nearest = oracle.nearest_optimal(&steps);
            assert_eq!(nearest.as_ref().map(|plan| self.cost(plan)), self.optimum(), "{context}");
            assert!(nearest.is_none_or(|plan| plan.starts_with(&steps[..kept])), "{context}");

            let mut moves = self.moves(&state);
            random.shuffle(&mut moves);
            if total.is_some() && random.below(4) > 0 {
                moves.order_by_key(|(_, next, cost)| self.is_best(&state, next, *cost));
            }
            let Some((direction, next, cost)) = moves.pop() else { break };
            steps.push(Step::going(direction));
            (state, spent) = (next, spent + cost);
        }
    }
}

#[test]
fn answers_match_brute_force_whatever_the_size_of_the_perimeter() {
    let mut random = Random::new(2);
    let mut solvable = 0;
    for round in 0..60 * SCALE.isqrt() {
        let board = if round % 5 == 0 {
            brute_force::pulled_board(&mut random, Size { rows: 4, cols: 5 }, 4)
        } else {
            brute_force::random_board(&mut random, 5, 2 + round / 20 % 3)
        };
        let board = if round % 3 == 1 { brute_force::with_variants(&mut random, &board) } else { board };
        let metric = METRICS[round % 2];
        let truth = Truth { board: &board, metric, distances: brute_force::distances(&board, metric) };
        solvable += usize::from(truth.optimum().is_some());

        let whole = oracle::new(&board, metric, None, Effort::Thorough.into());
        truth.check(&*whole, &mut random);
        let start = brute_force::start(&board);
        let count = truth.optimum().map_or(0, |_| truth.count(&start, &mut HashMap::new()));
        for cap in [0, 2, u64::MAX] {
            assert_eq!(whole.count_optimal(cap), Some(count.min(cap)), "{board:?} {metric:?}");
        }
        if truth.optimum().is_some() {
            let allowance = Allowance { problem: random.below(30) as u64, question: u64::MAX };
            truth.check(&*oracle::new(&board, metric, truth.optimum(), allowance), &mut random);
        }
    }
    assert!(solvable >= 15, "only {solvable} boards had a solution");
}

#[test]
fn a_spent_allowance_gives_no_answer() {
    let board = brute_force::board(&["@      ", " $ $ $ ", "       ", "  ...  "]);
    let oracle = oracle::new(&board, Metric::Moves, None, Allowance { problem: 2, question: 2 });
    assert_eq!(oracle.can_finish(&[]), None);
    assert_eq!(oracle.on_optimal_course(&[]), None);
    assert_eq!(oracle.cheapest_finish(&[]), None);
    assert_eq!(oracle.nearest_optimal(&[]), None);
    assert_eq!(oracle.count_optimal(2), None);
}

/// The player's two images tie for the cell behind the box, and the first expanded loses it.
#[test]
fn every_image_of_the_player_is_expanded() {
    let board = brute_force::board(&["    ", " $ +", "    "]);
    let oracle = oracle::new(&board, Metric::Moves, None, Effort::Quick.into());
    for direction in [Direction::Up, Direction::Down] {
        assert_eq!(oracle.on_optimal_course(&[Step::going(direction)]), Some(true));
    }
}
