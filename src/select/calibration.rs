//! Out-of-fold predictions, and how far they can be believed.

use itertools::Itertools;

use crate::linear::{Observation, Regression, Rows};
use crate::model::logistic;
use crate::validation::log_loss;

/// What a model said of a label that it had not seen.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Prediction {
    pub liked: bool,
    pub importance: f64,
    pub prior: f64,
    pub log_odds: f64,
    /// The log-odds of a model that has learned no clause.
    pub baseline: f64,
    /// Whether the model's weights may be calibrated.
    pub is_free: bool,
}

/// Platt scaling of what a model adds to the baseline. Where evidence is weak, it shrinks the
/// weights towards the base rate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Calibration {
    pub shift: f64,
    pub slope: f64,
}

/// On the changes to the shift and to the slope.
const RIDGES: [f64; 2] = [4.0, 2.0];
/// A clause keeps the sign of its head.
const LEAST_SLOPE: f64 = 0.1;

impl Calibration {
    /// The fewer the predictions, the less it changes.
    pub fn fit(predictions: &[Prediction]) -> Self {
        let free = predictions.iter().filter(|own| own.is_free).collect_vec();
        let observations = free.iter().map(|own| Observation {
            likes: own.importance * f64::from(own.liked),
            mass: own.importance,
            offset: own.log_odds,
        });
        let row = |i: usize| [(0, 1.0), (1, free[i].log_odds - free[i].baseline)];
        let regression = Regression {
            design: &mut Rows::new(free.len(), 2, row),
            observations: &observations.collect_vec(),
            ridges: &RIDGES,
        };
        let (change, _) = regression.minimize(vec![0.0; 2], 1e-4);
        Self { shift: change[0], slope: (1.0 + change[1]).max(LEAST_SLOPE) }
    }

    pub fn apply(&self, log_odds: f64, baseline: f64) -> f64 {
        baseline + self.shift + self.slope * (log_odds - baseline)
    }

    /// The log-loss of each prediction, once calibrated.
    pub fn losses(self, predictions: &[Prediction]) -> impl Iterator<Item = f64> {
        predictions.iter().map(move |own| {
            own.importance * log_loss(self.apply(own.log_odds, own.baseline), own.liked)
        })
    }
}

/// Whether the predictions are as good as unrelated to the labels: a score test finds no relation,
/// and there are enough labels to rule out a useful one.
pub(super) fn are_uninformative(predictions: &[Prediction]) -> bool {
    /// In standard errors.
    const SIGNIFICANT: f64 = 3.0;
    const RULED_OUT: f64 = 2.5;
    /// The least correlation of score and label that is worth a model: an AUC of about 0.6.
    const USEFUL: f64 = 0.17;

    let (mut curvature, mut mean, mut square, mut residual, mut product) =
        (1e-9, 0.0, 0.0, 0.0, 0.0);
    for own in predictions {
        let (rate, added) = (logistic(own.baseline), own.log_odds - own.baseline);
        let drag = own.importance * rate * (1.0 - rate);
        let pull = own.importance * (f64::from(own.liked) - rate);
        curvature += drag;
        mean += drag * added;
        square += drag * added * added;
        residual += pull;
        product += pull * added;
    }
    mean /= curvature;
    let z = (product - mean * residual) / (square - curvature * mean * mean + 1e-6).sqrt();
    // A few held-out labels tend to run against the rest, which rules out nothing.
    z.max(0.0) < SIGNIFICANT.min(USEFUL * (4.0 * curvature).sqrt() - RULED_OUT)
}
