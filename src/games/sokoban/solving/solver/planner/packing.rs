//! Guides the main search along a packing order.

use super::super::basics::{Cell, Cells, Floor, MacroMove, MacroMoves, Work};
use super::advisors::{Features, Guide, RatedMove};
use super::bipartite::Matcher;
use super::problem::{Position, Problem};

/// One step of the order: a box arrives on `to`, from a parking cell or from anywhere.
#[derive(Clone, Copy)]
struct Step {
    from: Option<Cell>,
    to: Cell,
}

/// The state of the order before one of its steps, or after the last.
struct Stage<const N: usize> {
    /// The boxes that the order has placed.
    placed: Cells<N>,
    /// How many boxes it has taken from anywhere.
    fetched: usize,
    /// The walk from each cell to the next step's.
    distances: Vec<u16>,
}

pub(super) struct Packing<const N: usize> {
    steps: Vec<Step>,
    stages: Vec<Stage<N>>,
    /// For each step that takes a box from anywhere, the cells from which one can come at that stage.
    sources: Vec<Cells<N>>,
    blockers: Blockers<N>,
    /// How many steps of progress are lost for each box that a stage lacks.
    gap_penalty: i32,
    parks_far: bool,
    matcher: Matcher<N>,
    /// The progress that the position being rated has toward each stage.
    credits: Vec<i32>,
    /// The stages that one box could make the best, with the progress that they would then have.
    rivals: Vec<(usize, i32)>,
}

impl<const N: usize> Packing<N> {
    /// The order that undoes `path`, which clears the board from `root`, wholly or in part.
    pub(super) fn new(
        floor: &Floor<N>,
        (problem, moves): (&Problem<N>, &mut MacroMoves<N>),
        (root, path, sinks): (Position<N>, &[MacroMove], &Cells<N>),
        (gap_penalty, parks_far): (i32, bool),
        work: &mut Work,
    ) -> Self {
        let backward = problem.motion.reversed();
        let (mut steps, mut end) = (Vec::new(), root);
        for &played in path {
            end = end.after(floor, played, sinks);
            steps.push(Step { from: Some(played.to()).filter(|&cell| end.boxes.has(cell)), to: played.from() });
        }
        // Boxes that the path left astray are taken off in layers, from the outside in.
        let mut placed = end.boxes;
        while !placed.is_within(end.targets) {
            let (astray, free) = (placed - end.targets, floor.cells - placed);
            let outer = astray & floor.movable_any_way(backward, floor.region(end.player, free), floor.firm & free);
            let layer = if outer.is_empty() { astray } else { outer };
            steps.extend(layer.iter().map(|to| Step { from: None, to }));
            placed -= layer;
        }
        steps.reverse();
        let (mut stages, mut sources) = (Vec::new(), Vec::new());
        for &Step { from, to } in &steps {
            stages.push(Stage { placed, fetched: sources.len(), distances: floor.distances(Cells::EMPTY.with(to)) });
            if let Some(from) = from {
                placed.remove(from);
            } else {
                moves.place(floor, placed);
                let arrivals = moves.of_any(floor, backward, Cells::EMPTY.with(to), &floor.firm_sides);
                sources.push(arrivals.iter().map(|arrival| Cell::from(arrival.cell)).collect::<Cells<N>>().with(to));
            }
            placed.insert(to);
        }
        stages.push(Stage { placed, fetched: sources.len(), distances: Vec::new() });
        work.add(steps.len() * floor.cells.len(), 50);
        let blockers = Blockers::new(floor, problem, work);
        let (credits, rivals) = Default::default();
        Self { steps, stages, sources, blockers, gap_penalty, parks_far, matcher: Matcher::new(), credits, rivals }
    }

    /// How many later steps can get no box, and the cells on which one more box would serve one.
    fn unserved(&mut self, stage: usize, loose: Cells<N>, work: &mut Work) -> (i32, Cells<N>) {
        let sources = &self.sources[self.stages[stage].fetched..];
        work.add(sources.len(), 4 * N);
        let matching = self.matcher.run(sources, loose);
        ((sources.len() - matching.size) as i32, matching.wanted)
    }

    fn measure(&mut self, boxes: Cells<N>, (credit, stage): (i32, usize), features: &mut Features, work: &mut Work) {
        let loose = boxes - self.stages[stage].placed;
        features.remaining = self.steps.len() as i32 - credit;
        features.misplaced = self.unserved(stage, loose, work).0;
        features.blockers = self.blockers.pairs(loose);
    }

