//! Datasets whose documents are rows of bits.

use itertools::Itertools;
use oyster::dataset::{Dataset, Label};
use oyster::logic::Ontology;
use oyster::model::{Policy, UserModel};
use oyster::random::stream;
use oyster::taxonomy::Taxonomy;
use rand::RngExt;

/// Documents `d0`, `d1`, ... with one category for each column, such as `x3=1`.
pub fn table(rows: &[Vec<u8>]) -> Dataset {
    let names = |row: &[u8]| (0..).zip(row).map(|(i, value)| format!("x{i}={value}")).collect_vec();
    let categories = Taxonomy::flat(rows.iter().flat_map(|row| names(row)).sorted().dedup());
    let ontology = Ontology { types: Taxonomy::default(), categories };
    let mut dataset = Dataset::new(ontology.clone());
    for (number, row) in rows.iter().enumerate() {
        let facts = names(row).into_iter().map(|name| ontology.fact("_", &name).unwrap());
        dataset.classify(&format!("d{number}"), facts);
    }
    dataset
}

pub fn random_bits(rows: usize, bits: usize, seed: u64) -> Vec<Vec<u8>> {
    let random = &mut stream(seed, "bits");
    (0..rows).map(|_| (0..bits).map(|_| random.random_range(0..2)).collect()).collect()
}

/// Gives a user's labels to the first documents.
pub fn label(dataset: &mut Dataset, user: &str, labels: impl IntoIterator<Item = bool>) {
    let documents = dataset.documents().map(|document| document.id).collect_vec();
    for (document, liked) in documents.into_iter().zip(labels) {
        dataset.label(user, Label::new(document, liked));
    }
}

/// The model's verdict on each document.
pub fn verdicts(model: &UserModel, dataset: &Dataset) -> Vec<bool> {
    let judged = dataset.documents().map(|own| model.judge(dataset.ontology(), own.facts));
    judged.map(|judgement| judgement.verdict(Policy::default())).collect()
}
