//! The bitset index: which documents a body covers, by AND over one column a literal.

use std::{borrow::Cow, sync::OnceLock};

pub use fixedbitset::FixedBitSet as Cover;
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::SmallVec;

use crate::logic::{Body, Fact, Literal, Ontology};

/// A fact's place in an [`Index`]; greater than that of every fact above it.
pub(crate) type FactId = u32;

/// The facts that hold of some documents, generalized in every way, under the is-a order.
///
/// Documents are numbered in the order given. A fact's column is computed when first needed:
/// most facts are rare, and a search never asks for them.
#[derive(Debug)]
pub struct Index {
    documents: usize,
    facts: IndexSet<Fact, FxBuildHasher>,
    nodes: Vec<Node>,
}

#[derive(Debug, Default)]
struct Node {
    parents: SmallVec<[FactId; 4]>,
    children: SmallVec<[FactId; 4]>,
    /// The documents classified as exactly this fact.
    documents: SmallVec<[u32; 4]>,
    column: OnceLock<Column>,
}

/// The documents of which a fact holds.
#[derive(Debug)]
pub(crate) struct Column {
    pub cover: Cover,
    pub support: usize,
    pub ln_support: f64,
}

impl Index {
    /// Indexes documents, each given by its classifications.
    pub fn new<'a>(ontology: &Ontology, documents: impl IntoIterator<Item = &'a [Fact]>) -> Self {
        let documents = Vec::from_iter(documents);
        let mut facts = IndexSet::<Fact, FxBuildHasher>::default();
        for &fact in documents.iter().copied().flatten() {
            facts.insert(fact);
        }
        let mut next = 0;
        while let Some(&fact) = facts.get_index(next) {
            facts.extend(ontology.parents(fact));
            next += 1;
        }
        facts.sort_unstable();

        let mut nodes = Vec::from_iter(facts.iter().map(|_| Node::default()));
        for (child, &fact) in facts.iter().enumerate() {
            for parent in (ontology.parents(fact)).filter_map(|above| facts.get_index_of(&above)) {
                nodes[child].parents.push(parent as FactId);
                nodes[parent].children.push(child as FactId);
            }
        }
        for (document, classifications) in documents.iter().enumerate() {
            for id in classifications.iter().filter_map(|f| facts.get_index_of(f)) {
                nodes[id].documents.push(document as u32);
            }
        }
        Self { documents: documents.len(), facts, nodes }
    }

    /// The documents that `body` covers.
    pub fn cover(&self, body: &Body) -> Cover {
        let mut cover = self.everything();
        for literal in body.literals() {
            let mut columns =
                literal.facts().filter_map(|fact| Some(&self.column(self.id(fact)?).cover));
            let mut proved = columns.next().map_or_else(Default::default, Cow::Borrowed);
            columns.for_each(|column| proved.to_mut().union_with(column));
            cover.intersect_with(&proved);
        }
        cover
    }

    /// The [`lgg`](crate::logic::lgg) of `body` and some of the indexed documents, at least one.
    ///
    /// Invented categories give way to the given ones above them.
    pub fn lgg(&self, ontology: &Ontology, body: &Body, documents: &[usize]) -> Body {
        let mut above = self.above(ontology, body);
        above.retain(|&fact| {
            let column = &self.column(fact).cover;
            documents.iter().all(|&document| column.contains(document))
        });
        self.lowest(&above)
    }

    /// The facts that hold of at least `support` documents but not of all. Of those that hold of
    /// the same documents, only the last in the order of facts, which none of them lies below.
    pub fn features(&self, support: usize) -> Vec<Fact> {
        self.feature_ids(support).into_iter().map(|id| self.fact(id)).sorted_unstable().collect()
    }

    pub(crate) fn feature_ids(&self, support: usize) -> Vec<FactId> {
        // Counting a document once for each path overestimates, and spares rare facts their columns.
        let mut paths = self.nodes.iter().map(|node| node.documents.len()).collect_vec();
        let common = (0..self.nodes.len() as FactId).rev().filter(|&id| {
            let own = paths[id as usize].min(self.documents);
            self.parents(id).iter().for_each(|&parent| paths[parent as usize] += own);
            own >= support && (support..self.documents).contains(&self.column(id).support)
        });
        let mut seen = FxHashSet::default();
        common.filter(|&id| seen.insert(self.column(id).cover.as_slice())).collect()
    }

    /// All documents.
    pub(crate) fn everything(&self) -> Cover {
        let mut cover = Cover::with_capacity(self.documents);
        cover.insert_range(..);
        cover
    }

    /// The indexed facts that `body` implies, each before those above it.
    pub(crate) fn above(&self, ontology: &Ontology, body: &Body) -> Vec<FactId> {
        let mut starts = Vec::with_capacity(body.len());
        let mut open = Vec::with_capacity(body.len());
        for Literal { ty, class } in body.literals() {
            match *class.members() {
                [category] => open.push(Fact { ty: *ty, category }),
                _ => open.extend(
                    (class.minimal_upper_bounds(&ontology.categories).into_iter())
                        .map(|category| Fact { ty: *ty, category }),
                ),
            }
        }
        // A fact that holds of no document is not indexed, but some above it are.
        while let Some(fact) = open.pop() {
            match self.id(fact) {
                Some(id) => starts.push(id),
                None => {
                    open.extend(ontology.parents(fact));
                    open.sort_unstable();
                    open.dedup();
                }
            }
        }
        self.closure(starts)
    }

    /// The facts that hold of an indexed document, ordered as by `above`.
    pub(crate) fn holding(&self, document: &[Fact]) -> Vec<FactId> {
        self.closure(document.iter().filter_map(|&fact| self.id(fact)))
    }

    fn closure(&self, starts: impl IntoIterator<Item = FactId>) -> Vec<FactId> {
        let (mut seen, mut facts) =
            (Cover::with_capacity(self.nodes.len()), Vec::with_capacity(128));
        facts.extend(starts.into_iter().filter(|&fact| !seen.put(fact as usize)));
        let mut next = 0;
        while let Some(&fact) = facts.get(next) {
            facts.extend(self.parents(fact).iter().filter(|&&parent| !seen.put(parent as usize)));
            next += 1;
        }
        facts.clear();
        facts.extend(seen.ones().map(|fact| fact as FactId));
        facts.reverse();
        facts
    }

    /// [`Body::of`] an indexed document, in time linear in its generalized facts.
    pub(crate) fn body_of(&self, document: &[Fact]) -> Body {
        self.lowest(&self.holding(document))
    }

    /// The conjunction of the lowest facts of an upward-closed list, ordered as by `above`.
    pub(crate) fn lowest(&self, closed: &[FactId]) -> Body {
        let mut implied = Cover::with_capacity(self.nodes.len());
        let lowest = closed.iter().filter(|&&fact| {
            (self.parents(fact).iter()).for_each(|&parent| implied.insert(parent as usize));
            !implied.contains(fact as usize)
        });
        Body::from_reduced(lowest.map(|&fact| self.fact(fact).into()))
    }

    pub(crate) fn id(&self, fact: Fact) -> Option<FactId> {
        self.facts.get_index_of(&fact).map(|id| id as FactId)
    }

    pub(crate) fn fact(&self, id: FactId) -> Fact {
        self.facts[id as usize]
    }

    pub(crate) fn parents(&self, id: FactId) -> &[FactId] {
        &self.nodes[id as usize].parents
    }

    pub(crate) fn column(&self, id: FactId) -> &Column {
        (self.nodes[id as usize].column).get_or_init(|| self.gather(id))
    }

    /// Collects the documents at or below a fact, from finished columns where there are any.
    fn gather(&self, id: FactId) -> Column {
        let mut cover = Cover::with_capacity(self.documents);
        let mut seen = Cover::with_capacity(self.nodes.len());
        let mut open: SmallVec<[FactId; 32]> = SmallVec::from_slice(&[id]);
        while let Some(next) = open.pop() {
            let node = &self.nodes[next as usize];
            if let Some(finished) = node.column.get() {
                cover.union_with(&finished.cover);
                continue;
            }
            (node.documents.iter()).for_each(|&document| cover.insert(document as usize));
            open.extend((node.children.iter().copied()).filter(|&c| !seen.put(c as usize)));
        }
        let support = cover.count_ones(..);
        Column { cover, support, ln_support: (support as f64).ln() }
    }
}
