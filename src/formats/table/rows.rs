//! Splits delimited text into rows of cells.
//!
//! CSV parsers take an opening quotation mark on trust, so that in a TSV file, where fields are
//! not quoted, a title that begins with one swallows the rows after it. Here a cell is quoted only
//! if it also ends like a quoted cell.

use std::borrow::Cow;
use std::io::Read;
use std::ops::Range;

use memchr::{memchr, memchr_iter, memchr2, memchr3};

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

/// The cells of one row, without the spaces around them.
#[derive(Debug, Default)]
pub(super) struct Cells {
    text: String,
    cells: Vec<Range<usize>>,
}

impl Cells {
    /// The cell at a position; empty past the end of the row.
    pub fn get(&self, position: usize) -> &str {
        self.cells.get(position).map_or("", |cell| &self.text[cell.clone()])
    }

    /// The number of cells up to the last one that is not empty.
    pub fn len(&self) -> usize {
        let last = self.cells.iter().rposition(|cell| !cell.is_empty());
        last.map_or(0, |last| last + 1)
    }

    /// The number of cells, the empty ones at the end included.
    pub fn width(&self) -> usize {
        self.cells.len()
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.cells.clear();
    }

    /// Adds the cells of `bytes`, between which `delimiter` stands if it is given.
    pub fn push(&mut self, bytes: &[u8], delimiter: Option<u8>) -> Result<(), Cause> {
        // Text has no NUL, but UTF-16 without a byte order mark and workbooks are full of them.
        let text = str::from_utf8(bytes).ok().filter(|_| memchr(0, bytes).is_none());
        let text = text.ok_or(Cause::Encoding)?;
        let (text, offset) = (tidy(text), self.text.len());
        self.text += &text;
        let ends =
            delimiter.into_iter().flat_map(|delimiter| memchr_iter(delimiter, text.as_bytes()));
        let mut start = 0;
        for end in ends.chain([text.len()]) {
            let cell = text[start..end].trim_start();
            let first = offset + end - cell.len();
            self.cells.push(first..first + cell.trim_end().len());
            start = end + 1;
        }
        Ok(())
    }
}

/// A stream of rows.
pub(super) struct Rows {
    source: Box<dyn Read + Send>,
    /// From `start` on, it holds a whole row of the greatest length unless `exhausted`.
    buffer: Vec<u8>,
    start: usize,
    exhausted: bool,
    /// The line on which the next row starts.
    pub line: usize,
    /// The bytes of the row that was passed last.
    pub span: Range<usize>,
}

impl Rows {
    pub fn new(source: Box<dyn Read + Send>) -> Self {
        Self { source, buffer: Vec::new(), start: 0, exhausted: false, line: 1, span: 0..0 }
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

    /// Splits the next row without passing it, and returns its length in bytes: 0 at the end.
    pub fn peek(&mut self, dialect: Dialect, cells: &mut Cells) -> Result<usize, Cause> {
        within_limit(split(self.ahead()?, dialect, cells)?)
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

fn split(text: &[u8], dialect: Dialect, cells: &mut Cells) -> Result<usize, Cause> {
    cells.clear();
    let (mut rest, mut stop) = (text, None);
    loop {
        // Up to the next quotation mark or line end, every delimiter is one.
        let position = text.len() - rest.len();
        let next = || position + memchr3(b'"', b'\n', b'\r', rest).unwrap_or(rest.len());
        let stop =
            *stop.insert(stop.filter(|&stop| stop >= position).unwrap_or_else(next)) - position;
        let length = if rest.get(stop) != Some(&b'"') {
            cells.push(&rest[..stop], Some(dialect.delimiter)).map(|()| stop)?
        } else if let Some((cell, length)) = quoted(rest, dialect) {
            cells.push(&cell, None).map(|()| length)?
        } else {
            let length = memchr3(dialect.delimiter, b'\n', b'\r', rest).unwrap_or(rest.len());
            cells.push(&rest[..length], None).map(|()| length)?
        };
        match &rest[length..] {
            [] => return Ok(text.len()),
            [b'\r', b'\n', after @ ..] | [b'\n' | b'\r', after @ ..] => {
                return Ok(text.len() - after.len());
            }
            [_, after @ ..] => rest = after,
        }
    }
}

/// The contents and length of the cell that `text` starts with, if it is quoted.
fn quoted(text: &[u8], dialect: Dialect) -> Option<(Vec<u8>, usize)> {
    let skip_spaces = |text: &[u8]| text.iter().take_while(|&&byte| byte == b' ').count();
    let mut rest = text[skip_spaces(text)..].strip_prefix(b"\"")?;
    let mut contents = Vec::new();
    loop {
        let quote = memchr(b'"', rest)?;
        contents.extend_from_slice(&rest[..quote]);
        rest = &rest[quote + 1..];
        let Some(after) = rest.strip_prefix(b"\"") else {
            break;
        };
        contents.push(b'"');
        rest = after;
    }
    rest = &rest[skip_spaces(rest)..];
    let ends_cell = rest.first().is_none_or(|b| [dialect.delimiter, b'\n', b'\r'].contains(b));
    let has_reason = contents.iter().any(|byte| b"\",;\t\n\r".contains(byte));
    let spans_rows = memchr2(b'\n', b'\r', &contents)
        .is_some_and(|end| dialect.delimiter == b'\t' && contents[end..].contains(&b'\t'));
    (ends_cell && (has_reason || dialect.quotes_freely) && !spans_rows)
        .then(|| (contents, text.len() - rest.len()))
}

/// Text as a cell of a TSV file. R takes a quotation mark anywhere in a cell to open a string.
pub fn tsv_cell(text: &str) -> Cow<'_, str> {
    match text.contains(['\t', '\n', '\r', '"']) {
        true => format!("\"{}\"", text.replace('"', "\"\"")).into(),
        false => text.into(),
    }
}
