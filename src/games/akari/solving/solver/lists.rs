//! Many short lists in one allocation.

use std::ops::Index;

#[derive(Clone)]
pub(super) struct Lists {
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl Default for Lists {
    fn default() -> Self {
        Self { starts: vec![0], items: Vec::new() }
    }
}

impl Lists {
    /// `count` lists, filled in order from pairs of a list's number and an item.
    pub(super) fn grouped(count: usize, pairs: impl Iterator<Item = (u32, u32)> + Clone) -> Self {
        let mut starts = vec![0; count + 2];
        pairs.clone().for_each(|(list, _)| starts[list as usize + 2] += 1);
        for list in 2..starts.len() {
            starts[list] += starts[list - 1];
        }
        let mut items = vec![0; starts[count + 1] as usize];
        pairs.for_each(|(list, item)| {
            let next = &mut starts[list as usize + 1];
            items[*next as usize] = item;
            *next += 1;
        });
        starts.pop();
        Self { starts, items }
    }

    /// For each item below `count`, the lists that hold it.
    pub(super) fn transposed(&self, count: usize) -> Self {
        let lists = 0..self.len() as u32;
        Self::grouped(count, lists.flat_map(|list| self[list].iter().map(move |&item| (item, list))))
    }

    pub(super) fn push(&mut self, list: impl IntoIterator<Item = u32>) {
        self.items.extend(list);
        self.starts.push(self.items.len() as u32);
    }

    /// The items of all the lists, end to end.
    pub(super) fn items(&self) -> &[u32] {
        &self.items
    }

    pub(super) fn len(&self) -> usize {
        self.starts.len() - 1
    }
}

impl Index<u32> for Lists {
    type Output = [u32];

    #[inline]
    fn index(&self, list: u32) -> &[u32] {
        &self.items[self.starts[list as usize] as usize..self.starts[list as usize + 1] as usize]
    }
}
