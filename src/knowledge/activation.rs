//! Which synsets a user's queries touch: equation 1 and Q(s).

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Activation, Metric, Network, SynsetId, Topic, lexicon::Lemmas};
use crate::dataset::{QueryLog, WordId};

/// The paper's KM: a query log, read in the words of a network.
#[derive(Debug)]
pub struct KnowledgeModel<'a> {
    network: &'a Network,
    log: &'a QueryLog,
    /// Of each word of the log.
    lemmas: Vec<Lemmas>,
}

impl<'a> KnowledgeModel<'a> {
    /// Lemmatizes each distinct word of the log.
    pub fn new(network: &'a Network, log: &'a QueryLog) -> Self {
        let lemmas = log.vocabulary().into_par_iter().map(|word| network.lexicon.lemmas(word));
        Self { network, log, lemmas: lemmas.collect() }
    }

    /// What all of the user's queries activate, in every part of speech.
    pub fn activation(&self, user: &str) -> Activation {
        let mut synsets = FixedBitSet::with_capacity(self.network.synsets().len());
        for query in self.log.history(user) {
            self.scan(query, |synset| synsets.insert(synset as usize));
        }
        Activation(synsets)
    }

    /// Each user's k_N on each topic.
    pub fn scores(&self, metric: &Metric, users: &[&str], topics: &[Topic]) -> Vec<Vec<f64>> {
        let of = |user: &&str| {
            let activation = self.activation(user);
            topics.iter().map(|topic| metric.knowledge(&topic.activated(&activation))).collect()
        };
        users.par_iter().map(of).collect()
    }

    /// The user's distinct queries that touch any of `synsets`. For one synset, Q(s) counts them.
    pub fn queries_on(&self, user: &str, synsets: &[SynsetId]) -> Vec<String> {
        let synsets = FxHashSet::from_iter(synsets);
        let touching = self.log.history(user).unique().filter(|query| {
            let mut touches = false;
            self.scan(query, |synset| touches |= synsets.contains(&synset));
            touches
        });
        touching.map(|query| self.log.text(query)).collect()
    }

    fn scan(&self, query: &[WordId], mut found: impl FnMut(SynsetId)) {
        let lemmas = |&word: &WordId| &self.lemmas[word as usize];
        self.network.lexicon.scan(query, lemmas, &mut |synset, _| found(synset));
    }
}
