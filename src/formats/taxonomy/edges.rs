//! Tables with a row for each is-a edge.

use std::{io::Cursor, path::Path};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Outline;
use crate::formats::table::{
    Column, LIST, Table, by_any_spelling, is_missing, list_items, without_zero_fraction,
};
use crate::formats::{Error, Reading};
use crate::taxonomy::{Concept, TOP};

/// What exports of databases write for "no parent".
const NO_PARENT: [&str; 8] = ["0", "-1", "-", "null", "none", "na", "n/a", "nan"];

pub(super) fn open<'a, C: Concept>(
    path: &Path,
    text: &str,
    reading: &'a Reading,
) -> Result<(Table<'a>, [Column; 2]), Error> {
    let id =
        ["id", C::KIND, "id", "unique id", "child", "concept", "code", "category", "type", "name"];
    let source = Box::new(Cursor::new(text.to_owned()));
    Table::over(path, source, reading, [&id, &["parent", "parent", "parent id", "broader"]])
}

pub(super) fn read(
    (mut table, [id, parent]): (Table, [Column; 2]),
    outline: &mut Outline,
) -> Result<(), Error> {
    let (label, keywords) =
        (table.column(&["name", "label", "name", "title"])?, table.column(&["keywords"])?);
    let mut rows = Vec::new();
    while table.advance()? {
        let id = table.require(id)?;
        outline
            .concept(id, Some(table.get(label)).filter(|own| !is_missing(own)).unwrap_or_default());
        let cell = table.get(keywords);
        let words = list_items(cell)
            .unwrap_or_else(|| cell.split([',', ';', '|', LIST]).map(Into::into).collect());
        words
            .iter()
            .map(|own| own.trim())
            .filter(|own| !is_missing(own))
            .for_each(|word| outline.keyword(id, word));
        for parent in table.get(parent).split(LIST) {
            rows.push(([id, parent, table.get(label)].map(str::to_owned), table.line()));
        }
    }

    let ids: FxHashSet<&str> = rows.iter().map(|([id, ..], _)| id.as_str()).chain([TOP]).collect();
    let mut by_label = FxHashMap::<&str, Option<&str>>::default();
    for ([id, _, label], _) in &rows {
        by_label.entry(label).or_insert(Some(id)).take_if(|other| other != id);
    }
    let mut unlisted = FxHashSet::default();
    for ([id, parent, _], line) in &rows {
        let parent = match by_label.get(parent.as_str()) {
            _ if let Some(&id) = by_any_spelling(parent, |own| ids.get(own)) => id,
            _ if is_missing(parent)
                || NO_PARENT
                    .iter()
                    .any(|none| none.eq_ignore_ascii_case(without_zero_fraction(parent))) =>
            {
                continue;
            }
            Some(Some(labelled)) => *labelled,
            Some(None) => {
                return Err(outline.error(
                    *line,
                    "a parent's id, as several have this label",
                    parent,
                ));
            }
            None => {
                if unlisted.insert(parent) {
                    outline.notes.count(
                        "parents with no row of their own were put under the top",
                        *line,
                        parent,
                    );
                }
                parent
            }
        };
        outline.edge(id.clone(), parent.to_owned(), Some(*line));
    }
    Ok(())
}
