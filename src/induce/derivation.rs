//! The way from a drawn example to a candidate clause.

use std::sync::Arc;

use itertools::Itertools;
use rand::SeedableRng;

use super::theory::{Hypothesis, Task, Theory};
use super::{Example, Round, Sample, Search, Step, Strategy};
use crate::coverage::Cover;
use crate::model::Head;
use crate::random::Random;

/// After this many failures an example is no longer drawn.
const MAX_FAILURES: u8 = 3;

impl<'a> Search<'a> {
    /// Draws examples from `among`, generalizes each, and returns the distinct results that gain.
    pub(super) fn derive(
        &mut self,
        task: Task,
        theory: &Theory,
        head: Head,
        among: &Cover,
        draws: usize,
    ) -> Vec<(f64, Arc<Hypothesis>)> {
        let mut round = self.round(task, theory, head, among);
        let mut found: Vec<(f64, Arc<Hypothesis>)> = Vec::new();
        for _ in 0..draws {
            let Some(seed) = round.draw().filter(|_| !self.is_out_of_time()) else {
                break;
            };
            let steps = self.generalize(&mut round, seed);
            let body = &steps[steps.len() - 1].body;
            let known = |c: &Arc<Hypothesis>| c.head == head && c.body == *body;
            if found.iter().map(|(_, c)| c).chain(&theory.clauses).any(known) {
                continue;
            }
            if !(1..=self.strategy.max_literals).contains(&body.len()) || !round.admits(body) {
                self.failures[seed] = self.failures[seed].saturating_add(1);
                continue;
            }
            let gain = round.gain(body);
            if gain > 0.0 {
                found.extend(self.hypothesis(task, head, steps).map(|new| (gain, new)));
            }
        }
        found
    }

    /// The way from one example through all operators.
    fn generalize(&self, round: &mut Round, seed: usize) -> Vec<Step> {
        let body = round.lowest(self.sample.index.holding(seed));
        let mut steps = vec![Step::new("example", round, body)];
        for operator in &self.strategy.operators {
            let current = &steps[steps.len() - 1].body;
            match operator.generalize(current, round) {
                Some(body) if body != *current => {
                    steps.push(Step::new(operator.name(), round, body))
                }
                _ => round.drawn.clear(),
            }
        }
        steps
    }

    /// The clause at the end of `steps`, if it is within the limits, undoes no pinned clause, and is
    /// true when read alone.
    pub(super) fn hypothesis(
        &self,
        task: Task,
        head: Head,
        mut steps: Vec<Step>,
    ) -> Option<Arc<Hypothesis>> {
        let Sample { ontology, index, .. } = self.sample;
        let mut body = steps.last()?.body.clone();
        let cover = index.cover(&body);
        if task.objective.keeps_least_general() && body.inventions().next().is_none() {
            let examples =
                cover.ones().filter(|&i| task.examples[i].importance > 0.0).collect_vec();
            let lgg = index.lgg(ontology, &index.body_of(*examples.first()?), &examples);
            if lgg != body && lgg.len() <= self.strategy.max_literals {
                body = lgg.clone();
                match steps.iter().rposition(|step| step.body == lgg) {
                    Some(same) => steps.truncate(same + 1),
                    None => steps.push(Step { operator: "lgg", examples, body: lgg }),
                }
            }
        }
        let Strategy { max_literals, offered, rejected, .. } = self.strategy;
        let is_allowed = (1..=*max_literals).contains(&body.len())
            && !body.inventions().any(|class| rejected.contains(class));
        (is_allowed && !task.is_pinned(head, &cover) && self.is_true_alone(head, &cover)).then(
            || {
                let length = self.sample.length(&body, offered);
                let own = body.inventions().filter(|class| !offered.contains(class));
                let alternatives = own.map(|class| class.members().len() - 1).sum();
                Arc::new(Hypothesis { head, body, cover, length, alternatives, steps })
            },
        )
    }

    /// Whether the head's own class has a larger share of `cover` than of all examples.
    fn is_true_alone(&self, head: Head, cover: &Cover) -> bool {
        let (covered, own) =
            (masses(cover.ones().map(|i| &self.sample.examples[i])), head as usize);
        let other = 1 - own;
        covered[own] * self.masses[other] > covered[other] * self.masses[own]
            || covered[own] > 0.0 && self.masses[other] == 0.0
    }

    pub(super) fn round<'r>(
        &mut self,
        task: Task<'r>,
        theory: &Theory,
        head: Head,
        among: &Cover,
    ) -> Round<'r>
    where
        'a: 'r,
    {
        let random = Random::from_rng(&mut self.random);
        let chances = (task.examples.iter().zip(&self.failures).enumerate())
            .map(|(i, (e, &failures))| e.prior * f64::from(among[i] && failures < MAX_FAILURES));
        let stakes = (head, theory.stakes(task, head));
        Round::new(self.sample, task.objective, stakes, self.strategy, chances, random)
    }
}

/// The importance of the likes, and of the dislikes.
pub(super) fn masses<'a>(examples: impl Iterator<Item = &'a Example<'a>>) -> [f64; 2] {
    let mut masses = [0.0; 2];
    examples.for_each(|example| masses[Head::of(example.liked) as usize] += example.importance);
    masses
}
