//! One user's model, and how it judges a document.

use super::{Clause, Head};
use crate::coverage::{Cover, Index};
use crate::dataset::{Dataset, DocumentId};
use crate::logic::{Fact, Ontology, covers};

/// The paper's M_u: the clauses of both heads, and a bias.
#[derive(Clone, Debug, PartialEq)]
pub struct UserModel {
    /// The log-odds of a document that no clause covers.
    pub bias: f64,
    /// M+ and M-.
    pub clauses: Vec<Clause>,
}

/// What a model says of one document.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Judgement {
    /// The bias plus the weights of the clauses that cover it.
    pub log_odds: f64,
    /// How many clauses of M+ cover it.
    pub pinterest: usize,
    /// How many clauses of M- cover it.
    pub ninterest: usize,
}

/// How a [`Judgement`] becomes a yes or a no.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Policy {
    /// The score is at or above this threshold.
    Score(f64),
    /// M+ covers the document.
    Strong,
    /// M- does not cover the document.
    Weak,
}

impl Default for Policy {
    fn default() -> Self {
        Self::Score(0.5)
    }
}

impl Default for UserModel {
    fn default() -> Self {
        Self::new(Vec::new())
    }
}

impl UserModel {
    /// The bias of a model that states none.
    pub const DEFAULT_BIAS: f64 = -1.0;

    /// A model with the default bias.
    pub fn new(clauses: Vec<Clause>) -> Self {
        let bias = Self::DEFAULT_BIAS;
        Self { bias, clauses }
    }

    /// The number of literals in all clauses.
    pub fn literals(&self) -> usize {
        self.clauses.iter().map(|clause| clause.body.len()).sum()
    }

    /// The clauses that cover a document of a dataset.
    pub fn covering(&self, dataset: &Dataset, document: DocumentId) -> Vec<&Clause> {
        self.clauses.iter().filter(|clause| dataset.covers(&clause.body, document)).collect()
    }

    /// Judges a document that these of the clauses cover.
    pub fn judge_by<'a>(&self, covering: impl IntoIterator<Item = &'a Clause>) -> Judgement {
        let mut judgement = self.prejudice();
        covering.into_iter().for_each(|clause| judgement.add(clause));
        judgement
    }

    /// Judges a document of a dataset.
    pub fn judge_in(&self, dataset: &Dataset, document: DocumentId) -> Judgement {
        self.judge_by(self.covering(dataset, document))
    }

    /// Judges a document that stands in no relation, by its classifications.
    pub fn judge(&self, ontology: &Ontology, document: &[Fact]) -> Judgement {
        self.judge_by(self.clauses.iter().filter(|own| covers(ontology, &own.body, document)))
    }

    /// Whether it needs no weights: any one clause makes the verdict `+`, and nothing else does.
    pub fn is_logical(&self) -> bool {
        let verdict = |clause| self.judge_by(clause).verdict(Policy::default());
        !verdict(None) && self.clauses.iter().all(|clause| verdict(Some(clause)))
    }

    /// Judges all indexed documents; the same as [`UserModel::judge_in`] on each, but faster.
    pub fn judge_all(&self, index: &Index) -> Vec<Judgement> {
        self.judge_covered(
            index.everything().len(),
            self.clauses.iter().map(|own| index.cover(&own.body)),
        )
    }

    /// Judges so many documents, given those that each clause covers.
    pub(crate) fn judge_covered(
        &self,
        documents: usize,
        covers: impl IntoIterator<Item = Cover>,
    ) -> Vec<Judgement> {
        let mut judgements = vec![self.prejudice(); documents];
        for (clause, cover) in self.clauses.iter().zip(covers) {
            cover.ones().for_each(|document| judgements[document].add(clause));
        }
        judgements
    }

    fn prejudice(&self) -> Judgement {
        Judgement { log_odds: self.bias, pinterest: 0, ninterest: 0 }
    }
}

impl Judgement {
    /// The probability that the user likes the document.
    pub fn score(&self) -> f64 {
        logistic(self.log_odds)
    }

    /// Whether the document counts as liked.
    pub fn verdict(&self, policy: Policy) -> bool {
        // Weights are decimals, and 0.3 - 0.1 - 0.2 must count as 0 in whatever order it is summed.
        const ROUNDING: f64 = 1e-12;
        match policy {
            Policy::Score(threshold) => logistic(self.log_odds + ROUNDING) >= threshold,
            Policy::Strong => self.pinterest > 0,
            Policy::Weak => self.ninterest == 0,
        }
    }

    fn add(&mut self, clause: &Clause) {
        self.log_odds += clause.weight;
        match clause.head {
            Head::Pinterest => self.pinterest += 1,
            Head::Ninterest => self.ninterest += 1,
        }
    }
}

pub(crate) fn logistic(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

pub(crate) fn logit(probability: f64) -> f64 {
    (probability / (1.0 - probability)).ln()
}
