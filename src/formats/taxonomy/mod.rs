//! Reads a taxonomy in any supported format, which its contents tell.

mod edges;
mod obo;
mod outline;
mod paths;
mod rdf;
mod rdf_syntax;

use std::path::Path;

use super::{Error, Note, Reading, files};
use crate::taxonomy::{Concept, Taxonomy};
use outline::Outline;
pub(super) use rdf::local_name;
pub(super) use rdf_syntax::Syntax;

const MAX_BYTES: usize = 1 << 30;

/// Reads an edge table, a path list, SKOS or OWL in Turtle or RDF/XML, or OBO.
///
/// Nothing in the file can make it open another file or a network address.
pub fn read_taxonomy<C: Concept>(
    path: &Path,
    reading: &Reading,
    notes: &mut Vec<Note>,
) -> Result<Taxonomy<C>, Error> {
    let text = files::read_text(path, MAX_BYTES)?;
    let text = files::tidy(&text);
    let mut outline = Outline::new(path);
    let first = content_lines(&text).next().map_or("", |(_, line)| line);
    if let Some(syntax) = Syntax::of(first) {
        rdf::read(&text, syntax, &reading.language, &mut outline)?;
    } else if content_lines(&text).any(|(_, line)| line == "[Term]") {
        obo::read(&text, &mut outline)?;
    } else {
        match edges::open::<C>(path, &text, reading) {
            Ok(table) => edges::read(table, &mut outline)?,
            Err(no_table) if !paths::read(&text, &mut outline)? => return Err(no_table),
            Err(_) => {}
        }
    }
    outline.build(notes)
}

/// The numbers and trimmed texts of the lines that are neither blank nor `#` comments.
pub(super) fn content_lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    let lines = text.lines().flat_map(|line| line.split('\r')).map(str::trim);
    (1..).zip(lines).filter(|(_, line)| !line.is_empty() && !line.starts_with(['#', '`']))
}
