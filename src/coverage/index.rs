//! The generalized facts of some documents, under the is-a order.

use std::{borrow::Cow, sync::OnceLock};

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::columns::{Column, Columns};
use super::{Cover, FactId, Lists, Matrix, Related, for_both};
use crate::dataset::{Dataset, DocumentId};
use crate::logic::{Body, Fact, Literal, Ontology};
use crate::taxonomy::{Concept, Type};

/// So many facts above one are looked at for a column that it lies within.
const NEAREST: usize = 8;

type Known = (Vec<FactId>, OnceLock<Body>);

/// The facts that hold of some documents, generalized in every way, each with those documents.
///
/// Documents are numbered in the order given.
#[derive(Debug)]
pub struct Index {
    /// In the order in which they were met, with the id of each.
    met: IndexSet<Fact, FxBuildHasher>,
    ids: Vec<FactId>,
    /// In the order of their ids.
    facts: Vec<Fact>,
    parents: Lists,
    columns: Columns,
    /// For each document, its classifications and, once asked for, all that they imply, and their body.
    classified: Lists,
    holding: Vec<OnceLock<Box<Known>>>,
    related: Option<Related>,
}

impl Index {
    /// Indexes documents of a dataset.
    pub fn of(dataset: &Dataset, documents: impl IntoIterator<Item = DocumentId>) -> Self {
        let documents = Vec::from_iter(documents);
        let index =
            Self::new(dataset.ontology(), documents.iter().map(|&own| dataset.document(own).facts));
        let related =
            |own| Related::new(own, documents.into_iter().map(Some).collect(), usize::MAX);
        index.with(dataset.relations().cloned().map(related))
    }

    /// Indexes all documents of a dataset.
    pub fn of_all(dataset: &Dataset) -> Self {
        Self::of(dataset, dataset.documents().map(|document| document.id))
    }

    pub(crate) fn with(self, related: Option<Related>) -> Self {
        Self { related, ..self }
    }

    pub(crate) fn related(&self) -> Option<&Related> {
        self.related.as_ref()
    }

