//! A dataset generated from hidden models.

use itertools::Itertools;
use rand::RngExt;
use rand::seq::SliceRandom;

use super::{WorldError, WorldSpec, expert::Expert, planting};
use crate::dataset::{Dataset, Feedback, Label};
use crate::formats::{dataset_tables, feedback_table, model_text, tsv};
use crate::logic::{Body, Class, Fact, Literal, Ontology, subsumes};
use crate::model::{Clause, Definition, Model, Policy, UserModel};
use crate::random::{Random, stream};
use crate::taxonomy::{Category, Concept};

/// A generated dataset, with the truth about it.
#[derive(Clone, Debug)]
pub struct World {
    /// The documents, the training labels and the queries.
    pub dataset: Dataset,
    /// The test labels.
    pub test: Feedback,
    /// Each user's hidden model. It defines each hidden category as an invented one.
    pub truth: Model,
    /// Each user's group, from 1.
    pub groups: Vec<usize>,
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
        let pools =
            tastes.iter().map(|t| self.pool(&ontology, t, &mut dataset, random)).collect_vec();

        let groups = (1..=self.groups).cycle().take(self.users).collect_vec();
        let mut test = Feedback::new();
        for (number, group) in (1..).zip(&groups) {
            let (user, pool) = (format!("u{number}"), &pools[group - 1]);
            let drawn =
                rand::seq::index::sample(random, pool.len(), self.labels + self.test_labels);
            let mut labels = drawn.into_iter().map(|i| pool[i]).collect_vec();
            test.insert(user.clone(), labels.split_off(self.labels));
            let expert = Expert::new(&ontology.categories, self, stream(self.seed, &user));
            for label in &mut labels {
                let ignorance = expert.ignorance(dataset.document(label.document).facts);
                let noise = self.label_noise + self.ignorance_noise * ignorance;
                label.liked ^= random.random_bool(noise.min(1.0));
            }
            expert.queries(self.queries).for_each(|query| dataset.queries.record(&user, &query));
            dataset.feedback.insert(user, labels);
        }

        let hidden = self.choose_hidden(&ontology, &tastes, random)?;
        if !hidden.is_empty() {
            let categories = ontology.categories.restricted(|category| !hidden.contains(&category));
            dataset = dataset.over(Ontology { categories, ..ontology.clone() });
        }
        let view = View { whole: &ontology, seen: dataset.ontology() };
        let mut truth = Model::default();
        for category in hidden {
            let name = ontology.categories.id(category);
            truth.define(view.seen, name, Definition::Any(view.class(category)))?;
        }
        for (user, group) in dataset.feedback.keys().zip(&groups) {
            truth.insert(view.seen, user, view.model(&tastes[group - 1]))?;
        }
        Ok(World { dataset, test, truth, groups })
    }

    /// Adds one group's documents. Their labels go by what they are about, not by what is recorded.
    fn pool(
        &self,
        ontology: &Ontology,
        taste: &UserModel,
        dataset: &mut Dataset,
        random: &mut Random,
    ) -> Vec<Label> {
        let classifier =
            &mut stream(self.seed, &format!("classifier {}", dataset.documents().len()));
        let labels = (0..self.documents.max(self.labels + self.test_labels)).map(|_| {
            let facts = planting::document(ontology, self, taste, random);
            let liked = taste.judge(ontology, &facts).verdict(Policy::default());
            let recorded =
                facts.into_iter().map(|fact| match classifier.random_bool(self.classifier_noise) {
                    true => Fact {
                        category: planting::leaf(&ontology.categories, Category::TOP, classifier),
                        ..fact
                    },
                    false => fact,
                });
            let name = format!("d{}", dataset.documents().len() + 1);
            Label::new(dataset.classify(&name, recorded), liked)
        });
        labels.collect()
    }

    fn choose_hidden(
        &self,
        ontology: &Ontology,
        tastes: &[UserModel],
        random: &mut Random,
    ) -> Result<Vec<Category>, WorldError> {
        let interests = tastes.iter().flat_map(|taste| {
            let own = &taste.clauses[..self.interests];
            // An interest that another subsumes leaves no trace in the labels.
            own.iter().filter(|&c| {
                !own.iter().any(|other| other != c && subsumes(ontology, &other.body, &c.body))
            })
        });
        let named =
            interests.flat_map(|c| c.body.literals()).flat_map(Literal::facts).map(|f| f.category);
        let mut inner =
            named.unique().filter(|&c| ontology.categories.children(c).len() > 1).collect_vec();
        inner.shuffle(random);
        let range = WorldError::Range("hidden_categories", "no more than the hidden models name");
        inner.get(..self.hidden_categories).map(<[_]>::to_vec).ok_or(range)
    }
}

impl World {
    /// The files of its folder: the dataset's tables, `test.tsv`, `groups.tsv` and `truth.pl`.
    pub fn files(&self) -> Vec<(String, String)> {
        let members = self.dataset.feedback.keys().zip(&self.groups);
        let groups = members.map(|(user, group)| [user.to_string(), group.to_string()]);
        let mut files = dataset_tables(&self.dataset);
        files.extend([
            ("test.tsv".into(), feedback_table(&self.dataset, &self.test)),
            (
                "groups.tsv".into(),
                tsv([["user", "group"].map(String::from)].into_iter().chain(groups)),
            ),
            ("truth.pl".into(), model_text(&self.truth, &self.dataset)),
        ]);
        files
    }
}

/// Says in the taxonomy that the learner sees what a hidden model says in the whole one.
struct View<'a> {
    whole: &'a Ontology,
    seen: &'a Ontology,
}

impl View<'_> {
    fn class(&self, category: Category) -> Class {
        let (whole, seen) = (&self.whole.categories, &self.seen.categories);
        seen.get(whole.id(category)).map(Class::from).unwrap_or_else(|| {
            let below =
                whole.descendants(category).into_iter().filter_map(|c| seen.get(whole.id(c)));
            Class::any(seen, below).expect("leaves are never hidden")
        })
    }

    fn model(&self, model: &UserModel) -> UserModel {
        let clauses = model.clauses.iter().map(|clause| {
            let facts = clause.body.literals().iter().flat_map(Literal::facts);
            let literals = facts.map(|fact| Literal::new(fact.ty, self.class(fact.category)));
            Clause { body: Body::new(self.seen, literals), ..clause.clone() }
        });
        UserModel::new(clauses.collect())
    }
}
