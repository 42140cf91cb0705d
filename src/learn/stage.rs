//! Trials, with lenders who lack the labels that those hold out.

use std::time::Instant;

use itertools::Itertools;
use rayon::prelude::*;

use super::enlarged::{Enlarged, training};
use super::run::Run;
use super::trial::{Forecast, Trial};
use crate::borrow::{Enlargement, Population};
use crate::dataset::Label;
use crate::induce::Teacher;

const RIDGE_FACTOR: f64 = 3.0;
const RIDGE_STEPS: usize = 3;

/// Users with the labels that they have to lend.
pub(super) type Lenders<'a> = Vec<(&'a str, Vec<Label>)>;

/// Some trials, ready for some enlargements.
pub(super) struct Stage<'a> {
    pub trials: &'a [Trial<'a>],
    /// One for each fold.
    populations: Vec<Population<'a>>,
    /// When tuning should end.
    pub deadline: Option<Instant>,
}

/// What teachers make of a stage's trials under some enlargements.
pub(super) struct Rehearsal<'a> {
    pub steps: Vec<Enlargement>,
    pub samples: Vec<Enlarged<'a>>,
    teachers: Vec<Teacher>,
    pub ridge: f64,
    /// The teachers' log-odds for each whole sample, and for the held-out examples.
    pub opinions: Vec<Vec<f64>>,
    pub forecast: Forecast,
}

/// For each fold, its users with the labels that they do not hold out.
pub(super) fn trained<'a>(trials: &[Trial<'a>]) -> Vec<Lenders<'a>> {
    let folds = trials.chunk_by(|a, b| a.fold == b.fold);
    let own = |trial: &Trial<'a>| (trial.evidence.user, training(trial.evidence, &trial.positions));
    folds.map(|fold| fold.iter().map(own).collect()).collect()
}

impl<'a> Stage<'a> {
    /// `trained` is [that](trained) of these trials, or of more. It takes precedence over `others`.
    pub fn new(
        run: &Run<'a>,
        trials: &'a [Trial],
        trained: &'a [Lenders],
        others: &'a Lenders,
        steps: &[Enlargement],
        deadline: Option<Instant>,
    ) -> Self {
        let folds = trials.last().map_or(0, |trial| trial.fold + 1);
        let populations = trained[..folds].par_iter().map(|tried| {
            let users = tried.iter().chain(others).unique_by(|(user, _)| user);
            let users = users.map(|(user, labels)| (*user, &labels[..])).collect();
            Population::new(run.dataset, users, steps, run.learner.seed)
        });
        Self { trials, populations: populations.collect(), deadline }
    }

    pub fn is_out_of_time(&self) -> bool {
        self.deadline.is_some_and(|end| Instant::now() >= end)
    }

    /// The trials of the first fold, and its population.
    pub fn first_fold(&self) -> Option<(&'a [Trial<'a>], &Population<'a>)> {
        self.trials.chunk_by(|a, b| a.fold == b.fold).next().zip(self.populations.first())
    }

    /// Enlarges each trial's sample, and fits a teacher to it.
    pub fn rehearse(&self, steps: Vec<Enlargement>, ridge: f64) -> Rehearsal<'a> {
        let enlarged = self.trials.par_iter().map(|trial| {
            let population = &self.populations[trial.fold];
            let enlarged = Enlarged::new(trial.evidence, &trial.positions, population, &steps);
            (Teacher::new(&enlarged.sample), enlarged)
        });
        let (teachers, samples): (Vec<_>, Vec<_>) = enlarged.unzip();
        let (opinions, forecast) = self.consult(&samples, &teachers, ridge);
        Rehearsal { steps, samples, teachers, ridge, opinions, forecast }
    }

    /// Walks down, or else up, to the ridge with the lowest log-loss.
    pub fn perfect(&self, mut best: Rehearsal<'a>) -> Rehearsal<'a> {
        let first = best.ridge;
        for factor in [1.0 / RIDGE_FACTOR, RIDGE_FACTOR] {
            for _ in (0..RIDGE_STEPS).take_while(|_| !self.is_out_of_time()) {
                let ridge = best.ridge * factor;
                let (opinions, forecast) = self.consult(&best.samples, &best.teachers, ridge);
                if forecast.loss(self.trials) >= best.forecast.loss(self.trials) {
                    break;
                }
                best = Rehearsal { ridge, opinions, forecast, ..best };
            }
            if best.ridge != first {
                break;
            }
        }
        best
    }

    fn consult(
        &self,
        samples: &[Enlarged],
        teachers: &[Teacher],
        ridge: f64,
    ) -> (Vec<Vec<f64>>, Forecast) {
        let each =
            (samples, teachers).into_par_iter().map(|(own, teacher)| own.consult(teacher, ridge));
        let opinions: Vec<_> = each.collect();
        let held_out = self.trials.iter().zip(&opinions).map(|(trial, own)| trial.pick(own));
        let forecast = Forecast(held_out.collect());
        (opinions, forecast)
    }
}
