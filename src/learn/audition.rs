//! Tries the enlargements on held-out labels. A teacher stands in for the far slower search.

use itertools::Itertools;
use rayon::prelude::*;

use super::enlarged::Enlarged;
use super::trial::{Forecast, Trial};
use crate::borrow::{Enlargement, Population};
use crate::induce::Teacher;

/// By how many standard errors an enlargement must rank better, and may raise the log-loss.
const GAIN: f64 = 2.0;
const FIRST_RIDGE: f64 = 10.0;
const RIDGE_FACTOR: f64 = 3.0;
const RIDGE_STEPS: usize = 3;

/// The trials under some enlargements.
pub(super) struct Audition<'a> {
    pub steps: Vec<Enlargement>,
    pub samples: Vec<Enlarged<'a>>,
    pub ridge: f64,
    /// The teachers' log-odds for each whole sample.
    pub opinions: Vec<Vec<f64>>,
    pub forecast: Forecast,
}

/// Adds each of the `optional` enlargements, with its dual, to the `given` ones if it gains.
///
/// There is a population for each fold, without the labels that the fold holds out.
pub(super) fn audition<'a>(
    trials: &'a [Trial],
    populations: &[Population],
    given: &[Enlargement],
    optional: &[Enlargement],
) -> Audition<'a> {
    let mut best = Audition::new(trials, populations, given.to_vec(), None);
    for pair in Enlargement::BORROWING {
        let added = pair.iter().filter(|step| optional.contains(step)).copied().collect_vec();
        if !added.is_empty() {
            let next =
                Audition::new(trials, populations, [&best.steps[..], &added].concat(), Some(&best));
            if next.forecast.ranks_better(&best.forecast, trials) > GAIN
                && next.forecast.fits_better(&best.forecast, trials) > -GAIN
            {
                best = next;
            }
        }
    }
    best
}

impl<'a> Audition<'a> {
    /// Walks to the best ridge, unless the `rival` is out of reach at its own.
    fn new(
        trials: &'a [Trial],
        populations: &[Population],
        steps: Vec<Enlargement>,
        rival: Option<&Self>,
    ) -> Self {
        let enlarged = trials.par_iter().map(|trial| {
            let enlarged =
                Enlarged::new(trial.evidence, &trial.positions, &populations[trial.fold], &steps);
            (Teacher::new(&enlarged.sample), enlarged)
        });
        let (teachers, samples): (Vec<_>, Vec<_>) = enlarged.unzip();
        let consult = |ridge: f64| {
            let opinions = (&samples, &teachers)
                .into_par_iter()
                .map(|(own, teacher)| own.consult(teacher, ridge));
            let opinions: Vec<_> = opinions.collect();
            (
                ridge,
                Forecast(
                    trials.iter().zip(&opinions).map(|(trial, own)| trial.pick(own)).collect(),
                ),
                opinions,
            )
        };
        let first = rival.map_or(FIRST_RIDGE, |rival| rival.ridge);
        let mut best = consult(first);
        if rival.is_none_or(|rival| best.1.ranks_better(&rival.forecast, trials) > 0.0) {
            for factor in [1.0 / RIDGE_FACTOR, RIDGE_FACTOR] {
                for _ in 0..RIDGE_STEPS {
                    let next = consult(best.0 * factor);
                    if next.1.loss(trials) >= best.1.loss(trials) {
                        break;
                    }
                    best = next;
                }
                if best.0 != first {
                    break;
                }
            }
        }
        let (ridge, forecast, opinions) = best;
        Self { steps, samples, ridge, opinions, forecast }
    }
}
