//! What a search hands back.

use std::{cmp::Reverse, sync::Arc};

use itertools::Itertools;

use super::hypothesis::{Hypothesis, Step};
use super::task::Task;
use crate::coverage::count;
use crate::model::{Clause, UserModel};

/// Why a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// It found nothing more that lowers the cost.
    Converged,
    /// The model has no room for more clauses, or more literals.
    SizeLimit,
    /// The deadline passed.
    TimeLimit,
}

/// The result of a search.
#[derive(Clone, Debug)]
pub struct Induced {
    /// M+ before M-; in each the pinned clauses first, then the stronger ones.
    pub model: UserModel,
    /// For each clause, the steps that led to it. A pinned one has none.
    pub traces: Vec<Vec<Step>>,
    /// Why the search ended.
    pub stop: Stop,
}

impl Induced {
    /// `is_cut` says that the limits kept clauses out.
    pub(super) fn new(
        task: &Task,
        bias: f64,
        mut found: Vec<(Arc<Hypothesis>, f64)>,
        is_cut: bool,
    ) -> Self {
        found.sort_by_cached_key(|(own, weight)| {
            Reverse((weight.abs().to_bits(), count(&own.cover)))
        });
        let found = found.into_iter().map(|(own, weight)| {
            // The lgg bounds a number by the examples' own values.
            let related = task.sample.index().related().filter(|_| own.body.is_relational());
            let rounded = related.map(|related| related.rounded(task.sample.ontology, &own.body));
            let (body, mut steps) =
                (rounded.unwrap_or_else(|| own.body.clone()), own.steps.clone());
            steps.extend((body != own.body).then(|| Step::new("rounding", body.clone())));
            (Clause { weight, ..Clause::new(own.head, body) }, steps)
        });
        let pinned = task.pinned.iter().map(|(clause, _)| (clause.clone(), Vec::new()));
        let (clauses, traces) = pinned.chain(found).sorted_by_key(|(own, _)| own.head).unzip();
        let stop = match is_cut {
            _ if task.deadline.has_passed() => Stop::TimeLimit,
            true => Stop::SizeLimit,
            false => Stop::Converged,
        };
        Self { model: UserModel { bias, clauses }, traces, stop }
    }
}
