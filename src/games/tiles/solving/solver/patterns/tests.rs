//! The tables against plain searches, and the cache against damage.

use std::collections::{HashMap, VecDeque};
use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::super::automaton::Automaton;
use super::super::beam::BeamSearch;
use super::super::bounded_search::{CostRange, Solution, StopCheck};
use super::super::incumbent::Incumbent;
use super::super::linear_conflict;
use super::super::tests::{HOUR, scrambled, weighted};
use super::database::{Database, Pattern};
use super::layout::{Cells, MAX_CELLS, members, order_of};
use super::tier::Tier;
use super::*;
use crate::base::{Random, Silent, Size};
use crate::games::tiles::board::blank_cell;
use crate::games::tiles::solving::measures;

fn database(resources: &Resources, shape: Shape, homes: Cells) -> Database {
    let pattern = Pattern::new(shape, homes, resources).unwrap();
    let table = breadth_first::build(&pattern, resources, &mut Meter::counted(u64::MAX), &Silent).unwrap();
    Database { pattern, table }
}

fn first_cheapest(start: &dyn BoundedSearch, automaton: &Automaton) -> Solution {
    let mut check = StopCheck::new(Meter::counted(u64::MAX));
    let mut bounds = (start.estimate()..).step_by(2).map(CostRange::exactly);
    bounds.find_map(|costs| start.search(&[], costs, automaton, &mut check).unwrap()).unwrap()
}

#[test]
fn every_entry_is_the_distance_that_a_plain_search_finds() {
    let shape = Shape { size: Size { rows: 4, cols: 3 }, blank: 1 };
    let homes: Cells = 0b0010_0001_0101;
    let database = database(&Resources::isolated(), shape, homes);
    let mut distances = HashMap::new();
    let mut queue = VecDeque::from([(members(homes).collect::<Vec<_>>(), shape.blank, 0)]);
    while let Some((cells, blank, distance)) = queue.pop_front() {
        if *distances.entry((cells.clone(), blank)).or_insert(u16::MAX) <= distance {
            continue;
        }
        distances.insert((cells.clone(), blank), distance);
        for next in shape.size.neighbours(blank) {
            let moved = cells.iter().map(|&cell| if cell == next { blank } else { cell }).collect();
            if moved == cells {
                queue.push_front((moved, next, distance));
            } else {
                queue.push_back((moved, next, distance + 1));
            }
        }
    }
    assert_eq!(distances.len(), 12 * 11 * 10 * 9 * 8);
    for ((cells, blank), distance) in distances.into_iter().filter(|((_, blank), _)| blank % 5 == 0) {
        let occupied = cells.iter().map(|cell| 1 << cell).sum();
        let met = members(occupied).filter_map(|cell| cells.iter().position(|&at| at == cell));
        let zone = database.pattern.layout.zone(occupied, blank);
        let order = order_of(&met.collect::<Vec<_>>());
        assert_eq!(database.distance(zone, order, distance % 2 == 1), Some(distance));
    }
}

#[test]
fn tables_find_the_same_plan_as_linear_conflict_for_any_goal() {
    let (resources, mut random) = (Resources::isolated(), Random::new(7));
    for (rows, cols, largest) in [(2, 5, 5), (3, 4, 4), (4, 4, 3), (6, 2, 4), (5, 5, 3)] {
        let size = Size { rows, cols };
        let board = scrambled(size, 28, &mut random);
        let shape = Shape::of(size, blank_cell(board.goal())).unwrap();
        let groups = shape.partition(largest).into_iter();
        let databases = groups.map(|homes| Arc::new(database(&resources, shape, homes))).collect();
        let tables = Tier { shape, databases }.search_from(size, board.start(), board.goal()).unwrap();
        let first = first_cheapest(&*linear_conflict::search_from(&board, board.start()), Automaton::basic());
        assert_eq!(first_cheapest(&*tables, Automaton::suited_to(&board)), first);

        let (mut check, plan) = (StopCheck::new(Meter::counted(u64::MAX)), &first.moves);
        let mut after = |prefix| tables.search(prefix, CostRange::exactly(first.cost), Automaton::basic(), &mut check);
        assert_eq!(after(&plan[..5]), Ok(Some(first.clone())));
        assert_eq!(after(&[plan[0], plan[0].opposite()]), Ok(None));

        let incumbent = Incumbent::new(&Budget::counted(&resources, 0));
        BeamSearch { board: &board, start: &*tables, incumbent: &incumbent, memory: &resources.memory }
            .run_quickly(40_000);
        assert_eq!(incumbent.best_cost(), Some(first.cost));
    }
}

