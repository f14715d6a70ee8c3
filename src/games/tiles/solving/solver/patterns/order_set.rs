//! Sets of [orders](super::layout) as bits, so that one tile's move is applied to all of them at once.
//!
//! An order is a permutation's rank, whose digits count the smaller items that follow. Swapping two
//! neighbours changes only their two digits, from `(l, r)` to `(r + 1, l)` where `l <= r`, and back.
//! A word holds the 24 orders that differ in their last four places. So a swap among those places
//! moves bits within each word, and an earlier swap moves blocks of bits or whole words.

use super::layout::factorial;

const ORDERS_PER_WORD: usize = 24;

/// `WORDS` is at least the number of orders over 24. Spare words stay 0.
#[derive(Clone, Copy)]
pub(super) struct OrderSet<const WORDS: usize>([u32; WORDS]);

impl<const WORDS: usize> OrderSet<WORDS> {
    pub(super) const EMPTY: Self = Self([0; WORDS]);

    /// The orders below `count`.
    pub(super) fn first(count: usize) -> Self {
        let bits = |word: usize| count.saturating_sub(word * ORDERS_PER_WORD).min(ORDERS_PER_WORD);
        Self(std::array::from_fn(|word| (1 << bits(word)) - 1))
    }

    #[inline(always)]
    pub(super) fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own |= other);
    }

    #[inline(always)]
    pub(super) fn remove(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own &= !other);
    }

    #[inline(always)]
    pub(super) fn covers(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).fold(0, |missing, (own, other)| missing | other & !own) == 0
    }

    /// Sets the bit of each order in `bytes`, which have no gaps between words.
    #[inline]
    pub(super) fn write_into(&self, bytes: &mut [u8]) {
        for (bytes, word) in bytes.as_chunks_mut::<3>().0.iter_mut().zip(self.0) {
            bytes.iter_mut().zip(word.to_le_bytes()).for_each(|(byte, bits)| *byte |= bits);
        }
    }

    /// Swaps, in every order, the two neighbours that `following` places follow.
    #[inline(always)]
    pub(super) fn swap(&mut self, following: u32) {
        match following {
            0 => self.swap_bits(const { bit_swaps::<1>() }),
            1 => self.swap_bits(const { bit_swaps::<2>() }),
            2 => self.swap_bits(const { bit_swaps::<3>() }),
            3 => self.swap_blocks(),
            4 => self.swap_words::<5, 1>(),
            5 => self.swap_words::<6, 5>(),
            _ => self.swap_words::<7, 30>(),
        }
    }

    #[inline(always)]
    fn swap_bits<const RADIX: usize>(&mut self, swaps: [(u32, usize); RADIX]) {
        for word in &mut self.0 {
            *word = swaps.iter().fold(0, |new, &(mask, shift)| new | (*word & mask) << shift | *word >> shift & mask);
        }
    }

    /// Here `l` counts words, in fives, and `r` counts blocks of 6 bits.
    #[inline(always)]
    fn swap_blocks(&mut self) {
        for words in self.0.as_chunks_mut::<5>().0 {
            let old = *words;
            *words = std::array::from_fn(|l| {
                let block = |r: usize| if l <= r { old[r + 1] >> (6 * l) } else { old[r] >> (6 * (l - 1)) } & 63;
                block(0) | block(1) << 6 | block(2) << 12 | block(3) << 18
            });
        }
    }

    /// Here `r` is below `RADIX`, and counts runs of `RUN` words.
    #[inline(always)]
    fn swap_words<const RADIX: usize, const RUN: usize>(&mut self) {
        for runs in self.0.as_chunks_mut::<RUN>().0.chunks_exact_mut((RADIX + 1) * RADIX) {
            for r in 0..RADIX {
                for l in 0..=r {
                    runs.swap(l * RADIX + r, (r + 1) * RADIX + l);
                }
            }
        }
    }
}

/// For each value of `r - l`, the bits of a word that move up, and how far. `r` is below `RADIX`.
const fn bit_swaps<const RADIX: usize>() -> [(u32, usize); RADIX] {
    let (mut swaps, unit, mut bit) = ([(0, 0); RADIX], factorial(RADIX - 1), 0);
    while bit < ORDERS_PER_WORD {
        let (l, r) = (bit / unit / RADIX % (RADIX + 1), bit / unit % RADIX);
        if l <= r {
            swaps[r - l] = (swaps[r - l].0 | 1 << bit, ((r + 1) * RADIX + l - (l * RADIX + r)) * unit);
        }
        bit += 1;
    }
    swaps
}

#[cfg(test)]
mod tests {
    use super::super::layout::order_of;
    use super::*;
    use crate::base::Random;

    fn only(items: &[usize]) -> OrderSet<1680> {
        let (mut set, order) = (OrderSet::EMPTY, usize::from(order_of(items)));
        set.0[order / ORDERS_PER_WORD] = 1 << (order % ORDERS_PER_WORD);
        set
    }

    #[test]
    fn a_swap_in_the_set_is_a_swap_in_the_permutation() {
        let mut random = Random::new(1);
        for tiles in (2..=8).flat_map(|tiles| [tiles; 30]) {
            let mut items: Vec<usize> = (0..tiles).collect();
            random.shuffle(&mut items);
            for place in 0..tiles - 1 {
                let mut set = only(&items);
                set.swap((tiles - place - 2) as u32);
                items.swap(place, place + 1);
                assert!(set.0 == only(&items).0, "{items:?} at {place}");
            }
        }
    }
}
