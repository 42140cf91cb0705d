//! The search's state, and how it grows clauses.

use std::{sync::Arc, time::Instant};

use itertools::Itertools;

use super::derivation::masses;
use super::theory::{Hypothesis, Task, Theory};
use super::{Induced, Objective, Sample, Step, Stop, Strategy, Weighted};
use crate::coverage::Cover;
use crate::model::{Clause, Head};
use crate::random::Random;

/// A search in progress. It may hold more clauses than allowed until it finishes, since several
/// may yet merge into one.
pub struct Search<'a> {
    pub(super) sample: &'a Sample<'a>,
    pub(super) strategy: &'a Strategy,
    pub(super) pinned: Arc<[(Clause, Cover)]>,
    /// How often each example led to nothing that the objective admits.
    pub(super) failures: Vec<u8>,
    /// Of all likes, and of all dislikes.
    pub(super) masses: [f64; 2],
    pub(super) theory: Theory,
    pub(super) random: Random,
    max_clauses: usize,
    deadline: Option<Instant>,
    out_of_time: bool,
}

/// Smaller changes of cost are rounding.
pub(super) const PROGRESS: f64 = 1e-9;

/// So many rounds in a row must bring nothing before an objective is given up.
const PATIENCE: usize = 2;
/// How often, at most, all clauses are revised and merged.
const REVISIONS: usize = 8;

impl<'a> Search<'a> {
    /// A search that has no clauses yet.
    pub fn new(sample: &'a Sample<'a>, strategy: &'a Strategy, random: Random) -> Self {
        Self {
            sample,
            strategy,
            pinned: Arc::new([]),
            failures: vec![0; sample.examples.len()],
            masses: masses(sample.examples.iter()),
            theory: Theory::empty(&sample.examples),
            random,
            max_clauses: strategy.max_clauses.saturating_mul(2).saturating_add(8),
            deadline: None,
            out_of_time: false,
        }
    }

    /// Makes it stop, with the best clauses so far, at this moment.
    pub fn until(mut self, deadline: Option<Instant>) -> Self {
        self.deadline = deadline;
        self
    }

    /// Starts from these clauses. Pinned ones stay as they are, weights included, and are not part
    /// of the result. The others are judged like any that the search finds.
    pub fn starting_from(mut self, clauses: &[Clause], objective: &dyn Objective) -> Self {
        let (pinned, free): (Vec<_>, Vec<_>) = clauses.iter().partition(|clause| clause.pinned);
        self.pinned =
            pinned.into_iter().map(|c| (c.clone(), self.sample.index.cover(&c.body))).collect();
        let pinned = self.pinned.clone();
        let task = self.task(&pinned, objective);
        for Clause { head, body, .. } in free {
            let step = Step { operator: "start", examples: Vec::new(), body: body.clone() };
            let edited = self
                .hypothesis(task, *head, vec![step])
                .map(|c| self.theory.edit(task, &[], Some(&c)));
            self.theory =
                edited.filter(|theory| theory.fit.cost.is_finite()).unwrap_or(self.theory);
        }
        self
    }

    /// Adds clauses until none pays. A later call, with another objective such as a
    /// lower price, goes on from there.
    pub fn pursue(&mut self, objective: &dyn Objective) {
        let pinned = self.pinned.clone();
        let task = self.task(&pinned, objective);
        self.theory = self.theory.edit(task, &[], None).pruned(task);
        if let [first, _] = self.sample.heads[..]
            && self.theory.clauses.is_empty()
        {
            // Interests first, so that M- is left with the exceptions.
            self.grow(task, &[first], 1);
        }
        self.grow(task, &self.sample.heads, PATIENCE);
    }

    /// Like [`Search::finish`], but the price is first halved so many times. Clauses that only pay
    /// together, such as an interest and its exception, are found then, and the rest is dropped again.
    pub fn anneal(mut self, objective: Weighted, halvings: i32) -> Induced {
        for halved in 0..=halvings {
            self.pursue(&Weighted { price: objective.price / 2f64.powi(halved), ..objective });
        }
        self.finish(&objective)
    }

    /// Pursues the objective, revises each clause, and merges clauses wherever the cost does not rise.
    pub fn finish(mut self, objective: &dyn Objective) -> Induced {
        self.improve(objective);
        self.max_clauses = self.strategy.max_clauses;
        if self.theory.clauses.len() + self.pinned.len() > self.max_clauses {
            self.improve(objective);
        }
        let stop = self.stop(self.theory.clauses.len());
        let Theory { clauses, fit, .. } = self.theory;
        Induced::new(stop, fit.bias, clauses.into_iter().zip(fit.weights).collect())
    }

