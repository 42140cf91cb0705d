//! Finds concepts in a text by their labels and keywords.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::terms::{names, terms};
use crate::taxonomy::{Concept, Taxonomy};

/// The words of a name count together only within so many terms.
const WINDOW: usize = 8;
/// The score of a name that is found whole and has one meaning.
const WHOLE: f64 = 0.9;

pub(super) struct Keywords<C> {
    /// Each distinct name's number of terms and its concepts.
    names: Vec<(usize, Vec<C>)>,
    /// The names that have a term, with its share in each. Rare terms have the larger shares.
    postings: FxHashMap<String, Vec<(usize, f64)>>,
}

impl<C: Concept> Keywords<C> {
    pub fn new(taxonomy: &Taxonomy<C>) -> Self {
        let mut bearers = indexmap::IndexMap::<Vec<String>, Vec<C>>::new();
        for concept in taxonomy.concepts().skip(1) {
            for name in names(taxonomy, concept)
                .map(|name| terms(name).sorted().dedup().collect_vec())
                .unique()
            {
                bearers.entry(name).or_default().push(concept);
            }
        }
        let counts = bearers.keys().flatten().counts();
        let rarity = |term: &String| (1.0 + bearers.len() as f64 / counts[term] as f64).ln();
        let mut postings = FxHashMap::<_, Vec<_>>::default();
        for (number, name) in bearers.keys().enumerate() {
            let total: f64 = name.iter().map(rarity).sum();
            name.iter().for_each(|term| {
                postings.entry(term.clone()).or_default().push((number, rarity(term) / total))
            });
        }
        Self {
            names: bearers.iter().map(|(name, own)| (name.len(), own.clone())).collect(),
            postings,
        }
    }

    /// From 0 to 1, for each concept of whose names something occurs.
    pub fn scores(&self, text: &[String]) -> FxHashMap<C, f64> {
        let mut found = FxHashMap::<usize, Vec<(usize, f64)>>::default();
        for (position, term) in text.iter().enumerate() {
            for &(name, share) in self.postings.get(term).into_iter().flatten() {
                found.entry(name).or_default().push((position, share));
            }
        }
        let mut scores = FxHashMap::<C, f64>::default();
        for (name, places) in found {
            let (length, concepts) = &self.names[name];
            let shares = (0..places.len()).map(|first| {
                let near = places[first..]
                    .iter()
                    .take_while(|(at, _)| *at < places[first].0 + WINDOW.max(2 * length));
                near.unique_by(|&&(at, _)| &text[at]).map(|(_, share)| share).sum::<f64>()
            });
            let share = shares.fold(0.0, f64::max);
            // In a long text, a word that occurs once says little.
            let emphasis = (100.0 * places.len() as f64 / text.len() as f64).powf(0.3).min(1.0);
            let score = WHOLE * share.powi(2) * emphasis / (concepts.len() as f64).sqrt();
            for &concept in concepts {
                let best = scores.entry(concept).or_default();
                *best = best.max(score);
            }
        }
        scores
    }
}
