//! The dataset's own documents as a search engine.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::terms::{names, terms};
use super::{Engine, Hit, Query};
use crate::coverage::Cover;
use crate::dataset::{Dataset, Document};
use crate::formats::Text;
use crate::taxonomy::{Category, Concept};

/// The most hits for one query.
const HITS: usize = 200;

/// Finds documents by the words of their titles, and of the names of their categories.
pub struct Collection<'a> {
    dataset: &'a Dataset,
    titles: FxHashMap<String, Vec<usize>>,
    categories: FxHashMap<String, Vec<Category>>,
}

impl<'a> Collection<'a> {
    /// Indexes the dataset. A document without a title goes by its name.
    pub fn new(dataset: &'a Dataset) -> Self {
        let (mut titles, mut categories) =
            (FxHashMap::<_, Vec<_>>::default(), FxHashMap::<_, Vec<_>>::default());
        for Document { id, name, title, .. } in dataset.documents() {
            terms(if title.is_empty() { name } else { title })
                .for_each(|term| titles.entry(term).or_default().push(id.index()));
        }
        let taxonomy = &dataset.ontology().categories;
        for category in taxonomy.concepts() {
            names(taxonomy, category)
                .flat_map(terms)
                .for_each(|term| categories.entry(term).or_default().push(category));
        }
        Self { dataset, titles, categories }
    }

    /// The dataset.
    pub fn dataset(&self) -> &'a Dataset {
        self.dataset
    }

    /// The documents that have every word of a text.
    pub fn matching(&self, text: &str) -> impl Iterator<Item = Document<'a>> + use<'a> {
        let each = terms(text).map(|term| self.having(&term)).collect_vec();
        self.dataset
            .documents()
            .filter(move |d| !each.is_empty() && each.iter().all(|own| own[d.id.index()]))
    }

    /// The categories with a word of the text in their names.
    pub(super) fn named(&self, text: &str) -> Vec<Category> {
        terms(text).filter_map(|term| self.categories.get(&term)).flatten().copied().collect()
    }

    fn having(&self, term: &str) -> Cover {
        let taxonomy = &self.dataset.ontology().categories;
        let mut below = Cover::with_capacity(taxonomy.concepts().len());
        below.extend(
            self.categories.get(term).into_iter().flatten().map(|category| category.index()),
        );
        for category in taxonomy.concepts() {
            below.extend(
                taxonomy
                    .parents(category)
                    .iter()
                    .any(|parent| below[parent.index()])
                    .then_some(category.index()),
            );
        }
        let mut having = Cover::with_capacity(self.dataset.documents().len());
        having.extend(self.titles.get(term).into_iter().flatten().copied());
        having.extend(
            self.dataset
                .documents()
                .positions(|d| d.facts.iter().any(|f| below[f.category.index()])),
        );
        having
    }
}

impl Engine for Collection<'_> {
    fn name(&self) -> String {
        "local".into()
    }

    /// A hit has all of the user's words. Those with more of the added words come first.
    fn search(&self, query: &Query) -> Result<Vec<Hit>, String> {
        let added = query
            .added
            .iter()
            .flat_map(|own| terms(own))
            .map(|term| self.having(&term))
            .collect_vec();
        let rank = |document: &Document| {
            (added.iter().filter(|own| !own[document.id.index()]).count(), document.id)
        };
        let hits = self.matching(&query.words).k_smallest_by_key(HITS, rank);
        Ok(hits
            .map(|d| Text { name: d.name.into(), title: d.title.into(), body: d.title.into() })
            .collect())
    }
}
