//! Clauses fitted to the scores of a teacher.

use itertools::Itertools;
use oyster::dataset::{Dataset, Label};
use oyster::induce::{Example, Sample, Search, Strategy};
use oyster::learn::{Goal, Learner, Start};
use oyster::logic::Ontology;
use oyster::model::{Clause, Head, Model, UserModel};
use oyster::random::stream;
use oyster::taxonomy::Taxonomy;
use oyster::validation::log_loss;
use rand::RngExt;

use crate::support::unchecked;

const TOPICS: usize = 60;

/// What a topic adds to the log-odds of a like: many weak reasons, for and against.
fn effect(topic: usize) -> f64 {
    (0.3 + 0.01 * topic as f64) * if topic.is_multiple_of(2) { 1.0 } else { -1.0 }
}

/// Documents with a sixth of the topics each, and their log-odds.
fn weak_reasons(documents: usize) -> (Dataset, Vec<f64>) {
    let categories = Taxonomy::flat((0..TOPICS).map(|topic| format!("c{topic}")));
    let ontology = Ontology { types: Taxonomy::default(), categories };
    let (mut dataset, random) = (Dataset::new(ontology.clone()), &mut stream(1, "topics"));
    let log_odds = (0..documents).map(|number| {
        let topics = (0..TOPICS).filter(|_| random.random_ratio(1, 6)).collect_vec();
        let facts = topics.iter().map(|topic| ontology.fact("_", &format!("c{topic}")).unwrap());
        let document = dataset.classify(&format!("d{number}"), facts);
        let log_odds: f64 = topics.into_iter().map(effect).sum();
        dataset.label("u", Label::new(document, random.random_bool(logistic(log_odds))));
        log_odds
    });
    let log_odds = log_odds.collect();
    (dataset, log_odds)
}

fn logistic(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

#[test]
fn with_room_for_all_reasons_the_beliefs_are_recovered() {
    let (dataset, log_odds) = weak_reasons(3_000);
    let examples = dataset.documents().zip(&log_odds).map(|(document, &own)| Example {
        belief: logistic(own),
        ..Example::new(document.facts, own > 0.0)
    });
    let (sample, strategy) =
        (Sample::new(dataset.ontology(), examples.collect()), Strategy::default());
    let distil = |literals| Search::new(&sample, &strategy, stream(0, "u")).distil(literals).model;
    let judged = distil(TOPICS).judge_all(sample.index());
    assert!(judged.iter().zip(&log_odds).all(|(own, truth)| (own.log_odds - truth).abs() < 0.05));

    // With less room, the strongest reasons get it.
    let few = distil(10);
    assert_eq!(few.literals(), 10);
    assert!(few.clauses.iter().all(|clause| clause.head.sign() * clause.weight > 0.6));
}

#[test]
fn on_many_weak_reasons_the_default_predicts_no_worse_than_a_scorecard() {
    let (mut dataset, truth) = weak_reasons(3_000);
    dataset.feedback["u"].truncate(600);
    let [default, scorecard] = [Goal::Auto, Goal::Distilled].map(|goal| {
        let model = Learner { goal, ..unchecked() }.learn(&dataset).unwrap().model;
        let losses = dataset.documents().zip(&truth).skip(600).map(|(document, &truth)| {
            let own = model.user("u").unwrap().judge(dataset.ontology(), document.facts).log_odds;
            logistic(truth) * log_loss(own, true) + logistic(-truth) * log_loss(own, false)
        });
        losses.sum::<f64>() / 2_400.0
    });
    assert!(default < scorecard + 0.005 && scorecard < 0.66, "{default} and {scorecard}");
}

#[test]
fn a_scorecard_keeps_limits_and_pins() {
    let (dataset, _) = weak_reasons(600);
    let learner = Learner { goal: Goal::Distilled, trace: true, ..Learner::default() };
    let learned = learner.learn(&dataset).unwrap();
    let model = learned.model.user("u").unwrap();
    assert!((16..=24).contains(&model.literals()));
    assert!(model.clauses.iter().map(|clause| &clause.body).all_unique());
    assert!(model.clauses.iter().map(|clause| &clause.aspect).all_equal());
    let steps = learned.reports[0].traces.iter().flatten().map(|own| (own.operator, &own.body));
    assert!(steps.eq(model.clauses.iter().map(|clause| ("stepwise regression", &clause.body))));

    let body = model.clauses[0].body.clone();
    let veto = Clause { pinned: true, ..Clause::new(Head::Ninterest, body) };
    let mut start = Start { model: Model::default(), template: None };
    start.model.insert(dataset.ontology(), "u", UserModel::new(vec![veto.clone()])).unwrap();
    let strategy = Strategy { max_clauses: 5, ..Strategy::default() };
    let learned = Learner { start: Some(start), strategy, ..learner }.learn(&dataset).unwrap();
    let clauses = &learned.model.user("u").unwrap().clauses;
    assert_eq!(clauses.len(), 5);
    assert_eq!(clauses.iter().filter(|clause| clause.body == veto.body).collect_vec(), [&veto]);
}
