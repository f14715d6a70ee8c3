//! Generated levels, against the graph of positions.

use std::collections::HashSet;

use super::{Graph, read};
use crate::games;
use crate::generate::Factory;
use crate::grid::Size;
use crate::puzzle::{Goal, Metric, Order, Settings};
use crate::search::Machine;
use crate::source::Source;

const COUNT: usize = 4;

/// The graph of each level, once its claimed optimum has been confirmed.
fn confirmed(game: &str, (rows, cols): (usize, usize), order: Order) -> Vec<Graph> {
    let (game, machine) = (games::named(game).unwrap(), Machine::isolated());
    let order = Order { size: Some(Size { rows, cols }), ..order };
    let made = Factory::new(game, order.clone(), 7, 1, &machine).unwrap().levels(COUNT).unwrap();
    assert_eq!(made.iter().map(|made| &made.text).collect::<HashSet<_>>().len(), COUNT);
    let graphs = made.iter().map(|made| {
        let level = read(Source::new(format!("made.{}", game.extensions()[0]), &made.text), &order.settings).unwrap();
        let graph = Graph::of(&*level.puzzle).unwrap();
        let optimum = graph.cheapest_after(&[]);
        assert_eq!(made.optimum(), optimum, "{}", made.text);
        assert_eq!(optimum.is_none(), order.unsolvable, "{}", made.text);
        assert!(order.optimum.as_ref().is_none_or(|range| range.contains(&optimum.unwrap())), "{}", made.text);
        graph
    });
    graphs.collect()
}

#[test]
fn sokoban_optima_hold_under_both_metrics() {
    for (metric, optimum) in [(Metric::Moves, 10..=16), (Metric::Pushes, 4..=6)] {
        let settings = Settings { metric: Some(metric), ..Settings::default() };
        confirmed("sokoban", (5, 7), Order { boxes: Some(2), optimum: Some(optimum), settings, ..Order::default() });
    }
}

#[test]
fn tile_optima_hold_for_any_goal_and_traps_have_none() {
    let settings = Settings { goal: Some(Goal::Snail), ..Settings::default() };
    confirmed("tiles", (2, 3), Order { optimum: Some(12..=15), settings, ..Order::default() });
    confirmed("tiles", (3, 2), Order::default());
    confirmed("tiles", (2, 3), Order { unsolvable: true, ..Order::default() });
}

#[test]
fn akari_optima_hold_and_unique_boards_have_one_solution() {
    confirmed("akari", (4, 4), Order { optimum: Some(4..=5), ..Order::default() });
    for graph in confirmed("akari", (4, 4), Order { unique: true, ..Order::default() }) {
        assert_eq!(graph.solved_positions(), 1);
    }
}
