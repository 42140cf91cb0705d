//! Finds users of similar and of opposite taste, in time linear in the users.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::dataset::{Dataset, Label};
use crate::taxonomy::Concept;

/// The concepts in a profile.
const PROFILE: usize = 48;
/// The users who are listed for liking a concept most, and for disliking it.
const LISTED: usize = 256;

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
        let concepts = Vec::from_iter(dataset.documents()).into_par_iter().map(|document| {
            let keys = document.facts.iter().flat_map(|fact| {
                let categories =
                    ontology.categories.ancestors(fact.category).map(|c| c.index() as Key);
                categories.chain(ontology.types.ancestors(fact.ty).map(|t| !(t.index() as Key)))
            });
            keys.sorted_unstable().dedup().collect()
        });
        let (concepts, mut shares): (Vec<Vec<Key>>, _) = (concepts.collect(), FxHashMap::default());
        concepts
            .iter()
            .flatten()
            .for_each(|&key| *shares.entry(key).or_default() += 1.0 / concepts.len() as f64);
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

    /// The cosines between the profile of these labels and those of the users, most similar first.
    /// In a large population only the most outspoken users are found, with smaller cosines.
    pub fn cosines(&self, labels: &[Label]) -> Vec<(usize, f64)> {
        let mut cosines = FxHashMap::<u32, f64>::default();
        for (key, own) in self.profile(labels) {
            for &(user, theirs) in self.lists.get(&key).into_iter().flatten() {
                *cosines.entry(user).or_default() += own * f64::from(theirs);
            }
        }
        let cosines = cosines.into_iter().map(|(user, cosine)| (user as usize, cosine));
        cosines.sorted_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0))).collect()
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
            (key, (sum - total * self.shares[&key]) / (count + 4.0).sqrt())
        });
        let profile = values
            .k_largest_by(PROFILE, |a, b| a.1.abs().total_cmp(&b.1.abs()).then(a.0.cmp(&b.0)));
        let profile = profile.collect_vec();
        let length = profile.iter().map(|(_, value)| value * value).sum::<f64>().sqrt();
        profile.into_iter().map(|(key, value)| (key, value / (length + 1e-9))).collect()
    }
}
