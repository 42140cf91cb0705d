//! Models that many similar users share.
//!
//! In a large population, users who borrow from each other would repeat nearly the same search. It
//! is done once for each group instead, on more labels than one user could borrow.

use itertools::{Itertools, izip};
use rayon::prelude::*;
use statrs::statistics::Statistics;

use super::run::Run;
use super::stage::Stage;
use super::trial::Forecast;
use crate::borrow::{FEWEST, Population};
use crate::dataset::Label;
use crate::induce::{Example, Sample, Search, Weighted};
use crate::model::UserModel;
use crate::random::stream;
use crate::validation::log_loss;

/// With fewer users, their own searches take no longer.
const POPULATION: usize = 200;
/// The users who may found a group, and how many are tried at once.
const FOUNDERS: usize = 512;
const BATCH: usize = 4;
const LABELS: usize = 4_000;
/// By how many standard errors a member's labels may be predicted worse than is usual.
const TOLERANCE: f64 = 3.0;

/// The textbook price, which suits a group's many labels and keeps chance out of a member's own.
pub(super) const OBJECTIVE: Weighted = Weighted { price: 1.0, ridge: 0.25 };

/// A model for each group of users that was found.
#[derive(Clone, Debug, PartialEq)]
pub struct GroupModels {
    models: Vec<UserModel>,
    /// The mean and the standard deviation of a label's log-loss under borrowed examples.
    usual: (f64, f64),
}

impl GroupModels {
    /// `None` unless they predict the held-out labels at least as well as the `rival`, which
    /// borrows examples.
    pub(super) fn new(run: &Run, stage: &Stage, rival: &Forecast) -> Option<Self> {
        let (trials, population) =
            stage.first_fold().filter(|(_, own)| own.users().len() >= POPULATION)?;
        let losses = rival.losses(trials);
        let mut groups =
            Self { models: Vec::new(), usual: ((&losses).mean(), (&losses).std_dev()) };
        let mut failures = 0;
        for batch in population.users().chunks(BATCH).take(FOUNDERS / BATCH) {
            let founded = batch.par_iter().filter_map(|&(user, labels)| {
                let own = sample(run, labels);
                groups
                    .choose(&own)
                    .is_none()
                    .then(|| groups.found(run, population, (user, labels), &own))
            });
            let founded: Vec<_> = founded.collect();
            failures += founded.iter().filter(|model| model.is_none()).count();
            groups.models.extend(founded.into_iter().flatten());
            if failures > groups.models.len() + BATCH || stage.is_out_of_time() {
                return None;
            }
        }
        let forecast = (trials, &rival.0).into_par_iter().map(|(trial, rival)| {
            let mut examples = trial.evidence.examples();
            trial.positions.iter().for_each(|&position| examples[position].importance = 0.0);
            let sample = Sample::new(run.dataset.ontology(), examples);
            groups
                .choose(&sample)
                .map_or_else(|| rival.clone(), |model| trial.pick(&log_odds(model, &sample)))
        });
        (Forecast(forecast.collect()).fits_better(rival, trials) > 0.0).then_some(groups)
    }

    /// The model that predicts the examples best, if it does so about as well as is usual.
    pub(super) fn choose(&self, sample: &Sample) -> Option<&UserModel> {
        let losses = self.models.iter().map(|model| (loss(model, sample), model));
        let (loss, best) = losses.min_by(|a, b| a.0.total_cmp(&b.0))?;
        self.is_usual(loss, sample).then_some(best)
    }

    /// A model of the users who are similar to this one, if it suits this one too.
    fn found(
        &self,
        run: &Run,
        population: &Population,
        (user, labels): (&str, &[Label]),
        own: &Sample,
    ) -> Option<UserModel> {
        let lenders = Some(population.similar(user, labels)).filter(|all| all.len() >= FEWEST)?;
        let pooled = lenders
            .iter()
            .flat_map(|theirs| theirs.iter().step_by(1 + theirs.len() * FEWEST / LABELS));
        let pooled = sample(run, pooled.take(LABELS));
        let search = Search::new(&pooled, run.strategy, stream(run.learner.seed, user));
        let model = search.until(run.deadline).anneal(OBJECTIVE, 1).model;
        Some(model)
            .filter(|model| !model.clauses.is_empty() && self.is_usual(loss(model, own), own))
    }

    fn is_usual(&self, loss: f64, sample: &Sample) -> bool {
        let (mean, deviation) = self.usual;
        let labels: f64 = sample.examples().iter().map(|example| example.importance).sum();
        loss <= labels * mean + TOLERANCE * labels.sqrt() * deviation
    }
}

fn sample<'a, 'l>(run: &Run<'a>, labels: impl IntoIterator<Item = &'l Label>) -> Sample<'a> {
    let example =
        |label: &Label| Example::new(run.dataset.document(label.document).facts, label.liked);
    Sample::new(run.dataset.ontology(), labels.into_iter().map(example).collect())
}

fn log_odds(model: &UserModel, sample: &Sample) -> Vec<f64> {
    model.judge_all(sample.index()).iter().map(|judgement| judgement.log_odds).collect_vec()
}

fn loss(model: &UserModel, sample: &Sample) -> f64 {
    // Most examples are covered by no clause.
    let uncovered = [false, true].map(|liked| log_loss(model.bias, liked));
    let each =
        izip!(sample.examples(), model.judge_all(sample.index())).map(|(example, judged)| {
            let loss = match judged.pinterest + judged.ninterest {
                0 => uncovered[usize::from(example.liked)],
                _ => log_loss(judged.log_odds, example.liked),
            };
            example.importance * loss
        });
    each.sum()
}
