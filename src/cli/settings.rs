//! The arguments that set up a learner.

use std::{num::NonZeroUsize, time::Duration};

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum, builder::RangedU64ValueParser};

use super::metric::MetricSettings;
use crate::borrow::{Borrow, Enlargement};
use crate::induce::{Strategy, Weighted};
use crate::learn::{Goal, Learner, Priors, READABLE};
use crate::prolog::Extent;

#[derive(Args)]
#[command(next_help_heading = "Learning")]
pub struct Settings {
    /// What the search minimizes
    #[arg(long, value_enum, default_value_t = ObjectiveName::Auto)]
    objective: ObjectiveName,
    /// Use the weighted objective at this price per nat of description, instead of the price that
    /// held-out training labels favour; lower prices give larger models
    #[arg(long, value_parser = non_negative)]
    price: Option<f64>,
    /// The literals that a user's model should stay within; more of them can rank better
    #[arg(long, value_name = "N", default_value_t = READABLE, value_parser = RangedU64ValueParser::<usize>::from(1..))]
    size: usize,
    /// The most clauses for a user
    #[arg(long, value_name = "N")]
    max_clauses: Option<NonZeroUsize>,
    /// The most literals in a clause
    #[arg(long, value_name = "N")]
    max_literals: Option<NonZeroUsize>,
    /// Which examples are kept, drawn for generalization and trusted
    #[arg(long, value_enum, default_value_t = PriorName::Knowledge)]
    prior: PriorName,
    /// Keep only this many labels of each user, chosen by the prior
    #[arg(long, value_name = "N")]
    budget: Option<NonZeroUsize>,
    /// Whether other users' examples and inventions are used
    #[arg(long, value_enum, default_value_t)]
    borrow: Borrow,
    /// The steps that may enlarge a sample [default: all]
    #[arg(long, value_enum, value_name = "STEPS", value_delimiter = ',', num_args = 0..=1)]
    enlarge: Option<Vec<Enlargement>>,
    /// Stop searching after this many seconds, with the best model so far
    #[arg(long, value_name = "S", value_parser = non_negative)]
    time_limit: Option<f64>,
    /// The same input and seed give the same result
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
    #[command(flatten)]
    metric: MetricSettings,
}

#[derive(Clone, Copy, ValueEnum)]
enum PriorName {
    /// Those that the user knows about, by the query log; uniform for a user without queries
    Knowledge,
    /// Any, alike
    Uniform,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum ObjectiveName {
    /// Consistent for a user with under 16 labels, otherwise weighted
    Auto,
    /// Cover every like and no dislike with few clauses, and the dual
    Consistent,
    /// Minimize log-loss plus a price on description length; tolerates noise
    Weighted,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum CheckName {
    /// Every pair up to two million, above that a sample of that size
    Auto,
    /// Every (clause, document) pair
    All,
    /// A sample of 100,000 pairs that reaches every clause
    Sample,
    /// None
    Off,
}

impl CheckName {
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
    pub fn learner(&self) -> Result<Learner> {
        let limit = |limit: Option<NonZeroUsize>| limit.map_or(usize::MAX, usize::from);
        let is_consistent = self.objective == ObjectiveName::Consistent;
        ensure!(
            !is_consistent || self.price.is_none(),
            "--price has no meaning with --objective consistent"
        );
        Ok(Learner {
            goal: match (self.objective, self.price) {
                (_, Some(price)) => Goal::Priced(Weighted::at(price)),
                (ObjectiveName::Auto, None) => Goal::Auto,
                (ObjectiveName::Consistent, None) => Goal::Consistent,
                (ObjectiveName::Weighted, None) => Goal::Weighted,
            },
            strategy: Strategy {
                max_clauses: limit(self.max_clauses),
                max_literals: limit(self.max_literals),
                ..Strategy::default()
            },
            time_limit: (self.time_limit)
                .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()),
            priors: match self.prior {
                PriorName::Knowledge => Priors::Knowledge(self.metric.knowledge()?),
                PriorName::Uniform => Priors::Uniform,
            },
            size: self.size,
            budget: self.budget,
            borrow: self.borrow,
            enlargements: self.enlarge.clone().unwrap_or(Enlargement::ALL.into()),
            seed: self.seed,
            ..Learner::default()
        })
    }
}

pub fn non_negative(text: &str) -> Result<f64, &'static str> {
    let number = text.parse().ok().filter(|number| (0.0..f64::INFINITY).contains(number));
    number.ok_or("it must be a number of at least 0")
}
