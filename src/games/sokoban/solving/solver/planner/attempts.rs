//! Finds plans by restarting feature space search from both ends, with varied settings and growing budgets.
//!
//! An attempt first searches for a packing order and then follows it. Which order and ranking suit a
//! level is hard to foresee, and a search that suits it is quick, so many short attempts beat one long one.

use super::super::basics::{Cells, Floor, MacroMoves, Motion, Push, Work};
use super::super::relaxation::Bounds;
use super::advisors::{Guide, Ranking, Style};
use super::bipartite::Matcher;
use super::clearing::Clearing;
use super::deadlocks::Deadlocks;
use super::feature_search::{Context, Event, FeatureSearch, NodeId};
use super::packing::Packing;
use super::problem::Problem;
use crate::base::Random;

/// The nodes of the first attempt's forward half, and the share of all nodes so far that a later one has besides.
const BUDGET: (u64, u64) = (100_000, 6);
/// Attempts under a limit are shorter, since many limits cannot be met at all.
const LIMITED_BUDGET: (u64, u64) = (30_000, 20);
/// The product of two budgets must not overflow.
const MAX_BUDGET: u64 = 1 << 30;

enum Phase<const N: usize> {
    /// The search for a packing order, which runs from the other end.
    Ordering(FeatureSearch<N, Clearing<N>>),
    Following(FeatureSearch<N, Packing<N>>),
    Over,
}

/// The part of an attempt that looks for a plan from one end.
struct Half<const N: usize> {
    phase: Phase<N>,
    spent: u64,
}

pub(crate) struct Attempts<const N: usize> {
    /// For pushes, then for pulls.
    contexts: [Context<N>; 2],
    halves: [Half<N>; 2],
    /// The goals that this attempt fills.
    goals: Cells<N>,
    attempts: u32,
    /// The nodes for each half of this attempt.
    budgets: [u64; 2],
    /// Under a limit: the excess that this attempt may have beyond the bound, and the nodes for a question about a position.
    slack: u64,
    question_nodes: u64,
    style: Style,
    random: Random,
}

impl<const N: usize> Attempts<N> {
    pub(crate) fn new(floor: &Floor<N>, seed: u64) -> Self {
        let contexts = [Motion::Push, Motion::Pull].map(|motion| {
            let mut moves = MacroMoves::new(floor);
            Context { problem: Problem::new(floor, motion, &mut moves), deadlocks: Deadlocks::new(), moves }
        });
        let halves = [(); 2].map(|()| Half { phase: Phase::Over, spent: 0 });
        Self {
            contexts,
            halves,
            goals: floor.goals,
            attempts: 0,
            budgets: [0; 2],
            slack: 0,
            question_nodes: 0,
            style: Style::default(),
            random: Random::new(seed),
        }
    }

    /// The cells from which a lone box can be pushed to a goal.
    pub(super) fn live(&self) -> Cells<N> {
        self.contexts[0].problem.live
    }

    pub(crate) fn bytes(&self) -> usize {
        let searches = self.halves.iter().map(|half| match &half.phase {
            Phase::Ordering(search) => search.bytes(),
            Phase::Following(search) => search.bytes(),
            Phase::Over => 0,
        });
        searches.chain(self.contexts.iter().map(|context| context.deadlocks.bytes())).sum()
    }

    /// Ends the attempt, and forgets what was learned about deadlocks.
    pub(super) fn free_memory(&mut self) {
        self.end_attempt();
        self.contexts.iter_mut().for_each(|context| context.deadlocks = Deadlocks::new());
    }

    fn end_attempt(&mut self) {
        self.halves.iter_mut().for_each(|half| half.phase = Phase::Over);
    }

