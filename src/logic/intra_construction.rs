//! Inventing a category, and undoing that.

use std::collections::BTreeMap;

use itertools::{Itertools, iproduct};

use super::{Body, Class, Literal, Ontology};
use crate::taxonomy::Type;

/// Folds bodies that share all their categories but one each into a single body.
///
/// ```text
/// p :- shared, t1$a.
/// p :- shared, t2$b.    becomes    p :- shared, t$new.    where new is a or b
/// ```
///
/// Each part takes the minimal upper bounds of its own types. If that lifts no type, the result
/// covers exactly what the bodies covered together; otherwise it covers more.
///
/// `None` unless there are two or more bodies, each with exactly one literal whose category is
/// not in all the others, and those categories are incomparable.
pub fn intra_construct(ontology: &Ontology, bodies: &[&Body]) -> Option<Body> {
    let in_all = |class: &Class| bodies.iter().all(|body| types_of(body, class).count() > 0);
    let own = bodies.iter().map(|body| {
        let unshared = body.literals().iter().filter(|l| !in_all(&l.class));
        unshared.exactly_one().ok()
    });
    let own: Vec<&Literal> = own.collect::<Option<_>>()?;

    let categories = &ontology.categories;
    let comparable = |a: &Class, b: &Class| a.is_a(categories, b) || b.is_a(categories, a);
    if (own.iter().array_combinations()).any(|[a, b]| comparable(&a.class, &b.class)) {
        return None;
    }
    let members = own.iter().flat_map(|literal| literal.class.members());
    let invented = Class::any(categories, members.copied())?;

    // For each part of the result, the types that it has in each of the bodies.
    let mut parts: BTreeMap<&Class, Vec<Vec<Type>>> = BTreeMap::new();
    for Literal { class, .. } in bodies[0].literals().iter().filter(|l| in_all(&l.class)) {
        let types = bodies.iter().map(|body| types_of(body, class).collect());
        parts.insert(class, types.collect());
    }
    let own_types = own.iter().map(|literal| vec![literal.ty]).collect();
    let parts = parts.into_iter().chain([(&invented, own_types)]);
    let literals = parts.flat_map(|(class, types)| {
        (upper_bounds(ontology, types).into_iter()).map(|ty| Literal::new(ty, class.clone()))
    });
    Some(Body::new(ontology, literals))
}

/// The bodies without invented categories that together cover exactly what `body` covers.
pub fn unfold(ontology: &Ontology, body: &Body) -> Vec<Body> {
    let alternatives = body.literals().iter().map(|l| l.facts().collect_vec());
    let choices = alternatives.multi_cartesian_product();
    (choices.map(|facts| Body::of(ontology, &facts))).unique().collect()
}

fn types_of(body: &Body, class: &Class) -> impl Iterator<Item = Type> {
    let literals = body.literals().iter();
    literals.filter(move |l| l.class == *class).map(|l| l.ty)
}

/// Types above some type of each list, the minimal ones among them.
fn upper_bounds(ontology: &Ontology, lists: Vec<Vec<Type>>) -> Vec<Type> {
    let bounds = lists.into_iter().reduce(|so_far, next| {
        let pairs = iproduct!(so_far, next);
        let bounds = pairs.flat_map(|(a, b)| ontology.types.minimal_upper_bounds(a, b));
        bounds.unique().collect()
    });
    bounds.unwrap_or_default()
}
