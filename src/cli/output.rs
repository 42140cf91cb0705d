//! Results to standard output or a file, and messages to standard error.

use std::io::{self, BufWriter, StdoutLock, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::Args;
use serde_json::Value;

use crate::formats::{read_model, replace_file, tsv_cell};
use crate::{logic::Ontology, model::Model};

/// `eprintln!` that does not panic when nobody listens.
macro_rules! say {
    ($($format:tt)*) => {
        _ = std::io::Write::write_all(&mut std::io::stderr(), (format!($($format)*) + "\n").as_bytes())
    };
}
pub(super) use say;

#[derive(Args)]
pub struct Destination {
    /// Write to this file, which is replaced only once all went well [default: standard output]
    #[arg(short, long, value_name = "FILE", help_heading = None::<&str>)]
    pub output: Option<PathBuf>,
}

impl Destination {
    pub fn verify(&self, inputs: impl IntoIterator<Item = PathBuf>) -> Result<()> {
        self.output.as_deref().map_or(Ok(()), |path| verify_output(path, inputs))
    }

    pub fn write(&self, text: &str) -> Result<()> {
        match &self.output {
            Some(path) => Ok(replace_file(path, text.as_bytes())?),
            None => print(text),
        }
    }
}

/// Fails now, and not after the work, unless a folder can be made here without destroying anything.
pub fn verify_new_folder(path: &Path) -> Result<()> {
    let is_free = path.read_dir().map_or(!path.exists(), |mut entries| entries.next().is_none());
    ensure!(is_free, "{}: the output must be a new or empty folder", path.display());
    Ok(())
}

/// Fails now, and not after the work, if writing could not succeed or would destroy an input.
pub fn verify_output(path: &Path, inputs: impl IntoIterator<Item = PathBuf>) -> Result<()> {
    if path.is_dir() || std::path::absolute(path)?.parent().is_none_or(|folder| !folder.is_dir()) {
        bail!("{}: the output must be a file in a folder that exists", path.display());
    }
    let mut inputs = inputs.into_iter().filter_map(|input| input.canonicalize().ok());
    if path.canonicalize().is_ok_and(|path| inputs.any(|input| input == path)) {
        bail!("{}: the output would replace an input", path.display());
    }
    Ok(())
}

/// Fails if the file is a model with choices that a person made. Otherwise returns it, if it is one.
pub fn verify_replaceable(path: &Path, ontology: &Ontology) -> Result<Option<Model>> {
    let Some(old) = path.is_file().then(|| read_model(path, ontology).ok()).flatten() else {
        return Ok(None);
    };
    let has_pins = old.users().values().flat_map(|own| &own.clauses).any(|clause| clause.pinned);
    let has_choices =
        has_pins || !old.rejected.is_empty() || old.chosen_names(ontology).next().is_some();
    ensure!(
        !has_choices,
        "{0} has pins, names or rejections; keep them with learn --from {0}, or delete the file",
        path.display()
    );
    Ok(Some(old))
}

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
        let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        match self.json {
            true => write!(out, "[")?,
            false => writeln!(out, "{}", columns.replace(' ', "\t"))?,
        }
        let columns = columns.split(' ').map(str::to_owned).collect();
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
