//! What every format is read into.

use std::path::Path;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::formats::{Cause, Error, Note, Notes};
use crate::taxonomy::{Concept, TOP, Taxonomy, TaxonomyBuilder};

/// A classification has a generalization for each type and category above it together.
const MAX_DEPTH: usize = 1_000;
const MAX_TYPE_DEPTH: usize = 30;

pub(super) struct Outline<'a> {
    pub path: &'a Path,
    pub builder: TaxonomyBuilder,
    pub notes: Notes<'a>,
    /// With their lines, to tell where a cycle closes.
    edges: Vec<(String, String, Option<usize>)>,
}

impl<'a> Outline<'a> {
    pub fn new(path: &'a Path) -> Self {
        Self {
            path,
            builder: TaxonomyBuilder::default(),
            notes: Notes::new(path),
            edges: Vec::new(),
        }
    }

    pub fn concept(&mut self, id: &str, label: &str) {
        self.builder.edge(id, TOP).label(id, label);
    }

    pub fn edge(&mut self, child: String, parent: String, line: Option<usize>) {
        self.edges.push((child, parent, line));
    }

    pub fn error(&self, line: usize, expected: &str, found: &str) -> Error {
        Error::new(self.path, Some(line), Cause::unexpected(expected, format!("'{found:.80}'")))
    }

    pub fn build<C: Concept>(mut self, notes: &mut Vec<Note>) -> Result<Taxonomy<C>, Error> {
        notes.extend(self.notes);
        self.edges.iter().for_each(|(child, parent, _)| _ = self.builder.edge(child, parent));
        let taxonomy: Taxonomy<C> = self.builder.build().map_err(|cycle| {
            let on_cycle: FxHashSet<(_, _)> = cycle.ids.iter().tuple_windows().collect();
            let closing =
                self.edges.iter().rfind(|(id, parent, _)| on_cycle.contains(&(id, parent)));
            Error::new(self.path, closing.and_then(|&(.., line)| line), cycle.clone())
        })?;
        let limit = if C::KIND == "type" { MAX_TYPE_DEPTH } else { MAX_DEPTH };
        match taxonomy.depth() {
            0 => Err(Error::new(self.path, None, Cause::unexpected("some concepts", "none"))),
            depth if depth > limit => Err(Error::new(
                self.path,
                None,
                Cause::Limit { what: "the taxonomy's depth", limit },
            )),
            _ => Ok(taxonomy),
        }
    }
}
