//! What every format is read into.

use std::path::Path;

use itertools::Itertools;
use petgraph::{algo::kosaraju_scc, graphmap::DiGraphMap};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::formats::{Cause, Error, Note, Notes};
use crate::taxonomy::{Concept, Taxonomy, TaxonomyBuilder};

/// A classification has a generalization for each type and category above it together.
const MAX_DEPTH: usize = 1_000;
const MAX_TYPE_DEPTH: usize = 30;
pub(super) const PART_OF_NOTE: &str = "part_of edges were left out; --part-of takes them for is-a";

pub(super) struct Outline<'a> {
    pub path: &'a Path,
    pub notes: Notes<'a>,
    /// Whether the format takes concepts that lie below each other for one. If not, that is an error.
    pub allows_cycles: bool,
    /// Each with the id of its concept.
    names: Vec<(String, Name)>,
    /// With their lines, to tell where a cycle closes.
    edges: Vec<(String, String, Option<usize>)>,
}

enum Name {
    Label(String),
    Keyword(String),
    Alias(String),
}

impl<'a> Outline<'a> {
    pub fn new(path: &'a Path) -> Self {
        Self {
            path,
            notes: Notes::new(path),
            allows_cycles: false,
            names: Vec::new(),
            edges: Vec::new(),
        }
    }

    pub fn concept(&mut self, id: &str, label: &str) {
        self.names.push((id.to_owned(), Name::Label(label.to_owned())));
    }

    pub fn keyword(&mut self, id: &str, keyword: &str) {
        self.names.push((id.to_owned(), Name::Keyword(keyword.to_owned())));
    }

    pub fn alias(&mut self, id: &str, alias: &str) {
        self.names.push((id.to_owned(), Name::Alias(alias.to_owned())));
    }

    pub fn edge(&mut self, child: String, parent: String, line: Option<usize>) {
        self.edges.push((child, parent, line));
    }

    pub fn error(&self, line: usize, expected: &str, found: &str) -> Error {
        Error::new(self.path, Some(line), Cause::unexpected(expected, format!("'{found:.80}'")))
    }

    pub fn build<C: Concept>(mut self, notes: &mut Vec<Note>) -> Result<Taxonomy<C>, Error> {
        let (merged, mut builder) =
            (merged(&self.edges, self.allows_cycles), TaxonomyBuilder::default());
        let kept =
            |id: &'_ str| merged.get(id).map_or_else(|| id.to_owned(), |own| own.to_string());
        for (id, into) in merged.iter().sorted() {
            self.notes.count(
                "concepts that are equivalent or lie on a cycle were merged",
                1,
                &format!("{id} into {into}"),
            );
            builder.alias(into, id);
        }
        for (id, name) in &self.names {
            match name {
                Name::Label(own) if merged.contains_key(&**id) && !own.is_empty() => {
                    builder.alias(&kept(id), own).keyword(&kept(id), own)
                }
                Name::Label(own) => builder.label(&kept(id), own),
                Name::Keyword(own) => builder.keyword(&kept(id), own),
                Name::Alias(own) => builder.alias(&kept(id), own),
            };
        }
        let edges = self.edges.iter().map(|(child, parent, _)| (kept(child), kept(parent)));
        for (child, parent) in edges.filter(|own| own.0 != own.1 || !self.allows_cycles) {
            builder.edge(&child, &parent);
        }
        notes.extend(self.notes);
        let taxonomy: Taxonomy<C> = builder.build().map_err(|cycle| {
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

/// For each concept on a cycle but its least id, that id.
fn merged(edges: &[(String, String, Option<usize>)], allows_cycles: bool) -> FxHashMap<&str, &str> {
    let edges =
        edges.iter().filter(|_| allows_cycles).map(|(child, parent, _)| (&**child, &**parent));
    let cycles = kosaraju_scc(&DiGraphMap::<&str, ()>::from_edges(edges)).into_iter();
    let pairs = cycles.flat_map(|ids| {
        let least = ids.iter().copied().min();
        ids.into_iter().filter_map(move |id| Some((id, least.filter(|&own| own != id)?)))
    });
    pairs.collect()
}
