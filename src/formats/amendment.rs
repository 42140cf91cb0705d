//! Puts new labels into a feedback table, and leaves the rest of the file as it is.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};
use std::path::Path;

use flate2::{read::MultiGzDecoder, write::GzEncoder};
use itertools::Itertools;

use super::feedback::{parse_label, rating};
use super::table::{Column, Table};
use super::{Cause, Error, ONLY_USER, Reading, files, sign};

/// Likes and dislikes, by user and document.
pub type Ratings = BTreeMap<(String, String), bool>;

/// The contents that a file should have which had the contents `old`, or was missing.
///
/// A row that says otherwise gets a new label and keeps its other cells. A document without a row
/// gets one.
pub fn amended_feedback(
    path: &Path,
    old: Option<&[u8]>,
    reading: &Reading,
    ratings: &Ratings,
) -> Result<Vec<u8>, Error> {
    let (old, mut source) = (old.unwrap_or(b"user\tdocument\tlabel\n"), String::new());
    let fail = |error| Error::new(path, None, error);
    let reading = &reading.of("feedback");
    let mut decoded =
        files::decoded(Box::new(Cursor::new(old.to_vec())), reading.encoding()).map_err(fail)?;
    decoded.read_to_string(&mut source).map_err(fail)?;
    encoded_like(old, &amended(path, &source, reading, ratings)?, reading).map_err(fail)
}

fn amended(path: &Path, old: &str, reading: &Reading, ratings: &Ratings) -> Result<String, Error> {
    let source = Box::new(Cursor::new(old.to_owned()));
    let (mut table, [document]) = Table::over(path, source, reading, [&["document"]])?;
    let (user, label) = (table.column(&["user"])?, table.column(&["label"])?);
    let weight = table.column(&["weight"])?;
    let is_writable = |((who, _), &liked): (&(String, _), _)| {
        (table.has(label) || liked) && (table.has(user) || who == ONLY_USER)
    };
    if !ratings.iter().all(is_writable)
        || old.trim_start().starts_with('[')
        || !reading.filters.is_empty()
    {
        let wanted =
            "rows with the columns user, document and label, and no --where, to save a label in";
        return Err(Error::new(path, None, Cause::unexpected(wanted, "others")));
    }
    let spelled = |liked: bool| match reading.positive_from {
        Some(least) => (least - f64::from(!liked)).to_string(),
        None => sign(liked).to_owned(),
    };

    let (mut text, mut copied, mut new) = (String::new(), 0, ratings.clone());
    while table.advance()? {
        let who = if table.has(user) { table.get(user) } else { ONLY_USER };
        let key = (who.to_owned(), table.get(document).to_owned());
        let Some(&liked) = ratings.get(&key) else { continue };
        if table.number(weight, 0.0..=f64::MAX)? != Some(0.0) {
            new.remove(&key);
        }
        if table.has(label) && stated(&table, label, reading)? != Some(liked) {
            let (span, row) = (table.span(), old[table.span()].trim_end_matches(['\n', '\r']));
            text += &old[copied..span.start];
            text += &table.row_with(row, label, &spelled(liked));
            copied = span.start + row.len();
        }
    }
    text += &old[copied..];

    let line_end = if old.contains("\r\n") { "\r\n" } else { "\n" };
    for ((who, name), liked) in new {
        if !text.is_empty() && !text.ends_with(['\n', '\r']) {
            text += line_end;
        }
        let spelled = spelled(liked);
        let cells = [(user, &*who), (document, &name), (label, &spelled)].into_iter();
        text += &(table.row(&cells.filter(|own| table.has(own.0)).collect_vec()) + line_end);
    }
    Ok(text)
}

fn stated(table: &Table, label: Column, reading: &Reading) -> Result<Option<bool>, Error> {
    Ok(match reading.positive_from {
        Some(least) => rating(table, label, reading)?.map(|rating| rating >= least),
        None => parse_label(table.get(label)),
    })
}

/// The text with the compression, the byte order mark and the encoding of `old`.
fn encoded_like(old: &[u8], text: &str, reading: &Reading) -> std::io::Result<Vec<u8>> {
    let marked = format!("\u{feff}{text}");
    Ok(match old {
        [0x1f, 0x8b, ..] => {
            let (mut start, mut zipped) =
                (Vec::new(), GzEncoder::new(Vec::new(), Default::default()));
            MultiGzDecoder::new(old).take(3).read_to_end(&mut start)?;
            zipped
                .write_all(&encoded_like(&start, text, reading)?)
                .and_then(|()| zipped.finish())?
        }
        [0xef, 0xbb, 0xbf, ..] => marked.into(),
        [0xff, 0xfe, ..] => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [0xfe, 0xff, ..] => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => match reading.encoding().unwrap_or(encoding_rs::UTF_8).encode(text) {
            (bytes, _, false) => bytes.into(),
            (_, own, true) => {
                return Err(std::io::Error::other(format!(
                    "a name cannot be written in {}",
                    own.name()
                )));
            }
        },
    })
}
