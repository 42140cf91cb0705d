//! Improves the clauses that a search has grown.

use std::sync::Arc;

use itertools::Itertools;

use super::search::PROGRESS;
use super::theory::{Hypothesis, Task, Theory};
use super::{Operator, Round, Search, Step};
use crate::coverage::{count, count_both, jaccard};

impl Search<'_> {
    /// Takes each clause out in turn, and tries what the operators propose for it and the best
    /// that its examples generalize to.
    pub(super) fn revise(&mut self, task: Task) -> bool {
        let mut revised = false;
        let heads = &self.sample.heads;
        for clause in self.theory.clauses.clone().into_iter().filter(|c| heads.contains(&c.head)) {
            let Some(position) = self.position(&clause).filter(|_| !self.is_out_of_time()) else {
                continue;
            };
            let entangled = self.entangled(position);
            revised |= self.replace(task, position, &[position])
                || entangled.len() > 1 && self.replace(task, position, &entangled);
        }
        revised
    }

    /// Seeks a better clause for `position`, as if those at `without` were not there.
    fn replace(&mut self, task: Task, position: usize, without: &[usize]) -> bool {
        let (clause, rest) =
            (self.theory.clauses[position].clone(), self.theory.edit(task, without, None));
        let draws = self.strategy.draws.div_ceil(4);
        let drawn = self.derive(task, &rest, clause.head, &clause.cover, draws).into_iter();
        let drawn = drawn.filter(|(_, rival)| rival.body != clause.body);
        let drawn = drawn.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, rival)| rival);
        let mut rivals = self.proposals(task, &rest, &clause).into_iter().chain(drawn);
        rivals.any(|rival| self.attempt(task, &[position], &rival, PROGRESS))
    }

    /// A clause and those that lie largely within it. They may be patches for its faults, which
    /// then hide those.
    fn entangled(&self, position: usize) -> Vec<usize> {
        let covers = self.theory.clauses.iter().map(|clause| &clause.cover);
        let own = &self.theory.clauses[position].cover;
        covers.positions(|other| 3 * count_both(own, other) >= count(other)).collect()
    }

    /// What the operators would put in the place of `clause`.
    fn proposals(
        &mut self,
        task: Task,
        rest: &Theory,
        clause: &Hypothesis,
    ) -> Vec<Arc<Hypothesis>> {
        let mut round = self.round(task, rest, clause.head, &clause.cover);
        let mut proposals = Vec::new();
        for operator in &self.strategy.operators {
            for body in operator.revise(&clause.body, &mut round) {
                let step = Step::new(operator.name(), &mut round, body);
                let steps = [clause.steps.as_slice(), &[step]].concat();
                proposals.extend(self.hypothesis(task, clause.head, steps));
            }
        }
        proposals
    }

    /// Offers pairs of clauses to each operator.
    pub(super) fn merge(&mut self, task: Task) -> bool {
        // Bounds the work on models of thousands of clauses. Similar bodies sort together.
        const NEIGHBOURS: usize = 64;
        let before = self.theory.clauses.len();
        for (operator, &head) in
            self.strategy.operators.iter().cartesian_product(&self.sample.heads)
        {
            let theory = self.theory.clone();
            let mut round = self.round(task, &theory, head, &self.sample.index.everything());
            let clauses = theory.clauses.into_iter().filter(|c| c.head == head);
            let mut clauses = clauses.sorted_by(|a, b| a.body.cmp(&b.body)).collect_vec();
            for first in 0..clauses.len() {
                for second in (first + 1..clauses.len()).take(NEIGHBOURS) {
                    let pair = [&clauses[first], &clauses[second]];
                    if let Some(merged) = self.merge_pair(task, &mut round, &**operator, pair) {
                        clauses[first] = merged;
                    }
                }
            }
        }
        self.theory.clauses.len() < before
    }

    fn merge_pair(
        &mut self,
        task: Task,
        round: &mut Round,
        operator: &dyn Operator,
        [a, b]: [&Arc<Hypothesis>; 2],
    ) -> Option<Arc<Hypothesis>> {
        if self.is_out_of_time() {
            return None;
        }
        let positions = [self.position(a)?, self.position(b)?];
        // One weight has to serve for both.
        let [x, y] = positions.map(|position| self.theory.fit.weights[position].abs());
        if x.max(y) > 2.0 * x.min(y) {
            return None;
        }
        let body = operator
            .merge(&a.body, &b.body, round)
            .filter(|body| !body.is_empty() && round.admits(body))?;
        let is_far = jaccard(&self.sample.index.cover(&body), &(&a.cover | &b.cover)) < 1.0 / 3.0;
        if is_far && !task.objective.keeps_least_general() {
            return None;
        }
        let mut steps = [a.steps.as_slice(), &b.steps].concat();
        steps.push(Step::new(operator.name(), round, body));
        let merged = self.hypothesis(task, a.head, steps)?;
        (self.attempt(task, &positions, &merged, 0.0)).then_some(merged)
    }

    fn position(&self, clause: &Arc<Hypothesis>) -> Option<usize> {
        self.theory.clauses.iter().position(|c| Arc::ptr_eq(c, clause))
    }
}
