//! Finite-state pruning of duplicate move sequences (after Taylor and Korf).
//!
//! Half a turn of a 2x2 block is six moves either way round, so one of the two can be forbidden.
//! In general a sequence is forbidden when a shorter one, or an equally long one that sorts first,
//! has the same effect and stays inside the same rectangle. That one is legal wherever the
//! forbidden one is, so the first of the shortest plans, in the order of [`Direction::ALL`],
//! contains no forbidden sequence.
//!
//! Under weights that is not enough, since the shorter sequence may move a dearer tile. There the
//! replacement must also move no tile more often. It then costs less if it is shorter, and the same
//! if it is as long, so the first of the cheapest plans contains no forbidden sequence either.

use std::collections::{HashMap, VecDeque};
use std::sync::LazyLock;

use crate::base::{Direction, Random};
use crate::games::tiles::board::Board;
use crate::games::tiles::solving::measures::is_tiny;

/// What the automaton remembers of the moves so far.
pub(super) type State = u16;

pub(super) struct Automaton {
    /// By state and direction. No move leads back to the start, so that value means "forbidden".
    next: Vec<[State; 4]>,
}

const LONGEST: usize = 10;

impl Automaton {
    pub(super) const START: State = 0;

    /// Forbids only undoing the last move, and costs nothing to make.
    pub(super) fn basic() -> &'static Self {
        static BASIC: LazyLock<Automaton> = LazyLock::new(|| Automaton::up_to(2, false));
        &BASIC
    }

    /// Forbids much more, and takes some milliseconds to make, once.
    fn thorough() -> &'static Self {
        static THOROUGH: LazyLock<Automaton> = LazyLock::new(|| Automaton::up_to(LONGEST, false));
        &THOROUGH
    }

    /// As [`Self::thorough`], and sound under any weights.
    fn weighted() -> &'static Self {
        static WEIGHTED: LazyLock<Automaton> = LazyLock::new(|| Automaton::up_to(LONGEST, true));
        &WEIGHTED
    }

    /// The strongest automaton that is sound for `board`, unless the board is too small to repay it.
    pub(super) fn suited_to(board: &Board) -> &'static Self {
        match (is_tiny(board.size()), board.is_weighted()) {
            (true, _) => Self::basic(),
            (false, true) => Self::weighted(),
            (false, false) => Self::thorough(),
        }
    }

    /// The state after a move, unless the move is forbidden.
    #[inline]
    pub(super) fn after(&self, state: State, direction: Direction) -> Option<State> {
        Some(self.row(state)[direction as usize]).filter(|&next| next != Self::START)
    }

    /// The state after each direction, with [`Self::START`] for a forbidden one.
    #[inline]
    pub(super) fn row(&self, state: State) -> [State; 4] {
        self.next[usize::from(state)]
    }

    /// Tries all walks of up to `length` moves, shortest first and then in order.
    fn up_to(length: usize, is_weighted: bool) -> Self {
        let mut forbidden = Vec::new();
        let mut automaton = Self::forbidding(&forbidden);
        let mut board = OpenBoard::new();
        let mut first_with_effect = HashMap::from([(0, Walk::default())]);
        let mut walks = vec![Walk::default()];
        for _ in 0..length {
            let mut longer = Vec::new();
            for walk in walks {
                let state = walk.moves().try_fold(Self::START, |at, way| automaton.after(at, way));
                board.play(walk.moves());
                for direction in Direction::ALL {
                    if state.and_then(|state| automaton.after(state, direction)).is_none() {
                        continue;
                    }
                    let walk = walk.then(direction);
                    board.play([direction]);
                    let first = *first_with_effect.entry(board.fingerprint).or_insert(walk);
                    let is_replaceable = first != walk && first.stays_inside(walk) && board.is_undone_by(first);
                    if is_replaceable && (!is_weighted || first.moves_no_tile_more_than(walk)) {
                        forbidden.push(walk.moves().collect());
                    } else {
                        longer.push(walk);
                    }
                    board.play([direction.opposite()]);
                }
                board.play(walk.backwards());
            }
            walks = longer;
            automaton = Self::forbidding(&forbidden);
        }
        automaton
    }

    /// The Aho-Corasick automaton of `sequences`, none of which contains another.
    fn forbidding(sequences: &[Vec<Direction>]) -> Self {
        const ABSENT: State = State::MAX;
        let mut next = vec![[1, 2, 3, 4], [ABSENT; 4], [ABSENT; 4], [ABSENT; 4], [ABSENT; 4]];
        for (last, before) in sequences.iter().filter_map(|moves| moves.split_last()) {
            let mut state = 0;
            for &direction in before {
                if next[state][direction as usize] == ABSENT {
                    next[state][direction as usize] = next.len() as State;
                    next.push([ABSENT; 4]);
                }
                state = usize::from(next[state][direction as usize]);
            }
            next[state][*last as usize] = Self::START;
        }
        let mut queue: VecDeque<(State, State)> = (1..=4).map(|state| (state, 0)).collect();
        while let Some((state, suffix)) = queue.pop_front() {
            let fallbacks = next[usize::from(suffix)];
            for (child, fallback) in next[usize::from(state)].iter_mut().zip(fallbacks) {
                match *child {
                    ABSENT => *child = fallback,
                    Self::START => {}
                    _ => queue.push_back((*child, fallback)),
                }
            }
        }
        Self { next }
    }
}

