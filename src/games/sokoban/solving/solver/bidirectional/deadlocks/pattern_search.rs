//! Pattern search: finds deadlock patterns by playing the level with only a few of its boxes.
//!
//! Take any plan and remove all boxes but `k`: what is left is still legal, and takes `k` of the
//! starting boxes to `k` of the goals. So a position of `k` boxes that lies on no such way is part
//! of no position of any plan. Pruning it is sound in both metrics, under weights and with spare
//! goals. Each search has one box more than the last and skips the known patterns, so it finds only
//! new ones.

use super::super::super::basics::{Cell, Motion, ReducedBoard, Shift};
use super::super::cell_set::{CellSet, Regions};
use super::super::key::hash;
use super::super::problem::Problem;
use super::super::state_table::StateTable;
use super::patterns::{Pattern, PatternTrie};
use crate::base::{Lease, MemoryPool, Meter, Stop};

/// More patterns than this take longer to match than they save.
const MAX_PATTERNS: usize = 400_000;

/// The patterns of `size` boxes for each side, given all smaller ones. The level has more boxes.
pub(super) fn new_patterns(
    problem: &Problem,
    known: &[PatternTrie; 2],
    size: usize,
    pool: &MemoryPool,
    meter: &mut Meter,
) -> Result<[Vec<Pattern>; 2], Stop> {
    let search = PatternSearch {
        board: &problem.board,
        words: problem.keys.unweighted().words,
        known,
        regions: Regions::new(&problem.board),
        groups: StateTable::with_capacity(problem.keys.unweighted().words, 1),
        players: Vec::new(),
        lease: pool.lease(),
    };
    search.run(size, meter)
}

/// Where the player may be among one group of boxes.
#[derive(Clone, Copy, Default)]
struct PlayerCells {
    /// The boxes can go on to goals from there.
    finishing: CellSet,
    /// They can also have come from the start.
    viable: CellSet,
}

struct PatternSearch<'a> {
    board: &'a ReducedBoard,
    words: usize,
    known: &'a [PatternTrie; 2],
    regions: Regions,
    groups: StateTable,
    players: Vec<PlayerCells>,
    lease: Lease,
}

