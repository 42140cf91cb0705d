//! Which inventions deserve a place in the taxonomy.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::Grouping;
use crate::logic::{Class, Ontology};
use crate::model::{Clause, Definition, Model, UserModel};
use crate::taxonomy::{Category, Taxonomy};

/// Inventions are variants of one if the Jaccard index of their leaves is at least this, or
/// if the later one lies within the earlier.
const VARIANT: f64 = 0.5;

/// A category that the refined taxonomy gets.
#[derive(Clone, Debug, PartialEq)]
pub struct Accepted<'a> {
    /// Its name in the model.
    pub name: &'a str,
    /// What it stands for.
    pub definition: &'a Definition,
    /// How many users share it, or the most shared of its variants.
    pub users: usize,
}

/// What a person named, and what a group's model or several users invented, if it has siblings
/// among its members or shortens the clauses that they share.
///
/// Of the variants of an invention, the first in that order is taken.
pub fn accepted<'a>(
    ontology: &Ontology,
    model: &'a Model,
    grouping: &'a Grouping,
) -> Vec<Accepted<'a>> {
    let chosen = BTreeSet::from_iter(model.chosen_names(ontology).map(|(name, _)| name.as_str()));
    let is_chosen = |own: &Accepted| chosen.contains(own.name);
    let members = |name: &str| {
        grouping
            .groups
            .iter()
            .filter(|group| group.name == name)
            .map(|group| group.members.len())
            .sum()
    };
    let categories = &ontology.categories;
    let pooled = candidates(categories, &grouping.model, members);
    let candidates = pooled.chain(candidates(categories, model, |_| 1));
    let mut accepted = Vec::<(Accepted, BTreeSet<Category>)>::new();
    for (own, is_concept) in candidates.sorted_by_key(|(own, _)| !is_chosen(own)) {
        let leaves = match own.definition {
            Definition::Any(class) => leaves(categories, class),
            Definition::All(_) => BTreeSet::new(),
        };
        let is_variant = |other: &BTreeSet<_>| {
            other.intersection(&leaves).count() as f64
                >= VARIANT * other.union(&leaves).count() as f64
                || !leaves.is_empty() && leaves.is_subset(other)
        };
        match accepted.iter_mut().find(|(_, other)| is_variant(other)) {
            Some((first, _)) if !is_chosen(&own) => first.users = first.users.max(own.users),
            _ if is_chosen(&own) || is_concept => accepted.push((own, leaves)),
            _ => {}
        }
    }
    accepted.into_iter().map(|(own, _)| own).unique_by(|own| own.name).collect()
}

/// The model's definitions, the most used first, and whether each deserves a place in the taxonomy.
/// `size` says how many people a user stands for.
fn candidates<'a>(
    categories: &Taxonomy<Category>,
    model: &'a Model,
    size: impl Fn(&str) -> usize,
) -> std::vec::IntoIter<(Accepted<'a>, bool)> {
    let inventors = model.inventions();
    let candidates = model.definitions().iter().map(|(name, definition)| {
        let class = if let Definition::Any(class) = definition { Some(class) } else { None };
        let own = class.and_then(|class| inventors.get(class)).into_iter().flatten();
        let users = own.clone().map(|user| size(user)).sum();
        let is_concept = class.filter(|_| users > 1).is_some_and(|class| {
            has_siblings(categories, class)
                || compresses(class, own.map(|user| (&model.users()[*user], size(user))))
        });
        (Accepted { name, definition, users }, is_concept)
    });
    candidates.sorted_by_key(|(own, _)| std::cmp::Reverse(own.users))
}

/// Whether two members have a parent in common, as those of a missing category do.
fn has_siblings(categories: &Taxonomy<Category>, class: &Class) -> bool {
    !class.members().iter().flat_map(|&member| categories.parents(member)).all_unique()
}

/// Whether the clauses that several people share, with the definition, have fewer heads and
/// literals than they have unfolded. Two interests that happen to share one literal do not.
fn compresses<'a>(class: &Class, users: impl Iterator<Item = (&'a UserModel, usize)>) -> bool {
    let contexts = users.flat_map(|(model, people)| {
        let clauses =
            model.clauses.iter().filter(|clause| clause.body.inventions().contains(class));
        let classes = |clause: &'a Clause| {
            BTreeSet::from_iter(clause.body.literals().iter().map(|l| &l.class))
        };
        clauses.map(classes).unique().map(move |context| (context, people))
    });
    let shared = contexts.into_grouping_map().sum().into_iter().filter(|&(_, people)| people > 1);
    let (folded, members) =
        (shared.map(|(context, _)| 1 + context.len()).sum::<usize>(), class.members().len());
    folded + 1 + members < members * folded
}

fn leaves(categories: &Taxonomy<Category>, class: &Class) -> BTreeSet<Category> {
    let below = class.members().iter().flat_map(|&member| categories.descendants(member));
    below.filter(|&category| categories.children(category).is_empty()).collect()
}
