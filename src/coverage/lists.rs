//! Many short lists of numbers in one allocation.

use std::ops::Index;

use super::{Cover, for_both};

/// A sparse 0-1 matrix by rows, or a graph by adjacency.
#[derive(Clone, Debug)]
pub(crate) struct Lists {
    items: Vec<u32>,
    /// List i lies between `bounds[i]` and `bounds[i + 1]`.
    bounds: Vec<usize>,
}

impl Lists {
    pub fn new() -> Self {
        Self { items: Vec::new(), bounds: vec![0] }
    }

    pub fn push(&mut self, list: impl IntoIterator<Item = u32>) {
        list.into_iter().for_each(|item| self.items.push(item));
        self.bounds.push(self.items.len());
    }

    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        self.bounds.windows(2).map(|ends| &self.items[ends[0]..ends[1]])
    }

    /// The lists with these numbers, in that order.
    pub fn picked(&self, numbers: &[u32]) -> Self {
        let mut picked = Self { items: Vec::with_capacity(self.items.len()), ..Self::new() };
        numbers.iter().for_each(|&number| picked.push(self[number].iter().copied()));
        picked
    }

    pub fn mapped(mut self, map: impl Fn(u32) -> u32) -> Self {
        self.items.iter_mut().for_each(|item| *item = map(*item));
        self
    }

    /// Adds a list of a cover's documents.
    pub fn push_cover(&mut self, cover: &Cover) {
        for_both(cover, cover, |document| self.items.push(document as u32));
        self.bounds.push(self.items.len());
    }

    /// For each list, the sum of the values that it numbers.
    pub fn sums(&self, values: &[f64]) -> Vec<f64> {
        self.iter().map(|list| list.iter().map(|&i| values[i as usize]).sum()).collect()
    }

    /// For each number below `width`, the lists that have it, in ascending order.
    pub fn transposed(&self, width: usize) -> Self {
        let mut bounds = vec![0; width + 2];
        self.items.iter().for_each(|&item| bounds[item as usize + 2] += 1);
        (2..bounds.len()).for_each(|i| bounds[i] += bounds[i - 1]);
        let mut items = vec![0; self.items.len()];
        for (number, list) in (0..).zip(self.iter()) {
            for &item in list {
                let next = &mut bounds[item as usize + 1];
                items[*next] = number;
                *next += 1;
            }
        }
        bounds.pop();
        Self { items, bounds }
    }
}

impl Index<u32> for Lists {
    type Output = [u32];

    fn index(&self, list: u32) -> &[u32] {
        &self.items[self.bounds[list as usize]..self.bounds[list as usize + 1]]
    }
}
