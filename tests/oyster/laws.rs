//! Each operator's laws, on random DAGs.

use itertools::{Itertools, iproduct};
use oyster::arbitrary::{bodies, bodies_with_inventions, document, ontology, taxonomy};
use oyster::coverage::Index;
use oyster::dataset::Dataset;
use oyster::deadline::Deadline;
use oyster::formats::{model_text, parse_model};
use oyster::logic::*;
use oyster::model::{Clause, Head, Model, UserModel, prove};
use oyster::prolog::{Claim, Extent, check};
use oyster::taxonomy::{Category, Concept, Taxonomy};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::support::seeded;

/// The order by its definition, with none of the taxonomy's shortcuts.
fn reaches<C: Concept>(taxonomy: &Taxonomy<C>, low: C, high: C) -> bool {
    low == high || taxonomy.parents(low).iter().any(|&parent| reaches(taxonomy, parent, high))
}

fn all_facts(ontology: &Ontology) -> Vec<Fact> {
    let pairs = iproduct!(ontology.types.concepts(), ontology.categories.concepts());
    pairs.map(|(ty, category)| Fact { ty, category }).collect()
}

/// Every document of up to three facts that each prove a literal of `body`. Further facts only
/// make more bodies cover a document, so these stand for all possible documents that it covers.
fn covered_documents(ontology: &Ontology, body: &Body) -> impl Iterator<Item = Vec<Fact>> {
    let proofs = |literal: &Literal| {
        all_facts(ontology).into_iter().filter(|&f| literal.holds(ontology, f)).collect_vec()
    };
    body.literals().iter().map(proofs).multi_cartesian_product()
}

/// Bodies of any kind, and documents to try them on.
fn scene<const N: usize>() -> impl Strategy<Value = (Ontology, [Body; N], Vec<Vec<Fact>>)> {
    bodies_with_inventions().prop_flat_map(|(ontology, bodies)| {
        let documents = vec(document(&ontology), 1..24);
        (Just(ontology), Just(bodies), documents)
    })
}

/// Bodies that differ in one literal and, unless `same_types`, in their types; with their folding.
fn foldable(same_types: bool) -> impl Strategy<Value = (Ontology, Vec<Body>, Body)> {
    let parts = ontology().prop_flat_map(|o| (document(&o), document(&o), Just(o)));
    parts.prop_filter_map("does not fold", move |(shared, own, ontology)| {
        let bodies = own.iter().map(|&fact| {
            let retyped = |f: &Fact| if same_types { *f } else { Fact { ty: fact.ty, ..*f } };
            let fact = if same_types { Fact { ty: own[0].ty, ..fact } } else { fact };
            Body::of(&ontology, &shared.iter().take(2).map(retyped).chain([fact]).collect_vec())
        });
        let bodies = bodies.collect_vec();
        // Where reduction takes a shared literal from some bodies only, the others' type is lifted.
        let size = shared.iter().take(2).unique().count() + 1;
        if same_types && bodies.iter().any(|body| body.len() < size) {
            return None;
        }
        let folded = intra_construct(&ontology, &bodies.iter().collect_vec())?;
        Some((ontology, bodies, folded))
    })
}

fn model_of(bodies: &[Body], weight: f64) -> UserModel {
    let clauses = bodies.iter().zip(Head::BOTH.into_iter().cycle()).map(|(body, head)| Clause {
        weight: head.sign() * weight,
        ..Clause::new(head, body.clone())
    });
    UserModel { bias: weight - 1.0, clauses: clauses.collect() }
}

