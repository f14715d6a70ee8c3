//! Feature space search (Shoham and Schaeffer, 2020) over macro moves.
//!
//! Positions are filed in buckets by their features. The buckets take turns, and each plays its
//! unplayed move of least weight, so progress in any one feature earns a share of the effort.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::super::basics::{Cells, Floor, KeyMap, MacroMove, MacroMoves, Work, mix};
use super::super::relaxation::Limit;
use super::advisors::{Advisors, Guide, Outlook, Ranking, WeightedMove};
use super::deadlocks::Deadlocks;
use super::problem::{Position, Problem};

pub(super) type NodeId = u32;

/// Most nodes play few of their moves, so they store this many at first, and list them again if need be.
const FIRST_MOVES: usize = 8;
/// A bucket that has had this many turns, or twice as many and so on, may be stalled by an unknown deadlock.
const STALLED_TURNS: u64 = 32;
/// The nodes for the search of that deadlock, for each of those turns.
const LEARNING_NODES: u64 = 4;

/// What the searches from one end of a level share.
pub(super) struct Context<const N: usize> {
    pub(super) problem: Problem<N>,
    pub(super) deadlocks: Deadlocks<N>,
    pub(super) moves: MacroMoves<N>,
}

struct Node<const N: usize> {
    position: Position<N>,
    parent: Option<(NodeId, MacroMove)>,
    weight: u32,
    outlook: Outlook,
    bucket: u32,
    /// The unplayed moves in `FeatureSearch::moves`.
    unplayed: std::ops::Range<u32>,
    has_more: bool,
    /// The moves that were played, and apart from those the ones that proved dead.
    played: Vec<MacroMove>,
    dead: Vec<MacroMove>,
    deadlock_revision: u32,
}

struct Bucket {
    score: i64,
    turns: u64,
    /// The weight and rank of each node's next move.
    queue: BinaryHeap<Reverse<(u32, i64, NodeId)>>,
}

pub(super) enum Event {
    Dead,
    /// No new position was reached.
    Nothing,
    /// A new node, with the key of its position.
    Added(NodeId, u64),
    Solved(NodeId),
    Exhausted,
}

pub(super) struct FeatureSearch<const N: usize, G> {
    guide: G,
    advisors: Advisors<N>,
    roots: Vec<Position<N>>,
    nodes: Vec<Node<N>>,
    moves: Vec<WeightedMove>,
    /// Dead positions have no node.
    known: KeyMap<Option<NodeId>>,
    buckets: Vec<Bucket>,
    bucket_numbers: KeyMap<u32>,
    turn: usize,
    rotation: usize,
    best: Option<(i64, NodeId)>,
    corrals: Vec<Cells<N>>,
    /// For a bucket and a cell: the other boxes, and the player's cells, that have been seen with a box put there.
    seen_with: KeyMap<[Cells<N>; 2]>,
}

