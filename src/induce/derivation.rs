//! The ways from an example, or from clauses, to a candidate clause.

use std::sync::Arc;

use itertools::Itertools;
use rand::SeedableRng;
use rustc_hash::FxHashSet;

use super::hypothesis::{Hypothesis, Step};
use super::{operator::Operator, round::Round, task::Task, theory::Theory};
use crate::logic::Body;
use crate::model::Head;
use crate::random::Random;

/// Applies the operators in one round, and records their steps.
pub(super) struct Derivation<'a> {
    task: &'a Task<'a>,
    round: Round<'a>,
    narrows: bool,
    /// The drawn examples that led to nothing which the objective admits.
    pub failed: Vec<usize>,
}

impl<'a> Derivation<'a> {
    /// For one more clause of `theory`. Only examples that are `eligible` are drawn.
    pub fn new(
        theory: &Theory<'a>,
        head: Head,
        eligible: impl Fn(usize) -> bool,
        random: &mut Random,
    ) -> Self {
        let Theory { task, objective, .. } = *theory;
        let examples = task.sample.examples().iter().enumerate();
        let round = Round::new(
            task.sample,
            objective,
            (head, theory.stakes(head)),
            (task.strategy.max_literals, &task.strategy.offered, &task.expanded),
            examples.map(|(i, example)| example.prior * f64::from(eligible(i))),
            Random::from_rng(random),
        );
        Self { task, round, narrows: objective.keeps_least_general(), failed: Vec::new() }
    }

    /// Generalizes so many drawn examples, and returns the distinct results that gain, best first.
    /// If it `is_thorough`, the first starts from its bottom clause.
    pub fn generalizations(&mut self, draws: usize, is_thorough: bool) -> Vec<Arc<Hypothesis>> {
        let (mut seeds, mut seen, mut found) =
            (FxHashSet::default(), FxHashSet::default(), Vec::new());
        for draw in (0..draws).take_while(|_| !self.task.deadline.has_passed()) {
            let Some(seed) = self.round.draw() else { break };
            if !seeds.insert(seed) {
                self.round.drawn.clear();
                continue;
            }
            (self.round.seed, self.round.is_thorough) = (Some(seed), draw == 0 && is_thorough);
            let steps = self.generalize(seed);
            let body = &steps[steps.len() - 1].body;
            if !(1..=self.round.max_literals()).contains(&body.len()) || !self.round.admits(body) {
                self.failed.push(seed);
            } else if seen.insert(body.clone())
                && let gain = self.round.gain(body)
                && gain > 0.0
            {
                found.extend(self.hypothesis(steps).map(|clause| (gain, clause)));
            }
        }
        found.into_iter().sorted_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, own)| own).collect()
    }

    /// The way from one example through all operators.
    fn generalize(&mut self, seed: usize) -> Vec<Step> {
        let mut steps = vec![
            self.step("example", self.task.sample.most_specific(seed, self.round.is_thorough)),
        ];
        for operator in &self.task.strategy.operators {
            let body = operator.generalize(&steps[steps.len() - 1].body, &mut self.round);
            self.extend(&mut steps, &**operator, body);
        }
        steps
    }

    /// What the operators would put in the place of `clause`.
    pub fn revisions(&mut self, clause: &Hypothesis) -> Vec<Arc<Hypothesis>> {
        let mut revisions = Vec::new();
        for operator in &self.task.strategy.operators {
            for body in operator.revise(&clause.body, &mut self.round) {
                let step = self.step(operator.name(), body);
                revisions.extend(self.hypothesis([&clause.steps[..], &[step]].concat()));
            }
        }
        revisions
    }

    /// What one operator would put in the place of two clauses.
    pub fn merger(
        &mut self,
        operator: &dyn Operator,
        [a, b]: [&Hypothesis; 2],
    ) -> Option<Arc<Hypothesis>> {
        let body = operator.merge(&a.body, &b.body, &mut self.round)?;
        let body = Some(body).filter(|body| !body.is_empty() && self.round.admits(body))?;
        let step = self.step(operator.name(), body);
        self.hypothesis([&a.steps[..], &b.steps, &[step]].concat())
    }

    /// The clause at the end of `steps`, narrowed if the objective asks for that.
    fn hypothesis(&mut self, mut steps: Vec<Step>) -> Option<Arc<Hypothesis>> {
        for operator in if self.narrows { &self.task.strategy.operators[..] } else { &[] } {
            let body = operator.narrow(&steps.last()?.body, &mut self.round);
            let body = body.filter(|body| body.len() <= self.round.max_literals());
            self.extend(&mut steps, &**operator, body);
        }
        self.task.hypothesis(self.round.head(), steps)
    }

    /// Adds an operator's result to `steps`, if it changed anything.
    fn extend(&mut self, steps: &mut Vec<Step>, operator: &dyn Operator, body: Option<Body>) {
        match body.filter(|body| steps.last().is_none_or(|last| last.body != *body)) {
            Some(body) => steps.push(self.step(operator.name(), body)),
            None => self.round.drawn.clear(),
        }
    }

    /// A step that took in the examples drawn since the last one.
    fn step(&mut self, operator: &'static str, body: Body) -> Step {
        Step { operator, examples: std::mem::take(&mut self.round.drawn), body }
    }
}
