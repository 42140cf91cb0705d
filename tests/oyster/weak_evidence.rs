//! Labels that say little, or nothing.

use itertools::{Itertools, izip};
use oyster::dataset::Dataset;
use oyster::learn::{Learned, Learner, NoClauses};
use oyster::random::stream;
use oyster::validation::{Estimate, Measure, Prediction, Tally, log_loss};
use oyster::{borrow::Borrow, model::UserModel};
use rand::RngExt;

use crate::boolean::{label, random_bits, table};
use crate::support::unchecked;

fn alone(dataset: &Dataset) -> Learned {
    Learner { borrow: Borrow::Off, ..unchecked() }.learn(dataset).unwrap()
}

/// A hundred users, who each flip a coin for so many documents.
fn coin_flips(labels: usize, documents: usize) -> Dataset {
    let (mut dataset, random) = (table(&random_bits(documents, 20, 0)), &mut stream(0, "coin"));
    for user in 0..100 {
        label(&mut dataset, &format!("u{user}"), (0..labels).map(|_| random.random_bool(0.5)));
    }
    dataset
}

fn log_odds(model: &UserModel, dataset: &Dataset, from: usize) -> Vec<f64> {
    let documents = dataset.documents().skip(from);
    documents.map(|own| model.judge(dataset.ontology(), own.facts).log_odds).collect()
}

#[test]
fn a_thousand_coin_flips_give_no_clauses() {
    let reports = alone(&coin_flips(1_000, 1_000)).reports;
    let empty = reports.iter().filter(|own| own.no_clauses == Some(NoClauses::NothingPays)).count();
    assert!(empty >= 95, "{empty}");
}

#[test]
fn sixty_coin_flips_give_scores_near_the_base_rate() {
    let dataset = coin_flips(60, 260);
    let expected = |log_odds: f64| (log_loss(log_odds, true) + log_loss(log_odds, false)) / 2.0;
    let (mut own, mut base) = (0.0, 0.0);
    for (user, model) in alone(&dataset).model.users() {
        let likes = dataset.labels(user).iter().filter(|label| label.liked).count() as f64;
        own += log_odds(model, &dataset, 60).into_iter().map(expected).sum::<f64>() / 200.0;
        base += expected((likes / (60.0 - likes)).ln());
    }
    assert!(own < 1.03 * base, "{own} against {base}");
}

#[test]
fn more_labels_never_rank_worse() {
    const SIZES: [usize; 12] = [4, 6, 8, 12, 14, 15, 16, 17, 24, 32, 48, 64];
    let concept = |row: &[u8]| row[0] == 1 && row[1] == 1 || row[2] == 1 && row[3] == 0;
    for noise in [0.0, 0.1] {
        let curves = (0..40).map(|seed| {
            let (rows, random) = (random_bits(264, 12, seed), &mut stream(seed, "noise"));
            let noisy = rows.iter().map(|row| concept(row) ^ random.random_bool(noise));
            let (mut dataset, noisy) = (table(&rows), noisy.collect_vec());
            for size in SIZES {
                label(&mut dataset, &format!("u{size}"), noisy[..size].iter().copied());
            }
            let model = alone(&dataset).model;
            SIZES.map(|size| {
                let scores = log_odds(model.user(&format!("u{size}")).unwrap(), &dataset, 64);
                let predictions = izip!(scores, &rows[64..]).map(|(log_odds, row)| {
                    let score = 1.0 / (1.0 + (-log_odds).exp());
                    Prediction { fold: 0, score, verdict: score > 0.5, liked: concept(row) }
                });
                Tally::new(predictions).measures()[&Measure::Auc]
            })
        });
        let curves = curves.collect_vec();
        for (step, size) in SIZES.into_iter().enumerate().skip(1) {
            let change = Estimate::of(curves.iter().map(|auc| auc[step] - auc[step - 1])).unwrap();
            assert!(change.mean + change.margin().unwrap() >= 0.0, "at {size} labels: {change:?}");
        }
        let gain = Estimate::of(curves.iter().map(|auc| auc[SIZES.len() - 1] - auc[0])).unwrap();
        assert!(gain.mean > 0.25, "{gain:?}");
    }
}
