//! What must have no say in a model.

use std::sync::{Arc, Mutex};

use itertools::Itertools;
use oyster::borrow::Borrow;
use oyster::dataset::{Dataset, Label};
use oyster::experiment::WorldSpec;
use oyster::formats::model_text;
use oyster::induce::{Example, Lgg, Operator, Round, Sample, Search, Strategy, Weighted};
use oyster::learn::{Goal, Learner};
use oyster::logic::{Body, lgg};
use oyster::random::stream;
use proptest::{collection::vec, prelude::*, strategy::Strategy as _};
use rand::seq::SliceRandom;

use crate::support::{Scratch, seeded, unchecked};

fn population(users: usize, groups: usize, labels: usize) -> Dataset {
    let spec = WorldSpec { users, groups, labels, test_labels: 0, ..WorldSpec::default() };
    spec.generate().unwrap().dataset
}

#[test]
fn neither_threads_nor_who_else_is_learned() {
    let dataset = population(12, 2, 100);
    let learn = |threads, users: &[&str]| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let learner = Learner { users: users.iter().map(|&u| u.into()).collect(), ..unchecked() };
        pool.install(|| learner.learn(&dataset).unwrap().model)
    };
    let all = learn(1, &[]);
    assert_eq!(all, learn(4, &[]));
    assert_eq!(all.user("u4"), learn(2, &["u4"]).user("u4"));
}

#[test]
fn without_borrowing_not_who_else_is_in_the_file() {
    let mut dataset = population(12, 2, 100);
    let learner = Learner { borrow: Borrow::Off, users: vec!["u3".into()], ..unchecked() };
    let among_others = model_text(&learner.learn(&dataset).unwrap().model, &dataset);
    dataset.feedback.retain(|user, _| user == "u3");
    assert_eq!(model_text(&learner.learn(&dataset).unwrap().model, &dataset), among_others);
}

#[test]
fn not_the_order_of_rows() {
    let scratch = Scratch::new();
    scratch.ok("generate -o w --users 8 --groups 2 --labels 100 --test-labels 0");
    let before = scratch.ok("learn w --check off").out;
    for table in ["w/feedback.tsv", "w/documents.tsv"] {
        let text = scratch.read(table);
        let mut lines = text.lines().collect_vec();
        lines[1..].shuffle(&mut stream(0, table));
        scratch.write(table, lines.join("\n"));
        assert_eq!(scratch.ok("learn w --check off").out, before, "{table}");
    }
}

#[test]
fn not_the_labels_of_examples_without_importance() {
    let (dataset, strategy) = (population(1, 1, 600), Strategy::default());
    let search = |held_out: fn(bool) -> bool| {
        let examples = dataset.labels("u1").iter().enumerate().map(|(i, label)| {
            let facts = dataset.document(label.document).facts;
            match i % 3 {
                0 => Example { importance: 0.0, ..Example::new(facts, held_out(label.liked)) },
                _ => Example::new(facts, label.liked),
            }
        });
        let sample = Sample::new(dataset.ontology(), examples.collect());
        Search::new(&sample, &strategy, stream(0, "u")).anneal(&Weighted::at(0.5)).model
    };
    let model = search(|liked| liked);
    assert!(model.clauses.len() >= 3);
    assert_eq!(model, search(|liked| !liked));
}

/// Counts the examples that it is shown without importance: all of them, and those that are likes.
#[derive(Default)]
struct HeldOut(Mutex<[usize; 2]>);

impl Operator for HeldOut {
    fn name(&self) -> &'static str {
        "held out"
    }

    fn generalize(&self, _: &Body, round: &mut Round) -> Option<Body> {
        let [all, likes] = &mut *self.0.lock().unwrap();
        for example in round.sample().examples().iter().filter(|own| own.importance == 0.0) {
            *all += 1;
            *likes += usize::from(example.liked || example.belief > 0.0);
        }
        None
    }
}

#[test]
fn no_operator_can_read_a_held_out_label() {
    let (probe, mut learner) = (Arc::new(HeldOut::default()), unchecked());
    learner.strategy.operators.push(probe.clone());
    learner.learn(&population(1, 1, 200)).unwrap();
    let [all, likes] = *probe.0.lock().unwrap();
    assert!(all > 0 && likes == 0, "{likes} of {all}");
}

/// The built-in operator, with each of its results held to [`lgg`].
struct CheckedLgg;

impl Operator for CheckedLgg {
    fn name(&self) -> &'static str {
        "lgg"
    }

    fn generalize(&self, body: &Body, round: &mut Round) -> Option<Body> {
        let (result, ontology) = (Lgg.generalize(body, round)?, round.ontology());
        let mut partners = round.sample().examples().iter().map(|e| Body::of(ontology, e.facts));
        assert!(partners.any(|partner| lgg(ontology, body, &partner) == result));
        Some(result)
    }

    fn merge(&self, a: &Body, b: &Body, round: &mut Round) -> Option<Body> {
        let result = Lgg.merge(a, b, round);
        assert_eq!(result, Some(lgg(round.ontology(), a, b)));
        result
    }
}

/// Takes the lgg of the bodies given, whatever the search is at.
struct Merging([Body; 2], Mutex<usize>);

impl Operator for Merging {
    fn name(&self) -> &'static str {
        "merging"
    }

    fn generalize(&self, _: &Body, round: &mut Round) -> Option<Body> {
        *self.1.lock().unwrap() += 1;
        CheckedLgg.generalize(&self.0[0], round);
        CheckedLgg.merge(&self.0[0], &self.0[1], round);
        None
    }
}

fn scene() -> impl proptest::strategy::Strategy<Value = (Dataset, [Body; 2])> {
    oyster::arbitrary::bodies_with_inventions().prop_flat_map(|(ontology, bodies)| {
        vec(oyster::arbitrary::document(&ontology), 2..16).prop_map(move |documents| {
            let mut dataset = Dataset::new(ontology.clone());
            for (number, facts) in documents.into_iter().enumerate() {
                let document = dataset.classify(&number.to_string(), facts);
                dataset.label("u", Label::new(document, number % 3 != 1));
            }
            (dataset, bodies.clone())
        })
    })
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn not_the_index_on_which_the_search_takes_the_lgg((dataset, bodies) in scene()) {
        let merging = Arc::new(Merging(bodies, Mutex::default()));
        let mut learner = Learner { goal: Goal::Consistent, ..unchecked() };
        learner.strategy.operators = vec![merging.clone(), Arc::new(CheckedLgg)];
        learner.learn(&dataset).unwrap();
        prop_assert!(*merging.1.lock().unwrap() > 0);
    }
}
