//! The laws of first-order clauses, on random databases.

use std::collections::HashMap;

use itertools::{Itertools, iproduct};
use oyster::arbitrary::first_order;
use oyster::coverage::Index;
use oyster::dataset::{Dataset, DocumentId};
use oyster::formats::{model_text, parse_model};
use oyster::logic::relational::{Argument, Condition, Test, Variable};
use oyster::logic::*;
use oyster::model::{Clause, Head, Model, UserModel};
use oyster::prolog::{Claim, Extent, Notation, check};
use proptest::{prelude::*, strategy::ValueTree, test_runner::TestRunner};

use crate::support::{dataset, seeded};

/// Tries every constant for every variable.
fn holds(dataset: &Dataset, body: &Body, document: DocumentId) -> bool {
    let (database, conditions) =
        (&dataset.relations().unwrap().database, body.conditions().collect_vec());
    let locals = conditions
        .iter()
        .flat_map(Condition::variables)
        .filter(Variable::is_local)
        .unique()
        .collect_vec();
    let constants =
        iproduct!(["o", ""], 0..4).map(|(prefix, own)| format!("{prefix}{own}")).collect_vec();
    locals.iter().map(|_| constants.iter().map(String::as_str)).multi_cartesian_product().any(
        |values| {
            let mut theta: HashMap<_, _> = locals.iter().copied().zip(values).collect();
            theta.insert(Variable::DOCUMENT, dataset.document(document).name);
            conditions.iter().all(|condition| match condition {
                Condition::Relation(name, arguments) => {
                    let texts = arguments.iter().map(|own| match own {
                        Argument::Variable(own) => theta[own],
                        Argument::Constant(own) => own.text(),
                    });
                    let mut rows = database.relation(database.find(name, 2).unwrap()).rows();
                    rows.any(|row| {
                        row.iter().map(|&own| database.constant(own).text()).eq(texts.clone())
                    })
                }
                Condition::Test(own, Test::Sort(literal)) => {
                    dataset.get(theta[own]).is_some_and(|object| {
                        dataset
                            .document(object)
                            .facts
                            .iter()
                            .any(|&fact| literal.holds(dataset.ontology(), fact))
                    })
                }
                Condition::Test(own, Test::AtLeast(bound)) => {
                    theta[own].parse().is_ok_and(|own: f64| own >= bound.0)
                }
                Condition::Test(own, Test::AtMost(bound)) => {
                    theta[own].parse().is_ok_and(|own: f64| own <= bound.0)
                }
                Condition::Test(own, Test::OneOf(members)) => {
                    members.iter().any(|member| member.text() == theta[own])
                }
            })
        },
    )
}

fn ids(dataset: &Dataset) -> Vec<DocumentId> {
    dataset.documents().map(|own| own.id).collect()
}

fn model_of(ontology: &Ontology, bodies: &[Body]) -> Model {
    let (mut model, clauses) =
        (Model::default(), bodies.iter().map(|own| Clause::new(Head::Pinterest, own.clone())));
    model.insert(ontology, "u", UserModel::new(clauses.collect())).unwrap();
    model
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn coverage_is_what_a_naive_prover_finds((dataset, [body]) in first_order()) {
        let cover = Index::of_all(&dataset).cover(&body);
        for document in ids(&dataset) {
            let expected = holds(&dataset, &body, document);
            prop_assert_eq!([cover[document.index()], dataset.covers(&body, document)], [expected; 2]);
        }
    }

    #[test]
    fn subsumption_is_a_preorder_that_implies_coverage((dataset, [a, b]) in first_order()) {
        let (ontology, index) = (dataset.ontology(), Index::of_all(&dataset));
        let above = truncations(ontology, &a);
        let bodies = above.iter().take(4).flat_map(|own| truncations(ontology, own).into_iter().take(2));
        let bodies = bodies.chain(above.iter().take(4).cloned()).chain([a.clone(), b]).collect_vec();
        prop_assert!(subsumes(ontology, &a, &a) && above.iter().all(|own| subsumes(ontology, own, &a)));
        for (x, y) in iproduct!(&bodies, &bodies).filter(|(x, y)| subsumes(ontology, x, y)) {
            prop_assert!(index.cover(y).is_subset(&index.cover(x)));
            prop_assert!(bodies.iter().all(|z| !subsumes(ontology, y, z) || subsumes(ontology, x, z)));
        }
    }

    /// Every upper bound lies above `a`, so truncating `a` again and again meets them.
    #[test]
    fn the_lgg_is_the_least_upper_bound((dataset, [a, b]) in first_order()) {
        let (ontology, mut above) = (dataset.ontology(), vec![a.clone()]);
        let both = lgg(ontology, &a, &b);
        prop_assert!(subsumes(ontology, &both, &a) && subsumes(ontology, &both, &b));
        for _ in 0..4 {
            above = above.iter().flat_map(|own| truncations(ontology, own)).unique().take(150).collect();
            prop_assert!(above.iter().all(|own| subsumes(ontology, own, &b) == subsumes(ontology, own, &both)));
        }
    }

    #[test]
    fn reduction_keeps_meaning_and_leaves_nothing_to_drop((dataset, [a, b]) in first_order()) {
        let (ontology, body) = (dataset.ontology(), a.with(b.components().to_vec()));
        let (reduced, index) = (reduce(ontology, &body), Index::of_all(&dataset));
        prop_assert!(subsumes(ontology, &body, &reduced) && subsumes(ontology, &reduced, &body));
        prop_assert_eq!(index.cover(&reduced), index.cover(&body));
        prop_assert_eq!(reduce(ontology, &reduced).len(), reduced.len());
    }

    #[test]
    fn the_asymmetric_lgg_covers_both_examples((dataset, []) in first_order()) {
        let (ontology, relations, ids) = (dataset.ontology(), dataset.relations().unwrap(), ids(&dataset));
        let (database, arguments) = (&relations.database, &relations.arguments);
        let bottom = bottom_clause(ontology, database, &relations.language, &arguments[0], 1_000).unwrap();
        let both = asymmetric_lgg(ontology, database, &bottom, &arguments[1], usize::MAX).unwrap();
        prop_assert!(dataset.covers(&bottom, ids[0]) && subsumes(ontology, &both, &bottom));
        prop_assert!(dataset.covers(&both, ids[0]) && dataset.covers(&both, ids[1]));
    }

    #[test]
    fn a_model_file_reads_back((dataset, bodies) in first_order::<2>()) {
        let model = model_of(dataset.ontology(), &bodies);
        let text = model_text(&model, &dataset);
        prop_assert_eq!(parse_model(&text, dataset.ontology()).unwrap(), model);
        prop_assert_eq!(text.starts_with("oyster_model(2)"), bodies.iter().any(Body::is_relational));
    }
}

