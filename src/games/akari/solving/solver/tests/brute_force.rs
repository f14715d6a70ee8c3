//! Random boards, and Akari's rules read straight off the grid.

use super::super::super::board::{Board, Square};
use crate::base::{Direction, Random, Size};

pub(super) fn drawn(rows: &[&str]) -> Board {
    let square = |symbol| match symbol {
        b'.' => Square::White,
        b'#' => Square::Wall,
        digit => Square::Clue(digit - b'0'),
    };
    let size = Size { rows: rows.len(), cols: rows[0].len() };
    Board::new(size, rows.concat().bytes().map(square).collect()).unwrap()
}

/// A solvable board: `walls` percent of it is wall, and `clues` percent of the walls are numbered.
pub(super) fn planted(random: &mut Random, size: Size, walls: usize, clues: usize) -> Board {
    let square = |_| if random.below(100) < walls { Square::Wall } else { Square::White };
    let plain = Board::new(size, (0..size.area()).map(square).collect()).unwrap();
    let mut order: Vec<usize> = whites(&plain).collect();
    random.shuffle(&mut order);
    let mut bulbs = vec![false; size.area()];
    for cell in order {
        bulbs[cell] = !seen_from(&plain, cell).any(|other| bulbs[other]);
    }
    let mut squares = plain.squares().to_vec();
    for (cell, square) in squares.iter_mut().enumerate() {
        if *square == Square::Wall && random.below(100) < clues {
            *square = Square::Clue(size.neighbours(cell).filter(|&next| bulbs[next]).count() as u8);
        }
    }
    Board::new(size, squares).unwrap()
}

/// A board of up to `side` by `side`. One in four has a random clue, and may be unsolvable.
pub(super) fn small(random: &mut Random, side: usize) -> Board {
    let size = Size { rows: side - random.below(side) / 2, cols: side - random.below(side) };
    let (walls, clues) = (5 + random.below(35), [0, 20, 60][random.below(3)]);
    let mut squares = planted(random, size, walls, clues).squares().to_vec();
    if random.below(4) == 0 {
        squares[random.below(size.area())] = Square::Clue(random.below(5) as u8);
    }
    Board::new(size, squares).unwrap()
}

fn whites(board: &Board) -> impl Iterator<Item = usize> {
    (0..board.size().area()).filter(|&cell| board.squares()[cell] == Square::White)
}

fn seen_from(board: &Board, cell: usize) -> impl Iterator<Item = usize> {
    Direction::ALL.into_iter().flat_map(move |direction| {
        let step = move |&from: &usize| board.size().neighbour(from, direction);
        std::iter::successors(step(&cell), step).take_while(|&next| board.squares()[next] == Square::White)
    })
}

pub(super) fn is_solution(board: &Board, bulbs: &[usize]) -> bool {
    let is_bulb = |cell: &usize| bulbs.binary_search(cell).is_ok();
    bulbs.is_sorted_by(|first, second| first < second)
        && bulbs.iter().all(|&cell| board.squares()[cell] == Square::White)
        && board.squares().iter().enumerate().all(|(cell, &square)| match square {
            Square::White => is_bulb(&cell) != seen_from(board, cell).any(|other| is_bulb(&other)),
            Square::Wall => true,
            Square::Clue(need) => board.size().neighbours(cell).filter(is_bulb).count() == usize::from(need),
        })
}

/// Every set of bulbs that see no other and light every cell.
fn lightings(board: &Board, dark: u128, allowed: u128, bulbs: u128, found: &mut Vec<u128>) {
    let lit_by = |cell| seen_from(board, cell).fold(1_u128 << cell, |lit, next| lit | 1 << next);
    if dark == 0 {
        return found.push(bulbs);
    }
    let mut allowed = allowed & dark;
    let mut decisions = allowed & lit_by(dark.trailing_zeros() as usize);
    while decisions != 0 {
        let cell = decisions.trailing_zeros() as usize;
        lightings(board, dark & !lit_by(cell), allowed, bulbs | 1 << cell, found);
        decisions &= !(1 << cell);
        allowed &= !(1 << cell);
    }
}

pub(super) fn all_solutions(board: &Board) -> Vec<Vec<usize>> {
    let (dark, mut found) = (whites(board).fold(0, |dark, cell| dark | 1 << cell), Vec::new());
    lightings(board, dark, dark, 0, &mut found);
    let cells = |set: u128| whites(board).filter(|&cell| set >> cell & 1 == 1).collect::<Vec<_>>();
    found.into_iter().map(cells).filter(|bulbs| is_solution(board, bulbs)).collect()
}

/// Some bulbs, in any order, that see no other and exceed no clue.
pub(super) fn legal_bulbs(random: &mut Random, board: &Board) -> Vec<usize> {
    let (size, mut bulbs) = (board.size(), Vec::new());
    let mut order: Vec<usize> = whites(board).collect();
    random.shuffle(&mut order);
    order.truncate(random.below(order.len() + 1));
    for cell in order {
        let is_full = |wall| {
            let beside = size.neighbours(wall).filter(|next| bulbs.contains(next)).count();
            board.squares()[wall] == Square::Clue(beside as u8)
        };
        let is_lit = seen_from(board, cell).any(|other| bulbs.contains(&other));
        if !is_lit && !size.neighbours(cell).any(is_full) {
            bulbs.push(cell);
        }
    }
    bulbs
}