    fn improve(&mut self, objective: &dyn Objective) {
        self.pursue(objective);
        let pinned = self.pinned.clone();
        let task = self.task(&pinned, objective);
        // One change may open the way for another.
        for _ in 0..REVISIONS {
            if !(self.revise(task) | self.merge(task)) {
                break;
            }
            self.grow(task, &self.sample.heads, 1);
        }
        while self.merge(task) {}
    }

    /// The log-odds of each example, were the present clauses fitted to `objective`.
    pub(crate) fn log_odds(&self, objective: &dyn Objective) -> Vec<f64> {
        self.theory.edit(self.task(&self.pinned, objective), &[], None).log_odds()
    }

    pub(crate) fn literals(&self) -> usize {
        self.theory.clauses.iter().map(|clause| clause.body.len()).sum()
    }

    pub(crate) fn ran_out_of_time(&self) -> bool {
        self.out_of_time
    }

    pub(super) fn stop(&self, clauses: usize) -> Stop {
        match () {
            () if self.out_of_time => Stop::TimeLimit,
            () if clauses + self.pinned.len() >= self.strategy.max_clauses => Stop::ClauseLimit,
            () => Stop::Converged,
        }
    }

    pub(super) fn is_out_of_time(&mut self) -> bool {
        self.out_of_time |= self.deadline.is_some_and(|end| Instant::now() >= end);
        self.out_of_time
    }

    /// Rounds of generalizing drawn examples, until `patience` in a row bring nothing.
    fn grow(&mut self, task: Task, heads: &[Head], patience: usize) {
        let mut idle = 0;
        while idle < patience && !self.is_out_of_time() {
            let failures = self.failures.clone();
            let everything = self.sample.index.everything();
            let theory = self.theory.clone();
            let candidates = (heads.iter())
                .flat_map(|&head| {
                    self.derive(task, &theory, head, &everything, self.strategy.draws)
                })
                .collect();
            let progress = self.adopt_best(task, candidates) || self.failures != failures;
            idle = if progress { 0 } else { idle + 1 };
        }
    }

    /// Tries candidates by falling gain, and estimates the gains again after each success.
    fn adopt_best(&mut self, task: Task, mut candidates: Vec<(f64, Arc<Hypothesis>)>) -> bool {
        const MAX_REJECTED: usize = 2;
        // Far weaker candidates wait for a later round, which may find better ones.
        let floor = candidates.iter().fold(0.0, |best, (gain, _)| gain.max(best)) / 4.0;
        let (mut adopted, mut rejected) = (false, 0);
        while rejected < MAX_REJECTED && !self.is_out_of_time() {
            let best = candidates.iter().position_max_by(|a, b| a.0.total_cmp(&b.0));
            let Some(best) = best.filter(|&best| candidates[best].0 > floor) else {
                break;
            };
            let (_, candidate) = candidates.swap_remove(best);
            if !self.attempt(task, &[], &candidate, PROGRESS) {
                rejected += 1;
                continue;
            }
            adopted = true;
            for &head in &self.sample.heads {
                let stakes = self.theory.stakes(task, head);
                for (gain, other) in candidates.iter_mut().filter(|(_, c)| c.head == head) {
                    let covered = stakes.within(&other.cover);
                    *gain = task.objective.gain(covered, stakes.all, other.length);
                }
            }
        }
        adopted
    }

    /// Exchanges clauses for another if that lowers the cost by at least `margin`.
    pub(super) fn attempt(
        &mut self,
        task: Task,
        dropped: &[usize],
        added: &Arc<Hypothesis>,
        margin: f64,
    ) -> bool {
        let trial = self.theory.edit(task, dropped, Some(added)).pruned(task);
        let kept = trial.clauses.iter().any(|clause| Arc::ptr_eq(clause, added));
        let better = kept && trial.fit.cost + margin <= self.theory.fit.cost;
        if better {
            self.theory = trial;
        }
        better
    }

    pub(super) fn task<'t>(
        &self,
        pinned: &'t [(Clause, Cover)],
        objective: &'t dyn Objective,
    ) -> Task<'t>
    where
        'a: 't,
    {
        Task { examples: &self.sample.examples, objective, pinned, max_clauses: self.max_clauses }
    }
}
