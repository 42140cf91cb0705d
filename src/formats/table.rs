//! Tables whose columns are found by name.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::rows::{Cells, Dialect, Rows};
use super::{Cause, Error, files};

/// How far down the header may stand, below titles and comments.
const MAX_LINES_ABOVE_HEADER: usize = 100;

/// The names that a column may have, the usual one first.
pub(super) type Names<'a> = &'a [&'a str];

/// A column's position; `None` for an optional column that is absent.
#[derive(Clone, Copy, Debug)]
pub(super) struct Column(Option<usize>);

/// A cursor over a TSV or CSV file.
pub(super) struct Table {
    path: PathBuf,
    rows: Rows,
    dialect: Dialect,
    header: Vec<String>,
    cells: Cells,
    line: usize,
}

impl Table {
    /// Finds the header: the first row that has all `required` columns under some delimiter.
    pub fn open<const N: usize>(
        path: &Path,
        required: [Names; N],
    ) -> Result<(Self, [Column; N]), Error> {
        let mut table = Self {
            path: path.to_owned(),
            rows: Rows::new(files::open(path)?),
            dialect: Dialect { delimiter: b'\t', quotes_freely: true },
            header: Vec::new(),
            cells: Cells::default(),
            line: 1,
        };
        let mut nearest_miss = (0, table.error(Cause::unexpected("a header row", "an empty file")));
        let mut length = 0;
        while table.line < MAX_LINES_ABOVE_HEADER {
            table.line = table.rows.line;
            for delimiter in [b'\t', b',', b';'] {
                table.dialect.delimiter = delimiter;
                length = table.peek()?;
                table.header = table.cells.iter().map(str::to_owned).collect();
                let missing = required.iter().filter(|names| table.matches(names).next().is_none());
                let missing = missing.collect_vec();
                let Some(names) = missing.first() else {
                    return table.start(length, required);
                };
                let likeness = (N - missing.len()) * 1000 + table.header.len().min(2);
                if likeness > nearest_miss.0 {
                    let (name, found) = (names[0].to_owned(), table.header.clone());
                    nearest_miss = (likeness, table.error(Cause::MissingColumn { name, found }));
                }
            }
            if length == 0 {
                break;
            }
            table.rows.advance(length);
        }
        Err(nearest_miss.1)
    }

    fn start<const N: usize>(
        mut self,
        length: usize,
        required: [Names; N],
    ) -> Result<(Self, [Column; N]), Error> {
        // A TSV writer that quotes for no reason does so in the header too.
        self.dialect.quotes_freely = self.dialect.delimiter != b'\t';
        self.peek()?;
        self.dialect.quotes_freely |= !self.is_header();
        self.rows.advance(length);
        let mut columns = [Column(None); N];
        for (column, names) in columns.iter_mut().zip(required) {
            *column = self.column(names)?;
        }
        Ok((self, columns))
    }

    /// The column with one of these names, in any letter case.
    pub fn column(&self, names: Names) -> Result<Column, Error> {
        let position = self.matches(names).at_most_one().map_err(|_| {
            self.error(Cause::unexpected(format!("one column named '{}'", names[0]), "several"))
        });
        position.map(Column)
    }

    fn matches(&self, names: Names) -> impl Iterator<Item = usize> {
        (self.header.iter())
            .positions(|cell| names.iter().any(|name| name.eq_ignore_ascii_case(cell)))
    }

    /// Moves to the next row that has data. Files that were concatenated repeat their header.
    pub fn advance(&mut self) -> Result<bool, Error> {
        loop {
            self.line = self.rows.line;
            match self.peek()? {
                0 => return Ok(false),
                length => self.rows.advance(length),
            }
            let (cells, columns) = (self.cells.len(), self.header.len());
            if cells > columns {
                let expected = format!("at most {columns} cells, as in the header");
                return Err(self.error(Cause::unexpected(expected, cells.to_string())));
            }
            if cells > 0 && !self.is_header() {
                return Ok(true);
            }
        }
    }

    /// A cell of the current row, which may be empty.
    pub fn get(&self, Column(position): Column) -> &str {
        position.map_or("", |position| self.cells.get(position))
    }

    /// A cell that must not be empty.
    pub fn require(&self, column: Column) -> Result<&str, Error> {
        let cell = Some(self.get(column)).filter(|cell| !cell.is_empty());
        cell.ok_or_else(|| self.unexpected(column, "a value"))
    }

    /// A number in a range, or `None` for an empty cell.
    pub fn number(&self, column: Column, range: RangeInclusive<f64>) -> Result<Option<f64>, Error> {
        let number = match self.get(column) {
            "" => return Ok(None),
            // Where semicolons delimit, it is because the comma is the decimal point.
            cell if self.dialect.delimiter == b';' => cell.replace(',', ".").parse(),
            cell => cell.parse(),
        };
        match number {
            Ok(number) if range.contains(&number) => Ok(Some(number)),
            _ if *range.end() == f64::MAX => Err(self.unexpected(column, "a number such as 0.5")),
            _ => {
                let (least, most) = range.into_inner();
                Err(self.unexpected(column, &format!("a number from {least} to {most}")))
            }
        }
    }

    /// The error that a cell of the current row is not what it should be.
    pub fn unexpected(&self, column: Column, expected: &str) -> Error {
        let name = column.0.map_or("", |position| &self.header[position]);
        let found = match self.get(column) {
            "" => "an empty cell".to_owned(),
            cell => format!("'{cell:.80}'"),
        };
        self.error(Cause::unexpected(format!("{expected} in column '{name}'"), found))
    }

    /// An error in the current row.
    pub fn error(&self, cause: impl Into<Cause>) -> Error {
        Error::new(&self.path, Some(self.line), cause)
    }

    /// The line on which the current row starts.
    pub fn line(&self) -> usize {
        self.line
    }

    fn is_header(&self) -> bool {
        self.cells.iter().eq(&self.header)
    }

    fn peek(&mut self) -> Result<usize, Error> {
        let length = self.rows.peek(self.dialect, &mut self.cells);
        length.map_err(|cause| self.error(cause))
    }
}
