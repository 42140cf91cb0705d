//! The learner under its defaults and its limits.

use std::{sync::Arc, time::Duration};

use oyster::dataset::{Dataset, Label};
use oyster::experiment::{World, WorldSpec};
use oyster::formats::model_text;
use oyster::induce::{Stop, Strategy, Weighted};
use oyster::learn::{Goal, LearnError, Learner, NoClauses};
use oyster::model::{Head, Policy};

use crate::boolean::{label, random_bits, table, verdicts};
use crate::support::{assert_has, clauses, dataset, test_error, unchecked};

fn world(labels: usize, seed: u64) -> World {
    WorldSpec { labels, seed, ..WorldSpec::default() }.generate().unwrap()
}

/// The paper's fixture with only these labels, of user `u`.
fn paper_with(labels: &[(&str, bool)]) -> Dataset {
    let mut paper = dataset("fixtures/paper");
    paper.feedback.clear();
    for &(document, liked) in labels {
        paper.label("u", Label::new(paper.find(document).unwrap(), liked));
    }
    paper
}

#[test]
fn the_library_shows_a_truncation_an_exception_and_an_invention() {
    let library = dataset("fixtures/library");
    let model = unchecked().learn(&library).unwrap().model;
    let invention = "any(['cognitive science', 'tutoring systems'])";
    assert_has(&model_text(&model, &library), &[invention]);
    assert_has(&clauses(&model, &library, "ann").join("\n"), &["$diving", "ninterest: shop$"]);
    assert_eq!(clauses(&model, &library, "cleo"), ["pinterest: lecture$'logic programming'"]);
}

#[test]
fn a_planted_model_is_recovered_from_noisy_labels() {
    for (labels, seed) in [(5_000, 1), (5_000, 2), (5_000, 3), (50_000, 4)] {
        let world = world(labels, seed);
        let model = unchecked().learn(&world.dataset).unwrap().model;
        let [found, hidden] = [&model, &world.truth].map(|m| m.user("u1").unwrap().literals());
        let error = test_error(&model, &world);
        assert!(error < 0.01 && found <= hidden + 4, "seed {seed}: {error}, {found} literals");
    }
}

#[test]
fn random_labels_give_no_clauses_and_a_reason() {
    let world = WorldSpec { label_noise: 0.5, ..WorldSpec::default() }.generate().unwrap();
    let learned = unchecked().learn(&world.dataset).unwrap();
    assert_eq!(learned.reports[0].no_clauses, Some(NoClauses::NothingPays));
}

#[test]
fn labels_of_one_class_give_clauses_of_their_head() {
    for liked in [true, false] {
        let paper = paper_with(&[("d1", liked), ("d2", liked), ("d3", liked)]);
        let model = unchecked().learn(&paper).unwrap().model;
        assert_eq!(clauses(&model, &paper, "u"), [format!("{}: t$c", Head::of(liked))]);
    }
}

#[test]
fn a_users_only_class_is_the_verdict_on_their_own_labels() {
    for liked in [true, false] {
        let mut dataset = table(&random_bits(300, 30, 0));
        label(&mut dataset, "u", [liked; 16]);
        let model = unchecked().learn(&dataset).unwrap().model;
        assert_eq!(verdicts(model.user("u").unwrap(), &dataset)[..16], [liked; 16]);
    }
}

#[test]
fn no_literal_holds_of_every_document() {
    let mut dataset = table(&[vec![0, 1], vec![0, 1], vec![0, 0], vec![0, 0]]);
    label(&mut dataset, "u", [true, true, false, false]);
    let model = unchecked().learn(&dataset).unwrap().model;
    assert_eq!(clauses(&model, &dataset, "u")[..], ["ninterest: _$'x1=0'", "pinterest: _$'x1=1'"]);
}

#[test]
fn many_likes_alone_are_told_from_unlabelled_documents() {
    let spec = WorldSpec { labels: 1_000, label_noise: 0.0, ..WorldSpec::default() };
    let mut world = spec.generate().unwrap();
    world.dataset.feedback["u1"].retain(|label| label.liked);
    let model = unchecked().learn(&world.dataset).unwrap().model;
    assert!(model.user("u1").unwrap().clauses.iter().all(|c| c.head == Head::Pinterest));
    assert!(test_error(&model, &world) < 0.15, "{}", test_error(&model, &world));
}

