//! Chooses the price and the ridge of the weighted objective on held-out labels.

use rayon::prelude::*;

use super::enlarged::Enlarged;
use super::run::Run;
use super::stage::{Rehearsal, Stage};
use super::trial::{Forecast, Trial};
use crate::induce::{Operator, Search, Truncation, Weighted};
use crate::random::stream;

/// From the textbook price down. Each search goes on from where the price before left it.
const PRICES: [f64; 6] = [1.0, 0.5, 0.25, 0.125, 0.0625, 0.03125];
const MIN_RIDGE: f64 = 0.03125;
/// A larger model must be better by a standard error for each so many literals that it adds.
/// Two standard errors are enough as long as it stays within the learner's size.
const LITERALS_PER_ERROR: f64 = 4.0;

/// By how many standard errors the teacher must rank better than the clauses to be preferred, and
/// by how many for the lower prices not to be tried.
const TEACHER_WINS: f64 = 1.0;
const TEACHER_WINS_THE_HEAT: f64 = 1.5;
const TEACHER_IS_OUT_OF_REACH: f64 = 3.0;

/// With so many labels a user, a true clause seldom needs a lower price to pay.
const AMPLE: usize = 2_000;
const FEW_HELD_OUT: usize = 500;

/// How one price did.
pub(super) struct Rung {
    pub objective: Weighted,
    /// How far below its price the searches have been.
    pub halvings: i32,
    pub forecast: Forecast,
    /// In a model, on average.
    literals: f64,
}

/// A search for each trial.
pub(super) struct Ladder<'a> {
    trials: &'a [Trial<'a>],
    samples: &'a [Enlarged<'a>],
    searches: Vec<Search<'a>>,
    /// What the clauses have to match, unless the strategy rules distillation out.
    teacher: Option<&'a Forecast>,
    size: usize,
}

impl<'a> Ladder<'a> {
    pub fn new(run: &Run<'a>, stage: &Stage<'a>, rehearsal: &'a mut Rehearsal) -> Self {
        let (strategy, seed, trials) = (run.strategy, run.learner.seed, stage.trials);
        let Rehearsal { samples, opinions, forecast, .. } = rehearsal;
        samples.iter_mut().zip(opinions).for_each(|(sample, own)| sample.label_crowd(own));
        let searches = samples.iter().zip(trials).map(|(own, trial)| {
            let random = stream(!seed ^ trial.fold as u64, trial.evidence.user);
            Search::new(&own.sample, strategy, random).until(stage.deadline)
        });
        let truncates = strategy.operators.iter().any(|own| own.name() == Truncation.name());
        Self {
            trials,
            samples,
            searches: searches.collect(),
            teacher: truncates.then_some(forecast),
            size: run.learner.size,
        }
    }

    /// Whether the teacher clearly ranks better than clauses at a high price and at a low one.
    pub fn is_out_of_reach(&mut self) -> bool {
        let is_behind = [1.0, 0.25].into_iter().all(|price| {
            let rung = self.step(Weighted::at(price));
            self.teachers_lead(&rung) > TEACHER_WINS_THE_HEAT
        });
        is_behind && !self.is_out_of_time()
    }

    /// The best price, or `None` if the teacher ranks better than clauses fitted to the labels.
    pub fn choose(&mut self) -> Option<Rung> {
        let lowest = self.descend();
        let best = self.ascend(lowest);
        // On few labels a win is often luck, and its price is a far larger model.
        let is_small = Trial::held_out(self.trials) < FEW_HELD_OUT;
        let needed = if is_small { TEACHER_IS_OUT_OF_REACH } else { TEACHER_WINS };
        (self.teachers_lead(&best) <= needed).then_some(best)
    }

    /// A lower price wins if it is better by enough to make up for its larger models.
    fn descend(&mut self) -> Rung {
        let mut best = self.step(Weighted { price: PRICES[0], ridge: 0.5 });
        let mut ridge = best.objective.ridge;
        for (rung, &price) in PRICES.iter().enumerate().skip(1) {
            let is_lost = rung > 2 && self.teachers_lead(&best) > TEACHER_IS_OUT_OF_REACH;
            if self.is_out_of_time() || is_lost {
                break;
            }
            let next = self.step(Weighted { price, ridge });
            ridge = next.objective.ridge;
            let hurdle = self.hurdle(&next, &best);
            if self.lead(&next, &best) > hurdle {
                best = next;
            } else if hurdle >= 2.0 {
                break;
            }
        }
        best
    }

    /// A lower price may owe its win to the longer search, whose finds a higher one would keep.
    fn ascend(&mut self, mut best: Rung) -> Rung {
        while best.objective.price < PRICES[0] && !self.is_out_of_time() {
            let higher =
                self.step(Weighted { price: 2.0 * best.objective.price, ..best.objective });
            let is_no_smaller = best.literals - higher.literals < 1.0 && !self.is_ample();
            if is_no_smaller || self.lead(&best, &higher) > self.hurdle(&best, &higher) {
                break;
            }
            best = Rung { halvings: best.halvings + 1, ..higher };
        }
        best
    }

    fn is_out_of_time(&self) -> bool {
        self.searches.iter().any(Search::ran_out_of_time)
    }

    /// The lead that makes up for a lower price's larger models.
    fn hurdle(&self, lower: &Rung, higher: &Rung) -> f64 {
        let added = (lower.literals - higher.literals).max(0.0);
        let past_readable = (lower.literals - higher.literals.max(self.size as f64)).max(0.0);
        (added / LITERALS_PER_ERROR + f64::from(self.is_ample())).min(2.0)
            + past_readable / LITERALS_PER_ERROR
    }

    fn is_ample(&self) -> bool {
        self.trials.iter().all(|trial| trial.evidence.labels.len() >= AMPLE)
    }

    /// By how many standard errors one rung is better than the other, in ranking and in log-loss.
    fn lead(&self, rung: &Rung, other: &Rung) -> f64 {
        let (own, other) = (&rung.forecast, &other.forecast);
        (own.ranks_better(other, self.trials) + own.fits_better(other, self.trials)) / 2.0
    }

    fn teachers_lead(&self, rung: &Rung) -> f64 {
        self.teacher.map_or(0.0, |teacher| teacher.ranks_better(&rung.forecast, self.trials))
    }

    /// Takes the searches to a price, and finds the ridge with the lowest log-loss. That may only
    /// double: a ridge that shut out the first, false clauses would shut out the true ones as well.
    fn step(&mut self, start: Weighted) -> Rung {
        self.searches.par_iter_mut().for_each(|search| search.pursue(&start));
        let literals = self.searches.iter().map(Search::literals).sum::<usize>() as f64
            / self.trials.len() as f64;
        let at = |ridge| {
            let objective = Weighted { ridge, ..start };
            Rung { objective, halvings: 1, forecast: self.forecast(&objective), literals }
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
