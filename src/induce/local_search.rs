//! The moves of a search: adding, revising and merging clauses, each only if the cost falls.

use std::{cmp::Reverse, sync::Arc};

use itertools::{Itertools, iproduct};

use super::{derivation::Derivation, hypothesis::Hypothesis, objective::Stake, theory::Theory};
use crate::coverage::{count, jaccard};
use crate::model::Head;
use crate::random::Random;

/// Smaller changes of cost are rounding.
const PROGRESS: f64 = 1e-10;
/// After this many failures an example is no longer drawn.
const MAX_FAILURES: u8 = 3;
/// A candidate that gains so many times less than a round's best waits for a later round.
const FAR_WEAKER: f64 = 4.0;
/// How often, at most, the clauses are revised and merged.
const REVISIONS: usize = 8;
/// Only so many clauses of a head, the widest, are revised and merged. That keeps the work on a
/// theory of thousands near linear.
const REVISED: usize = 32;

pub(super) struct LocalSearch<'a> {
    pub theory: Theory<'a>,
    random: &'a mut Random,
    /// How often each example led to nothing that the objective admits.
    pub failures: Vec<u8>,
}

impl<'a> LocalSearch<'a> {
    pub fn new(theory: Theory<'a>, random: &'a mut Random) -> Self {
        let failures = vec![0; theory.task.sample.examples().len()];
        Self { theory: theory.pruned(), random, failures }
    }

    /// Adds clauses until `patience` rounds in a row bring nothing.
    pub fn grow(&mut self, patience: usize) {
        let mut idle = 0;
        while idle < patience && !self.is_out_of_time() {
            idle =
                if self.round(idle > 0 || self.theory.clauses.is_empty()) { 0 } else { idle + 1 };
        }
    }

    /// Revises and merges clauses. One change may open the way for another.
    pub fn refine(&mut self) {
        let mut settled = Vec::new();
        for _ in 0..REVISIONS {
            if !(self.revise(&mut settled) | self.merge()) {
                return;
            }
            self.grow(1);
        }
    }

    /// Seeks clauses of each head. Interests come first, so that M- is left with the exceptions.
    ///
    /// Bottom clauses are slow to work on, so only a thorough round does.
    pub fn round(&mut self, is_thorough: bool) -> bool {
        let (task, mut progress) = (self.theory.task, false);
        for &head in &task.heads {
            let eligible = |example: usize| self.failures[example] < MAX_FAILURES;
            let mut derivation = Derivation::new(&self.theory, head, eligible, self.random);
            // Drawing more as the theory grows keeps the number of rounds logarithmic.
            let draws = task.strategy.draws.max(self.theory.clauses.len() / 2);
            let found = derivation.generalizations(draws, is_thorough);
            for &example in &derivation.failed {
                self.failures[example] = self.failures[example].saturating_add(1);
            }
            let batch = self.complementary(head, found);
            progress |= !derivation.failed.is_empty();
            progress |= !batch.is_empty() && self.attempt(&[], &batch, PROGRESS)
                || batch.len() > 1 && self.attempt(&[], &batch[..1], PROGRESS);
        }
        progress
    }

    /// Those of the candidates, best first, that still gain on the examples which the ones before
    /// them leave. Far weaker ones wait for a later round, which may find better.
    fn complementary(&self, head: Head, mut found: Vec<Arc<Hypothesis>>) -> Vec<Arc<Hypothesis>> {
        let (mut stakes, mut floor) = (self.theory.stakes(head), None);
        found.retain(|clause| {
            let covered = stakes.within(&clause.cover);
            let gain = self.theory.objective.gain(covered, stakes.all, clause.length);
            let is_taken = gain >= *floor.get_or_insert(gain.min(gain / FAR_WEAKER));
            for example in clause.cover.ones().filter(|_| is_taken) {
                stakes.each[example] = Stake { pull: 0.0, ..stakes.each[example] };
            }
            is_taken
        });
        found
    }