    /// The most progress toward any stage without the box on `absent`, and that stage.
    fn best_stage(&self, absent: Option<Cell>) -> (i32, usize) {
        (0..self.stages.len()).map(|stage| (self.credit(stage, absent), stage)).max().unwrap_or_default()
    }

    fn credit(&self, stage: usize, absent: Option<Cell>) -> i32 {
        let is_lost = absent.is_some_and(|cell| self.stages[stage].placed.has(cell));
        self.credits[stage] - self.gap_penalty * i32::from(is_lost)
    }
}

impl<const N: usize> Guide<N> for Packing<N> {
    fn sinks(&self) -> &Cells<N> {
        &Cells::EMPTY
    }

    fn enter(&mut self, position: &Position<N>, features: &mut Features, work: &mut Work) {
        let lacks = |cell| i32::from(!position.boxes.has(cell));
        let mut gaps = (self.stages[0].placed - position.boxes).len() as i32;
        self.credits.clear();
        self.credits.push(-self.gap_penalty * gaps);
        for (done, step) in (1..).zip(&self.steps) {
            gaps += lacks(step.to) - step.from.map_or(0, lacks);
            self.credits.push(done - self.gap_penalty * gaps);
        }
        self.measure(position.boxes, self.best_stage(None), features, work);
    }

    fn rate(&mut self, position: &Position<N>, from: Cell, moves: &mut [RatedMove], work: &mut Work) {
        work.add(self.stages.len(), 5);
        work.add(moves.len(), 5 * N);
        let others = position.boxes.without(from);
        let (credit, stage) = self.best_stage(Some(from));
        let mut special = self.stages[stage].placed;
        self.rivals.clear();
        for rival in 0..self.stages.len() {
            let filled = self.credit(rival, Some(from)) + self.gap_penalty;
            if (filled, rival) > (credit, stage) {
                self.rivals.push((rival, filled));
                special |= self.stages[rival].placed;
            }
        }
        let loose = others - self.stages[stage].placed;
        let (unserved, wanted) = self.unserved(stage, loose, work);
        let pairs = self.blockers.pairs(loose);
        for candidate in moves {
            let (to, features) = (candidate.played.to(), &mut candidate.features);
            if special.has(to) {
                let filled = self.rivals.iter().filter(|&&(rival, _)| self.stages[rival].placed.has(to));
                let best = filled.map(|&(rival, credit)| (credit, rival)).max().unwrap_or((credit, stage));
                self.measure(others.with(to), best, features, work);
                continue;
            }
            features.remaining = self.steps.len() as i32 - credit;
            features.misplaced = unserved - i32::from(wanted.has(to));
            features.blockers = pairs + self.blockers.involving(to, loose);
            let distances = &self.stages[stage].distances;
            // The box that is nearest to the next step goes further from it.
            let merit = |&near| (i32::from(near) << 12) - i32::from(distances[to]) * i32::from(self.parks_far);
            candidate.opening = distances.get(from).filter(|&&near| distances[to] > near).map(merit);
        }
    }

    fn bytes(&self) -> usize {
        (self.stages.len() + 4 * N) * 2 * Cells::<N>::CAPACITY
    }
}

/// Pairs of cells such that a box on one, as a wall, cuts a box on the other off from some target.
struct Blockers<const N: usize>(Vec<Cells<N>>);

impl<const N: usize> Blockers<N> {
    fn new(floor: &Floor<N>, problem: &Problem<N>, work: &mut Work) -> Self {
        let mut partners = vec![Cells::EMPTY; Cells::<N>::CAPACITY];
        // A sample of the targets is enough, and on a large floor even that takes too long.
        let samples = (300_000 / floor.cells.len().pow(2)).min(4);
        let (backward, targets) = (problem.motion.reversed(), problem.targets.iter());
        for target in targets.step_by(problem.targets.len().div_ceil(samples.max(1)).max(1)).take(samples) {
            let range = floor.box_range(backward, target, floor.cells);
            work.add_floods::<N>(4 * range.len());
            for wall in problem.live.without(target).iter() {
                for cut_off in
                    (range - floor.box_range(backward, target, floor.cells.without(wall))).without(wall).iter()
                {
                    partners[wall].insert(cut_off);
                    partners[cut_off].insert(wall);
                }
            }
        }
        Self(partners)
    }

    fn involving(&self, cell: Cell, boxes: Cells<N>) -> i32 {
        (self.0[cell] & boxes).len() as i32
    }

    fn pairs(&self, boxes: Cells<N>) -> i32 {
        boxes.iter().map(|cell| self.involving(cell, boxes)).sum::<i32>() / 2
    }
}
