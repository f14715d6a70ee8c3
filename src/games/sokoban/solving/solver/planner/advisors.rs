//! Lists a position's macro moves, ranks them by their features, and lets advisors choose among them.
//!
//! An advised move weighs nothing, so lines of advised moves are searched first. Each advisor names
//! at most one move, and never one that undoes progress. If that move proves dead, it names another.

use super::super::basics::{Cell, Cells, Floor, MacroMove, MacroMoves, Motion, SIDES, Work, mix, pi_corral};
use super::super::relaxation::Limit;
use super::problem::{Position, Problem};

/// The most moves that are tried to see if they give access to something new.
const EXPLORER_TRIES: usize = 8;

/// What is measured of a position. Less is better in each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Features {
    /// The work that the guide sees ahead.
    pub(super) remaining: i32,
    /// Boxes that must be moved before the guide has a use for them.
    pub(super) misplaced: i32,
    /// Connected areas of free floor.
    pub(super) regions: i32,
    /// Circuits round walls that boxes close to the player.
    pub(super) circuits: i32,
    /// The guide's own tie-break.
    pub(super) blockers: i32,
    /// Sides of boxes that touch a wall or a box.
    pub(super) contacts: i32,
    /// The sum of the boxes' distances from the targets. More is better, if it counts at all.
    pub(super) distance: i32,
}

impl Features {
    pub(super) fn bucket_key(&self) -> u64 {
        let parts = [self.remaining, self.misplaced, self.regions, self.circuits];
        mix(parts.iter().fold(0, |key, &part| key << 16 | u64::from(part as u16)))
    }
}

/// The choices that an attempt makes for all of its searches.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Style {
    /// Whether a move weighs more for its excess, even if it is advised.
    pub(super) weighs_excess: bool,
    /// Whether a novel position sheds the weight of the moves before it.
    pub(super) favours_novelty: bool,
    /// Whether boxes that are in the way go far from the targets. That makes room, but longer plans.
    pub(super) parks_far: bool,
}

/// What each feature counts for, where a circuit counts for 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ranking {
    pub(super) remaining: i64,
    pub(super) misplaced: i64,
    pub(super) regions: i64,
    pub(super) style: Style,
    /// Breaks ties.
    pub(super) seed: u64,
}

impl Ranking {
    /// Orders the buckets.
    pub(super) fn score(&self, features: &Features) -> i64 {
        self.remaining * i64::from(features.remaining)
            + self.misplaced * i64::from(features.misplaced)
            + self.regions * i64::from(features.regions)
            + i64::from(features.circuits)
    }

    /// Orders the moves.
    fn rank(&self, RatedMove { features, played, pushes, excess, .. }: &RatedMove) -> i64 {
        let noise = mix(self.seed ^ (played.from() << 16 | played.to()) as u64) % 8;
        let detail = i64::from(features.blockers) * 4 + i64::from(features.contacts) + 8 * i64::from(*excess);
        let detail = detail - i64::from(features.distance) * i64::from(self.style.parks_far);
        (self.score(features) << 28) + (detail << 8) + i64::from(*pushes.min(&240)) + noise as i64
    }
}

/// What a search under a limit knows of a position.
#[derive(Clone, Copy, Debug)]
pub(super) struct Outlook {
    /// The excess of the moves that led to it.
    pub(super) excess: u8,
    /// The cells between which the relaxation would move a box next.
    pub(super) advice: Option<(u16, u16)>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct RatedMove {
    pub(super) played: MacroMove,
    pub(super) pushes: u16,
    pub(super) excess: u8,
    /// The features of the position after the move.
    pub(super) features: Features,
    /// How well the move makes way for the next progress, if at all. Less is better.
    pub(super) opening: Option<i32>,
}

/// Says what counts as progress in a search.
pub(super) trait Guide<const N: usize> {
    /// The targets on which a box vanishes.
    fn sinks(&self) -> &Cells<N>;

    /// Sets `remaining`, `misplaced` and `blockers`, and prepares to rate the position's moves.
    fn enter(&mut self, position: &Position<N>, features: &mut Features, work: &mut Work);

    /// Sets the same features, and `opening`, for moves of the box on `from`.
    fn rate(&mut self, position: &Position<N>, from: Cell, moves: &mut [RatedMove], work: &mut Work);

