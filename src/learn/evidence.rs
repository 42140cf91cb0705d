//! Turns a user's labels into the examples of a search.

use std::borrow::Cow;

use itertools::Itertools;

use super::{Source, labels::Kept, pipeline::Run, stand_ins};
use crate::dataset::{Dataset, DocumentId, Label};
use crate::induce::{Example, Sample};
use crate::logic::Fact;
use crate::model::Head;
use crate::random::stream;

/// All that one user's search learns from.
pub(super) struct Evidence<'a> {
    pub user: &'a str,
    dataset: &'a Dataset,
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
    pub fn sample(&self) -> Sample<'_> {
        let labelled = self.labels.iter().zip(&self.priors).map(|(label, &prior)| Example {
            facts: self.dataset.document(label.document).facts,
            liked: label.liked,
            importance: label.weight,
            prior,
        });
        let stand_ins = self.stand_ins.iter().map(|facts| Example {
            importance: self.labels.len() as f64 / self.stand_ins.len() as f64,
            ..Example::new(facts, self.only == Some(Head::Ninterest))
        });
        let sample = Sample::new(self.dataset.ontology(), labelled.chain(stand_ins).collect());
        match self.only {
            Some(head) => sample.only(head),
            None => sample,
        }
    }

    pub fn documents(&self) -> Vec<DocumentId> {
        self.labels.iter().map(|label| label.document).collect()
    }

    /// Where each example of [`Evidence::sample`] came from.
    pub fn sources(&self) -> Vec<Source> {
        let labelled = self.documents().into_iter().map(Source::Labelled);
        labelled.chain(self.stand_ins.iter().map(|_| Source::StandIn)).collect()
    }
}
