//! What changed from one model of a user to another.

use super::{Clause, UserModel};
use crate::logic::{Ontology, subsumes};

/// A clause that is new, gone or different.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Change<'a> {
    /// `added`, `removed`, `generalized`, `specialized`, `reweighted`, or `marked` if only its
    /// aspect, pin or mark as borrowed differs.
    pub kind: &'static str,
    /// The clause before.
    pub old: Option<&'a Clause>,
    /// The clause after.
    pub new: Option<&'a Clause>,
}

impl UserModel {
    /// The changes to the clauses that lead from this model to `new`.
    pub fn changes<'a>(&'a self, ontology: &Ontology, new: &'a Self) -> Vec<Change<'a>> {
        type Test<'t> = &'t dyn Fn(&Clause, &Clause) -> bool;
        let kinds: [(Option<&str>, Test); 5] = [
            (None, &|old, new| old == new),
            (Some("marked"), &|old, new| old.body == new.body && old.weight == new.weight),
            (Some("reweighted"), &|old, new| old.body == new.body),
            (Some("generalized"), &|old, new| subsumes(ontology, &new.body, &old.body)),
            (Some("specialized"), &|old, new| subsumes(ontology, &old.body, &new.body)),
        ];
        let (mut olds, mut news) = (Vec::from_iter(&self.clauses), Vec::from_iter(&new.clauses));
        let mut changes = Vec::new();
        for (kind, matches) in kinds {
            olds.retain(|&old| {
                let partner = news.iter().position(|new| new.head == old.head && matches(old, new));
                let new = partner.map(|position| news.remove(position));
                changes.extend(new.and(kind).map(|kind| Change { kind, old: Some(old), new }));
                new.is_none()
            });
        }
        changes.extend(olds.into_iter().map(|old| Change {
            kind: "removed",
            old: Some(old),
            new: None,
        }));
        changes.extend(news.into_iter().map(|new| Change {
            kind: "added",
            old: None,
            new: Some(new),
        }));
        changes
    }
}
