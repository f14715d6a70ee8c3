//! The fixed spelling of a level that lock files hash.

use super::board::{Board, Terrain};
use super::settings::Metric;

pub(super) fn of(board: &Board, metric: Metric) -> String {
    let size = board.size();
    // A wall that touches no floor, even at a corner, is spelled as a space.
    let symbol = |cell: usize| {
        let has_box = board.boxes().binary_search(&cell).is_ok();
        match board.terrain()[cell] {
            Terrain::Wall if board.touches_floor(cell) => '#',
            Terrain::Goal if cell == board.player() => '+',
            Terrain::Goal if has_box => '*',
            Terrain::Goal => '.',
            Terrain::Floor if cell == board.player() => '@',
            Terrain::Floor if has_box => '$',
            Terrain::Fragile if cell == board.player() => '&',
            Terrain::Fragile => '~',
            Terrain::Floor | Terrain::Wall => ' ',
        }
    };
    let row = |row: usize| (0..size.cols).map(|col| symbol(size.cell(row, col))).collect::<String>();
    let unit = match metric {
        Metric::Moves => "move",
        Metric::Pushes => "push",
    };
    // Spare goals need no word: the rows show them.
    let weights = board.weights().filter(|_| metric == Metric::Moves);
    let weights: String = weights.into_iter().flatten().map(|weight| format!(" {weight}")).collect();
    format!("sokoban {unit}{weights}\n{}", (0..size.rows).map(row).collect::<Vec<_>>().join("\n"))
}
