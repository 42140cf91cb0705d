//! From activated synsets to a score: equations 4 to 6.

use super::{Network, Senses, SynsetId, Topic};
use crate::taxonomy::Unknown;

/// The bars of a [histogram](Metric::histogram).
pub const BINS: usize = 10;

/// The constants of k_N. The defaults are the paper's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Metric {
    /// From 0 to 1. The higher, the more activated synsets it takes to count fully.
    pub c1: f64,
    /// From 0 to 1. What each step from the topic leaves of a synset's weight.
    pub c2: f64,
    /// N, the most steps.
    pub steps: u8,
    /// Above this a user is knowledgeable.
    pub threshold: f64,
    /// The senses that a topic takes.
    pub senses: Senses,
}

impl Default for Metric {
    fn default() -> Self {
        Self { c1: 0.5, c2: 0.5, steps: 5, threshold: 0.85, senses: Senses::default() }
    }
}

impl Metric {
    /// The topic that a synset's id, a word or a phrase names.
    pub fn topic(&self, network: &Network, name: &str) -> Result<Topic, Unknown> {
        let by_id = (0..).zip(network.synsets()).find(|(_, synset)| synset.id == name);
        let senses = by_id.map_or_else(|| network.lexicon.senses(name), |(id, _)| vec![id]);
        if senses.is_empty() {
            let known = network.synsets().iter().flat_map(|synset| &synset.words);
            return Err(Unknown::among("topic", name, known.map(String::as_str)));
        }
        Ok(self.around(network, senses))
    }

    pub(super) fn around(&self, network: &Network, senses: Vec<SynsetId>) -> Topic {
        Topic::around(network, self.senses.select(network, senses), self.steps.into())
    }

    /// What A_n, the activated synsets within n steps, adds to the score: d(n) a_n.
    pub fn term(&self, n: usize, activated: usize) -> f64 {
        self.c2.powi(n as i32) * (1.0 - self.c1.powi(activated as i32))
    }

    /// k_N from A_0 to A_N.
    pub fn knowledge(&self, activated: &[usize]) -> f64 {
        activated.iter().enumerate().map(|(n, &count)| self.term(n, count)).sum()
    }

    /// Whether a score is above the threshold.
    pub fn is_knowledgeable(&self, knowledge: f64) -> bool {
        knowledge > self.threshold
    }

    /// The score on several topics at once: the mean, but only for a user knowledgeable on each.
    pub fn combine(&self, scores: &[f64]) -> Option<f64> {
        let knows_all = !scores.is_empty() && scores.iter().all(|&k| self.is_knowledgeable(k));
        knows_all.then(|| scores.iter().sum::<f64>() / scores.len() as f64)
    }

    /// The least whole number that no score exceeds.
    pub fn ceiling(&self) -> f64 {
        (0..=self.steps).map(|n| self.c2.powi(n.into())).sum::<f64>().ceil()
    }

    /// How many scores fall in each tenth of the range from 0 to the [ceiling](Self::ceiling).
    pub fn histogram(&self, scores: impl IntoIterator<Item = f64>) -> [usize; BINS] {
        let (mut bins, ceiling) = ([0; BINS], self.ceiling());
        for score in scores {
            bins[((score * BINS as f64 / ceiling) as usize).min(BINS - 1)] += 1;
        }
        bins
    }
}
