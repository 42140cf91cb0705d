//! Testing a way of predicting on labels that it has not seen.

use std::time::Instant;

use indexmap::IndexMap;
use itertools::Itertools;
use rayon::prelude::*;

use super::Tested;
use crate::coverage::Index;
use crate::dataset::{Dataset, DocumentId, Label, Shares};
use crate::deadline::Deadline;
use crate::formats::{OutsidePrediction, OutsidePredictions, with_shares};
use crate::learn::{LearnError, Learner};
use crate::logic::Body;
use crate::model::{Clause, Decision, Head, Model, Policy, UserModel, base_rate, logit};
use crate::taxonomy::Unknown;
use crate::validation::{Measure, Prediction, Split};

/// What makes the predictions.
#[derive(Clone)]
pub enum Predictor {
    /// A model learned from each split's training labels.
    Learner(Box<Learner>),
    /// The same model in each split.
    Model(Box<Model>),
    /// Another tool.
    Outside(OutsidePredictions),
    /// The share of likes among the user's training labels.
    Majority,
    /// The paper's first hypothesis: one clause a like.
    Trivial,
}

impl From<Learner> for Predictor {
    fn from(learner: Learner) -> Self {
        Self::Learner(Box::new(learner))
    }
}

/// Why an evaluation failed.
#[derive(Debug, thiserror::Error)]
pub enum EvaluationError {
    /// The splits have no test labels.
    #[error("there is nothing to test on: no user has both training and test labels")]
    NoTest,
    /// Learning failed.
    #[error(transparent)]
    Learn(#[from] LearnError),
    /// A model lacks a user who is tested.
    #[error(transparent)]
    Unknown(#[from] Unknown),
    /// Another tool's predictions are not those of these splits.
    #[error(
        "there is no prediction for user '{user}' and document '{document}' in fold {fold}; were the folds made with the same options and seed?"
    )]
    Missing {
        /// The user.
        user: String,
        /// The document.
        document: String,
        /// The fold, from 1.
        fold: usize,
    },
}

impl Predictor {
    /// Predicts each split's test labels from its training labels alone. A learner's time limit is
    /// for all splits together.
    pub fn evaluate(
        &self,
        dataset: &Dataset,
        splits: &[Split],
        decision: Decision,
    ) -> Result<IndexMap<String, Tested>, EvaluationError> {
        let mut users = IndexMap::<String, Tested>::new();
        let limit = if let Self::Learner(learner) = self { learner.time_limit } else { None };
        let deadline = Deadline::after(limit);
        for (fold, split) in splits.iter().enumerate().filter(|(_, split)| !split.test.is_empty()) {
            let (learned, shares) =
                self.learn(dataset, split, deadline.part(splits.len() - fold))?;
            let dataset = &*with_shares(
                dataset,
                if let Self::Model(own) = self { &own.shares } else { &shares },
            );
            let parts = Vec::from_iter(&split.test).into_par_iter().map(|(user, test)| {
                let training = split.training.get(user).map_or(&[][..], Vec::as_slice);
                // A saved model has no training labels, and goes by the user's as `predict` does.
                let known = if training.is_empty() { dataset.labels(user) } else { training };
                let case =
                    Case { dataset, user, fold, training, test, policy: decision.policy(known) };
                Ok(match self {
                    Self::Learner(_) => {
                        let (model, seconds) = &learned[user];
                        let mut tested = case.judge(model);
                        tested.models.push((Measure::Seconds, *seconds));
                        tested
                    }
                    Self::Model(model) => case.judge(model.user(user)?),
                    Self::Outside(predictions) => case.look_up(predictions)?,
                    Self::Majority => case.judge(&case.majority()),
                    Self::Trivial => case.judge(&case.trivial()),
                })
            });
            let parts: Vec<Result<Tested, EvaluationError>> = parts.collect();
            for (user, part) in split.test.keys().zip(parts) {
                let (tested, part) = (users.entry(user.clone()).or_default(), part?);
                tested.predictions.extend(part.predictions);
                tested.models.extend(part.models);
            }
        }
        users.sort_by_cached_key(|user, _| dataset.feedback.get_index_of(user));
        dataset.schema.iter().for_each(|schema| super::classes::decide(schema, &mut users));
        if users.is_empty() { Err(EvaluationError::NoTest) } else { Ok(users) }
    }

