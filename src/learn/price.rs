//! Chooses the price and the ridge of the weighted objective on held-out labels.

use rayon::prelude::*;

use super::enlarged::Enlarged;
use super::trial::{Forecast, Trial};
use crate::induce::{Search, Stop, Weighted};

/// From the textbook price down. Each search goes on from where the price before left it.
const PRICES: [f64; 6] = [1.0, 0.5, 0.25, 0.125, 0.0625, 0.03125];
const MIN_RIDGE: f64 = 0.03125;
/// A larger model must rank better by a standard error for each so many literals that it adds.
/// Two standard errors are enough as long as it stays within `READABLE` literals.
const LITERALS_PER_ERROR: f64 = 4.0;
pub(super) const READABLE: usize = 24;
/// By how many standard errors the teacher must rank better than the clauses to be preferred, and
/// by how many for the lower prices not to be tried.
const TEACHER_WINS: f64 = 1.0;
const TEACHER_IS_OUT_OF_REACH: f64 = 3.0;

const FEW_HELD_OUT: usize = 500;

/// How one price did.
pub(super) struct Rung {
    pub objective: Weighted,
    pub forecast: Forecast,
    /// In a model, on average.
    literals: f64,
}

/// A search for each trial.
pub(super) struct Ladder<'a> {
    pub trials: &'a [Trial<'a>],
    pub samples: &'a [Enlarged<'a>],
    pub searches: Vec<Search<'a>>,
}

impl Ladder<'_> {
    /// The best price, or `None` if the teacher ranks better than clauses fitted to the labels.
    ///
    /// A lower price wins if it ranks better by enough to make up for its larger models.
    pub fn descend(&mut self, teacher: &Forecast) -> Option<Rung> {
        let mut best = self.step(Weighted { price: PRICES[0], ridge: 0.5 });
        let mut ridge = best.objective.ridge;
        for (rung, &price) in PRICES.iter().enumerate().skip(1) {
            let is_lost =
                teacher.ranks_better(&best.forecast, self.trials) > TEACHER_IS_OUT_OF_REACH;
            if self.is_out_of_time() || is_lost && rung > 1 {
                break;
            }
            let next = self.step(Weighted { price, ridge });
            ridge = next.objective.ridge;
            let added = (next.literals - best.literals).max(0.0);
            let past_readable = (next.literals - best.literals.max(READABLE as f64)).max(0.0);
            let hurdle = (added / LITERALS_PER_ERROR).min(2.0) + past_readable / LITERALS_PER_ERROR;
            if next.forecast.ranks_better(&best.forecast, self.trials) > hurdle {
                best = next;
            } else if hurdle >= 2.0 {
                break;
            }
        }
        // On few labels a win is often luck, and its price is a far larger model.
        let is_small =
            self.trials.iter().map(|trial| trial.positions.len()).sum::<usize>() < FEW_HELD_OUT;
        let hurdle = if is_small { TEACHER_IS_OUT_OF_REACH } else { TEACHER_WINS };
        (teacher.ranks_better(&best.forecast, self.trials) <= hurdle).then_some(best)
    }

    pub fn is_out_of_time(&self) -> bool {
        self.searches.iter().any(|search| search.stop() == Stop::TimeLimit)
    }

    /// Takes the searches to a price, and finds the ridge with the lowest log-loss. That may only
    /// double: a ridge that shut out the first, false clauses would shut out the true ones as well.
    fn step(&mut self, start: Weighted) -> Rung {
        self.searches.par_iter_mut().for_each(|search| search.pursue(&start));
        let literals = self.searches.iter().map(Search::literals).sum::<usize>() as f64
            / self.trials.len() as f64;
        let at = |ridge| {
            let objective = Weighted { ridge, ..start };
            Rung { objective, forecast: self.forecast(&objective), literals }
        };
        let mut best = at(2.0 * start.ridge);
        while best.objective.ridge / 2.0 >= MIN_RIDGE {
            let next = at(best.objective.ridge / 2.0);
            if next.forecast.loss(self.trials) > best.forecast.loss(self.trials) {
                break;
            }
            best = next;
        }
        best
    }

    fn forecast(&self, objective: &Weighted) -> Forecast {
        let each = (self.trials, self.samples, &self.searches).into_par_iter().map(
            |(trial, sample, search)| {
                let log_odds = search.log_odds(objective);
                let shift = sample.recalibration(&log_odds);
                trial.pick(&log_odds).into_iter().map(|own| own + shift).collect()
            },
        );
        Forecast(each.collect())
    }
}
