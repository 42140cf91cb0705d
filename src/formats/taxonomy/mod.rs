//! Reads a taxonomy in any supported format, which its contents tell.

mod edges;
mod obo;
mod outline;
mod paths;
mod rdf;
mod rdf_graph;
mod rdf_syntax;

use std::path::Path;

use super::{Error, Note, Reading, files};
use crate::taxonomy::{Concept, Taxonomy};
use outline::Outline;
pub(super) use rdf_syntax::Syntax;

const MAX_BYTES: usize = 1 << 30;

/// Reads an edge table, a path list, SKOS or OWL in Turtle, RDF/XML or JSON-LD, or OBO.
///
/// Nothing in the file can make it open another file or a network address.
pub fn read_taxonomy<C: Concept>(
    path: &Path,
    reading: &Reading,
    notes: &mut Vec<Note>,
) -> Result<Taxonomy<C>, Error> {
    let reading = &reading.of(if C::KIND == "type" { "types" } else { "categories" });
    let text = files::read_encoded(path, MAX_BYTES, reading.encoding())?;
    let text = files::tidy(&text);
    let mut outline = Outline::new(path);
    if let Some(syntax) = Syntax::of(path, &text)? {
        rdf::read(&text, syntax, reading, &mut outline)?;
    } else if files::content_lines(&text).any(|(_, line)| line == "[Term]") {
        obo::read(&text, reading.part_of, &mut outline)?;
    } else {
        match edges::open::<C>(path, &text, reading) {
            Ok(table) => edges::read(table, &mut outline)?,
            Err(no_table) if !paths::read(&text, &mut outline)? => return Err(no_table),
            Err(_) => {}
        }
    }
    outline.build(notes)
}
