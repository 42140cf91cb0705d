//! A user's own examples: their labels and, if those are of one class, stand-ins for the other.

use std::borrow::Cow;

use itertools::Itertools;

use super::{labels::Kept, run::Run, stand_ins};
use crate::dataset::{Dataset, DocumentId, Label};
use crate::induce::Example;
use crate::logic::Fact;
use crate::model::Head;
use crate::random::stream;

pub(super) struct Evidence<'a> {
    pub user: &'a str,
    pub dataset: &'a Dataset,
    /// Distinct, in the order of the documents, with weights that average 1.
    pub labels: Vec<Label>,
    priors: Vec<f64>,
    /// The head of the user's labels, if all are of one class.
    pub only: Option<Head>,
    pub stand_ins: Vec<Cow<'a, [Fact]>>,
}

impl<'a> Evidence<'a> {
    pub fn new(run: &Run<'a>, user: &'a str, kept: Kept) -> Self {
        let (Run { learner, dataset, .. }, Kept { labels, priors, .. }) = (run, kept);
        let documents = labels.iter().map(|label| label.document).collect_vec();
        let only = labels.iter().map(|l| Head::of(l.liked)).all_equal_value().ok();
        let stand_ins = match only {
            Some(_) => stand_ins::draw(dataset, &documents, &mut stream(!learner.seed, user)),
            None => Vec::new(),
        };
        Self { user, dataset, labels, priors, only, stand_ins }
    }

    /// Keeps the stand-ins that can serve as hard counter-examples.
    pub fn keep_reliable_stand_ins(&mut self) {
        let own = self.labels.iter().flat_map(|l| self.dataset.document(l.document).facts);
        stand_ins::keep_far(&self.dataset.ontology().categories, own, &mut self.stand_ins);
    }

    /// The labels, then the stand-ins, which together weigh as much as the labels.
    pub fn examples(&self) -> Vec<Example<'_>> {
        let labelled = self.labels.iter().zip(&self.priors).map(|(label, &prior)| Example {
            importance: label.weight,
            prior,
            ..Example::new(self.dataset.document(label.document).facts, label.liked)
        });
        let stand_ins = self.stand_ins.iter().map(|facts| Example {
            importance: self.labels.len() as f64 / self.stand_ins.len() as f64,
            ..Example::new(facts, self.only == Some(Head::Ninterest))
        });
        labelled.chain(stand_ins).collect()
    }

    /// How many examples there are.
    pub fn len(&self) -> usize {
        self.labels.len() + self.stand_ins.len()
    }

    pub fn documents(&self) -> Vec<DocumentId> {
        self.labels.iter().map(|label| label.document).collect()
    }
}
