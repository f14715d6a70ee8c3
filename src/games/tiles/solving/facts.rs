//! What `grade inspect` adds for sliding tiles. None of it takes a search, so any size will do.

use serde_json::{Map, Value, json};

use super::TilesPuzzle;
use super::board::{BLANK, Board, blank_cell};
use super::measures::{self, Bounds, cells_by_tile};
use crate::base::{counted, listed, shortened};
use crate::games::puzzle::{Facts, Measure, PlanNotation, Puzzle};

pub(super) fn of(puzzle: &TilesPuzzle) -> Facts {
    let board = &puzzle.board;
    let (size, start, goal) = (board.size(), board.start(), board.goal());
    let rows = |tiles: &[u16]| json!(tiles.chunks(size.cols).collect::<Vec<_>>());
    let (mut neighbours, mut scenes) = (Vec::<Value>::new(), Vec::new());
    for step in puzzle.start().legal_steps() {
        let (mut position, mut tiles, name) = (puzzle.start(), start.to_vec(), puzzle.name_step(step));
        if let (&[from, to], Ok(_)) = (&position.footprint(step)[..], position.apply(step)) {
            tiles.swap(from, to);
            neighbours.push(json!({"move": name, "board": rows(&tiles)}));
            scenes.push((name, position.scene()));
        }
    }
    let cycles = cycles(board);
    let spell = |cycle: &Vec<u16>| format!("({})", cycle.iter().map(u16::to_string).collect::<Vec<_>>().join(" "));
    let spelled = match cycles.len() {
        0 => "none".to_owned(),
        count => {
            let all: String = cycles.iter().map(spell).collect();
            format!("{count}: {}", shortened(&all, 72))
        }
    };
    let snake = |place: usize| match size.row_col(place) {
        (row, col) if row % 2 == 1 => size.cell(row, size.cols - 1 - col),
        _ => place,
    };
    let bounds = Bounds::in_moves(board);
    let mut measures = vec![
        Measure::unworded("goal", rows(goal)),
        Measure::count("hamming", bounds.hamming(start)),
        Measure::count("manhattan", bounds.manhattan(start)),
        Measure::count("linear_conflict", bounds.linear_conflict(start)),
        Measure::count("inversions", inversions(board, |place| place)),
        Measure::count("snake_inversions", inversions(board, snake)),
        Measure::worded("cycles", cycles.clone(), spelled),
        Measure::worded("neighbours", neighbours, listed(scenes.iter().map(|(name, _)| name), 4)),
    ];
    if board.is_weighted() {
        measures.extend(weighted(board));
    }
    Facts { argument: Some(parity(board, &cycles)), measures, marked: Vec::new(), scenes }
}

/// The weights, and the three lower bounds with each move counted at its cost.
fn weighted(board: &Board) -> [Measure; 4] {
    let weights = (1..board.size().area() as u16).map(|tile| (tile, board.weight(tile)));
    let by_tile: Map<_, _> = weights.clone().map(|(tile, weight)| (tile.to_string(), weight.into())).collect();
    let dearer =
        weights.clone().filter(|&(_, weight)| weight > 1).map(|(tile, weight)| format!("tile {tile} costs {weight}"));
    let bounds = Bounds::in_cost(board);
    let is_face = weights.clone().all(|(tile, weight)| tile == weight);
    [
        Measure::worded(
            "weights",
            by_tile,
            if is_face { "each tile costs its number".to_owned() } else { listed(dearer, 8) },
        ),
        Measure::count("weighted_hamming", bounds.hamming(board.start())),
        Measure::count("weighted_manhattan", bounds.manhattan(board.start())),
        Measure::count("weighted_linear_conflict", bounds.linear_conflict(board.start())),
    ]
}

fn parity(board: &Board, cycles: &[Vec<u16>]) -> (bool, String) {
    let swaps: usize = cycles.iter().map(|cycle| cycle.len() - 1).sum();
    let distance = board.size().distance(blank_cell(board.start()), blank_cell(board.goal()));
    let is_solvable = measures::is_solvable(board.size(), board.start(), board.goal());
    let verdict = if is_solvable { "agree" } else { "differ, and every move flips both" };
    let (swaps, distance) = (counted(swaps, "swap"), counted(distance, "step"));
    (is_solvable, format!("the board is {swaps} from the goal and the blank {distance}; the parities {verdict}"))
}

/// The cycles of two or more. A cell is named by the tile that belongs on it, and is followed by
/// the tile that stands on it. Each cycle starts with its least name.
fn cycles(board: &Board) -> Vec<Vec<u16>> {
    let homes = cells_by_tile(board.goal());
    let mut seen = vec![false; homes.len()];
    let mut cycles = Vec::new();
    for first in 0..homes.len() as u16 {
        let orbit = std::iter::successors(Some(first), |&name| Some(board.start()[homes[usize::from(name)]]));
        let cycle: Vec<u16> =
            orbit.take_while(|&name| !std::mem::replace(&mut seen[usize::from(name)], true)).collect();
        cycles.extend((cycle.len() > 1).then_some(cycle));
    }
    cycles
}

/// The pairs of tiles that come in one order here and the other in the goal, when both boards are
/// read along `cell_at`.
fn inversions(board: &Board, cell_at: impl Fn(usize) -> usize) -> u64 {
    let read = |tiles: &[u16]| (0..tiles.len()).map(|place| tiles[cell_at(place)]).collect::<Vec<_>>();
    let ranks = cells_by_tile(&read(board.goal()));
    let (mut earlier, mut count) = (Vec::new(), 0);
    for tile in read(board.start()).into_iter().filter(|&tile| tile != BLANK) {
        let rank = ranks[usize::from(tile)] as u16;
        let place = earlier.partition_point(|&other| other < rank);
        count += (earlier.len() - place) as u64;
        earlier.insert(place, rank);
    }
    count
}