#[test]
fn the_random_dags_include_non_lattices() {
    let runner = &mut TestRunner::new(seeded(0));
    let dags = (0..200).map(|_| taxonomy::<Category>(8).new_tree(runner).unwrap().current());
    let is_no_lattice = |dag: &Taxonomy<Category>| {
        let mut pairs = iproduct!(dag.concepts(), dag.concepts());
        pairs.any(|(a, b)| dag.minimal_upper_bounds(a, b).len() > 1)
    };
    assert!(dags.filter(is_no_lattice).count() >= 20);
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn is_a_is_reachability(dag in taxonomy::<Category>(14)) {
        for (a, b) in iproduct!(dag.concepts(), dag.concepts()) {
            prop_assert_eq!(dag.is_a(a, b), reaches(&dag, a, b));
            let above = |c| reaches(&dag, a, c) && reaches(&dag, b, c);
            let has_lower = |c| dag.concepts().any(|d| d != c && above(d) && reaches(&dag, d, c));
            let minimal = dag.concepts().filter(|&c| above(c) && !has_lower(c));
            prop_assert_eq!(dag.minimal_upper_bounds(a, b), minimal.collect_vec());
        }
    }

    #[test]
    fn subsumption_is_a_partial_order((o, bodies) in bodies_with_inventions::<8>()) {
        for (a, b) in iproduct!(&bodies, &bodies) {
            prop_assert_eq!(subsumes(&o, a, b) && subsumes(&o, b, a), a == b);
            for c in bodies.iter().filter(|c| subsumes(&o, a, b) && subsumes(&o, b, c)) {
                prop_assert!(subsumes(&o, a, c));
            }
        }
    }

    #[test]
    fn subsumption_is_coverage_of_all_documents((o, [a, b]) in bodies_with_inventions()) {
        let covers_all = covered_documents(&o, &b).all(|document| covers(&o, &a, &document));
        prop_assert_eq!(subsumes(&o, &a, &b), covers_all);
    }

    #[test]
    fn the_lgg_is_a_commutative_idempotent_upper_bound((o, [a, b]) in bodies_with_inventions()) {
        let both = lgg(&o, &a, &b);
        prop_assert!(subsumes(&o, &both, &a) && subsumes(&o, &both, &b));
        prop_assert_eq!(both, lgg(&o, &b, &a));
        prop_assert_eq!(lgg(&o, &a, &a), a);
    }

    #[test]
    fn the_lgg_is_the_conjunction_of_all_common_literals((o, [a, b]) in bodies()) {
        let common = all_facts(&o).into_iter().filter(|&fact| {
            [&a, &b].iter().all(|body| subsumes(&o, &Body::of(&o, &[fact]), body))
        });
        prop_assert_eq!(lgg(&o, &a, &b), Body::of(&o, &common.collect_vec()));
    }

    #[test]
    fn the_lgg_is_associative((o, [a, b, c]) in bodies()) {
        prop_assert_eq!(lgg(&o, &lgg(&o, &a, &b), &c), lgg(&o, &a, &lgg(&o, &b, &c)));
    }

    #[test]
    fn so_it_is_and_least_given_all_inventions((o, [a, b, c]) in bodies_with_inventions()) {
        let invented = [&a, &b, &c].into_iter().flat_map(Body::inventions).cloned().collect_vec();
        let lgg = |a: &Body, b: &Body| lgg_with(&o, &invented, a, b);
        prop_assert_eq!(lgg(&lgg(&a, &b), &c), lgg(&a, &lgg(&b, &c)));
        let classes = o.categories.concepts().map(Class::from).chain(invented.clone());
        for (class, ty) in iproduct!(classes, o.types.concepts()) {
            let bound = Body::new(&o, [Literal::new(ty, class)]);
            let is_bound = subsumes(&o, &bound, &a) && subsumes(&o, &bound, &b);
            prop_assert_eq!(subsumes(&o, &bound, &lgg(&a, &b)), is_bound);
        }
    }

    #[test]
    fn truncation_only_generalizes((o, [body]) in bodies_with_inventions()) {
        let above = truncations(&o, &body);
        prop_assert_eq!(above.is_empty(), body.is_empty());
        for truncated in above {
            prop_assert!(subsumes(&o, &truncated, &body) && truncated != body);
        }
    }

    #[test]
    fn reduction_keeps_coverage((o, bodies, documents) in scene::<2>()) {
        let literals = bodies.iter().flat_map(Body::literals).cloned().collect_vec();
        let reduced = Body::new(&o, literals.clone());
        for document in documents {
            let holds = |literal: &Literal| document.iter().any(|&fact| literal.holds(&o, fact));
            prop_assert_eq!(covers(&o, &reduced, &document), literals.iter().all(holds));
        }
        for pair in reduced.literals().iter().permutations(2) {
            prop_assert!(!pair[0].implies(&o, pair[1]));
        }
    }

    #[test]
    fn intra_construction_loses_no_document((o, bodies, folded) in foldable(false)) {
        let unfolded = unfold(&o, &folded);
        for body in bodies {
            prop_assert!(subsumes(&o, &folded, &body));
            prop_assert!(unfolded.iter().any(|part| subsumes(&o, part, &body)));
        }
    }

    #[test]
    fn with_no_type_lifted_it_keeps_coverage_and_unfolds((o, bodies, folded) in foldable(true)) {
        for document in covered_documents(&o, &folded) {
            prop_assert!(bodies.iter().any(|body| covers(&o, body, &document)));
        }
        prop_assert_eq!(
            unfold(&o, &folded).into_iter().sorted().collect_vec(),
            bodies.into_iter().sorted().collect_vec()
        );
    }

    #[test]
    fn bitsets_and_proofs_agree_with_subsumption((o, [body], documents) in scene()) {
        let index = Index::new(&o, documents.iter().map(Vec::as_slice));
        let cover = index.cover(&body);
        for (position, document) in documents.iter().enumerate() {
            prop_assert_eq!(cover[position], subsumes(&o, &body, &Body::of(&o, document)));
            prop_assert_eq!(cover[position], covers(&o, &body, document));
            let is_proved = |literal| prove(&o, literal, document).is_some();
            prop_assert_eq!(cover[position], body.literals().iter().all(is_proved));
        }
        let [first, last] = [0, documents.len() - 1].map(|i| Body::of(&o, &documents[i]));
        prop_assert_eq!(index.lgg(&o, &last, &[0]), lgg(&o, &last, &first));
    }

    #[test]
    fn a_model_survives_writing_and_reading(
        (o, bodies) in bodies_with_inventions::<4>(),
        user in any::<String>(),
        weight in 1e-9..1e3,
    ) {
        let mut model = Model::default();
        model.insert(&o, &user, model_of(&bodies, weight)).unwrap();
        let text = model_text(&model, &Dataset::new(o.clone()));
        prop_assert_eq!(parse_model(&text, &o).unwrap(), model);
    }
}

proptest! {
    // Each case starts a Prolog machine.
    #![proptest_config(seeded(40))]

    #[test]
    fn scryer_agrees_with_the_bitsets((o, bodies, documents) in scene::<16>()) {
        let mut dataset = Dataset::new(o.clone());
        let ids = documents.iter().enumerate();
        let ids = ids.map(|(n, facts)| dataset.classify(&n.to_string(), facts.clone())).collect();
        let index = Index::new(&o, documents.iter().map(Vec::as_slice));
        let claim = Claim::new("u", &model_of(&bodies, 1.0), ids, &index);
        let checked = check(&dataset, &[claim], Extent::All, 0, Deadline::default(), |_, _| {}).unwrap();
        prop_assert_eq!(checked.pairs, bodies.len() * documents.len());
    }
}
