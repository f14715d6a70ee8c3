//! The stages together.

use std::sync::{Arc, Mutex};

use super::super::bidirectional::Problem;
use super::super::{portfolio, solve_from};
use super::{METRICS, SCALE, brute_force};
use crate::base::{Budget, Direction, Random, Resources, SearchProgress, Silent, Size};
use crate::games::puzzle::SearchResult;
use crate::games::sokoban::board::Board;
use crate::games::sokoban::settings::Metric;

/// Rounds this short bring in every stage, even on a board that brute force can check.
const ROUND: u64 = 20;

fn solve(board: &Board, metric: Metric, round: u64, budget: &Budget) -> Option<SearchResult<Direction>> {
    let problem = Problem::new(board, metric).filter(|it| !it.board.is_solved(&it.board.start.boxes))?;
    Some(portfolio::solve(&problem, metric, &[], round, budget))
}

#[test]
fn the_stages_together_match_brute_force() {
    let mut random = Random::new(9);
    for round in 0..24 * SCALE {
        let board = brute_force::pulled_board(&mut random, Size { rows: 4, cols: 5 }, 4);
        let board = if round % 3 == 0 { brute_force::with_variants(&mut random, &board) } else { board };
        let metric = METRICS[round % 2];
        let found = match solve(&board, metric, ROUND, &Budget::counted(&Resources::isolated(), u64::MAX)) {
            Some(SearchResult::Optimal { cost, plan }) => {
                assert_eq!(brute_force::cost(&board, metric, &plan), cost);
                Some(cost)
            }
            Some(SearchResult::Unsolvable) => None,
            Some(open) => panic!("{open:?}"),
            None => continue,
        };
        assert_eq!(found, brute_force::optimum(&board, metric), "{board:?} {metric:?}");
    }
}

fn warehouse() -> Board {
    brute_force::board(&[
        "     #      #######",
        " $ $   $ $  #  ....",
        "  $  # $$      ....",
        "## ### #    #  ....",
        "@ $ $   $   #######",
        "  #  $ #  $ #######",
        "            #######",
    ])
}

#[derive(Default)]
struct Recorder(Mutex<Reports>);

impl SearchProgress for Recorder {
    fn show_bounds(&self, lower_bound: u64, best: Option<u64>) {
        self.0.lock().unwrap().push((lower_bound, best));
    }
}

type Reports = Vec<(u64, Option<u64>)>;

/// The warehouse's result and its bounds after each round, which must not depend on the cores.
fn same_on_one_core_and_on_three(metric: Metric, round: u64, nodes: u64) -> (Option<SearchResult<Direction>>, Reports) {
    let [one, three] = [1, 3].map(|cores| {
        let (resources, recorder) = (Resources::new(cores, 1 << 30, None, Arc::new(Silent)), Recorder::default());
        let result = solve(&warehouse(), metric, round, &Budget::counted(&resources, nodes).reporting_to(&recorder));
        (result, recorder.0.into_inner().unwrap())
    });
    assert_eq!(one, three);
    one
}

#[test]
fn a_large_level_is_proved_with_the_same_plan_on_one_core_and_on_three() {
    let one = same_on_one_core_and_on_three(Metric::Pushes, 2000, 200_000);
    let (Some(SearchResult::Optimal { cost, plan }), reports) = one else { panic!("{one:?}") };
    assert_eq!(brute_force::cost(&warehouse(), Metric::Pushes, &plan), cost);
    assert!(reports.len() > 1 && reports.is_sorted_by_key(|report| report.0), "{reports:?}");
    assert_eq!(reports.last(), Some(&(cost, Some(cost))));
}

#[test]
fn a_second_planner_joins_a_long_search_and_the_cores_still_change_nothing() {
    let one = same_on_one_core_and_on_three(Metric::Moves, 10, 20_000);
    let (Some(SearchResult::Open { plan: Some(plan), .. }), reports) = one else { panic!("{one:?}") };
    let rounds_without_a_plan = reports.iter().take_while(|report| report.1.is_none()).count();
    assert!(rounds_without_a_plan as u64 > portfolio::ROUNDS_BEFORE_SECOND_PLANNER, "{rounds_without_a_plan}");
    assert_eq!(reports.last().unwrap().1, Some(brute_force::cost(&warehouse(), Metric::Moves, &plan)));
}

#[test]
fn a_known_plan_is_kept_and_a_wrong_one_ignored() {
    let board = brute_force::board(&["@ $ .", "     ", " $  ."]);
    let steps = |text: &str| text.bytes().filter_map(Direction::from_letter).collect::<Vec<_>>();
    let within =
        |nodes, known: &[_]| solve_from(&board, Metric::Moves, known, &Budget::counted(&Resources::isolated(), nodes));
    let (detour, wrong) = (steps("rrrlllddrrr"), [steps("rrr"), steps("u"), steps("rrrr")]);
    assert!(matches!(within(0, &wrong), SearchResult::Open { plan: None, .. }));
    let known = [&wrong[..], std::slice::from_ref(&detour)].concat();
    assert!(matches!(within(0, &known), SearchResult::Open { plan: Some(plan), .. } if plan == detour));
    let SearchResult::Optimal { cost, .. } = within(u64::MAX, &known) else { panic!() };
    assert_eq!(Some(cost), brute_force::optimum(&board, Metric::Moves));
}
