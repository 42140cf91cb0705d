//! A search from its start to its result.

use std::sync::Arc;

use itertools::Itertools;

use super::hypothesis::{Hypothesis, Step};
use super::objective::{Discounted, Objective};
use super::{induced::Induced, local_search::LocalSearch, sample::Sample};
use super::{strategy::Strategy, task::Task, theory::Theory};
use crate::deadline::Deadline;
use crate::logic::Body;
use crate::model::{Clause, Head};
use crate::random::Random;

/// So many rounds in a row must bring nothing before an objective is given up.
const PATIENCE: usize = 2;

/// The search for one user's clauses.
pub struct Search<'a> {
    pub(super) task: Task<'a>,
    /// The clauses so far, with their weights.
    pub(super) clauses: Vec<(Arc<Hypothesis>, f64)>,
    bias: f64,
    random: Random,
}

impl<'a> Search<'a> {
    /// A search that has no clauses yet.
    pub fn new(sample: &'a Sample<'a>, strategy: &'a Strategy, random: Random) -> Self {
        let (pinned, deadline, expanded) = Default::default();
        let heads = sample.heads.clone();
        let task = Task { sample, strategy, heads, pinned, deadline, expanded, is_strict: false };
        Self { task, clauses: Vec::new(), bias: 0.0, random }
    }

    /// Makes it stop, with the best clauses so far, at this moment.
    pub fn until(mut self, deadline: Deadline) -> Self {
        self.task.deadline = deadline;
        self
    }

    /// Starts from these clauses. Pinned ones stay as they are, weights included. The others are
    /// judged like any that the search finds.
    pub fn starting_from(mut self, clauses: &[Clause]) -> Self {
        let (pinned, free): (Vec<_>, Vec<_>) = clauses.iter().partition(|clause| clause.pinned);
        let index = self.task.sample.index();
        self.task.pinned = pinned.into_iter().map(|c| (c.clone(), index.cover(&c.body))).collect();
        let free = free.into_iter().unique_by(|clause| (clause.head, &clause.body));
        let free = free.filter_map(|Clause { head, body, .. }| {
            self.task.hypothesis(*head, vec![Step::new("start", body.clone())])
        });
        self.clauses = free.map(|clause| (clause, 0.0)).collect();
        self
    }

    /// Makes it seek new clauses of no other head.
    pub(crate) fn only(mut self, head: Head) -> Self {
        self.task.heads.retain(|&own| own == head);
        self
    }

    /// Adds, revises and merges clauses for as long as the cost falls.
    pub fn finish(mut self, objective: &dyn Objective) -> Induced {
        let improve = |search: &mut LocalSearch| {
            search.grow(PATIENCE);
            search.refine();
        };
        self.run(objective, improve);
        self.task.is_strict = true;
        let clauses = self.clauses.iter().map(|(clause, _)| clause.clone()).collect_vec();
        let is_cut = !self.task.has_room(&clauses);
        if is_cut || clauses.iter().any(|clause| !clause.is_true_alone) {
            self.run(objective, improve);
        }
        Induced::new(&self.task, self.bias, self.clauses, is_cut)
    }

    /// Like [`Search::finish`], but by way of half the price. Clauses that only pay together, such
    /// as an interest and its exception, are found then, and the rest is dropped again.
    pub fn anneal(mut self, objective: &dyn Objective) -> Induced {
        self.run(objective, |search| search.grow(1));
        self.run(&Discounted::half(objective), |search| search.grow(1));
        self.finish(objective)
    }

    /// Like [`Search::finish`], for an objective whose cost falls to 0 as examples are covered.
    ///
    /// It gives up, with `None`, on an example that nothing can cover, or once the bodies' sizes
    /// would add up to over `budget` even if the rest went as well as the latest round.
    pub(crate) fn cover_within(
        mut self,
        objective: &dyn Objective,
        budget: f64,
        size: impl Fn(&Body) -> f64,
    ) -> Option<Induced> {
        let state = |Theory { clauses, fit, .. }: &Theory| {
            (clauses.iter().map(|clause| size(&clause.body)).sum::<f64>(), fit.cost)
        };
        let is_relational = self.task.sample.index().related().is_some();
        let is_within = self.run(objective, |search| {
            let mut before = state(&search.theory);
            while search.round(true) {
                let (spent, cost) = state(&search.theory);
                let to_come = cost * (spent - before.0).max(0.0) / (before.1 - cost);
                // Among first-order clauses, a beam that finds none does not show that there is none.
                let has_failed = search.failures.iter().any(|&count| count > 0);
                if spent + to_come > budget || has_failed && (!is_relational || cost >= before.1) {
                    return false;
                }
                before = (spent, cost);
            }
            true
        });
        is_within.then(|| self.finish(objective))
    }

    /// Fits the clauses that the objective admits, makes some moves, and keeps the result.
    fn run<T>(&mut self, objective: &dyn Objective, moves: impl Fn(&mut LocalSearch) -> T) -> T {
        let mut theory = Theory::new(&self.task, objective, self.clauses.clone(), self.bias);
        if !theory.fit.cost.is_finite() {
            let stakes = Head::BOTH.map(|head| theory.stakes(head));
            let ruled_out = (theory.clauses.iter())
                .positions(|own| !objective.admits(stakes[own.head as usize].within(&own.cover)));
            theory = theory.edit(&ruled_out.collect_vec(), &[]);
        }
        let mut search = LocalSearch::new(theory, &mut self.random);
        let result = moves(&mut search);
        (self.clauses, self.bias) = (search.theory.weighted().collect(), search.theory.fit.bias);
        result
    }
}