    /// Each tested user's model, and the crowd's shares of likes.
    fn learn(
        &self,
        dataset: &Dataset,
        split: &Split,
        deadline: Deadline,
    ) -> Result<(IndexMap<String, Timed>, Shares), LearnError> {
        let Self::Learner(learner) = self else {
            return Ok(Default::default());
        };
        let (users, time_limit) = (split.test.keys().cloned().collect(), deadline.remaining());
        let learner = Learner { users, time_limit, ..*learner.clone() };
        let start = Instant::now();
        let learned = learner.learn_from(dataset, &split.training)?;
        let searches = learned.reports.iter().map(|report| report.elapsed.as_secs_f64());
        let scale = start.elapsed().as_secs_f64() / searches.clone().sum::<f64>().max(1e-9);
        let timed = learned.reports.iter().map(|report| &report.user).zip(searches);
        let each =
            timed.map(|(user, s)| (user.clone(), (learned.model.users()[user].clone(), s * scale)));
        Ok((each.collect(), learned.model.shares))
    }
}

/// A user's model, with their part of the seconds that learning took.
type Timed = (UserModel, f64);

/// One user in one split.
struct Case<'a> {
    dataset: &'a Dataset,
    user: &'a str,
    fold: usize,
    training: &'a [Label],
    test: &'a [Label],
    policy: Policy,
}

impl Case<'_> {
    fn majority(&self) -> UserModel {
        UserModel { bias: logit(base_rate(self.training)), clauses: Vec::new() }
    }

    fn trivial(&self) -> UserModel {
        let likes = self.training.iter().filter(|label| label.liked);
        let facts = likes.map(|like| self.dataset.document(like.document).facts);
        let bodies = facts.map(|facts| Body::of(self.dataset.ontology(), facts)).unique();
        UserModel::new(bodies.map(|body| Clause::new(Head::Pinterest, body)).collect())
    }

    fn judge(&self, model: &UserModel) -> Tested {
        let documents = self.test.iter().map(|label| label.document);
        let judgements = model.judge_all(&Index::of(self.dataset, documents));

        let judged = self.test.iter().zip(judgements);
        Tested {
            predictions: judged
                .map(|(l, j)| self.prediction(l, j.score(), j.verdict(self.policy)))
                .collect(),
            models: vec![
                (Measure::Clauses, model.clauses.len() as f64),
                (Measure::Literals, model.literals() as f64),
            ],
            hits: None,
        }
    }

    fn look_up(&self, outside: &OutsidePredictions) -> Result<Tested, EvaluationError> {
        // Another tool has no clauses, so only a threshold can stand in for its verdicts.
        let threshold = if let Policy::Score(threshold) = self.policy { threshold } else { 0.5 };
        let fold = self.fold + 1;
        let predictions = self.test.iter().map(|label| {
            match outside.get(self.user).and_then(|own| own.get(&label.document)) {
                Some(&OutsidePrediction { score, verdict, fold: own })
                    if own.is_none_or(|f| f == fold) =>
                {
                    Ok(self.prediction(label, score, verdict.unwrap_or(score >= threshold)))
                }
                _ => {
                    let document = self.dataset.document(label.document).name.to_owned();
                    Err(EvaluationError::Missing { user: self.user.to_owned(), document, fold })
                }
            }
        });
        Ok(Tested { predictions: predictions.try_collect()?, ..Tested::default() })
    }

    fn prediction(&self, label: &Label, score: f64, verdict: bool) -> (DocumentId, Prediction) {
        (label.document, Prediction { fold: self.fold, score, verdict, liked: label.liked })
    }
}
