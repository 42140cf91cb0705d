//! Marks: pinned clauses by which a person overrules the rest of a model.

use itertools::Itertools;

use super::{Clause, Head, UserModel};
use crate::logic::{Body, Literal, Ontology, subsumes};
use crate::taxonomy::{Category, Concept, Type};

/// The aspect of a clause that was made by marking a category.
const MARKED: &str = "marked";

impl Clause {
    /// Whether it was made by [`UserModel::mark`], and is still pinned.
    pub fn is_mark(&self) -> bool {
        self.pinned && self.aspect == MARKED
    }
}

impl UserModel {
    /// Makes a category liked or disliked by a pinned clause, in place of any other on it alone.
    pub fn mark(&mut self, ontology: &Ontology, category: Category, head: Head) {
        let body = Body::from_reduced([Literal::new(Type::TOP, category)]);
        self.clauses.retain(|clause| clause.body != body);
        self.clauses.push(Clause {
            aspect: MARKED.into(),
            pinned: true,
            ..Clause::new(head, body)
        });
        self.enforce(ontology, Clause::is_mark);
    }

    /// Raises the weight of each mark until it outweighs the bias and all clauses against it.
    ///
    /// Of two marks the narrower one wins, and otherwise the dislike.
    pub fn enforce(&mut self, ontology: &Ontology, is_mark: impl Fn(&Clause) -> bool) {
        let marks = self.clauses.iter().positions(is_mark).collect_vec();
        let rank = |&mark: &usize| {
            let Clause { head, body, .. } = &self.clauses[mark];
            let wider =
                marks.iter().filter(|&&own| subsumes(ontology, &self.clauses[own].body, body));
            (wider.count(), *head)
        };
        let ranked = marks.iter().copied().sorted_by_cached_key(rank).collect_vec();
        for (rank, &mark) in ranked.iter().enumerate() {
            let sign = self.clauses[mark].head.sign();
            let weaker =
                self.clauses.iter().enumerate().filter(|(i, _)| !ranked[rank..].contains(i));
            let against: f64 = weaker.map(|(_, clause)| (-sign * clause.weight).max(0.0)).sum();
            let weight = &mut self.clauses[mark].weight;
            *weight = sign * weight.abs().max((against - sign * self.bias + 1.0).ceil());
        }
    }
}
