//! Splits delimited text into rows of cells.
//!
//! A CSV parser takes an opening quotation mark on trust, so in a TSV file that quotes nothing, a title
//! which begins with one would swallow the rows after it. A row is therefore taken as quoted only if a
//! writer could have quoted it so.

use std::io::Read;
use std::ops::Range;

use csv_core::{ReadRecordResult, Reader, ReaderBuilder};
use itertools::Itertools;
use memchr::{memchr, memchr_iter, memchr2};

use crate::formats::{Cause, files::tidy};

/// The longest row, in bytes.
const MAX_ROW: usize = 1 << 20;

/// How the cells of a file are written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Dialect {
    pub delimiter: u8,
    /// Whether a cell may be quoted for no reason. If not, `"Title"` keeps its quotation marks.
    pub quotes_freely: bool,
}

/// The cells of one row.
#[derive(Debug, Default)]
pub(super) struct Cells {
    text: String,
    ends: Vec<usize>,
}

impl Cells {
    /// The cell at a position, without the spaces around it; empty past the end of the row.
    pub fn get(&self, position: usize) -> &str {
        let start = || position.checked_sub(1).map_or(0, |before| self.ends[before]);
        self.ends.get(position).map_or("", |&end| self.text[start()..end].trim())
    }

    /// The number of cells up to the last one that is not empty.
    pub fn len(&self) -> usize {
        (0..self.width()).rfind(|&own| !self.get(own).is_empty()).map_or(0, |last| last + 1)
    }

    /// The number of cells, the empty ones at the end included.
    pub fn width(&self) -> usize {
        self.ends.len()
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.ends.clear();
    }

    pub fn push(&mut self, cell: &str) {
        self.text += &tidy(cell);
        self.ends.push(self.text.len());
    }
}

/// A stream of rows.
pub(super) struct Rows {
    source: Box<dyn Read + Send>,
    /// From `start` on, it holds a whole row of the greatest length unless `exhausted`.
    buffer: Vec<u8>,
    start: usize,
    exhausted: bool,
    parsers: Vec<Parser>,
    /// The line on which the next row starts.
    pub line: usize,
    /// The bytes of the row that was passed last.
    pub span: Range<usize>,
}

impl Rows {
    pub fn new(source: Box<dyn Read + Send>) -> Self {
        let (buffer, parsers) = Default::default();
        Self { source, buffer, start: 0, exhausted: false, parsers, line: 1, span: 0..0 }
    }

    /// What follows: all of it, or more than the longest row.
    pub fn ahead(&mut self) -> Result<&[u8], Cause> {
        if !self.exhausted && self.buffer.len() - self.start <= MAX_ROW {
            self.buffer.drain(..std::mem::take(&mut self.start));
            let wanted = 4 * MAX_ROW;
            let read = (&mut self.source).take(wanted as u64).read_to_end(&mut self.buffer)?;
            self.exhausted = read < wanted;
        }
        let ahead = &self.buffer[self.start..];
        Ok(&ahead[..ahead.len().min(MAX_ROW + 1)])
    }

    /// All that follows.
    pub fn into_rest(self) -> impl Read {
        std::io::Cursor::new(self.buffer[self.start..].to_vec()).chain(self.source)
    }

    /// Splits the next row without passing it, and returns its length in bytes: 0 at the end.
    pub fn peek(&mut self, dialect: Dialect, cells: &mut Cells) -> Result<usize, Cause> {
        let length = self.ahead()?.len();
        let known = self.parsers.iter().position(|own| own.delimiter == dialect.delimiter);
        let parser = match known {
            Some(position) => &mut self.parsers[position],
            None => self.parsers.push_mut(Parser::new(dialect.delimiter)),
        };
        let length = within_limit(parser.split(&self.buffer[self.start..][..length], dialect))?;
        parser.fill(cells).map(|()| length)
    }

    /// The next line with its end, without passing it.
    pub fn peek_line(&mut self) -> Result<&[u8], Cause> {
        let ahead = self.ahead()?;
        Ok(&ahead[..within_limit(memchr(b'\n', ahead).map_or(ahead.len(), |end| end + 1))?])
    }

    /// Passes the row whose length [`Rows::peek`] gave.
    pub fn advance(&mut self, length: usize) {
        let row = &self.buffer[self.start..][..length];
        self.line += memchr_iter(b'\n', row).count().max(1);
        self.start += length;
        self.span = self.span.end..self.span.end + length;
    }
}

fn within_limit(length: usize) -> Result<usize, Cause> {
    (length <= MAX_ROW)
        .then_some(length)
        .ok_or(Cause::Limit { what: "the row's length in bytes", limit: MAX_ROW })
}

/// The parsers for one delimiter, without and with quoting, and the latest record.
struct Parser {
    delimiter: u8,
    readers: [Reader; 2],
    output: Vec<u8>,
    ends: Vec<usize>,
    width: usize,
}