    /// Plays one move, and gives the pushes of a plan if that completes one.
    ///
    /// With `bounds`, it looks only for plans that are close to them, and cheaper than the best that they know of.
    pub(crate) fn step(
        &mut self,
        floor: &Floor<N>,
        bounds: Option<&mut Bounds<N>>,
        work: &mut Work,
    ) -> Option<Vec<Push>> {
        let is_running =
            |&end: &usize| !matches!(self.halves[end].phase, Phase::Over) && self.halves[end].spent < self.budgets[end];
        let Some(end) = (0..2).filter(is_running).min_by_key(|&end| self.halves[end].spent * self.budgets[1 - end])
        else {
            self.begin_attempt(floor, bounds.is_some(), work);
            return None;
        };
        let before = work.nodes();
        let plan = self.step_half(floor, end, bounds, work);
        self.halves[end].spent += work.nodes() - before;
        plan.inspect(|_| self.end_attempt())
    }

    fn begin_attempt(&mut self, floor: &Floor<N>, is_limited: bool, work: &mut Work) {
        work.add(floor.cells.len(), 100);
        let (first, share) = if is_limited { LIMITED_BUDGET } else { BUDGET };
        let budget = (first + work.nodes() / share).min(MAX_BUDGET);
        self.budgets = [budget, budget / 2];
        self.attempts += 1;
        if is_limited {
            self.slack = self.pick([0, 0, 2, 4, 8, 16, 32]);
            self.question_nodes = self.pick([1000, 1000, 50]);
            self.style.weighs_excess = self.pick([true, false]);
        } else {
            // The first attempt has neither, since its plans are the shortest.
            (self.style.parks_far, self.style.favours_novelty) =
                (self.attempts.is_multiple_of(2), self.attempts % 4 != 1);
        }
        if floor.has_spare_goals() {
            self.goals = self.choose_goals(floor, work);
        }
        for end in 0..2 {
            let problem = &self.contexts[1 - end].problem;
            let roots = problem.roots(floor, self.goals);
            let (origins, targets) = if end == 0 { (self.goals, floor.boxes) } else { (floor.boxes, floor.goals) };
            let sinks = self.pick([targets - origins, targets]);
            // Without noise nearly every attempt would find the same order, whether or not it can be followed.
            let spread = self.pick([1, 8, 40]);
            let noise = (0..Cells::<N>::CAPACITY).map(|_| self.random.below(spread) as u8).collect();
            let clearing = Clearing::new(floor, origins, targets, sinks, noise);
            let (misplaced, regions) = self.pick([(100, 10), (10, 100)]);
            let style = Style { parks_far: false, ..self.style };
            let ranking = Ranking { remaining: 10_000, misplaced, regions, style, seed: self.random.next() };
            self.halves[end] = Half { phase: Phase::Ordering(FeatureSearch::new(clearing, ranking, roots)), spent: 0 };
        }
    }

    /// The first attempt takes the first option, and so does the first that parks far. The others take any.
    fn pick<T: Copy, const K: usize>(&mut self, options: [T; K]) -> T {
        let is_first = self.attempts == 1 || (self.attempts == 2 && self.style.parks_far);
        options[if is_first { 0 } else { self.random.below(K) }]
    }

    /// As many goals as there are boxes, such that each can have a box. Those near boxes are preferred.
    fn choose_goals(&mut self, floor: &Floor<N>, work: &mut Work) -> Cells<N> {
        let (distances, noise) = (floor.distances(floor.boxes), self.attempts as usize);
        let mut goals: Vec<_> =
            floor.goals.iter().map(|goal| (usize::from(distances[goal]) + self.random.below(noise), goal)).collect();
        goals.sort_unstable();
        let (mut chosen, mut sources, mut matcher) = (Cells::EMPTY, Vec::new(), Matcher::new());
        for (_, goal) in goals {
            work.add_floods::<N>(6 + sources.len());
            sources.push(floor.box_range(Motion::Pull, goal, floor.cells));
            if matcher.run(&sources, floor.boxes).size == sources.len() {
                chosen.insert(goal);
            } else {
                sources.pop();
            }
            if sources.len() == floor.boxes.len() {
                break;
            }
        }
        chosen
    }

