//! Puts new labels into a feedback table, and leaves the rest of the file as it is.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::Path;

use flate2::write::GzEncoder;
use itertools::Itertools;

use super::table::Table;
use super::{Cause, Error, ONLY_USER, Reading, files, sign};

const MAX_BYTES: usize = 1 << 31;

/// The contents that the file should have. Each (user, document) loses its rows, and gets a new one.
pub fn amended_feedback(
    path: &Path,
    reading: &Reading,
    labels: &BTreeMap<(String, String), bool>,
) -> Result<Vec<u8>, Error> {
    let old = if path.exists() {
        files::read_text(path, MAX_BYTES)?
    } else {
        "user\tdocument\tlabel\n".into()
    };
    let (mut table, [document]) =
        Table::over(path, Box::new(Cursor::new(old.clone())), reading, [&["document"]])?;
    let (user, label) = (table.column(&["user"])?, table.column(&["label"])?);
    let (mut text, mut copied) = (String::new(), 0);
    while table.advance()? {
        let who = if table.has(user) { table.get(user) } else { ONLY_USER };
        if labels.contains_key(&(who.to_owned(), table.get(document).to_owned())) {
            text += &old[copied..table.span().start];
            copied = table.span().end;
        }
    }
    text += &old[copied..];

    let line_end = if old.contains("\r\n") { "\r\n" } else { "\n" };
    if !text.is_empty() && !text.ends_with(['\n', '\r']) {
        text += line_end;
    }
    for ((who, name), &liked) in labels {
        if !table.has(label) && !liked
            || !table.has(user) && who != ONLY_USER
            || old.trim_start().starts_with("[\n")
        {
            let cause = Cause::unexpected(
                "rows with the columns user, document and label, to save a label in",
                "others",
            );
            return Err(Error::new(path, None, cause));
        }
        let rating = reading.positive_from.map(|least| (least - f64::from(!liked)).to_string());
        let cells = [
            (user, who.as_str()),
            (document, name),
            (label, rating.as_deref().unwrap_or(sign(liked))),
        ];
        text += &(table
            .row(&cells.into_iter().filter(|&(column, _)| table.has(column)).collect_vec())
            + line_end);
    }
    if path.extension().is_none_or(|extension| !extension.eq_ignore_ascii_case("gz")) {
        return Ok(text.into());
    }
    let mut zipped = GzEncoder::new(Vec::new(), Default::default());
    zipped
        .write_all(text.as_bytes())
        .and_then(|()| zipped.finish())
        .map_err(|error| Error::new(path, None, error))
}
