//! A user's own examples.

use itertools::Itertools;

use super::{budget, error::LearnError, learner::Learner, prior::Prior, pseudo_negatives};
use crate::dataset::{Dataset, DocumentId, Label};
use crate::induce::{Example, Sample};
use crate::model::Head;
use crate::random::stream;
use crate::select::FOLDS;
use crate::validation::stratified_folds;

/// What the unlabelled documents weigh together, as a share of the labels: as presumed dislikes, and
/// as presumed likes. Most documents are of no interest, so the second is the bolder guess.
const PRESUMED: [f64; 2] = [1.0, 0.5];

/// The labels and, if those are of one class, pseudo-negatives for the other.
pub(super) struct TrainingSet<'a> {
    pub user: &'a str,
    pub dataset: &'a Dataset,
    /// Distinct, in the order of their documents' names, with weights that average 1.
    pub labels: Vec<Label>,
    /// One for each label. They average 1.
    priors: Vec<f64>,
    /// How many labels the budget had no room for.
    pub left_out: usize,
    pub pseudo_negatives: Vec<pseudo_negatives::Presumed<'a>>,
}

impl<'a> TrainingSet<'a> {
    pub fn new(
        learner: &Learner,
        dataset: &'a Dataset,
        (user, labels): (&'a str, &[Label]),
        prior: &dyn Prior,
    ) -> Result<Self, LearnError> {
        if !labels.iter().all(|label| (0.0..f64::INFINITY).contains(&label.weight)) {
            return Err(LearnError::Weight(user.to_owned()));
        }
        let mut labels = merged(dataset, labels);
        let documents = labels.iter().map(|label| label.document).collect_vec();
        let mut priors = prior.weigh(dataset, user, &documents);
        if priors.len() != labels.len() || !priors.iter().all(|&p| p > 0.0 && p.is_finite()) {
            return Err(LearnError::Prior(user.to_owned()));
        }
        if let Some(size) = learner.budget.filter(|size| size.get() < documents.len()) {
            let random = &mut stream(learner.seed, &format!("budget {user}"));
            let kept = budget::select(dataset, &documents, &priors, size.get(), random);
            (labels, priors) = kept.into_iter().map(|i| (labels[i], priors[i])).unzip();
        }
        scale_to_one(priors.iter_mut());
        scale_to_one(labels.iter_mut().map(|label| &mut label.weight));

        let left_out = documents.len() - labels.len();
        let mut set = Self { user, dataset, labels, priors, left_out, pseudo_negatives: vec![] };
        if set.only().is_some() {
            if dataset.target().is_some() {
                return Err(LearnError::OneClass);
            }
            let random = &mut stream(!learner.seed, user);
            set.pseudo_negatives = pseudo_negatives::draw(dataset, &set.documents(), random);
        }
        Ok(set)
    }

    /// The head of the user's labels, if all are of one class.
    pub fn only(&self) -> Option<Head> {
        self.labels.iter().map(|label| Head::of(label.liked)).all_equal_value().ok()
    }

    /// Whether the prior tells the labels apart.
    pub fn has_prior(&self) -> bool {
        !self.priors.iter().all_equal()
    }

    /// The labels, then the pseudo-negatives.
    pub fn sample(&self) -> Sample<'_> {
        let labelled = self.labels.iter().zip(&self.priors).map(|(label, &prior)| Example {
            importance: label.weight,
            prior,
            ..Example::of(self.dataset.document(label.document), label.liked)
        });
        let only = self.only();
        let mass = only.map_or(0.0, |head| PRESUMED[head as usize]) * self.labels.len() as f64;
        let presumed = self.pseudo_negatives.iter().map(|(facts, document)| Example {
            document: *document,
            importance: mass / self.pseudo_negatives.len() as f64,
            ..Example::new(facts, only == Some(Head::Ninterest))
        });
        let sample = Sample::of(self.dataset, labelled.chain(presumed).collect());
        if let Some(head) = only { sample.only([head]) } else { sample }
    }

    /// The fold of each example. A document's labels stay together. No seed has a say, so that none
    /// decides the kind of model.
    pub fn folds(&self) -> Vec<usize> {
        let documents = self.by_document().collect_vec();
        let liked = documents.iter().map(|labels| labels[0].liked).collect_vec();
        let folds = stratified_folds(&liked, FOLDS, &mut stream(0, "folds"));
        let labelled = documents.iter().zip(folds).flat_map(|(own, fold)| vec![fold; own.len()]);
        labelled.chain((0..FOLDS).cycle().take(self.pseudo_negatives.len())).collect()
    }

    /// The document of each label.
    pub fn documents(&self) -> Vec<DocumentId> {
        self.labels.iter().map(|label| label.document).collect()
    }

    /// The number of documents liked, and of those disliked.
    pub fn counts(&self) -> [usize; 2] {
        let has = |liked| move |labels: &&[Label]| labels.iter().any(|own| own.liked == liked);
        [true, false].map(|liked| self.by_document().filter(has(liked)).count())
    }

    fn by_document(&self) -> impl Iterator<Item = &[Label]> {
        self.labels.chunk_by(|a, b| a.document == b.document)
    }
}

/// Sorts the labels, so that the order of rows does not matter, and adds up repeated ones.
fn merged(dataset: &Dataset, labels: &[Label]) -> Vec<Label> {
    let key = |label: &Label| (dataset.rank(label.document), label.liked, dataset.aspect(label));
    let keyed = labels.iter().filter(|label| label.weight > 0.0).map(|label| (key(label), *label));
    let sorted = keyed.sorted_by(|a, b| a.0.cmp(&b.0).then(a.1.weight.total_cmp(&b.1.weight)));
    let sum = |same: &[(_, Label)]| Label {
        weight: same.iter().map(|own| own.1.weight).sum(),
        ..same[0].1
    };
    sorted.as_slice().chunk_by(|a, b| a.0 == b.0).map(sum).collect()
}

/// Makes the mean 1, so that the unit does not matter.
fn scale_to_one<'a>(values: impl Iterator<Item = &'a mut f64>) {
    let values = values.collect_vec();
    let mean = values.iter().map(|value| **value).sum::<f64>() / values.len() as f64;
    values.into_iter().for_each(|value| *value /= mean);
}
