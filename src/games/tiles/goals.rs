//! The standard solved arrangements.

use super::board::BLANK;
use super::settings::Goal;
use crate::base::{Direction, Size};

/// The tile on each cell.
pub(super) fn arrange(goal: Goal, size: Size) -> Vec<u16> {
    let tiles = 1..size.area() as u16;
    match goal {
        Goal::BlankLast => tiles.chain([BLANK]).collect(),
        Goal::BlankFirst => [BLANK].into_iter().chain(tiles).collect(),
        Goal::Snail => {
            const CLOCKWISE: [Direction; 4] = [Direction::Right, Direction::Down, Direction::Left, Direction::Up];
            let mut cells = vec![BLANK; size.area()];
            let (mut cell, mut turns) = (0, 0);
            for tile in tiles {
                cells[cell] = tile;
                let ahead =
                    |turns: usize| size.neighbour(cell, CLOCKWISE[turns % 4]).filter(|&next| cells[next] == BLANK);
                turns += usize::from(ahead(turns).is_none());
                cell = ahead(turns).unwrap_or(cell);
            }
            cells
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_snail_winds_clockwise_and_ends_in_the_blank() {
        assert_eq!(arrange(Goal::Snail, Size { rows: 3, cols: 3 }), [1, 2, 3, 8, 0, 4, 7, 6, 5]);
        assert_eq!(arrange(Goal::Snail, Size { rows: 3, cols: 4 }), [1, 2, 3, 4, 10, 11, 0, 5, 9, 8, 7, 6]);
        assert_eq!(arrange(Goal::Snail, Size { rows: 3, cols: 2 }), [1, 2, 0, 3, 5, 4]);
    }
}
