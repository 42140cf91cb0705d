//! What the page shows of a session, as JSON. `editor.js` has the types.

use itertools::{Itertools, chain};
use serde_json::{Value, json};

use super::Session;
use crate::dataset::Document;
use crate::knowledge::{Knowledge, questions};
use crate::logic::{Body, specializations, truncations};
use crate::model::{Clause, Definition, Policy, UserModel};
use crate::prolog::Notation;
use crate::retrieval::{Collection, Engine, TextClassifier, gather, rank, refine};
use crate::taxonomy::Concept;

/// The most documents in a list, and the most ways to narrow a clause.
const SHOWN: usize = 50;
const CHOICES: usize = 200;

impl Session {
    /// What never changes: the users, and the categories, each after its parents.
    pub(super) fn outline(&self) -> Value {
        let categories = &self.dataset.ontology().categories;
        let nodes = categories.concepts().map(|category| {
            let children = categories
                .children(category)
                .iter()
                .sorted_by_key(|&&child| categories.label(child));
            json!([
                categories.label(category),
                categories.keywords(category).join(" "),
                children.map(|c| c.index()).collect_vec()
            ])
        });
        let users = chain(self.draft.model.users().keys(), self.dataset.feedback.keys()).unique();
        json!({ "users": users.collect_vec(), "categories": nodes.collect_vec() })
    }

    /// The user's model, and the documents that have changed sides since it was `before`.
    pub(super) fn state(&self, user: &str, before: &UserModel) -> Value {
        let model = self.model_of(user);
        let verdicts = |model: &UserModel| {
            model
                .judge_all(&self.index)
                .iter()
                .map(|own| own.verdict(Policy::default()))
                .collect_vec()
        };
        let (old, new) = (verdicts(before), verdicts(&model));
        let changed = self
            .dataset
            .documents()
            .filter(|document| old[document.id.index()] != new[document.id.index()]);
        let inventions = model.clauses.iter().flat_map(|clause| clause.body.inventions()).unique().map(|class| {
            let definition = Definition::Any(class.clone());
            json!({ "name": self.draft.model.name(&definition), "meaning": self.notation().meaning(&definition) })
        });
        json!({
            "revision": self.revision,
            "isSaved": self.draft == self.saved,
            "canUndo": !self.history.is_empty(),
            "clauses": model.clauses.iter().map(|clause| self.clause(user, clause)).collect_vec(),
            "inventions": inventions.collect_vec(),
            "liked": new.iter().filter(|&&liked| liked).count(),
            "documents": new.len(),
            "changes": changed.clone().count(),
            "changed": self.documents(user, changed),
        })
    }

    /// The results for a query or, without one, the documents that `ask` suggests.
    pub(super) fn find(&self, user: &str, query: &str) -> Value {
        let (dataset, model) = (&self.dataset, self.model_of(user));
        let ids = if query.trim().is_empty() {
            questions(dataset, user, &model, &Knowledge::default(), 10)
                .iter()
                .map(|own| own.document)
                .collect_vec()
        } else {
            let collection = Collection::new(dataset);
            let (lists, _) =
                gather(&[&collection as &dyn Engine], &refine(&collection, &model, query));
            let ranked = rank(lists, dataset, &model, (|| TextClassifier::of(dataset), 0.5));
            ranked.iter().filter_map(|own| dataset.get(&own.hit.name)).collect()
        };
        self.documents(user, ids.into_iter().map(|id| dataset.document(id)))
    }

    fn clause(&self, user: &str, clause: &Clause) -> Value {
        let (ontology, body) = (self.dataset.ontology(), &clause.body);
        let texts = |bodies: Vec<Body>| {
            bodies.iter().take(CHOICES).map(|own| self.notation().body(own)).collect_vec()
        };
        let (likes, dislikes) = self.dataset.covered(user, body);
        let members = body.literals().iter().flat_map(|literal| literal.class.members());
        json!({
            "head": clause.head.name(),
            "aspect": clause.aspect,
            "body": self.notation().body(body),
            "weight": clause.weight,
            "pinned": clause.pinned,
            "borrowed": clause.borrowed,
            "likes": likes.len(),
            "dislikes": dislikes.len(),
            "categories": members.map(|member| member.index()).filter(|&index| index > 0).collect_vec(),
            "isAlone": matches!(body.literals(), [only] if only.ty == Concept::TOP),
            "lifts": texts(truncations(ontology, body)),
            "narrowings": texts(specializations(ontology, body)),
        })
    }

    fn documents<'a>(&self, user: &str, documents: impl Iterator<Item = Document<'a>>) -> Value {
        let (ontology, model) = (self.dataset.ontology(), self.model_of(user));
        let each = documents.take(SHOWN).map(|Document { id, name, title, facts }| {
            let judgement = model.judge(ontology, facts);
            json!({
                "name": name,
                "title": title,
                "score": judgement.score(),
                "verdict": judgement.verdict(Policy::default()),
                "label": self.dataset.labels(user).iter().rfind(|label| label.document == id).map(|label| label.liked),
                "reason": self.notation().reasons(&model.covering(ontology, facts).collect_vec()),
            })
        });
        each.collect()
    }

    fn notation(&self) -> Notation<'_> {
        Notation::new(self.dataset.ontology(), &self.draft.model)
    }
}
