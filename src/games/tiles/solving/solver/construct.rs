//! Row-by-row construction: a valid plan for any solvable board, without search and far from optimal.
//!
//! As a person would: finish the top row or the left column, whichever is shorter, and go on with
//! the smaller board. Tiles travel diagonally where they can, at three moves a step instead of five.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};

use super::bounded_search::Moves;
use crate::base::{Direction, Size};
use crate::games::tiles::board::BLANK;
use crate::games::tiles::solving::measures;

/// A plan from `tiles` to `goal`, or `None` if there is none.
pub(super) fn construct(size: Size, tiles: &[u16], goal: &[u16]) -> Option<Moves> {
    // Aim for the goal with its blank walked to the last corner, and walk it back at the end.
    let mut target = Builder::new(size, goal);
    target.route(size.area() - 1)?;
    let mut builder = Builder::new(size, tiles);
    let (mut top, mut left) = (0, 0);
    while size.rows - top > 2 || size.cols - left > 2 {
        if size.rows - top >= size.cols - left {
            let cell = |depth, place| size.cell(top + depth, left + place);
            builder.finish_line(size.cols - left, cell, &target.tiles)?;
            top += 1;
        } else {
            let cell = |depth, place| size.cell(top + place, left + depth);
            builder.finish_line(size.rows - top, cell, &target.tiles)?;
            left += 1;
        }
    }
    let corner = [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(row, col)| size.cell(top + row, left + col));
    builder.arrange(&corner, &corner[..3], &target.tiles)?;
    for direction in target.plan.iter().rev() {
        builder.play(direction.opposite());
    }
    Some(builder.plan)
}

struct Builder {
    size: Size,
    /// The row and column of each cell, to spare millions of divisions.
    spots: Vec<(u8, u8)>,
    tiles: Vec<u16>,
    cells: Vec<usize>,
    /// Cells that the blank must keep out of.
    locked: Vec<bool>,
    plan: Moves,
    /// For each cell, the last route to reach it and the move that did.
    reached: Vec<(u32, Direction)>,
    routes: u32,
    queue: VecDeque<(usize, Direction)>,
}

impl Builder {
    fn new(size: Size, tiles: &[u16]) -> Self {
        let spots = (0..size.area()).map(|cell| size.row_col(cell));
        Self {
            size,
            spots: spots.map(|(row, col)| (row as u8, col as u8)).collect(),
            tiles: tiles.to_vec(),
            cells: measures::cells_by_tile(tiles),
            locked: vec![false; size.area()],
            plan: Moves::new(),
            reached: vec![(0, Direction::Up); size.area()],
            routes: 0,
            queue: VecDeque::new(),
        }
    }

    fn cell_of(&self, tile: u16) -> usize {
        self.cells[usize::from(tile)]
    }

    fn distance(&self, from: usize, to: usize) -> u8 {
        let (from, to) = (self.spots[from], self.spots[to]);
        from.0.abs_diff(to.0) + from.1.abs_diff(to.1)
    }

    /// The next cell in a direction that is known to stay on the board.
    fn beside(&self, cell: usize, direction: Direction) -> usize {
        match direction {
            Direction::Up => cell - self.size.cols,
            Direction::Down => cell + self.size.cols,
            Direction::Left => cell - 1,
            Direction::Right => cell + 1,
        }
    }

    fn exits(&self, cell: usize) -> [Option<(usize, Direction)>; 4] {
        let (row, col) = (usize::from(self.spots[cell].0), usize::from(self.spots[cell].1));
        let inside = [row > 0, row + 1 < self.size.rows, col > 0, col + 1 < self.size.cols];
        Direction::ALL.map(|direction| {
            let next = inside[direction as usize].then(|| self.beside(cell, direction))?;
            (!self.locked[next]).then_some((next, direction))
        })
    }

    fn play(&mut self, direction: Direction) {
        let blank = self.cell_of(BLANK);
        let next = self.beside(blank, direction);
        self.cells.swap(BLANK.into(), self.tiles[next].into());
        self.tiles.swap(blank, next);
        if self.plan.pop_if(|last| *last == direction.opposite()).is_none() {
            self.plan.push(direction);
        }
    }

