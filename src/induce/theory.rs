//! A set of clauses with its fit: the state that a search moves through.

use std::sync::Arc;

use itertools::Itertools;

use super::objective::{Fit, Objective, Stake, Standing, Term};
use super::{cells::Partition, hypothesis::Hypothesis, stakes::Stakes, task::Task};
use crate::coverage::Cover;
use crate::model::Head;

#[derive(Clone)]
pub(super) struct Theory<'a> {
    pub task: &'a Task<'a>,
    pub objective: &'a dyn Objective,
    pub clauses: Vec<Arc<Hypothesis>>,
    pub fit: Fit,
    partition: Arc<Partition>,
}

impl<'a> Theory<'a> {
    /// Fits the clauses, starting from the given weights and bias.
    pub fn new(
        task: &'a Task,
        objective: &'a dyn Objective,
        weighted: impl IntoIterator<Item = (Arc<Hypothesis>, f64)>,
        bias: f64,
    ) -> Self {
        let (clauses, terms): (Vec<_>, Vec<_>) = (weighted.into_iter())
            .map(|(clause, weight)| {
                let Hypothesis { head, length, alternatives, .. } = *clause;
                (clause, Term { head, length, alternatives, weight })
            })
            .unzip();
        let covers = clauses.iter().map(|clause| &clause.cover);
        let partition = Arc::new(Partition::new(task.sample.examples(), &task.pinned, covers));
        let fit = objective.fit(&partition.cells, &terms, bias);
        Self { task, objective, clauses, fit, partition }
    }

    pub fn weighted(&self) -> impl Iterator<Item = (Arc<Hypothesis>, f64)> {
        self.clauses.iter().cloned().zip(self.fit.weights.iter().copied())
    }

    /// The theory without the clauses at `dropped` and with `added`, fitted.
    pub fn edit(&self, dropped: &[usize], added: &[Arc<Hypothesis>]) -> Self {
        let kept = self.weighted().enumerate().filter(|(i, _)| !dropped.contains(i));
        // A replacement starts from the weight of what it replaces.
        let inherited = dropped.first().map_or(0.0, |&i| self.fit.weights[i]);
        let added = added.iter().map(|clause| (clause.clone(), inherited));
        Self::new(self.task, self.objective, kept.map(|(_, own)| own).chain(added), self.fit.bias)
    }

    pub fn position(&self, clause: &Arc<Hypothesis>) -> Option<usize> {
        self.clauses.iter().position(|own| Arc::ptr_eq(own, clause))
    }

    /// Drops the clauses that may not stay, those that do not pay, and then the weakest while the
    /// theory is too large.
    pub fn pruned(mut self) -> Self {
        loop {
            let forbidden = self.weighted().positions(|(clause, weight)| {
                clause.head.sign() * weight <= 0.0 || self.task.is_strict && !clause.is_true_alone
            });
            let forbidden = forbidden.collect_vec();
            let worth = |&i: &usize| self.fit.worth[i] / self.clauses[i].body.len() as f64;
            let ranked = (0..self.clauses.len()).sorted_by(|a, b| worth(a).total_cmp(&worth(b)));
            let weakest = ranked.clone().next();
            let unprofitable = self.disjoint(ranked.take_while(|i| worth(i) < 0.0));
            self = if !forbidden.is_empty() {
                self.edit(&forbidden, &[])
            } else if !unprofitable.is_empty()
                && let smaller = self.edit(&unprofitable, &[])
                && smaller.fit.cost <= self.fit.cost
            {
                smaller
            } else if let Some(weakest) = weakest.filter(|_| !self.task.has_room(&self.clauses)) {
                self.edit(&[weakest], &[])
            } else {
                return self;
            };
        }
    }

    /// Those of the clauses that share no example with one before them. A clause's worth assumes
    /// that those which overlap it stay.
    fn disjoint(&self, positions: impl Iterator<Item = usize>) -> Vec<usize> {
        let mut taken = Cover::with_capacity(self.partition.cell_of.len());
        let is_apart = |&position: &usize| {
            let cover = &self.clauses[position].cover;
            let is_apart = taken.is_disjoint(cover);
            if is_apart {
                taken.union_with(cover);
            }
            is_apart
        };
        positions.filter(is_apart).collect()
    }

    pub fn stakes(&self, head: Head) -> Stakes {
        let by_cell = self.partition.cells.iter().map(|cell| {
            let log_odds = cell.log_odds(self.fit.bias, &self.fit.weights);
            let covered = cell.pinned[head as usize]
                || cell.clauses().any(|clause| self.clauses[clause].head == head);
            [false, true].map(|liked| {
                let standing = Standing { liked, log_odds, covered };
                self.objective.stake(head, standing)
            })
        });
        let by_cell = by_cell.collect_vec();
        let mut all = Stake::default();
        let each = (self.task.sample.examples().iter().zip(&self.partition.cell_of))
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
