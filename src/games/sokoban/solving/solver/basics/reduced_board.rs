//! Dead-cell analysis: the part of a board that matters to a search, with its cells renumbered.
//!
//! Floor that the player cannot reach is dropped, and boxes that can never move become walls.
//! A cell is *live* if a box could come there from its start and go on to a goal, were it alone and
//! the player able to jump. Every box of every plan stays on live cells, whatever the metric and the
//! weights. Fragile floor is never live, which is all that a search needs to know of it. A spare
//! goal that is not live counts as plain floor.

use super::cells::Cell;
use super::shift::{Layout, Motion, Shift};
use super::symmetry;
use crate::base::{Direction, Size};
use crate::games::sokoban::board::{Board, Terrain};
use crate::games::sokoban::settings::Metric;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct State {
    pub(crate) boxes: Layout,
    pub(crate) player: Cell,
}

impl State {
    /// Makes a legal step. If it pushes a box, returns the box's weight.
    pub(crate) fn play(&mut self, board: &ReducedBoard, direction: Direction) -> Option<u32> {
        self.player = board.step(self.player, direction);
        let index = self.boxes.cells.binary_search(&self.player).ok()?;
        let weight = self.boxes.weight(index);
        self.boxes.move_box(index, board.step(self.player, direction));
        Some(weight)
    }
}

pub(crate) struct ReducedBoard {
    /// Each cell's neighbours in the order of [`Direction::ALL`]. The last entry is the wall.
    pub(crate) next: Vec<[Cell; 4]>,
    /// Each cell's row and column.
    pub(super) places: Vec<(u8, u8)>,
    /// The number of live cells.
    pub(crate) live: usize,
    pub(crate) start: State,
    /// The live goals, in rising order. There are at least as many as boxes.
    pub(crate) goals: Vec<Cell>,
    pub(crate) is_goal: Vec<bool>,
    /// The rotations and reflections that map the level onto itself. The identity is first.
    pub(crate) symmetries: Vec<Vec<Cell>>,
}

impl ReducedBoard {
    /// `None` if the level is plainly unsolvable.
    pub(crate) fn new(level: &Board, metric: Metric) -> Option<Self> {
        let (mut squares, fragile): (Vec<_>, Vec<_>) =
            reachable_floor(level).into_iter().partition(|&square| level.terrain()[square].bears_box());
        let is_stranded =
            |square: &usize| level.terrain()[*square] != Terrain::Goal && squares.binary_search(square).is_err();
        if level.boxes().iter().any(is_stranded) {
            return None;
        }

        let solid = squares.len();
        squares.extend(fragile);
        let draft = Self::numbered(level, metric, &squares, solid);
        let to_goal = draft.reach(&draft.goals, Motion::Pull);
        let from_start = draft.reach(&draft.start.boxes.cells, Motion::Push);
        let is_live = |cell: usize| cell < solid && to_goal[cell] && from_start[cell];
        if !draft.start.boxes.cells.iter().all(|&cell| is_live(cell)) {
            return None;
        }
        let (live, dead): (Vec<_>, Vec<_>) = (0..squares.len()).partition(|&cell| is_live(cell));
        let squares: Vec<_> = live.iter().chain(&dead).map(|&cell| squares[cell]).collect();
        let mut board = Self::numbered(level, metric, &squares, live.len());
        let live: Vec<_> = (0..board.live).collect();
        board.symmetries = symmetry::find(level.size(), &squares, [&board.goals, &board.start.boxes.cells, &live]);
        if board.has_weights() {
            board.symmetries.truncate(1);
        }
        (board.goals.len() >= board.box_count()).then_some(board)
    }

    /// The board whose cell `n` is the level's `squares[n]`. The first `live` are in rising order.
    fn numbered(level: &Board, metric: Metric, squares: &[usize], live: usize) -> Self {
        let size = level.size();
        let wall = squares.len();
        let mut cell_at = vec![wall; size.area()];
        for (cell, &square) in (0..).zip(squares) {
            cell_at[square] = cell;
        }
        let around =
            |&square: &usize| Direction::ALL.map(|way| size.neighbour(square, way).map_or(wall, |next| cell_at[next]));
        let is_goal: Vec<_> =
            (0..squares.len()).map(|cell| cell < live && level.terrain()[squares[cell]] == Terrain::Goal).collect();
        let weight = |index: usize| level.weights().filter(|_| metric == Metric::Moves).map_or(0, |all| all[index]);
        let boxes = level.boxes().iter().enumerate().map(|(index, &square)| (cell_at[square], weight(index)));
        let (cells, mut weights): (Vec<_>, Vec<_>) = boxes.filter(|&(cell, _)| cell != wall).unzip();
        if weights.iter().all(|&weight| weight == 0) {
            weights.clear();
        }
        let places = squares.iter().map(|&square| size.row_col(square));
        Self {
            next: squares.iter().map(around).chain([[wall; 4]]).collect(),
            places: places.map(|(row, col)| (row as u8, col as u8)).collect(),
            live,
            start: State { boxes: Layout { cells, weights }, player: cell_at[level.player()] },
            goals: (0..wall).filter(|&cell| is_goal[cell]).collect(),
            is_goal,
            symmetries: Vec::new(),
        }
    }