    /// Takes each clause out in turn, and tries what the operators make of it and the best that its
    /// examples generalize to. One that nothing beats is `settled`, and is not taken out again.
    fn revise(&mut self, settled: &mut Vec<Arc<Hypothesis>>) -> bool {
        let (task, mut revised) = (self.theory.task, false);
        for clause in task.heads.iter().map(|&head| self.widest(head)).concat() {
            let is_open =
                !self.is_out_of_time() && !settled.iter().any(|own| Arc::ptr_eq(own, &clause));
            let Some(position) = self.theory.position(&clause).filter(|_| is_open) else {
                continue;
            };
            let rest = self.theory.edit(&[position], &[]);
            let mut derivation =
                Derivation::new(&rest, clause.head, |i| clause.cover[i], self.random);
            let drawn = derivation.generalizations(task.strategy.draws.div_ceil(4), false);
            let drawn = drawn.into_iter().find(|rival| rival.body != clause.body);
            let mut rivals = derivation.revisions(&clause).into_iter().chain(drawn);
            revised |= rivals.any(|rival| self.attempt(&[position], &[rival], PROGRESS));
            settled.push(clause.clone());
        }
        revised
    }

    /// Offers pairs of clauses to each operator.
    fn merge(&mut self) -> bool {
        let (task, before) = (self.theory.task, self.theory.clauses.len());
        for (operator, &head) in iproduct!(&task.strategy.operators, &task.heads) {
            let mut clauses = self.widest(head);
            let mut derivation = Derivation::new(&self.theory, head, |_| true, self.random);
            for [first, second] in (0..clauses.len()).array_combinations() {
                let (a, b) = (&clauses[first], &clauses[second]);
                if let Some(pair) = self.mergeable([a, b])
                    && let Some(merged) = derivation.merger(&**operator, [a, b])
                    // A merger far from both clauses is no merger, and not worth a fit.
                    && 3.0 * jaccard(&merged.cover, &(&a.cover | &b.cover)) >= 1.0
                    && self.attempt(&pair, std::slice::from_ref(&merged), 0.0)
                {
                    clauses[first] = merged;
                }
            }
        }
        self.theory.clauses.len() < before
    }

    /// The positions of two clauses, if both are still there and one weight could serve for both.
    fn mergeable(&self, [a, b]: [&Arc<Hypothesis>; 2]) -> Option<[usize; 2]> {
        let pair = [self.theory.position(a)?, self.theory.position(b)?];
        let [x, y] = pair.map(|position| self.theory.fit.weights[position].abs());
        (x.max(y) <= 2.0 * x.min(y) && !self.is_out_of_time()).then_some(pair)
    }

    fn widest(&self, head: Head) -> Vec<Arc<Hypothesis>> {
        let own = self.theory.clauses.iter().filter(|clause| clause.head == head);
        own.sorted_by_cached_key(|c| Reverse(count(&c.cover))).take(REVISED).cloned().collect()
    }

    /// Exchanges clauses for others, if that lowers the cost by at least `margin`.
    fn attempt(&mut self, dropped: &[usize], added: &[Arc<Hypothesis>], margin: f64) -> bool {
        // Two copies of a clause would halve its weight, and so save on a ridge.
        let is_known = |new: &Arc<Hypothesis>| {
            let same = |own: &Arc<Hypothesis>| own.head == new.head && own.cover == new.cover;
            self.theory.clauses.iter().positions(same).any(|own| !dropped.contains(&own))
        };
        let added = added.iter().filter(|new| !is_known(new)).cloned().collect_vec();
        let trial = self.theory.edit(dropped, &added).pruned();
        let is_better = added.iter().any(|new| trial.position(new).is_some())
            && trial.fit.cost + margin <= self.theory.fit.cost;
        if is_better {
            self.theory = trial;
        }
        is_better
    }

    fn is_out_of_time(&self) -> bool {
        self.theory.task.deadline.has_passed()
    }
}
