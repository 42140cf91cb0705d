//! What is wrong with a file, and where.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::model::ModelError;
use crate::taxonomy::{Cycle, Unknown};

/// A file that cannot be used. It displays as `path:line:column: cause`.
#[derive(Debug, thiserror::Error)]
pub struct Error {
    /// The file.
    pub path: PathBuf,
    /// The line, from 1.
    pub line: Option<usize>,
    /// The character in that line, from 1.
    pub column: Option<usize>,
    /// What is wrong there.
    pub cause: Box<Cause>,
}

/// The reason for an [`Error`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The system could not read or write it.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// Its bytes are no text.
    #[error(
        "this is not UTF-8 text; save the file as UTF-8 text, or name its code page with --encoding, such as windows-1252"
    )]
    Encoding,
    /// It is past a limit.
    #[error("{what} exceeds the limit of {limit}")]
    Limit {
        /// What was measured.
        what: &'static str,
        /// The most that is allowed.
        limit: usize,
    },
    /// The header lacks a column.
    #[error("no column is named '{name}'; the header has: {:.300}. Name the right one with --column {role}=NAME", .found.join(", "))]
    MissingColumn {
        /// The part that it plays.
        role: String,
        /// The column that is needed.
        name: String,
        /// The columns that there are.
        found: Vec<String>,
    },
    /// Something else stands where this was expected.
    #[error("expected {expected}, but found {found}")]
    Unexpected {
        /// What would be right.
        expected: String,
        /// What is there.
        found: String,
    },
    /// It can be read in several ways. The text says why, and which flag settles it.
    #[error("{0}")]
    Ambiguous(String),
    /// It breaks the rules of its format.
    #[error("{0:.300}")]
    Syntax(String),
    /// It names something that does not exist.
    #[error(transparent)]
    Unknown(#[from] Unknown),
    /// A taxonomy is circular.
    #[error(transparent)]
    Cycle(#[from] Cycle),
    /// A model is not valid.
    #[error(transparent)]
    Model(#[from] ModelError),
}

/// Something that a reader passed over or assumed, which the user should hear of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    /// The file.
    pub path: PathBuf,
    /// The first line that it concerns.
    pub line: usize,
    /// How many rows or concepts it concerns.
    pub count: usize,
    /// What was done.
    pub text: String,
    /// What the first case is about, such as a name; it may be empty.
    pub example: String,
}

/// The notes of one file, each counted.
pub(super) struct Notes<'a> {
    path: &'a Path,
    notes: Vec<Note>,
}

impl<'a> Notes<'a> {
    pub fn new(path: &'a Path) -> Self {
        Self { path, notes: Vec::new() }
    }

    /// Counts one more case. The first gives the note its line and its example.
    pub fn count(&mut self, text: &str, line: usize, example: &str) {
        match self.notes.iter_mut().find(|note| note.text == text) {
            Some(note) => note.count += 1,
            None => self.notes.push(Note {
                path: self.path.to_owned(),
                line,
                count: 1,
                text: text.to_owned(),
                example: format!("{example:.80}"),
            }),
        }
    }
}

impl IntoIterator for Notes<'_> {
    type Item = Note;
    type IntoIter = std::vec::IntoIter<Note>;

    fn into_iter(self) -> Self::IntoIter {
        self.notes.into_iter()
    }
}

impl Cause {
    pub(super) fn unexpected(expected: impl Into<String>, found: impl Into<String>) -> Self {
        let (expected, found) = (expected.into(), found.into());
        Self::Unexpected { expected, found }
    }
}

impl Error {
    pub(super) fn new(path: &Path, line: Option<usize>, cause: impl Into<Cause>) -> Self {
        Self { path: path.to_owned(), line, column: None, cause: Box::new(cause.into()) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:", self.path.display())?;
        for number in self.line.iter().chain(&self.column) {
            write!(f, "{number}:")?;
        }
        write!(f, " {}", self.cause)
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { path, line, count, text, example } = self;
        write!(f, "{}:{line}: {text}", path.display())?;
        if example.is_empty() {
            Ok(())
        } else {
            write!(f, " ({count} in all, such as '{example}')")
        }
    }
}
