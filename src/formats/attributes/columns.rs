//! A table that is already in memory.

use std::path::Path;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::frame::{Column, Frame};
use super::kinds::is_named_as_id;
use crate::dataset::Kind;

/// The cells of one column.
#[derive(Clone, Debug, PartialEq)]
pub enum Values {
    /// One for each row. NaN is a missing value.
    Numbers(Vec<f64>),
    /// Nominal values, of which a row may have any number.
    Names {
        /// The distinct ones.
        names: Vec<String>,
        /// Each as its row, and its position in `names`.
        cells: Vec<(usize, usize)>,
    },
}

/// A table's rows, as named columns.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Columns {
    /// How many there are.
    pub rows: usize,
    /// Cells that lie outside the rows or their names are missing.
    pub columns: Vec<(String, Values)>,
}

impl Values {
    /// As nominal values, in the spelling that files get.
    pub(crate) fn names(&self) -> (Vec<String>, Vec<(usize, usize)>) {
        match self {
            Self::Names { names, cells } => {
                let cells = cells.iter().copied().filter(|own| own.1 < names.len());
                (names.iter().map(|own| super::plain(own).to_owned()).collect(), cells.collect())
            }
            Self::Numbers(numbers) => {
                let (mut positions, mut names) = (FxHashMap::default(), Vec::new());
                let cells =
                    numbers.iter().enumerate().filter(|own| !own.1.is_nan()).map(|(row, own)| {
                        let position = positions.entry(own.to_bits()).or_insert_with(|| {
                            names.push((own + 0.0).to_string());
                            names.len() - 1
                        });
                        (row, *position)
                    });
                let cells = cells.collect();
                (names, cells)
            }
        }
    }
}

impl Columns {
    /// The table with each row so many times.
    pub(super) fn frame(&self, repeats: &[usize]) -> Frame {
        let starts = repeats
            .iter()
            .scan(0, |next, own| Some(std::mem::replace(next, *next + own)))
            .collect_vec();
        let columns = self.columns.iter().map(|(name, values)| {
            let (names, cells) = values.names();
            let is_flag = names.iter().all(|own| own == "0" || own == "1");
            let is_numeric = matches!(values, Values::Numbers(_)) && !is_flag;
            let declared = if is_numeric { Kind::Numeric } else { Kind::Nominal(Vec::new()) };
            let cells = cells.into_iter().filter(|own| own.0 < self.rows);
            let cells = cells.flat_map(|(row, value)| {
                (starts[row]..starts[row] + repeats[row]).map(move |own| (own, value))
            });
            let mut column = Column::of(name, &names, cells, repeats.iter().sum());
            column.declared = Some(declared);
            column.is_settled = !is_named_as_id(name);
            column
        });
        Frame { path: Path::new("the table").to_owned(), columns: columns.collect() }
    }
}
