//! Turns columns into relations of documents.

use std::path::Path;

use itertools::Itertools;

use super::frame::{Column, Frame};
use super::kinds::inferred;
use crate::dataset::{Dataset, DocumentId, Kind, Relations};
use crate::formats::relations::{Object, attribute, unrelated};
use crate::formats::table::by_any_spelling;
use crate::formats::{Error, Note, Notes, Reading};

/// Adds the columns of a dataset's `attributes.tsv`, each as a relation.
pub(in crate::formats) fn read_attributes(
    path: &Path,
    reading: &Reading,
    dataset: &mut Dataset,
    notes: &mut Vec<Note>,
) -> Result<(), Error> {
    let reading = &reading.of("attributes");
    let key = reading.column("document").unwrap_or("document");
    let frame = Frame::read(path, reading, &[key])?;
    let (key, mut own_notes) = (frame.find(key)?, Notes::new(path));
    let mut documents = vec![None; frame.rows()];
    for (row, value) in key.present() {
        let name = &key.values[value];
        documents[row] = by_any_spelling(name, |own| dataset.get(own));
        if documents[row].is_none() {
            own_notes.count("left out rows of unknown documents", key.lines[value] as usize, name);
        }
    }
    let mut relations = dataset.take_relations().unwrap_or_else(|| unrelated(dataset));
    for column in frame.columns.iter().filter(|own| own.name != key.name) {
        match inferred(&frame, column)? {
            Kind::Id | Kind::Ignored => own_notes.count("left out columns of ids", 1, &column.name),
            kind => relate(&mut relations, &column.name, &kind, column, |row| documents[row]),
        }
    }
    dataset.relate(relations);
    notes.extend(own_notes);
    Ok(())
}

/// Adds the facts `name(Document, Value)`.
pub(super) fn relate(
    relations: &mut Relations,
    name: &str,
    kind: &Kind,
    column: &Column,
    document: impl Fn(usize) -> Option<DocumentId>,
) {
    let is_ordered = *kind == Kind::Numeric;
    let relation = attribute(relations, name, is_ordered);
    let Relations { database, arguments, .. } = relations;
    // Sorted, so that the order of rows has no say in what is learned.
    let mut values = vec![0; column.values.len()];
    for (position, text) in column.values.iter().enumerate().sorted_unstable_by_key(|own| own.1) {
        let object = if is_ordered { Object::parsed(text) } else { Object::Name(text.to_string()) };
        values[position] = database.intern(&object.text());
    }
    let rows = column.present().filter_map(|(row, value)| {
        Some([*arguments.get(document(row)?.index())?.first()?, values[value]])
    });
    rows.sorted_unstable().dedup().for_each(|row| database.insert(relation, &row));
}
