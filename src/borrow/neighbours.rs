//! Finds users of similar and of opposite taste, in time linear in the users.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::coverage::Cover;
use crate::dataset::{Dataset, Label};
use crate::taxonomy::{Concept, Taxonomy};

/// The concepts in a profile.
const PROFILE: usize = 48;
/// The users who are listed for liking a concept most, and for disliking it.
const LISTED: usize = 256;

/// The documents on which the shares of concepts are estimated.
const PROBES: usize = 2_000;

/// A category, or a type with its number inverted.
type Key = u32;

/// How much more a user likes each concept than they like documents overall. Its length is 1.
type Profile = Vec<(Key, f64)>;

/// An inverted index over profiles.
#[derive(Debug)]
pub(super) struct Neighbours {
    /// For each document, its concepts with all above them.
    concepts: Vec<Vec<Key>>,
    /// The share of all documents that each concept holds of.
    shares: FxHashMap<Key, f64>,
    lists: FxHashMap<Key, Vec<(u32, f32)>>,
}

impl Neighbours {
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
        let (concepts, mut shares): (Vec<Vec<Key>>, _) = (concepts.collect(), FxHashMap::default());
        let probes = concepts.iter().step_by(concepts.len().div_ceil(PROBES).max(1));
        let share = 1.0 / probes.len() as f64;
        probes.flatten().for_each(|&key| *shares.entry(key).or_default() += share);
        let mut index = Self { concepts, shares, lists: FxHashMap::default() };

        let profiles: Vec<Profile> = users.par_iter().map(|labels| index.profile(labels)).collect();
        for (user, profile) in (0..).zip(profiles) {
            profile.into_iter().for_each(|(key, value)| {
                index.lists.entry(key).or_default().push((user, value as f32))
            });
        }
        for list in index.lists.values_mut().filter(|list| list.len() > 2 * LISTED) {
            list.sort_by(|a, b| a.1.total_cmp(&b.1));
            list.drain(LISTED..list.len() - LISTED);
        }
        index
    }

    /// The cosines between the profile of these labels and those of the users, in no order.
    /// In a large population only the most outspoken users are found, with smaller cosines.
    pub fn cosines(&self, labels: &[Label]) -> Vec<(usize, f64)> {
        let mut cosines = FxHashMap::<u32, f64>::default();
        for (key, own) in self.profile(labels) {
            for &(user, theirs) in self.lists.get(&key).into_iter().flatten() {
                *cosines.entry(user).or_default() += own * f64::from(theirs);
            }
        }
        cosines.into_iter().map(|(user, cosine)| (user as usize, cosine)).collect()
    }

    fn profile(&self, labels: &[Label]) -> Profile {
        let rate = super::population::like_rate(labels);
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
        let values = sums.into_iter().map(|(key, (sum, count))| {
            (key, (sum - total * self.shares.get(&key).unwrap_or(&0.0)) / (count + 4.0).sqrt())
        });
        let profile = values
            .k_largest_by(PROFILE, |a, b| a.1.abs().total_cmp(&b.1.abs()).then(a.0.cmp(&b.0)));
        let profile = profile.collect_vec();
        let length = profile.iter().map(|(_, value)| value * value).sum::<f64>().sqrt();
        profile.into_iter().map(|(key, value)| (key, value / (length + 1e-9))).collect()
    }
}

/// The concepts at or above any of `lowest`, without the top. `seen` is empty before and after.
fn closure<C: Concept>(
    taxonomy: &Taxonomy<C>,
    lowest: impl Iterator<Item = C>,
    seen: &mut Cover,
) -> impl Iterator<Item = Key> {
    let mut is_new = |concept: &C| *concept != C::TOP && !seen.put(concept.index());
    let mut found = SmallVec::<[C; 128]>::from_iter(lowest.filter(&mut is_new));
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
