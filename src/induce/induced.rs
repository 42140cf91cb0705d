//! What a search hands back.

use std::sync::Arc;

use itertools::Itertools;

use super::Round;
use super::theory::Hypothesis;
use crate::logic::Body;
use crate::model::{Clause, UserModel};

/// One step on the way from examples to a clause.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// The operator's name, or `example` where a branch of the way starts.
    pub operator: &'static str,
    /// The positions of the examples that it took in.
    pub examples: Vec<usize>,
    /// The body after the step.
    pub body: Body,
}

/// Why a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// It found nothing more that lowers the cost.
    Converged,
    /// The model has as many clauses as allowed.
    ClauseLimit,
    /// The deadline passed.
    TimeLimit,
}

/// The result of a search.
#[derive(Clone, Debug)]
pub struct Induced {
    /// M+ before M-, and stronger clauses first. All are of aspect 1.
    pub model: UserModel,
    /// For each clause, the steps that led to it.
    pub traces: Vec<Vec<Step>>,
    /// Why the search ended.
    pub stop: Stop,
}

impl Step {
    /// A step that took in the examples drawn since the last one.
    pub(super) fn new(operator: &'static str, round: &mut Round, body: Body) -> Self {
        let examples = std::mem::take(&mut round.drawn);
        Self { operator, examples, body }
    }
}

impl Induced {
    pub(super) fn new(stop: Stop, bias: f64, clauses: Vec<(Arc<Hypothesis>, f64)>) -> Self {
        let rank = |(clause, weight): &(Arc<Hypothesis>, f64)| {
            (clause.head, std::cmp::Reverse((weight.abs().to_bits(), clause.cover.count_ones(..))))
        };
        let (clauses, traces) = clauses
            .into_iter()
            .sorted_by_cached_key(rank)
            .map(|(found, weight)| {
                let clause = Clause::new(found.head, found.body.clone());
                (Clause { weight, ..clause }, found.steps.clone())
            })
            .unzip();
        let model = UserModel { bias, clauses };
        Self { model, traces, stop }
    }
}
