//! Reads a taxonomy from a table of edges.

use std::path::Path;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Error, Note, table::Table};
use crate::taxonomy::{Concept, TOP, Taxonomy, TaxonomyBuilder};

/// Reads the columns `category` (or `type`), `parent`, and optionally `label` and `keywords`.
pub fn read_taxonomy<C: Concept>(path: &Path, notes: &mut Vec<Note>) -> Result<Taxonomy<C>, Error> {
    let (mut table, [concept, parent]) = Table::open(path, [&[C::KIND], &["parent"]])?;
    let (label, keywords) = (table.column(&["label"])?, table.column(&["keywords"])?);
    let mut builder = TaxonomyBuilder::default();
    let mut edges = Vec::new();
    while table.advance()? {
        let id = table.require(concept)?;
        let parent = Some(table.get(parent)).filter(|p| !p.is_empty()).unwrap_or(TOP);
        builder.edge(id, parent).label(id, table.get(label));
        for keyword in table.get(keywords).split([',', ';', '|']).map(str::trim) {
            if !keyword.is_empty() {
                builder.keyword(id, keyword);
            }
        }
        edges.push((id.to_owned(), parent.to_owned(), table.line()));
    }

    let listed: FxHashSet<&str> = edges.iter().map(|(id, ..)| id.as_str()).chain([TOP]).collect();
    let unlisted = edges.iter().filter(|(_, parent, _)| !listed.contains(parent.as_str()));
    let mut note = None;
    for (_, parent, line) in unlisted.unique_by(|(_, parent, _)| parent) {
        let text = || {
            format!("parents with no row of their own, such as '{parent}', were put under the top")
        };
        Note::tally(&mut note, path, *line, text);
    }
    notes.extend(note);

    builder.build().map_err(|cycle| {
        let on_cycle: FxHashSet<(_, _)> = cycle.ids.iter().tuple_windows().collect();
        let closing = edges.iter().rfind(|(id, parent, _)| on_cycle.contains(&(id, parent)));
        Error::new(path, closing.map(|&(.., line)| line), cycle.clone())
    })
}
