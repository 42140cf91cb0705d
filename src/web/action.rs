//! What the page can ask for, and the change that each edit makes.

use std::hash::{BuildHasher, Hash};

use anyhow::{Context, Result, ensure};
use rustc_hash::FxBuildHasher;
use serde::Deserialize;

use super::draft::{Change, Draft};
use crate::dataset::Dataset;
use crate::logic::{Body, Ontology, specializations, truncations};
use crate::model::{Clause, Head, UserModel};

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
pub(super) enum Action {
    Show,
    Relearn,
    Undo,
    Redo,
    Save,
    SaveCopy,
    #[serde(untagged)]
    Edit(Edit),
}

/// Clauses are named by their [`id`]s, so an edit cannot reach another than the one that was shown.
#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
pub(super) enum Edit {
    Mark { category: usize, liked: bool },
    Revise { clause: String, revision: Revision, choice: usize },
    Pin { clause: String, pinned: bool },
    Delete { clause: String },
    Name { old: String, new: String },
    Rate { document: String, liked: bool },
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Revision {
    Lift,
    Narrow,
}

impl Revision {
    pub fn choices(self, ontology: &Ontology, body: &Body) -> Vec<Body> {
        match self {
            Self::Lift => truncations(ontology, body),
            Self::Narrow => specializations(ontology, body),
        }
    }
}

impl Edit {
    /// The change, and what to call it in the history.
    pub fn change(self, draft: &Draft, dataset: &Dataset, user: &str) -> Result<(Change, String)> {
        let (ontology, mut model) = (dataset.ontology(), draft.model_of(user));
        let description = match self {
            Self::Rate { document, liked } => {
                let description =
                    format!("rating {}", dataset.document(dataset.find(&document)?).name);
                return Ok((Change::Rating(document, Some(liked)), description));
            }
            Self::Name { old, new } => {
                let definition = draft.model.definitions().get(&old);
                let definition = definition.context("that category has another name by now")?;
                ensure!(!new.trim().is_empty(), "a name must not be empty");
                let change = Change::Name(definition.clone(), new.trim().to_owned());
                return Ok((change, format!("naming {}", new.trim())));
            }
            Self::Mark { category, liked } => {
                let category = ontology.categories.concepts().nth(category);
                let category = category.context("there is no such category")?;
                model.mark(ontology, category, Head::of(liked));
                format!("marking {}", ontology.categories.label(category))
            }
            Self::Revise { clause, revision, choice } => {
                let position = position(&model, &clause)?;
                let clause = &mut model.clauses[position];
                let body = revision.choices(ontology, &clause.body).into_iter().nth(choice);
                clause.body = body.context("there is no such choice")?;
                (clause.pinned, clause.forced, clause.borrowed) = (true, false, false);
                "changing a clause".to_owned()
            }
            Self::Pin { clause, pinned } => {
                let position = position(&model, &clause)?;
                let clause = &mut model.clauses[position];
                (clause.pinned, clause.forced) = (pinned, false);
                if pinned { "pinning a clause" } else { "unpinning a clause" }.to_owned()
            }
            Self::Delete { clause } => {
                model.clauses.remove(position(&model, &clause)?);
                "deleting a clause".to_owned()
            }
        };
        model.enforce(ontology, Clause::is_mark);
        Ok((Change::Model(model), description))
    }
}

/// The same for as long as the clause says the same. Copies of one are numbered.
pub(super) fn id(model: &UserModel, position: usize) -> String {
    fn identity(clause: &Clause) -> impl Hash + Eq {
        (clause.head, &clause.aspect, &clause.body)
    }
    let own = identity(&model.clauses[position]);
    let copies = model.clauses[..position].iter().filter(|other| identity(other) == own).count();
    format!("{:x}", FxBuildHasher.hash_one((own, copies)))
}

pub(super) fn position(model: &UserModel, clause: &str) -> Result<usize> {
    let position = (0..model.clauses.len()).find(|&own| id(model, own) == clause);
    position.context("that clause is no longer there, so nothing was changed")
}
