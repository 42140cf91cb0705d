//! Weighs labels by their priors, where held-out labels show that those tell good from bad.

use itertools::Itertools;

use super::trial::{Forecast, Trial};

/// By how many standard errors agreement must rise with the prior.
const SIGNIFICANT: f64 = 3.0;
/// The least that a label counts, beside a label of average prior.
const LEAST: f64 = 0.1;

/// How a label's worth rises with its prior.
///
/// A label that is wrong with probability e is worth 1 - 2e. Up to a factor, that is how much more
/// often than not it agrees with a model that has not seen it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trust {
    slope: f64,
}

impl Trust {
    /// `None` unless agreement rises significantly. Only labels of one user and one score are
    /// compared, since an interest that is easier to predict may also be better known.
    pub(super) fn estimate(trials: &[Trial], forecast: &Forecast) -> Option<Self> {
        let points =
            trials.iter().zip(&forecast.0).enumerate().flat_map(|(number, (trial, own))| {
                trial.examples.iter().zip(own).map(move |(example, &log_odds)| {
                    let agreement = if (log_odds >= 0.0) == example.liked { 1.0 } else { -1.0 };
                    ((number, log_odds.to_bits()), (standing(example.prior), agreement))
                })
            });
        let strata = points.sorted_by_key(|&(stratum, _)| stratum).collect_vec();
        let (mut agreement, mut xx, mut xy, mut noise) = (0.0, 0.0, 0.0, 0.0);
        for stratum in strata.chunk_by(|a, b| a.0 == b.0) {
            let (xs, ys): (Vec<f64>, Vec<f64>) = stratum.iter().map(|&(_, point)| point).unzip();
            let [mean_x, mean_y] = [&xs, &ys].map(|v| v.iter().sum::<f64>() / v.len() as f64);
            for (x, y) in xs.iter().zip(&ys) {
                agreement += y / strata.len() as f64;
                xx += (x - mean_x).powi(2);
                xy += (x - mean_x) * (y - mean_y);
                noise += ((x - mean_x) * (y - mean_y)).powi(2);
            }
        }
        let is_shown = agreement > 0.0 && xx > 1e-9 && xy > SIGNIFICANT * f64::sqrt(noise);
        is_shown.then(|| Self { slope: xy / xx / agreement })
    }

    /// The factor on the weight of a label with this prior, where priors average 1.
    pub fn of(&self, prior: f64) -> f64 {
        (1.0 + self.slope * standing(prior)).max(LEAST)
    }
}

/// From -1/2 to 1/2, so that no single prior decides the slope.
fn standing(prior: f64) -> f64 {
    prior / (1.0 + prior) - 0.5
}
