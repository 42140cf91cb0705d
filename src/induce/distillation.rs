//! Fits clauses to a teacher's beliefs.
//!
//! Beliefs are smooth, so the clauses can be chosen by least squares on their log-odds. That is
//! cheap enough to try every truncation of every example to one literal.

use std::sync::Arc;

use itertools::{Itertools, izip};

use super::regression::{Regression, Room};
use super::theory::{Hypothesis, Task};
use super::{Induced, Operator, Sample, Search, Step, Truncation, Weighted};
use crate::coverage::{FactId, Lists};
use crate::logic::{Body, Literal};
use crate::model::{Head, logit};
use crate::taxonomy::Concept;

/// How many examples of each head the operators generalize, for clauses of more literals.
const DRAWS: usize = 4;
/// Beliefs are kept this far from 0 and 1.
const DOUBT: f64 = 1e-4;

impl Search<'_> {
    /// What guides the operators while [`Search::distil`] gathers its candidates.
    pub const DISTILLING: Weighted = Weighted { price: 0.125, ridge: 1.0 };

    /// The clauses, of at most `literals` in all, whose weights add up most nearly to the log-odds
    /// of the examples' beliefs.
    ///
    /// The candidates are the clauses so far, what the operators make of a few examples, the
    /// offered categories, and every clause of one literal.
    pub fn distil(mut self, literals: usize) -> Induced {
        let (sample, pinned) = (self.sample, self.pinned.clone());
        let task = self.task(&pinned, &Self::DISTILLING);
        let proposed = self.propose(task);
        let mut facts = Vec::new();
        if !self.is_out_of_time() {
            facts.extend(sample.features().iter().copied().chain(sample.peculiarities()));
        }

        let covers = proposed.iter().map(|clause| &clause.cover);
        let covers = covers.chain(facts.iter().map(|&fact| &sample.index.column(fact).cover));
        let columns = sample.members(covers.clone());
        let leanings = izip!(leanings(sample, self.masses, &columns), covers).skip(proposed.len());
        let fact_signs = leanings.map(|(head, cover)| {
            let is_open =
                |head: &Head| sample.heads.contains(head) && !task.is_pinned(*head, cover);
            let is_new = proposed.iter().all(|clause| clause.cover != *cover);
            head.filter(|head| is_new && is_open(head)).map_or(0.0, Head::sign)
        });
        let signs = proposed.iter().map(|clause| clause.head.sign()).chain(fact_signs);
        let sizes = proposed.iter().map(|clause| clause.body.len()).pad_using(columns.len(), |_| 1);
        let room = Room {
            size: literals,
            columns: self.strategy.max_clauses.saturating_sub(pinned.len()),
        };
        let (bias, chosen) = Regression {
            columns: &columns,
            signs: &signs.collect_vec(),
            sizes: &sizes.collect_vec(),
            importances: &sample.examples.iter().map(|example| example.importance).collect_vec(),
            targets: &targets(task),
        }
        .solve(room);

        let clauses = chosen.into_iter().filter_map(|(column, weight)| {
            let clause = match column.checked_sub(proposed.len()) {
                None => proposed[column].clone(),
                Some(fact) => self.truncated(
                    task,
                    Head::of(weight > 0.0),
                    facts[fact],
                    &columns[column as u32],
                )?,
            };
            Some((clause, weight))
        });
        let clauses = clauses.collect_vec();
        Induced::new(self.stop(clauses.len()), bias, clauses)
    }

    /// The candidates besides the single facts. No two cover the same examples.
    fn propose(&mut self, task: Task) -> Vec<Arc<Hypothesis>> {
        let (theory, everything) =
            (self.theory.edit(task, &[], None), self.sample.index.everything());
        let mut proposed = theory.clauses.clone();
        for &head in &self.sample.heads {
            let drawn =
                self.derive(task, &theory, head, &everything, DRAWS.min(self.strategy.draws));
            proposed.extend(drawn.into_iter().map(|(_, clause)| clause));
            for class in &self.strategy.offered {
                let body = Body::from_reduced([Literal::new(Concept::TOP, class.clone())]);
                let step = Step { operator: "start", examples: Vec::new(), body };
                proposed.extend(self.hypothesis(task, head, vec![step]));
            }
        }
        proposed.into_iter().unique_by(|clause| clause.cover.clone()).collect()
    }

    /// The clause of one fact, traced to the example of its class with the highest prior.
    fn truncated(
        &self,
        task: Task,
        head: Head,
        fact: FactId,
        members: &[u32],
    ) -> Option<Arc<Hypothesis>> {
        let Sample { index, examples, .. } = self.sample;
        let own =
            members.iter().map(|&i| i as usize).filter(|&i| Head::of(examples[i].liked) == head);
        let example = own.rev().max_by(|&a, &b| examples[a].prior.total_cmp(&examples[b].prior))?;
        let body = Body::from_reduced([index.fact(fact).into()]);
        let steps = vec![
            Step { operator: "example", examples: vec![example], body: index.body_of(example) },
            Step { operator: Truncation.name(), examples: Vec::new(), body },
        ];
        self.hypothesis(task, head, steps)
    }
}

/// For each column, the head under which it is true when read alone.
fn leanings(sample: &Sample, [likes, dislikes]: [f64; 2], columns: &Lists) -> Vec<Option<Head>> {
    let rate = likes / (likes + dislikes);
    let surprises = sample.examples.iter().map(|e| e.importance * (f64::from(e.liked) - rate));
    let sums = columns.sums(&surprises.collect_vec()).into_iter();
    sums.map(|sum| (sum.abs() > 1e-9).then_some(Head::of(sum > 0.0))).collect()
}

/// The log-odds of each example's belief, less what the pinned clauses add.
fn targets(task: Task) -> Vec<f64> {
    let beliefs = task.examples.iter().map(|example| example.belief.clamp(DOUBT, 1.0 - DOUBT));
    let mut targets = beliefs.map(logit).collect_vec();
    for (clause, cover) in task.pinned {
        cover.ones().for_each(|example| targets[example] -= clause.weight);
    }
    targets
}
