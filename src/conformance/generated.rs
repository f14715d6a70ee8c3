//! Generated levels, against the graph of positions.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::{Graph, read};
use crate::base::{Resources, Size, Source};
use crate::games;
use crate::games::puzzle::{LevelRequest, Settings};
use crate::solving::generate::LevelMaker;

const COUNT: usize = 4;

/// The graph of each level, once its claimed optimum has been confirmed.
fn confirmed(game: &str, (rows, cols): (usize, usize), request: LevelRequest) -> Vec<Graph> {
    let (game, resources) = (games::named(game).unwrap(), Resources::isolated());
    let request = LevelRequest { size: Some(Size { rows, cols }), ..request };
    let made = LevelMaker::new(game, request.clone(), 7, 1, &resources).unwrap().levels(COUNT).unwrap();
    assert_eq!(made.iter().map(|made| &made.text).collect::<HashSet<_>>().len(), COUNT);
    let graphs = made.iter().map(|made| {
        let level = read(Source::new(format!("made.{}", game.extensions()[0]), &made.text), &request.settings).unwrap();
        let graph = Graph::of(&*level.puzzle).unwrap();
        let optimum = graph.cheapest_after(&[]);
        assert_eq!(made.optimum(), optimum, "{}", made.text);
        assert_eq!(optimum.is_none(), request.unsolvable, "{}", made.text);
        assert!(request.optimum.as_ref().is_none_or(|range| range.contains(&optimum.unwrap())), "{}", made.text);
        graph
    });
    graphs.collect()
}

#[test]
fn sokoban_optima_hold_under_both_metrics() {
    for (metric, optimum) in [("moves", 10..=16), ("pushes", 4..=6)] {
        let settings = Settings::of("metric", metric);
        confirmed(
            "sokoban",
            (5, 7),
            LevelRequest { boxes: Some(2), optimum: Some(optimum), settings, ..LevelRequest::default() },
        );
    }
}

#[test]
fn tile_optima_hold_for_any_goal_and_traps_have_none() {
    let settings = Settings::of("goal", "snail");
    confirmed("tiles", (2, 3), LevelRequest { optimum: Some(12..=15), settings, ..LevelRequest::default() });
    confirmed("tiles", (3, 2), LevelRequest::default());
    confirmed("tiles", (2, 3), LevelRequest { unsolvable: true, ..LevelRequest::default() });
}

#[test]
fn tile_optima_hold_under_weights() {
    let heavy = json!({"2": 30, "5": 400});
    for (weights, optimum) in [(json!("face"), Some(40..=41)), (heavy.clone(), Some(900..=1400)), (heavy, None)] {
        let settings = Settings::of("weights", weights);
        confirmed("tiles", (2, 3), LevelRequest { optimum, settings, ..LevelRequest::default() });
    }
}

#[test]
fn a_weighted_board_too_large_to_list_gets_its_exact_optimum_by_a_walk() {
    let settings = Settings::of("weights", "face");
    let size = Some(Size { rows: 6, cols: 6 });
    let request = LevelRequest { size, optimum: Some(400..=400), settings, ..LevelRequest::default() };
    let resources = Resources::isolated();
    let made = LevelMaker::new(games::named("tiles").unwrap(), request, 7, 1, &resources).unwrap().levels(1).unwrap();
    assert_eq!(made[0].optimum(), Some(400));
}

#[test]
fn an_optimum_that_the_weights_skip_is_refused_at_once() {
    let settings = Settings::of("weights", (1..9).map(|tile| (tile.to_string(), 10)).collect::<Value>());
    let request = LevelRequest { optimum: Some(41..=49), settings, ..LevelRequest::default() };
    let refusal = games::named("tiles").unwrap().generator(&request).unwrap().err();
    assert_eq!(refusal.unwrap(), "under these weights no 3x3 board has such an optimum");
}

#[test]
fn akari_optima_hold_and_unique_boards_have_one_solution() {
    confirmed("akari", (4, 4), LevelRequest { optimum: Some(4..=5), ..LevelRequest::default() });
    for graph in confirmed("akari", (4, 4), LevelRequest { unique: true, ..LevelRequest::default() }) {
        assert_eq!(graph.solved_positions(), 1);
    }
}
