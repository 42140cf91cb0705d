//! [Proptest](mod@proptest) strategies over random DAGs, for testing operators. Needs the feature
//! `proptest`.
//!
//! ```
//! use oyster::arbitrary::bodies;
//! use oyster::logic::{lgg, subsumes};
//!
//! proptest::proptest!(|((ontology, [a, b]) in bodies())| {
//!     assert!(subsumes(&ontology, &lgg(&ontology, &a, &b), &a));
//! });
//! ```

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::logic::{Body, Class, Fact, Literal, Ontology};
use crate::taxonomy::{Concept, TOP, Taxonomy};

/// A DAG of up to `size` concepts besides the top. Many are no lattice.
pub fn taxonomy<C: Concept>(size: usize) -> impl Strategy<Value = Taxonomy<C>> {
    let name = |number: usize| format!("{}{number}", &C::KIND[..1]);
    vec(vec(any::<Index>(), 0..=3), size / 2..=size).prop_map(move |concepts| {
        let edges = concepts.iter().enumerate().flat_map(|(child, picks)| {
            // Parents among the first few make concepts share them, as non-lattices need.
            let parents = picks.iter().map(move |pick| pick.index(size.div_ceil(2)));
            let parents = parents.filter(move |&parent| parent < child).map(name);
            parents.chain([TOP.to_owned()]).map(move |parent| (name(child), parent))
        });
        Taxonomy::from_edges(edges).expect("parents come before their children")
    })
}

/// Up to 4 types and 8 categories: small enough to enumerate.
pub fn ontology() -> impl Strategy<Value = Ontology> {
    (taxonomy(4), taxonomy(8)).prop_map(|(types, categories)| Ontology { types, categories })
}

/// Up to four classifications.
pub fn document(ontology: &Ontology) -> impl Strategy<Value = Vec<Fact>> + use<> {
    let fact = (concept(&ontology.types), concept(&ontology.categories));
    vec(fact.prop_map(|(ty, category)| Fact { ty, category }), 0..=4)
}

/// A body of up to three literals, each of whose categories has up to `members` members. With
/// more than one, some are invented.
pub fn body(ontology: &Ontology, members: usize) -> impl Strategy<Value = Body> + use<> {
    let literal = (concept(&ontology.types), vec(concept(&ontology.categories), 1..=members));
    let ontology = ontology.clone();
    vec(literal, 0..=3).prop_map(move |literals| {
        let literals = literals.into_iter().filter_map(|(ty, members)| {
            Some(Literal::new(ty, Class::any(&ontology.categories, members)?))
        });
        Body::new(&ontology, literals)
    })
}

/// An ontology and `N` bodies over its given categories.
pub fn bodies<const N: usize>() -> impl Strategy<Value = (Ontology, [Body; N])> {
    bodies_with(1)
}

/// An ontology and `N` bodies, some with invented categories.
pub fn bodies_with_inventions<const N: usize>() -> impl Strategy<Value = (Ontology, [Body; N])> {
    bodies_with(3)
}

fn bodies_with<const N: usize>(members: usize) -> impl Strategy<Value = (Ontology, [Body; N])> {
    ontology().prop_flat_map(move |ontology| {
        let bodies = std::array::from_fn(|_| body(&ontology, members));
        (Just(ontology), bodies)
    })
}

fn concept<C: Concept>(taxonomy: &Taxonomy<C>) -> impl Strategy<Value = C> + use<C> {
    select(Vec::from_iter(0..taxonomy.concepts().len())).prop_map(C::from_index)
}
