//! A dataset generated from hidden models.

use itertools::Itertools;
use rand::Rng;
use serde::{Deserialize, Serialize};

use super::{expert::Expert, planting};
use crate::dataset::{Dataset, Feedback, Label};
use crate::logic::Ontology;
use crate::model::{Model, ModelError, Policy};
use crate::random::stream;
use crate::taxonomy::Cycle;

/// What kind of world to generate.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WorldSpec {
    /// The number of categories.
    pub categories: usize,
    /// The number of types, on two levels.
    pub types: usize,
    /// The most levels of categories.
    pub depth: usize,
    /// The share of categories that have a second parent.
    pub second_parents: f64,
    /// The number of users.
    pub users: usize,
    /// The number of hidden models. Users take them in turn.
    pub groups: usize,
    /// Training labels for each user.
    pub labels: usize,
    /// Test labels for each user, on other documents and without noise.
    pub test_labels: usize,
    /// `pinterest` clauses in a hidden model.
    pub interests: usize,
    /// Literals in each of them.
    pub literals: usize,
    /// `ninterest` clauses in a hidden model, of two literals each.
    pub exceptions: usize,
    /// The share of documents made to fit a clause but for one literal, which is lifted a step.
    pub near_misses: f64,
    /// The share of training labels that are flipped.
    pub label_noise: f64,
    /// Queries for each user, nine in ten of them on topics that the user knows.
    pub queries: usize,
    /// The level of the categories that are topics, each known or not with all below it.
    pub topic_level: usize,
    /// The share of topics that a user knows.
    pub known_topics: f64,
    /// The further share of labels that are flipped on a document wholly about unknown topics.
    pub ignorance_noise: f64,
    /// The same seed gives the same world.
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
        }
    }
}

/// A generated dataset, with the truth about it.
#[derive(Clone, Debug)]
pub struct World {
    /// The documents, and the training labels.
    pub dataset: Dataset,
    /// The test labels.
    pub test: Feedback,
    /// Each user's hidden model.
    pub truth: Model,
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
    /// Generates the world.
    pub fn generate(&self) -> Result<World, WorldError> {
        self.validate()?;
        let random = &mut stream(self.seed, "world");
        let ontology = Ontology {
            types: planting::taxonomy(self.types, 2, 0.0, random)?,
            categories: planting::taxonomy(
                self.categories,
                self.depth,
                self.second_parents,
                random,
            )?,
        };
        let tastes =
            (0..self.groups).map(|_| planting::taste(&ontology, self, random)).collect_vec();

        let mut dataset = Dataset::new(ontology.clone());
        let size = self.labels + self.test_labels;
        let mut pools = Vec::new();
        for taste in &tastes {
            let pool = (0..size).map(|_| {
                let facts = planting::document(&ontology, self, taste, random);
                let liked = taste.judge(&ontology, &facts).verdict(Policy::default());
                Label::new(
                    dataset.classify(&format!("d{}", dataset.documents().len() + 1), facts),
                    liked,
                )
            });
            pools.push(pool.collect_vec());
        }

        let (mut test, mut truth) = (Feedback::new(), Model::default());
        for (number, (taste, pool)) in (1..=self.users).zip(tastes.iter().zip(&pools).cycle()) {
            let user = format!("u{number}");
            let drawn = rand::seq::index::sample(random, pool.len(), size);
            let mut labels = drawn.into_iter().map(|i| pool[i]).collect_vec();
            test.insert(user.clone(), labels.split_off(self.labels));
            let expert = Expert::new(&ontology.categories, self, stream(self.seed, &user));
            for label in &mut labels {
                let ignorance = expert.ignorance(dataset.document(label.document).facts);
                label.liked ^= random
                    .random_bool((self.label_noise + self.ignorance_noise * ignorance).min(1.0));
            }
            expert.queries(self.queries).for_each(|query| dataset.queries.record(&user, &query));
            truth.insert(&ontology, &user, taste.clone())?;
            dataset.feedback.insert(user, labels);
        }
        Ok(World { dataset, test, truth })
    }

    fn validate(&self) -> Result<(), WorldError> {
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
            ("known_topics", self.known_topics),
            ("ignorance_noise", self.ignorance_noise),
        ];
        if let Some((name, _)) = counts.into_iter().find(|&(_, count)| count == 0) {
            return Err(WorldError::Range(name, "at least 1"));
        }
        match shares.into_iter().find(|(_, share)| !(0.0..=1.0).contains(share)) {
            Some((name, _)) => Err(WorldError::Range(name, "from 0 to 1")),
            None => Ok(()),
        }
    }
}
