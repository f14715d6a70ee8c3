//! Pruning of move sequences that repeat what an earlier sequence does (after Taylor and Korf).
//!
//! Half a turn of a 2x2 block is six moves either way round, so one of the two can be forbidden.
//! In general a sequence is forbidden when a shorter one, or an equally long one that sorts first,
//! has the same effect and stays inside the same rectangle. That one is legal wherever the
//! forbidden one is, so the first of the shortest plans, in the order of [`Direction::ALL`],
//! contains no forbidden sequence.

use std::collections::{HashMap, VecDeque};
use std::sync::LazyLock;

use crate::grid::Direction;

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
        static BASIC: LazyLock<Automaton> = LazyLock::new(|| Automaton::up_to(2));
        &BASIC
    }

    /// Forbids much more, and takes some milliseconds to make, once.
    pub(super) fn thorough() -> &'static Self {
        static THOROUGH: LazyLock<Automaton> = LazyLock::new(|| Automaton::up_to(LONGEST));
        &THOROUGH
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
    fn up_to(length: usize) -> Self {
        let mut forbidden = Vec::new();
        let mut automaton = Self::forbidding(&forbidden);
        let mut known = HashMap::from([(Walk::of(&[]).effect, vec![Extent::default()])]);
        let mut walks = vec![Vec::new()];
        for _ in 0..length {
            let mut longer = Vec::new();
            for walk in &walks {
                let state = walk.iter().try_fold(Self::START, |at, &way| automaton.after(at, way));
                let allowed =
                    |&way: &Direction| state.and_then(|at| automaton.after(at, way)).is_some();
                for direction in Direction::ALL.into_iter().filter(allowed) {
                    let moves = [walk, &[direction][..]].concat();
                    let Walk { effect, extent } = Walk::of(&moves);
                    let earlier = known.entry(effect).or_default();
                    if earlier.iter().any(|other| other.is_inside(extent)) {
                        forbidden.push(moves);
                    } else {
                        earlier.push(extent);
                        longer.push(moves);
                    }
                }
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

/// How far a walk strays from its start in each direction.
#[derive(Clone, Copy, Default)]
struct Extent([i8; 4]);

impl Extent {
    fn is_inside(self, other: Self) -> bool {
        self.0.iter().zip(other.0).all(|(&mine, theirs)| mine <= theirs)
    }
}

/// A row and a column, counted from the blank's start.
type Spot = (i8, i8);

/// A walk of the blank on an endless board.
struct Walk {
    /// Each cell whose tile has changed, in order, with the cell that its tile came from.
    effect: Vec<(Spot, Spot)>,
    extent: Extent,
}

impl Walk {
    fn of(moves: &[Direction]) -> Self {
        let mut effect = Vec::with_capacity(moves.len() + 1);
        effect.push(((0, 0), (0, 0)));
        let (mut blank, mut extent) = (0, Extent::default());
        for &direction in moves {
            let (row, col) = effect[blank].0;
            let (spot, reach) = match direction {
                Direction::Up => ((row - 1, col), 1 - row),
                Direction::Down => ((row + 1, col), row + 1),
                Direction::Left => ((row, col - 1), 1 - col),
                Direction::Right => ((row, col + 1), col + 1),
            };
            extent.0[direction as usize] = extent.0[direction as usize].max(reach);
            let tile = effect.iter().position(|&(cell, _)| cell == spot).unwrap_or_else(|| {
                effect.push((spot, spot));
                effect.len() - 1
            });
            effect[blank].1 = std::mem::replace(&mut effect[tile].1, (0, 0));
            blank = tile;
        }
        effect.retain(|(cell, origin)| cell != origin);
        effect.sort_unstable();
        Self { effect, extent }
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
    fn of_two_half_turns_only_the_first_in_order_is_allowed() {
        assert!(allows(Automaton::thorough(), "druldr"));
        assert!(!allows(Automaton::thorough(), "rrrdlurd"));
        assert!(allows(Automaton::basic(), "rrrdlurd"));
        assert!(!allows(Automaton::basic(), "ddrl"));
    }
}
