//! Which examples are kept, and drawn for generalization.

use std::sync::Arc;

use crate::dataset::{Dataset, DocumentId};
use crate::knowledge::{Expertise, Knowledge};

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
    /// Whether the user's priors may be other than uniform.
    pub(super) fn inform(&self, dataset: &Dataset, user: &str) -> bool {
        match self {
            Self::Knowledge(_) => dataset.queries.has(user),
            Self::Uniform => false,
            Self::Custom(_) => true,
        }
    }

    pub(super) fn with<T>(&self, dataset: &Dataset, work: impl FnOnce(&dyn Prior) -> T) -> T {
        match self {
            Self::Knowledge(knowledge) => knowledge.measure(dataset, |prior| work(prior)),
            Self::Uniform => work(&Uniform),
            Self::Custom(prior) => work(&**prior),
        }
    }
}

struct Uniform;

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
