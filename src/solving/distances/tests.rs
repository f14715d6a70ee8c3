use std::sync::Arc;

use super::DistanceTable;
use super::limits::limit;
use crate::assignment::{Assignment, Bounds, Count, Level};
use crate::base::{Budget, Resources};
use crate::games::puzzle::{Algorithm, HeuristicKind, Replay, Settings, Space, Step};
use crate::report::search_checks::Coverage;
use crate::solving::textbook::{MethodSelection, search};

/// A small level for each rule that changes a state space.
pub(crate) fn levels() -> Vec<Arc<Level>> {
    const SHED: &str = "######\n#    #\n# $$ #\n#@ ..#\n######\n";
    let boards = [
        ("tiles", "0 5 3\n1 2 4\n", ""),
        ("tiles", "4 1 3\n0 2 5\n", "weights: face, directions: tile"),
        ("tiles", "3 1\n5 0\n4 2\n", "weights: {5: 30, 2: 4}, goal: blank-first"),
        ("xsb", SHED, ""),
        ("xsb", SHED, "metric: pushes"),
        ("xsb", SHED, "weights: [9, 0]"),
        ("xsb", "######\n#.   #\n# $$ #\n#@ ..#\n######\n", "spare_goals: true, weights: [1, 6]"),
        ("xsb", "#######\n#     #\n#@$~. #\n#     #\n#     #\n#######\n", "symbols: {'~': fragile}"),
        ("akari", "..1.\n....\n2...\n", "origin: 1, coordinates: x-y"),
        ("akari", "...\n.#.\n...\n", ""),
    ];
    let (folder, mut spec) = (tempfile::tempdir().unwrap(), "levels:\n".to_owned());
    for (number, (extension, board, rules)) in boards.into_iter().enumerate() {
        std::fs::write(folder.path().join(format!("b{number}.{extension}")), board).unwrap();
        spec += &format!("  - {{path: b{number}.{extension}, {rules}}}\n");
    }
    std::fs::write(folder.path().join("spec.yaml"), spec).unwrap();
    let assignment = Assignment::from_spec(&folder.path().join("spec.yaml"), &Settings::default());
    assignment.map_err(|errors| errors.0).unwrap().levels().cloned().collect()
}

fn whole(level: &Level) -> DistanceTable<'_> {
    DistanceTable::new(&*level.puzzle, || panic!("a small level needs no solver"))
}

fn space(level: &Level) -> Box<dyn Space> {
    level.puzzle.state_space()
}

/// A plan that always steps to a state that is nearer by the step's cost.
fn optimal_plan(table: &DistanceTable<'_>) -> Option<Vec<Step>> {
    let (mut ways, mut next) = (vec![(0, Vec::new())], 0);
    table.distances[0]?;
    loop {
        let (node, steps) = ways[next].clone();
        let distance = |node: u32| table.distances[node as usize];
        if distance(node) == Some(0) {
            return Some(steps);
        }
        for edge in table.graph.edges.iter().filter(|edge| edge.from == node) {
            if distance(edge.to).map(|rest| rest + edge.cost) == distance(node)
                && ways.iter().all(|way| way.0 != edge.to)
            {
                ways.push((edge.to, [&steps[..], &[edge.step]].concat()));
            }
        }
        next += 1;
    }
}

fn estimates(table: &DistanceTable<'_>, mut h: impl FnMut(&[u16], usize) -> Option<u64>) -> Vec<String> {
    let text = |estimate: Option<u64>| estimate.map_or("inf".to_owned(), |estimate| estimate.to_string());
    table.graph.nodes().map(|node| text(h(table.graph.states.state(node), node as usize))).collect()
}

#[test]
fn every_state_has_the_steps_costs_and_goal_test_of_the_simulator() {
    for level in levels() {
        let (table, space) = (whole(&level), space(&level));
        assert!(table.graph.len() > 20, "{}", level.text);
        for node in table.graph.nodes() {
            let (state, path) = (table.graph.states.state(node), table.graph.states.actions_to(node));
            let position = || Replay::strict(&*level.puzzle, &path).position;
            let mut steps = Vec::new();
            space.successors(state, &mut |step, _, cost| {
                assert_eq!(position().apply(step), Ok(cost), "{}", level.text);
                steps.push(step);
            });
            assert_eq!(
                (steps, space.is_goal(state)),
                (position().legal_steps(), position().is_solved()),
                "{}",
                level.text
            );
        }
    }
}

#[test]
fn our_admissible_heuristics_never_overestimate_under_any_rule() {
    for level in levels() {
        let (table, space) = (whole(&level), space(&level));
        for heuristic in space.admissible_heuristics() {
            let mut estimate = space.estimator(Some(heuristic));
            let found = table.check(&estimates(&table, |state, _| estimate(state)));
            assert_eq!((found.invalid, found.overestimate), (None, None), "{}\n{}", heuristic.name, level.text);
        }
    }
}

