//! What a search may do, and how hard it tries.

use std::sync::Arc;

use super::{intra_construction::IntraConstruction, lgg::Lgg};
use super::{operator::Operator, refinement::Refinement, truncation::Truncation};
use crate::logic::Class;

/// The operators of a search, and its limits.
#[derive(Clone)]
pub struct Strategy {
    /// Applied to each drawn example in this order, and to pairs of clauses.
    pub operators: Vec<Arc<dyn Operator>>,
    /// The most clauses in a model, of both heads together.
    pub max_clauses: usize,
    /// The most literals in a model.
    pub size: Option<usize>,
    /// The most literals in a clause.
    pub max_literals: usize,
    /// The fewest examples of its head's class that a clause may cover.
    pub min_support: usize,
    /// The least share that those may have of all that it covers.
    pub min_precision: f64,
    /// Invented categories that cost no more than given ones, and are tried in every clause.
    pub offered: Vec<Class>,
    /// Categories that must not be invented.
    pub rejected: Vec<Class>,
    /// How many examples a round generalizes for each head.
    pub draws: usize,
}

impl Strategy {
    /// Whether a model of so many clauses and literals is within the limits.
    pub fn has_room(&self, clauses: usize, literals: usize) -> bool {
        clauses <= self.max_clauses && self.size.is_none_or(|size| literals <= size)
    }
}

impl Default for Strategy {
    fn default() -> Self {
        Self {
            operators: vec![
                Arc::new(Lgg),
                Arc::new(Truncation),
                Arc::new(Refinement),
                Arc::new(IntraConstruction),
            ],
            max_clauses: usize::MAX,
            size: None,
            max_literals: usize::MAX,
            min_support: 0,
            min_precision: 0.0,
            offered: Vec::new(),
            rejected: Vec::new(),
            draws: 8,
        }
    }
}
