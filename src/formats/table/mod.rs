//! Tables whose columns are found by name.

mod header;
mod json_lines;
mod ris;
mod rows;
mod values;
mod writer;

use std::borrow::Cow;
use std::io::{Cursor, Read};
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::{Cause, Error, Filter, Reading, files};
use rows::{Cells, Dialect, Rows};
pub use values::list_cell;
pub(super) use values::{
    LIST, by_any_spelling, is_grouped, is_missing, is_same_name, list_items, without_zero_fraction,
};
pub use writer::tsv;
#[cfg(feature = "cli")]
pub use writer::writer;

/// How far down the header may stand, below titles and comments.
const MAX_LINES_ABOVE_HEADER: usize = 100;
const MAX_COLUMNS: usize = 10_000;

/// A column's role, and after it the names that the column may have, the best first. A role with
/// no names after it is its own name.
pub(super) type Role<'a> = &'a [&'a str];

/// A column's position; `None` for an optional column that is absent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Column(Option<usize>);

/// The header that a text of some known format goes without, given how the text starts.
pub(super) type Layout<'a> = &'a dyn Fn(&str) -> Option<&'static [&'static str]>;

/// A cursor over TSV, CSV, JSON Lines or RIS.
pub(super) struct Table<'a> {
    path: PathBuf,
    reading: &'a Reading,
    rows: Rows,
    /// `None` for JSON.
    dialect: Option<Dialect>,
    header: Vec<String>,
    /// The columns past this are keys that the first lines of JSON lack.
    width: usize,
    taken: Vec<usize>,
    filters: Vec<(Column, &'a Filter)>,
    /// Whether the header is not in the file. Lines that start with `!` or `#` are comments then.
    pub is_headless: bool,
    cells: Cells,
    line: usize,
    /// Whether a row with all its delimiters counts, though every cell is empty.
    pub keeps_empty_rows: bool,
}

impl<'a> Table<'a> {
    pub fn open<const N: usize>(
        path: &Path,
        reading: &'a Reading,
        required: [Role; N],
    ) -> Result<(Self, [Column; N]), Error> {
        Self::over(path, files::open(path, reading.encoding())?, reading, required)
    }

    pub fn over<const N: usize>(
        path: &Path,
        source: Box<dyn Read + Send>,
        reading: &'a Reading,
        required: [Role; N],
    ) -> Result<(Self, [Column; N]), Error> {
        Self::laid_out(path, source, reading, required, &|_| None)
    }

    pub fn laid_out<const N: usize>(
        path: &Path,
        source: Box<dyn Read + Send>,
        reading: &'a Reading,
        required: [Role; N],
        layout: Layout,
    ) -> Result<(Self, [Column; N]), Error> {
        let (mut rows, fail) = (Rows::new(source), |cause| Error::new(path, None, cause));
        if ris::is_ris(rows.ahead().map_err(fail)?) {
            rows = Rows::new(Box::new(Cursor::new(ris::to_json_lines(path, rows.into_rest())?)));
        }
        let (dialect, header, width, taken, filters, cells) = Default::default();
        let mut table = Self {
            path: path.to_owned(),
            reading,
            rows,
            dialect,
            header,
            width,
            taken,
            filters,
            cells,
            line: 1,
            is_headless: false,
            keeps_empty_rows: false,
        };
        let ahead = table.rows.ahead().map_err(fail)?;
        if json_lines::is_json(ahead) {
            let mut lines = ahead
                .split(|&byte| byte == b'\n')
                .take(MAX_LINES_ABOVE_HEADER)
                .map(json_lines::object)
                .peekable();
            if let Some(Err(cause)) = lines.next_if(Result::is_err) {
                return Err(Error::new(path, Some(1), cause));
            }
            table.header = lines
                .flatten()
                .flatten()
                .map(|(key, _)| key)
                .unique_by(|key| key.to_lowercase())
                .take(MAX_COLUMNS)
                .collect();
        } else if let Some(header) = layout(&String::from_utf8_lossy(ahead)) {
            table.assume_header(header.iter().map(|own| own.to_string()), b'\t');
        } else {
            table.find_header(&required)?;
        }
        table.width = table.header.len();
        let mut columns = [Column(None); N];
        for (column, role) in columns.iter_mut().zip(required) {
            if table.position(role)?.is_none() {
                return Err(table.missing(role));
            }
            *column = table.column(role)?;
        }
        for filter in &reading.filters {
            let found = table.named(&filter.column)?;
            let missing = || {
                Cause::unexpected(
                    format!("the column '{}' of --where", filter.column),
                    format!("only {:.300}", table.header.join(", ")),
                )
            };
            let column = Column(Some(found.ok_or_else(|| table.error(missing()))?));
            table.taken.extend(column.0);
            table.filters.push((column, filter));
        }
        Ok((table, columns))
    }

