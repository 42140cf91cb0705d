//! Tables whose columns are found by name.

use std::io::Read;
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::rows::{Cells, Dialect, Rows};
use super::{Cause, Error, Reading, files, json_lines, tsv_cell};

/// How far down the header may stand, below titles and comments.
const MAX_LINES_ABOVE_HEADER: usize = 100;
const MAX_COLUMNS: usize = 10_000;

/// A column's role, and after it the names that the column may have, the best first. A role with
/// no names after it is its own name.
pub(super) type Role<'a> = &'a [&'a str];

/// A column's position; `None` for an optional column that is absent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Column(Option<usize>);

/// A cursor over TSV, CSV or JSON Lines.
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
    cells: Cells,
    line: usize,
}

impl<'a> Table<'a> {
    /// Ends each item of a JSON array in its cell.
    pub const LIST: char = '\x1f';

    pub fn open<const N: usize>(
        path: &Path,
        reading: &'a Reading,
        required: [Role; N],
    ) -> Result<(Self, [Column; N]), Error> {
        Self::over(path, files::open(path)?, reading, required)
    }

    pub fn over<const N: usize>(
        path: &Path,
        source: Box<dyn Read + Send>,
        reading: &'a Reading,
        required: [Role; N],
    ) -> Result<(Self, [Column; N]), Error> {
        let (dialect, header, width, taken, cells) = Default::default();
        let mut table = Self {
            path: path.to_owned(),
            reading,
            rows: Rows::new(source),
            dialect,
            header,
            width,
            taken,
            cells,
            line: 1,
        };
        let ahead = table.rows.ahead().map_err(|cause| Error::new(path, None, cause))?;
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
        Ok((table, columns))
    }

    /// Passes the first row that has all `required` columns under some delimiter.
    fn find_header(&mut self, required: &[Role]) -> Result<(), Error> {
        let mut nearest_miss = (0, self.error(Cause::unexpected("a header row", "an empty file")));
        while self.rows.line <= MAX_LINES_ABOVE_HEADER {
            self.line = self.rows.line;
            let mut length = 0;
            for delimiter in [b'\t', b',', b';'] {
                length = self.peek(Dialect { delimiter, quotes_freely: true })?;
                self.header = (0..self.cells.width().min(MAX_COLUMNS))
                    .map(|i| self.cells.get(i).to_owned())
                    .collect();
                let missing = required
                    .iter()
                    .filter(|role| matches!(self.position(role), Ok(None)))
                    .collect_vec();
                let Some(role) = missing.first() else {
                    // A TSV writer that quotes for no reason does so in the header too.
                    self.peek(Dialect { delimiter, quotes_freely: delimiter != b'\t' })?;
                    self.dialect = Some(Dialect {
                        delimiter,
                        quotes_freely: delimiter != b'\t' || !self.is_header(),
                    });
                    self.rows.advance(length);
                    return Ok(());
                };
                let likeness = (required.len() - missing.len()) * 1000 + self.cells.len().min(2);
                if likeness > nearest_miss.0 {
                    nearest_miss = (likeness, self.missing(role));
                }
            }
            if length == 0 {
                break;
            }
            self.rows.advance(length);
        }
        Err(nearest_miss.1)
    }

    /// An optional column. It is an error if the user named one that the table lacks.
    pub fn column(&mut self, role: Role) -> Result<Column, Error> {
        let position = match (self.position(role)?, self.reading.column(role[0])) {
            (Some(position), _) => position,
            (None, Some(name)) if !name.is_empty() => return Err(self.missing(role)),
            (None, None) if self.dialect.is_none() => {
                self.header.push(role[0].to_owned());
                self.header.len() - 1
            }
            (None, _) => return Ok(Column(None)),
        };
        self.taken.push(position);
        Ok(Column(Some(position)))
    }

    /// Whether the header has the column.
    pub fn has(&self, Column(position): Column) -> bool {
        position.is_some_and(|position| position < self.width)
    }

    /// The names and the current cells of the columns that play no role.
    pub fn others(&self) -> impl Iterator<Item = (&str, &str)> {
        let others = (0..self.width).filter(|position| !self.taken.contains(position));
        others.map(|position| (self.header[position].as_str(), self.cells.get(position)))
    }

    fn position(&self, role: Role) -> Result<Option<usize>, Error> {
        let (given, usual) = (self.reading.column(role[0]), &role[usize::from(role.len() > 1)..]);
        let is_claimed = |name: &str| {
            self.reading
                .columns
                .iter()
                .any(|(other, own)| other != role[0] && is_same_name(own, name))
        };
        let names = given.into_iter().chain(usual.iter().copied().filter(|name| !is_claimed(name)));
        for name in names.take_while(|name| !name.is_empty()) {
            match self.header.iter().positions(|cell| is_same_name(cell, name)).at_most_one() {
                Ok(None) => {}
                Ok(found) => return Ok(found),
                Err(_) => {
                    return Err(self.error(Cause::unexpected(
                        format!("one column named '{name}'"),
                        "several",
                    )));
                }
            }
        }
        Ok(None)
    }

    fn missing(&self, role: Role) -> Error {
        let name = self.reading.column(role[0]).unwrap_or(role[usize::from(role.len() > 1)]);
        self.error(Cause::MissingColumn {
            role: role[0].to_owned(),
            name: name.to_owned(),
            found: self.header.clone(),
        })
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
            if cells > columns {
                let expected = format!("at most {columns} cells, as in the header");
                return Err(self.error(Cause::unexpected(expected, cells.to_string())));
            }
            let is_fence = cells == 1 && self.cells.get(0) == "```";
            if cells > 0 && !is_fence && !self.is_header() {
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
            cell if self.dialect.is_some_and(|dialect| dialect.delimiter == b';') => {
                cell.replace(',', ".").parse()
            }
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
        let quoted = |text: &str| match text.contains(['"', ',', ';', '\t', '\n', '\r']) {
            true => format!("\"{}\"", text.replace('"', "\"\"")),
            false => text.to_owned(),
        };
        let texts = (0..self.width).map(|position| cell(position).unwrap_or_default());
        texts
            .map(|text| if delimiter == b'\t' { tsv_cell(text).into_owned() } else { quoted(text) })
            .join(&char::from(delimiter).to_string())
    }

    fn is_header(&self) -> bool {
        self.header.iter().enumerate().all(|(position, name)| self.cells.get(position) == name)
    }

    fn peek(&mut self, dialect: Dialect) -> Result<usize, Error> {
        let length = self.rows.peek(dialect, &mut self.cells);
        length.map_err(|cause| self.error(cause))
    }

    fn peek_json(&mut self) -> Result<usize, Error> {
        let length = self.rows.peek_line().and_then(|line| {
            json_lines::fill(&json_lines::object(line)?, &self.header, &mut self.cells)
                .map(|()| line.len())
        });
        length.map_err(|cause| self.error(cause))
    }
}

/// Letter case, spaces, dashes and underscores make no difference to a column's name.
pub(super) fn is_same_name(a: &str, b: &str) -> bool {
    let letters =
        |name| str::chars(name).filter(|c| !" _-".contains(*c)).flat_map(char::to_lowercase);
    letters(a).eq(letters(b))
}
