//! Which examples are kept, drawn for generalization and trusted.

use std::sync::Arc;

use statrs::statistics::Statistics;

use crate::dataset::{Dataset, DocumentId};
use crate::knowledge::{Expertise, Knowledge};
use crate::select::Prediction;

/// A belief about which of a user's labelled documents make good examples.
pub trait Prior: Send + Sync {
    /// One positive, finite number for each document. Only their ratios matter.
    fn weigh(&self, dataset: &Dataset, user: &str, documents: &[DocumentId]) -> Vec<f64>;
}

/// Where a learner's priors come from.
#[derive(Clone)]
pub enum Priors {
    /// The user's knowledge of the document, by the dataset's query log. Users without queries
    /// get exactly the result of [`Priors::Uniform`].
    Knowledge(Knowledge),
    /// Every example is as good as any other.
    Uniform,
    /// Your own.
    Custom(Arc<dyn Prior>),
}

impl Default for Priors {
    fn default() -> Self {
        Self::Knowledge(Knowledge::default())
    }
}

impl Priors {
    pub(super) fn with<T>(&self, dataset: &Dataset, work: impl FnOnce(&dyn Prior) -> T) -> T {
        match self {
            Self::Knowledge(knowledge) => knowledge.measure(dataset, |prior| work(prior)),
            Self::Uniform => work(&Uniform),
            Self::Custom(prior) => work(&**prior),
        }
    }
}

pub(super) struct Uniform;

impl Prior for Uniform {
    fn weigh(&self, _: &Dataset, _: &str, documents: &[DocumentId]) -> Vec<f64> {
        vec![1.0; documents.len()]
    }
}

impl Prior for Expertise<'_> {
    fn weigh(&self, _: &Dataset, user: &str, documents: &[DocumentId]) -> Vec<f64> {
        self.priors(user, documents)
    }
}

/// What a label of this prior weighs if the prior is trusted: from 0 to 2, so that no single prior
/// decides much.
pub(super) fn trust(prior: f64) -> f64 {
    2.0 * prior / (1.0 + prior)
}

/// Whether held-out labels agree with the model more often as their prior rises, by three standard
/// errors. Their log-loss could not tell: it counts the wrong labels too.
pub(super) fn predicts_noise(held_out: &[Prediction]) -> bool {
    let each = held_out.iter().map(|own| (trust(own.prior), own.liked == (own.log_odds > 0.0)));
    let (trusts, agreements): (Vec<_>, Vec<_>) =
        each.map(|(t, agrees)| (t, f64::from(agrees))).unzip();
    let correlation = (&trusts).covariance(&agreements) / (trusts.std_dev() * agreements.std_dev());
    correlation * (held_out.len() as f64).sqrt() > 3.0
}
