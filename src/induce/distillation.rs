//! Fits clauses to soft labels, such as a teacher's scores.
//!
//! Those are smooth, so the clauses can be chosen by least squares on their log-odds. That is cheap
//! enough to try every clause of one literal.

use std::sync::Arc;

use itertools::{Itertools, chain, iproduct, izip};

use super::hypothesis::{Hypothesis, Step};
use super::{induced::Induced, search::Search, task::Task};
use crate::coverage::Node;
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
        let (nodes, mut columns) = (sample.simple_components(), members.clone());
        given.iter().for_each(|clause| columns.push_cover(&clause.cover));

        let covers = chain(
            facts.iter().map(|&fact| &index.column(fact).cover),
            nodes.iter().map(|own| &own.cover),
        );
        let heads = izip!(covers, members.iter()).map(|(cover, members)| {
            let head = sample.leaning(members.iter().map(|&example| example as usize))?;
            let is_open = task.heads.contains(&head)
                && !task.is_pinned(head, cover)
                && task.is_supported(head, cover);
            (is_open && given.iter().all(|clause| clause.cover != *cover)).then_some(head)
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
            let body = match (facts.get(column), nodes.get(column.saturating_sub(facts.len()))) {
                (Some(&fact), _) => Body::from_reduced([index.fact(fact).into()]),
                (_, Some(node)) => Body::of_conditions(
                    sample.ontology,
                    index.related()?.tree().conditions(node).to_vec(),
                ),
                _ => return Some((given[column - members.len()].clone(), weight)),
            };
            let clause = picked(task, Head::of(weight > 0.0), body)?;
            Some((clause, weight))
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