    pub(crate) fn box_count(&self) -> usize {
        self.start.boxes.cells.len()
    }

    pub(crate) fn spare_goals(&self) -> usize {
        self.goals.len() - self.box_count()
    }

    pub(crate) fn has_weights(&self) -> bool {
        !self.start.boxes.weights.is_empty()
    }

    pub(crate) fn is_solved(&self, boxes: &Layout) -> bool {
        boxes.cells.iter().all(|&cell| self.is_goal[cell])
    }

    /// Every plan's number of pushes, modulo 2: each push changes a box's chessboard colour.
    ///
    /// `None` with spare goals, where the colours of the goals that get filled are not known.
    pub(crate) fn push_parity(&self) -> Option<u64> {
        let colours = self.start.boxes.cells.iter().chain(&self.goals).map(|&cell| u64::from(self.manhattan(0, cell)));
        (self.spare_goals() == 0).then(|| colours.sum::<u64>() % 2)
    }

    /// The one cell that stands for every wall.
    pub(crate) fn wall(&self) -> Cell {
        self.next.len() - 1
    }

    pub(crate) fn is_live(&self, cell: Cell) -> bool {
        (cell) < self.live
    }

    pub(crate) fn step(&self, cell: Cell, direction: Direction) -> Cell {
        self.next[cell][direction as usize]
    }

    /// The Manhattan distance, walls or not.
    pub(crate) fn manhattan(&self, from: Cell, to: Cell) -> u16 {
        let [from, to] = [from, to].map(|cell| self.places[cell]);
        u16::from(from.0.abs_diff(to.0)) + u16::from(from.1.abs_diff(to.1))
    }

    /// The step from a cell to its neighbour.
    pub(crate) fn direction(&self, from: Cell, to: Cell) -> Option<Direction> {
        Direction::ALL.into_iter().find(|&direction| self.step(from, direction) == to)
    }

    /// The cells where `motion` wants the boxes.
    pub(crate) fn targets(&self, motion: Motion) -> &[Cell] {
        match motion {
            Motion::Push => &self.goals,
            Motion::Pull => &self.start.boxes.cells,
        }
    }

    /// The shifts of a lone box on `from` to a live cell.
    pub(crate) fn shifts(&self, from: Cell, motion: Motion) -> impl Iterator<Item = Shift> {
        Direction::ALL.into_iter().filter_map(move |direction| {
            let to = self.step(from, direction);
            let (stand, end) = match motion {
                Motion::Push => (self.step(from, direction.opposite()), from),
                Motion::Pull => (to, self.step(to, direction)),
            };
            (self.is_live(to) && stand != self.wall() && end != self.wall()).then_some(Shift { from, to, stand, end })
        })
    }

    /// Per live cell, whether shifts can bring a lone box there from one of `sources`.
    fn reach(&self, sources: &[Cell], motion: Motion) -> Vec<bool> {
        let mut is_reached = vec![false; self.live];
        let mut stack = sources.to_vec();
        while let Some(from) = stack.pop() {
            if !std::mem::replace(&mut is_reached[from], true) {
                stack.extend(self.shifts(from, motion).map(|shift| shift.to));
            }
        }
        is_reached
    }
}

/// The board's cells that the player might reach, in rising order.
fn reachable_floor(board: &Board) -> Vec<usize> {
    let size = board.size();
    let mut open: Vec<_> = board.terrain().iter().map(|&ground| ground != Terrain::Wall).collect();
    let mut suspects = board.boxes().to_vec();
    while let Some(square) = suspects.pop() {
        if open[square] && is_cornered(size, &open, square) {
            open[square] = false;
            let has_box = |next: &usize| board.boxes().binary_search(next).is_ok();
            suspects.extend(size.neighbours(square).filter(has_box));
        }
    }
    let mut squares = vec![board.player()];
    open[board.player()] = false;
    let mut done = 0;
    while let Some(&square) = squares.get(done) {
        done += 1;
        squares.extend(size.neighbours(square).filter(|&next| std::mem::take(&mut open[next])));
    }
    squares.sort_unstable();
    squares
}

fn is_cornered(size: Size, open: &[bool], square: usize) -> bool {
    let [up, down, left, right] = Direction::ALL.map(|way| size.neighbour(square, way).is_none_or(|next| !open[next]));
    (up || down) && (left || right)
}
