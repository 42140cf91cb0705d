//! Generalizing past the lgg, and the way back.

use itertools::Itertools;

use super::{Body, Class, Literal, Ontology};

/// The bodies one step above `body`: with a type lifted, a category lifted or a literal dropped.
///
/// A category lifts to a parent, and an invented one to a minimal upper bound of its members.
/// The paper's remaining step, merging clauses, is their [`lgg`](super::lgg).
pub fn truncations(ontology: &Ontology, body: &Body) -> Vec<Body> {
    let steps = body.literals().iter().enumerate().flat_map(|(i, literal)| {
        let lifted = lifts(ontology, literal).map(Some);
        (lifted.chain([None])).map(move |by| body.replace(ontology, i, by))
    });
    steps.unique().collect()
}

/// The bodies one step below `body`: with a type or a category narrowed to a child, or an invented
/// category to one of its members.
pub fn specializations(ontology: &Ontology, body: &Body) -> Vec<Body> {
    let steps = body.literals().iter().enumerate().flat_map(|(i, Literal { ty, class })| {
        let categories = match class.members() {
            &[given] => ontology.categories.children(given),
            members => members,
        };
        let types = ontology.types.children(*ty).iter().map(|&ty| Literal::new(ty, class.clone()));
        let narrowed = categories.iter().map(|&category| Literal::new(*ty, category)).chain(types);
        narrowed.map(move |by| body.replace(ontology, i, Some(by)))
    });
    steps.unique().collect()
}

fn lifts(ontology: &Ontology, literal: &Literal) -> impl Iterator<Item = Literal> {
    let Literal { ty, class } = literal;
    let categories = match *class.members() {
        [given] => ontology.categories.parents(given).to_vec(),
        _ => class.minimal_upper_bounds(&ontology.categories),
    };
    let types = ontology.types.parents(*ty).iter();
    (types.map(|&ty| Literal::new(ty, class.clone())))
        .chain(Literal::join::<Class>(*ty, categories.into_iter().map_into()))
}
