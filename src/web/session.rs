//! The editor's state, and each user's history.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use itertools::{Itertools, chain};

use super::draft::{Change, Draft};
use super::{action::Action, storage::Storage};
use crate::coverage::Index;
use crate::dataset::{Dataset, Feedback, Label};
use crate::formats::with_shares;
use crate::learn::{Learner, Start};
use crate::model::Model;
use crate::taxonomy::Unknown;
use crate::text::count;

/// The changes that would undo, and redo, a user's latest actions, each with what that action was.
#[derive(Default)]
pub(super) struct History {
    pub undo: Vec<(Change, String)>,
    pub redo: Vec<(Change, String)>,
}

pub struct Session {
    /// With the draft's ratings.
    pub(super) dataset: Dataset,
    pub(super) index: Index,
    pub(super) draft: Draft,
    pub(super) saved: Draft,
    pub(super) histories: HashMap<String, History>,
    /// Counts the changes, so that a page that missed one cannot act on what it shows.
    pub(super) version: usize,
    /// The labels that the files had at the start.
    given: Feedback,
    learner: Learner,
    pub(super) storage: Storage,
}

impl Session {
    pub fn new(dataset: Dataset, model: Model, learner: Learner, storage: Storage) -> Self {
        let dataset = with_shares(&dataset, &model.shares).into_owned();
        let index = Index::of_all(&dataset);
        let (draft, given) =
            (Draft { model, ratings: Default::default() }, dataset.feedback.clone());
        let (saved, histories) = (draft.clone(), HashMap::new());
        Self { dataset, index, draft, saved, histories, version: 0, given, learner, storage }
    }

    pub(super) fn users(&self) -> impl Iterator<Item = &str> + Clone {
        chain(self.draft.model.users().keys(), self.given.keys()).map(String::as_str).unique()
    }

    pub fn verify_user(&self, user: &str) -> Result<(), Unknown> {
        let is_known = self.draft.model.users().contains_key(user) || self.given.contains_key(user);
        if is_known { Ok(()) } else { Err(Unknown::among("user", user, self.users())) }
    }

    /// Returns what to tell the person. `version` is the latest that their page has shown.
    pub(super) fn perform(&mut self, user: &str, version: usize, action: Action) -> Result<String> {
        ensure!(
            version == self.version || matches!(action, Action::Show),
            "another window has made changes, so nothing was done; this page now shows them"
        );
        match action {
            Action::Show => Ok(String::new()),
            Action::Undo => Ok(format!("Undid {}.", self.step(user, true)?)),
            Action::Redo => Ok(format!("Redid {}.", self.step(user, false)?)),
            Action::Save | Action::SaveCopy => {
                if let Action::SaveCopy = action {
                    self.storage.turn_to_copies(&self.draft);
                }
                let files = self.storage.save(&self.draft, &self.dataset)?;
                self.saved = self.draft.clone();
                Ok(format!("Saved {files}."))
            }
            Action::Relearn => self.relearn(user),
            Action::Edit(edit) => {
                let (change, description) = edit.change(&self.draft, &self.dataset, user)?;
                self.record(user, &change, description).map(|()| String::new())
            }
        }
    }

    fn relearn(&mut self, user: &str) -> Result<String> {
        ensure!(!self.dataset.labels(user).is_empty(), "rate some documents first");
        let start = Some(Start { model: self.draft.model.clone(), template: None });
        let learner = Learner { users: vec![user.to_owned()], start, ..self.learner.clone() };
        let learned = learner.learn(&self.dataset)?;
        if self.draft.model.shares.is_empty() && !learned.model.shares.is_empty() {
            self.draft.model.shares = learned.model.shares.clone();
            self.dataset = with_shares(&self.dataset, &learned.model.shares).into_owned();
            self.index = Index::of_all(&self.dataset);
        }
        self.record(user, &Change::Model(learned.model.user(user)?.clone()), "relearning".into())?;
        Ok(match learned.reports.iter().map(|report| report.overruled).sum() {
            0 => "Relearned.".to_owned(),
            labels => format!(
                "Relearned, and set aside {} that your marks contradict.",
                count(labels, "label")
            ),
        })
    }

    fn record(&mut self, user: &str, change: &Change, description: String) -> Result<()> {
        let inverse = self.apply(user, change)?;
        let history = self.histories.entry(user.to_owned()).or_default();
        history.undo.push((inverse, description));
        history.redo.clear();
        Ok(())
    }

    /// Takes a step back or forth in the user's history, and returns its description.
    fn step(&mut self, user: &str, is_back: bool) -> Result<String> {
        let mut history = self.histories.remove(user).unwrap_or_default();
        let History { undo, redo } = &mut history;
        let (from, to) = if is_back { (undo, redo) } else { (redo, undo) };
        let latest = from.last().context("there is no further step");
        let inverse = latest.and_then(|(change, own)| Ok((self.apply(user, change)?, own.clone())));
        let description = inverse.map(|inverse| {
            from.pop();
            to.push_mut(inverse).1.clone()
        });
        self.histories.insert(user.to_owned(), history);
        description
    }

    fn apply(&mut self, user: &str, change: &Change) -> Result<Change> {
        let inverse = self.draft.apply(self.dataset.ontology(), user, change)?;
        self.version += 1;
        if let Change::Rating(..) = change {
            self.dataset.feedback.insert(user.to_owned(), self.labels(user));
        }
        Ok(inverse)
    }

    /// The user's labels, as the saved table will have them.
    fn labels(&self, user: &str) -> Vec<Label> {
        let mut labels = self.given.get(user).cloned().unwrap_or_default();
        let own = self.draft.ratings.iter().filter(|((who, _), _)| who == user);
        for (document, &liked) in
            own.filter_map(|((_, name), liked)| Some((self.dataset.get(name)?, liked)))
        {
            let rows = labels.iter_mut().filter(|label| label.document == document);
            if rows.update(|label| label.liked = liked).count() == 0 {
                labels.push(Label::new(document, liked));
            }
        }
        labels
    }
}
