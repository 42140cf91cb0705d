//! Reads a frame from a file of either format.

use std::io::{Cursor, Read};
use std::path::Path;

use itertools::{Itertools, chain, izip};

use super::arff;
use super::frame::{Column, Frame, lack};
use crate::dataset::Kind;
use crate::formats::table::{Table, is_grouped, is_missing};
use crate::formats::{Cause, Error, Reading, files};

/// An ARFF file says so within so many bytes.
const AHEAD: u64 = 1 << 16;

impl Frame {
    /// Reads ARFF, or a table whose header has one of the `known` names.
    pub fn read(path: &Path, reading: &Reading, known: &[&str]) -> Result<Self, Error> {
        let mut frame = Self { path: path.to_owned(), columns: Vec::new() };
        let (mut source, mut start) = (files::open(path, reading.encoding())?, Vec::new());
        let read = source.by_ref().take(AHEAD).read_to_end(&mut start);
        read.map_err(|error| frame.error(None, error))?;
        let is_arff = arff::is_arff(&start);
        let source = Box::new(Cursor::new(start).chain(source));
        if is_arff {
            if !reading.filters.is_empty() {
                return Err(frame.error(None, Cause::unexpected("CSV or TSV for --where", "ARFF")));
            }
            arff::read(source, &mut frame)?;
        } else {
            frame.read_delimited(source, reading, known)?;
        }
        // A delimiter at the end of each line makes a column of nothing.
        frame.columns.retain(|own| !own.name.is_empty() || !own.values.is_empty());
        if let Some(first) =
            frame.columns.first_mut().filter(|own| !own.name.contains(char::is_alphanumeric))
        {
            // The index of pandas and the row names of R have no heading.
            first.declared = Some(Kind::Id);
        }
        frame.named()
    }

    fn read_delimited(
        &mut self,
        source: Box<dyn Read + Send>,
        reading: &Reading,
        known: &[&str],
    ) -> Result<(), Error> {
        let (reading, role) = (
            Reading { columns: Vec::new(), ..reading.clone() },
            chain(&["target"], known).copied().collect_vec(),
        );
        let opened = match known {
            [] => Table::over(&self.path, source, &reading, []).map(|own| own.0),
            _ => Table::over(&self.path, source, &reading, [&role]).map(|own| own.0),
        };
        let mut table = opened.map_err(|error| match &*error.cause {
            Cause::MissingColumn { name, found, .. } => self.error(error.line, lack(name, found)),
            _ => error,
        })?;
        self.columns = table.all().map(|(name, _)| Column::new(name, None)).collect();
        // Predictions must line up with their rows. Beside classes, an empty row is only a gap.
        table.keeps_empty_rows = known.first().is_some_and(|&own| self.get(own).is_none());
        while table.advance()? {
            for (column, (_, cell)) in izip!(&mut self.columns, table.all()) {
                if table.has_decimal_commas() && cell.contains('.') {
                    *column.groups_thousands.get_or_insert(true) &= is_grouped(cell, '.');
                }
            }
            let cells = table.all().map(|(_, cell)| table.with_decimal_point(cell));
            self.push(cells.map(|cell| Some(cell).filter(|own| !is_missing(own))), table.line())?;
        }
        Ok(())
    }
}