    fn step_half(
        &mut self,
        floor: &Floor<N>,
        end: usize,
        bounds: Option<&mut Bounds<N>>,
        work: &mut Work,
    ) -> Option<Vec<Push>> {
        let is_following = matches!(self.halves[end].phase, Phase::Following(_));
        let motion = if is_following == (end == 0) { Motion::Push } else { Motion::Pull };
        let limit = &mut bounds.map(|bounds| bounds.limit(motion, !is_following, self.slack, self.question_nodes));
        let [forward, backward] = &mut self.halves;
        let (half, other) = if end == 0 { (forward, backward) } else { (backward, forward) };
        match &mut half.phase {
            Phase::Ordering(search) => {
                let last = match search.step(floor, &mut self.contexts[1 - end], limit, work) {
                    Event::Solved(node) => Some(node),
                    Event::Dead | Event::Nothing | Event::Added(..) if half.spent < self.budgets[end] / 3 => {
                        return None;
                    }
                    _ => search.best(),
                };
                let (Phase::Ordering(search), Some(last)) = (std::mem::replace(&mut half.phase, Phase::Over), last)
                else {
                    return None;
                };
                self.halves[end].phase = Phase::Following(self.follow(floor, end, &search, last, work));
                None
            }
            Phase::Following(search) => {
                let (node, meeting) = match (search.step(floor, &mut self.contexts[end], limit, work), &other.phase) {
                    (Event::Solved(node), _) => (node, None),
                    (Event::Added(node, key), Phase::Following(other)) => (node, Some((other, other.find(key)?))),
                    (Event::Exhausted, _) => {
                        half.spent = self.budgets[end];
                        return None;
                    }
                    _ => return None,
                };
                let mut parts = [Vec::new(), Vec::new()];
                parts[end] = pushes(floor, &mut self.contexts[end], search, node)?;
                if let Some((other, node)) = meeting {
                    parts[1 - end] = pushes(floor, &mut self.contexts[1 - end], other, node)?;
                }
                Some(parts.concat())
            }
            Phase::Over => None,
        }
    }

    /// The search that follows the order found at `last`.
    fn follow(
        &mut self,
        floor: &Floor<N>,
        end: usize,
        ordering: &FeatureSearch<N, Clearing<N>>,
        last: NodeId,
        work: &mut Work,
    ) -> FeatureSearch<N, Packing<N>> {
        let (root, mut path) = ordering.path(last);
        let Context { problem, moves, .. } = &mut self.contexts[1 - end];
        ordering.guide().simplify(floor, (problem, moves), &root, &mut path, work);
        let options = (self.pick([8, 2]), self.style.parks_far);
        let (remaining, misplaced, regions) =
            self.pick([(10_000, 10, 300), (300, 10_000, 10), (100, 100, 100), (10_000, 300, 10)]);
        let ranking = Ranking { remaining, misplaced, regions, style: self.style, seed: self.random.next() };
        let Context { problem, moves, .. } = &mut self.contexts[end];
        let packing = Packing::new(floor, (problem, moves), (root, &path, ordering.guide().sinks()), options, work);
        FeatureSearch::new(packing, ranking, problem.roots(floor, self.goals))
    }
}

/// The part of a plan between a node and its root, as pushes in the order of play.
fn pushes<const N: usize>(
    floor: &Floor<N>,
    context: &mut Context<N>,
    search: &FeatureSearch<N, Packing<N>>,
    node: NodeId,
) -> Option<Vec<Push>> {
    let (mut position, path) = search.path(node);
    let mut steps = Vec::new();
    for played in path {
        steps.extend(context.problem.steps(floor, &position, played, &mut context.moves)?);
        position = position.after(floor, played, &Cells::EMPTY);
    }
    Some(if context.problem.motion == Motion::Pull { floor.undone(&steps) } else { steps })
}
