//! The settings of a generated world.

use serde::{Deserialize, Serialize};

use crate::model::ModelError;
use crate::taxonomy::Cycle;

const MAX_CONCEPTS: usize = 10_000_000;
const MAX_ROWS: usize = 100_000_000;

/// What kind of world to generate.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct WorldSpec {
    /// The number of categories.
    #[cfg_attr(feature = "cli", arg(long, default_value_t = Self::default().categories))]
    pub categories: usize,
    /// The number of types, on two levels.
    #[cfg_attr(feature = "cli", arg(long, default_value_t = Self::default().types))]
    pub types: usize,
    /// The most levels of categories.
    #[cfg_attr(feature = "cli", arg(long, default_value_t = Self::default().depth))]
    pub depth: usize,
    /// The share of categories that have a second parent.
    #[cfg_attr(feature = "cli", arg(long, default_value_t = Self::default().second_parents))]
    pub second_parents: f64,
    /// The number of users.
    #[cfg_attr(feature = "cli", arg(long, default_value_t = Self::default().users))]
    pub users: usize,
    /// The number of hidden models. Users take them in turn.
    #[cfg_attr(feature = "cli", arg(long, default_value_t = Self::default().groups))]
    pub groups: usize,
    /// Training labels for each user.
    #[cfg_attr(feature = "cli", arg(long, default_value_t = Self::default().labels))]
    pub labels: usize,
    /// Test labels for each user, on other documents and without noise.
    #[cfg_attr(feature = "cli", arg(long, default_value_t = Self::default().test_labels))]
    pub test_labels: usize,
    /// Documents for each group, from which its users draw; at least as many as one user labels.
    #[cfg_attr(feature = "cli", arg(long, default_value_t = Self::default().documents))]
    pub documents: usize,
    /// `pinterest` clauses in a hidden model.
    #[cfg_attr(feature = "cli", arg(long, default_value_t = Self::default().interests))]
    pub interests: usize,
    /// Literals in each of them.
    #[cfg_attr(feature = "cli", arg(long, default_value_t = Self::default().literals))]
    pub literals: usize,
    /// `ninterest` clauses in a hidden model, of two literals each.
    #[cfg_attr(feature = "cli", arg(long, default_value_t = Self::default().exceptions))]
    pub exceptions: usize,
    /// The share of documents made to fit a clause but for one literal, which is lifted a step.
    #[cfg_attr(feature = "cli", arg(long, default_value_t = Self::default().near_misses))]
    pub near_misses: f64,
    /// The share of training labels that are flipped.
    #[cfg_attr(feature = "cli", arg(long, default_value_t = Self::default().label_noise))]
    pub label_noise: f64,
    /// The share of classifications that are recorded with a random category instead of their own.
    #[cfg_attr(feature = "cli", arg(long, default_value_t = Self::default().classifier_noise))]
    pub classifier_noise: f64,
    /// How many inner categories of the hidden models are left out of the taxonomy.
    #[cfg_attr(feature = "cli", arg(long, default_value_t = Self::default().hidden_categories))]
    pub hidden_categories: usize,
    /// Queries for each user, nine in ten of them on topics that the user knows.
    #[cfg_attr(feature = "cli", arg(long, default_value_t = Self::default().queries))]
    pub queries: usize,
    /// The level of the categories that are topics, each known or not with all below it.
    #[cfg_attr(feature = "cli", arg(long, default_value_t = Self::default().topic_level))]
    pub topic_level: usize,
    /// The share of topics that a user knows.
    #[cfg_attr(feature = "cli", arg(long, default_value_t = Self::default().known_topics))]
    pub known_topics: f64,
    /// The further share of labels that are flipped on a document wholly about unknown topics.
    #[cfg_attr(feature = "cli", arg(long, default_value_t = Self::default().ignorance_noise))]
    pub ignorance_noise: f64,
    /// The same seed gives the same world.
    #[cfg_attr(feature = "cli", arg(long, default_value_t = Self::default().seed))]
    pub seed: u64,
}

impl Default for WorldSpec {
    fn default() -> Self {
        Self {
            categories: 3_400,
            types: 32,
            depth: 5,
            second_parents: 0.1,
            users: 1,
            groups: 1,
            labels: 500,
            test_labels: 2_000,
            interests: 5,
            literals: 2,
            exceptions: 1,
            near_misses: 0.4,
            label_noise: 0.1,
            queries: 0,
            topic_level: 3,
            known_topics: 0.5,
            ignorance_noise: 0.0,
            seed: 0,
            classifier_noise: 0.0,
            hidden_categories: 0,
            documents: 0,
        }
    }
}

/// A [`WorldSpec`] that describes no world.
#[derive(Debug, thiserror::Error)]
pub enum WorldError {
    /// A setting is out of range.
    #[error("{0} must be {1}")]
    Range(&'static str, &'static str),
    /// The generated taxonomy is not valid.
    #[error(transparent)]
    Cycle(#[from] Cycle),
    /// A generated model is not valid.
    #[error(transparent)]
    Model(#[from] ModelError),
}

impl WorldSpec {
    pub(super) fn validate(&self) -> Result<(), WorldError> {
        let counts = [
            ("categories", self.categories),
            ("depth", self.depth),
            ("users", self.users),
            ("groups", self.groups),
            ("labels", self.labels),
            ("interests", self.interests),
            ("literals", self.literals),
        ];
        let shares = [
            ("second_parents", self.second_parents),
            ("near_misses", self.near_misses),
            ("label_noise", self.label_noise),
            ("classifier_noise", self.classifier_noise),
            ("known_topics", self.known_topics),
            ("ignorance_noise", self.ignorance_noise),
        ];
        if let Some((name, _)) = counts.into_iter().find(|&(_, count)| count == 0) {
            return Err(WorldError::Range(name, "at least 1"));
        }
        let size = self.labels.saturating_add(self.test_labels);
        let rows = [
            self.users.saturating_mul(size.saturating_add(self.queries)),
            self.groups.saturating_mul(size.max(self.documents)),
        ];
        if rows.iter().any(|&rows| rows > MAX_ROWS) {
            return Err(WorldError::Range(
                "the labels, queries and documents",
                "at most 100 million",
            ));
        }
        if self.categories.max(self.types).max(self.depth) > MAX_CONCEPTS {
            return Err(WorldError::Range("categories, types and depth", "at most 10 million"));
        }
        if self.interests.max(self.literals).max(self.exceptions) > 1_000 {
            return Err(WorldError::Range("interests, literals and exceptions", "at most 1000"));
        }
        match shares.into_iter().find(|(_, share)| !(0.0..=1.0).contains(share)) {
            Some((name, _)) => Err(WorldError::Range(name, "from 0 to 1")),
            None => Ok(()),
        }
    }
}
