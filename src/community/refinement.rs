//! Turns inventions into concepts of the taxonomy.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::Grouping;
use crate::dataset::Dataset;
use crate::logic::{Body, Class, Fact, Literal, Ontology, lgg};
use crate::model::{Definition, Model};
use crate::taxonomy::{Category, Cycle, Taxonomy};

/// Inventions are variants of one if the Jaccard index of their leaves is at least this.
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

/// What a person named, what a group's model invents, and what several users invented alike.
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
    let candidates = candidates(&grouping.model, members).chain(candidates(model, |_| 1));
    let mut accepted = Vec::<(Accepted, BTreeSet<Category>)>::new();
    for own in candidates.sorted_by_key(|own| !is_chosen(own)) {
        let leaves = match own.definition {
            Definition::Any(class) => leaves(&ontology.categories, class),
            Definition::All(_) => BTreeSet::new(),
        };
        let is_variant = |other: &BTreeSet<_>| {
            other.intersection(&leaves).count() as f64
                >= VARIANT * other.union(&leaves).count() as f64
        };
        match accepted.iter_mut().find(|(_, other)| is_variant(other)) {
            Some((first, _)) if !is_chosen(&own) => first.users = first.users.max(own.users),
            _ if is_chosen(&own) || own.users > 1 => accepted.push((own, leaves)),
            _ => {}
        }
    }
    accepted.into_iter().map(|(own, _)| own).unique_by(|own| own.name).collect()
}

/// The model's definitions, the most used first. `size` says how many people a user stands for.
fn candidates<'a>(
    model: &'a Model,
    size: impl Fn(&str) -> usize,
) -> std::vec::IntoIter<Accepted<'a>> {
    let users = model.inventions();
    let candidates = model.definitions().iter().map(|(name, definition)| {
        let own = if let Definition::Any(class) = definition { users.get(class) } else { None };
        Accepted { name, definition, users: own.into_iter().flatten().map(|user| size(user)).sum() }
    });
    candidates.sorted_by_key(|own| std::cmp::Reverse(own.users))
}

fn leaves(categories: &Taxonomy<Category>, class: &Class) -> BTreeSet<Category> {
    let below = class.members().iter().flat_map(|&member| categories.descendants(member));
    below.filter(|&category| categories.children(category).is_empty()).collect()
}

/// The dataset with a category for each of `accepted`.
///
/// An invention lies between its members and their minimal upper bounds. A join lies below its
/// parts, and each document that has all of them is classified under it.
pub fn refined(dataset: &Dataset, accepted: &[Accepted]) -> Result<Dataset, Cycle> {
    let ontology @ Ontology { types, categories } = dataset.ontology();
    let mut builder = categories.to_builder();
    for Accepted { name, definition, .. } in accepted {
        let (members, bounded) = match definition {
            Definition::Any(class) => (class.members(), std::slice::from_ref(class)),
            Definition::All(parts) => (&[][..], &parts[..]),
        };
        if let [only] = members {
            builder.keyword(categories.id(*only), name);
            continue;
        }
        members.iter().for_each(|&member| _ = builder.edge(categories.id(member), name));
        for parent in bounded.iter().flat_map(|class| class.minimal_upper_bounds(categories)) {
            builder.edge(name, categories.id(parent));
        }
    }
    let mut refined = dataset.over(Ontology { types: types.clone(), categories: builder.build()? });
    for (Accepted { name, definition, .. }, document) in
        accepted.iter().cartesian_product(dataset.documents())
    {
        if let (Definition::All(parts), Some(category)) =
            (definition, refined.ontology().categories.get(name))
        {
            let sorts = sorts(ontology, parts, document.facts);
            refined
                .classify(document.name, sorts.into_iter().map(|fact| Fact { category, ..fact }));
        }
    }
    Ok(refined)
}

/// For each lowest type t such that `t$(a+b+...)` holds of the document, the fact `t$_`.
fn sorts(ontology: &Ontology, parts: &[Class], document: &[Fact]) -> Vec<Fact> {
    let each = parts.iter().map(|part| {
        let own = document.iter().filter(|fact| part.contains(&ontology.categories, fact.category));
        let sorts = own.map(|&fact| Fact { ty: fact.ty, ..Fact::TOP }).collect_vec();
        (!sorts.is_empty()).then(|| Body::of(ontology, &sorts))
    });
    let common = each
        .collect::<Option<Vec<_>>>()
        .and_then(|each| each.into_iter().reduce(|a, b| lgg(ontology, &a, &b)));
    common
        .iter()
        .flat_map(|body| {
            body.literals().iter().flat_map(Literal::facts).pad_using(1, |_| Fact::TOP)
        })
        .collect()
}
