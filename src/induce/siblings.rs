//! Finds the category that a taxonomy lacks between a parent and some of its children.

use itertools::Itertools;

use super::{objective::Stake, round::Round};
use crate::coverage::Cover;
use crate::logic::{Body, Class, Fact, Literal};
use crate::taxonomy::{Category, Concept};

const MAX_MEMBERS: usize = 12;

/// The best body in which some siblings take the place of one literal, or are added.
pub(super) fn regroup(body: &Body, round: &Round) -> Vec<Body> {
    let (ontology, top) = (round.ontology(), Literal::from(Fact::TOP));
    let bodies = body.literals().iter().chain([&top]).flat_map(|literal| {
        let rest = body.literals().iter().filter(move |&other| other != literal).cloned();
        let stem = round
            .sample()
            .index()
            .cover(&Body::from_reduced(rest.clone()).with(body.components().to_vec()));
        parents(literal, &stem, round).into_iter().filter_map(move |category| {
            let class = best_children(Fact { ty: literal.ty, category }, &stem, round)?;
            Some(
                body.with_literals(ontology, rest.clone().chain([Literal::new(literal.ty, class)])),
            )
        })
    });
    round.best(bodies.filter(|new| new != body), 1)
}

/// The categories near the literal's, and those below it under which most of the pull lies.
fn parents(literal: &Literal, stem: &Cover, round: &Round) -> Vec<Category> {
    let (categories, index) = (&round.ontology().categories, round.sample().index());
    let pull = |category| {
        index
            .id(Fact { ty: literal.ty, category })
            .map_or(0.0, |id| round.stake_within(stem, id).pull)
    };
    let members = literal.class.members();
    let above = members.iter().flat_map(|&member| categories.parents(member)).copied();
    let mut below = members.to_vec();
    let (most, mut next) = (0.8 * members.iter().map(|&member| pull(member)).sum::<f64>(), 0);
    while let Some(&category) = below.get(next).filter(|_| most > 0.0 && next < MAX_MEMBERS) {
        below.extend(categories.children(category).iter().filter(|&&child| pull(child) > most));
        next += 1;
    }
    above
        .chain(below)
        .unique()
        .filter(|&category| category != Category::TOP || members != [category])
        .collect()
}

/// Of the children with the most pull, the purest first, each if the examples that it adds pull at
/// least half as hard as those before them.
fn best_children(parent: Fact, stem: &Cover, round: &Round) -> Option<Class> {
    let (categories, index) = (&round.ontology().categories, round.sample().index());
    let children = categories
        .children(parent.category)
        .iter()
        .filter_map(|&category| index.id(Fact { category, ..parent }));
    let stakes = children.map(|child| (round.stake_within(stem, child), child));
    let strength = |stake: Stake| stake.pull / (stake.drag + 1.0);
    let strongest = stakes.k_largest_by(MAX_MEMBERS, |a, b| a.0.pull.total_cmp(&b.0.pull));
    let (mut rest, mut sum) = (stem.clone(), Stake::default());
    let members = strongest.sorted_by(|a, b| strength(b.0).total_cmp(&strength(a.0))).filter(
        |&(_, child)| {
            let added = round.stake_within(&rest, child);
            let is_strong = strength(added) > strength(sum) / 2.0;
            if is_strong {
                sum += added;
                rest.difference_with(&index.column(child).cover);
            }
            is_strong
        },
    );
    Class::any(categories, members.map(|(_, child)| index.fact(child).category))
        .filter(Class::is_invented)
}