impl<const N: usize, G: Guide<N>> FeatureSearch<N, G> {
    pub(super) fn new(guide: G, ranking: Ranking, roots: Vec<Position<N>>) -> Self {
        Self {
            guide,
            advisors: Advisors::new(ranking),
            roots,
            nodes: Vec::new(),
            moves: Vec::new(),
            known: KeyMap::default(),
            buckets: Vec::new(),
            bucket_numbers: KeyMap::default(),
            turn: 0,
            rotation: 0,
            best: None,
            corrals: Vec::new(),
            seen_with: KeyMap::default(),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.nodes.capacity() * (size_of::<Node<N>>() + 96)
            + self.moves.capacity() * size_of::<WeightedMove>()
            + self.known.capacity() * 20
            + self.seen_with.capacity() * (16 * N + 12)
            + self.guide.bytes()
    }

    pub(super) fn guide(&self) -> &G {
        &self.guide
    }

    pub(super) fn find(&self, key: u64) -> Option<NodeId> {
        *self.known.get(&key)?
    }

    /// The first node with the best features.
    pub(super) fn best(&self) -> Option<NodeId> {
        self.best.map(|(_, node)| node)
    }

    /// The root above `node`, and the moves from there.
    pub(super) fn path(&self, mut node: NodeId) -> (Position<N>, Vec<MacroMove>) {
        let mut moves = Vec::new();
        while let Some((parent, played)) = self.nodes[node as usize].parent {
            moves.push(played);
            node = parent;
        }
        moves.reverse();
        (self.nodes[node as usize].position, moves)
    }

    /// Plays one move.
    pub(super) fn step(
        &mut self,
        floor: &Floor<N>,
        context: &mut Context<N>,
        limit: &mut Option<Limit<N>>,
        work: &mut Work,
    ) -> Event {
        if let Some(root) = self.roots.pop() {
            let excess = limit.as_ref().map_or(0, |limit| limit.opening(floor, root.boxes, root.player));
            return self.add(floor, (context, limit), root, None, (0, excess), work);
        }
        work.add(1, 500 + self.buckets.len());
        let Some(Reverse((weight, _, id))) = self.next_bucket().and_then(|bucket| bucket.queue.pop()) else {
            return Event::Exhausted;
        };
        let node = &mut self.nodes[id as usize];
        let (position, revision) = (node.position, context.deadlocks.revision());
        let Some(WeightedMove { played, excess, weight: own, .. }) =
            node.unplayed.next().map(|at| self.moves[at as usize])
        else {
            return Event::Nothing;
        };
        let excess = node.outlook.excess + excess;
        if std::mem::replace(&mut node.deadlock_revision, revision) != revision {
            let region = self.find_corrals(floor, &position);
            if context.deadlocks.has_dead_subset(floor, &context.problem, &position, (region, &self.corrals), work) {
                return Event::Nothing;
            }
        }
        let turns = &mut self.buckets[self.nodes[id as usize].bucket as usize].turns;
        *turns += 1;
        if *turns >= STALLED_TURNS && turns.is_power_of_two() {
            let (Context { problem, deadlocks, moves }, stalled) = (&mut *context, (position.boxes, position.player));
            deadlocks.patterns.learn(floor, (problem, moves), stalled, LEARNING_NODES * *turns, work);
        }
        let child = position.after(floor, played, self.guide.sinks());
        let event = self.add(floor, (context, limit), child, Some((id, played)), (weight, excess), work);
        let (node, is_dead) = (&mut self.nodes[id as usize], matches!(event, Event::Dead));
        if is_dead { &mut node.dead } else { &mut node.played }.push(played);
        if (is_dead && own == 0) || (node.has_more && node.unplayed.is_empty()) {
            let region = self.find_corrals(floor, &position);
            let (Context { problem, moves, .. }, node) = (context, &self.nodes[id as usize]);
            let (guides, areas) = ((&mut self.guide as _, limit.as_ref(), node.outlook), (region, &self.corrals[..]));
            self.advisors.list(floor, (problem, moves), guides, (&position, &node.dead), areas, work);
            self.store_moves(id);
        }
        self.enqueue(id);
        event
    }

    /// Every other turn goes to the best bucket, and the rest go round.
    fn next_bucket(&mut self) -> Option<&mut Bucket> {
        self.turn += 1;
        let count = self.buckets.len();
        let is_waiting = |&at: &usize| !self.buckets[at].queue.is_empty();
        let at = if self.turn % 2 == 1 {
            self.rotation = (1..=count).map(|ahead| (self.rotation + ahead) % count).find(is_waiting)?;
            self.rotation
        } else {
            (0..count).filter(is_waiting).min_by_key(|&at| self.buckets[at].score)?
        };
        self.buckets.get_mut(at)
    }

    /// Gives the player's region, and lists the other free areas.
    fn find_corrals(&mut self, floor: &Floor<N>, position: &Position<N>) -> Cells<N> {
        let region = position.region(floor);
        self.corrals.clear();
        self.corrals.extend(floor.regions(floor.cells - position.boxes - region));
        region
    }

    fn add(
        &mut self,
        floor: &Floor<N>,
        (context, limit): (&mut Context<N>, &mut Option<Limit<N>>),
        position: Position<N>,
        parent: Option<(NodeId, MacroMove)>,
        (weight, excess): (u32, u8),
        work: &mut Work,
    ) -> Event {
        let region = self.find_corrals(floor, &position);
        let used_up = (context.problem.targets - position.targets).fingerprint(region.first().unwrap_or(0) as u64);
        let key = position.boxes.fingerprint(used_up);
        work.add_floods::<N>(4);
        match self.known.get(&key) {
            Some(None) => return Event::Dead,
            // A known position is taken again if this way to it has less excess.
            Some(&Some(id)) if self.nodes[id as usize].outlook.excess <= excess => return Event::Nothing,
            _ => {}
        }
        let is_solved = context.problem.is_solved(position.boxes, position.targets, &region);
        if !is_solved && context.deadlocks.is_dead(floor, &context.problem, &position, (region, &self.corrals), work) {
            self.known.insert(key, None);
            return Event::Dead;
        }
        let advice =
            limit.as_mut().map_or(Some(None), |limit| limit.advice(position.boxes, position.player, excess, work));
        let (id, Some(advice)) = (self.nodes.len() as NodeId, advice) else { return Event::Dead };
        let advice = advice.map(|step| (step.from as u16, floor.step(step.from, step.side) as u16));
        let outlook = Outlook { excess, advice };
        self.known.insert(key, Some(id));
        let (guides, areas) = ((&mut self.guide as _, limit.as_ref(), outlook), (region, &self.corrals[..]));
        let features =
            self.advisors.list(floor, (&context.problem, &mut context.moves), guides, (&position, &[]), areas, work);
        let score = self.advisors.ranking().score(&features);
        if self.best.is_none_or(|(best, _)| score < best) {
            self.best = Some((score, id));
        }
        // A position that is no better than its best ancestor shares that bucket, or bad buckets would multiply.
        let inherited = parent.map(|(parent, _)| self.nodes[parent as usize].bucket);
        let bucket = inherited.filter(|&at| self.buckets[at as usize].score <= score).unwrap_or_else(|| {
            *self.bucket_numbers.entry(features.bucket_key()).or_insert_with(|| {
                self.buckets.push(Bucket { score, turns: 0, queue: BinaryHeap::new() });
                self.buckets.len() as u32 - 1
            })
        });
        let weight = match parent.filter(|_| self.advisors.ranking().style.favours_novelty) {
            Some((_, played)) if self.is_novel(bucket, played.to(), [position.boxes, region]) => 0,
            Some(_) => weight + 1,
            None => weight,
        };
        let deadlock_revision = context.deadlocks.revision();
        self.nodes.push(Node {
            position,
            parent,
            weight,
            outlook,
            bucket,
            unplayed: 0..0,
            has_more: false,
            played: Vec::new(),
            dead: Vec::new(),
            deadlock_revision,
        });
        self.store_moves(id);
        self.enqueue(id);
        if is_solved { Event::Solved(id) } else { Event::Added(id, key) }
    }

    /// Whether a bucket has not yet had a box on `moved` with one of these boxes, or with the player on one of these cells.
    ///
    /// Most positions only recombine the moves of boxes that have nothing to do with each other, and so are not novel.
    fn is_novel(&mut self, bucket: u32, moved: usize, now: [Cells<N>; 2]) -> bool {
        let seen = self.seen_with.entry(mix(u64::from(bucket) << 16 | moved as u64)).or_default();
        let before = std::mem::replace(seen, [seen[0] | now[0], seen[1] | now[1]]);
        before != *seen
    }

    /// Stores the next of the moves just listed.
    fn store_moves(&mut self, id: NodeId) {
        let (node, first) = (&mut self.nodes[id as usize], self.moves.len() as u32);
        let (moves, has_more) =
            self.advisors.best(FIRST_MOVES + 3 * (node.played.len() + node.dead.len()), &node.played);
        self.moves.extend(moves);
        (node.unplayed, node.has_more) = (first..self.moves.len() as u32, has_more);
    }

    fn enqueue(&mut self, id: NodeId) {
        let node = &self.nodes[id as usize];
        if !node.unplayed.is_empty() {
            let next = &self.moves[node.unplayed.start as usize];
            self.buckets[node.bucket as usize].queue.push(Reverse((
                node.weight + u32::from(next.weight),
                next.rank,
                id,
            )));
        }
    }
}
