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

use crate::dataset::{Dataset, Relations};
use crate::logic::relational::{Argument, Condition, Constant, Database, Language, Test, Variable};
use crate::logic::{Body, Class, Fact, Literal, Ontology};
use crate::taxonomy::{Category, Concept, TOP, Taxonomy};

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

/// The objects of [`related`] datasets are `o0` to `o3`, and their numbers 0 to 3.
const OBJECTS: usize = 4;

/// A first-order body over the relations of [`related`] datasets: up to three of those, and two tests.
pub fn first_order_body(ontology: &Ontology) -> impl Strategy<Value = Body> + use<> {
    let variable = || prop_oneof![Just(Variable::DOCUMENT), (0..2usize).prop_map(Variable::Local)];
    let constant = |prefix| {
        (0..OBJECTS)
            .prop_map(move |own| Argument::Constant(Constant::new(format!("{prefix}{own}"))))
    };
    let object = || prop_oneof![4 => variable().prop_map(Argument::Variable), 1 => constant("o")];
    let number = prop_oneof![Just(Argument::Variable(Variable::Local(2))), constant("")];
    let relation = prop_oneof![
        (object(), object()).prop_map(|(a, b)| Condition::Relation("link".into(), vec![a, b])),
        (object(), number).prop_map(|(a, b)| Condition::Relation("size".into(), vec![a, b])),
    ];
    let sort = (variable(), concept(&ontology.types), concept::<Category>(&ontology.categories));
    let test = prop_oneof![
        sort.prop_map(|(own, ty, category)| Condition::Test(
            own,
            Test::Sort(Literal::new(ty, category))
        )),
        (0..OBJECTS, any::<bool>()).prop_map(|(bound, is_lower)| {
            let test = if is_lower { Test::AtLeast } else { Test::AtMost };
            Condition::Test(Variable::Local(2), test((bound as f64).into()))
        }),
    ];
    let ontology = ontology.clone();
    (vec(relation, 0..=3), vec(test, 0..=2))
        .prop_map(move |(a, b)| Body::of_conditions(&ontology, [a, b].concat()))
}

/// Four classified documents, with the relations `link` between them and `size` to numbers.
pub fn related(ontology: &Ontology) -> impl Strategy<Value = Dataset> + use<> {
    let (ontology, documents) = (ontology.clone(), vec(document(ontology), OBJECTS));
    (documents, vec((0..2usize, 0..OBJECTS, 0..OBJECTS), 0..16)).prop_map(
        move |(documents, facts)| {
            let (mut dataset, mut database) = (Dataset::new(ontology.clone()), Database::default());
            let arguments =
                Vec::from_iter(documents.into_iter().enumerate().map(|(number, facts)| {
                    dataset.classify(&format!("o{number}"), facts);
                    vec![database.intern(&format!("o{number}"))]
                }));
            let relations = ["link", "size"].map(|name| database.declare(&name.into(), 2));
            for (relation, from, to) in facts {
                let row = [format!("o{from}"), format!("{}{to}", ["o", ""][relation])];
                let row = row.map(|own| database.intern(&own));
                database.insert(relations[relation], &row);
            }
            let (language, (derived, rules)) =
                (Language::inferred(&database, &arguments, &relations), Default::default());
            dataset.relate(Relations {
                database,
                language,
                arguments,
                target: None,
                derived,
                rules,
            });
            dataset
        },
    )
}

/// A [`related`] dataset and `N` first-order bodies over it.
pub fn first_order<const N: usize>() -> impl Strategy<Value = (Dataset, [Body; N])> {
    ontology().prop_flat_map(|own| (related(&own), std::array::from_fn(|_| first_order_body(&own))))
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