    /// Indexes documents that stand in no relations, each given by its classifications.
    pub fn new<'a>(ontology: &Ontology, documents: impl IntoIterator<Item = &'a [Fact]>) -> Self {
        let documents = Vec::from_iter(documents);
        let expected = (32 * documents.len()).min(1 << 13);
        let mut met = IndexSet::with_capacity_and_hasher(expected, FxBuildHasher);
        let (mut classified, mut parents) = (Lists::new(), Lists::new());
        for facts in &documents {
            classified.push(facts.iter().map(|&fact| met.insert_full(fact).0 as u32));
        }
        while let Some(&fact) = met.get_index(parents.len()) {
            parents.push(ontology.parents(fact).map(|above| met.insert_full(above).0 as u32));
        }

        // Each step up lowers the sum of the two concepts' numbers.
        let keys = met.iter().zip(0..).map(|(fact, place): (_, u64)| {
            ((fact.ty.index() + fact.category.index()) as u64) << 32 | place
        });
        let order = keys.sorted_unstable().map(|key| key as u32).collect_vec();
        let mut ids = vec![0; order.len()];
        (0..).zip(&order).for_each(|(id, &place)| ids[place as usize] = id);
        let id = |place: u32| ids[place as usize];
        let (parents, classified) = (parents.picked(&order).mapped(id), classified.mapped(id));
        Self {
            facts: order.iter().map(|&place| met[place as usize]).collect(),
            columns: Columns::new(&parents, &classified),
            holding: vec![OnceLock::new(); documents.len()],
            related: None,
            met,
            ids,
            parents,
            classified,
        }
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
        for component in body.components() {
            match &self.related {
                Some(related) if !cover.is_clear() => related.restrict(&mut cover, component),
                _ => cover.clear(),
            }
        }
        cover
    }

    /// The [`lgg`](crate::logic::lgg) of `body` and some of the indexed documents, at least one.
    ///
    /// Invented categories give way to the given ones above them, and components are dropped.
    pub fn lgg(&self, ontology: &Ontology, body: &Body, documents: &[usize]) -> Body {
        self.lowest(&self.common(&self.above(ontology, body), documents))
    }

    /// The [`lgg`](crate::logic::lgg) of two bodies, in time linear in their generalized facts.
    /// `None` unless each of their literals is an indexed fact.
    pub(crate) fn lgg_of_bodies(&self, a: &Body, b: &Body) -> Option<Body> {
        let above = |body: &Body| {
            let body = Some(body).filter(|own| !own.is_relational())?;
            let facts =
                body.literals().iter().map(|own| self.id(own.facts().exactly_one().ok()?));
            Some(self.closure(&facts.collect::<Option<Vec<_>>>()?))
        };
        let (mut common, above_b) = (above(a)?, above(b)?);
        common.retain(|fact| above_b.binary_search_by(|other| fact.cmp(other)).is_ok());
        Some(self.lowest(&common))
    }

    /// The facts that hold of at least `support` documents, two or more, but not of all. Of those
    /// that hold of the same documents, only one that none of them lies below.
    pub fn features(&self, support: usize) -> Vec<Fact> {
        self.feature_ids(support).into_iter().map(|id| self.fact(id)).sorted_unstable().collect()
    }

    pub(crate) fn feature_ids(&self, support: usize) -> Vec<FactId> {
        let mut facts = self.columns.distinct(support.max(2));
        facts.retain(|&fact| self.allows(self.fact(fact).ty));
        facts
    }

    /// Whether a clause may name this type.
    pub(crate) fn allows(&self, ty: Type) -> bool {
        self.related.as_ref().is_none_or(|own| own.relations.language.allows(ty))
    }

    /// Whether a fact says nothing: it holds of every document, or lacks a type that it needs.
    pub(crate) fn is_vacuous(&self, fact: FactId) -> bool {
        self.column(fact).support == self.columns.documents || !self.allows(self.fact(fact).ty)
    }

    /// All documents.
    pub(crate) fn everything(&self) -> Cover {
        let mut cover = Cover::with_capacity(self.columns.documents);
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
        self.closure(&starts)
    }

    /// The facts that hold of a document, ordered as by `above`.
    pub(crate) fn holding(&self, document: usize) -> &[FactId] {
        &self.known(document).0
    }

    fn known(&self, document: usize) -> &Known {
        self.holding[document].get_or_init(|| {
            (self.closure(&self.classified[document as u32]), OnceLock::new()).into()
        })
    }

    /// The examples of each of these facts, which are in the order of their supports.
    pub(crate) fn matrix(&self, facts: &[FactId]) -> Matrix {
        let (mut matrix, mut largest) = (Matrix::new(self.columns.documents), FxHashMap::default());
        for (number, &fact) in facts.iter().enumerate() {
            let own = self.column(fact);
            let subset = largest
                .get(&std::ptr::from_ref(own))
                .map(|&below: &usize| (below, &self.column(facts[below]).cover));
            matrix.push(&own.cover, subset);
            // The nearest wider columns, also past facts that share this one.
            let mut open = SmallVec::<FactId, 16>::from_iter(self.parents(fact).iter().copied());
            for _ in 0..NEAREST {
                let Some(above) = open.pop() else { break };
                match self.column(above) {
                    wider if wider.support > own.support => {
                        _ = largest.insert(std::ptr::from_ref(wider), number)
                    }
                    _ => open.extend(self.parents(above)),
                }
            }
        }
        matrix
    }

    /// The documents of which all facts of an upward-closed list hold.
    pub(crate) fn cover_of(&self, facts: &[FactId]) -> Cover {
        let mut cover = self.everything();
        self.lowest_of(facts).for_each(|fact| cover.intersect_with(&self.column(fact).cover));
        cover
    }

    /// Those of `facts`, ordered as by `above`, that hold of all these documents.
    pub(crate) fn common(&self, facts: &[FactId], documents: &[usize]) -> Vec<FactId> {
        let mut common = facts.to_vec();
        for &document in documents {
            // A merge of two descending lists, without a branch to mispredict.
            let (holding, mut own, mut theirs, mut kept) = (self.holding(document), 0, 0, 0);
            while own < common.len() && theirs < holding.len() {
                let (a, b) = (common[own], holding[theirs]);
                common[kept] = a;
                kept += usize::from(a == b);
                (own, theirs) = (own + usize::from(a >= b), theirs + usize::from(b >= a));
            }
            common.truncate(kept);
        }
        common
    }

    fn closure(&self, starts: &[FactId]) -> Vec<FactId> {
        let (mut seen, mut facts) = (self.no_facts(), Vec::with_capacity(128));
        facts.extend(starts.iter().filter(|&&fact| !seen.put(fact as usize)));
        let mut next = 0;
        while let Some(&fact) = facts.get(next) {
            facts.extend(self.parents(fact).iter().filter(|&&parent| !seen.put(parent as usize)));
            next += 1;
        }
        // Reading them off the set is faster than sorting, unless the set is nearly empty.
        if 16 * facts.len() > seen.as_slice().len() {
            facts.clear();
            for_both(&seen, &seen, |fact| facts.push(fact as FactId));
        } else {
            facts.sort_unstable();
        }
        facts.reverse();
        facts
    }

    /// [`Body::of`] a document, in time linear in its generalized facts.
    pub(crate) fn body_of(&self, document: usize) -> &Body {
        let (holding, body) = self.known(document);
        body.get_or_init(|| self.lowest(holding))
    }

    /// The conjunction of the lowest facts of an upward-closed list, ordered as by `above`.
    pub(crate) fn lowest(&self, closed: &[FactId]) -> Body {
        Body::from_reduced(self.lowest_of(closed).map(|fact| self.fact(fact).into()))
    }

    fn lowest_of(&self, closed: &[FactId]) -> impl Iterator<Item = FactId> {
        let mut implied = self.no_facts();
        closed.iter().copied().filter(move |&fact| {
            (self.parents(fact).iter()).for_each(|&parent| implied.insert(parent as usize));
            !implied.contains(fact as usize)
        })
    }

    /// An empty set with room for every fact.
    pub(crate) fn no_facts(&self) -> Cover {
        Cover::with_capacity(self.facts.len())
    }

    pub(crate) fn id(&self, fact: Fact) -> Option<FactId> {
        self.met.get_index_of(&fact).map(|place| self.ids[place])
    }

    pub(crate) fn fact(&self, id: FactId) -> Fact {
        self.facts[id as usize]
    }

    pub(crate) fn parents(&self, id: FactId) -> &[FactId] {
        &self.parents[id]
    }

    pub(crate) fn column(&self, id: FactId) -> &Column {
        self.columns.of(id)
    }
}
