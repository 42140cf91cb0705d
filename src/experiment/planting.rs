//! Random taxonomies, hidden clauses, and documents that put those clauses to the test.

use itertools::Itertools;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::WorldSpec;
use crate::logic::{Body, Fact, Literal, Ontology};
use crate::model::{Clause, Head, UserModel};
use crate::random::Random;
use crate::taxonomy::{Concept, Cycle, TOP, Taxonomy};

/// `size` concepts on up to `depth` levels that widen by a constant factor.
pub(super) fn taxonomy<C: Concept>(
    size: usize,
    depth: usize,
    second_parents: f64,
    random: &mut Random,
) -> Result<Taxonomy<C>, Cycle> {
    let total = |factor: usize| {
        (0..depth).fold(0usize, |sum, _| (sum + 1).saturating_mul(factor).min(size))
    };
    let branching = (2..).find(|&factor| total(factor) >= size).unwrap_or(size);
    let name = |number: usize| format!("{}{number}", &C::KIND[..1]);
    let mut edges =
        Vec::from_iter((1..=branching.min(size)).map(|root| (name(root), TOP.to_owned())));
    let mut above = 1..branching + 1;
    while above.end <= size {
        let level = above.end..(above.end + above.len() * branching).min(size + 1);
        for (concept, parent) in level.clone().zip(above.clone().cycle()) {
            edges.push((name(concept), name(parent)));
            if random.random_bool(second_parents) {
                edges.push((name(concept), name(random.random_range(above.clone()))));
            }
        }
        above = level;
    }
    Taxonomy::from_edges(edges)
}

/// A leaf at or below `concept`, by a random walk down.
pub(super) fn leaf<C: Concept>(taxonomy: &Taxonomy<C>, mut concept: C, random: &mut Random) -> C {
    while let Some(&child) = taxonomy.children(concept).choose(random) {
        concept = child;
    }
    concept
}

/// A concept on the way up from a random leaf: neither the leaf nor a root, if the way is long enough.
fn inner<C: Concept>(taxonomy: &Taxonomy<C>, random: &mut Random) -> C {
    let start = leaf(taxonomy, C::TOP, random);
    let way = std::iter::successors(Some(start), |&c| taxonomy.parents(c).first().copied());
    match way.collect_vec().as_slice() {
        [_, middle @ .., _, _] if !middle.is_empty() => {
            middle[random.random_range(0..middle.len())]
        }
        [_, root, _] => *root,
        _ => start,
    }
}

/// The hidden model of one taste group. An exception shares a literal with its interest.
pub(super) fn taste(ontology: &Ontology, spec: &WorldSpec, random: &mut Random) -> UserModel {
    let mut literal = || {
        let ty =
            if random.random_bool(0.4) { inner(&ontology.types, random) } else { Concept::TOP };
        Literal::new(ty, inner(&ontology.categories, random))
    };
    let mut clauses = Vec::new();
    for aspect in 1..=spec.interests {
        let body = Body::new(ontology, (0..spec.literals).map(|_| literal()));
        let aspect = aspect.to_string();
        clauses.push(Clause { aspect, ..Clause::new(Head::Pinterest, body) });
    }
    for interest in (0..spec.interests).cycle().take(spec.exceptions) {
        let Clause { aspect, body, .. } = clauses[interest].clone();
        let body = Body::new(ontology, body.literals().iter().take(1).cloned().chain([literal()]));
        clauses.push(Clause { aspect, ..Clause::new(Head::Ninterest, body) });
    }
    UserModel::new(clauses)
}

/// A document that fits a clause, or nearly does, or is about nothing in particular.
pub(super) fn document(
    ontology: &Ontology,
    spec: &WorldSpec,
    taste: &UserModel,
    random: &mut Random,
) -> Vec<Fact> {
    let mut wanted = Vec::new();
    let is_near_miss = random.random_bool(spec.near_misses);
    // Exceptions stay a minority, so that each interest is true when read alone.
    let chance = |clause: &Clause| if clause.head == Head::Pinterest { 3 } else { 1 };
    let clause = taste.clauses.choose_weighted(random, chance).ok();
    if let Some(clause) = clause.filter(|_| is_near_miss || random.random_bool(0.7)) {
        // An exception only shows on a document that its interest covers.
        let related = taste.clauses.iter().filter(|other| {
            *other == clause || other.head == Head::Pinterest && other.aspect == clause.aspect
        });
        wanted.extend(related.flat_map(|c| c.body.literals()).flat_map(Literal::facts).unique());
    }
    if is_near_miss && !wanted.is_empty() {
        let missed = wanted.swap_remove(random.random_range(0..wanted.len()));
        wanted.extend(ontology.parents(missed).collect_vec().choose(random));
    }
    wanted.extend(std::iter::repeat_n(Fact::TOP, random.random_range(1..=3)));
    let instance = |fact: Fact| Fact {
        ty: leaf(&ontology.types, fact.ty, random),
        category: leaf(&ontology.categories, fact.category, random),
    };
    wanted.into_iter().map(instance).collect()
}
