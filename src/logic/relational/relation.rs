//! The facts of one predicate, indexed by each argument.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::condition::Symbol;

/// A constant's number in its [`Database`](super::Database).
pub type Value = u32;

/// A table of values.
#[derive(Clone, Debug)]
pub struct Relation {
    /// Its predicate's name.
    pub name: Symbol,
    /// How many arguments it has.
    pub arity: usize,
    len: usize,
    values: Vec<Value>,
    /// Computed when they are first asked for.
    indexes: Vec<OnceLock<Postings>>,
    fan_outs: Arc<Mutex<FxHashMap<Vec<usize>, FanOut>>>,
}

/// The rows of each value of one column, from its least value on.
#[derive(Clone, Debug)]
pub(crate) struct Postings {
    least: Value,
    starts: Vec<u32>,
    rows: Vec<u32>,
    distinct: usize,
}

/// How many rows agree on some columns.
#[derive(Clone, Copy, Debug)]
pub struct FanOut {
    /// On average.
    pub mean: f64,
    /// At most.
    pub most: usize,
}

impl Postings {
    #[inline]
    pub fn rows(&self, value: Value) -> &[u32] {
        match self.starts.get(value.wrapping_sub(self.least) as usize..) {
            Some(&[start, end, ..]) => &self.rows[start as usize..end as usize],
            _ => &[],
        }
    }
}

impl Relation {
    pub(super) fn new(name: Symbol, arity: usize) -> Self {
        let (indexes, fan_outs) = (vec![OnceLock::new(); arity], Arc::default());
        Self { name, arity, len: 0, values: Vec::new(), indexes, fan_outs }
    }

    pub(super) fn push(&mut self, row: &[Value]) {
        assert_eq!(row.len(), self.arity, "a row has one value for each argument");
        self.values.extend(row);
        self.len += 1;
        self.indexes.iter_mut().for_each(|index| _ = index.take());
        match Arc::get_mut(&mut self.fan_outs) {
            Some(own) => own.get_mut().unwrap_or_else(PoisonError::into_inner).clear(),
            None => self.fan_outs = Arc::default(),
        }
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it has no rows.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// One row.
    #[inline]
    pub fn row(&self, row: u32) -> &[Value] {
        &self.values[row as usize * self.arity..][..self.arity]
    }

    /// All rows, in the order given.
    pub fn rows(&self) -> impl Iterator<Item = &[Value]> + Clone {
        (0..self.len as u32).map(|row| self.row(row))
    }

    /// Some rows, among which are all that have these values at these positions.
    pub fn candidates(&self, bound: impl Iterator<Item = (usize, Value)>) -> &[u32] {
        let each = bound.map(|(position, value)| self.postings(position).rows(value));
        each.min_by_key(|rows| rows.len()).unwrap_or_else(|| match self.arity {
            0 => &[0][..self.len.min(1)],
            _ => &self.postings(0).rows,
        })
    }

    /// The distinct values at a position, in ascending order.
    pub fn domain(&self, position: usize) -> impl Iterator<Item = Value> {
        let Postings { least, starts, .. } = self.postings(position);
        (*least..).zip(starts.array_windows()).filter(|(_, [a, b])| a < b).map(|(value, _)| value)
    }

    /// How many those are.
    pub fn distinct(&self, position: usize) -> usize {
        self.postings(position).distinct
    }

    /// How many rows there are for given values at these positions.
    pub fn fan_out(&self, positions: &[usize]) -> FanOut {
        let mut known = self.fan_outs.lock().unwrap_or_else(PoisonError::into_inner);
        *known.entry(positions.to_vec()).or_insert_with(|| {
            let counts = if let &[position] = positions {
                let counts = self.postings(position).starts.array_windows().map(|[a, b]| b - a);
                counts.filter(|&count| count > 0).collect_vec()
            } else {
                let mut counts = FxHashMap::<SmallVec<Value, 4>, u32>::default();
                for row in self.rows() {
                    *counts.entry(positions.iter().map(|&own| row[own]).collect()).or_default() +=
                        1;
                }
                counts.into_values().collect()
            };
            let most = counts.iter().copied().fold(0, u32::max) as usize;
            FanOut { mean: self.len as f64 / counts.len().max(1) as f64, most }
        })
    }

    pub(crate) fn postings(&self, position: usize) -> &Postings {
        self.indexes[position].get_or_init(|| {
            let column = self.rows().map(|row| row[position]);
            let (least, greatest) = column.clone().minmax().into_option().unwrap_or_default();
            let mut starts = vec![0; (greatest - least) as usize + 2];
            column.for_each(|value| starts[(value - least) as usize] += 1);
            let distinct = starts.iter().filter(|&&count| count > 0).count();
            (1..starts.len()).for_each(|value| starts[value] += starts[value - 1]);
            let mut rows = vec![0; self.len];
            for row in (0..self.len as u32).rev() {
                let start = &mut starts[(self.row(row)[position] - least) as usize];
                *start -= 1;
                rows[*start as usize] = row;
            }
            Postings { least, starts, rows, distinct }
        })
    }
}
