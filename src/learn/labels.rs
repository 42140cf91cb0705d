//! The labels that a user's search keeps, with their priors.

use itertools::Itertools;
use rayon::prelude::*;

use super::run::{Run, User};
use super::{LearnError, Trust, budget};
use crate::dataset::Label;
use crate::random::{Random, stream};

/// Distinct labels in the order of their documents. Their weights average 1.
pub(super) struct Kept {
    pub labels: Vec<Label>,
    pub priors: Vec<f64>,
    /// How many the budget had no room for.
    pub left_out: usize,
}

impl Kept {
    pub fn new(run: &Run, user: &str, labels: &[Label]) -> Result<Self, LearnError> {
        if !labels.iter().all(|label| (0.0..f64::INFINITY).contains(&label.weight)) {
            return Err(LearnError::Weight(user.to_owned()));
        }
        let mut labels = merged(labels);
        let documents = labels.iter().map(|label| label.document).collect_vec();
        let mut priors = run.prior.weigh(run.dataset, user, &documents);
        if priors.len() != labels.len() || !priors.iter().all(|&p| p > 0.0 && p.is_finite()) {
            return Err(LearnError::Prior(user.to_owned()));
        }
        scale_to_one(priors.iter_mut());
        if let Some(size) = run.learner.budget.filter(|size| size.get() < documents.len()) {
            let random = &mut stream(run.learner.seed, &format!("budget {user}"));
            let kept = budget::select(run.dataset, &documents, &priors, size.get(), random);
            (labels, priors) = kept.into_iter().map(|i| (labels[i], priors[i])).unzip();
        }
        scale_to_one(labels.iter_mut().map(|label| &mut label.weight));
        Ok(Self { left_out: documents.len() - labels.len(), labels, priors })
    }

    /// Keeps a random choice of at most `size`.
    pub fn thin(&mut self, size: usize, random: &mut Random) {
        if size < self.labels.len() {
            let kept = rand::seq::index::sample(random, self.labels.len(), size)
                .into_iter()
                .sorted_unstable();
            (self.labels, self.priors) = kept.map(|i| (self.labels[i], self.priors[i])).unzip();
        }
    }

    pub fn weigh_by(&mut self, trust: Trust) {
        (self.labels.iter_mut().zip(&self.priors)).for_each(|(l, &p)| l.weight *= trust.of(p));
        scale_to_one(self.labels.iter_mut().map(|label| &mut label.weight));
    }
}

impl Run<'_> {
    /// What each user has to lend: their labels, within the budget.
    pub fn lenders<'u>(
        &self,
        users: &[User<'u>],
    ) -> Result<Vec<(&'u str, Vec<Label>)>, LearnError> {
        let lent = users.par_iter().map(|&(user, labels)| {
            Ok((
                user.as_str(),
                match self.learner.budget {
                    Some(_) => Kept::new(self, user, labels)?.labels,
                    None => merged(labels),
                },
            ))
        });
        lent.collect::<Vec<_>>().into_iter().collect()
    }
}

/// Merges repeated labels, so that no copy is held out while another is learned from.
fn merged(labels: &[Label]) -> Vec<Label> {
    let key = |label: &Label| (label.document, label.liked);
    let sorted = labels.iter().copied().filter(|label| label.weight > 0.0).sorted_by_key(key);
    let merged = sorted.coalesce(|a, b| match key(&a) == key(&b) {
        true => Ok(Label { weight: a.weight + b.weight, ..a }),
        false => Err((a, b)),
    });
    merged.collect()
}

/// Makes the mean 1, so that the unit does not matter.
fn scale_to_one<'a>(values: impl Iterator<Item = &'a mut f64>) {
    let values = values.collect_vec();
    let mean = values.iter().map(|value| **value).sum::<f64>() / values.len() as f64;
    values.into_iter().for_each(|value| *value /= mean);
}
