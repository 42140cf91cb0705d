//! A user in a few numbers: what they like, or what they look at.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::coverage::Cover;
use crate::dataset::{Dataset, Label};
use crate::taxonomy::{Concept, Taxonomy};

/// The concepts in a profile.
const PROFILE: usize = 48;
/// The documents on which the shares of concepts are estimated.
const PROBES: usize = 2_000;
/// Added to a concept's share, so that one rare document is not yet a habit.
const RARE: f64 = 0.02;

/// A category, or a type with its number inverted.
pub(super) type Key = u32;

/// A value for each of a user's most telling concepts. Its length is 1.
pub(super) type Profile = Vec<(Key, f64)>;

/// Makes profiles of labels.
#[derive(Debug)]
pub(super) struct Profiler {
    /// For each document, its concepts with all above them.
    concepts: Vec<Vec<Key>>,
    /// The share of all documents that each concept holds of, and of those that users label.
    in_documents: FxHashMap<Key, f64>,
    in_labels: FxHashMap<Key, f64>,
    /// The concepts that say something of a user by their absence.
    commonest: Vec<Key>,
}

impl Profiler {
    pub fn new(dataset: &Dataset, users: &[&[Label]]) -> Self {
        let ontology = dataset.ontology();
        let seen = || {
            [ontology.categories.concepts().len(), ontology.types.concepts().len()]
                .map(Cover::with_capacity)
        };
        let documents = Vec::from_iter(dataset.documents());
        let concepts = documents.par_iter().map_init(seen, |[in_categories, in_types], own| {
            let categories =
                closure(&ontology.categories, own.facts.iter().map(|f| f.category), in_categories);
            let types = closure(&ontology.types, own.facts.iter().map(|f| f.ty), in_types);
            categories.chain(types.map(|key| !key)).collect()
        });
        let concepts: Vec<Vec<Key>> = concepts.collect();
        let by_name = dataset.documents_by_name();
        let in_documents = shares(probes(&by_name, PROBES).map(|own| &concepts[own.id.index()]));
        let labels =
            probes(users, PROBES).flat_map(|own| probes(own, PROBES.div_ceil(users.len())));
        let in_labels = shares(labels.map(|label| &concepts[label.document.index()]));
        let commonest = largest(in_labels.iter().map(|(&key, &share)| (key, share)));
        let commonest = commonest.map(|(key, _)| key).collect();
        Self { concepts, in_documents, in_labels, commonest }
    }

    /// How much more a user likes each concept than they like documents overall.
    pub fn taste(&self, labels: &[Label]) -> Profile {
        let rate = like_rate(labels);
        let mut sums = FxHashMap::<Key, (f64, f64)>::default();
        let mut total = 0.0;
        for label in labels {
            let surprise = f64::from(label.liked) - rate;
            total += surprise;
            for &key in &self.concepts[label.document.index()] {
                let (sum, count) = sums.entry(key).or_default();
                (*sum, *count) = (*sum + surprise, *count + 1.0);
            }
        }
        // For a user with one class, the last term compares their documents with all documents.
        profile(sums.into_iter().map(|(key, (sum, count))| {
            let usual = self.in_documents.get(&key).unwrap_or(&0.0);
            (key, (sum - total * usual) / (count + 4.0).sqrt())
        }))
    }

    /// How much more often a user labels each concept than others do, whether they like it or not.
    pub fn habits(&self, labels: &[Label]) -> Profile {
        let mut own = shares(labels.iter().map(|label| &self.concepts[label.document.index()]));
        for &key in &self.commonest {
            own.entry(key).or_default();
        }
        profile(own.into_iter().map(|(key, share)| {
            let usual = self.in_labels.get(&key).unwrap_or(&0.0);
            (key, (share - usual) / (usual + RARE).sqrt())
        }))
    }
}

/// The share of likes, with one label of either class added.
pub(super) fn like_rate(labels: &[Label]) -> f64 {
    (labels.iter().filter(|label| label.liked).count() as f64 + 1.0) / (labels.len() as f64 + 2.0)
}

/// At most `count` items, evenly spaced.
fn probes<T>(items: &[T], count: usize) -> impl Iterator<Item = &T> + Clone {
    items.iter().step_by(items.len().div_ceil(count).max(1))
}

/// The share of the documents that has each concept.
fn shares<'a>(documents: impl Iterator<Item = &'a Vec<Key>> + Clone) -> FxHashMap<Key, f64> {
    let (share, mut shares) = (1.0 / documents.clone().count() as f64, FxHashMap::default());
    documents.flatten().for_each(|&key| *shares.entry(key).or_default() += share);
    shares
}

fn largest(values: impl Iterator<Item = (Key, f64)>) -> impl Iterator<Item = (Key, f64)> {
    values.k_largest_by(PROFILE, |a, b| a.1.abs().total_cmp(&b.1.abs()).then(a.0.cmp(&b.0)))
}

fn profile(values: impl Iterator<Item = (Key, f64)>) -> Profile {
    let profile = largest(values).collect_vec();
    let length = profile.iter().map(|(_, value)| value * value).sum::<f64>().sqrt();
    profile.into_iter().map(|(key, value)| (key, value / (length + 1e-9))).collect()
}

/// The concepts at or above any of `lowest`, without the top. `seen` is empty before and after.
fn closure<C: Concept>(
    taxonomy: &Taxonomy<C>,
    lowest: impl Iterator<Item = C>,
    seen: &mut Cover,
) -> impl Iterator<Item = Key> {
    let mut is_new = |concept: &C| *concept != C::TOP && !seen.put(concept.index());
    let mut found = SmallVec::<C, 128>::from_iter(lowest.filter(&mut is_new));
    let mut next = 0;
    while let Some(&concept) = found.get(next) {
        taxonomy
            .parents(concept)
            .iter()
            .copied()
            .filter(&mut is_new)
            .for_each(|above| found.push(above));
        next += 1;
    }
    found.iter().for_each(|concept| seen.remove(concept.index()));
    found.into_iter().map(|concept| concept.index() as Key)
}
