//! Results to standard output, and messages to standard error.

use std::io::{self, BufWriter, StdoutLock, Write};

use anyhow::Result;
use clap::Args;
use serde_json::Value;

use crate::formats::tsv_cell;

/// `eprintln!` that does not panic when nobody listens.
macro_rules! say {
    ($($format:tt)*) => {
        _ = std::io::Write::write_all(&mut std::io::stderr(), (format!($($format)*) + "\n").as_bytes())
    };
}
pub(super) use say;

pub fn print(text: &str) -> Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes())?;
    Ok(out.flush()?)
}

#[derive(Args)]
pub struct Format {
    /// Write a JSON array of objects instead of TSV
    #[arg(long, help_heading = None::<&str>)]
    pub json: bool,
}

/// One value of a result table.
#[derive(Clone, Copy)]
pub enum Cell<'a> {
    Text(&'a str),
    Count(usize),
    Number(f64),
    Flag(bool),
    Empty,
}

impl From<Option<f64>> for Cell<'_> {
    fn from(number: Option<f64>) -> Self {
        number.map_or(Self::Empty, Self::Number)
    }
}

/// Streams rows to standard output.
pub struct Table {
    out: BufWriter<StdoutLock<'static>>,
    columns: Vec<String>,
    json: bool,
    is_empty: bool,
}

impl Format {
    /// Starts a table with these columns, which spaces separate.
    pub fn table(&self, columns: &str) -> Result<Table> {
        self.table_with(columns, [])
    }

    /// The same with further columns, whose names may be any text.
    pub fn table_with(
        &self,
        columns: &str,
        more: impl IntoIterator<Item = String>,
    ) -> Result<Table> {
        let columns = Vec::from_iter(columns.split(' ').map(str::to_owned).chain(more));
        let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        match self.json {
            true => write!(out, "[")?,
            false => {
                writeln!(out, "{}", itertools::join(columns.iter().map(|own| tsv_cell(own)), "\t"))?
            }
        }
        Ok(Table { out, columns, json: self.json, is_empty: true })
    }
}

impl Table {
    pub fn row(&mut self, cells: &[Cell]) -> Result<()> {
        debug_assert_eq!(cells.len(), self.columns.len());
        if self.json {
            let values = cells.iter().map(|cell| match *cell {
                Cell::Text(text) => Value::from(text),
                Cell::Count(count) => count.into(),
                Cell::Number(number) => number.into(),
                Cell::Flag(flag) => flag.into(),
                Cell::Empty => Value::Null,
            });
            let object = Value::from_iter(self.columns.iter().cloned().zip(values));
            write!(self.out, "{}\n{object}", if self.is_empty { "" } else { "," })?;
        } else {
            for (position, cell) in (1..).zip(cells) {
                match *cell {
                    Cell::Text(text) => self.out.write_all(tsv_cell(text).as_bytes())?,
                    Cell::Count(count) => write!(self.out, "{count}")?,
                    Cell::Number(number) => write!(self.out, "{number}")?,
                    Cell::Flag(flag) => write!(self.out, "{flag}")?,
                    Cell::Empty => {}
                }
                self.out.write_all(if position < cells.len() { b"\t" } else { b"\n" })?;
            }
        }
        self.is_empty = false;
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        if self.json {
            writeln!(self.out, "\n]")?;
        }
        Ok(self.out.flush()?)
    }
}
