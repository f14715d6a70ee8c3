//! What `grade inspect` adds for Sokoban.

use super::board::{Board, Terrain};
use super::dead_ends;
use crate::base::listed;
use crate::games::puzzle::{Facts, Measure};

pub(super) fn of(board: &Board) -> Facts {
    let size = board.size();
    let inside = size.flood([board.player()], |_, cell| board.terrain()[cell] != Terrain::Wall);
    let floor: Vec<usize> = (0..size.area()).filter(|&cell| inside[cell]).collect();
    let live = board.live_squares();
    let dead: Vec<usize> =
        floor.iter().copied().filter(|&cell| !live[cell] && board.terrain()[cell].bears_box()).collect();
    let places: Vec<Vec<usize>> = dead.iter().map(|&cell| <[usize; 2]>::from(size.row_col(cell)).to_vec()).collect();
    let legend = match dead.len() {
        0 => "0".to_owned(),
        count => format!("{count}, in brackets: no box gets from there to a goal"),
    };
    let mut has_box = vec![false; size.area()];
    board.boxes().iter().for_each(|&cell| has_box[cell] = true);
    let mut measures = vec![
        Measure::count("boxes", board.boxes().len()),
        Measure::count("floor_cells", floor.len()),
        Measure::worded("dead_squares", places, legend),
    ];
    if let Some(weights) = board.weights() {
        let text = format!("{}, in reading order", listed(weights, 20));
        measures.push(Measure::worded("box_weights", weights, text));
    }
    let fragile = board.cells_of(Terrain::Fragile).count();
    for (key, count) in [("spare_goals", board.spare_goals()), ("fragile_cells", fragile)] {
        measures.extend((count > 0).then(|| Measure::count(key, count)));
    }
    Facts {
        argument: dead_ends::explain(board, &has_box, board.player()).map(|why| (false, why.message)),
        measures,
        marked: dead,
        scenes: Vec::new(),
    }
}
