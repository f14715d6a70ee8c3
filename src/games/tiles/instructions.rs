//! The rules of sliding tiles in words, for the handout.

use super::TilesPuzzle;
use super::settings::Directions;
use crate::games::puzzle::Instructions;

impl Instructions for TilesPuzzle {
    fn instructions(&self) -> Vec<String> {
        let board = &self.board;
        let costs = || board.start().iter().filter(|&&tile| tile != 0).map(|&tile| (tile, board.weight(tile)));
        let cost = if !board.is_weighted() {
            "A plan's cost is its number of moves.".to_owned()
        } else if costs().all(|(tile, cost)| tile == cost) {
            "Sliding a tile costs the number on it.".to_owned()
        } else {
            let mut special: Vec<_> = costs().filter(|&(_, cost)| cost != 1).collect();
            special.sort_unstable();
            let special: Vec<_> = special.iter().map(|(tile, cost)| format!("tile {tile} costs {cost}")).collect();
            format!("Sliding a tile costs 1, except that {}.", crate::base::listed(special, usize::MAX))
        };
        let whose = match self.directions {
            Directions::Blank => {
                "A direction names the way that the blank moves: `Up` swaps the blank with the tile above it."
            }
            Directions::Tile => {
                "A direction names the way that the tile moves: `Up` slides the tile below the blank up into it."
            }
        };
        let rows: Vec<String> = (board.goal().chunks(board.size().cols))
            .map(|row| row.iter().map(u16::to_string).collect::<Vec<_>>().join(" "))
            .collect();
        let goal = match board.goal().len() {
            ..=36 => format!(
                "On a {} board the goal is `{}`, row by row, with 0 for the blank.",
                board.size(),
                rows.join(" / ")
            ),
            _ => "The goal of a large board is drawn beside it in the handout.".to_owned(),
        };
        vec![
            "Slide tiles into the blank, one at a time, until they stand as in the goal.".to_owned(),
            goal,
            cost,
            format!(
                "Write the moves in order, as `u`, `d`, `l` and `r` or as `Up`, `Down`, `Left` and `Right`. {whose}"
            ),
        ]
    }

    fn python_terms(&self) -> Option<String> {
        Some("In Python, a state is a tuple of the tiles, row by row, with 0 for the blank. An action is `'U'`, `'D'`, `'L'` or `'R'`. `problem` also has `goal`, `rows`, `cols`, and each tile's cost as `weights[tile]`.".to_owned())
    }
}
