//! A maze with boxes on it: where the player can walk, and which boxes are frozen.

use super::maze::{Cell, Maze, Shift};

const BLOCKED: u32 = u32::MAX - 2;
const UNSEEN: u32 = u32::MAX - 1;
const WANTED: u32 = u32::MAX;

/// A cell that was reached is marked with a tick for each step, plus this if the walk is of interest.
const OWN: u32 = 1;
const TICK: u32 = 2;

/// One of several players who walk among the same boxes.
#[derive(Clone, Copy)]
pub(super) struct Runner {
    pub(super) id: u32,
    pub(super) time: u32,
    pub(super) cell: Cell,
    /// Another was seen to reach its cell by its time.
    pub(super) is_late: bool,
}

/// The most boxes that one freeze test looks at. Ignoring the others can only miss a deadlock.
const CLUSTER_LIMIT: usize = 24;

/// Scratch space that is reused from layout to layout, and cleaned only where it was touched.
pub(super) struct Floor {
    /// Per cell: the length of the walk there, or one of the marks above.
    marks: Vec<u32>,
    boxes: Vec<Cell>,
    wanted: Vec<Cell>,
    /// The first `seen` are the cells reached, nearest first.
    queue: Vec<Cell>,
    seen: usize,
    cluster: Vec<Cell>,
    in_cluster: Vec<bool>,
}

impl Floor {
    pub(super) fn new(maze: &Maze) -> Self {
        let cells = maze.next.len();
        let mut marks = vec![UNSEEN; cells];
        marks[maze.wall() as usize] = BLOCKED;
        Self {
            marks,
            boxes: Vec::new(),
            wanted: Vec::new(),
            queue: vec![0; cells + 1],
            seen: 0,
            cluster: Vec::new(),
            in_cluster: vec![false; cells],
        }
    }

    /// Forgets the last layout and its walks.
    pub(super) fn place(&mut self, boxes: &[Cell]) {
        if self.marks.len() <= 256 {
            let floor = self.marks.len() - 1;
            self.marks[..floor].fill(UNSEEN);
            self.seen = 0;
            self.wanted.clear();
        } else {
            self.forget_walks();
            self.boxes.iter().for_each(|&cell| self.marks[cell as usize] = UNSEEN);
        }
        self.boxes.clear();
        self.boxes.extend_from_slice(boxes);
        for &cell in boxes {
            self.marks[cell as usize] = BLOCKED;
        }
    }

    /// Adds or removes one box and forgets the walks. Not for a floor that is [placed](Self::place).
    pub(super) fn set_box(&mut self, cell: Cell, is_there: bool) {
        self.forget_walks();
        self.marks[cell as usize] = if is_there { BLOCKED } else { UNSEEN };
    }

    pub(super) fn forget_walks(&mut self) {
        for &cell in self.wanted.iter().chain(&self.queue[..self.seen]) {
            self.marks[cell as usize] = UNSEEN;
        }
        self.seen = 0;
        self.wanted.clear();
    }

    pub(super) fn is_free(&self, cell: Cell) -> bool {
        self.marks[cell as usize] != BLOCKED
    }

    /// Whether no other box is in the way of `shift`.
    pub(super) fn allows(&self, shift: Shift) -> bool {
        self.is_free(shift.to) & self.is_free(shift.stand) & (self.is_free(shift.end) | (shift.end == shift.from))
    }

    /// Asks the coming walk for the distance to `cell`.
    pub(super) fn want(&mut self, cell: Cell) {
        if self.marks[cell as usize] == UNSEEN {
            self.marks[cell as usize] = WANTED;
            self.wanted.push(cell);
        }
    }

    /// Walks until every wanted cell is reached or none can be.
    pub(super) fn walk_from(&mut self, maze: &Maze, player: Cell) {
        self.race(maze, &mut [Runner { id: 0, time: 0, cell: player, is_late: false }], 0);
    }

