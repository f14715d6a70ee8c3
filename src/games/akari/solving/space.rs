//! Akari for the textbook algorithms. An action puts a bulb on any cell that may take one.
//!
//! A state is two bit sets: the bulbs, then the dark cells.

use super::board::{Board, Square};
use super::deduction::sight;
use crate::base::Size;
use crate::games::puzzle::HeuristicKind::{Admissible, CanOverestimate};
use crate::games::puzzle::{Estimator, Heuristic, Space, Step};

pub(super) struct AkariSpace {
    board: Board,
    /// Each clue's cell and number.
    clues: Vec<(usize, usize)>,
    /// The length of one bit set.
    words: usize,
}

fn has(set: &[u16], cell: usize) -> bool {
    set[cell / 16] >> (cell % 16) & 1 == 1
}

fn put(set: &mut [u16], cell: usize, is_member: bool) {
    set[cell / 16] = set[cell / 16] & !(1 << (cell % 16)) | u16::from(is_member) << (cell % 16);
}

fn count(set: &[u16]) -> usize {
    set.iter().map(|word| word.count_ones() as usize).sum()
}

impl AkariSpace {
    pub(super) fn new(board: &Board) -> Self {
        let clues = board.squares().iter().enumerate().filter_map(|(cell, square)| match *square {
            Square::Clue(wanted) => Some((cell, usize::from(wanted))),
            Square::White | Square::Wall => None,
        });
        Self { board: board.clone(), clues: clues.collect(), words: board.size().area().div_ceil(16) }
    }

    fn members<'s>(&self, set: &'s [u16]) -> impl Iterator<Item = usize> + use<'s> {
        (0..self.board.size().area()).filter(|&cell| has(set, cell))
    }

    fn sight(&self, cell: usize) -> impl Iterator<Item = usize> {
        sight(self.board.size(), self.board.squares(), cell)
    }

    fn bulbs_beside(&self, bulbs: &[u16], cell: usize) -> usize {
        self.board.size().neighbours(cell).filter(|&next| has(bulbs, next)).count()
    }

    fn lacking(&self, bulbs: &[u16]) -> usize {
        self.clues.iter().map(|&(cell, wanted)| wanted - self.bulbs_beside(bulbs, cell)).sum()
    }

    /// The fewer and the more of the rows, and of the columns, that still have a dark cell.
    fn dark_lines(&self, dark: &[u16]) -> (usize, usize) {
        let [mut rows, mut cols] = [[0; Size::MAX_SIDE / 16]; 2];
        for (row, col) in self.members(dark).map(|cell| self.board.size().row_col(cell)) {
            put(&mut rows, row, true);
            put(&mut cols, col, true);
        }
        (count(&rows).min(count(&cols)), count(&rows).max(count(&cols)))
    }

    /// Dark cells, taken in order, no two of which one new bulb could light. Each needs its own.
    fn apart(&self, dark: &[u16]) -> usize {
        let (mut claimed, mut chosen) = (vec![0; self.words], 0);
        for cell in self.members(dark) {
            let lighters = || self.sight(cell).filter(|&seen| has(dark, seen));
            if !lighters().any(|seen| has(&claimed, seen)) {
                lighters().for_each(|seen| put(&mut claimed, seen, true));
                chosen += 1;
            }
        }
        chosen
    }

    fn clue_sum(&self) -> usize {
        self.clues.iter().map(|&(_, wanted)| wanted).sum()
    }

    fn shorter_side(&self) -> usize {
        self.board.size().rows.min(self.board.size().cols)
    }
}

/// A figure less the bulbs, unless they are more.
fn less(figure: usize, bulbs: &[u16]) -> usize {
    figure.checked_sub(count(bulbs)).unwrap_or(figure)
}

/// An estimate from the bulbs and the dark cells.
type Rule = fn(&AkariSpace, &[u16], &[u16]) -> usize;

