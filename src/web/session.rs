//! The editor's state, and the actions that change it.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::Storage;
use crate::coverage::Index;
use crate::dataset::{Dataset, Feedback, Label};
use crate::formats::model_text;
use crate::learn::{Learner, Start};
use crate::logic::{specializations, truncations};
use crate::model::{Head, Model, UserModel};
use crate::taxonomy::Category;

const UNDO_STEPS: usize = 100;

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
pub(super) enum Action {
    Show,
    Mark { category: usize, liked: bool },
    Lift { clause: usize, choice: usize },
    Narrow { clause: usize, choice: usize },
    Pin { clause: usize },
    Delete { clause: usize },
    Name { old: String, new: String },
    Rate { document: String, liked: bool },
    Relearn,
    Undo,
    Save,
}

/// All that an action may change.
#[derive(Clone, PartialEq)]
pub(super) struct Draft {
    pub model: Model,
    /// The labels given here, by user and document.
    ratings: BTreeMap<(String, String), bool>,
}

pub struct Session {
    pub(super) dataset: Dataset,
    pub(super) index: Index,
    pub(super) draft: Draft,
    pub(super) saved: Draft,
    pub(super) history: Vec<Draft>,
    /// Counts the changes, so that a page that missed one cannot act on what it shows.
    pub(super) revision: usize,
    /// The labels that the files had at the start, or have since the last save.
    given: Feedback,
    learner: Learner,
    storage: Storage,
}

impl Session {
    pub fn new(dataset: Dataset, model: Model, learner: Learner, storage: Storage) -> Self {
        let index =
            Index::new(dataset.ontology(), dataset.documents().map(|document| document.facts));
        let (draft, given) = (Draft { model, ratings: BTreeMap::new() }, dataset.feedback.clone());
        Self {
            dataset,
            index,
            saved: draft.clone(),
            draft,
            history: Vec::new(),
            revision: 0,
            given,
            learner,
            storage,
        }
    }

    pub(super) fn model_of(&self, user: &str) -> UserModel {
        self.draft.model.users().get(user).cloned().unwrap_or_default()
    }

    pub(super) fn perform(&mut self, user: &str, revision: usize, action: Action) -> Result<()> {
        if let Action::Show = action {
            return Ok(());
        }
        ensure!(
            revision == self.revision,
            "the model was changed in another window; reload this one"
        );
        let draft = match action {
            Action::Save => return self.save(),
            Action::Undo => self.history.pop().context("there is nothing to undo")?,
            action => {
                let draft = self.after(user, action)?;
                self.history.drain(..self.history.len().saturating_sub(UNDO_STEPS));
                self.history.push(self.draft.clone());
                draft
            }
        };
        let earlier = std::mem::replace(&mut self.draft, draft);
        self.revision += 1;
        if earlier.ratings != self.draft.ratings {
            self.apply_ratings();
        }
        Ok(())
    }

    fn after(&self, user: &str, action: Action) -> Result<Draft> {
        let (ontology, mut draft, mut own) =
            (self.dataset.ontology(), self.draft.clone(), self.model_of(user));
        let is_lift = matches!(action, Action::Lift { .. });
        match action {
            Action::Mark { category, liked } => {
                let category: Option<Category> = ontology.categories.concepts().nth(category);
                own.mark(category.context("there is no such category")?, Head::of(liked));
            }
            Action::Lift { clause, choice } | Action::Narrow { clause, choice } => {
                let clause = own.clauses.get_mut(clause).context("there is no such clause")?;
                let bodies = if is_lift {
                    truncations(ontology, &clause.body)
                } else {
                    specializations(ontology, &clause.body)
                };
                clause.body = bodies.into_iter().nth(choice).context("there is no such choice")?;
                (clause.pinned, clause.borrowed) = (true, false);
            }
            Action::Pin { clause } if clause < own.clauses.len() => {
                own.clauses[clause].pinned ^= true
            }
            Action::Delete { clause } if clause < own.clauses.len() => {
                _ = own.clauses.remove(clause)
            }
            Action::Name { old, new } => {
                let definition =
                    draft.model.definitions().get(&old).context("there is no such invention")?;
                ensure!(!new.trim().is_empty(), "a name must not be empty");
                return Ok(Draft {
                    model: draft.model.renamed(ontology, definition, new.trim())?,
                    ..draft
                });
            }
            Action::Rate { document, liked } => {
                self.dataset.find(&document)?;
                draft.ratings.insert((user.to_owned(), document), liked);
                return Ok(draft);
            }
            Action::Relearn => {
                let start = Some(Start { model: draft.model.clone(), template: None });
                let learner =
                    Learner { users: vec![user.to_owned()], start, ..self.learner.clone() };
                return Ok(Draft { model: learner.learn(&self.dataset)?.model, ..draft });
            }
            _ => bail!("there is no such clause"),
        }
        draft.model.insert(ontology, user, own)?;
        Ok(draft)
    }

    fn apply_ratings(&mut self) {
        self.dataset.feedback.clone_from(&self.given);
        for ((user, name), &liked) in &self.draft.ratings {
            if let Some(document) = self.dataset.get(name) {
                let labels = self.dataset.feedback.entry(user.clone()).or_default();
                labels.retain(|label| label.document != document);
                labels.push(Label::new(document, liked));
            }
        }
    }

    /// Saved labels cannot be undone, only given anew, so the history forgets them.
    fn save(&mut self) -> Result<()> {
        self.storage.save(model_text(&self.draft.model, &self.dataset), &self.draft.ratings)?;
        self.given.clone_from(&self.dataset.feedback);
        self.history.iter_mut().chain([&mut self.draft]).for_each(|draft| draft.ratings.clear());
        self.history.dedup();
        self.history.pop_if(|last| *last == self.draft);
        self.saved = self.draft.clone();
        Ok(())
    }
}
