//! A dense logistic model over all generalized facts.
//!
//! Real tastes are many weak reasons, which clauses fitted to noisy labels find poorly. The dense
//! model averages the noise away, and clauses fitted to its scores then find the strongest reasons.

use itertools::{Itertools, izip};

use super::design::{Columns, Design};
use super::logistic::{Observation, Regression};
use crate::coverage::Matrix;
use crate::model::logit;

/// Keeps the bias finite when all labels are of one class.
const BIAS_RIDGE: f64 = 0.05;
/// In nats: far less than one label's worth.
const TOLERANCE: f64 = 0.1;

/// The log-odds of each observation. `features` has a row for each.
///
/// As in the adaptive lasso, the better a feature tells the classes apart by itself, the less of
/// the ridge it gets.
pub(crate) fn teach(features: &Matrix, observations: &[Observation], ridge: f64) -> Vec<f64> {
    let (masses, likes): (Vec<_>, Vec<_>) = observations.iter().map(|o| (o.mass, o.likes)).unzip();
    let rate = (likes.iter().sum::<f64>() + 0.5) / (masses.iter().sum::<f64>() + 1.0);
    let ridges = izip!(features.sums(&masses), features.sums(&likes)).map(|(mass, likes)| {
        let log_odds_ratio = logit((likes + 2.0 * rate) / (mass + 2.0)) - logit(rate);
        ridge / (log_odds_ratio.abs() + 0.1)
    });
    let ridges = &[BIAS_RIDGE].into_iter().chain(ridges).collect_vec();
    let start = [logit(rate)].into_iter().pad_using(ridges.len(), |_| 0.0).collect();
    let design = &mut Columns(features);
    let (weights, _) = Regression { design, observations, ridges }.minimize(start, TOLERANCE);
    izip!(observations, design.times(&weights)).map(|(own, sum)| own.offset + sum).collect()
}
