//! Reads query logs.

use std::path::Path;

use itertools::Itertools;

use super::{Error, Note, Reading, table::Table, texts::read_folder};
use crate::dataset::QueryLog;

/// Adds a table to the log: AOL's `AnonID` and `Query`, or `user` and `query`.
///
/// A folder of text files is the history of the user whose name it bears, a query a sentence.
pub fn read_queries(
    path: &Path,
    reading: &Reading,
    log: &mut QueryLog,
    notes: &mut Vec<Note>,
) -> Result<(), Error> {
    if path.is_dir() {
        let folder = path.canonicalize().map_err(|error| Error::new(path, None, error))?;
        let user = path.file_name().or(folder.file_name()).unwrap_or_default().to_string_lossy();
        for text in read_folder(path, notes)? {
            sentences(&text?.body).for_each(|sentence| log.record(&user, &sentence));
        }
        return Ok(());
    }
    let reading = &reading.of("queries");
    let (mut table, [user, query]) =
        Table::open(path, reading, [&["user", "user", "AnonID"], &["query"]])?;
    while table.advance()? {
        log.record(table.require(user)?, table.get(query));
    }
    Ok(())
}

/// A phrase may run over the end of a line, but not of a paragraph or a sentence.
fn sentences(text: &str) -> impl Iterator<Item = String> {
    let lines = text.lines().map(|line| if line.trim().is_empty() { "." } else { line });
    let words = lines.flat_map(str::split_whitespace);
    words.batching(|words| {
        let mut sentence = words.take_while_inclusive(|w| !w.ends_with(['.', '!', '?', ';', ':']));
        Some(sentence.join(" ")).filter(|sentence| !sentence.is_empty())
    })
}
