//! What changed from one model of a user to another.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hash;

use itertools::Itertools;

use super::{Clause, UserModel};
use crate::coverage::Index;
use crate::logic::{Body, Literal, Ontology, subsumes};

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
        let mut pairing = Pairing {
            olds: Vec::from_iter(&self.clauses),
            news: Vec::from_iter(&new.clauses),
            changes: Vec::new(),
        };
        pairing.equal(None, |own| {
            (&own.body, own.weight.to_bits(), &own.aspect, own.pinned, own.forced, own.borrowed)
        });
        pairing.equal(Some("marked"), |own| (&own.body, own.weight.to_bits()));
        pairing.equal(Some("reweighted"), |own| &own.body);
        let pairs = subsuming(ontology, &pairing.news, &pairing.olds);
        pairing.take(Some("generalized"), pairs.into_iter().map(|(new, old)| (old, new)).collect());
        pairing.take(Some("specialized"), subsuming(ontology, &pairing.olds, &pairing.news));
        let Pairing { olds, news, mut changes } = pairing;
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

/// The clauses that have no partner yet, and the changes between those that do.
struct Pairing<'a> {
    olds: Vec<&'a Clause>,
    news: Vec<&'a Clause>,
    changes: Vec<Change<'a>>,
}

impl<'a> Pairing<'a> {
    /// Pairs the clauses of one head and one key.
    fn equal<K: Hash + Eq>(&mut self, kind: Option<&'static str>, key: impl Fn(&'a Clause) -> K) {
        let key = |own: &'a Clause| (own.head, key(own));
        let mut open = (0..self.news.len()).rev().into_group_map_by(|&own| key(self.news[own]));
        let pairs = self
            .olds
            .iter()
            .enumerate()
            .filter_map(|(old, own)| Some((old, open.get_mut(&key(own))?.pop()?)));
        self.take(kind, pairs.collect());
    }

    /// Records pairs of an old and a new position.
    fn take(&mut self, kind: Option<&'static str>, pairs: BTreeMap<usize, usize>) {
        let changes = pairs.iter().filter_map(|(&old, &new)| {
            Some(Change { kind: kind?, old: Some(self.olds[old]), new: Some(self.news[new]) })
        });
        self.changes.extend(changes);
        let paired = BTreeSet::from_iter(pairs.values());
        self.olds = (0..self.olds.len())
            .filter(|own| !pairs.contains_key(own))
            .map(|own| self.olds[own])
            .collect();
        self.news = (0..self.news.len())
            .filter(|own| !paired.contains(own))
            .map(|own| self.news[own])
            .collect();
    }
}

/// Pairs each general clause with the first specific one of its head that it subsumes.
///
/// It can subsume only those whose literals, taken for a document, its own literals cover.
fn subsuming(
    ontology: &Ontology,
    general: &[&Clause],
    specific: &[&Clause],
) -> BTreeMap<usize, usize> {
    let facts = |own: &&Clause| own.body.literals().iter().flat_map(Literal::facts).collect_vec();
    let documents = specific.iter().map(facts).collect_vec();
    let index = Index::new(ontology, documents.iter().map(Vec::as_slice));
    let mut open = index.everything();
    let pairs = general.iter().enumerate().filter_map(|(position, high)| {
        let cover = index.cover(&Body::from_reduced(high.body.literals().to_vec()));
        let is_below = |&own: &usize| {
            specific[own].head == high.head && subsumes(ontology, &high.body, &specific[own].body)
        };
        let partner = (&cover & &open).into_ones().find(is_below)?;
        open.remove(partner);
        Some((position, partner))
    });
    pairs.collect()
}
