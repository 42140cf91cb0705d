//! Results to standard output, and messages to standard error.

use std::borrow::Cow;
use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};

use anyhow::Result;
use clap::Args;
use serde_json::Value;

use crate::formats::table_writer;

/// `eprintln!` that does not panic when nobody listens.
macro_rules! say {
    ($($format:tt)*) => {
        _ = std::io::Write::write_all(&mut std::io::stderr(), $crate::cli::output::visible(&(format!($($format)*) + "\n")).as_bytes())
    };
}
pub(super) use say;

/// Spells out the characters by which a file's text could give a terminal orders.
pub fn visible(text: &str) -> Cow<'_, str> {
    let is_order = |own: char| own.is_control() && !matches!(own, '\n' | '\t');
    let spelled =
        |own: char| if is_order(own) { own.escape_unicode().to_string() } else { own.into() };
    if text.contains(is_order) { text.chars().map(spelled).collect() } else { text.into() }
}

pub fn print(text: &str) -> Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(if out.is_terminal() { visible(text) } else { text.into() }.as_bytes())?;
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
    out: Out,
    columns: Vec<String>,
    is_terminal: bool,
    is_empty: bool,
}

enum Out {
    Tsv(Box<csv::Writer<StdoutLock<'static>>>),
    Json(BufWriter<StdoutLock<'static>>),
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
        let (stdout, is_terminal) = (io::stdout().lock(), io::stdout().is_terminal());
        let out = match self.json {
            true => Out::Json(BufWriter::new(stdout)),
            false => Out::Tsv(table_writer(b'\t', stdout).into()),
        };
        let mut table = Table { out, columns: columns.clone(), is_terminal, is_empty: true };
        match &mut table.out {
            Out::Json(out) => write!(out, "[")?,
            Out::Tsv(_) => table.row(&Vec::from_iter(columns.iter().map(|own| Cell::Text(own))))?,
        }
        Ok(table)
    }
}

impl Table {
    pub fn row(&mut self, cells: &[Cell]) -> Result<()> {
        debug_assert_eq!(cells.len(), self.columns.len());
        let shown = |text| if self.is_terminal { visible(text) } else { Cow::from(text) };
        match &mut self.out {
            Out::Json(out) => {
                let values = cells.iter().map(|cell| match *cell {
                    Cell::Text(text) => Value::from(shown(text)),
                    Cell::Count(count) => count.into(),
                    Cell::Number(number) => number.into(),
                    Cell::Flag(flag) => flag.into(),
                    Cell::Empty => Value::Null,
                });
                let object = Value::from_iter(self.columns.iter().cloned().zip(values));
                write!(out, "{}\n{object}", if self.is_empty { "" } else { "," })?;
            }
            Out::Tsv(out) => {
                let texts = cells.iter().map(|cell| match *cell {
                    Cell::Text(text) => shown(text),
                    Cell::Count(count) => count.to_string().into(),
                    Cell::Number(number) => number.to_string().into(),
                    Cell::Flag(flag) => flag.to_string().into(),
                    Cell::Empty => "".into(),
                });
                let written = { texts }.try_for_each(|own| out.write_field(&*own));
                // As an error of input and output, a closed pipe is known for what it is.
                written.and_then(|()| out.write_record(None::<&str>)).map_err(
                    |error| match error.into_kind() {
                        csv::ErrorKind::Io(own) => own,
                        other => io::Error::other(format!("{other:?}")),
                    },
                )?;
            }
        }
        self.is_empty = false;
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        Ok(match self.out {
            Out::Tsv(mut out) => out.flush(),
            Out::Json(mut out) => writeln!(out, "\n]").and_then(|()| out.flush()),
        }?)
    }
}
