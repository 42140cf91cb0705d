//! The labels that a user's search keeps, with their priors.

use itertools::Itertools;
use rand::Rng;

use super::pipeline::Run;
use super::{LearnError, Trust};
use crate::dataset::Label;
use crate::random::stream;

/// Under a budget, labels are kept with odds of their prior to this power.
const SELECTIVITY: i32 = 4;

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
        let labels = merged(labels);
        let documents = labels.iter().map(|label| label.document).collect_vec();
        let mut priors = run.prior.weigh(run.dataset, user, &documents);
        if priors.len() != labels.len() || !priors.iter().all(|&p| p > 0.0 && p.is_finite()) {
            return Err(LearnError::Prior(user.to_owned()));
        }
        scale_to_one(priors.iter_mut());
        let mut kept = Self { labels, priors, left_out: 0 };
        if let Some(budget) = run.learner.budget.filter(|n| n.get() < documents.len()) {
            kept.select(budget.get(), &mut stream(run.learner.seed.rotate_left(1) ^ 1, user));
        }
        scale_to_one(kept.labels.iter_mut().map(|label| &mut label.weight));
        Ok(kept)
    }

    pub fn weigh_by(&mut self, trust: Trust) {
        (self.labels.iter_mut().zip(&self.priors)).for_each(|(l, &p)| l.weight *= trust.of(p));
        scale_to_one(self.labels.iter_mut().map(|label| &mut label.weight));
    }

    /// A weighted draw without replacement, blind to what the labels say. Keeping just the best
    /// would lose every interest in a field that the user does not know.
    fn select(&mut self, budget: usize, random: &mut impl Rng) {
        let waits = self.priors.iter().map(|p| -random.random::<f64>().ln() / p.powi(SELECTIVITY));
        let first = waits.enumerate().k_smallest_by(budget, |a, b| a.1.total_cmp(&b.1));
        let positions = first.map(|(position, _)| position).sorted_unstable();
        self.left_out = self.labels.len() - budget;
        (self.labels, self.priors) = positions.map(|i| (self.labels[i], self.priors[i])).unzip();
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
