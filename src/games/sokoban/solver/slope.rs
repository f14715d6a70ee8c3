//! Heights for the cells, which let a bound on pushes count the walks back as well.
//!
//! Where boxes go one way, the player who pushed one must return for the next. Give neighbouring
//! cells heights that differ by at most one, and charge each step one plus its fall. No step is
//! charged less than nothing, and a plan's charges add up to its moves plus its whole fall. So the
//! charges of its pushes alone, less that fall, bound its moves. This is sound for moves only.

use super::maze::{Cell, FAR, Maze, Shift, Side};

pub(super) struct Slope {
    heights: Vec<u32>,
}

impl Slope {
    /// Every push is charged one, so this is sound for pushes too.
    pub(super) fn flat(maze: &Maze) -> Self {
        Self { heights: vec![0; maze.next.len()] }
    }

    /// Heights are the walking distances from `bottom` or its nearest image, so symmetry keeps them.
    pub(super) fn towards(maze: &Maze, bottom: &[Cell]) -> Self {
        let mut heights = vec![FAR; maze.next.len()];
        let images = |&cell: &Cell| maze.turns.iter().map(move |turn| turn[cell as usize]);
        let mut queue: Vec<_> = bottom.iter().flat_map(images).collect();
        for &cell in queue.iter().chain([&maze.wall()]) {
            heights[cell as usize] = 0;
        }
        let mut done = 0;
        while let Some(&cell) = queue.get(done) {
            done += 1;
            for next in maze.next[cell as usize] {
                if heights[next as usize] == FAR {
                    heights[next as usize] = heights[cell as usize] + 1;
                    queue.push(next);
                }
            }
        }
        Self { heights }
    }

    pub(super) fn height(&self, cell: Cell) -> i64 {
        self.heights[cell as usize].into()
    }

    /// The charge for a push, or for the push that a pull undoes: 0, 1 or 2.
    fn charge(&self, shift: Shift, side: Side) -> u32 {
        let [stand, end] = [shift.stand, shift.end].map(|cell| self.heights[cell as usize]);
        match side {
            Side::Forward => 1 + stand - end,
            Side::Backward => 1 + end - stand,
        }
    }

    /// The least charges that bring a lone box from one of `sources` to each live cell.
    pub(super) fn charges(&self, maze: &Maze, sources: &[Cell], side: Side) -> Vec<u32> {
        let mut totals = vec![FAR; maze.live];
        // The cells to look at for this total and the next two.
        let mut waiting = [sources.to_vec(), Vec::new(), Vec::new()];
        let mut total = 0;
        while waiting.iter().any(|cells| !cells.is_empty()) {
            while let Some(from) = waiting[0].pop() {
                if totals[from as usize] == FAR {
                    totals[from as usize] = total;
                    for shift in maze.shifts(from, side).filter(|shift| totals[shift.to as usize] == FAR) {
                        waiting[self.charge(shift, side) as usize].push(shift.to);
                    }
                }
            }
            waiting.rotate_left(1);
            total += 1;
        }
        totals
    }
}
