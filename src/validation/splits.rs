//! Dividing feedback into labels to learn from and labels to test on.

use itertools::Itertools;
use rand::seq::SliceRandom;
use rustc_hash::FxHashSet;

use crate::dataset::{Dataset, Feedback, Label};
use crate::random::{Random, stream};

/// How each user's labels are divided. All labels of one user on one document stay together.
#[derive(Clone, Debug, PartialEq)]
pub enum Protocol {
    /// So many stratified folds, each of which is the test set once.
    Folds(u8),
    /// This share of either class is the test set.
    HoldOut(f64),
    /// These labels are the test set, and their documents are taken out of the user's training.
    Given(Feedback),
}

/// Labels to learn from, and labels to test on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Split {
    /// Of all users.
    pub training: Feedback,
    /// Of users who have training labels.
    pub test: Feedback,
}

impl Protocol {
    /// The splits. A user's share in them depends only on their own labels and the seed.
    pub fn split(&self, feedback: &Feedback, seed: u64) -> Vec<Split> {
        self.split_by(feedback, |label| label.liked, |user| stream(seed, &format!("split {user}")))
    }

    /// The same for a dataset's labels, except that all classes of a table get the same rows.
    pub fn split_dataset(&self, dataset: &Dataset, seed: u64) -> Vec<Split> {
        if dataset.schema.is_none() {
            return self.split(&dataset.feedback, seed);
        }
        let mut classes = vec![None; dataset.documents().len()];
        for (class, labels) in dataset.feedback.values().enumerate() {
            labels
                .iter()
                .filter(|own| own.liked)
                .for_each(|own| classes[own.document.index()] = Some(class));
        }
        self.split_by(
            &dataset.feedback,
            |label| classes[label.document.index()],
            |_| stream(seed, "split rows"),
        )
    }

    fn split_by<S: Ord>(
        &self,
        feedback: &Feedback,
        stratum: impl Fn(&Label) -> S,
        random: impl Fn(&str) -> Random,
    ) -> Vec<Split> {
        let count = if let Self::Folds(folds) = *self { folds.max(1).into() } else { 1 };
        let mut splits = vec![Split::default(); count];
        for (user, labels) in feedback {
            let labels = labels.iter().filter(|label| label.weight > 0.0).copied();
            let labels = labels.sorted_by_key(|label| (label.document, label.liked)).collect_vec();
            let documents = labels.chunk_by(|a, b| a.document == b.document).collect_vec();
            let strata = documents.iter().map(|labels| stratum(&labels[0])).collect_vec();
            let random = &mut random(user);
            let fold_of = match self {
                Self::Folds(_) => deal(&strata, random, |rank| rank % count),
                Self::HoldOut(share) => deal(&strata, random, |rank| {
                    let due = |rank: usize| (rank as f64 * share).round();
                    usize::from(due(rank + 1) == due(rank))
                }),
                Self::Given(test) => {
                    let tested = test.get(user).into_iter().flatten().map(|label| label.document);
                    let tested = FxHashSet::from_iter(tested);
                    documents
                        .iter()
                        .map(|d| usize::from(!tested.contains(&d[0].document)))
                        .collect()
                }
            };
            for (fold, split) in splits.iter_mut().enumerate() {
                let part = |is_test: bool| {
                    let part =
                        documents.iter().zip(&fold_of).filter(|(_, f)| (**f == fold) == is_test);
                    part.flat_map(|(labels, _)| *labels).copied().collect_vec()
                };
                let test = match self {
                    Self::Given(test) => test.get(user).cloned().unwrap_or_default(),
                    _ => part(true),
                };
                split.add(user, part(false), test);
            }
        }
        splits
    }
}

impl Split {
    /// Cuts each user's training labels to a random few. A smaller cut is part of a larger one.
    pub fn cut(mut self, labels: usize, seed: u64) -> Self {
        let documents = |own: &Vec<Label>| own.iter().map(|label| label.document).collect_vec();
        let first = self.training.keys().next().cloned();
        // Users with the same documents, as the classes of a table, keep the same ones.
        let first = first.filter(|_| self.training.values().map(documents).all_equal());
        for (user, training) in &mut self.training {
            training.shuffle(&mut stream(seed, &format!("cut {}", first.as_ref().unwrap_or(user))));
            training.truncate(labels.max(1));
        }
        self
    }

    fn add(&mut self, user: &str, training: Vec<Label>, test: Vec<Label>) {
        if !training.is_empty() {
            self.training.insert(user.to_owned(), training);
            self.test.extend((!test.is_empty()).then(|| (user.to_owned(), test)));
        }
    }
}

/// Deals items into `folds` folds at random, so that each has its share of either class.
pub fn stratified_folds(liked: &[bool], folds: usize, random: &mut Random) -> Vec<usize> {
    deal(liked, random, |rank| rank % folds.max(1))
}

/// Shuffles the items, sorts them by their strata, and gives each the fold of its rank.
fn deal(strata: &[impl Ord], random: &mut Random, fold: impl Fn(usize) -> usize) -> Vec<usize> {
    let mut order = Vec::from_iter(0..strata.len());
    order.shuffle(random);
    order.sort_by_key(|&item| &strata[item]);
    let mut fold_of = vec![0; strata.len()];
    order.into_iter().enumerate().for_each(|(rank, item)| fold_of[item] = fold(rank));
    fold_of
}
