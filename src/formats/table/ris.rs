//! RIS, in which bibliographic databases export their records.

use std::{io::Read, path::Path};

use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::json;

use crate::formats::{Error, files};

const MAX_BYTES: usize = 1 << 30;
/// Some databases write their own name above the first record.
const MAX_PREAMBLE: usize = 10;

pub(super) fn is_ris(start: &[u8]) -> bool {
    start
        .split(|byte| b"\r\n".contains(byte))
        .filter(|own| !own.is_empty())
        .take(MAX_PREAMBLE)
        .any(|line| line.starts_with(b"TY  -"))
}

/// An object with `document`, `title`, `category` and `text` for each record, on the line where that starts.
pub(super) fn to_json_lines(path: &Path, source: impl Read) -> Result<String, Error> {
    let text = files::whole_text(path, source, MAX_BYTES)?;
    let lines = text.lines().flat_map(|line| line.split('\r')).collect_vec();
    let records = lines.chunk_by(|_, next| !next.starts_with("TY  -"));
    Ok(records.map(|record| object(record) + &"\n".repeat(record.len())).collect())
}

fn object(record: &[&str]) -> String {
    let (mut fields, mut tag) = (IndexMap::<&str, Vec<&str>>::new(), "");
    for line in record {
        // A line without a tag continues the field before it.
        let value;
        (tag, value) = line.split_once("  -").filter(|own| own.0.len() == 2).unwrap_or((tag, line));
        fields.entry(tag).or_default().extend(Some(value.trim()).filter(|own| !own.is_empty()));
    }
    let first = |tags: &[&str]| {
        tags.iter()
            .find_map(|tag| fields.get(tag).filter(|own| !own.is_empty()))
            .map(|own| own.join(" "))
    };
    let object = json!({
        "document": first(&["ID", "DO", "AN", "TI", "T1"]),
        "title": first(&["TI", "T1"]),
        "category": fields.get("KW"),
        "text": first(&["AB", "N2"]),
    });
    if fields.contains_key("TY") { object.to_string() } else { String::new() }
}
