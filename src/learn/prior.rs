//! Which examples are drawn for generalization.

use crate::dataset::{Dataset, DocumentId};

/// A belief about which of a user's labelled documents make good starting points for clauses.
pub trait Prior: Send + Sync {
    /// One positive, finite number for each document. Only their ratios matter.
    fn weigh(&self, dataset: &Dataset, user: &str, documents: &[DocumentId]) -> Vec<f64>;
}

/// Every example is as good as any other.
#[derive(Clone, Copy, Debug)]
pub struct Uniform;

impl Prior for Uniform {
    fn weigh(&self, _: &Dataset, _: &str, documents: &[DocumentId]) -> Vec<f64> {
        vec![1.0; documents.len()]
    }
}