impl PatternSearch<'_> {
    /// The new patterns for each side: the shifts that leave the viable positions.
    fn run(mut self, size: usize, meter: &mut Meter) -> Result<[Vec<Pattern>; 2], Stop> {
        self.mark_finishing(size, meter)?;
        let forward = self.mark_viable(size, meter)?;
        let mut backward = Vec::new();
        for (group, players) in (0..).zip(&self.players).filter(|(_, at)| !at.viable.is_empty()) {
            meter.spend(1)?;
            for (boxes, pull) in self.shifts(CellSet::from_words(self.groups.key(group)), players.viable, Motion::Pull)
            {
                let is_viable = self.find(boxes).is_some_and(|after| self.players[after].viable.has(pull.end));
                if !is_viable {
                    self.note(&mut backward, Motion::Pull, boxes, pull);
                }
            }
        }
        Ok([forward, backward])
    }

    fn mark_finishing(&mut self, size: usize, meter: &mut Meter) -> Result<(), Stop> {
        let mut stack = Vec::new();
        for solved in subsets(&self.board.goals, size) {
            let group = self.add(solved, meter)?;
            let anywhere = self.regions.floor - solved;
            self.players[group].finishing = anywhere;
            stack.push((solved, anywhere));
        }
        let mut pulls = Vec::new();
        while let Some((boxes, region)) = stack.pop() {
            pulls.extend(self.shifts(boxes, region, Motion::Pull));
            for (boxes, pull) in pulls.drain(..) {
                let found = self.find(boxes);
                if found.is_some_and(|group| self.players[group].finishing.has(pull.end))
                    || self.is_known(Motion::Pull, boxes, pull)
                {
                    continue;
                }
                let group = found.map_or_else(|| self.add(boxes, meter), Ok)?;
                let region = self.regions.around(boxes, pull.end);
                self.players[group].finishing |= region;
                stack.push((boxes, region));
            }
            meter.spend(1)?;
        }
        Ok(())
    }

    fn mark_viable(&mut self, size: usize, meter: &mut Meter) -> Result<Vec<Pattern>, Stop> {
        let board = self.board;
        let (mut stack, mut patterns, mut pushes) = (Vec::new(), Vec::new(), Vec::new());
        for boxes in subsets(&board.start.boxes.cells, size) {
            meter.spend(1)?;
            // Searches keep any image of a position, so the player starts on every image too.
            for symmetry in &board.symmetries {
                self.enter(boxes, symmetry[board.start.player], &mut stack);
            }
        }
        while let Some((boxes, region)) = stack.pop() {
            meter.spend(1)?;
            pushes.extend(self.shifts(boxes, region, Motion::Push));
            for (boxes, push) in pushes.drain(..) {
                if !self.enter(boxes, push.end, &mut stack) {
                    self.note(&mut patterns, Motion::Push, boxes, push);
                }
            }
        }
        Ok(patterns)
    }

    /// Whether a position that came from the start is viable. A new one goes on the stack.
    fn enter(&mut self, boxes: CellSet, player: Cell, stack: &mut Vec<(CellSet, CellSet)>) -> bool {
        let Some(group) = self.find(boxes) else { return false };
        let PlayerCells { finishing, viable } = self.players[group];
        if (finishing - viable).has(player) {
            let region = self.regions.around(boxes, player);
            self.players[group].viable |= region;
            stack.push((boxes, region));
        }
        finishing.has(player)
    }

    fn note(&self, patterns: &mut Vec<Pattern>, motion: Motion, boxes: CellSet, shift: Shift) {
        if patterns.len() < MAX_PATTERNS && !self.is_known(motion, boxes, shift) {
            patterns.push(Pattern::new(self.board, boxes, shift.to, shift.end));
        }
    }

    fn is_known(&self, motion: Motion, boxes: CellSet, shift: Shift) -> bool {
        self.known[motion as usize].contains(self.board, boxes, shift.to, shift.end)
    }

    /// The shifts that a player in `region` can make, each with the boxes after it.
    fn shifts(&self, boxes: CellSet, region: CellSet, motion: Motion) -> impl Iterator<Item = (CellSet, Shift)> {
        let all = boxes.iter().flat_map(move |cell| self.board.shifts(cell, motion));
        all.filter_map(move |shift| {
            let others = boxes.without(shift.from);
            (region.has(shift.stand) && !others.has(shift.to) && !others.has(shift.end))
                .then_some((others.with(shift.to), shift))
        })
    }

    fn find(&self, boxes: CellSet) -> Option<usize> {
        let key = &boxes.words()[..self.words];
        self.groups.find(key, hash(key)).map(|group| group as usize)
    }

    fn add(&mut self, boxes: CellSet, meter: &mut Meter) -> Result<usize, Stop> {
        const LEASED_AT_ONCE: usize = 256;
        if self.players.len().is_multiple_of(LEASED_AT_ONCE) {
            // A record, its player's cells, and a share of the stack.
            self.lease.grow(LEASED_AT_ONCE * (8 * self.words + 16 + size_of::<PlayerCells>()))?;
            self.groups.reserve(LEASED_AT_ONCE, &mut self.lease, meter)?;
        }
        meter.spend(1)?;
        let key = &boxes.words()[..self.words];
        self.players.push(PlayerCells::default());
        Ok(self.groups.add(key, hash(key)) as usize)
    }
}

/// Every choice of `size` of the cells, of which there are more than that.
fn subsets(cells: &[Cell], size: usize) -> impl Iterator<Item = CellSet> {
    let after = move |picks: &Vec<usize>| {
        let place = (0..size).rfind(|&place| picks[place] + size - place < cells.len())?;
        Some(picks[..place].iter().copied().chain(picks[place] + 1..).take(size).collect())
    };
    std::iter::successors(Some((0..size).collect()), after).map(|picks| picks.iter().map(|&pick| cells[pick]).collect())
}
