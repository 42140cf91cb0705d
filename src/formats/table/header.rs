//! Finds the header, and the columns that play the roles.

use itertools::Itertools;

use super::{
    Column, MAX_COLUMNS, MAX_LINES_ABOVE_HEADER, Role, Table, is_same_name, rows::Dialect,
};
use crate::formats::{Cause, Error};

impl Table<'_> {
    /// Passes the first row that has all `required` columns under some delimiter.
    pub(super) fn find_header(&mut self, required: &[Role]) -> Result<(), Error> {
        let numbers =
            required.iter().map(|role| self.reading.column(role[0])?.parse::<usize>().ok());
        if let Some(Some(last)) =
            numbers.collect::<Option<Vec<_>>>().map(|own| own.into_iter().max())
        {
            return self.number_columns(last);
        }
        let mut nearest_miss = (0, self.error(Cause::unexpected("a header row", "an empty file")));
        while self.rows.line <= MAX_LINES_ABOVE_HEADER {
            self.line = self.rows.line;
            let mut length = 0;
            // R's write.table separates quoted names by spaces.
            let is_quoted = self.rows.ahead().is_ok_and(|own| own.starts_with(b"\""));
            for &delimiter in if is_quoted { &b"\t,; "[..] } else { b"\t,;" } {
                length = self.peek(Dialect { delimiter, quotes_freely: true })?;
                self.header = (0..self.cells.width().min(MAX_COLUMNS))
                    .map(|i| self.cells.get(i).to_owned())
                    .collect();
                // With no column to look for, the header is the first row that a delimiter splits.
                if required.is_empty() && self.cells.len() < 2 {
                    continue;
                }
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
                    return self.make_room_for_row_names(is_quoted);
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

    /// R's write.table starts each row with its name, for which the header has no cell.
    fn make_room_for_row_names(&mut self, is_quoted: bool) -> Result<(), Error> {
        let line = std::mem::replace(&mut self.line, self.rows.line);
        self.dialect.map(|dialect| self.peek(dialect)).transpose()?;
        self.line = line;
        if self.cells.len() == self.header.len() + 1 && (is_quoted || self.cells.get(0) == "1") {
            self.header.insert(0, String::new());
        }
        Ok(())
    }

    /// For a table without a header, of which the column numbered `last` is needed.
    fn number_columns(&mut self, last: usize) -> Result<(), Error> {
        let ahead = self.rows.ahead().map_err(|cause| Error::new(&self.path, None, cause))?;
        let mut lines = ahead.split(|&byte| byte == b'\n');
        let first = lines
            .find(|own| !matches!(own.trim_ascii(), [] | [b'!' | b'#', ..]))
            .unwrap_or_default();
        let delimiter = b"\t,;".iter().copied().find(|own| first.contains(own)).unwrap_or(b'\t');
        let width = first.split(|&byte| byte == delimiter).count();
        if last > width {
            return Err(self.error(Cause::unexpected(format!("{last} columns"), width.to_string())));
        }
        self.assume_header((1..=width.min(MAX_COLUMNS)).map(|own| own.to_string()), delimiter);
        Ok(())
    }

    pub(super) fn assume_header(&mut self, names: impl Iterator<Item = String>, delimiter: u8) {
        self.dialect = Some(Dialect { delimiter, quotes_freely: delimiter != b'\t' });
        (self.header, self.is_headless) = (names.collect(), true);
    }

    /// Each column that the user named for a role, or else just `usual`.
    pub fn several(&mut self, role: &str, usual: Column) -> Result<Vec<Column>, Error> {
        let mut columns = vec![usual];
        for (_, name) in self.reading.columns.iter().filter(|own| own.0 == role) {
            let found = self.named(name)?.ok_or_else(|| self.lacks(role, name))?;
            columns
                .extend((!columns.contains(&Column(Some(found)))).then_some(Column(Some(found))));
        }
        Ok(columns)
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

    /// The names and the current cells of all columns.
    pub fn all(&self) -> impl Iterator<Item = (&str, &str)> {
        (0..self.width).map(|position| (self.header[position].as_str(), self.cells.get(position)))
    }

    /// The same of those that play no role.
    pub fn others(&self) -> impl Iterator<Item = (&str, &str)> {
        self.all().enumerate().filter(|own| !self.taken.contains(&own.0)).map(|own| own.1)
    }

    pub(super) fn position(&self, role: Role) -> Result<Option<usize>, Error> {
        let (given, usual) = (self.reading.column(role[0]), &role[usize::from(role.len() > 1)..]);
        let is_claimed = |name: &str| {
            self.reading
                .columns
                .iter()
                .any(|(other, own)| other != role[0] && is_same_name(own, name))
        };
        let names = given.into_iter().chain(usual.iter().copied().filter(|name| !is_claimed(name)));
        for name in names.take_while(|name| !name.is_empty()) {
            if let found @ Some(_) = self.named(name)? {
                return Ok(found);
            }
        }
        Ok(None)
    }

    /// The position of the column of this name, or else of this number.
    pub(super) fn named(&self, name: &str) -> Result<Option<usize>, Error> {
        let numbered =
            || name.parse::<usize>().ok()?.checked_sub(1).filter(|&own| own < self.header.len());
        match self.header.iter().positions(|cell| is_same_name(cell, name)).at_most_one() {
            Ok(found) => Ok(found.or_else(numbered)),
            Err(_) => {
                Err(self.error(Cause::unexpected(format!("one column named '{name}'"), "several")))
            }
        }
    }

    pub(super) fn missing(&self, role: Role) -> Error {
        self.lacks(
            role[0],
            self.reading.column(role[0]).unwrap_or(role[usize::from(role.len() > 1)]),
        )
    }

    fn lacks(&self, role: &str, name: &str) -> Error {
        let (role, name, found) = (role.to_owned(), name.to_owned(), self.header.clone());
        self.error(Cause::MissingColumn { role, name, found })
    }
}
