//! A table in memory, column by column.

use std::borrow::Cow;
use std::path::PathBuf;

use indexmap::IndexSet;
use itertools::{Itertools, izip};
use rustc_hash::FxBuildHasher;

use crate::dataset::Kind;
use crate::formats::table::{is_same_name, without_zero_fraction};
use crate::formats::{Cause, Error};

const MAX_CELLS: usize = 100_000_000;
const MISSING: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Column {
    pub name: String,
    /// What the file itself says.
    pub declared: Option<Kind>,
    /// The distinct values, and the line on which each first stands.
    pub values: IndexSet<Box<str>, FxBuildHasher>,
    pub lines: Vec<u32>,
    /// In a file with decimal commas, whether each point so far could separate thousands.
    pub groups_thousands: Option<bool>,
    /// Whether what is declared holds, whatever the cells look like.
    pub is_settled: bool,
    cells: Vec<u32>,
    /// The rows that have several values, with each but the first.
    further: Vec<(usize, usize)>,
}

pub(super) struct Frame {
    pub path: PathBuf,
    pub columns: Vec<Column>,
}

impl Column {
    pub fn new(name: &str, declared: Option<Kind>) -> Self {
        Self { name: name.to_owned(), declared, ..Self::default() }
    }

    /// From each cell's row, and its position in `names`.
    pub fn of(
        name: &str,
        names: &[String],
        cells: impl Iterator<Item = (usize, usize)>,
        rows: usize,
    ) -> Self {
        let (mut column, mut numbers) =
            (Self { cells: vec![MISSING; rows], ..Self::new(name, None) }, vec![None; names.len()]);
        for (row, position) in cells {
            let number =
                *numbers[position].get_or_insert_with(|| column.intern(&names[position], row + 1));
            match column.cells[row] {
                MISSING => column.cells[row] = number,
                _ => column.further.push((row, number as usize)),
            }
        }
        column
    }

    fn push(&mut self, cell: Option<&str>, line: usize) {
        let number = cell.map_or(MISSING, |own| self.intern(plain(own), line));
        self.cells.push(number);
    }

    fn intern(&mut self, value: &str, line: usize) -> u32 {
        let number = self.values.get_index_of(value).unwrap_or_else(|| {
            self.lines.push(line as u32);
            self.values.insert_full(value.into()).0
        });
        number as u32
    }

    /// Each row that has a value, with the position of that among the values.
    pub fn present(&self) -> impl Iterator<Item = (usize, usize)> + Clone {
        let cells = self.cells.iter().enumerate().filter(|own| *own.1 != MISSING);
        cells.map(|(row, &value)| (row, value as usize)).chain(self.further.iter().copied())
    }
}

impl Frame {
    /// Gives each column a name that a clause can use.
    pub fn named(mut self) -> Result<Self, Error> {
        for (position, column) in self.columns.iter_mut().enumerate() {
            column.name = column_name(position, &column.name);
        }
        match self.columns.iter().map(|own| &own.name).duplicates().next() {
            Some(twice) => Err(self
                .error(None, Cause::unexpected(format!("one column named '{twice}'"), "several"))),
            None => Ok(self),
        }
    }

    /// Adds a row, which has a cell for each column.
    pub fn push<'a>(
        &mut self,
        cells: impl IntoIterator<Item = Option<Cow<'a, str>>>,
        line: usize,
    ) -> Result<(), Error> {
        if self.rows() * self.columns.len() > MAX_CELLS {
            let cause = Cause::Limit { what: "the number of cells", limit: MAX_CELLS };
            return Err(self.error(Some(line), cause));
        }
        izip!(&mut self.columns, cells).for_each(|(own, cell)| own.push(cell.as_deref(), line));
        Ok(())
    }

    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, |own| own.cells.len())
    }

    /// The column of this name, or else of one that is spelled nearly so.
    pub fn get(&self, name: &str) -> Option<&Column> {
        let exact = self.columns.iter().find(|own| own.name == name);
        exact.or_else(|| self.columns.iter().find(|own| is_same_name(&own.name, name)))
    }

    pub fn find(&self, name: &str) -> Result<&Column, Error> {
        let names = || self.columns.iter().map(|own| own.name.clone()).collect_vec();
        self.get(name).ok_or_else(|| self.error(None, lack(name, &names())))
    }

    pub fn error(&self, line: Option<usize>, cause: impl Into<Cause>) -> Error {
        Error::new(&self.path, line, cause)
    }
}

pub(super) fn lack(name: &str, header: &[String]) -> Cause {
    Cause::unexpected(
        format!("a column named '{name}'"),
        format!("only {:.300}", header.join(", ")),
    )
}

/// One spelling for `1` and `1.0`, and for `true`, `True` and `TRUE`.
pub(crate) fn plain(cell: &str) -> &str {
    let boolean = ["true", "false"].into_iter().find(|own| cell.eq_ignore_ascii_case(own));
    boolean.unwrap_or_else(|| without_zero_fraction(cell))
}

/// What clauses call a column: its heading or, if that has no letter or digit, its number.
pub fn column_name(position: usize, heading: &str) -> String {
    if heading.contains(char::is_alphanumeric) {
        heading.to_owned()
    } else {
        format!("column {}", position + 1)
    }
}