#[test]
fn consistent_covers_each_label_that_nothing_contradicts() {
    let World { dataset, .. } = world(1_000, 5);
    let learned = Learner { goal: Goal::Consistent, ..unchecked() }.learn(&dataset).unwrap();
    let (model, report) = (learned.model.user("u1").unwrap(), &learned.reports[0]);
    for label in dataset.labels("u1") {
        let judged = model.judge(dataset.ontology(), dataset.document(label.document).facts);
        let is_contradicted = report.contradictions.iter().any(|c| c.like == label.document);
        assert_eq!(judged.verdict(Policy::Strong), label.liked && !is_contradicted);
        assert!(judged.verdict(Policy::Weak) || !label.liked);
    }
}

#[test]
fn contradictions_are_reported_and_not_fatal() {
    let paper = paper_with(&[("d1", true), ("d1", false)]);
    let learned = Learner { goal: Goal::Consistent, ..unchecked() }.learn(&paper).unwrap();
    assert_eq!(learned.reports[0].contradictions.len(), 1);
    assert_eq!(learned.reports[0].no_clauses, Some(NoClauses::Contradictory));
}

#[test]
fn each_clause_is_true_when_read_alone() {
    let World { dataset, .. } = world(500, 6);
    let model = unchecked().learn(&dataset).unwrap().model;
    let share = |body| {
        let (likes, dislikes) = dataset.covered("u1", body);
        likes.len() as f64 / (likes.len() + dislikes.len()) as f64
    };
    let (everything, clauses) = (Default::default(), &model.user("u1").unwrap().clauses);
    assert!(!clauses.is_empty());
    for clause in clauses {
        assert!(clause.head.sign() * (share(&clause.body) - share(&everything)) > 0.0);
    }
}

#[test]
fn limits_hold_under_every_objective() {
    let library = dataset("fixtures/library");
    let custom = Goal::Custom(Arc::new(Weighted::at(1.0)));
    for goal in [Goal::Auto, Goal::Weighted, Goal::Consistent, Goal::Distilled, custom] {
        for (max_clauses, max_literals, size) in [(1, 1, 9), (1, 3, 9), (2, 2, 9), (5, 3, 2)] {
            let limits = Strategy { max_clauses, max_literals, ..Strategy::default() };
            let strategy = Strategy { size: Some(size), ..limits };
            let learner = Learner { goal: goal.clone(), strategy, ..unchecked() };
            let model = learner.learn(&library).unwrap().model;
            assert!(!model.user("ann").unwrap().clauses.is_empty());
            for model in model.users().values() {
                assert!(model.clauses.len() <= max_clauses && model.literals() <= size);
                assert!(model.clauses.iter().all(|clause| clause.body.len() <= max_literals));
            }
        }
    }
}

#[test]
fn a_time_limit_that_has_passed_leaves_a_valid_model() {
    let learner = Learner { time_limit: Some(Duration::ZERO), ..Learner::default() };
    let learned = learner.learn(&world(500, 7).dataset).unwrap();
    assert_eq!(learned.reports[0].stop, Stop::TimeLimit);
    assert_eq!(learned.reports[0].no_clauses, Some(NoClauses::TimeLimit));
}

#[test]
fn weights_tip_conflicting_labels_and_zero_is_no_label() {
    let library = dataset("fixtures/library");
    let learn_with_opposites = |weight| {
        let mut library = library.clone();
        for label in library.labels("ben").to_vec() {
            library.label("ben", Label { liked: !label.liked, weight, ..label });
        }
        unchecked().learn(&library).unwrap().model
    };
    assert_eq!(learn_with_opposites(0.0), unchecked().learn(&library).unwrap().model);
    for (weight, agrees) in [(0.05, true), (20.0, false)] {
        let model = learn_with_opposites(weight);
        for label in library.labels("ben") {
            let facts = library.document(label.document).facts;
            let judged = model.user("ben").unwrap().judge(library.ontology(), facts);
            assert_eq!(judged.verdict(Policy::default()) == label.liked, agrees);
        }
    }
}

#[test]
fn bad_values_built_in_code_are_errors() {
    let mut paper = paper_with(&[]);
    assert!(matches!(unchecked().learn(&paper), Err(LearnError::NoFeedback)));
    paper.label("u", Label { weight: f64::NAN, ..Label::new(paper.find("d1").unwrap(), true) });
    assert!(matches!(unchecked().learn(&paper), Err(LearnError::Weight(_))));
}
