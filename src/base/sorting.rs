//! Stable sorting that is compiled once, and sorted lists in place of B-trees that are only read.
//!
//! The standard sorts and B-trees are compiled anew for each type and closure, which slows the release build.
//! A call site here costs a short insertion sort, and long slices share one sort of their indices.

use std::cmp::Ordering;

/// The standard sort is an insertion sort up to this length too.
const MAX_SHORT: usize = 20;

pub(crate) trait Sorting<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|one, other| key(one).cmp(&key(other)));
    }

    /// Calls `key` once for each item, in order.
    fn order_by_cached_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Sorting<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        if self.len() > MAX_SHORT {
            let sources = sorted_places(self.len(), &|one, other| compare(&self[one], &self[other]));
            return rearrange(sources, &mut |one, other| self.swap(one, other));
        }
        for end in 1..self.len() {
            let mut place = end;
            while place > 0 && compare(&self[place], &self[place - 1]).is_lt() {
                self.swap(place, place - 1);
                place -= 1;
            }
        }
    }

    fn order_by_cached_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys: Vec<K> = self.iter().map(key).collect();
        let sources = sorted_places(keys.len(), &|one, other| keys[one].cmp(&keys[other]));
        rearrange(sources, &mut |one, other| self.swap(one, other));
    }
}

/// Each item once, in order.
pub(crate) fn sorted_set<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.order();
    items.dedup();
    items
}

/// Each key once, in order, with its values as they came.
pub(crate) fn sorted_groups<K: Ord, V>(pairs: impl IntoIterator<Item = (K, V)>) -> Vec<(K, Vec<V>)> {
    let (mut pairs, mut groups) = (Vec::from_iter(pairs), Vec::<(K, Vec<V>)>::new());
    pairs.order_by(|one, other| one.0.cmp(&other.0));
    for (key, value) in pairs {
        match groups.last_mut().filter(|(last, _)| *last == key) {
            Some((_, values)) => values.push(value),
            None => groups.push((key, vec![value])),
        }
    }
    groups
}

/// Each item once, in order, with how often it came.
pub(crate) fn sorted_counts<T: Ord>(items: impl IntoIterator<Item = T>) -> impl Iterator<Item = (T, usize)> {
    sorted_groups(items.into_iter().map(|item| (item, ()))).into_iter().map(|(item, times)| (item, times.len()))
}

#[inline(never)]
fn sorted_places(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places: Vec<usize> = (0..length).collect();
    places.sort_by(|&one, &other| compare(one, other));
    places
}

/// Brings the item at `sources[place]` to each place, one cycle of the permutation at a time.
#[inline(never)]
fn rearrange(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for first in 0..sources.len() {
        let mut place = first;
        while sources[place] != first && sources[place] != place {
            let source = std::mem::replace(&mut sources[place], place);
            swap(place, source);
            place = source;
        }
        sources[place] = place;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;

    #[test]
    fn items_with_equal_keys_keep_their_order_at_any_length() {
        let mut random = Random::new(1);
        for length in 0..80 {
            let mut items: Vec<(usize, usize)> = (0..length).map(|place| (random.below(9), place)).collect();
            let (mut cached, mut expected) = (items.clone(), items.clone());
            items.order_by_key(|item| item.0);
            cached.order_by_cached_key(|item| item.0);
            expected.sort_unstable();
            assert_eq!((&items, &cached), (&expected, &expected));
        }
    }

    #[test]
    fn sets_groups_and_counts_come_in_order() {
        assert_eq!(sorted_set("banana".chars()), ['a', 'b', 'n']);
        assert_eq!(sorted_counts("banana".chars()).collect::<Vec<_>>(), [('a', 3), ('b', 1), ('n', 2)]);
        let places = [('a', vec![1, 3, 5]), ('b', vec![0]), ('n', vec![2, 4])];
        assert_eq!(sorted_groups("banana".chars().zip(0..)), places);
    }
}