    fn bytes(&self) -> usize;
}

#[derive(Clone, Copy, Debug)]
pub(super) struct WeightedMove {
    pub(super) rank: i64,
    pub(super) played: MacroMove,
    pub(super) weight: u8,
    pub(super) excess: u8,
}

pub(super) struct Advisors<const N: usize> {
    ranking: Ranking,
    candidates: Vec<RatedMove>,
    /// One for each candidate.
    moves: Vec<WeightedMove>,
    /// For one box, the best move into each bucket.
    leaders: Vec<usize>,
    /// The moves that might give access to something new.
    explorers: Vec<usize>,
}

impl<const N: usize> Advisors<N> {
    pub(super) fn new(ranking: Ranking) -> Self {
        Self { ranking, candidates: Vec::new(), moves: Vec::new(), leaders: Vec::new(), explorers: Vec::new() }
    }

    pub(super) fn ranking(&self) -> &Ranking {
        &self.ranking
    }

    /// The first `count` of the moves last listed, in order, without those `played`, and whether there are more.
    pub(super) fn best(&mut self, count: usize, played: &[MacroMove]) -> (&[WeightedMove], bool) {
        self.moves.retain(|one| !played.contains(&one.played));
        let order = |one: &WeightedMove| (one.weight, one.rank, one.played);
        let has_more = self.moves.len() > count;
        if has_more {
            self.moves.select_nth_unstable_by_key(count, order);
            self.moves.truncate(count);
        }
        self.moves.sort_unstable_by_key(order);
        (&self.moves, has_more)
    }

    /// Lists and weighs the moves of a position but for the `dead` ones, and gives its own features.
    pub(super) fn list(
        &mut self,
        floor: &Floor<N>,
        (problem, macro_moves): (&Problem<N>, &mut MacroMoves<N>),
        (guide, limit, outlook): (&mut dyn Guide<N>, Option<&Limit<N>>, Outlook),
        (position, dead): (&Position<N>, &[MacroMove]),
        (region, corrals): (Cells<N>, &[Cells<N>]),
        work: &mut Work,
    ) -> Features {
        let (boxes, free) = (position.boxes, floor.cells - position.boxes);
        let distance = |cell: Cell| i32::from(problem.distances[cell]);
        let mut now = Features {
            regions: corrals.len() as i32 + 1,
            circuits: macro_moves.place(floor, boxes),
            contacts: SIDES.map(|side| (boxes.shifted(floor.offset(side)) - free).len() as i32).sum(),
            distance: boxes.iter().map(distance).sum(),
            ..Features::default()
        };
        guide.enter(position, &mut now, work);
        let sinks = *guide.sinks() & position.targets;
        let movable = boxes & floor.movable_any_way(problem.motion, region, problem.live - boxes);
        let can_prune = problem.motion == Motion::Push && guide.sinks().is_empty();
        let ends = (problem.targets, problem.unfilled(boxes));
        let forced = if can_prune { pi_corral(floor, (boxes, region, corrals), &problem.allowed, ends) } else { None };
        self.candidates.clear();
        self.moves.clear();
        self.explorers.clear();
        for from in forced.unwrap_or(movable | (boxes & sinks)).iter() {
            let arrivals = macro_moves.of_box(floor, problem.motion, from, &region, &problem.live_sides);
            let Some((lifted, side)) = arrivals.first().map(|it| (it.obstruction, it.player_side())) else { continue };
            let first = self.candidates.len();
            self.candidates.extend(arrivals.iter().skip(usize::from(!sinks.has(from))).filter_map(|arrival| {
                let to = Cell::from(arrival.cell);
                let ends = [(from, side), (to, arrival.player_side())];
                let excess =
                    limit.map_or(Some(0), |it| it.excess_of(ends, arrival.pushes, sinks.has(to), outlook.excess))?;
                let placed = if sinks.has(to) { Default::default() } else { arrival.obstruction };
                let features = Features {
                    regions: now.regions + i32::from(placed.regions - lifted.regions),
                    circuits: now.circuits + i32::from(placed.circuits - lifted.circuits),
                    contacts: now.contacts + i32::from(placed.contacts - lifted.contacts),
                    distance: now.distance + distance(to) - distance(from),
                    ..now
                };
                let played = MacroMove::new(from, to, arrival.player_side());
                (!dead.contains(&played)).then_some(RatedMove {
                    played,
                    pushes: arrival.pushes,
                    excess,
                    features,
                    opening: None,
                })
            }));
            guide.rate(position, from, &mut self.candidates[first..], work);
            self.weigh(first);
            work.add(boxes.len(), 15);
            if Self::gives_access(
                floor,
                problem,
                boxes.without(from),
                region.with(from) | floor.region(from, free.with(from)),
                (region, boxes),
            ) {
                let keeps_progress = |&at: &usize| self.candidates[at].features.remaining <= now.remaining;
                self.explorers.extend(self.leaders.iter().copied().filter(keeps_progress));
            }
        }
        work.add(self.candidates.len(), 70);
        work.add_floods::<N>(15);
        self.advise(&now);
        self.explore(floor, problem, position, region, &sinks);
        if forced.is_some() {
            self.moves.iter_mut().min_by_key(|one| one.rank).into_iter().for_each(|best| best.weight = 0);
        }
        if limit.is_some() {
            self.weigh_excess(outlook.advice);
        }
        now
    }

