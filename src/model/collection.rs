//! The models of all users, and the names of the categories that they add.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Head, UserModel};
use crate::dataset::{Kind, Schema, Shares, Target};
use crate::logic::{Body, Class, Ontology};
use crate::taxonomy::Unknown;

/// What a model's own category name stands for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Definition {
    /// An invented category.
    Any(Class),
    /// An abbreviation for a join, like the paper's `ml4um`.
    All(Vec<Class>),
}

/// Why something cannot be part of a model.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ModelError {
    /// A weight speaks against its head.
    #[error("a {head} weight must be {}, not {weight}", if *head == Head::Pinterest { "positive" } else { "negative" })]
    Sign {
        /// The clause's head.
        head: Head,
        /// Its weight.
        weight: f64,
    },
    /// A weight or bias is not a number, or far past where it could change a score.
    #[error("a weight or bias must lie between -1000000 and 1000000, not {0}")]
    Range(f64),
    /// A definition would hide a category or another definition.
    #[error("the name '{0}' is taken")]
    NameTaken(String),
}

impl ModelError {
    /// Checks a bias, or with a head a clause's weight.
    pub(crate) fn check(head: Option<Head>, weight: f64) -> Result<f64, Self> {
        match head {
            _ if !(-1e6..=1e6).contains(&weight) => Err(Self::Range(weight)),
            Some(head) if weight * head.sign() <= 0.0 => Err(Self::Sign { head, weight }),
            _ => Ok(weight),
        }
    }
}

/// What a model file holds. Every invented category in its clauses has a name, unless it is rejected.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    /// The name of the file whose rules derived classifications that the clauses may rest on.
    pub background: Option<String>,
    /// The predicate that the clauses define, if they are a task's.
    pub target: Option<Target>,
    /// The classes and columns, if the clauses are about the rows of a table.
    pub schema: Option<Schema>,
    /// What the crowd thinks of documents, if a clause asks. Such a clause holds only over a dataset
    /// [with these shares](crate::formats::with_shares).
    pub shares: Shares,
    /// Invented categories that relearning must not invent again.
    pub rejected: BTreeSet<Class>,
    users: IndexMap<String, UserModel>,
    definitions: IndexMap<String, Definition>,
    /// The position of the first name of each definition.
    named: FxHashMap<Definition, usize>,
    /// The named joins among the definitions, which are few beside the invented categories.
    joins: Vec<(String, Vec<Class>)>,
}

impl Model {
    /// Sets a user's model, and names each invented category that has no name after its members.
    pub fn insert(
        &mut self,
        ontology: &Ontology,
        user: &str,
        model: UserModel,
    ) -> Result<(), ModelError> {
        ModelError::check(None, model.bias)?;
        for clause in &model.clauses {
            ModelError::check(Some(clause.head), clause.weight)?;
        }
        for class in model.clauses.iter().flat_map(|c| c.body.inventions()) {
            let definition = Definition::Any(class.clone());
            let name = description(ontology, class);
            let mut names =
                (1..).map(|n| if n == 1 { name.clone() } else { format!("{name} ({n})") });
            while self.name(&definition).is_none()
                && !self.rejected.contains(class)
                && let Some(name) = names.next()
            {
                // A name that is taken is passed over.
                _ = self.define(ontology, &name, definition.clone());
            }
        }
        self.users.insert(user.to_owned(), model);
        Ok(())
    }

    /// Names an invented category or a join.
    pub fn define(
        &mut self,
        ontology: &Ontology,
        name: &str,
        definition: Definition,
    ) -> Result<(), ModelError> {
        if ontology.categories.get(name).is_some() || self.definitions.contains_key(name) {
            return Err(ModelError::NameTaken(name.to_owned()));
        }
        if let Definition::All(parts) = &definition {
            self.joins.push((name.to_owned(), parts.clone()));
        }
        let position = self.definitions.len();
        self.named.entry(definition.clone()).or_insert(position);
        self.definitions.insert(name.to_owned(), definition);
        Ok(())
    }

    /// The definitions whose names a person chose.
    pub fn chosen_names(
        &self,
        ontology: &Ontology,
    ) -> impl Iterator<Item = (&String, &Definition)> {
        self.definitions.iter().filter(|(name, definition)| match definition {
            Definition::Any(class) => !is_automatic(name, &description(ontology, class)),
            Definition::All(_) => true,
        })
    }

    /// A model without users, which keeps the names and rejections that a person chose.
    pub fn choices(&self, ontology: &Ontology) -> Self {
        let (background, rejected) = (self.background.clone(), self.rejected.clone());
        let mut choices = Self {
            background,
            rejected,
            target: self.target.clone(),
            schema: self.schema.clone(),
            shares: self.shares.clone(),
            ..Self::default()
        };
        for (name, definition) in self.chosen_names(ontology) {
            // The names are free, as they were in this model.
            _ = choices.define(ontology, name, definition.clone());
        }
        choices
    }

    /// Keeps a table's schema, with the values of only those columns that the clauses use.
    pub fn describe(&mut self, ontology: &Ontology, mut schema: Schema) {
        let used = BTreeSet::from_iter(
            self.bodies().flat_map(Body::sorts).map(|own| ontology.types.id(own.ty)),
        );
        for (name, kind) in &mut schema.columns {
            if let Kind::Nominal(values) = kind
                && !used.contains(&**name)
            {
                values.clear();
            }
        }
        self.schema = Some(schema);
    }

    /// Each user's model, in the order of insertion.
    pub fn users(&self) -> &IndexMap<String, UserModel> {
        &self.users
    }

    /// The bodies of all users' clauses.
    pub fn bodies(&self) -> impl Iterator<Item = &Body> {
        self.users.values().flat_map(|own| &own.clauses).map(|clause| &clause.body)
    }

    /// One user's model, or an error that suggests who was meant.
    pub fn user(&self, name: &str) -> Result<&UserModel, Unknown> {
        let names = self.users.keys().map(String::as_str);
        (self.users.get(name)).ok_or_else(|| Unknown::among("user", name, names))
    }

    /// The invented categories and named joins.
    pub fn definitions(&self) -> &IndexMap<String, Definition> {
        &self.definitions
    }

    /// The named joins with their parts.
    pub(crate) fn joins(&self) -> &[(String, Vec<Class>)] {
        &self.joins
    }

    /// The name under which a definition is written.
    pub fn name(&self, definition: &Definition) -> Option<&str> {
        let (name, _) = self.definitions.get_index(*self.named.get(definition)?)?;
        Some(name)
    }
}

/// `a or b`, `a, b or c`, or `a, b or 3 others`.
fn description(ontology: &Ontology, class: &Class) -> String {
    let labels = class.members().iter().map(|&member| ontology.categories.label(member));
    match labels.sorted_unstable().collect_vec().as_slice() {
        [a, b, c] => format!("{a}, {b} or {c}"),
        [a, b, others @ ..] if !others.is_empty() => format!("{a}, {b} or {} others", others.len()),
        few => few.join(" or "),
    }
}

/// Whether a name is the description, or that with the number which tells it from another's.
fn is_automatic(name: &str, description: &str) -> bool {
    let number = |rest: &str| rest.strip_prefix(" (")?.strip_suffix(')')?.parse::<u8>().ok();
    name.strip_prefix(description).is_some_and(|rest| rest.is_empty() || number(rest) > Some(1))
}
