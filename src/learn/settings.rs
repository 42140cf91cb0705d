//! A learner as plain values, which the command line, specs and Python share.

use std::{borrow::Cow, num::NonZeroUsize, time::Duration};

use clap::{Args, ValueEnum};
use serde::{Deserialize, Serialize};

use super::error::SettingsError;
use super::learner::{Goal, Learner};
use super::{ablation::Ablation, metric_settings::MetricSettings, prior::Priors};
use crate::borrow::{Borrow, Enlargement};
use crate::dataset::Dataset;
use crate::induce::{Strategy, Weighted};
use crate::prolog::Extent;
use crate::text::{non_negative, share};

/// The built-in choices of a [`Learner`].
#[derive(Args, Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
#[command(next_help_heading = "Learning")]
pub struct Settings {
    /// Which kind of model is learned
    #[arg(long, value_enum, default_value_t = ObjectiveName::Auto)]
    pub objective: ObjectiveName,
    /// Use the weighted objective at this price per nat of description, instead of the price that
    /// held-out training labels favour; lower prices give larger models
    #[arg(long, value_parser = non_negative)]
    pub price: Option<f64>,
    /// The most literals for a user; more of them can rank better [default: 24 for a scorecard]
    #[arg(long, value_name = "N")]
    pub size: Option<NonZeroUsize>,
    /// The most clauses for a user
    #[arg(long, value_name = "N")]
    pub max_clauses: Option<NonZeroUsize>,
    /// The most literals in a clause
    #[arg(long, value_name = "N")]
    pub max_literals: Option<NonZeroUsize>,
    /// The fewest labels of its own class that a clause may cover
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub min_support: usize,
    /// The least share that those may have of all labels that it covers
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, value_parser = share)]
    pub min_precision: f64,
    /// Use neither this category, type, column or relation, nor anything below it; can be repeated
    #[arg(long, value_name = "NAME")]
    pub ban: Vec<String>,
    /// Which examples are kept, drawn for generalization and trusted
    #[arg(long, value_enum, default_value_t = PriorName::Knowledge)]
    pub prior: PriorName,
    /// Keep only this many labels of each user, chosen by the prior
    #[arg(long, value_name = "N")]
    pub budget: Option<NonZeroUsize>,
    /// Whether other users' labels are used
    #[arg(long, value_enum, default_value_t)]
    pub borrow: Borrow,
    /// The steps that may enlarge a sample [default: all]
    #[arg(long, value_enum, value_name = "STEPS", value_delimiter = ',', num_args = 0..=1)]
    pub enlarge: Option<Vec<Enlargement>>,
    /// End the command after about this many seconds, with the best model so far
    #[arg(long, value_name = "S", value_parser = non_negative)]
    pub time_limit: Option<f64>,
    /// The same input and seed give the same result
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
    /// The knowledge metric
    #[command(flatten)]
    pub metric: MetricSettings,
}

/// What a learner goes without.
#[derive(Args, Clone, Debug, Default)]
pub struct Ablations {
    /// Learn without this; can be repeated
    #[arg(long, value_enum, value_name = "PART", value_delimiter = ',')]
    pub without: Vec<Ablation>,
}

/// The built-in priors.
#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum PriorName {
    /// Those that the user knows about, by the query log; uniform for a user without queries
    #[default]
    Knowledge,
    /// Any, alike
    Uniform,
}

/// The built-in objectives.
#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ObjectiveName {
    /// Whichever of the others suits each user's labels
    #[default]
    Auto,
    /// Cover every like and no dislike with few clauses, and the dual
    Consistent,
    /// Clauses fitted to the labels by log-loss plus a price on their length; tolerates noise
    Weighted,
    /// A scorecard of one-literal clauses, fitted to a dense model; for many weak reasons
    Distilled,
}

/// How much the embedded Prolog confirms.
#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Check {
    /// Every pair up to two million, above that a sample of that size
    #[default]
    Auto,
    /// Every (clause, document) pair
    All,
    /// A sample of 100,000 pairs that reaches every clause
    Sample,
    /// None
    Off,
}

impl Check {
    /// `None` for no check.
    pub fn extent(self) -> Option<Extent> {
        match self {
            Self::Auto => Some(Extent::default()),
            Self::All => Some(Extent::All),
            Self::Sample => Some(Extent::UpTo(100_000)),
            Self::Off => None,
        }
    }
}

impl Settings {
    /// The learner that they describe.
    pub fn learner(&self) -> Result<Learner, SettingsError> {
        let limit = |limit: Option<NonZeroUsize>| limit.map_or(usize::MAX, usize::from);
        if self.price.is_some()
            && !matches!(self.objective, ObjectiveName::Auto | ObjectiveName::Weighted)
        {
            return Err(SettingsError::Price);
        }
        if !(0.0..=1.0).contains(&self.min_precision) {
            return Err(SettingsError::Range("min_precision"));
        }
        if self.time_limit.is_some_and(|own| own < 0.0) {
            return Err(SettingsError::Range("time_limit"));
        }
        Ok(Learner {
            goal: match (self.objective, self.price) {
                (_, Some(price)) => Goal::Priced(Weighted::at(price)),
                (ObjectiveName::Auto, None) => Goal::Auto,
                (ObjectiveName::Consistent, None) => Goal::Consistent,
                (ObjectiveName::Weighted, None) => Goal::Weighted,
                (ObjectiveName::Distilled, None) => Goal::Distilled,
            },
            strategy: Strategy {
                max_clauses: limit(self.max_clauses),
                size: self.size.map(usize::from),
                max_literals: limit(self.max_literals),
                min_support: self.min_support,
                min_precision: self.min_precision,
                ..Strategy::default()
            },
            banned: self.ban.clone(),
            time_limit: self
                .time_limit
                .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()),
            priors: match self.prior {
                PriorName::Knowledge => Priors::Knowledge(self.metric.knowledge()?),
                PriorName::Uniform => Priors::Uniform,
            },
            budget: self.budget,
            borrow: self.borrow,
            enlargements: self.enlarge.clone().unwrap_or(Enlargement::ALL.into()),
            seed: self.seed,
            ..Learner::default()
        })
    }
}

impl Ablations {
    /// Takes them out of a learner.
    pub fn restrict(&self, mut learner: Learner) -> Learner {
        self.without.iter().for_each(|ablation| ablation.restrict(&mut learner));
        learner
    }

    /// Takes them out of a dataset.
    pub fn simplify<'a>(&self, dataset: Cow<'a, Dataset>) -> Cow<'a, Dataset> {
        self.without.iter().fold(dataset, |dataset, ablation| ablation.simplify(dataset))
    }
}
