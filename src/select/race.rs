//! Races each setting against the best so far, fold by fold.

use itertools::{Itertools, izip};
use rayon::prelude::*;

use super::calibration::{Calibration, Prediction, are_uninformative};
use crate::validation::log_loss;

pub(crate) const FOLDS: usize = 5;
/// Further parts are left out once so many labels have been predicted, for each set of folds. A choice
/// that is made for many users at once needs more evidence than one user's, since it misleads them all.
const ENOUGH: f64 = 4_000.0;

/// How the chosen setting did on labels that it had not seen.
#[derive(Clone, Debug, PartialEq)]
pub struct Validation<S> {
    /// How many there were.
    pub held_out: usize,
    /// Its mean log-loss on them.
    pub log_loss: f64,
    /// That of the base rate.
    pub base_log_loss: f64,
    /// Whether they show that it predicts no better than the base rate.
    pub is_uninformative: bool,
    /// The settings that came within a standard error of being chosen instead.
    pub close: Vec<S>,
    pub(crate) calibration: Calibration,
}

/// The best of the settings so far.
pub(crate) struct Selection<S, P> {
    pub best: S,
    close: Vec<S>,
    parts: usize,
    predict: P,
    /// So many parts are predicted at once, in case they are needed, where threads would else be idle.
    pub width: usize,
}

impl<S: Sync, P: Fn(&S, usize) -> Option<Vec<Prediction>> + Sync> Selection<S, P> {
    /// `predict` gives a setting's predictions for one of the parts, such as a fold, or `None` if
    /// there is no time for it. It is asked again for the same, so it should remember.
    pub fn new(first: S, parts: usize, predict: P) -> Self {
        Self { best: first, close: Vec::new(), parts, predict, width: 1 }
    }

    /// Lets `rival` take the place of the best if its log-loss is lower by `margin` standard
    /// errors. Returns its lead in those, unless time ran out.
    ///
    /// The race ends early once the remaining parts are unlikely to change its outcome, which is
    /// stochastic curtailment.
    pub fn challenge(&mut self, rival: S, margin: f64) -> Option<f64> {
        let (mut own, mut theirs, mut part) = (Vec::new(), Vec::new(), 0);
        let lead = loop {
            self.prepare(&[&self.best, &rival], part, &own);
            theirs.extend((self.predict)(&self.best, part)?);
            own.extend((self.predict)(&rival, part)?);
            part += 1;
            let (lead, done) = (lead(&own, &theirs), share_done(part, self.parts, &own));
            if (lead - margin * done.sqrt()).abs() >= ((1.0 - done) / done).sqrt() {
                // The lead that all parts would give, if they went on like this.
                break lead / done.sqrt();
            }
        };
        let loser = if lead > margin {
            self.close.clear();
            std::mem::replace(&mut self.best, rival)
        } else {
            rival
        };
        self.close.extend(((lead - margin).abs() < 1.0).then_some(loser));
        Some(lead)
    }

    /// Has some parts from `part` on predicted in parallel, given the predictions before it.
    fn prepare(&self, settings: &[&S], part: usize, before: &[Prediction]) {
        if self.width > 1 {
            let each = share_done(part, self.parts, before) / part.max(1) as f64;
            let left = if part == 0 { 1 } else { (1.0 / each).ceil() as usize - part };
            let parts = (part..self.parts).take(left.clamp(1, self.width));
            let jobs = Vec::from_iter(itertools::iproduct!(parts, settings));
            jobs.into_par_iter().for_each(|(part, setting)| _ = (self.predict)(setting, part));
        }
    }

    /// The best setting, and how it did on as many parts as there is time for.
    pub fn conclude(self) -> (S, Option<Validation<S>>) {
        let mut predictions = Vec::new();
        for part in 0..self.parts {
            if share_done(part, self.parts, &predictions) < 1.0 {
                self.prepare(&[&self.best], part, &predictions);
                predictions.extend((self.predict)(&self.best, part).unwrap_or_default());
            }
        }
        let calibration = Calibration::fit(&predictions);
        let mass: f64 = predictions.iter().map(|own| own.importance).sum();
        let base = predictions.iter().map(|own| own.importance * log_loss(own.baseline, own.liked));
        let validation = (mass > 0.0).then(|| Validation {
            held_out: predictions.len(),
            log_loss: calibration.losses(&predictions).sum::<f64>() / mass,
            base_log_loss: base.sum::<f64>() / mass,
            is_uninformative: are_uninformative(&predictions),
            close: self.close,
            calibration,
        });
        (self.best, validation)
    }
}

/// Predictions of unequal importance count as their effective number.
fn share_done(done: usize, parts: usize, predictions: &[Prediction]) -> f64 {
    let sum = |power| predictions.iter().map(|own| own.importance.powi(power)).sum::<f64>();
    let effective = sum(1).powi(2) / sum(2).max(f64::MIN_POSITIVE);
    let enough = ENOUGH * (parts / FOLDS) as f64;
    (done as f64 / parts as f64).max(effective / enough).min(1.0)
}

/// By how many standard errors `own` has the lower calibrated log-loss, on the same labels.
fn lead(own: &[Prediction], theirs: &[Prediction]) -> f64 {
    let [own, theirs] = [own, theirs].map(|each| Calibration::fit(each).losses(each));
    let savings = izip!(own, theirs).map(|(own, theirs)| theirs - own).collect_vec();
    let saved: f64 = savings.iter().sum();
    let mean = saved / savings.len().max(1) as f64;
    // A nat is added, so that a steady but tiny saving is no lead.
    saved / (1.0 + savings.iter().map(|saving| (saving - mean).powi(2)).sum::<f64>()).sqrt()
}
