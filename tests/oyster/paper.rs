//! The worked examples of the OYSTER paper.

use oyster::dataset::{Dataset, Label};
use oyster::formats::{model_text, parse_model, read_model};
use oyster::learn::{Goal, Learner};
use oyster::logic::{Body, Class, Literal, intra_construct, lgg, subsumes, truncations, unfold};
use oyster::model::{Model, Policy};

use crate::support::{assert_has, clauses, dataset, root, unchecked};

fn figure_3() -> (Dataset, Model) {
    let paper = dataset("fixtures/paper");
    let model = read_model(&root().join("fixtures/paper/figure3.pl"), paper.ontology()).unwrap();
    (paper, model)
}

#[test]
fn figure_1_orders_the_types() {
    let paper = dataset("fixtures/paper");
    let types = &paper.ontology().types;
    let ty = |name| types.find(name).unwrap();
    assert_eq!(ty("31"), ty("publication.researchpaper.full.published"));
    assert!(types.is_a(ty("31"), ty("20")) && !types.is_a(ty("31"), ty("22")));
    for (a, b, bound) in [("31", "32", "35"), ("31", "34", "33"), ("25", "21", "20")] {
        assert_eq!(types.minimal_upper_bounds(ty(a), ty(b)), [ty(bound)]);
    }
}

#[test]
fn likes_under_c1_c2_c3_truncate_to_c() {
    let paper = dataset("fixtures/paper");
    let learned = Learner::default().learn(&paper).unwrap();
    assert_eq!(clauses(&learned.model, &paper, "v"), ["pinterest: t$c"]);

    let ontology = paper.ontology();
    let body = |ty, category| ontology.body([(ty, category)]).unwrap();
    assert_eq!(lgg(ontology, &body("t1", "c1"), &body("t2", "c2")), body("t", "c"));
    assert!(truncations(ontology, &body("t", "c1")).contains(&body("t", "c")));
}

#[test]
fn a_dislike_under_c4_blocks_the_truncation() {
    let mut paper = dataset("fixtures/paper");
    paper.label("v", Label::new(paper.find("d4").unwrap(), false));
    let learned = Learner { goal: Goal::Consistent, ..unchecked() }.learn(&paper).unwrap();
    for label in paper.labels("v") {
        let facts = paper.document(label.document).facts;
        let judgement = learned.model.user("v").unwrap().judge(paper.ontology(), facts);
        assert_eq!(judgement.verdict(Policy::Strong), label.liked);
        assert_eq!(judgement.verdict(Policy::Weak), label.liked);
    }
}

#[test]
fn figure_3_is_a_model_as_printed() {
    let (paper, model) = figure_3();
    let verdicts = |name| {
        let facts = paper.document(paper.find(name).unwrap()).facts;
        let judgement = model.user("u").unwrap().judge(paper.ontology(), facts);
        [Policy::default(), Policy::Strong, Policy::Weak].map(|policy| judgement.verdict(policy))
    };
    assert_eq!(["clause1", "clause2", "clause3"].map(verdicts), [[true; 3]; 3]);
    assert_eq!(["clause4", "clause5"].map(verdicts), [[false; 3]; 2]);
    assert_eq!(verdicts("near_miss"), [false, false, true]);
}

#[test]
fn intra_construction_folds_clauses_1_and_2() {
    let (paper, model) = figure_3();
    let (ontology, clauses) = (paper.ontology(), &model.user("u").unwrap().clauses);
    let folded = intra_construct(ontology, &[&clauses[0].body, &clauses[1].body]).unwrap();

    let category = |name| ontology.categories.find(name).unwrap();
    let [t11, t19] = ["11", "19"].map(|name| ontology.types.find(name).unwrap());
    let members = ["cognitive science", "tutoring systems"].map(category);
    let new = Class::any(&ontology.categories, members).unwrap();
    let join = Literal::join(t11, ["machine learning", "user modeling"].map(category));
    assert_eq!(folded, Body::new(ontology, join.chain([Literal::new(t19, new)])));

    let near_miss = Body::of(ontology, paper.document(paper.find("near_miss").unwrap()).facts);
    assert!(!subsumes(ontology, &folded, &near_miss), "the new class is no common ancestor");
    assert_eq!(unfold(ontology, &folded).len(), 2);
}

#[test]
fn figure_3s_likes_and_near_misses_give_an_invented_category() {
    let paper = dataset("fixtures/paper");
    let learned = Learner::default().learn(&paper).unwrap();
    let invention = "invented('cognitive science or tutoring systems', any(['cognitive science', 'tutoring systems'])).";
    assert_has(
        &model_text(&learned.model, &paper),
        &[invention, "19$'cognitive science or tutoring systems'"],
    );
}

#[test]
fn a_named_join_is_only_an_abbreviation() {
    let paper = dataset("fixtures/paper");
    let text = "invented(ml4um, all(['machine learning', 'user modeling'])).
                pinterest(u, 1, D) :- a_CxT(D, '11'$ml4um).";
    let model = parse_model(text, paper.ontology()).unwrap();
    let parts = paper.ontology().body([("11", "machine learning"), ("11", "user modeling")]);
    assert_eq!(model.user("u").unwrap().clauses[0].body, parts.unwrap());
    assert_has(&model_text(&model, &paper), &["11$ml4um"]);
}