impl Parser {
    fn new(delimiter: u8) -> Self {
        let reader = |quoting| ReaderBuilder::new().delimiter(delimiter).quoting(quoting).build();
        let (output, ends) = (vec![0; MAX_ROW + 2], vec![0; MAX_ROW + 3]);
        Self { delimiter, readers: [false, true].map(reader), output, ends, width: 0 }
    }

    /// Parses the row that `text` starts with, and returns its length with its line end.
    fn split(&mut self, text: &[u8], dialect: Dialect) -> usize {
        let line = &text[..memchr2(b'\n', b'\r', text).unwrap_or(text.len())];
        let has_quotes = memchr(b'"', line).is_some();
        let quoted = has_quotes.then(|| {
            let of_line = |own: &mut Self| own.quoted(&own.without_padding(line), dialect);
            self.quoted(text, dialect).or_else(|| of_line(self).map(|_| line.len()))
        });
        let length = quoted.flatten().unwrap_or_else(|| self.parse(line, false));
        match text[length..] {
            [b'\r', b'\n', ..] => length + 2,
            _ => text.len().min(length + 1),
        }
    }

    /// The length of the first record, without its line end.
    fn parse(&mut self, text: &[u8], quoting: bool) -> usize {
        let Self { readers, output, ends, .. } = self;
        let reader = &mut readers[usize::from(quoting)];
        reader.reset();
        let (result, read, written, ended) = reader.read_record(text, output, ends);
        self.width = ended;
        if result == ReadRecordResult::Record {
            return read.saturating_sub(1);
        }
        self.width += reader.read_record(&[], &mut output[written..], &mut ends[ended..]).3;
        read
    }

    /// The length of the first record, if quoting its cells gives its text again.
    fn quoted(&mut self, text: &[u8], dialect: Dialect) -> Option<usize> {
        let length = self.parse(text, true);
        let (row, mut rest) = (&text[..length], &text[..length]);
        for cell in self.cells() {
            let may_be_quoted =
                dialect.quotes_freely || cell.iter().any(|own| b"\",;\t\n\r".contains(own));
            rest = match rest.starts_with(b"\"") || cell.trim_ascii_start().starts_with(b"\"") {
                true => rest.strip_prefix(&*in_quotes(cell)).filter(|_| may_be_quoted)?,
                false => rest.strip_prefix(cell)?,
            };
            rest = rest.strip_prefix(&[self.delimiter]).or(rest.is_empty().then_some(rest))?;
        }
        // Text may hold a stray tab, but not several that give each of its lines all the columns.
        let lines = row.split(|&byte| byte == b'\n').map(|own| memchr_iter(b'\t', own).count() + 1);
        let spans_rows =
            |cell: &[u8]| memchr_iter(b'\t', cell).count() > 1 && cell.contains(&b'\n');
        let are_rows = self.delimiter == b'\t' && self.cells().any(spans_rows);
        (!are_rows || lines.into_iter().any(|own| own != self.width)).then_some(length)
    }

    /// The line without the spaces around delimiters that stand next to a quotation mark.
    fn without_padding(&self, line: &[u8]) -> Vec<u8> {
        let parts = line.split(|&byte| byte == self.delimiter).map(|part| {
            let trimmed = part.trim_ascii();
            if trimmed.starts_with(b"\"") && trimmed.ends_with(b"\"") {
                trimmed
            } else if trimmed.starts_with(b"\"") {
                part.trim_ascii_start()
            } else if trimmed.ends_with(b"\"") {
                part.trim_ascii_end()
            } else {
                part
            }
        });
        parts.collect_vec().join(&self.delimiter)
    }

    fn cells(&self) -> impl Iterator<Item = &[u8]> {
        let ends = [0].iter().chain(&self.ends[..self.width]);
        ends.tuple_windows().map(|(&start, &end)| &self.output[start..end])
    }

    fn fill(&self, cells: &mut Cells) -> Result<(), Cause> {
        cells.clear();
        let ends = &self.ends[..self.width];
        let all = &self.output[..ends.last().copied().unwrap_or(0)];
        // Text has no NUL, but UTF-16 without a byte order mark and workbooks are full of them.
        if memchr(0, all).is_some() {
            return Err(Cause::Encoding);
        }
        if let (true, Ok(text)) = (all.is_ascii(), str::from_utf8(all)) {
            cells.text += text;
            cells.ends.extend(ends);
            return Ok(());
        }
        self.cells()
            .try_for_each(|own| str::from_utf8(own).map(|own| cells.push(own)))
            .or(Err(Cause::Encoding))
    }
}

fn in_quotes(cell: &[u8]) -> Vec<u8> {
    let mut doubled = vec![0; 2 * cell.len()];
    let (_, _, length) = csv_core::quote(cell, &mut doubled, b'"', b'\\', true);
    [b"\"", &doubled[..length], b"\""].concat()
}
