//! A dense logistic model over all generalized facts.
//!
//! Real tastes are many weak reasons, which clauses fitted to noisy labels find poorly. The dense
//! model averages the noise away, and clauses fitted to its scores then find the strongest reasons.

use itertools::{Itertools, izip};

use super::{Example, Sample};
use crate::coverage::Index;
use crate::logic::Fact;
use crate::model::{logistic, logit};

const STEPS: usize = 8;

/// The features of a sample.
#[derive(Debug)]
pub struct Teacher {
    facts: Vec<Fact>,
    /// The examples of each feature lie between two neighbouring `bounds`.
    examples: Vec<u32>,
    bounds: Vec<usize>,
}

/// How strongly the weights are drawn towards zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ridge {
    /// All alike.
    Even(f64),
    /// Less so, the better a feature tells the classes apart by itself.
    Selective(f64),
}

/// A fitted dense model.
#[derive(Clone, Debug)]
pub struct Lesson {
    weights: Vec<(Fact, f64)>,
    /// For each example, offset included.
    pub log_odds: Vec<f64>,
}

impl Teacher {
    /// Takes the facts that hold of two examples, and of one in 500.
    pub fn new(sample: &Sample) -> Self {
        let (index, mut examples, mut bounds) = (sample.index(), Vec::new(), vec![0]);
        let ids = index.feature_ids((sample.examples().len() / 500).max(2));
        for &id in &ids {
            examples.extend(index.column(id).cover.ones().map(|example| example as u32));
            bounds.push(examples.len());
        }
        Self { facts: ids.into_iter().map(|id| index.fact(id)).collect(), examples, bounds }
    }

    /// Minimizes log-loss plus a ridge, by conjugate gradients. The model adds to `offsets`.
    pub fn fit(&self, examples: &[Example], offsets: &[f64], ridge: Ridge) -> Lesson {
        let masses =
            examples.iter().map(|e| [e.importance * e.belief, e.importance * (1.0 - e.belief)]);
        let masses = masses.collect_vec();
        let [likes, dislikes] = [0, 1].map(|class| masses.iter().map(|m| m[class]).sum::<f64>());
        let (all, rate) = (likes + dislikes, (likes + 0.5) / (likes + dislikes + 1.0));
        let (ridges, scales): (Vec<_>, Vec<_>) = (self.columns().map(|column| {
            let add =
                |[a, b]: [f64; 2], &i: &u32| [a + masses[i as usize][0], b + masses[i as usize][1]];
            let [likes, dislikes] = column.iter().fold([0.0; 2], add);
            let evidence = logit((likes + 2.0 * rate) / (likes + dislikes + 2.0)) - logit(rate);
            let ridge = match ridge {
                Ridge::Even(ridge) => ridge,
                Ridge::Selective(ridge) => ridge / (evidence.abs() + 0.1),
            };
            let support = likes + dislikes;
            (
                ridge,
                1.0 / (ridge + 0.3 * rate * (1.0 - rate) * support * (1.0 - support / (all + 1.0))),
            )
        }))
        .unzip();

        let mut weights = vec![0.0; self.facts.len()];
        let mut log_odds = offsets.iter().map(|offset| offset + logit(rate)).collect_vec();
        let (mut direction, mut before) = (weights.clone(), (weights.clone(), f64::INFINITY));
        for _ in 0..STEPS {
            let (pulls, drags) = balance(examples, &mut log_odds);
            let slopes = izip!(self.columns(), &weights, &ridges).map(|(column, weight, ridge)| {
                column.iter().map(|&i| pulls[i as usize]).sum::<f64>() - ridge * weight
            });
            let slopes = slopes.collect_vec();
            let dot = |other: &[f64]| {
                izip!(&slopes, &scales, other).map(|(a, b, c)| a * b * c).sum::<f64>()
            };
            let momentum = ((dot(&slopes) - dot(&before.0)) / before.1).max(0.0);
            let mut change = vec![0.0; examples.len()];
            for (column, own, slope, scale) in
                izip!(self.columns(), &mut direction, &slopes, &scales)
            {
                *own = slope * scale + momentum * *own;
                column.iter().for_each(|&i| change[i as usize] += *own);
            }
            // The bias moves along, so that the mean score stays.
            let mean = izip!(&change, &drags).map(|(c, d)| c * d).sum::<f64>()
                / (drags.iter().sum::<f64>() + 1e-9);
            let curvature =
                izip!(&change, &drags).map(|(c, d)| d * (c - mean).powi(2)).sum::<f64>()
                    + izip!(&direction, &ridges).map(|(d, ridge)| ridge * d * d).sum::<f64>();
            let step =
                izip!(&slopes, &direction).map(|(s, d)| s * d).sum::<f64>() / (curvature + 1e-12);
            izip!(&mut weights, &direction).for_each(|(weight, d)| *weight += step * d);
            izip!(&mut log_odds, &change).for_each(|(own, c)| *own += step * (c - mean));
            let norm = dot(&slopes);
            before = (slopes, norm + 1e-12);
        }
        balance(examples, &mut log_odds);
        Lesson { weights: self.facts.iter().copied().zip(weights).collect(), log_odds }
    }

    fn columns(&self) -> impl Iterator<Item = &[u32]> {
        self.bounds.windows(2).map(|ends| &self.examples[ends[0]..ends[1]])
    }
}

/// Takes a Newton step in the bias, and returns each example's slope and curvature after it.
fn balance(examples: &[Example], log_odds: &mut [f64]) -> (Vec<f64>, Vec<f64>) {
    let stakes = examples.iter().zip(&*log_odds).map(|(example, &log_odds)| {
        let score = logistic(log_odds);
        (example.importance * (example.belief - score), example.importance * score * (1.0 - score))
    });
    let (mut pulls, drags): (Vec<f64>, Vec<f64>) = stakes.unzip();
    let shift = (pulls.iter().sum::<f64>() / (drags.iter().sum::<f64>() + 0.1)).clamp(-1.0, 1.0);
    log_odds.iter_mut().for_each(|own| *own += shift);
    izip!(&mut pulls, &drags).for_each(|(pull, drag)| *pull -= shift * drag);
    (pulls, drags)
}

impl Lesson {
    /// What the weights add to the log-odds of other documents.
    pub fn apply(&self, index: &Index) -> Vec<f64> {
        let mut sums = vec![0.0; index.everything().len()];
        for (id, weight) in self.weights.iter().filter_map(|&(fact, w)| Some((index.id(fact)?, w)))
        {
            index.column(id).cover.ones().for_each(|document| sums[document] += weight);
        }
        sums
    }
}
