//! A candidate clause, and how it came about.

use crate::coverage::Cover;
use crate::logic::Body;
use crate::model::Head;

/// One step on the way to a clause.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// The operator's name, or where a branch of the way starts: `example`, `start`, `template`
    /// or `stepwise regression`.
    pub operator: &'static str,
    /// The positions of the examples that it took in.
    pub examples: Vec<usize>,
    /// The body after the step.
    pub body: Body,
}

impl Step {
    /// A step that took in no examples.
    pub(crate) fn new(operator: &'static str, body: Body) -> Self {
        Self { operator, examples: Vec::new(), body }
    }
}

/// A clause without a weight.
#[derive(Debug)]
pub(super) struct Hypothesis {
    pub head: Head,
    pub body: Body,
    pub cover: Cover,
    pub length: f64,
    /// The `or`s of the categories that it invents itself.
    pub alternatives: usize,
    /// Whether it is true when read alone, without the other clauses.
    pub is_true_alone: bool,
    pub steps: Vec<Step>,
}