const HEURISTICS: &[(Rule, Heuristic)] = &[
    (|space, _, dark| count(dark) / space.dark_lines(dark).1.max(1), Heuristic::new("a", CanOverestimate)),
    (|space, bulbs, _| space.clue_sum().saturating_sub(count(bulbs)), Heuristic::new("b", CanOverestimate)),
    (|space, bulbs, _| space.lacking(bulbs), Heuristic::new("c", CanOverestimate)),
    (|space, bulbs, _| less(space.shorter_side() + 1, bulbs), Heuristic::new("d", CanOverestimate)),
    (|space, bulbs, dark| less(space.dark_lines(dark).0, bulbs), Heuristic::new("e", CanOverestimate)),
    (
        |space, _, dark| space.apart(dark),
        Heuristic::new("apart", Admissible)
            .meaning("the size of a set of dark cells of which no two could share a bulb"),
    ),
];

impl Space for AkariSpace {
    fn start(&self) -> Vec<u16> {
        let mut state = vec![0; 2 * self.words];
        for (cell, &square) in self.board.squares().iter().enumerate() {
            put(&mut state[self.words..], cell, square == Square::White);
        }
        state
    }

    fn is_goal(&self, state: &[u16]) -> bool {
        let (bulbs, dark) = state.split_at(self.words);
        count(dark) == 0 && self.lacking(bulbs) == 0
    }

    fn actions(&self, state: &[u16], into: &mut Vec<Step>) {
        let (bulbs, dark) = state.split_at(self.words);
        let is_full = |cell: usize| matches!(self.board.squares()[cell], Square::Clue(wanted) if self.bulbs_beside(bulbs, cell) == usize::from(wanted));
        let open = self.members(dark).filter(|&cell| !self.board.size().neighbours(cell).any(is_full));
        into.extend(open.map(|cell| Step::mark(self.board.size(), cell)));
    }

    fn apply(&self, state: &mut [u16], step: Step) -> u64 {
        let Some(cell) = step.marked_cell(self.board.size()) else { return 0 };
        let (bulbs, dark) = state.split_at_mut(self.words);
        put(bulbs, cell, true);
        self.sight(cell).for_each(|lit| put(dark, lit, false));
        1
    }

    fn heuristics(&self) -> Vec<Heuristic> {
        HEURISTICS.iter().map(|&(_, heuristic)| heuristic).collect()
    }

    fn estimator_at(&self, place: usize) -> Estimator<'_> {
        Box::new(move |state| Some(HEURISTICS[place].0(self, &state[..self.words], &state[self.words..]) as u64))
    }

    /// The row and column of each bulb.
    fn numbers(&self, state: &[u16]) -> Vec<usize> {
        self.members(&state[..self.words])
            .flat_map(|cell| <[usize; 2]>::from(self.board.size().row_col(cell)))
            .collect()
    }

    fn attributes(&self) -> serde_json::Value {
        let size = self.board.size();
        let walls = (0..size.area()).filter(|&cell| self.board.squares()[cell] != Square::White);
        let walls: Vec<_> = walls.map(|cell| size.row_col(cell)).collect();
        let clues: Vec<_> = self.clues.iter().map(|&(cell, wanted)| (size.row_col(cell), wanted)).collect();
        serde_json::json!({"game": "akari", "rows": size.rows, "cols": size.cols, "walls": walls, "clues": clues})
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lettered_heuristics_on_a_board_worked_by_hand() {
        // ..1.
        // ....
        // 2...
        let mut squares = vec![Square::White; 12];
        (squares[2], squares[8]) = (Square::Clue(1), Square::Clue(2));
        let board = Board::new(Size { rows: 3, cols: 4 }, squares).unwrap();
        let space = AkariSpace::new(&board);
        let after = |bulbs: &[usize]| -> Vec<u64> {
            let mut state = space.start();
            bulbs.iter().for_each(|&cell| _ = space.apply(&mut state, Step::mark(board.size(), cell)));
            (0..5).filter_map(|place| space.estimator_at(place)(&state)).collect()
        };
        assert_eq!(after(&[]), [10 / 4, 3, 3, 4, 3]);
        // Five cells stay dark, in two rows and three columns.
        assert_eq!(after(&[4]), [5 / 3, 2, 2, 3, 1]);
        // One cell stays dark, and two bulbs outnumber its one row.
        assert_eq!(after(&[4, 9]), [1, 1, 1, 2, 1]);
    }
}