#[test]
fn scryer_agrees_and_notices_a_wrong_claim() {
    let mut runner = TestRunner::new(seeded(1));
    for _ in 0..8 {
        let (dataset, bodies) = first_order::<60>().new_tree(&mut runner).unwrap().current();
        let model = model_of(dataset.ontology(), &bodies);
        let mut claims =
            [Claim::new("u", &model.users()[0], ids(&dataset), &Index::of_all(&dataset))];
        let checked = |claims: &[Claim]| {
            check(&dataset, claims, Extent::All, 0, Default::default(), |_, _| {})
        };
        assert_eq!(checked(&claims).unwrap().pairs, 240);
        claims[0].covers[bodies.iter().position(Body::is_relational).unwrap()].1.toggle(0);
        assert!(checked(&claims).is_err());
    }
}

/// What an operator makes of two clauses of one head.
fn applied(
    head: &str,
    bodies: [&str; 2],
    operator: impl Fn(&Ontology, &Body, &Body) -> Body,
) -> String {
    let paper = dataset("fixtures/paper");
    let text = bodies.map(|body| format!("pinterest(u, 1, {head}) :- {body}.\n")).concat();
    let model = parse_model(&format!("oyster_model(2).\n{text}"), paper.ontology()).unwrap();
    let [a, b] = model.bodies().collect_array().unwrap();
    Notation::new(paper.ontology(), &model).body(&operator(paper.ontology(), a, b))
}

#[test]
fn textbook_examples_give_their_answers() {
    let daughters = [
        "female(A), parent(B, A), female(B), parent(B, tom)",
        "female(A), parent(B, A), parent(ann, B)",
    ];
    assert_eq!(applied("daughter(A, B)", daughters, lgg), "female(A), parent(B, A)");
    // Plotkin's bears: the same pair of constants becomes the same variable.
    let bears = [
        "owns(D, a), small(a), black(a), legs(a, 2)",
        "owns(D, b), black(b), large(b), legs(b, 4)",
    ];
    assert_eq!(applied("D", bears, lgg), "black(E), owns(D, E), legs(E, F), F >= 2, F =< 4");
    let chain = ["p(D, X), p(D, Y), p(Y, Z)"; 2];
    assert_eq!(applied("D", chain, |own, a, _| reduce(own, a)), "p(D, E), p(E, _)");
}

#[test]
fn categories_are_invented_over_constants_and_over_sorts() {
    let fold = |own: &Ontology, a: &Body, b: &Body| intra_construct(own, &[a, b]).unwrap();
    assert_eq!(applied("D", ["atm(D, cl)", "atm(D, br)"], fold), "atm(D, E), one_of(E, [br, cl])");
    let sorts = ["cites(D, P), a_CxT(P, _$c1)", "cites(D, P), a_CxT(P, _$c2)"];
    assert_eq!(applied("D", sorts, fold), "cites(D, E), a_CxT(E, _$any([c1, c2]))");
}

#[test]
fn a_failure_is_not_retried_for_every_choice_that_has_no_part_in_it() {
    let siblings = (0..30).map(|own| format!("p(X, Y{own}), q(Y{own}, Z{own})")).join(", ");
    let body = format!("p(D, X), {siblings}, p(X, W), r(W, V), s(V)");
    assert_eq!(
        applied("D", [&body; 2], |own, a, _| reduce(own, a)),
        "p(D, E), p(E, F), q(F, _), p(E, G), r(G, H), s(H)"
    );
}
