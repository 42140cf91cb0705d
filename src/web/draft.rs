//! What the editor has not yet saved, and the changes to it.

use anyhow::Result;

use crate::formats::Ratings;
use crate::logic::Ontology;
use crate::model::{Definition, Model, UserModel};

#[derive(Clone)]
pub(super) struct Draft {
    pub model: Model,
    /// The labels given since the editor started.
    pub ratings: Ratings,
}

/// One step in a user's history. It touches no other user's clauses or labels.
pub(super) enum Change {
    Model(UserModel),
    /// `None` is the label that the document had at the start.
    Rating(String, Option<bool>),
    Name(Definition, String),
}

impl Draft {
    pub fn model_of(&self, user: &str) -> UserModel {
        self.model.users().get(user).cloned().unwrap_or_default()
    }

    /// Makes a change, and returns the one that undoes it.
    pub fn apply(&mut self, ontology: &Ontology, user: &str, change: &Change) -> Result<Change> {
        Ok(match change {
            Change::Model(new) => {
                let old = self.model_of(user);
                self.model.insert(ontology, user, new.clone())?;
                Change::Model(old)
            }
            Change::Rating(document, liked) => {
                let key = (user.to_owned(), document.clone());
                let old = self.ratings.remove(&key);
                self.ratings.extend(liked.map(|liked| (key, liked)));
                Change::Rating(document.clone(), old)
            }
            Change::Name(definition, new) => {
                let old = self.model.name(definition).unwrap_or(new).to_owned();
                self.model = self.model.renamed(ontology, definition, new)?;
                Change::Name(definition.clone(), old)
            }
        })
    }

    /// Whether saving either would mean the same. Automatic names come and go with their clauses.
    pub fn is_like(&self, other: &Self, ontology: &Ontology) -> bool {
        let [own, theirs] = [self, other].map(|draft| draft.model.choices(ontology));
        self.ratings == other.ratings
            && self.model.users() == other.model.users()
            && own.definitions() == theirs.definitions()
    }
}
