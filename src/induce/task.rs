//! What stays the same while a search moves from theory to theory.

use std::sync::Arc;

use super::hypothesis::{Hypothesis, Step};
use super::{sample::Sample, strategy::Strategy, tree_stakes::Expanded};
use crate::coverage::{Cover, jaccard};
use crate::deadline::Deadline;
use crate::logic::relational::{Component, Condition, Test};
use crate::model::{Clause, Head};

#[derive(Clone)]
pub(super) struct Task<'a> {
    pub sample: &'a Sample<'a>,
    pub strategy: &'a Strategy,
    /// The heads of new clauses.
    pub heads: Vec<Head>,
    pub pinned: Vec<(Clause, Cover)>,
    pub deadline: Deadline,
    pub expanded: Expanded,
    /// Until it is, a theory may be past the limits and hold clauses that are not true alone,
    /// since several may yet merge into one that is.
    pub is_strict: bool,
}

impl Task<'_> {
    /// The clause at the end of `steps`, if the strategy allows it and it undoes no pinned clause.
    pub fn hypothesis(&self, head: Head, steps: Vec<Step>) -> Option<Arc<Hypothesis>> {
        let Strategy { max_literals, offered, rejected, .. } = self.strategy;
        let body = steps.last()?.body.clone();
        let related = self.sample.index().related().filter(|_| body.is_relational());
        if related.is_some_and(|own| own.well_moded(self.sample.ontology, body.clone()) != body) {
            return None;
        }
        let cover = self.sample.index().cover(&body);
        let is_true_alone = self.sample.leaning(cover.ones()) == Some(head);
        let is_allowed = (1..=*max_literals).contains(&body.len())
            && body.sorts().all(|literal| self.sample.index().allows(literal.ty))
            && !body.inventions().any(|class| rejected.contains(class))
            && !self.is_pinned(head, &cover)
            && self.is_supported(head, &cover)
            && (is_true_alone || !self.is_strict);
        is_allowed.then(|| {
            let length = self.sample.length(&body, offered);
            let own = body.inventions().filter(|class| !offered.contains(class));
            let constants =
                body.components().iter().flat_map(Component::conditions).map(|own| match own {
                    Condition::Test(_, Test::OneOf(members)) => members.len(),
                    _ => 1,
                });
            let members = own.map(|class| class.members().len()).chain(constants);
            let alternatives = members.map(|count| count.saturating_sub(1)).sum();
            Arc::new(Hypothesis { head, body, cover, length, alternatives, is_true_alone, steps })
        })
    }

    /// Whether a clause can be ruled out by what it covers.
    pub fn restricts_covers(&self) -> bool {
        !self.pinned.is_empty()
            || (self.strategy.min_support, self.strategy.min_precision) != (0, 0.0)
    }

    /// Whether a clause has the support and the precision that the strategy asks for.
    pub fn is_supported(&self, head: Head, cover: &Cover) -> bool {
        let Strategy { min_support, min_precision, .. } = *self.strategy;
        (min_support, min_precision) == (0, 0.0) || {
            let labels = self.sample.own_labels(cover);
            let (all, own) =
                (labels.clone().count(), labels.filter(|&liked| Head::of(liked) == head).count());
            own >= min_support && own as f64 / all as f64 >= min_precision
        }
    }

    /// Whether a clause would nearly cancel a pinned one, or repeat it.
    pub fn is_pinned(&self, head: Head, cover: &Cover) -> bool {
        self.pinned.iter().any(|(pin, pinned)| match pin.head == head {
            true => cover == pinned,
            false => jaccard(cover, pinned) > 0.8,
        })
    }

    /// The number of clauses and of literals, with the pinned ones.
    pub fn size(&self, clauses: &[Arc<Hypothesis>]) -> [usize; 2] {
        let pinned = self.pinned.iter().map(|(clause, _)| &clause.body);
        let bodies = pinned.chain(clauses.iter().map(|clause| &clause.body));
        [self.pinned.len() + clauses.len(), bodies.map(|body| body.len()).sum()]
    }

    pub fn has_room(&self, clauses: &[Arc<Hypothesis>]) -> bool {
        let relaxed = |count: usize| count.saturating_sub(8) / 2;
        let size = self.size(clauses);
        let [clauses, literals] = if self.is_strict { size } else { size.map(relaxed) };
        self.strategy.has_room(clauses, literals)
    }
}
