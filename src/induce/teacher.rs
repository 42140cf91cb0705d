//! A dense logistic model over all generalized facts.
//!
//! Real tastes are many weak reasons, which clauses fitted to noisy labels find poorly. The dense
//! model averages the noise away, and clauses fitted to its scores then find the strongest reasons.

use itertools::{Itertools, izip};

use super::{Example, Sample};
use crate::coverage::{FactId, Index, Lists, for_both};
use crate::logic::Fact;
use crate::model::{logistic, logit};

const STEPS: usize = 8;
/// The most that a step changes any log-odds. Where likes are rare the curvature is small, and a
/// full Newton step can overshoot for good.
const REACH: f64 = 4.0;

/// The features of a sample.
#[derive(Debug)]
pub struct Teacher {
    facts: Vec<FactId>,
    /// The examples of each, but for those of no importance.
    columns: Lists,
}

/// A fitted dense model.
#[derive(Clone, Debug)]
pub struct Lesson {
    weights: Vec<(Fact, f64)>,
}

impl Teacher {
    /// Takes the facts that hold of two examples of some importance, and of one in 500.
    pub fn new(sample: &Sample) -> Self {
        let features = sample.features();
        let members = sample.members(features.iter().map(|&fact| &sample.index.column(fact).cover));
        // Loops of one length after another are predicted better.
        let kept = (0..features.len() as u32).filter(|&feature| members[feature].len() > 1);
        let kept = kept
            .sorted_unstable_by_key(|&feature| (members[feature].len() as u32, feature))
            .collect_vec();
        Self {
            facts: kept.iter().map(|&feature| features[feature as usize]).collect(),
            columns: members.picked(&kept),
        }
    }

    /// For each example, the log-odds of a model that adds to `offsets`. The better a feature tells
    /// the classes apart by itself, the less of the ridge it gets.
    pub fn judge(&self, sample: &Sample, offsets: &[f64], ridge: f64) -> Vec<f64> {
        let ridge = |_, evidence: f64| ridge / (evidence.abs() + 0.1);
        let (bias, weights) = self.fit(&sample.examples, offsets, ridge, STEPS);
        let mut log_odds = offsets.iter().map(|offset| offset + bias).collect_vec();
        add(&mut log_odds, &sample.index, self.facts.iter().copied().zip(weights));
        log_odds
    }

    /// A model for other documents, fitted together with `others`: more features, as lists of
    /// examples, with a ridge. Their weights are returned too.
    pub fn lesson<const N: usize>(
        mut self,
        sample: &Sample,
        ridge: f64,
        others: [(&Lists, f64); N],
    ) -> (Lesson, [Vec<f64>; N]) {
        let mut ridges = vec![ridge; self.facts.len()];
        for (columns, ridge) in others {
            columns.iter().for_each(|column| self.columns.push(column.iter().copied()));
            ridges.resize(self.columns.len(), ridge);
        }
        let offsets = vec![0.0; sample.examples.len()];
        // It is fitted once for many users, so with more care.
        let (_, weights) =
            self.fit(&sample.examples, &offsets, |feature, _| ridges[feature], 2 * STEPS);
        let mut weights = weights.into_iter();
        let facts = self.facts.iter().map(|&id| sample.index.fact(id));
        let lesson = Lesson { weights: facts.zip(&mut weights).collect() };
        (lesson, others.map(|(columns, _)| weights.by_ref().take(columns.len()).collect()))
    }

