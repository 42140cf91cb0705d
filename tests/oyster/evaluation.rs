//! Measures, splits, generated worlds, and the commands around them.

use itertools::Itertools;
use oyster::experiment::{Predictor, WorldSpec};
use oyster::formats::read_model;
use oyster::model::Decision;
use oyster::random::stream;
use oyster::validation::{Estimate, Measure, PairedTest, Prediction, Protocol, Tally, holm};
use rand::seq::SliceRandom;

use crate::support::{Run, Scratch, assert_has, dataset, rows, test_error, unchecked};

fn last(run: &Run, column: &str) -> f64 {
    run.rows().last().unwrap()[column].parse().unwrap()
}

fn tally(scored: impl Iterator<Item = (f64, bool)>) -> Tally {
    Tally::new(scored.map(|(score, liked)| Prediction {
        fold: 0,
        score,
        verdict: score >= 0.5,
        liked,
    }))
}

#[test]
fn measures_have_the_values_of_scikit_learn() {
    // From scikit-learn 1.9 on the same predictions, which have ties.
    let expected = [
        0.8666666666666667,
        0.8819444444444444,
        0.7666666666666667,
        0.9583333333333334,
        0.8518518518518519,
        0.9548611111111112,
        0.9228735770402436,
        0.3718794454039449,
    ];
    let scored =
        (0..60).map(|i| (f64::from(i * 37 % 20) / 20.0 + 0.02, i * 37 % 20 + i * 7 % 11 >= 17));
    let measures = tally(scored).measures();
    for (measure, expected) in Measure::ALL.into_iter().zip(expected) {
        assert!((measures[&measure] - expected).abs() < 1e-12, "{measure:?}");
    }
}

#[test]
fn saved_work_is_what_lies_past_the_last_like_needed() {
    let perfect = tally((0..100).map(|i| (f64::from(i) / 100.0, i >= 80)));
    assert!((perfect.measures()[&Measure::Wss95] - (0.81 - 0.05)).abs() < 1e-12);
    let blind = tally((0..10_000).map(|i| (0.5, i % 5 == 0)));
    assert!(blind.measures()[&Measure::Wss95].abs() < 0.001);
    let [low, high] = blind.intervals(&mut stream(0, ""))[&Measure::Accuracy];
    assert!((0.19..0.195).contains(&low) && (0.205..0.21).contains(&high), "{low} {high}");
}

#[test]
fn tests_have_the_values_of_scipy() {
    let test = PairedTest::of(&[0.3, -0.1, 0.25, 0.4, 0.05, 0.2]).unwrap();
    assert!((test.p - 0.055523981201079556).abs() < 1e-9);
    assert!((test.difference.margin().unwrap() - 0.1896741819575713).abs() < 1e-6);
    assert_eq!(holm(&[0.04, 0.01, 0.03, 0.5]), [0.09, 0.04, 0.09, 0.5]);
}

#[test]
fn folds_are_stratified_and_keep_repeated_labels_together() {
    let mut feedback = dataset("fixtures/library").feedback;
    feedback["ann"].extend_from_within(..);
    let splits = Protocol::Folds(3).split(&feedback, 7);
    for split in &splits {
        let (test, training) = (&split.test["ann"], &split.training["ann"]);
        assert_eq!((test.len(), test.iter().filter(|label| label.liked).count()), (86, 28));
        assert!(test.iter().all(|label| training.iter().all(|l| l.document != label.document)));
    }
    assert_eq!(Protocol::HoldOut(0.2).split(&feedback, 7)[0].test["ben"].len(), 9);
}

#[test]
fn shuffled_labels_score_at_chance() {
    let spec =
        WorldSpec { users: 24, labels: 150, test_labels: 0, queries: 50, ..Default::default() };
    let mut dataset = spec.generate().unwrap().dataset;
    let auc = |dataset: &oyster::dataset::Dataset| {
        let splits = Protocol::Folds(3).split(&dataset.feedback, 0);
        let users =
            Predictor::Learner(unchecked().into()).evaluate(dataset, &splits, Decision::default());
        Estimate::of(users.unwrap().values().map(|user| user.measures()[&Measure::Auc]))
            .unwrap()
            .mean
    };
    assert!(auc(&dataset) > 0.6);
    for (user, labels) in &mut dataset.feedback {
        let mut classes = labels.iter().map(|label| label.liked).collect_vec();
        classes.shuffle(&mut stream(1, user));
        labels.iter_mut().zip(classes).for_each(|(label, liked)| label.liked = liked);
    }
    assert!((auc(&dataset) - 0.5).abs() < 0.03);
}

#[test]
fn test_labels_have_no_effect_on_the_predictions() {
    let scratch = Scratch::new();
    scratch.ok("generate -o w --users 6 --labels 100 --test-labels 100 --queries 30");
    // The test labels are among the dataset's too, as after a careless merge.
    let (training, test) = (scratch.read("w/feedback.tsv"), scratch.read("w/test.tsv"));
    let scores = [test.clone(), test.replace('+', "-")].map(|test| {
        scratch.write("all.tsv", [&*training, &test].concat()).write("t.tsv", test);
        scratch.ok("evaluate w --feedback all.tsv --test t.tsv --save-predictions p.tsv");
        rows(&scratch.read("p.tsv")).iter().map(|row| row["score"].to_owned()).collect_vec()
    });
    assert_eq!(scores[0], scores[1]);
}

