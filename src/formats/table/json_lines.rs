//! A line of JSON as a row of a table.

use itertools::Itertools;
use serde_json::{Map, Value};

use super::rows::Cells;
use super::values::{LIST, is_same_name};
use crate::formats::Cause;

/// Whether a text is JSON Lines, or an array with an object on each line.
pub(super) fn is_json(text: &[u8]) -> bool {
    let start = text.trim_ascii_start();
    start.strip_prefix(b"[").unwrap_or(start).trim_ascii_start().starts_with(b"{")
}

/// The object on a line; an empty one if the line is blank or only opens or closes an array.
pub(super) fn object(line: &[u8]) -> Result<Map<String, Value>, Cause> {
    match str::from_utf8(line)
        .map_err(|_| Cause::Encoding)?
        .trim()
        .trim_matches(['[', ']', ',', '\u{feff}'])
    {
        "" => Ok(Map::new()),
        text => serde_json::from_str(text).map_err(|error| {
            Cause::unexpected("one JSON object a line", error.to_string().replace(" line 1", ""))
        }),
    }
}

/// Puts the object's values in the order of the header.
pub(super) fn fill(object: &Map<String, Value>, header: &[String], cells: &mut Cells) {
    cells.clear();
    for name in header {
        let value = object
            .get(name)
            .or_else(|| object.iter().find(|(key, _)| is_same_name(key, name)).map(|(_, own)| own));
        cells.push(&value.map(text).unwrap_or_default());
    }
}

fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(|item| format!("{}{LIST}", text(item))).join(""),
        other => other.to_string(),
    }
}
