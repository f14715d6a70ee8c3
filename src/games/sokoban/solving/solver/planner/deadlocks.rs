//! The deadlock tests that run when a move is played, cheapest first.

use super::super::basics::{Cells, Floor, KeyMap, Work};
use super::bipartite::Matcher;
use super::corrals::Corrals;
use super::patterns::Patterns;
use super::problem::{Position, Problem};

/// The most boxes that are searched together because they touch each other.
const LARGEST_CLUSTER: usize = 10;

/// What follows from treating some stuck boxes as walls.
struct Walled<const N: usize> {
    /// For each target, the cells from which a lone box can reach it.
    sources: Vec<Cells<N>>,
    /// For each region that the player may end in, the targets on which no box can be the last to arrive.
    unfillable: Vec<Cells<N>>,
}

pub(super) struct Deadlocks<const N: usize> {
    walled: KeyMap<Walled<N>>,
    walled_bytes: usize,
    corrals: Corrals<N>,
    pub(super) patterns: Patterns<N>,
    matcher: Matcher<N>,
    sets: Vec<Cells<N>>,
}

impl<const N: usize> Deadlocks<N> {
    pub(super) fn new() -> Self {
        let (walled, corrals, patterns) = Default::default();
        Self { walled, walled_bytes: 0, corrals, patterns, matcher: Matcher::new(), sets: Vec::new() }
    }

    pub(super) fn bytes(&self) -> usize {
        let patterns = size_of_val(&self.patterns.dead[..]) + self.patterns.search.bytes();
        self.walled_bytes + self.corrals.search.bytes() + patterns
    }

    /// Changes whenever a position that passed the tests might now fail them.
    pub(super) fn revision(&self) -> u32 {
        self.corrals.late_deadlocks + self.patterns.dead.len() as u32
    }

    /// `corrals` are the free areas other than the player's `region`.
    pub(super) fn is_dead(
        &mut self,
        floor: &Floor<N>,
        problem: &Problem<N>,
        position: &Position<N>,
        (region, corrals): (Cells<N>, &[Cells<N>]),
        work: &mut Work,
    ) -> bool {
        work.add_floods::<N>(10);
        let Position { boxes, targets, player } = *position;
        let (stuck, usable) = floor.stuck(problem.motion, boxes, player, floor.cells, problem.live);
        if !stuck.is_within(targets) || problem.exit.is_some_and(|exit| !usable.has(exit)) {
            return true;
        }
        let walled = self.walled.entry(usable.fingerprint(0)).or_insert_with(|| {
            let walled = Walled::new(floor, problem, usable, work);
            self.walled_bytes += (walled.sources.len() + walled.unfillable.len()) * size_of::<Cells<N>>() + 160;
            walled
        });
        let missing = targets - boxes;
        if problem.fills_targets && walled.unfillable.iter().all(|unfillable| unfillable.meets(missing)) {
            return true;
        }
        self.sets.clear();
        let sources = problem.targets.iter().zip(&walled.sources);
        self.sets.extend(sources.filter(|&(target, _)| targets.has(target)).map(|(_, &cells)| cells));
        if self.matcher.run(&self.sets, boxes - stuck).size < (boxes - stuck).len() {
            return true;
        }
        self.has_dead_subset(floor, problem, position, (region, corrals), work)
    }

    /// The tests whose answer can change with the revision.
    pub(super) fn has_dead_subset(
        &mut self,
        floor: &Floor<N>,
        problem: &Problem<N>,
        position: &Position<N>,
        (region, corrals): (Cells<N>, &[Cells<N>]),
        work: &mut Work,
    ) -> bool {
        if self.patterns.is_dead(position.boxes, position.player, work) {
            return true;
        }
        let (mut tested, unfilled) = (Cells::EMPTY, problem.unfilled(position.boxes));
        for &corral in corrals {
            let beside = position.boxes & floor.around(corral);
            let fence = beside | (position.boxes & floor.around(beside));
            if self.corrals.is_dead(floor, problem, (fence, unfilled), position.player, work) {
                return true;
            }
            if let Some(cell) = (corral - tested).first() {
                let area = floor.region(cell, floor.cells - region);
                tested |= area;
                let cluster = area & position.boxes;
                if cluster != fence
                    && cluster.len() <= LARGEST_CLUSTER
                    && self.corrals.is_dead(floor, problem, (cluster, unfilled), position.player, work)
                {
                    return true;
                }
            }
        }
        false
    }
}

impl<const N: usize> Walled<N> {
    fn new(floor: &Floor<N>, problem: &Problem<N>, usable: Cells<N>, work: &mut Work) -> Self {
        let backward = problem.motion.reversed();
        let sources: Vec<_> = problem.targets.iter().map(|target| floor.box_range(backward, target, usable)).collect();
        let ends = floor.regions(usable - problem.targets).filter(|end| problem.exit.is_none_or(|exit| end.has(exit)));
        let stuck_from = |player| floor.stuck(backward, problem.targets & usable, player, usable, floor.firm).0;
        let unfillable: Vec<_> = ends.filter_map(|end| end.first()).map(stuck_from).collect();
        work.add_floods::<N>(6 * (sources.len() + unfillable.len()));
        Self { sources, unfillable }
    }
}
