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
    #[error("this is not UTF-8 text; save the file as UTF-8, or as UTF-16 with a byte order mark")]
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
    #[error("no column is named '{name}'; the header has: {}", .found.join(", "))]
    MissingColumn {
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
}

impl Note {
    /// Counts one more case in `slot`, whose first case gives it its line and text.
    pub(super) fn tally(
        slot: &mut Option<Self>,
        path: &Path,
        line: usize,
        text: impl Fn() -> String,
    ) {
        let first = || Self { path: path.to_owned(), line, count: 0, text: text() };
        slot.get_or_insert_with(first).count += 1;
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
        let Self { path, line, count, text } = self;
        write!(f, "{}:{line}: {text} ({count} in all)", path.display())
    }
}