/// Up to [`LONGEST`] moves of the blank, two bits each.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Walk {
    bits: u32,
    length: u32,
}

impl Walk {
    fn then(self, direction: Direction) -> Self {
        Self { bits: self.bits | (direction as u32) << (2 * self.length), length: self.length + 1 }
    }

    fn moves(self) -> impl DoubleEndedIterator<Item = Direction> {
        (0..self.length).map(move |at| Direction::ALL[(self.bits >> (2 * at) & 3) as usize])
    }

    fn backwards(self) -> impl Iterator<Item = Direction> {
        self.moves().rev().map(Direction::opposite)
    }

    /// How far the walk strays from its start in one direction.
    fn reach(self, direction: Direction) -> i32 {
        let offsets = self.moves().scan(0, |offset, step| {
            *offset += i32::from(step == direction) - i32::from(step == direction.opposite());
            Some(*offset)
        });
        offsets.fold(0, i32::max)
    }

    /// The tile that each move slides, named by where it stands at the start.
    fn slid_tiles(self) -> Vec<[i8; 2]> {
        let (mut blank, mut moved, mut slid) = ([0, 0], HashMap::new(), Vec::new());
        for direction in self.moves() {
            let [down, right] = [[-1, 0], [1, 0], [0, -1], [0, 1]][direction as usize];
            let next = [blank[0] + down, blank[1] + right];
            let tile = moved.remove(&next).unwrap_or(next);
            moved.insert(std::mem::replace(&mut blank, next), tile);
            slid.push(tile);
        }
        slid
    }

    fn moves_no_tile_more_than(self, other: Self) -> bool {
        let (own, others) = (self.slid_tiles(), other.slid_tiles());
        let times = |slid: &[[i8; 2]], tile| slid.iter().filter(|&one| one == tile).count();
        own.iter().all(|tile| times(&own, tile) <= times(&others, tile))
    }

    fn stays_inside(self, other: Self) -> bool {
        Direction::ALL.into_iter().all(|direction| self.reach(direction) <= other.reach(direction))
    }
}

/// A board on which no walk meets an edge. A tile is named by the cell that it starts on.
struct OpenBoard {
    tiles: Vec<usize>,
    blank: usize,
    keys: Vec<[u64; 2]>,
    /// Equal for equal positions. It only proposes a match, which is then replayed.
    fingerprint: u64,
    displaced: i32,
}

impl OpenBoard {
    const SIDE: usize = 4 * LONGEST + 1;

    fn new() -> Self {
        let (area, mut random) = (Self::SIDE * Self::SIDE, Random::new(0));
        let keys = (0..area).map(|_| [random.next(), random.next()]).collect();
        Self { tiles: (0..area).collect(), blank: area / 2, keys, fingerprint: 0, displaced: 0 }
    }

    fn play(&mut self, moves: impl IntoIterator<Item = Direction>) {
        const STEPS: [isize; 4] = [-(OpenBoard::SIDE as isize), OpenBoard::SIDE as isize, -1, 1];
        for direction in moves {
            let (from, to) = (self.blank.wrapping_add_signed(STEPS[direction as usize]), self.blank);
            let tile = self.tiles[from];
            let key = |cell: usize| self.keys[tile][0].wrapping_mul(self.keys[cell][1]);
            self.fingerprint ^= key(from) ^ key(to);
            self.displaced += i32::from(tile == from) - i32::from(tile == to);
            (self.tiles[to], self.blank) = (tile, from);
        }
    }

    fn is_undone_by(&mut self, walk: Walk) -> bool {
        self.play(walk.backwards());
        let undone = self.displaced == 0;
        self.play(walk.moves());
        undone
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allows(automaton: &Automaton, letters: &str) -> bool {
        let mut moves = letters.bytes().filter_map(Direction::from_letter);
        moves.try_fold(Automaton::START, |state, way| automaton.after(state, way)).is_some()
    }

    #[test]
    fn moving_no_tile_more_often_is_judged_tile_by_tile() {
        let walk = |letters: &str| letters.bytes().filter_map(Direction::from_letter).fold(Walk::default(), Walk::then);
        assert!(walk("druldr").moves_no_tile_more_than(walk("rdlurd")));
        assert!(walk("d").moves_no_tile_more_than(walk("drl")));
        assert!(!walk("dr").moves_no_tile_more_than(walk("rdd")));
        assert!(!allows(Automaton::weighted(), "rrrdlurd"));
    }

    #[test]
    fn of_two_half_turns_only_the_first_in_order_is_allowed() {
        assert!(allows(Automaton::thorough(), "druldr"));
        assert!(!allows(Automaton::thorough(), "rrrdlurd"));
        assert!(allows(Automaton::basic(), "rrrdlurd"));
        assert!(!allows(Automaton::basic(), "ddrl"));
    }
}