    /// The bias and the weights that minimize log-loss plus a ridge, by conjugate gradients.
    /// `ridge` is given a feature, and the log-odds ratio that it has by itself.
    fn fit(
        &self,
        examples: &[Example],
        offsets: &[f64],
        ridge: impl Fn(usize, f64) -> f64,
        steps: usize,
    ) -> (f64, Vec<f64>) {
        let examples = &examples
            [..examples.iter().rposition(|e| e.importance > 0.0).map_or(0, |last| last + 1)];
        let (rate, ridges, scales) = self.prepare(examples, ridge);
        let (mut bias, mut weights) = (logit(rate), vec![0.0; self.columns.len()]);
        let mut sums = offsets[..examples.len()].to_vec();
        let (mut direction, mut before) = (weights.clone(), (weights.clone(), f64::INFINITY));
        for _ in 0..steps {
            let (pulls, drags) = balance(examples, &sums, &mut bias);
            let mut slopes = self.columns.sums(&pulls);
            izip!(&mut slopes, &weights, &ridges)
                .for_each(|(own, weight, ridge)| *own -= ridge * weight);
            let dot = |other: &[f64]| {
                izip!(&slopes, &scales, other).map(|(a, b, c)| a * b * c).sum::<f64>()
            };
            let norm = dot(&slopes);
            let momentum = ((norm - dot(&before.0)) / before.1).max(0.0);
            let mut change = vec![0.0; examples.len()];
            for (column, own, slope, scale) in
                izip!(self.columns.iter(), &mut direction, &slopes, &scales)
            {
                *own = slope * scale + momentum * *own;
                let own = *own;
                column.iter().for_each(|&i| change[i as usize] += own);
            }
            // The bias moves along, so that the mean score stays.
            let mean = izip!(&change, &drags).map(|(c, d)| c * d).sum::<f64>()
                / (drags.iter().sum::<f64>() + 1e-9);
            let curvature =
                izip!(&change, &drags).map(|(c, d)| d * (c - mean).powi(2)).sum::<f64>()
                    + izip!(&direction, &ridges).map(|(d, ridge)| ridge * d * d).sum::<f64>();
            let step =
                izip!(&slopes, &direction).map(|(s, d)| s * d).sum::<f64>() / (curvature + 1e-12);
            let farthest = change.iter().map(|c| (step * (c - mean)).abs()).fold(0.0, f64::max);
            let step = step * (REACH / farthest).min(1.0);
            izip!(&mut weights, &direction).for_each(|(weight, d)| *weight += step * d);
            izip!(&mut sums, &change).for_each(|(own, c)| *own += step * c);
            bias -= step * mean;
            before = (slopes, norm + 1e-12);
        }
        balance(examples, &sums, &mut bias);
        (bias, weights)
    }

    /// The share of likes, and for each feature its ridge and the inverse of its likely curvature.
    fn prepare(
        &self,
        examples: &[Example],
        ridge: impl Fn(usize, f64) -> f64,
    ) -> (f64, Vec<f64>, Vec<f64>) {
        let masses = examples.iter().map(|e| (e.importance, e.importance * e.belief));
        let (masses, likes): (Vec<_>, Vec<_>) = masses.unzip();
        let all = masses.iter().sum::<f64>() + 1.0;
        let rate = (likes.iter().sum::<f64>() + 0.5) / all;
        let odds = rate / (1.0 - rate);
        let each = izip!(0.., self.columns.sums(&masses), self.columns.sums(&likes)).map(
            |(feature, mass, likes)| {
                let evidence =
                    ((likes + 2.0 * rate) / (mass - likes + 2.0 * (1.0 - rate)) / odds).ln();
                let ridge = ridge(feature, evidence);
                (ridge, 1.0 / (ridge + 0.3 * rate * (1.0 - rate) * mass * (1.0 - mass / all)))
            },
        );
        let (ridges, scales) = each.unzip();
        (rate, ridges, scales)
    }
}

/// Takes a Newton step in the bias, and returns each example's slope and curvature after it.
fn balance(examples: &[Example], sums: &[f64], bias: &mut f64) -> (Vec<f64>, Vec<f64>) {
    let stakes = examples.iter().zip(sums).map(|(example, sum)| {
        let score = logistic(*bias + sum);
        (example.importance * (example.belief - score), example.importance * score * (1.0 - score))
    });
    let (mut pulls, drags): (Vec<f64>, Vec<f64>) = stakes.unzip();
    let shift = (pulls.iter().sum::<f64>() / (drags.iter().sum::<f64>() + 0.1)).clamp(-1.0, 1.0);
    *bias += shift;
    izip!(&mut pulls, &drags).for_each(|(pull, drag)| *pull -= shift * drag);
    (pulls, drags)
}

/// Adds each weight to the documents of which its fact holds.
fn add(sums: &mut [f64], index: &Index, weights: impl Iterator<Item = (FactId, f64)>) {
    for (fact, weight) in weights {
        let cover = &index.column(fact).cover;
        for_both(cover, cover, |document| sums[document] += weight);
    }
}

impl Lesson {
    /// What the weights add to the log-odds of the indexed documents.
    pub fn apply(&self, index: &Index) -> Vec<f64> {
        let mut sums = vec![0.0; index.everything().len()];
        add(
            &mut sums,
            index,
            self.weights.iter().filter_map(|&(fact, w)| Some((index.id(fact)?, w))),
        );
        sums
    }
}