#[test]
fn the_searches_that_mind_costs_find_the_true_distance() {
    let resources = Resources::isolated();
    let selection = MethodSelection {
        algorithms: vec![Algorithm::Ucs, Algorithm::Astar, Algorithm::Idastar],
        heuristics: Vec::new(),
    };
    let mut compared = 0;
    for level in levels() {
        let (optimum, space) = (whole(&level).distances[0], level.puzzle.textbook_space());
        let methods = selection.methods(&space.heuristics()).into_iter();
        for method in
            methods.filter(|method| method.heuristic.is_none_or(|own| own.kind != HeuristicKind::CanOverestimate))
        {
            let Ok(plan) = search(&*space, method, 20_000, &Budget::counted(&resources, u64::MAX)).plan else {
                continue;
            };
            let cost = plan.and_then(|plan| Replay::strict(&*level.puzzle, &plan).solving_cost());
            assert_eq!(cost, optimum, "{method:?}\n{}", level.text);
            compared += usize::from(cost.is_some());
        }
    }
    assert!(compared > 45, "{compared}");
}

#[test]
fn a_sample_never_understates_a_distance_and_is_right_where_it_says_so() {
    let (mut exact, mut inexact) = (0, 0);
    for level in levels() {
        let all = whole(&level);
        let plan = || optimal_plan(&all).map(|plan| (plan, true));
        let sample = DistanceTable::of_size(&*level.puzzle, plan, 10, 150);
        assert_eq!(sample.check(&estimates(&sample, |_, _| Some(0))).coverage, Coverage::Sample);
        for node in sample.graph.nodes() {
            let truth = all.distances[all.graph.states.find(sample.graph.states.state(node)).unwrap() as usize];
            let (distance, is_exact) = (sample.distances[node as usize], sample.is_exact[node as usize]);
            assert!(
                distance == truth || (!is_exact && truth.is_some() && distance.is_none_or(|it| Some(it) > truth)),
                "{}",
                level.text
            );
            *(if is_exact { &mut exact } else { &mut inexact }) += 1;
        }
    }
    assert!(exact > 400 && inexact > 50, "{exact} {inexact}");
}

#[test]
fn a_count_in_batches_is_that_of_a_search_that_knew_every_estimate() {
    let mut batches = 0;
    for level in levels() {
        let (all, space) = (whole(&level), space(&level));
        let sample = DistanceTable::of_size(&*level.puzzle, || None, 2, 3);
        let given = estimates(&all, |_, node| all.distances[node].map(|distance| distance / 3));
        let ask = |lines: &str| -> Vec<String> {
            let place =
                |line: &str| all.graph.nodes().position(|node| space.line(all.graph.states.state(node)) == line);
            lines.lines().map(|line| given[place(line).unwrap()].clone()).collect()
        };
        if all.graph.len() < 500 {
            let direct = all.expansions(&given, |_| Err(())).unwrap();
            let batched = sample.expansions(&ask(sample.lines()), |lines| {
                batches += 1;
                Ok::<_, ()>(ask(lines))
            });
            assert_eq!(batched, Ok(direct), "{}", level.text);
        }
    }
    assert!(batches >= 5, "{batches}");
}

#[test]
fn a_limit_is_the_number_of_states_whose_cost_and_estimate_are_within_the_optimum() {
    for level in levels().iter().filter(|level| level.puzzle.plan_kind().ordered) {
        let (table, space) = (whole(level), space(level));
        let Some(optimum) = table.distances[0] else { continue };
        // Bellman-Ford, which shares nothing with the search that counts.
        let mut costs = vec![u64::MAX / 2; table.graph.len()];
        let (mut has_changed, _) = (true, costs[0] = 0);
        while std::mem::take(&mut has_changed) {
            for edge in &table.graph.edges {
                let cost = costs[edge.from as usize] + edge.cost;
                has_changed |= cost < costs[edge.to as usize];
                costs[edge.to as usize] = costs[edge.to as usize].min(cost);
            }
        }
        let manhattan = space.admissible_heuristics().into_iter().find(|own| own.name == "manhattan");
        let mut estimate = space.estimator(manhattan);
        let is_within =
            |&node: &u32| costs[node as usize] + estimate(table.graph.states.state(node)).unwrap() <= optimum;
        let expected = table.graph.nodes().filter(is_within).count() as u64;
        assert_eq!(limit(&*space, manhattan, &Bounds::Optimal(optimum), usize::MAX), Count::Exactly(expected));
        assert!(
            matches!(limit(&*space, manhattan, &Bounds::Optimal(optimum), 3), Count::AtLeast(states) if states < expected)
        );
    }
}

#[test]
fn the_counterexample_is_the_fault_nearest_to_the_goal() {
    let level = &levels()[0];
    let table = whole(level);
    let too_high_from_5 = estimates(&table, |_, node| table.distances[node].map(|it| it + u64::from(it >= 5)));
    let found = table.check(&too_high_from_5);
    let state = &found.overestimate.unwrap().states[0];
    assert_eq!((state.h, state.distance, found.states), (Some(6.0), Some(5), 360));
    assert!(
        Replay::strict(&*level.puzzle, &level.puzzle.action_set().read_codes(&state.path).unwrap())
            .violations
            .is_empty()
    );
    let fall = found.inconsistency.unwrap();
    assert_eq!((fall.states[0].h, fall.states[1].h, fall.cost), (Some(6.0), Some(4.0), Some(1)));
    assert_eq!(found.plot.unwrap().mean[4..7], [4.0, 6.0, 7.0].map(Some));
}