    /// Weighs one box's moves. Most of them differ little, so all but the best into each bucket weigh more.
    fn weigh(&mut self, first: usize) {
        self.leaders.clear();
        for (at, candidate) in self.candidates.iter().enumerate().skip(first) {
            let rank = self.ranking.rank(candidate);
            self.moves.push(WeightedMove { rank, played: candidate.played, weight: 2, excess: candidate.excess });
            let bucket = |one: &Features| (one.remaining, one.misplaced, one.regions, one.circuits);
            let is_alike =
                |leader: &&mut usize| bucket(&self.candidates[**leader].features) == bucket(&candidate.features);
            match self.leaders.iter_mut().find(is_alike) {
                Some(leader) if rank < self.moves[*leader].rank => *leader = at,
                Some(_) => {}
                None => self.leaders.push(at),
            }
        }
        self.leaders.iter().for_each(|&at| self.moves[at].weight = 1);
    }

    /// The relaxation is one more advisor, whose step weighs nothing whatever its excess.
    fn weigh_excess(&mut self, advice: Option<(u16, u16)>) {
        for (one, RatedMove { played, pushes, .. }) in self.moves.iter_mut().zip(&self.candidates) {
            if *pushes == 1 && advice == Some((played.from() as u16, played.to() as u16)) {
                one.weight = 0;
            } else if self.ranking.style.weighs_excess {
                one.weight += one.excess / 2;
            }
        }
    }

    /// One advisor for each feature, and one that makes way for the next progress.
    fn advise(&mut self, now: &Features) {
        let mut choices: [Option<(i32, i64, usize)>; 6] = [None; 6];
        for (at, RatedMove { features, opening, .. }) in self.candidates.iter().enumerate() {
            if features.remaining > now.remaining {
                continue;
            }
            let keeps_regions = features.regions <= now.regions;
            let merits = [
                (features.remaining < now.remaining).then_some(0),
                (features.misplaced < now.misplaced).then_some(0),
                (features.regions < now.regions).then_some(0),
                (features.circuits < now.circuits && keeps_regions).then_some(0),
                (features.blockers < now.blockers && keeps_regions).then_some(0),
                opening
                    .filter(|_| keeps_regions && (features.circuits <= now.circuits || !self.ranking.style.parks_far)),
            ];
            for (choice, merit) in choices.iter_mut().zip(merits) {
                if let Some(offer) = merit.map(|merit| (merit, self.moves[at].rank, at)) {
                    *choice = Some(choice.map_or(offer, |best| best.min(offer)));
                }
            }
        }
        if choices[0].is_some() {
            choices[5] = None;
        }
        choices.into_iter().flatten().for_each(|(_, _, at)| self.moves[at].weight = 0);
    }

    /// The advisor that names the best move after which some other box can be moved a new way.
    fn explore(
        &mut self,
        floor: &Floor<N>,
        problem: &Problem<N>,
        position: &Position<N>,
        region: Cells<N>,
        sinks: &Cells<N>,
    ) {
        self.explorers.sort_unstable_by_key(|&at| (self.moves[at].rank, at));
        for &at in self.explorers.iter().take(EXPLORER_TRIES) {
            let played = self.moves[at].played;
            let after = position.after(floor, played, sinks);
            if Self::gives_access(
                floor,
                problem,
                after.boxes.without(played.to()),
                after.region(floor),
                (region, position.boxes),
            ) {
                self.moves[at].weight = 0;
                return;
            }
        }
    }

    /// Whether a player in `region` can move one of `boxes` in a way that was not possible `before`.
    fn gives_access(
        floor: &Floor<N>,
        problem: &Problem<N>,
        boxes: Cells<N>,
        region: Cells<N>,
        (region_before, boxes_before): (Cells<N>, Cells<N>),
    ) -> bool {
        SIDES.into_iter().any(|side| {
            let before = floor.movable(problem.motion, side, region_before, problem.live - boxes_before);
            (boxes - before).meets(floor.movable(problem.motion, side, region, problem.live - boxes))
        })
    }
}