    /// Lets `runners` set out at their times, which rise, and gives each cell to the first there.
    /// A tie goes to the earlier in the list. Afterwards only the cells of runner number `own`
    /// have a [distance](Self::distance).
    pub(super) fn race(&mut self, maze: &Maze, runners: &mut [Runner], own: usize) {
        let (marks, queue) = (&mut self.marks[..], &mut self.queue[..]);
        let mut missing = self.wanted.len();
        let (mut done, mut seen, mut started) = (0, 0, 0);
        let (mut time, mut owned) = (0, 0);
        while started <= own || (owned & OWN != 0 && missing > 0 && done < seen) {
            time = if done == seen { runners[started].time } else { time + 1 };
            owned = 0;
            for index in std::mem::replace(&mut done, seen)..done {
                let cell = queue[index] as usize;
                let further = marks[cell] + TICK;
                owned |= further;
                // No branches here: they would be mispredicted half the time.
                for next in maze.next[cell] {
                    let mark = marks[next as usize];
                    marks[next as usize] = if mark >= UNSEEN { further } else { mark };
                    queue[seen] = next;
                    seen += usize::from(mark >= UNSEEN);
                    missing -= usize::from(mark == WANTED);
                }
            }
            while let Some(runner) = runners.get_mut(started).filter(|runner| runner.time == time) {
                let mark = &mut marks[runner.cell as usize];
                runner.is_late = *mark < UNSEEN;
                if !runner.is_late {
                    missing -= usize::from(*mark == WANTED);
                    *mark = if started == own { OWN } else { 0 };
                    owned |= *mark;
                    queue[seen] = runner.cell;
                    seen += 1;
                }
                started += 1;
            }
        }
        self.seen = seen;
    }

    pub(super) fn cells_seen(&self) -> usize {
        self.seen
    }

    /// The length of the shortest walk to a wanted cell, or to one nearer than a wanted cell.
    pub(super) fn distance(&self, cell: Cell) -> Option<u32> {
        let mark = self.marks[cell as usize];
        (mark < BLOCKED && mark & OWN != 0).then_some(mark / TICK)
    }

    /// Whether, after `push`, some box off a goal can never move again.
    ///
    /// If every box of a group is held on both axes by walls, dead cells or the group itself, none
    /// can be the first to move. No plan passes through such a layout, in either metric.
    pub(super) fn freezes(&mut self, maze: &Maze, push: Shift) -> bool {
        let wall = maze.wall();
        let marks = &self.marks;
        let is_blocked = |cell: Cell| (marks[cell as usize] == BLOCKED) & (cell != push.from);
        if !is_held(maze, push.to, is_blocked) {
            return false;
        }
        let (cluster, in_cluster) = (&mut self.cluster, &mut self.in_cluster);
        cluster.push(push.to);
        in_cluster[push.to as usize] = true;
        let mut done = 0;
        while done < cluster.len() && cluster.len() < CLUSTER_LIMIT {
            for next in maze.next[cluster[done] as usize] {
                if next != wall
                    && is_blocked(next)
                    && !in_cluster[next as usize]
                    && is_held(maze, next, |cell| is_blocked(cell) | (cell == push.to))
                {
                    in_cluster[next as usize] = true;
                    cluster.push(next);
                }
            }
            done += 1;
        }
        while let Some(loose) =
            cluster.iter().position(|&held| !is_held(maze, held, |cell| (cell == wall) | in_cluster[cell as usize]))
        {
            in_cluster[cluster.swap_remove(loose) as usize] = false;
        }
        let is_dead = cluster.iter().any(|&cell| !maze.is_goal[cell as usize]);
        for cell in cluster.drain(..) {
            in_cluster[cell as usize] = false;
        }
        is_dead
    }
}

fn is_held(maze: &Maze, cell: Cell, is_blocked: impl Fn(Cell) -> bool) -> bool {
    let [up, down, left, right] = maze.next[cell as usize];
    let holds = |one, other| is_blocked(one) | is_blocked(other) | !(maze.is_live(one) | maze.is_live(other));
    holds(up, down) & holds(left, right)
}
