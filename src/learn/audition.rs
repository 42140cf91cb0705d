//! Tries the enlargements on held-out labels. A teacher stands in for the far slower search.

use itertools::Itertools;
use rayon::prelude::*;

use super::enlarged::Enlarged;
use super::trial::{Forecast, Trial};
use crate::borrow::{Enlargement, Population};
use crate::induce::Teacher;

/// By how many standard errors each of [`Enlargement::BORROWING`] must rank better, and may raise
/// the log-loss. Single users' labels are noisier than the crowd's opinion, and cost more time.
const GAINS: [f64; 3] = [2.0, 3.0, 3.0];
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

/// Adds each of the `optional` enlargements, with its dual, to the `given` ones if it gains by
/// itself. One that adds nothing to another for a linear teacher may still do so for clauses.
///
/// There is a population for each fold, without the labels that the fold holds out.
pub(super) fn audition<'a>(
    trials: &'a [Trial],
    populations: &[Population],
    given: &[Enlargement],
    optional: &[Enlargement],
) -> Audition<'a> {
    let base = Audition::new(trials, populations, given.to_vec(), None);
    let gaining = Enlargement::BORROWING.into_iter().zip(GAINS).filter_map(|(pair, gain)| {
        let added = pair.iter().filter(|step| optional.contains(step)).copied().collect_vec();
        let own = (!added.is_empty())
            .then(|| Audition::new(trials, populations, [given, &added].concat(), Some(&base)))?;
        let gains = own.forecast.ranks_better(&base.forecast, trials) > gain
            && own.forecast.fits_better(&base.forecast, trials) > -gain;
        gains.then_some(own)
    });
    match gaining.collect_vec().into_iter().at_most_one() {
        Ok(only) => only.unwrap_or(base),
        Err(several) => Audition::new(
            trials,
            populations,
            several.flat_map(|own| own.steps).unique().collect(),
            None,
        ),
    }
}

impl<'a> Audition<'a> {
    /// Walks to the best ridge, unless the `rival` is out of reach.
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
        let mut best = consult(FIRST_RIDGE);
        if rival.is_none_or(|rival| best.1.ranks_better(&rival.forecast, trials) > -1.0) {
            for factor in [1.0 / RIDGE_FACTOR, RIDGE_FACTOR] {
                for _ in 0..RIDGE_STEPS {
                    let next = consult(best.0 * factor);
                    if next.1.loss(trials) >= best.1.loss(trials) {
                        break;
                    }
                    best = next;
                }
                if best.0 != FIRST_RIDGE {
                    break;
                }
            }
        }
        let (ridge, forecast, opinions) = best;
        Self { steps, samples, ridge, opinions, forecast }
    }
}
