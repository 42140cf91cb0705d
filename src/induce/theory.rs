//! A set of clauses with its fit: the state that a search moves through.

use std::sync::Arc;

use itertools::Itertools;

use super::{
    Example, Fit, Objective, Stake, Standing, Step, Term, cells::Partition, round::Stakes,
};
use crate::coverage::{Cover, jaccard};
use crate::logic::Body;
use crate::model::{Clause, Head};

/// A clause without a weight, and how it came about.
#[derive(Debug)]
pub(super) struct Hypothesis {
    pub head: Head,
    pub body: Body,
    pub cover: Cover,
    pub length: f64,
    /// The `or`s of the categories that it invents itself.
    pub alternatives: usize,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug)]
pub(super) struct Theory {
    pub clauses: Vec<Arc<Hypothesis>>,
    pub fit: Fit,
    partition: Arc<Partition>,
}

/// What theories are fitted to.
#[derive(Clone, Copy)]
pub(super) struct Task<'a> {
    pub examples: &'a [Example<'a>],
    pub objective: &'a dyn Objective,
    pub pinned: &'a [(Clause, Cover)],
    pub max_clauses: usize,
}

impl Task<'_> {
    /// Whether a clause would nearly cancel a pinned one, or repeat it.
    pub fn is_pinned(&self, head: Head, cover: &Cover) -> bool {
        self.pinned.iter().any(|(pin, pinned)| match pin.head == head {
            true => cover == pinned,
            false => jaccard(cover, pinned) > 0.8,
        })
    }
}

impl Theory {
    /// No clauses, and not yet fitted.
    pub fn empty(examples: &[Example]) -> Self {
        Self {
            clauses: Vec::new(),
            fit: Fit::default(),
            partition: Arc::new(Partition::new(examples, &[], std::iter::empty())),
        }
    }

    /// The theory without the clauses at `dropped` and with `added`, fitted.
    pub fn edit(&self, task: Task, dropped: &[usize], added: Option<&Arc<Hypothesis>>) -> Self {
        let weighted = self.clauses.iter().zip(self.fit.weights.iter().copied());
        let kept = (weighted.enumerate()).filter_map(|(i, c)| (!dropped.contains(&i)).then_some(c));
        // A replacement starts from the weight of what it replaces.
        let inherited = dropped.first().map_or(0.0, |&i| self.fit.weights[i]);
        let (clauses, terms): (Vec<_>, Vec<_>) = (kept.chain(added.map(|new| (new, inherited))))
            .map(|(clause, weight)| {
                let Hypothesis { head, length, alternatives, .. } = **clause;
                (clause.clone(), Term { head, length, alternatives, weight })
            })
            .unzip();
        let partition = match (dropped, added) {
            ([], None) if !self.clauses.is_empty() => self.partition.clone(),
            ([], Some(new)) if !self.clauses.is_empty() => {
                Arc::new(self.partition.refined(task.examples, self.clauses.len(), &new.cover))
            }
            _ => Arc::new(Partition::new(
                task.examples,
                task.pinned,
                clauses.iter().map(|c| &c.cover),
            )),
        };
        Self {
            fit: task.objective.fit(&partition.cells, &terms, self.fit.bias),
            clauses,
            partition,
        }
    }

    /// Drops clauses whose weight speaks against their head, that are one too many, or that do
    /// not pay.
    pub fn pruned(mut self, task: Task) -> Self {
        loop {
            let mut weighted = self.clauses.iter().zip(&self.fit.weights);
            let inverted = weighted.position(|(clause, weight)| clause.head.sign() * weight <= 0.0);
            let worths = self
                .fit
                .worth
                .iter()
                .zip(&self.clauses)
                .map(|(worth, c)| worth / c.body.len() as f64);
            let weakest = worths.position_min_by(|a, b| a.total_cmp(b));
            let Some(clause) = inverted.or(weakest) else {
                return self;
            };
            let is_too_large = self.clauses.len() + task.pinned.len() > task.max_clauses;
            let must_go = inverted.is_some() || is_too_large;
            if !must_go && self.fit.worth[clause] >= 0.0 {
                return self;
            }
            let smaller = self.edit(task, &[clause], None);
            if !must_go && smaller.fit.cost > self.fit.cost {
                return self;
            }
            self = smaller;
        }
    }

    /// The log-odds of each example.
    pub fn log_odds(&self) -> Vec<f64> {
        let Partition { cells, cell_of } = &*self.partition;
        let Fit { bias, weights, .. } = &self.fit;
        let by_cell = cells.iter().map(|c| c.log_odds(*bias, weights)).collect_vec();
        cell_of.iter().map(|&cell| by_cell[cell as usize]).collect()
    }

    pub fn stakes(&self, task: Task, head: Head) -> Stakes {
        let by_cell = self.partition.cells.iter().map(|cell| {
            let log_odds = cell.log_odds(self.fit.bias, &self.fit.weights);
            let covered = cell.pinned[head as usize]
                || cell.clauses().any(|clause| self.clauses[clause].head == head);
            [false, true].map(|liked| {
                let standing = Standing { liked, log_odds, covered };
                task.objective.stake(head, standing)
            })
        });
        let by_cell = by_cell.collect_vec();
        let mut all = Stake::default();
        let each = (task.examples.iter().zip(&self.partition.cell_of))
            .map(|(e, &cell)| {
                let [disliked, liked] = by_cell[cell as usize];
                let mut stake = liked * (e.importance * e.belief);
                stake += disliked * (e.importance * (1.0 - e.belief));
                stake
            })
            .inspect(|&stake| all += stake)
            .collect();
        Stakes { each, all }
    }
}
