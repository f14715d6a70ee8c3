//! Sets of cells, as bitboards of `N` words.

use std::hash::{Hash, Hasher};
use std::ops::{BitAnd, BitOr, BitOrAssign, Sub, SubAssign};

/// A cell's number in a reduced board, where live cells come first, or its place on a floor's bitboards.
pub(crate) type Cell = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cells<const N: usize>([u64; N]);

/// A hash in which every bit depends on every bit of `value`.
pub(crate) fn mix(value: u64) -> u64 {
    let fold = |value: u64| {
        let product = u128::from(value) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    };
    fold(fold(value ^ 0x2545_f491_4f6c_dd1d))
}

impl<const N: usize> Default for Cells<N> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<const N: usize> Hash for Cells<N> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.iter().for_each(|&word| hasher.write_u64(word));
    }
}

impl<const N: usize> Cells<N> {
    pub(crate) const EMPTY: Self = Self([0; N]);
    pub(crate) const CAPACITY: usize = 64 * N;

    /// `array::from_fn` takes thirty functions for each closure and width, where this takes one.
    #[inline(always)]
    fn from_fn(word: impl Fn(usize) -> u64) -> Self {
        let mut words = [0; N];
        for (at, own) in words.iter_mut().enumerate() {
            *own = word(at);
        }
        Self(words)
    }

    /// Words that are not given are 0.
    pub(crate) fn from_words(words: &[u64]) -> Self {
        Self::from_fn(|at| words.get(at).copied().unwrap_or(0))
    }

    pub(crate) fn words(&self) -> &[u64; N] {
        &self.0
    }

    pub(crate) fn has(&self, cell: Cell) -> bool {
        self.0.get(cell / 64).is_some_and(|word| word >> (cell % 64) & 1 == 1)
    }

    pub(crate) fn insert(&mut self, cell: Cell) {
        self.change(cell, |word, bit| word | bit);
    }

    pub(crate) fn remove(&mut self, cell: Cell) {
        self.change(cell, |word, bit| word & !bit);
    }

    /// A set of two words can stay in registers, as long as it is never indexed.
    #[inline]
    fn change(&mut self, cell: Cell, apply: impl Fn(u64, u64) -> u64) {
        if N == 2 {
            *self = Self::from_fn(|at| apply(self.0[at], u64::from(at == cell / 64) << (cell % 64)));
        } else {
            self.0[cell / 64] = apply(self.0[cell / 64], 1 << (cell % 64));
        }
    }

    pub(crate) fn with(mut self, cell: Cell) -> Self {
        self.insert(cell);
        self
    }

    pub(crate) fn without(mut self, cell: Cell) -> Self {
        self.remove(cell);
        self
    }

    pub(crate) fn moved(self, from: Cell, to: Cell) -> Self {
        self.without(from).with(to)
    }

    /// How many of the cells are below `cell`.
    #[inline]
    pub(crate) fn rank(&self, cell: Cell) -> usize {
        let below = |at: usize| !u64::MAX.unbounded_shl(cell.saturating_sub(64 * at) as u32);
        Self::from_fn(|at| self.0[at] & below(at)).len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    pub(crate) fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    pub(crate) fn is_within(self, other: Self) -> bool {
        (self - other).is_empty()
    }

    pub(crate) fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub(crate) fn first(&self) -> Option<Cell> {
        let at = self.0.iter().position(|&word| word != 0)?;
        Some(at * 64 + self.0[at].trailing_zeros() as usize)
    }

    #[inline]
    pub(crate) fn iter(mut self) -> impl Iterator<Item = Cell> {
        let mut at = 0;
        std::iter::from_fn(move || {
            if N == 2 {
                let bits = u128::from(self.0[0]) | u128::from(self.0[N - 1]) << 64;
                let rest = bits & bits.checked_sub(1)?;
                (self.0[0], self.0[N - 1]) = (rest as u64, (rest >> 64) as u64);
                return Some(bits.trailing_zeros() as Cell);
            }
            while *self.0.get(at)? == 0 {
                at += 1;
            }
            let bit = self.0[at].trailing_zeros() as usize;
            self.0[at] &= self.0[at] - 1;
            Some(at * 64 + bit)
        })
    }

    /// A hash to stand for the set where a collision does no harm.
    pub(crate) fn fingerprint(&self, seed: u64) -> u64 {
        self.0.iter().fold(mix(seed), |hash, word| mix(hash ^ word))
    }

    /// Every cell plus `offset`, which is not 0 and less than 64 either way.
    #[inline]
    pub(crate) fn shifted(&self, offset: isize) -> Self {
        let by = offset.unsigned_abs();
        if offset > 0 {
            Self::from_fn(|at| self.0[at] << by | if at > 0 { self.0[at - 1] >> (64 - by) } else { 0 })
        } else {
            Self::from_fn(|at| self.0[at] >> by | if at + 1 < N { self.0[at + 1] << (64 - by) } else { 0 })
        }
    }

    /// The cells of this set that are connected to `seed`, on rows of `stride` cells.
    pub(crate) fn component(&self, seed: Cell, stride: usize) -> Self {
        let mut reached = [0; N];
        reached[seed / 64] = 1 << (seed % 64) & self.0[seed / 64];
        // One bit for each word that has gained cells.
        let mut unsettled = 1_u64 << (seed / 64);
        while unsettled != 0 {
            let at = unsettled.trailing_zeros() as usize;
            unsettled &= unsettled - 1;
            let (open, mut word) = (self.0[at], reached[at]);
            let (pairs, mut before) = (open & open >> 1, 0);
            while word != before {
                before = word;
                // The carry of an addition runs along a row to its end.
                word |= (open.wrapping_add(word) ^ open) & open;
                word |= word >> 1 & open;
                word |= word >> 2 & pairs;
                word |= (word << stride | word >> stride) & open;
            }
            reached[at] = word;
            let mut spill = |to: usize, cells: u64| {
                let gained = cells & self.0[to] & !reached[to];
                reached[to] |= gained;
                unsettled |= u64::from(gained != 0) << to;
            };
            if at > 0 {
                spill(at - 1, word << (64 - stride) | word << 63);
            }
            if at + 1 < N {
                spill(at + 1, word >> (64 - stride) | word >> 63);
            }
        }
        Self(reached)
    }
}

impl<const N: usize> FromIterator<Cell> for Cells<N> {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        cells.into_iter().fold(Self::EMPTY, Self::with)
    }
}

impl<const N: usize> BitAnd for Cells<N> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self::from_fn(|at| self.0[at] & other.0[at])
    }
}

impl<const N: usize> BitOr for Cells<N> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self::from_fn(|at| self.0[at] | other.0[at])
    }
}

impl<const N: usize> Sub for Cells<N> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::from_fn(|at| self.0[at] & !other.0[at])
    }
}

impl<const N: usize> BitOrAssign for Cells<N> {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl<const N: usize> SubAssign for Cells<N> {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