#[test]
fn the_saved_truth_is_right_unless_the_classifier_errs() {
    let scratch = Scratch::new();
    let accuracy = |name: &str, options: &str| {
        scratch.ok(&format!("generate -o {name} --users 2 --groups 2 {options}"));
        last(
            &scratch.ok(&format!("evaluate {name} --model {name}/truth.pl --test {name}/test.tsv")),
            "accuracy",
        )
    };
    assert_eq!(accuracy("hidden", "--hidden-categories 3"), 1.0);
    assert!(accuracy("noisy", "--classifier-noise 0.2") < 0.95);
    scratch.refuses("generate -o noisy", &["new or empty folder"]);

    let world = WorldSpec { users: 2, groups: 2, hidden_categories: 3, ..Default::default() }
        .generate()
        .unwrap();
    assert_eq!(world.dataset.ontology().categories.concepts().len(), 1 + 3_400 - 3);
    let saved = read_model(&scratch.path("hidden/truth.pl"), world.dataset.ontology()).unwrap();
    assert_eq!((saved.definitions().len(), test_error(&saved, &world)), (3, 0.0));
}

#[test]
fn another_tool_on_the_written_folds_gets_the_same_measures() {
    let scratch = Scratch::new();
    scratch.ok("split fixtures/library --folds 3 -o folds");
    let predictions = (1..=3).map(|fold| {
        scratch.ok(&format!(
            "learn fixtures/library --feedback folds/fold{fold}/train.tsv --check off -o m.pl"
        ));
        scratch.ok(&format!("predict m.pl fixtures/library --pairs folds/fold{fold}/test.tsv")).out
    });
    scratch.write("p.tsv", predictions.collect::<String>());
    let own = scratch.ok("evaluate fixtures/library --folds 3 --save-predictions own.tsv");
    let outside = scratch.ok("evaluate fixtures/library --folds 3 --predictions p.tsv");
    for column in ["accuracy", "auc", "log_loss", "accuracy_low", "trivial_accuracy"] {
        assert_eq!(last(&own, column), last(&outside, column));
    }
    assert_eq!(
        own.rows().iter().map(|row| row["user"]).collect_vec(),
        ["ann", "ben", "cleo", "all"]
    );
    assert!(last(&own, "accuracy") > last(&own, "majority_accuracy"));
    scratch.refuses("evaluate fixtures/library --predictions own.tsv", &["same options and seed"]);
}

#[test]
fn json_has_the_clauses_and_inventions() {
    let scratch = Scratch::new();
    scratch.write(
        "m.pl",
        "invented(x, any([chess, cooking])).\nninterest(u, 1, D) :- a_CxT(D, shop$x).",
    );
    let json = scratch.ok("export m.pl fixtures/library --to json").out;
    let clause =
        &serde_json::from_str::<serde_json::Value>(&json).unwrap()["users"][0]["clauses"][0];
    let literal = &clause["literals"][0];
    assert_eq!((&clause["weight"], &literal["invented"]), (&(-4.0).into(), &"x".into()));
    assert_eq!(
        (&literal["type"]["id"], &literal["categories"][1]["id"]),
        (&"shop".into(), &"cooking".into())
    );
}

#[test]
#[ignore = "needs SWI-Prolog, and Aleph at $ALEPH"]
fn aleph_learns_from_the_exported_task() {
    let scratch = Scratch::new();
    scratch.ok("export fixtures/library --to aleph --user ben --fold 1 -o t");
    let aleph = std::fs::read_to_string(std::env::var("ALEPH").unwrap()).unwrap();
    scratch.write("aleph.pl", aleph.replace("arithmetic_function(inf/0)", "true"));
    let goal = "read_all('t/task'), set(test_pos, 't/test.f'), set(test_neg, 't/test.n'), induce";
    let run = Run::of(scratch.program("swipl").args(["-g", goal, "-t", "halt", "aleph.pl"]));
    let (_, theory) = run.out.split_once("[theory]").unwrap();
    assert_has(theory, &["a_CxT(A,lecture,'information ", "[Test set performance]"]);
}

#[test]
#[ignore = "needs SWI-Prolog"]
fn a_feature_of_the_popper_task_holds_of_the_likes() {
    let scratch = Scratch::new();
    scratch.ok("export fixtures/library --to popper --user ben -o t");
    let goal = "body_pred(P, 1), forall(pos(pinterest(D)), call(P, D)), \
        \\+ (neg(pinterest(D)), call(P, D)), write(P)";
    let files = ["t/bk.pl", "t/exs.pl", "t/bias.pl"];
    let run = Run::of(scratch.program("swipl").args(["-g", goal, "-t", "halt"]).args(files));
    assert!(run.out.ends_with("_lecture_information_retrieval") && run.err.is_empty(), "{run:?}");
}
