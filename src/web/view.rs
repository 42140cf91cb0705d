//! What the page shows of a session, as JSON. `page/server.js` has the types.

use anyhow::{Context, Result};
use itertools::Itertools;
use serde_json::{Value, json};

use super::action::{Revision, id, position};
use super::{session::Session, words};
use crate::dataset::Document;
use crate::knowledge::{Knowledge, questions};
use crate::logic::Body;
use crate::model::{Chains, Definition, Policy, UserModel};
use crate::prolog::Notation;
use crate::retrieval::Collection;
use crate::taxonomy::Concept;

const QUESTIONS: usize = 10;

impl Session {
    /// What never changes: the users, and the categories, each after its parents.
    pub(super) fn outline(&self) -> Value {
        let categories = &self.dataset.ontology().categories;
        let nodes = categories.concepts().map(|category| {
            let children = categories.children(category).iter();
            let children =
                children.sorted_by_cached_key(|&&own| categories.label(own).to_lowercase());
            json!({
                "label": categories.label(category),
                "keywords": categories.keywords(category).join(", "),
                "children": children.map(|child| child.index()).collect_vec(),
            })
        });
        json!({ "users": self.users().collect_vec(), "categories": nodes.collect_vec() })
    }

    /// The user's model and, if it differs from `before`, the documents that have changed sides.
    pub(super) fn state(&self, user: &str, before: &UserModel) -> Value {
        let model = self.draft.model_of(user);
        let [old, new] = [before, &model].map(|model| {
            let judged = model.judge_all(&self.index).into_iter();
            judged.map(|own| own.verdict(Policy::default())).collect_vec()
        });
        let changed = (0..new.len()).filter(|&document| old[document] != new[document]);
        let classes = model.clauses.iter().flat_map(|clause| clause.body.inventions()).unique();
        let inventions = classes.filter_map(|class| {
            let definition = Definition::Any(class.clone());
            let name = self.draft.model.name(&definition)?;
            Some(json!({ "name": name, "meaning": self.notation().meaning(&definition) }))
        });
        let history = self.histories.get(user);
        json!({
            "version": self.version,
            "isSaved": self.draft.is_like(&self.saved, self.dataset.ontology()),
            "isBlocked": self.storage.is_blocked,
            "undo": history.and_then(|own| own.undo.last()).map(|(_, description)| description),
            "redo": history.and_then(|own| own.redo.last()).map(|(_, description)| description),
            "bias": model.bias,
            "clauses": (0..model.clauses.len()).map(|own| self.clause(user, &model, own)).collect_vec(),
            "inventions": inventions.collect_vec(),
            "liked": new.iter().filter(|&&liked| liked).count(),
            "documents": new.len(),
            "changed": (model != *before).then(|| changed.collect_vec()),
        })
    }

    /// The document of that name and all that have the words, the best first. Without a query, those
    /// that `ask` suggests.
    pub(super) fn find(&self, user: &str, query: &str) -> Value {
        let (dataset, model) = (&self.dataset, self.draft.model_of(user));
        if query.trim().is_empty() {
            let asked = questions(dataset, user, &model, &Knowledge::default(), QUESTIONS);
            return asked.iter().map(|own| own.document.index()).collect();
        }
        let judged = model.judge_all(&self.index);
        let matching = Collection::new(dataset).matching(query).map(|own| own.id.index());
        let ranked = matching.sorted_by(|&a, &b| judged[b].log_odds.total_cmp(&judged[a].log_odds));
        dataset
            .get(query.trim())
            .map(|named| named.index())
            .into_iter()
            .chain(ranked)
            .unique()
            .collect()
    }

    /// The documents at these positions, each with the whole sum behind its score.
    pub(super) fn cards(&self, user: &str, positions: &[usize]) -> Result<Value> {
        let (model, all) = (self.draft.model_of(user), self.dataset.documents().collect_vec());
        let card = |&own: &usize| Some(self.card(user, &model, *all.get(own)?));
        positions.iter().map(card).collect::<Option<_>>().context("there is no such document")
    }

    pub(super) fn choices(&self, user: &str, clause: &str, revision: Revision) -> Result<Value> {
        let model = self.draft.model_of(user);
        let bodies = revision
            .choices(self.dataset.ontology(), &model.clauses[position(&model, clause)?].body);
        Ok(bodies.iter().map(|body| self.words(body)).collect())
    }

    fn clause(&self, user: &str, model: &UserModel, position: usize) -> Value {
        let clause = &model.clauses[position];
        let (body, (likes, dislikes)) = (&clause.body, self.dataset.covered(user, &clause.body));
        let members = body.literals().iter().flat_map(|literal| literal.class.members());
        json!({
            "id": id(model, position),
            "head": clause.head.name(),
            "aspect": clause.aspect,
            "body": self.notation().body(body),
            "words": self.words(body),
            "weight": clause.weight,
            "pinned": clause.pinned,
            "borrowed": clause.borrowed,
            "isMark": clause.is_mark(),
            "likes": likes.len(),
            "dislikes": dislikes.len(),
            "categories": members.map(|member| member.index()).filter(|&index| index > 0).collect_vec(),
            "isAlone": matches!(body.literals(), [only] if only.ty == Concept::TOP && !body.is_relational()),
        })
    }

    fn card(
        &self,
        user: &str,
        model: &UserModel,
        Document { id, name, title, facts }: Document,
    ) -> Value {
        let (ontology, labels) = (self.dataset.ontology(), self.dataset.labels(user));
        let reasons = model.covering(&self.dataset, id).into_iter().map(|clause| {
            let chains = clause.body.literals().iter().filter_map(|own| Chains::of(&self.dataset, id, own));
            json!({ "weight": clause.weight, "words": self.words(&clause.body), "chains": chains.collect_vec() })
        });
        let classifications = facts.iter().map(|&fact| {
            let source = if self.dataset.derived(id).contains(&fact) { " (derived)" } else { "" };
            words::join(ontology, &[fact.into()]) + source
        });
        let judgement = model.judge_in(&self.dataset, id);
        json!({
            "name": name,
            "title": title,
            "label": labels.iter().rfind(|label| label.document == id).map(|label| label.liked),
            "classifications": classifications.collect_vec(),
            "bias": model.bias,
            "reasons": reasons.collect_vec(),
            "logOdds": judgement.log_odds,
            "score": judgement.score(),
            "verdict": judgement.verdict(Policy::default()),
        })
    }

    fn words(&self, body: &Body) -> String {
        words::body(self.dataset.ontology(), &self.notation(), body)
    }

    fn notation(&self) -> Notation<'_> {
        Notation::new(self.dataset.ontology(), &self.draft.model)
    }
}