#[test]
fn weighted_tables_find_the_same_plan_as_linear_conflict_for_any_goal() {
    let (resources, mut random) = (Resources::isolated(), Random::new(8));
    let boards = [(2, 5, 4), (3, 4, 3), (4, 4, 2), (6, 2, 3), (5, 5, 3), (3, 3, 4)].repeat(2);
    for (round, (rows, cols, largest)) in boards.into_iter().enumerate() {
        let board = weighted(scrambled(Size { rows, cols }, 22, &mut random), 1 + round % 3, 3, &mut random);
        let loader = WeightedLoader::new(&board, &resources).unwrap();
        let tier = Arc::new(loader.build(largest, &mut Meter::counted(u64::MAX)).unwrap());
        let (tables, plain) =
            (loader.search_from(&tier, board.start()), linear_conflict::search_from(&board, board.start()));
        assert!(tables.estimate() >= measures::Bounds::in_cost(&board).manhattan(board.start()));
        assert_eq!(first_cheapest(&*tables, Automaton::suited_to(&board)), first_cheapest(&*plain, Automaton::basic()));
    }
}

#[test]
fn a_table_is_the_same_on_any_number_of_cores() {
    let shape = Shape { size: Size { rows: 7, cols: 2 }, blank: 0 };
    let [alone, shared] =
        [1, 3].map(|jobs| database(&Resources::new(jobs, 1 << 30, None, Arc::new(Silent)), shape, 0x3f00));
    assert!(alone.table.bytes().len() > 2 * breadth_first::CHUNK_BYTES);
    assert!(alone.table.bytes() == shared.table.bytes());
}

#[test]
fn every_tier_of_every_shape_covers_each_tile_once() {
    for (rows, cols) in (2..=16).flat_map(|rows| (2..=16).map(move |cols| (rows, cols))) {
        let size = Size { rows, cols };
        for shape in (0..size.area().min(MAX_CELLS)).filter_map(|blank| Shape::of(size, blank)) {
            for groups in shape.tiers() {
                let mut cells: Vec<_> = groups.iter().flat_map(|&homes| members(homes)).collect();
                cells.push(shape.blank);
                cells.sort_unstable();
                assert_eq!(cells, (0..size.area()).collect::<Vec<_>>(), "{shape:?}");
                assert!(groups.len() <= 8, "{shape:?}");
            }
        }
    }
}

/// The first table's bytes, if `expected` work repays a tier of the 2x5 board.
fn first_table(folder: &Path, expected: u64, memory: usize, limit: Duration) -> Option<Vec<u8>> {
    let resources = Resources::new(2, memory, Some(folder.to_owned()), Arc::new(Silent));
    let (budget, shape) = (Budget::timed(&resources, limit), Shape::of(Size { rows: 2, cols: 5 }, 9)?);
    let tier = TableLoader::new(&resources, shape).upgrade(expected, &budget, &mut budget.meter())?;
    Some(tier.databases[0].table.bytes().to_vec())
}

#[test]
fn tables_are_built_only_when_repaid_and_within_the_limits() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(first_table(folder.path(), 1000, 1 << 30, HOUR), None);
    assert_eq!(first_table(folder.path(), u64::MAX, 1000, HOUR), None);
    assert_eq!(first_table(folder.path(), u64::MAX, 1 << 30, Duration::ZERO), None);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn a_damaged_or_unwritable_cache_only_costs_time() {
    let folder = tempfile::tempdir().unwrap();
    let built = first_table(folder.path(), u64::MAX, 1 << 30, HOUR).unwrap();
    let file = fs::read_dir(folder.path()).unwrap().next().unwrap().unwrap().path();
    let intact = fs::read(&file).unwrap();
    fs::write(&file, [&[!intact[0]], &intact[1..]].concat()).unwrap();
    assert_eq!(first_table(folder.path(), u64::MAX, 1 << 30, HOUR).as_ref(), Some(&built));
    assert_eq!(fs::read(&file).unwrap(), intact);
    assert_eq!(first_table(&file.join("not a folder"), u64::MAX, 1 << 30, HOUR), Some(built));
}
