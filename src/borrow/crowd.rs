//! What all users' tastes have in common.

use indexmap::IndexMap;
use itertools::Itertools;
use rand::seq::{IndexedRandom, SliceRandom};
use rustc_hash::FxBuildHasher;

use super::population::{Loan, like_rate};
use crate::coverage::Index;
use crate::dataset::{Dataset, DocumentId, Label};
use crate::induce::{Example, Lesson, Ridge, Sample, Teacher};
use crate::model::logit;
use crate::random::Random;

/// With fewer users, their common taste would give away someone's own.
pub(crate) const FEWEST: usize = 5;
const LABELS: usize = 40_000;
const LABELS_A_USER: usize = 100;
/// How many labels the documents that a user gets may count as, together.
const IMPORTANCE: f64 = 150.0;
const RIDGE: Ridge = Ridge::Even(12.0);

/// A dense model of how much more than their own average users like a document.
#[derive(Debug)]
pub struct Crowd {
    lesson: Lesson,
    /// A document for each way of being classified, with its number of labels. The commonest first.
    documents: Vec<(DocumentId, f64)>,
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
        let lesson = Teacher::new(&sample).lesson(&sample, &offsets, RIDGE);
        let mut alike = IndexMap::<_, _, FxBuildHasher>::default();
        for Label { document, .. } in labels {
            alike.entry(dataset.document(*document).facts).or_insert((*document, 0.0f64)).1 += 1.0;
        }
        let documents = alike.into_values().sorted_by(|a, b| b.1.total_cmp(&a.1)).collect();
        Some(Self { lesson, documents })
    }

    /// At most `size` documents of the kind that users label, with importances as they do so.
    pub fn documents(&self, size: usize) -> impl Iterator<Item = (DocumentId, f64)> {
        let documents = self.documents.iter().take(size);
        let most = self.documents.first().map_or(1.0, |&(_, labels)| labels);
        let all: f64 = documents.clone().map(|(_, labels)| labels).sum();
        let scale = (Loan::MOST / most).min(IMPORTANCE / all);
        documents.map(move |&(document, labels)| (document, scale * labels))
    }

    /// For each indexed document, log-odds that average 0.
    pub fn opinions(&self, index: &Index) -> Vec<f64> {
        let opinions = self.lesson.apply(index);
        let mean = opinions.iter().sum::<f64>() / opinions.len() as f64;
        opinions.into_iter().map(|opinion| opinion - mean).collect()
    }
}
