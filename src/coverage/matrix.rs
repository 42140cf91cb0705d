//! Many covers, to sum values over.

use std::ops::AddAssign;
use std::sync::OnceLock;

use itertools::izip;

use super::{Cover, Lists};

/// A 0-1 matrix with a column for each cover.
///
/// The thresholds of a number, and the concepts of a taxonomy, give covers that lie within each other.
/// So a column lists only the rows that it adds to an earlier one.
#[derive(Clone, Debug)]
pub(crate) struct Matrix {
    pub rows: usize,
    /// For each column, an earlier one within it.
    subsets: Vec<Option<usize>>,
    added: Lists,
    /// For each row, the columns that add it.
    adding: OnceLock<Lists>,
}

impl Matrix {
    pub fn new(rows: usize) -> Self {
        Self { rows, subsets: Vec::new(), added: Lists::new(), adding: OnceLock::new() }
    }

    pub fn width(&self) -> usize {
        self.subsets.len()
    }

    /// Adds a column. `subset` is an earlier one that lies within it, by its number and its cover.
    pub fn push(&mut self, cover: &Cover, subset: Option<(usize, &Cover)>) {
        match subset {
            Some((_, own)) => self.added.push_cover(&(cover ^ own)),
            None => self.added.push_cover(cover),
        }
        self.subsets.push(subset.map(|own| own.0));
        self.adding.take();
    }

    /// Adds a column of these rows.
    pub fn push_rows(&mut self, rows: impl IntoIterator<Item = u32>) {
        self.added.push(rows);
        self.subsets.push(None);
        self.adding.take();
    }

    /// Adds the columns of another, whose rows are these of ours.
    pub fn append(&mut self, other: &Self, rows: &[u32]) {
        let first = self.width();
        other
            .added
            .iter()
            .for_each(|own| self.push_rows(own.iter().map(|&row| rows[row as usize])));
        izip!(&mut self.subsets[first..], &other.subsets)
            .for_each(|(own, theirs)| *own = theirs.map(|number| first + number));
    }

    /// The rows of a column, in no order.
    pub fn column(&self, column: usize) -> impl Iterator<Item = usize> {
        let chain = std::iter::successors(Some(column), |&own| self.subsets[own]);
        chain.flat_map(|own| &self.added[own as u32]).map(|&row| row as usize)
    }

    /// For each row, the summed weights of its columns.
    pub fn times(&self, weights: &[f64]) -> Vec<f64> {
        let (mut weights, mut sums) = (weights.to_vec(), vec![0.0; self.rows]);
        for (column, subset) in self.subsets.iter().enumerate().rev() {
            let weight = weights[column];
            subset.inspect(|&own| weights[own] += weight);
            self.added[column as u32].iter().for_each(|&row| sums[row as usize] += weight);
        }
        sums
    }

    /// For each column, the summed values of its rows.
    pub fn sums(&self, values: &[f64]) -> Vec<f64> {
        self.accumulated(self.added.sums(values))
    }

    /// The same over some rows only, which is faster if they are few.
    pub fn sums_over<T: Copy + Default + AddAssign>(
        &self,
        rows: impl IntoIterator<Item = (usize, T)>,
    ) -> Vec<T> {
        let (adding, mut sums) = (self.adding(), vec![T::default(); self.width()]);
        for (row, value) in rows {
            adding[row as u32].iter().for_each(|&own| sums[own as usize] += value);
        }
        self.accumulated(sums)
    }

    /// The same over the rows of a cover.
    pub fn sums_within<T: Copy + Default + AddAssign>(
        &self,
        values: &[T],
        cover: &Cover,
    ) -> Vec<T> {
        self.sums_over(cover.ones().map(|row| (row, values[row])))
    }

    pub fn bytes(&self) -> usize {
        2 * self.added.iter().map(size_of_val).sum::<usize>() + self.rows * size_of::<usize>()
    }

    fn adding(&self) -> &Lists {
        self.adding.get_or_init(|| self.added.transposed(self.rows))
    }

    fn accumulated<T: Copy + AddAssign>(&self, mut sums: Vec<T>) -> Vec<T> {
        for (column, subset) in self.subsets.iter().enumerate() {
            if let Some(inherited) = subset.map(|own| sums[own]) {
                sums[column] += inherited;
            }
        }
        sums
    }
}
