//! Fits clauses to soft labels, such as a teacher's scores.
//!
//! Those are smooth, so the clauses can be chosen by least squares on their log-odds. That is cheap
//! enough to try every clause of one literal.

use std::{borrow::Cow, sync::Arc};

use itertools::{Itertools, chain, iproduct, izip};

use super::hypothesis::{Hypothesis, Step};
use super::{induced::Induced, search::Search, task::Task};
use crate::coverage::{Cover, Node};
use crate::linear::{Capacity, Stepwise};
use crate::logic::{Body, Literal};
use crate::model::{Head, logit};
use crate::taxonomy::Concept;

/// Beliefs are kept this far from 0 and 1.
const DOUBT: f64 = 1e-4;
/// What traces call the choice of a clause.
const STEP: &str = "stepwise regression";

impl Search<'_> {
    /// The clauses, of at most `literals` in all, whose weights add up most nearly to the log-odds
    /// of the examples' beliefs.
    ///
    /// The candidates are the clauses that the search starts from, the offered categories, and
    /// every clause of one literal or one refinement step.
    pub fn distil(mut self, literals: usize) -> Induced {
        self.task.is_strict = true;
        let (task, sample, index) = (&self.task, self.task.sample, self.task.sample.index());
        let (given, (facts, members)) = (self.given(), sample.features());
        let (nodes, mut columns) = (sample.simple_components(), Cow::Borrowed(members));
        given.iter().for_each(|clause| columns.to_mut().push(&clause.cover, None));
        let body = |column: usize| match facts.get(column) {
            Some(&fact) => Some(Body::from_reduced([index.fact(fact).into()])),
            None => {
                let conditions =
                    index.related()?.tree().conditions(nodes.get(column - facts.len())?);
                Some(Body::of_conditions(sample.ontology, conditions.to_vec()))
            }
        };

        let [likes, dislikes] = [true, false].map(|liked| {
            members.sums(
                &sample
                    .examples
                    .iter()
                    .map(|own| own.importance * f64::from(own.liked == liked))
                    .collect_vec(),
            )
        });
        let is_free = given.is_empty() && !task.restricts_covers();
        let heads = izip!(0.., likes, dislikes).map(|(column, likes, dislikes)| {
            let head =
                sample.leaning_of([likes, dislikes]).filter(|own| task.heads.contains(own))?;
            let is_open = |cover: Cover| {
                !task.is_pinned(head, &cover)
                    && task.is_supported(head, &cover)
                    && given.iter().all(|own| own.cover != cover)
            };
            (is_free || is_open(index.cover(&body(column)?))).then_some(head)
        });
        let heads = chain(heads, given.iter().map(|clause| Some(clause.head)));
        let sizes = chain!(
            facts.iter().map(|_| 1),
            nodes.iter().map(Node::literals),
            given.iter().map(|clause| clause.body.len())
        );
        let [pinned_clauses, pinned_literals] = task.size(&[]);
        let capacity = Capacity {
            size: if task.deadline.has_passed() {
                0
            } else {
                literals.saturating_sub(pinned_literals)
            },
            columns: task.strategy.max_clauses.saturating_sub(pinned_clauses),
        };
        let stepwise = Stepwise {
            columns: &columns,
            signs: &heads.map(|head| head.map_or(0.0, Head::sign)).collect_vec(),
            sizes: &sizes.collect_vec(),
            importances: &sample.examples.iter().map(|example| example.importance).collect_vec(),
            targets: &targets(task),
        };
        let (bias, chosen) = stepwise.solve(capacity);

        let is_cut = chosen.len() == capacity.columns;
        let clauses = chosen.into_iter().filter_map(|(column, weight)| {
            let given = || Some(given[column - members.width()].clone());
            Some((
                body(column).map_or_else(given, |own| picked(task, Head::of(weight > 0.0), own))?,
                weight,
            ))
        });
        Induced::new(task, bias, clauses.collect(), is_cut)
    }

    /// The candidates besides the single facts. No two cover the same examples.
    fn given(&self) -> Vec<Arc<Hypothesis>> {
        let Task { heads, strategy, .. } = &self.task;
        let start = self.clauses.iter().map(|(clause, _)| clause.clone());
        let offered = iproduct!(heads, &strategy.offered).filter_map(|(&head, class)| {
            picked(
                &self.task,
                head,
                Body::from_reduced([Literal::new(Concept::TOP, class.clone())]),
            )
        });
        let all = start.filter(|clause| clause.is_true_alone).chain(offered);
        all.unique_by(|clause| clause.cover.clone()).collect()
    }
}

fn picked(task: &Task, head: Head, body: Body) -> Option<Arc<Hypothesis>> {
    task.hypothesis(head, vec![Step::new(STEP, body)])
}

/// The log-odds of each example's belief, less what the pinned clauses add.
fn targets(task: &Task) -> Vec<f64> {
    let beliefs = task.sample.examples.iter().map(|own| own.belief.clamp(DOUBT, 1.0 - DOUBT));
    let mut targets = beliefs.map(logit).collect_vec();
    for (clause, cover) in &task.pinned {
        cover.ones().for_each(|example| targets[example] -= clause.weight);
    }
    targets
}
