//! Sums a value over each of many covers, in one pass over the examples.

use std::ops::AddAssign;

use itertools::Itertools;

use crate::coverage::{Cover, Lists, count, for_both};

/// How many covers back a subset is looked for. The two sides of a threshold alternate.
const REACH: usize = 2;

/// Covers, turned around. The thresholds of a number give a chain of them, each within the next, so
/// an example is listed only for the first that has it.
pub(super) struct Incidence {
    /// For each cover, an earlier one within it.
    subsets: Vec<Option<usize>>,
    /// For each example, the covers that have it while their subset does not.
    covers: Lists,
}

impl Incidence {
    pub fn new(covers: &[&Cover], examples: usize) -> Self {
        let mut added = Lists::new();
        let subsets = covers.iter().enumerate().map(|(number, &cover)| {
            let within =
                (number.saturating_sub(REACH)..number).filter(|&own| covers[own].is_subset(cover));
            let subset = within.max_by_key(|&own| count(covers[own]));
            added.push_cover(&subset.map_or_else(|| cover.clone(), |own| cover ^ covers[own]));
            subset
        });
        Self { subsets: subsets.collect_vec(), covers: added.transposed(examples) }
    }

    /// For each cover, the sum of the values of its examples among `within`.
    pub fn sums<T: Copy + Default + AddAssign>(&self, values: &[T], within: &Cover) -> Vec<T> {
        let mut sums = vec![T::default(); self.subsets.len()];
        for_both(within, within, |example| {
            let value = values[example];
            self.covers[example as u32].iter().for_each(|&own| sums[own as usize] += value);
        });
        for (number, subset) in self.subsets.iter().enumerate() {
            if let Some(inherited) = subset.map(|own| sums[own]) {
                sums[number] += inherited;
            }
        }
        sums
    }

    pub fn bytes(&self) -> usize {
        self.covers.iter().map(|own| size_of_val(own) + size_of::<usize>()).sum()
    }
}