    /// Moves to the next row that has data. Files that were concatenated repeat their header.
    pub fn advance(&mut self) -> Result<bool, Error> {
        loop {
            self.line = self.rows.line;
            match self
                .dialect
                .map(|dialect| self.peek(dialect))
                .unwrap_or_else(|| self.peek_json())?
            {
                0 => return Ok(false),
                length => self.rows.advance(length),
            }
            let (cells, columns) = (self.cells.len(), self.header.len());
            if self.is_headless && self.cells.get(0).starts_with(['!', '#']) {
                continue;
            }
            if cells > columns {
                let expected = format!("at most {columns} cells, as in the header");
                return Err(self.error(Cause::unexpected(expected, cells.to_string())));
            }
            let is_fence = cells == 1 && self.cells.get(0) == "```";
            let is_kept = self.keeps_empty_rows && columns > 1 && self.cells.width() == columns;
            if (cells > 0 || is_kept) && !is_fence && !self.is_header() && self.is_wanted() {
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

    /// A number in a range, or `None` if it is missing.
    pub fn number(&self, column: Column, range: RangeInclusive<f64>) -> Result<Option<f64>, Error> {
        let number = match self.get(column) {
            cell if is_missing(cell) => return Ok(None),
            cell => self.with_decimal_point(cell).parse(),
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

    /// Where semicolons delimit, it is because the comma is the decimal point.
    pub fn has_decimal_commas(&self) -> bool {
        self.dialect.is_some_and(|dialect| dialect.delimiter == b';')
    }

    /// A cell as Rust would parse it, if it is a number. Elsewhere than between semicolons, the comma
    /// of `1,234` may separate thousands, and so stays.
    pub fn with_decimal_point<'c>(&self, cell: &'c str) -> Cow<'c, str> {
        let is_decimal =
            cell.contains(',') && (self.has_decimal_commas() || !is_grouped(cell, ','));
        let number = is_decimal.then(|| cell.replace(',', "."));
        number.filter(|own| own.parse::<f64>().is_ok()).map_or(cell.into(), Cow::Owned)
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

    /// Where the current row lies in the text.
    pub fn span(&self) -> Range<usize> {
        self.rows.span.clone()
    }

    /// A new row in the table's own format, without its line end. The other cells are empty.
    pub fn row(&self, cells: &[(Column, &str)]) -> String {
        let cell = |position| {
            cells.iter().find(|(column, _)| column.0 == Some(position)).map(|&(_, text)| text)
        };
        let Some(Dialect { delimiter, .. }) = self.dialect else {
            let pairs = self
                .header
                .iter()
                .enumerate()
                .filter_map(|(position, name)| Some((name.clone(), cell(position)?)));
            return serde_json::Value::from_iter(pairs).to_string();
        };
        let texts = (0..self.width).map(|position| cell(position).unwrap_or_default());
        writer::delimited(delimiter, [texts]).trim_end_matches('\n').to_owned()
    }

    /// The current row, whose text is `source`, with another value in one cell.
    pub fn row_with(&self, source: &str, changed: Column, value: &str) -> String {
        if let (Ok(mut object), None, Some(position)) =
            (serde_json::from_str::<serde_json::Value>(source), self.dialect, changed.0)
        {
            object[&self.header[position]] = value.into();
            return object.to_string();
        }
        let columns = (0..self.width).map(|position| Column(Some(position)));
        let cells = columns.map(|own| (own, if own == changed { value } else { self.get(own) }));
        self.row(&cells.collect_vec())
    }

    fn is_wanted(&self) -> bool {
        self.filters.iter().all(|&(column, Filter { values, is_wanted, .. })| {
            let is_listed = |cell: &str| values.iter().find(|own| *own == cell);
            by_any_spelling(self.get(column), is_listed).is_some() == *is_wanted
        })
    }

    fn is_header(&self) -> bool {
        !self.is_headless
            && self
                .header
                .iter()
                .enumerate()
                .all(|(position, name)| self.cells.get(position) == name)
    }

    fn peek(&mut self, dialect: Dialect) -> Result<usize, Error> {
        let length = self.rows.peek(dialect, &mut self.cells);
        length.map_err(|cause| self.error(cause))
    }

    fn peek_json(&mut self) -> Result<usize, Error> {
        let length = self.rows.peek_line().and_then(|line| {
            json_lines::fill(&json_lines::object(line)?, &self.header, &mut self.cells);
            Ok(line.len())
        });
        length.map_err(|cause| self.error(cause))
    }
}
