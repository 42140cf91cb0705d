//! What all users' tastes have in common.

use itertools::Itertools;
use rand::seq::{IndexedRandom, SliceRandom};

use super::population::like_rate;
use crate::coverage::Index;
use crate::dataset::{Dataset, DocumentId, Label};
use crate::induce::{Example, Lesson, Ridge, Sample, Teacher};
use crate::model::logit;
use crate::random::Random;

/// With fewer users, the crowd's taste would give away someone's own.
const FEWEST: usize = 5;
const LABELS: usize = 40_000;
const LABELS_A_USER: usize = 100;
const DOCUMENTS: usize = 300;
const RIDGE: Ridge = Ridge::Even(12.0);

/// A dense model of how much more than their own average users like a document.
#[derive(Debug)]
pub struct Crowd {
    lesson: Lesson,
    /// Documents of the kind that users label.
    pub documents: Vec<DocumentId>,
}

impl Crowd {
    pub(super) fn new(dataset: &Dataset, users: &[&[Label]], random: &mut Random) -> Option<Self> {
        let mut users = Some(users.to_vec()).filter(|users| users.len() >= FEWEST)?;
        users.shuffle(random);
        let drawn = users.iter().flat_map(|labels| {
            let offset = logit(like_rate(labels));
            labels.choose_multiple(random, LABELS_A_USER).map(move |label| (label, offset))
        });
        let (labels, offsets): (Vec<&Label>, Vec<f64>) = drawn.take(LABELS).unzip();
        let examples =
            labels.iter().map(|l| Example::new(dataset.document(l.document).facts, l.liked));
        let sample = Sample::new(dataset.ontology(), examples.collect());
        let lesson = Teacher::new(&sample).fit(sample.examples(), &offsets, RIDGE);
        let documents = labels.choose_multiple(random, DOCUMENTS).map(|label| label.document);
        Some(Self { lesson, documents: documents.unique().collect() })
    }

    /// For each indexed document, log-odds that average 0.
    pub fn opinions(&self, index: &Index) -> Vec<f64> {
        let opinions = self.lesson.apply(index);
        let mean = opinions.iter().sum::<f64>() / opinions.len() as f64;
        opinions.into_iter().map(|opinion| opinion - mean).collect()
    }
}