    /// Takes the blank to `target` by a shortest way round the locked cells.
    ///
    /// This is A* from the target, with a double-ended queue for its two possible costs.
    fn route(&mut self, target: usize) -> Option<()> {
        let blank = self.cell_of(BLANK);
        self.routes += 1;
        self.queue.clear();
        self.queue.push_back((target, Direction::Up));
        while self.reached[blank].0 != self.routes {
            let (cell, onward) = self.queue.pop_front()?;
            if self.reached[cell].0 == self.routes {
                continue;
            }
            self.reached[cell] = (self.routes, onward);
            let distance = self.distance(cell, blank);
            for (next, direction) in self.exits(cell).into_iter().flatten() {
                if self.distance(next, blank) < distance {
                    self.queue.push_front((next, direction.opposite()));
                } else {
                    self.queue.push_back((next, direction.opposite()));
                }
            }
        }
        while self.cell_of(BLANK) != target {
            self.play(self.reached[self.cell_of(BLANK)].1);
        }
        Some(())
    }

    /// Moves `tile` one step nearer to `target`, on the side that the blank reaches soonest.
    fn step_towards(&mut self, tile: u16, target: usize) -> Option<()> {
        let (cell, blank) = (self.cell_of(tile), self.cell_of(BLANK));
        let exits = self.exits(cell).into_iter().flatten();
        let nearer = exits.filter(|&(to, _)| self.distance(to, target) < self.distance(cell, target));
        let (next, direction) = nearer.min_by_key(|&(next, _)| {
            let (from, to, end) = (self.spots[blank], self.spots[next], self.spots[target]);
            let in_line = from.0 == to.0 || from.1 == to.1;
            let behind = in_line && self.distance(blank, cell) < self.distance(blank, next);
            let walk = u32::from(self.distance(blank, next)) + 2 * u32::from(behind);
            walk + 2 * u32::from(to.0.abs_diff(end.0).max(to.1.abs_diff(end.1)))
        })?;
        self.locked[cell] = true;
        self.route(next)?;
        self.locked[cell] = false;
        self.play(direction.opposite());
        Some(())
    }

    fn bring(&mut self, tile: u16, target: usize) -> Option<()> {
        while self.cell_of(tile) != target {
            self.step_towards(tile, target)?;
        }
        self.locked[target] = true;
        Some(())
    }

    /// Fills and locks a line that has at least two more lines behind it. `cell` takes a depth
    /// behind the line and a place along it.
    fn finish_line(&mut self, length: usize, cell: impl Fn(usize, usize) -> usize, goal: &[u16]) -> Option<()> {
        for place in 0..length - 2 {
            self.bring(goal[cell(0, place)], cell(0, place))?;
        }
        // The last two go in together, within a window of three cells by two.
        let window: [usize; 6] = std::array::from_fn(|at| cell(at / 2, length - 2 + at % 2));
        let [first, last, .., near, far] = window;
        if [first, last].iter().any(|&home| self.tiles[home] != goal[home]) {
            self.bring(goal[first], last)?;
            while !window.contains(&self.cell_of(goal[last])) {
                self.step_towards(goal[last], near)?;
            }
            if !window.contains(&self.cell_of(BLANK)) {
                let held = self.cell_of(goal[last]);
                self.locked[held] = true;
                self.route(if held == near { far } else { near })?;
                self.locked[held] = false;
            }
            self.locked[last] = false;
            self.arrange(&window, &[first, last], goal)?;
        }
        (self.locked[first], self.locked[last]) = (true, true);
        Some(())
    }

    /// Fills up to three `homes` by breadth-first search in a `window` that holds their tiles and
    /// the blank.
    fn arrange(&mut self, window: &[usize], homes: &[usize], goal: &[u16]) -> Option<()> {
        // The blank's cell, then the tiles'.
        let mut start = [usize::MAX; 4];
        let tiles = [BLANK].into_iter().chain(homes.iter().map(|&home| goal[home]));
        start.iter_mut().zip(tiles).for_each(|(cell, tile)| *cell = self.cell_of(tile));
        let mut came_from = HashMap::from([(start, None)]);
        let mut queue = VecDeque::new();
        let mut cells = start;
        while !cells[1..].starts_with(homes) {
            let exits = self.exits(cells[0]).into_iter().flatten();
            for (next, direction) in exits.filter(|(next, _)| window.contains(next)) {
                let mut moved = cells.map(|cell| if cell == next { cells[0] } else { cell });
                moved[0] = next;
                if let Entry::Vacant(new) = came_from.entry(moved) {
                    new.insert(Some((cells, direction)));
                    queue.push_back(moved);
                }
            }
            cells = queue.pop_front()?;
        }
        let trail = std::iter::successors(came_from[&cells], |(before, _)| came_from[before]);
        for (_, direction) in trail.collect::<Vec<_>>().into_iter().rev() {
            self.play(direction);
        }
        Some(())
    }
}
